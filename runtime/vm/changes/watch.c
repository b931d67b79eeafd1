/* Noting a run's writes as they are made. Meanwhile the hook meets every instruction. */
#include "vm/changes/change.h"

enum { LONGEST_NEWINDEX_CHAIN = 100 };

static SkWatch *watch_of(lua_State *L) { return &sk_sandbox_of(L)->inner->watch; }

SkWatch sk_watch_begin(lua_State *L, const char *path, uint64_t begun, int *changes) {
  SkWatch outer = *watch_of(L);
  lua_createtable(L, 2, 0);
  for (int which = SK_SHARED_LIST; which <= SK_OWN_LIST; which++) {
    lua_newtable(L);
    lua_rawseti(L, -2, which);
  }
  *changes = luaL_ref(L, LUA_REGISTRYINDEX);
  lua_newtable(L);
  *watch_of(L) = (SkWatch){path, begun, begun, *changes, luaL_ref(L, LUA_REGISTRYINDEX), SK_HOOK_PERIOD};
  return outer;
}

static bool appends(lua_State *L, const SkChange *change) {
  return lua_isinteger(L, change->key) &&
         (lua_Unsigned)lua_tointeger(L, change->key) == lua_rawlen(L, change->object) + 1;
}

/* Counts it among the file's items in that list. */
static void number_item(lua_State *L, int index, SkChange *change) {
  change->kind = SK_PLACE_ITEM;
  lua_pushvalue(L, change->object);
  sk_places_push(L, index, SK_PLACE_ITEM);
  lua_pushboolean(L, true);
  sk_list_append(L, lua_gettop(L) - 1);
  lua_pushinteger(L, (lua_Integer)lua_rawlen(L, -1));
  lua_rawseti(L, change->self, SK_CHANGE_AMOUNT);
}

/* With the place's object and key, and the index, on the stack. Opens the one change that a place has. */
static void open_for_place(lua_State *L, SkPlaceKind kind, SkChange *change) {
  int index = lua_gettop(L), places = index + 1, name = index + 2;
  const SkChange place = {.object = index - 2, .key = index - 1, .kind = kind};
  sk_change_push_identity(L, &place);
  sk_places_push(L, index, kind);
  lua_pushvalue(L, kind == SK_PLACE_FIELD ? place.key : places);
  lua_pushvalue(L, name);
  lua_rawget(L, places);
  if (sk_change_open(L, change)) return;
  lua_pushvalue(L, place.object);
  lua_pushvalue(L, place.key);
  sk_change_new(L, kind, change);
  lua_pushvalue(L, name);
  lua_pushvalue(L, change->self);
  lua_rawset(L, places);
  if (kind == SK_PLACE_FIELD && appends(L, change)) number_item(L, index, change);
  sk_change_set_flags(L, change, SK_CHANGE_ADDS);
  const char *path = "";
  int line;
  sk_sandbox_where(L, &path, &line);
  sk_push_string(L, path);
  lua_rawseti(L, change->self, SK_CHANGE_WRITER);
  lua_rawgeti(L, LUA_REGISTRYINDEX, watch_of(L)->changes);
  lua_rawgeti(L, -1, SK_SHARED_LIST);
  lua_pushvalue(L, change->self);
  sk_list_append(L, lua_gettop(L) - 1);
  sk_log_add(L, change);
}

/* Pops an object and a key. */
static void note(lua_State *L, SkPlaceKind kind, bool adds) {
  SkSandboxInner *inner = sk_sandbox_of(L)->inner;
  int top = lua_gettop(L) - 2;
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  /* If this raises, the world is out of memory. */
  inner->free_of_charge = true;
  lua_rawgeti(L, LUA_REGISTRYINDEX, inner->watch.index);
  SkChange change;
  open_for_place(L, kind, &change);
  if (!(change.flags & (SK_CHANGE_PENDING | SK_CHANGE_OWN))) {
    sk_place_get(L, &change);
    lua_rawseti(L, change.self, SK_CHANGE_HELD);
  }
  adds &= change.kind != SK_PLACE_ITEM;
  sk_change_set_flags(L, &change, (change.flags | SK_CHANGE_PENDING) & ~(lua_Integer)(adds ? 0 : SK_CHANGE_ADDS));
  inner->free_of_charge = false;
  lua_settop(L, top);
}

