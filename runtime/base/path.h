/* Paths as text. Nothing here touches a disk, since a host's file reader may have none. */
#ifndef SK_BASE_PATH_H
#define SK_BASE_PATH_H

#include "base/error.h"

/* Says which folders are symbolic links, since "link/.." is not where the link lies. All zeros says that none is. */
typedef struct SkLinks {
  void *user;
  bool (*is_link)(void *user, const char *folder);
} SkLinks;

/* `path` as seen from `folder` (which may be empty), with "." dropped and backslashes made slashes. False if it does
 * not fit. `out` may be either input. */
bool sk_path_join(char out[SK_MAX_PATH], const char *folder, const char *path);
/* The same, with each ".." folded unless it follows a link, so that one file has one spelling. */
bool sk_path_resolve(char out[SK_MAX_PATH], const char *folder, const char *path, SkLinks links);
/* All before the last part; empty for a bare name. */
void sk_path_folder(char out[SK_MAX_PATH], const char *path);
/* The last part. */
const char *sk_path_name(const char *path);
/* How much of it is "/", "C:/" or "//server/share/", above which there is no folder. */
size_t sk_path_root_length(const char *path);
bool sk_path_is_absolute(const char *path);
bool sk_path_ends_with(const char *path, const char *ending);

#endif
