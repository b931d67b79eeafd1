/* Loads a save into the scene of the sample of its format, plays on, and saves and loads that. The input is a save
 * whose length and checksum need not be right. */
#include "loading.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t *bytes = malloc(size + 1);
  if (!bytes) abort();
  if (size) memcpy(bytes, data, size);
  skulk_world *world = world_for_loading();
  const char *scene = size > WORD && data[WORD] > 1 ? SKULK_SOURCE_DIR "/tests/samples/save-2/scene.lua"
                                                    : SKULK_SOURCE_DIR "/tests/samples/save-1/scene.lua";
  require(world, skulk_load_scene(world, scene) == SKULK_OK);
  load_and_play(world, bytes, size);
  free(bytes);
  return 0;
}
