/* Alarms that have no coroutine. */
#ifndef SK_SCRIPT_RUN_TIMERS_H
#define SK_SCRIPT_RUN_TIMERS_H

#include "script/run/tasks.h"

typedef enum SkTimerKind {
  SK_TIMER_STATE, /* `after` and `every`. This kind belongs to a scope, and the rest to the actor. */
  SK_TIMER_NAMED,
  SK_TIMER_BIRTH,
  SK_TIMER_UNPAUSE
} SkTimerKind;

struct SkTimer {
  SkActivity head;
  SkTimerKind kind;
  SkName name;  /* a named one's event, "timer.NAME" */
  int function; /* a state's: a registry reference; otherwise LUA_NOREF */
  int32_t carry;
  SkDuration period; /* of no ticks if it rings once */
  SkTimer *next, *previous;
};

typedef struct SkTimerList {
  SkTimer *first, *last;
  uint32_t count;
} SkTimerList;

SkTimer *sk_timer_new(lua_State *L, SkAgent *agent, SkTimerKind kind, int64_t due);
void sk_timer_free(lua_State *L, SkTimer *timer);
/* Does what it is for. Call it in the actor's turn. */
void sk_timer_ring(lua_State *L, SkTimer *timer);
/* Raises if the actor may have no more. */
void sk_check_room_for_timer(lua_State *L, const SkAgent *agent);

/* Null if it is not set. */
SkTimer *sk_named_timer(const SkScript *script, const SkAgent *agent, SkName event);
void sk_set_named_timer(lua_State *L, SkAgent *agent, SkName event, int64_t due);
/* Stops the actor's time, and its body, for so many ticks, of which `first` is the first. */
void sk_agent_pause(lua_State *L, SkAgent *agent, int64_t first, int64_t ticks);

#endif
