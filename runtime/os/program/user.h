/* Where the user who runs the program may keep files. */
#ifndef SK_OS_PROGRAM_USER_H
#define SK_OS_PROGRAM_USER_H

#include <stdbool.h>

bool sk_os_may_write_in(const char *folder);

/* A path under `name` in the user's own data folder that stands for `folder`, and for no other. It is not made.
 * Release it with free(). Null if the user has no data folder, or `folder` does not exist. */
char *sk_os_user_folder_for(const char *name, const char *folder);

#endif
