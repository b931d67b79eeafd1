/* Along a route. The progress is the actor's, so that it outlasts the move. */
#include "physics/hosted.h"
#include "physics/walkers.h"
#include "sim/moves/class.h"
#include "sim/save/internal.h"

enum { MAX_CORNERS_PER_TICK = 1024, MOST_OVERSHOOT_TICKS = 8 };

/* A body that has come to be on another stretch goes on from there. One that `slid` there may be on its own stretch
 * and on another that crosses it. */
static void rejoin(const SkBody *body, const SkRoute *route, double *progress, bool slid) {
  enum { FAR_NEARER = 4 };
  size_t unused;
  double astray = sk_distance(sk_route_place(route, *progress, &unused), body->position);
  double reach = sk_max(sk_max(body->half_x, body->half_y), 1);
  if (astray < reach) return;
  SkRouteSpot spot = sk_route_nearest(route, body->position, *progress, 2 * astray, slid ? reach : 0);
  if (spot.distance < sk_max(reach, astray / FAR_NEARER)) *progress = spot.progress;
}

bool sk_move_follow(SkSim *sim, SkActor *actor, SkRoute *route, double speed, double from, void *waiter) {
  double length = sk_route_is_endless(route) ? INFINITY : sk_route_length(route);
  SkVec end = route->points[route->count - 1].at;
  bool lapped = actor->progress >= length && sk_same(route->points[0].at, end);
  if (actor->route != route->hash || lapped) actor->progress = 0;
  if (from >= 0) actor->progress = sk_min(from, length);
  if (from < 0 && actor->progress > 0) rejoin(sk_body(&sim->physics, actor->body), route, &actor->progress, false);
  actor->route = route->hash;
  route->references++;
  SkMover *mover = sk_move_begin(sim, actor, SK_MOVE_FOLLOW, speed, waiter);
  mover->route = route;
  mover->target = sk_actor_position(sim, actor);
  if (actor->progress < length || sk_distance(sk_actor_position(sim, actor), end) > SK_NEAR_ENOUGH) return true;
  sk_move_stop(sim, actor->body);
  return false;
}

/* The route's points that lie within `travel` after `next`'s predecessor at `place`. Gives how many. */
static size_t corners_ahead(const SkRoute *route, SkVec place, size_t next, double travel, SkVec *corners,
                            size_t count) {
  bool endless = sk_route_is_endless(route);
  for (; count < MAX_CORNERS_PER_TICK; next++) {
    if (next == route->count && endless) next = route->loop + 1;
    if (next == route->count) break;
    travel -= sk_distance(place, route->points[next].at);
    if (travel <= SK_EXACT) break;
    place = corners[count++] = route->points[next].at;
  }
  return count;
}

/* Looks for another stretch only if something else has moved it, and not as it walks across one toward its own. */
static void notice_displacement(const SkSim *sim, const SkBody *body, const SkMover *mover, double *progress) {
  if (sk_same(body->position, mover->target)) return;
  double miss = sk_distance(body->position, mover->target);
  double step = (mover->speed + sk_length(body->measured)) * sim->clock.dt;
  bool slid = miss <= step + SK_NEAR_ENOUGH;
  if (miss > SK_EXACT && (!slid || mover->planned > 0)) rejoin(body, mover->route, progress, slid);
}

/* How far along the route, within `ahead` of `progress`, it comes nearest to a point. */
static double nearest_ahead(const SkRoute *route, SkVec point, double progress, double ahead) {
  enum { PIECES = 8 };
  size_t unused;
  SkVec from = sk_route_place(route, progress, &unused);
  double least = sk_distance(from, point), best = progress, piece = ahead / PIECES;
  for (int i = 0; i < PIECES; i++) {
    SkVec to = sk_route_place(route, progress + (i + 1) * piece, &unused);
    SkVec nearest = sk_nearest_on_segment(point, from, to);
    if (sk_distance(nearest, point) < least - SK_EXACT) {
      least = sk_distance(nearest, point);
      best = progress + i * piece + sk_distance(from, nearest);
    }
    from = to;
  }
  return sk_route_is_endless(route) ? best : sk_min(best, sk_route_length(route));
}

