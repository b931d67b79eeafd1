/* Scripts' data in a save. All tables are numbered and written flat, so that sharing, cycles and long chains cost no
 * recursion. They go from the oldest to the newest, which is their order as keys. */
#include "script/save/parts.h"

enum { LONGEST_PATH = 12, MOST_COMPARED = 1 << 16 };

/* Replaces the path on top with one that starts with the key just below it, and removes that key. */
static void prepend_key(lua_State *L) {
  if (lua_type(L, -2) == LUA_TSTRING) {
    lua_pushfstring(L, ".%s%s", lua_tostring(L, -2), lua_tostring(L, -1));
  } else {
    const char *rest = lua_tostring(L, -1);
    lua_pushfstring(L, "[%s]%s", sk_push_description(L, lua_gettop(L) - 1), rest);
    lua_remove(L, -2);
  }
  lua_replace(L, -3);
  lua_pop(L, 1);
}

/* For a value that the survey's holder has under the key at `key`. */
SK_NORETURN static void refuse_value(const SkSave *save, int key, const char *problem) {
  lua_State *L = save->L;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_pushvalue(L, key);
  lua_pushliteral(L, "");
  prepend_key(L);
  for (int steps = 1; lua_istable(L, save->holder); steps++) {
    lua_pushvalue(L, save->holder);
    lua_rawget(L, save->keys);
    lua_pushvalue(L, save->holder);
    lua_rawget(L, save->holders);
    lua_replace(L, save->holder);
    if (steps >= LONGEST_PATH && lua_istable(L, save->holder)) {
      lua_pop(L, 1);
      if (steps > LONGEST_PATH) continue;
      lua_pushliteral(L, "(...)");
    }
    lua_insert(L, -2);
    prepend_key(L);
  }
  const char *path = lua_tostring(L, -1) + 1;
  const char *owner = sk_to_agent(L, save->holder) ? sk_sandbox_to_text(L, save->holder, NULL) : "the world";
  SkBuffer *harmless = &save->script->scratch.text;
  harmless->count = 0;
  sk_print_harmless(harmless, path, strlen(path));
  SkError error;
  sk_fail(&error, SKULK_SCRIPT_ERROR,
          "cannot save %s: %.1000s %s; a save holds only plain data (booleans, numbers, strings, actors and tables of "
          "them)",
          owner, sk_buffer_string(harmless), problem);
  sk_raise_error(L, &error);
}

static bool is_params(lua_State *L, int index) {
  if (!lua_getmetatable(L, index)) return false;
  sk_push_ref(L, sk_script_of(L)->refs.params_metatable);
  bool same = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return same;
}

static void discover(SkSave *save, int index, int key, bool is_key) {
  lua_State *L = save->L;
  int type = lua_type(L, index);
  if (save->lenient && type != LUA_TTABLE && !sk_to_agent(L, index)) return;
  if (type == LUA_TFUNCTION) refuse_value(save, key, is_key ? "has a function as its key" : "is a function");
  if (type == LUA_TTHREAD) refuse_value(save, key, is_key ? "has a coroutine as its key" : "is a coroutine");
  if (type != LUA_TTABLE && type != LUA_TUSERDATA) return;
  if (type == LUA_TUSERDATA && !sk_to_agent(L, index))
    refuse_value(save, key, is_key ? "has a handle as its key" : "is a handle");
  lua_pushvalue(L, index);
  bool known = lua_rawget(L, save->tables) != LUA_TNIL;
  lua_pop(L, 1);
  if (known) return;
  if (type == LUA_TTABLE && !save->lenient && !is_params(L, index) && lua_getmetatable(L, index))
    refuse_value(save, key, "has a metatable");
  const int notes[][2] = {{save->tables, index}, {save->holders, save->holder}, {save->keys, key}};
  for (size_t i = 0; i < SK_COUNT_OF(notes); i++) {
    lua_pushvalue(L, index);
    lua_pushvalue(L, notes[i][1]);
    lua_rawset(L, notes[i][0]);
  }
  lua_pushvalue(L, index);
  lua_rawseti(L, save->found, ++save->found_count);
}

void sk_survey_values(SkSave *save, void (*code_actor)(SkSave *save, int self)) {
  lua_State *L = save->L;
  int key = lua_gettop(L) + 1;
  for (lua_Integer i = 1; i <= save->found_count; i++) {
    lua_rawgeti(L, save->found, i);
    lua_replace(L, save->holder);
    if (!lua_istable(L, save->holder)) {
      code_actor(save, save->holder);
      continue;
    }
    for (lua_pushnil(L); lua_next(L, save->holder); lua_pop(L, 1)) {
      discover(save, key, key, true);
      discover(save, key + 1, key, false);
    }
  }
}

