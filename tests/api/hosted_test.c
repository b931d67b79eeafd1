/* Bodies that the host moves, under engines that are less than perfect. */
#include <skulk/record.h>
#include <skulk/save.h>
#include <skulk/snapshot.h>

#include "harness.h"

enum { MOST_ACTORS = 32, MOST_LAG = 4 };

typedef struct Quirks {
  const char *name;
  double frame;   /* in ticks; default 1 */
  int lag;        /* frames for which a command waits */
  int report_gap; /* frames between reports */
  double inertia; /* the share of its old velocity that a body keeps in a frame */
  double gain;    /* how much too fast it goes */
  bool floats, pixels;
} Quirks;

static const Quirks engines[] = {
    {.name = "exact"},          {"floats", .floats = true},    {"pixels", .pixels = true},
    {"slow", .frame = 3},       {"fast", .frame = 60.0 / 144}, {"uneven", .frame = 1.37},
    {"lagging", .lag = 2},      {"heavy", .inertia = 0.8},     {"eager", .gain = 0.5},
    {"terse", .report_gap = 3},
};

typedef struct Thing {
  bool made;
  skulk_report now;
  skulk_point told[MOST_LAG];
} Thing;

typedef struct Game {
  Host *host;
  Quirks quirks;
  Thing things[MOST_ACTORS];
  double fence; /* an x that nothing of the engine's passes; or 0 */
  bool tells_contacts;
  int frames;
} Game;

static Game game_new(Quirks quirks, const char *scene) {
  Game game = {host_new(&(skulk_options){.host_tag = "enemy"}), quirks, .frames = 0};
  if (game.quirks.frame == 0) game.quirks.frame = 1;
  assert_ok(game.host, skulk_record(game.host->world, &(skulk_record_options){.size = sizeof(skulk_record_options)}));
  host_scene(game.host, scene);
  return game;
}

/* An actor "a" at the origin that runs `code`. It counts its bumps. */
static Game game_of(Quirks quirks, const char *code, const char *more) {
  Text scene = {0};
  text_add(&scene,
           "world:define('a', { body = { radius = 8, type = 'host' }, mem = { bumps = 0 }, initial = 's',\n"
           "on = { bump = function(self, b) self.mem.bumps, self.mem.nx = self.mem.bumps + 1, b.nx end },\n"
           "states = { s = function(self) %s self:wait(99) end } }) world:spawn('a', { name = 'a' }) %s",
           code, more);
  Game game = game_new(quirks, text_of(&scene));
  text_clear(&scene);
  return game;
}

static void obey(Game *game) {
  size_t count;
  const skulk_command *command = skulk_commands(game->host->world, &count);
  for (; count--; command++) {
    Thing *thing = &game->things[command->actor];
    if (command->teleports) thing->now.x = command->teleport_x, thing->now.y = command->teleport_y;
    thing->told[0] = (skulk_point){command->vx + command->impulse_x, command->vy + command->impulse_y};
  }
}

static void play_frame(Game *game) {
  skulk_world *world = game->host->world;
  const Quirks *quirks = &game->quirks;
  double seconds = quirks->frame / 60;
  assert_ok(game->host, skulk_advance(world, seconds));
  host_read_events(game->host);
  for (skulk_actor actor = 1; actor < MOST_ACTORS; actor++) {
    skulk_body body;
    if (game->things[actor].made || skulk_host_body(world, actor, &body) != SKULK_OK) continue;
    game->things[actor] = (Thing){.made = true, .now = {actor, body.x, body.y, 0, 0}};
  }
  obey(game);
  skulk_report reports[MOST_ACTORS];
  skulk_contact contacts[MOST_ACTORS];
  size_t count = 0, touching = 0;
  for (Thing *thing = game->things; thing < game->things + MOST_ACTORS; thing++) {
    if (!thing->made) continue;
    skulk_report *now = &thing->now;
    double share = (1 - quirks->inertia) * (1 + quirks->gain);
    now->vx = now->vx * quirks->inertia + thing->told[quirks->lag].x * share;
    now->vy = now->vy * quirks->inertia + thing->told[quirks->lag].y * share;
    memmove(thing->told + 1, thing->told, sizeof thing->told - sizeof *thing->told);
    now->x += now->vx * seconds;
    now->y += now->vy * seconds;
    if (quirks->floats) now->x = (float)now->x, now->y = (float)now->y;
    if (game->fence != 0 && now->x > game->fence) {
      now->x = game->fence; /* and it goes on claiming its velocity */
      if (game->tells_contacts) contacts[touching++] = (skulk_contact){now->actor, 0, -1, 0};
    }
    reports[count] = *now;
    if (quirks->pixels) reports[count].x = floor(now->x), reports[count].y = floor(now->y);
    count++;
  }
  if (game->frames++ % (quirks->report_gap + 1) == 0)
    assert_ok(game->host, skulk_sync_bodies(world, reports, count, contacts, touching));
}

