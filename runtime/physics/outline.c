#include "physics/outline.h"

#define HAIR 1e-6

bool sk_outline_edge(const SkSensorOutline *outline, size_t index, SkBox area, SkShape *edge) {
  SkVec from = sk_outline_corner(outline, index), to = sk_outline_corner(outline, index + 1);
  double length = sk_distance(from, to);
  if (length < HAIR || !sk_box_overlaps(area, sk_box_union(sk_box_around(from, 0), sk_box_around(to, 0)))) return false;
  SkShape level;
  sk_shape_box(&level, length, HAIR);
  sk_shape_turn(edge, &level, sk_unit(sk_sub(to, from)));
  for (int i = 0; i < edge->count; i++) edge->corners[i] = sk_add(edge->corners[i], sk_lerp(from, to, 0.5));
  return true;
}

static bool contains(const SkSensorOutline *outline, SkVec point) {
  bool inside = false;
  SkVec a = sk_outline_corner(outline, 0);
  for (size_t i = 1; i <= outline->count; i++) {
    SkVec b = sk_outline_corner(outline, i);
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
      inside = !inside;
    a = b;
  }
  return inside;
}

bool sk_outline_overlaps(const SkSensorOutline *outline, const SkShape *shape, SkVec offset) {
  SkVec middle = offset, normal;
  for (int i = 0; i < shape->count; i++) middle = sk_add(middle, sk_scale(shape->corners[i], 1.0 / shape->count));
  if (contains(outline, middle)) return true;
  SkShape edge;
  for (size_t i = 0; i < outline->count; i++) {
    if (sk_outline_edge(outline, i, sk_box_around(offset, shape->radius), &edge) &&
        sk_shape_gap(shape, offset, &edge, &normal) < -HAIR) {
      return true;
    }
  }
  return false;
}
