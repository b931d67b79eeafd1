/* The state of physics, described to a codec. */
#ifndef SK_PHYSICS_SAVE_H
#define SK_PHYSICS_SAVE_H

#include "base/codec.h"
#include "physics/physics.h"

/* Readies a world with no bodies left for a load, which uses the same ids again. */
void sk_physics_begin_load(SkPhysics *physics);
/* The count of steps. It goes before any body. */
void sk_physics_code_step(SkCodec *codec, SkPhysics *physics);
/* Only if it is not `usual`. */
void sk_physics_code_gravity(SkCodec *codec, SkPhysics *physics, SkVec usual);
const SkTags *sk_tags_code(SkCodec *codec, SkPhysics *physics, const SkTags *tags);
/* All that sk_body_add() is not given. */
void sk_body_code(SkCodec *codec, SkPhysics *physics, uint32_t index);
/* What lies between bodies, and so goes after them: sensors' contents, contacts and joints. */
void sk_physics_code_relations(SkCodec *codec, SkPhysics *physics, uint32_t last_id);

/* ---- Walls ---- */

/* The last group and serial given out. They go before any wall. */
void sk_walls_code_counters(SkCodec *codec, SkWalls *walls);
/* A wall's group, or 0. */
uint32_t sk_walls_code_group(SkCodec *codec, const SkWalls *walls, uint32_t group);
/* Every wall but the groups in `known`, which a reader has some other way. The caller frees `scratch`. */
void sk_walls_code(SkCodec *codec, SkPhysics *physics, const SkMap *known, SkKeyedList *scratch);

/* Of what a group's pieces are, and not of their numbers. Never 0. */
uint64_t sk_walls_hash_group(const SkPhysics *physics, uint32_t group);
/* Appends each group with its hash, in no useful order. */
void sk_walls_hash_groups(const SkPhysics *physics, SkKeyedList *hashes);
/* The serial of a group's oldest piece, or 1 if it has none. */
uint32_t sk_walls_first_serial(const SkWalls *walls, uint32_t group);
/* Gives a group another number, and its pieces the serials from `first_serial` on, or new ones for 0. Old and new
 * numbers may clash, so the new are gathered in `renumbered` until every group has been done. */
void sk_walls_renumber(SkWalls *walls, uint32_t group, uint32_t number, uint32_t first_serial, SkMap *renumbered);
/* Puts the new numbers in force. The caller still frees `renumbered`. */
void sk_walls_end_renumbering(SkWalls *walls, SkMap *renumbered);

#endif
