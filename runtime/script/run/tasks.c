#include "os/os.h"
#include "script/run/alarms.h"
#include "script/values/arguments.h"

#include <skulk/inspect.h>

static void append(SkScript *script, SkTaskList *list, SkTask *task) {
  task->previous = list->last;
  *(list->last ? &list->last->next : &list->first) = task;
  list->last = task;
  if (list->count++ >= SK_FEW_HELD) script->scheduler.hoards[SK_HOARD_TASKS].excess++;
}

static void unlist(SkScript *script, SkTaskList *list, SkTask *task) {
  *(task->previous ? &task->previous->next : &list->first) = task->next;
  *(task->next ? &task->next->previous : &list->last) = task->previous;
  if (--list->count >= SK_FEW_HELD) script->scheduler.hoards[SK_HOARD_TASKS].excess--;
}

void *sk_activity_take(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  SkActivity *activity = sk_pool_take(&script->scheduler.pool);
  if (!activity) sk_raise(L, "out of memory");
  activity->agent = agent;
  activity->serial = ++script->scheduler.last_serial;
  activity->alarm.order = (uint64_t)agent->actor.id << 32 | agent->created++;
  const SkActivity *maker = script->turn.task ? &script->turn.task->head : NULL;
  if (!maker || maker->agent != agent) return activity;
  activity->level = maker->level;
  activity->from_run = maker->from_run;
  activity->shared = maker->shared;
  return activity;
}

void sk_activity_give(SkScheduler *scheduler, SkActivity *activity) {
  SK_ASSERT(activity->serial);
  sk_alarm_clear(&activity->alarm);
  activity->serial = 0;
  sk_pool_give(&scheduler->pool, activity);
}

/* A thread that returned, or was closed cleanly, is as good as new: the sandbox never leaves a handler or a changed
 * hook on one. Using it again spares the collector most of a game's garbage. */
static SkThread take_thread(lua_State *L) {
  SkScript *script = sk_script_of(L);
  size_t spare = script->scheduler.spare_threads.count;
  if (spare && sk_thread_widen(script->scheduler.spare_threads.items[spare - 1].L))
    return script->scheduler.spare_threads.items[--script->scheduler.spare_threads.count];
  /* It is free of charge, since a save does not hold the spare ones. */
  SkBudget budget = script->sandbox.budget;
  script->sandbox.budget = (SkBudget){.work = INT64_MAX, .bytes = INT64_MAX};
  lua_State *thread = sk_sandbox_new_thread(L);
  int anchor = luaL_ref(L, LUA_REGISTRYINDEX);
  script->sandbox.budget = budget;
  return (SkThread){thread, anchor};
}

SkTask *sk_task_new(lua_State *L, SkAgent *agent, SkTaskKind kind, int arg_count) {
  SkScript *script = sk_script_of(L);
  SkThread thread = take_thread(L);
  if (arg_count >= LUA_MINSTACK - 1 && !lua_checkstack(thread.L, arg_count + 1)) {
    luaL_unref(L, LUA_REGISTRYINDEX, thread.anchor);
    sk_raise(L, "too many arguments for a task");
  }
  SkTask *task = sk_activity_take(L, agent);
  task->kind = (uint8_t)kind;
  task->head.from_run |= kind == SK_TASK_RUN;
  task->thread = thread;
  task->values = arg_count;
  lua_xmove(L, thread.L, arg_count + 1);
  append(script, &agent->tasks, task);
  script->scheduler.task_count++;
  return task;
}

static void free_task(lua_State *L, SkTask *task, bool thread_is_clean) {
  SkScript *script = sk_script_of(L);
  if (thread_is_clean) lua_settop(task->thread.L, 0);
  if (!thread_is_clean || !SK_PUSH(script->memory, script->scheduler.spare_threads, task->thread))
    luaL_unref(L, LUA_REGISTRYINDEX, task->thread.anchor);
  script->scheduler.task_count--;
  sk_activity_give(&script->scheduler, &task->head);
}

void sk_task_wait(SkScript *script, SkTask *task, SkWait wait) {
  SK_ASSERT(task->wait.kind == SK_WAIT_NONE && !task->doomed);
  task->wait = wait;
  if (sk_wait_classes[wait.kind].begin) sk_wait_classes[wait.kind].begin(script, task);
}

void sk_task_stop_waiting(SkScript *script, SkTask *task) {
  const SkWaitClass *class = &sk_wait_classes[task->wait.kind];
  if (class->stop) class->stop(script, task);
  sk_activity_clear(&task->head);
  task->head.left = 0;
  task->wait = (SkWait){0};
}

void sk_task_wake_later(lua_State *L, SkTask *task, int count, int64_t ticks) {
  SkScript *script = sk_script_of(L);
  lua_xmove(L, task->thread.L, count);
  task->values += count;
  task->wait = (SkWait){.kind = SK_WAIT_WAKE};
  /* A pause ends in a tick's timer phase, so what has happened during one is heard right then. */
  int64_t due = sk_now(script) + ticks;
  sk_activity_wake_at(script, &task->head,
                      due > task->head.agent->actor.paused_until ? due : task->head.agent->actor.paused_until);
}

void sk_task_make_ready(SkScript *script, SkTask *task) {
  SK_PUSH(script->memory, script->scheduler.ready, (SkReady){task, task->head.serial});
}

void sk_task_doom_branches(SkScript *script, SkTask *parent) {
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
  SkAgent *agent = task->head.agent;
  if (task->doomed) return;
  task->doomed = true;
  task->next_doomed = agent->doomed;
  agent->doomed = task;
  if (sk_wait_classes[task->wait.kind].cancel) sk_wait_classes[task->wait.kind].cancel(script, task);
  sk_task_stop_waiting(script, task);
  unlist(script, &agent->tasks, task);
}

