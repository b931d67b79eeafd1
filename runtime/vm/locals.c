/* Reading a thread's variables without pushing on it, since a sleeper's stack has no room. */
#include <ldebug.h>
#include <lstate.h>

#include "vm/inner.h"

const char *sk_sandbox_push_local(lua_State *L, lua_State *thread, const lua_Debug *frame, int *number) {
  luaL_checkstack(L, 1, NULL);
  const char *name;
  StkId slot = NULL;
  /* Lua's own begin with a bracket: a loop's state, and the temporaries, which follow the last variable. */
  do {
    name = luaG_findlocal(thread, frame->i_ci, ++*number, &slot);
  } while (name && *name == '(');
  if (!name) return NULL;
  setobjs2s(L, L->top.p, slot);
  L->top.p++;
  return name;
}
