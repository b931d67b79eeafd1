/* Polygons that need not be convex, as a sensor has them. Where one crosses itself, the even-odd rule says what is in.
 */
#ifndef SK_PHYSICS_OUTLINE_H
#define SK_PHYSICS_OUTLINE_H

#include "physics/shape.h"

typedef struct SkSensorOutline {
  const SkVec *corners;
  size_t count;
  SkVec heading; /* by which it is turned about the origin */
  bool mirrored;
} SkSensorOutline;

static inline SkVec sk_outline_corner(const SkSensorOutline *outline, size_t index) {
  SkVec corner = outline->corners[index % outline->count];
  return sk_rotate(outline->mirrored ? sk_mirror(corner) : corner, outline->heading);
}

/* The edge from a corner to the next, as a shape no thicker than a hair. False if it is nowhere near `area`. */
bool sk_outline_edge(const SkSensorOutline *outline, size_t index, SkBox area, SkShape *edge);
/* Whether `shape`, placed at `offset`, reaches into it. To touch it is not enough. */
bool sk_outline_overlaps(const SkSensorOutline *outline, const SkShape *shape, SkVec offset);

#endif
