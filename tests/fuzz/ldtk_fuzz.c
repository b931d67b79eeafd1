/* An LDtk project and its level files: all of it, and then one level. */
#include "maps.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  skulk_entry name = {skulk_integer(1), skulk_string("Deep")};
  skulk_entry levels = {skulk_string("levels"), skulk_table(&name, 1)};
  skulk_value options = skulk_table(&levels, 1);
  try_map("0.ldtk", NULL, data, size);
  try_map("0.ldtk", &options, data, size);
  return 0;
}
