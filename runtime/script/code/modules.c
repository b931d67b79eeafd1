/* Finding and running script files, and remembering which needs which. */
#include <stdio.h>

#include "script/code/maps.h"
#include "script/code/restyle.h"
#include "script/code/sharing.h"
#include "script/debug/points.h"
#include "script/run/blame.h"
#include "script/run/params.h"
#include "script/values/arguments.h"

enum { MAX_MODULES = 4096, SCENE_TURNS_OF_BYTES = 8 };

SkBudget sk_turn_budget(const SkScript *script) {
  return (SkBudget){.work = (int64_t)script->sim->options->turn_work,
                    .bytes = (int64_t)script->sim->options->turn_bytes};
}

void sk_describe_error(lua_State *thread, SkError *error, SkBuffer *traceback) {
  const SkScript *script = sk_script_of(thread);
  const SkError *raised = &script->code.raised;
  bool placed = raised->file[0] && lua_gettop(thread) > 0 && lua_type(thread, -1) == LUA_TSTRING &&
                strcmp(lua_tostring(thread, -1), raised->message) == 0;
  sk_sandbox_describe(thread, error, traceback);
  if (placed) *error = *raised;
  sk_blame_caller(thread, error);
  const void *thrown = lua_gettop(thread) > 0 && lua_istable(thread, -1) ? lua_topointer(thread, -1) : NULL;
  SK_EACH (SkModule *const, module, script->code.modules) {
    if (thrown && (*module)->thrown_table == thrown && (*module)->error) *error = *(*module)->error;
  }
  if (script->memory->failed) sk_fail_memory(error);
}

/* It leaves the result, or what was raised. */
static bool call_apart(lua_State *L, int arg_count, const SkBudget *budget, SkError *error) {
  SkScript *script = sk_script_of(L);
  SkSandbox *sandbox = &script->sandbox;
  lua_State *thread = sk_sandbox_new_thread(L);
  lua_insert(L, -arg_count - 2);
  lua_xmove(L, thread, arg_count + 1);

  SkTask *task = script->turn.task;
  SkBudget callers = sandbox->budget;
  SkStop stop = sandbox->stop;
  script->turn.task = NULL;
  if (budget) sandbox->budget = *budget;
  int taken = sk_stack_take(L, SK_STACK_FILE);
  int results = 0, status = sk_sandbox_resume(thread, L, arg_count, &results);
  sk_stack_give_back(L, taken);
  script->turn.task = task;
  if (status == LUA_OK) {
    lua_settop(thread, 1);
  } else {
    sk_describe_error(thread, error, NULL);
    if (script->host->pass && script->turn.module == &script->code.scene && !script->turn.rigging)
      sk_pass_fault(script, NULL, thread, error);
  }
  if (sandbox->stop == SK_STOP_NONE || status == LUA_OK) {
    lua_xmove(thread, L, 1);
  } else {
    lua_pushnil(L);
  }
  lua_remove(L, -2);
  if (budget) {
    sandbox->budget = callers;
    sandbox->stop = stop;
  }
  return status == LUA_OK;
}

bool sk_call_apart(lua_State *L, int arg_count, const SkBudget *budget, SkError *error) {
  if (call_apart(L, arg_count, budget, error)) return true;
  lua_pop(L, 1);
  return false;
}

/* "lib.aim", "lib/aim" and "lib/aim.lua" are one module. No spelling leads out of the script folders. */
bool sk_module_file_name(const char *name, char file[SK_MAX_PATH]) {
  size_t length = strlen(name) - (sk_path_ends_with(name, ".lua") ? strlen(".lua") : 0);
  bool part_is_empty = true;
  for (size_t i = 0; i <= length; i++) {
    bool ends_part = i == length || name[i] == '.' || name[i] == '/' || name[i] == '\\';
    if ((ends_part && part_is_empty) || name[i] == ':' || i > SK_MAX_NAME_LENGTH) return false;
    file[i] = name[i];
    if (ends_part) file[i] = '/';
    part_is_empty = ends_part;
  }
  memcpy(file + length, ".lua", sizeof ".lua");
  return true;
}

