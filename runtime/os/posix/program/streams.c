#include "os/program/streams.h"

#include <unistd.h>

FILE *sk_os_create_stream(const char *path) { return fopen(path, "w"); }

bool sk_os_open_memory_stream(SkOsMemoryStream *stream) {
  stream->file = open_memstream(&stream->text, &stream->size);
  return stream->file != NULL;
}

bool sk_os_close_memory_stream(SkOsMemoryStream *stream) { return fclose(stream->file) == 0; }

bool sk_os_is_terminal(FILE *stream) { return isatty(fileno(stream)); }