/* One that has left its route to get by someone goes on beside it, and slants back. False for any other. */
static bool go_beside_route(SkSim *sim, uint32_t index, SkMover *mover, SkVec *wanted) {
  enum { FARTHEST_GIRTHS = 12, LEAD_GIRTHS = 4, SLANT = 2, WALL_PROBES = 4 };
  if (!(mover->options & SK_MOVE_AVOIDS) || mover->planned <= 0) return false;
  SkBody *body = sk_body(&sim->physics, index);
  double *progress = &sk_actor_of_body(sim, index)->progress, travel = mover->speed * sim->clock.dt;
  size_t unused;
  double astray = sk_distance(sk_route_place(mover->route, *progress, &unused), body->position);
  double girth = sk_max(body->half_x, body->half_y);
  bool hindered = sk_avoid_is_hindered(sim, index);
  if (astray > FARTHEST_GIRTHS * girth || (!hindered && astray <= travel)) return false;
  double lead = travel + sk_min(hindered ? INFINITY : SLANT * astray, LEAD_GIRTHS * girth);
  SkVec way;
  SkRayHit hit;
  for (int probes = 0;; probes++) {
    if (probes == WALL_PROBES) return false;
    if (probes) lead /= 2;
    way = sk_sub(sk_route_place(mover->route, *progress + lead, &unused), body->position);
    /* Where a route turns back, the place ahead may be no way off. */
    bool is_end = !sk_route_is_endless(mover->route) && *progress + lead >= sk_route_length(mover->route);
    if ((is_end || sk_length(way) > lead / 2) && !sk_body_cast(&sim->physics, index, body->position, way, &hit)) break;
  }
  *progress = nearest_ahead(mover->route, body->position, *progress, lead);
  if (sk_length(way) <= travel) return false;
  *wanted = sk_move_head(sim, body, mover, way, sk_length(way), sk_length(way));
  mover->planned = *progress + travel;
  mover->target = sk_add(body->position, sk_scale(*wanted, sim->clock.dt));
  return true;
}

/* A host that overshoots would carry it to and fro across its route, if it made straight for that. */
static SkVec slant_back(SkSim *sim, uint32_t index, SkMover *mover, double astray) {
  enum { SLANT = 2 };
  SkBody *body = sk_body(&sim->physics, index);
  size_t unused;
  mover->planned = sk_actor_of_body(sim, index)->progress + mover->speed * sim->clock.dt + SLANT * astray;
  if (!sk_route_is_endless(mover->route)) mover->planned = sk_min(mover->planned, sk_route_length(mover->route));
  mover->target = sk_route_place(mover->route, mover->planned, &unused);
  SkVec way = sk_sub(mover->target, body->position);
  return sk_move_head(sim, body, mover, way, sk_length(way), sk_length(way));
}

