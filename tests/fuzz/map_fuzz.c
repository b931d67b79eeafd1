/* A Tiled map and its files. */
#include "maps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  try_map("0", NULL, data, size);
  return 0;
}
