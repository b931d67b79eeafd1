/* Rays and neighbours. No answer depends on the order in which an index gives its candidates. */
#include "physics/internal.h"
#include "physics/search.h"

/* A ray may start on a wall's face, and a line of sight may end on one. */
#define RAY_DEPTH 1e-6
enum { FEW_WALLS = 32, WALL_WORK = 8, SHOT_WORK = 8 };

static const SkShape point_shape = {0};

void sk_visit_bodies(const SkPhysics *physics, SkBox box, bool (*visit)(void *user, uint32_t body), void *user) {
  SkBounds bounds = sk_bounds_of(box);
  sk_grid_visit(&physics->solids, bounds, visit, user);
  sk_grid_visit(&physics->ghosts, bounds, visit, user);
}

static double gap_from_body(SkVec point, const SkBody *body) {
  double least = INFINITY;
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkShape turned;
    SkVec at = body->position, normal;
    const SkShape *shape = sk_body_part(body, part, &turned, &at);
    least = sk_min(least, sk_shape_gap(&point_shape, sk_sub(point, at), shape, &normal));
  }
  return least;
}

typedef struct Ray {
  SkPhysics *physics;
  SkVec from, travel;
  uint32_t mover;
  bool any; /* the first hit found will do */
  uint64_t order;
  SkRayHit hit;
  uint32_t passed[2]; /* bodies that hide nothing from it */
  uint64_t tried;     /* walls and screens */
} Ray;

static void offer(Ray *ray, SkImpact impact, uint32_t body, uint64_t order) {
  if (impact.at < ray->hit.impact.at || (impact.at == ray->hit.impact.at && order < ray->order)) {
    ray->hit = (SkRayHit){body, impact};
    ray->order = order;
  }
}

static double ray_at_wall(void *user, const SkWall *wall) {
  Ray *ray = user;
  ray->tried++;
  if (ray->mover == SK_NONE ? !wall->hides : wall->body != SK_NONE || !sk_wall_stops(ray->physics, wall, ray->mover))
    return ray->hit.impact.at;
  SkVec offset = sk_sub(ray->from, wall->position);
  SkImpact impact = {0};
  double gap = sk_shape_gap(&point_shape, offset, &wall->shape, &impact.normal);
  if (gap < -RAY_DEPTH || sk_shape_sweep(&point_shape, offset, ray->travel, &wall->shape, 0, &impact)) {
    if (wall->one_way && ray->mover != SK_NONE &&
        (gap < -RAY_DEPTH || !sk_one_way_stops(ray->physics, ray->mover, impact.normal)))
      return ray->hit.impact.at;
    if (!ray->any || impact.at < 1 - RAY_DEPTH) offer(ray, impact, SK_NONE, wall->serial);
  }
  return ray->any && ray->order != UINT64_MAX ? -1 : ray->hit.impact.at;
}

static void shoot_at_body(Ray *ray, uint32_t index) {
  const SkBody *body = sk_body(ray->physics, index);
  SkImpact impact;
  if (gap_from_body(ray->from, body) < 0) return;
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkShape turned;
    SkVec at = body->position;
    const SkShape *shape = sk_body_part(body, part, &turned, &at);
    if (sk_shape_sweep(&point_shape, sk_sub(ray->from, at), ray->travel, shape, 0, &impact) &&
        (!ray->any || impact.at < 1 - RAY_DEPTH) &&
        (!body->rig->one_way || ray->mover == SK_NONE || sk_one_way_stops(ray->physics, ray->mover, impact.normal)))
      offer(ray, impact, index, sk_join(1, body->id));
  }
}

static bool ray_at_screen(void *user, uint32_t index) {
  Ray *ray = user;
  ray->tried++;
  if (index != ray->passed[0] && index != ray->passed[1]) shoot_at_body(ray, index);
  return !ray->any || ray->order == UINT64_MAX;
}

static SkLane lane_of(const Ray *ray, double fraction) {
  return sk_lane_of(sk_box_around(ray->from, 0), sk_scale(ray->travel, fraction));
}

static void shoot_at_screens(Ray *ray) {
  if (!ray->physics->screens.count) return;
  SkLane lane = lane_of(ray, ray->hit.impact.at);
  sk_grid_visit_lane(&ray->physics->screens, &lane, SIZE_MAX, ray_at_screen, ray);
}

