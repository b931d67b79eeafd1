#include "script/run/lineage.h"

#include "script/values/arguments.h"

enum { MAX_LINEAGES = 16, KEY_IN_SPAWN = 1 };

int sk_push_lineages(lua_State *L, int self) {
  if (lua_getiuservalue(L, self, SK_VALUE_SPAWN) == LUA_TNIL) return LUA_TNIL;
  int type = lua_rawgeti(L, -1, KEY_IN_SPAWN);
  lua_remove(L, -2);
  return type;
}

void sk_set_lineages(lua_State *L, int self) {
  int lineages = lua_gettop(L);
  if (!lua_isnil(L, lineages)) {
    if (lua_getiuservalue(L, self, SK_VALUE_SPAWN) == LUA_TNIL) lua_createtable(L, 1, 0);
    lua_pushvalue(L, lineages);
    lua_rawseti(L, -2, KEY_IN_SPAWN);
    lua_setiuservalue(L, self, SK_VALUE_SPAWN);
  }
  lua_settop(L, lineages - 1);
}

/* Replaces the array at `inherited`, which may be nil, with one that also has the lineage above it. */
static void add_lineage(lua_State *L, int inherited) {
  int added = inherited + 1, count = 0;
  sk_check_type(L, added, LUA_TTABLE, "'lineage'");
  if (lua_getmetatable(L, added)) sk_raise(L, "'lineage' must be a table with no metatable");
  lua_newtable(L);
  for (int i = 1; i <= MAX_LINEAGES && lua_istable(L, inherited); i++, lua_settop(L, added + 1)) {
    if (lua_rawgeti(L, inherited, i) == LUA_TTABLE && !lua_rawequal(L, -1, added)) lua_rawseti(L, -2, ++count);
  }
  if (count == MAX_LINEAGES) sk_raise(L, "'lineage': an actor may be in %d lineages at most", MAX_LINEAGES);
  lua_pushvalue(L, added);
  lua_rawseti(L, -2, count + 1);
  lua_replace(L, inherited);
}

void sk_inherit_lineages(lua_State *L, int self, int options) {
  int inherited = lua_gettop(L) + 1;
  sk_agent_push(L, sk_script_of(L)->turn.agent);
  if (!lua_isnil(L, inherited)) {
    sk_push_lineages(L, inherited);
    lua_replace(L, inherited);
  }
  if (!lua_isnil(L, options) && sk_push_field(L, options, "lineage") != LUA_TNIL) add_lineage(L, inherited);
  lua_settop(L, inherited);
  sk_set_lineages(L, self);
}

void sk_update_lineages(lua_State *L, const SkAgent *agent) {
  int self = lua_gettop(L) + 1, lineages = self + 1;
  sk_agent_push(L, agent);
  bool has_any = sk_push_lineages(L, self) == LUA_TTABLE;
  for (int i = 1; has_any && i <= MAX_LINEAGES && lua_rawgeti(L, lineages, i) == LUA_TTABLE; i++, lua_pop(L, 1)) {
    sk_agent_push(L, sk_actor_lives(&agent->actor) ? agent : NULL);
    lua_rawseti(L, -2, agent->actor.id);
  }
  lua_settop(L, self - 1);
}
