/* Plain data between Lua values and packed bytes. No script code runs in any of this. */
#include <stdio.h>

#include "script/values/arguments.h"
#include "script/values/data.h"

enum { LARGEST_KEPT_MAP = 256, STACK_PER_LEVEL = 8, LONGEST_HASHED_WHOLE = 256 };

/* A walk over a value, which remembers the keys that led to where it is. */
typedef struct Walk {
  lua_State *L;
  SkScript *script;
  const char *what;
  int depth;
  int keys[SK_MAX_DATA_DEPTH + 1]; /* stack indexes */
  SkBuffer *buffer;
  size_t start;
  SkPacking packing;
  uint64_t tables;
  int copies; /* the stack index of a table from originals to copies, or of nil until one is needed */
} Walk;

SK_NORETURN static void refuse(Walk *walk, const char *problem) {
  lua_State *L = walk->L;
  char path[256] = "";
  for (int level = 0; level < walk->depth; level++) {
    size_t used = strlen(path);
    int key = walk->keys[level];
    if (lua_type(L, key) == LUA_TSTRING) {
      (void)snprintf(path + used, sizeof path - used, "%s%s", level ? "." : "", lua_tostring(L, key));
    } else {
      (void)snprintf(path + used, sizeof path - used, "[%s]", sk_push_description(L, key));
      lua_pop(L, 1);
    }
  }
  if (walk->buffer) walk->buffer->count = walk->start;
  sk_raise(L, "%s must be plain data (booleans, numbers, strings, actors and tables of them), but %s%s%s %s",
           walk->what, walk->depth ? "'" : "it", path, walk->depth ? "'" : "", problem);
}

/* Null if the value at `index` is plain, as far as can be told without looking inside it. */
static const char *flaw_of(Walk *walk, int index) {
  lua_State *L = walk->L;
  switch (lua_type(L, index)) {
    case LUA_TFUNCTION: return "is a function";
    case LUA_TTHREAD: return "is a coroutine";
    case LUA_TUSERDATA: return sk_to_agent(L, index) ? NULL : "is a handle";
    case LUA_TTABLE: break;
    default: return NULL;
  }
  if (walk->depth >= SK_MAX_DATA_DEPTH) return "is nested more than 100 tables deep";
  luaL_checkstack(L, STACK_PER_LEVEL, NULL);
  if (walk->packing >= SK_PACK_SHOWN || !lua_getmetatable(L, index)) return NULL;
  sk_push_ref(L, walk->script->refs.params_metatable);
  bool is_params = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return is_params ? NULL : "has a metatable";
}

static void pack(Walk *walk, int index);

static void pack_flaw(Walk *walk, const char *flaw) {
  if (walk->packing < SK_PACK_SHOWN) refuse(walk, flaw);
  char text[64];
  (void)snprintf(text, sizeof text, "<%s>",
                 strncmp(flaw, "is a ", strlen("is a ")) == 0 ? flaw + strlen("is a ") : flaw);
  sk_put_u8(walk->buffer, SK_PACKED_STRING);
  sk_put_string(walk->buffer, text);
}

static void pack_table(Walk *walk, int index) {
  lua_State *L = walk->L;
  SkScript *script = walk->script;
  bool shared = walk->packing == SK_PACK_SHARED || walk->packing >= SK_PACK_HASHED;
  uint64_t address = (uintptr_t)lua_topointer(L, index);
  SkKeyed *seen = sk_map_put(script->memory, &script->scratch.seen, address);
  if (!seen) sk_raise(L, "out of memory");
  if (seen->number && !shared) {
    pack_flaw(walk, "contains itself");
    return;
  }
  sk_put_u8(walk->buffer, seen->number ? SK_PACKED_SEEN : SK_PACKED_TABLE);
  if (seen->number) {
    sk_put_uint(walk->buffer, seen->number);
    return;
  }
  seen->number = ++walk->tables;
  lua_Integer count = sk_sandbox_push_keys(L, index);
  sk_sandbox_charge(L, count * SK_COST_SMALL);
  sk_put_uint(walk->buffer, (uint64_t)count);
  int keys = lua_gettop(L);
  walk->keys[walk->depth++] = keys + 1;
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(L, keys, i);
    pack(walk, keys + 1);
    lua_pushvalue(L, keys + 1);
    lua_rawget(L, index);
    pack(walk, keys + 2);
    lua_settop(L, keys);
  }
  walk->depth--;
  lua_pop(L, 1);
  if (!shared) sk_map_remove(&script->scratch.seen, address);
}

