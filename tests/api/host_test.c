/* Each thing that a host can do works as skulk.h says. */
#include "harness.h"

#define SPAWN(...) (&(skulk_spawn_options){.size = sizeof(skulk_spawn_options), __VA_ARGS__})
#define WALL(...) (&(skulk_wall_options){.size = sizeof(skulk_wall_options), __VA_ARGS__})

/* Spawns an actor of that name, which runs `code`. */
static skulk_actor run(Host *host, const char *name, const char *code) {
  Text path = {0}, text = {0};
  text_add(&path, "%s.lua", name);
  text_add(&text,
           "return { params = { n = 1 }, body = { radius = 4 }, sensors = { eyes = { radius = 9 } }, initial = 's',\n"
           "states = { s = function(self) %s end } }",
           code);
  host_source(host, text_of(&path), text_of(&text));
  skulk_actor actor;
  assert_ok(host, skulk_spawn(host->world, name, SPAWN(.name = name), &actor));
  text_clear(&path);
  text_clear(&text);
  return actor;
}

static bool read_pack(void *user, const char *path, const void **data, size_t *size) {
  const char *const *file = user;
  while (*file && strcmp(*file, path) != 0) file += 2;
  if (!*file) return false;
  *data = file[1];
  *size = strlen(file[1]);
  return true;
}

TEST(scripts_come_from_the_hosts_reader) {
  const char *pack[] = {"game/scene.lua", "world:spawn('bat')", "more/bat.lua", "return { mem = { v = 1 } }", NULL};
  skulk_world *world;
  assert_int_equal(
      skulk_create(&(skulk_options){.size = sizeof(skulk_options), .user = pack, .read_file = read_pack}, &world),
      SKULK_OK);
  assert_int_equal(skulk_load_scene(world, "game/absent.lua"), SKULK_NOT_FOUND);
  assert_int_equal(skulk_add_path(world, "more"), SKULK_OK);
  assert_int_equal(skulk_load_scene(world, "game/scene.lua"), SKULK_OK);
  pack[3] = "return { mem = { w = 2 } }";
  assert_int_equal(skulk_reload(world), SKULK_OK);
  skulk_value mem;
  assert_int_equal(skulk_get_mem(world, 1, NULL, &mem), SKULK_OK);
  assert_near(skulk_to_number(skulk_field(&mem, "v"), 0) * 10 + skulk_to_number(skulk_field(&mem, "w"), 0), 12, 0);

  /* A scene that fails to load has read the edit, which must not be lost. */
  pack[3] = "return { mem = { x = 3 } }";
  assert_int_equal(skulk_load_scene(world, "game/absent.lua"), SKULK_NOT_FOUND);
  (void)skulk_reload(world);
  assert_int_equal(skulk_get_mem(world, 1, "x", &mem), SKULK_OK);
  assert_near(skulk_to_number(&mem, 0), 3, 0);
  skulk_destroy(world);
}

TEST(elapsed_time_becomes_fixed_ticks) {
  Host *host = host_new(&(skulk_options){.tick_rate = 100});
  run(host, "a", "self:set_velocity(100, 0) while true do self:emit('t') self:wait_tick() end");
  assert_near(skulk_dt(host->world), 0.01, 0);
  assert_ok(host, skulk_advance(host->world, 0.025));
  host_read_events(host);
  assert_int_equal(skulk_tick(host->world), 2);
  assert_near(skulk_fraction(host->world), 0.5, 1e-9);
  assert_near(host_pose(host, "a").previous_x, 1, 1e-9);
  assert_near(host_pose(host, "a").x, 2, 1e-9);
  assert_ok(host, skulk_advance(host->world, 0.001));
  host_read_events(host);
  assert_string_equal(text_of(&host->events), "spawn a\nstate a s\nemit a t\nemit a t\n");
  assert_ok(host, skulk_advance(host->world, 3600));
  assert_int_equal(skulk_tick(host->world), 27);
  host_free(host);
}

