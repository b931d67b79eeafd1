/* Reloading: all that a change reaches is loaded and validated aside, and only then do living actors take it. */
#include "script/code/reload.h"
#include "script/code/adoption.h"
#include "script/code/sharing.h"
#include "script/code/variants.h"
#include "script/values/arguments.h"

static bool differs_from_last_try(SkScript *script, const SkModule *module) {
  if (module->status == SK_MODULE_UNLOADED && !module->refused) return false;
  const SkSource *source = sk_module_search(script, module, false);
  return source != module->source || (source && source->version != module->version);
}

static bool needs_dirty(const SkModule *module) {
  SK_EACH (SkModule *const, need, module->needs) {
    if ((*need)->dirty) return true;
  }
  return false;
}

/* Marks all that requires a marked module, however indirectly. With `siblings`, also the changed modules that those
 * require: files that are edited together have to be tried together. */
static void spread_dirt(SkScript *script, bool siblings) {
  for (bool grew = true; grew;) {
    grew = false;
    SK_EACH (SkModule *, entry, script->code.modules) {
      SkModule *module = *entry;
      if (!module->dirty && needs_dirty(module)) module->dirty = grew = true;
      SK_EACH (SkModule *, need, module->needs) {
        if (module->dirty && !(*need)->reached) (*need)->reached = grew = true;
        if (module->reached && !(*need)->reached) (*need)->reached = grew = true;
      }
      bool pending = module->refused || module->status == SK_MODULE_FAILED ||
                     (module->reached && differs_from_last_try(script, module));
      if (siblings && module->reached && !module->dirty && pending) module->dirty = grew = true;
    }
  }
}

static void mark_from(SkScript *script, const SkModule *changed, bool siblings) {
  SK_EACH (SkModule *, module, script->code.modules) {
    (*module)->dirty = *module == changed;
    (*module)->reached = false;
  }
  spread_dirt(script, siblings);
}

const char *sk_script_scene_change(SkScript *script) { return sk_script_scene_change_besides(script, NULL); }

const char *sk_script_scene_change_besides(SkScript *script, bool (*excused)(const SkModule *module)) {
  const SkModule *scene = &script->code.scene;
  if (scene->source && scene->source->version != scene->version && !(excused && excused(scene)))
    return scene->source->path;
  SK_EACH (SkDataFile, file, script->code.data_files) {
    if (file->source->exists && file->source->version != file->version) return file->source->path;
  }
  SK_EACH (SkModule *, module, script->code.modules) {
    if (!differs_from_last_try(script, *module) || (excused && excused(*module))) continue;
    mark_from(script, *module, false);
    const SkSource *source = sk_module_search(script, *module, false);
    if (needs_dirty(scene)) return source ? source->path : (*module)->name;
  }
  return NULL;
}

static void report(SkScript *script, const char *file, const SkError *error, bool with_places) {
  SkArena *arena = &script->sim->outbox->arena;
  SkBuffer *text = &script->scratch.text;
  text->count = 0;
  if (error) {
    sk_print(text, "%s", error->message);
  } else {
    sk_print(text, "reloaded %s", file);
  }
  if (with_places) {
    sk_print(text, ": ");
    sk_edit_report_print(script, text);
  }
  skulk_event *event = sk_outbox_add(script->sim, error ? SKULK_EVENT_RELOAD_FAILED : SKULK_EVENT_RELOAD, NULL);
  if (event) {
    event->file = sk_arena_string(arena, error && error->file[0] ? error->file : file);
    event->line = error ? error->line : 0;
    if (with_places) event->data = sk_edit_report_value(script, arena);
    event->message = sk_arena_string(arena, sk_buffer_string(text));
  }
  if (error) sk_print(text, "\n  %s was not reloaded, and the old code plays on", file);
  const char *message = sk_buffer_string(text);
  script->host->log(script->host->user, error ? SKULK_LOG_ERROR : SKULK_LOG_INFO, message, strlen(message));
}

void sk_report_reload(SkScript *script, const char *file, const SkError *error) { report(script, file, error, false); }

/* ---- Trying ---- */

typedef struct Reload {
  SK_ARRAY(SkName) file_types;
  SkAdoption adoption;
  bool accepted; /* the new code has loaded, and the actors have begun to take it */
} Reload;

static void load_dirty(lua_State *L, SkScript *script, Reload *reload) {
  SkError error;
  SK_EACH_ENTRY (entry, script->code.behaviours) {
    const SkBehaviour *behaviour = entry->pointer;
    if (behaviour->is_file && behaviour->module->dirty) SK_PUSH(script->memory, reload->file_types, behaviour->type);
  }
  for (size_t i = 0; i < script->code.modules.count; i++) {
    SkModule *module = script->code.modules.items[i];
    /* One that was never there is of interest only if something still asks for it. */
    if (!module->dirty || (module->old_status != SK_MODULE_LOADED && !sk_module_search(script, module, false)))
      continue;
    if (!sk_module_load(L, module, false, &error)) sk_raise_error(L, &error);
    sk_push_ref(L, module->value);
    if (module->invalid) sk_behaviour_define_file(L, module);
    SK_EACH (SkName, type, reload->file_types) {
      if (((SkBehaviour *)sk_map_pointer(&script->code.behaviours, *type))->module == module)
        sk_behaviour_define(L, sk_text_of(script, *type), -1, module, true);
    }
    lua_pop(L, 1);
  }
}