SkModule *sk_module_named(lua_State *L, const char *name) {
  SkScript *script = sk_script_of(L);
  char file[SK_MAX_PATH];
  if (!sk_module_file_name(name, file)) {
    sk_raise(L, "'%.300s' is not a script's name: it must lie inside the script folders, like \"aim\" or \"lib.aim\"",
             name);
  }
  sk_sandbox_charge(L, (int64_t)script->code.modules.count);
  SK_EACH (SkModule *, module, script->code.modules) {
    if (strcmp((*module)->name, file) == 0) return *module;
  }
  sk_sandbox_charge(L, SK_COST_FILE);
  if (script->code.modules.count == MAX_MODULES)
    sk_raise(L, "too many script files: a world may ask for %d", MAX_MODULES);
  if (!SK_RESERVE(script->memory, script->code.modules, script->code.modules.count + 1)) sk_check_memory(L);
  SkModule *module = sk_mem_alloc(script->memory, sizeof *module);
  char *copy = module ? sk_text_copy(script->memory, file, strlen(file)) : NULL;
  if (!copy) {
    sk_mem_free(script->memory, module, sizeof *module);
    sk_raise(L, "out of memory");
  }
  *module = (SkModule){.name = copy, .value = LUA_NOREF};
  return script->code.modules.items[script->code.modules.count++] = module;
}

static int stem_length(const SkModule *module) { return (int)(strlen(module->name) - strlen(".lua")); }

SkSource *sk_module_search(SkScript *script, const SkModule *module, bool afresh) {
  const SkSource *scene = script->code.scene.source;
  const char *folder = scene ? script->code.folder : NULL;
  SkSource *source = sk_source_search(script->sources, folder, module->name, scene, afresh);
  if (source) return source;
  char init[SK_MAX_NAME_LENGTH + sizeof "./init.lua"];
  (void)snprintf(init, sizeof init, "%.*s/init.lua", stem_length(module), module->name);
  return sk_source_search(script->sources, folder, init, scene, afresh);
}

void sk_module_add_need(SkScript *script, SkModule *needer, SkModule *module) {
  if (!needer || needer == module) return;
  SK_EACH (SkModule *, known, needer->needs) {
    if (*known == module) return;
  }
  SK_PUSH(script->memory, needer->needs, module);
}

SkModule *sk_module_note_need(SkScript *script, SkModule *module) {
  SkModule *needer = script->turn.module;
  if (!needer && script->turn.agent) needer = script->turn.agent->behaviour->module;
  sk_module_add_need(script, needer, module);
  return needer;
}

void sk_module_set_error(SkScript *script, SkModule *module, const SkError *error) {
  if (!error) {
    sk_mem_free(script->memory, module->error, sizeof *error);
    module->error = NULL;
    return;
  }
  if (!module->error) module->error = sk_mem_alloc(script->memory, sizeof *error);
  if (module->error) *module->error = *error;
}

static bool explain_absence(SkScript *script, const SkModule *module, SkError *error) {
  char wrong[SK_MAX_PATH], room[SK_MAX_PATH];
  (void)snprintf(wrong, sizeof wrong, "%.*s", stem_length(module), module->name);
  SkSuggestion suggestion = {.wrong = wrong};
  sk_sources_suggest(script->sources, script->code.scene.source ? script->code.folder : NULL, &suggestion, room);
  SK_EACH_ENTRY (entry, script->code.behaviours)
    sk_suggestion_offer(&suggestion, sk_text_of(script, (SkName)entry->key));
  bool close = sk_suggestion_is_close(&suggestion);
  return sk_fail(error, SKULK_NOT_FOUND,
                 "unknown type or module '%s': there is no %s in the scene's folder, on the script path or among the "
                 "bundled scripts%s%s%s",
                 wrong, module->name, close ? "; did you mean '" : "", close ? suggestion.best : "", close ? "'?" : "");
}

void sk_module_drop_unit(lua_State *L, SkUnit *unit) {
  SkScript *script = sk_script_of(L);
  script->code.catalog_bytes -= unit->catalog_bytes;
  sk_unit_free(script->memory, L, unit);
}

/* With the compiled file, the table of its definitions and what it returned on the stack. */
static void take_catalog(lua_State *L, SkModule *module, uint64_t begun) {
  SkScript *script = sk_script_of(L);
  SkBudget callers = script->sandbox.budget;
  script->sandbox.budget = (SkBudget){.work = INT64_MAX, .bytes = INT64_MAX};
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "return");
  sk_module_drop_unit(L, &module->unit);
  sk_unit_make(L, &module->unit, -3, -2, begun);
  script->code.catalog_bytes += module->unit.catalog_bytes;
  module->text_hash = sk_source_hash(module->source);
  script->sandbox.budget = callers;
}

/* What `...` is at its top level: its name with dots, however it was first asked for, and its file. */
static void push_arguments(lua_State *L, const SkModule *module) {
  const char *stem = lua_pushlstring(L, module->name, (size_t)stem_length(module));
  luaL_gsub(L, stem, "/", ".");
  lua_pushfstring(L, sk_path_ends_with(module->source->path, module->name) ? "%s.lua" : "%s/init.lua", stem);
  lua_remove(L, -3);
}

