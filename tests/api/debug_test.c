/* A host that offers a debugger on a stream of its own. */
#include <skulk/debug.h>
#include <skulk/record.h>

#include "harness.h"

#define ROLLER                                                                \
  "world:define('roller', { initial = 'go', states = { go = function(self)\n" \
  "  for turn = 1, 1000 do\n"                                                 \
  "    local roll = world:call('roll')\n"                                     \
  "    self.mem.sum = (self.mem.sum or 0) + roll + world:call('roll')\n"      \
  "    self:emit('sum', self.mem.sum) print(turn)\n"                          \
  "    self:wait_tick()\n"                                                    \
  "  end\n"                                                                   \
  "end } })\n"                                                                \
  "world:spawn('roller', { name = 'r' })\n"

#define BREAK_AT(line, condition)                                                                           \
  "\"setBreakpoints\",\"arguments\":{\"source\":{\"path\":\"scene.lua\"},\"breakpoints\":[{\"line\":" #line \
  ",\"condition\":\"" condition "\"}]}"
#define TYPE(code) "\"evaluate\",\"arguments\":{\"context\":\"repl\",\"expression\":\"" code "\"}"

/* A request, to be sent once there have been so many stops. */
typedef struct Cue {
  size_t stops;
  const char *request;
} Cue;

typedef struct Game {
  Host *host;
  skulk_debugger *debugger;
  const Cue *cue;
  Text heard;
  int rolls, idles;
} Game;

static ptrdiff_t read_cue(void *user, void *bytes, size_t size, double seconds) {
  Game *game = user;
  if (!game->cue->request) return seconds > 0 ? -1 : 0;
  if (text_count(&game->heard, "\"stopped\"") < game->cue->stops) return seconds > 0 ? -1 : 0;
  if (seconds > 0 && !game->idles) return 0;
  char body[512];
  int length = snprintf(body, sizeof body, "{\"seq\":1,\"type\":\"request\",\"command\":%s}", game->cue++->request);
  return snprintf(bytes, size, "Content-Length: %d\r\n\r\n%s", length, body);
}

static bool write_down(void *user, const void *bytes, size_t size) {
  text_add(&((Game *)user)->heard, "%.*s\n", (int)size, (const char *)bytes);
  return true;
}

static bool draw(void *user) {
  Game *game = user;
  size_t count;
  skulk_poses(game->host->world, NULL, &count);
  assert_int_not_equal(skulk_step(game->host->world), SKULK_OK);
  assert_int_equal(skulk_debugger_attach(game->debugger, NULL), SKULK_BUSY);
  game->idles++;
  return true;
}

static void roll(const skulk_call *call) {
  skulk_value result = skulk_integer(++((Game *)call->user)->rolls);
  skulk_return(call, &result);
}

/* With `late`, the scene is loaded before the debugger comes. */
static void begin(Game *game, const Cue *cues, bool late) {
  *game = (Game){.host = host_new(NULL), .cue = cues};
  skulk_debugger_options options = {sizeof options, game, read_cue, write_down, draw, NULL, NULL};
  assert_int_equal(skulk_debugger_create(&options, &game->debugger), SKULK_OK);
  assert_ok(game->host, skulk_register_function(game->host->world, "roll", roll, game));
  if (late) host_scene(game->host, ROLLER);
  assert_ok(game->host, skulk_debugger_attach(game->debugger, game->host->world));
  if (!late) host_scene(game->host, ROLLER);
  assert_int_equal(skulk_debugger_poll(game->debugger, 0), SKULK_DEBUG_START);
}

static void play(Game *game, int ticks) {
  for (int tick = 1; tick <= ticks; tick++) {
    skulk_debugger_poll(game->debugger, 0);
    assert_ok(game->host, skulk_set_input(game->host->world, "tick", tick));
    host_step(game->host, 1);
    assert_int_equal(skulk_tick(game->host->world), tick);
  }
}

static void end(Game *game) {
  assert_null(game->cue->request);
  host_free(game->host);
  skulk_debugger_destroy(game->debugger);
  text_clear(&game->heard);
}

