/* A world that is saved and loaded, or reloaded, at any tick goes on as if it had not been. */
#include <skulk/save.h>

#include "harness.h"

enum { TICKS = 60 };

typedef struct Case {
  const char *behaviour; /* it.lua */
  const char *scene;     /* by default, one of it */
  const char *shows;     /* a part of the uninterrupted run's events */
} Case;

static Host *begin(const Case *test) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_register_action(host->world, "swing"));
  host_source(host, "it.lua", test->behaviour);
  host_scene(host, test->scene ? test->scene : "world:spawn('it')");
  return host;
}

static void step(Host *host, Text *story) {
  text_clear(&host->events);
  host_step(host, 1);
  size_t count;
  const skulk_event *events = skulk_events(host->world, &count);
  for (size_t i = 0; i < count; i++) {
    const skulk_event *event = &events[i];
    if (event->kind == SKULK_EVENT_FAULT) fail_msg("%s", event->message);
    if (event->kind == SKULK_EVENT_ACTION)
      assert_ok(host, skulk_finish_action(host->world, event->action, &(skulk_value){SKULK_INTEGER, .as.integer = 7}));
    if (event->kind == SKULK_EVENT_RELOAD || event->kind == SKULK_EVENT_LOAD || event->kind == SKULK_EVENT_RESTART)
      continue;
    text_add(story, "%d: %d %d %s %g\n", (int)event->tick, (int)event->actor, (int)event->kind,
             event->name ? event->name : "", skulk_to_number(&event->data, 0));
  }
}

static Host *interrupt(const Case *test, Host *host, bool by_reload) {
  if (by_reload) {
    Text edited = {0};
    text_add(&edited, "%s\n-- edited", test->behaviour);
    host_source(host, "it.lua", text_of(&edited));
    free(edited.bytes);
    return host;
  }
  const void *bytes;
  size_t size;
  Host *fresh = begin(test);
  assert_ok(fresh, skulk_advance(fresh->world, 0));
  assert_ok(host, skulk_save_bytes(host->world, &bytes, &size));
  assert_ok(fresh, skulk_load_bytes(fresh->world, bytes, size));
  host_free(host);
  return fresh;
}

static void check(Case test) {
  uint64_t hashes[TICKS];
  Text whole = {0}, story = {0};
  Host *host = begin(&test);
  for (int tick = 0; tick < TICKS; tick++) {
    step(host, &whole);
    hashes[tick] = skulk_hash(host->world);
  }
  host_free(host);
  if (test.shows) assert_has(text_of(&whole), test.shows);
  /* After every tick, and twice over. */
  for (int by_reload = 0; by_reload <= 1; by_reload++) {
    text_clear(&story);
    host = begin(&test);
    for (int tick = 0; tick < TICKS; tick++) {
      step(host, &story);
      if (skulk_hash(host->world) != hashes[tick])
        fail_msg("tick %d differs after a %s", tick + 1, by_reload ? "reload" : "load");
      host = interrupt(&test, host, by_reload);
      if (by_reload) host_source(host, "it.lua", test.behaviour);
      if (!by_reload) host = interrupt(&test, host, false);
    }
    assert_string_equal(text_of(&story), text_of(&whole));
    host_free(host);
  }
  free(whole.bytes);
  free(story.bytes);
}

#define BEHAVIOUR(rest, run)                                                                                    \
  "return { mem = { n = 0 }, body = { radius = 4 }, initial = 's', " rest " states = { s = function(self) " run \
  " end } }"
#define COUNT "self.mem.n = self.mem.n + 1 self:emit('n', self.mem.n) "

TEST(a_loop_acts_once_a_tick_on_either_side_of_its_wait) {
  static const char *const acts[] = {"self.mem.n = self.mem.n + 1",
                                     "world.mem.n = (world.mem.n or 0) + 1",
                                     "self:random()",
                                     "self:impulse(1, 0)",
                                     "self:emit('hi')",
                                     "self:teleport(self:position() + 1, 0)",
                                     "self:send('hi')",
                                     "world:find('ball'):impulse(0, 1)",
                                     "self:set_velocity(world:tick(), 0)",
                                     "world:spawn('puppet', { x = 20 * world:tick(), y = 99 })"};
  for (size_t i = 0; i < 2 * COUNT_OF(acts); i++) {
    Text behaviour = {0};
    text_add(&behaviour, BEHAVIOUR("on = { hi = function(self) " COUNT "end },", "while true do %s %s %s end"),
             i % 2 ? "self:wait_tick()" : "", acts[i / 2], i % 2 ? "" : "self:wait_tick()");
    check(
        (Case){text_of(&behaviour),
               "world:spawn('it') world:define('ball', { body = { radius = 1 } }) world:spawn('ball', { name = 'ball', "
               "x = -50 })",
               .shows = "1: 1 2"});
    free(behaviour.bytes);
  }
}

