/* Straight to a point. */
#include "physics/hosted.h"
#include "sim/moves/class.h"

bool sk_move_to(SkSim *sim, SkActor *actor, SkVec target, double speed, void *waiter) {
  sk_move_begin(sim, actor, SK_MOVE_TO, speed, waiter)->target = target;
  if (sk_distance(sk_actor_position(sim, actor), target) > SK_EXACT) return true;
  sk_move_stop(sim, actor->body);
  return false;
}

SkVec sk_to_steer(SkSim *sim, uint32_t index, SkMover *mover) {
  SkBody *body = sk_body(&sim->physics, index);
  SkVec way = sk_sub(mover->target, body->position);
  double distance = sk_length(way);
  SkVec wanted = sk_move_head(sim, body, mover, way, distance, distance);
  if (distance <= mover->speed * sim->clock.dt + SK_EXACT) sk_move_review_later(sim, index);
  return wanted;
}

bool sk_to_review(SkSim *sim, uint32_t body, SkMover *mover) {
  return sk_move_land(sim, body, mover) <= SK_NEAR_ENOUGH;
}

bool sk_to_reached(SkSim *sim, uint32_t body, SkMover *mover) {
  /* Near enough is by the way that is left, which may lead round a wall. */
  bool is_near = mover->within > 0 && sk_move_bearings(sim, body).left <= mover->within + SK_HOST_SLACK;
  return sk_host_took_it_to(sim, body, mover->target, is_near ? mover->within : 0);
}

const SkMoveClass sk_to_class = {.steer = sk_to_steer,
                                 .review = sk_to_review,
                                 .reached = sk_to_reached,
                                 .round_walls = SK_MOVE_NAVIGATE,
                                 .on_foot = SK_MOVE_WALK_TO};
