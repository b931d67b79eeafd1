/* Reading a behaviour's definition, and keeping the current one of each type. */
#include <ctype.h>
#include <stdio.h>

#include "script/code/sharing.h"
#include "script/code/variants.h"
#include "script/values/arguments.h"
#include "script/values/data.h"

enum { DEEPEST_PART = 4 }; /* sensors, one of them, its points, and a point */

static bool is_word_byte(char c) { return isalnum((unsigned char)c) || c == '_'; }

int sk_line_of_word(const SkSource *source, int from_line, const char *word, size_t length) {
  if (!source || !source->exists || length == 0) return from_line;
  const char *text = (const char *)source->text.items;
  bool in_comment = false;
  int line = 1;
  for (size_t at = 0; at + length <= source->text.count; at++) {
    line += text[at] == '\n';
    in_comment = text[at] != '\n' && (in_comment || (text[at] == '-' && text[at + 1] == '-'));
    if (line < from_line || in_comment || memcmp(text + at, word, length) != 0) continue;
    if ((at == 0 || !is_word_byte(text[at - 1])) && !is_word_byte(text[at + length])) return line;
  }
  return from_line;
}

void sk_read_in_file(lua_State *L, lua_CFunction read, int index, SkBehaviour *behaviour) {
  SkScript *script = sk_script_of(L);
  const char *file = behaviour->file;
  int line = behaviour->line ? behaviour->line : 1;
  index = lua_absindex(L, index);
  lua_pushcfunction(L, read);
  lua_pushvalue(L, index);
  lua_pushlightuserdata(L, behaviour);
  SkModule *viewer = sk_see_as(L, behaviour->module);
  int status = lua_pcall(L, 2, 0, 0);
  sk_see_as(L, viewer);
  if (status == LUA_OK) return;
  if (script->sandbox.stop != SK_STOP_NONE || script->memory->failed || lua_type(L, -1) != LUA_TSTRING) lua_error(L);
  const char *message = lua_tostring(L, -1);
  /* Tables carry no line numbers, so an error about one is placed where its first quoted word is written. */
  const char *word = strchr(message, '\''), *end = word ? strchr(++word, '\'') : NULL;
  if (end) line = sk_line_of_word(sk_source(script->sources, file), line, word, (size_t)(end - word));
  SkError error;
  sk_fail_at(&error, SKULK_SCRIPT_ERROR, file, line, "%s", message);
  sk_raise_error(L, &error);
}

int sk_behaviour_keep(lua_State *L, SkBehaviour *behaviour) {
  if (!lua_toboolean(L, -1)) {
    lua_pop(L, 1);
    return LUA_NOREF;
  }
  if (!SK_RESERVE(behaviour->arena.memory, behaviour->refs, behaviour->refs.count + 1)) sk_check_memory(L);
  int reference = luaL_ref(L, LUA_REGISTRYINDEX);
  return behaviour->refs.items[behaviour->refs.count++] = reference;
}

static int data_field(lua_State *L, SkBehaviour *behaviour, int definition, const char *key, bool always) {
  const char *what = lua_pushfstring(L, "'%s'", key);
  int index = lua_gettop(L) + 1;
  if (sk_push_field(L, definition, key) == LUA_TNIL) lua_newtable(L), lua_replace(L, index);
  sk_check_type(L, index, LUA_TTABLE, what);
  sk_data_copy(L, index, what);
  lua_pushnil(L);
  bool empty = !lua_next(L, index);
  lua_settop(L, index + 1);
  int reference = empty && !always ? LUA_NOREF : sk_behaviour_keep(L, behaviour);
  lua_settop(L, index - 2);
  return reference;
}

static void read_rig_parts(lua_State *L, SkBehaviour *behaviour, int definition) {
  behaviour->rig_varies = sk_push_field(L, definition, "body") == LUA_TFUNCTION;
  behaviour->body = sk_behaviour_keep(L, behaviour);
  behaviour->sensors_are_layers = behaviour->base && sk_push_sensor_layers(L, definition);
  behaviour->rig_varies |= behaviour->sensors_are_layers || sk_push_field(L, definition, "sensors") == LUA_TFUNCTION;
  behaviour->sensors = sk_behaviour_keep(L, behaviour);
  sk_behaviour_check_rig(L, behaviour);
}

/* Pops a value and pushes a copy, in which tables are new down to a depth. `copies` has those made so far. */
static void copy_tables(lua_State *L, int copies, int depth) { // NOLINT(misc-no-recursion): bounded by `depth`
  int from = lua_gettop(L);
  if (!lua_istable(L, from) || depth == 0) return;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_pushvalue(L, from);
  if (lua_rawget(L, copies) == LUA_TNIL) {
    lua_newtable(L);
    lua_copy(L, -1, from + 1);
    lua_pushvalue(L, from);
    lua_insert(L, -2);
    lua_rawset(L, copies);
    for (lua_pushnil(L); lua_next(L, from); lua_rawset(L, from + 1)) {
      copy_tables(L, copies, depth - 1);
      lua_pushvalue(L, -2);
      lua_insert(L, -2);
    }
  }
  lua_replace(L, from);
}

