#include "os/windows/system.h"

#include <stdio.h>
#include <wchar.h>

enum { RETRY_MILLISECONDS = 10 };

static bool fail_with(DWORD code) {
  SetLastError(code);
  return false;
}

static bool starts_with(const wchar_t *text, const wchar_t *start) { return wcsncmp(text, start, wcslen(start)) == 0; }

static bool mark_as_long(SkWidePath *wide, size_t length) {
  bool is_shared = starts_with(wide->text, L"\\\\");
  const wchar_t *mark = is_shared ? L"\\\\?\\UNC" : L"\\\\?\\";
  size_t marked = wcslen(mark), dropped = is_shared ? 1 : 0;
  if (length + marked >= SK_COUNT_OF(wide->text)) return fail_with(ERROR_FILENAME_EXCED_RANGE);
  wmemmove(wide->text + marked, wide->text + dropped, length + 1 - dropped);
  wmemcpy(wide->text, mark, marked);
  return true;
}

bool sk_windows_widen(const char *path, SkWidePath *wide) {
  enum { LONGEST_UNMARKED = MAX_PATH - 13 }; /* a folder must leave room for a short name */
  wchar_t given[SK_MAX_PATH + 1];
  if (!path[0]) return fail_with(ERROR_FILE_NOT_FOUND);
  int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, SK_MAX_PATH);
  if (!count) return fail_with(strlen(path) < SK_MAX_PATH ? ERROR_INVALID_NAME : ERROR_FILENAME_EXCED_RANGE);
  /* The folder of "C:/scene.lua" is spelt "C:", which Windows would take for that drive's current folder. */
  if (count == 3 && given[1] == L':') wmemcpy(given + 2, L"\\", 2);
  DWORD length = GetFullPathNameW(given, SK_COUNT_OF(wide->text), wide->text, NULL);
  if (!length) return false;
  if (length >= SK_COUNT_OF(wide->text)) return fail_with(ERROR_FILENAME_EXCED_RANGE);
  return length <= LONGEST_UNMARKED || starts_with(wide->text, L"\\\\?\\") || mark_as_long(wide, length);
}

bool sk_windows_narrow(const wchar_t *wide, char *out, size_t size) {
  size_t at = 0;
  if (starts_with(wide, L"\\\\?\\UNC\\")) {
    wide += 7;
    out[at++] = '/';
  } else if (starts_with(wide, L"\\\\?\\")) {
    wide += 4;
  }
  if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, out + at, (int)(size - at), NULL, NULL))
    return fail_with(ERROR_FILENAME_EXCED_RANGE);
  for (char *slash = out; (slash = strchr(slash, '\\')) != NULL;) *slash = '/';
  return true;
}

HANDLE sk_windows_open(const char *path, DWORD access, DWORD disposition) {
  SkWidePath wide;
  if (!sk_windows_widen(path, &wide)) return INVALID_HANDLE_VALUE;
  return CreateFileW(wide.text, access, SK_WINDOWS_SHARE_ALL, NULL, disposition,
                     access ? FILE_ATTRIBUTE_NORMAL : FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

bool sk_windows_write_all(HANDLE file, const uint8_t *bytes, size_t count) {
  enum { STEP = 1 << 24 };
  for (DWORD put; count > 0; bytes += put, count -= put) {
    if (!WriteFile(file, bytes, count < STEP ? (DWORD)count : STEP, &put, NULL)) return false;
  }
  return true;
}

bool sk_windows_may_retry(int *tries, int most) {
  DWORD code = GetLastError();
  if ((code != ERROR_SHARING_VIOLATION && code != ERROR_ACCESS_DENIED) || ++*tries >= most) return false;
  Sleep(RETRY_MILLISECONDS);
  return true;
}

bool sk_windows_is_missing(DWORD code) {
  return code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND || code == ERROR_INVALID_NAME ||
         code == ERROR_INVALID_DRIVE || code == ERROR_BAD_NETPATH || code == ERROR_FILENAME_EXCED_RANGE ||
         code == ERROR_DIRECTORY;
}

/* The common ones are worded as on other systems, since a recording keeps them. */
static const char *common_words(DWORD code) {
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return "No such file or directory";
    case ERROR_DIRECTORY: return "Not a directory";
    case ERROR_DIRECTORY_NOT_SUPPORTED: return "Is a directory";
    case ERROR_ACCESS_DENIED: return "Permission denied";
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return "File exists";
    case ERROR_FILENAME_EXCED_RANGE: return "File name too long";
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return "No space left on device";
    case ERROR_SHARING_VIOLATION: return "Another program has it open";
    default: return NULL;
  }
}

bool sk_windows_refuse(SkOsReason *reason, DWORD code) {
  if (!reason) return false;
  wchar_t words[sizeof reason->text];
  DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
  if (common_words(code)) {
    (void)snprintf(reason->text, sizeof reason->text, "%s", common_words(code));
  } else if (FormatMessageW(flags, NULL, code, 0, words, SK_COUNT_OF(words), NULL) &&
             sk_windows_narrow(words, reason->text, sizeof reason->text)) {
    for (size_t end = strlen(reason->text); end && strchr(". ", reason->text[end - 1]);) reason->text[--end] = '\0';
  } else {
    (void)snprintf(reason->text, sizeof reason->text, "Windows' error %lu", code);
  }
  return false;
}
