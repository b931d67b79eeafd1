/* Writing a file where one may be already, and losing nothing by it. Links are followed. So is one that
 * leads nowhere, except on Windows, which refuses it. */
#ifndef SK_OS_OUTPUTS_H
#define SK_OS_OUTPUTS_H

#include "base/error.h"
#include "base/file_kind.h"

/* Whether `path` can be written, and holds nothing but an older file of this kind. A trace or a screenshot may also go
 * to a pipe or a device. A failure is SKULK_IO_ERROR. */
bool sk_os_check_output(const char *path, SkFileKind kind, SkError *error);

/* Whether writing to the two would write one file, which need not exist yet. */
bool sk_os_same_output(const char *a, const char *b);

/* Checks as above, writes beside the file, syncs and renames, so that a crash or a full disk leaves the old one whole.
 * The new one has its mode. What a killed writer left in that folder is cleared away. */
bool sk_os_replace(const char *path, SkFileKind kind, const void *bytes, size_t count, SkError *error);

#endif