static void pack(Walk *walk, int index) {
  lua_State *L = walk->L;
  SkBuffer *buffer = walk->buffer;
  size_t length = 0;
  const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
  const char *flaw = flaw_of(walk, index);
  if (walk->packing < SK_PACK_HASHED && buffer->count - walk->start + length > SK_MAX_DATA_BYTES)
    flaw = "takes it past 16 MB";
  if (flaw) {
    pack_flaw(walk, flaw);
  } else if (text && walk->packing == SK_PACK_HASHED_BUT_PATHS &&
             memchr(text, '/', length < SK_MAX_MESSAGE ? length : SK_MAX_MESSAGE)) {
    sk_put_u8(buffer, SK_PACKED_STRING);
  } else if (text && length > LONGEST_HASHED_WHOLE && walk->packing >= SK_PACK_HASHED) {
    /* Many entries may hold one huge string. */
    SkKeyed *seen = sk_map_put(walk->script->memory, &walk->script->scratch.seen, (uintptr_t)text);
    if (seen && !seen->number) seen->number = sk_hash_bytes(0, text, length);
    sk_put_uint(buffer, seen ? seen->number : 0);
  } else if (text) {
    sk_sandbox_charge(L, (int64_t)(length / 8));
    sk_put_u8(buffer, SK_PACKED_STRING);
    sk_put_text(buffer, text, length);
  } else if (lua_istable(L, index)) {
    pack_table(walk, index);
  } else if (lua_isinteger(L, index)) {
    sk_put_u8(buffer, SK_PACKED_INTEGER);
    sk_put_int(buffer, lua_tointeger(L, index));
  } else if (lua_type(L, index) == LUA_TNUMBER) {
    sk_put_u8(buffer, SK_PACKED_NUMBER);
    sk_put_double(buffer, lua_tonumber(L, index));
  } else if (lua_isuserdata(L, index)) {
    if (walk->packing == SK_PACK_SHARED) sk_agent_hold(L, index);
    sk_put_u8(buffer, SK_PACKED_ACTOR);
    sk_put_uint(buffer, sk_to_agent(L, index)->actor.id);
  } else {
    sk_put_u8(buffer, lua_isnoneornil(L, index) ? SK_PACKED_NIL
                      : lua_toboolean(L, index) ? SK_PACKED_TRUE
                                                : SK_PACKED_FALSE);
  }
}

void sk_data_pack(lua_State *L, int index, SkBuffer *buffer, SkPacking packing, const char *what) {
  SkScript *script = sk_script_of(L);
  if (script->scratch.seen.capacity > LARGEST_KEPT_MAP) sk_map_free(script->memory, &script->scratch.seen);
  sk_map_clear(&script->scratch.seen);
  Walk walk = {.L = L, .script = script, .what = what, .buffer = buffer, .start = buffer->count, .packing = packing};
  pack(&walk, lua_absindex(L, index));
  sk_check_memory(L);
}

skulk_value sk_data_export(lua_State *L, int index, SkArena *arena, SkPacking packing, const char *what) {
  SkBuffer *scratch = &sk_script_of(L)->scratch.text;
  scratch->count = 0;
  sk_data_pack(L, index, scratch, packing, what);
  SkReader reader = sk_reader(scratch->items, scratch->count);
  return sk_value_unpack(&reader, arena);
}

void sk_data_check(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) <= LUA_TSTRING || sk_to_agent(L, index)) return;
  sk_data_copy(L, index, what);
  lua_pop(L, 1);
}

static bool is_simple(lua_State *L, int index) { return lua_type(L, index) <= LUA_TSTRING || sk_to_agent(L, index); }

/* Copies the entries that hold no table and no flaw, and gives whether that was all of them. */
static bool copy_simple_entries(lua_State *L, int from, int to) {
  bool all = true;
  int64_t count = 0;
  for (lua_pushnil(L); lua_next(L, from); count++) {
    if (is_simple(L, -2) && is_simple(L, -1)) {
      lua_pushvalue(L, -2);
      lua_insert(L, -2);
      lua_rawset(L, to);
    } else {
      all = false;
      lua_pop(L, 1);
    }
  }
  sk_script_of(L)->scratch.copied += count;
  sk_sandbox_charge(L, count * SK_COST_SMALL);
  return all;
}

/* Counting is far cheaper than growing. */
static void push_table_as_large_as(lua_State *L, int index) {
  int numbered = 0, others = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    if (lua_isinteger(L, -2) && lua_tointeger(L, -2) == numbered + 1) {
      numbered++;
    } else {
      others++;
    }
  }
  lua_createtable(L, numbered, others);
}

