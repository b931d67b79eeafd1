/* Bullets as a host meets them: its arrays, saves, snapshots, edits, and what can go wrong in a hit. */
#include <skulk/inspect.h>
#include <skulk/save.h>
#include <skulk/snapshot.h>

#include "harness.h"

#define GUN "local gun = world:spawn('puppet', { name = 'gun', x = 10, y = 20 })\n"
#define WOUNDED(options)                                                                                              \
  "world:define('victim', { tags = { 'player' }, body = { radius = 9 }, on = { shot = function() end } })\n"          \
  "world:spawn('victim', { name = 'victim', x = 40, y = 20 }).mem.health = require('skulk.health').new(1e6, " options \
  ")\n"

static skulk_bullet_arrays bullets_of(Host *host) {
  skulk_bullet_arrays bullets = {.size = sizeof bullets};
  assert_ok(host, skulk_bullets(host->world, &bullets));
  return bullets;
}

static Host *world_of(const skulk_options *limits, const char *scene) {
  Host *host = host_new(limits);
  host_scene(host, scene);
  return host;
}

static skulk_status carry_over(Host *from, Host *to) {
  const void *bytes;
  size_t size;
  assert_ok(from, skulk_save_bytes(from->world, &bytes, &size));
  return skulk_load_bytes(to->world, bytes, size);
}

TEST(the_arrays_hold_every_bullet_by_volley) {
  Host *host = world_of(NULL, GUN
                        "gun:fire { speed = 60, variant = 4 } world:clear_bullets(gun:fire())\n"
                        "gun:fire { ring = true, count = 4, speed = 0, radius = 7, type = 'mine', hits = false }");
  assert_near(bullets_of(host).previous_x[0], 10, 0);
  host_step(host, 2);
  skulk_bullet_arrays all = bullets_of(host);
  assert_true(all.count == 5 && all.volley_count == 2 && all.variant[0] == 4 && all.radius[4] == 7);
  assert_true(all.x[0] == 12 && all.previous_x[0] == 11 && all.y[0] == 20 && all.vx[0] == 60 && all.vy[2] == 0);
  assert_near(all.facing_y[2], 1, 1e-12);
  skulk_volley mines = all.volleys[1];
  assert_true(mines.id == 3 && mines.first == 1 && mines.count == 4 && mines.source == 1 && !mines.hits);
  assert_string_equal(mines.type, "mine");

  skulk_value facts;
  assert_ok(host, skulk_inspect_actor(host->world, 1, &facts));
  assert_int_equal(skulk_field(&facts, "volleys")->length, 2);
  skulk_bullet_arrays older = {.size = offsetof(skulk_bullet_arrays, x), .volley_count = 9};
  assert_ok(host, skulk_bullets(host->world, &older));
  assert_true(older.count == 5 && older.volley_count == 9);
  assert_int_equal(skulk_bullets(host->world, NULL), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_bullets(host->world, &(skulk_bullet_arrays){0}), SKULK_BAD_ARGUMENT);
  host_free(host);
}

TEST(a_save_and_a_snapshot_go_on_alike_at_every_tick) {
  static const char scene[] = GUN WOUNDED("{}")
      "world:wall { x = -30, y = -99, w = 9, h = 200 }\n"
      "gun:fire { ring = true, count = 9, bounces = 1, pierce = 1, turn = 1, changes = { after = 0.1, speed = 300 },\n"
      "  split = { after = 0.3, count = 3, target = world:find('victim'), homing = 4, life = 0.4 } } gun:despawn()";
  Host *host = world_of(NULL, scene), *twin = world_of(NULL, scene);
  skulk_snapshot *snapshot = NULL;
  for (int tick = 0; tick < 45; tick++) {
    assert_ok(twin, carry_over(host, twin));
    assert_ok(host, skulk_take_snapshot(host->world, &snapshot));
    host_step(host, 5);
    assert_ok(host, skulk_restore(host->world, snapshot));
    host_step(host, 1);
    host_step(twin, 1);
    assert_int_equal(skulk_hash(host->world), skulk_hash(twin->world));
    assert_int_equal(bullets_of(twin).count, bullets_of(host).count);
  }
  skulk_value mem;
  assert_ok(twin, skulk_get_mem(twin->world, 2, "health", &mem));
  assert_true(skulk_to_number(skulk_field(&mem, "now"), 1e6) < 1e6 - 5);
  skulk_free_snapshot(snapshot);
  host_free(host);
  host_free(twin);
}