void sk_push_definition_copy(lua_State *L, int index) {
  static const char *const keys[] = {"extends", "params", "mem", "tags", "body", "sensors", "initial", "states", "on"};
  index = lua_absindex(L, index);
  lua_newtable(L);
  int copies = lua_gettop(L);
  lua_createtable(L, 0, SK_COUNT_OF(keys));
  for (size_t i = 0; i < SK_COUNT_OF(keys); i++) {
    sk_push_field(L, index, keys[i]);
    copy_tables(L, copies, strcmp(keys[i], "states") == 0 ? 2 * SK_MAX_NESTING + 1 : DEEPEST_PART);
    lua_setfield(L, -2, keys[i]);
  }
  lua_remove(L, copies);
}

static void keep_definition(lua_State *L, SkBehaviour *behaviour) {
  sk_push_definition_copy(L, 1);
  sk_push_ref(L, behaviour->params);
  lua_setfield(L, -2, "params");
  sk_push_ref(L, behaviour->mem);
  lua_setfield(L, -2, "mem");
  if (behaviour->base) sk_variant_copy_links(L, 1);
  behaviour->definition = sk_behaviour_keep(L, behaviour);
}

void sk_check_definition_keys(lua_State *L, int index) {
  static const char *const keys[] = {"extends", "params",  "mem",    "tags", "body",
                                     "sensors", "initial", "states", "on",   NULL};
  sk_check_keys(L, index, "the definition", keys);
}

static int read_definition(lua_State *L) {
  SkBehaviour *behaviour = lua_touserdata(L, 2);
  if (!lua_istable(L, 1)) {
    sk_raise(L, "a behaviour must be a table, not %s%s", sk_push_description(L, 1),
             behaviour->is_file ? "; end the file with return { ... }" : "");
  }
  if (!behaviour->base) sk_check_definition_keys(L, 1);
  behaviour->params = data_field(L, behaviour, 1, "params", true);
  behaviour->mem = data_field(L, behaviour, 1, "mem", false);
  sk_push_field(L, 1, "tags");
  behaviour->tags = sk_check_tags(L, -1, "'tags'", NULL);
  sk_states_name(L, behaviour, 1);
  read_rig_parts(L, behaviour, 1);
  sk_states_read(L, behaviour, 1);
  keep_definition(L, behaviour);
  if (!behaviour->rig_varies) return 0;
  sk_rig_release(behaviour->arena.memory, behaviour->rig); /* it was only the part that could be known */
  behaviour->rig = NULL;
  return 0;
}

void sk_behaviour_release(SkScript *script, lua_State *L, SkBehaviour *behaviour) {
  if (!behaviour || --behaviour->references) return;
  SK_EACH (int, reference, behaviour->refs) {
    if (L) luaL_unref(L, LUA_REGISTRYINDEX, *reference);
  }
  SK_RELEASE(script->memory, behaviour->refs);
  sk_rig_release(script->memory, behaviour->rig);
  sk_rig_release(script->memory, behaviour->default_rig);
  sk_arena_free(&behaviour->arena);
  sk_mem_free(script->memory, behaviour, sizeof *behaviour);
}

void sk_behaviours_free(SkScript *script) {
  SkCode *code = &script->code;
  SK_EACH_ENTRY (entry, code->behaviours) sk_behaviour_release(script, NULL, entry->pointer);
  SK_EACH (SkBehaviour *, behaviour, code->staged) sk_behaviour_release(script, NULL, *behaviour);
  sk_map_free(script->memory, &code->behaviours);
  SK_RELEASE(script->memory, code->staged);
}

void sk_behaviour_install(lua_State *L, SkBehaviour *behaviour) {
  SkScript *script = sk_script_of(L);
  SkKeyed *entry = sk_map_put(script->memory, &script->code.behaviours, behaviour->type);
  if (!entry) return;
  SkBehaviour *old = entry->pointer;
  entry->pointer = behaviour;
  behaviour->references++;
  sk_behaviour_release(script, L, old);
}

SkBehaviour *sk_behaviour_staged(const SkScript *script, SkName type) {
  for (size_t i = script->code.staged.count; i-- > 0;) {
    if (script->code.staged.items[i]->type == type) return script->code.staged.items[i];
  }
  return NULL;
}

void sk_drop_staged(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SK_EACH (SkBehaviour *, behaviour, script->code.staged) sk_behaviour_release(script, L, *behaviour);
  script->code.staged.count = 0;
}

