/* What C's streams lack, or do differently from one system to the next. */
#ifndef SK_OS_PROGRAM_STREAMS_H
#define SK_OS_PROGRAM_STREAMS_H

#include <stdbool.h>
#include <stdio.h>

/* fopen() for a UTF-8 path. A failure sets errno. */
FILE *sk_os_open_stream(const char *path, const char *mode);
/* A stream that writes into `*text`, which is whole once the stream is closed and is released with free(); or null. */
FILE *sk_os_open_memory_stream(char **text, size_t *size);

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
