/* Native movement: what a body does while its script sleeps. */
#include "sim/sim.h"

#define EXACT 1e-6       /* rounding error, which is snapped away */
#define NEAR_ENOUGH 0.25 /* pixels: an arrival or a touch */
#define TOUCH_DEPTH 0.05
/* A move is blocked if it makes less than this fraction of its speed for this long. */
#define LEAST_HEADWAY 0.1
#define PATIENCE_SECONDS 0.5
enum { MAX_CORNERS_PER_TICK = 1024 };

static SkMover *begin(SkSim *sim, const SkActor *actor, SkMoveKind kind, double speed, void *waiter) {
  SkMover *mover = &sim->movers.items[actor->body];
  *mover = (SkMover){.kind = (uint16_t)kind, .speed = speed, .waiter = waiter};
  sk_bits_add(&sim->moving, actor->body);
  sk_body_command(&sim->physics, actor->body, sk_vec(0, 0));
  return mover;
}

void *sk_move_stop(SkSim *sim, uint32_t body) {
  if (!sk_bits_have(&sim->moving, body)) return NULL;
  SkMover *mover = &sim->movers.items[body];
  if (mover->kind == SK_MOVE_FOLLOW) sk_route_release(sim->memory, mover->route);
  if (mover->kind == SK_MOVE_NAVIGATE || mover->kind == SK_MOVE_HUNT) sk_trip_end(sim, body);
  if (mover->kind == SK_MOVE_STEER) sk_mem_free(sim->memory, mover->steering, sizeof *mover->steering);
  mover->kind = SK_MOVE_NONE;
  sk_bits_remove(&sim->moving, body);
  sk_body_rest(&sim->physics, body);
  return mover->waiter;
}

static void finish(SkSim *sim, uint32_t body, SkOutcome outcome) {
  void *waiter = sk_move_stop(sim, body);
  if (waiter) SK_PUSH(sim->memory, sim->finishes, (SkFinish){waiter, outcome});
}

bool sk_move_to(SkSim *sim, SkActor *actor, SkVec target, double speed, void *waiter) {
  begin(sim, actor, SK_MOVE_TO, speed, waiter)->target = target;
  if (sk_distance(sk_actor_position(sim, actor), target) > EXACT) return true;
  sk_move_stop(sim, actor->body);
  return false;
}

bool sk_move_pursue(SkSim *sim, SkActor *actor, const SkActor *quarry, double speed, void *waiter) {
  SkMover *mover = begin(sim, actor, SK_MOVE_PURSUE, speed, waiter);
  mover->quarry = (SkMember){quarry->id, quarry->body};
  mover->target = sk_body(&sim->physics, quarry->body)->position;
  /* Between ticks this is a reload's or a load's second go at a pursuit that the last step had finished. */
  if (sim->step_is_coming || sk_bodies_gap(&sim->physics, actor->body, quarry->body) > NEAR_ENOUGH) return true;
  sk_move_stop(sim, actor->body);
  return false;
}

void sk_move_round_walls(SkSim *sim, const SkActor *actor) {
  SkMover *mover = &sim->movers.items[actor->body];
  if (sk_trip_begin(sim, actor->body, mover->target))
    mover->kind = mover->kind == SK_MOVE_PURSUE ? SK_MOVE_HUNT : SK_MOVE_NAVIGATE;
}

bool sk_move_follow(SkSim *sim, SkActor *actor, SkRoute *route, double speed, double from, void *waiter) {
  double length = sk_route_is_endless(route) ? INFINITY : sk_route_length(route);
  SkVec end = route->points[route->count - 1].at;
  bool lapped = actor->progress >= length && sk_same(route->points[0].at, end);
  if (actor->route != route->hash || lapped) actor->progress = 0;
  if (from >= 0) actor->progress = sk_min(from, length);
  actor->route = route->hash;
  route->references++;
  begin(sim, actor, SK_MOVE_FOLLOW, speed, waiter)->route = route;
  if (actor->progress < length || sk_distance(sk_actor_position(sim, actor), end) > NEAR_ENOUGH) return true;
  sk_move_stop(sim, actor->body);
  return false;
}

bool sk_move_steer(SkSim *sim, SkActor *actor, const SkSteering *steering, void *waiter) {
  SkSteering *kept = sk_mem_alloc(sim->memory, sizeof *kept);
  if (!kept) return false;
  *kept = *steering;
  kept->velocity = sk_limit(sk_actor_velocity(sim, actor), SK_MAX_SPEED);
  kept->least_left = INFINITY;
  SkMover *mover = begin(sim, actor, SK_MOVE_STEER, steering->speed, waiter);
  mover->steering = kept;
  mover->target = sk_actor_position(sim, actor);
  return true;
}

void sk_move_carry(SkSim *sim, SkActor *actor, SkVec target) {
  begin(sim, actor, SK_MOVE_CARRY, SK_MAX_SPEED, NULL)->target = target;
}

