#include "script/values/defaults.h"

#include "script/values/arguments.h"
#include "script/values/data.h"

/* Defaults may share tables and have cycles, so a comparison is cut short after this many entries. */
enum { MOST_COMPARED = 1 << 20 };

static int push_entry(lua_State *L, int table, int key) {
  if (!lua_istable(L, table)) {
    lua_pushnil(L);
    return LUA_TNIL;
  }
  lua_pushvalue(L, key);
  return lua_rawget(L, table);
}

static bool is_same_scalar(lua_State *L, int a, int b) {
  if (lua_rawequal(L, a, b)) return lua_isinteger(L, a) == lua_isinteger(L, b);
  return lua_type(L, a) == LUA_TNUMBER && !lua_rawequal(L, a, a) && lua_type(L, b) == LUA_TNUMBER &&
         !lua_rawequal(L, b, b);
}

/* What lies beyond its limits counts as equal. */
static bool are_alike(lua_State *L, int a, int b, int depth, int *room) { // NOLINT(misc-no-recursion): see `depth`
  if (is_same_scalar(L, a, b)) return true;
  if (!lua_istable(L, a) || !lua_istable(L, b)) return false;
  if (depth == SK_MAX_DATA_DEPTH) return true;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int top = lua_gettop(L), entries = 0;
  bool alike = true;
  for (lua_pushnil(L); alike && --*room > 0 && lua_next(L, a); lua_settop(L, top + 1), entries++) {
    push_entry(L, b, top + 1);
    alike = are_alike(L, top + 2, top + 3, depth + 1, room);
  }
  lua_settop(L, top);
  for (lua_pushnil(L); alike && *room > 0 && entries >= 0 && lua_next(L, b); lua_pop(L, 1)) entries--;
  lua_settop(L, top);
  return alike && (entries == 0 || *room <= 0);
}

static void push_edited_keys(lua_State *L, int old, int fresh, int *room) {
  lua_pushnil(L);
  int keys = lua_gettop(L), key = keys + 1;
  for (int side = 0; side < 2; side++, lua_settop(L, keys)) {
    int table = side ? fresh : old;
    for (lua_pushnil(L); lua_istable(L, table) && lua_next(L, table); lua_settop(L, key)) {
      int other = push_entry(L, side ? old : fresh, key);
      if (side ? other != LUA_TNIL : are_alike(L, key + 1, key + 2, 0, room)) continue;
      if (lua_isnil(L, keys)) {
        lua_newtable(L);
        lua_replace(L, keys);
      }
      lua_pushvalue(L, key);
      lua_pushboolean(L, true);
      lua_rawset(L, keys);
    }
  }
}

void sk_push_edited_keys(lua_State *L, int old, int fresh) {
  int room = MOST_COMPARED;
  push_edited_keys(L, old, fresh, &room);
}

typedef struct Applying {
  SkReach reach;
  int depth, room;
} Applying;

/* What tuning a horde mostly comes to. */
static bool set_if_scalar(lua_State *L, int live, int key, int fresh) {
  lua_pushvalue(L, key);
  bool is_scalar = push_entry(L, fresh, key) <= LUA_TSTRING;
  if (is_scalar) {
    lua_rawset(L, live);
  } else {
    lua_pop(L, 2);
  }
  return is_scalar;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by `depth`
static void apply(lua_State *L, int live, int keys, int old, int fresh, Applying *applying) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int key = lua_gettop(L) + 1, now = key + 1, was = key + 2, is = key + 3;
  for (lua_pushnil(L); lua_next(L, keys); lua_settop(L, key)) {
    lua_pop(L, 1);
    if (applying->reach == SK_REACH_ALL && set_if_scalar(L, live, key, fresh)) continue;
    push_entry(L, live, key);
    push_entry(L, old, key);
    push_entry(L, fresh, key);
    if (lua_isnil(L, is) && applying->depth == 0 && applying->reach == SK_REACH_UNCHANGED) continue;
    if (lua_istable(L, now) && lua_istable(L, was) && lua_istable(L, is) && applying->depth < SK_MAX_DATA_DEPTH) {
      push_edited_keys(L, was, is, &applying->room);
      applying->depth++;
      if (!lua_isnil(L, -1)) apply(L, now, is + 1, was, is, applying);
      applying->depth--;
    } else if (applying->reach == SK_REACH_ALL || are_alike(L, now, was, 0, &applying->room)) {
      lua_pushvalue(L, key);
      sk_data_copy(L, is, "a default");
      lua_rawset(L, live);
    }
  }
}

void sk_apply_defaults(lua_State *L, int live, int keys, int old, int fresh, SkReach reach) {
  apply(L, live, keys, old, fresh, &(Applying){reach, 0, MOST_COMPARED});
}
