/* Loading a save that may be absurd, and playing on from it. */
#ifndef TESTS_FUZZ_LOADING_H
#define TESTS_FUZZ_LOADING_H

#include <skulk/inspect.h>
#include <skulk/save.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { WORD = 8, LENGTH_AT = 16, TICKS = 20 };

static inline void put_word(uint8_t *at, uint64_t word) {
  for (int i = 0; i < WORD; i++) at[i] = (uint8_t)(word >> (8 * i));
}

static inline void require(skulk_world *world, bool holds) {
  if (holds) return;
  (void)fprintf(stderr, "%s\n", skulk_error(world));
  abort();
}

static inline void play_on(skulk_world *world) {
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

static inline skulk_world *world_for_loading(void) {
  skulk_world *world;
  if (skulk_create(&(skulk_options){.size = sizeof(skulk_options), .turn_work = 100000}, &world)) abort();
  return world;
}

/* It mends the length and the checksum first, and destroys the world. */
static inline void load_and_play(skulk_world *world, uint8_t *bytes, size_t size) {
  if (size >= LENGTH_AT + 2 * WORD) {
    put_word(bytes + LENGTH_AT, size);
    put_word(bytes + size - WORD, crc32_z(0, bytes, size - WORD));
  }
  uint64_t hash = skulk_hash(world);
  if (skulk_load_bytes(world, bytes, size) == SKULK_OK) {
    play_on(world);
  } else {
    require(world, skulk_error(world)[0] && skulk_hash(world) == hash);
  }
  skulk_destroy(world);
}

#endif