/* The string or nil on top of the stack, in place. */
static void code_string(SkSave *save) {
  lua_State *L = save->L;
  size_t length = 0;
  const char *text = save->codec.reading ? NULL : lua_tolstring(L, -1, &length);
  lua_Integer number = (lua_Integer)sk_code_string(&save->codec, &text, &length);
  if (!save->codec.reading || !number) return;
  lua_pop(L, 1);
  if (lua_rawgeti(L, save->strings, number) != LUA_TNIL) return;
  lua_pushlstring(L, text, length);
  lua_copy(L, -1, -2);
  lua_rawseti(L, save->strings, number);
}

static void write_code(SkCodec *codec, uint64_t code) { sk_code_uint(codec, code, UINT64_MAX, "a value"); }

static void write_value(SkSave *save) {
  lua_State *L = save->L;
  SkCodec *codec = &save->codec;
  if (lua_isinteger(L, -1)) {
    write_code(codec, SK_PACKED_INTEGER);
    sk_code_int(codec, lua_tointeger(L, -1));
  } else if (lua_type(L, -1) == LUA_TNUMBER) {
    double number = lua_tonumber(L, -1);
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    write_code(codec, SK_PACKED_NUMBER);
    sk_code_bits(codec, bits);
  } else if (lua_type(L, -1) == LUA_TSTRING) {
    write_code(codec, SK_PACKED_STRING);
    code_string(save);
  } else if (lua_istable(L, -1)) {
    lua_pushvalue(L, -1);
    lua_rawget(L, save->tables);
    write_code(codec, SK_PACKED_SEEN);
    write_code(codec, (uint64_t)lua_tointeger(L, -1));
    lua_pop(L, 1);
  } else if (sk_to_agent(L, -1)) {
    write_code(codec, SK_PACKED_ACTOR);
    write_code(codec, sk_to_agent(L, -1)->actor.id);
  } else {
    write_code(codec, lua_isnil(L, -1) ? SK_PACKED_NIL : lua_toboolean(L, -1) ? SK_PACKED_TRUE : SK_PACKED_FALSE);
  }
}

static void read_value(SkSave *save) {
  lua_State *L = save->L;
  uint8_t code = sk_get_u8(&save->codec.in);
  lua_pop(L, 1);
  switch (code) {
    case SK_PACKED_FALSE:
    case SK_PACKED_TRUE: lua_pushboolean(L, code == SK_PACKED_TRUE); break;
    case SK_PACKED_INTEGER: lua_pushinteger(L, sk_get_int(&save->codec.in)); break;
    case SK_PACKED_NUMBER: lua_pushnumber(L, sk_get_double(&save->codec.in)); break;
    case SK_PACKED_ACTOR:
    case SK_PACKED_SEEN:
      lua_rawgeti(L, code == SK_PACKED_ACTOR ? save->actors : save->tables,
                  sk_code_u32(&save->codec, 0, UINT32_MAX, "a reference"));
      break;
    default:
      lua_pushnil(L);
      if (code == SK_PACKED_STRING) code_string(save);
  }
  sk_code_require(&save->codec, !save->codec.in.bad && (code == SK_PACKED_NIL || !lua_isnil(L, -1)), "a value");
}

void sk_code_value(SkSave *save, const char *label) {
  lua_State *L = save->L;
  if (save->codec.reading) {
    read_value(save);
  } else if (!save->surveying) {
    write_value(save);
  } else if (lua_type(L, -1) > LUA_TSTRING) {
    sk_push_string(L, label);
    discover(save, lua_gettop(L) - 1, lua_gettop(L), false);
    lua_pop(L, 1);
  }
}

/* Those of `table` whose keys the table at `keys` has. */
static void code_entries(SkSave *save, int table, int keys, const char *label) {
  lua_State *L = save->L;
  int top = lua_gettop(L);
  lua_Integer count = save->codec.reading || lua_isnil(L, keys) ? 0 : sk_sandbox_push_keys(L, keys);
  lua_settop(L, top + 1);
  count = (lua_Integer)sk_code_count(&save->codec, (size_t)count, INT32_MAX, "a table's size");
  for (lua_Integer i = 1; i <= count; i++, lua_settop(L, top + 1)) {
    if (!save->codec.reading) {
      lua_rawgeti(L, top + 1, i);
      sk_code_value(save, label);
      bool named = save->surveying && lua_type(L, -1) == LUA_TSTRING;
      const char *path = named ? lua_pushfstring(L, "%s.%s", label, lua_tostring(L, -1)) : label;
      lua_pushvalue(L, top + 2);
      lua_rawget(L, table);
      sk_code_value(save, path);
      continue;
    }
    for (int part = 0; part < 2; part++) {
      lua_pushnil(L);
      read_value(save);
    }
    sk_code_require(&save->codec, lua_istable(L, table) && !lua_isnil(L, -2) && lua_rawequal(L, -2, -2),
                    "a table's key");
    lua_rawset(L, table);
  }
  lua_settop(L, top);
}

