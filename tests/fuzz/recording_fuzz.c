/* Opens the input as a recording's file, and then again as the entries of one, so that the checksums are no obstacle.
 * What opens is played, rewound and played against the recorded input. */
#include <skulk/record.h>
#include <skulk/snapshot.h>
#include <stdlib.h>

#include "world/record/entry.h"

enum { MOST_TICKS = 40, MOST_BYTES = 256 << 20 };

static void *allocate(void *user, void *block, size_t old_size, size_t new_size) {
  size_t *bytes = user;
  if (new_size > old_size && *bytes + (new_size - old_size) > MOST_BYTES) return NULL;
  void *moved = NULL;
  if (new_size) moved = realloc(block, new_size);
  if (!new_size) free(block);
  if (moved || !new_size) *bytes += new_size - old_size;
  return moved;
}

static bool read_nothing(void *user, const char *path, const void **data, size_t *size) {
  (void)user, (void)path;
  *data = NULL;
  *size = 0;
  return false;
}

static void play(skulk_world *world) {
  skulk_timeline timeline = {.size = sizeof timeline};
  skulk_get_timeline(world, &timeline);
  int64_t ticks = timeline.length < MOST_TICKS ? timeline.length : MOST_TICKS;
  for (int64_t i = 0; i < ticks; i++) skulk_step(world);
  skulk_seek(world, ticks / 2, 0);
  skulk_set_source(world, "edit.lua", "", 0);
  skulk_step(world);
  skulk_go_live(world);
  skulk_snapshot *snapshot = NULL;
  skulk_take_snapshot(world, &snapshot);
  skulk_step(world);
  skulk_restore(world, snapshot);
  skulk_step(world);
  skulk_seek(world, ticks / 2, 0);
  skulk_free_snapshot(snapshot);
}

static void open_file(const uint8_t *data, size_t size, const char *scripts, bool playing) {
  size_t bytes = 0;
  skulk_options callbacks = {.size = sizeof callbacks, .user = &bytes, .allocate = allocate, .read_file = read_nothing};
  skulk_replay_options options = {sizeof options, NULL, data, size, &callbacks, scripts, false};
  skulk_world *world;
  if (skulk_replay(&options, &world) == SKULK_OK && playing) play(world);
  skulk_destroy(world);
  if (bytes) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  open_file(data, size, NULL, false);

  /* The limits are ours, since a file may ask for budgets that take hours to use up. */
  const skulk_options limits = {.tick_rate = 20,
                                .turn_work = 50000,
                                .turn_bytes = 1 << 20,
                                .scene_work = 500000,
                                .heap_bytes = 16 << 20,
                                .max_actors = 100,
                                .max_events = 1000};
  SkMemory memory = {0};
  SkBuffer begin = {.memory = &memory}, file = {.memory = &memory};
  uint32_t checksum;
  sk_entry_put_begin(&begin, &limits);
  sk_chunks_put_header(&file, &checksum);
  sk_chunks_put(&file, &checksum, begin.items, begin.count);
  sk_chunks_put(&file, &checksum, data, size);
  open_file(file.items, file.count, size % 4 ? NULL : "scripts", true);
  sk_buffer_free(&begin);
  sk_buffer_free(&file);
  return 0;
}
