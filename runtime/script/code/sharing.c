#include "script/code/sharing.h"

#include "script/values/arguments.h"

static SkSharing *sharing_of(lua_State *L) { return &sk_script_of(L)->code.sharing; }

void sk_sharing_make_room(lua_State *L) { luaL_checkstack(L, 6 * LUA_MINSTACK, NULL); }

/* This is no script's work. */
static SkBudget suspend_budget(lua_State *L) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  SkBudget callers = sandbox->budget;
  sandbox->budget = (SkBudget){.work = INT64_MAX, .bytes = INT64_MAX};
  return callers;
}

/* Lists a module and all that it requires, each after what it requires. */
static void list_needs(SkScript *script, SkModule *root, SkModules *list) {
  SkSharing *sharing = &script->code.sharing;
  uint64_t visit = root->visit = ++sharing->visits;
  list->count = 0;
  root->needs_visited = 0;
  root->visitor = NULL;
  for (SkModule *module = root; module;) {
    if (module->needs_visited == module->needs.count) {
      SK_PUSH(script->memory, *list, module);
      module = module->visitor;
      continue;
    }
    SkModule *need = module->needs.items[module->needs_visited++];
    if (need->visit == visit) continue;
    need->visit = visit;
    need->needs_visited = 0;
    need->visitor = module;
    module = need;
  }
}

/* ---- Which changes are a file's own ---- */

typedef struct Judge {
  lua_State *L;
  SkModule *module;
  int result; /* the stack index of what it returned; 0 while it runs */
  bool ready;
  const char *writer; /* the last that was asked about, and the answer */
  const SkModule *owner;
  bool is_owners;
} Judge;

/* `tags`, `states` and `on` alone could as well be a registry's. */
static bool is_definition(lua_State *L, int index, bool is_result) {
  static const char *const keys[] = {"initial", "body", "sensors", "params", "mem", "states", "tags", "on"};
  enum { TELLING_KEYS = 5 };
  if (!lua_istable(L, index)) return false;
  bool found = false;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    size_t at = lua_type(L, -2) == LUA_TSTRING ? 0 : SK_COUNT_OF(keys);
    while (at < SK_COUNT_OF(keys) && strcmp(lua_tostring(L, -2), keys[at]) != 0) at++;
    if (at == SK_COUNT_OF(keys)) {
      lua_pop(L, 2);
      return false;
    }
    found |= at < TELLING_KEYS || (is_result && lua_istable(L, -1));
  }
  return found;
}

/* Pops a value, and lists the tables in it. */
static void list_parts(lua_State *L, SkMap *parts) {
  lua_newtable(L);
  lua_insert(L, -2);
  int queue = lua_gettop(L) - 1, table = queue + 1;
  lua_rawseti(L, queue, 1);
  for (lua_Integer at = 1, last = 1; lua_rawgeti(L, queue, at) == LUA_TTABLE; at++, lua_pop(L, 1)) {
    SkKeyed *entry = sk_map_put(sk_script_of(L)->memory, parts, (uintptr_t)lua_topointer(L, table));
    if (!entry || entry->number++) continue;
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, table + 1)) {
      if (lua_istable(L, -1)) lua_rawseti(L, queue, ++last);
    }
  }
  lua_settop(L, queue - 1);
}

static void prepare(Judge *judge) {
  lua_State *L = judge->L;
  SkSharing *sharing = sharing_of(L);
  judge->ready = true;
  sk_map_clear(&sharing->owners);
  sk_map_clear(&sharing->definitions);
  list_needs(sk_script_of(L), judge->module, &sharing->listed);
  int top = lua_gettop(L);
  SK_EACH (SkModule *, need, sharing->listed) {
    if ((*need)->status != SK_MODULE_LOADED) continue;
    sk_unit_list(L, &(*need)->unit, &sharing->owners, *need);
    sk_push_ref(L, (*need)->value);
    if (is_definition(L, top + 1, false)) list_parts(L, &sharing->definitions);
    lua_settop(L, top);
  }
  if (!judge->result || !is_definition(L, judge->result, true)) return;
  lua_pushvalue(L, judge->result);
  list_parts(L, &sharing->definitions);
}

static bool has_path(const SkModule *module, const char *path) {
  return module->source && strcmp(module->source->path, path) == 0;
}

static bool reaches(SkScript *script, SkModule *from, const SkModule *to) {
  list_needs(script, from, &script->code.sharing.listed);
  return to->visit == from->visit;
}

/* Whether the code that wrote is the table's own, as a registry's or a class library's is. A helper that knows nothing
 * of the table, such as a `merge`, writes for its caller. */