static void play(Game *game, double seconds) {
  for (int frames = (int)(seconds * 60 / game->quirks.frame); frames > 0; frames--) play_frame(game);
}

static void expect(const Game *game, const char *event) {
  if (!strstr(text_of(&game->host->events), event) || game->host->faults)
    fail_msg("%s: no \"%s\", at %g, %g in:\n%s", game->quirks.name, event, game->things[1].now.x, game->things[1].now.y,
             text_of(&game->host->events));
}

/* Every game must replay with no host. */
static void game_end(Game *game) {
  skulk_replay_options options = {.size = sizeof options};
  skulk_timeline timeline = {.size = sizeof timeline};
  skulk_world *copy;
  assert_ok(game->host, skulk_recording_bytes(game->host->world, &options.data, &options.data_size));
  assert_int_equal(skulk_replay(&options, &copy), SKULK_OK);
  while (skulk_tick(copy) < skulk_tick(game->host->world)) assert_int_equal(skulk_step(copy), SKULK_OK);
  assert_int_equal(skulk_get_timeline(copy, &timeline), SKULK_OK);
  assert_false(timeline.mismatched);
  assert_true(skulk_hash(copy) == skulk_hash(game->host->world));
  skulk_destroy(copy);
  host_free(game->host);
}

#define SAY(move) "local ok, why = " move " self:emit('end', ok and 'arrived' or why)"
#define GOAL "world:spawn('puppet', { name = 'goal', x = 200, y = 90 })"
#define WALL "world:wall { x = 80, y = -40, w = 20, h = 140 }"

TEST(every_move_arrives_and_stops_under_every_engine) {
  static const char *const moves[][2] = {
      {SAY("self:move_to(200, 90, 120)"), ""},
      {SAY("self:move_to(200, 90, 120, { within = 10 })"), ""},
      {SAY("self:navigate_to(200, 90, 120)"), WALL},
      {SAY("self:follow({ { 0, 0 }, { 90, 0 }, { 40, 0 }, { 40, 90 }, { 200, 90 } }, 120)"), ""},
      {SAY("self:steer { arrive = { x = 200, y = 90 }, speed = 120, acceleration = 600 }"), ""},
      {SAY("self:pursue(world:find('goal'), 120)"), GOAL},
      {SAY("self:pursue(world:find('goal'), 120, { navigate = true })"), GOAL WALL},
      {SAY("self:steer { intercept = world:find('goal'), speed = 120 }"), GOAL},
  };
  for (size_t engine = 0; engine < COUNT_OF(engines); engine++) {
    for (size_t move = 0; move < COUNT_OF(moves); move++) {
      Game game = game_of(engines[engine], moves[move][0], moves[move][1]);
      play(&game, 6);
      if (!strstr(text_of(&game.host->events), "arrived")) print_message("%s\n", moves[move][0]);
      expect(&game, "emit a end arrived");
      const skulk_report *now = &game.things[1].now;
      assert_near(hypot(now->x - 200, now->y - 90), 0, engine == 0 && move == 0 ? 1e-9 : 18);
      assert_near(hypot(now->vx, now->vy), 0, 1e-6);
      game_end(&game);
    }
  }
}

TEST(what_only_the_host_knows_of_blocks_and_bumps_once) {
  for (size_t engine = 0; engine < COUNT_OF(engines); engine++) {
    Game game = game_of(engines[engine], SAY("self:move_to(200, 0, 120)"), "");
    game.fence = 50;
    game.tells_contacts = true;
    play(&game, 2);
    expect(&game, "emit a end blocked");
    assert_near(host_mem(game.host, "a", "bumps"), 1, 0);
    assert_near(host_mem(game.host, "a", "nx"), -1, 0);
    assert_near(host_pose(game.host, "a").x, 50, 0);
    game_end(&game);
  }
}

