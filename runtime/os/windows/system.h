/* What the files of this port share: Windows' own spelling of a path, and of a refusal. */
#ifndef SK_OS_WINDOWS_SYSTEM_H
#define SK_OS_WINDOWS_SYSTEM_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "base/error.h"
#include "os/reason.h"

#ifndef ERROR_DIRECTORY_NOT_SUPPORTED /* MinGW lacks it */
#define ERROR_DIRECTORY_NOT_SUPPORTED 336
#endif

/* Whatever Skulk has open, an editor may still write, rename or delete. */
#define SK_WINDOWS_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct SkWidePath {
  wchar_t text[SK_MAX_PATH + MAX_PATH];
} SkWidePath;

/* Below, a failure sets the thread's last error. */

/* Makes it absolute too, and marks a long one so that it may pass MAX_PATH. */
bool sk_windows_widen(const char *path, SkWidePath *wide);
/* To UTF-8 with slashes, and without that mark. */
bool sk_windows_narrow(const wchar_t *wide, char *out, size_t size);

/* Follows links, and shares all. With an `access` of 0 it opens a folder too. */
HANDLE sk_windows_open(const char *path, DWORD access, DWORD disposition);
bool sk_windows_write_all(HANDLE file, const uint8_t *bytes, size_t count);

/* Whether a call that has failed is worth making again, after the wait that this makes. An editor or a virus scanner
 * holds a file for a moment. Start `tries` at 0. */
bool sk_windows_may_retry(int *tries, int most);

bool sk_windows_is_missing(DWORD code);
/* `reason` may be null. Returns false, for `return sk_windows_refuse(...)`. */
bool sk_windows_refuse(SkOsReason *reason, DWORD code);

#endif