static void copy(Walk *walk, int index) {
  lua_State *L = walk->L;
  const char *flaw = flaw_of(walk, index);
  if (flaw) refuse(walk, flaw);
  lua_pushvalue(L, index);
  if (!lua_istable(L, index)) return;
  if (walk->depth > 0 && lua_isnil(L, walk->copies)) {
    /* The outermost original and its copy lie just above. */
    lua_createtable(L, 0, 2);
    lua_pushvalue(L, walk->copies + 1);
    lua_pushvalue(L, walk->copies + 2);
    lua_rawset(L, -3);
    lua_replace(L, walk->copies);
  }
  if (walk->depth > 0 && lua_rawget(L, walk->copies) != LUA_TNIL) return;
  lua_pop(L, 1);
  push_table_as_large_as(L, index);
  int made = lua_gettop(L);
  if (walk->depth > 0) {
    lua_pushvalue(L, index);
    lua_pushvalue(L, made);
    lua_rawset(L, walk->copies);
  }
  if (copy_simple_entries(L, index, made)) return;
  /* In the order of `pairs`, since a table's age is its place among keys, and the first flaw is the one reported. */
  lua_Integer count = sk_sandbox_push_keys(L, index);
  walk->keys[walk->depth++] = made + 2;
  for (lua_Integer i = 1; i <= count; i++, lua_settop(L, made + 1)) {
    sk_sandbox_charge(L, SK_COST_SMALL);
    lua_rawgeti(L, made + 1, i);
    lua_pushvalue(L, -1);
    lua_rawget(L, index);
    copy(walk, made + 2);
    copy(walk, made + 3);
    lua_rawset(L, made);
  }
  lua_pop(L, 1);
  walk->depth--;
}

void sk_data_copy(lua_State *L, int index, const char *what) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, STACK_PER_LEVEL, NULL);
  lua_pushnil(L);
  lua_pushvalue(L, index);
  Walk walk = {.L = L, .script = sk_script_of(L), .what = what, .copies = lua_gettop(L) - 1};
  copy(&walk, walk.copies + 1);
  lua_replace(L, walk.copies);
  lua_pop(L, 1);
}

typedef struct Unpacking {
  lua_State *L;
  SkReader *reader;
  int tables; /* the stack index of an array of the tables so far, or of nil while there is only the outermost */
  lua_Integer count;
} Unpacking;

static void unpack(Unpacking *from, int depth);

static void unpack_table(Unpacking *from, int depth) {
  lua_State *L = from->L;
  size_t count = sk_get_count(from->reader);
  if (depth >= SK_MAX_DATA_DEPTH) sk_reader_fail(from->reader);
  luaL_checkstack(L, STACK_PER_LEVEL, NULL);
  lua_newtable(L);
  if (++from->count > 1) {
    if (lua_isnil(L, from->tables)) {
      lua_newtable(L);
      lua_replace(L, from->tables);
    }
    lua_pushvalue(L, -1);
    lua_rawseti(L, from->tables, from->count - 1);
  }
  for (size_t i = 0; i < count && !from->reader->bad; i++) {
    unpack(from, depth + 1);
    unpack(from, depth + 1);
    if (lua_isnil(L, -2) || !lua_rawequal(L, -2, -2)) {
      lua_pop(L, 2);
    } else {
      lua_rawset(L, -3);
    }
  }
}

static void push_seen(Unpacking *from, uint64_t number) {
  if (number == 0 || number > (uint64_t)from->count) {
    sk_reader_fail(from->reader);
    lua_pushnil(from->L);
  } else if (number == 1) {
    lua_pushvalue(from->L, from->tables + 1);
  } else {
    lua_rawgeti(from->L, from->tables, (lua_Integer)number - 1);
  }
}

static void unpack(Unpacking *from, int depth) {
  lua_State *L = from->L;
  SkReader *reader = from->reader;
  uint8_t code = sk_get_u8(reader);
  switch (code) {
    case SK_PACKED_FALSE:
    case SK_PACKED_TRUE: lua_pushboolean(L, code == SK_PACKED_TRUE); break;
    case SK_PACKED_INTEGER: lua_pushinteger(L, sk_get_int(reader)); break;
    case SK_PACKED_NUMBER: lua_pushnumber(L, sk_get_double(reader)); break;
    case SK_PACKED_ACTOR:
      sk_agent_push(L, sk_agent_of(sk_actor_by_id(sk_script_of(L)->sim, sk_get_uint(reader))));
      break;
    case SK_PACKED_TABLE: unpack_table(from, depth); break;
    case SK_PACKED_SEEN: push_seen(from, sk_get_uint(reader)); break;
    case SK_PACKED_STRING: {
      size_t length;
      const char *text = sk_get_text(reader, &length);
      lua_pushlstring(L, text, length);
      break;
    }
    default:
      if (code != SK_PACKED_NIL) sk_reader_fail(reader);
      lua_pushnil(L);
  }
}

void sk_data_unpack(lua_State *L, SkReader *reader) {
  luaL_checkstack(L, STACK_PER_LEVEL, NULL);
  lua_pushnil(L);
  Unpacking from = {L, reader, lua_gettop(L), 0};
  unpack(&from, 0);
  lua_replace(L, from.tables);
}
