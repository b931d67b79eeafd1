/* A line to walk, measured so that any distance along it can be found. */
#ifndef SK_SIM_ROUTE_H
#define SK_SIM_ROUTE_H

#include "base/assert.h"
#include "base/memory.h"
#include "base/vec.h"

enum { SK_MAX_ROUTE_POINTS = 65536 };
#define SK_NO_LOOP SIZE_MAX

typedef struct SkRoutePoint {
  SkVec at;
  double distance;
} SkRoutePoint;

typedef struct SkRoute {
  size_t references;
  uint64_t hash; /* routes with equal points are the same route */
  size_t loop;   /* the point that the last leads back to, for ever; or SK_NO_LOOP */
  size_t count;  /* with a loop, one more than were given: its first point is repeated at the end */
  SkRoutePoint points[];
} SkRoute;

/* At least one point. Null with no memory. */
SkRoute *sk_route_new(SkMemory *memory, const SkVec *points, size_t count, size_t loop);
/* Null is allowed. */
void sk_route_release(SkMemory *memory, SkRoute *route);

static inline double sk_route_length(const SkRoute *route) { return route->points[route->count - 1].distance; }
/* Whether it has a loop of any length. */
static inline bool sk_route_is_endless(const SkRoute *route) {
  return route->loop != SK_NO_LOOP && sk_route_length(route) - route->points[route->loop].distance > 1e-6;
}

/* The place `distance` along, and in `next` the index of the first point beyond it, or `count` at the end. */
SkVec sk_route_place(const SkRoute *route, double distance, size_t *next);

typedef struct SkRouteSpot {
  double progress; /* how far along the route */
  double distance; /* from the point asked about */
} SkRouteSpot;

/* The place on the route that is nearest `point`. Of several as near, it is the one least far from `progress`, and one
 * that is within `stretch` of `progress` counts as nearer than it is by `favour`. */
SkRouteSpot sk_route_nearest(const SkRoute *route, SkVec point, double progress, double stretch, double favour);

#endif