/* world.mem stays the table that the scene saw, since its locals may hold it. */
static void make_tables(SkSave *save, lua_Integer count, lua_Integer world_mem) {
  lua_State *L = save->L;
  for (lua_Integer i = 1; i <= count; i++) {
    if (i != world_mem) {
      lua_newtable(L);
    } else {
      sk_push_mem(L, NULL);
      for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -4)) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
      }
    }
    lua_rawseti(L, save->tables, i);
  }
}

static lua_Integer number_tables(SkSave *save, int objects, lua_Integer first, lua_Integer count) {
  lua_State *L = save->L;
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(L, objects, first + i - 1);
    lua_pushinteger(L, i);
    lua_rawset(L, save->tables);
  }
  sk_push_mem(L, NULL);
  lua_rawget(L, save->tables);
  lua_Integer world_mem = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return world_mem;
}

void sk_code_tables(SkSave *save, int objects, lua_Integer first) {
  lua_State *L = save->L;
  size_t count = sk_code_count(&save->codec, (size_t)(save->found_count - first + 1), INT32_MAX, "the count of tables");
  lua_Integer world_mem = save->codec.reading ? 0 : number_tables(save, objects, first, (lua_Integer)count);
  world_mem = (lua_Integer)sk_code_uint(&save->codec, (uint64_t)world_mem, count, "world.mem");
  if (save->codec.reading) make_tables(save, (lua_Integer)count, world_mem);
  for (lua_Integer i = 1; i <= (lua_Integer)count; i++) {
    lua_rawgeti(L, save->codec.reading ? save->tables : objects, save->codec.reading ? i : first + i - 1);
    int table = lua_gettop(L);
    if (sk_code_flag(&save->codec, is_params(L, table)) && save->codec.reading) {
      sk_push_ref(L, save->script->refs.params_metatable);
      lua_setmetatable(L, table);
    }
    code_entries(save, table, table, "");
    lua_pop(L, 1);
  }
}

static bool is_empty_after(lua_State *L, int table, int entries) {
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) entries--;
  return entries == 0;
}

/* Whether the top two values have equal contents; it pops them. What is too large to tell counts as different. */
static bool are_alike(lua_State *L, int depth, int *room) { // NOLINT(misc-no-recursion): bounded by `depth`
  int b = lua_gettop(L), a = b - 1, entries = 0;
  bool alike = lua_rawequal(L, a, b) && lua_isinteger(L, a) == lua_isinteger(L, b);
  if (!alike && lua_istable(L, a) && lua_istable(L, b) && depth < SK_MAX_DATA_DEPTH) {
    luaL_checkstack(L, 4, NULL);
    alike = !lua_getmetatable(L, a);
    for (lua_pushnil(L); alike && lua_next(L, a); entries++) {
      lua_pushvalue(L, -2);
      lua_rawget(L, b);
      alike = --*room >= 0 && are_alike(L, depth + 1, room);
    }
    alike = alike && is_empty_after(L, b, entries);
  }
  lua_settop(L, a - 1);
  return alike;
}

static void note_change(lua_State *L, int changed, int key) {
  if (lua_isnil(L, changed)) {
    lua_newtable(L);
    lua_replace(L, changed);
  }
  lua_pushvalue(L, key);
  lua_pushboolean(L, true);
  lua_rawset(L, changed);
}

static int push_entry(lua_State *L, int table, int key) {
  lua_pushvalue(L, key);
  if (lua_istable(L, table)) return lua_rawget(L, table);
  lua_pop(L, 1);
  lua_pushnil(L);
  return LUA_TNIL;
}

void sk_code_changes(SkSave *save, int table, int base, int overrides, bool all, const char *label) {
  lua_State *L = save->L;
  lua_pushnil(L);
  int changed = lua_gettop(L), key = changed + 1;
  bool compares = !save->codec.reading && lua_istable(L, table);
  for (lua_pushnil(L); compares && lua_istable(L, base) && lua_next(L, base); lua_settop(L, key)) {
    if (push_entry(L, table, key) == LUA_TNIL) note_change(L, changed, key);
  }
  lua_settop(L, changed);
  for (lua_pushnil(L); compares && all && lua_next(L, table); lua_settop(L, key)) {
    if (push_entry(L, overrides, key) == LUA_TNIL) {
      lua_pop(L, 1);
      push_entry(L, base, key);
    }
    int room = MOST_COMPARED;
    if (!are_alike(L, 0, &room)) note_change(L, changed, key);
  }
  lua_settop(L, changed);
  code_entries(save, table, changed, label);
  lua_pop(L, 1);
}
