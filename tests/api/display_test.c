/* What an actor gives its host to draw, and edits that change only how a scene looks. */
#include <skulk/record.h>
#include <skulk/save.h>

#include "harness.h"

#define ONE(run, more)                                                                           \
  "world:define('a', { body = { radius = 5 }, initial = 's', states = { s = function(self) " run \
  " end, "                                                                                       \
  "rest = {}, " more " } }) world:spawn('a', { name = 'a', x = 10, y = 20 })"

static Host *playing(const char *scene, int ticks) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_record(host->world, NULL));
  host_scene(host, scene);
  host_step(host, ticks);
  return host;
}

static skulk_display display_of(Host *host) {
  skulk_display display = {.size = sizeof display};
  assert_ok(host, skulk_get_display(host->world, host_pose(host, "a").actor, &display));
  return display;
}

TEST(a_name_holds_a_number_or_a_string) {
  Host *host =
      playing(ONE("self:show('m', 1) self:wait_tick() self:show('m', 'grim') self:wait(0.5) "
                  "self:show('m', 'grim') self:wait_tick() self:show('m', 2) self:wait_tick() self:show('m', nil)",
                  ""),
              32);
  skulk_display display = display_of(host);
  assert_true(display.text_count == 1 && host_pose(host, "a").displays && !host_pose(host, "a").shown_count);
  assert_string_equal(display.texts[0].text, "grim");
  assert_near(display.texts[0].seconds, 0.5, 1e-9);
  host_step(host, 1);
  assert_true(!display_of(host).text_count && !host_pose(host, "a").displays && host_pose(host, "a").shown_count == 1);
  host_step(host, 1);
  assert_int_equal(host_pose(host, "a").shown_count, 0);
  host_free(host);
}

TEST(bad_arguments_are_faults_that_say_why) {
  const char *cases[][2] = {
      {ONE("self:show('m', {})", ""), "a number, a string or nil"},
      {ONE("for i = 1, 33 do self:show('m' .. i, 'x') end", ""), "32 strings at most"},
      {ONE("self:telegraph { length = 3 }", ""), "a `length` and a `width`"},
      {ONE("self:telegraph { radius = 3, x = 1 }", ""), "'y' must be a number"},
      {ONE("self:telegraph { radius = 0 / 0 }", ""), "'radius' must be"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Host *host = playing(cases[i][0], 1);
    assert_has(text_of(&host->events), cases[i][1]);
    host_free(host);
  }
}

TEST(a_telegraph_waits_out_an_interruption_and_goes_with_its_state) {
  Host *host = playing(ONE("self:telegraph { radius = 30, angle = 1, seconds = 1 } "
                           "self:after(0.25, function() return 'hit' end) self:wait(0.75) return 'rest'",
                           "hit = { interrupts = true, run = function(self) self:wait(1) end }"),
                       20);
  assert_int_equal(display_of(host).telegraph_count, 0);
  host_step(host, 71);
  skulk_display display = display_of(host);
  assert_true(display.telegraph_count == 1 && display.telegraphs[0].x == 10 && display.telegraphs[0].radius == 30);
  assert_near(display.telegraphs[0].progress, 0.5, 1e-9);
  host_step(host, 16);
  assert_string_equal(host_pose(host, "a").state, "rest");
  assert_int_equal(display_of(host).telegraph_count, 0);
  host_free(host);
}

/* With nothing shown too, since a state's age is then no part of a hash. */
TEST(times_come_back_with_a_load_and_a_rewind) {
#define SLOWED "self:set_time_scale('x', 0.5) self:wait(0.1) self:pause(0.2)"
  const char *scenes[] = {ONE(SLOWED, ""), ONE("self:show('m', 'x') self:telegraph { radius = 3 } " SLOWED, "")};
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    Host *host = playing(scenes[i], 61);
    double then = display_of(host).state_seconds;
    assert_near(then, 0.4, 0.02);
    const void *save;
    size_t size;
    assert_ok(host, skulk_save_bytes(host->world, &save, &size));
    host_step(host, 30);
    assert_ok(host, skulk_load_bytes(host->world, save, size));
    assert_true(display_of(host).state_seconds == then && display_of(host).telegraph_count == i);
    host_step(host, 30);
    assert_ok(host, skulk_seek(host->world, 61, 0));
    assert_true(display_of(host).state_seconds == then && display_of(host).text_count == i);
    host_free(host);
  }
}