#define OPENING(...) \
  {0, __VA_ARGS__}, {0, "\"attach\""}, { 0, "\"configurationDone\"" }

static void assert_replays(Game *game) {
  skulk_replay_options options = {.size = sizeof options};
  assert_ok(game->host, skulk_recording_bytes(game->host->world, &options.data, &options.data_size));
  skulk_world *replay;
  assert_int_equal(skulk_replay(&options, &replay), SKULK_OK);
  for (int64_t position = 1; position <= 3; position += 2) {
    assert_int_equal(skulk_seek(replay, position, 0), SKULK_OK);
    assert_int_equal(skulk_seek(replay, skulk_tick(game->host->world), 0), SKULK_OK);
    skulk_timeline timeline = {.size = sizeof timeline};
    skulk_get_timeline(replay, &timeline);
    assert_false(timeline.mismatched);
    assert_int_equal(skulk_hash(replay), skulk_hash(game->host->world));
  }
  skulk_destroy(replay);
}

TEST(the_host_never_sees_the_past) {
  Game plain, game;
  begin(&plain, (const Cue[]){OPENING("\"threads\""), {0}}, false);
  play(&plain, 200);
  const Cue cues[] = {OPENING(BREAK_AT(4, "turn == 150")),
                      {1, BREAK_AT(4, "turn == 2")},
                      {1, "\"reverseContinue\""},
                      {2, TYPE("roll, world:input('tick')")},
                      {2, TYPE("world:call('roll')")},
                      {2, "\"continue\""},
                      {0}};
  begin(&game, cues, false);
  play(&game, 200);
  assert_has(text_of(&game.heard), "\"result\":\"3, 2.0\"");
  assert_has(text_of(&game.heard), "could not be undone");
  assert_true(game.idles > 0);
  assert_int_equal(game.rolls, plain.rolls);
  assert_string_equal(text_of(&game.host->events), text_of(&plain.host->events));
  assert_string_equal(text_of(&game.host->log), text_of(&plain.host->log));
  assert_int_equal(skulk_hash(game.host->world), skulk_hash(plain.host->world));
  assert_replays(&game);
  end(&plain);
  end(&game);
}

TEST(a_change_in_the_past_keeps_the_hosts_answers) {
  Game game;
  const Cue cues[] = {OPENING(BREAK_AT(4, "turn == 4")), {1, BREAK_AT(4, "turn == 2")}, {1, "\"reverseContinue\""},
                      {2, TYPE("roll = roll + 1000")},   {2, "\"continue\""},           {0}};
  begin(&game, cues, false);
  play(&game, 5);
  assert_int_equal(game.rolls, 10);
  assert_int_equal(host_mem(game.host, "r", "sum"), 1055);
  assert_int_equal(text_count(&game.host->events, "emit"), 5);
  assert_has(text_of(&game.host->events), "sum 21\nemit r sum 1036\n");
  assert_replays(&game);
  end(&game);
}

TEST(with_no_recording_it_only_goes_forwards) {
  Game game;
  const Cue cues[] = {OPENING(BREAK_AT(4, "turn == 2")),
                      {1, "\"reverseContinue\""},
                      {1, TYPE("roll = 100")},
                      {1, "\"disconnect\""},
                      {0}};
  begin(&game, cues, true);
  play(&game, 3);
  assert_has(text_of(&game.heard), "no seekable recording");
  assert_int_equal(host_mem(game.host, "r", "sum"), 118);
  assert_int_equal(skulk_debugger_poll(game.debugger, 0), SKULK_DEBUG_CLOSED);
  end(&game);
}

