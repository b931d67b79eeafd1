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

/* ---- What bodies share ---- */

SkVec sk_heading_code(SkCodec *codec, SkVec heading);
void sk_shape_code(SkCodec *codec, SkShape *shape, double largest_radius);
const SkTags *sk_tags_code(SkCodec *codec, SkPhysics *physics, const SkTags *tags);
/* Each set is written once, and null is allowed. */
const SkTags *sk_tags_code_shared(SkCodec *codec, SkPhysics *physics, const SkTags *tags);
/* Null is allowed. What is read is a new reference. */
SkRig *sk_rig_code(SkCodec *codec, SkPhysics *physics, SkRig *rig);
/* The same, but what is read lasts until the codec is freed. */
SkRig *sk_rig_code_borrowed(SkCodec *codec, SkPhysics *physics, SkRig *rig);

/* ---- Bodies, in this order ---- */

/* How many slots there are beside those of the `living`, and the order in which they will be used. */
void sk_physics_code_slots(SkCodec *codec, SkPhysics *physics, size_t living);
/* The rosters of sensors, whose order decides who is blamed for too many overlaps. */
void sk_physics_code_rosters(SkCodec *codec, SkPhysics *physics);
/* When reading, the next sk_body_add() takes the slot. */
void sk_body_code_slot(SkCodec *codec, SkPhysics *physics, uint32_t index);
/* All that sk_body_add() is not given. */
void sk_body_code(SkCodec *codec, SkPhysics *physics, uint32_t index);
void sk_body_code_alterations(SkCodec *codec, SkPhysics *physics, uint32_t index);
void sk_walker_code(SkCodec *codec, SkPhysics *physics, uint32_t index);
/* For a body that is or has been the host's. */
void sk_hosted_code(SkCodec *codec, SkPhysics *physics, uint32_t index);
/* Where the walls have changed since walkers last stepped. It goes after the walls' revision. */
void sk_walkers_code_stirring(SkCodec *codec, SkPhysics *physics);
struct SkFlight;
void sk_flight_code(SkCodec *codec, struct SkFlight *flight);
void sk_physics_code_attachments(SkCodec *codec, SkPhysics *physics);
/* The grids, the pairs and who is to look for more. A reader gives sk_walls_index()'s map. */
void sk_physics_code_broad_phase(SkCodec *codec, SkPhysics *physics, const SkMap *walls_by_serial);
/* Whether the walls and gravity are as they were saved. If not, every body wakes and looks about it. */
bool sk_physics_code_surroundings(SkCodec *codec, SkPhysics *physics);
/* A body that may have gone. When reading, one that has is given a slot with another id. */
SkMember sk_member_code(SkCodec *codec, const SkPhysics *physics, SkMember member, uint32_t last_id);
/* What lies between bodies, and so goes after them: sensors' contents, contacts, joints and attachments. */
void sk_physics_code_relations(SkCodec *codec, SkPhysics *physics, uint32_t last_id);

/* What format 1 has in place of sk_body_code(). */
void sk_body_read_format1(SkCodec *codec, SkPhysics *physics, uint32_t index);

/* ---- Walls ---- */

/* Of every piece, with its numbers. It is worked out again only after a change. */
uint64_t sk_walls_digest(SkPhysics *physics);
/* Fills a map from each piece's serial to the piece. */
void sk_walls_index(const SkWalls *walls, SkMap *by_serial);
/* The last group and serial given out. They go before any wall. */
void sk_walls_code_counters(SkCodec *codec, SkWalls *walls);
/* A wall's group, or 0. */
uint32_t sk_walls_code_group(SkCodec *codec, const SkWalls *walls, uint32_t group);
/* Every wall but the groups in `known`, which a reader has some other way. The caller frees `scratch`. */
void sk_walls_code(SkCodec *codec, SkPhysics *physics, const SkMap *known, SkKeyedList *scratch);

/* The changes that are known. They go after the revision. */
void sk_walls_code_changes(SkCodec *codec, SkPhysics *physics);
/* Its `tags` may be null. */
SkFilter sk_filter_code(SkCodec *codec, SkPhysics *physics, SkFilter filter);

/* Of what a group's pieces are, and not of their numbers. Never 0. */
uint64_t sk_walls_hash_group(const SkPhysics *physics, uint32_t group);
/* Appends each group with its hash, in no useful order. */
void sk_walls_hash_groups(const SkPhysics *physics, SkKeyedList *hashes);
/* The serial of a group's oldest piece, or 1 if it has none. */
uint32_t sk_walls_first_serial(const SkWalls *walls, uint32_t group);
/* Whether the serials of a group's pieces follow each other, as they do until one is made again. */
bool sk_walls_are_in_one_run(const SkWalls *walls, uint32_t group);
/* Gives a group another number, and its pieces the serials from `first_serial` on, or new ones for 0. Old and new
 * numbers may clash, so the new are gathered in `renumbered` until every group has been done. */
void sk_walls_renumber(SkWalls *walls, uint32_t group, uint32_t number, uint32_t first_serial, SkMap *renumbered);
/* Puts the new numbers in force. The caller still frees `renumbered`. */
void sk_walls_end_renumbering(SkWalls *walls, SkMap *renumbered);

#endif
