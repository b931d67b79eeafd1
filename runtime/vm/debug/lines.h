/* What a debugger asks of compiled code. */
#ifndef SK_VM_DEBUG_LINES_H
#define SK_VM_DEBUG_LINES_H

#include "base/bits.h"
#include "vm/sandbox.h"

/* Adds each line of a script at which a line watcher can be called. False if it does not compile. */
bool sk_list_code_lines(SkMemory *memory, const char *text, size_t size, SkBits *lines);

/* Whether the Lua function at `index` has others written inside it. */
bool sk_holds_functions(lua_State *L, int index);

#endif
