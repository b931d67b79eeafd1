/* Plain data between Lua values and skulk_value. Inside data an actor is a small object with an `id`, so that it is not
 * taken for an integer; there is one object for each id, so actors compare equal and work as keys. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

#define ACTOR "skulk.actor_value"
#define ACTORS "skulk.actor_values"

/* The library has tighter limits. These only stop a table that holds itself, or one that is shared over and over. */
enum { MAX_DEPTH = 100, MAX_ENTRIES = 1 << 22 };

static int index_actor(lua_State *L) {
  const skulk_actor *actor = luaL_checkudata(L, 1, ACTOR);
  if (lua_type(L, 2) != LUA_TSTRING || strcmp(lua_tostring(L, 2), "id") != 0) return 0;
  lua_pushinteger(L, (lua_Integer)*actor);
  return 1;
}

static int describe_actor(lua_State *L) {
  const skulk_actor *actor = luaL_checkudata(L, 1, ACTOR);
  char text[32];
  snprintf(text, sizeof text, "actor %" PRId64, (int64_t)*actor);
  lua_pushstring(L, text);
  return 1;
}

void sk_host_open_data(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__index", index_actor}, {"__tostring", describe_actor}, {NULL, NULL}};
  luaL_newmetatable(L, ACTOR);
  luaL_setfuncs(L, metamethods, 0);
  luaL_newmetatable(L, ACTORS); /* any table that is made once */
  lua_newtable(L);
  lua_pushliteral(L, "v");
  lua_setfield(L, -2, "__mode");
  lua_setmetatable(L, -2);
  lua_pop(L, 2);
}

skulk_actor sk_host_actor(lua_State *L, int index) {
  const skulk_actor *actor = luaL_testudata(L, index, ACTOR);
  if (actor) return *actor;
  if (lua_type(L, index) != LUA_TNUMBER && !lua_isinteger(L, index)) sk_host_wrong(L, index, "actor", "an actor's id");
  return (skulk_actor)sk_host_integer(L, index, "actor");
}

void sk_host_push_actor_value(lua_State *L, skulk_actor actor) {
  lua_getfield(L, LUA_REGISTRYINDEX, ACTORS);
  /* The key is the id's bytes, as LuaJIT's numbers do not hold every id. */
  lua_pushlstring(L, (const char *)&actor, sizeof actor);
  lua_rawget(L, -2);
  if (lua_isnil(L, -1)) {
    lua_pop(L, 1);
    *(skulk_actor *)lua_newuserdatauv(L, sizeof actor, 0) = actor;
    luaL_setmetatable(L, ACTOR);
    lua_pushlstring(L, (const char *)&actor, sizeof actor);
    lua_pushvalue(L, -2);
    lua_rawset(L, -4);
  }
  lua_remove(L, -2);
}

typedef struct Reader {
  lua_State *L;
  const char *what;
  int kept; /* the stack index of an array of all the strings and blocks that the result points to */
  lua_Integer kept_count;
  size_t entries;
} Reader;

static void keep(Reader *reader) { lua_rawseti(reader->L, reader->kept, ++reader->kept_count); }

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const void *first, const void *second) {
  const skulk_value *a = &((const skulk_entry *)first)->key, *b = &((const skulk_entry *)second)->key;
  if (a->type != b->type) return ORDER(a->type, b->type);
  switch (a->type) {
    case SKULK_BOOLEAN: return ORDER(a->as.boolean, b->as.boolean);
    case SKULK_INTEGER: return ORDER(a->as.integer, b->as.integer);
    case SKULK_NUMBER: return ORDER(a->as.number, b->as.number);
    case SKULK_ACTOR: return ORDER(a->as.actor, b->as.actor);
    case SKULK_STRING: {
      int order = memcmp(a->as.string, b->as.string, a->length < b->length ? a->length : b->length);
      return order ? order : ORDER(a->length, b->length);
    }
    default: return 0;
  }
}

static skulk_value read_value(Reader *reader, int index, int depth);

static skulk_value read_table(Reader *reader, int index, int depth) {
  lua_State *L = reader->L;
  if (depth == MAX_DEPTH) luaL_error(L, "%s holds itself, or is over %d tables deep", reader->what, MAX_DEPTH);
  luaL_checkstack(L, 8, NULL);
  size_t room = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) room++;
  reader->entries += room;
  if (reader->entries > MAX_ENTRIES) luaL_error(L, "%s has over %d entries", reader->what, MAX_ENTRIES);
  skulk_entry *entries = lua_newuserdatauv(L, room * sizeof *entries, 0);
  keep(reader);

  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++) {
    if (count == room) luaL_error(L, "a finalizer changed %s while it was being read", reader->what);
    if (lua_istable(L, -2)) luaL_error(L, "%s has a table as a key, which is not plain data", reader->what);
    entries[count].key = read_value(reader, lua_gettop(L) - 1, depth + 1);
    entries[count].value = read_value(reader, lua_gettop(L), depth + 1);
  }
  /* The order of `next` differs between processes, and must not reach the world. */
  qsort(entries, count, sizeof *entries, compare_keys);
  return skulk_table(entries, count);
}

static skulk_value read_value(Reader *reader, int index, int depth) {
  lua_State *L = reader->L;
  skulk_value value = {.type = SKULK_NIL};
  if (lua_isinteger(L, index)) return skulk_integer(lua_tointeger(L, index));
  switch (lua_type(L, index)) {
    case LUA_TNIL: return value;
    case LUA_TBOOLEAN: return skulk_boolean(lua_toboolean(L, index));
    case LUA_TNUMBER: return skulk_number(lua_tonumber(L, index));
    case LUA_TSTRING:
      lua_pushvalue(L, index);
      keep(reader);
      value.type = SKULK_STRING;
      value.as.string = lua_tolstring(L, index, &value.length);
      return value;
    case LUA_TTABLE: return read_table(reader, index, depth);
    default:
      if (!luaL_testudata(L, index, ACTOR)) {
        luaL_error(L, "%s must be plain data, and a %s is not", reader->what, luaL_typename(L, index));
      }
      return skulk_actor_value(sk_host_actor(L, index));
  }
}

skulk_value sk_host_value(lua_State *L, int index, const char *what) {
  index = lua_absindex(L, index);
  if (lua_istable(L, index) || lua_type(L, index) == LUA_TSTRING) {
    lua_newtable(L);
  } else {
    lua_pushnil(L);
  }
  return read_value(&(Reader){.L = L, .what = what, .kept = lua_gettop(L)}, index, 0);
}

void sk_host_push_value(lua_State *L, const skulk_value *value) {
  luaL_checkstack(L, 8, NULL);
  switch (value->type) {
    case SKULK_BOOLEAN: lua_pushboolean(L, value->as.boolean); break;
    case SKULK_INTEGER: lua_pushinteger(L, value->as.integer); break;
    case SKULK_NUMBER: lua_pushnumber(L, value->as.number); break;
    case SKULK_STRING: lua_pushlstring(L, value->as.string, value->length); break;
    case SKULK_ACTOR: sk_host_push_actor_value(L, value->as.actor); break;
    case SKULK_TABLE:
      lua_newtable(L);
      for (size_t i = 0; i < value->length; i++) {
        sk_host_push_value(L, &value->as.entries[i].key);
        sk_host_push_value(L, &value->as.entries[i].value);
        lua_rawset(L, -3);
      }
      break;
    default: lua_pushnil(L);
  }
}
