#include "os/program/conversation.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

/* A file and not a pipe, which would fill with no one to read it. */
static FILE *printed;
static int output = -1, errors = -1;

bool sk_os_begin_conversation(void) {
  printed = tmpfile();
  output = dup(STDOUT_FILENO);
  errors = dup(STDERR_FILENO);
  return printed && output >= 0 && dup2(fileno(printed), STDOUT_FILENO) >= 0 &&
         dup2(fileno(printed), STDERR_FILENO) >= 0;
}

void sk_os_end_conversation(void) {
  fflush(stdout);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  close(output);
  close(errors);
  if (printed) fclose(printed);
}

ptrdiff_t sk_os_hear(void *bytes, size_t size, double seconds) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  int ready = poll(&input, 1, seconds < 60 ? (int)(seconds * 1000) : 60000);
  if (ready <= 0) return ready == 0 || errno == EINTR ? 0 : -1;
  ssize_t count = read(STDIN_FILENO, bytes, size);
  return count > 0 ? count : count < 0 && (errno == EINTR || errno == EAGAIN) ? 0 : -1;
}

/* An editor may have left its pipe unable to block. */
bool sk_os_say(const void *bytes, size_t size) {
  for (const char *at = bytes; size;) {
    ssize_t count = write(output, at, size);
    if (count < 0 && errno != EINTR && errno != EAGAIN) return false;
    if (count < 0) poll(&(struct pollfd){.fd = output, .events = POLLOUT}, 1, -1);
    if (count < 0) continue;
    at += count;
    size -= (size_t)count;
  }
  return true;
}

void sk_os_take_printed(SkBuffer *text) {
  fflush(stdout);
  int file = fileno(printed);
  if (lseek(file, 0, SEEK_CUR) <= 0) return;
  lseek(file, 0, SEEK_SET);
  char part[4096];
  for (ssize_t count; (count = read(file, part, sizeof part)) > 0;) sk_put_bytes(text, part, (size_t)count);
  if (ftruncate(file, 0) == 0) lseek(file, 0, SEEK_SET);
}
