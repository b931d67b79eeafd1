/* Chipmunk has no continuous collision, so each move is swept, and cut short where it would enter something solid. */
#include "physics/internal.h"

enum { MAX_SLIDES = 4 };
/* A push starts when this much of the velocity goes into the surface, and lasts while any does. */
#define PUSH_STARTS 0.02
#define SAME_WALL_COSINE 0.9

bool sk_body_meets(SkPhysics *physics, uint32_t body, uint32_t other, SkVec normal, SkVec velocity) {
  double into = -sk_dot(velocity, normal);
  if (into <= SK_LEAST_PUSH) return false;
  SkPush *pushes = sk_body_extra(physics, body)->pushes, *vacant = NULL;
  SkPush now = {other, physics->step, (float)normal.x, (float)normal.y};
  for (SkPush *push = pushes; push < pushes + SK_PUSHES; push++) {
    if (push->step == 0 || physics->step - push->step > 1) {
      vacant = push;
    } else if (push->other == other && (other || sk_dot(normal, sk_vec(push->nx, push->ny)) > SAME_WALL_COSINE)) {
      *push = now;
      return true;
    }
  }
  if (!vacant || into * into <= PUSH_STARTS * PUSH_STARTS * sk_dot(velocity, velocity)) return false;
  *vacant = now;
  SK_PUSH(physics->memory, physics->bumps, (SkNotice){body, other, 0, normal});
  return true;
}

typedef struct Cast {
  SkPhysics *physics;
  uint32_t body;
  const SkShape *shape; /* the body's parts take turns */
  SkVec from, travel;
  uint64_t order; /* of the hit, to settle ties */
  SkRayHit hit;
} Cast;

/* A body may graze, and one that overlaps already may move so long as it gets no deeper. One that is stopped is put
 * back at the surface. Gives the gap at the start. */
static double cast_at(Cast *cast, const SkShape *moving, const SkShape *shape, SkVec position, SkVec travel,
                      uint32_t other, uint64_t order) {
  SkVec offset = sk_sub(cast->from, position), normal;
  double gap = sk_shape_gap(moving, offset, shape, &normal), deepest = sk_min(gap, -SK_WALL_TOLERANCE);
  SkImpact impact;
  if (gap + sk_dot(travel, normal) > deepest || !sk_shape_sweep(moving, offset, travel, shape, deepest, &impact))
    return gap;
  impact.at = sk_max(0, impact.at + (sk_min(gap, 0) - deepest) / sk_dot(travel, impact.normal));
  if (impact.at < cast->hit.impact.at || (impact.at == cast->hit.impact.at && order < cast->order)) {
    cast->hit = (SkRayHit){other, impact};
    cast->order = order;
  }
  return gap;
}

static double cast_at_wall(void *user, const SkWall *wall) {
  Cast *cast = user;
  if (!sk_wall_stops(cast->physics, wall, cast->body)) return cast->hit.impact.at;
  double gap = cast_at(cast, cast->shape, &wall->shape, wall->position, cast->travel, wall->body, wall->serial);
  if (gap < -SK_WALL_TOLERANCE && cast->shape->count) {
    /* Turning is not swept, and can leave a shape so far in that the short way out is on the other side. */
    SkShape centre;
    sk_shape_circle(&centre, 2 * SK_WALL_TOLERANCE);
    cast_at(cast, &centre, &wall->shape, wall->position, cast->travel, wall->body, wall->serial);
  }
  return cast->hit.impact.at;
}

