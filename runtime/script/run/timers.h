/* Alarms that have no coroutine. */
#ifndef SK_SCRIPT_RUN_TIMERS_H
#define SK_SCRIPT_RUN_TIMERS_H

#include "script/run/tasks.h"

typedef enum SkTimerKind {
  SK_TIMER_STATE, /* `after` and `every`. This kind belongs to a scope, and the rest to the actor. */
  SK_TIMER_NAMED,
  SK_TIMER_ENTRY, /* into a state: the first, or one that it is put in */
  SK_TIMER_UNPAUSE,
  SK_TIMER_FACTOR /* of its time scale. One that lasts for ever has no alarm */
} SkTimerKind;

struct SkTimer {
  SkActivity head;
  SkTimerKind kind;
  SkName name; /* a named one's event, "timer.NAME"; an entry's state, or 0 for `initial`; a factor's name */
  int value;   /* a registry reference to a state timer's function, or an entry's argument; otherwise LUA_NOREF */
  union {
    SkDuration period; /* of no ticks if it rings once */
    double factor;
  };
  SkTimer *next, *previous;
};

typedef struct SkTimerList {
  SkTimer *first, *last;
  uint32_t count;
} SkTimerList;

/* With a `due` of 0, its alarm is not set. */
SkTimer *sk_timer_new(lua_State *L, SkAgent *agent, SkTimerKind kind, int64_t due);
void sk_timer_free(lua_State *L, SkTimer *timer);
/* Does what it is for. Call it in the actor's turn. */
void sk_timer_ring(lua_State *L, SkTimer *timer);
/* Raises if the actor may have no more. */
void sk_check_room_for_timer(lua_State *L, const SkAgent *agent);

/* Null if it is not set. */
SkTimer *sk_named_timer(const SkScript *script, const SkAgent *agent, SkName event);
void sk_set_named_timer(lua_State *L, SkAgent *agent, SkName event, int64_t due);
/* Puts the actor in a state in the next tick, with the argument that it pops. */
void sk_schedule_entry(lua_State *L, SkAgent *agent, SkName state);

#endif
