/* <skulk/record.h> */
#include <skulk/map.h>
#include <skulk/record.h>
#include <skulk/save.h>
#include <unistd.h>

#include "harness.h"

/* ---- A game whose files are in memory, and whose host uses every call that is recorded ---- */

#define WALKER(speed)                                                                                 \
  "return { params = { gait = 1 }, body = { radius = 4 }, initial = 'walk', states = {\n"             \
  "  walk = { on = { shove = function(self, arg) self.mem.shoved = arg end }, run = function(self)\n" \
  "    while true do\n"                                                                               \
  "      self.mem.roll = world:call('roll')\n"                                                        \
  "      self.mem.refusal = select(2, pcall(world.call, world, 'refuse'))\n"                          \
  "      self:set_velocity(" speed                                                                    \
  " * self.params.gait + world:input('wind') + self.mem.roll.n, self:random(-9, 9))\n"                \
  "      self.mem.marks = #world:markers('mark')\n"                                                   \
  "      self.mem.waved = select(2, self:perform('wave'))\n"                                          \
  "    end end } } }"

typedef struct Game {
  Host host; /* first, since the harness's callbacks share `user` */
  const char *walker, *scene;
  int rolls;
} Game;

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
  const Game *game = user;
  const char *text =
      strstr(path, "/walker.lua")  ? game->walker
      : strstr(path, "/scene.lua") ? game->scene
      : strcmp(path, "room.tmx") == 0
          ? "<map orientation='orthogonal' width='4' height='4' tilewidth='8' tileheight='8'><objectgroup>"
            "<object id='1' class='walker' x='900' y='9'><point/></object></objectgroup></map>"
          : NULL;
  *data = text;
  *size = text ? strlen(text) : 0;
  return text;
}

static void roll(const skulk_call *call) {
  const skulk_entry entry = {skulk_string("n"), skulk_integer(++((Game *)call->user)->rolls % 7)};
  skulk_value table = skulk_table(&entry, 1);
  skulk_return(call, &table);
}

static void refuse(const skulk_call *call) { skulk_raise(call, ((Game *)call->user)->rolls % 2 ? "odd" : "even"); }

static skulk_options options_of(Game *game) {
  skulk_options options = host_options(&game->host);
  options.read_file = read_file;
  options.seed = 41;
  options.tick_rate = 20;
  return options;
}

static Game *game_blank(void) {
  Game *game = calloc(1, sizeof *game);
  game->walker = WALKER("30");
  game->scene = "world:spawn('walker', { name = 'first' }) world:spawn('puppet', { name = 'player', y = 60 })";
  return game;
}

static skulk_status game_start(Game *game, const skulk_record_options *recording) {
  skulk_options options = options_of(game);
  skulk_status status = skulk_create(&options, &game->host.world);
  skulk_world *world = game->host.world;
  if (status) return status;
  skulk_add_path(world, "scripts");
  skulk_set_input(world, "wind", -0.5);
  skulk_register_function(world, "roll", roll, game);
  skulk_set_source(world, "extra.lua", "return {}", 9);
  status = skulk_record(world, recording);
  skulk_register_function(world, "refuse", refuse, game);
  skulk_register_action(world, "wave");
  return status ? status : skulk_load_scene(world, "level/scene.lua");
}

static Game *game_new(const skulk_record_options *recording) {
  Game *game = game_blank();
  assert_ok(&game->host, game_start(game, recording));
  return game;
}

#define WHEEL "return { body = { radius = 5, rotation = true } }"

