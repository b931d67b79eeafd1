/* Linked into a host: uses the host's own Lua before its main(), and again after. It suits LuaJIT and Lua 5.4. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

static lua_State *own;

__attribute__((constructor)) static void open_own(void) {
  own = luaL_newstate();
  luaL_openlibs(own);
}

__attribute__((destructor)) static void use_own(void) {
  if (luaL_dostring(own, "print(jit and 'LuaJIT' or _VERSION)")) puts(lua_tostring(own, -1));
  lua_close(own);
}
