/* One visit to a state, and all that ends with it. */
#ifndef SK_SCRIPT_RUN_SCOPE_H
#define SK_SCRIPT_RUN_SCOPE_H

#include "script/code/behaviour.h"
#include "script/run/credits.h"
#include "script/run/timers.h"

typedef struct SkScope {
  SkState *state;                       /* null before the actor's script starts */
  uint32_t awaiting;                    /* tasks that wait for an event */
  bool enter_owed, run_owed, exit_owed; /* what it has still to have run */
  bool run_finished;
  bool run_has_acted; /* in this tick, so the `run` that is owed starts in the next */
  SkTaskList tasks;
  SkTimerList timers;
  int64_t since;                /* the tick at which it began */
  struct SkBookmark *bookmarks; /* from a save of format 1 */
  SK_ARRAY(SkCredit) credits;
} SkScope;

/* Dooms its tasks, and frees its timers. */
void sk_scope_cancel(lua_State *L, SkScope *scope);
/* Puts off all its alarms. */
void sk_scope_postpone(SkClock *clock, SkScope *scope, int64_t ticks);
/* Whether anything that `run` began is still going. */
bool sk_run_is_unfinished(const SkScope *scope);

#endif