static void look_after_step(SkSim *sim, uint32_t body) { SK_PUSH(sim->memory, sim->closing, body); }

/* Heads along `way`, whose length is `distance`, for at most `most` pixels in this tick. */
static void head(SkSim *sim, uint32_t body, SkVec way, double distance, double most) {
  SkVec heading = distance > EXACT ? sk_vec(way.x / distance, way.y / distance) : sk_vec(0, 0);
  if (distance > EXACT) sk_body_turn(sk_body(&sim->physics, body), heading);
  sk_body_steer(&sim->physics, body, sk_scale(heading, sk_min(sim->movers.items[body].speed, most * sim->clock.rate)));
}

static void steer_to_point(SkSim *sim, uint32_t body, const SkMover *mover) {
  SkVec way = sk_sub(mover->target, sk_body(&sim->physics, body)->position);
  double distance = sk_length(way);
  head(sim, body, way, distance, distance);
  if (distance <= mover->speed * sim->clock.dt + EXACT) look_after_step(sim, body);
}

static void steer_to_quarry(SkSim *sim, uint32_t index, SkMover *mover) {
  const SkPhysics *physics = &sim->physics;
  if (!sk_member_lives(physics, mover->quarry)) {
    finish(sim, index, SK_GONE);
    return;
  }
  const SkBody *body = sk_body(physics, index), *quarry = sk_body(physics, mover->quarry.body);
  mover->target = quarry->position;
  SkVec way = sk_sub(quarry->position, body->position);
  double distance = sk_length(way), most = distance;
  double reach = body->rig->shape.radius + quarry->rig->shape.radius +
                 (mover->speed + fabs(quarry->measured.x) + fabs(quarry->measured.y)) * sim->clock.dt;
  if (distance <= reach + NEAR_ENOUGH) {
    /* It closes the gap, and what the quarry is about to add to it, and does not shove. */
    double gap = sk_bodies_gap(physics, index, mover->quarry.body);
    double retreat = distance > EXACT ? sk_max(0, sk_dot(quarry->measured, way) / distance) * sim->clock.dt : 0;
    most = sk_clamp(gap + retreat + TOUCH_DEPTH, 0, distance + retreat);
    mover->planned = gap;
    look_after_step(sim, index);
  }
  head(sim, index, way, distance, most);
}

/* The route's points that lie within `travel` after `next`'s predecessor at `place`. Gives how many. */
static size_t corners_ahead(const SkRoute *route, SkVec place, size_t next, double travel, SkVec *corners,
                            size_t count) {
  bool endless = sk_route_is_endless(route);
  for (; count < MAX_CORNERS_PER_TICK; next++) {
    if (next == route->count && endless) next = route->loop + 1;
    if (next == route->count) break;
    travel -= sk_distance(place, route->points[next].at);
    if (travel <= EXACT) break;
    place = corners[count++] = route->points[next].at;
  }
  return count;
}

static void steer_along_route(SkSim *sim, uint32_t index, SkMover *mover) {
  SkBody *body = sk_body(&sim->physics, index);
  const SkRoute *route = mover->route;
  double progress = sk_actor_of_body(sim, index)->progress, travel = mover->speed * sim->clock.dt;
  size_t next, unused, count = 0;
  SkVec place = sk_route_place(route, progress, &next), corners[MAX_CORNERS_PER_TICK];
  double astray = sk_distance(place, body->position);
  bool jostled = mover->planned > 0 && astray > EXACT && astray < body->half_x && travel < body->half_x;
  if (astray > EXACT && !jostled) {
    if (astray >= travel) {
      head(sim, index, sk_sub(place, body->position), astray, astray);
      mover->target = place;
      return;
    }
    travel -= astray;
    corners[count++] = place;
  }
  mover->planned = progress + travel;
  if (!sk_route_is_endless(route) && mover->planned >= sk_route_length(route) - EXACT)
    mover->planned = sk_route_length(route);
  mover->target = sk_route_place(route, mover->planned, &unused);
  look_after_step(sim, index);
  SkVec way = sk_sub(mover->target, body->position);
  if (!jostled) count = corners_ahead(route, place, next, mover->planned - progress, corners, count);
  head(sim, index, way, sk_length(way), sk_length(way));
  if (!count) return;
  sk_body_pass_through(&sim->physics, index, corners, count);
  if (sk_distance(corners[count - 1], mover->target) > EXACT)
    sk_body_turn(body, sk_unit(sk_sub(mover->target, corners[count - 1])));
}

static void steer_by_urges(SkSim *sim, uint32_t index, SkSteering *steering) {
  SkSteered steered = sk_steering_step(sim, index, steering);
  if (steered == SK_STEERED_DONE) finish(sim, index, SK_ARRIVED);
  if (steered == SK_STEERED_GONE) finish(sim, index, SK_GONE);
  if (steered == SK_STEERED_STALLED) finish(sim, index, SK_BLOCKED);
  if (steered == SK_STEERED_ON && --steering->ticks_left <= 0) look_after_step(sim, index);
}

