/* The table library: it respects seals, is charged by size, and has a stable sort. */
#include <limits.h>

#include "vm/inner.h"

enum { WORK_PER_ITEM = 3, WORK_PER_NUMBER_TEXT = 30, WORK_PER_COMPARISON = 6, BYTES_PER_WORK = 64, FEW_ITEMS = 64 };

/* Anything else with the metamethod for it may stand in for a table. */
static void check_list(lua_State *L, int index, const char *metamethod) {
  if (lua_istable(L, index)) return;
  if (lua_type(L, index) == LUA_TUSERDATA && luaL_getmetafield(L, index, metamethod) != LUA_TNIL) {
    lua_pop(L, 1);
    return;
  }
  luaL_checktype(L, index, LUA_TTABLE);
}

static void set_item(lua_State *L, int list, lua_Integer at) {
  if (sk_is_watching(L)) {
    lua_pushinteger(L, at);
    sk_watch_field(L, list);
  }
  lua_seti(L, list, at);
}

static lua_Integer writable_length(lua_State *L) {
  check_list(L, 1, "__newindex");
  sk_check_writable(L, 1);
  return luaL_len(L, 1);
}

/* Charges for the items from `first` to `last`, which is not less. */
static void charge_range(lua_State *L, lua_Integer first, lua_Integer last) {
  lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
  sk_sandbox_charge(L, span < INT64_MAX / WORK_PER_ITEM ? (int64_t)(span + 1) * WORK_PER_ITEM : INT64_MAX);
}

/* Copies the first argument's items from `first` to `last` into `target`, from `to` on. The ranges may overlap. */
static void copy_items(lua_State *L, lua_Integer first, lua_Integer last, int target, lua_Integer to) {
  if (last < first) return;
  charge_range(L, first, last);
  bool backwards = to > first && to <= last && lua_rawequal(L, 1, target);
  for (lua_Integer span = last - first, done = 0; done <= span; done++) {
    lua_Integer offset = backwards ? span - done : done;
    lua_geti(L, 1, first + offset);
    set_item(L, target, to + offset);
  }
}

static int table_insert(lua_State *L) {
  lua_Integer length = writable_length(L);
  luaL_argcheck(L, length < LUA_MAXINTEGER, 1, "too long");
  lua_Integer at = length + 1;
  if (lua_gettop(L) == 3) {
    at = luaL_checkinteger(L, 2);
    luaL_argcheck(L, at >= 1 && at <= length + 1, 2, "position out of bounds");
    if (at <= length) copy_items(L, at, length, 1, at + 1);
  } else if (lua_gettop(L) != 2) {
    return luaL_error(L, "wrong number of arguments to 'insert'");
  }
  set_item(L, 1, at);
  return 0;
}

static int table_remove(lua_State *L) {
  lua_Integer length = writable_length(L), at = luaL_optinteger(L, 2, length);
  luaL_argcheck(L, at == length || (at >= 1 && at - 1 <= length), 2, "position out of bounds");
  lua_geti(L, 1, at);
  if (at < length) copy_items(L, at + 1, length, 1, at);
  lua_pushnil(L);
  set_item(L, 1, at < length ? length : at);
  return 1;
}

