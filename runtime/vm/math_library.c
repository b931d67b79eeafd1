/* math.random, drawing from the owner's streams. */
#include "vm/inner.h"

static SkRandom *stream(lua_State *L) {
  const SkSandbox *sandbox = sk_sandbox_of(L);
  return sandbox->random(sandbox->owner);
}

static int math_random(lua_State *L) {
  int count = lua_gettop(L);
  if (count > 2) return luaL_error(L, "wrong number of arguments");
  if (count == 0) {
    lua_pushnumber(L, sk_random_unit(stream(L)));
    return 1;
  }
  lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
  if (count == 1 && high == 0) {
    low = LUA_MININTEGER;
    high = LUA_MAXINTEGER;
  }
  luaL_argcheck(L, low <= high, count, "interval is empty");
  lua_pushinteger(L, sk_random_between(stream(L), low, high));
  return 1;
}

static uint64_t seed_at(lua_State *L, int index) {
  int is_integer;
  lua_Integer integer = lua_tointegerx(L, index, &is_integer);
  if (is_integer || lua_isnoneornil(L, index)) return (uint64_t)integer;
  return sk_hash_double(0, sk_plain_nan(luaL_checknumber(L, index)));
}

static int math_randomseed(lua_State *L) {
  if (lua_isnoneornil(L, 1)) {
    return luaL_error(L,
                      "math.randomseed needs a number, or the game could not be replayed; math.random is seeded "
                      "already, so the call can go");
  }
  uint64_t first = seed_at(L, 1), second = seed_at(L, 2);
  *stream(L) = sk_random_stream(first, second ? second : sk_hash_double(0, 0));
  lua_pushinteger(L, (lua_Integer)first);
  lua_pushinteger(L, (lua_Integer)second);
  return 2;
}

void sk_library_math(lua_State *L) {
  static const luaL_Reg functions[] = {{"random", math_random}, {"randomseed", math_randomseed}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