static void shoot_at_bodies(Ray *ray, SkName tag) {
  SkPhysics *physics = ray->physics;
  double done = 0;
  do {
    done = sk_search_stretch(physics, ray->travel, tag, done);
    sk_search(physics, lane_of(ray, sk_min(done, ray->hit.impact.at)), tag);
    physics->work += physics->candidates.count * SHOT_WORK;
    SK_EACH (const uint32_t, body, physics->candidates) {
      if (ray->mover == SK_NONE || sk_body_stops(physics, *body, ray->mover)) shoot_at_body(ray, *body);
    }
  } while (done < ray->hit.impact.at);
}

static double count_wall(void *count, const SkWall *wall) {
  (void)wall;
  ++*(uint64_t *)count;
  return 1;
}

/* How many a ray tries depends on their order, so a heap of them is counted afresh, as far as the hit. */
static uint64_t walls_on_the_way(const Ray *ray) {
  uint64_t count = 0;
  if (ray->tried > FEW_WALLS / 2)
    sk_walls_visit(&ray->physics->walls, sk_box_around(ray->from, 0), sk_scale(ray->travel, ray->hit.impact.at),
                   count_wall, &count);
  return count > FEW_WALLS ? count : 0;
}

static Ray shoot_at_walls(SkPhysics *physics, SkVec from, SkVec to, uint32_t mover, bool any) {
  Ray ray = {physics, from, sk_sub(to, from), mover, any, UINT64_MAX, {SK_NONE, {.at = 1}}, {SK_NONE, SK_NONE}, 0};
  sk_walls_visit(&physics->walls, sk_box_around(from, 0), ray.travel, ray_at_wall, &ray);
  return ray;
}

bool sk_sight_blocked_for(SkPhysics *physics, SkVec from, SkVec to, uint32_t viewer, uint32_t target) {
  Ray ray = shoot_at_walls(physics, from, to, SK_NONE, true);
  ray.passed[0] = viewer;
  ray.passed[1] = target;
  if (ray.order == UINT64_MAX) shoot_at_screens(&ray);
  if (ray.order == UINT64_MAX) physics->work += ray.tried * WALL_WORK;
  return ray.order != UINT64_MAX;
}

bool sk_raycast(SkPhysics *physics, SkVec from, SkVec to, SkName tag, uint32_t mover, SkRayHit *hit) {
  Ray ray = shoot_at_walls(physics, from, to, mover, false);
  ray.tried = walls_on_the_way(&ray);
  if (mover == SK_NONE) shoot_at_screens(&ray);
  physics->work += ray.tried * WALL_WORK;
  if (tag || mover != SK_NONE) shoot_at_bodies(&ray, tag);
  *hit = ray.hit;
  return ray.order != UINT64_MAX;
}

bool sk_bodies_met(const SkPhysics *physics, uint32_t a, uint32_t b, double *when) {
  const SkBody *first = sk_body(physics, a), *second = sk_body(physics, b);
  SkVec travel = sk_scale(sk_sub(first->measured, second->measured), physics->dt);
  *when = INFINITY;
  for (uint32_t i = 0; i < sk_body_part_count(first); i++) {
    SkShape turned[2];
    SkVec from = sk_sub(first->position, travel);
    const SkShape *shape = sk_body_part(first, i, &turned[0], &from);
    for (uint32_t j = 0; j < sk_body_part_count(second); j++) {
      SkVec at = second->position;
      const SkShape *other = sk_body_part(second, j, &turned[1], &at);
      SkImpact impact = {0};
      if (sk_shape_gap(shape, sk_sub(from, at), other, &impact.normal) < 0 ||
          sk_shape_sweep(shape, sk_sub(from, at), travel, other, 0, &impact))
        *when = sk_min(*when, impact.at);
    }
  }
  return *when <= 1;
}

void sk_sort_found(SkPhysics *physics, SkVec point) {
  sk_sort_keyed(physics->memory, &physics->found);
  SK_EACH (SkKeyed, entry, physics->found) {
    entry->key = sk_key_of_distance(sk_distance(point, sk_body(physics, (uint32_t)entry->number)->position));
  }
  sk_sort_keyed(physics->memory, &physics->found);
}

void sk_find_near(SkPhysics *physics, SkVec point, double radius, SkName tag) {
  physics->found.count = 0;
  sk_search(physics, sk_lane_of(sk_box_around(point, radius), sk_vec(0, 0)), tag);
  SK_EACH (const uint32_t, index, physics->candidates) {
    const SkBody *body = sk_body(physics, *index);
    if (gap_from_body(point, body) <= radius) SK_PUSH(physics->memory, physics->found, (SkKeyed){body->id, {*index}});
  }
  sk_sort_found(physics, point);
}
