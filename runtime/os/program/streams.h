/* What C's streams lack, or do differently from one system to the next. */
#ifndef SK_OS_PROGRAM_STREAMS_H
#define SK_OS_PROGRAM_STREAMS_H

#include <stdbool.h>
#include <stdio.h>

/* Opens a UTF-8 path to write bytes as they are. A failure sets errno. */
FILE *sk_os_create_stream(const char *path);

/* It must not move while it is open. Once it is closed `text` is whole, and is released with free(). */
typedef struct SkOsMemoryStream {
  FILE *file;
  char *text;
  size_t size;
} SkOsMemoryStream;

bool sk_os_open_memory_stream(SkOsMemoryStream *stream);
bool sk_os_close_memory_stream(SkOsMemoryStream *stream);

bool sk_os_is_terminal(FILE *stream);

/* putc() with no lock, for a stream that one thread writes. Inline, since a trace calls it for every byte. */
static inline void sk_os_put_byte(int byte, FILE *stream) {
#ifdef _POSIX_C_SOURCE
  putc_unlocked(byte, stream);
#else
  putc(byte, stream);
#endif
}

#endif