static bool cast_at_body(void *user, uint32_t index) {
  Cast *cast = user;
  const SkBody *other = sk_body(cast->physics, index);
  const SkBody *body = sk_body(cast->physics, cast->body);
  SkVec normal, gain = sk_sub(cast->travel, sk_scale(other->measured, cast->physics->dt));
  SkVec travel = other->flags & SK_BODY_DEFERRED ? gain : cast->travel;
  /* One that it is keeping pace with cannot be passed through, and the solver will find it. */
  double least = sk_body_safe_stride(body) / 2;
  if (fabs(travel.x) + fabs(travel.y) < least || fabs(gain.x) + fabs(gain.y) < least) return true;
  SkVec half = {body->half_x + other->half_x, body->half_y + other->half_y};
  SkVec offset = sk_sub(sk_add(cast->from, sk_scale(travel, 0.5)), other->position);
  if (fabs(offset.x) > half.x + fabs(travel.x) / 2 || fabs(offset.y) > half.y + fabs(travel.y) / 2) return true;
  if (index == cast->body || !sk_bodies_collide(cast->physics, cast->body, index)) return true;
  for (uint32_t part = 0; part < sk_body_part_count(other); part++) {
    SkShape turned;
    SkVec at = other->position;
    const SkShape *shape = sk_body_part(other, part, &turned, &at);
    /* Shapes that touch already are the solver's business. */
    if (sk_shape_gap(cast->shape, sk_sub(cast->from, at), shape, &normal) > SK_TOUCH_MARGIN)
      cast_at(cast, cast->shape, shape, at, travel, index, sk_join(1, other->id));
  }
  return true;
}

static bool cast_body(SkPhysics *physics, uint32_t index, SkVec from, SkVec travel, bool at_bodies, SkRayHit *hit) {
  const SkBody *body = sk_body(physics, index);
  SkShape turned;
  Cast cast = {physics, index, NULL, from, travel, UINT64_MAX, {SK_NONE, {.at = 1}}};
  SkVec half = {body->half_x, body->half_y};
  SkBox box = {sk_sub(from, half), sk_add(from, half)};
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    cast.from = from;
    cast.shape = sk_body_part(body, part, &turned, &cast.from);
    if (body->flags & SK_BODY_WALLED) sk_walls_visit(&physics->walls, box, travel, cast_at_wall, &cast);
    if (!at_bodies) continue;
    SkBox swept = sk_box_union(box, (SkBox){sk_add(box.min, travel), sk_add(box.max, travel)});
    sk_grid_visit(&physics->solids, sk_bounds_of(swept), cast_at_body, &cast);
  }
  *hit = cast.hit;
  return cast.order != UINT64_MAX;
}

bool sk_body_cast(SkPhysics *physics, uint32_t body, SkVec from, SkVec travel, SkRayHit *hit) {
  return cast_body(physics, body, from, travel, false, hit);
}

bool sk_body_slide(SkPhysics *physics, uint32_t index, SkVec travel, bool fast) {
  SkBody *body = sk_body(physics, index);
  const SkVec wanted = travel;
  bool at_bodies = fast && (body->flags & (SK_BODY_SOLID | SK_BODY_PUSHABLE | SK_BODY_CROWDED)) ==
                               (SK_BODY_SOLID | SK_BODY_PUSHABLE);
  for (int slide = 0; slide < MAX_SLIDES; slide++) {
    SkRayHit hit;
    if (!cast_body(physics, index, body->position, travel, at_bodies, &hit)) {
      body->position = sk_add(body->position, travel);
      return slide == 0;
    }
    SkVec normal = hit.impact.normal;
    body->position = sk_add(body->position, sk_scale(travel, hit.impact.at));
    /* A simple body that is shoved into a wall is not pushing. */
    sk_body_meets(physics, index, hit.body == SK_NONE ? 0 : sk_body(physics, hit.body)->id, normal,
                  body->flags & SK_BODY_SIMPLE ? body->command : body->velocity);
    travel = sk_scale(travel, 1 - hit.impact.at);
    travel = sk_sub(travel, sk_scale(normal, sk_dot(travel, normal)));
    /* One that bounces waits at the surface for the solver, and none slides backward out of a corner. */
    if (body->rig->elasticity > 0 || sk_dot(travel, wanted) <= 1e-12 * sk_dot(wanted, wanted)) break;
  }
  return false;
}
