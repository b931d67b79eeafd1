#include "os/program/streams.h"

#include <unistd.h>

FILE *sk_os_open_stream(const char *path, const char *mode) { return fopen(path, mode); }

FILE *sk_os_open_memory_stream(char **text, size_t *size) { return open_memstream(text, size); }

bool sk_os_is_terminal(FILE *stream) { return isatty(fileno(stream)); }
