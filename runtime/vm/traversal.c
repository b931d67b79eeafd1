/* pairs and next, in the fixed order. */
#include "vm/inner.h"

enum { TABLE = 1, KEY = 2, CURSOR = 3, SORTED = 4 };
enum { FEW_KEYS = 8, SCANS_BEFORE_SORTING = 3, WORK_PER_SCANNED = 4, WORK_PER_STEP = 4 };

static int finish(lua_State *L) {
  lua_pushnil(L);
  return 1;
}

/* Pushes the key and its value; or nothing, if it has none. */
static bool push_index(lua_State *L, lua_Integer index) {
  lua_pushinteger(L, index);
  if (lua_rawgeti(L, TABLE, index) != LUA_TNIL) return true;
  lua_pop(L, 2);
  return false;
}

/* Pushes the first key after place `*at` in the array `sorted` that still has a value, and that value. */
static int push_following(lua_State *L, int sorted, lua_Integer *at) {
  while (lua_rawgeti(L, sorted, *at + 1) != LUA_TNIL) {
    ++*at;
    lua_pushvalue(L, -1);
    if (lua_rawget(L, TABLE) != LUA_TNIL) return 2;
    lua_pop(L, 2);
    sk_sandbox_charge(L, WORK_PER_STEP);
  }
  return 1;
}

/* How many of the `count` keys in the array `sorted` are not after the given one. `likely` is tried first. */
static lua_Integer place_of_key(lua_State *L, int sorted, lua_Integer count, lua_Integer likely) {
  lua_rawgeti(L, sorted, likely);
  bool is_there = lua_rawequal(L, -1, KEY);
  lua_pop(L, 1);
  if (is_there) return likely;
  SkKey given = sk_key_at(L, KEY);
  lua_Integer low = 0, high = count;
  while (low < high) {
    lua_Integer middle = low + (high - low) / 2;
    lua_rawgeti(L, sorted, middle + 1);
    SkKey key = sk_key_at(L, -1);
    lua_pop(L, 1);
    if (sk_key_before(&given, &key)) {
      high = middle;
    } else {
      low = middle + 1;
    }
    sk_sandbox_charge(L, WORK_PER_STEP);
  }
  return low;
}

static int base_next(lua_State *L);

/* An iterator's first upvalue is the table that it was made for. With any other it is `next`, as in stock Lua. */
static bool is_own_table(lua_State *L) { return lua_rawequal(L, TABLE, lua_upvalueindex(1)); }

/* The other upvalue is the length. */
static int step_sequence(lua_State *L) {
  if (!is_own_table(L)) return base_next(L);
  lua_Integer count = lua_tointeger(L, lua_upvalueindex(2));
  for (lua_Integer at = lua_tointeger(L, KEY); at < count; at++) {
    if (push_index(L, at + 1)) return 2;
    sk_sandbox_charge(L, WORK_PER_STEP);
  }
  return finish(L);
}

/* The other upvalues are the sorted keys and the place reached. */
static int step_sorted(lua_State *L) {
  if (!is_own_table(L)) return base_next(L);
  sk_see_through(L, TABLE);
  int sorted = lua_upvalueindex(2), reached = lua_upvalueindex(3);
  lua_Integer at = lua_isnoneornil(L, KEY)
                       ? 0
                       : place_of_key(L, sorted, (lua_Integer)lua_rawlen(L, sorted), lua_tointeger(L, reached));
  int count = push_following(L, sorted, &at);
  lua_pushinteger(L, at);
  lua_replace(L, reached);
  return count;
}

static int finish_pairs(lua_State *L, int status, lua_KContext context) {
  (void)L, (void)status, (void)context;
  return 3;
}

const SkNativeClosure sk_sequence_iterator = {step_sequence, "tn"}, sk_sorted_iterator = {step_sorted, "ttn"};
const SkContinuation sk_after_pairs = {.function = finish_pairs, .results = 3};

static int base_pairs(lua_State *L) {
  luaL_checkany(L, TABLE);
  if (luaL_getmetafield(L, TABLE, "__pairs") != LUA_TNIL) {
    lua_pushvalue(L, TABLE);
    lua_callk(L, 1, 3, 0, finish_pairs);
    return 3;
  }
  luaL_checktype(L, TABLE, LUA_TTABLE);
  lua_settop(L, TABLE);
  lua_pushvalue(L, TABLE);
  sk_see_through(L, 2);
  bool is_sequence;
  lua_Integer count = sk_keys_count(L, 2, &is_sequence);
  lua_pushvalue(L, TABLE);
  if (is_sequence) {
    lua_pushinteger(L, count);
    lua_pushcclosure(L, step_sequence, 2);
  } else {
    sk_keys_push_sorted(L, 2, count);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, step_sorted, 3);
  }
  lua_pushvalue(L, TABLE);
  lua_pushnil(L);
  return 3;
}

