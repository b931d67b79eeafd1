/* Changing one value from outside, at any depth of a mem or of an actor's params. */
#ifndef SK_SCRIPT_INSPECT_CHANGE_H
#define SK_SCRIPT_INSPECT_CHANGE_H

#include "script/types.h"

/* With skulk_set_value()'s path and value on top of the stack. `agent` is null for the world. If it raises, nothing has
 * changed. */
void sk_change_value(lua_State *L, SkAgent *agent);

#endif
