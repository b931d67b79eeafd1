/* Lua's values as a debugger shows them. None of this runs a script, or leaves a trace. */
#ifndef SK_SCRIPT_DEBUG_DISPLAY_H
#define SK_SCRIPT_DEBUG_DISPLAY_H

#include "script/types.h"

/* On one line, much as it would be written in Lua. A string is cut after `longest` bytes. */
void sk_print_value(lua_State *L, int index, size_t longest, SkBuffer *text);
/* Lua's name for it, or "actor". */
const char *sk_value_kind(lua_State *L, int index);
lua_Integer sk_count_entries(lua_State *L, int index);

/* Prints the key at `index` as a name, such as `hp` or `[3]`, and the Lua that reads it from the expression `table`.
 * `place` is its place in the order of `pairs`. */
void sk_print_key(lua_State *L, int index, lua_Integer place, const char *table, SkBuffer *name, SkBuffer *code);

#endif