static SkVec walk_route(SkSim *sim, uint32_t index, SkMover *mover) {
  SkBody *body = sk_body(&sim->physics, index);
  const SkRoute *route = mover->route;
  double progress = sk_actor_of_body(sim, index)->progress, travel = mover->speed * sim->clock.dt;
  size_t next, unused, count = 0;
  SkVec place = sk_route_place(route, progress, &next), corners[MAX_CORNERS_PER_TICK];
  double astray = sk_distance(place, body->position);
  if (body->flags & SK_BODY_HOSTED && astray > SK_NEAR_ENOUGH && mover->planned > 0 &&
      astray < sk_max(body->half_x, MOST_OVERSHOOT_TICKS * travel))
    return slant_back(sim, index, mover, astray);
  bool jostled = mover->planned > 0 && astray > SK_EXACT && astray < body->half_x && travel < body->half_x;
  if (astray > SK_EXACT && !jostled) {
    if (astray >= travel) {
      mover->target = sk_lerp(body->position, place, travel / astray);
      return sk_move_head(sim, body, mover, sk_sub(place, body->position), astray, astray);
    }
    travel -= astray;
    corners[count++] = place;
  }
  mover->planned = progress + travel;
  if (!sk_route_is_endless(route) && mover->planned >= sk_route_length(route) - SK_EXACT)
    mover->planned = sk_route_length(route);
  mover->target = sk_route_place(route, mover->planned, &unused);
  sk_move_review_later(sim, index);
  SkVec way = sk_sub(mover->target, body->position);
  if (!jostled) count = corners_ahead(route, place, next, mover->planned - progress, corners, count);
  SkVec wanted = sk_move_head(sim, body, mover, way, sk_length(way), sk_length(way));
  if (!count) return wanted;
  sk_body_pass_through(&sim->physics, index, corners, count);
  if (sk_distance(corners[count - 1], mover->target) > SK_EXACT)
    sk_body_turn(body, sk_unit(sk_sub(mover->target, corners[count - 1])));
  return wanted;
}

/* Begins a trip back to its place on the route, if it is well away and a wall is between. */
static bool leave_for_route(SkSim *sim, uint32_t index, SkMover *mover) {
  const SkBody *body = sk_body(&sim->physics, index);
  if (!(body->flags & SK_BODY_WALLED) || !body->rig->hits_walls) return false;
  size_t unused;
  SkVec place = sk_route_place(mover->route, sk_actor_of_body(sim, index)->progress, &unused);
  double near = body->half_x + body->half_y + mover->speed * sim->clock.dt;
  if (sk_distance(place, body->position) <= near ||
      sk_way_is_clear(&sim->physics, index, (SkGoal){.at = place}, NULL) || !sk_trip_begin(sim, index, place)) {
    return false;
  }
  mover->kind = SK_MOVE_REJOIN;
  mover->target = place;
  mover->planned = 0;
  return true;
}

/* One that has no path makes straight for its route, and so is blocked. */
static SkVec steer_back(SkSim *sim, uint32_t index, SkMover *mover) {
  SkVec wanted;
  if (sk_trip_try_to_steer(sim, index, &wanted)) return wanted;
  if (sim->trips.slots.items[index].state == SK_TRIP_STRAIGHT) {
    sk_trip_end(sim, index);
    mover->kind = SK_MOVE_FOLLOW;
  }
  return walk_route(sim, index, mover);
}

static SkVec steer(SkSim *sim, uint32_t index, SkMover *mover) {
  const SkBody *body = sk_body(&sim->physics, index);
  SkVec beside;
  if (go_beside_route(sim, index, mover, &beside)) return beside;
  bool on_route = mover->planned > 0 && sk_same(body->position, mover->target);
  notice_displacement(sim, body, mover, &sk_actor_of_body(sim, index)->progress);
  return !on_route && leave_for_route(sim, index, mover) ? steer_back(sim, index, mover)
                                                         : walk_route(sim, index, mover);
}

static bool review(SkSim *sim, uint32_t body, SkMover *mover) {
  SkActor *actor = sk_actor_of_body(sim, body);
  double miss = sk_move_land(sim, body, mover);
  bool done =
      miss <= SK_NEAR_ENOUGH && !sk_route_is_endless(mover->route) && mover->planned == sk_route_length(mover->route);
  actor->progress = done ? mover->planned : sk_max(actor->progress, mover->planned - miss);
  /* Round a bend, the straight line that the body reports can be short of what it walked, or even backward. */
  if (miss == 0 && mover->speed > 0) sk_move_excuse(mover);
  return done;
}

