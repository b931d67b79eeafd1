#include "script/run/dispatch.h"
#include "script/run/kept.h"
#include "script/run/shots.h"
#include "script/run/strikes.h"
#include "script/script.h"
#include "script/values/data.h"

enum { FAR_AHEAD = 8, AGENT_HEADER_BYTES = 96, LEAST_SPARE_THREADS = 256, THREADS_FREED_PER_TICK = 64 };

/* An actor's alarms in one tick share a budget, and so do its events. Each adds a little, so that a great many small
 * ones are no runaway. */
enum { WORK_PER_WAKE = 200, BYTES_PER_WAKE = 2048 };

typedef struct Purse {
  const SkAgent *owner;
  SkBudget left;
} Purse;

static void begin_turn(SkScript *script, SkAgent *agent, const Purse *purse) {
  sk_turn_begin(script, agent);
  if (agent != purse->owner) return;
  SkBudget *budget = &script->sandbox.budget;
  if (purse->left.work < budget->work - WORK_PER_WAKE) budget->work = purse->left.work + WORK_PER_WAKE;
  if (purse->left.bytes < budget->bytes - BYTES_PER_WAKE) budget->bytes = purse->left.bytes + BYTES_PER_WAKE;
}

static void end_turn(lua_State *L, const SkAgent *agent, Purse *purse) {
  *purse = (Purse){agent, sk_script_of(L)->sandbox.budget};
  sk_turn_end(L);
}

static void ring_task(lua_State *L, SkTask *task) {
  const SkWaitClass *class = &sk_wait_classes[task->wait.kind];
  if (class->expire) {
    int count = class->expire(L, task);
    if (count == SK_NOT_YET) return;
    lua_xmove(L, task->thread.L, task->values = count);
  }
  double carry = class->is_timed ? task->head.left : 0;
  sk_task_stop_waiting(sk_script_of(L), task);
  task->head.left = carry;
  sk_task_resume(L, task);
}

static const SkTask *coming_task(const SkScript *script, size_t ahead) {
  const SkActivity *activity = (const SkActivity *)sk_clock_peek(&script->sim->clock, ahead);
  return activity && activity->alarm.due && !activity->is_timer ? (const SkTask *)activity : NULL;
}

static void prefetch_activity(const void *activity) {
  for (size_t at = 0; at < offsetof(SkTask, branch) + SK_CACHE_LINE - 8; at += SK_CACHE_LINE)
    SK_PREFETCH((const char *)activity + at);
}

/* Thousands of actors do not fit in the cache, and each wake-up follows a chain of pointers. So each link is asked for
 * a few wake-ups before the next is needed. */
static void prefetch_coming(const SkScript *script) {
  const SkAlarm *alarm = sk_clock_peek(&script->sim->clock, FAR_AHEAD);
  if (alarm) prefetch_activity(alarm);
  const SkTask *task = coming_task(script, 5);
  if (task) {
    const char *agent = (const char *)task->head.agent;
    for (int at = -AGENT_HEADER_BYTES; at < 3 * SK_CACHE_LINE; at += SK_CACHE_LINE) SK_PREFETCH(agent + at);
    sk_sandbox_prefetch(task->thread.L, 0);
  }
  if ((task = coming_task(script, 3))) {
    sk_sandbox_prefetch(task->thread.L, 1);
    const SkBody *body = sk_body(&script->sim->physics, task->head.agent->actor.body);
    SK_PREFETCH(body);
    SK_PREFETCH(&body->command);
  }
  if ((task = coming_task(script, 2))) sk_sandbox_prefetch(task->thread.L, 2);
  if ((task = coming_task(script, 1))) sk_sandbox_prefetch(task->thread.L, 3);
}

void sk_script_ring_alarms(lua_State *L) {
  SkScript *script = sk_script_of(L);
  Purse purse = {0};
  for (SkAlarm *alarm; !script->heap_full && !script->memory->failed && (alarm = sk_clock_ring(&script->sim->clock));) {
    SkAgent *agent = ((SkActivity *)alarm)->agent;
    prefetch_coming(script);
    begin_turn(script, agent, &purse);
    if (((SkActivity *)alarm)->is_timer) {
      sk_timer_ring(L, (SkTimer *)alarm);
    } else {
      ring_task(L, (SkTask *)alarm);
    }
    sk_agent_settle(L, agent);
    end_turn(L, agent, &purse);
  }
}