static int move_items(lua_State *L) {
  lua_Integer first = luaL_checkinteger(L, 2), last = luaL_checkinteger(L, 3), to = luaL_checkinteger(L, 4);
  int target = lua_isnoneornil(L, 5) ? 1 : 5;
  check_list(L, 1, "__index");
  check_list(L, target, "__newindex");
  sk_check_writable(L, target);
  if (first <= last) {
    luaL_argcheck(L, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many elements to move");
    luaL_argcheck(L, to <= LUA_MAXINTEGER - (last - first), 4, "destination wrap around");
    copy_items(L, first, last, target, to);
  }
  lua_pushvalue(L, target);
  return 1;
}

static int table_move(lua_State *L) { return sk_stack_call(L, move_items, SK_STACK_LIST); }

static int join_items(lua_State *L) {
  check_list(L, 1, "__index");
  size_t separator_length;
  const char *separator = luaL_optlstring(L, 2, "", &separator_length);
  lua_Integer first = luaL_optinteger(L, 3, 1), last = lua_isnoneornil(L, 4) ? luaL_len(L, 1) : luaL_checkinteger(L, 4);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (lua_Integer at = first; at <= last; at++) {
    int type = lua_geti(L, 1, at);
    if (type != LUA_TSTRING && type != LUA_TNUMBER) {
      return luaL_error(L, "invalid value (%s) at index %I in table for 'concat'", lua_typename(L, type), at);
    }
    sk_sandbox_charge(L, type == LUA_TNUMBER ? WORK_PER_NUMBER_TEXT : WORK_PER_ITEM);
    if (type == LUA_TNUMBER) sk_plain_nan_at(L, lua_gettop(L));
    luaL_addvalue(&text);
    if (at == last) break;
    luaL_addlstring(&text, separator, separator_length);
  }
  luaL_pushresult(&text);
  return 1;
}

static int table_concat(lua_State *L) { return sk_stack_call(L, join_items, SK_STACK_BUFFER); }

static int table_unpack(lua_State *L) {
  lua_Integer first = luaL_optinteger(L, 2, 1), last = lua_isnoneornil(L, 3) ? luaL_len(L, 1) : luaL_checkinteger(L, 3);
  if (last < first) return 0;
  lua_Unsigned span = (lua_Unsigned)last - (lua_Unsigned)first;
  if (span >= INT_MAX || !lua_checkstack(L, (int)span + 1)) return luaL_error(L, "too many results to unpack");
  charge_range(L, first, last);
  for (int i = 0; i <= (int)span; i++) lua_geti(L, 1, first + i);
  return (int)span + 1;
}

/* The sort orders places in a copy of the list. So whatever the comparator answers, raises or changes, it ends, and the
 * list is left either as it was or holding the same items. */
enum { COMPARATOR = 2, COPY = 3 };

static bool sorts_before(lua_State *L, int a, int b) {
  bool has_comparator = !lua_isnil(L, COMPARATOR), before;
  if (has_comparator) lua_pushvalue(L, COMPARATOR);
  bool is_text = lua_rawgeti(L, COPY, a) == LUA_TSTRING;
  lua_rawgeti(L, COPY, b);
  sk_sandbox_charge(L, WORK_PER_COMPARISON + (is_text ? (int64_t)(lua_rawlen(L, -2) / BYTES_PER_WORK) : 0));
  if (has_comparator) {
    lua_call(L, 2, 1);
    before = lua_toboolean(L, -1);
  } else {
    before = lua_compare(L, -2, -1, LUA_OPLT);
  }
  lua_settop(L, COPY + 1);
  return before;
}

static void merge_runs(lua_State *L, int *places, int *spare, int half, int count) {
  if (half > 1 && !sorts_before(L, places[half], places[half - 1])) return;
  memcpy(spare, places, (size_t)half * sizeof *places);
  for (int left = 0, right = half, out = 0; left < half; out++) {
    places[out] = right < count && sorts_before(L, places[right], spare[left]) ? places[right++] : spare[left++];
  }
}

static int sort_list(lua_State *L) {
  lua_Integer length = writable_length(L);
  if (!lua_isnoneornil(L, COMPARATOR)) luaL_checktype(L, COMPARATOR, LUA_TFUNCTION);
  if (length < 2) return 0;
  luaL_argcheck(L, length < INT_MAX / 4, 1, "array too big");
  charge_range(L, 1, length);
  int count = (int)length, few[2 * FEW_ITEMS] = {0}, *places = few;
  lua_settop(L, COMPARATOR);
  lua_createtable(L, count, 0);
  if (count > FEW_ITEMS) places = lua_newuserdatauv(L, 2 * (size_t)count * sizeof *places, 0);
  for (int i = 0; i < count; i++) {
    places[i] = i + 1;
    lua_geti(L, 1, i + 1);
    lua_rawseti(L, COPY, i + 1);
  }
  for (int run = 1; run < count; run *= 2) {
    for (int at = 0; at + run < count; at += 2 * run) {
      merge_runs(L, places + at, places + count, run, count - at < 2 * run ? count - at : 2 * run);
    }
  }
  for (int i = 0; i < count; i++) {
    lua_rawgeti(L, COPY, places[i]);
    set_item(L, 1, i + 1);
  }
  return 0;
}

static int table_sort(lua_State *L) { return sk_stack_call(L, sort_list, SK_STACK_LIST); }

void sk_library_table(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"concat", table_concat}, {"insert", table_insert}, {"move", table_move}, {"remove", table_remove},
      {"sort", table_sort},     {"unpack", table_unpack}, {NULL, NULL}};
  luaL_setfuncs(L, functions, 0);
}
