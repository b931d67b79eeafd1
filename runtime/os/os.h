/* All that the library asks of the operating system. program/ has what only a program that owns its process may ask.
 *
 * No header here shows a type of the system's, and paths are UTF-8 with slashes. posix/ and windows/ are the ports. */
#ifndef SK_OS_OS_H
#define SK_OS_OS_H

#include <stdio.h>

#include "os/clock.h"
#include "os/files.h"
#include "os/folders.h"
#include "os/locale.h"
#include "os/outputs.h"

#endif
