/* What skulk_seek() costs, in ticks and in bytes, and that a keyframe changes nothing else. */
#include <skulk/record.h>
#include <skulk/save.h>

#include "harness.h"

enum { MOST_TICKS = 120 };

typedef struct Run {
  Host host; /* first, since the harness's callbacks share `user` */
  char step[32];
  uint64_t *hashes;
  int64_t length;
} Run;

static bool read_file(void *user, const char *path, const void **data, size_t *size) {
  const char *text =
      strcmp(path, "scene.lua") == 0 ? "world:spawn('counter', { name = 'c' })"
      : strcmp(path, "counter.lua") == 0
          ? "local step = require('step') return { mem = { n = 0 }, initial = 's', states = { s = function(self) while "
            "true do\n"
            "  self.mem.n = self.mem.n + step.by + world:input('push') + self:random(0, 1) self:wait_tick() end end } }"
      : strcmp(path, "step.lua") == 0 || strcmp(path, "late.lua") == 0 ? ((Run *)user)->step
                                                                       : NULL;
  *data = text;
  *size = text ? strlen(text) : 0;
  return text;
}

static skulk_timeline timeline_of(const Host *host) {
  skulk_timeline timeline = {.size = sizeof timeline};
  assert_int_equal(skulk_get_timeline(host->world, &timeline), SKULK_OK);
  return timeline;
}

static void limit_bytes(Host *host, uint64_t bytes) {
  assert_ok(host, skulk_record(host->world, &(skulk_record_options){sizeof(skulk_record_options), .max_bytes = bytes}));
}

static void edit(Run *run, int64_t by) { (void)snprintf(run->step, sizeof run->step, "return { by = %d }", (int)by); }

/* One tick in `calm` follows an edit, a refused edit, a load, a restart or the first use of a file. */
static void play(Run *run, int64_t length, uint64_t calm, uint64_t dice) {
  Host *host = &run->host;
  const void *save = NULL;
  size_t size = 0;
  run->hashes =
      realloc(run->hashes, (size_t)(length + 1) * sizeof *run->hashes); // NOLINT(bugprone-suspicious-realloc-usage)
  for (int64_t position = timeline_of(host).position + 1; position <= length; position++) {
    uint64_t choice = dice_roll(&dice, calm * 6);
    if (choice == 0) edit(run, position);
    if (choice == 1) strcpy(run->step, "return {");
    if (choice <= 1) assert_int_equal(skulk_reload(host->world) == SKULK_OK || choice == 1, true);
    if (choice == 2) assert_ok(host, skulk_save_bytes(host->world, &save, &size));
    if (choice == 3 && save) (void)skulk_load_bytes(host->world, save, size);
    if (choice == 4) (void)skulk_load_scene(host->world, "scene.lua");
    if (choice == 5) (void)skulk_check(host->world, "late.lua");
    if (position % 7 == 0) assert_ok(host, skulk_set_input(host->world, "push", (double)dice_roll(&dice, 9)));
    assert_ok(host, skulk_step(host->world));
    run->hashes[position] = skulk_hash(host->world);
  }
  run->length = length;
}

static Run *run_new(void) {
  Run *run = calloc(1, sizeof *run);
  skulk_options options = host_options(&run->host);
  options.read_file = read_file;
  edit(run, 1);
  assert_int_equal(skulk_create(&options, &run->host.world), SKULK_OK);
  assert_ok(&run->host, skulk_record(run->host.world, NULL));
  assert_ok(&run->host, skulk_load_scene(run->host.world, "scene.lua"));
  return run;
}

static void run_free(Run *run) {
  free(run->hashes);
  host_free(&run->host);
}

