#include "nav/obstacle.h"

#include "base/hash.h"

#define ON_SIDE 1e-7
/* Walls are grown by this much less than the body, which physics forgives, so that an exact fit is a way through. */
#define SQUEEZE 0.005
#define BEVEL_COSINE 0.7 /* a sharper corner of a grown wall is cut off, to follow a round body */
#define BEVEL_TANGENT 0.41421356237309503
enum { ROUND_WALL_SIDES = 16 };

static SkVec reversed(SkVec v) { return sk_vec(-v.x, -v.y); }

static double extent(const SkShape *shape, SkVec direction) {
  double most = shape->count ? -INFINITY : shape->radius;
  for (int i = 0; i < shape->count; i++) most = sk_max(most, sk_dot(direction, shape->corners[i]));
  return most;
}

/* How far the obstacle reaches from the wall's position. */
static double reach_of(const SkShape *wall, const SkShape *body, SkVec normal) {
  return extent(wall, normal) + extent(body, reversed(normal)) - SQUEEZE;
}

static uint32_t box_outline(SkBox box, SkVec *corners) {
  corners[0] = box.min;
  corners[1] = sk_vec(box.max.x, box.min.y);
  corners[2] = box.max;
  corners[3] = sk_vec(box.min.x, box.max.y);
  return 4;
}

static uint32_t bevelled_outline(SkBox box, double radius, SkVec *corners) {
  SkBox outer = sk_box_grow(box, radius), inner = sk_box_grow(box, radius * BEVEL_TANGENT);
  const SkVec outline[] = {{inner.min.x, outer.min.y}, {inner.max.x, outer.min.y}, {outer.max.x, inner.min.y},
                           {outer.max.x, inner.max.y}, {inner.max.x, outer.max.y}, {inner.min.x, outer.max.y},
                           {outer.min.x, inner.max.y}, {outer.min.x, inner.min.y}};
  memcpy(corners, outline, sizeof outline);
  return SK_COUNT_OF(outline);
}

/* An outline about the wall's position, from which the outside of each side is cut away in turn. */
typedef struct Whittling {
  const SkShape *wall, *body;
  SkVec *corners;
  uint32_t count;
} Whittling;

static void cut_side(Whittling *work, SkVec normal) {
  SkVec kept[SK_MAX_OBSTACLE_CORNERS + 1];
  uint32_t count = 0;
  double reach = reach_of(work->wall, work->body, normal);
  for (uint32_t i = 0; i < work->count; i++) {
    SkVec from = work->corners[i], to = work->corners[(i + 1) % work->count];
    double here = sk_dot(normal, from) - reach, there = sk_dot(normal, to) - reach;
    if (here <= ON_SIDE) kept[count++] = from;
    if ((here < -ON_SIDE && there > ON_SIDE) || (here > ON_SIDE && there < -ON_SIDE))
      kept[count++] = sk_lerp(from, to, here / (here - there));
    if (count >= SK_MAX_OBSTACLE_CORNERS) return;
  }
  if (count < 3) return;
  memcpy(work->corners, kept, count * sizeof *kept);
  work->count = count;
}

static void cut_bevels(Whittling *work, SkVec from, SkVec to, int depth) {
  if (sk_dot(from, to) >= BEVEL_COSINE || depth == 0) return;
  SkVec between = sk_unit(sk_vec(to.y - from.y, from.x - to.x));
  cut_side(work, between);
  cut_bevels(work, from, between, depth - 1);
  cut_bevels(work, between, to, depth - 1);
}

static SkVec round_wall_normal(int side) { return sk_heading(2 * SK_PI * side / ROUND_WALL_SIDES); }

uint32_t sk_obstacle_outline(const SkWall *wall, const SkShape *body, SkVec *corners) {
  if (wall->upright && !body->count) return bevelled_outline(wall->box, body->radius - SQUEEZE, corners);
  const SkShape *shape = &wall->shape;
  SkBox box = {{-reach_of(shape, body, sk_vec(-1, 0)), -reach_of(shape, body, sk_vec(0, -1))},
               {reach_of(shape, body, sk_vec(1, 0)), reach_of(shape, body, sk_vec(0, 1))}};
  Whittling work = {shape, body, corners, box_outline(box, corners)};
  for (int i = 0; i < shape->count && !wall->upright; i++) cut_side(&work, shape->normals[i]);
  for (int i = 0; i < body->count; i++) {
    if (body->normals[i].x * body->normals[i].y != 0) cut_side(&work, reversed(body->normals[i]));
  }
  for (int i = 0; i < shape->count && !body->count; i++)
    cut_bevels(&work, shape->normals[i], shape->normals[(i + 1) % shape->count], 2);
  for (int i = 0; i < ROUND_WALL_SIDES && !shape->count; i++) cut_side(&work, round_wall_normal(i));
  for (uint32_t i = 0; i < work.count; i++) corners[i] = sk_add(corners[i], wall->position);
  return work.count;
}

bool sk_obstacle_may_reach(const SkWall *wall, const SkShape *body, SkBox box) {
  if (!sk_box_overlaps(wall->box, (SkBox){sk_sub(box.min, body->half), sk_add(box.max, body->half)})) return false;
  for (int i = 0; !wall->upright && i < wall->shape.count; i++) {
    SkVec normal = wall->shape.normals[i];
    SkVec nearest = {normal.x > 0 ? box.min.x : box.max.x, normal.y > 0 ? box.min.y : box.max.y};
    if (sk_dot(normal, sk_sub(nearest, wall->position)) > reach_of(&wall->shape, body, normal) + SQUEEZE) return false;
  }
  return true;
}

uint64_t sk_obstacle_edition(void) {
  uint64_t hash = 0;
  for (int side = 0; side < ROUND_WALL_SIDES; side++) {
    SkVec normal = round_wall_normal(side);
    hash = sk_hash_double(sk_hash_double(hash, normal.x), normal.y);
  }
  return hash;
}