static void meddle(skulk_world *world, int64_t tick) {
  const skulk_point line[] = {{0, 0}, {40, 0}, {0, 40}};
  const skulk_entry gait = {skulk_string("gait"), skulk_number(-2)};
  const skulk_value params = skulk_table(&gait, 1), number = skulk_integer(tick);
  const skulk_spawn_options spawn = {sizeof spawn, 5, 30, "second", &params, (const char *[]){"a", "b"}, 2, false};
  skulk_wall_options wall = {sizeof wall, .x = 14, .y = -20, .w = 4, .h = 40};
  skulk_value facts;
  switch (tick) {
    case 2: skulk_spawn(world, "walker", &spawn, NULL); break;
    case 3: skulk_add_wall(world, &wall, NULL); break;
    case 4: skulk_spawn(world, "nobody", NULL, NULL); break;
    case 5: skulk_send(world, 1, "shove", &params); break;
    case 6: skulk_broadcast(world, "shove", &number); break;
    case 7: skulk_add_marker(world, "mark", 1, 2, &params); break;
    case 8: skulk_add_route(world, "way", line, 3); break;
    case 9: skulk_set_grid(world, 8, (const char *[]){"", "  #"}, 2); break;
    case 10: skulk_set_gravity(world, 0, 3); break;
    case 11: skulk_remove_wall(world, 1); break;
    case 12: skulk_teleport(world, 1, -50, 0); break;
    case 13: skulk_impulse(world, 1, 100, -0.0); break;
    case 14: skulk_set_velocity(world, 3, 1, 2); break;
    case 15: skulk_face(world, 1, 2); break;
    case 16: skulk_set_mem(world, 0, "score", &number); break;
    case 17: skulk_load_map(world, "room.tmx", NULL, NULL); break;
    case 18: skulk_describe_map(world, "room.tmx", NULL, &facts); break;
    case 19: skulk_inspect_type(world, "extra", &facts); break;
    case 20: skulk_check(world, "level/scene.lua"); break;
    case 21: skulk_add_route(world, "bad", line, SIZE_MAX); break;
    case 22: skulk_set_mem(world, 1, NULL, &(skulk_value){.type = SKULK_TABLE, .length = 1}); break;
    case 23: skulk_despawn(world, 3); break;
    case 24:
      wall = (skulk_wall_options){sizeof wall, .x = -30, .y = -20, .points = line, .point_count = 3};
      skulk_add_wall(world, &wall, NULL);
      break;
    case 25:
      skulk_set_source(world, "wheel.lua", WHEEL, strlen(WHEEL));
      skulk_spawn(world, "wheel", &(skulk_spawn_options){.size = sizeof spawn, .x = -200, .name = "wheel"}, NULL);
      skulk_impulse_at(world, skulk_find(world, "wheel"), 1, 2, -197, 4);
      break;
    case 27: skulk_set_angular_velocity(world, skulk_find(world, "wheel"), 3); break;
    default: break;
  }
  skulk_move(world, 2, (double)tick, 60);
  if (tick % 9 == 0) skulk_set_input(world, "wind", (double)tick);
  size_t count;
  const skulk_event *events = skulk_events(world, &count);
  for (size_t i = 0; i < count; i++) {
    if (events[i].kind == SKULK_EVENT_ACTION) skulk_finish_action(world, events[i].action, &number);
  }
}

enum { TICKS = 60 };

/* `hashes` is given the hash after each tick, by tick; it may be null. */
static void play(Game *game, int ticks, uint64_t *hashes) {
  for (int i = 0; i < ticks; i++) {
    meddle(game->host.world, skulk_tick(game->host.world));
    host_step(&game->host, 1);
    if (hashes) hashes[skulk_tick(game->host.world)] = skulk_hash(game->host.world);
  }
  assert_int_equal(game->host.faults, 0);
}

static skulk_timeline timeline_of(const Host *host) {
  skulk_timeline timeline = {.size = sizeof timeline};
  assert_int_equal(skulk_get_timeline(host->world, &timeline), SKULK_OK);
  return timeline;
}

typedef struct Bytes {
  uint8_t *data;
  size_t size;
} Bytes;

static Bytes bytes_of(Host *host) {
  const void *data;
  Bytes bytes;
  assert_ok(host, skulk_recording_bytes(host->world, &data, &bytes.size));
  bytes.data = memcpy(malloc(bytes.size + 1), data, bytes.size);
  return bytes;
}

