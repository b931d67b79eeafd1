/* Folders, and what a path leads to. A `reason` may be null. */
#ifndef SK_OS_FOLDERS_H
#define SK_OS_FOLDERS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "os/reason.h"

/* Whether the name is taken, even if only by a link that leads nowhere. */
bool sk_os_exists(const char *path);
bool sk_os_is_link(const char *path);
/* These three follow links. */
bool sk_os_can_reach(const char *path, SkOsReason *reason);
bool sk_os_is_folder(const char *path);
bool sk_os_same_file(const char *a, const char *b);
/* The absolute path, with no links in it. False if it leads nowhere, or does not fit. */
bool sk_os_real_path(const char *path, char out[SK_MAX_PATH]);

/* The folder above it must exist. */
bool sk_os_make_folder(const char *path, SkOsReason *reason);

/* Calls `visit` with the name of each entry of a folder, in no fixed order. */
bool sk_os_try_list(const char *folder, void (*visit)(void *user, const char *name), void *user, SkOsReason *reason);

/* The same, where a folder that cannot be read counts as empty. */
static inline void sk_os_list(const char *folder, void (*visit)(void *user, const char *name), void *user) {
  (void)sk_os_try_list(folder, visit, user, NULL);
}

#endif
