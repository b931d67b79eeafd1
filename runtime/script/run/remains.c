#include "script/run/remains.h"

#include "script/run/params.h"
#include "script/values/arguments.h"

/* What is larger or deeper is likely to be shared by the living, and too dear to look through at each death. */
enum { MOST_OWN_ENTRIES = 1024, MOST_INNER_ENTRIES = 32, DEEPEST = 3 };

static const int data_values[] = {SK_VALUE_MEM, SK_VALUE_PARAMS, SK_VALUE_ARG};

typedef struct Trimming {
  lua_State *L;
  const SkAgent *owner;
  int found; /* the stack index of a table of the dead by id, or of nil until there is one; 0 if none is wanted */
} Trimming;

static bool is_small(lua_State *L, int table, int depth) {
  int left = depth ? MOST_INNER_ENTRIES : MOST_OWN_ENTRIES;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (left--) continue;
    lua_pop(L, 2);
    return false;
  }
  return true;
}

static bool note_if_dead(const Trimming *trimming, int index) {
  lua_State *L = trimming->L;
  const SkAgent *agent = sk_to_agent(L, index);
  if (!agent || agent == trimming->owner || sk_actor_lives(&agent->actor)) return false;
  if (!trimming->found) return true;
  if (lua_isnil(L, trimming->found)) {
    lua_newtable(L);
    lua_replace(L, trimming->found);
  }
  lua_pushvalue(L, index);
  lua_rawseti(L, trimming->found, agent->actor.id);
  return true;
}

/* Whether the value is or holds a dead actor other than the owner. */
static bool holds_dead(const Trimming *trimming, int index, int depth) { // NOLINT(misc-no-recursion)
  lua_State *L = trimming->L;
  int type = lua_type(L, index);
  if (type == LUA_TUSERDATA) return note_if_dead(trimming, index);
  bool holds = false;
  if (type == LUA_TFUNCTION && !lua_iscfunction(L, index)) {
    for (int i = 1; lua_getupvalue(L, index, i); i++, lua_pop(L, 1))
      holds |= lua_type(L, -1) == LUA_TUSERDATA && note_if_dead(trimming, lua_gettop(L));
  } else if (type == LUA_TTABLE && depth < DEEPEST && is_small(L, index, depth)) {
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
      holds |= lua_type(L, key) == LUA_TUSERDATA && note_if_dead(trimming, key);
      holds |= holds_dead(trimming, key + 1, depth + 1);
    }
  }
  return holds;
}

/* Replaces the value on top of the stack. A table is copied, since the living may share it. */
static void forget_dead(const Trimming *trimming, int depth) { // NOLINT(misc-no-recursion)
  lua_State *L = trimming->L;
  int value = lua_gettop(L), keys = value + 1, copy = value + 2, key = value + 3;
  if (!holds_dead(trimming, value, depth)) return;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (lua_istable(L, value)) {
    lua_Integer count = sk_sandbox_push_keys(L, value);
    lua_newtable(L);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, copy)) {
      if (lua_rawgeti(L, keys, i) == LUA_TUSERDATA && note_if_dead(trimming, key)) continue;
      lua_pushvalue(L, key);
      lua_rawget(L, value);
      forget_dead(trimming, depth + 1);
      lua_rawset(L, copy);
    }
    if (lua_getmetatable(L, value)) lua_setmetatable(L, copy);
  } else {
    lua_pushboolean(L, false);
  }
  lua_replace(L, value);
  lua_settop(L, value);
}

static bool owns(const SkAgent *agent, int value) { return value != SK_VALUE_PARAMS || agent->own_params; }

static void trim_ancestor(lua_State *L, int index) {
  Trimming trimming = {L, lua_touserdata(L, index), 0};
  /* One that has yet to run its `exit` needs all that it has. */
  for (size_t i = 0; i < SK_COUNT_OF(data_values) && trimming.owner->buried; i++) {
    if (!owns(trimming.owner, data_values[i])) continue;
    lua_getiuservalue(L, index, data_values[i]);
    forget_dead(&trimming, 0);
    lua_setiuservalue(L, index, data_values[i]);
  }
}

void sk_remains_trim(lua_State *L, const SkAgent *agent) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int self = lua_gettop(L) + 1, found = self + 1, value = self + 2;
  sk_agent_push(L, agent);
  lua_pushnil(L);
  /* Only a reload reads the params that it was spawned with. */
  sk_drop_overrides(L, self);
  for (size_t i = 0; i < SK_COUNT_OF(data_values) && !sk_script_of(L)->loading; i++) {
    lua_settop(L, found);
    lua_getiuservalue(L, self, data_values[i]);
    if (owns(agent, data_values[i])) holds_dead(&(Trimming){L, agent, found}, value, 0);
  }
  lua_settop(L, found);
  lua_Integer count = lua_isnil(L, found) ? 0 : sk_sandbox_push_keys(L, found);
  for (lua_Integer i = 1; i <= count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, value, i);
    lua_rawget(L, found);
    trim_ancestor(L, lua_gettop(L));
  }
  lua_settop(L, self - 1);
}
