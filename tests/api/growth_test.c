/* Costs that must not grow faster than the job. Each is counted in work, laps or bytes. */
#include <skulk/record.h>
#include <skulk/save.h>

#include "harness.h"

#define PRELUDE                                                                                    \
  "local mem = world.mem mem.laps = 0 local function act(name, count, run, on) "                   \
  "world:define(name, { params = { bad = true }, initial = 's', states = { s = run }, on = on }) " \
  "for _ = 1, count do world:spawn(name) end end\n"

static Host *play(skulk_options limits, int ticks, const char *scene) {
  Host *host = host_new(&limits);
  Text text = {0};
  text_add(&text, PRELUDE "%s", scene);
  host_scene(host, text_of(&text));
  text_clear(&text);
  host_step(host, ticks);
  return host;
}

static size_t living(Host *host) {
  size_t count;
  skulk_poses(host->world, NULL, &count);
  return count;
}

static double laps_and_free(Host *host) {
  double laps = host_mem(host, NULL, "laps");
  host_free(host);
  return laps;
}

/* A copy that is loaded from a save must go on as the original does. */
static void assert_saves_exactly(Host *host, skulk_options limits, const char *scene, int ticks) {
  Host *twin = play(limits, 0, scene);
  const void *bytes;
  size_t size;
  assert_ok(host, skulk_save_bytes(host->world, &bytes, &size));
  assert_ok(twin, skulk_load_bytes(twin->world, bytes, size));
  host_step(host, ticks);
  host_step(twin, ticks);
  assert_true(skulk_hash(host->world) == skulk_hash(twin->world));
  host_free(twin);
}

/* ---- Queries ---- */

TEST(a_question_costs_nothing_for_what_it_does_not_ask_about) {
  static const char *const questions[] = {"world:near(0, 0, 1e5, 'player')",
                                          "world:raycast(3000, 3000, -99, 0, 'player')",
                                          "world:overlapping({ radius = 1e5 }, 0, 0, 'player')",
                                          "world:shapecast({ radius = 9 }, 3000, 3000, -99, 0, 'player')",
                                          "world:markers('exit')",
                                          "world:remove_marker(world:marker { x = 0, y = 0, tag = 'step' })",
                                          "world:route('r1')"};
  for (size_t i = 0; i < COUNT_OF(questions); i++) {
    double laps[2];
    for (int crowded = 0; crowded < 2; crowded++) {
      Text scene = {0};
      text_add(&scene,
               "for i = 1, %d do world:spawn('puppet', { x = i %% 50 * 64, y = i // 50 * 64 })\n"
               "  world:marker { x = i, y = 0, tag = 'step' } world:route('r' .. i, { { i, 0 } }) end\n"
               "for i = 1, 60 do world:spawn('puppet', { x = -99, y = i * 40, tags = { 'player' } }) end\n"
               "world:marker { x = 0, y = 0, tag = 'exit' }\n"
               "act('asker', 1, function() while true do %s mem.laps = mem.laps + 1 end end)",
               crowded ? 2500 : 1, questions[i]);
      laps[crowded] = laps_and_free(play((skulk_options){.turn_work = 200000}, 1, text_of(&scene)));
      text_clear(&scene);
    }
    assert_true(laps[0] > 20);
    assert_near(laps[1], laps[0], laps[0] / 20);
  }
}

/* Lap n looks at n things, so 2,000 laps would be twice the budget. */
TEST(looking_through_a_heap_is_charged) {
  static const char *const laps[] = {
      "world:spawn('puppet', { x = 15 }) world:near(0, 0, 1)",
      "world:spawn('puppet', { x = 15 }) world:noise(0, 0, 1)",
      "world:spawn('puppet', { x = 15 }) world:is_free({ radius = 1 }, 0, 0)",
      "world:wall { x = 0, y = -9, w = 9, h = 18 } world:raycast(-50, 0, 50, 0)",
      "world:wall { x = 0, y = -9, w = 9, h = 18, transparent = true } world:line_of_sight(-50, 0, 50, 0)",
      "world:spawn('post')"};
  for (size_t i = 0; i < COUNT_OF(laps); i++) {
    Text scene = {0};
    text_add(&scene,
             "world:define('post', { body = { radius = 8, type = 'static' } })\n"
             "act('t', 1, function() while true do %s mem.laps = mem.laps + 1 end end)",
             laps[i]);
    assert_in_range(laps_and_free(play((skulk_options){.turn_work = 2000000}, 1, text_of(&scene))), 100, 2000);
    text_clear(&scene);
  }
}

