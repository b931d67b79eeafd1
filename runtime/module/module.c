/* `require "skulk"`: the module, the life of a world, and the one way into its methods. */
#include <skulk/record.h>

#include "host.h"

#define WORLD "skulk.world"

static int run_method(lua_State *L) {
  const SkHostMethod *method = lua_touserdata(L, -1);
  lua_pop(L, 1);
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  /* Missing arguments become nil, so that what a method pushes is never taken for one. */
  lua_settop(L, 8);
  return method->run(L, lua_touserdata(L, 1));
}

/* Calls a method on the stack's values. The protected call is what lets the host's state be put back after an error. */
static int enter(lua_State *L, SkLuaHost *host, const SkHostMethod *method, const char *owner) {
  if (host->converting)
    return luaL_error(L, "%s%s: a finalizer cannot use a world that is in a call", owner, method->name);
  /* A copy of the world stays below the call. */
  lua_pushvalue(L, 1);
  lua_insert(L, 1);
  lua_getiuservalue(L, 1, SK_HOST_RUN_METHOD);
  lua_insert(L, 2);
  lua_pushlightuserdata(L, (void *)method);

  lua_State *outer = host->thread;
  host->thread = L;
  host->depth++;
  host->converting = true;
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
  host->converting = false;
  host->depth--;
  host->thread = outer;

  luaL_checkstack(L, 4, NULL);
  if (host->failed && host->depth == 0) {
    host->failed = false;
    lua_getiuservalue(L, 1, SK_HOST_ERROR);
    lua_pushnil(L);
    lua_setiuservalue(L, 1, SK_HOST_ERROR);
    return lua_error(L);
  }
  if (status != LUA_OK) return luaL_error(L, "%s%s: %s", owner, method->name, lua_tostring(L, -1));
  return lua_gettop(L) - 1;
}

static SkLuaHost *check_world(lua_State *L, const char *name) {
  SkLuaHost *host = luaL_testudata(L, 1, WORLD);
  if (!host) luaL_error(L, "%s needs a world: write world:%s(...), with a colon", name, name);
  return host;
}

static int call_method(lua_State *L) {
  const SkHostMethod *method = lua_touserdata(L, lua_upvalueindex(1));
  SkLuaHost *host = check_world(L, method->name);
  if (!host->world) return luaL_error(L, "world:%s: this world was destroyed", method->name);
  return enter(L, host, method, "world:");
}

static int run_destroy(lua_State *L, SkLuaHost *host) {
  if (host->depth > 1) return luaL_error(L, "a world cannot be destroyed by its own callback");
  sk_host_drop_debugger(host);
  skulk_destroy(host->world);
  host->world = NULL;
  return 0;
}

/* Also __close and __gc, so it may come twice. */
static int destroy(lua_State *L) {
  static const SkHostMethod method = {"destroy", run_destroy};
  return enter(L, check_world(L, method.name), &method, "world:");
}

/* Also gives the world its callbacks. */
static skulk_options read_options(lua_State *L, SkLuaHost *host, int index) {
  static const char *const keys[] = {"seed",       "tick_rate",  "log",        "read_file",   "turn_work",
                                     "turn_bytes", "scene_work", "heap_bytes", "max_actors",  "max_children",
                                     "max_tasks",  "max_timers", "max_events", "max_bullets", "list_folder",
                                     "file_stamp", "host_tag",   NULL};
  sk_host_options(L, index, keys);
  int seed = sk_host_field(L, index, "seed");
  skulk_options options = {.size = sizeof options, .user = host};
  options.seed = lua_isnil(L, seed) ? 0 : (uint64_t)sk_host_integer(L, seed, "seed");
  options.tick_rate = (uint32_t)sk_host_count_field(L, index, "tick_rate", UINT32_MAX);
  options.turn_work = sk_host_count_field(L, index, "turn_work", INT64_MAX);
  options.turn_bytes = sk_host_count_field(L, index, "turn_bytes", INT64_MAX);
  options.scene_work = sk_host_count_field(L, index, "scene_work", INT64_MAX);
  options.heap_bytes = sk_host_count_field(L, index, "heap_bytes", INT64_MAX);
  options.max_actors = (uint32_t)sk_host_count_field(L, index, "max_actors", UINT32_MAX);
  options.max_children = (uint32_t)sk_host_count_field(L, index, "max_children", UINT32_MAX);
  options.max_tasks = (uint32_t)sk_host_count_field(L, index, "max_tasks", UINT32_MAX);
  options.max_timers = (uint32_t)sk_host_count_field(L, index, "max_timers", UINT32_MAX);
  options.max_events = (uint32_t)sk_host_count_field(L, index, "max_events", UINT32_MAX);
  options.max_bullets = sk_host_count_field(L, index, "max_bullets", INT64_MAX);
  options.host_tag = sk_host_string_field(L, index, "host_tag");

  options.log = sk_host_log;
  sk_host_function_field(L, index, "log");
  lua_setiuservalue(L, 1, SK_HOST_LOG);
  if (sk_host_function_field(L, index, "read_file")) options.read_file = sk_host_read_file;
  lua_setiuservalue(L, 1, SK_HOST_READ_FILE);
  if (sk_host_function_field(L, index, "list_folder")) options.list_folder = sk_host_list_folder;
  lua_setiuservalue(L, 1, SK_HOST_LIST_FOLDER);
  if (sk_host_function_field(L, index, "file_stamp")) options.file_stamp = sk_host_file_stamp;
  lua_setiuservalue(L, 1, SK_HOST_FILE_STAMP);
  lua_newtable(L);
  lua_setiuservalue(L, 1, SK_HOST_FUNCTIONS);
  return options;
}

