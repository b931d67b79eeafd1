/* The moves of walkers. Each needs the last stopped first, and takes points in the world's frame. */
#ifndef SK_SIM_MOVES_GROUND_H
#define SK_SIM_MOVES_GROUND_H

#include "sim/moves/moves.h"

/* `way` is -1 or 1. */
void sk_move_walk(SkSim *sim, const SkActor *actor, double way, double speed, void *waiter);
/* These three wait for the ground, leave it, and end on landing. */
void sk_move_jump(SkSim *sim, const SkActor *actor, double height, double sideways, void *waiter);
void sk_move_jump_to(SkSim *sim, const SkActor *actor, SkVec target, double speed, void *waiter);
void sk_move_drop(SkSim *sim, const SkActor *actor, void *waiter);

/* Makes the move that has just begun keep to the ground: one to a point, a pursuit or a route. */
void sk_move_on_foot(SkSim *sim, const SkActor *actor);
/* The same for one of the first two, which then finds its way across platforms. */
void sk_move_across_platforms(SkSim *sim, const SkActor *actor);

/* Searches for those who have asked, oldest first, as far as a tick's work allows. Call it before steering. */
void sk_treks_search(SkSim *sim);
/* It goes after the moves. Without the `same_walls`, each plans again. */
void sk_treks_code(SkCodec *codec, SkSim *sim, bool same_walls);
size_t sk_treks_bytes(const SkSim *sim);
void sk_treks_free(SkSim *sim);

#endif