TEST(a_known_wall_bumps_with_no_contacts_but_only_if_it_stops_the_body) {
  for (int stops = 0; stops < 2; stops++) {
    Game game = game_of(engines[0], SAY("self:move_to(200, 0, 120)"), WALL);
    game.fence = stops ? 71.7 : 0;
    play(&game, 2);
    expect(&game, stops ? "blocked" : "arrived");
    assert_near(host_mem(game.host, "a", "bumps"), stops, 0);
    game_end(&game);
  }
}

TEST(a_reported_contact_is_a_touch) {
  Game game = game_of(engines[0], SAY("self:pursue(world:find('goal'), 120)"), GOAL);
  play(&game, 0.5);
  assert_ok(game.host, skulk_sync_bodies(game.host->world, NULL, 0, &(skulk_contact){1, 2, 0, 0}, 1));
  play(&game, 0.05);
  expect(&game, "arrived");
  assert_near(host_mem(game.host, "a", "bumps"), 1, 0);
  game_end(&game);
}

TEST(a_body_that_is_never_reported_stays_and_is_blocked) {
  Game game = game_of(engines[0], SAY("self:move_to(200, 0, 120)"), "");
  size_t count, stops = 0;
  for (int tick = 0; tick < 60; tick++) {
    host_step(game.host, 1);
    const skulk_command *command = skulk_commands(game.host->world, &count);
    stops += count && command->vx == 0;
  }
  expect(&game, "blocked");
  assert_int_equal(stops, 1);
  assert_int_equal(count, 0);
  assert_near(host_pose(game.host, "a").x, 0, 0);
  game_end(&game);
}

TEST(knocks_pauses_time_scales_and_teleports_go_as_they_do_for_skulks_own) {
  static const char *const deeds[] = {
      "self:impulse(300, 0)",
      "self:set_velocity(60, 0) self:wait(0.2) self:impulse(0, 200) self:wait(1) self:set_velocity(0, 0)",
      "self:set_velocity(60, 0) self:pause(0.5) self:wait(0.5) self:set_velocity(0, 0)",
      "self:set_time_scale('slow', 0.5) self:set_velocity(60, 0) self:wait(0.5) self:set_velocity(0, 0)",
      "self:wait(0.1) self:teleport(-300, 40) self:move_to(-250, 40, 100)",
      "self:set_velocity(50, 0) self:set_velocity() self:wait(1) self:set_velocity(0, 0)"};
  for (size_t deed = 0; deed < COUNT_OF(deeds); deed++) {
    Text twin = {0};
    text_add(&twin,
             "world:define('b', { body = { radius = 8, solid = false }, initial = 's', states = { s = function(self) "
             "%s self:wait(99) end } }) world:spawn('b', { name = 'b' })",
             deeds[deed]);
    for (int frame = 1; frame <= 2; frame++) {
      Game game = game_of((Quirks){"plain", .frame = frame}, deeds[deed], text_of(&twin));
      play(&game, 3);
      skulk_pose hosted = host_pose(game.host, "a"), own = host_pose(game.host, "b");
      assert_near(hypot(hosted.x - own.x, hosted.y - own.y), 0, frame == 1 ? 1e-6 : 4);
      assert_true(hypot(own.x, own.y) > 20);
      game_end(&game);
    }
    text_clear(&twin);
  }
}

TEST(gravity_is_the_engines_on_a_free_axis) {
  Game game = game_of(engines[0], "self:set_velocity(30, nil)", "world:gravity(0, 900)");
  host_step(game.host, 2);
  assert_ok(game.host, skulk_sync_bodies(game.host->world, &(skulk_report){1, 1, 2, 30, 77}, 1, NULL, 0));
  host_step(game.host, 1);
  size_t count;
  const skulk_command *command = skulk_commands(game.host->world, &count);
  assert_true(count == 1 && command->vx == 30 && command->vy == 77);
  game_end(&game);
}

#define GATE                                                                                         \
  "world:define('gate', { sensors = { eye = { radius = 2 } }, initial = 's', states = { s = {} },\n" \
  "on = { ['eye.enter'] = function(self) self:emit('seen') end } }) world:spawn('gate', { x = 100, y = 0 })"

