#include "script/values/arguments.h"

static SkTimerList *list_of(const SkTimer *timer) {
  return timer->kind == SK_TIMER_STATE ? &timer->head.agent->scope.timers : &timer->head.agent->timers;
}

static uint64_t key_of(const SkAgent *agent, SkName event) { return (uint64_t)agent->actor.id << 32 | event; }

SkTimer *sk_timer_new(lua_State *L, SkAgent *agent, SkTimerKind kind, int64_t due) {
  SkScript *script = sk_script_of(L);
  SkTimer *timer = sk_activity_take(L, &script->scheduler.timer_pool, agent);
  timer->head.is_timer = true;
  timer->kind = kind;
  timer->function = LUA_NOREF;
  sk_alarm_set(&script->sim->clock, &timer->head.alarm, due);
  SkTimerList *list = list_of(timer);
  timer->previous = list->last;
  *(list->last ? &list->last->next : &list->first) = timer;
  list->last = timer;
  list->count++;
  script->scheduler.timer_count++;
  return timer;
}

void sk_timer_free(lua_State *L, SkTimer *timer) {
  SkScheduler *scheduler = &sk_script_of(L)->scheduler;
  if (timer->kind == SK_TIMER_NAMED) sk_map_remove(&scheduler->named_timers, key_of(timer->head.agent, timer->name));
  luaL_unref(L, LUA_REGISTRYINDEX, timer->function);
  SkTimerList *list = list_of(timer);
  *(timer->previous ? &timer->previous->next : &list->first) = timer->next;
  *(timer->next ? &timer->next->previous : &list->last) = timer->previous;
  list->count--;
  scheduler->timer_count--;
  sk_activity_give(&scheduler->timer_pool, &timer->head);
}

void sk_check_room_for_timer(lua_State *L, const SkAgent *agent) {
  uint32_t limit = sk_script_of(L)->sim->options->max_timers;
  if (agent->timers.count + agent->scope.timers.count >= limit)
    sk_raise(L, "too many timers: this actor has %u pending (the limit is max_timers)", limit);
  sk_sandbox_charge(L, SK_COST_SMALL);
}

static void ring_state_timer(lua_State *L, SkTimer *timer) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = timer->head.agent;
  if (agent->scope.tasks.count >= script->sim->options->max_tasks) {
    sk_fault_at(L, agent, timer->function, NULL,
                "too many tasks: this timer's function has %u runs that have not finished (the limit is max_tasks)",
                agent->scope.tasks.count);
    return;
  }
  sk_push_ref(L, timer->function);
  sk_agent_push(L, agent);
  SkTask *task = sk_task_new(L, agent, SK_TASK_CALLBACK, 1);
  task->head.from_run = timer->head.from_run;
  if (timer->period.ticks) {
    sk_alarm_set(&script->sim->clock, &timer->head.alarm,
                 sk_now(script) + sk_duration_take(timer->period, &timer->carry));
  } else {
    sk_timer_free(L, timer);
  }
  sk_task_resume(L, task);
}

static void ring_actor_timer(lua_State *L, SkTimer *timer) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = timer->head.agent;
  if (timer->kind == SK_TIMER_NAMED && agent->actor.faulted) {
    sk_alarm_set(&script->sim->clock, &timer->head.alarm, sk_now(script) + 1); /* it rings once the actor revives */
    return;
  }
  if (timer->kind == SK_TIMER_NAMED) {
    sk_events_raise(script->sim, (SkEvent){.target = &agent->actor, .name = timer->name, .kind = SK_EVENT_TIMER});
  } else if (timer->kind == SK_TIMER_UNPAUSE) {
    sk_body_set_flag(&script->sim->physics, agent->actor.body, SK_BODY_FROZEN, false);
  } else {
    lua_pushnil(L);
    sk_request_state(L, agent, agent->behaviour->initial, script->causes.spawn);
  }
  sk_timer_free(L, timer);
}

void sk_timer_ring(lua_State *L, SkTimer *timer) {
  (timer->kind == SK_TIMER_STATE ? ring_state_timer : ring_actor_timer)(L, timer);
}

SkTimer *sk_named_timer(const SkScript *script, const SkAgent *agent, SkName event) {
  return sk_map_pointer(&script->scheduler.named_timers, key_of(agent, event));
}

void sk_set_named_timer(lua_State *L, SkAgent *agent, SkName event, int64_t due) {
  SkScript *script = sk_script_of(L);
  SkTimer *timer = sk_named_timer(script, agent, event);
  if (timer) sk_timer_free(L, timer);
  sk_check_room_for_timer(L, agent);
  timer = sk_timer_new(L, agent, SK_TIMER_NAMED, due);
  timer->name = event;
  SkKeyed *entry = sk_map_put(script->memory, &script->scheduler.named_timers, key_of(agent, event));
  if (entry) entry->pointer = timer;
}

void sk_agent_pause(lua_State *L, SkAgent *agent, int64_t first, int64_t ticks) {
  SkScript *script = sk_script_of(L);
  SkClock *clock = &script->sim->clock;
  int64_t until = first + ticks,
          longer = until - (agent->actor.paused_until > first ? agent->actor.paused_until : first);
  if (longer <= 0) return;
  sk_sandbox_charge(L, (int64_t)agent->scope.tasks.count + agent->scope.timers.count + agent->timers.count);
  sk_scope_postpone(clock, &agent->scope, longer);
  SkTimer *unpause = agent->timers.first;
  while (unpause && unpause->kind != SK_TIMER_UNPAUSE) unpause = unpause->next;
  if (unpause) {
    sk_alarm_set(clock, &unpause->head.alarm, until);
  } else {
    sk_timer_new(L, agent, SK_TIMER_UNPAUSE, until);
  }
  agent->actor.paused_until = until;
  sk_body_set_flag(&script->sim->physics, agent->actor.body, SK_BODY_FROZEN, true);
}