static bool is_owners_code(Judge *judge, SkModule *owner, const char *writer) {
  SkScript *script = sk_script_of(judge->L);
  if (judge->owner == owner && strcmp(judge->writer, writer) == 0) return judge->is_owners;
  judge->owner = owner;
  judge->writer = writer;
  judge->is_owners = false;
  if (has_path(judge->module, writer)) return false;
  SK_EACH (SkModule *, module, script->code.modules) {
    if (has_path(*module, writer))
      judge->is_owners |= reaches(script, owner, *module) || reaches(script, *module, owner);
  }
  return judge->is_owners;
}

static bool is_named(const SkModule *module, const char *key) {
  const char *name = sk_path_name(module->name);
  return key && strlen(key) + strlen(".lua") == strlen(name) && strncmp(key, name, strlen(key)) == 0;
}

static SkAudience judge_write(void *user, const SkWrite *write) {
  Judge *judge = user;
  if (!judge->ready) prepare(judge);
  const SkSharing *sharing = sharing_of(judge->L);
  SkModule *owner = sk_map_pointer(&sharing->owners, (uintptr_t)write->table);
  if (!owner) return SK_SHARED;
  if (sk_map_find(&sharing->definitions, (uintptr_t)write->table)) return SK_ALWAYS_OWN;
  bool registers = write->is_new && !write->is_item && (write->puts_table || is_named(judge->module, write->key));
  return registers || is_owners_code(judge, owner, write->writer) ? SK_SHARED : SK_OWN;
}

/* ---- Seeing ---- */

static void take_all_off(lua_State *L, int result) {
  SkSharing *sharing = sharing_of(L);
  SkModule *watched = sharing->watched;
  if (watched && watched == sharing->viewer) {
    watched->has_own = sk_watch_settle(L, judge_write, &(Judge){.L = L, .module = watched, .result = result});
    sharing->has_own |= watched->has_own;
  }
  while (sharing->worn.count) {
    const SkModule *module = sharing->worn.items[--sharing->worn.count];
    if (module->has_own) sk_changes_take_off(L, module->changes);
  }
  sharing->viewer = NULL;
}

static void put_all_on(lua_State *L, SkModule *viewer) {
  SkSharing *sharing = sharing_of(L);
  sharing->viewer = viewer;
  if (viewer) list_needs(sk_script_of(L), viewer, &sharing->worn);
  SK_EACH (SkModule *, module, sharing->worn) {
    if ((*module)->has_own) sk_changes_wear(L, (*module)->changes);
  }
}

SkModule *sk_see_as(lua_State *L, SkModule *viewer) {
  SkSharing *sharing = sharing_of(L);
  SkModule *outer = sharing->viewer;
  if (viewer == outer) return outer;
  if (!sharing->has_own && !sharing->watched) {
    sharing->worn.count = 0;
    sharing->viewer = viewer;
    return outer;
  }
  sk_sharing_make_room(L);
  SkBudget callers = suspend_budget(L);
  take_all_off(L, 0);
  put_all_on(L, viewer);
  sk_sandbox_of(L)->budget = callers;
  return outer;
}

void sk_see_required(lua_State *L, SkModule *needer, SkModule *module, bool for_everyone) {
  SkSharing *sharing = sharing_of(L);
  if (!sharing->has_own) return;
  SkModule *viewer = sharing->viewer ? sharing->viewer : needer;
  sk_sharing_make_room(L);
  SkBudget callers = suspend_budget(L);
  take_all_off(L, 0);
  sharing->listed.count = 0;
  if (for_everyone) list_needs(sk_script_of(L), module, &sharing->listed);
  SK_EACH (SkModule *, need, sharing->listed) {
    if (!(*need)->has_own || (*need)->status != SK_MODULE_LOADED) continue;
    sk_changes_share(L, (*need)->changes);
    (*need)->has_own = sk_changes_have_own(L, (*need)->changes);
  }
  put_all_on(L, viewer);
  sk_sandbox_of(L)->budget = callers;
}

/* ---- A run ---- */

void sk_drop_changes(lua_State *L, int *changes) {
  if (*changes > 0) luaL_unref(L, LUA_REGISTRYINDEX, *changes);
  *changes = 0;
}