TEST(reported_travel_is_sensed_and_a_teleport_is_not) {
  for (int teleports = 0; teleports < 2; teleports++) {
    Game game = game_of(engines[0], "", GATE);
    skulk_world *world = game.host->world;
    host_step(game.host, 2);
    if (teleports) assert_ok(game.host, skulk_teleport(world, 1, 200, 0));
    for (int tick = 0; tick < 6; tick++) {
      /* The engine is slow to hear of it. */
      assert_ok(game.host, skulk_sync_bodies(world, &(skulk_report){1, tick < 2 ? 0 : 200, 0, 0, 0}, 1, NULL, 0));
      host_step(game.host, 1);
    }
    assert_int_equal(text_count(&game.host->events, "seen"), !teleports);
    game_end(&game);
  }
}

TEST(it_carries_parts_and_pushes_skulks_bodies) {
  Game game = game_of(engines[0], "world:find('hat'):attach(self) self:move_to(100, 0, 60)",
                      "world:spawn('puppet', { name = 'hat', y = -30 })\n"
                      "world:spawn('puppet', { name = 'crate', x = 40, params = { type = 'dynamic' } })");
  play(&game, 2);
  assert_near(host_pose(game.host, "hat").x, 100, 1e-6);
  assert_true(host_pose(game.host, "crate").x > 115);
  game_end(&game);
}

TEST(two_that_meet_head_on_go_round_each_other) {
  Game game = game_of(engines[1], "local x = self:position() " SAY("self:navigate_to(200 - x, 0, 80)"),
                      "world:spawn('a', { name = 'b', x = 200 })");
  for (int frame = 0; frame < 300; frame++) {
    play_frame(&game);
    const skulk_report *a = &game.things[1].now, *b = &game.things[2].now;
    assert_true(hypot(a->x - b->x, a->y - b->y) > 15);
  }
  expect(&game, "emit a end arrived");
  expect(&game, "emit b end arrived");
  game_end(&game);
}

TEST(the_bundled_enemies_are_the_hosts_by_their_tag) {
  for (size_t engine = 0; engine < COUNT_OF(engines); engine++) {
    Game game = game_new(engines[engine],
                         "world:spawn('zombie') world:spawn('guard', { name = 'g', y = 900, params = { direction = "
                         "'right' } }) world:route('route1', { { -200, 400 }, { -100, 400 }, { -100, 500 } })\n"
                         "world:spawn('route_mob', { x = -200, y = 400 })\n"
                         "world:spawn('puppet', { y = 60, tags = { 'player' } }) world:spawn('walker', { y = -900 })");
    game.fence = 10;
    game.tells_contacts = true;
    play(&game, 5);
    expect(&game, "emit zombie attack");
    expect(&game, "state g look");
    expect(&game, "emit route_mob arrived");
    assert_true(game.things[1].made && game.things[3].made && !game.things[4].made && !game.things[5].made);
    game_end(&game);
  }
}

TEST(bad_reports_are_refused_whole_and_the_dead_are_passed_over) {
  Game game = game_of(engines[0], "", GOAL " world:spawn('a'):despawn()");
  skulk_world *world = game.host->world;
  uint64_t hash = skulk_hash(world);
  const skulk_report bad[] = {{2, 0, 0, 0, 0}, {1, NAN, 0, 0, 0}, {1, 0, 0, 0, INFINITY}, {9, 0, 0, 0, 0}, {0}};
  for (size_t i = 0; i < COUNT_OF(bad); i++) {
    assert_int_equal(skulk_sync_bodies(world, (skulk_report[]){{1, 5, 5, 0, 0}, bad[i]}, 2, NULL, 0),
                     i < 3 ? SKULK_BAD_ARGUMENT : SKULK_NOT_FOUND);
    if (i == 0) assert_has(skulk_error(world), "actor 2 (puppet) is not the host's");
  }
  assert_int_equal(skulk_sync_bodies(world, NULL, 1, NULL, 0), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_sync_bodies(world, NULL, 0, &(skulk_contact){1, 0, NAN, 0}, 1), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_sync_bodies(world, NULL, 0, &(skulk_contact){1, 1, 1, 0}, 1), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_sync_bodies(world, NULL, 0, &(skulk_contact){1, 9, 1, 0}, 1), SKULK_NOT_FOUND);
  assert_ok(game.host, skulk_sync_bodies(world, &(skulk_report){3, 1, 1, 0, 0}, 1, &(skulk_contact){1, 3, 1, 0}, 1));
  assert_true(skulk_hash(world) == hash);
  skulk_spawn_options hosts = {.size = sizeof hosts, .host = true};
  assert_int_equal(skulk_spawn(world, "walker", &hosts, NULL), SKULK_SCRIPT_ERROR);
  assert_has(skulk_error(world), "it is a walker");
  skulk_actor actor;
  skulk_body body;
  assert_ok(game.host, skulk_spawn(world, "puppet", &hosts, &actor));
  assert_ok(game.host, skulk_host_body(world, actor, &body));
  assert_true(body.radius == 8 && body.kinematic);
  assert_int_equal(skulk_host_body(world, 2, &body), SKULK_NOT_FOUND);
  host_step(game.host, 1);
  game_end(&game);
}

