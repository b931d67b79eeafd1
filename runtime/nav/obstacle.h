/* A wall, grown by a body's shape: where the body's centre cannot be. */
#ifndef SK_NAV_OBSTACLE_H
#define SK_NAV_OBSTACLE_H

#include "physics/walls.h"

enum { SK_MAX_OBSTACLE_CORNERS = 48 };

/* Writes a convex outline that turns the way in which sk_cross() is positive, and gives the count of its corners. */
uint32_t sk_obstacle_outline(const SkWall *wall, const SkShape *body, SkVec *corners);
/* False only if it does not reach into the box. */
bool sk_obstacle_may_reach(const SkWall *wall, const SkShape *body, SkBox box);
/* Differs between two maths libraries that would grow the same wall differently. */
uint64_t sk_obstacle_edition(void);

#endif
