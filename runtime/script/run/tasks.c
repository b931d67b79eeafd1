/* Coroutines and timers: making, resuming, cancelling and closing them. */
#include "os/os.h"
#include "script/internal.h"

#include <skulk/inspect.h>

static void append(SkTaskList *list, SkTask *task) {
  task->previous = list->last;
  *(list->last ? &list->last->next : &list->first) = task;
  list->last = task;
  list->count++;
}

static void unlist(SkTaskList *list, SkTask *task) {
  *(task->previous ? &task->previous->next : &list->first) = task->next;
  *(task->next ? &task->next->previous : &list->last) = task->previous;
  list->count--;
}

static SkTask *take_record(lua_State *L, SkAgent *agent, SkTaskKind kind) {
  SkScript *script = sk_script_of(L);
  SkTask *task = sk_pool_take(&script->task_pool);
  if (!task) sk_raise(L, "out of memory");
  task->agent = agent;
  task->kind = (uint8_t)kind;
  task->serial = ++script->last_serial;
  task->alarm.order = (uint64_t)agent->actor.id << 32 | agent->created++;
  task->from_run = kind == SK_TASK_RUN || (script->task && script->task->from_run);
  return task;
}

static void give_record(SkScript *script, SkTask *task) {
  sk_alarm_clear(&task->alarm);
  task->serial = 0;
  sk_pool_give(&script->task_pool, task);
}

/* A thread that returned, or was closed cleanly, is as good as new: the sandbox never leaves a handler or a changed
 * hook on one. Using it again spares the collector most of a game's garbage. */
static SkThread take_thread(lua_State *L) {
  SkScript *script = sk_script_of(L);
  if (script->spare_threads.count) return script->spare_threads.items[--script->spare_threads.count];
  lua_State *thread = sk_sandbox_new_thread(L);
  return (SkThread){thread, luaL_ref(L, LUA_REGISTRYINDEX)};
}

SkTask *sk_task_new(lua_State *L, SkAgent *agent, SkTaskKind kind, int arg_count) {
  SkScript *script = sk_script_of(L);
  SkThread thread = take_thread(L);
  if (arg_count >= LUA_MINSTACK - 1 && !lua_checkstack(thread.L, arg_count + 1)) {
    luaL_unref(L, LUA_REGISTRYINDEX, thread.anchor);
    sk_raise(L, "too many arguments for a task");
  }
  SkTask *task = take_record(L, agent, kind);
  task->thread = thread;
  task->values = arg_count;
  lua_xmove(L, thread.L, arg_count + 1);
  append(&agent->tasks, task);
  script->task_count++;
  return task;
}

static void free_task(lua_State *L, SkTask *task, bool thread_is_clean) {
  SkScript *script = sk_script_of(L);
  if (thread_is_clean) lua_settop(task->thread.L, 0);
  if (!thread_is_clean || !SK_PUSH(script->memory, script->spare_threads, task->thread))
    luaL_unref(L, LUA_REGISTRYINDEX, task->thread.anchor);
  script->task_count--;
  give_record(script, task);
}

SkTask *sk_timer_new(lua_State *L, SkAgent *agent, SkTaskKind kind, int64_t due) {
  SkScript *script = sk_script_of(L);
  SkTask *timer = take_record(L, agent, kind);
  timer->thread.anchor = LUA_NOREF;
  sk_alarm_set(&script->sim->clock, &timer->alarm, due);
  append(&agent->timers, timer);
  agent->state_timers += kind == SK_TIMER_STATE;
  script->timer_count++;
  return timer;
}

void sk_timer_free(SkScript *script, lua_State *L, SkTask *timer) {
  SkAgent *agent = timer->agent;
  if (timer->kind == SK_TIMER_NAMED) sk_map_remove(&script->named_timers, sk_timer_key(agent, timer->name));
  luaL_unref(L, LUA_REGISTRYINDEX, timer->thread.anchor);
  unlist(&agent->timers, timer);
  agent->state_timers -= timer->kind == SK_TIMER_STATE;
  script->timer_count--;
  give_record(script, timer);
}

