#include "physics/form.h"

enum { OCTAGON = 8 };
#define STRAIGHT 1e-9

double sk_form_gap(const SkForm *a, SkVec offset, const SkForm *b, SkVec *way) {
  double least = INFINITY;
  SkShape turned[2];
  *way = sk_scale(offset, -1);
  for (uint32_t i = 0; i < sk_form_size(a); i++) {
    const SkShape *shape = sk_form_shape(a, i, &turned[0]);
    SkVec place = sk_add(offset, sk_form_place(a, i)), normal;
    for (uint32_t j = 0; j < sk_form_size(b); j++) {
      SkVec apart = sk_sub(place, sk_form_place(b, j));
      if ((i || j) && sk_length(apart) - shape->radius - sk_form_unturned(b, j)->radius > least) continue;
      double gap = sk_shape_gap(shape, apart, sk_form_shape(b, j, &turned[1]), &normal);
      if (gap >= least) continue;
      least = gap;
      *way = sk_scale(apart, -1);
    }
  }
  return least;
}

/* ---- The envelope ---- */

static double extent_along(const SkPart *parts, uint32_t count, SkVec direction) {
  double most = -INFINITY;
  for (const SkPart *part = parts; part < parts + count; part++) {
    if (!part->shape.count)
      most = sk_max(most, sk_dot(part->at, direction) + part->shape.radius * sk_length(direction));
    for (int i = 0; i < part->shape.count; i++)
      most = sk_max(most, sk_dot(sk_add(part->at, part->shape.corners[i]), direction));
  }
  return most;
}

/* False if the hull has too many corners, or a curve. */
static bool take_hull(SkShape *hull, const SkPart *parts, uint32_t count) {
  hull->count = 0;
  for (const SkPart *part = parts; part < parts + count; part++) {
    SkVec points[2 * SK_MAX_CORNERS];
    size_t used = (size_t)hull->count;
    memcpy(points, hull->corners, used * sizeof *points);
    for (int i = 0; i < part->shape.count; i++) points[used++] = sk_add(part->at, part->shape.corners[i]);
    if (used && !sk_shape_hull(hull, points, used)) return false;
  }
  if (!hull->count) return false;
  for (int i = 0; i < hull->count; i++) {
    if (extent_along(parts, count, hull->normals[i]) > sk_dot(hull->normals[i], hull->corners[i]) + 1e-6) return false;
  }
  return true;
}

static bool take_octagon(SkShape *octagon, const SkPart *parts, uint32_t count) {
  static const SkVec sides[OCTAGON] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
  SkVec corners[OCTAGON];
  for (int i = 0; i < OCTAGON; i++) {
    SkVec a = sides[i], b = sides[(i + 1) % OCTAGON];
    double along_a = extent_along(parts, count, a), along_b = extent_along(parts, count, b);
    corners[i] = sk_vec(along_a * b.y - along_b * a.y, along_b * a.x - along_a * b.x);
  }
  return sk_shape_hull(octagon, corners, OCTAGON);
}

void sk_parts_envelope(SkShape *envelope, const SkPart *parts, uint32_t count) {
  SkVec half = {sk_max(extent_along(parts, count, sk_vec(1, 0)), extent_along(parts, count, sk_vec(-1, 0))),
                sk_max(extent_along(parts, count, sk_vec(0, 1)), extent_along(parts, count, sk_vec(0, -1)))};
  if (!take_hull(envelope, parts, count) && !take_octagon(envelope, parts, count))
    sk_shape_box(envelope, 2 * half.x, 2 * half.y);
  envelope->half = half;
  envelope->radius = 0;
  for (const SkPart *part = parts; part < parts + count; part++) {
    envelope->thickness = sk_min(envelope->thickness, part->shape.thickness);
    if (!part->shape.count) envelope->radius = sk_max(envelope->radius, sk_length(part->at) + part->shape.radius);
    for (int i = 0; i < part->shape.count; i++)
      envelope->radius = sk_max(envelope->radius, sk_length(sk_add(part->at, part->shape.corners[i])));
  }
}