static int new_world_result(lua_State *L, skulk_status status) {
  if (status != SKULK_OK) {
    bool told = lua_getiuservalue(L, 1, SK_HOST_TEXT) == LUA_TSTRING;
    return sk_host_failure(L, told ? lua_tostring(L, -1) : skulk_status_text(status), status);
  }
  lua_pushvalue(L, 1);
  return 1;
}

static int run_create(lua_State *L, SkLuaHost *host) {
  skulk_options options = read_options(L, host, 2);
  return new_world_result(L, skulk_create(&options, &host->world));
}

static int run_replay(lua_State *L, SkLuaHost *host) {
  static const char *const keys[] = {"path", "data", "world", "scripts", "scripts_as_reload", NULL};
  sk_host_options(L, 2, keys);
  skulk_options world = read_options(L, host, sk_host_field(L, 2, "world"));
  skulk_replay_options options = {.size = sizeof options, .world = &world};
  int data = sk_host_field(L, 2, "data");
  if (!lua_isnil(L, data)) options.data = sk_host_bytes(L, data, "data", &options.data_size);
  options.path = sk_host_string_field(L, 2, "path");
  options.scripts = sk_host_string_field(L, 2, "scripts");
  options.scripts_as_reload = sk_host_boolean_field(L, 2, "scripts_as_reload");
  return new_world_result(L, skulk_replay(&options, &host->world));
}

static int new_world(lua_State *L, const SkHostMethod *method) {
  SkLuaHost *host = lua_newuserdatauv(L, sizeof *host, SK_HOST_SLOTS);
  *host = (SkLuaHost){0};
  lua_pushcfunction(L, run_method);
  lua_setiuservalue(L, -2, SK_HOST_RUN_METHOD);
  lua_pushcfunction(L, sk_host_run_callback);
  lua_setiuservalue(L, -2, SK_HOST_RUN_CALLBACK);
  luaL_setmetatable(L, WORLD);
  lua_insert(L, 1);
  return enter(L, host, method, "skulk.");
}

static int create(lua_State *L) { return new_world(L, &(SkHostMethod){"create", run_create}); }
static int replay(lua_State *L) { return new_world(L, &(SkHostMethod){"replay", run_replay}); }

static int version(lua_State *L) {
  lua_pushstring(L, skulk_version());
  return 1;
}

static int status_text(lua_State *L) {
  lua_pushstring(L, skulk_status_text((skulk_status)luaL_checkoption(L, 1, NULL, sk_host_status_names)));
  return 1;
}

static int actor_value(lua_State *L) {
  sk_host_push_actor_value(L, sk_host_actor(L, 1));
  return 1;
}

static void open_world(lua_State *L) {
  static const SkHostMethod *const groups[] = {
      sk_host_world_methods, sk_host_actor_methods,    sk_host_pose_methods,   sk_host_talk_methods,
      sk_host_draw_methods,  sk_host_inspect_methods,  sk_host_map_methods,    sk_host_record_methods,
      sk_host_save_methods,  sk_host_snapshot_methods, sk_host_bullet_methods, sk_host_hosted_methods,
      sk_host_debug_methods};
  static const luaL_Reg metamethods[] = {{"__gc", destroy}, {"__close", destroy}, {NULL, NULL}};
  luaL_newmetatable(L, WORLD);
  luaL_setfuncs(L, metamethods, 0);
  lua_newtable(L);
  for (size_t i = 0; i < SK_COUNT_OF(groups); i++) {
    for (const SkHostMethod *method = groups[i]; method->name; method++) {
      lua_pushlightuserdata(L, (void *)method);
      lua_pushcclosure(L, call_method, 1);
      lua_setfield(L, -2, method->name);
    }
  }
  lua_pushcfunction(L, destroy);
  lua_setfield(L, -2, "destroy");
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

SKULK_API int luaopen_skulk(lua_State *L) {
  static const luaL_Reg functions[] = {{"create", create},
                                       {"replay", replay},
                                       {"version", version},
                                       {"status_text", status_text},
                                       {"actor_value", actor_value},
                                       {"free_snapshot", sk_host_free_snapshot},
                                       {NULL, NULL}};
  sk_host_open_compat(L);
  luaL_newlib(L, functions);
  sk_host_open_data(L);
  open_world(L);
  return 1;
}
