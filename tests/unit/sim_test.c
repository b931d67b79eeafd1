/* The clock's wheel against a list of due ticks, and routes against a walk along them. */
#include "seeded.h"
#include "sim/clock.h"
#include "sim/route.h"

enum { ALARMS = 200 };

typedef struct Alarms {
  SkClock clock;
  SkAlarm all[ALARMS];
  int64_t due[ALARMS];
} Alarms;

static void meddle(Alarms *alarms) {
  static const int64_t delays[] = {
      1, 1, 2, 3, 40, SK_WHEEL_SIZE - 1, SK_WHEEL_SIZE, SK_WHEEL_SIZE + 1, 2L * SK_WHEEL_SIZE};
  uint32_t i = pick(ALARMS / 4);
  i += ALARMS / 4 * (pick(500) ? 0 : 1 + pick(3)); /* most are left alone for long enough to go round the wheel */
  alarms->due[i] = pick(8) ? alarms->clock.tick + delays[pick(SK_COUNT_OF(delays))] : 0;
  if (alarms->due[i]) {
    sk_alarm_set(&alarms->clock, &alarms->all[i], alarms->due[i]);
  } else {
    sk_alarm_clear(&alarms->all[i]);
  }
}

SEEDED(alarms_ring_once_on_their_tick_and_in_order) {
  static Alarms alarms;
  alarms.clock = (SkClock){.rate = 60, .memory = &memory};
  for (uint64_t i = 0; i < ALARMS; i++) alarms.all[i].order = i << 32;
  int rung = 0;
  while (alarms.clock.tick < 5L * SK_WHEEL_SIZE) {
    for (int i = 0; i < 10; i++) meddle(&alarms);
    sk_clock_advance(&alarms.clock);
    for (int i = 0; i < ALARMS; i++) {
      if (alarms.due[i] != alarms.clock.tick) continue;
      assert_ptr_equal(sk_clock_ring(&alarms.clock), &alarms.all[i]);
      rung++;
      meddle(&alarms); /* as a script that it woke may */
    }
    assert_null(sk_clock_ring(&alarms.clock));
  }
  assert_true(rung > 10000);
  SK_RELEASE(&memory, alarms.clock.due);
  SK_RELEASE(&memory, alarms.clock.next);
}

SEEDED(a_whole_number_of_ticks_survives_being_seconds) {
  static SkClock clock;
  for (clock.rate = 1; clock.rate <= 1000; clock.rate++) {
    int64_t ticks = pick(1000000000);
    assert_int_equal(sk_clock_ticks(&clock, sk_clock_seconds(&clock, ticks)), ticks);
    assert_int_equal(sk_clock_ticks(&clock, 1.4 / clock.rate), 1);
    assert_int_equal(sk_clock_ticks(&clock, 1.6 / clock.rate), 2);
  }
}

static SkVec walk(const SkVec *points, size_t count, size_t loop, double distance) {
  size_t at = 0;
  for (size_t idle = 0; idle <= count && (at + 1 < count || loop != SK_NO_LOOP);) {
    size_t to = at + 1 < count ? at + 1 : loop;
    double leg = sk_distance(points[at], points[to]);
    if (distance < leg) return sk_lerp(points[at], points[to], distance / leg);
    distance -= leg;
    idle = leg > 0 ? 0 : idle + 1;
    at = to;
  }
  return points[at];
}

SEEDED(a_place_on_a_route_is_where_walking_leads) {
  for (int round = 0; round < 2000; round++) {
    SkVec points[12] = {0};
    size_t count = 1 + pick(SK_COUNT_OF(points)), loop = pick(2) ? pick(count) : SK_NO_LOOP;
    for (size_t i = 0; i < count; i++) points[i] = i && !pick(4) ? points[i - 1] : point_within(100);
    SkRoute *route = sk_route_new(&memory, points, count, loop);
    for (size_t i = 0; i < 20; i++) {
      double distance = i < route->count ? route->points[i].distance : between(0, 3 * sk_route_length(route) + 1);
      size_t next;
      SkVec place = sk_route_place(route, distance, &next);
      assert_near(sk_distance(place, walk(points, count, loop, distance)), 0, 1e-6);
      assert_int_equal(next == route->count, !sk_route_is_endless(route) && distance >= sk_route_length(route));
    }
    sk_route_release(&memory, route);
  }
}

static uint64_t hash_of(const SkVec *points, size_t loop) {
  SkRoute *route = sk_route_new(&memory, points, 2, loop);
  uint64_t hash = route->hash;
  sk_route_release(&memory, route);
  return hash;
}

SEEDED(only_equal_routes_have_one_hash) {
  const SkVec points[] = {{1, 2}, {3, 4}, {1, 2}, {3, 4}};
  assert_int_equal(hash_of(points, SK_NO_LOOP), hash_of(points + 2, SK_NO_LOOP));
  assert_int_not_equal(hash_of(points, SK_NO_LOOP), hash_of(points + 1, SK_NO_LOOP));
  assert_int_not_equal(hash_of(points, SK_NO_LOOP), hash_of(points, 0));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(alarms_ring_once_on_their_tick_and_in_order),
      SEEDED_TEST(a_whole_number_of_ticks_survives_being_seconds),
      SEEDED_TEST(a_place_on_a_route_is_where_walking_leads),
      SEEDED_TEST(only_equal_routes_have_one_hash),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
