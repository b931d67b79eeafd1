/* Reloading: all that a change reaches is loaded and validated aside, and only then do living actors take it. */
#include "script/code/reload.h"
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

const char *sk_script_scene_change(SkScript *script) {
  const SkModule *scene = &script->code.scene;
  if (scene->source && scene->source->version != scene->version) return scene->source->path;
  SK_EACH (SkDataFile, file, script->code.data_files) {
    if (file->source->exists && file->source->version != file->version) return file->source->path;
  }
  SK_EACH (SkModule *, module, script->code.modules) {
    if (!differs_from_last_try(script, *module)) continue;
    mark_from(script, *module, false);
    const SkSource *source = sk_module_search(script, *module, false);
    if (needs_dirty(scene)) return source ? source->path : (*module)->name;
  }
  return NULL;
}

void sk_report_reload(SkScript *script, const char *file, const SkError *error) {
  SkArena *arena = &script->sim->outbox->arena;
  SkBuffer *text = &script->scratch.text;
  text->count = 0;
  if (error) {
    sk_print(text, "%s", error->message);
  } else {
    sk_print(text, "reloaded %s", file);
  }
  skulk_event *event = sk_outbox_add(script->sim, error ? SKULK_EVENT_RELOAD_FAILED : SKULK_EVENT_RELOAD, NULL);
  if (event) {
    event->file = sk_arena_string(arena, error && error->file[0] ? error->file : file);
    event->line = error ? error->line : 0;
    event->message = sk_arena_string(arena, sk_buffer_string(text));
  }
  if (error) sk_print(text, "\n  %s was not reloaded, and the old code plays on", file);
  const char *message = sk_buffer_string(text);
  script->host->log(script->host->user, error ? SKULK_LOG_ERROR : SKULK_LOG_INFO, message, strlen(message));
}

/* ---- Trying ---- */

typedef struct Change {
  SkAgent *agent;
  SkRig *rig; /* null if its type is not affected, and it only revives */
} Change;

typedef struct Reload {
  SK_ARRAY(Change) changes;
  SK_ARRAY(SkName) file_types;
  SkBehaviour *held; /* here, since applying a change can raise */
} Reload;

static SkBehaviour *staged_for(const SkScript *script, SkName type) {
  for (size_t i = script->code.staged.count; i-- > 0;) {
    if (script->code.staged.items[i]->type == type) return script->code.staged.items[i];
  }
  return NULL;
}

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

static int try_reload(lua_State *L) {
  SkScript *script = sk_script_of(L);
  Reload *reload = lua_touserdata(L, 1);
  load_dirty(L, script, reload);
  const SkRoster *everyone = sk_tagged(&script->sim->physics, 0);
  if (!SK_RESERVE(script->memory, reload->changes, everyone->members.count)) sk_check_memory(L);
  SK_EACH (const SkMember, member, everyone->members) {
    if (!sk_member_lives(&script->sim->physics, *member)) continue;
    SkAgent *agent = sk_agent_of(sk_actor_of_body(script->sim, member->body));
    SkBehaviour *behaviour = staged_for(script, agent->actor.type);
    SkRig *rig = behaviour ? behaviour->rig : NULL;
    if (behaviour) {
      sk_agent_push(L, agent);
      lua_getiuservalue(L, 2, SK_VALUE_SPAWN);
      sk_spawn_tags(L, behaviour, 3);
      if (behaviour->rig_varies) {
        sk_push_params(L, behaviour, 3);
        rig = sk_behaviour_rig(L, behaviour, 4, agent->actor.id);
      }
      lua_settop(L, 1);
    }
    if (behaviour || agent->actor.faulted)
      reload->changes.items[reload->changes.count++] = (Change){agent, rig ? sk_rig_share(rig) : NULL};
  }
  return 0;
}

static void set_aside(SkModule *module) {
  module->old_status = module->status;
  module->old_value = module->value;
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
  module->refused = true;
  SK_EACH (SkModule *, need, module->old_needs) sk_module_add_need(script, module, *need);
}

/* ---- Applying ---- */

static void take_behaviour(lua_State *L, SkAgent *agent, SkBehaviour *behaviour, SkRig *rig) {
  SkScript *script = sk_script_of(L);
  int self = lua_gettop(L) + 1;
  sk_agent_push(L, agent);
  lua_getiuservalue(L, self, SK_VALUE_SPAWN);
  sk_body_change(&script->sim->physics, agent->actor.body, rig, sk_spawn_tags(L, behaviour, self + 1));
  agent->own_params = sk_push_params(L, behaviour, self + 1);
  lua_setiuservalue(L, self, SK_VALUE_PARAMS);
  sk_fill_mem(L, behaviour, self);
  lua_settop(L, self - 1);
  behaviour->references++;
  sk_behaviour_release(script, L, agent->behaviour);
  agent->behaviour = behaviour;
}