static bool is_blocked(const SkSim *sim, SkMover *mover, const SkBody *body) {
  if (mover->ticks++ == 0) return false;
  mover->headway += sk_dot(body->measured, body->facing);
  if (mover->ticks <= PATIENCE_SECONDS * sim->clock.rate) return false;
  bool blocked = mover->headway <= LEAST_HEADWAY * mover->speed * (mover->ticks - 1);
  mover->headway = 0;
  mover->ticks = 1;
  return blocked;
}

static void steer(SkSim *sim, uint32_t index) {
  SkMover *mover = &sim->movers.items[index];
  const SkBody *body = sk_body(&sim->physics, index);
  if (body->flags & (SK_BODY_FROZEN | SK_BODY_PINNED) && mover->kind != SK_MOVE_CARRY) return;
  /* It gives up after this step, so that a script that tries again loses no tick, whenever its move began. */
  if (is_blocked(sim, mover, body)) SK_PUSH(sim->memory, sim->stuck, index);
  SkMoveKind kind = (SkMoveKind)mover->kind;
  if (kind == SK_MOVE_NAVIGATE || kind == SK_MOVE_HUNT) {
    SkTripState state = sk_trip_steer(sim, index);
    if (state == SK_TRIP_NO_PATH) finish(sim, index, SK_NO_PATH);
    if (state != SK_TRIP_STRAIGHT) return;
    kind = kind == SK_MOVE_HUNT ? SK_MOVE_PURSUE : SK_MOVE_TO;
  }
  switch (kind) {
    case SK_MOVE_TO: steer_to_point(sim, index, mover); break;
    case SK_MOVE_PURSUE: steer_to_quarry(sim, index, mover); break;
    case SK_MOVE_STEER: steer_by_urges(sim, index, mover->steering); break;
    case SK_MOVE_FOLLOW: steer_along_route(sim, index, mover); break;
    default:
      sk_body_steer(&sim->physics, index,
                    sk_limit(sk_scale(sk_sub(mover->target, body->position), sim->clock.rate), SK_MAX_SPEED));
      look_after_step(sim, index);
  }
}

void sk_moves_steer(SkSim *sim) {
  sim->step_is_coming = false;
  sim->closing.count = sim->stuck.count = sim->finishes.count = 0;
  sk_trips_search(sim);
  for (size_t word = 0; word < sim->moving.count; word++) {
    for (uint64_t due = sim->moving.items[word]; due;) steer(sim, sk_bits_pop(&due, word));
  }
}

static bool has_arrived(SkSim *sim, uint32_t index) {
  SkMover *mover = &sim->movers.items[index];
  if (mover->kind == SK_MOVE_STEER) return true; /* its time is up */
  if (mover->kind == SK_MOVE_PURSUE || mover->kind == SK_MOVE_HUNT)
    return mover->planned <= NEAR_ENOUGH || sk_bodies_gap(&sim->physics, index, mover->quarry.body) <= NEAR_ENOUGH;
  SkBody *body = sk_body(&sim->physics, index);
  double miss = sk_distance(body->position, mover->target);
  if (miss <= EXACT) {
    body->position = mover->target;
    miss = 0;
  }
  if (mover->kind != SK_MOVE_FOLLOW) return miss <= NEAR_ENOUGH || mover->kind == SK_MOVE_CARRY;
  SkActor *actor = sk_actor_of_body(sim, index);
  bool done =
      miss <= NEAR_ENOUGH && !sk_route_is_endless(mover->route) && mover->planned == sk_route_length(mover->route);
  actor->progress = done ? mover->planned : sk_max(actor->progress, mover->planned - miss);
  /* Round a bend, the straight line that the body reports can be short of what it walked, or even backward. */
  if (miss == 0 && mover->speed > 0) mover->headway = mover->ticks = 0;
  return done;
}

void sk_moves_review(SkSim *sim) {
  SK_EACH (uint32_t, index, sim->closing) {
    if (has_arrived(sim, *index)) finish(sim, *index, SK_ARRIVED);
  }
  SK_EACH (uint32_t, index, sim->stuck) finish(sim, *index, SK_BLOCKED);
}

void sk_move_describe(const SkSim *sim, uint32_t body, SkBuffer *text) {
  const SkMover *mover = &sim->movers.items[body];
  if (mover->kind == SK_MOVE_PURSUE || mover->kind == SK_MOVE_HUNT) {
    sk_print(text, "a touch of actor #%u", mover->quarry.id);
  } else if (mover->kind == SK_MOVE_STEER) {
    sk_print(text, "the end of its steering");
  } else if (mover->kind == SK_MOVE_FOLLOW) {
    sk_print(text, "the end of its route (%.0f of %.0f px)", sk_actor_of_body(sim, body)->progress,
             sk_route_length(mover->route));
  } else {
    sk_print(text, "arrival at %.0f, %.0f", mover->target.x, mover->target.y);
  }
}
