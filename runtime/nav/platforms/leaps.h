/* Jumps and falls. Each is tried out by the code that will fly it, so what is planned is what happens. Points are in
 * the walker's frame. */
#ifndef SK_NAV_PLATFORMS_LEAPS_H
#define SK_NAV_PLATFORMS_LEAPS_H

#include "physics/walkers.h"

typedef struct SkLeap {
  SkVec from, to;
  SkFlight flight; /* at take-off */
  double seconds;
  bool drops; /* it begins by letting go of one-way ground */
  bool turns; /* it is no leap, but a place at which a walk turns back on to other ground */
} SkLeap;

/* A straight piece of ground. */
typedef struct SkTread {
  double ends[2]; /* left, right */
  double y;       /* at the left end */
  double slope;
} SkTread;

/* The point of it that is nearest in x. */
static inline SkVec sk_tread_at(const SkTread *tread, double x) {
  x = sk_clamp(x, tread->ends[0], tread->ends[1]);
  return sk_vec(x, tread->y + (x - tread->ends[0]) * tread->slope);
}

static inline bool sk_tread_holds(const SkTread *tread, SkVec point) {
  SkVec nearest = sk_tread_at(tread, point.x);
  return fabs(nearest.x - point.x) <= 2 * SK_TOE && fabs(nearest.y - point.y) <= 0.25;
}

/* A hair more than its `jump`, so that it can get on to a ledge of just that height. */
static inline double sk_leap_highest(const SkTerrain *terrain) {
  return terrain->rig->gait.jump > 0 ? terrain->rig->gait.jump + 0.5 : 0;
}

/* How long a jump of some height takes to come down to `rise` above its start. */
static inline double sk_leap_seconds(const SkTerrain *terrain, double height, double rise) {
  return sqrt(2 * height / terrain->gravity) + sqrt(2 * sk_max(0, height - rise) / terrain->gravity);
}

typedef void SkLeapVisit(void *user, SkVec point);

/* Fills in `to` and `seconds`. False if it sinks below `lowest` or finds no ground. `visit` may be null. */
bool sk_leap_try(SkTerrain *terrain, SkLeap *leap, double lowest, SkLeapVisit *visit, void *user);
/* A jump that makes for `to` at no more than `speed`, and lands on `tread`. */
bool sk_leap_jump(SkTerrain *terrain, SkVec from, SkVec to, double speed, const SkTread *tread, SkLeap *leap);
/* The same with no jump, from the end of a ledge that is on the side `way`. */
bool sk_leap_step_off(SkTerrain *terrain, SkVec from, double way, SkVec to, double speed, const SkTread *tread,
                      SkLeap *leap);
/* A jump whose arc passes through a point in the air. It minds nothing that is in the way. */
bool sk_leap_through(const SkTerrain *terrain, SkVec from, SkVec point, double speed, SkLeap *leap);

#endif