static void set_number(lua_State *L, const char *key, double value) {
  lua_pushnumber(L, value + 0.0);
  lua_setfield(L, -2, key);
}

static void push_event_arg(lua_State *L, const SkEvent *event) {
  const SkSim *sim = sk_script_of(L)->sim;
  if (event->kind == SK_EVENT_DATA) {
    SkReader reader = sk_reader(sim->delivering.bytes.items + event->offset, event->size);
    sk_data_unpack(L, &reader);
    return;
  }
  if (event->kind == SK_EVENT_SHOT) {
    sk_push_shot(L, event);
    return;
  }
  bool is_table = event->kind == SK_EVENT_BUMP || event->kind == SK_EVENT_BREAK;
  if (is_table) lua_createtable(L, 0, event->kind == SK_EVENT_BUMP ? 6 : 2);
  sk_agent_push(L, sk_agent_of(sk_actor_by_id(sim, event->other)));
  if (!is_table) return;
  lua_setfield(L, -2, "other");
  if (event->kind == SK_EVENT_BREAK) {
    lua_pushinteger(L, event->joint);
    lua_setfield(L, -2, "joint");
    return;
  }
  set_number(L, "nx", event->blow.normal.x);
  set_number(L, "ny", event->blow.normal.y);
  set_number(L, "x", event->blow.point.x);
  set_number(L, "y", event->blow.point.y);
  set_number(L, "impulse", event->blow.impulse);
}

/* Who hears an event. */
typedef struct Hearing {
  const SkHandler *handler; /* the innermost entry for it, which may be `false`; or null */
  int level;                /* of that entry's state; SK_NO_LEVEL for the definition's */
  int outermost;            /* the lowest level that is not shut out */
  bool interrupted;
  bool has_entry; /* some state that is not suspended has, shut out or not */
} Hearing;

static Hearing listen(const SkAgent *agent, SkName event) {
  Hearing hearing = {.outermost = SK_NO_LEVEL};
  for (int level = agent->depth - 1; level >= SK_NO_LEVEL; level--) {
    const SkScope *scope = level == SK_NO_LEVEL ? NULL : sk_scope_at(agent, level);
    const SkState *state = scope ? scope->state : &agent->behaviour->stateless;
    hearing.interrupted |= scope && scope->suspended_by;
    if (scope && (scope->suspended_by || !state->name)) continue;
    const SkHandler *entry = hearing.has_entry ? NULL : sk_state_entry(state, event);
    hearing.has_entry |= entry != NULL;
    if (hearing.outermost != SK_NO_LEVEL) continue;
    if (entry) hearing.handler = entry, hearing.level = level;
    if (state->shuts_out) hearing.outermost = level;
  }
  return hearing;
}

/* A name does nothing if the actor is in that state, or has only been interrupted in it by what is further in. */
static bool acts(const SkAgent *agent, Hearing hearing) {
  if (!hearing.handler || !hearing.handler->target) return hearing.handler && hearing.handler->function != LUA_NOREF;
  int level = sk_level_of(agent, hearing.handler->target);
  int by = level == SK_NO_LEVEL ? 0 : sk_scope_at(agent, level)->suspended_by;
  return level == SK_NO_LEVEL || (by && hearing.level >= by);
}

/* One that began to await before this turn. One that is suspended is not shut out, or it might wait for ever. */
static SkTask *next_awaiting(const SkScript *script, const SkAgent *agent, SkName event, int outermost, uint64_t turn) {
  SkTask *task = agent->awaiting ? agent->tasks.first : NULL;
  while (task && !(task->wait.kind == SK_WAIT_EVENT && task->wait.event.turn < turn &&
                   (task->head.level >= outermost || task->head.suspended) && sk_task_awaits(script, task, event)))
    task = task->next;
  return task;
}

