#include "script/run/params.h"

#include "script/values/arguments.h"
#include "script/values/data.h"

SK_NORETURN static void unknown_param(lua_State *L, int params, int key, const char *context) {
  SkSuggestion suggestion = {.wrong =
                                 lua_type(L, key) == LUA_TSTRING ? lua_tostring(L, key) : sk_push_description(L, key)};
  sk_suggest_keys(L, params, &suggestion);
  sk_raise(L, "unknown param '%s'%s%s", suggestion.wrong, context,
           suggestion.best ? sk_push_hint(L, &suggestion) : "; give it a default in the behaviour's `params`");
}

int sk_refuse_param(lua_State *L) {
  sk_check_type(L, 1, LUA_TTABLE, "params");
  unknown_param(L, 1, 2, "");
}

static bool suits_default(lua_State *L, int key, const void *defaults) {
  lua_pushvalue(L, key);
  int type = lua_rawget(L, *(const int *)defaults);
  lua_pop(L, 1);
  return type != LUA_TNIL && !(type == LUA_TNUMBER && lua_type(L, key + 1) == LUA_TSTRING);
}

void sk_check_overrides(lua_State *L, const SkBehaviour *behaviour, int overrides) {
  sk_push_ref(L, behaviour->params);
  int defaults = lua_gettop(L);
  if (sk_push_first_misfit(L, overrides, suits_default, &defaults)) {
    int key = lua_gettop(L) - 1;
    lua_pushvalue(L, key);
    if (lua_rawget(L, defaults) == LUA_TNIL) {
      const char *name = sk_text_of(sk_script_of(L), behaviour->type);
      unknown_param(L, defaults, key, lua_pushfstring(L, " for '%s' (%s)", name, behaviour->file));
    }
    const char *name = lua_type(L, key) == LUA_TSTRING ? lua_tostring(L, key) : sk_push_description(L, key);
    sk_wrong_number(L, key + 1, lua_pushfstring(L, "the param '%s'", name), 0, 0);
  }
  lua_pop(L, 1);
}

/* Pushes them, or nil. */
static bool push_overrides(lua_State *L, int spawn) {
  if (!lua_isnil(L, spawn)) return sk_push_field(L, spawn, "params") != LUA_TNIL;
  lua_pushnil(L);
  return false;
}

/* Pushes the defaults, and then the overrides or nil. */
static bool push_sources(lua_State *L, int self) {
  lua_getiuservalue(L, self, SK_VALUE_PARAMS);
  lua_getiuservalue(L, self, SK_VALUE_SPAWN);
  bool overridden = push_overrides(L, lua_gettop(L));
  lua_remove(L, -2);
  return overridden;
}

/* Replaces those two with a new table. */
static void merge(lua_State *L) {
  int defaults = lua_gettop(L) - 1, overrides = defaults + 1, params = defaults + 2;
  sk_data_copy(L, defaults, "params");
  sk_push_ref(L, sk_script_of(L)->refs.params_metatable);
  lua_setmetatable(L, params);
  if (!lua_isnil(L, overrides)) {
    sk_data_copy(L, overrides, "params");
    for (lua_pushnil(L); lua_next(L, params + 1); lua_settop(L, params + 2)) {
      lua_pushvalue(L, params + 2);
      if (lua_rawget(L, params) == LUA_TNIL) continue; /* a reload has taken that param away */
      lua_pushvalue(L, params + 2);
      lua_pushvalue(L, params + 3);
      lua_rawset(L, params);
    }
  }
  lua_copy(L, params, defaults);
  lua_settop(L, defaults);
}

/* The same, but it leaves the defaults if there are no overrides. */
static void merge_if_overridden(lua_State *L) {
  if (lua_isnil(L, -1)) {
    lua_pop(L, 1);
  } else {
    merge(L);
  }
}

void sk_push_params(lua_State *L, const SkBehaviour *behaviour, int spawn) {
  sk_push_ref(L, behaviour->params);
  push_overrides(L, spawn);
  merge_if_overridden(L);
}

static bool is_scalar(int type) { return type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING; }

static bool are_scalars(lua_State *L, int table) {
  bool all = true;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) all &= is_scalar(lua_type(L, -1));
  return all;
}

/* Overrides that could hold a dead actor go into a table of its own at once, where remains.c looks for those. */
SkRig *sk_give_params(lua_State *L, SkBehaviour *behaviour, int self, int spawn) {
  SkAgent *agent = sk_to_agent(L, self);
  int top = lua_gettop(L);
  agent->own_params = push_overrides(L, spawn) && !are_scalars(L, top + 1);
  if (agent->own_params || behaviour->rig_varies) sk_push_params(L, behaviour, spawn);
  SkRig *rig = sk_behaviour_rig(L, behaviour, lua_gettop(L), agent->actor.id);
  if (!agent->own_params) sk_push_ref(L, behaviour->params);
  lua_setiuservalue(L, self, SK_VALUE_PARAMS);
  lua_settop(L, top);
  return rig;
}

