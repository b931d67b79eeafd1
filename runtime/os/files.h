/* Reading and writing files. */
#ifndef SK_OS_FILES_H
#define SK_OS_FILES_H

#include "base/error.h"
#include "os/reason.h"

/* Replaces the contents of `contents` with a regular file of at most `limit` bytes. A missing one is SKULK_NOT_FOUND.
 */
bool sk_os_read(const char *path, size_t limit, SkBuffer *contents, SkError *error);

/* A number that changes when the file does, or 0 if the file is missing or was written too recently to tell. */
uint64_t sk_os_stamp(const char *path);

/* Writes a new file. It never replaces one, and leaves none behind if it fails. */
bool sk_os_create(const char *path, const void *bytes, size_t count, SkOsReason *reason);

/* A file that grows. What has been appended outlives the process, however it ends. `path` is for messages. */
bool sk_os_open_to_append(const char *path, int *file, SkError *error);
bool sk_os_append(int file, const char *path, const void *bytes, size_t count, SkError *error);
void sk_os_close(int file);

#endif
