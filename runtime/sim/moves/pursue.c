/* Straight at another actor, until they touch. */
#include "sim/moves/class.h"

bool sk_move_pursue(SkSim *sim, SkActor *actor, const SkActor *quarry, double speed, void *waiter) {
  SK_ASSERT(sk_actor_lives(quarry));
  SkMover *mover = sk_move_begin(sim, actor, SK_MOVE_PURSUE, speed, waiter);
  mover->quarry = (SkMember){quarry->id, quarry->body};
  mover->target = sk_body(&sim->physics, quarry->body)->position;
  /* Between ticks this is a reload's or a load's second go at a pursuit that the last step had finished. */
  if (sim->step_is_coming || sk_bodies_gap(&sim->physics, actor->body, quarry->body) > SK_NEAR_ENOUGH) return true;
  sk_move_stop(sim, actor->body);
  return false;
}

SkVec sk_pursue_steer(SkSim *sim, uint32_t index, SkMover *mover) {
  const SkPhysics *physics = &sim->physics;
  if (!sk_member_lives(physics, mover->quarry)) return sk_move_end(sim, index, SK_GONE);
  SkBody *body = sk_body(physics, index);
  const SkBody *quarry = sk_body(physics, mover->quarry.body);
  mover->target = quarry->position;
  SkVec way = sk_sub(quarry->position, body->position);
  double distance = sk_length(way), most = distance;
  double reach = body->rig->shape.radius + quarry->rig->shape.radius +
                 (mover->speed + fabs(quarry->measured.x) + fabs(quarry->measured.y)) * sim->clock.dt;
  if (distance <= reach + SK_NEAR_ENOUGH) {
    /* It closes the gap, and what the quarry is about to add to it, and does not shove. */
    double gap = sk_bodies_gap(physics, index, mover->quarry.body);
    way = sk_way_to_touch(body, quarry);
    distance = sk_length(way);
    double retreat = distance > SK_EXACT ? sk_max(0, sk_dot(quarry->measured, way) / distance) * sim->clock.dt : 0;
    most = sk_clamp(gap + retreat + SK_TOUCH_DEPTH, 0, distance + retreat);
    mover->planned = gap;
    sk_move_review_later(sim, index);
  }
  return sk_move_head(sim, body, mover, way, distance, most);
}

bool sk_pursue_review(SkSim *sim, uint32_t body, SkMover *mover) {
  return mover->planned <= SK_NEAR_ENOUGH || sk_bodies_gap(&sim->physics, body, mover->quarry.body) <= SK_NEAR_ENOUGH;
}

bool sk_pursue_reached(SkSim *sim, uint32_t body, SkMover *mover) {
  return sk_host_made_it_touch(sim, body, mover->quarry);
}

void sk_pursue_describe(const SkSim *sim, uint32_t body, SkBuffer *text) {
  sk_print(text, "a touch of actor #%u", sk_mover(sim, body)->quarry.id);
}

const SkMoveClass sk_pursue_class = {
    .steer = sk_pursue_steer,
    .review = sk_pursue_review,
    .reached = sk_pursue_reached,
    .describe = sk_pursue_describe,
    .round_walls = SK_MOVE_HUNT,
    .on_foot = SK_MOVE_WALK_AFTER,
    .pursues = true,
};