TEST(the_host_builds_a_level) {
  Host *host = host_new(NULL);
  skulk_world *world = host->world;
  skulk_wall wall;
  skulk_hit hit;
  assert_ok(host, skulk_add_wall(world, WALL(.x = 50, .y = -50, .w = 9, .h = 99), &wall));
  assert_true(skulk_raycast(world, 0, 0, 99, 0, NULL, &hit));
  assert_near(hit.distance + hit.nx + (double)hit.actor, 49, 1e-9);
  assert_ok(host, skulk_remove_wall(world, wall));
  assert_int_equal(skulk_remove_wall(world, wall), SKULK_NOT_FOUND);
  assert_ok(host, skulk_add_wall(world, WALL(.x = 70, .y = -50, .w = 9, .h = 99, .transparent = true), NULL));
  assert_false(skulk_raycast(world, 0, 0, 99, 0, NULL, NULL));
  const skulk_point notch[] = {{0, 0}, {20, 0}, {10, 5}, {0, 20}}, road[] = {{0, 0}, {0, -30}};
  assert_ok(host, skulk_add_wall(world, WALL(.x = -100, .points = notch, .point_count = 4), NULL));
  assert_true(skulk_raycast(world, -90, 50, -90, 0, NULL, &hit));
  assert_near(hit.y, 5, 1e-6);
  assert_ok(host, skulk_set_grid(world, 16, (const char *[]){"..", "..", ".#"}, 3));
  assert_ok(host, skulk_add_route(world, "road", road, 2));
  skulk_value fields = skulk_table((skulk_entry[]){{skulk_string("gold"), skulk_integer(7)}}, 1);
  assert_ok(host, skulk_add_marker(world, "chest", 3, 4, &fields));
  run(host, "a",
      "local m = world:markers('chest')[1] self:emit(world:cell(2, 3), m.gold * m.y)\n"
      "self:follow('road', 600) self:set_velocity(600, 0)");
  host_step(host, 30);
  assert_has(text_of(&host->events), "emit a # 28");
  assert_near(host_pose(host, "a").y, -30, 1e-3);
  assert_near(host_pose(host, "a").x, 66, 0.1);
  skulk_actor stone = run(host, "stone", "");
  assert_ok(host, skulk_set_gravity(world, 0, 600));
  host_step(host, 10);
  assert_near(host_pose(host, "stone").vy, 100, 1e-6);
  assert_ok(host, skulk_despawn(world, stone));
  assert_false(skulk_alive(world, stone));
  host_free(host);
}

#define PROBE(...) (&(skulk_probe){.size = sizeof(skulk_probe), __VA_ARGS__})

TEST(the_host_asks_about_shapes_and_places) {
  Host *host = host_new(NULL);
  skulk_world *world = host->world;
  skulk_actor actor = run(host, "a", ""); /* of radius 4 */
  assert_ok(host, skulk_add_wall(world, WALL(.x = 50, .y = -50, .w = 10, .h = 100, .transparent = true), NULL));
  skulk_hit hit;
  assert_true(skulk_shapecast(world, PROBE(.w = 4, .h = 20, .angle = acos(0)), 0, 0, 99, 0, &hit));
  assert_near(hit.x, 40, 1e-6);
  assert_true(skulk_shapecast(world, PROBE(.body = actor), -50, 0, 99, 0, &hit));
  assert_near(hit.x, 46, 1e-6);
  assert_true(skulk_shapecast(world, PROBE(.stops = actor), -50, 0, 99, 0, &hit));
  assert_near(hit.distance, 100, 1e-6);
  assert_ok(host, skulk_add_wall(world, WALL(.x = -300, .y = 0, .w = 100, .h = 10, .one_way = true), NULL));
  assert_false(skulk_shapecast(world, PROBE(.body = actor), -250, 50, -250, -50, &hit));
  assert_true(skulk_shapecast(world, PROBE(.body = actor), -250, -50, -250, 50, &hit));
  assert_near(hit.y, -4, 1e-6);
  const skulk_point vee[] = {{-20, -20}, {0, 10}, {20, -20}, {0, 20}};
  size_t count;
  skulk_overlapping(world, PROBE(.points = vee, .point_count = 4), 0, 10, &count);
  assert_int_equal(count, 0);
  assert_int_equal(*skulk_overlapping(world, PROBE(.points = vee, .point_count = 4), 0, -10, &count), actor);
  skulk_overlapping(world, PROBE(.radius = 99, .tag = "nobody"), 0, 0, &count);
  assert_int_equal(count, 0);
  skulk_point place;
  assert_false(skulk_nearest_free(world, PROBE(.radius = 5), 57, 0, 0, NULL));
  assert_true(skulk_nearest_free(world, PROBE(.radius = 5), 57, 0, 20, &place));
  assert_near(place.x, 65, 1e-6);
  const skulk_probe *bad[] = {NULL,
                              PROBE(.radius = NAN),
                              PROBE(.w = 3),
                              PROBE(.radius = 1, .body = actor),
                              PROBE(.points = vee, .point_count = 2),
                              PROBE(.point_count = 3),
                              PROBE(.angle = INFINITY),
                              PROBE(.tag = "a", .stops = actor)};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    assert_false(skulk_shapecast(world, bad[i], 0, 0, 99, 0, &hit));
    assert_has(skulk_error(world), "probe");
  }
  assert_false(skulk_shapecast(world, PROBE(.body = 99), 0, 0, 99, 0, &hit));
  host_free(host);
}

