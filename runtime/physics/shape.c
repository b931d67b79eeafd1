#include "physics/shape.h"

#include <chipmunk/chipmunk.h>

#include "base/assert.h"

enum { SWEEP_STEPS = 32 };
#define SWEEP_TOLERANCE 1e-7
#define LEAST_THICKNESS 1e-4

void sk_shape_circle(SkShape *shape, double radius) {
  memset(shape, 0, sizeof *shape);
  shape->radius = shape->thickness = radius;
  shape->half = sk_vec(radius, radius);
}

static void measure_polygon(SkShape *shape) {
  shape->radius = 0;
  shape->half = sk_vec(0, 0);
  shape->thickness = INFINITY;
  for (int i = 0; i < shape->count; i++) {
    SkVec corner = shape->corners[i], edge = sk_sub(shape->corners[(i + 1) % shape->count], corner);
    shape->normals[i] = sk_unit(sk_vec(edge.y, 0 - edge.x));
    shape->radius = sk_max(shape->radius, sk_length(corner));
    shape->half = sk_vec(sk_max(shape->half.x, fabs(corner.x)), sk_max(shape->half.y, fabs(corner.y)));
    double width = 0;
    for (int j = 0; j < shape->count; j++)
      width = sk_max(width, sk_dot(shape->normals[i], sk_sub(corner, shape->corners[j])));
    shape->thickness = sk_min(shape->thickness, width / 2);
  }
}

void sk_shape_box(SkShape *shape, double width, double height) {
  memset(shape, 0, sizeof *shape);
  shape->count = 4;
  for (int i = 0; i < 4; i++)
    shape->corners[i] = sk_vec(i == 1 || i == 2 ? width / 2 : -width / 2, i < 2 ? -height / 2 : height / 2);
  measure_polygon(shape);
}

/* The corner that adds the least area, and twice that area. */
static int flattest_corner(const cpVect *hull, int count, double *least) {
  int flattest = 0;
  *least = INFINITY;
  for (int i = 0; i < count; i++) {
    double area = cpvcross(cpvsub(hull[i], hull[(i + count - 1) % count]), cpvsub(hull[(i + 1) % count], hull[i]));
    if (area < *least) {
      *least = area;
      flattest = i;
    }
  }
  return flattest;
}

static bool take_hull(SkShape *shape, const SkVec *points, size_t count, cpVect *hull) {
  if (count < 3 || count > SK_MAX_OUTLINE) return false;
  for (size_t i = 0; i < count; i++) hull[i] = cpv(points[i].x, points[i].y);
  int corners = cpConvexHull((int)count, hull, hull, NULL, 0);
  SK_ASSERT((size_t)corners <= count);
  while (corners >= 3) {
    double area;
    int flattest = flattest_corner(hull, corners, &area);
    if (corners <= SK_MAX_CORNERS && area > LEAST_THICKNESS * LEAST_THICKNESS) break;
    memmove(hull + flattest, hull + flattest + 1, (size_t)(--corners - flattest) * sizeof *hull);
  }
  if (corners < 3) return false;
  memset(shape, 0, sizeof *shape);
  shape->count = corners;
  for (int i = 0; i < corners; i++) shape->corners[i] = sk_vec(hull[i].x, hull[i].y);
  measure_polygon(shape);
  return shape->thickness >= LEAST_THICKNESS;
}

/* Apart, so that the hull of a few points takes little of the stack. */
SK_NOINLINE static bool take_hull_of_many(SkShape *shape, const SkVec *points, size_t count) {
  cpVect room[SK_MAX_OUTLINE];
  return take_hull(shape, points, count, room);
}

bool sk_shape_hull(SkShape *shape, const SkVec *points, size_t count) {
  cpVect room[SK_FEW_POINTS];
  return count <= SK_COUNT_OF(room) ? take_hull(shape, points, count, room) : take_hull_of_many(shape, points, count);
}

void sk_shape_turn(SkShape *turned, const SkShape *shape, SkVec heading) {
  *turned = *shape;
  turned->half = sk_vec(shape->radius, shape->radius);
  for (int i = 0; i < shape->count; i++) {
    turned->corners[i] = sk_rotate(shape->corners[i], heading);
    turned->normals[i] = sk_rotate(shape->normals[i], heading);
  }
}

/* The corners are taken backward, to keep their winding. */
void sk_shape_mirror(SkShape *mirrored, const SkShape *shape) {
  *mirrored = *shape;
  for (int i = 0; i < shape->count; i++) {
    mirrored->corners[i] = sk_mirror(shape->corners[(shape->count - i) % shape->count]);
    mirrored->normals[i] = sk_mirror(shape->normals[shape->count - 1 - i]);
  }
}