static void set_aside(SkModule *module) {
  module->old_status = module->status;
  module->old_value = module->value;
  module->old_unit = module->unit;
  module->old_text_hash = module->text_hash;
  module->old_changes = module->changes;
  module->unit = (SkUnit){0};
  module->changes = 0;
  SkModules needs = module->old_needs;
  module->old_needs = module->needs;
  module->needs = needs;
  module->needs.count = 0;
  module->status = SK_MODULE_UNLOADED;
  module->value = LUA_NOREF;
}

static void note_as_tried(SkScript *script, SkModule *module) {
  module->source = sk_module_search(script, module, false);
  module->version = module->source ? module->source->version : 0;
}

/* It keeps the needs of both versions, since mending any of them may be what lets the new one load. */
static void restore(lua_State *L, SkModule *module) {
  SkScript *script = sk_script_of(L);
  luaL_unref(L, LUA_REGISTRYINDEX, module->value);
  module->value = module->old_value;
  module->status = module->old_status;
  sk_module_drop_unit(L, &module->unit);
  module->unit = module->old_unit;
  module->text_hash = module->old_text_hash;
  module->old_unit = (SkUnit){0};
  sk_drop_changes(L, &module->changes);
  module->changes = module->old_changes;
  module->old_changes = 0;
  module->refused = true;
  SK_EACH (SkModule *, need, module->old_needs) sk_module_add_need(script, module, *need);
}

/* ---- Applying ---- */

static void announce(SkScript *script) {
  const SkEditReport *edit = &script->code.last_edit;
  bool untold = edit->kept || edit->restarted;
  SK_EACH (SkModule *, entry, script->code.modules) {
    const SkModule *module = *entry;
    if (!module->dirty || !module->announced) continue;
    report(script, module->source ? module->source->path : module->name, NULL, untold);
    untold = false;
  }
}

static void accept(lua_State *L, Reload *reload) {
  SkScript *script = sk_script_of(L);
  reload->accepted = true;
  sk_sharing_end_trial(L, true);
  script->code.staging = false;
  SK_EACH (SkModule *, entry, script->code.modules) {
    SkModule *module = *entry;
    if (!module->dirty) continue;
    note_as_tried(script, module);
    luaL_unref(L, LUA_REGISTRYINDEX, module->old_value);
    module->refused = module->invalid = false;
    SK_PUSH(script->memory, reload->adoption.revisions, (SkRevision){module->old_unit, module->unit, false});
  }
  sk_check_memory(L);
}

static int run_reload(lua_State *L) {
  SkScript *script = sk_script_of(L);
  Reload *reload = lua_touserdata(L, 1);
  sk_sharing_try(L);
  load_dirty(L, script, reload);
  sk_variants_refresh(L);
  sk_adoption_begin(L, &reload->adoption);
  sk_adoption_plan(L, &reload->adoption);
  accept(L, reload);
  sk_adoption_judge(L, &reload->adoption, NULL, NULL);
  announce(script);
  sk_adoption_wind_down(L, &reload->adoption);
  /* It fails only for a coroutine whose stack is at Lua's limit. */
  if (!sk_adoption_carry(L, &reload->adoption)) sk_raise(L, "a coroutine has no room on its stack for the new code");
  sk_adoption_apply(L, &reload->adoption);
  return 0;
}

static void refuse(lua_State *L, SkScript *script) {
  sk_sharing_end_trial(L, false);
  script->code.staging = false;
  SK_EACH (SkModule *, entry, script->code.modules) {
    SkModule *module = *entry;
    /* If the refused code was the first to need it, the types that it defined are dropped with that code's. */
    bool first_needed =
        !module->dirty && module->status == SK_MODULE_LOADED && module->old_status == SK_MODULE_UNLOADED;
    if (first_needed) module->old_value = LUA_NOREF;
    if (module->dirty) note_as_tried(script, module);
    if (module->dirty || first_needed) restore(L, module);
  }
}

static bool reload_from(lua_State *L, SkModule *changed, SkError *error) {
  SkScript *script = sk_script_of(L);
  sk_drop_staged(L);
  SK_EACH (SkModule *, module, script->code.modules) {
    (*module)->old_status = (*module)->status;
    if (!(*module)->dirty) continue;
    (*module)->announced = differs_from_last_try(script, *module);
    set_aside(*module);
  }
  Reload reload = {.adoption = {.revives = true}};
  script->code.staging = true;
  lua_pushcfunction(L, run_reload);
  lua_pushlightuserdata(L, &reload);
  bool good = lua_pcall(L, 1, 0, 0) == LUA_OK;
  if (!good) {
    sk_describe_error(L, error, NULL);
    lua_pop(L, 1);
  }
  if (!reload.accepted) {
    refuse(L, script);
    sk_report_reload(script, changed->source ? changed->source->path : changed->name, error);
  }
  sk_module_set_error(script, changed, good ? NULL : error);
  sk_adoption_free(script, &reload.adoption);
  sk_sharing_finish(L);
  SK_EACH (SkModule *, module, script->code.modules) sk_module_drop_unit(L, &(*module)->old_unit);
  SK_RELEASE(script->memory, reload.file_types);
  sk_drop_staged(L);
  return good;
}

bool sk_script_reload(lua_State *L, SkError *error) {
  SkScript *script = sk_script_of(L);
  bool all_good = true;
  for (size_t i = 0; i < script->code.modules.count && !script->memory->failed; i++) {
    SkModule *module = script->code.modules.items[i];
    if (!differs_from_last_try(script, module)) continue;
    mark_from(script, module, false);
    if (needs_dirty(&script->code.scene)) continue; /* that takes a restart */
    mark_from(script, module, true);
    all_good &= reload_from(L, module, error);
  }
  return all_good;
}
