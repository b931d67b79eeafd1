/* world:load_map() */
#include "script/api/api.h"
#include "script/code/maps.h"
#include "script/values/data.h"

static void add_objects_by_id(lua_State *L) {
  int map = lua_gettop(L), objects = map + 2;
  lua_newtable(L);
  sk_push_field(L, map, "objects");
  for (lua_Integer i = (lua_Integer)lua_rawlen(L, objects); i > 0; i--, lua_settop(L, objects)) {
    lua_rawgeti(L, objects, i);
    if (sk_push_field(L, objects + 1, "id") == LUA_TNIL) continue;
    lua_insert(L, -2);
    lua_rawset(L, map + 1);
  }
  lua_pop(L, 1);
  lua_setfield(L, map, "by_id");
}

static int load(lua_State *L) {
  SkMapJob *job = lua_touserdata(L, 1);
  skulk_value options = sk_data_export(L, 2, job->arena, SK_PACK_TREE, "the map's options");
  job->options = &options;
  SkError error;
  if (!sk_map_load(L, job, &error)) {
    lua_pushnil(L);
    sk_script_of(L)->code.raised = error;
    return 1;
  }
  sk_map_push(L, &job->facts);
  add_objects_by_id(L);
  return 1;
}

/* A map that is not at `path`, beside the scene, may be in a script folder: a test runs its game's scene from there. */
static void search(SkSources *sources, const char *name, char path[SK_MAX_PATH]) {
  const SkSource *source = sk_source(sources, path);
  if (!source || source->exists || source->trouble) return;
  source = sk_source_search(sources, NULL, name, NULL, false);
  if (source) sk_path_join(path, "", source->path);
}

static int find_and_load(lua_State *L) {
  SkScript *script = sk_check_world(L);
  sk_check_may_build(L);
  sk_check_type(L, 2, LUA_TSTRING, "the map's path");
  char path[SK_MAX_PATH];
  if (!sk_path_resolve(path, script->code.folder, lua_tostring(L, 2), sk_sources_links(script->sources)))
    sk_raise(L, "the map's path is too long");
  /* The one way for a script to name a file must not read whatever it likes. */
  if (!sk_level_is_map(path))
    sk_raise(L, "'%s' is not a map: the name must end in .tmx, .tmj, .json, .xml or .ldtk", path);
  lua_settop(L, 3);
  sk_sandbox_charge(L, SK_COST_FILE);
  search(script->sources, lua_tostring(L, 2), path);
  SkArena arena = {.memory = script->memory};
  SkMapJob job = {.path = path, .adding = true, .arena = &arena};
  lua_pushcfunction(L, load);
  lua_pushlightuserdata(L, &job);
  lua_pushvalue(L, 3);
  int status = lua_pcall(L, 2, 1, 0);
  sk_arena_free(&arena);
  if (status != LUA_OK) return lua_error(L);
  if (lua_isnil(L, -1)) sk_raise_error(L, &script->code.raised);
  return 1;
}

static int load_map(lua_State *L) { return sk_stack_call(L, find_and_load, SK_STACK_MAP); }

const luaL_Reg sk_world_map_methods[] = {{"load_map", load_map}, {NULL, NULL}};