TEST(it_goes_on_the_same_after_a_save_and_a_snapshot) {
  Game game = game_of(engines[7], "self:impulse(0, 90) " SAY("self:navigate_to(200, 90, 120)"), WALL);
  skulk_world *world = game.host->world;
  play(&game, 0.2);
  const Game before = game;
  const void *bytes;
  size_t size;
  skulk_snapshot *snapshot = NULL;
  assert_ok(game.host, skulk_save_bytes(world, &bytes, &size));
  void *save = memcpy(test_malloc(size), bytes, size);
  assert_ok(game.host, skulk_take_snapshot(world, &snapshot));
  play(&game, 1);
  uint64_t hash = skulk_hash(world);
  for (int loads = 0; loads < 2; loads++) {
    assert_ok(game.host, loads ? skulk_load_bytes(world, save, size) : skulk_restore(world, snapshot));
    game = before;
    play(&game, 1);
    assert_true(skulk_hash(world) == hash);
  }
  skulk_free_snapshot(snapshot);
  test_free(save);
  host_free(game.host);
}

TEST(an_edit_gives_a_body_to_the_host_and_takes_it_back) {
  Host *host = host_new(NULL);
  skulk_body body;
  skulk_value facts;
  host_source(host, "e.lua", "return { body = { radius = 4 } }");
  host_scene(host, "world:spawn('e', { name = 'e' }) world:spawn('e', { host = true, y = 99 })");
  host_source(host, "e.lua", "return { body = { radius = 5, type = 'host' } }");
  assert_ok(host, skulk_move(host->world, 1, 3, 0));
  host_step(host, 1);
  assert_ok(host, skulk_inspect_actor(host->world, 1, &facts));
  assert_true(skulk_field(skulk_field(skulk_field(&facts, "body"), "host"), "reported")->as.boolean);
  host_source(host, "e.lua", "return { body = { radius = 6 } }");
  assert_ok(host, skulk_sync_bodies(host->world, &(skulk_report){1, 50, 0, 0, 0}, 1, NULL, 0));
  assert_near(host_pose(host, "e").x, 3, 0);
  assert_int_equal(skulk_host_body(host->world, 1, &body), SKULK_NOT_FOUND);
  assert_ok(host, skulk_host_body(host->world, 2, &body));
  assert_near(body.radius, 6, 0);
  host_step(host, 1);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_move_arrives_and_stops_under_every_engine),
      cmocka_unit_test(what_only_the_host_knows_of_blocks_and_bumps_once),
      cmocka_unit_test(a_known_wall_bumps_with_no_contacts_but_only_if_it_stops_the_body),
      cmocka_unit_test(a_reported_contact_is_a_touch),
      cmocka_unit_test(a_body_that_is_never_reported_stays_and_is_blocked),
      cmocka_unit_test(knocks_pauses_time_scales_and_teleports_go_as_they_do_for_skulks_own),
      cmocka_unit_test(gravity_is_the_engines_on_a_free_axis),
      cmocka_unit_test(reported_travel_is_sensed_and_a_teleport_is_not),
      cmocka_unit_test(it_carries_parts_and_pushes_skulks_bodies),
      cmocka_unit_test(two_that_meet_head_on_go_round_each_other),
      cmocka_unit_test(the_bundled_enemies_are_the_hosts_by_their_tag),
      cmocka_unit_test(bad_reports_are_refused_whole_and_the_dead_are_passed_over),
      cmocka_unit_test(it_goes_on_the_same_after_a_save_and_a_snapshot),
      cmocka_unit_test(an_edit_gives_a_body_to_the_host_and_takes_it_back),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
