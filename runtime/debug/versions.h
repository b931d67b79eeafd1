/* The texts that scripts have run as. When an edit is refused the old code plays on, and the world keeps only the new
 * text. */
#ifndef SK_DEBUG_VERSIONS_H
#define SK_DEBUG_VERSIONS_H

#include <skulk/debug.h>

#include "script/code/sources.h"

/* Call it whenever scripts may have been read. */
void sk_versions_keep(skulk_debugger *debugger);
/* The text whose lines a script's running code has. */
const SkBuffer *sk_running_text(const skulk_debugger *debugger, const SkSource *source);
void sk_versions_free(skulk_debugger *debugger);

#endif