void sk_task_stop_waiting(SkScript *script, SkTask *task) {
  SkAgent *agent = task->agent;
  if (task->wait == SK_WAIT_TIME && task->name) sk_credit_record(script, task, false);
  if (task->wait == SK_WAIT_EVENT) agent->awaiting--;
  if (task->wait == SK_WAIT_MOVE) sk_move_stop(script->sim, agent->actor.body);
  if (task->wait == SK_WAIT_ACTION) sk_map_remove(&script->actions, (uint64_t)task->length);
  sk_alarm_clear(&task->alarm);
  task->wait = SK_WAIT_NONE;
}

void sk_task_wake_later(lua_State *L, SkTask *task, int count, int64_t ticks) {
  SkScript *script = sk_script_of(L);
  lua_xmove(L, task->thread.L, count);
  task->values += count;
  task->wait = SK_WAIT_WAKE;
  /* A pause ends in a tick's timer phase, so what has happened during one is heard right then. */
  int64_t due = sk_now(script) + ticks;
  sk_alarm_set(&script->sim->clock, &task->alarm,
               due > task->agent->actor.paused_until ? due : task->agent->actor.paused_until);
}

void sk_task_make_ready(SkScript *script, SkTask *task) {
  SK_PUSH(script->memory, script->ready, (SkReady){task, task->serial});
}

static void doom_branches(SkScript *script, const SkTask *parent) {
  /* Branches are made together, after their parent. Dooming one unlists only it and later tasks. */
  for (const SkTask *before = parent; before->next;) {
    if (before->next->parent == parent) {
      sk_task_doom(script, before->next);
    } else {
      before = before->next;
    }
  }
}

void sk_task_doom(SkScript *script, SkTask *task) {
  SkAgent *agent = task->agent;
  if (task->doomed) return;
  skulk_event *notice =
      task->wait == SK_WAIT_ACTION ? sk_outbox_add(script->sim, SKULK_EVENT_ACTION_CANCELLED, &agent->actor) : NULL;
  if (notice) {
    notice->name = sk_arena_string(&script->sim->outbox->arena, sk_text_of(script, task->name));
    notice->action = (uint64_t)task->length;
  }
  bool has_branches = task->wait == SK_WAIT_RACE || task->wait == SK_WAIT_ALL;
  sk_task_stop_waiting(script, task);
  task->doomed = true;
  task->next_doomed = agent->doomed;
  agent->doomed = task;
  if (has_branches) doom_branches(script, task);
  unlist(&agent->tasks, task);
}

void sk_cancel_state(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  while (agent->tasks.first) sk_task_doom(script, agent->tasks.first);
  for (SkTask *timer = agent->timers.last, *earlier; agent->state_timers; timer = earlier) {
    earlier = timer->previous;
    if (timer->kind == SK_TIMER_STATE) sk_timer_free(script, L, timer);
  }
}

void sk_task_close(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  SkTask *task = agent->doomed;
  agent->doomed = task->next_doomed;
  int status = LUA_ERRRUN;
  if (!agent->overran) {
    bool had_failed = lua_status(task->thread.L) > LUA_YIELD;
    const void *failure = had_failed ? lua_topointer(task->thread.L, -1) : NULL;
    script->task = task;
    script->closing = true;
    status = sk_sandbox_close_thread(task->thread.L, L);
    script->closing = false;
    script->task = NULL;
    /* A thread that had failed, or been cancelled by an error, gives that error again. */
    bool is_new = status != LUA_OK && (!had_failed || lua_topointer(task->thread.L, -1) != failure);
    SkStop stop = script->sandbox.stop;
    if (stop > SK_STOP_CANCEL || (is_new && stop == SK_STOP_NONE)) sk_fault_thread(L, agent, task->thread.L);
    script->sandbox.stop = SK_STOP_NONE;
  }
  free_task(L, task, status == LUA_OK);
}

int sk_task_unwind(lua_State *L) {
  const SkScript *script = sk_script_of(L);
  if (L == script->task->thread.L && lua_isyieldable(L) && script->sandbox.stop == SK_STOP_NONE) return lua_yield(L, 0);
  return sk_sandbox_cancel(L);
}

static void wake_parent(lua_State *L, SkTask *parent) {
  SkScript *script = sk_script_of(L);
  if ((uint64_t)parent->length == script->turn) {
    sk_task_wake_later(L, parent, 0, 1); /* no branch has slept, and a blocking call always takes a tick */
  } else {
    parent->wait = SK_WAIT_NONE;
    sk_task_make_ready(script, parent);
  }
}