SkTopLevel sk_top_level_begin(lua_State *L, SkModule *module, uint64_t begun) {
  SkSharing *sharing = sharing_of(L);
  SkBudget callers = suspend_budget(L);
  SkTopLevel run = {sharing->viewer, sharing->watched, .first_rerun = sharing->rerun.count};
  take_all_off(L, 0);
  /* The host may be trying a file again. */
  sk_changes_revise(L, module->changes, 0, NULL);
  sk_drop_changes(L, &module->changes);
  module->has_own = false;
  run.log_mark = sk_log_mark(L);
  sk_changes_rewind(L, module->old_changes);
  run.outer_watch = sk_watch_begin(L, module->source->path, begun, &module->changes);
  sharing->watched = module;
  put_all_on(L, module);
  sk_sandbox_of(L)->budget = callers;
  return run;
}

/* It ran on things as they once were. So go back to how they are, and make its changes there, and those of the files
 * that it caused to run. */
static void catch_up(lua_State *L, const SkTopLevel *run) {
  SkSharing *sharing = sharing_of(L);
  sk_log_undo(L, run->log_mark);
  for (size_t i = run->first_rerun; i < sharing->rerun.count; i++)
    sk_changes_revise(L, sharing->rerun.items[i]->old_changes, sharing->rerun.items[i]->changes, &sharing->replaced);
}

void sk_top_level_end(lua_State *L, SkModule *module, const SkTopLevel *run, bool ran) {
  SkSharing *sharing = sharing_of(L);
  SK_ASSERT(sharing->watched == module);
  SkBudget callers = suspend_budget(L);
  if (sharing->viewer != module) sk_see_as(L, module);
  take_all_off(L, ran ? lua_gettop(L) : 0);
  sk_watch_end(L, run->outer_watch, &module->changes);
  lua_setfield(L, -3, "placed");
  sharing->watched = run->outer_watched;
  if (!ran) {
    sk_changes_revise(L, module->changes, 0, NULL);
    sk_drop_changes(L, &module->changes);
  }
  module->has_own = sk_changes_have_own(L, module->changes);
  if (sharing->trying) SK_PUSH(sk_script_of(L)->memory, sharing->rerun, module);
  if (module->old_changes > 0) catch_up(L, run);
  put_all_on(L, run->outer_viewer);
  sk_sandbox_of(L)->budget = callers;
}

/* ---- Edits ---- */

void sk_sharing_try(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkSharing *sharing = &script->code.sharing;
  sharing->trying = true;
  sk_log_open(L);
  SK_EACH (SkModule *, module, script->code.modules) {
    if ((*module)->dirty) sk_unit_list(L, &(*module)->old_unit, &sharing->replaced, *module);
  }
}

void sk_sharing_end_trial(lua_State *L, bool accepted) {
  SkSharing *sharing = sharing_of(L);
  if (!accepted) sk_log_undo(L, 0);
  sk_log_close(L);
  sharing->trying = false;
  sharing->rerun.count = 0;
}

void sk_sharing_retract(lua_State *L, const SkRevision *revisions, size_t count) {
  SkScript *script = sk_script_of(L);
  SkMap *replaced = &script->code.sharing.replaced;
  for (size_t i = 0; i < count; i++) {
    if (revisions[i].keeps_old) continue;
    sk_unit_list(L, &revisions[i].old, replaced, NULL);
    sk_unit_list(L, &revisions[i].fresh, replaced, NULL);
  }
  for (bool took = true; took;) {
    took = false;
    for (size_t i = script->code.modules.count; i-- > 0;)
      took |= sk_changes_retract(L, script->code.modules.items[i]->old_changes, replaced);
  }
}

void sk_sharing_revise(lua_State *L) {
  SkCode *code = &sk_script_of(L)->code;
  SK_EACH (SkModule *, module, code->modules) {
    if ((*module)->dirty) sk_changes_revise(L, (*module)->old_changes, (*module)->changes, &code->sharing.replaced);
  }
}

void sk_sharing_finish(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkSharing *sharing = &script->code.sharing;
  sk_map_free(script->memory, &sharing->replaced);
  sharing->has_own = false;
  SK_EACH (SkModule *, module, script->code.modules) {
    sk_drop_changes(L, &(*module)->old_changes);
    (*module)->has_own = sk_changes_have_own(L, (*module)->changes);
    sharing->has_own |= (*module)->has_own;
  }
}

void sk_sharing_free(SkScript *script) {
  SkSharing *sharing = &script->code.sharing;
  SK_RELEASE(script->memory, sharing->worn);
  SK_RELEASE(script->memory, sharing->listed);
  SK_RELEASE(script->memory, sharing->rerun);
  SkMap *maps[] = {&sharing->owners, &sharing->definitions, &sharing->replaced};
  for (size_t i = 0; i < SK_COUNT_OF(maps); i++) sk_map_free(script->memory, maps[i]);
}