static bool is_watched_table(lua_State *L, int index) {
  if (!lua_istable(L, index)) return false;
  const SkBlock *block = sk_block_at(L, index);
  /* The running file has yet to declare anything. */
  return (sk_block_serial(block) <= watch_of(L)->begun || block->bits & SK_MARK_DECLARED) &&
         !(block->bits & SK_MARK_SEALED);
}

/* With a closure and an upvalue's number on the stack. */
static bool is_watched_variable(lua_State *L, lua_Debug *frame) {
  const SkWatch *watch = watch_of(L);
  uint64_t serial = sk_block_serial(sk_block_of(lua_upvalueid(L, -2, (int)lua_tointeger(L, -1))));
  if (serial <= watch->begun) return true;
  return serial <= watch->resumed && lua_getinfo(L, "S", frame) && strcmp(frame->source + 1, watch->path) != 0;
}

/* Pops a table and a key. A place that turns out not to change is dropped later. */
static void note_field(lua_State *L, bool adds) {
  int key = lua_gettop(L), table = key - 1;
  bool is_key = !lua_isnil(L, key) && lua_rawequal(L, key, key);
  for (int i = 0; is_key && i < LONGEST_NEWINDEX_CHAIN && lua_istable(L, table); i++, lua_replace(L, table)) {
    if (is_watched_table(L, table)) {
      lua_pushvalue(L, table);
      lua_pushvalue(L, key);
      note(L, SK_PLACE_FIELD, adds);
    }
    if (!sk_internals_push_newindex(L, table)) break;
  }
  lua_settop(L, table - 1);
}

void sk_watch_field(lua_State *L, int table) {
  lua_pushvalue(L, table);
  lua_insert(L, -2);
  note_field(L, false);
}

void sk_watch_metatable(lua_State *L, int table) {
  if (!is_watched_table(L, table)) return;
  lua_pushvalue(L, table);
  lua_pushboolean(L, true);
  note(L, SK_PLACE_METATABLE, false);
}

bool sk_watch_instruction(lua_State *L, lua_Debug *frame) {
  bool adds;
  SkStore store = sk_internals_push_store(L, frame, &adds);
  if (store == SK_STORES_FIELD) {
    note_field(L, adds);
  } else if (store == SK_STORES_VARIABLE && is_watched_variable(L, frame)) {
    note(L, SK_PLACE_VARIABLE, adds);
  }
  SkWatch *watch = watch_of(L);
  if (--watch->countdown) return false;
  watch->countdown = SK_HOOK_PERIOD;
  return true;
}

/* ---- Settling ---- */

static bool push_number_or_zero(lua_State *L, int table, int field) {
  if (lua_rawgeti(L, table, field) != LUA_TNIL) return lua_type(L, -1) == LUA_TNUMBER;
  lua_pop(L, 1);
  lua_pushinteger(L, 0);
  return true;
}

/* Only what this file added counts, and not what the files that it required did in between. */
static bool add_to_amount(lua_State *L, const SkChange *change) {
  lua_pushvalue(L, change->after);
  if (lua_type(L, -1) != LUA_TNUMBER || !push_number_or_zero(L, change->self, SK_CHANGE_HELD)) return false;
  lua_arith(L, LUA_OPSUB);
  push_number_or_zero(L, change->self, SK_CHANGE_AMOUNT);
  lua_arith(L, LUA_OPADD);
  lua_rawseti(L, change->self, SK_CHANGE_AMOUNT);
  return true;
}

static void read_result(lua_State *L, SkChange *change) {
  if (!(change->flags & SK_CHANGE_PENDING)) return;
  sk_place_get(L, change);
  lua_copy(L, -1, change->after);
  lua_rawseti(L, change->self, SK_CHANGE_AFTER);
  lua_Integer flags = change->flags & ~(lua_Integer)SK_CHANGE_PENDING;
  if (flags & SK_CHANGE_OWN) {
    flags |= SK_CHANGE_WORN;
  } else if (flags & SK_CHANGE_ADDS && !add_to_amount(L, change)) {
    flags &= ~(lua_Integer)SK_CHANGE_ADDS;
  }
  sk_change_set_flags(L, change, flags);
}