TEST(a_loop_after_a_served_wait_loses_no_tick) {
  check(
      (Case){BEHAVIOUR("", "self:wait(0.1, 'first') while true do self:wait_tick() " COUNT "end"), .shows = "n 53\n"});
}

TEST(a_move_is_blocked_on_the_same_tick) {
  check((Case){BEHAVIOUR("", "local _, why = self:move_to(99, 0, 60) self:emit(why)"),
               "world:spawn('it') world:wall { x = 4, y = -9, w = 9, h = 18 }", .shows = "blocked"});
}

TEST(a_lap_that_has_just_ended_is_counted) {
  check((Case){BEHAVIOUR("", "while self:follow({ { 0, 0 }, { 9, 0 }, { 0, 0 } }, 100) do " COUNT "end"),
               .shows = "n 5\n"});
}

TEST(steering_keeps_its_time_and_its_course) {
  check((Case){BEHAVIOUR("",
                         "while self:steer { speed = 50, acceleration = 90, wander = true, separate = 20, flock = 40, "
                         "seconds = 0.3 } do " COUNT "end"),
               "for i = 1, 4 do world:spawn('it', { x = 9 * i }) end", .shows = "n 3\n"});
}

TEST(joints_hold_and_are_not_made_twice) {
  check((Case){"return { body = { radius = 2 } }",
               "world:gravity(0, 500) local function ball(x) return world:spawn('it', { x = x }) end "
               "local a, b, c = ball(9), ball(20), ball(30) a:pivot { 0, 0 } b:pin(a) c:spring(b)",
               .shows = NULL});
}

TEST(a_race_ends_on_the_same_tick) {
  check((Case){BEHAVIOUR("",
                         "self:emit('won', (self:race(function() self:wait(0.9, 'slow') end, "
                         "function() self:move_to(30, 0, 60) end)))"),
               .shows = "won 2\n"});
}

TEST(an_action_that_has_ended_is_not_performed_again) {
  check((Case){BEHAVIOUR("", "while true do self:emit('hit', select(2, self:perform('swing'))) end"),
               .shows = "hit 7\n"});
}

#define STUNNER(run)                                                                                               \
  "local it = world:spawn('it') world:define('stunner', { initial = 's', states = { s = function(self) self:wait(" \
  "0.1, 'aim') it:pause(0.3) return 't' end, t = function(self) self:wait(0.1, 'aim') " run                        \
  " end } }) "                                                                                                     \
  "world:spawn('stunner')"

TEST(a_pause_holds_waits_and_moves) {
  check((Case){BEHAVIOUR("", "self:wait(0.3, 'nap') self:emit('up')"), STUNNER(""), "37: 1 3 up"});
  check((Case){BEHAVIOUR("", "self:move_to(18, 0, 60) self:emit('in')"), STUNNER(""), "37: 1 3 in"});
  check((Case){BEHAVIOUR("", "while true do self:wait_tick() " COUNT "end"), STUNNER(""), .shows = "n 41\n"});
}

TEST(an_event_that_comes_in_a_pause_is_not_lost) {
  check((Case){BEHAVIOUR("", "self:emit('got', select(2, self:await('go'))[1])"), STUNNER("it:send('go', { 5 })"),
               "25: 1 3 got 5"});
}

TEST(a_wait_and_a_timer_that_end_together_keep_their_order) {
  check((Case){BEHAVIOUR("on = { ['timer.t'] = function(self) self:emit('rang') end },",
                         "while true do self:wait(0.1, 'w') self:set_timer('t', 0.1) " COUNT "end"),
               .shows = "n 9\n"});
}