void sk_task_close(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  SkTask *task = agent->doomed;
  agent->doomed = task->next_doomed;
  int status = LUA_ERRRUN;
  if (!agent->overran) {
    bool had_failed = lua_status(task->thread.L) > LUA_YIELD;
    const void *failure = had_failed ? lua_topointer(task->thread.L, -1) : NULL;
    script->turn.task = task;
    script->turn.closing = true;
    status = sk_sandbox_close_thread(task->thread.L, L);
    script->turn.closing = false;
    script->turn.task = NULL;
    /* A thread that had failed, or been cancelled by an error, gives that error again. */
    bool is_new = status != LUA_OK && (!had_failed || lua_topointer(task->thread.L, -1) != failure);
    SkStop stop = script->sandbox.stop;
    if (stop > SK_STOP_CANCEL || (is_new && stop == SK_STOP_NONE)) sk_fault_thread(L, agent, task->thread.L);
    script->sandbox.stop = SK_STOP_NONE;
  }
  free_task(L, task, status == LUA_OK || (agent->overran && sk_sandbox_salvage_thread(task->thread.L)));
}

int sk_task_unwind(lua_State *L) {
  const SkScript *script = sk_script_of(L);
  if (L == script->turn.task->thread.L && lua_isyieldable(L) && script->sandbox.stop == SK_STOP_NONE)
    return lua_yield(L, 0);
  return sk_sandbox_cancel(L);
}

static void wake_parent(lua_State *L, SkTask *parent) {
  SkScript *script = sk_script_of(L);
  if (parent->wait.branches.turn == script->turn.number) {
    sk_task_wake_later(L, parent, 0, 1); /* no branch has slept, and a blocking call always takes a tick */
  } else {
    sk_task_stop_waiting(script, parent);
    sk_task_make_ready(script, parent);
  }
}

/* The parent's stack holds `self` and one place for each branch. */
static void report_to_parent(lua_State *L, SkTask *branch, int count) {
  SkTask *parent = branch->parent;
  lua_State *from = branch->thread.L, *to = parent->thread.L;
  if (parent->wait.kind == SK_WAIT_ALL) {
    lua_settop(from, 1);
    lua_xmove(from, to, 1);
    lua_replace(to, branch->branch + 1);
    parent->values++;
    if (--parent->wait.branches.left == 0) wake_parent(L, parent);
    return;
  }
  if (!lua_checkstack(to, count + 1)) count = 0;
  lua_pushinteger(to, branch->branch);
  lua_xmove(from, to, count);
  parent->values = count + 1;
  sk_task_doom_branches(sk_script_of(L), parent);
  wake_parent(L, parent);
}

static void finish(lua_State *L, SkTask *task, int count) {
  SkAgent *agent = task->head.agent;
  unlist(sk_script_of(L), &agent->tasks, task);
  if (task->kind == SK_TASK_BRANCH) report_to_parent(L, task, count);
  if (task->kind != SK_TASK_BRANCH && task->kind < SK_TASK_ENTER) sk_take_result(L, task, count);
  if (task->kind == SK_TASK_ENTER) sk_scope_of(&task->head)->enter_owed = false;
  free_task(L, task, true);
}

/* A pursuer that has caught up is woken in every tick. */
static bool may_sleep_long(const SkScript *script, const SkTask *task) {
  if (task->wait.kind == SK_WAIT_MOVE) return !sk_move_quarry(script->sim, task->head.agent->actor.body);
  return task->wait.kind != SK_WAIT_TICK;
}

void sk_task_resume(lua_State *L, SkTask *task) {
  SkScript *script = sk_script_of(L);
  SkTask *outer = script->turn.task;
  SkTally *tally = !outer && script->host->tracking & SKULK_TRACK_TIME ? sk_scope_of(&task->head)->state->tally : NULL;
  double began = tally ? sk_os_seconds() : 0;
  int values = task->values, count = 0;
  task->values = 0;
  SK_ASSERT(task->wait.kind == SK_WAIT_NONE && !task->doomed);
  script->turn.task = task;
  script->scheduler.resumes++;
  int status = sk_sandbox_resume(task->thread.L, L, values, &count);
  script->turn.task = outer;
  if (tally) {
    tally->seconds += sk_os_seconds() - began;
    tally->resumes++;
  }
  if (status == LUA_YIELD) {
    if (!task->doomed && may_sleep_long(script, task)) sk_thread_narrow(task->thread.L);
    return;
  }
  SkStop stop = script->sandbox.stop;
  if (status != LUA_OK && stop != SK_STOP_CANCEL) sk_fault_thread(L, task->head.agent, task->thread.L);
  if (stop == SK_STOP_CANCEL || !outer) script->sandbox.stop = SK_STOP_NONE;
  if (status == LUA_OK && !task->doomed) finish(L, task, count);
}

void sk_listen_for(SkScript *script, SkName event) {
  if (sk_bits_reserve(script->memory, &script->scheduler.listened, event))
    sk_bits_add(&script->scheduler.listened, event);
}

void sk_scheduler_free(SkScript *script) {
  SkMemory *memory = script->memory;
  SkScheduler *scheduler = &script->scheduler;
  sk_map_free(memory, &scheduler->named_timers);
  sk_map_free(memory, &scheduler->actions);
  sk_map_free(memory, &scheduler->strikes);
  SK_RELEASE(memory, scheduler->landing);
  SK_RELEASE(memory, scheduler->listened);
  SK_RELEASE(memory, scheduler->spare_threads);
  SK_RELEASE(memory, scheduler->ready);
  SK_RELEASE(memory, scheduler->unsettled);
  sk_pool_free(&scheduler->pool);
}
