#include "nav/platforms/leaps.h"

enum { LONGEST_FALL = 400 }; /* strides, after the top of the jump: about 20,000 pixels */
enum { MOST_STRIDES = 4000 };
#define QUICKEST_SHARE 0.25 /* of a flight, in which it may do all its sideways travel */

/* As a step would cut it up, or more coarsely where that loses nothing. */
static double stride_of(const SkTerrain *terrain) {
  double dt = terrain->physics->dt;
  return dt / sk_terrain_flight_parts(terrain, dt) * sk_max(1, floor(0.5 / sqrt(terrain->gravity) / dt));
}

bool sk_leap_try(SkTerrain *terrain, SkLeap *leap, double lowest, SkLeapVisit *visit, void *user) {
  SkFlight flight = leap->flight;
  SkFlown flown = {0};
  SkVec at = leap->from;
  if (leap->drops && !sk_terrain_sink(terrain, &at)) return false;
  double stride = stride_of(terrain);
  int strides = 0;
  for (int falling = 0; !flown.landed && falling < LONGEST_FALL && strides < MOST_STRIDES; strides++) {
    sk_terrain_fly(terrain, &at, &flight, stride, &flown);
    if (visit) visit(user, at);
    falling += flight.fall > 0;
    if (flight.fall > 0 && at.y > lowest) return false;
  }
  leap->to = at;
  leap->seconds = strides * stride;
  return flown.landed && !flown.wedged && sk_in_world(at);
}

static SkFlight flight_to(const SkTerrain *terrain, double height, double aim, double speed, double hold) {
  return (SkFlight){.fall = 0 - sqrt(2 * terrain->gravity * height),
                    .own = sk_clamp(speed, -SK_MAX_SPEED, SK_MAX_SPEED),
                    .hold = sk_clamp(hold, 0, SK_MAX_SECONDS),
                    .aim = aim,
                    .aimed = true};
}

/* It goes sideways all the way, or else late, to get round an edge, or else early, to get under a ceiling. */
static bool try_height(SkTerrain *terrain, SkVec to, double height, double speed, const SkTread *tread, SkLeap *leap) {
  double rise = leap->from.y - to.y, dx = to.x - leap->from.x, seconds = sk_leap_seconds(terrain, height, rise);
  if (seconds <= 0) return false;
  double even = sk_min(speed, fabs(dx) / seconds), quick = sk_min(speed, even / QUICKEST_SHARE);
  double wait = quick > 0 ? seconds - fabs(dx) / quick : 0;
  if (rise > 0) wait = sk_min(wait, 2 * sqrt(2 * height / terrain->gravity) - seconds);
  const double manners[][2] = {{even, 0}, {quick, wait}, {quick, 0}};
  for (size_t i = 0; i < (quick > even ? SK_COUNT_OF(manners) : 1); i++) {
    leap->flight = flight_to(terrain, height, to.x, copysign(manners[i][0], dx), manners[i][1]);
    double lowest = sk_max(tread->y, sk_tread_at(tread, INFINITY).y) + 1;
    if (sk_leap_try(terrain, leap, lowest, NULL, NULL) && sk_tread_holds(tread, leap->to)) return true;
  }
  return false;
}

/* The least height of a jump that is in the air for long enough. */
static double height_for(const SkTerrain *terrain, SkVec from, SkVec to, double speed) {
  double rise = from.y - to.y, seconds = fabs(to.x - from.x) / sk_max(speed, 1e-9);
  if (rise > 0 && terrain->gravity * seconds * seconds / 2 <= rise) return rise;
  double upward = seconds > 0 ? sk_max(0, rise / seconds + terrain->gravity * seconds / 2) : 0;
  return upward * upward / (2 * terrain->gravity);
}

bool sk_leap_jump(SkTerrain *terrain, SkVec from, SkVec to, double speed, const SkTread *tread, SkLeap *leap) {
  double highest = sk_leap_highest(terrain), least = height_for(terrain, from, to, speed);
  if (highest == 0 || least > highest) return false;
  double headroom = sk_terrain_size(terrain).y / 2 + fabs(to.x - from.x) / 8;
  double easy = sk_min(sk_max(least + 1, sk_max(from.y - to.y, 0) + headroom), highest);
  const double heights[] = {easy, highest, least + 1};
  *leap = (SkLeap){.from = from};
  for (size_t i = 0; i < SK_COUNT_OF(heights); i++) {
    bool is_new = i == 0 || (i == 1 ? highest > easy : heights[i] < easy);
    if (is_new && try_height(terrain, to, heights[i], speed, tread, leap)) return true;
  }
  return false;
}

bool sk_leap_step_off(SkTerrain *terrain, SkVec from, double way, SkVec to, double speed, const SkTread *tread,
                      SkLeap *leap) {
  *leap =
      (SkLeap){.from = {from.x + way * SK_TOE, from.y + SK_SOLE}}; /* so that turning back does not put it on again */
  return to.y > from.y && height_for(terrain, from, to, speed) == 0 && try_height(terrain, to, 0, speed, tread, leap);
}

bool sk_leap_through(const SkTerrain *terrain, SkVec from, SkVec point, double speed, SkLeap *leap) {
  double highest = sk_leap_highest(terrain), rise = from.y - point.y, least = height_for(terrain, from, point, speed);
  if (highest == 0 || least > highest) return false;
  double height = sk_clamp(sk_max(rise, 0) + fabs(point.x - from.x) / 8, sk_max(least, SK_SOLE), highest);
  double seconds = sk_leap_seconds(terrain, height, rise);
  *leap =
      (SkLeap){from, point, flight_to(terrain, height, 0, (point.x - from.x) / seconds, 0), seconds, .drops = false};
  leap->flight.aim = copysign(SK_MAX_COORDINATE, leap->flight.own);
  return true;
}
