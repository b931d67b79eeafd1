#include "os/program/conversation.h"

#include <io.h>
#include <stdio.h>

#include "os/program/streams.h"
#include "os/windows/system.h"

/* A pipe cannot be waited on, so a thread reads it, one lot at a time. */
static struct {
  HANDLE filled, emptied;
  char bytes[4096];
  DWORD count, taken;
  bool holds; /* `filled` has been seen */
} input;

static SkOsMemoryStream printed;
static int output = -1, errors = -1;

static DWORD WINAPI read_input(void *unused) {
  (void)unused;
  for (bool open = true; open; WaitForSingleObject(input.emptied, INFINITE)) {
    if (!ReadFile(GetStdHandle(STD_INPUT_HANDLE), input.bytes, sizeof input.bytes, &input.count, NULL)) input.count = 0;
    open = input.count > 0;
    SetEvent(input.filled);
  }
  return 0;
}

bool sk_os_begin_conversation(void) {
  input.filled = CreateEventW(NULL, FALSE, FALSE, NULL);
  input.emptied = CreateEventW(NULL, FALSE, FALSE, NULL);
  HANDLE reader = input.filled && input.emptied ? CreateThread(NULL, 0, read_input, NULL, 0, NULL) : NULL;
  if (reader) CloseHandle(reader);
  output = _dup(_fileno(stdout));
  errors = _dup(_fileno(stderr));
  return reader && output >= 0 && sk_os_open_memory_stream(&printed) &&
         _dup2(_fileno(printed.file), _fileno(stdout)) == 0 && _dup2(_fileno(printed.file), _fileno(stderr)) == 0;
}

void sk_os_end_conversation(void) {
  fflush(stdout);
  fflush(stderr);
  if (output >= 0 && _dup2(output, _fileno(stdout)) == 0) _close(output);
  if (errors >= 0 && _dup2(errors, _fileno(stderr)) == 0) _close(errors);
  if (printed.file) fclose(printed.file);
}

ptrdiff_t sk_os_hear(void *bytes, size_t size, double seconds) {
  if (!input.holds &&
      WaitForSingleObject(input.filled, seconds < 60 ? (DWORD)(seconds * 1000) : 60000) != WAIT_OBJECT_0)
    return 0;
  input.holds = true;
  if (!input.count) return -1;
  if (size > input.count - input.taken) size = input.count - input.taken;
  memcpy(bytes, input.bytes + input.taken, size);
  input.taken += (DWORD)size;
  if (input.taken == input.count) {
    input.taken = 0;
    input.holds = false;
    SetEvent(input.emptied);
  }
  return (ptrdiff_t)size;
}

bool sk_os_say(const void *bytes, size_t size) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives a handle as an integer
  return sk_windows_write_all((HANDLE)_get_osfhandle(output), bytes, size);
}

void sk_os_take_printed(SkBuffer *text) {
  fflush(stdout);
  fflush(stderr);
  int file = _fileno(printed.file);
  if (_lseek(file, 0, SEEK_CUR) <= 0) return;
  _lseek(file, 0, SEEK_SET);
  char part[4096];
  for (int count; (count = _read(file, part, sizeof part)) > 0;) sk_put_bytes(text, part, (size_t)count);
  if (_chsize(file, 0) == 0) _lseek(file, 0, SEEK_SET);
}