TEST(markers_keep_their_order_through_removals) {
  Host *host = play(
      (skulk_options){0}, 1,
      "local ids = {} for i = 1, 9 do ids[i] = world:marker { x = i, y = 0, tag = i % 2 == 0 and 'a' or 'b' } end\n"
      "for _, i in ipairs { 1, 9, 4, 8 } do assert(world:remove_marker(ids[i])) end\n"
      "assert(not world:remove_marker(ids[4])) world:marker { x = 0, y = 0, tag = 'a' }\n"
      "local function xs(tag) local s = '' for _, m in ipairs(world:markers(tag)) do\n"
      "  s = s .. math.tointeger(m.x) end return s end\n"
      "print(xs(), xs('a'), xs('b'))");
  assert_has(text_of(&host->log), "235670\t260\t357");
  host_free(host);
}

/* ---- Runaways ---- */

#define SPIN "while true do mem.laps = mem.laps + 1 end"
#define HONEST \
  "\nact('honest', 3, function(self) local sum = 0 for i = 1, 150000 do sum = sum + i end self:emit('done') end)"

TEST(runaways_in_one_loop_cost_a_few_budgets_and_spare_the_rest) {
  static const char *const scenes[] = {
      "local function spin() " SPIN " end for i = 1, 20 do act('t' .. i, 5, function() spin() end) end" HONEST,
      "local function spin() " SPIN " end for i = 1, 100 do act('t' .. i, 1, function() pcall(spin) end) end" HONEST,
      "act('t', 100, function(self) if self.params.bad then " SPIN
      " end\n"
      "  local sum = 0 for i = 1, 150000 do sum = sum + i end self:emit('done') end)\n"
      "for _ = 1, 3 do world:spawn('t', { params = { bad = false } }) end"};
  skulk_options limits = {.turn_work = 1000000};
  double alone = laps_and_free(play(limits, 1, "act('t', 1, function() " SPIN " end)"));
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    Host *host = play(limits, 1, scenes[i]);
    assert_int_equal(host->faults, 100);
    assert_int_equal(text_count(&host->events, " done"), 3);
    assert_true(laps_and_free(host) < 2 * alone);
  }
}

TEST(runaways_with_nothing_in_common_cost_a_few_budgets) {
  skulk_options limits = {.turn_work = 1000000};
  double alone = laps_and_free(play(limits, 1, "act('t', 1, function() " SPIN " end)"));
  Text scene = {0};
  for (int i = 1; i <= 30; i++)
    text_add(&scene, "act('t%d', 1, function() while true do mem.laps = mem.laps + 1 local _ = %d end end)\n", i, i);
  text_add(&scene, "act('late', 1, function(self) self:wait_tick() for _ = 1, 900000 do end self:emit('done') end)");
  Host *host = play(limits, 2, text_of(&scene));
  assert_int_equal(host->faults, 30);
  assert_has(text_of(&host->events), "emit late done");
  assert_true(laps_and_free(host) < 5 * alone);
  text_clear(&scene);
}

TEST(floods_of_tasks_cost_a_few_floods) {
  Host *host = play((skulk_options){0}, 1,
                    "act('t', 500, function(self) while true do mem.laps = mem.laps + 1\n"
                    "  self:start(function() self:wait(9) end) end end)" HONEST);
  assert_int_equal(host->faults, 500);
  assert_true(laps_and_free(host) < 3 * 4096);
}

TEST(a_limit_that_is_caught_is_no_runaway) {
  Host *host = play((skulk_options){.max_children = 300}, 12,
                    "act('t', 1, function() for _ = 1, 50 do pcall(world.spawn, world, 't') end end)");
  assert_int_equal(host->faults, 0);
  assert_int_equal(living(host), 301);
  host_free(host);
}

TEST(what_runaways_have_cost_is_saved) {
  static const char scene[] = "act('t', 9, function(self) self:wait(self.id / 60) " SPIN " end)";
  skulk_options limits = {.turn_work = 100000};
  Host *host = play(limits, 5, scene);
  assert_saves_exactly(host, limits, scene, 9);
  assert_int_equal(host->faults, 9);
  host_free(host);
}

