/* Putting a file's own changes in force, and taking them out again. */
#include "vm/changes/change.h"

/* So what play writes there while it is worn stays the file's own. */
static void swap(lua_State *L, const SkChange *change) {
  sk_place_get(L, change);
  lua_rawgeti(L, change->self, SK_CHANGE_HELD);
  sk_place_set(L, change);
  lua_rawseti(L, change->self, SK_CHANGE_HELD);
}

/* A new key is only a first value, as in `score.kills = score.kills or 0`: once play writes there, all share it. */
static bool is_first_value(lua_State *L, const SkChange *change) {
  return change->kind == SK_PLACE_FIELD && lua_isnil(L, change->before);
}

static void wear(lua_State *L, SkChange *change) {
  if (change->kind == SK_PLACE_ITEM) {
    sk_item_append(L, change);
  } else if (!is_first_value(L, change)) {
    swap(L, change);
  } else if (sk_place_holds(L, change, change->before)) {
    lua_pushvalue(L, change->after);
    sk_place_set(L, change);
  } else {
    return;
  }
  sk_change_set_flags(L, change, change->flags | SK_CHANGE_WORN);
}

static void take_off(lua_State *L, SkChange *change) {
  lua_Integer flags = change->flags & ~(lua_Integer)SK_CHANGE_WORN;
  if (change->kind == SK_PLACE_ITEM) {
    if (!sk_item_remove(L, change)) flags |= SK_CHANGE_SPENT;
  } else if (!is_first_value(L, change)) {
    swap(L, change);
  } else if (sk_place_holds(L, change, change->after)) {
    lua_pushnil(L);
    sk_place_set(L, change);
  }
  sk_change_set_flags(L, change, flags);
}

bool sk_changes_have_own(lua_State *L, int changes) {
  lua_Integer count = sk_changes_push_list(L, changes, SK_OWN_LIST);
  lua_pop(L, 1);
  return count > 0;
}

void sk_changes_wear(lua_State *L, int changes) {
  lua_Integer count = sk_changes_push_list(L, changes, SK_OWN_LIST);
  int list = lua_gettop(L);
  SkChange change;
  for (lua_Integer at = 1; at <= count; at++) {
    if (sk_change_open_at(L, list, at, &change)) wear(L, &change);
  }
  lua_settop(L, list - 1);
}

void sk_changes_take_off(lua_State *L, int changes) {
  lua_Integer count = sk_changes_push_list(L, changes, SK_OWN_LIST);
  int list = lua_gettop(L);
  SkChange change;
  for (lua_Integer at = count; at > 0; at--) {
    if (sk_change_open_at(L, list, at, &change) && change.flags & SK_CHANGE_WORN) take_off(L, &change);
  }
  lua_settop(L, list - 1);
}

void sk_changes_share(lua_State *L, int changes) {
  sk_changes_push_list(L, changes, SK_SHARED_LIST);
  lua_Integer count = sk_changes_push_list(L, changes, SK_OWN_LIST), kept = 0;
  int own = lua_gettop(L), shared = own - 1;
  for (lua_Integer at = 1; at <= count && lua_istable(L, shared); at++) {
    SkChange change;
    bool sound = sk_change_open_at(L, own, at, &change);
    lua_pushnil(L);
    lua_rawseti(L, own, at);
    if (!sound) continue;
    lua_pushvalue(L, change.self);
    if (change.flags & SK_CHANGE_ALWAYS_OWN) {
      lua_rawseti(L, own, ++kept);
      continue;
    }
    sk_list_append(L, shared);
    wear(L, &change);
    sk_change_set_flags(L, &change, change.flags & SK_CHANGE_ADDS);
  }
  lua_settop(L, shared - 1);
}