#define COUNTER ONE("for n = 1, 999 do self.mem.n = n self:wait_tick() end", "")
#define LOOKS(color) "\nrequire('skulk.looks').apply { a = { color = '" color "' } }\n"

static const char *color_of(Host *host) {
  const skulk_value *looks = skulk_field(skulk_world_shown(host->world), "looks");
  return skulk_to_string(skulk_field(skulk_field(looks, "a"), "color"), "");
}

static skulk_status edit(Host *host, const char *scene) { return host_try_source(host, "scene.lua", scene); }

TEST(an_edit_of_looks_restarts_nothing_and_replays) {
  Host *host = playing(COUNTER LOOKS("red"), 10);
  assert_ok(host, edit(host, COUNTER LOOKS("blue")));
  host_step(host, 10);
  assert_true(skulk_tick(host->world) == 20 && host_mem(host, "a", "n") == 20);
  assert_string_equal(color_of(host), "blue");
  assert_int_equal(edit(host, COUNTER LOOKS("blue',,'")), SKULK_SCRIPT_ERROR);
  assert_ok(host, edit(host, COUNTER LOOKS("teal")));
  host_step(host, 10);
  assert_int_equal(skulk_tick(host->world), 30);
  uint64_t hash = skulk_hash(host->world);
  assert_ok(host, skulk_seek(host->world, 5, 0));
  assert_string_equal(color_of(host), "red");
  assert_ok(host, skulk_seek(host->world, 30, 0));
  assert_string_equal(color_of(host), "teal");
  assert_true(skulk_hash(host->world) == hash);
  host_free(host);
}

TEST(a_save_after_an_edit_of_looks_opens_in_a_fresh_world) {
  Host *host = playing(COUNTER LOOKS("red"), 10), *fresh = playing(COUNTER LOOKS("blue"), 0);
  assert_ok(host, edit(host, COUNTER LOOKS("blue")));
  const void *save;
  size_t size;
  assert_ok(host, skulk_save_bytes(host->world, &save, &size));
  assert_ok(fresh, skulk_load_bytes(fresh->world, save, size));
  host_step(fresh, 5);
  assert_near(host_mem(fresh, "a", "n"), 15, 0);
  assert_string_equal(color_of(fresh), "blue");
  host_free(fresh);
  host_free(host);
}

TEST(an_edit_that_may_change_play_restarts) {
#define SHARED(color, use) "local c = { color = '" color "' } world:show('looks', { a = c }) " use
  const struct {
    const char *before, *after;
    bool restarts;
  } cases[] = {
      {SHARED("red", ""), SHARED("blue", ""), false},
      {SHARED("red", "world.mem.c = c"), SHARED("blue", "world.mem.c = c"), true},
      {"world:show('hud', world:spawn('puppet') and 1)", "world:show('hud', world:spawn('puppet') and 2)", true},
      {"world:gravity(0, 1)" LOOKS("red"), "world:gravity(0, 2)" LOOKS("blue"), true},
      {"world:show('title', 'a)') world:gravity(0, 1)", "world:show('title', 'a)') world:gravity(0, 2)", true},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Host *host = playing(cases[i].before, 10);
    assert_ok(host, edit(host, cases[i].after));
    assert_int_equal(skulk_tick(host->world), cases[i].restarts ? 0 : 10);
    host_free(host);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_name_holds_a_number_or_a_string),
      cmocka_unit_test(bad_arguments_are_faults_that_say_why),
      cmocka_unit_test(a_telegraph_waits_out_an_interruption_and_goes_with_its_state),
      cmocka_unit_test(times_come_back_with_a_load_and_a_rewind),
      cmocka_unit_test(an_edit_of_looks_restarts_nothing_and_replays),
      cmocka_unit_test(a_save_after_an_edit_of_looks_opens_in_a_fresh_world),
      cmocka_unit_test(an_edit_that_may_change_play_restarts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