/* Pops what its top level raised. Any but a string is raised again by `require`. */
static void keep_thrown(lua_State *L, SkModule *module) {
  SK_ASSERT(!module->thrown);
  module->thrown_table = lua_istable(L, -1) ? lua_topointer(L, -1) : NULL;
  if (lua_isnil(L, -1) || lua_type(L, -1) == LUA_TSTRING) {
    lua_pop(L, 1);
  } else {
    module->thrown = luaL_ref(L, LUA_REGISTRYINDEX);
  }
}

/* Runs a module's file and pushes what it returns. */
static bool run_top_level(lua_State *L, SkModule *module, bool may_build, const SkBudget *budget, SkError *error) {
  SkScript *script = sk_script_of(L);
  const SkSource *source = sk_source_needed(script->sources, module->source->path, error);
  /* Not on the caller's budget: if that ran out here, the file would stay failed for everyone. */
  SkBudget callers = script->sandbox.budget;
  script->sandbox.budget = (SkBudget){.work = INT64_MAX, .bytes = INT64_MAX};
  int chunk = lua_gettop(L) + 1;
  bool compiled =
      source && sk_sandbox_compile(L, source->path, (const char *)source->text.items, source->text.count, error);
  if (compiled) {
    lua_newtable(L);
    lua_pushvalue(L, -1);
    module->roots = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pushvalue(L, chunk);
    if (module != &script->code.scene) push_arguments(L, module);
  }
  script->sandbox.budget = callers;
  if (!compiled) return false;
  uint64_t begun = sk_unit_begin(L);
  SkModule *outer = script->turn.module;
  SkRandom *outer_random = script->turn.random;
  bool outer_may_build = script->turn.may_build;
  /* Its own stream, so that what it draws does not depend on who happens to load it. */
  SkRandom random = sk_random_stream(script->sim->options->seed, sk_hash_bytes(0, module->name, strlen(module->name)));
  script->turn.module = module;
  script->turn.may_build = may_build;
  script->turn.random = may_build ? &script->scene_random : &random;
  bool is_scene = module == &script->code.scene;
  SkTopLevel run = is_scene ? (SkTopLevel){.outer_viewer = sk_see_as(L, module)} : sk_top_level_begin(L, module, begun);
  bool ran = call_apart(L, lua_gettop(L) - chunk - 2, budget, error);
  if (is_scene) {
    sk_see_as(L, run.outer_viewer);
  } else {
    sk_top_level_end(L, module, &run, ran);
  }
  script->turn.module = outer;
  script->turn.may_build = outer_may_build;
  script->turn.random = outer_random;
  luaL_unref(L, LUA_REGISTRYINDEX, module->roots);
  if (ran) {
    take_catalog(L, module, begun);
    if (may_build) sk_restyle_note(script, module);
    lua_replace(L, chunk);
  } else if (!is_scene) {
    keep_thrown(L, module);
  }
  lua_settop(L, ran ? chunk : chunk - 1);
  return ran;
}

bool sk_module_load(lua_State *L, SkModule *module, bool for_scene, SkError *error) {
  SkScript *script = sk_script_of(L);
  if (module->status == SK_MODULE_LOADING)
    return sk_fail(error, SKULK_SCRIPT_ERROR, "%s requires itself, through the files that it requires", module->name);
  if (module->status == SK_MODULE_FAILED && module->error) *error = *module->error;
  if (module->status != SK_MODULE_UNLOADED)
    return module->status == SK_MODULE_LOADED || (!module->error && sk_fail_memory(error));

  sk_sharing_make_room(L);
  module->source = sk_module_search(script, module, false);
  module->version = module->source ? module->source->version : 0;
  module->status = SK_MODULE_LOADING;
  if (module->thrown) luaL_unref(L, LUA_REGISTRYINDEX, module->thrown);
  module->thrown = 0;
  module->thrown_table = NULL;
  SkBudget budget = sk_turn_budget(script);
  bool loaded = module->source ? run_top_level(L, module, for_scene, for_scene ? NULL : &budget, error)
                               : explain_absence(script, module, error);
  module->status = loaded ? SK_MODULE_LOADED : SK_MODULE_FAILED;
  if (loaded) module->value = luaL_ref(L, LUA_REGISTRYINDEX);
  sk_module_set_error(script, module, loaded ? NULL : error);
  return loaded;
}

