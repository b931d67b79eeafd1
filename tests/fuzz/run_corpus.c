/* Stands in for libFuzzer: gives each file that is named to the target, which aborts if something is wrong. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "os/os.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    fprintf(stderr, "%s\n", argv[i]);
    SkMemory memory = {0};
    SkBuffer contents = {.memory = &memory};
    SkError error;
    if (!sk_os_read(argv[i], SIZE_MAX / 2, &contents, &error)) {
      fprintf(stderr, "%s\n", error.message);
      return 1;
    }
    /* A block of exactly its size, so that ASan sees a read past the end. */
    uint8_t *data = malloc(contents.count ? contents.count : 1);
    if (!data) return 1;
    if (contents.count) memcpy(data, contents.items, contents.count);
    LLVMFuzzerTestOneInput(data, contents.count);
    free(data);
    sk_buffer_free(&contents);
  }
  if (argc < 2) fprintf(stderr, "the corpus is empty\n");
  return argc < 2;
}
