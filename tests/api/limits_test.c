/* Faults among many actors, faults at awkward moments, and the default limits. */
#include "harness.h"

static Host *host_with(const skulk_options *limits, const char *behaviour, const char *scene) {
  Host *host = host_new(limits);
  host_source(host, "t.lua", behaviour);
  host_scene(host, scene);
  return host;
}

#define RUNS(code) "return { initial = 's', states = { s = function(self) " code " end } }"

TEST(honest_scripts_have_room) {
  Host *host = host_new(NULL);
  host_scene(
      host,
      "world:define('dot', { body = { radius = 1 }, params = { n = 0 } })\n"
      "local function act(run) world:define('t', { initial = 's', states = { s = run } }) world:spawn('t') end\n"
      "act(function() local sum = 0 for i = 1, 1000000 do sum = sum + i % 7 * 2 end end)\n"
      "act(function() for i = 1, 30000 do world:spawn('dot', { x = i * 4, y = 9, params = { n = i } }) end end)\n"
      "act(function(self) for i = 1, 50000 do self:send('e', i) end\n"
      "  while true do world.mem.heard = select(2, self:await('e')) end end)\n"
      "for i = 1, 100000 do world:spawn('dot', { x = i % 300 * 4, y = 99 + i // 300 * 4 }) end");
  host_step(host, 2);
  assert_int_equal(host->faults, 0);
  assert_near(host_mem(host, NULL, "heard"), 50000, 0);
  host_free(host);
}

TEST(a_horde_at_one_line_is_one_message) {
  Host *host = host_with(NULL, RUNS("error('oh')"), "for _ = 1, 1000 do world:spawn('t') end");
  host_step(host, 3);
  assert_int_equal(host->faults, 1000);
  assert_int_equal(text_count(&host->log, "t.lua:1: oh"), 1);
  assert_has(text_of(&host->log), "stopped 1000 actors");
  host_free(host);
}

TEST(a_horde_of_runaways_costs_a_few_budgets) {
  skulk_options limits = {.turn_work = 1000000};
  Host *host = host_with(&limits, RUNS("local mem = world.mem while true do mem.laps = (mem.laps or 0) + 1 end"),
                         "world:spawn('t')");
  host_step(host, 1);
  double alone = host_mem(host, NULL, "laps");
  host_scene(host, "for _ = 1, 2000 do world:spawn('t') end");
  host_step(host, 1);
  assert_int_equal(host->faults, 2001);
  assert_true(host_mem(host, NULL, "laps") < 8 * alone);
  host_free(host);
}

TEST(a_horde_that_floods_events_spares_a_bystander) {
  skulk_options limits = {.max_events = 1000};
  Host *host = host_with(&limits, RUNS("for _ = 1, 100 do self:send('e') end"),
                         "for _ = 1, 50 do world:spawn('t') end\n"
                         "world:define('meek', { initial = 's', states = { s = function(self) self:send('e') end } })\n"
                         "world:spawn('meek', { name = 'meek' })");
  host_step(host, 2);
  assert_true(host->faults > 0);
  assert_false(host_pose(host, "meek").faulted);
  host_free(host);
}

TEST(a_runaways_flood_is_taken_back) {
  skulk_options limits = {.turn_work = 200000};
  Host *host = host_with(&limits,
                         RUNS("world:spawn('puppet', { name = 'wanted', y = 99 }) self:wait_tick() "
                              "while true do world:spawn('puppet') world:wall { x = 9, y = -9, w = 9, h = 18 } end"),
                         "world:spawn('t')");
  host_step(host, 3);
  size_t count;
  skulk_poses(host->world, NULL, &count);
  assert_int_equal(count, 2);
  assert_true(skulk_find(host->world, "wanted"));
  assert_false(skulk_raycast(host->world, 0, 0, 50, 0, NULL, NULL));
  assert_int_equal(text_count(&host->events, "despawn puppet") * 2, text_count(&host->events, "spawn puppet"));
  host_free(host);
}