TEST(the_host_spawns_finds_and_reads) {
  Host *host = host_new(NULL);
  skulk_world *world = host->world;
  skulk_actor first = run(host, "a", "self:show('n', self.params.n) world:show('score', { self.id })"), second;
  skulk_value params = skulk_table((skulk_entry[]){{skulk_string("n"), skulk_number(2.5)}}, 1);
  assert_ok(host, skulk_spawn(
                      world, "a",
                      SPAWN(.x = 40, .name = "a", .params = &params, .tags = (const char *[]){"boss"}, .tag_count = 1),
                      &second));
  assert_int_equal(skulk_find(world, "a"), first);
  assert_null(host_pose(host, "a").state);
  host_step(host, 1);
  size_t count;
  const skulk_pose *poses = skulk_poses(world, "boss", &count);
  assert_int_equal(count, 1);
  assert_int_equal(poses->actor, second);
  assert_string_equal(poses->state, "s");
  assert_string_equal(poses->shown[0].name, "n");
  assert_near(poses->shown[0].value, 2.5, 0);
  assert_int_equal(skulk_field(skulk_world_shown(world), "score")->as.entries[0].value.as.integer, second);
  const skulk_actor *near = skulk_near(world, 30, 0, 26.5, NULL, &count);
  assert_int_equal(count, 2);
  assert_true(near[0] == second && near[1] == first);
  skulk_near(world, 30, 0, 99, "nobody", &count);
  assert_int_equal(count, 0);
  skulk_hit hit;
  assert_true(skulk_raycast(world, -20, 0, 99, 0, "boss", &hit));
  assert_int_equal(hit.actor, second);
  assert_ok(host, skulk_despawn(world, first));
  assert_int_equal(skulk_find(world, "a"), second);
  host_free(host);
}

TEST(plain_data_crosses_exactly) {
  Host *host = host_new(NULL);
  skulk_actor actor =
      run(host, "a",
          "local g = self.mem.gift world.mem.back = { g.big, g.who, g.bytes, g[0.5], math.type(g.whole) }\n"
          "self.mem.loop = self.mem");
  const skulk_entry gift[] = {{skulk_string("big"), skulk_integer(INT64_MIN)},
                              {skulk_string("who"), skulk_actor_value(actor)},
                              {skulk_string("bytes"), {SKULK_STRING, 3, {.string = "a\0\xff"}}},
                              {skulk_number(0.5), skulk_boolean(true)},
                              {skulk_string("whole"), skulk_number(1)}};
  skulk_value value = skulk_table(gift, COUNT_OF(gift));
  assert_ok(host, skulk_set_mem(host->world, actor, "gift", &value));
  host_step(host, 1);
  assert_ok(host, skulk_get_mem(host->world, 0, "back", &value));
  const skulk_entry *back = value.as.entries;
  assert_int_equal(value.length, 5);
  assert_true(back[0].value.as.integer == INT64_MIN && back[1].value.as.actor == actor && back[3].value.as.boolean);
  assert_memory_equal(back[2].value.as.string, "a\0\xff", 4);
  assert_string_equal(back[4].value.as.string, "float");
  assert_int_not_equal(skulk_get_mem(host->world, actor, NULL, &value), SKULK_OK);
  assert_has(skulk_error(host->world), "'loop' contains itself");
  assert_ok(host, skulk_set_mem(host->world, actor, "loop", NULL));
  assert_ok(host, skulk_get_mem(host->world, actor, NULL, &value));
  assert_int_equal(value.length, 1);
  host_free(host);
}