/* Ends what the old code has going. The old `exit` runs only for a state that is about to vanish. */
static void wind_down(lua_State *L, SkAgent *agent, bool state_survives) {
  SkScript *script = sk_script_of(L);
  bool restart = agent->scope.run_owed || sk_run_is_unfinished(&agent->scope);
  agent->scope.run_owed = false;
  sk_bookmarks_survey(L, agent, sk_bookmark_add, agent);
  sk_credits_bank(script, agent);
  sk_scope_cancel(L, &agent->scope);
  sk_turn_begin(script, agent);
  sk_agent_settle(L, agent);
  if (!state_survives && !agent->buried) sk_agent_exit_state(L, agent);
  agent->scope.run_owed = restart;
}

void sk_agent_revive(SkScript *script, SkAgent *agent) {
  sk_fault_clear(script, agent);
  agent->actor.faulted = agent->overran = false;
  if (agent->scope.enter_owed) agent->scope.exit_owed = false;
  if (agent->scope.enter_owed) agent->scope.run_owed = true;
  sk_body_set_flag(&script->sim->physics, agent->actor.body, SK_BODY_PINNED, false);
}

static void apply_change(lua_State *L, Reload *reload, Change change) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = change.agent;
  if (!sk_actor_lives(&agent->actor)) return;
  SkBehaviour *behaviour = change.rig ? sk_map_pointer(&script->code.behaviours, agent->actor.type) : agent->behaviour;
  SkState *state = agent->actor.state       ? sk_behaviour_state(behaviour, agent->actor.state)
                   : behaviour->state_count ? NULL
                                            : &behaviour->stateless;
  bool begun = agent->scope.state != NULL;
  behaviour->references++; /* the old code's cleanup may define the type again */
  reload->held = behaviour;
  if (begun) wind_down(L, agent, state != NULL);
  if (sk_actor_lives(&agent->actor)) {
    if (change.rig) take_behaviour(L, agent, behaviour, change.rig);
    if (begun) agent->scope.state = state ? state : &behaviour->stateless;
    if (agent->actor.faulted) sk_agent_revive(script, agent);
    if (begun && !state) {
      lua_pushnil(L);
      sk_request_state(L, agent, behaviour->initial, script->causes.reload);
    }
  }
  reload->held = NULL;
  sk_behaviour_release(script, L, behaviour);
  sk_turn_begin(script, agent);
  sk_agent_settle(L, agent);
  sk_turn_end(L);
}

static int apply_reload(lua_State *L) {
  SkScript *script = sk_script_of(L);
  Reload *reload = lua_touserdata(L, 1);
  SK_EACH (SkBehaviour *, behaviour, script->code.staged) sk_behaviour_install(L, *behaviour);
  sk_check_memory(L);
  sk_faults_log(script);
  SK_EACH (Change, change, reload->changes) sk_fault_clear(script, change->agent);
  sk_faults_free(script);
  SK_EACH_ENTRY (entry, script->tallies.by_state) ((SkTally *)entry->pointer)->overruns = 0;
  script->tallies.overruns = false;
  SK_EACH (Change, change, reload->changes) apply_change(L, reload, *change);
  return 0;
}

static bool call_with(lua_State *L, lua_CFunction function, Reload *reload, SkError *error) {
  lua_pushcfunction(L, function);
  lua_pushlightuserdata(L, reload);
  if (lua_pcall(L, 1, 0, 0) == LUA_OK) return true;
  sk_describe_error(L, error, NULL);
  lua_pop(L, 1);
  return false;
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
  Reload reload = {0};
  script->code.staging = true;
  bool good = call_with(L, try_reload, &reload, error);
  script->code.staging = false;
  SK_EACH (SkModule *, entry, script->code.modules) {
    SkModule *module = *entry;
    if (!good && !module->dirty && module->status == SK_MODULE_LOADED && module->old_status == SK_MODULE_UNLOADED) {
      /* The refused code was the first to need it, and the types that it defined are dropped with that code's. */
      module->old_value = LUA_NOREF;
      restore(L, module);
    }
    if (!module->dirty) continue;
    note_as_tried(script, module);
    if (!good) {
      restore(L, module);
      continue;
    }
    luaL_unref(L, LUA_REGISTRYINDEX, module->old_value);
    module->refused = module->invalid = false;
    if (module->announced) sk_report_reload(script, module->source ? module->source->path : module->name, NULL);
  }
  if (good) {
    good = call_with(L, apply_reload, &reload, error);
  } else {
    sk_report_reload(script, changed->source ? changed->source->path : changed->name, error);
  }
  sk_module_set_error(script, changed, good ? NULL : error);
  SK_EACH (Change, change, reload.changes) sk_rig_release(script->memory, change->rig);
  sk_behaviour_release(script, L, reload.held);
  SK_RELEASE(script->memory, reload.changes);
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