static skulk_status open_bytes(Host *host, Bytes bytes) {
  skulk_options options = host_options(host);
  return skulk_replay(&(skulk_replay_options){sizeof(skulk_replay_options), .data = bytes.data, .data_size = bytes.size,
                                              .world = &options},
                      &host->world);
}

/* Its recording, played with no files and no host, gives the same world. */
static void assert_replays(Host *recorded) {
  Bytes bytes = bytes_of(recorded);
  Host *host = calloc(1, sizeof *host);
  assert_int_equal(open_bytes(host, bytes), SKULK_OK);
  while (timeline_of(host).replaying) host_step(host, 1);
  assert_false(timeline_of(host).mismatched);
  assert_int_equal(timeline_of(host).position, timeline_of(recorded).position);
  assert_int_equal(skulk_hash(host->world), skulk_hash(recorded->world));
  host_free(host);
  free(bytes.data);
}

/* Leaves room for the entries alone, so that a seek has to play every tick. */
static void drop_keyframes(Host *host) {
  assert_ok(host, skulk_record(host->world, &(skulk_record_options){sizeof(skulk_record_options), .max_bytes = 50000}));
}

static Bytes read_whole(const char *path) {
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  Bytes bytes = {malloc(1 << 20), 0};
  bytes.size = fread(bytes.data, 1, 1 << 20, file);
  assert_int_equal(fclose(file), 0);
  return bytes;
}

static const char *scratch_file(char path[64]) {
  (void)snprintf(path, 64, "record_test_%ld.skrec", (long)getpid());
  return path;
}

/* ---- Tests ---- */

TEST(a_replay_needs_no_files_and_no_host) {
  Game *game = game_new(NULL);
  uint64_t hashes[TICKS + 1];
  play(game, TICKS / 2, hashes);
  game->walker = "return {";
  assert_int_equal(skulk_reload(game->host.world), SKULK_SCRIPT_ERROR);
  game->walker = WALKER("-45");
  assert_ok(&game->host, skulk_reload(game->host.world));
  play(game, TICKS / 2, hashes);
  assert_true(skulk_alive(game->host.world, 4) && game->rolls > TICKS / 2);

  Bytes bytes = bytes_of(&game->host);
  Host *host = calloc(1, sizeof *host);
  assert_int_equal(open_bytes(host, bytes), SKULK_OK);
  assert_int_equal(timeline_of(host).length, TICKS);
  assert_string_equal(timeline_of(host).version, SKULK_VERSION);
  for (int tick = 1; tick <= TICKS; tick++) {
    assert_true(timeline_of(host).replaying);
    host_step(host, 1);
    assert_int_equal(skulk_hash(host->world), hashes[tick]);
  }
  skulk_timeline timeline = timeline_of(host);
  assert_false(timeline.replaying || timeline.mismatched || timeline.cut || timeline.edited);
  assert_string_equal(text_of(&host->events), text_of(&game->host.events));
  assert_string_equal(text_of(&host->log), text_of(&game->host.log));
  host_step(host, 5); /* live now, and with the last results in place of the host's functions */
  assert_int_equal(host->faults, 0);
  assert_replays(host);
  host_free(host);
  host_free(&game->host);
  free(bytes.data);
}

TEST(seeking_finds_every_tick_as_it_was) {
  Game *game = game_new(NULL);
  Host *host = &game->host;
  uint64_t hashes[TICKS + 1] = {0}, dice = 7;
  play(game, TICKS, hashes);
  int rolls = game->rolls;
  text_clear(&host->log);
  for (int i = 0; i < 40; i++) {
    int64_t position = 1 + (int64_t)dice_roll(&dice, TICKS);
    assert_ok(host, skulk_seek(host->world, position, 0));
    assert_int_equal(skulk_tick(host->world), position);
    assert_int_equal(skulk_hash(host->world), hashes[position]);
  }
  assert_ok(host, skulk_seek(host->world, 0, 0));
  assert_int_equal(skulk_find(host->world, "first"), 1);
  drop_keyframes(host);
  int slices = 0;
  for (; timeline_of(host).position < TICKS; slices++) assert_ok(host, skulk_seek(host->world, TICKS, 1e-12));
  assert_int_equal(slices, TICKS);
  assert_int_equal(game->rolls, rolls);
  assert_false(timeline_of(host).replaying || timeline_of(host).mismatched);
  assert_int_equal(skulk_seek(host->world, TICKS + 1, 0), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_seek(host->world, 1, NAN), SKULK_BAD_ARGUMENT);
  assert_string_equal(text_of(&host->log), "");
  host_free(host);
}

