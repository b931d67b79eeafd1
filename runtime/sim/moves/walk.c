/* Along the ground: to one side, to a point, after another actor, or by a route. Only x counts. */
#include "sim/moves/ground_internal.h"

bool sk_move_stride(SkSim *sim, uint32_t index, SkMover *mover, double dx, double inset, SkVec *wanted) {
  double most = mover->speed * sim->clock.dt, stride = sk_clamp(dx, -most, most);
  sk_move_face_side(sk_body(&sim->physics, index), dx);
  double safe = inset < 0 ? stride : sk_walker_stride(&sim->physics, index, stride, inset);
  *wanted = sk_vec(fabs(safe) == most ? copysign(mover->speed, dx) : safe * sim->clock.rate, 0);
  if (fabs(safe) > SK_EXACT && !sk_walker(&sim->physics, index)->halt) sk_move_excuse(mover);
  return fabs(safe) > SK_EXACT || fabs(stride) <= SK_EXACT;
}

/* `share` is how much of its width stays on the ledge. */
static SkVec go_toward(SkSim *sim, uint32_t index, SkMover *mover, double dx, double share) {
  const SkBody *body = sk_body(&sim->physics, index);
  double inset = mover->options & SK_MOVE_FALLS ? -1 : sk_max(0, 2 * share * body->half_x - 3 * SK_SKIN);
  SkVec wanted;
  return sk_move_stride(sim, index, mover, dx, inset, &wanted) ? wanted : sk_move_end(sim, index, SK_LEDGE);
}

/* A point that is over the ledge may be gone to, though the walker's front then is not. */
static SkVec go_to_x(SkSim *sim, uint32_t index, SkMover *mover, double x) {
  const SkBody *body = sk_body(&sim->physics, index);
  double dx = x - body->position.x, half = body->half_x;
  bool is_over = fabs(dx) <= half + mover->speed * sim->clock.dt + SK_NEAR_ENOUGH &&
                 sk_walker_stride(&sim->physics, index, dx, sk_max(0, half - SK_NEAR_ENOUGH)) == dx;
  return go_toward(sim, index, mover, dx, is_over ? 0 : 1);
}

void sk_move_on_foot(SkSim *sim, const SkActor *actor) {
  SkMover *mover = sk_mover(sim, actor->body);
  SK_ASSERT(sk_move_classes[mover->kind]->on_foot);
  mover->kind = (uint8_t)sk_move_classes[mover->kind]->on_foot;
}

static void path_on_ground(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user) {
  visit(user, sk_vec(sk_mover(sim, body)->target.x, sk_body(&sim->physics, body)->position.y));
}

/* ---- To one side. `target.x` is -1 or 1, and `planned` is 1 once it has taken a step. ---- */

void sk_move_walk(SkSim *sim, const SkActor *actor, double way, double speed, void *waiter) {
  sk_move_begin(sim, actor, SK_MOVE_WALK, speed, waiter)->target = sk_vec(way, 0);
}

static SkVec steer_walk(SkSim *sim, uint32_t index, SkMover *mover) {
  const SkBody *body = sk_body(&sim->physics, index);
  const SkWalker *walker = sk_move_footing(sim, index, mover);
  double way = mover->target.x < 0 ? -1 : 1;
  if (!walker) {
    sk_move_face_side(sk_body(&sim->physics, index), way);
    return sk_vec(way * mover->speed, 0);
  }
  if (walker->halt && mover->planned > 0 && body->command.x * way > 0) {
    if (walker->halt == SK_HALT_WALL) return sk_move_end(sim, index, SK_WALL);
    /* Any other body may give way if it is pushed. */
    if (sk_member_lives(&sim->physics, walker->blocker) && sk_body(&sim->physics, walker->blocker.body)->rig->walks &&
        sk_body(&sim->physics, walker->blocker.body)->measured.x * way <= 0)
      return sk_move_end(sim, index, SK_BLOCKED);
  }
  mover->planned = 1;
  return go_toward(sim, index, mover, way * SK_MAX_SPEED, 1);
}

static void describe_walk(const SkSim *sim, uint32_t body, SkBuffer *text) {
  const SkMover *mover = sk_mover(sim, body);
  sk_print(text, "a wall%s to its %s", mover->options & SK_MOVE_FALLS ? "" : " or a ledge",
           mover->target.x < 0 ? "left" : "right");
}

const SkMoveClass sk_walk_class = {.steer = steer_walk, .describe = describe_walk, .path = sk_flight_path};

/* ---- To a point ---- */

static SkVec steer_to(SkSim *sim, uint32_t index, SkMover *mover) {
  if (!sk_body_walks(&sim->physics, index)) return sk_to_steer(sim, index, mover);
  if (!sk_move_footing(sim, index, mover)) return sk_vec(0, 0);
  double left = fabs(mover->target.x - sk_body(&sim->physics, index)->position.x);
  if (left <= mover->speed * sim->clock.dt + SK_NEAR_ENOUGH) sk_move_review_later(sim, index);
  return go_to_x(sim, index, mover, mover->target.x);
}

static bool review_to(SkSim *sim, uint32_t body, SkMover *mover) {
  if (!sk_body_walks(&sim->physics, body)) return sk_to_review(sim, body, mover);
  /* Its ground may have carried it a little past. */
  const SkWalker *walker = sk_walker(&sim->physics, body);
  double miss = fabs(sk_body(&sim->physics, body)->position.x - mover->target.x);
  bool has_stepped = fabs(walker->flight.own) < mover->speed && !walker->halt;
  return walker->grounded && (miss <= 2 * SK_TOE || (has_stepped && (walker->ground.id || miss <= SK_NEAR_ENOUGH)));
}

