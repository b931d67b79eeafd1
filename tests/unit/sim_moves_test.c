/* Every kind of move, through each entry of its class. */
#include "sim/moves/class.h"
#include "sim_fixture.h"

static Field field;

SEEDED(every_kind_arrives) {
  open_busy_field(&field);
  run_ticks(&field, 400);
  for (int who = WALKER; who < ACTORS; who++) {
    assert_int_equal(field.outcomes[who], who == CARRIED ? UNFINISHED : SK_ARRIVED);
    assert_true(sk_same(sk_actor_velocity(&field.sim, &field.actors[who]), sk_vec(0, 0)));
  }
  assert_true(sk_same(position_of(&field, WALKER), sk_vec(60, -20)));
  assert_true(sk_same(position_of(&field, FOLLOWER), sk_vec(50, -110)));
  assert_true(sk_same(position_of(&field, CARRIED), sk_vec(7, -77)));
  assert_true(sk_same(position_of(&field, NAVIGATOR), sk_vec(200, 300)));
  assert_near(sk_distance(position_of(&field, PURSUER), position_of(&field, QUARRY)), 8, 0.25);
  assert_near(sk_distance(position_of(&field, HUNTER), position_of(&field, QUARRY)), 8, 0.25);
  close_field(&field);
}

SEEDED(a_move_that_ends_is_given_no_velocity) {
  open_busy_field(&field);
  run_ticks(&field, 5);
  sk_actor_remove(&field.sim, &field.actors[QUARRY]);
  sk_actor_hold(&field.sim, &field.actors[QUARRY]);
  SkVec pursuer = position_of(&field, PURSUER), hunter = position_of(&field, HUNTER);
  run_ticks(&field, 1);
  assert_int_equal(field.outcomes[PURSUER], SK_GONE);
  assert_int_equal(field.outcomes[HUNTER], SK_GONE);
  assert_true(sk_same(position_of(&field, PURSUER), pursuer) && sk_same(position_of(&field, HUNTER), hunter));
  close_field(&field);
}

SEEDED(only_a_carry_ends_in_a_pause) {
  open_busy_field(&field);
  for (int who = 0; who < ACTORS; who++)
    sk_body_set_flag(&field.sim.physics, field.actors[who].body, SK_BODY_FROZEN, true);
  run_ticks(&field, 100);
  for (int who = WALKER; who < ACTORS; who++)
    assert_int_equal(sk_bits_have(&field.sim.moving, field.actors[who].body), who != CARRIED);
  close_field(&field);
}

SEEDED(each_kind_says_what_it_is_for) {
  static const char *const words[] = {[WALKER] = "arrival at 60, -20",
                                      [PURSUER] = "a touch of actor #1",
                                      [FOLLOWER] = "the end of its route (0 of 100 px)",
                                      [CARRIED] = "arrival at 7, -77",
                                      [STEERER] = "the end of its steering",
                                      [NAVIGATOR] = "arrival at 200, 300",
                                      [HUNTER] = "a touch of actor #1"};
  open_busy_field(&field);
  for (int who = WALKER; who < ACTORS; who++) {
    uint32_t body = field.actors[who].body;
    SkBuffer text = {.memory = &memory};
    sk_move_describe(&field.sim, body, &text);
    assert_string_equal(sk_buffer_string(&text), words[who]);
    sk_buffer_free(&text);
    assert_int_equal(sk_move_quarry(&field.sim, body), who == PURSUER || who == HUNTER ? field.actors[QUARRY].id : 0);
  }
  close_field(&field);
}

typedef struct Path {
  int count;
  SkVec last;
} Path;

static void add_point(void *user, SkVec point) {
  Path *path = user;
  *path = (Path){path->count + 1, point};
}

static Path path_of(int who) {
  Path path = {0};
  sk_move_path(&field.sim, field.actors[who].body, add_point, &path);
  return path;
}

SEEDED(a_path_leads_to_the_goal) {
  open_busy_field(&field);
  run_ticks(&field, 2);
  assert_int_equal(path_of(QUARRY).count, 0);
  assert_true(path_of(WALKER).count == 1 && sk_same(path_of(WALKER).last, sk_vec(60, -20)));
  assert_true(path_of(FOLLOWER).count == 2 && sk_same(path_of(FOLLOWER).last, sk_vec(50, -110)));
  assert_true(path_of(NAVIGATOR).count > 2 && sk_same(path_of(NAVIGATOR).last, sk_vec(200, 300)));
  assert_true(path_of(HUNTER).count > 1 && sk_same(path_of(HUNTER).last, position_of(&field, QUARRY)));
  close_field(&field);
}

