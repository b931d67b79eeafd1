#include "script/run/alarms.h"
#include "script/values/arguments.h"

static SkTimerList *list_of(const SkTimer *timer) {
  return timer->kind == SK_TIMER_STATE ? &timer->head.agent->state_timers : &timer->head.agent->timers;
}

static uint64_t key_of(const SkAgent *agent, SkName event) { return (uint64_t)agent->actor.id << 32 | event; }

SkTimer *sk_timer_new(lua_State *L, SkAgent *agent, SkTimerKind kind, int64_t due) {
  SkScript *script = sk_script_of(L);
  SkTimer *timer = sk_activity_take(L, agent);
  timer->head.is_timer = true;
  timer->kind = kind;
  timer->value = LUA_NOREF;
  if (kind != SK_TIMER_STATE) timer->head.level = timer->head.shared = 0;
  if (due) sk_alarm_set(&script->sim->clock, &timer->head.alarm, due);
  SkTimerList *list = list_of(timer);
  timer->previous = list->last;
  *(list->last ? &list->last->next : &list->first) = timer;
  list->last = timer;
  if (list->count++ >= SK_FEW_HELD) script->scheduler.hoards[SK_HOARD_TIMERS].excess++;
  script->scheduler.timer_count++;
  return timer;
}

void sk_timer_free(lua_State *L, SkTimer *timer) {
  SkScheduler *scheduler = &sk_script_of(L)->scheduler;
  if (timer->kind == SK_TIMER_NAMED) sk_map_remove(&scheduler->named_timers, key_of(timer->head.agent, timer->name));
  luaL_unref(L, LUA_REGISTRYINDEX, timer->value);
  SkTimerList *list = list_of(timer);
  *(timer->previous ? &timer->previous->next : &list->first) = timer->next;
  *(timer->next ? &timer->next->previous : &list->last) = timer->previous;
  if (--list->count >= SK_FEW_HELD) scheduler->hoards[SK_HOARD_TIMERS].excess--;
  scheduler->timer_count--;
  sk_activity_give(scheduler, &timer->head);
}

void sk_check_room_for_timer(lua_State *L, const SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  uint32_t limit = script->sim->options->max_timers, held = agent->timers.count + agent->state_timers.count;
  if (held >= limit) {
    sk_runaways_note_refusal(script, 0);
    sk_raise(L, "too many timers: this actor has %u pending (the limit is max_timers)", limit);
  }
  const char *refusal = sk_hoard_refusal(L, SK_HOARD_TIMERS, held, 1);
  if (refusal) sk_raise(L, "%s", refusal);
  sk_sandbox_charge(L, SK_COST_SMALL);
}

static void ring_state_timer(lua_State *L, SkTimer *timer) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = timer->head.agent;
  if (agent->tasks.count >= script->sim->options->max_tasks) {
    sk_fault_at(L, agent, timer->value, NULL,
                "too many tasks: this timer's function has %u runs that have not finished (the limit is max_tasks)",
                agent->tasks.count);
    return;
  }
  const char *refusal = sk_hoard_refusal(L, SK_HOARD_TASKS, agent->tasks.count, 1);
  if (refusal) {
    sk_fault_at(L, agent, timer->value, NULL, "%s", refusal);
    return;
  }
  sk_push_ref(L, timer->value);
  sk_agent_push(L, agent);
  SkTask *task = sk_task_new(L, agent, SK_TASK_CALLBACK, 1);
  task->head.level = timer->head.level;
  task->head.from_run = timer->head.from_run;
  task->head.shared = timer->head.shared;
  if (timer->period.ticks) {
    sk_activity_wait(script, &timer->head, timer->period, 0);
  } else {
    sk_timer_free(L, timer);
  }
  sk_task_resume(L, task);
}

static void ring_entry(lua_State *L, SkAgent *agent, const SkTimer *timer) {
  const SkScript *script = sk_script_of(L);
  /* An edit may have taken the state away. */
  SkState *state = timer->name ? sk_behaviour_state(agent->behaviour, timer->name) : NULL;
  if (agent->depth && (!state || agent->actor.faulted)) return;
  sk_push_ref(L, state ? timer->value : LUA_REFNIL);
  sk_request_state(L, agent, state ? state : agent->behaviour->initial,
                   agent->depth ? script->causes.set_state : script->causes.spawn);
}

static void ring_actor_timer(lua_State *L, SkTimer *timer) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = timer->head.agent;
  SkTimerKind kind = timer->kind;
  if (kind == SK_TIMER_NAMED && agent->actor.faulted) {
    sk_alarm_set(&script->sim->clock, &timer->head.alarm, sk_now(script) + 1); /* it rings once the actor revives */
    return;
  }
  if (kind == SK_TIMER_NAMED)
    sk_events_raise(script->sim, (SkEvent){.target = &agent->actor, .name = timer->name, .kind = SK_EVENT_TIMER});
  if (kind == SK_TIMER_ENTRY) ring_entry(L, agent, timer);
  sk_timer_free(L, timer);
  if (kind == SK_TIMER_UNPAUSE) sk_actor_update_freeze(script->sim, &agent->actor);
  if (kind == SK_TIMER_FACTOR) sk_agent_rescale(script, agent);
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

void sk_schedule_entry(lua_State *L, SkAgent *agent, SkName state) {
  SkTimer *timer = agent->timers.first;
  while (timer && timer->kind != SK_TIMER_ENTRY) timer = timer->next;
  if (!timer) timer = sk_timer_new(L, agent, SK_TIMER_ENTRY, sk_now(sk_script_of(L)) + 1);
  int earlier = timer->value;
  timer->value = luaL_ref(L, LUA_REGISTRYINDEX);
  timer->name = state;
  luaL_unref(L, LUA_REGISTRYINDEX, earlier);
}
