#include "script/run/durations.h"

#include <math.h>

#include "base/vec.h"

enum { HALF = SK_TICK_PARTS / 2 };

SkDuration sk_duration_of(const SkClock *clock, double seconds) {
  int64_t ticks = sk_clock_ticks(clock, seconds);
  double rest = (seconds * clock->rate - (double)ticks) * SK_TICK_PARTS;
  int32_t parts = (int32_t)(rest + copysign(0.5, rest));
  return (SkDuration){ticks, parts < -HALF ? -HALF : parts < HALF ? parts : HALF - 1};
}

double sk_duration_seconds(const SkClock *clock, SkDuration duration) {
  return ((double)duration.ticks + (double)duration.rest / SK_TICK_PARTS) / clock->rate;
}

int64_t sk_duration_take(SkDuration duration, int32_t *carry) {
  SK_ASSERT(sk_is_remainder(*carry));
  /* No time at all asks for the next tick, and runs up no debt. */
  int64_t parts = duration.ticks || duration.rest ? (int64_t)duration.rest + *carry : SK_TICK_PARTS;
  int64_t ticks = duration.ticks + (parts >= HALF) - (parts < -HALF);
  if (ticks < 1) ticks = 1;
  parts -= (ticks - duration.ticks) * SK_TICK_PARTS;
  /* Or a long run of durations shorter than a tick would swallow whatever came next. */
  *carry = (int32_t)(parts < -SK_TICK_PARTS ? -SK_TICK_PARTS : parts);
  return ticks;
}

int32_t sk_remainder_of(double ticks) {
  return (int32_t)sk_clamp(round(ticks * SK_TICK_PARTS), -SK_TICK_PARTS, HALF - 1);
}

int32_t sk_code_remainder(SkCodec *codec, int32_t parts) {
  int64_t coded = sk_code_int(codec, parts);
  sk_code_require(codec, sk_is_remainder(coded), "a part of a tick");
  return (int32_t)coded;
}