TEST(a_fork_bomb_is_taken_back) {
  static const char *const bombs[] = {
      "act('a', 1, function() world:spawn('a') world:spawn('a') end)",
      "act('a', 1, function(self) while true do world:spawn('a') self:wait_tick() end end)",
      "act('a', 1, function(self) for _ = 1, 3 do world:spawn('a') end self:despawn() end)",
      "act('b', 0, function() world:spawn('a') world:spawn('a') end)\n"
      "act('a', 1, function() world:spawn('b') world:spawn('b') end)"};
  skulk_options limits = {.max_children = 3000};
  for (size_t i = 0; i < COUNT_OF(bombs); i++) {
    Host *host = play(limits, 14, bombs[i]);
    assert_saves_exactly(host, limits, bombs[i], 30);
    assert_has(text_of(&host->log), "too many spawns");
    assert_in_range(living(host), 1, 40);
    host_free(host);
  }
}

TEST(a_full_family_that_does_not_breed_stays) {
  Host *host = play((skulk_options){.max_children = 1000}, 20,
                    "act('shot', 0, function() end)\n"
                    "act('turret', 0, function(self) while true do world:spawn('shot') self:wait_tick() end end)\n"
                    "act('base', 1, function() for _ = 1, 400 do world:spawn('turret') end end)");
  assert_int_equal(living(host), 1001);
  host_free(host);
}

/* ---- Leaks ---- */

TEST(a_horde_that_leaks_is_stopped_at_its_line_before_the_heap_fills) {
  static const char *const leaks[] = {"self:start(function() self:wait(1e6) end)",
                                      "self:start(function() local _ = ('x'):rep(4000) self:wait(1e6) end)",
                                      "self:send('e')",
                                      "self:after(1e6, function() return self end)",
                                      "self:set_timer('t' .. world:tick(), 1e6)",
                                      "if world:tick() == 1 then self:every(0.01, function() self:wait(1e6) end) end",
                                      "world:spawn('idle', { mem = { ('x'):rep(3000) } })"};
  skulk_options limits = {.heap_bytes = 8 << 20};
  for (size_t i = 0; i < COUNT_OF(leaks); i++) {
    Text scene = {0};
    text_add(&scene,
             "act('idle', 0, function() end)\n"
             "act('t', 50, function(self) while true do %s self:wait_tick() end end, { e = function(self) "
             "self:wait(1e6) end })\n"
             "act('busy', 5, function(self) while true do self:start(function() self:wait(0.1) end) self:wait_tick() "
             "end end)",
             leaks[i]);
    Host *host = play(limits, 250, text_of(&scene));
    if (text_count(&host->events, "fault t s scene.lua:3: too many") != 50)
      fail_msg("%s: %s", leaks[i], text_of(&host->log));
    assert_int_equal(host->faults, 50);
    text_clear(&scene);
    host_free(host);
  }
}

TEST(the_bar_on_hoards_is_saved) {
  static const char scene[] =
      "act('t', 50, function(self) self:wait(self.id / 60)\n"
      "  while true do self:start(function() self:wait(1e6) end) self:wait_tick() end end)";
  skulk_options limits = {.heap_bytes = 8 << 20};
  Host *host = play(limits, 85, scene);
  assert_in_range(host->faults, 1, 49);
  assert_saves_exactly(host, limits, scene, 20);
  assert_int_equal(host->faults, 50);
  host_free(host);
}

TEST(a_horde_with_a_few_tasks_each_is_no_leak) {
  Host *host = play((skulk_options){.heap_bytes = 16 << 20}, 5,
                    "local function starts(count) return function(self)\n"
                    "  for _ = 1, count do self:start(function() self:wait(9) end) end end end\n"
                    "act('t', 1000, starts(7)) act('boss', 1, starts(200))");
  assert_int_equal(host->faults, 0);
  host_free(host);
}

TEST(the_dead_do_not_keep_all_their_ancestors) {
  static const char *const links[][2] = {{"", "params = { parent = self }"},
                                         {"", "mem = { parent = self }"},
                                         {"", "mem = { kin = { [self] = true } }"},
                                         {"", "params = { parent = { { self } } }"},
                                         {".mem.greet = function() return self end", ""},
                                         {":set_state('s', self)", ""}};
  for (size_t i = 0; i < COUNT_OF(links); i++) {
    Text scene = {0};
    text_add(&scene,
             "world:define('heir', { params = { parent = false }, initial = 's', states = { s = function(self)\n"
             "  world:spawn('heir', { %s })%s self:despawn() end } }) world:spawn('heir')",
             links[i][1], links[i][0]);
    Host *host = play((skulk_options){0}, 100, text_of(&scene));
    const void *bytes;
    size_t early, late;
    assert_ok(host, skulk_save_bytes(host->world, &bytes, &early));
    host_step(host, 3000);
    assert_ok(host, skulk_save_bytes(host->world, &bytes, &late));
    assert_int_equal(host->faults, 0);
    assert_true(late < early + 100 && host->bytes < 1 << 20);
    text_clear(&scene);
    host_free(host);
  }
}

