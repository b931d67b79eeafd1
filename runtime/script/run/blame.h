/* An error inside a bundled helper is placed at the line that called the helper, which is the one to mend. */
#ifndef SK_SCRIPT_RUN_BLAME_H
#define SK_SCRIPT_RUN_BLAME_H

#include "script/types.h"

/* luaL_where(), for a binding's error. */
void sk_push_caller_place(lua_State *L);
/* For an error that `thread` ended with. It moves one that lies in a helper, if the caller is still on the stack. */
void sk_blame_caller(lua_State *thread, SkError *error);
/* The same for an actor whose own function a tail call has taken off the stack. */
void sk_blame_tail_call(lua_State *L, const SkAgent *agent, lua_State *thread, SkError *error);

#endif