TEST(an_edit_in_the_past_meets_the_recorded_input) {
  char path[64];
  Game *game = game_new(&(skulk_record_options){sizeof(skulk_record_options), scratch_file(path), true, 0});
  Host *host = &game->host;
  uint64_t hashes[TICKS + 1];
  play(game, TICKS, hashes);
  game->walker = WALKER("-45");
  assert_ok(host, skulk_seek(host->world, 30, 0));
  assert_ok(host, skulk_watch(host->world));
  assert_int_equal(skulk_hash(host->world), hashes[30]);
  assert_int_equal(skulk_set_input(host->world, "wind", 1), SKULK_BUSY);
  assert_false(timeline_of(host).edited);
  text_clear(&host->events);
  host_step(host, 10);
  assert_has(text_of(&host->events), "reload level/walker.lua");
  assert_true(timeline_of(host).edited);
  assert_int_equal(timeline_of(host).length, TICKS);
  assert_near(host_pose(host, "player").x, 39, 1e-9);
  uint64_t edited = skulk_hash(host->world);
  assert_int_not_equal(edited, hashes[40]);

  assert_ok(host, skulk_seek(host->world, 30, 0));
  assert_int_equal(skulk_hash(host->world), hashes[30]);
  assert_ok(host, skulk_seek(host->world, 40, 0));
  assert_int_equal(skulk_hash(host->world), edited);
  skulk_record_options elsewhere = {.size = sizeof elsewhere, .path = "no/such/folder/a.skrec"};
  assert_int_equal(skulk_record(host->world, &elsewhere), SKULK_IO_ERROR); /* and the first file goes on */
  assert_ok(host, skulk_advance(host->world, 0.25));
  assert_ok(host, skulk_seek(host->world, TICKS, 0));
  assert_false(timeline_of(host).replaying);
  play(game, 5, NULL);
  assert_replays(host);

  uint64_t last = skulk_hash(host->world);
  host_free(host);
  host = calloc(1, sizeof *host);
  Bytes file = read_whole(path);
  assert_int_equal(open_bytes(host, file), SKULK_OK);
  assert_ok(host, skulk_seek(host->world, TICKS + 5, 0));
  assert_int_equal(skulk_hash(host->world), last);
  assert_false(timeline_of(host).mismatched || timeline_of(host).cut);
  host_free(host);
  free(file.data);
  unlink(path);
}

TEST(going_live_forgets_the_input_and_keeps_the_functions) {
  Game *game = game_new(NULL);
  Host *host = &game->host;
  play(game, 30, NULL);
  assert_ok(host, skulk_register_function(host->world, "late", roll, game));
  play(game, 5, NULL);
  assert_ok(host, skulk_seek(host->world, 10, 0));
  assert_ok(host, skulk_go_live(host->world));
  assert_int_equal(timeline_of(host).length, 10);
  host_source(host, "caller.lua",
              "return { initial = 'a', states = { a = function() world.mem.n = world:call('late').n + 1 end } }");
  assert_ok(host, skulk_spawn(host->world, "caller", NULL, NULL));
  host_step(host, 3);
  assert_near(host_pose(host, "player").x, 9, 1e-9);
  assert_true(host_mem(host, NULL, "n") > 0);
  assert_replays(host);

  assert_ok(host, skulk_seek(host->world, 4, 0));
  assert_ok(host, skulk_load_scene(host->world, "level/scene.lua"));
  play(game, 3, NULL);
  assert_int_equal(timeline_of(host).length, 7);
  assert_replays(host);
  host_free(host);
}