TEST(a_slow_leak_is_an_error_from_the_step) {
  static const char *const leaks[] = {
      RUNS("for i = 1, 1e9 do self.mem[i] = ('x'):rep(9000) .. i self:wait_tick() end"),
      RUNS("local s = ('x'):rep(9000) while true do world:marker { x = 0, y = 0, tag = 'm', s } self:wait_tick() end"),
      RUNS("local p = {} for i = 1, 400 do p[i] = { i, 0 } end for i = 1, 1e9 do world:route('r' .. i, p) "
           "self:wait_tick() end"),
      RUNS("for i = 1, 1e9 do world:define('t' .. i, {}) self:wait_tick() end"),
      RUNS("for i = 1, 1e9 do world:remove_marker(world:marker { x = 0, y = 0, tag = ('x'):rep(200) .. i }) "
           "if i % 40 == 0 then self:wait_tick() end end")};
  skulk_options limits = {.heap_bytes = 2 << 20};
  for (size_t i = 0; i < COUNT_OF(leaks); i++) {
    Host *host = host_with(&limits, leaks[i], "world:spawn('t')");
    while (skulk_tick(host->world) < 2000 && skulk_step(host->world) == SKULK_OK) host_read_events(host);
    assert_int_equal(skulk_step(host->world), SKULK_LIMIT);
    assert_has(skulk_error(host->world), "heap_bytes");
    assert_int_equal(host->faults, 0);
    host_scene(host, "world:spawn('t')");
    host_step(host, 20);
    host_free(host);
  }
}

TEST(garbage_is_no_leak) {
  skulk_options limits = {.heap_bytes = 2 << 20};
  Host *host = host_with(&limits, RUNS("for i = 1, 1e9 do self.mem.s = ('x'):rep(200000) .. i self:wait_tick() end"),
                         "world:spawn('t')");
  host_step(host, 200);
  assert_int_equal(host->faults, 0);
  host_free(host);
}

TEST(a_faulted_actor_stays_solid_and_sensed) {
  Host *host =
      host_with(NULL,
                "return { body = { radius = 8 }, initial = 's', states = { s = function(self) self:set_velocity(9, 9) "
                "error() end } }",
                "world:spawn('t', { name = 'bad', x = 50 })\n"
                "world:define('w', { body = { radius = 8 }, sensors = { eyes = { radius = 12 } }, initial = 's',\n"
                "  on = { ['eyes.enter'] = function(self) self:emit('seen') end },\n"
                "  states = { s = function(self) self:set_velocity(120, 0) end } })\n"
                "world:spawn('w', { name = 'walker' })");
  host_step(host, 60);
  assert_near(host_pose(host, "bad").x, 50, 0);
  assert_near(host_pose(host, "walker").x, 34, 1);
  assert_has(text_of(&host->events), "emit walker seen");
  host_free(host);
}

TEST(cleanup_runs_after_an_error_and_not_over_budget) {
  static const char *const ends[] = {"error()", "while true do end"};
  for (size_t over = 0; over < 2; over++) {
    Text text = {0};
    text_add(
        &text,
        "return { initial = 's', states = { s = { exit = function(self) self:emit('exit') end, run = function(self)\n"
        "local _ <close> = setmetatable({}, { __close = function() self:emit('close') end }) %s end } } }",
        ends[over]);
    Host *host = host_with(NULL, text_of(&text), "world:spawn('t', { name = 'a' })");
    host_step(host, 2);
    assert_ok(host, skulk_despawn(host->world, 1));
    host_step(host, 1);
    assert_int_equal(text_count(&host->events, "emit a close\nemit a exit\n"), !over);
    assert_int_equal(text_count(&host->events, "emit"), over ? 0 : 2);
    text_clear(&text);
    host_free(host);
  }
}

TEST(an_actor_stopped_before_its_first_tick_revives) {
  skulk_options limits = {.max_events = 8};
  static const char watcher[] =
      "return { sensors = { eyes = { radius = 99 } }, initial = 's', states = { s = function(self) self:emit('up') end "
      "} }";
  Host *host = host_with(&limits, watcher,
                         "for i = 1, 20 do world:spawn('puppet', { x = i }) end\n"
                         "world:define('maker', "
                         "{ initial = 's', states = { s = function() world:spawn('t', { name = 'new' }) end } })\n"
                         "world:spawn('maker')");
  host_step(host, 1);
  assert_true(host_pose(host, "new").faulted);
  host_source(host, "t.lua", RUNS("self:emit('up')"));
  host_step(host, 1);
  assert_int_equal(text_count(&host->events, "emit new up"), 1);
  host_free(host);
}

