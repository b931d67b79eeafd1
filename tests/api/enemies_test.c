/* What the tests in Lua cannot see of the bundled enemies: shown values, and two worlds side by side. */
#include "harness.h"

/* Spawns the type through subject.lua, and runs it beside a twin whose subject.lua is saved again after every tick. */
static void reloads_change_nothing(const char *type, const char *scene, const char *expected) {
  for (uint64_t seed = 0; seed < 3; seed++) {
    skulk_options options = {.seed = seed};
    Host *calm = host_new(&options), *edited = host_new(&options);
    char source[80];
    (void)snprintf(source, sizeof source, "return require '%s'", type);
    host_source(calm, "subject.lua", source);
    host_source(edited, "subject.lua", source);
    host_scene(calm, scene);
    host_scene(edited, scene);
    for (int tick = 1; tick <= 1200; tick++) {
      host_step(calm, 1);
      host_step(edited, 1);
      skulk_pose wanted = host_pose(calm, "it"), got = host_pose(edited, "it");
      if (strcmp(got.state, wanted.state) != 0 || hypot(got.x - wanted.x, got.y - wanted.y) > 1e-6 ||
          fabs(got.look - wanted.look) > 1e-6) {
        fail_msg("seed %d, tick %d: %s at %.9g, %.9g in place of %s at %.9g, %.9g", (int)seed, tick, got.state, got.x,
                 got.y, wanted.state, wanted.x, wanted.y);
      }
      assert_int_equal(text_count(&edited->events, "emit it"), text_count(&calm->events, "emit it"));
      (void)snprintf(source, sizeof source, "return require '%s' -- %d", type, tick);
      host_source(edited, "subject.lua", source);
    }
    assert_has(text_of(&edited->events), expected);
    assert_true(text_count(&edited->events, "reload subject.lua") >= 1199);
    assert_int_equal(edited->faults, 0);
    host_free(calm);
    host_free(edited);
  }
}

/* A player who is out of the way, then at `place` for five seconds, by turns. */
#define VISITOR(place)                                                                                        \
  "world:define('visitor', { tags = { 'player' }, body = { radius = 8, type = 'kinematic' }, initial = 'go'," \
  "  states = { go = function(self) while true do"                                                            \
  "    self:wait(5) self:teleport(" place                                                                     \
  ") self:wait(5) self:teleport(900, 900) end end } })"                                                       \
  "world:spawn('visitor', { x = 900, y = 900 })"

TEST(a_zombie_keeps_its_walk_and_its_beat) {
  reloads_change_nothing("zombie",
                         "world:wall { x = -40, y = -200, w = 8, h = 400 }"
                         "world:spawn('subject', { name = 'it', params = { wait_time = 0.4, sense_radius = 200 } })" //
                         VISITOR("60, 5"),
                         "emit it attack");
}

TEST(a_zombie_keeps_sliding_along_a_wall_toward_a_player) {
  reloads_change_nothing("zombie",
                         "world:wall { x = 20, y = -200, w = 8, h = 400 }"
                         "world:spawn('subject', { name = 'it', params = { wait_time = 0.4, roam = 30 } })" //
                         VISITOR("60, 5"),
                         "state it chase");
}

TEST(a_guard_keeps_his_legs_and_turns) {
  reloads_change_nothing("guard",
                         "world:grid { cell = 32, rows = { '######', '#    #', '#    #', '#    #', '######' } }"
                         "world:spawn('subject', { name = 'it', x = 48, y = 80,"
                         "  params = { turns = 'random', leg_time = 1, sight_angle = 3 } })" VISITOR("96, 80"),
                         "state it charge");
}

TEST(a_route_mob_arrives_once_and_on_time) {
  reloads_change_nothing("route_mob",
                         "world:marker { x = 0, y = 0, tag = 'route1', direction = 'right' }"
                         "world:marker { x = 100, y = 3, tag = 'route1', direction = 'down' }"
                         "world:marker { x = 100, y = 200, tag = 'stop' }"
                         "world:spawn('subject', { name = 'it', params = { speed = 47 } })",
                         "emit it arrived");
}

TEST(a_ship_steers_once_a_tick) {
  reloads_change_nothing("ship", "world:spawn('subject', { name = 'it' })", "state it coast");
}

TEST(a_patroller_keeps_its_goal_stun_and_confusion) {
  reloads_change_nothing(
      "patroller",
      "world:grid { cell = 16, rows = { '########', '#      #', '#      #', '#      #', '########' } }"
      "for _, x in ipairs { 24, 56, 104 } do world:marker { x = x, y = 24, tag = 'connection' } end "
      "world:spawn('subject', { name = 'it', x = 24, y = 40 })"
      "world:define('dealer', { initial = 'deal', states = { deal = function(self)"
      "  self:every(0.1, function() world:broadcast('turn') end)"
      "  self:every(3, function() world:broadcast('stun', 4) world:broadcast('confuse', 3) end)"
      "end } }) world:spawn('dealer')" VISITOR("104, 56"),
      "emit it attack");
}

TEST(a_ship_banks_against_its_sideways_velocity) {
  Host *host = host_new(NULL);
  host_scene(host, "world:spawn('ship', { name = 'it', params = { min_x = -40, max_x = 40 } })");
  double steepest = 0;
  for (int tick = 0; tick < 900; tick++) {
    host_step(host, 1);
    skulk_pose pose = host_pose(host, "it");
    assert_int_equal(pose.shown_count, 1);
    assert_string_equal(pose.shown[0].name, "bank");
    assert_near(pose.shown[0].value, -0.005 * pose.vx, 1e-9);
    steepest = fmax(steepest, fabs(pose.shown[0].value));
  }
  assert_true(steepest >= 0.16);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_zombie_keeps_its_walk_and_its_beat),
      cmocka_unit_test(a_zombie_keeps_sliding_along_a_wall_toward_a_player),
      cmocka_unit_test(a_guard_keeps_his_legs_and_turns),
      cmocka_unit_test(a_route_mob_arrives_once_and_on_time),
      cmocka_unit_test(a_ship_steers_once_a_tick),
      cmocka_unit_test(a_patroller_keeps_its_goal_stun_and_confusion),
      cmocka_unit_test(a_ship_banks_against_its_sideways_velocity),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