/* Reading a definition can raise, so a behaviour is made in `staged`, which frees what is left there. */
SkBehaviour *sk_behaviour_stage(lua_State *L, int index, const SkBehaviour *facts) {
  SkScript *script = sk_script_of(L);
  if (!script->code.staging) sk_drop_staged(L);
  if (!SK_RESERVE(script->memory, script->code.staged, script->code.staged.count + 1)) sk_check_memory(L);
  SkBehaviour *behaviour = sk_mem_alloc(script->memory, sizeof *behaviour);
  if (!behaviour) sk_raise(L, "out of memory");
  *behaviour = *facts;
  behaviour->references = 1;
  behaviour->arena.memory = script->memory;
  behaviour->file = sk_arena_string(&behaviour->arena, facts->file);
  script->code.staged.items[script->code.staged.count++] = behaviour;
  sk_check_memory(L);
  sk_read_in_file(L, read_definition, index, behaviour);
  return behaviour;
}

SkBehaviour *sk_behaviour_restore(lua_State *L, int index, const SkBehaviour *facts) {
  SK_ASSERT(sk_script_of(L)->code.staging);
  SkBehaviour *behaviour = sk_behaviour_stage(L, index, facts);
  /* These are copies already, and the save may refer to them elsewhere. */
  lua_pushvalue(L, index);
  lua_rawseti(L, LUA_REGISTRYINDEX, behaviour->definition);
  const int references[] = {behaviour->params, behaviour->mem};
  for (size_t i = 0; i < SK_COUNT_OF(references); i++) {
    if (sk_push_field(L, index, i ? "mem" : "params") == LUA_TTABLE && references[i] != LUA_NOREF) {
      lua_rawseti(L, LUA_REGISTRYINDEX, references[i]);
    } else {
      lua_pop(L, 1);
    }
  }
  return behaviour;
}

/* An edit finds the functions of a type that a file defines by way of the type's name. */
static void add_to_roots(lua_State *L, const SkBehaviour *behaviour) {
  sk_push_ref(L, behaviour->module->roots);
  lua_pushfstring(L, "type %s", sk_text_of(sk_script_of(L), behaviour->type));
  sk_push_own_definition(L, behaviour);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

SkBehaviour *sk_behaviour_define(lua_State *L, const char *type, int index, SkModule *module, bool is_file) {
  SkScript *script = sk_script_of(L);
  sk_sandbox_charge(L, (int64_t)SK_COST_WALL * 10);
  if (script->turn.rigging && script->turn.rigging->type == sk_name_find(script->names, type))
    sk_raise(L, "the type '%s' cannot be defined again by its own body or sensors function", type);
  bool at_top_level = !is_file && script->turn.module == module;
  SkBehaviour facts = {.type = sk_name(script->names, type),
                       .module = module,
                       .is_file = is_file,
                       .declared = is_file || at_top_level,
                       .file = module->source ? module->source->path : ""};
  if (!is_file) sk_sandbox_where(L, &facts.file, &facts.line);
  lua_pushvalue(L, index);
  if (lua_istable(L, -1)) sk_variant_merge(L, &facts);
  SkBehaviour *behaviour = sk_behaviour_stage(L, -1, &facts);
  lua_pop(L, 1);
  if (at_top_level) add_to_roots(L, behaviour);
  if (script->code.staging) return behaviour;
  sk_behaviour_install(L, behaviour);
  sk_check_memory(L);
  script->code.staged.count--;
  behaviour->references--;
  return behaviour;
}

void sk_behaviour_define_file(lua_State *L, SkModule *module) {
  char type[SK_MAX_PATH];
  (void)snprintf(type, sizeof type, "%.*s", (int)(strlen(module->name) - strlen(".lua")), module->name);
  sk_behaviour_define(L, type, -1, module, true);
}

static SkBehaviour *defined(const SkScript *script, const char *type) {
  SkName name = sk_name_find(script->names, type);
  return name ? sk_map_pointer(&script->code.behaviours, name) : NULL;
}

SkBehaviour *sk_behaviour_needed(lua_State *L, const char *type) {
  SkScript *script = sk_script_of(L);
  SkBehaviour *behaviour = defined(script, type);
  if (behaviour) return behaviour;
  SkModule *module = sk_module_named(L, type);
  if (!script->turn.agent && !script->turn.module && (module->status == SK_MODULE_FAILED || module->invalid)) {
    /* The host is trying again, and may have mended the file without asking for a reload. */
    sk_module_search(script, module, true);
    luaL_unref(L, LUA_REGISTRYINDEX, module->value);
    module->value = LUA_NOREF;
    module->status = SK_MODULE_UNLOADED;
  }
  SkError error;
  if (!sk_module_load(L, module, false, &error)) sk_raise_error(L, &error);
  sk_push_ref(L, module->value);
  module->invalid = true;
  behaviour = sk_behaviour_define(L, type, -1, module, true);
  module->invalid = false;
  lua_pop(L, 1);
  return behaviour;
}

bool sk_behaviour_exists(lua_State *L, const char *type) {
  SkScript *script = sk_script_of(L);
  if (defined(script, type)) return true;
  char file[SK_MAX_PATH];
  if (!sk_module_file_name(type, file)) return false;
  SkModule probe = {.name = file};
  return sk_module_search(script, &probe, false) != NULL;
}