/* The host may have taken it less far than was planned, or farther. */
static bool reached(SkSim *sim, uint32_t index, SkMover *mover) {
  const SkRoute *route = mover->route;
  SkVec at = sk_body(&sim->physics, index)->position;
  double *progress = &sk_actor_of_body(sim, index)->progress, length = sk_route_length(route);
  double travel = sk_distance(sk_hosted(&sim->physics, index)->from, at), before = *progress;
  size_t unused;
  if (travel > 0) *progress = nearest_ahead(route, at, before, travel + mover->speed * sim->clock.dt);
  if (sk_same(mover->target, sk_route_place(route, mover->planned, &unused))) {
    double miss = sk_distance(at, mover->target);
    *progress = miss <= SK_EXACT ? sk_max(before, mover->planned) : sk_max(*progress, mover->planned - miss);
    if (miss <= SK_NEAR_ENOUGH && travel > 0) sk_move_excuse(mover);
  }
  if (sk_route_is_endless(route) || *progress < length - mover->within - SK_HOST_SLACK ||
      !sk_host_took_it_to(sim, index, route->points[route->count - 1].at, mover->within))
    return false;
  if (mover->within == 0) *progress = length;
  return true;
}

static SkBearings bearings(const SkSim *sim, uint32_t index) {
  enum { SIGHT_GIRTHS = 8 };
  const SkRoute *route = sk_mover(sim, index)->route;
  const SkBody *body = sk_body(&sim->physics, index);
  double progress = sk_actor_of_body(sim, index)->progress;
  size_t unused;
  SkVec place = sk_route_place(route, progress, &unused);
  bool endless = sk_route_is_endless(route);
  SkBearings bearings = {.goal = endless ? place : route->points[route->count - 1].at, .turn = place};
  bearings.left =
      endless ? SK_MAX_IMPULSE : sk_max(sk_route_length(route) - progress, 0) + sk_distance(place, body->position);
  bearings.straight = sk_min(bearings.left, SIGHT_GIRTHS * sk_max(body->half_x, body->half_y));
  return bearings;
}

static void release(SkSim *sim, SkMover *mover) { sk_route_release(sim->memory, mover->route); }

static void code(SkCodec *codec, SkSim *sim, SkMover *mover) {
  mover->route = sk_route_code_borrowed(codec, sim, mover->route);
  if (codec->reading) mover->route->references++;
}

static void describe(const SkSim *sim, uint32_t body, SkBuffer *text) {
  sk_print(text, "the end of its route (%.0f of %.0f px)", sk_actor_of_body(sim, body)->progress,
           sk_route_length(sk_mover(sim, body)->route));
}

static void path(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user) {
  const SkRoute *route = sk_mover(sim, body)->route;
  size_t next;
  sk_route_place(route, sk_actor_of_body(sim, body)->progress, &next);
  for (; next < route->count; next++) visit(user, route->points[next].at);
}

const SkMoveClass sk_follow_class = {
    .steer = steer,
    .review = review,
    .reached = reached,
    .bearings = bearings,
    .release = release,
    .code = code,
    .describe = describe,
    .path = path,
    .on_foot = SK_MOVE_WALK_ALONG,
};

/* ---- The same move, for a walker ---- */

static SkVec steer_on_foot(SkSim *sim, uint32_t index, SkMover *mover) {
  return sk_body_walks(&sim->physics, index) ? sk_walk_route(sim, index, mover) : walk_route(sim, index, mover);
}

const SkMoveClass sk_walk_along_class = {
    .steer = steer_on_foot,
    .review = review,
    .bearings = bearings,
    .release = release,
    .code = code,
    .describe = describe,
    .path = path,
};

/* ---- The same move, while it is on a trip back to its route ---- */

static void path_back(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user) {
  sk_trip_path(sim, body, visit, user);
  path(sim, body, visit, user);
}

const SkMoveClass sk_rejoin_class = {
    .steer = steer_back,
    .review = review,
    .reached = reached,
    .bearings = bearings,
    .release = release,
    .code = code,
    .describe = describe,
    .path = path_back,
    .has_trip = true,
};
