/* An actor's stack of scopes. A scope is one visit to a state, with all that ends with it. */
#ifndef SK_SCRIPT_RUN_SCOPE_H
#define SK_SCRIPT_RUN_SCOPE_H

#include "script/code/behaviour.h"
#include "script/run/credits.h"
#include "script/run/timers.h"

/* Its place in the stack is its level. Each state lies above its parent, and an interruption above what it suspends,
 * so the top one is the actor's state, and the others that are not suspended are its parents. */
typedef struct SkScope {
  SkState *state;
  bool enter_owed, run_owed, exit_owed; /* what it has still to have run */
  bool run_finished;
  bool run_has_acted;         /* in this tick, so the `run` that is owed starts in the next */
  bool loses_place, restarts; /* to the edit that is being taken; and whether its `run` will begin again */
  uint16_t suspended_by;      /* the level of the interruption; 0 if it is not suspended */
  int arg;                    /* a registry reference, above level 0. That one's is the actor's SK_VALUE_ARG */
  int64_t since;              /* the tick at which it began */
  SkParkedMove *parked;       /* the movement that it had commanded when it was suspended; or null */
  SK_ARRAY(SkCredit) credits;
} SkScope;

enum { SK_NO_LEVEL = -1, SK_ANY_LEVEL = UINT16_MAX };

/* Adds a scope, with the argument that it pops. Null with no memory. */
SkScope *sk_scope_push(lua_State *L, SkAgent *agent, SkState *state);
/* `L` is null when the whole script is being freed. */
void sk_scope_pop(SkScript *script, lua_State *L, SkAgent *agent);
void sk_scope_push_arg(lua_State *L, const SkAgent *agent, int level);
/* The level of the running code, if that is the actor's, and otherwise the top. */
int sk_level_seen(lua_State *L, const SkAgent *agent);
/* The level of the scope that is in `state`; or SK_NO_LEVEL. */
int sk_level_of(const SkAgent *agent, const SkState *state);
/* The level at which the interruption that holds `level` begins; or SK_NO_LEVEL. */
int sk_interruption_of(const SkAgent *agent, int level);

/* Dooms the tasks, and frees the timers, of the scopes from `lowest` to `highest`. */
void sk_scopes_cancel(lua_State *L, SkAgent *agent, int lowest, int highest);
/* Holds its waits, timers and movement until sk_scope_resume(). */
void sk_scope_suspend(SkScript *script, SkAgent *agent, int level, int by);
void sk_scope_resume(lua_State *L, SkAgent *agent, int level);
/* Whether anything that its `run` began is still going. */
bool sk_run_is_unfinished(const SkAgent *agent, int level);
/* Whether the stack is one that the machine could have made. */
bool sk_scopes_are_sound(const SkAgent *agent);

#endif
