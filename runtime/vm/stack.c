#include "vm/stack.h"

#include <lauxlib.h>
#include <lstate.h>

#include "base/assert.h"

static int levels_left(const lua_State *L) { return LUAI_MAXCCALLS - 1 - (int)getCcalls(L); }

/* Lua raises only when the count lands exactly on its limit, so this stops one short. */
int sk_stack_take(lua_State *L, int levels) {
  int left = levels_left(L), taken = levels < left ? levels : left;
  if (taken <= 0) return 0;
  L->nCcalls += (l_uint32)taken;
  return taken;
}

void sk_stack_give_back(lua_State *L, int taken) {
  SK_ASSERT((int)getCcalls(L) >= taken);
  L->nCcalls -= (l_uint32)taken;
}

void sk_stack_need(lua_State *L, int levels) {
  if (levels > levels_left(L)) luaL_error(L, "C stack overflow");
}
