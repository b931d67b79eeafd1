/* What the dead keep. Each could hold the one before it, and that one its own, so the chain is cut at the second link:
 * when an actor dies, the dead that it refers to forget the dead that they refer to. */
#ifndef SK_SCRIPT_RUN_REMAINS_H
#define SK_SCRIPT_RUN_REMAINS_H

#include "script/types.h"

/* For an actor that has just been buried. */
void sk_remains_trim(lua_State *L, const SkAgent *agent);

#endif
