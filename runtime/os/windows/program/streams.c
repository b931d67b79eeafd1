#include "os/program/streams.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>

#include "os/windows/system.h"

FILE *sk_os_create_stream(const char *path) {
  SkWidePath wide;
  errno = ENOENT;
  return sk_windows_widen(path, &wide) ? _wfopen(wide.text, L"wbN") : NULL;
}

/* Windows has no stream in memory. A temporary file stays in its cache, and goes when it is closed. */
bool sk_os_open_memory_stream(SkOsMemoryStream *stream) {
  wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
  bool named = (GetTempPathW(SK_COUNT_OF(folder), folder) && GetTempFileNameW(folder, L"sk", 0, path)) ||
               GetTempFileNameW(L".", L"sk", 0, path);
  *stream = (SkOsMemoryStream){.file = named ? _wfopen(path, L"w+bTDN") : NULL};
  return stream->file != NULL;
}

bool sk_os_close_memory_stream(SkOsMemoryStream *stream) {
  long size = ftell(stream->file);
  stream->size = size > 0 ? (size_t)size : 0;
  stream->text = calloc(stream->size + 1, 1);
  bool whole = stream->text && fseek(stream->file, 0, SEEK_SET) == 0 &&
               fread(stream->text, 1, stream->size, stream->file) == stream->size;
  return fclose(stream->file) == 0 && whole;
}

/* _isatty() would take NUL for one. */
bool sk_os_is_terminal(FILE *stream) {
  DWORD mode;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives a handle as an integer
  return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}
