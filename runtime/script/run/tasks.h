/* Coroutines: making, resuming, cancelling and closing them. */
#ifndef SK_SCRIPT_RUN_TASKS_H
#define SK_SCRIPT_RUN_TASKS_H

#include "script/run/hoards.h"
#include "script/run/waits.h"

/* The first bytes of a task or a timer: what an alarm or a handle leads to. Its memory stays an activity for as long as
 * the stage lasts, so a stale pointer can be checked against `serial`. */
typedef struct SkActivity {
  SkAlarm alarm;
  SkAgent *agent;
  uint64_t serial; /* 0 once freed */
  uint16_t level;  /* of its scope, if it has one */
  bool is_timer : 1;
  bool from_run : 1; /* `run` started it, or started what did */
  bool shared : 1;   /* the same for a function in the definition's own `on`, whose names are not its state's */
  bool suspended : 1;
  bool held : 1; /* its alarm is not set for now */
  /* In ticks of the actor's time: all that it has to go if it is held, and otherwise the little by which its alarm is
   * early. A task's next wait goes on from that. */
  double left;
} SkActivity;

typedef enum SkTaskKind {
  SK_TASK_RUN,
  SK_TASK_STARTED,
  SK_TASK_BRANCH, /* of a race or an all */
  SK_TASK_HANDLER,
  SK_TASK_CALLBACK, /* of a state's timer */
  SK_TASK_ENTER,
  SK_TASK_EXIT
} SkTaskKind;

typedef struct SkThread {
  lua_State *L;
  int anchor;
} SkThread;

struct SkTask {
  SkActivity head;
  SkThread thread;
  uint8_t kind; /* SkTaskKind */
  bool doomed;  /* cancelled, and not yet closed */
  int values;   /* on its stack, to be resumed with */
  SkWait wait;
  int branch;   /* which of its parent's it is, from 1 */
  SkName cause; /* a handler's event */
  SkTask *next, *previous, *parent, *next_doomed;
};

typedef struct SkTaskList {
  SkTask *first, *last;
  uint32_t count;
} SkTaskList;

typedef struct SkReady {
  SkTask *task;
  uint64_t serial;
} SkReady;

/* All the tasks and timers of a stage. */
typedef struct SkScheduler {
  SkPool pool; /* a task can then take the place of the timer that starts it */
  size_t task_count, timer_count;
  uint64_t last_serial, resumes;
  uint32_t last_handle;
  SK_ARRAY(SkThread) spare_threads;
  SK_ARRAY(SkReady) ready;
  size_t next_ready;
  SK_ARRAY(SkAgent *) unsettled;
  SkBits listened;     /* every name that an `on` or an `await` has had */
  size_t list_awaits;  /* tasks that await several events, whose names are not among those */
  SkMap named_timers;  /* by the actor's id and the name */
  SkMap actions;       /* the waiting task, by the action's id */
  SkMap strikes;       /* the striking tasks, by serial */
  SkKeyedList landing; /* within a tick: those of them that are live, in order */
  SkHoard hoards[SK_HOARD_KINDS];
} SkScheduler;

void sk_scheduler_free(SkScript *script);

void sk_listen_for(SkScript *script, SkName event);
/* False only if no actor could hear it. */
static inline bool sk_may_be_heard(const SkScheduler *scheduler, SkName event) {
  return scheduler->list_awaits ||
         (event / 64 < scheduler->listened.count && sk_bits_have(&scheduler->listened, event));
}

/* Room for a task or a timer, zeroed but for its head. It belongs where the actor's running task does, if there is one.
 */
void *sk_activity_take(lua_State *L, SkAgent *agent);
void sk_activity_give(SkScheduler *scheduler, SkActivity *activity);

/* A task whose function and `arg_count` arguments are popped from the stack. */
SkTask *sk_task_new(lua_State *L, SkAgent *agent, SkTaskKind kind, int arg_count);
/* Runs it until it sleeps or ends. */
void sk_task_resume(lua_State *L, SkTask *task);
/* Runs it in this turn, once the running task sleeps. */
void sk_task_make_ready(SkScript *script, SkTask *task);
/* Runs it `ticks` from now, not counting a pause, with the top `count` values of `L`. */
void sk_task_wake_later(lua_State *L, SkTask *task, int count, int64_t ticks);
/* Begins a wait. The caller sets the task's alarm, if the wait has an end. */
void sk_task_wait(SkScript *script, SkTask *task, SkWait wait);
void sk_task_stop_waiting(SkScript *script, SkTask *task);
/* Cancels it and its branches. They are closed by sk_task_close(), later, so that closing never nests. */
void sk_task_doom(SkScript *script, SkTask *task);
void sk_task_doom_branches(SkScript *script, SkTask *parent);
void sk_task_close(lua_State *L, SkAgent *agent);
/* For a binding to return when the running task has been doomed: it never goes on. */
int sk_task_unwind(lua_State *L);

#endif
