/* Checks on what scripts pass in. Each error says what is wrong and, where it can, what to write instead. */
#include <stdio.h>
#include <stdlib.h>

#include "script/run/blame.h"

#include "script/values/arguments.h"

enum { LONGEST_QUOTED = 40, WORK_PER_ERROR = 1000, WORK_PER_SUGGESTION = 100 };

void sk_raise(lua_State *L, const char *format, ...) {
  char message[SK_MAX_MESSAGE];
  va_list args;
  va_start(args, format);
  (void)vsnprintf(message, sizeof message, format, args);
  va_end(args);
  sk_sandbox_charge(L, WORK_PER_ERROR); /* a script may catch it and try again, for ever */
  luaL_checkstack(L, 3, NULL);
  sk_push_caller_place(L);
  sk_push_string(L, message);
  lua_concat(L, 2);
  lua_error(L);
  abort(); /* not reached; Lua's header does not say so */
}

void sk_raise_error(lua_State *L, const SkError *error) {
  SkScript *script = sk_script_of(L);
  if (&script->code.raised != error) script->code.raised = *error;
  if (!error->file[0]) sk_raise(L, "%s", error->message);
  sk_sandbox_charge(L, WORK_PER_ERROR);
  sk_push_string(L, error->message);
  lua_error(L);
  abort();
}

void sk_check_memory(lua_State *L) {
  if (sk_script_of(L)->memory->failed) sk_raise(L, "out of memory");
}

const char *sk_push_hint(lua_State *L, const SkSuggestion *suggestion) {
  if (!suggestion->best) return sk_push_string(L, "");
  return lua_pushfstring(L, sk_suggestion_is_close(suggestion) ? "; did you mean '%s'?" : "; the nearest is '%s'",
                         suggestion->best);
}

void sk_suggest_keys(lua_State *L, int table, SkSuggestion *suggestion) {
  table = lua_absindex(L, table);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    sk_sandbox_charge(L, WORK_PER_SUGGESTION);
    if (lua_type(L, -2) == LUA_TSTRING) sk_suggestion_offer(suggestion, lua_tostring(L, -2));
  }
}

const char *sk_push_description(lua_State *L, int index) {
  char text[LONGEST_QUOTED * 2];
  switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return sk_push_string(L, "nil");
    case LUA_TBOOLEAN: return sk_push_string(L, lua_toboolean(L, index) ? "true" : "false");
    case LUA_TNUMBER:
      (void)snprintf(text, sizeof text, "%.14g", lua_tonumber(L, index));
      return sk_push_string(L, isnan(lua_tonumber(L, index))   ? "NaN (as from 0/0)"
                               : isinf(lua_tonumber(L, index)) ? "infinity (as from 1/0)"
                                                               : text);
    case LUA_TSTRING:
      (void)snprintf(text, sizeof text, "the string \"%.*s\"", LONGEST_QUOTED, lua_tostring(L, index));
      return sk_push_string(L, text);
    case LUA_TUSERDATA: {
      uint32_t kind = ((const SkUserdata *)lua_touserdata(L, index))->kind;
      return sk_push_string(L, kind == SK_USERDATA_ACTOR   ? "an actor"
                               : kind == SK_USERDATA_WORLD ? "the world"
                                                           : "a handle");
    }
    case LUA_TTHREAD: return sk_push_string(L, "a coroutine");
    default: return lua_pushfstring(L, "a %s", luaL_typename(L, index));
  }
}

const char *sk_called_as(lua_State *L) {
  lua_Debug frame;
  return lua_getstack(L, 0, &frame) && lua_getinfo(L, "n", &frame) && strcmp(frame.namewhat, "metamethod") != 0
             ? frame.name
             : NULL;
}

void sk_wrong_receiver(lua_State *L, const char *receiver) {
  const char *name = sk_called_as(L);
  if (!name) name = "method";
  sk_raise(L, "write %s:%s(...) with a colon, not %s.%s(...)", receiver, name, receiver, name);
}

SK_NORETURN static void wrong_value(lua_State *L, int index, const char *what, const char *wanted, const char *advice) {
  const char *name = sk_called_as(L);
  sk_raise(L, "%s%s%s must be %s, not %s%s", name ? name : "", name ? ": " : "", what, wanted,
           sk_push_description(L, index), advice);
}

void sk_wrong_number(lua_State *L, int index, const char *what, double low, double high) {
  index = lua_absindex(L, index);
  if (lua_type(L, index) != LUA_TNUMBER) {
    const char *advice = lua_isnumber(L, index) ? "; write it without the quotes" : "";
    bool is_coordinate = strcmp(what, "x") == 0;
    if (is_coordinate && lua_istable(L, index)) advice = "; pass a point as two numbers";
    if (is_coordinate && sk_to_agent(L, index)) advice = "; use local x, y = actor:position()";
    wrong_value(L, index, what, "a number", advice);
  }
  char range[80];
  (void)snprintf(range, sizeof range, "a number from %g to %g", low, high);
  wrong_value(L, index, what, range, "");
}

