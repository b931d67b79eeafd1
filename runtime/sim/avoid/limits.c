/* The nearest velocity that runs into nothing: a linear program in two dimensions, solved a limit at a time. */
#include "sim/avoid/internal.h"

#define ROUNDING 1e-9
#define WALL_MARGIN 0.005 /* of its girth: it stops short of a wall, and so does not bump it */

static SkVec along_limit(const SkLimits *limits, size_t which, SkVec wanted) {
  SkLimit limit = limits->items[which];
  SkVec foot = sk_scale(limit.normal, limit.most), along = {-limit.normal.y, limit.normal.x};
  double low = -INFINITY, high = INFINITY;
  for (const SkLimit *other = limits->items; other < limits->items + which; other++) {
    double slope = sk_dot(along, other->normal), room = other->most - sk_dot(foot, other->normal);
    if (slope > ROUNDING) high = sk_min(high, room / slope);
    if (slope < -ROUNDING) low = sk_max(low, room / slope);
  }
  return sk_add(foot, sk_scale(along, sk_clamp(sk_dot(wanted, along), low, high)));
}

SkVec sk_limits_apply(const SkLimits *limits, SkVec wanted) {
  SkVec velocity = wanted;
  for (size_t i = 0; i < limits->count; i++) {
    if (sk_dot(velocity, limits->items[i].normal) > limits->items[i].most + ROUNDING)
      velocity = along_limit(limits, i, wanted);
  }
  /* It could be faster only by rounding, between limits that are all but parallel. */
  return sk_dot(velocity, velocity) <= sk_dot(wanted, wanted) + ROUNDING ? velocity : sk_vec(0, 0);
}

bool sk_avoid_meets_wall(SkSim *sim, uint32_t body, SkVec travel, SkImpact *impact) {
  SkPhysics *physics = &sim->physics;
  SkRayHit hit;
  if (!physics->walls.count) return false;
  bool meets = sk_move_class(sim, body)->has_trip
                   ? sk_body_cast_as_if_stopped(physics, body, travel, &hit)
                   : sk_body_cast(physics, body, sk_body(physics, body)->position, travel, &hit);
  *impact = hit.impact;
  return meets;
}

SkVec sk_limits_apply_walls(SkSim *sim, uint32_t body, SkLimits *limits, SkVec wanted, SkVec velocity) {
  double girth = sk_girth(sk_body(&sim->physics, body));
  for (int walls = 0; sk_dot(velocity, velocity) > ROUNDING; walls++) {
    double speed = sk_length(velocity);
    SkVec travel = sk_scale(velocity, (speed * sim->clock.dt + girth / 4) / speed);
    SkImpact impact;
    if (!sk_avoid_meets_wall(sim, body, travel, &impact)) break;
    SkVec normal = sk_scale(impact.normal, -1);
    double most = sk_max(impact.at * sk_dot(travel, normal) - WALL_MARGIN * girth, 0) * sim->clock.rate;
    if (sk_dot(velocity, normal) <= most + ROUNDING) break;
    /* Round a curve, each limit leads to a slightly different one. */
    if (walls == SK_MOST_WALL_LIMITS || limits->count == SK_COUNT_OF(limits->items))
      return sk_scale(velocity, most / sk_dot(velocity, normal));
    limits->items[limits->count++] = (SkLimit){normal, most};
    velocity = sk_limits_apply(limits, wanted);
  }
  return velocity;
}