/* Gives the number of ticks that it simulated. */
static int64_t seek(Host *host, const Run *run, int64_t position) {
  skulk_value facts;
  assert_ok(host, skulk_set_tracking(host->world, SKULK_TRACK_TIME));
  assert_ok(host, skulk_seek(host->world, position, 0));
  assert_int_equal(timeline_of(host).position, position);
  assert_int_equal(skulk_hash(host->world), run->hashes[position]);
  assert_false(timeline_of(host).mismatched);
  assert_ok(host, skulk_inspect_world(host->world, &facts));
  return skulk_field(&facts, "ticks")->as.integer;
}

TEST(every_step_back_is_short_in_bounded_memory) {
  enum { LENGTH = 6000, KEYFRAMES = 14 };
  Run *run = run_new();
  Host *host = &run->host;
  size_t world = host->bytes;
  limit_bytes(host, KEYFRAMES * world);
  play(run, LENGTH, 400, 11);
  for (int64_t position = LENGTH - 1; position > 0; position--)
    assert_in_range(seek(host, run, position), 0, MOST_TICKS);
  assert_in_range(seek(host, run, LENGTH), 0, MOST_TICKS);
  /* The world, a stage that is being built, a keyframe that is being taken, and the recording. */
  assert_in_range(host->peak_bytes, KEYFRAMES / 2 * world, (KEYFRAMES + 4) * world + (size_t)LENGTH * 64);
  run_free(run);
}

TEST(a_recording_from_a_file_is_played_once_and_then_has_keyframes) {
  enum { LENGTH = 3000 };
  Run *run = run_new();
  play(run, LENGTH, 150, 12);
  Host *host = host_replaying(&run->host);
  assert_int_equal(seek(host, run, LENGTH), LENGTH);
  for (int64_t position = LENGTH - 1; position > LENGTH - 300; position--)
    assert_in_range(seek(host, run, position), 0, MOST_TICKS);
  uint64_t dice = 4;
  for (int i = 0; i < 100; i++) seek(host, run, 1 + (int64_t)dice_roll(&dice, LENGTH));
  host_free(host);
  run_free(run);
}

TEST(keyframes_of_a_future_that_was_given_up_are_not_used) {
  for (uint64_t seed = 1; seed <= 6; seed++) {
    Run *run = run_new();
    Host *host = &run->host;
    uint64_t dice = seed;
    play(run, 300, 25, seed);
    for (int round = 0; round < 6; round++) {
      int64_t fork = 1 + (int64_t)dice_roll(&dice, 299);
      seek(host, run, fork);
      edit(run, -round);
      if (round % 2) {
        assert_ok(host, skulk_go_live(host->world));
        play(run, 300, 25, dice);
      }
      for (int64_t position = timeline_of(host).position + 1; position <= 300; position++) {
        assert_ok(host, skulk_step(host->world));
        run->hashes[position] = skulk_hash(host->world);
      }
      for (int i = 0; i < 8; i++) seek(host, run, 1 + (int64_t)dice_roll(&dice, 299));
      seek(host, run, 300);
    }
    Host *replay = host_replaying(host);
    for (int64_t position = 1; position <= 300; position++) assert_int_equal(seek(replay, run, position), 1);
    host_free(replay);
    run_free(run);
  }
}

TEST(with_no_room_for_one_a_seek_starts_from_the_last_scene) {
  Run *run = run_new();
  Host *host = &run->host;
  play(run, 400, UINT32_MAX, 1);
  assert_ok(host, skulk_load_scene(host->world, "scene.lua"));
  play(run, 700, UINT32_MAX, 2);
  size_t bytes = host->bytes;
  limit_bytes(host, 30000);
  assert_true(host->bytes < bytes / 4);
  assert_int_equal(seek(host, run, 699), 299);
  assert_int_equal(seek(host, run, 350), 350);
  run_free(run);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_step_back_is_short_in_bounded_memory),
      cmocka_unit_test(a_recording_from_a_file_is_played_once_and_then_has_keyframes),
      cmocka_unit_test(keyframes_of_a_future_that_was_given_up_are_not_used),
      cmocka_unit_test(with_no_room_for_one_a_seek_starts_from_the_last_scene),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
