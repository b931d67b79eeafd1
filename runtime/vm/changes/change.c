#include "vm/changes/change.h"

enum { STACK_ROOM = 40 };

lua_Integer sk_changes_push_list(lua_State *L, int changes, int which) {
  luaL_checkstack(L, STACK_ROOM, NULL);
  lua_pushnil(L);
  int list = lua_gettop(L);
  lua_Integer count = 0;
  if (changes > 0 && lua_rawgeti(L, LUA_REGISTRYINDEX, changes) == LUA_TTABLE &&
      lua_rawgeti(L, -1, which) == LUA_TTABLE) {
    lua_replace(L, list);
    for (; lua_rawgeti(L, list, count + 1) == LUA_TTABLE; count++) lua_pop(L, 1);
  }
  lua_settop(L, list);
  return count;
}

void sk_list_append(lua_State *L, int list) { lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1); }

bool sk_same_value(lua_State *L, int a, int b) {
  if (lua_type(L, a) != LUA_TNUMBER || lua_type(L, b) != LUA_TNUMBER) return lua_rawequal(L, a, b);
  return lua_isinteger(L, a) == lua_isinteger(L, b) &&
         (lua_rawequal(L, a, b) || (isnan(lua_tonumber(L, a)) && isnan(lua_tonumber(L, b))));
}

static bool is_open_table(lua_State *L, int index) {
  return lua_istable(L, index) && !(sk_block_at(L, index)->bits & SK_MARK_SEALED);
}

static bool makes_sense(lua_State *L, const SkChange *change) {
  if (!is_open_table(L, change->self) || lua_isnil(L, change->key) || !lua_rawequal(L, change->key, change->key))
    return false;
  lua_Integer number = lua_isinteger(L, change->key) ? lua_tointeger(L, change->key) : 0;
  switch (change->kind) {
    case SK_PLACE_FIELD:
    case SK_PLACE_METATABLE: return is_open_table(L, change->object);
    case SK_PLACE_ITEM: return is_open_table(L, change->object) && number > 0;
    case SK_PLACE_VARIABLE:
      return lua_isfunction(L, change->object) && !lua_iscfunction(L, change->object) && number > 0 &&
             number <= UINT8_MAX && lua_upvalueid(L, change->object, (int)number);
    default: return false;
  }
}

bool sk_change_open(lua_State *L, SkChange *change) {
  int self = lua_gettop(L);
  if (!lua_istable(L, self)) return false;
  for (int field = SK_CHANGE_OBJECT; field <= SK_CHANGE_BITS; field++) lua_rawgeti(L, self, field);
  lua_Integer bits = lua_tointeger(L, -1);
  lua_pop(L, 1);
  *change = (SkChange){self,
                       self + SK_CHANGE_OBJECT,
                       self + SK_CHANGE_KEY,
                       self + SK_CHANGE_BEFORE,
                       self + SK_CHANGE_AFTER,
                       (SkPlaceKind)(bits & SK_CHANGE_KIND_MASK),
                       bits & ~(lua_Integer)SK_CHANGE_KIND_MASK};
  return !(bits & SK_CHANGE_SPENT) && makes_sense(L, change);
}

bool sk_change_open_at(lua_State *L, int list, lua_Integer at, SkChange *change) {
  lua_settop(L, list);
  lua_rawgeti(L, list, at);
  return sk_change_open(L, change);
}

void sk_change_set_flags(lua_State *L, SkChange *change, lua_Integer flags) {
  change->flags = flags;
  lua_pushinteger(L, flags | change->kind);
  lua_rawseti(L, change->self, SK_CHANGE_BITS);
}

void sk_change_new(lua_State *L, SkPlaceKind kind, SkChange *change) {
  lua_createtable(L, SK_CHANGE_WRITER, 0);
  lua_insert(L, -3);
  lua_rawseti(L, -3, SK_CHANGE_KEY);
  lua_rawseti(L, -2, SK_CHANGE_OBJECT);
  lua_pushinteger(L, kind);
  lua_rawseti(L, -2, SK_CHANGE_BITS);
  sk_change_open(L, change);
  sk_place_get(L, change);
  lua_copy(L, -1, change->before);
  lua_rawseti(L, change->self, SK_CHANGE_BEFORE);
}

/* Replaces the key on top of the stack with the table that the one at `outer` has for it. */
static void descend(lua_State *L, int outer) {
  lua_pushvalue(L, -1);
  if (lua_rawget(L, outer) == LUA_TNIL) {
    lua_newtable(L);
    lua_copy(L, -3, -2);
    lua_copy(L, -1, -3);
    lua_rawset(L, outer);
  } else {
    lua_remove(L, -2);
  }
}

void sk_places_push(lua_State *L, int root, SkPlaceKind kind) {
  lua_pushinteger(L, kind);
  descend(L, root);
  lua_insert(L, -2);
  descend(L, lua_gettop(L) - 1);
  lua_remove(L, -2);
}

static int variable_of(lua_State *L, const SkChange *change) { return (int)lua_tointeger(L, change->key); }

void sk_change_push_identity(lua_State *L, const SkChange *change) {
  if (change->kind == SK_PLACE_VARIABLE) {
    lua_pushlightuserdata(L, lua_upvalueid(L, change->object, variable_of(L, change)));
  } else {
    lua_pushvalue(L, change->object);
  }
}