void sk_push_params_of(lua_State *L, int self) {
  if (sk_to_agent(L, self)->own_params) {
    lua_getiuservalue(L, self, SK_VALUE_PARAMS);
  } else {
    push_sources(L, self);
    merge_if_overridden(L);
  }
}

/* With the sources on the stack, which it replaces. */
static void make_own(lua_State *L, int self) {
  merge(L);
  if (sk_script_of(L)->turn.only_reads) return;
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, self, SK_VALUE_PARAMS);
  sk_to_agent(L, self)->own_params = true;
}

/* With the sources on the stack. If the script only reads a scalar, pushes the one that has it. */
static bool lend_source(lua_State *L) {
  int defaults = lua_gettop(L) - 1, overrides = defaults + 1, key = defaults + 2;
  if (!sk_sandbox_push_next_key(L)) return false;
  lua_pushvalue(L, key);
  int source = defaults, type = lua_rawget(L, defaults);
  lua_pushvalue(L, key);
  if (type != LUA_TNIL && !lua_isnil(L, overrides) && lua_rawget(L, overrides) != LUA_TNIL) {
    source = overrides;
    type = lua_type(L, -1);
  }
  lua_settop(L, overrides);
  if (is_scalar(type)) lua_pushvalue(L, source);
  return is_scalar(type);
}

void sk_push_params_for_script(lua_State *L, int self) {
  if (sk_to_agent(L, self)->own_params) {
    lua_getiuservalue(L, self, SK_VALUE_PARAMS);
    return;
  }
  push_sources(L, self);
  if (!lend_source(L)) make_own(L, self);
}

void sk_drop_overrides(lua_State *L, int self) {
  int top = lua_gettop(L);
  if (push_sources(L, self)) {
    if (!sk_to_agent(L, self)->own_params) make_own(L, self);
    lua_getiuservalue(L, self, SK_VALUE_SPAWN);
    lua_pushnil(L);
    lua_setfield(L, -2, "params");
  }
  lua_settop(L, top);
}

/* ---- Tuning ---- */

/* Among the overrides, the set of those that only the host has given. It is the name of no param, so it reaches none.
 */
static const char TUNED[] = "(tuned)";

/* Pushes a table with the same entries; an empty one for nil. */
static void push_shallow_copy(lua_State *L, int table) {
  lua_newtable(L);
  if (!lua_istable(L, table)) return;
  for (lua_pushnil(L); lua_next(L, table); lua_rawset(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
}

/* Gives the table on top of the stack a copy of one of its fields, and pushes that. */
static void unshare_field(lua_State *L, const char *key) {
  int table = lua_gettop(L);
  sk_push_field(L, table, key);
  push_shallow_copy(L, table + 1);
  lua_remove(L, table + 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, table, key);
}

/* Pushes copies of an actor's spawn, of its overrides and of the set of those that are tuned, each in the one before.
 */
static void push_spawn_draft(lua_State *L, int self) {
  lua_getiuservalue(L, self, SK_VALUE_SPAWN);
  push_shallow_copy(L, lua_gettop(L));
  lua_remove(L, -2);
  unshare_field(L, "params");
  unshare_field(L, TUNED);
}

/* Pops the value. */
static void set_key(lua_State *L, int table, int key) {
  lua_pushvalue(L, key);
  lua_insert(L, -2);
  lua_rawset(L, table);
}

void sk_push_tuned_spawn(lua_State *L, int self, int changes) {
  int spawn = lua_gettop(L) + 1, overrides = spawn + 1, tuned = spawn + 2, key = spawn + 3;
  push_spawn_draft(L, self);
  for (lua_pushnil(L); lua_next(L, changes); set_key(L, overrides, key)) {
    if (sk_has_key(L, overrides, key)) continue;
    lua_pushboolean(L, true);
    set_key(L, tuned, key);
  }
  lua_settop(L, spawn);
}

void sk_push_edited_spawn(lua_State *L, int self, int edited) {
  int spawn = lua_gettop(L) + 1, overrides = spawn + 1, tuned = spawn + 2, key = spawn + 3;
  lua_getiuservalue(L, self, SK_VALUE_SPAWN);
  bool is_tuned = lua_istable(L, edited) && push_overrides(L, spawn) && sk_push_field(L, overrides, TUNED) != LUA_TNIL;
  lua_settop(L, spawn);
  if (!is_tuned) return;
  lua_pop(L, 1);
  push_spawn_draft(L, self);
  for (lua_pushnil(L); lua_next(L, edited); lua_settop(L, key)) {
    if (!sk_has_key(L, tuned, key)) continue;
    lua_pushnil(L);
    set_key(L, tuned, key);
    lua_pushnil(L);
    set_key(L, overrides, key);
  }
  lua_settop(L, spawn);
}

void sk_push_own_params(lua_State *L, int self) {
  if (sk_to_agent(L, self)->own_params) {
    lua_getiuservalue(L, self, SK_VALUE_PARAMS);
  } else {
    push_sources(L, self);
    make_own(L, self);
  }
}