static SkWrite describe(lua_State *L, const SkChange *change) {
  lua_rawgeti(L, change->self, SK_CHANGE_WRITER);
  return (SkWrite){lua_topointer(L, change->object),
                   lua_tostring(L, -1),
                   lua_type(L, change->key) == LUA_TSTRING ? lua_tostring(L, change->key) : NULL,
                   lua_isnil(L, change->before) && change->kind != SK_PLACE_METATABLE,
                   change->kind == SK_PLACE_ITEM,
                   lua_istable(L, change->after)};
}

static void make_own(lua_State *L, SkChange *change, SkAudience audience, int own) {
  lua_pushvalue(L, change->before);
  lua_rawseti(L, change->self, SK_CHANGE_HELD);
  sk_change_set_flags(
      L, change,
      change->flags | SK_CHANGE_OWN | SK_CHANGE_WORN | (audience == SK_ALWAYS_OWN ? SK_CHANGE_ALWAYS_OWN : 0));
  lua_pushvalue(L, change->self);
  sk_list_append(L, own);
}

static void truncate_list(lua_State *L, int list, lua_Integer kept, lua_Integer count) {
  for (; count > kept; count--) {
    lua_pushnil(L);
    lua_rawseti(L, list, count);
  }
}

bool sk_watch_settle(lua_State *L, SkAudience (*judge)(void *user, const SkWrite *write), void *user) {
  SK_ASSERT(watch_of(L)->changes);
  SkChange change;
  lua_Integer count = sk_changes_push_list(L, watch_of(L)->changes, SK_OWN_LIST), kept = 0;
  int own = lua_gettop(L), shared = own + 1;
  for (lua_Integer at = 1; at <= count; at++) {
    if (sk_change_open_at(L, own, at, &change)) read_result(L, &change);
  }
  lua_settop(L, own);
  count = sk_changes_push_list(L, watch_of(L)->changes, SK_SHARED_LIST);
  for (lua_Integer at = 1; at <= count; at++) {
    if (!sk_change_open_at(L, shared, at, &change)) continue;
    read_result(L, &change);
    SkWrite write = describe(L, &change);
    bool may_be_own = change.kind != SK_PLACE_VARIABLE && !sk_same_value(L, change.before, change.after);
    SkAudience audience = may_be_own ? judge(user, &write) : SK_SHARED;
    if (audience == SK_SHARED) {
      lua_pushvalue(L, change.self);
      lua_rawseti(L, shared, ++kept);
    } else {
      make_own(L, &change, audience, own);
    }
  }
  truncate_list(L, shared, kept, count);
  bool has_own = lua_rawlen(L, own) > 0;
  lua_settop(L, own - 1);
  return has_own;
}

/* Drops what changed nothing and what must not be saved, and lists the objects in `placed`. Gives how many are left. */
static lua_Integer finish_list(lua_State *L, int which, int placed) {
  lua_Integer count = sk_changes_push_list(L, watch_of(L)->changes, which), kept = 0;
  int list = lua_gettop(L);
  for (lua_Integer at = 1; at <= count; at++) {
    SkChange change;
    if (!sk_change_open_at(L, list, at, &change) || sk_same_value(L, change.before, change.after)) continue;
    SK_ASSERT(!(change.flags & (SK_CHANGE_PENDING | SK_CHANGE_WORN)));
    lua_pushnil(L);
    lua_rawseti(L, change.self, SK_CHANGE_WRITER);
    lua_pushvalue(L, change.self);
    lua_rawseti(L, list, ++kept);
    if (!sk_is_object(L, change.after)) continue;
    lua_pushvalue(L, change.object);
    sk_places_push(L, placed, change.kind);
    sk_change_push_name(L, &change);
    lua_pushvalue(L, change.after);
    lua_rawset(L, -3);
  }
  truncate_list(L, list, kept, count);
  lua_settop(L, placed);
  return kept;
}

void sk_watch_end(lua_State *L, SkWatch outer, int *changes) {
  SK_ASSERT(*changes == watch_of(L)->changes);
  lua_newtable(L);
  int placed = lua_gettop(L);
  lua_Integer shared = finish_list(L, SK_SHARED_LIST, placed), own = finish_list(L, SK_OWN_LIST, placed);
  luaL_unref(L, LUA_REGISTRYINDEX, watch_of(L)->index);
  outer.resumed = sk_sandbox_of(L)->inner->serial;
  *watch_of(L) = outer;
  if (shared || own) return;
  luaL_unref(L, LUA_REGISTRYINDEX, *changes);
  *changes = 0;
}
