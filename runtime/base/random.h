/* SplitMix64 random streams: eight bytes each, so that every actor can have its own. */
#ifndef SK_BASE_RANDOM_H
#define SK_BASE_RANDOM_H

#include "base/hash.h"

typedef struct SkRandom {
  uint64_t state;
} SkRandom;

static inline SkRandom sk_random_stream(uint64_t seed, uint64_t stream) {
  return (SkRandom){sk_mix(sk_mix(seed + 0x9e3779b97f4a7c15U) + stream)};
}

static inline uint64_t sk_random_bits(SkRandom *random) { return sk_mix(random->state += 0x9e3779b97f4a7c15U); }

/* From 0 up to, and not including, 1. */
static inline double sk_random_unit(SkRandom *random) { return (double)(sk_random_bits(random) >> 11) * 0x1p-53; }

/* From `low` to `high` inclusive, without bias. */
static inline int64_t sk_random_between(SkRandom *random, int64_t low, int64_t high) {
  uint64_t span = (uint64_t)high - (uint64_t)low, mask = span, draw;
  for (int shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
  do draw = sk_random_bits(random) & mask;
  while (draw > span);
  return (int64_t)((uint64_t)low + draw);
}

#endif