static void run_handler(lua_State *L, SkAgent *agent, Hearing hearing) {
  SkScript *script = sk_script_of(L);
  const SkHandler *handler = hearing.handler;
  const char *refusal = handler->target ? NULL : sk_hoard_refusal(L, SK_HOARD_TASKS, agent->tasks.count, 1);
  if (handler->target) {
    lua_pushvalue(L, -1);
    sk_request_state(L, agent, handler->target, handler->event);
    agent->next_by = hearing.level == SK_NO_LEVEL ? 0 : sk_scope_at(agent, hearing.level)->state->name;
  } else if (agent->tasks.count >= script->sim->options->max_tasks) {
    sk_fault_at(L, agent, handler->function, NULL, "too many tasks: %u have not finished (the limit is max_tasks)",
                agent->tasks.count);
  } else if (refusal) {
    sk_fault_at(L, agent, handler->function, NULL, "%s", refusal);
  } else {
    sk_push_ref(L, handler->function);
    sk_agent_push(L, agent);
    lua_pushvalue(L, -3);
    SkTask *task = sk_task_new(L, agent, SK_TASK_HANDLER, 2);
    task->head.shared = hearing.level == SK_NO_LEVEL;
    task->head.level = (uint16_t)(task->head.shared ? agent->depth - 1 : hearing.level);
    task->cause = handler->event;
    sk_task_resume(L, task);
  }
  sk_agent_settle(L, agent);
}

static bool any_state_has_entry(const SkBehaviour *behaviour, SkName event) {
  for (size_t i = 0; i < behaviour->state_count; i++) {
    if (sk_state_entry(&behaviour->states[i], event)) return true;
  }
  return false;
}

static void wake_awaiting(lua_State *L, SkTask *task, SkName event) {
  SkScript *script = sk_script_of(L);
  if (task->wait.name) {
    lua_pushboolean(L, true);
  } else {
    sk_push_string(L, sk_text_of(script, event));
  }
  sk_task_stop_waiting(script, task);
  lua_pushvalue(L, -2);
  lua_xmove(L, task->thread.L, task->values = 2);
  sk_task_make_ready(script, task);
}

static void deliver(lua_State *L, SkScript *script, const SkEvent *event, Purse *purse, SkKeptEvents *kept) {
  SkAgent *agent = sk_agent_of(event->target);
  if (event->kind == SK_EVENT_SHOT && sk_agent_can_be_wounded(L, agent)) {
    begin_turn(script, agent, purse);
    sk_shot_wound(L, event);
    end_turn(L, agent, purse);
  }
  if (!agent->depth || !sk_actor_lives(&agent->actor)) return;
  if (agent->actor.faulted) {
    if (sk_event_can_be_kept(event)) sk_kept_add(script, kept, event);
    return;
  }
  Hearing hearing = listen(agent, event->name);
  if (hearing.has_entry) sk_kept_overtake(script, kept, event);
  bool is_handled = acts(agent, hearing);
  if (!is_handled && !next_awaiting(script, agent, event->name, hearing.outermost, UINT64_MAX)) {
    if (hearing.interrupted && !hearing.has_entry && sk_event_can_be_kept(event) &&
        any_state_has_entry(agent->behaviour, event->name))
      sk_kept_add(script, kept, event);
    return;
  }
  if (event->kind == SK_EVENT_STAY) {
    const SkActor *other = sk_actor_by_id(script->sim, event->other);
    if (!other || !sk_actor_lives(other)) return;
  }
  begin_turn(script, agent, purse);
  push_event_arg(L, event);
  if (is_handled) run_handler(L, agent, hearing);
  for (SkTask *task; (task = next_awaiting(script, agent, event->name, hearing.outermost, script->turn.number));) {
    wake_awaiting(L, task, event->name);
    sk_agent_settle(L, agent);
  }
  lua_pop(L, 1);
  end_turn(L, agent, purse);
}

static bool may_go_on(const SkScript *script) { return !script->heap_full && !script->memory->failed; }

static void prefetch_hearer(SkActor *actor) {
  SK_PREFETCH(sk_agent_of(actor));
  SK_PREFETCH(&sk_agent_of(actor)->outermost);
  SK_PREFETCH(&actor->faulted);
}