static SkBearings bearings_to(const SkSim *sim, uint32_t index) {
  SkVec goal = sk_mover(sim, index)->target, at = sk_body(&sim->physics, index)->position;
  double left = sk_body_walks(&sim->physics, index) ? fabs(goal.x - at.x) : sk_distance(goal, at);
  return (SkBearings){.goal = goal, .turn = goal, .left = left, .straight = left, .is_fixed = true};
}

const SkMoveClass sk_walk_to_class = {
    .steer = steer_to, .review = review_to, .bearings = bearings_to, .path = path_on_ground};

/* ---- After an actor ---- */

double sk_way_to_quarry(const SkSim *sim, uint32_t index, uint32_t quarry) {
  const SkBody *body = sk_body(&sim->physics, index), *other = sk_body(&sim->physics, quarry);
  double dx = other->position.x - body->position.x;
  if (fabs(dx) > 2 * ((double)body->half_x + other->half_x)) return dx;
  double retreat = sk_max(0, dx < 0 ? -other->measured.x : other->measured.x) * sim->clock.dt;
  double most = sk_max(0, sk_bodies_gap(&sim->physics, index, quarry) + retreat + SK_TOUCH_DEPTH);
  return sk_clamp(dx, -most, most);
}

bool sk_may_touch(const SkSim *sim, uint32_t index, uint32_t quarry, double speed) {
  const SkBody *body = sk_body(&sim->physics, index), *other = sk_body(&sim->physics, quarry);
  double closing = (speed + sk_length(body->measured) + sk_length(other->measured)) * sim->clock.dt;
  return sk_distance(body->position, other->position) <=
         2 * (body->rig->shape.radius + other->rig->shape.radius + closing);
}

bool sk_walker_touches(const SkSim *sim, uint32_t index, uint32_t quarry) {
  const SkPhysics *physics = &sim->physics;
  if (sk_bodies_gap(physics, index, quarry) <= SK_NEAR_ENOUGH) return true;
  /* It meets a corner as a box would, which may leave a gap between their outlines. */
  const SkWalker *walker = sk_body_walks(physics, index) ? sk_walker(physics, index) : NULL;
  uint32_t id = sk_body(physics, quarry)->id;
  return walker && (walker->ground.id == id || (walker->halt && walker->blocker.id == id));
}

static SkVec steer_after(SkSim *sim, uint32_t index, SkMover *mover) {
  if (!sk_body_walks(&sim->physics, index)) return sk_pursue_steer(sim, index, mover);
  if (!sk_member_lives(&sim->physics, mover->quarry)) return sk_move_end(sim, index, SK_GONE);
  uint32_t quarry = mover->quarry.body;
  mover->target = sk_body(&sim->physics, quarry)->position;
  if (sk_may_touch(sim, index, quarry, mover->speed)) {
    sk_move_review_later(sim, index);
    mover->planned = sk_bodies_gap(&sim->physics, index, quarry);
  }
  if (!sk_move_footing(sim, index, mover)) return sk_vec(0, 0);
  return go_to_x(sim, index, mover, sk_body(&sim->physics, index)->position.x + sk_way_to_quarry(sim, index, quarry));
}

static bool review_after(SkSim *sim, uint32_t body, SkMover *mover) {
  return mover->planned <= SK_NEAR_ENOUGH || sk_walker_touches(sim, body, mover->quarry.body);
}

const SkMoveClass sk_walk_after_class = {.steer = steer_after,
                                         .review = review_after,
                                         .describe = sk_pursue_describe,
                                         .path = path_on_ground,
                                         .pursues = true};

/* ---- By a route ---- */

SkVec sk_walk_route(SkSim *sim, uint32_t index, SkMover *mover) {
  if (!sk_move_footing(sim, index, mover)) return sk_vec(0, 0);
  const SkRoute *route = mover->route;
  double *progress = &sk_actor_of_body(sim, index)->progress, x = sk_body(&sim->physics, index)->position.x;
  size_t next;
  SkVec place = sk_route_place(route, *progress, &next);
  SkVec corner = route->points[next < route->count ? next : route->count - 1].at;
  /* Its progress keeps up with it, once it has come to its place on the route. */
  bool has_joined = *progress > 0 || fabs(place.x - x) <= SK_NEAR_ENOUGH;
  if (has_joined && fabs(corner.x - x) <= SK_NEAR_ENOUGH) {
    bool is_last = next + 1 >= route->count && !sk_route_is_endless(route);
    *progress = is_last ? sk_route_length(route) : *progress + sk_distance(place, corner) + SK_EXACT;
    if (is_last) return sk_move_end(sim, index, SK_ARRIVED);
    sk_route_place(route, *progress, &next);
    corner = route->points[next < route->count ? next : route->count - 1].at;
    sk_move_excuse(mover);
  } else if (has_joined && corner.x != place.x) {
    *progress += sk_distance(place, corner) * sk_clamp((x - place.x) / (corner.x - place.x), 0, 1) + SK_EXACT / 1024;
  }
  mover->target = has_joined ? corner : place;
  return go_to_x(sim, index, mover, mover->target.x);
}
