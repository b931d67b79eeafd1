#include "script/script.h"

void sk_scope_cancel(lua_State *L, SkScope *scope) {
  while (scope->tasks.first) sk_task_doom(sk_script_of(L), scope->tasks.first);
  while (scope->timers.last) sk_timer_free(L, scope->timers.last);
  SK_ASSERT(!scope->awaiting);
}

static void postpone(SkClock *clock, SkAlarm *alarm, int64_t ticks) {
  if (alarm->due) sk_alarm_set(clock, alarm, alarm->due + ticks);
}

void sk_scope_postpone(SkClock *clock, SkScope *scope, int64_t ticks) {
  for (SkTimer *timer = scope->timers.first; timer; timer = timer->next) postpone(clock, &timer->head.alarm, ticks);
  for (SkTask *task = scope->tasks.first; task; task = task->next) postpone(clock, &task->head.alarm, ticks);
}

bool sk_run_is_unfinished(const SkScope *scope) {
  for (const SkTask *task = scope->tasks.first; task; task = task->next) {
    if (task->head.from_run) return true;
  }
  for (const SkTimer *timer = scope->timers.first; timer; timer = timer->next) {
    if (timer->head.from_run) return true;
  }
  return !scope->run_finished;
}