/* `next` always gives the least key after the one it is given. It finds that by a scan, until it is asked several times
 * about a table that has gained no keys: then it sorts them, and keeps them with a cursor until the tick ends. */
typedef struct Cursor {
  lua_Integer count; /* of the sorted keys, which are its user value; 0 until they are sorted */
  lua_Integer at;    /* the place of the key given last */
  lua_Integer gone;  /* how many of the first keys are known to have been removed */
  int scans;
} Cursor;

void sk_traversal_forget(lua_State *L) {
  SkSandboxInner *inner = sk_sandbox_of(L)->inner;
  if (!inner->has_cursors) return;
  inner->has_cursors = false;
  lua_pushboolean(L, false);
  sk_slot_set(L, SK_SLOT_CURSORS);
}

/* Pushes the table's cursor, or a stand-in if it has none. */
static Cursor *push_cursor(lua_State *L) {
  if (sk_slot_push(L, SK_SLOT_CURSORS) != LUA_TTABLE) return NULL;
  lua_pushvalue(L, TABLE);
  lua_rawget(L, -2);
  lua_remove(L, -2);
  return lua_touserdata(L, -1);
}

static void watch(lua_State *L, Cursor *cursor) {
  SkSandboxInner *inner = sk_sandbox_of(L)->inner;
  if (!cursor) {
    if (sk_slot_push(L, SK_SLOT_CURSORS) != LUA_TTABLE) {
      lua_newtable(L);
      lua_copy(L, -1, -2);
      sk_slot_set(L, SK_SLOT_CURSORS);
      inner->has_cursors = true;
    }
    lua_pushvalue(L, TABLE);
    cursor = lua_newuserdatauv(L, sizeof *cursor, 1);
    lua_rawset(L, -3);
    lua_pop(L, 1);
  }
  *cursor = (Cursor){0};
  sk_block_at(L, TABLE)->bits |= SK_MARK_SCANNED;
  sk_internals_watch_keys(L, TABLE);
}

static bool is_unchanged(lua_State *L) {
  return (sk_block_at(L, TABLE)->bits & SK_MARK_SCANNED) && !sk_internals_gained_keys(L, TABLE);
}

/* Pushes the least key after the given one, or nil, and gives the count of all keys. */
static lua_Integer scan(lua_State *L) {
  bool from_start = lua_isnil(L, KEY), found = false;
  SkKey after = from_start ? (SkKey){0} : sk_key_at(L, KEY), least = after;
  lua_Integer count = 0;
  lua_pushnil(L);
  for (lua_pushnil(L); lua_next(L, TABLE); count++) {
    lua_pop(L, 1);
    SkKey key = sk_key_at(L, -1);
    if ((found && !sk_key_before(&key, &least)) || (!from_start && !sk_key_before(&after, &key))) continue;
    least = key;
    found = true;
    lua_copy(L, -1, -2);
  }
  sk_sandbox_charge(L, WORK_PER_SCANNED * (count + 1));
  return count;
}

static int step_cursor(lua_State *L, Cursor *cursor) {
  if (cursor->count == 0) {
    lua_Integer count = sk_sandbox_push_keys(L, TABLE);
    lua_setiuservalue(L, CURSOR, 1);
    cursor->count = count;
  }
  lua_getiuservalue(L, CURSOR, 1);
  sk_sandbox_charge(L, WORK_PER_STEP);
  bool from_start = lua_isnil(L, KEY);
  cursor->at = from_start ? cursor->gone : place_of_key(L, SORTED, cursor->count, cursor->at);
  int count = push_following(L, SORTED, &cursor->at);
  if (from_start) cursor->gone = count == 2 ? cursor->at - 1 : cursor->at;
  return count;
}

static int base_next(lua_State *L) {
  luaL_checktype(L, TABLE, LUA_TTABLE);
  lua_settop(L, KEY);
  sk_see_through(L, TABLE);
  if (lua_isnil(L, KEY)) {
    if (push_index(L, 1)) return 2;
  } else if (lua_isinteger(L, KEY)) {
    lua_Integer index = lua_tointeger(L, KEY);
    if (index > 0 && index < LUA_MAXINTEGER && push_index(L, index + 1)) return 2;
  }
  Cursor *cursor = push_cursor(L);
  bool unchanged = cursor && is_unchanged(L);
  if (unchanged && cursor->scans == SCANS_BEFORE_SORTING) return step_cursor(L, cursor);
  lua_Integer count = scan(L);
  if (unchanged) {
    cursor->scans++;
  } else if (count > FEW_KEYS) {
    watch(L, cursor);
  }
  if (lua_isnil(L, -1)) return 1;
  lua_pushvalue(L, -1);
  lua_rawget(L, TABLE);
  return 2;
}

void sk_library_traversal(lua_State *L) {
  static const luaL_Reg functions[] = {{"next", base_next}, {"pairs", base_pairs}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