void sk_check_may_build(lua_State *L) {
  if (sk_script_of(L)->turn.may_build) return;
  const char *name = sk_called_as(L);
  sk_raise(L,
           "%s " SK_NOT_AT_TOP_LEVEL
           " or in its body or sensors function, which run again at "
           "each reload; use it in a state or in the scene",
           name ? name : "this call");
}

SkAgent *sk_check_agent(lua_State *L, int index, const char *what) {
  SkAgent *agent = sk_to_agent(L, index);
  if (!agent)
    wrong_value(L, index, what, "an actor", lua_type(L, index) == LUA_TSTRING ? "; use world:find(name)" : "");
  return agent;
}

lua_Integer sk_check_integer(lua_State *L, int index, const char *what) {
  int whole = 0;
  lua_Integer value = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
  if (!whole) wrong_value(L, index, what, "a whole number", "");
  return value;
}

int64_t sk_check_ticks(lua_State *L, int index, const char *what) {
  return sk_clock_ticks(&sk_script_of(L)->sim->clock, sk_check_number(L, index, what, 0, SK_MAX_SECONDS));
}

const char *sk_check_text(lua_State *L, int index, const char *what) {
  if (lua_type(L, index) != LUA_TSTRING) wrong_value(L, index, what, "a string", "");
  size_t length;
  const char *text = lua_tolstring(L, index, &length);
  if (length == 0 || length > SK_MAX_NAME_LENGTH || strlen(text) != length)
    wrong_value(L, index, what, "1 to 255 bytes with no zero among them", "");
  return text;
}

SkName sk_check_name(lua_State *L, int index, const char *what) {
  SkName name = sk_name(sk_script_of(L)->names, sk_check_text(L, index, what));
  if (!name) sk_check_memory(L);
  return name;
}

SkName sk_check_passing_name(lua_State *L, int index, const char *what) {
  SkName name = sk_name_passing(sk_script_of(L)->names, sk_check_text(L, index, what));
  if (!name) sk_check_memory(L);
  return name;
}

void sk_check_type(lua_State *L, int index, int type, const char *what) {
  if (lua_type(L, index) == type) return;
  wrong_value(L, index, what,
              type == LUA_TTABLE      ? "a table"
              : type == LUA_TFUNCTION ? "a function"
                                      : "true or false",
              type == LUA_TFUNCTION ? "; write function() ... end" : "");
}

/* SK_NONE if it is not there. */
static uint32_t place_in_list(lua_State *L, int key, const char *const *known) {
  if (lua_type(L, key) != LUA_TSTRING) return SK_NONE;
  size_t length;
  const char *text = lua_tolstring(L, key, &length);
  uint32_t place = 0;
  while (known[place] && (known[place][0] != text[0] || strcmp(known[place], text) != 0)) place++;
  return known[place] && strlen(text) == length ? place : SK_NONE;
}

static bool is_listed(lua_State *L, int key, const void *known) { return place_in_list(L, key, known) != SK_NONE; }

bool sk_push_first_misfit(lua_State *L, int table, bool (*fits)(lua_State *L, int key, const void *context),
                          const void *context) {
  int top = lua_gettop(L);
  lua_pushnil(L);
  while (lua_next(L, table) && fits(L, top + 1, context)) lua_pop(L, 1);
  if (lua_gettop(L) == top) return false;
  lua_settop(L, top);
  lua_Integer count = sk_sandbox_push_keys(L, table);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_settop(L, top + 1);
    lua_rawgeti(L, top + 1, i);
    lua_pushvalue(L, -1);
    lua_rawget(L, table);
    if (!fits(L, top + 2, context)) break;
  }
  return true;
}

SK_NOINLINE static void refuse_keys(lua_State *L, int table, const char *what, const char *const *known) {
  sk_push_first_misfit(L, table, is_listed, known);
  if (lua_type(L, -2) != LUA_TSTRING)
    sk_raise(L, "%s takes named fields, such as %s = ..., and not a list", what, known[0]);
  SkSuggestion suggestion = {.wrong = lua_tostring(L, -2)};
  for (; *known; known++) sk_suggestion_offer(&suggestion, *known);
  sk_raise(L, "unknown key '%s' in %s%s", suggestion.wrong, what, sk_push_hint(L, &suggestion));
}

uint64_t sk_check_keys(lua_State *L, int table, const char *what, const char *const *known) {
  table = lua_absindex(L, table);
  sk_check_type(L, table, LUA_TTABLE, what);
  uint64_t given = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    uint32_t place = place_in_list(L, -2, known);
    if (place == SK_NONE) {
      lua_pop(L, 2);
      refuse_keys(L, table, what, known);
    }
    if (place < 64) given |= (uint64_t)1 << place;
  }
  return given;
}

