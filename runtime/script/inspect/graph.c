/* Describing a behaviour: its states, and the transitions between them as far as they can be known. */
#include <ctype.h>

#include "script/inspect/inspect.h"
#include "script/script.h"
#include "script/values/data.h"

typedef struct Graph {
  lua_State *L;
  SkScript *script;
  const SkBehaviour *behaviour;
  SkArena *arena;
  SkTable transitions;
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
    if (seen && seen->type == graph->behaviour->type && seen->to == to && seen->cause == cause &&
        (seen->from == from || !from))
      taken += seen->count;
  }
  SkTable facts = {.arena = graph->arena};
  sk_table_set(&facts, "from", sk_name_value(script, from, graph->arena));
  sk_table_set(&facts, "to", sk_name_value(script, to, graph->arena));
  sk_table_set(&facts, "cause", sk_name_value(script, cause, graph->arena));
  sk_table_set(&facts, "taken", skulk_integer((int64_t)taken));
  sk_table_append(&graph->transitions, sk_table_value(&facts));
}

static bool ends_with_word(const char *start, const char *at, const char *word) {
  while (at > start && isspace((unsigned char)at[-1])) at--;
  size_t length = strlen(word);
  return (size_t)(at - start) >= length && memcmp(at - length, word, length) == 0;
}

/* Finds states' names in a line of code, as strings that follow `return`, `and` or `or` in a return statement. */
static void scan_line(Graph *graph, const char *line, const char *end, SkName from, SkName cause) {
  bool returning = false;
  for (const char *at = line; at < end && !(at[0] == '-' && at[1] == '-'); at++) {
    returning |= strncmp(at, "return", strlen("return")) == 0;
    const char *close = *at == '"' || *at == '\'' ? memchr(at + 1, *at, (size_t)(end - at - 1)) : NULL;
    if (!close) continue;
    bool is_result = returning && (ends_with_word(line, at, "return") || ends_with_word(line, at, " and") ||
                                   ends_with_word(line, at, " or"));
    for (size_t i = 0; is_result && i < graph->behaviour->state_count; i++) {
      SkName state = graph->behaviour->states[i].name;
      const char *name = sk_text_of(graph->script, state);
      if (strlen(name) == (size_t)(close - at - 1) && memcmp(name, at + 1, strlen(name)) == 0)
        add_transition(graph, from, state, cause);
    }
    at = close;
  }
}

static void scan_function(Graph *graph, int reference, SkName from, SkName cause) {
  if (reference == LUA_NOREF) return;
  lua_Debug facts;
  sk_push_ref(graph->L, reference);
  const SkSource *source = lua_getinfo(graph->L, ">S", &facts) && facts.source[0] == '@'
                               ? sk_source(graph->script->sources, facts.source + 1)
                               : NULL;
  if (!source || !source->exists) return;
  const char *line = (const char *)source->text.items, *text_end = line + source->text.count;
  for (int number = 1; line < text_end && number <= facts.lastlinedefined; number++) {
    const char *end = memchr(line, '\n', (size_t)(text_end - line));
    if (!end) end = text_end;
    if (number >= facts.linedefined) scan_line(graph, line, end, from, cause);
    line = end + 1;
  }
}

static void add_known_transitions(Graph *graph, const SkState *state) {
  scan_function(graph, state->run, state->name, graph->script->causes.returned);
  for (const SkHandler *handler = state->handlers; handler < state->handlers + state->handler_count; handler++) {
    if (handler->inherited) continue;
    if (handler->target && handler->target != state)
      add_transition(graph, state->name, handler->target->name, handler->event);
    scan_function(graph, handler->function, state->name, handler->event);
  }
}

static bool is_inherited(const SkState *state, SkName event) {
  for (uint32_t i = 0; i < state->handler_count; i++) {
    if (state->handlers[i].event == event) return state->handlers[i].inherited;
  }
  return false;
}

static skulk_value describe_state(const Graph *graph, const SkState *state) {
  const char *file = graph->behaviour->file;
  int line = graph->behaviour->line;
  if (!sk_function_place(graph->L, state->run, &file, &line)) sk_function_place(graph->L, state->enter, &file, &line);
  SkTable facts = {.arena = graph->arena};
  sk_table_set(&facts, "name", sk_name_value(graph->script, state->name, graph->arena));
  sk_table_set(&facts, "file", sk_value_string(graph->arena, file));
  if (line) sk_table_set(&facts, "line", skulk_integer(line));
  sk_table_set(&facts, "entered", skulk_integer((int64_t)state->tally->entered));
  return sk_table_value(&facts);
}

skulk_value sk_inspect_behaviour(lua_State *L, const char *type, SkArena *arena) {
  SkScript *script = sk_script_of(L);
  const SkBehaviour *behaviour = sk_behaviour_needed(L, type);
  Graph graph = {L, script, behaviour, arena, {.arena = arena}};
  SkTable facts = {.arena = arena}, states = {.arena = arena};
  add_known_transitions(&graph, &behaviour->stateless);
  for (size_t i = 0; i < behaviour->state_count; i++) {
    sk_table_append(&states, describe_state(&graph, &behaviour->states[i]));
    add_known_transitions(&graph, &behaviour->states[i]);
  }
  SK_EACH_ENTRY (entry, script->tallies.transitions) {
    const SkTaken *seen = entry->pointer;
    const SkState *from = seen && seen->type == behaviour->type && sk_behaviour_state(behaviour, seen->to)
                              ? sk_behaviour_state(behaviour, seen->from)
                              : NULL;
    if (from) add_transition(&graph, is_inherited(from, seen->cause) ? 0 : from->name, seen->to, seen->cause);
  }
  sk_table_set(&facts, "name", sk_name_value(script, behaviour->type, arena));
  sk_table_set(&facts, "file", sk_value_string(arena, behaviour->file));
  sk_table_set(&facts, "initial", sk_name_value(script, behaviour->initial->name, arena));
  sk_table_set(&facts, "tags", sk_tags_value(script, behaviour->tags, arena));
  sk_push_ref(L, behaviour->params);
  sk_table_set(&facts, "params", sk_data_export(L, -1, arena, SK_PACK_SHOWN, "params"));
  sk_table_set(&facts, "states", sk_table_value(&states));
  sk_table_set(&facts, "transitions", sk_table_value(&graph.transitions));
  return sk_table_value(&facts);
}
