/* Arrivals of bodies that the host moves. A host may overshoot, round off or stop short, so they are judged by the
 * travel that it reports, and before the next wish is made. */
#include "physics/hosted.h"

#include "sim/moves/class.h"

static bool is_nearing(const SkSim *sim, uint32_t index, SkVec point) {
  SkVec at = sk_body(&sim->physics, index)->position;
  return sk_dot(sk_sub(at, sk_hosted(&sim->physics, index)->from), sk_sub(point, at)) > 0;
}

static double nearest_pass(const SkSim *sim, uint32_t index, SkVec point) {
  SkVec from = sk_hosted(&sim->physics, index)->from, to = sk_body(&sim->physics, index)->position;
  return sk_distance(point, sk_same(from, to) ? to : sk_nearest_on_segment(point, from, to));
}

bool sk_host_took_it_to(const SkSim *sim, uint32_t index, SkVec point, double within) {
  return nearest_pass(sim, index, point) <= within + SK_HOST_SLACK && !is_nearing(sim, index, point);
}

bool sk_host_made_it_touch(const SkSim *sim, uint32_t index, SkMember quarry) {
  const SkPhysics *physics = &sim->physics;
  if (!sk_member_lives(physics, quarry)) return false;
  const SkHosted *hosted = sk_hosted(physics, index);
  for (uint32_t i = 0; i < hosted->contact_count; i++) {
    if (hosted->contacts[i].other.id == quarry.id) return true;
  }
  const SkBody *body = sk_body(physics, index), *other = sk_body(physics, quarry.body);
  if (is_nearing(sim, index, other->position)) return false;
  double pass = nearest_pass(sim, index, other->position);
  if (pass > body->rig->shape.radius + other->rig->shape.radius + SK_HOST_SLACK) return false;
  return (body->flags & other->flags & SK_BODY_ROUND) || sk_bodies_gap(physics, index, quarry.body) <= SK_HOST_SLACK;
}

static void judge(void *user, uint32_t index) {
  SkSim *sim = user;
  const SkHosted *hosted = sk_hosted(&sim->physics, index);
  const SkMoveClass *class = sk_move_class(sim, index);
  if (!class->reached || !hosted->heard || !hosted->under_way ||
      sk_body(&sim->physics, index)->flags & (SK_BODY_FROZEN | SK_BODY_PINNED))
    return;
  if (class->reached(sim, index, sk_mover(sim, index))) sk_move_end(sim, index, SK_ARRIVED);
}

void sk_moves_hear_host(SkSim *sim) {
  sk_hosted_begin_tick(&sim->physics);
  sk_hosted_each(&sim->physics, judge, sim);
}