/* A wall along x = 1000, with a door at y = 0 and another at y = 100. The navigator sets out through the first. */
static uint32_t set_out_for_doors(void) {
  open_field(&field);
  populate(&field);
  SkPhysics *physics = &field.sim.physics;
  const SkBox walls[] = {{{995, -100}, {1005, -8}}, {{995, 8}, {1005, 92}}, {{995, 108}, {1005, 200}}};
  for (size_t i = 0; i < SK_COUNT_OF(walls); i++)
    sk_wall_add_box(physics, (SkWallStyle){.group = sk_wall_group(physics)}, walls[i]);
  SkError error;
  assert_true(sk_cells_set(&field.sim, sk_vec(850, -100), 300, (const char *[]){"."}, 1, true, &error));
  SkActor *actor = &field.actors[NAVIGATOR];
  sk_body_teleport(physics, actor->body, sk_vec(900, 0));
  assert_true(sk_move_to(&field.sim, actor, sk_vec(1100, 0), 60, NULL));
  sk_move_round_walls(&field.sim, actor);
  run_ticks(&field, 30);
  return actor->body;
}

static double height_at_doors(void) {
  for (int tick = 0; tick < 600 && position_of(&field, NAVIGATOR).x < 1000; tick++) run_ticks(&field, 1);
  assert_true(position_of(&field, NAVIGATOR).x >= 1000);
  return position_of(&field, NAVIGATOR).y;
}

SEEDED(a_trip_plans_round_a_plug_even_if_it_begins_again_and_then_forgets_it) {
  uint32_t body = set_out_for_doors();
  sk_trip_plan_round(&field.sim, body, &(SkPlug){{1000, 0}, {6, 6}, true}, 1);
  run_ticks(&field, 10);
  sk_move_stop(&field.sim, body);
  assert_true(sk_move_to(&field.sim, &field.actors[NAVIGATOR], sk_vec(1100, 0), 60, NULL));
  sk_move_round_walls(&field.sim, &field.actors[NAVIGATOR]);
  assert_near(height_at_doors(), 100, 8);
  run_ticks(&field, 1200);
  assert_true(sk_same(position_of(&field, NAVIGATOR), sk_vec(1100, 0)));
  assert_int_equal(field.sim.trips.jams, 0);
  close_field(&field);
}

SEEDED(a_trip_keeps_its_way_if_every_other_is_plugged) {
  uint32_t body = set_out_for_doors();
  sk_trip_plan_round(&field.sim, body, &(SkPlug){{1000, 0}, {6, 6}, true}, 1);
  run_ticks(&field, 60);
  for (int told = 0; told < 3; told++) {
    sk_trip_plan_round(&field.sim, body, &(SkPlug){{1000, 100}, {6, 7}, false}, 1);
    run_ticks(&field, 10);
  }
  assert_near(height_at_doors(), 100, 8);
  close_field(&field);
}

/* As format 1 wrote it. */
static SkMoveMemo memo_of(const SkSim *sim, uint32_t body) {
  const SkMover *mover = sk_mover(sim, body);
  SkMoveMemo memo = {.headway = mover->headway, .ticks = mover->ticks, .steers = true};
  if (mover->kind == SK_MOVE_STEER) {
    memo.velocity = mover->steering->velocity;
    memo.ticks_left = mover->steering->ticks_left;
    memo.least_left = mover->steering->least_left;
    memo.seconds_stalled = mover->steering->seconds_stalled;
  } else if (sk_move_class(sim, body)->has_trip) {
    const SkTrip *trip = &sim->trips.slots.items[body];
    memo.ticks_left =
        trip->state == SK_TRIP_STRAIGHT && !trip->guide && !trip->ticket ? trip->ticks_to_look : INT64_MAX;
    memo.velocity = trip->heading;
  }
  return memo;
}

SEEDED(moves_that_are_carried_on_from_memos_lose_nothing) {
  static Field restarted;
  open_busy_field(&field);
  open_busy_field(&restarted);
  run_ticks(&field, 10);
  run_ticks(&restarted, 10);
  SkMoveMemo memos[ACTORS];
  for (int who = WALKER; who < ACTORS; who++) {
    memos[who] = memo_of(&restarted.sim, restarted.actors[who].body);
    sk_move_stop(&restarted.sim, restarted.actors[who].body);
  }
  start_moves(&restarted);
  for (int who = WALKER; who < ACTORS; who++) sk_move_carry_on(&restarted.sim, restarted.actors[who].body, &memos[who]);
  for (int tick = 0; tick < 60; tick++) {
    run_ticks(&field, 1);
    run_ticks(&restarted, 1);
    assert_memory_equal(field.outcomes, restarted.outcomes, sizeof field.outcomes);
    for (int who = 0; who < ACTORS; who++)
      assert_near(sk_distance(position_of(&field, who), position_of(&restarted, who)), 0, 1e-9);
  }
  close_field(&field);
  close_field(&restarted);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(every_kind_arrives),
      SEEDED_TEST(a_move_that_ends_is_given_no_velocity),
      SEEDED_TEST(only_a_carry_ends_in_a_pause),
      SEEDED_TEST(each_kind_says_what_it_is_for),
      SEEDED_TEST(a_path_leads_to_the_goal),
      SEEDED_TEST(moves_that_are_carried_on_from_memos_lose_nothing),
      SEEDED_TEST(a_trip_plans_round_a_plug_even_if_it_begins_again_and_then_forgets_it),
      SEEDED_TEST(a_trip_keeps_its_way_if_every_other_is_plugged),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
