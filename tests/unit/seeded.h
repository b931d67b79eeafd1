/* For tests that compare with brute force: a fixed random stream, and memory that is counted and can be refused. */
#ifndef SK_TESTS_SEEDED_H
#define SK_TESTS_SEEDED_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/vec.h"

static SkRandom dice;
static SkMemory memory;
static long allocations_left; /* negative for no end */

/* Blocks always move, and differ in alignment, so that nothing can lean on a kind realloc(). Sizes are checked. */
static inline void *strict_allocate(void *user, void *block, size_t old_size, size_t new_size) {
  static size_t turn;
  size_t *old = block, *moved = NULL;
  (void)user;
  if (old) assert_int_equal(old[-1], old_size);
  if (new_size) {
    if (allocations_left == 0) return NULL;
    allocations_left--;
    size_t words = 2 + 2 * (turn++ % 4), *start = malloc(words * sizeof *start + new_size);
    if (!start) return NULL;
    moved = memset(start + words, 0xa5, new_size);
    moved[-1] = new_size;
    moved[-2] = words;
    if (old) memcpy(moved, old, old_size < new_size ? old_size : new_size);
  }
  if (old) free(old - old[-2]);
  return moved;
}

static inline int seed_and_count(void **state) {
  (void)state;
  dice = sk_random_stream(1, 0);
  memory = (SkMemory){.allocate = strict_allocate};
  allocations_left = -1;
  return 0;
}

static inline int check_for_leaks(void **state) {
  (void)state;
  assert_int_equal(memory.bytes, 0);
  return 0;
}

#define SEEDED(name)               \
  static void name##_body(void);   \
  static void name(void **state) { \
    (void)state;                   \
    name##_body();                 \
  }                                \
  static void name##_body(void)
#define SEEDED_TEST(name) cmocka_unit_test_setup_teardown(name, seed_and_count, check_for_leaks)

#define assert_near(actual, expected, tolerance)                                                         \
  do {                                                                                                   \
    double actual_ = (actual), expected_ = (expected);                                                   \
    if (!(fabs(actual_ - expected_) <= (tolerance))) fail_msg("%.12g is not %.12g", actual_, expected_); \
  } while (0)

/* From 0 to `count` - 1. */
static inline uint32_t pick(size_t count) { return (uint32_t)sk_random_between(&dice, 0, (int64_t)count - 1); }
static inline double between(double low, double high) { return low + (high - low) * sk_random_unit(&dice); }

static inline SkVec point_within(double reach) {
  double x = between(-reach, reach);
  return sk_vec(x, between(-reach, reach));
}

#endif
