/* Reading a behaviour's definition, and keeping the current one of each type. */
#include <ctype.h>
#include <stdio.h>

#include "script/code/sharing.h"
#include "script/values/arguments.h"
#include "script/values/data.h"

enum { MAX_STATES = 1024, MAX_HANDLERS = 1024 };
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

/* Pops a value, and keeps it for as long as the behaviour lasts. */
static int keep(lua_State *L, SkBehaviour *behaviour) {
  if (!lua_toboolean(L, -1)) {
    lua_pop(L, 1);
    return LUA_NOREF;
  }
  if (!SK_RESERVE(behaviour->arena.memory, behaviour->refs, behaviour->refs.count + 1)) sk_check_memory(L);
  int reference = luaL_ref(L, LUA_REGISTRYINDEX);
  return behaviour->refs.items[behaviour->refs.count++] = reference;
}

static void *allocate(lua_State *L, SkBehaviour *behaviour, size_t size) {
  void *block = sk_arena_alloc(&behaviour->arena, size);
  if (!block) sk_raise(L, "out of memory");
  return block;
}

SkState *sk_behaviour_state(const SkBehaviour *behaviour, SkName name) {
  for (size_t i = 0; i < behaviour->state_count; i++) {
    if (behaviour->states[i].name == name) return &behaviour->states[i];
  }
  return NULL;
}

static SkState *state_named(lua_State *L, const SkBehaviour *behaviour, int index, const char *where) {
  SkScript *script = sk_script_of(L);
  SkSuggestion suggestion = {.wrong = sk_check_text(L, index, where)};
  SkState *state = sk_behaviour_state(behaviour, sk_name_find(script->names, suggestion.wrong));
  if (state) return state;
  for (size_t i = 0; i < behaviour->state_count; i++)
    sk_suggestion_offer(&suggestion, sk_text_of(script, behaviour->states[i].name));
  sk_raise(L, "unknown state '%s' in %s%s", suggestion.wrong, where, sk_push_hint(L, &suggestion));
}

static SkTally *tally_for(lua_State *L, SkName type, SkName state) {
  SkScript *script = sk_script_of(L);
  SkKeyed *entry = sk_map_find(&script->tallies.by_state, (uint64_t)type << 32 | state);
  if (entry) return entry->pointer;
  SkTally *tally = sk_arena_alloc(&script->tallies.arena, sizeof *tally);
  entry = tally ? sk_map_put(script->memory, &script->tallies.by_state, (uint64_t)type << 32 | state) : NULL;
  if (!entry) sk_raise(L, "out of memory");
  *tally = (SkTally){.type = type, .state = state};
  return entry->pointer = tally;
}

/* Reads the `on` of the table at `index`, then adds what the definition's own has and this lacks. */
static void read_handlers(lua_State *L, SkBehaviour *behaviour, SkState *state, int index) {
  const SkState *shared = &behaviour->stateless;
  int on = lua_gettop(L) + 1;
  bool any = lua_istable(L, index) && sk_push_field(L, index, "on") != LUA_TNIL;
  if (any) sk_check_type(L, on, LUA_TTABLE, "'on'");
  lua_Integer count = any ? sk_sandbox_push_keys(L, on) : 0;
  if (count > MAX_HANDLERS) sk_raise(L, "'on' may have %d events at most", MAX_HANDLERS);
  uint32_t inherited = shared->handler_count;
  state->handlers = allocate(L, behaviour, ((size_t)count + inherited) * sizeof *state->handlers);
  for (lua_Integer i = 1; i <= count; i++, lua_settop(L, on + 1)) {
    lua_rawgeti(L, on + 1, i);
    SkHandler handler = {sk_check_name(L, on + 2, "each key of 'on'"), LUA_NOREF, NULL, false};
    const char *event = lua_tostring(L, on + 2);
    if (behaviour->rig) sk_check_sensor_event(L, behaviour->rig, event, true);
    lua_pushvalue(L, on + 2);
    int type = lua_rawget(L, on);
    if (type == LUA_TSTRING) {
      handler.target = state_named(L, behaviour, on + 3, "`on`");
    } else if (type == LUA_TFUNCTION || !lua_toboolean(L, -1)) {
      handler.function = keep(L, behaviour);
    } else {
      sk_raise(L, "the event '%s' in `on` must lead to a state's name or a function, not %s", event,
               sk_push_description(L, on + 3));
    }
    state->handlers[state->handler_count++] = handler;
  }
  for (uint32_t i = 0; i < inherited; i++) {
    lua_Integer own = 0;
    while (own < count && state->handlers[own].event != shared->handlers[i].event) own++;
    if (own < count) continue;
    state->handlers[state->handler_count] = shared->handlers[i];
    state->handlers[state->handler_count++].inherited = true;
  }
  lua_settop(L, on - 1);
}

static int function_field(lua_State *L, SkBehaviour *behaviour, int table, const char *key, const char *state) {
  int type = sk_push_field(L, table, key);
  if (type != LUA_TFUNCTION && type != LUA_TNIL) {
    sk_raise(L, "in the state '%s', %s must be a function, not %s", state, key, sk_push_description(L, lua_gettop(L)));
  }
  return keep(L, behaviour);
}

static void read_state(lua_State *L, SkBehaviour *behaviour, SkState *state, int index) {
  const char *name = sk_text_of(sk_script_of(L), state->name);
  if (lua_isfunction(L, index)) {
    lua_pushvalue(L, index);
    state->run = keep(L, behaviour);
  } else if (lua_istable(L, index)) {
    sk_check_keys(L, index, lua_pushfstring(L, "the state \"%s\"", name),
                  (const char *const[]){"run", "enter", "exit", "on", NULL});
    state->enter = function_field(L, behaviour, index, "enter", name);
    state->run = function_field(L, behaviour, index, "run", name);
    state->exit = function_field(L, behaviour, index, "exit", name);
  } else {
    sk_raise(L, "the state '%s' must be a function, or a table of enter, run, exit and on, not %s", name,
             sk_push_description(L, index));
  }
  read_handlers(L, behaviour, state, index);
}