/* ---- How its area is spread ---- */

typedef struct Patch {
  double area, spread;
  SkVec centre;
} Patch;

static Patch join(Patch a, Patch b) {
  double area = a.area + b.area;
  if (b.area <= 0) return a;
  double share = b.area / area;
  SkVec apart = sk_sub(b.centre, a.centre);
  return (Patch){area, (1 - share) * (a.spread + share * sk_dot(apart, apart)) + share * b.spread,
                 sk_lerp(a.centre, b.centre, share)};
}

static Patch patch_of(const SkShape *shape) {
  double squared = shape->radius * shape->radius;
  if (!shape->count) return (Patch){SK_PI * squared, squared / 2, {0, 0}};
  Patch whole = {0};
  for (int i = 1; i + 1 < shape->count; i++) {
    SkVec u = sk_sub(shape->corners[i], shape->corners[0]), v = sk_sub(shape->corners[i + 1], shape->corners[0]);
    whole = join(whole, (Patch){fabs(sk_cross(u, v)) / 2, (sk_dot(u, u) + sk_dot(v, v) - sk_dot(u, v)) / 18,
                                sk_add(shape->corners[0], sk_scale(sk_add(u, v), 1.0 / 3))});
  }
  return whole;
}

SkVec sk_form_centre(const SkForm *form, double *spread) {
  Patch whole = {0};
  for (uint32_t i = 0; i < sk_form_size(form); i++) {
    Patch patch = patch_of(sk_form_unturned(form, i));
    if (form->part_count) patch.centre = sk_add(patch.centre, form->parts[i].at);
    whole = join(whole, patch);
  }
  *spread = whole.spread;
  /* That of a symmetrical form is its origin, whatever the rounding. */
  return sk_length(whole.centre) < STRAIGHT * form->shape->radius ? sk_vec(0, 0) : whole.centre;
}

/* ---- Making parts ---- */

/* False for a sliver. */
static bool centre_polygon(SkPart *part, const SkVec *points, size_t count) {
  SkVec local[SK_MAX_CORNERS], sum = {0, 0};
  for (size_t i = 0; i < count; i++) sum = sk_add(sum, points[i]);
  part->at = sk_scale(sum, 1.0 / (double)count);
  for (size_t i = 0; i < count; i++) local[i] = sk_sub(points[i], part->at);
  return sk_shape_hull(&part->shape, local, count);
}

void sk_part_of_shape(SkPart *part, const SkShape *shape) {
  if (shape->count && centre_polygon(part, shape->corners, (size_t)shape->count)) return;
  part->at = sk_vec(0, 0);
  memcpy(&part->shape, shape, sizeof *shape);
}

typedef struct PartList {
  SkPart *parts;
  size_t count, room;
} PartList;

static void keep_piece(void *user, const SkVec *points, size_t count) {
  PartList *list = user;
  SkPart part = {0};
  if (!centre_polygon(&part, points, count)) return;
  if (list->count < list->room) memcpy(&list->parts[list->count], &part, sizeof part);
  list->count++;
}

/* Splitting would drop the tip of such a spike without a word. */
static bool doubles_back(const SkVec *points, size_t count) {
  SkVec last = {0, 0};
  for (size_t i = 0; i < 2 * count; i++) {
    SkVec edge = sk_sub(points[(i + 1) % count], points[i % count]);
    if (fabs(sk_cross(last, edge)) < STRAIGHT && sk_dot(last, edge) < -STRAIGHT) return true;
    if (sk_dot(edge, edge) > STRAIGHT) last = edge;
  }
  return false;
}

size_t sk_parts_of_outline(const SkVec *points, size_t count, SkPart *parts, size_t room) {
  PartList list = {parts, 0, room};
  return !doubles_back(points, count) && sk_polygon_split(points, count, keep_piece, &list) ? list.count : 0;
}