TEST(seeking_crosses_saves_and_passes_over_earlier_scenes) {
  Host *other = host_new(&(skulk_options){.seed = 99, .tick_rate = 20});
  host_source(other, "level/scene.lua", "");
  assert_ok(other, skulk_load_scene(other->world, "level/scene.lua"));
  Game *game = game_new(NULL);
  Host *host = &game->host;
  uint64_t hashes[TICKS + 1];
  const void *save;
  size_t size;
  for (int position = 1; position <= TICKS; position++) {
    if (position == 8) assert_ok(host, skulk_save_bytes(host->world, &save, &size));
    if (position == 15) assert_ok(host, skulk_load_bytes(host->world, save, size));
    if (position == 20) assert_int_equal(skulk_load_bytes(host->world, save, size - 1), SKULK_BAD_FILE);
    if (position == 29) assert_ok(other, skulk_save_bytes(other->world, &save, &size));
    if (position == 29) assert_ok(host, skulk_load_bytes(host->world, save, size)); /* with another seed */
    if (position == 30) game->walker = WALKER("-45");
    if (position == 31) assert_ok(host, skulk_load_scene(host->world, "level/scene.lua"));
    play(game, 1, NULL);
    hashes[position] = skulk_hash(host->world);
  }
  assert_replays(host);
  for (int position = TICKS; position > 0; position--) {
    assert_ok(host, skulk_seek(host->world, position, 0));
    assert_int_equal(skulk_hash(host->world), hashes[position]);
  }
  assert_ok(host, skulk_seek(host->world, TICKS, 0));
  drop_keyframes(host);
  assert_ok(host, skulk_seek(host->world, 50, 1e-12));
  assert_int_equal(timeline_of(host).position, 31);
  assert_false(timeline_of(host).mismatched);
  host_free(host);
  host_free(other);
}

TEST(other_scripts_meet_a_recorded_restart) {
  Game *game = game_new(NULL);
  play(game, 10, NULL);
  game->scene = "world:spawn('walker', { name = 'first', x = 3 }) world:spawn('puppet', { name = 'player' })";
  assert_ok(&game->host, skulk_reload(game->host.world));
  play(game, 10, NULL);
  Bytes bytes = bytes_of(&game->host);

  Game *other = game_blank();
  other->scene = game->scene;
  skulk_options options = options_of(other);
  skulk_replay_options replay = {sizeof replay, NULL, bytes.data, bytes.size, &options, "new", false};
  assert_int_equal(skulk_replay(&replay, &other->host.world), SKULK_OK);
  assert_true(timeline_of(&other->host).edited && timeline_of(&other->host).scripts_used);
  host_step(&other->host, 20);
  assert_int_equal(skulk_hash(other->host.world), skulk_hash(game->host.world));
  skulk_destroy(other->host.world);
  other->walker = "return {";
  assert_int_equal(skulk_replay(&replay, &other->host.world), SKULK_SCRIPT_ERROR);
  assert_has(text_of(&other->host.log), "walker.lua:1");
  host_free(&other->host);
  host_free(&game->host);
  free(bytes.data);
}

TEST(a_recording_must_start_in_time_and_may_outgrow_memory) {
  Host *host = host_new(NULL);
  assert_false(timeline_of(host).recording);
  assert_int_equal(skulk_seek(host->world, 0, 0), SKULK_BAD_ARGUMENT);
  skulk_record_options options = {sizeof options, "no/such/folder/a.skrec", false, 500};
  assert_int_equal(skulk_record(host->world, &options), SKULK_IO_ERROR);
  options.path = NULL;
  assert_ok(host, skulk_record(host->world, &options));
  host_step(host, 600);
  assert_int_equal(text_count(&host->log, "can no longer be rewound"), 1);
  assert_int_equal(skulk_seek(host->world, 0, 0), SKULK_BAD_ARGUMENT);
  size_t bytes = host->bytes;
  host_step(host, 6000);
  assert_true(host->bytes < bytes + 30000); /* those ticks made four times as much */
  assert_ok(host, skulk_stop_recording(host->world));
  assert_int_equal(skulk_record(host->world, NULL), SKULK_BAD_ARGUMENT);
  assert_has(skulk_error(host->world), "must start before");
  host_free(host);
}