static double gap_from_point(SkVec point, SkVec from, SkVec *normal) {
  SkVec away = sk_sub(point, from);
  double distance = sk_length(away);
  *normal = distance > 0 ? sk_vec(away.x / distance, away.y / distance) : sk_vec(1, 0);
  return distance;
}

static double gap_from_polygon(SkVec point, const SkShape *polygon, SkVec *normal) {
  int edge = 0;
  double gap = -INFINITY;
  for (int i = 0; i < polygon->count; i++) {
    double beyond = sk_dot(polygon->normals[i], sk_sub(point, polygon->corners[i]));
    if (beyond > gap) {
      gap = beyond;
      edge = i;
    }
  }
  *normal = polygon->normals[edge];
  if (gap <= 0) return gap;
  SkVec start = polygon->corners[edge], end = polygon->corners[edge + 1 == polygon->count ? 0 : edge + 1];
  if (sk_dot(sk_sub(point, start), sk_sub(end, start)) < 0) return gap_from_point(point, start, normal);
  if (sk_dot(sk_sub(point, end), sk_sub(start, end)) < 0) return gap_from_point(point, end, normal);
  return gap;
}

static double gap_beyond_edge(const SkShape *shape, SkVec offset, const SkShape *owner, int edge) {
  double nearest = INFINITY;
  for (int i = 0; i < shape->count; i++) nearest = sk_min(nearest, sk_dot(owner->normals[edge], shape->corners[i]));
  return nearest + sk_dot(owner->normals[edge], sk_sub(offset, owner->corners[edge]));
}

/* The widest gap along any edge's normal, leaving out those that point along `except`. */
static double gap_between_polygons(const SkShape *a, SkVec offset, const SkShape *b, SkVec except, SkVec *normal) {
  double widest = -INFINITY;
  *normal = sk_vec(1, 0);
  for (int i = 0; i < b->count + a->count; i++) {
    bool of_b = i < b->count;
    SkVec axis = of_b ? b->normals[i] : sk_sub(sk_vec(0, 0), a->normals[i - b->count]);
    double gap = of_b ? gap_beyond_edge(a, offset, b, i) : gap_beyond_edge(b, sk_scale(offset, -1), a, i - b->count);
    if (gap > widest && sk_dot(axis, except) < 0.9) {
      widest = gap;
      *normal = axis;
    }
  }
  return widest;
}

double sk_shape_gap(const SkShape *a, SkVec offset, const SkShape *b, SkVec *normal) {
  if (!a->count && !b->count) return gap_from_point(offset, sk_vec(0, 0), normal) - a->radius - b->radius;
  if (!a->count) return gap_from_polygon(offset, b, normal) - a->radius;
  if (b->count) return gap_between_polygons(a, offset, b, sk_vec(0, 0), normal);
  double gap = gap_from_polygon(sk_scale(offset, -1), a, normal) - b->radius;
  *normal = sk_sub(sk_vec(0, 0), *normal);
  return gap;
}

bool sk_shape_meets_at_corner(const SkShape *a, SkVec offset, const SkShape *b, double tolerance) {
  if (!a->count || !b->count) return false;
  SkVec first, second;
  gap_between_polygons(a, offset, b, sk_vec(0, 0), &first);
  return gap_between_polygons(a, offset, b, first, &second) > -tolerance;
}

/* The gap is a convex function of the fraction travelled, so Newton's method never steps past the first touch. */
bool sk_shape_sweep(const SkShape *a, SkVec offset, SkVec travel, const SkShape *b, double gap, SkImpact *impact) {
  double grazing = 1e-9 * (fabs(travel.x) + fabs(travel.y));
  SkVec approach = {0, 0};
  impact->at = 0;
  for (int step = 0; step < SWEEP_STEPS; step++) {
    double left = sk_shape_gap(a, sk_add(offset, sk_scale(travel, impact->at)), b, &impact->normal) - gap;
    double closing = -sk_dot(travel, impact->normal);
    if (closing <= grazing) {
      if (step == 0 || left > SWEEP_TOLERANCE) return false;
      impact->normal = approach; /* it has met a corner, edge on */
      return true;
    }
    if (left <= SWEEP_TOLERANCE) return true;
    approach = impact->normal;
    impact->at += left / closing;
    if (impact->at > 1) return false;
  }
  return true;
}