int sk_require(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkModule *module = sk_module_named(L, sk_check_text(L, 1, "the module's name"));
  SkModule *needer = sk_module_note_need(script, module);
  module->used |= script->turn.may_build;
  SkError *error = &script->code.require_error;
  if (!sk_module_load(L, module, script->turn.may_build && script->turn.module, error)) {
    if (!module->source && sk_sandbox_push_library(L, lua_tostring(L, 1))) return 1;
    if (!module->thrown) sk_raise_error(L, error);
    sk_push_ref(L, module->thrown);
    return lua_error(L);
  }
  sk_see_required(L, needer, module, script->turn.may_build && (script->turn.module || !script->turn.agent));
  if (module->value == LUA_REFNIL) {
    lua_pushboolean(L, true);
  } else {
    sk_push_ref(L, module->value);
  }
  return 1;
}

const SkSource *sk_data_file(SkScript *script, const char *path, SkError *error) {
  const SkSource *source = sk_source(script->sources, path);
  bool known = false;
  SK_EACH (SkDataFile, file, script->code.data_files) {
    if (file->source != source) continue;
    known = true;
    file->version = source->version;
  }
  if (source && !known)
    SK_PUSH(script->memory, script->code.data_files, (SkDataFile){source, source->exists ? source->version : 0});
  return sk_source_needed(script->sources, path, error);
}

bool sk_looks_like_a_behaviour(lua_State *L, int index) {
  static const char *const keys[] = {"states", "initial", "body", "sensors", "params", "on", "tags", "mem", "extends"};
  bool found = false;
  for (size_t i = 0; lua_istable(L, index) && i < SK_COUNT_OF(keys); i++) {
    found |= sk_push_field(L, index, keys[i]) != LUA_TNIL;
    lua_pop(L, 1);
  }
  return found;
}

static void check_as_behaviour(lua_State *L, const char *path, int index) {
  char type[SK_MAX_NAME_LENGTH + 1];
  const char *name = sk_path_name(path);
  (void)snprintf(type, sizeof type, "%.*s", (int)strcspn(name, "."), name);
  SkBehaviour *behaviour = sk_behaviour_define(L, type, index, &sk_script_of(L)->code.scene, true);
  lua_pushnil(L);
  sk_push_params(L, behaviour, lua_gettop(L));
  sk_behaviour_rig(L, behaviour, lua_gettop(L), 0);
}

bool sk_script_load_scene(lua_State *L, const char *path, bool checking, SkError *error) {
  SkScript *script = sk_script_of(L);
  SkModule *scene = &script->code.scene;
  scene->source = sk_source_needed(script->sources, path, error);
  if (!scene->source) return false;
  scene->name = scene->source->path;
  scene->version = scene->source->version;
  sk_path_folder(script->code.folder, scene->name);
  if (sk_level_is_map(path)) return sk_map_load(L, &(SkMapJob){.path = scene->name, .adding = true}, error);
  const skulk_options *options = script->sim->options;
  SkBudget budget = {.work = (int64_t)options->scene_work,
                     .bytes = (int64_t)options->turn_bytes * SCENE_TURNS_OF_BYTES};
  if (!run_top_level(L, scene, true, &budget, error)) return false;
  if (sk_looks_like_a_behaviour(L, lua_gettop(L)) && script->sim->last_id == 0) {
    if (!checking)
      return sk_fail_at(error, SKULK_SCRIPT_ERROR, scene->name, 0,
                        "this is a behaviour, and not a scene; write a scene that calls world:spawn() for it");
    check_as_behaviour(L, path, lua_gettop(L));
  }
  sk_turn_end(L);
  return true;
}

static void free_module(SkMemory *memory, SkModule *module) {
  sk_unit_free(memory, NULL, &module->unit);
  sk_unit_free(memory, NULL, &module->old_unit);
  SK_RELEASE(memory, module->needs);
  SK_RELEASE(memory, module->old_needs);
  sk_mem_free(memory, module->error, sizeof *module->error);
}

void sk_modules_free(SkScript *script) {
  SK_EACH (SkModule *, module, script->code.modules) {
    free_module(script->memory, *module);
    sk_text_free(script->memory, (*module)->name);
    sk_mem_free(script->memory, *module, sizeof **module);
  }
  free_module(script->memory, &script->code.scene);
  SK_RELEASE(script->memory, script->code.modules);
  sk_sharing_free(script);
  SK_RELEASE(script->memory, script->code.data_files);
  for (size_t i = 0; i < script->code.maps.count; i++) sk_level_free(script->code.maps.items[i]);
  SK_RELEASE(script->memory, script->code.maps);
}
