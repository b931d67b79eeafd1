/* Checks of a binding's arguments, whose errors teach. */
#ifndef SK_SCRIPT_VALUES_ARGUMENTS_H
#define SK_SCRIPT_VALUES_ARGUMENTS_H

#include "script/script.h"

static inline int sk_push_vec(lua_State *L, SkVec v) {
  lua_pushnumber(L, v.x);
  lua_pushnumber(L, v.y);
  return 2;
}

/* Raises, with the calling script's file and line. */
SK_NORETURN void sk_raise(lua_State *L, const char *format, ...) SK_PRINTF(2, 3);
/* Raises an error that has its own place, or none. */
SK_NORETURN void sk_raise_error(lua_State *L, const SkError *error);
/* Raises if the allocator has refused. */
void sk_check_memory(lua_State *L);
/* "; did you mean 'x'?", pushed, or "" if nothing was offered. */
const char *sk_push_hint(lua_State *L, const SkSuggestion *suggestion);
void sk_suggest_keys(lua_State *L, int table, SkSuggestion *suggestion);
/* A few words for a value, pushed: `the string "5"`, `nil`, `a table`. */
const char *sk_push_description(lua_State *L, int index);

/* The name that the running binding was called by, or null. */
const char *sk_called_as(lua_State *L);
SK_NORETURN void sk_wrong_receiver(lua_State *L, const char *receiver);
SK_NORETURN void sk_wrong_number(lua_State *L, int index, const char *what, double low, double high);

/* The actor that a method is called on. */
static inline SkAgent *sk_check_receiver(lua_State *L) {
  SkAgent *agent = sk_to_agent(L, 1);
  if (!agent) sk_wrong_receiver(L, "self");
  sk_sandbox_of(L)->budget.work -= SK_COST_CALL;
  return agent;
}

static inline SkScript *sk_check_world(lua_State *L) {
  const SkUserdata *world = lua_touserdata(L, 1);
  if (!world || world->kind != SK_USERDATA_WORLD) sk_wrong_receiver(L, "world");
  sk_sandbox_of(L)->budget.work -= SK_COST_CALL;
  return sk_script_of(L);
}

/* Each `what` names the argument or the field in errors. */
static inline double sk_check_number(lua_State *L, int index, const char *what, double low, double high) {
  double value = lua_type(L, index) == LUA_TNUMBER ? lua_tonumber(L, index) : NAN;
  if (!(value >= low && value <= high)) sk_wrong_number(L, index, what, low, high);
  return value;
}

static inline SkVec sk_check_point(lua_State *L, int index) {
  double x = sk_check_number(L, index, "x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE);
  return sk_vec(x, sk_check_number(L, index + 1, "y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE));
}

/* Charges for what physics has searched since its `work` was `before`. Like SK_COST_CALL, it does not raise. */
static inline void sk_charge_physics(lua_State *L, uint64_t before) {
  sk_sandbox_of(L)->budget.work -= (int64_t)(sk_script_of(L)->sim->physics.work - before);
}

/* Raises unless the running code may change the world. */
void sk_check_may_build(lua_State *L);
#define SK_NOT_AT_TOP_LEVEL "cannot be used at the top level of a behaviour"
/* The same, and then whether the actor is alive to be commanded. */
static inline bool sk_may_command(lua_State *L, const SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  if (!script->turn.may_build) sk_check_may_build(L);
  return sk_actor_lives(&agent->actor);
}
SkAgent *sk_check_agent(lua_State *L, int index, const char *what);
lua_Integer sk_check_integer(lua_State *L, int index, const char *what);
/* A duration in seconds, as ticks. */
int64_t sk_check_ticks(lua_State *L, int index, const char *what);
/* A string that is fit to be a name. */
const char *sk_check_text(lua_State *L, int index, const char *what);
SkName sk_check_name(lua_State *L, int index, const char *what);
SkName sk_check_passing_name(lua_State *L, int index, const char *what);
void sk_check_type(lua_State *L, int index, int type, const char *what);
/* If any entry does not fit, pushes the key and the value of the first in the order of `pairs`, so that the error is
 * the same in every process. `fits` finds the value just above the key. */
bool sk_push_first_misfit(lua_State *L, int table, bool (*fits)(lua_State *L, int key, const void *context),
                          const void *context);
/* Raises for a key of the table that is not in the null-ended list. Gives a bit for each of the list's first 64 that
 * the table has. */
uint64_t sk_check_keys(lua_State *L, int table, const char *what, const char *const *known);

/* Pushes a field, raw, and gives its type. */
int sk_push_field(lua_State *L, int table, const char *key);
static inline bool sk_has_field(lua_State *L, int table, const char *key) {
  bool present = sk_push_field(L, table, key) != LUA_TNIL;
  lua_pop(L, 1);
  return present;
}
/* The same, for the key at an index. Both indexes are absolute. */
static inline bool sk_has_key(lua_State *L, int table, int key) {
  lua_pushvalue(L, key);
  bool present = lua_rawget(L, table) != LUA_TNIL;
  lua_pop(L, 1);
  return present;
}
/* A field that is absent gives `otherwise`, or is an error if that is NAN. */
double sk_number_field(lua_State *L, int table, const char *key, double low, double high, double otherwise);
bool sk_boolean_field(lua_State *L, int table, const char *key, bool otherwise);
/* 0 if it is absent or false. */
SkName sk_name_field(lua_State *L, int table, const char *key);
/* A point written {x, y} or {x = x, y = y}. */
SkVec sk_check_pair(lua_State *L, int index, const char *what);
/* Reads a list of them into the script's `points`. */
void sk_check_points(lua_State *L, int index, const char *what, size_t least, size_t most);
/* A list of tags, or one, or nil, joined with `others` (which may be null). */
const SkTags *sk_check_tags(lua_State *L, int index, const char *what, const SkTags *others);

#endif