TEST(bodies_in_contact_go_on_bit_for_bit) {
  check((Case){
      "return { params = { turns = false }, tags = { 'it' }, on = { bump = function(self) self:emit('bump') end },"
      "body = function(p) return { w = 9, h = 9, friction = 0.6, rotation = p.turns } end }",
      "world:gravity(30, 900) world:wall { x = -90, y = 20, w = 180, h = 9 }"
      "world:define('post', { body = { radius = 5, type = 'static' } }) world:spawn('post', { x = 11, y = 18 })"
      "world:wall { x = -40, y = 20, points = { { 0, 0 }, { 35, 0 }, { 0, -30 } } }"
      "for i = 1, 12 do world:spawn('it', { x = i % 3 * 8 - 12, y = -5 * i, params = { turns = i % 2 == 0 } }) end",
      .shows = "bump"});
}

TEST(bodies_that_push_each_other_bump_once) {
  check((Case){
      BEHAVIOUR("on = { bump = function(self) " COUNT "end },", "self:set_velocity(self.home_x > 0 and -40 or 40, 0)"),
      "world:spawn('it', { x = -9 }) world:spawn('it', { x = 9 })", .shows = "n 1\n"});
}

TEST(sensors_keep_their_grace_and_see_the_dead_leave) {
  check((Case){
      "return { sensors = { eyes = { radius = 12, grace = 0.2 } }, on = {"
      "['eyes.enter'] = function(self, other) self:emit('enter', other.id) end,"
      "['eyes.exit'] = function(self, other) self:emit(other.state, (self:last_known(other))) end } }",
      "world:spawn('it') world:define('fly', { body = { radius = 1, solid = false }, initial = 'off', states = {"
      "off = function(self) self:set_velocity(50, 0) self:wait(self.id * 0.2 - 0.1, 'life') self:despawn() end } })"
      "for x = -1, 1 do world:spawn('fly', { x = 9 * x }) end",
      .shows = "off 6"});
}

TEST(a_level_that_changes_in_play_goes_on) {
  check((Case){
      BEHAVIOUR("params = { sum = 0 },",
                "self:set_velocity(70, 9) while true do self:wait(0.1, 'w') " COUNT "local n = self.mem.n "
                "self.params.sum = self.params.sum + n self:emit('sum', self.params.sum) "
                "world:set_cell(n % 3 + 2, 1, n % 2 == 0 and '#' or '.') "
                "self:emit('wall', world:wall { x = 30 + n, y = 3 * n, radius = 2 }) "
                "self:emit(tostring(world:remove_wall(2 * n))) world:gravity(0, n) "
                "self:emit('marker', world:marker { x = n, y = 0, tag = 'm' }) "
                "world:remove_marker(2 * n) self:emit('markers', #world:markers()) end"),
      "world:spawn('it') world:grid { cell = 16, rows = { '....#', '.....' } }"
      "for i = 1, 3 do world:wall { x = 9 * i, y = 5, w = 5, h = 5 } world:marker { x = i, y = 0, tag = 'm' } end",
      "sum 45\n"});
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_loop_acts_once_a_tick_on_either_side_of_its_wait),
      cmocka_unit_test(a_loop_after_a_served_wait_loses_no_tick),
      cmocka_unit_test(a_move_is_blocked_on_the_same_tick),
      cmocka_unit_test(a_lap_that_has_just_ended_is_counted),
      cmocka_unit_test(steering_keeps_its_time_and_its_course),
      cmocka_unit_test(joints_hold_and_are_not_made_twice),
      cmocka_unit_test(a_race_ends_on_the_same_tick),
      cmocka_unit_test(an_action_that_has_ended_is_not_performed_again),
      cmocka_unit_test(a_pause_holds_waits_and_moves),
      cmocka_unit_test(an_event_that_comes_in_a_pause_is_not_lost),
      cmocka_unit_test(a_wait_and_a_timer_that_end_together_keep_their_order),
      cmocka_unit_test(bodies_in_contact_go_on_bit_for_bit),
      cmocka_unit_test(bodies_that_push_each_other_bump_once),
      cmocka_unit_test(sensors_keep_their_grace_and_see_the_dead_leave),
      cmocka_unit_test(a_level_that_changes_in_play_goes_on),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
