/* Chipmunk has no continuous collision, so each move is swept, and cut short where it would enter something solid. */
#include "physics/internal.h"

enum { MAX_SLIDES = 4, TURNING_STEPS = 64, HALVINGS = 48 };

/* One move of a body. Fractions are of this move. */
typedef struct Cast {
  SkPhysics *physics;
  uint32_t body;
  SkVec travel;
  double turn, tolerance;
  double seconds; /* that are left of the step */
  bool at_dynamic, at_kinematic;
  bool as_if_stopped; /* by walls, though it may not be */

  /* The body's parts take turns. */
  const SkShape *shape;
  SkVec from;
  SkVec arm; /* from the body's hub to `from` */

  uint64_t order; /* of the hit, to settle ties */
  SkRayHit hit;
  SkVec point;
  SkVec carry; /* of what it hit */
} Cast;

typedef struct Obstacle {
  const SkShape *shape;
  SkVec position; /* at the start of the move */
  SkVec travel;
  uint32_t body; /* SK_NONE for a wall */
  uint64_t order;
  bool carries; /* the body must give way to it, and is not just stopped */
  bool one_way;
} Obstacle;

/* `shape` is at `offset` from the obstacle when they meet. */
static void offer_hit(Cast *cast, const Obstacle *obstacle, const SkShape *shape, SkVec offset, SkImpact impact) {
  if (obstacle->one_way && !sk_one_way_stops(cast->physics, cast->body, impact.normal)) return;
  if (impact.at > cast->hit.impact.at || (impact.at == cast->hit.impact.at && obstacle->order >= cast->order)) return;
  cast->hit = (SkRayHit){obstacle->body, impact};
  cast->order = obstacle->order;
  cast->carry = obstacle->carries ? obstacle->travel : sk_vec(0, 0);
  SkVec at = sk_add(sk_add(obstacle->position, sk_scale(obstacle->travel, impact.at)), offset);
  cast->point = sk_add(at, sk_meeting_point(shape, offset, obstacle->shape, impact.normal));
}

/* A body may graze, and one that overlaps already may move so long as it gets no deeper. One that is stopped is put
 * back at the surface. Gives the gap at the start. */
static double cast_straight(Cast *cast, double tolerance, const Obstacle *obstacle) {
  const SkShape *moving = cast->shape;
  SkVec offset = sk_sub(cast->from, obstacle->position), travel = sk_sub(cast->travel, obstacle->travel), normal;
  double gap = sk_shape_gap(moving, offset, obstacle->shape, &normal), deepest = sk_min(gap, -tolerance);
  SkImpact impact;
  if (gap + sk_dot(travel, normal) > deepest ||
      !sk_shape_sweep(moving, offset, travel, obstacle->shape, deepest, &impact))
    return gap;
  impact.at = sk_max(0, impact.at + (sk_min(gap, 0) - deepest) / sk_dot(travel, impact.normal));
  offer_hit(cast, obstacle, moving, sk_add(offset, sk_scale(travel, impact.at)), impact);
  return gap;
}

/* A turning part, some way through its move. */
typedef struct Pose {
  SkImpact impact;
  double gap;
  SkVec offset;
  SkShape shape;
} Pose;

static void take_pose(Pose *pose, const Cast *cast, const Obstacle *obstacle, double at) {
  SkVec heading = sk_heading(cast->turn * at), travel = sk_scale(sk_sub(cast->travel, obstacle->travel), at);
  pose->offset =
      sk_add(sk_sub(cast->from, obstacle->position), sk_add(travel, sk_sub(sk_rotate(cast->arm, heading), cast->arm)));
  sk_shape_turn(&pose->shape, cast->shape, heading);
  pose->impact.at = at;
  pose->gap = sk_shape_gap(&pose->shape, pose->offset, obstacle->shape, &pose->impact.normal);
}

/* Stops it where the gap falls to `rest`, between two fractions. `pace` is the most that any point of it moves. */
static void stop_turning(Cast *cast, const Obstacle *obstacle, double rest, double before, double after, double pace) {
  Pose pose;
  for (int i = 0; i < HALVINGS && (after - before) * pace > SK_TOUCH_MARGIN; i++) {
    take_pose(&pose, cast, obstacle, (before + after) / 2);
    *(pose.gap < rest ? &after : &before) = pose.impact.at;
  }
  take_pose(&pose, cast, obstacle, after);
  offer_hit(cast, obstacle, &pose.shape, pose.offset, (SkImpact){before, pose.impact.normal});
}

/* Each stride is one in which it cannot sink too far, or else one too short to take it over anything. It minds no
 * other hit, or where it stops would depend on the order in which obstacles come. */