TEST(a_game_that_runs_no_ticks_can_be_paused_and_rewound) {
  Game game;
  begin(&game, (const Cue[]){OPENING("\"threads\""), {0}}, false);
  play(&game, 3);
  uint64_t hash = skulk_hash(game.host->world);
  const Cue cues[] = {{0, "\"pause\""},
                      {1, TYPE("turn = 0")},
                      {1, BREAK_AT(4, "turn == 2")},
                      {1, "\"reverseContinue\""},
                      {2, TYPE("turn * 111")},
                      {2, "\"continue\""},
                      {0}};
  for (game.cue = cues; game.cue->request;) assert_int_equal(skulk_debugger_poll(game.debugger, 0), SKULK_DEBUG_RUN);
  assert_has(text_of(&game.heard), "take a step first");
  assert_has(text_of(&game.heard), "\"result\":\"222\"");
  assert_int_equal(skulk_hash(game.host->world), hash);
  end(&game);
}

TEST(a_rewrite_between_ticks_repeats_no_event) {
  Game game;
  begin(&game, (const Cue[]){OPENING("\"threads\""), {0}}, false);
  play(&game, 3);
  const Cue cues[] = {{0, "\"pause\""},        {1, BREAK_AT(4, "turn == 2")}, {1, "\"reverseContinue\""},
                      {2, TYPE("roll = 100")}, {2, "\"continue\""},           {0}};
  for (game.cue = cues; game.cue->request;) skulk_debugger_poll(game.debugger, 0);
  host_step(game.host, 1);
  assert_int_equal(text_count(&game.host->events, "emit"), 4);
  assert_has(text_of(&game.host->events), "sum 21\nemit r sum 133\n");
  assert_replays(&game);
  end(&game);
}

TEST(running_out_of_memory_at_any_time_is_safe) {
  const Cue cues[] = {OPENING(BREAK_AT(4, "turn == 3 and tostring(turn)")),
                      {1, BREAK_AT(4, "turn == 2")},
                      {1, "\"reverseContinue\""},
                      {2, TYPE("roll = { 1 } and 2")},
                      {2, "\"continue\""},
                      {0}};
  for (size_t refused = 1;; refused += 1 + refused / 40) {
    Game game;
    begin(&game, cues, false);
    game.host->refuse_at = game.host->allocations + refused;
    skulk_status status = SKULK_OK;
    for (int tick = 0; tick < 5 && !status; tick++) status = skulk_step(game.host->world);
    bool survived = game.host->allocations < game.host->refuse_at;
    assert_int_equal(status, survived ? SKULK_OK : SKULK_OUT_OF_MEMORY);
    game.cue = &cues[COUNT_OF(cues) - 1];
    end(&game);
    if (survived) break;
  }
}

TEST(misuse_is_refused) {
  skulk_debugger *other;
  assert_int_equal(skulk_debugger_create(NULL, &other), SKULK_BAD_ARGUMENT);
  assert_null(other);
  assert_int_equal(skulk_debugger_attach(NULL, NULL), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_debugger_poll(NULL, 0), SKULK_DEBUG_CLOSED);
  assert_int_equal(skulk_debugger_log(NULL, SKULK_LOG_INFO, ""), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_debugger_finish(NULL, 0), SKULK_BAD_ARGUMENT);
  skulk_debugger_destroy(NULL);
  Game game;
  begin(&game, (const Cue[]){OPENING("\"restart\""), {0}}, false);
  assert_has(text_of(&game.heard), "no game has been launched");
  skulk_debugger_options options = {sizeof options, &game, read_cue, write_down, NULL, NULL, NULL};
  assert_int_equal(skulk_debugger_create(&options, &other), SKULK_OK);
  assert_int_equal(skulk_debugger_attach(other, game.host->world), SKULK_BAD_ARGUMENT);
  assert_has(skulk_error(game.host->world), "has a debugger already");
  skulk_debugger_destroy(other);
  end(&game);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_host_never_sees_the_past),
                                     cmocka_unit_test(a_change_in_the_past_keeps_the_hosts_answers),
                                     cmocka_unit_test(with_no_recording_it_only_goes_forwards),
                                     cmocka_unit_test(a_game_that_runs_no_ticks_can_be_paused_and_rewound),
                                     cmocka_unit_test(a_rewrite_between_ticks_repeats_no_event),
                                     cmocka_unit_test(running_out_of_memory_at_any_time_is_safe),
                                     cmocka_unit_test(misuse_is_refused)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