TEST(the_host_drives_a_puppet) {
  Host *host = host_new(NULL);
  skulk_world *world = host->world;
  run(host, "a", "while self:await('eyes.enter') do self:emit('seen') end");
  skulk_actor hero;
  skulk_value ghost = skulk_table((skulk_entry[]){{skulk_string("solid"), skulk_boolean(false)}}, 1);
  assert_ok(host, skulk_spawn(world, "puppet", SPAWN(.x = -100, .name = "hero", .params = &ghost), &hero));
  host_step(host, 1);
  assert_ok(host, skulk_move(world, hero, 100, 0));
  host_step(host, 1);
  assert_near(host_pose(host, "hero").vx, 12000, 1e-6);
  host_step(host, 1);
  assert_near(host_pose(host, "hero").x, 100, 0);
  assert_ok(host, skulk_teleport(world, hero, -100, 0));
  assert_near(host_pose(host, "hero").previous_x, -100, 0);
  assert_ok(host, skulk_set_velocity(world, hero, 0, 60));
  assert_ok(host, skulk_face(world, hero, 2));
  assert_ok(host, skulk_impulse(world, skulk_find(world, "a"), 60, 0));
  host_step(host, 5);
  assert_near(host_pose(host, "hero").y, 5, 1e-9);
  assert_near(host_pose(host, "hero").facing, 2, 1e-9);
  assert_true(host_pose(host, "a").x > 1);
  assert_int_equal(text_count(&host->events, "seen"), 1);
  host_free(host);
}

static void halve(const skulk_call *call) {
  *(skulk_actor *)call->user = call->actor;
  skulk_value half = skulk_number(skulk_to_number(call->args, 0) / 2);
  assert_int_equal(call->arg_count == 1 ? skulk_return(call, &half) : skulk_raise(call, "one number, please"),
                   SKULK_OK);
}

TEST(the_host_talks_to_scripts) {
  Host *host = host_new(NULL);
  skulk_actor caller = 0,
              actor = run(host, "a",
                          "for _ = 1, 2 do self:emit('heard', select(2, self:await('e'))) end\n"
                          "self:emit('half', world:call('halve', world:input('stick'))) world:call('halve')");
  skulk_value one = skulk_integer(1), two = skulk_string("two");
  assert_ok(host, skulk_register_function(host->world, "halve", halve, &caller));
  assert_ok(host, skulk_set_input(host->world, "stick", 5));
  assert_ok(host, skulk_send(host->world, actor, "e", &one));
  assert_ok(host, skulk_broadcast(host->world, "e", &two));
  host_step(host, 1);
  assert_has(text_of(&host->events),
             "emit a heard 1\nemit a heard two\nemit a half 2.5\nfault a s a.lua:3: halve: one number, please\n");
  assert_int_equal(caller, actor);
  host_free(host);
}

static skulk_action last_action(Host *host) {
  size_t count;
  const skulk_event *events = skulk_events(host->world, &count);
  assert_true(count > 0);
  return events[count - 1].action;
}