void sk_change_push_name(lua_State *L, const SkChange *change) {
  if (change->kind == SK_PLACE_FIELD) {
    lua_pushvalue(L, change->key);
    return;
  }
  lua_rawgeti(L, change->self, SK_CHANGE_AMOUNT);
  lua_pushinteger(L, change->kind == SK_PLACE_ITEM ? lua_tointeger(L, -1) : 0);
  lua_remove(L, -2);
}

void sk_place_get(lua_State *L, const SkChange *change) {
  if (change->kind == SK_PLACE_VARIABLE) {
    lua_getupvalue(L, change->object, variable_of(L, change));
  } else if (change->kind != SK_PLACE_METATABLE) {
    lua_pushvalue(L, change->key);
    lua_rawget(L, change->object);
  } else if (!lua_getmetatable(L, change->object)) {
    lua_pushnil(L);
  }
}

bool sk_place_holds(lua_State *L, const SkChange *change, int value) {
  sk_place_get(L, change);
  bool same = sk_same_value(L, -1, value);
  lua_pop(L, 1);
  return same;
}

static void set_unlogged(lua_State *L, const SkChange *change) {
  if (change->kind == SK_PLACE_VARIABLE) {
    lua_setupvalue(L, change->object, variable_of(L, change));
  } else if (change->kind == SK_PLACE_METATABLE) {
    if (lua_istable(L, -1)) sk_block_at(L, -1)->bits &= ~(uint64_t)SK_MARK_SCANNED;
    sk_internals_set_metatable(L, change->object);
  } else {
    lua_pushvalue(L, change->key);
    lua_insert(L, -2);
    lua_rawset(L, change->object);
  }
}

static int *log_of(lua_State *L) { return &sk_sandbox_of(L)->inner->log; }

void sk_place_set(lua_State *L, const SkChange *change) {
  if (*log_of(L) && !(change->flags & SK_CHANGE_OWN)) {
    SkChange logged;
    lua_pushvalue(L, change->object);
    lua_pushvalue(L, change->key);
    sk_change_new(L, change->kind, &logged);
    sk_log_add(L, &logged);
    lua_settop(L, logged.self - 1);
  }
  set_unlogged(L, change);
}

/* ---- Items ---- */

static void move_key(lua_State *L, const SkChange *change, lua_Integer key) {
  lua_pushinteger(L, key);
  lua_replace(L, change->key);
}

void sk_item_append(lua_State *L, const SkChange *change) {
  move_key(L, change, (lua_Integer)(lua_rawlen(L, change->object) + 1));
  lua_pushvalue(L, change->after);
  sk_place_set(L, change);
}

bool sk_item_find(lua_State *L, const SkChange *change) {
  if (lua_isnil(L, change->after)) return false;
  if (sk_place_holds(L, change, change->after)) return true;
  /* A hole ends the search, since the length of a sparse table can be anything. */
  for (lua_Integer at = (lua_Integer)lua_rawlen(L, change->object); at > 0; at--) {
    bool is_hole = lua_rawgeti(L, change->object, at) == LUA_TNIL, found = sk_same_value(L, -1, change->after);
    lua_pop(L, 1);
    if (found) move_key(L, change, at);
    if (found || is_hole) return found;
  }
  return false;
}

bool sk_item_remove(lua_State *L, const SkChange *change) {
  if (!sk_item_find(L, change)) return false;
  for (lua_Unsigned at = (lua_Unsigned)lua_tointeger(L, change->key);; move_key(L, change, (lua_Integer)++at)) {
    bool is_last = lua_rawgeti(L, change->object, (lua_Integer)(at + 1)) == LUA_TNIL;
    sk_place_set(L, change);
    if (is_last) return true;
  }
}

/* ---- The log: a list of changes ---- */

void sk_log_open(lua_State *L) {
  SK_ASSERT(!*log_of(L));
  lua_newtable(L);
  *log_of(L) = luaL_ref(L, LUA_REGISTRYINDEX);
}

void sk_log_close(lua_State *L) {
  if (*log_of(L)) luaL_unref(L, LUA_REGISTRYINDEX, *log_of(L));
  *log_of(L) = 0;
}

void sk_log_add(lua_State *L, const SkChange *change) {
  if (!*log_of(L)) return;
  lua_rawgeti(L, LUA_REGISTRYINDEX, *log_of(L));
  lua_pushvalue(L, change->self);
  sk_list_append(L, lua_gettop(L) - 1);
  lua_pop(L, 1);
}

lua_Integer sk_log_mark(lua_State *L) {
  if (!*log_of(L)) return 0;
  lua_rawgeti(L, LUA_REGISTRYINDEX, *log_of(L));
  lua_Integer length = (lua_Integer)lua_rawlen(L, -1);
  lua_pop(L, 1);
  return length;
}

void sk_log_undo(lua_State *L, lua_Integer mark) {
  if (!*log_of(L)) return;
  luaL_checkstack(L, STACK_ROOM, NULL);
  lua_rawgeti(L, LUA_REGISTRYINDEX, *log_of(L));
  int log = lua_gettop(L);
  for (lua_Integer at = sk_log_mark(L); at > mark; at--) {
    SkChange change;
    if (sk_change_open_at(L, log, at, &change) && !(change.flags & SK_CHANGE_OWN)) {
      lua_pushvalue(L, change.before);
      set_unlogged(L, &change);
    }
    lua_pushnil(L);
    lua_rawseti(L, log, at);
  }
  lua_settop(L, log - 1);
}
