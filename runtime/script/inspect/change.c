#include "script/inspect/change.h"

#include "script/run/params.h"
#include "script/script.h"
#include "script/values/arguments.h"
#include "script/values/data.h"

typedef struct Change {
  int path, value; /* places on the stack */
  lua_Integer length;
} Change;

/* Pushes the first `count` keys, as Lua would write them. */
static const char *push_path_text(lua_State *L, const Change *change, lua_Integer count) {
  lua_rawgeti(L, change->path, 1);
  for (lua_Integer i = 2; i <= count; i++) {
    int text = lua_gettop(L);
    if (lua_rawgeti(L, change->path, i) == LUA_TSTRING) {
      lua_pushfstring(L, "%s.%s", lua_tostring(L, text), lua_tostring(L, -1));
    } else {
      lua_pushfstring(L, "%s[%s]", lua_tostring(L, text), sk_push_description(L, text + 1));
    }
    lua_replace(L, text);
    lua_settop(L, text);
  }
  return lua_tostring(L, -1);
}

/* Pops what the first `count` keys lead to, and follows the rest to set the value. The tables on the way stay the same
 * ones, for the scripts that hold them. */
static void set_within(lua_State *L, const Change *change, lua_Integer count) {
  int table = lua_gettop(L);
  for (;; count++) {
    if (!lua_istable(L, table)) {
      const char *found = sk_push_description(L, table);
      sk_raise(L, "%s is %s, not a table", push_path_text(L, change, count), found);
    }
    lua_rawgeti(L, change->path, count + 1);
    if (count + 1 == change->length) break;
    lua_rawget(L, table);
    lua_replace(L, table);
  }
  if (sk_sandbox_is_read_only(L, table)) sk_raise(L, "%s is read-only", push_path_text(L, change, count));
  sk_data_copy(L, change->value, "the value");
  lua_rawset(L, table);
  lua_pop(L, 1);
}

static void change_mem(lua_State *L, const SkAgent *agent, const Change *change) {
  if (agent && change->length > 2) {
    /* A refusal must not make an actor's mem, which the hash would show. */
    sk_agent_push(L, agent);
    if (lua_getiuservalue(L, -1, SK_VALUE_MEM) == LUA_TNIL) lua_newtable(L);
  } else {
    sk_push_mem(L, agent);
  }
  set_within(L, change, 1);
}

/* Pushes a table with just that param, as it will be. */
static void push_changed_param(lua_State *L, int self, const Change *change) {
  int changed = lua_gettop(L) + 1, params = changed + 1, key = changed + 2;
  lua_newtable(L);
  sk_push_params_of(L, self);
  lua_rawgeti(L, change->path, 2);
  if (change->length == 2 && lua_isnil(L, change->value))
    sk_raise(L, "%s cannot be nil; an optional param is false", push_path_text(L, change, 2));
  lua_pushvalue(L, key);
  lua_pushvalue(L, key);
  lua_rawget(L, params);
  sk_data_copy(L, change->length == 2 ? change->value : lua_gettop(L), "the param");
  lua_remove(L, -2);
  lua_rawset(L, changed);
  lua_pushvalue(L, changed);
  set_within(L, change, 1);
  lua_settop(L, changed);
}

static void change_param(lua_State *L, SkAgent *agent, const Change *change) {
  SkScript *script = sk_script_of(L);
  SkBehaviour *behaviour = agent->behaviour;
  int self = lua_gettop(L) + 1, changed = self + 1, spawn = self + 2;
  sk_agent_push(L, agent);
  push_changed_param(L, self, change);
  sk_check_overrides(L, behaviour, changed);
  sk_push_tuned_spawn(L, self, changed);
  if (behaviour->rig_varies) {
    const SkTags *tags = sk_spawn_tags(L, behaviour, spawn);
    sk_push_params(L, behaviour, spawn);
    SkRig *rig = sk_behaviour_rig(L, behaviour, lua_gettop(L), agent->actor.id);
    sk_body_change(&script->sim->physics, agent->actor.body, rig, tags);
  }
  sk_push_own_params(L, self);
  set_within(L, change, 1);
  lua_settop(L, spawn);
  lua_setiuservalue(L, self, SK_VALUE_SPAWN);
}

void sk_change_value(lua_State *L, SkAgent *agent) {
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  Change change = {lua_gettop(L) - 1, lua_gettop(L), 0};
  change.length = (lua_Integer)lua_rawlen(L, change.path);
  lua_rawgeti(L, change.path, 1);
  if (strcmp(lua_tostring(L, -1), "mem") == 0) {
    change_mem(L, agent, &change);
  } else {
    change_param(L, agent, &change);
  }
}