static double cast_turning(Cast *cast, const Obstacle *obstacle) {
  SkVec travel = sk_sub(cast->travel, obstacle->travel);
  double rim = fabs(cast->turn) * (sk_length(cast->arm) + cast->shape->radius), pace = sk_length(travel) + rim;
  Pose pose;
  take_pose(&pose, cast, obstacle, 0);
  double first_gap = pose.gap, deepest = sk_min(first_gap, -cast->tolerance), resting_at = 0;
  double rest = sk_max(sk_min(first_gap, 0) - sk_body_slop(sk_body(cast->physics, cast->body)) / 2, deepest);
  for (int step = 0; step < TURNING_STEPS; step++) {
    double left = 1 - pose.impact.at, room = pose.gap - deepest;
    double approach = sk_max(0, -sk_dot(travel, pose.impact.normal)) + rim;
    if (left <= 0 || approach * left <= room) return first_gap;
    double stride = sk_max(approach > 0 ? room / approach : 0, cast->shape->thickness / pace);
    take_pose(&pose, cast, obstacle, sk_min(pose.impact.at + stride, 1));
    if (pose.gap < deepest - SK_SNAP_TOLERANCE) {
      stop_turning(cast, obstacle, rest, resting_at, pose.impact.at, pace);
      return first_gap;
    }
    if (pose.gap >= rest) resting_at = pose.impact.at;
  }
  /* It spins too fast to follow. With no normal it meets nothing, and only turns no further. */
  offer_hit(cast, obstacle, &pose.shape, pose.offset, (SkImpact){.at = pose.impact.at});
  return first_gap;
}

static double cast_shape(Cast *cast, const Obstacle *obstacle) {
  return cast->turn != 0 ? cast_turning(cast, obstacle) : cast_straight(cast, cast->tolerance, obstacle);
}

/* From a part's place to a point inside it: the body's position if that will do, since a new facing leaves that be. */
static SkVec core_of(const Cast *cast) {
  const SkBody *body = sk_body(cast->physics, cast->body);
  SkVec position = sk_scale(sk_add(cast->arm, sk_body_hub(body)), -1), normal;
  if (sk_shape_gap(&(SkShape){0}, position, cast->shape, &normal) < 0) return position;
  if (body->flags & SK_BODY_COMPOUND) return sk_vec(0, 0);
  return body->rig->rotates ? sk_rotate(body->rig->centre, body->facing) : body->rig->centre;
}

static double gap_from(const Cast *cast, const Obstacle *obstacle) {
  SkVec normal;
  return sk_shape_gap(cast->shape, sk_sub(cast->from, obstacle->position), obstacle->shape, &normal);
}

static void cast_at(Cast *cast, const Obstacle *obstacle) {
  if (obstacle->one_way && gap_from(cast, obstacle) < -cast->tolerance - SK_SLOP) return;
  if (cast_shape(cast, obstacle) >= -cast->tolerance || !cast->shape->count) return;
  /* A new facing is not swept, and can leave a shape so far in that the short way out is on the other side. */
  SkShape dot;
  sk_shape_circle(&dot, 2 * SK_WALL_TOLERANCE);
  SkVec core = core_of(cast);
  const Cast whole = *cast;
  cast->shape = &dot;
  cast->from = sk_add(whole.from, core);
  cast->arm = sk_add(whole.arm, core);
  cast->tolerance = SK_WALL_TOLERANCE;
  cast_shape(cast, obstacle);
  cast->shape = whole.shape;
  cast->from = whole.from;
  cast->arm = whole.arm;
  cast->tolerance = whole.tolerance;
}

static bool would_stop(const Cast *cast, const SkWall *wall) {
  if (!cast->as_if_stopped) return sk_wall_stops(cast->physics, wall, cast->body);
  if (wall->body != SK_NONE) return sk_bodies_accept(cast->physics, cast->body, wall->body);
  return !wall->blocks || sk_tags_have(sk_body_extra(cast->physics, cast->body)->tags, wall->blocks);
}

static double cast_at_wall(void *user, const SkWall *wall) {
  Cast *cast = user;
  if (would_stop(cast, wall))
    cast_at(cast, &(Obstacle){&wall->shape, wall->position, {0, 0}, wall->body, wall->serial, false, wall->one_way});
  return cast->turn != 0 ? 1 : cast->hit.impact.at;
}

static bool may_meet(const Cast *cast, const SkBody *other, SkVec start, SkVec travel) {
  const SkBody *body = sk_body(cast->physics, cast->body);
  SkVec offset = sk_sub(sk_add(body->position, sk_scale(travel, 0.5)), start);
  double bulge = fabs(cast->turn) * sk_length(sk_body_hub(body));
  return fabs(offset.x) <= body->half_x + other->half_x + fabs(travel.x) / 2 + bulge &&
         fabs(offset.y) <= body->half_y + other->half_y + fabs(travel.y) / 2 + bulge;
}

