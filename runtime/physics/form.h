/* What a body, a sensor or a query covers: one convex shape, or several. */
#ifndef SK_PHYSICS_FORM_H
#define SK_PHYSICS_FORM_H

#include "physics/shape.h"

/* One of several. A sensor's may be an outline, and `shape` is then the box round that. */
typedef struct SkPart {
  SkVec at;                            /* of its shape's origin, which lies inside a convex one */
  uint32_t first_corner, corner_count; /* of its outline, among the rig's corners */
  SkShape shape;
} SkPart;

typedef struct SkForm {
  const SkShape *shape; /* all of it, or with parts their envelope */
  const SkPart *parts;
  uint32_t part_count;
  bool turns;
  SkVec heading; /* by which it is turned about the origin, if it turns */
  bool mirrored; /* left to right. One that turns never is */
} SkForm;

static inline SkForm sk_form_of(const SkShape *shape) { return (SkForm){.shape = shape}; }
/* How many convex shapes it has. */
static inline uint32_t sk_form_size(const SkForm *form) { return form->part_count ? form->part_count : 1; }

static inline SkVec sk_form_place(const SkForm *form, uint32_t part) {
  if (!form->part_count) return sk_vec(0, 0);
  SkVec at = form->parts[part].at;
  return form->turns ? sk_rotate(at, form->heading) : form->mirrored ? sk_mirror(at) : at;
}

static inline const SkShape *sk_form_unturned(const SkForm *form, uint32_t part) {
  return form->part_count ? &form->parts[part].shape : form->shape;
}

/* One of them as it is turned now, about its place; `scratch` is used if need be. */
static inline const SkShape *sk_form_shape(const SkForm *form, uint32_t part, SkShape *scratch) {
  const SkShape *shape = sk_form_unturned(form, part);
  if (!(form->turns || form->mirrored) || !shape->count) return shape;
  if (form->turns) {
    sk_shape_turn(scratch, shape, form->heading);
  } else {
    sk_shape_mirror(scratch, shape);
  }
  return scratch;
}

static inline SkBox sk_form_box(const SkForm *form, SkVec at) {
  SkVec half = form->turns ? sk_vec(form->shape->radius, form->shape->radius) : form->shape->half;
  return (SkBox){sk_sub(at, half), sk_add(at, half)};
}

/* The least of sk_shape_gap() between their shapes. `way` leads from the place of that shape of `a` to that of `b`. */
double sk_form_gap(const SkForm *a, SkVec offset, const SkForm *b, SkVec *way);

/* A convex polygon that holds the parts. Its `radius` is theirs, and its `thickness` that of the thinnest. */
void sk_parts_envelope(SkShape *envelope, const SkPart *parts, uint32_t count);
/* The centre of a form's area, and the mean of the squared distance from there. An overlap counts twice. */
SkVec sk_form_centre(const SkForm *form, double *spread);

/* Fills a zeroed part. */
void sk_part_of_shape(SkPart *part, const SkShape *shape);
/* Cuts an outline into convex parts, of which it keeps as many as there is `room` for, and gives how many there are.
 * 0 if the points form no simple polygon. */
size_t sk_parts_of_outline(const SkVec *points, size_t count, SkPart *parts, size_t room);

#endif