TEST(a_long_action_is_finished_or_cancelled) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_register_action(host->world, "play"));
  skulk_actor actor = run(host, "a", "self:emit('done', select(2, self:perform('play', 'roar'))) self:perform('play')");
  host_step(host, 1);
  skulk_action first = last_action(host);
  host_step(host, 5);
  skulk_value result = skulk_integer(9);
  assert_ok(host, skulk_finish_action(host->world, first, &result));
  assert_int_equal(skulk_finish_action(host->world, first, NULL), SKULK_NOT_FOUND);
  host_step(host, 1);
  skulk_action second = last_action(host);
  assert_ok(host, skulk_despawn(host->world, actor));
  assert_int_equal(skulk_finish_action(host->world, second, NULL), SKULK_NOT_FOUND);
  host_step(host, 1);
  assert_has(text_of(&host->events), "action a play roar\nemit a done 9\naction a play\ncancelled a play\ndespawn a\n");
  host_free(host);
}

TEST(failed_loads_and_checks_change_nothing) {
  Host *host = host_new(NULL);
  host_scene(host, "world:spawn('puppet', { name = 'old' })");
  host_step(host, 3);
  uint64_t hash = skulk_hash(host->world);
  host_source(host, "bad.lua", "world:spawn('puppet')\nerror('no')");
  host_source(host, "good.lua", "world:spawn('puppet', { name = 'new' })");
  assert_ok(host, skulk_check(host->world, "good.lua"));
  assert_int_equal(skulk_check(host->world, "bad.lua"), SKULK_SCRIPT_ERROR);
  assert_int_equal(skulk_spawn(host->world, "bad", NULL, NULL), SKULK_SCRIPT_ERROR);
  assert_int_equal(skulk_spawn(host->world, "absent", NULL, NULL), SKULK_NOT_FOUND);
  assert_int_equal(skulk_load_scene(host->world, "bad.lua"), SKULK_SCRIPT_ERROR);
  assert_string_equal(skulk_error(host->world), "bad.lua:2: no");
  assert_int_equal(skulk_hash(host->world), hash);
  text_clear(&host->events);
  host_step(host, 1);
  assert_ok(host, skulk_load_scene(host->world, "good.lua"));
  assert_int_equal(skulk_tick(host->world), 0);
  host_step(host, 1);
  assert_string_equal(text_of(&host->events), "restart\nspawn new\n");
  host_free(host);
}

static void note_circle(void *text, const skulk_subject *subject, double x, double y, double radius) {
  text_add(text, "%d circle %g %g %g;", (int)subject->layer, x, y, radius);
}

static void note_points(void *text, const skulk_subject *subject, const skulk_point *points, size_t count) {
  text_add(text, "%d points %zu from %g;", (int)subject->layer, count, points[0].x);
}

TEST(the_world_draws_itself) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_add_wall(host->world, WALL(.x = 500, .w = 9, .h = 9), NULL));
  run(host, "a", "self:move_to(99, 0, 120)");
  host_step(host, 1);
  Text text = {0};
  skulk_draw_options options = {.size = sizeof options,
                                .user = &text,
                                .lag = 0.5,
                                .circle = note_circle,
                                .polygon = note_points,
                                .line = note_points};
  assert_ok(host, skulk_draw(host->world, &options));
  assert_string_equal(text_of(&text), "1 points 4 from 500;8 circle 1 0 9;16 points 2 from 1;32 circle 1 0 4;");
  text_clear(&text);
  options.layers = SKULK_LAYER_WALLS | SKULK_LAYER_BODIES;
  options.w = options.h = 100;
  assert_ok(host, skulk_draw(host->world, &options));
  assert_string_equal(text_of(&text), "32 circle 1 0 4;");
  text_clear(&text);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(scripts_come_from_the_hosts_reader),
                                     cmocka_unit_test(elapsed_time_becomes_fixed_ticks),
                                     cmocka_unit_test(the_host_builds_a_level),
                                     cmocka_unit_test(the_host_asks_about_shapes_and_places),
                                     cmocka_unit_test(the_host_spawns_finds_and_reads),
                                     cmocka_unit_test(plain_data_crosses_exactly),
                                     cmocka_unit_test(the_host_drives_a_puppet),
                                     cmocka_unit_test(the_host_talks_to_scripts),
                                     cmocka_unit_test(a_long_action_is_finished_or_cancelled),
                                     cmocka_unit_test(failed_loads_and_checks_change_nothing),
                                     cmocka_unit_test(the_world_draws_itself)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
