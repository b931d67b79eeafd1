/* A write that is not cut short. */
#ifndef SK_OS_POSIX_WRITE_H
#define SK_OS_POSIX_WRITE_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <unistd.h>

/* A failure sets errno. */
static inline bool sk_posix_write_all(int file, const uint8_t *bytes, size_t count) {
  while (count > 0) {
    ssize_t put = write(file, bytes, count);
    if (put < 0 && errno == EINTR) continue;
    if (put < 0) return false;
    bytes += put;
    count -= (size_t)put;
  }
  return true;
}

#endif
