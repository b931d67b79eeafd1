/* Whether a breakpoint names a state that there is. A type may be loaded at any time, so one that does not is kept. */
#include <stdio.h>

#include "base/text.h"
#include "debug/debugger.h"
#include "script/script.h"

/* Each state of the loaded types is offered to `suggestion`, if that is not null. An owner that is no type is taken for
 * the name of an actor. */
static bool has_state(const SkScript *script, const char *name, SkSuggestion *suggestion) {
  const char *colon = strrchr(name, ':'), *state = colon ? colon + 1 : name;
  char owner[SK_MAX_PATH];
  (void)snprintf(owner, sizeof owner, "%.*s", (int)(colon ? colon - name : 0), name);
  const SkBehaviour *only = sk_map_pointer(&script->code.behaviours, sk_name_find(script->names, owner));
  if (suggestion) suggestion->wrong = state;
  SK_EACH_ENTRY (entry, script->code.behaviours) {
    const SkBehaviour *behaviour = entry->pointer;
    for (size_t i = 0; (!only || behaviour == only) && i < behaviour->state_count; i++) {
      const char *path = sk_text_of(script, behaviour->states[i].name);
      if (sk_path_has_part(path, state)) return true;
      if (suggestion) sk_suggestion_offer(suggestion, path);
    }
  }
  return false;
}

static bool is_unknown(const skulk_debugger *debugger, const SkBreakpoint *breakpoint) {
  return breakpoint->state && debugger->world && sk_debugged(debugger)->code.behaviours.count &&
         !has_state(sk_debugged(debugger), breakpoint->state, NULL);
}

void sk_states_check(skulk_debugger *debugger, bool tells) {
  SK_EACH (SkBreakpoint, breakpoint, debugger->breakpoints.states) {
    if (breakpoint->is_unknown == is_unknown(debugger, breakpoint)) continue;
    breakpoint->is_unknown = !breakpoint->is_unknown;
    if (tells) sk_tell_of_breakpoint(debugger, breakpoint);
  }
}

void sk_states_explain(const skulk_debugger *debugger, const SkBreakpoint *breakpoint, SkBuffer *text) {
  SkSuggestion suggestion = {0};
  if (debugger->world) has_state(sk_debugged(debugger), breakpoint->state, &suggestion);
  sk_print(text, "No type that has been loaded has this state.");
  if (suggestion.best && sk_suggestion_is_close(&suggestion)) sk_print(text, " Did you mean %s?", suggestion.best);
}