/* Leaves the table of states and the array of their names on the stack. */
static void name_states(lua_State *L, SkBehaviour *behaviour, int definition) {
  if (sk_push_field(L, definition, "states") == LUA_TNIL) {
    lua_pop(L, 1);
    lua_newtable(L);
  }
  int states = lua_gettop(L);
  sk_check_type(L, states, LUA_TTABLE, "'states'");
  lua_Integer count = sk_sandbox_push_keys(L, states);
  if (count > MAX_STATES) sk_raise(L, "'states' may have %d states at most", MAX_STATES);
  behaviour->states = allocate(L, behaviour, (size_t)count * sizeof *behaviour->states);
  lua_newtable(L);
  for (lua_Integer i = 0; i < count; i++) {
    lua_rawgeti(L, states + 1, i + 1);
    SkName name = sk_check_name(L, lua_gettop(L), "each key of 'states'");
    behaviour->states[behaviour->state_count++] =
        (SkState){name, 0, NULL, LUA_NOREF, LUA_NOREF, LUA_NOREF, tally_for(L, behaviour->type, name)};
    lua_pushinteger(L, i);
    lua_rawset(L, -3);
  }
  behaviour->state_numbers = keep(L, behaviour);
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
  int reference = empty && !always ? LUA_NOREF : keep(L, behaviour);
  lua_settop(L, index - 2);
  return reference;
}

static void read_rig_parts(lua_State *L, SkBehaviour *behaviour, int definition) {
  behaviour->rig_varies = sk_push_field(L, definition, "body") == LUA_TFUNCTION;
  behaviour->body = keep(L, behaviour);
  behaviour->rig_varies |= sk_push_field(L, definition, "sensors") == LUA_TFUNCTION;
  behaviour->sensors = keep(L, behaviour);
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

/* As it is now, whatever a script does to its table later. */
static void keep_definition(lua_State *L, SkBehaviour *behaviour) {
  static const char *const keys[] = {"tags", "body", "sensors", "initial", "states", "on"};
  lua_newtable(L);
  int copies = lua_gettop(L);
  lua_createtable(L, 0, SK_COUNT_OF(keys) + 2);
  for (size_t i = 0; i < SK_COUNT_OF(keys); i++) {
    sk_push_field(L, 1, keys[i]);
    copy_tables(L, copies, DEEPEST_PART);
    lua_setfield(L, -2, keys[i]);
  }
  sk_push_ref(L, behaviour->params);
  lua_setfield(L, -2, "params");
  sk_push_ref(L, behaviour->mem);
  lua_setfield(L, -2, "mem");
  behaviour->definition = keep(L, behaviour);
  lua_pop(L, 1);
}

static int read_definition(lua_State *L) {
  SkBehaviour *behaviour = lua_touserdata(L, 2);
  if (!lua_istable(L, 1)) {
    sk_raise(L, "a behaviour must be a table, not %s%s", sk_push_description(L, 1),
             behaviour->is_file ? "; end the file with return { ... }" : "");
  }
  sk_check_keys(L, 1, "the definition",
                (const char *const[]){"params", "mem", "tags", "body", "sensors", "initial", "states", "on", NULL});
  behaviour->params = data_field(L, behaviour, 1, "params", true);
  behaviour->mem = data_field(L, behaviour, 1, "mem", false);
  sk_push_field(L, 1, "tags");
  behaviour->tags = sk_check_tags(L, -1, "'tags'", NULL);
  name_states(L, behaviour, 1);
  int states = lua_gettop(L) - 1;
  read_rig_parts(L, behaviour, 1);

  behaviour->stateless = (SkState){0, 0, NULL, LUA_NOREF, LUA_NOREF, LUA_NOREF, tally_for(L, behaviour->type, 0)};
  read_handlers(L, behaviour, &behaviour->stateless, 1);
  for (size_t i = 0; i < behaviour->state_count; i++, lua_settop(L, states + 1)) {
    sk_sandbox_charge(L, SK_COST_TASK + (int64_t)behaviour->stateless.handler_count * SK_COST_SMALL);
    lua_rawgeti(L, states + 1, (lua_Integer)i + 1);
    lua_rawget(L, states);
    read_state(L, behaviour, &behaviour->states[i], states + 2);
  }
  if (sk_push_field(L, 1, "initial") != LUA_TNIL) {
    behaviour->initial = state_named(L, behaviour, lua_gettop(L), "`initial`");
  } else if (behaviour->state_count) {
    sk_raise(L, "there are 'states' but no `initial`; add the one to start in, such as initial = \"%s\"",
             sk_text_of(sk_script_of(L), behaviour->states[0].name));
  } else {
    behaviour->initial = &behaviour->stateless;
  }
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

void sk_drop_staged(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SK_EACH (SkBehaviour *, behaviour, script->code.staged) sk_behaviour_release(script, L, *behaviour);
  script->code.staged.count = 0;
}

/* Reading a definition can raise, so a behaviour is made in `staged`, which frees what is left there. */
static SkBehaviour *stage(lua_State *L, int index, const SkBehaviour *facts) {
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
  SkBehaviour *behaviour = stage(L, index, facts);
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
  sk_push_ref(L, behaviour->definition);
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
  SkBehaviour *behaviour = stage(L, index, &facts);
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
