/* An edited file's changes take the place of its old ones. What other files and play did since is left standing. */
#include "vm/changes/change.h"

static bool is_among(lua_State *L, const SkChange *change, const SkMap *objects) {
  return objects && sk_map_find(objects, (uintptr_t)lua_topointer(L, change->object));
}

static void put(lua_State *L, const SkChange *change, int value) {
  lua_pushvalue(L, value);
  sk_place_set(L, change);
}

/* The list is as long as it was, so that a place in it means the same to the new run. */
static void hide_items(lua_State *L, const SkChange *change) {
  lua_Integer first = lua_tointeger(L, change->key);
  for (lua_Integer at = (lua_Integer)lua_rawlen(L, change->object); at >= first; at--) {
    lua_pushinteger(L, at);
    lua_replace(L, change->key);
    if (sk_place_holds(L, change, change->before)) return;
    put(L, change, change->before);
  }
}

void sk_changes_rewind(lua_State *L, int changes) {
  lua_Integer count = sk_changes_push_list(L, changes, SK_SHARED_LIST);
  int list = lua_gettop(L);
  SkChange change;
  for (lua_Integer at = count; at > 0; at--) {
    if (!sk_change_open_at(L, list, at, &change)) continue;
    if (change.kind != SK_PLACE_ITEM) {
      put(L, &change, change.before);
    } else if (lua_isnil(L, change.before)) {
      hide_items(L, &change);
    }
  }
  lua_settop(L, list - 1);
}

/* Pushes what it added, or 0 for no change at all. False if it did something else. */
static bool push_amount(lua_State *L, const SkChange *change) {
  if (!change) {
    lua_pushinteger(L, 0);
    return true;
  }
  return lua_rawgeti(L, change->self, SK_CHANGE_AMOUNT) == LUA_TNUMBER && change->flags & SK_CHANGE_ADDS;
}

/* For a count that others have added to since. Either may be null. */
static void revise_sum(lua_State *L, const SkChange *old, const SkChange *fresh) {
  const SkChange *place = fresh ? fresh : old;
  sk_place_get(L, place);
  if (lua_type(L, -1) != LUA_TNUMBER || !push_amount(L, fresh) || !push_amount(L, old)) return;
  lua_arith(L, LUA_OPSUB);
  lua_arith(L, LUA_OPADD);
  sk_place_set(L, place);
}

static void make(lua_State *L, const SkChange *fresh) {
  if (fresh->kind == SK_PLACE_ITEM) {
    sk_item_append(L, fresh);
  } else if (sk_place_holds(L, fresh, fresh->before)) {
    put(L, fresh, fresh->after);
  } else {
    revise_sum(L, NULL, fresh);
  }
}

/* False if something has been done on top of it. */
static bool unmake(lua_State *L, const SkChange *old) {
  if (old->kind == SK_PLACE_ITEM) return sk_item_remove(L, old);
  if (!sk_place_holds(L, old, old->after)) return false;
  put(L, old, old->before);
  return true;
}

static void replace(lua_State *L, const SkChange *old, const SkChange *fresh) {
  if (old->kind == SK_PLACE_ITEM) {
    if (sk_item_find(L, old)) put(L, old, fresh->after);
  } else if (old->flags & fresh->flags & SK_CHANGE_ADDS) {
    revise_sum(L, old, fresh);
  } else if (sk_place_holds(L, old, old->after)) {
    put(L, old, fresh->after);
  }
}

/* What play wrote over a file's own change outlasts an edit that leaves the change as it was. */
static void keep_held(lua_State *L, const SkChange *old, const SkChange *fresh) {
  bool alike = sk_same_value(L, old->after, fresh->after) ||
               (sk_is_object(L, old->after) && lua_type(L, old->after) == lua_type(L, fresh->after));
  lua_rawgeti(L, old->self, SK_CHANGE_HELD);
  if (alike && !sk_same_value(L, -1, old->after)) lua_rawseti(L, fresh->self, SK_CHANGE_HELD);
}

/* Pushes the table in `index` that has the change's place, and its key there. */
static void push_place(lua_State *L, int index, const SkChange *change) {
  sk_change_push_identity(L, change);
  sk_places_push(L, index, change->kind);
  sk_change_push_name(L, change);
}

/* Opens the change that `index` has for the same place, and takes it out. */
static bool take_match(lua_State *L, int index, const SkChange *change, SkChange *match) {
  push_place(L, index, change);
  int places = lua_gettop(L) - 1;
  lua_pushvalue(L, -1);
  lua_rawget(L, places);
  lua_insert(L, -2);
  lua_pushnil(L);
  lua_rawset(L, places);
  return sk_change_open(L, match);
}

static void revise_list(lua_State *L, int old_changes, int fresh_changes, int which, const SkMap *except) {
  SkChange old, fresh;
  lua_newtable(L);
  int index = lua_gettop(L), olds = index + 1, freshes = index + 2;
  lua_Integer old_count = sk_changes_push_list(L, old_changes, which);
  for (lua_Integer at = 1; at <= old_count; at++) {
    if (!sk_change_open_at(L, olds, at, &old) || is_among(L, &old, except)) continue;
    push_place(L, index, &old);
    lua_pushvalue(L, old.self);
    lua_rawset(L, -3);
  }
  lua_settop(L, olds);
  lua_Integer fresh_count = sk_changes_push_list(L, fresh_changes, which);
  for (lua_Integer at = 1; at <= fresh_count; at++) {
    if (!sk_change_open_at(L, freshes, at, &fresh) || is_among(L, &fresh, except)) continue;
    if (take_match(L, index, &fresh, &old)) {
      (which == SK_SHARED_LIST ? replace : keep_held)(L, &old, &fresh);
    } else if (which == SK_SHARED_LIST) {
      make(L, &fresh);
    }
  }
  for (lua_Integer at = old_count; at > 0 && which == SK_SHARED_LIST; at--) {
    SkChange left;
    if (sk_change_open_at(L, olds, at, &old) && take_match(L, index, &old, &left) && !unmake(L, &old))
      revise_sum(L, &old, NULL);
  }
  lua_settop(L, index - 1);
}

void sk_changes_revise(lua_State *L, int old, int fresh, const SkMap *except) {
  if (old <= 0 && fresh <= 0) return;
  revise_list(L, old, fresh, SK_SHARED_LIST, except);
  revise_list(L, old, fresh, SK_OWN_LIST, except);
}

bool sk_changes_retract(lua_State *L, int changes, const SkMap *only) {
  lua_Integer count = sk_changes_push_list(L, changes, SK_SHARED_LIST);
  int list = lua_gettop(L);
  bool took = false;
  SkChange change;
  for (lua_Integer at = count; at > 0; at--) {
    if (!sk_change_open_at(L, list, at, &change) || !is_among(L, &change, only) || !unmake(L, &change)) continue;
    sk_change_set_flags(L, &change, SK_CHANGE_SPENT);
    took = true;
  }
  lua_settop(L, list - 1);
  return took;
}
