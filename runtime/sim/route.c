#include "sim/route.h"

#include "base/hash.h"

SkRoute *sk_route_new(SkMemory *memory, const SkVec *points, size_t count, size_t loop) {
  SK_ASSERT(count > 0 && (loop == SK_NO_LOOP || loop < count));
  size_t total = count + (loop != SK_NO_LOOP);
  SkRoute *route = sk_mem_alloc(memory, sizeof *route + total * sizeof(SkRoutePoint));
  if (!route) return NULL;
  *route = (SkRoute){.references = 1, .hash = (uint64_t)(loop + 1), .loop = loop, .count = total};
  for (size_t i = 0; i < total; i++) {
    SkRoutePoint *point = &route->points[i];
    point->at = points[i < count ? i : loop];
    if (i > 0) point->distance = point[-1].distance + sk_distance(point[-1].at, point->at);
    route->hash = sk_hash_double(sk_hash_double(route->hash, point->at.x), point->at.y) | 1;
  }
  return route;
}

void sk_route_release(SkMemory *memory, SkRoute *route) {
  if (route && --route->references == 0)
    sk_mem_free(memory, route, sizeof *route + route->count * sizeof(SkRoutePoint));
}

SkVec sk_route_place(const SkRoute *route, double distance, size_t *next) {
  if (distance >= sk_route_length(route) && sk_route_is_endless(route)) {
    double lead_in = route->points[route->loop].distance;
    distance = lead_in + fmod(distance - lead_in, sk_route_length(route) - lead_in);
  }
  size_t beyond = 1;
  for (size_t end = route->count; beyond < end;) {
    size_t middle = beyond + (end - beyond) / 2;
    if (route->points[middle].distance <= distance) {
      beyond = middle + 1;
    } else {
      end = middle;
    }
  }
  *next = beyond;
  const SkRoutePoint *from = &route->points[beyond - 1];
  if (beyond == route->count) return from->at;
  return sk_add(from->at, sk_scale(sk_unit(sk_sub(from[1].at, from->at)), distance - from->distance));
}

/* Of the laps that pass a place `along` the route, the one that does so nearest `progress`. */
static double in_nearest_lap(const SkRoute *route, double along, double progress) {
  if (!sk_route_is_endless(route) || along < route->points[route->loop].distance) return along;
  double lap = sk_route_length(route) - route->points[route->loop].distance;
  return along + lap * sk_max(0, round((progress - along) / lap));
}

SkRouteSpot sk_route_nearest(const SkRoute *route, SkVec point, double progress, double stretch, double favour) {
  const double tie = 1e-6;
  SkRouteSpot best = {progress, INFINITY};
  double least = INFINITY;
  bool nearing = true;
  for (const SkRoutePoint *from = route->points, *last = from + route->count - 1; from < last; from++) {
    double length = from[1].distance - from->distance;
    if (length <= 0 && from + 1 < last) continue;
    SkVec heading = sk_unit(sk_sub(from[1].at, from->at));
    double ahead = sk_dot(sk_sub(point, from->at), heading);
    /* Only where the route stops coming nearer, or the favour would go to the point before. */
    bool was_nearing = nearing;
    nearing = ahead > length && from + 1 < last;
    if (nearing || (ahead < 0 && !was_nearing)) continue;
    ahead = sk_clamp(ahead, 0, length);
    SkRouteSpot spot = {in_nearest_lap(route, from->distance + ahead, progress),
                        sk_distance(point, sk_add(from->at, sk_scale(heading, ahead)))};
    double shift = fabs(spot.progress - progress), score = spot.distance - (shift <= stretch ? favour : 0);
    if (score < least - tie || (score <= least + tie && shift < fabs(best.progress - progress))) {
      least = score;
      best = spot;
    }
  }
  return best;
}