TEST(every_cut_plays_or_is_refused_and_every_flip_is_refused) {
  char path[64];
  Game *game = game_new(&(skulk_record_options){sizeof(skulk_record_options), scratch_file(path), false, 0});
  play(game, 45, NULL);
  host_free(&game->host);
  Bytes file = read_whole(path);
  unlink(path);
  Host *host = calloc(1, sizeof *host);
  int64_t longest = -1;
  for (size_t size = 0; size <= file.size; size++) {
    text_clear(&host->log);
    skulk_status status = open_bytes(host, (Bytes){file.data, size});
    assert_int_equal(status, longest < 0 && status ? SKULK_BAD_FILE : SKULK_OK);
    if (status) continue;
    skulk_timeline timeline = timeline_of(host);
    assert_int_equal(timeline.cut, size < file.size);
    assert_true(timeline.length >= longest && timeline.length <= (longest < 0 ? 0 : longest + 20));
    if (timeline.length > longest) assert_ok(host, skulk_seek(host->world, timeline.length, 0));
    assert_false(timeline_of(host).mismatched);
    longest = timeline.length;
    skulk_destroy(host->world);
  }
  assert_int_equal(longest, 45);
  for (size_t at = 0; at < file.size; at++) {
    text_clear(&host->log);
    file.data[at] ^= (uint8_t)(1U << at % 8);
    assert_int_equal(open_bytes(host, file), SKULK_BAD_FILE);
    assert_has(text_of(&host->log), at < 8 ? "not a Skulk recording" : at >= 12 ? "corrupt" : "newer release");
    file.data[at] ^= (uint8_t)(1U << at % 8);
  }
  file.data[file.size++] = 1;
  assert_int_equal(open_bytes(host, file), SKULK_BAD_FILE);
  host_free(host);
  free(file.data);
}

/* Hashes hold for one build, so this asks only for what the recorded host decided. */
TEST(the_sample_of_format_1_still_plays) {
  Bytes file = read_whole(SKULK_SOURCE_DIR "/tests/samples/format-1.skrec");
  Host *host = calloc(1, sizeof *host);
  assert_int_equal(open_bytes(host, file), SKULK_OK);
  assert_int_equal(timeline_of(host).length, 60);
  assert_false(timeline_of(host).cut);
  assert_near(skulk_dt(host->world), 0.05, 0);
  host_step(host, 60);
  assert_int_equal(host->faults, 0);
  assert_has(text_of(&host->events), "despawn second");
  assert_has(text_of(&host->events), "reload level/walker.lua");
  assert_near(host_pose(host, "player").x, 59, 1e-9);
  assert_near(host_mem(host, NULL, "score"), 16, 0);
  assert_near(host_mem(host, "first", "shoved"), 6, 0);
  assert_near(host_mem(host, "first", "marks"), 1, 0);
  assert_near(host_mem(host, "first", "waved"), 59, 1);
  host_free(host);
  free(file.data);
}

static skulk_status record_and_rewind(Game *game, Bytes *bytes) {
  skulk_status status = game_start(game, NULL);
  skulk_world *world = game->host.world;
  for (int tick = 0; tick < 8 && !status; tick++) {
    meddle(world, tick);
    status = skulk_step(world);
  }
  game->walker = WALKER("1");
  if (!status) status = skulk_seek(world, 3, 0);
  if (!status) status = skulk_step(world);
  if (!status) status = skulk_go_live(world);
  const void *data;
  if (!status) status = skulk_recording_bytes(world, &data, &bytes->size);
  if (!status) bytes->data = memcpy(malloc(bytes->size), data, bytes->size);
  return status;
}

