/* Where the running program lies, so that it can find what was installed beside it. */
#ifndef SK_OS_PROGRAM_LOCATION_H
#define SK_OS_PROGRAM_LOCATION_H

#include <stdbool.h>

#include "base/error.h"

/* Its absolute path, with no links in it. False if the system does not say. */
bool sk_os_program_path(char out[SK_MAX_PATH]);

#endif