/* The parent's stack holds `self` and one place for each branch. */
static void report_to_parent(lua_State *L, SkTask *branch, int count) {
  SkTask *parent = branch->parent;
  lua_State *from = branch->thread.L, *to = parent->thread.L;
  if (parent->wait == SK_WAIT_ALL) {
    lua_settop(from, 1);
    lua_xmove(from, to, 1);
    lua_replace(to, branch->count + 1);
    parent->values++;
    if (--parent->count == 0) wake_parent(L, parent);
    return;
  }
  if (!lua_checkstack(to, count + 1)) count = 0;
  lua_pushinteger(to, branch->count);
  lua_xmove(from, to, count);
  parent->values = count + 1;
  doom_branches(sk_script_of(L), parent);
  wake_parent(L, parent);
}

static void finish(lua_State *L, SkTask *task, int count) {
  SkAgent *agent = task->agent;
  unlist(&agent->tasks, task);
  if (task->kind == SK_TASK_BRANCH) report_to_parent(L, task, count);
  if (task->kind == SK_TASK_RUN || task->kind == SK_TASK_HANDLER) sk_take_result(L, task, count);
  if (task->kind == SK_TASK_ENTER) agent->enter_owed = false;
  free_task(L, task, true);
}

void sk_task_resume(lua_State *L, SkTask *task) {
  SkScript *script = sk_script_of(L);
  SkTask *outer = script->task;
  SkTally *tally = !outer && script->host->tracking & SKULK_TRACK_TIME ? task->agent->state->tally : NULL;
  double began = tally ? sk_os_seconds() : 0;
  int values = task->values, count = 0;
  task->values = 0;
  task->wait = SK_WAIT_NONE;
  script->task = task;
  script->resumes++;
  int status = sk_sandbox_resume(task->thread.L, L, values, &count);
  script->task = outer;
  if (tally) {
    tally->seconds += sk_os_seconds() - began;
    tally->resumes++;
  }
  if (status == LUA_YIELD) return;
  SkStop stop = script->sandbox.stop;
  if (status != LUA_OK && stop != SK_STOP_CANCEL) sk_fault_thread(L, task->agent, task->thread.L);
  if (stop == SK_STOP_CANCEL || !outer) script->sandbox.stop = SK_STOP_NONE;
  if (status == LUA_OK && !task->doomed) finish(L, task, count);
}

int sk_push_outcome(lua_State *L, SkOutcome outcome) {
  static const char *const reasons[] = {NULL, "blocked", "gone", "no_path", "replaced"};
  lua_pushboolean(L, outcome == SK_ARRIVED);
  if (outcome == SK_ARRIVED) return 1;
  sk_push_string(L, reasons[outcome]);
  return 2;
}

static void postpone(SkClock *clock, SkTask *task, int64_t ticks) {
  if (task->alarm.due) sk_alarm_set(clock, &task->alarm, task->alarm.due + ticks);
}

void sk_agent_pause(lua_State *L, SkAgent *agent, int64_t ticks) {
  SkScript *script = sk_script_of(L);
  SkClock *clock = &script->sim->clock;
  int64_t until = clock->tick + ticks, longer = until - sk_state_now(script, agent);
  if (longer <= 0) return;
  sk_sandbox_charge(L, (int64_t)agent->tasks.count + agent->timers.count);
  SkTask *unpause = NULL;
  for (SkTask *timer = agent->timers.first; timer; timer = timer->next) {
    if (timer->kind == SK_TIMER_STATE) postpone(clock, timer, longer);
    if (timer->kind == SK_TIMER_UNPAUSE) unpause = timer;
  }
  for (SkTask *task = agent->tasks.first; task; task = task->next) postpone(clock, task, longer);
  if (unpause) {
    sk_alarm_set(clock, &unpause->alarm, until);
  } else {
    sk_timer_new(L, agent, SK_TIMER_UNPAUSE, until);
  }
  agent->actor.paused_until = until;
  sk_body_set_flag(&script->sim->physics, agent->actor.body, SK_BODY_FROZEN, true);
}
