#include "script/debug/display.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "script/debug/evaluate.h"
#include "script/script.h"

enum { LONGEST_GLIMPSE = 24, LONGEST_KEY = 200, ENTRIES_GLIMPSED = 6, LARGEST_TABLE_GLIMPSED = 64 };

static void print_quoted(lua_State *L, int index, size_t longest, SkBuffer *text) {
  size_t length, at = 0;
  const char *bytes = lua_tolstring(L, index, &length);
  sk_put_u8(text, '"');
  while (at < length && at < longest) {
    SkCharacter character = sk_utf8_decode(bytes + at, length - at);
    char first = bytes[at];
    if (first == '"' || first == '\\' || first == '\n') {
      sk_print(text, "\\%c", first == '\n' ? 'n' : first);
    } else if (first != '\t' && sk_is_harmless(character)) {
      sk_put_bytes(text, bytes + at, character.length);
      at += character.length - 1;
    } else {
      sk_print(text, "\\x%02x", (unsigned char)first);
    }
    at++;
  }
  sk_print(text, at < length ? "\"..." : "\"");
}

static bool is_name(lua_State *L, int index) {
  static const char words[] =
      " and break do else elseif end false for function goto if in local nil not or repeat return then true until "
      "while ";
  if (lua_type(L, index) != LUA_TSTRING) return false;
  size_t length;
  const char *key = lua_tolstring(L, index, &length);
  if (!length || length > LONGEST_KEY || (key[0] >= '0' && key[0] <= '9') ||
      strspn(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != length)
    return false;
  for (const char *word = words; (word = strstr(word, key)); word++) {
    if (word[-1] == ' ' && word[length] == ' ') return false;
  }
  return true;
}

lua_Integer sk_count_entries(lua_State *L, int index) {
  lua_Integer count = 0;
  index = lua_absindex(L, index);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
  return count;
}

const char *sk_value_kind(lua_State *L, int index) {
  const SkUserdata *userdata = lua_type(L, index) == LUA_TUSERDATA ? lua_touserdata(L, index) : NULL;
  if (!userdata) return luaL_typename(L, index);
  return userdata->kind == SK_USERDATA_ACTOR ? "actor" : userdata->kind == SK_USERDATA_WORLD ? "world" : "handle";
}

static void print_actor(const SkScript *script, const SkActor *actor, SkBuffer *text) {
  sk_print(text, "%s#%" PRIu32, sk_text_of(script, actor->type), actor->id);
  if (actor->name) sk_print(text, " '%s'", actor->name);
  if (!sk_actor_lives(actor)) sk_print(text, " (despawned)");
}

static void print_function(lua_State *L, int index, SkBuffer *text) {
  lua_Debug facts;
  lua_pushvalue(L, index);
  lua_getinfo(L, ">S", &facts);
  sk_print(text, "function");
  if (facts.source[0] == '@') sk_print(text, " (%s:%d)", sk_path_name(facts.source + 1), facts.linedefined);
}

/* Not what is inside a table. */
static void print_glimpse(lua_State *L, int index, size_t longest, SkBuffer *text) {
  switch (lua_type(L, index)) {
    case LUA_TSTRING: print_quoted(L, index, longest, text); break;
    case LUA_TTABLE: sk_print(text, "{...}"); break;
    case LUA_TFUNCTION: print_function(L, index, text); break;
    case LUA_TBOOLEAN: sk_print(text, lua_toboolean(L, index) ? "true" : "false"); break;
    case LUA_TNUMBER:
      sk_print(text, "%s", sk_sandbox_to_text(L, index, NULL));
      lua_pop(L, 1);
      break;
    default:
      if (lua_type(L, index) == LUA_TUSERDATA && sk_to_agent(L, index)) {
        print_actor(sk_script_of(L), &sk_to_agent(L, index)->actor, text);
      } else {
        sk_print(text, "%s", sk_value_kind(L, index));
      }
  }
}

static void print_name(lua_State *L, int index, size_t longest, SkBuffer *text) {
  if (is_name(L, index)) {
    sk_print(text, "%s", lua_tostring(L, index));
    return;
  }
  sk_put_u8(text, '[');
  print_glimpse(L, index, longest, text);
  sk_put_u8(text, ']');
}

static void print_table(lua_State *L, int table, SkBuffer *text) {
  lua_Integer count = sk_count_entries(L, table);
  if (count > LARGEST_TABLE_GLIMPSED) {
    sk_print(text, "{%lld entries}", (long long)count);
    return;
  }
  sk_sandbox_push_keys(L, table);
  sk_put_u8(text, '{');
  for (lua_Integer place = 1; place <= count && place <= ENTRIES_GLIMPSED; place++, lua_pop(L, 1)) {
    if (place > 1) sk_print(text, ", ");
    lua_rawgeti(L, -1, place);
    if (!lua_isinteger(L, -1) || lua_tointeger(L, -1) != place) {
      print_name(L, lua_gettop(L), LONGEST_GLIMPSE, text);
      sk_print(text, " = ");
    }
    lua_rawget(L, table);
    print_glimpse(L, lua_gettop(L), LONGEST_GLIMPSE, text);
  }
  sk_print(text, count > ENTRIES_GLIMPSED ? ", ...}" : "}");
  lua_pop(L, 1);
}

void sk_print_value(lua_State *L, int index, size_t longest, SkBuffer *text) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (lua_istable(L, index)) {
    print_table(L, index, text);
  } else {
    print_glimpse(L, index, longest, text);
  }
}

void sk_print_key(lua_State *L, int index, lua_Integer place, const char *table, SkBuffer *name, SkBuffer *code) {
  index = lua_absindex(L, index);
  int type = lua_type(L, index);
  bool is_literal = type == LUA_TBOOLEAN || (lua_isinteger(L, index) && lua_tointeger(L, index) != LUA_MININTEGER) ||
                    (type == LUA_TSTRING && lua_rawlen(L, index) <= LONGEST_KEY);
  print_name(L, index, LONGEST_KEY, name);
  if (is_literal) {
    sk_print(code, is_name(L, index) ? "%s.%s" : "%s%s", table, sk_buffer_string(name));
    return;
  }
  /* Two such keys may look alike. */
  if (type != LUA_TUSERDATA || !sk_to_agent(L, index)) sk_print(name, " #%lld", (long long)place);
  sk_print(code, "%s[" SK_NAME_OF_KEY "(%s, %lld)]", table, table, (long long)place);
}
