/* Durations that are not whole ticks. Those in a row pass on what rounding left over, so that they do not drift. */
#ifndef SK_SCRIPT_RUN_DURATIONS_H
#define SK_SCRIPT_RUN_DURATIONS_H

#include "base/codec.h"
#include "sim/clock.h"

/* Remainders are whole numbers of parts, so that 0.1 s at 60 ticks a second leaves none. */
enum { SK_TICK_PARTS = 1 << 30 };

#define SK_MOST_HELD_TICKS 1e15

typedef struct SkDuration {
  int64_t ticks; /* the nearest whole number */
  int32_t rest;
} SkDuration;

SkDuration sk_duration_of(const SkClock *clock, double seconds);
double sk_duration_seconds(const SkClock *clock, SkDuration duration);
/* The ticks, 1 or more, that it lasts after durations which left `*carry`; and what it leaves in turn. */
int64_t sk_duration_take(SkDuration duration, int32_t *carry);

static inline bool sk_is_remainder(int64_t parts) { return parts >= -SK_TICK_PARTS && parts < SK_TICK_PARTS / 2; }
/* The nearest to a fraction of a tick. */
int32_t sk_remainder_of(double ticks);
int32_t sk_code_remainder(SkCodec *codec, int32_t parts);

#endif
