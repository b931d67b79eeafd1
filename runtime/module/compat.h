/* The host's Lua. The module is written for Lua 5.4's C API; for LuaJIT, the part of it that is used here is made from
 * that of 5.1, with none of LuaJIT 2.1's additions, since LÖVE before 11.4 has 2.0.
 *
 * A whole number counts as an integer. An integer that a double cannot hold is LuaJIT's own int64_t, as in `1LL`. */
#ifndef SK_MODULE_COMPAT_H
#define SK_MODULE_COMPAT_H

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

#if LUA_VERSION_NUM >= 504

#define sk_host_open_compat(L) ((void)(L))
#define sk_host_push_bits lua_pushinteger

#else

_Static_assert(sizeof(lua_Integer) == sizeof(int64_t), "the module needs a 64-bit LuaJIT");

void sk_host_open_compat(lua_State *L);
/* An integer whose type must not depend on its size, such as a hash. */
void sk_host_push_bits(lua_State *L, lua_Integer bits);

void sk_compat_pushinteger(lua_State *L, lua_Integer integer);
bool sk_compat_isinteger(lua_State *L, int index);
lua_Integer sk_compat_tointegerx(lua_State *L, int index, int *whole);
int sk_compat_absindex(lua_State *L, int index);
int sk_compat_rawgeti(lua_State *L, int index, lua_Integer key);
void *sk_compat_newuserdatauv(lua_State *L, size_t size, int slots);
/* Neither of these two allocates, so neither can raise an error. */
int sk_compat_getiuservalue(lua_State *L, int index, int slot);
void sk_compat_setiuservalue(lua_State *L, int index, int slot);
void *sk_compat_testudata(lua_State *L, int index, const char *name);

#undef luaL_newlib
#define luaL_newlib(L, functions) (lua_newtable(L), luaL_register(L, NULL, functions))
#define luaL_setfuncs(L, functions, upvalues) luaL_register(L, NULL, functions)
#define luaL_setmetatable(L, name) (luaL_getmetatable(L, name), lua_setmetatable(L, -2))
#define luaL_testudata sk_compat_testudata
#define lua_absindex sk_compat_absindex
#define lua_getiuservalue sk_compat_getiuservalue
#define lua_isinteger sk_compat_isinteger
#define lua_newuserdatauv sk_compat_newuserdatauv
#define lua_pushinteger sk_compat_pushinteger
#define lua_rawgeti sk_compat_rawgeti
#define lua_rawlen lua_objlen
#define lua_rawseti(L, index, key) lua_rawseti(L, index, (int)(key))
#define lua_setiuservalue sk_compat_setiuservalue
#define lua_tointeger(L, index) sk_compat_tointegerx(L, index, &(int){0})
#define lua_tointegerx sk_compat_tointegerx
#ifndef LUA_OK
#define LUA_OK 0
#endif
#ifndef LUA_GCISRUNNING
#define LUA_GCISRUNNING 9 /* LuaJIT 2.0 answers -1 */
#endif

#endif
#endif
