/* Damages a save of an invented script, and loads it into that script or an edited one. The input chooses the save in
 * its first two bytes, and the rest is changes to it, of four bytes each. So the corpus outlives changes of format. */
#include <skulk/save.h>

#include "api/inventor.h"
#include "loading.h"

enum { SCRIPTS = 16, MOMENTS = 4, CHANGE = 4, MOST_CHANGES = 16 };

static void echo(const skulk_call *call) { (void)skulk_return(call, call->arg_count ? &call->args[0] : NULL); }

static void supply(skulk_world *world, const char *path, const char *text) {
  require(world, skulk_set_source(world, path, text, strlen(text)) == SKULK_OK);
}

/* An odd `edits` also changes a param, and one from 128 up is another script altogether. */
static skulk_world *new_world(unsigned script, unsigned edits) {
  skulk_world *world = world_for_loading();
  Text text = {0};
  require(world, !skulk_register_function(world, "echo", echo, NULL) && !skulk_register_action(world, "wave"));
  invent_kit(&text, edits / 2 % (EDIT_ALL + 1));
  supply(world, "kit.lua", text_of(&text));
  invent_behaviour(&text, script + 1 + edits / 128, edits / 2 % (EDIT_ALL + 1));
  if (edits % 2) strstr(text.bytes, "rage = 0")[strlen("rage = ")] = '1';
  supply(world, "made.lua", text_of(&text));
  supply(world, "scene.lua", invented_scene);
  require(world, skulk_load_scene(world, "scene.lua") == SKULK_OK);
  free(text.bytes);
  return world;
}

static const Text *save_number(unsigned number) {
  static Text saves[SCRIPTS * MOMENTS];
  Text *save = &saves[number];
  if (save->bytes) return save;
  skulk_world *world = new_world(number % SCRIPTS, 0);
  for (unsigned tick = 0; tick < 5 + 13 * (number / SCRIPTS); tick++) require(world, skulk_step(world) == SKULK_OK);
  const void *bytes;
  require(world, skulk_save_bytes(world, &bytes, &save->length) == SKULK_OK && (save->bytes = malloc(save->length)));
  memcpy(save->bytes, bytes, save->length);
  skulk_destroy(world);
  return save;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 2) return 0;
  const Text *save = save_number(data[0] % (SCRIPTS * MOMENTS));
  uint8_t *bytes = malloc(save->length);
  if (!bytes) abort();
  memcpy(bytes, save->bytes, save->length);
  for (size_t at = 2; at + CHANGE <= size && at < 2 + CHANGE * MOST_CHANGES; at += CHANGE) {
    uint8_t *byte = &bytes[(size_t)(data[at] | data[at + 1] << 8) % save->length];
    *byte = data[at + 2] % 2 ? data[at + 3] : (uint8_t)(*byte + data[at + 3] % 5 - 2);
  }
  load_and_play(new_world(data[0] % SCRIPTS, data[1]), bytes, save->length);
  free(bytes);
  return 0;
}
