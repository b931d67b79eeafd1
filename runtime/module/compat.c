#include "compat.h"

#if LUA_VERSION_NUM < 504
#include <math.h>

#undef lua_rawgeti

#define BOX "skulk.box"
#define UNBOX "skulk.unbox"
#define EXACT ((lua_Integer)1 << 53)

enum { CDATA = 10 }; /* the type, which lua.h does not name */

/* The C API can neither make nor read an int64_t, so these two do it through a pointer. */
static const char boxes[] =
    "local ffi = require 'ffi'\n"
    "local cast, istype = ffi.cast, ffi.istype\n"
    "local pointer, signed, unsigned = ffi.typeof 'int64_t *', ffi.typeof 'int64_t', ffi.typeof 'uint64_t'\n"
    "return function(place) return cast(pointer, place)[0] end, function(place, value)\n"
    "  if not istype(signed, value) and not istype(unsigned, value) then return false end\n"
    "  cast(pointer, place)[0] = value\n"
    "  return true\n"
    "end\n";

void sk_host_open_compat(lua_State *L) {
  if (luaL_loadbuffer(L, boxes, sizeof boxes - 1, "=skulk") != LUA_OK) lua_error(L);
  lua_call(L, 0, 2);
  lua_setfield(L, LUA_REGISTRYINDEX, UNBOX);
  lua_setfield(L, LUA_REGISTRYINDEX, BOX);
}

void sk_host_push_bits(lua_State *L, lua_Integer bits) {
  lua_getfield(L, LUA_REGISTRYINDEX, BOX);
  lua_pushlightuserdata(L, &bits);
  lua_call(L, 1, 1);
}

void sk_compat_pushinteger(lua_State *L, lua_Integer integer) {
  if (integer >= -EXACT && integer <= EXACT) {
    lua_pushnumber(L, (double)integer);
  } else {
    sk_host_push_bits(L, integer);
  }
}

lua_Integer sk_compat_tointegerx(lua_State *L, int index, int *whole) {
  lua_Integer integer = 0;
  *whole = 0;
  if (lua_type(L, index) == LUA_TNUMBER) {
    double number = lua_tonumber(L, index);
    if (number >= -0x1p63 && number < 0x1p63) integer = (lua_Integer)number;
    *whole = (double)integer == number;
  } else if (lua_type(L, index) == CDATA) {
    index = lua_absindex(L, index);
    lua_getfield(L, LUA_REGISTRYINDEX, UNBOX);
    lua_pushlightuserdata(L, &integer);
    lua_pushvalue(L, index);
    lua_call(L, 2, 1);
    *whole = lua_toboolean(L, -1);
    lua_pop(L, 1);
  }
  return integer;
}

/* A huge double and a negative zero stay floats, so that they come back as they went in. */
bool sk_compat_isinteger(lua_State *L, int index) {
  int whole = 0;
  lua_Integer integer = lua_tointegerx(L, index, &whole);
  if (!whole || lua_type(L, index) == CDATA) return whole;
  return integer == 0 ? !signbit(lua_tonumber(L, index)) : integer >= -EXACT && integer <= EXACT;
}

int sk_compat_absindex(lua_State *L, int index) {
  return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(L) + index + 1;
}

int sk_compat_rawgeti(lua_State *L, int index, lua_Integer key) {
  lua_rawgeti(L, index, (int)key);
  return lua_type(L, -1);
}

/* User values lie in the environment table. */
void *sk_compat_newuserdatauv(lua_State *L, size_t size, int slots) {
  void *block = lua_newuserdata(L, size);
  if (slots == 0) return block;
  lua_createtable(L, slots, 0);
  lua_setfenv(L, -2);
  return block;
}

int sk_compat_getiuservalue(lua_State *L, int index, int slot) {
  lua_getfenv(L, index);
  lua_rawgeti(L, -1, slot);
  lua_remove(L, -2);
  return lua_type(L, -1);
}

void sk_compat_setiuservalue(lua_State *L, int index, int slot) {
  lua_getfenv(L, index);
  lua_insert(L, -2);
  lua_rawseti(L, -2, slot);
  lua_pop(L, 1);
}

void *sk_compat_testudata(lua_State *L, int index, const char *name) {
  if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index)) return NULL;
  luaL_getmetatable(L, name);
  bool same = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return same ? lua_touserdata(L, index) : NULL;
}
#endif
