/* All that the library asks of the operating system. A port replaces platform.c and nothing else. */
#ifndef SK_OS_OS_H
#define SK_OS_OS_H

#include <stdio.h>

#include "base/error.h"

/* Seconds on a clock that never goes back. The simulation must never depend on it. */
double sk_os_seconds(void);

/* Replaces the contents of `contents` with a regular file of at most `limit` bytes. A missing one is SKULK_NOT_FOUND.
 */
bool sk_os_read(const char *path, size_t limit, SkBuffer *contents, SkError *error);

/* A number that changes when the file does, or 0 if the file is missing or was written too recently to tell. */
uint64_t sk_os_stamp(const char *path);

/* Writes beside `path`, syncs and renames, so that a crash or a full disk leaves the old file whole. */
bool sk_os_replace(const char *path, const void *bytes, size_t count, SkError *error);

/* A file that grows. What has been appended outlives the process, however it ends. `path` is for messages. */
bool sk_os_open_to_append(const char *path, int *file, SkError *error);
bool sk_os_append(int file, const char *path, const void *bytes, size_t count, SkError *error);
void sk_os_close(int file);

/* Calls `visit` with the name of each entry of a folder, in no fixed order. */
void sk_os_list(const char *folder, void (*visit)(void *user, const char *name), void *user);

/* The "C" locale for this thread alone, so that the host's cannot change how numbers print or strings sort. */
void *sk_os_locale_new(void);
void sk_os_locale_free(void *locale);
/* Gives the locale that was in use, to be passed back afterwards. */
void *sk_os_locale_use(void *locale);

#endif