TEST(two_dead_ancestors_can_be_read_and_what_they_share_is_untouched) {
  Host *host =
      play((skulk_options){0}, 6,
           "local shared = {}\n"
           "world:define('heir', { params = { parent = false }, initial = 's', states = { s = function(self)\n"
           "  self.mem.shared, self.mem.n, shared.first = shared, self.id, shared.first or self\n"
           "  if self.id == 5 then local elder = self.params.parent.params.parent\n"
           "    return print(elder.mem.n, elder.params.parent, shared.first.id) end\n"
           "  world:spawn('heir', { params = { parent = self } }) self:despawn() end } }) world:spawn('heir')");
  assert_has(text_of(&host->log), "3\tfalse\t1");
  host_free(host);
}

/* ---- Grids and recordings ---- */

TEST(a_grid_past_a_limit_is_refused_as_that) {
  static const struct {
    int side;
    const char *message;
  } grids[] = {{4096, "a world may have 1048576 convex pieces"}, {8192, "a grid may have 16777216 cells"}};
  for (size_t i = 0; i < COUNT_OF(grids); i++) {
    Host *host = host_new(NULL);
    Text scene = {0};
    text_add(&scene,
             "local n, rows = %d, {} local a, b = ('#.'):rep(n // 2), ('.#'):rep(n // 2)\n"
             "for i = 1, n do rows[i] = i %% 2 == 0 and a or b end world:grid { cell = 8, rows = rows }",
             grids[i].side);
    assert_int_not_equal(host_try_scene(host, text_of(&scene)), SKULK_OK);
    assert_has(skulk_error(host->world), grids[i].message);
    assert_true(host->peak_bytes < 80 << 20);
    text_clear(&scene);
    host_free(host);
  }
}

static const char still_data[] =
    "for i = 1, 20000 do world.mem[i] = { x = i, name = 'a' .. i } end\n"
    "for i = 1, 300 do world:spawn('zombie', { x = i * 64 }) end";

/* A whole hash would pack all of it. */
TEST(recording_does_not_go_through_a_large_world_at_once) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_record(host->world, NULL));
  host_scene(host, still_data);
  host_step(host, 2);
  size_t largest = 0;
  for (int tick = 0; tick < 200; tick++) {
    size_t before = host->peak_bytes = host->bytes;
    host_step(host, 1);
    bool has_keyframe_next = tick % 60 == 59 || tick == 0;
    if (!has_keyframe_next && host->peak_bytes - before > largest) largest = host->peak_bytes - before;
  }
  assert_in_range(largest, 0, 512 << 10);
  skulk_timeline timeline = {.size = sizeof timeline};
  assert_ok(host, skulk_seek(host->world, 3, 0));
  host_step(host, 199);
  assert_ok(host, skulk_get_timeline(host->world, &timeline));
  assert_false(timeline.mismatched);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_question_costs_nothing_for_what_it_does_not_ask_about),
                                     cmocka_unit_test(looking_through_a_heap_is_charged),
                                     cmocka_unit_test(markers_keep_their_order_through_removals),
                                     cmocka_unit_test(runaways_in_one_loop_cost_a_few_budgets_and_spare_the_rest),
                                     cmocka_unit_test(runaways_with_nothing_in_common_cost_a_few_budgets),
                                     cmocka_unit_test(floods_of_tasks_cost_a_few_floods),
                                     cmocka_unit_test(a_limit_that_is_caught_is_no_runaway),
                                     cmocka_unit_test(what_runaways_have_cost_is_saved),
                                     cmocka_unit_test(a_fork_bomb_is_taken_back),
                                     cmocka_unit_test(a_full_family_that_does_not_breed_stays),
                                     cmocka_unit_test(a_horde_that_leaks_is_stopped_at_its_line_before_the_heap_fills),
                                     cmocka_unit_test(the_bar_on_hoards_is_saved),
                                     cmocka_unit_test(a_horde_with_a_few_tasks_each_is_no_leak),
                                     cmocka_unit_test(the_dead_do_not_keep_all_their_ancestors),
                                     cmocka_unit_test(two_dead_ancestors_can_be_read_and_what_they_share_is_untouched),
                                     cmocka_unit_test(a_grid_past_a_limit_is_refused_as_that),
                                     cmocka_unit_test(recording_does_not_go_through_a_large_world_at_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