/* One that has moved already is met where it has ended. */
static void cast_at_dynamic(Cast *cast, uint32_t index) {
  const SkBody *body = sk_body(cast->physics, cast->body), *other = sk_body(cast->physics, index);
  SkVec its_travel = sk_scale(other->measured, cast->physics->dt), closing = sk_sub(cast->travel, its_travel);
  /* One that it is keeping pace with cannot be passed through, and the solver will find it. */
  if (fabs(closing.x) + fabs(closing.y) < sk_body_safe_stride(body) / 2) return;
  SkVec ahead = other->flags & SK_BODY_DEFERRED ? its_travel : sk_vec(0, 0);
  if (!may_meet(cast, other, other->position, sk_sub(cast->travel, ahead)) ||
      !sk_bodies_collide(cast->physics, cast->body, index))
    return;
  for (uint32_t part = 0; part < sk_body_part_count(other); part++) {
    SkShape turned;
    Obstacle obstacle = {NULL, other->position, ahead, index, sk_join(1, other->id), false, false};
    obstacle.shape = sk_body_part(other, part, &turned, &obstacle.position);
    Obstacle before = obstacle;
    before.position = sk_sub(obstacle.position, sk_sub(its_travel, ahead));
    /* Shapes that touch, or did at the start of the step, are the solver's business. */
    if (gap_from(cast, &obstacle) > SK_TOUCH_MARGIN && gap_from(cast, &before) > SK_TOUCH_MARGIN)
      cast_straight(cast, SK_WALL_TOLERANCE, &obstacle);
  }
}

/* It has moved already. A body that it was touching is carried along, whatever presses on that from behind. One that it
 * has only now run into is left for the solver, which gives it a velocity too. */
static void cast_at_kinematic(Cast *cast, uint32_t index) {
  const SkBody *body = sk_body(cast->physics, cast->body), *other = sk_body(cast->physics, index);
  SkVec velocity = other->measured, arm = sk_sub(body->position, other->position);
  if (body->flags & SK_BODY_ROUND && !(other->flags & SK_BODY_ROUND) && other->rig->rotates)
    velocity = sk_add(velocity, sk_scale(sk_vec(-arm.y, arm.x), sk_body_extra(cast->physics, index)->measured_spin));
  SkVec carry = sk_scale(velocity, cast->seconds);
  if (!(may_meet(cast, other, other->position, cast->travel) ||
        may_meet(cast, other, sk_sub(other->position, carry), sk_sub(cast->travel, carry))) ||
      !sk_bodies_collide(cast->physics, cast->body, index))
    return;
  for (uint32_t part = 0; part < sk_body_part_count(other); part++) {
    SkShape turned;
    SkVec end = other->position;
    const SkShape *shape = sk_body_part(other, part, &turned, &end);
    Obstacle obstacle = {shape, sk_sub(end, carry), carry, index, sk_join(1, other->id), true, other->rig->one_way};
    if (!cast->at_dynamic && !sk_same(carry, sk_vec(0, 0)) && gap_from(cast, &obstacle) > SK_TOUCH_MARGIN)
      obstacle = (Obstacle){shape, end, {0, 0}, index, obstacle.order, false, obstacle.one_way};
    cast_at(cast, &obstacle);
  }
}

static bool cast_at_body(void *user, uint32_t index) {
  Cast *cast = user;
  if (!(sk_body(cast->physics, index)->flags & SK_BODY_PUSHABLE)) {
    cast_at_kinematic(cast, index);
  } else if (cast->at_dynamic && index != cast->body) {
    cast_at_dynamic(cast, index);
  }
  return true;
}

static bool cast_body(Cast *cast, SkVec from) {
  const SkBody *body = sk_body(cast->physics, cast->body);
  cast->tolerance = sk_body_tolerance(body);
  cast->order = UINT64_MAX;
  cast->hit = (SkRayHit){SK_NONE, {.at = 1}};
  SkVec hub = sk_body_hub(body), half = {body->half_x, body->half_y};
  SkBox box = {sk_sub(from, half), sk_add(from, half)};
  if (cast->turn != 0) box = sk_box_grow(box, sk_min(fabs(cast->turn), 2) * sk_length(hub));
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkShape turned;
    SkVec place = {0, 0};
    cast->shape = sk_body_part(body, part, &turned, &place);
    cast->from = sk_add(from, place);
    cast->arm = sk_sub(place, hub);
    if (body->flags & SK_BODY_WALLED || cast->as_if_stopped)
      sk_walls_visit(&cast->physics->walls, box, cast->travel, cast_at_wall, cast);
    if (!cast->at_kinematic) continue;
    SkBox swept = sk_box_union(box, (SkBox){sk_add(box.min, cast->travel), sk_add(box.max, cast->travel)});
    sk_grid_visit(&cast->physics->solids, sk_bounds_of(swept), cast_at_body, cast);
  }
  cast->shape = NULL;
  return cast->order != UINT64_MAX;
}

