/* Convex shapes, and the distances and sweeps that Chipmunk does not offer. */
#ifndef SK_PHYSICS_SHAPE_H
#define SK_PHYSICS_SHAPE_H

#include "base/memory.h"
#include "base/vec.h"

/* Chipmunk's debug build prints a warning when a collision takes 20 iterations, which two of these never do. */
enum { SK_MAX_CORNERS = 10, SK_MAX_OUTLINE = 1024 };
enum { SK_FEW_POINTS = 64 }; /* the hull of any more takes 16 KB of the stack */

/* A circle about the origin, or a convex polygon. */
typedef struct SkShape {
  int count;        /* of corners; 0 for a circle */
  double radius;    /* of a circle, or of the circle about the origin that holds a polygon */
  double thickness; /* half of its least width */
  SkVec half;       /* of the box about the origin that holds it */
  SkVec corners[SK_MAX_CORNERS];
  SkVec normals[SK_MAX_CORNERS]; /* outward, of the edge from each corner to the next */
} SkShape;

void sk_shape_circle(SkShape *shape, double radius);
void sk_shape_box(SkShape *shape, double width, double height);
/* The convex hull of at most SK_MAX_OUTLINE points, less its flattest corners if it has too many. False if it has no
 * area. */
bool sk_shape_hull(SkShape *shape, const SkVec *points, size_t count);
void sk_shape_turn(SkShape *turned, const SkShape *shape, SkVec heading);
/* Left to right. */
void sk_shape_mirror(SkShape *mirrored, const SkShape *shape);

/* Splits a simple polygon of either winding into convex pieces, each given to `take` as a few points. False if it has
 * no area or crosses itself; `take` may have been called by then. */
bool sk_polygon_split(const SkVec *points, size_t count, void (*take)(void *user, const SkVec *piece, size_t count),
                      void *user);

/* The gap between `a`, placed at `offset`, and `b` at the origin: negative when they overlap. `normal` points at `a`.
 * Between the corners of two polygons it may understate the gap. */
double sk_shape_gap(const SkShape *a, SkVec offset, const SkShape *b, SkVec *normal);

/* Whether two polygons meet only corner to corner, as a sliding box does at the seam between two walls. */
bool sk_shape_meets_at_corner(const SkShape *a, SkVec offset, const SkShape *b, double tolerance);

/* Whether a face is a top, under a `pull` along y. */
static inline bool sk_faces_up(SkVec normal, double pull) { return (pull < 0 ? normal.y : -normal.y) > 0.5; }

typedef struct SkImpact {
  double at; /* the fraction of the travel */
  SkVec normal;
} SkImpact;

/* Whether the gap falls to `gap` while `a` travels from `offset`, and where. One that starts there and moves apart
 * does not count. */
bool sk_shape_sweep(const SkShape *a, SkVec offset, SkVec travel, const SkShape *b, double gap, SkImpact *impact);

#endif
