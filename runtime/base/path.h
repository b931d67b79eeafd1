/* Paths as text. Nothing here touches a disk, since a host's file reader may have none. */
#ifndef SK_BASE_PATH_H
#define SK_BASE_PATH_H

#include "base/error.h"

/* `path` as seen from `folder` (which may be empty), with "." and ".." folded and backslashes made slashes, so that
 * one file has one spelling. False if it does not fit. `out` may be either input. */
bool sk_path_join(char out[SK_MAX_PATH], const char *folder, const char *path);
/* All before the last part; empty for a bare name. */
void sk_path_folder(char out[SK_MAX_PATH], const char *path);
/* The last part. */
const char *sk_path_name(const char *path);
bool sk_path_ends_with(const char *path, const char *ending);

#endif