TEST(any_allocation_may_fail) {
  Bytes bytes = {0};
  /* Under a sanitizer each of Lua's thousands of objects is an allocation, so a stride keeps this quick. */
  for (size_t refuse = 1; !bytes.data; refuse += 1 + refuse / 400) {
    Game *game = game_blank();
    game->host.refuse_at = refuse;
    skulk_status status = record_and_rewind(game, &bytes);
    assert_int_equal(status, game->host.allocations >= refuse ? SKULK_OUT_OF_MEMORY : SKULK_OK);
    host_free(&game->host);
  }
  skulk_status status = SKULK_OUT_OF_MEMORY;
  for (size_t refuse = 1; status; refuse += 1 + refuse / 400) {
    Host *host = calloc(1, sizeof *host);
    host->refuse_at = refuse;
    status = open_bytes(host, bytes);
    if (!status) status = skulk_seek(host->world, 4, 0);
    assert_int_equal(status, host->allocations >= refuse ? SKULK_OUT_OF_MEMORY : SKULK_OK);
    host_free(host);
  }
  free(bytes.data);
}

TEST(a_state_that_the_host_sets_is_replayed) {
  Host *host = host_new(NULL);
  assert_ok(host, skulk_record(host->world, NULL));
  host_scene(host,
             "world:define('boss', { initial = 'calm', states = { calm = {}, fight = { initial = 'a', states = {\n"
             "  a = {}, b = function(self, power) self.mem.power = power end } } } })\n"
             "world:spawn('boss', { name = 'boss' })");
  host_step(host, 2);
  const skulk_value power = skulk_integer(7);
  assert_int_not_equal(skulk_set_state(host->world, 1, "b", NULL), SKULK_OK);
  assert_has(skulk_error(host->world), "did you mean 'fight.b'?");
  assert_int_equal(skulk_set_state(host->world, 9, "calm", NULL), SKULK_NOT_FOUND);
  assert_int_equal(skulk_set_state(host->world, 1, NULL, NULL), SKULK_BAD_ARGUMENT);
  assert_ok(host, skulk_set_state(host->world, 1, "fight.b", &power));
  assert_string_equal(host_pose(host, "boss").state, "calm");
  host_step(host, 2);

  Host *replay = calloc(1, sizeof *replay);
  Bytes bytes = bytes_of(host);
  assert_int_equal(open_bytes(replay, bytes), SKULK_OK);
  host_step(replay, 2);
  assert_string_equal(host_pose(replay, "boss").state, "calm");
  assert_int_equal(skulk_set_state(replay->world, 1, "fight", NULL), SKULK_BUSY);
  host_step(replay, 2);
  assert_string_equal(host_pose(replay, "boss").state, "fight.b");
  assert_near(host_mem(replay, "boss", "power"), 7, 0);
  assert_true(skulk_hash(replay->world) == skulk_hash(host->world) && !timeline_of(replay).mismatched);
  free(bytes.data);
  host_free(replay);
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_replay_needs_no_files_and_no_host),
      cmocka_unit_test(a_state_that_the_host_sets_is_replayed),
      cmocka_unit_test(seeking_finds_every_tick_as_it_was),
      cmocka_unit_test(an_edit_in_the_past_meets_the_recorded_input),
      cmocka_unit_test(going_live_forgets_the_input_and_keeps_the_functions),
      cmocka_unit_test(seeking_crosses_saves_and_passes_over_earlier_scenes),
      cmocka_unit_test(other_scripts_meet_a_recorded_restart),
      cmocka_unit_test(a_recording_must_start_in_time_and_may_outgrow_memory),
      cmocka_unit_test(every_cut_plays_or_is_refused_and_every_flip_is_refused),
      cmocka_unit_test(the_sample_of_format_1_still_plays),
      cmocka_unit_test(any_allocation_may_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
