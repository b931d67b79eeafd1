/* Where the running program lies, so that it can find what was installed beside it, and where it works. */
#ifndef SK_OS_PROGRAM_LOCATION_H
#define SK_OS_PROGRAM_LOCATION_H

#include <stdbool.h>

#include "base/error.h"

/* Its absolute path, with no links in it. False if the system does not say. */
bool sk_os_program_path(char out[SK_MAX_PATH]);

/* Makes it the folder that relative paths start from. */
bool sk_os_enter_folder(const char *path);

#endif
