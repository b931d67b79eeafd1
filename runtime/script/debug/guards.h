/* Which functions a debugger's code may call on a stage that will go on. */
#ifndef SK_SCRIPT_DEBUG_GUARDS_H
#define SK_SCRIPT_DEBUG_GUARDS_H

#include "vm/debug/aside.h"

/* Only those that are known to leave no trace. An expression can store nothing without a call. */
SkCallGuard sk_guard_for_reading(void);
/* Any but those that act on the world, which is safe only where a script is running. */
SkCallGuard sk_guard_for_setting(void);

/* Gives the key of a table that has a given place in the order of `pairs`. */
int sk_nth_key(lua_State *L);

#endif