TEST(the_hash_covers_what_has_yet_to_happen) {
  Host *one = world_of(NULL, GUN "gun:fire { split = { count = 2 } }");
  Host *other = world_of(NULL, GUN "gun:fire { split = { count = 3 } }");
  assert_int_not_equal(skulk_hash(one->world), skulk_hash(other->world));
  host_free(one);
  host_free(other);
}

TEST(a_save_takes_the_edited_scenes_bounds_and_minds_the_limit) {
  Host *host = world_of(NULL, GUN "gun:fire { count = 50 } world:bounds { x = -999, y = -999, w = 2000, h = 2000 }");
  Host *narrow = world_of(NULL, GUN "gun:fire { count = 50 } world:bounds { x = 0, y = 0, w = 30, h = 30 }");
  Host *small = world_of(&(skulk_options){.max_bullets = 49}, GUN);
  host_step(host, 30);
  assert_ok(narrow, carry_over(host, narrow));
  assert_int_equal(bullets_of(narrow).count, 50);
  host_step(narrow, 1);
  assert_int_equal(bullets_of(narrow).count, 0);
  assert_int_equal(carry_over(host, small), SKULK_LIMIT);
  assert_has(skulk_error(small->world), "max_bullets");
  host_free(host);
  host_free(narrow);
  host_free(small);
}

TEST(a_bad_defence_stops_only_its_owner) {
  static const char *const scenes[] = {
      GUN WOUNDED("{ defence = function() while true do end end }") "gun:fire { count = 500, spread = 0 }",
      GUN WOUNDED("{ defence = function() error('no') end }") "gun:fire { count = 500, spread = 0 }"};
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    Host *host = world_of(&(skulk_options){.turn_work = 100000}, scenes[i]);
    host_source(host, "clock.lua",
                "return { initial = 'a', states = { a = function(self) while true do\n"
                "world.mem.tick = world:tick() self:wait_tick() end end } }");
    assert_ok(host, skulk_spawn(host->world, "clock", NULL, NULL));
    host_step(host, 20);
    assert_int_equal(host->faults, 1);
    assert_has(host->log.bytes, "scene.lua:3");
    assert_true(host_pose(host, "victim").faulted && host_mem(host, NULL, "tick") == 20);
    host_free(host);
  }
}

TEST(a_great_many_hits_are_no_runaway_of_their_target) {
  Host *host = world_of(&(skulk_options){.turn_work = 20000, .turn_bytes = 1 << 18},
                        GUN WOUNDED("{}") "gun:fire { count = 3000, spread = 0 }");
  host_step(host, 20);
  skulk_value mem;
  assert_ok(host, skulk_get_mem(host->world, 2, "health", &mem));
  assert_int_equal(host->faults, 0);
  assert_near(skulk_to_number(skulk_field(&mem, "now"), 0), 1e6 - 3000, 0);
  host_free(host);
}

TEST(a_runaway_leaves_room_for_others) {
  Host *host = world_of(&(skulk_options){.max_bullets = 1000}, GUN
                        "gun:fire() world:define('mad', { initial = 'a', states = { a = function(self)\n"
                        "while true do self:fire { count = 9 } end end } }) world:spawn('mad')");
  host_step(host, 2);
  assert_true(host->faults == 1 && bullets_of(host).count == 1);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_arrays_hold_every_bullet_by_volley),
      cmocka_unit_test(a_save_and_a_snapshot_go_on_alike_at_every_tick),
      cmocka_unit_test(the_hash_covers_what_has_yet_to_happen),
      cmocka_unit_test(a_save_takes_the_edited_scenes_bounds_and_minds_the_limit),
      cmocka_unit_test(a_bad_defence_stops_only_its_owner),
      cmocka_unit_test(a_great_many_hits_are_no_runaway_of_their_target),
      cmocka_unit_test(a_runaway_leaves_room_for_others),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
