/* The state of the simulation, described to a codec. A save has these parts in the order below. */
#ifndef SK_SIM_SAVE_H
#define SK_SIM_SAVE_H

#include "physics/save/save.h"
#include "sim/sim.h"

/* Gives the last id. A load holds it back, since the scene's ids are still in use. */
uint32_t sk_sim_code_clock(SkCodec *codec, SkSim *sim);

/* What an actor has, living or dead, besides its id, type and name. */
void sk_actor_code(SkCodec *codec, SkActor *actor);
/* A dead actor's last values. */
void sk_actor_code_remains(SkCodec *codec, SkSim *sim, SkActor *actor);
/* The tick until which a dead actor is held, for sk_actor_hold_until(); 0 if it is not. */
int64_t sk_actor_code_stay(SkCodec *codec, const SkSim *sim, const SkActor *actor);

/* Gravity, walls, the grid, markers and routes, where they differ from the baseline. A hash covers them all. */
void sk_sim_code_level(SkCodec *codec, SkSim *sim);
/* All of the living actors' native state, and what lies between them. `actors` are the living, in order of id. When
 * reading each has its id, type, name and what sk_actor_code() covers, and is dead so far: this brings it to life. */
void sk_sim_code_living(SkCodec *codec, SkSim *sim, SkActor *const *actors, size_t count, uint32_t last_id);

/* ---- What format 1 has in place of sk_sim_code_living(). ---- */

/* A living actor's position, for sk_actor_restore(). */
SkVec sk_actor_code_position(SkCodec *codec, const SkSim *sim, const SkActor *actor);
/* Only for reading: its body, its move, what it shows and what it has lost sight of. */
void sk_actor_code_body(SkCodec *codec, SkSim *sim, SkActor *actor);
/* Sensors' contents, contacts, joints and queued events. sk_sim_code_living() has these too. */
void sk_sim_code_relations(SkCodec *codec, SkSim *sim, uint32_t last_id);

/* ---- The steps of a load, into a world that has only just run its scene and taken its baseline ---- */

/* Makes the next sk_sim_release_departed() hand back all the dead. */
void sk_sim_end_stays(SkSim *sim);
/* Once every actor has been removed and handed back, forgets what they left. */
void sk_sim_begin_load(SkSim *sim);
/* Makes an actor that has only its id, type and name a dead one. */
void sk_actor_init_dead(SkSim *sim, SkActor *actor);
/* sk_actor_add() for one whose home and random stream have been read already. */
bool sk_actor_restore(SkSim *sim, SkActor *actor, SkRig *rig, const SkTags *tags, SkVec position);
/* For one that is held already. */
void sk_actor_hold_until(SkActor *actor, int64_t tick);
void sk_sim_end_load(SkSim *sim, uint32_t last_id);

#endif