int sk_push_field(lua_State *L, int table, const char *key) {
  table = lua_absindex(L, table);
  sk_push_string(L, key);
  return lua_rawget(L, table);
}

static const char *quoted(char *room, size_t size, const char *key) {
  (void)snprintf(room, size, "'%s'", key);
  return room;
}

double sk_number_field(lua_State *L, int table, const char *key, double low, double high, double otherwise) {
  int type = sk_push_field(L, table, key);
  double value = type == LUA_TNUMBER ? lua_tonumber(L, -1) : type == LUA_TNIL ? otherwise : NAN;
  if (isnan(value) || (type == LUA_TNUMBER && (value < low || value > high))) {
    char room[LONGEST_QUOTED];
    sk_wrong_number(L, -1, quoted(room, sizeof room, key), low, high);
  }
  lua_pop(L, 1);
  return value;
}

bool sk_boolean_field(lua_State *L, int table, const char *key, bool otherwise) {
  int type = sk_push_field(L, table, key);
  char room[LONGEST_QUOTED];
  if (type != LUA_TNIL && type != LUA_TBOOLEAN)
    sk_check_type(L, lua_gettop(L), LUA_TBOOLEAN, quoted(room, sizeof room, key));
  bool value = type == LUA_TNIL ? otherwise : lua_toboolean(L, -1);
  lua_pop(L, 1);
  return value;
}

SkName sk_name_field(lua_State *L, int table, const char *key) {
  sk_push_field(L, table, key);
  char room[LONGEST_QUOTED];
  SkName name = lua_toboolean(L, -1) ? sk_check_name(L, lua_gettop(L), quoted(room, sizeof room, key)) : 0;
  lua_pop(L, 1);
  return name;
}

SkVec sk_check_pair(lua_State *L, int index, const char *what) {
  index = lua_absindex(L, index);
  if (!lua_istable(L, index)) wrong_value(L, index, what, "written {x, y}", "");
  if (lua_rawlen(L, index)) {
    lua_rawgeti(L, index, 1);
    lua_rawgeti(L, index, 2);
  } else {
    sk_push_field(L, index, "x");
    sk_push_field(L, index, "y");
  }
  SkVec point = sk_check_point(L, lua_gettop(L) - 1);
  lua_pop(L, 2);
  return point;
}

void sk_check_points(lua_State *L, int index, const char *what, size_t least, size_t most) {
  SkScript *script = sk_script_of(L);
  index = lua_absindex(L, index);
  if (!lua_istable(L, index)) wrong_value(L, index, what, "a list of points, {{x, y}, ...}", "");
  unsigned long long length = lua_rawlen(L, index); /* a list with holes can be longer than any size_t */
  if (length < least || length > most)
    sk_raise(L, "%s must have from %zu to %zu points, and has %llu", what, least, most, length);
  size_t count = (size_t)length;
  sk_sandbox_charge(L, (int64_t)count * SK_COST_SMALL);
  if (!SK_RESERVE(script->memory, script->scratch.points, count)) sk_check_memory(L);
  for (script->scratch.points.count = 0; script->scratch.points.count < count; lua_pop(L, 1)) {
    lua_rawgeti(L, index, (lua_Integer)script->scratch.points.count + 1);
    SkVec point = sk_check_pair(L, -1, "each point");
    script->scratch.points.items[script->scratch.points.count++] = point;
  }
}

static bool is_list_key(lua_State *L, int key, const void *unused) {
  (void)unused;
  sk_sandbox_charge(L, SK_COST_SMALL);
  return lua_isinteger(L, key);
}

const SkTags *sk_check_tags(lua_State *L, int index, const char *what, const SkTags *others) {
  index = lua_absindex(L, index);
  SkName names[SK_MAX_TAGS * 2];
  size_t count = others ? others->count : 0;
  if (count) memcpy(names, others->names, count * sizeof *names);
  if (lua_type(L, index) == LUA_TSTRING) {
    names[count++] = sk_check_passing_name(L, index, what);
  } else if (lua_istable(L, index)) {
    if (sk_push_first_misfit(L, index, is_list_key, NULL))
      sk_raise(L, "%s must be a list, such as { \"enemy\", \"boss\" }", what);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
      if (count == SK_COUNT_OF(names)) sk_raise(L, "%s may have %d tags at most", what, SK_MAX_TAGS);
      names[count++] = sk_check_passing_name(L, lua_gettop(L), "each tag");
    }
  } else if (!lua_isnoneornil(L, index)) {
    wrong_value(L, index, what, "a list of strings", "");
  }
  const SkTags *tags = sk_tags(&sk_script_of(L)->sim->physics, names, count);
  sk_check_memory(L);
  if (!tags) sk_raise(L, "too many tags: an actor may have %d", SK_MAX_TAGS);
  return tags;
}
