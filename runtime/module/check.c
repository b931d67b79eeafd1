/* Reads a method's arguments. Nothing is coerced and no metamethod runs. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "host.h"

int sk_host_wrong(lua_State *L, int index, const char *what, const char *wanted) {
  return luaL_error(L, "%s must be %s, got %s", what, wanted, luaL_typename(L, index));
}

double sk_host_number(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER) sk_host_wrong(L, index, what, "a number");
  return lua_tonumber(L, index);
}

lua_Integer sk_host_integer(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TNUMBER && !lua_isinteger(L, index)) sk_host_wrong(L, index, what, "an integer");
  int whole = 0;
  lua_Integer integer = lua_tointegerx(L, index, &whole);
  if (!whole) luaL_error(L, "%s must be an integer, got %f", what, lua_tonumber(L, index));
  return integer;
}

const char *sk_host_bytes(lua_State *L, int index, const char *what, size_t *size) {
  if (lua_type(L, index) != LUA_TSTRING) sk_host_wrong(L, index, what, "a string");
  return lua_tolstring(L, index, size);
}

const char *sk_host_string(lua_State *L, int index, const char *what) {
  size_t length = 0;
  const char *string = sk_host_bytes(L, index, what, &length);
  if (strlen(string) != length) luaL_error(L, "%s must not hold a zero byte", what);
  return string;
}

const char *sk_host_optional_string(lua_State *L, int index, const char *what) {
  return lua_isnoneornil(L, index) ? NULL : sk_host_string(L, index, what);
}

int sk_host_choice(lua_State *L, int index, const char *what, const char *const *names) {
  const char *name = sk_host_string(L, index, what);
  for (int i = 0; names[i]; i++) {
    if (strcmp(name, names[i]) == 0) return i;
  }
  luaL_Buffer list;
  luaL_buffinit(L, &list);
  for (int i = 0; names[i]; i++) {
    if (i > 0) luaL_addstring(&list, ", ");
    luaL_addstring(&list, names[i]);
  }
  luaL_pushresult(&list);
  return luaL_error(L, "%s cannot be '%s'; the choices are %s", what, name, lua_tostring(L, -1));
}

/* A table with other keys would lose them in silence, so it is refused. */
static size_t array_length(lua_State *L, int index, const char *what) {
  if (lua_isnoneornil(L, index)) return 0;
  if (!lua_istable(L, index)) sk_host_wrong(L, index, what, "an array");
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
  if (count != lua_rawlen(L, index)) luaL_error(L, "%s must be an array, with no gaps and no other keys", what);
  return count;
}

uint32_t sk_host_flags(lua_State *L, int index, const char *what, const char *const *names) {
  uint32_t flags = 0;
  for (size_t i = array_length(L, index, what); i > 0; i--) {
    const char *each = lua_pushfstring(L, "each of %s", what);
    lua_rawgeti(L, index, (lua_Integer)i);
    flags |= 1U << sk_host_choice(L, -1, each, names);
    lua_pop(L, 2);
  }
  return flags;
}

const char *const *sk_host_strings(lua_State *L, int index, const char *what, size_t *count) {
  *count = array_length(L, index, what);
  const char *each = lua_pushfstring(L, "each of %s", what);
  const char **strings = lua_newuserdatauv(L, *count * sizeof *strings, 0);
  /* A callback could empty the caller's array, so this one keeps the strings. */
  lua_newtable(L);
  for (size_t i = 0; i < *count; i++) {
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    strings[i] = sk_host_string(L, -1, each);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return *count ? strings : NULL;
}

static double coordinate(lua_State *L, int point, const char *key, int position) {
  if (lua_isnil(L, sk_host_field(L, point, key))) lua_rawgeti(L, point, position);
  return sk_host_number(L, -1, position == 1 ? "a point's x" : "a point's y");
}

const skulk_point *sk_host_points(lua_State *L, int index, const char *what, size_t *count) {
  *count = array_length(L, index, what);
  skulk_point *points = lua_newuserdatauv(L, *count * sizeof *points, 0);
  int point = lua_gettop(L) + 1;
  for (size_t i = 0; i < *count; i++) {
    if (lua_rawgeti(L, index, (lua_Integer)i + 1) != LUA_TTABLE) sk_host_wrong(L, point, "a point", "a table {x, y}");
    points[i].x = coordinate(L, point, "x", 1);
    points[i].y = coordinate(L, point, "y", 2);
    lua_settop(L, point - 1);
  }
  return *count ? points : NULL;
}

void sk_host_options(lua_State *L, int index, const char *const *keys) {
  if (lua_isnil(L, index)) {
    lua_newtable(L);
    lua_replace(L, index);
  }
  if (!lua_istable(L, index)) sk_host_wrong(L, index, "the options", "a table");
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) sk_host_choice(L, -2, "an option's name", keys);
}

int sk_host_field(lua_State *L, int index, const char *key) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_pushstring(L, key);
  lua_rawget(L, index);
  return lua_gettop(L);
}

double sk_host_number_field(lua_State *L, int index, const char *key) {
  return lua_isnil(L, sk_host_field(L, index, key)) ? 0 : sk_host_number(L, -1, key);
}

uint64_t sk_host_count_field(lua_State *L, int index, const char *key, uint64_t most) {
  if (lua_isnil(L, sk_host_field(L, index, key))) return 0;
  lua_Integer count = sk_host_integer(L, -1, key);
  if (count < 0 || (uint64_t)count > most) {
    char range[64];
    snprintf(range, sizeof range, "from 0 to %" PRIu64 ", got %" PRId64, most, (int64_t)count);
    luaL_error(L, "%s must be %s", key, range);
  }
  return (uint64_t)count;
}

bool sk_host_boolean_field(lua_State *L, int index, const char *key) {
  if (!lua_isnil(L, sk_host_field(L, index, key)) && !lua_isboolean(L, -1)) sk_host_wrong(L, -1, key, "a boolean");
  return lua_toboolean(L, -1);
}

const char *sk_host_string_field(lua_State *L, int index, const char *key) {
  return sk_host_optional_string(L, sk_host_field(L, index, key), key);
}

bool sk_host_function_field(lua_State *L, int index, const char *key) {
  if (!lua_isnil(L, sk_host_field(L, index, key)) && !lua_isfunction(L, -1)) sk_host_wrong(L, -1, key, "a function");
  return !lua_isnil(L, -1);
}