static void prefetch_stays(const SkSim *sim, size_t place) {
  const SkNotices *stays = &sim->delivering.stays;
  if (place + 2 * (size_t)FAR_AHEAD >= stays->count) return;
  SK_PREFETCH(&sk_body_extra(&sim->physics, stays->items[place + 2 * (size_t)FAR_AHEAD].body)->owner);
  uint32_t body = stays->items[place + FAR_AHEAD].body;
  SK_PREFETCH(sk_body(&sim->physics, body));
  if (sk_actor_of_body(sim, body)) prefetch_hearer(sk_actor_of_body(sim, body));
}

void sk_script_deliver_events(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkSim *sim = script->sim;
  sk_events_sort(sim);
  SkKeptEvents kept = {0};
  Purse purse = {0};
  const SkNotices *stays = &sim->delivering.stays;
  for (size_t next_stay = 0; may_go_on(script);) {
    if (next_stay < stays->count && sk_stay_is_next(sim, &stays->items[next_stay])) {
      const SkNotice *stay = &stays->items[next_stay++];
      if (!sk_may_be_heard(&script->scheduler, stay->name)) continue;
      prefetch_stays(sim, next_stay);
      SkEvent event = sk_stay_event(sim, stay);
      if (event.target) deliver(L, script, &event, &purse, &kept);
      continue;
    }
    const SkEvent *event = sk_events_peek(sim, 0), *coming = sk_events_peek(sim, FAR_AHEAD);
    if (!event) break;
    if (coming) prefetch_hearer(coming->target);
    deliver(L, script, event, &purse, &kept);
    sim->delivered++;
  }
  sk_kept_thin(script, &kept);
}

static void prefetch_finishes(const SkSim *sim, size_t place) {
  if (place < sim->finishes.count) prefetch_activity(sim->finishes.items[place].waiter);
  if (place < FAR_AHEAD / 2 || place - FAR_AHEAD / 2 >= sim->finishes.count) return;
  const SkTask *task = sim->finishes.items[place - FAR_AHEAD / 2].waiter;
  SK_PREFETCH(&task->head.agent->actor.paused_until);
  SK_PREFETCH(task->thread.L);
}

void sk_script_review_step(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkSim *sim = script->sim;
  for (size_t i = 0; i < sim->finishes.count + FAR_AHEAD; i++) {
    prefetch_finishes(sim, i);
    const SkFinish *finish = i < FAR_AHEAD ? NULL : &sim->finishes.items[i - FAR_AHEAD];
    if (finish) sk_task_wake_later(L, finish->waiter, sk_push_outcome(L, finish->outcome), 1);
  }
  sk_strikes_land(L);
  sk_shots_review(L);
  SK_EACH (uint32_t, body, sim->physics.overloaded) {
    SkAgent *agent = sk_agent_of(sk_actor_of_body(sim, *body));
    sk_fault_at(L, agent, LUA_NOREF, NULL,
                "the world's sensors hold more than %u targets (the limit is max_events), and this actor's are among "
                "the fullest; give them a tag or a shorter reach",
                sim->options->max_events);
    sk_agent_unsettle(script, agent);
  }
  sk_turn_end(L);
}

static void let_go(void *L, SkActor *actor) {
  SkAgent *agent = sk_agent_of(actor);
  luaL_unref(L, LUA_REGISTRYINDEX, agent->anchor);
  agent->anchor = LUA_NOREF;
}

void sk_script_tidy(lua_State *L) {
  SkScript *script = sk_script_of(L);
  if (script->runaways.any) sk_runaways_end_tick(script);
  sk_sim_release_departed(script->sim, let_go, L);
  for (int i = 0; i < THREADS_FREED_PER_TICK &&
                  script->scheduler.spare_threads.count > LEAST_SPARE_THREADS + script->scheduler.task_count / 2;
       i++) {
    luaL_unref(L, LUA_REGISTRYINDEX,
               script->scheduler.spare_threads.items[--script->scheduler.spare_threads.count].anchor);
  }
  sk_sandbox_collect(&script->sandbox);
}
