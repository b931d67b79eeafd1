#include "os/folders.h"

#include <wchar.h>

#include "os/windows/system.h"

/* Of the name itself, even if it is a link. */
static DWORD attributes_of(const char *path) {
  SkWidePath wide;
  return sk_windows_widen(path, &wide) ? GetFileAttributesW(wide.text) : INVALID_FILE_ATTRIBUTES;
}

static bool follow(const char *path, BY_HANDLE_FILE_INFORMATION *facts) {
  HANDLE file = sk_windows_open(path, 0, OPEN_EXISTING);
  if (file == INVALID_HANDLE_VALUE) return false;
  bool known = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, facts);
  CloseHandle(file);
  return known;
}

bool sk_os_exists(const char *path) { return attributes_of(path) != INVALID_FILE_ATTRIBUTES; }

/* Windows folds "link/.." as text, before it looks at the disk. */
bool sk_os_is_link(const char *path) {
  (void)path;
  return false;
}

bool sk_os_can_reach(const char *path, SkOsReason *reason) {
  HANDLE file = sk_windows_open(path, 0, OPEN_EXISTING);
  return file == INVALID_HANDLE_VALUE ? sk_windows_refuse(reason, GetLastError()) : CloseHandle(file) != 0;
}

bool sk_os_is_folder(const char *path) {
  BY_HANDLE_FILE_INFORMATION facts;
  return follow(path, &facts) && facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
}

bool sk_os_same_file(const char *a, const char *b) {
  BY_HANDLE_FILE_INFORMATION first, second;
  if (!follow(a, &first) || !follow(b, &second)) return false;
  if (first.nFileIndexHigh || first.nFileIndexLow) {
    return first.dwVolumeSerialNumber == second.dwVolumeSerialNumber && first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
  }
  /* Some network drives number no file. */
  char one[SK_MAX_PATH], other[SK_MAX_PATH];
  return sk_os_real_path(a, one) && sk_os_real_path(b, other) && strcmp(one, other) == 0;
}

bool sk_os_real_path(const char *path, char out[SK_MAX_PATH]) {
  HANDLE file = sk_windows_open(path, 0, OPEN_EXISTING);
  if (file == INVALID_HANDLE_VALUE) return false;
  SkWidePath real;
  DWORD length = GetFinalPathNameByHandleW(file, real.text, SK_COUNT_OF(real.text), 0);
  CloseHandle(file);
  /* Not every driver knows its files' names. */
  bool named = length ? length < SK_COUNT_OF(real.text) : sk_windows_widen(path, &real);
  return named && sk_windows_narrow(real.text, out, SK_MAX_PATH);
}

bool sk_os_make_folder(const char *path, SkOsReason *reason) {
  SkWidePath wide;
  return (sk_windows_widen(path, &wide) && CreateDirectoryW(wide.text, NULL)) ||
         sk_windows_refuse(reason, GetLastError());
}

static HANDLE find_first(const char *folder, WIN32_FIND_DATAW *entry) {
  char pattern[SK_MAX_PATH + 2];
  SkWidePath wide;
  size_t length = strnlen(folder, SK_MAX_PATH - 1);
  bool needs_slash = length && !strchr("/\\", folder[length - 1]);
  memcpy(pattern, folder, length);
  memcpy(pattern + length, needs_slash ? "/*" : "*", needs_slash ? 3 : 2);
  return sk_windows_widen(pattern, &wide) ? FindFirstFileW(wide.text, entry) : INVALID_HANDLE_VALUE;
}

bool sk_os_try_list(const char *folder, void (*visit)(void *user, const char *name), void *user, SkOsReason *reason) {
  WIN32_FIND_DATAW entry;
  HANDLE search = find_first(folder, &entry);
  /* An empty drive has not even "." in it. */
  if (search == INVALID_HANDLE_VALUE)
    return GetLastError() == ERROR_FILE_NOT_FOUND || sk_windows_refuse(reason, GetLastError());
  do {
    char name[3 * MAX_PATH];
    if (sk_windows_narrow(entry.cFileName, name, sizeof name)) visit(user, name);
  } while (FindNextFileW(search, &entry));
  FindClose(search);
  return true;
}
