#include "os/files.h"

#include <wchar.h>

#include "base/hash.h"
#include "base/path.h"
#include "os/folders.h"
#include "os/windows/system.h"

/* The coarsest timestamps in common use, FAT's, step by two seconds. */
enum { STAMP_RESOLUTION_SECONDS = 2, TIME_UNITS_A_SECOND = 10000000, READ_STEP = 4096, OPEN_TRIES = 5 };

static bool fail_with(SkError *error, const char *path, const char *doing, DWORD code) {
  SkOsReason reason;
  sk_windows_refuse(&reason, code);
  bool missing = sk_windows_is_missing(code) && strcmp(doing, "read") == 0;
  return sk_fail_at(error, missing ? SKULK_NOT_FOUND : SKULK_IO_ERROR, path, 0, "cannot %s it: %s", doing, reason.text);
}

static bool read_open_file(HANDLE file, const char *path, size_t limit, SkBuffer *contents, SkError *error) {
  LARGE_INTEGER whole;
  if (GetFileType(file) != FILE_TYPE_DISK)
    return sk_fail_at(error, SKULK_IO_ERROR, path, 0, "it is not a regular file");
  if (!GetFileSizeEx(file, &whole)) return fail_with(error, path, "read", GetLastError());
  for (uint64_t size = (uint64_t)whole.QuadPart; size <= limit; size = contents->count) {
    if (!SK_RESERVE(contents->memory, *contents, (size_t)size + READ_STEP)) return sk_fail_memory(error);
    size_t room = contents->capacity - contents->count;
    DWORD got;
    if (!ReadFile(file, contents->items + contents->count, room < MAXLONG ? (DWORD)room : MAXLONG, &got, NULL))
      return fail_with(error, path, "read", GetLastError());
    if (got == 0) return true;
    contents->count += got;
  }
  return sk_fail_at(error, SKULK_BAD_FILE, path, 0, "it is larger than %zu MB", limit >> 20);
}

/* A script's name is its type's, so "Bat.lua" must not find bat.lua here and nothing elsewhere. */
static bool is_miscased_script(const char *path, char on_disk[SK_MAX_PATH]) {
  SkWidePath wide;
  WIN32_FIND_DATAW entry;
  if (!sk_path_ends_with(path, ".lua") || !sk_windows_widen(path, &wide)) return false;
  HANDLE search = FindFirstFileW(wide.text, &entry);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  const wchar_t *slash = wcsrchr(wide.text, L'\\'), *asked = slash ? slash + 1 : wide.text;
  return wcscmp(asked, entry.cFileName) != 0 &&
         CompareStringOrdinal(asked, -1, entry.cFileName, -1, TRUE) == CSTR_EQUAL &&
         sk_windows_narrow(entry.cFileName, on_disk, SK_MAX_PATH);
}

bool sk_os_read(const char *path, size_t limit, SkBuffer *contents, SkError *error) {
  contents->count = 0;
  char on_disk[SK_MAX_PATH];
  if (is_miscased_script(path, on_disk))
    return sk_fail_at(error, SKULK_NOT_FOUND, path, 0, "there is no such file; one is spelt %s", on_disk);
  HANDLE file;
  for (int tries = 0; (file = sk_windows_open(path, GENERIC_READ, OPEN_EXISTING)) == INVALID_HANDLE_VALUE;) {
    DWORD code = GetLastError();
    if (!sk_windows_is_missing(code) && sk_os_is_folder(path))
      return sk_fail_at(error, SKULK_IO_ERROR, path, 0, "it is a folder, not a file");
    SetLastError(code);
    if (!sk_windows_may_retry(&tries, OPEN_TRIES)) return fail_with(error, path, "read", code);
  }
  bool whole = read_open_file(file, path, limit, contents, error);
  CloseHandle(file);
  return whole;
}

static uint64_t joined(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }

uint64_t sk_os_stamp(const char *path) {
  HANDLE file = sk_windows_open(path, 0, OPEN_EXISTING);
  if (file == INVALID_HANDLE_VALUE) return 0;
  BY_HANDLE_FILE_INFORMATION facts;
  FILE_BASIC_INFO times;
  bool known = GetFileInformationByHandle(file, &facts) &&
               GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
  CloseHandle(file);
  if (!known) return 0;
  FILETIME now;
  GetSystemTimeAsFileTime(&now);
  int64_t changed = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart; /* FAT */
  int64_t age = (int64_t)joined(now.dwHighDateTime, now.dwLowDateTime) - changed;
  if (age / TIME_UNITS_A_SECOND <= STAMP_RESOLUTION_SECONDS) return 0;
  uint64_t stamp =
      sk_hash_u64(joined(facts.nFileIndexHigh, facts.nFileIndexLow), joined(facts.nFileSizeHigh, facts.nFileSizeLow));
  return sk_hash_u64(sk_hash_u64(stamp, (uint64_t)times.LastWriteTime.QuadPart), (uint64_t)changed) | 1;
}

bool sk_os_create(const char *path, const void *bytes, size_t count, SkOsReason *reason) {
  HANDLE file = sk_windows_open(path, GENERIC_WRITE, CREATE_NEW);
  if (file == INVALID_HANDLE_VALUE) return sk_windows_refuse(reason, GetLastError());
  DWORD code = sk_windows_write_all(file, bytes, count) ? 0 : GetLastError();
  CloseHandle(file);
  if (!code) return true;
  SkWidePath wide;
  if (sk_windows_widen(path, &wide)) DeleteFileW(wide.text);
  return sk_windows_refuse(reason, code);
}

/* A handle fits in 32 bits on every Windows. */
bool sk_os_open_to_append(const char *path, int *file, SkError *error) {
  *file = HandleToLong(sk_windows_open(path, FILE_APPEND_DATA, OPEN_EXISTING));
  return *file >= 0 || fail_with(error, path, "write", GetLastError());
}

bool sk_os_append(int file, const char *path, const void *bytes, size_t count, SkError *error) {
  return sk_windows_write_all(LongToHandle(file), bytes, count) || fail_with(error, path, "write", GetLastError());
}

void sk_os_close(int file) { CloseHandle(LongToHandle(file)); }