TEST(a_stopped_actors_timers_do_not_pile_up) {
  Host *host = host_with(NULL, RUNS("error()"),
                         "local bad = world:spawn('t', { name = 'bad' })\n"
                         "world:define('nag', { initial = 's', states = { s = function(self)\n"
                         "  for _ = 1, 50 do bad:set_timer('hurt', 0) self:wait(0.05) end end } })\n"
                         "world:spawn('nag')");
  host_step(host, 200);
  host_source(host, "t.lua", RUNS("while self:await('timer.hurt') do self:emit('ouch') end"));
  host_step(host, 5);
  assert_int_equal(text_count(&host->events, "ouch"), 1);
  host_free(host);
}

TEST(cleanup_during_a_reload_may_define_the_type_again) {
  Host *host = host_with(
      NULL, RUNS("local _ <close> = setmetatable({}, { __close = function() world:define('t', {}) end }) self:wait(9)"),
      "world:spawn('t') world:spawn('t')");
  host_step(host, 1);
  host_source(host, "t.lua", RUNS("self:emit('new')"));
  host_step(host, 2);
  assert_has(text_of(&host->events), "emit t new");
  assert_int_equal(host->faults, 0);
  host_free(host);
}

TEST(a_refused_reload_loses_no_modules_types) {
  Host *host = host_with(NULL, RUNS("self:wait(9)"), "world:spawn('t')");
  host_source(host, "shots.lua", "world:define('shot', {})");
  assert_int_equal(host_try_source(host, "t.lua", "require 'shots' error()"), SKULK_SCRIPT_ERROR);
  host_source(host, "t.lua", "require 'shots' " RUNS("world:spawn('shot')"));
  host_step(host, 1);
  assert_has(text_of(&host->events), "spawn shot");
  host_free(host);
}

TEST(a_file_does_not_fail_for_its_first_users_budget) {
  skulk_options limits = {.turn_bytes = 100000};
  Host *host =
      host_with(&limits, RUNS("if self.id == 1 then local _ = ('x'):rep(40000) end self:emit(require('big').word)"),
                "world:spawn('t') world:spawn('t', { name = 'b' })");
  Text text = {0};
  text_add(&text, "return { word = 'loaded', '%*s' }", 200000, "");
  host_source(host, "big.lua", text_of(&text));
  host_step(host, 1);
  assert_has(text_of(&host->events), "emit b loaded");
  text_clear(&text);
  host_free(host);
}

TEST(hashing_one_huge_string_held_many_times_is_cheap) {
  Host *host = host_new(NULL);
  host_scene(host, "local s = ('x'):rep(1 << 20) for i = 1, 500 do world.mem[i] = s end");
  assert_true(skulk_hash(host->world) != 0);
  assert_true(host->peak_bytes < 16 << 20);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(honest_scripts_have_room),
                                     cmocka_unit_test(a_horde_at_one_line_is_one_message),
                                     cmocka_unit_test(a_horde_of_runaways_costs_a_few_budgets),
                                     cmocka_unit_test(a_horde_that_floods_events_spares_a_bystander),
                                     cmocka_unit_test(a_runaways_flood_is_taken_back),
                                     cmocka_unit_test(a_slow_leak_is_an_error_from_the_step),
                                     cmocka_unit_test(garbage_is_no_leak),
                                     cmocka_unit_test(a_faulted_actor_stays_solid_and_sensed),
                                     cmocka_unit_test(cleanup_runs_after_an_error_and_not_over_budget),
                                     cmocka_unit_test(an_actor_stopped_before_its_first_tick_revives),
                                     cmocka_unit_test(a_stopped_actors_timers_do_not_pile_up),
                                     cmocka_unit_test(cleanup_during_a_reload_may_define_the_type_again),
                                     cmocka_unit_test(a_refused_reload_loses_no_modules_types),
                                     cmocka_unit_test(a_file_does_not_fail_for_its_first_users_budget),
                                     cmocka_unit_test(hashing_one_huge_string_held_many_times_is_cheap)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
