/* To a point in one tick, for the host. */
#include "physics/walkers.h"
#include "sim/moves/class.h"

void sk_move_carry(SkSim *sim, SkActor *actor, SkVec target) {
  sk_move_begin(sim, actor, SK_MOVE_CARRY, SK_MAX_SPEED, NULL)->target = target;
}

static SkVec steer(SkSim *sim, uint32_t body, SkMover *mover) {
  sk_move_review_later(sim, body);
  SkVec way = sk_sub(mover->target, sk_body(&sim->physics, body)->position);
  SkVec velocity = sk_limit(sk_scale(way, sim->clock.rate), SK_MAX_SPEED);
  if (sk_body_walks(&sim->physics, body)) sk_walker_carry(&sim->physics, body, velocity);
  return velocity;
}

/* It has one step, however far that took it. */
static bool review(SkSim *sim, uint32_t body, SkMover *mover) {
  sk_move_land(sim, body, mover);
  return true;
}

const SkMoveClass sk_carry_class = {.steer = steer, .review = review, .ignores_pauses = true};
