/* The globals and metatables through which scripts reach the bindings. */
#include <stdio.h>

#include "script/api/api.h"
#include "vm/freezer.h"

static const luaL_Reg *const actor_methods[] = {
    sk_body_methods, sk_time_methods,    sk_task_methods,   sk_state_methods, sk_move_methods,
    sk_talk_methods, sk_display_methods, sk_steer_methods,  sk_joint_methods, sk_alter_methods,
    sk_part_methods, sk_strike_methods,  sk_bullet_methods, sk_walk_methods};
static const luaL_Reg *const world_methods[] = {sk_world_build_methods, sk_world_query_methods, sk_world_space_methods,
                                                sk_world_grid_methods,  sk_world_talk_methods,  sk_world_noise_methods,
                                                sk_world_map_methods,   sk_world_bullet_methods};

/* The __index of a table of members, whose upvalue says whose they are. */
static int unknown_member(lua_State *L) {
  SkSuggestion suggestion = {.wrong = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : sk_push_description(L, 2)};
  sk_suggest_keys(L, 1, &suggestion);
  sk_raise(L, "%s has no field or method '%s'%s", lua_tostring(L, lua_upvalueindex(1)), suggestion.wrong,
           sk_push_hint(L, &suggestion));
}

static int world_newindex(lua_State *L) {
  const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "?";
  if (strcmp(key, "mem") != 0) sk_raise(L, "world.%s cannot be set; keep your own data in world.mem.%s", key, key);
  sk_check_type(L, 3, LUA_TTABLE, "world.mem");
  sk_check_may_build(L);
  sk_push_ref(L, sk_script_of(L)->refs.world_members);
  lua_insert(L, 2);
  lua_rawset(L, 2);
  return 0;
}

/* Saves name each method by `owner` and its own name. */
static void push_members(lua_State *L, const char *owner, const luaL_Reg *const *lists, size_t count) {
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) luaL_setfuncs(L, lists[i], 0);
  for (lua_pushnil(L); lua_next(L, -2);) {
    char name[SK_MAX_NAME_LENGTH];
    (void)snprintf(name, sizeof name, "%s:%s", owner, lua_tostring(L, -2));
    sk_sandbox_name(L, name);
  }
}

/* Replaces the table of members on the stack with a hidden metatable that looks them up. */
static void wrap_members(lua_State *L, const char *name, const char *described) {
  lua_createtable(L, 0, 1);
  sk_push_string(L, described);
  lua_pushcclosure(L, unknown_member, 1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_newtable(L);
  lua_pushvalue(L, -2);
  sk_sandbox_set_members(L);
  lua_insert(L, -2);
  lua_setfield(L, -2, "__index");
  sk_push_string(L, name);
  lua_setfield(L, -2, "__name");
  sk_push_string(L, name);
  lua_setfield(L, -2, "__metatable");
}

static int new_table_ref(lua_State *L) {
  lua_newtable(L);
  return luaL_ref(L, LUA_REGISTRYINDEX);
}

void sk_api_open(lua_State *L, void *context) {
  SkScript *script = context;
  script->refs.world_shown = new_table_ref(L);
  script->refs.stand_ins = new_table_ref(L);
  push_members(L, "actor", actor_methods, SK_COUNT_OF(actor_methods));
  script->refs.actor_members = luaL_ref(L, LUA_REGISTRYINDEX);
  sk_agents_open(L);
  sk_push_ref(L, script->refs.params_metatable);
  sk_sandbox_name(L, "params metatable");

  push_members(L, "handle", (const luaL_Reg *const[]){sk_handle_methods}, 1);
  wrap_members(L, "handle", "a handle");
  script->refs.handle_metatable = luaL_ref(L, LUA_REGISTRYINDEX);

  *(SkUserdata *)lua_newuserdatauv(L, sizeof(SkUserdata), 0) = (SkUserdata){SK_USERDATA_WORLD, 0};
  push_members(L, "world", world_methods, SK_COUNT_OF(world_methods));
  lua_newtable(L);
  lua_setfield(L, -2, "mem");
  lua_pushvalue(L, -1);
  script->refs.world_members = luaL_ref(L, LUA_REGISTRYINDEX);
  wrap_members(L, "world", "the world");
  lua_pushcfunction(L, world_newindex);
  lua_setfield(L, -2, "__newindex");
  lua_setmetatable(L, -2);
  sk_sandbox_set_global(L, "world");
  lua_pushcfunction(L, sk_require);
  sk_sandbox_set_global(L, "require");
}
