/* What the walls that have come and gone since a guide was made mean for one who follows it.
 *
 * Each function gives the revision that a new guide needs, or 0 if this one will do. The guide must not be old. */
#ifndef SK_NAV_CHANGES_H
#define SK_NAV_CHANGES_H

#include "nav/atlas.h"

/* What is left of a body's way. */
typedef struct SkCourse {
  uint32_t body;
  SkVec waypoint;
  uint32_t post_beyond; /* the waypoint's `via` */
  double length;
  bool falls_short;
} SkCourse;

/* Whether a wall stands across it. The way to its waypoint is known to have been clear at `since`. */
uint64_t sk_guide_is_cut(const SkAtlas *atlas, SkGuide *guide, const SkCourse *course, uint64_t since);
/* Whether a wall that has gone after `since` may have left a way that is much shorter. */
uint64_t sk_guide_may_be_bettered(const SkAtlas *atlas, SkGuide *guide, const SkCourse *course, uint64_t since);

#endif
