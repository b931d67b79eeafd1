/* Loads a save into the scene of the first sample, plays on, and saves and loads that. The input is a save whose
 * length and checksum need not be right. */
#include <skulk/inspect.h>
#include <skulk/save.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { WORD = 8, LENGTH_AT = 16, TICKS = 20 };

static void put_word(uint8_t *at, uint64_t word) {
  for (int i = 0; i < WORD; i++) at[i] = (uint8_t)(word >> (8 * i));
}

static void require(skulk_world *world, bool holds) {
  if (holds) return;
  (void)fprintf(stderr, "%s\n", skulk_error(world));
  abort();
}

static void play_on(skulk_world *world) {
  skulk_value facts;
  size_t count;
  for (int tick = 0; tick < TICKS; tick++) require(world, skulk_step(world) == SKULK_OK);
  const skulk_pose *poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0; i < count; i++) (void)skulk_inspect_actor(world, poses[i].actor, &facts);
  (void)skulk_inspect_world(world, &facts);
  (void)skulk_world_shown(world);
  (void)skulk_hash(world);
  const void *bytes;
  if (skulk_save_bytes(world, &bytes, &count) == SKULK_OK)
    require(world, skulk_load_bytes(world, bytes, count) != SKULK_BAD_FILE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t *bytes = malloc(size + 1);
  skulk_world *world;
  if (!bytes || skulk_create(&(skulk_options){.size = sizeof(skulk_options), .turn_work = 100000}, &world)) abort();
  if (size) memcpy(bytes, data, size);
  if (size >= LENGTH_AT + 2 * WORD) {
    put_word(bytes + LENGTH_AT, size);
    put_word(bytes + size - WORD, crc32_z(0, bytes, size - WORD));
  }
  require(world, skulk_load_scene(world, SKULK_SOURCE_DIR "/tests/samples/save-1/scene.lua") == SKULK_OK);
  uint64_t hash = skulk_hash(world);
  if (skulk_load_bytes(world, bytes, size) == SKULK_OK) {
    play_on(world);
  } else {
    require(world, skulk_error(world)[0] && skulk_hash(world) == hash);
  }
  skulk_destroy(world);
  free(bytes);
  return 0;
}