bool sk_body_cast(SkPhysics *physics, uint32_t body, SkVec from, SkVec travel, SkRayHit *hit) {
  Cast cast = {.physics = physics, .body = body, .travel = travel};
  bool stopped = cast_body(&cast, from);
  *hit = cast.hit;
  return stopped;
}

bool sk_body_cast_as_if_stopped(SkPhysics *physics, uint32_t body, SkVec travel, SkRayHit *hit) {
  Cast cast = {.physics = physics, .body = body, .travel = travel, .as_if_stopped = true};
  bool stopped = cast_body(&cast, sk_body(physics, body)->position);
  *hit = cast.hit;
  return stopped;
}

void sk_body_spin_by(SkPhysics *physics, uint32_t index, double turn) {
  SkBody *body = sk_body(physics, index);
  SkVec hub = sk_body_hub(body);
  sk_body_set_angle(physics, index, remainder(sk_body_angle(physics, index) + turn, 2 * SK_PI));
  body->position = sk_add(body->position, sk_sub(hub, sk_body_hub(body)));
}

/* Goes as far as the hit. The rest of its turn is lost. */
static void advance(Cast *cast) {
  SkBody *body = sk_body(cast->physics, cast->body);
  double at = cast->hit.impact.at;
  body->position = sk_add(body->position, sk_scale(cast->travel, at));
  cast->seconds *= 1 - at;
  if (cast->turn == 0) return;
  sk_body_spin_by(cast->physics, cast->body, cast->turn * at);
  sk_body_extra(cast->physics, cast->body)->measured_spin -= cast->turn * (1 - at) / cast->physics->dt;
  cast->turn = 0;
}

/* What is left of its travel: along the surface, and wherever that is going. */
static SkVec deflected(const Cast *cast, SkVec wanted) {
  const SkBody *body = sk_body(cast->physics, cast->body);
  SkVec normal = cast->hit.impact.normal;
  double left = 1 - cast->hit.impact.at;
  SkVec own = sk_scale(sk_sub(cast->travel, cast->carry), left);
  if (sk_same(normal, sk_vec(0, 0))) return sk_scale(cast->travel, left);
  own = sk_sub(own, sk_scale(normal, sk_min(0, sk_dot(own, normal))));
  wanted = sk_sub(wanted, cast->carry);
  /* One that bounces waits at the surface for the solver, and none slides backward out of a corner. */
  if (body->rig->elasticity > 0 || sk_dot(own, wanted) <= 1e-12 * sk_dot(wanted, wanted)) own = sk_vec(0, 0);
  return sk_add(own, sk_scale(cast->carry, left));
}

/* It does not fall while it waits, or each bounce would add the height that it was spared. */
static void wait_to_bounce(const Cast *cast) {
  SkBody *body = sk_body(cast->physics, cast->body);
  if (body->flags & SK_BODY_SIMPLE || sk_body_extra(cast->physics, cast->body)->footing != SK_FOOTING_NONE) return;
  SkVec fall = sk_body_fall(cast->physics, cast->body);
  body->velocity = sk_sub(body->velocity, sk_scale(fall, cast->seconds / cast->physics->dt));
}

bool sk_body_slide(SkPhysics *physics, uint32_t index, SkVec travel, double turn, bool fast) {
  SkBody *body = sk_body(physics, index);
  Cast cast = {.physics = physics, .body = index, .travel = travel, .turn = turn, .seconds = physics->dt};
  cast.at_dynamic = fast && (body->flags & (SK_BODY_SOLID | SK_BODY_PUSHABLE | SK_BODY_CROWDED)) ==
                                (SK_BODY_SOLID | SK_BODY_PUSHABLE);
  cast.at_kinematic = cast.at_dynamic || body->flags & SK_BODY_GUARDED;
  for (int slide = 0; slide < MAX_SLIDES; slide++) {
    bool stopped = cast_body(&cast, body->position);
    advance(&cast);
    if (!stopped) return slide == 0;
    if (!sk_same(cast.hit.impact.normal, sk_vec(0, 0))) {
      if (slide == 0 && body->rig->elasticity > 0) wait_to_bounce(&cast);
      /* A simple body that is shoved into a wall is not pushing. */
      sk_body_meets(physics, &(SkMeeting){index, cast.hit.body, cast.hit.impact.normal, cast.point},
                    body->flags & SK_BODY_SIMPLE ? body->command : body->velocity);
    }
    cast.travel = deflected(&cast, travel);
    if (sk_same(cast.travel, sk_vec(0, 0))) break;
  }
  return false;
}
