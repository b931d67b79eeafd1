/* Keeping within 128 KB of the C stack. Lua counts nested C calls, and refuses more than LUAI_MAXCCALLS. A level is
 * reckoned at 530 bytes, and a function with a larger frame counts as several. What is left over serves the deepest
 * call. These are counts and not measurements, so a script faults at the same place on every host.
 * tests/api/stack_test.c measures them. */
#ifndef SK_VM_STACK_H
#define SK_VM_STACK_H

#include <lua.h>

/* Levels beyond the one that any call takes. */
enum {
  SK_STACK_CATCH = 1,  /* a jmp_buf: a resume, or a pcall that cannot yield */
  SK_STACK_LIST = 1,   /* table.sort and table.move */
  SK_STACK_BUFFER = 2, /* a luaL_Buffer */
  SK_STACK_GSUB = 4,
  SK_STACK_FILE = 1,
  SK_STACK_OUTLINE = 40,
  SK_STACK_MAP = 60,
  SK_STACK_HOST = 60
};

/* Takes as many of the levels as are left, so that the next call fails if they were too few. Give back what it returns,
 * with no yield between. An error gives them back by itself. */
int sk_stack_take(lua_State *L, int levels);
void sk_stack_give_back(lua_State *L, int taken);

/* For work that calls no Lua: raises if the levels are not there. */
void sk_stack_need(lua_State *L, int levels);

/* `function` must not yield. */
static inline int sk_stack_call(lua_State *L, lua_CFunction function, int levels) {
  int taken = sk_stack_take(L, levels), results = function(L);
  sk_stack_give_back(L, taken);
  return results;
}

#endif
