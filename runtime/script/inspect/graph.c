/* Describing a behaviour: its states, and the transitions between them as far as they can be known. */
#include "script/code/variants.h"
#include "script/inspect/inspect.h"
#include "script/inspect/returns.h"
#include "script/script.h"
#include "script/values/data.h"

typedef struct Graph {
  lua_State *L;
  SkScript *script;
  const SkBehaviour *behaviour;
  SkArena *arena;
  SkTable transitions;
  SkReturnReader reader;
  SkRole role; /* whose function is being read */
  SkName cause;
} Graph;

static bool has_text(const skulk_value *table, const char *key, const char *text) {
  return strcmp(skulk_to_string(skulk_field(table, key), ""), text ? text : "") == 0;
}

static void add_transition(Graph *graph, SkName from, SkName to, SkName cause) {
  const SkScript *script = graph->script;
  uint64_t taken = 0;
  for (size_t i = 0; i < graph->transitions.count; i++) {
    const skulk_value *known = &graph->transitions.entries[i].value;
    if (has_text(known, "from", sk_text_of(script, from)) && has_text(known, "to", sk_text_of(script, to)) &&
        has_text(known, "cause", sk_text_of(script, cause)))
      return;
  }
  SK_EACH_ENTRY (entry, script->tallies.transitions) {
    const SkTaken *seen = entry->pointer;
    if (seen && seen->type == graph->behaviour->type && seen->to == to && seen->cause == cause && seen->from == from)
      taken += seen->count;
  }
  SkTable facts = {.arena = graph->arena};
  sk_table_set(&facts, "from", sk_name_value(script, from, graph->arena));
  sk_table_set(&facts, "to", sk_name_value(script, to, graph->arena));
  sk_table_set(&facts, "cause", sk_name_value(script, cause, graph->arena));
  sk_table_set(&facts, "taken", skulk_integer((int64_t)taken));
  sk_table_append(&graph->transitions, sk_table_value(&facts));
}

static void add_returned(void *user, bool later) {
  Graph *graph = user;
  const SkState *from = graph->role.state, *to = sk_state_find(graph->L, graph->behaviour, from, lua_gettop(graph->L));
  if (to) add_transition(graph, from ? from->name : 0, to->name, later ? graph->script->causes.returned : graph->cause);
}

static void scan_role(Graph *graph, SkRole role, SkName cause) {
  lua_State *L = graph->L;
  const char *path = role.state && !role.is_event ? sk_text_of(graph->script, role.state->name) : "";
  const char *dot = strrchr(path, '.');
  graph->role = role;
  graph->cause = cause;
  int first = lua_gettop(L) + 1, count = sk_push_role_values(L, graph->behaviour, role), at = first;
  while (at < first + count && lua_isfunction(L, at) &&
         sk_read_returns(&graph->reader, at, role.key, dot ? dot + 1 : path))
    at++;
  if (at < first + count && lua_type(L, at) == LUA_TSTRING) {
    lua_settop(L, at); /* it inherits an entry that is a name */
    add_returned(graph, false);
  }
  lua_settop(L, first - 1);
}

static void add_known_transitions(Graph *graph, const SkState *state) {
  const SkState *owner = state->name ? state : NULL;
  if (owner) scan_role(graph, (SkRole){owner, "run", false}, graph->script->causes.returned);
  for (uint32_t i = 0; i < state->handler_count; i++) {
    const SkHandler *handler = &state->handlers[i];
    if (handler->target && handler->target != state)
      add_transition(graph, state->name, handler->target->name, handler->event);
    if (handler->function != LUA_NOREF)
      scan_role(graph, (SkRole){owner, sk_text_of(graph->script, handler->event), true}, handler->event);
  }
}

static skulk_value describe_state(const Graph *graph, const SkState *state) {
  const char *file = graph->behaviour->file;
  int line = graph->behaviour->line;
  if (!sk_function_place(graph->L, state->run, &file, &line)) sk_function_place(graph->L, state->enter, &file, &line);
  SkTable facts = {.arena = graph->arena};
  sk_table_set(&facts, "name", sk_name_value(graph->script, state->name, graph->arena));
  sk_table_set(&facts, "file", sk_value_string(graph->arena, file));
  if (line) sk_table_set(&facts, "line", skulk_integer(line));
  if (state->parent) sk_table_set(&facts, "parent", sk_name_value(graph->script, state->parent->name, graph->arena));
  if (state->initial) sk_table_set(&facts, "initial", sk_name_value(graph->script, state->initial->name, graph->arena));
  if (state->interrupts) sk_table_set(&facts, "interrupts", skulk_boolean(true));
  sk_table_set(&facts, "entered", skulk_integer((int64_t)state->tally->entered));
  return sk_table_value(&facts);
}

skulk_value sk_inspect_behaviour(lua_State *L, const char *type, SkArena *arena) {
  SkScript *script = sk_script_of(L);
  const SkBehaviour *behaviour = sk_behaviour_needed(L, type);
  Graph graph = {L,
                 script,
                 behaviour,
                 arena,
                 .transitions = {.arena = arena},
                 .reader = {L, arena, &graph, .found = add_returned}};
  SkTable facts = {.arena = arena}, states = {.arena = arena};
  add_known_transitions(&graph, &behaviour->stateless);
  for (size_t i = 0; i < behaviour->state_count; i++) {
    sk_table_append(&states, describe_state(&graph, &behaviour->states[i]));
    add_known_transitions(&graph, &behaviour->states[i]);
  }
  SK_EACH_ENTRY (entry, script->tallies.transitions) {
    const SkTaken *seen = entry->pointer;
    if (seen && seen->type == behaviour->type && sk_behaviour_state(behaviour, seen->to) &&
        (!seen->from || sk_behaviour_state(behaviour, seen->from)))
      add_transition(&graph, seen->from, seen->to, seen->cause);
  }
  sk_table_set(&facts, "name", sk_name_value(script, behaviour->type, arena));
  sk_table_set(&facts, "file", sk_value_string(arena, behaviour->file));
  sk_table_set(&facts, "initial", sk_name_value(script, behaviour->initial->name, arena));
  if (behaviour->base) sk_table_set(&facts, "extends", sk_name_value(script, behaviour->base, arena));
  sk_table_set(&facts, "tags", sk_tags_value(script, behaviour->tags, arena));
  sk_push_ref(L, behaviour->params);
  sk_table_set(&facts, "params", sk_data_export(L, -1, arena, SK_PACK_SHOWN, "params"));
  sk_table_set(&facts, "states", sk_table_value(&states));
  sk_table_set(&facts, "transitions", sk_table_value(&graph.transitions));
  return sk_table_value(&facts);
}
