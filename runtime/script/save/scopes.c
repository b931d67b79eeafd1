/* How far an actor's script has come: its state, its tasks and its timers. */
#include "script/save/format1/bookmarks.h"
#include "script/save/parts.h"
#include "script/values/data.h"

static void code_activity(SkSave *save, SkActivity *activity) {
  SkCodec *codec = &save->codec;
  uint32_t order = sk_code_u32(codec, (uint32_t)activity->alarm.order, UINT32_MAX, "a task's order");
  activity->from_run = sk_code_flag(codec, activity->from_run);
  bool is_set = sk_code_flag(codec, activity->alarm.due != 0);
  int64_t due = is_set ? sk_code_due(codec, activity->alarm.due, sk_now(save->script) + 1, "an alarm") : 0;
  if (!codec->reading) return;
  sk_alarm_clear(&activity->alarm);
  activity->alarm.order = (uint64_t)activity->agent->actor.id << 32 | order;
  if (is_set) sk_alarm_set(&save->sim->clock, &activity->alarm, due);
  SkKeyed *entry = sk_map_put(codec->memory, &save->activities, activity->alarm.order);
  sk_code_check_memory(codec);
  entry->pointer = activity;
}

/* ---- Timers ---- */

static SkTimer *new_timer(SkSave *save, SkAgent *agent, SkTimerKind kind, SkName name) {
  int64_t later = sk_now(save->script) + 2;
  if (kind != SK_TIMER_NAMED) return sk_timer_new(save->L, agent, kind, later);
  sk_code_require(&save->codec,
                  strncmp(sk_text_of(save->script, name), "timer.", strlen("timer.")) == 0 &&
                      !sk_named_timer(save->script, agent, name),
                  "a timer's name");
  sk_set_named_timer(save->L, agent, name, later);
  return agent->timers.last;
}

static void code_timers(SkSave *save, SkAgent *agent, const SkTimerList *timers) {
  SkCodec *codec = &save->codec;
  size_t count = sk_code_count(codec, timers->count, UINT32_MAX, "the count of timers");
  SkTimer *timer = timers->first;
  for (size_t i = 0; i < count; i++, timer = timer->next) {
    SkTimerKind kind = (SkTimerKind)sk_code_uint(codec, timer ? timer->kind : 0, SK_TIMER_UNPAUSE, "a timer's kind");
    sk_code_require(codec, (kind == SK_TIMER_STATE) == (timers == &agent->scope.timers), "a timer's kind");
    SkName name =
        kind == SK_TIMER_NAMED ? sk_code_name(codec, timer ? timer->name : 0, SK_NAME_PASSING, "a timer's name") : 0;
    if (!timer) timer = new_timer(save, agent, kind, name);
    code_activity(save, &timer->head);
    sk_code_require(codec, timer->head.alarm.due, "a timer");
    if (kind != SK_TIMER_STATE) continue;
    timer->period.ticks =
        (int64_t)sk_code_uint(codec, (uint64_t)timer->period.ticks, SK_SAVED_TICKS, "a timer's period");
    timer->period.rest = sk_code_remainder(codec, timer->period.rest);
    timer->carry = sk_code_remainder(codec, timer->carry);
    timer->function = sk_code_ref(save, timer->function, LUA_TFUNCTION, "a timer's function");
  }
}

/* ---- Tasks ---- */

static void code_wait(SkSave *save, SkTask *task) {
  SkCodec *codec = &save->codec;
  SkWait wait = task->wait;
  wait.kind = (uint8_t)sk_code_uint(codec, wait.kind, SK_WAIT_KINDS - 1, "a wait");
  wait.name = sk_code_name(codec, wait.name, SK_NAME_OPTIONAL | SK_NAME_PASSING, "a wait's name");
  if (sk_wait_classes[wait.kind].code) sk_wait_classes[wait.kind].code(codec, &wait);
  sk_code_require(codec, wait.kind != SK_WAIT_NONE && sk_wait_suits_alarm(&wait, task->head.alarm.due != 0), "a wait");
  if (codec->reading) sk_task_wait(save->script, task, wait);
}

static void code_parent(SkSave *save, SkTask *task) {
  SkCodec *codec = &save->codec;
  uint32_t order =
      sk_code_u32(codec, task->parent ? (uint32_t)task->parent->head.alarm.order : 0, UINT32_MAX, "a branch");
  task->branch = (int)sk_code_u32(codec, (uint32_t)task->branch, INT32_MAX - 1, "a branch");
  if (!codec->reading) return;
  SkActivity *parent = sk_map_pointer(&save->activities, (uint64_t)task->head.agent->actor.id << 32 | order);
  sk_code_require(codec, parent && !parent->is_timer && parent != &task->head && task->branch > 0, "a branch");
  task->parent = (SkTask *)parent;
  SkWaitKind wait = (SkWaitKind)task->parent->wait.kind;
  lua_State *thread = task->parent->thread.L;
  sk_code_require(codec,
                  (wait == SK_WAIT_RACE || wait == SK_WAIT_ALL) &&
                      (lua_status(thread) > LUA_YIELD || task->branch < lua_gettop(thread)),
                  "a branch");
}

/* Whether its thread is as resuming it will need. */
static bool can_resume(const SkTask *task) {
  int top = lua_gettop(task->thread.L);
  if (lua_status(task->thread.L) == LUA_OK) return task->wait.kind == SK_WAIT_WAKE && top == task->values + 1;
  if (task->wait.kind == SK_WAIT_ALL) return (int64_t)task->values + task->wait.branches.left <= top;
  return task->values <= (task->wait.kind == SK_WAIT_WAKE ? top : 0);
}

static void code_task(SkSave *save, SkTask *task) {
  SkCodec *codec = &save->codec;
  task->kind = (uint8_t)sk_code_uint(codec, task->kind, SK_TASK_CALLBACK, "a task's kind");
  code_activity(save, &task->head);
  if (task->kind == SK_TASK_BRANCH) code_parent(save, task);
  if (task->kind == SK_TASK_HANDLER) task->cause = sk_code_name(codec, task->cause, 0, "a handler's event");
  code_wait(save, task);
  task->values = (int)sk_code_u32(codec, (uint32_t)task->values, INT32_MAX - 1, "a task's values");
  sk_code_thread(save->freezer, task->thread.L);
  bool lost = lua_status(task->thread.L) > LUA_YIELD;
  save->has_lost |= lost;
  sk_code_require(codec, lost || can_resume(task), "a task");
}

/* An `all` that ended before its last branch would leave that with a parent which has gone. */
static void check_tasks(SkSave *save, SkScope *scope) {
  size_t moving = 0;
  for (SkTask *task = scope->tasks.first; task; task = task->next) {
    moving += task->wait.kind == SK_WAIT_MOVE;
    if (task->parent) task->parent->wait.branches.left--;
  }
  for (SkTask *task = scope->tasks.first; task; task = task->next) {
    bool branches = task->wait.kind == SK_WAIT_RACE || task->wait.kind == SK_WAIT_ALL;
    sk_code_require(&save->codec, moving <= 1 && (!branches || task->wait.branches.left == 0), "a task");
  }
  for (SkTask *task = scope->tasks.first; task; task = task->next) {
    if (task->parent) task->parent->wait.branches.left++;
  }
}

static void code_tasks(SkSave *save, SkAgent *agent) {
  SkScope *scope = &agent->scope;
  size_t count = sk_code_count(&save->codec, scope->tasks.count, UINT32_MAX, "the count of tasks");
  SkTask *task = scope->tasks.first;
  for (size_t i = 0; i < count; i++, task = task->next) {
    if (!task) {
      lua_pushnil(save->L);
      task = sk_task_new(save->L, agent, SK_TASK_RUN, 0);
      lua_settop(task->thread.L, 0);
    }
    code_task(save, task);
  }
  if (save->codec.reading) check_tasks(save, scope);
}

void sk_tell_actions(SkSave *save, uint64_t last_told) {
  lua_State *L = save->L;
  SkScript *script = save->script;
  SK_EACH (SkActor *, actor, save->living) {
    for (SkTask *task = sk_agent_of(*actor)->scope.tasks.first; task; task = task->next) {
      SkWait wait = task->wait;
      if (wait.kind != SK_WAIT_ACTION || !wait.action.untold) continue;
      /* It keeps its id unless the host may have had that for another. */
      if (wait.action.id <= last_told || wait.action.id > save->last_action ||
          sk_map_find(&script->scheduler.actions, wait.action.id))
        wait.action.id = ++script->host->last_action;
      wait.action.untold = false;
      sk_task_stop_waiting(script, task);
      sk_task_wait(script, task, wait);
      lua_pushnil(L);
      if (lua_gettop(task->thread.L) == 3) {
        lua_pushvalue(task->thread.L, 3);
        lua_xmove(task->thread.L, L, 1);
        lua_remove(L, -2);
      }
      SkArena *arena = &save->sim->outbox->arena;
      skulk_value data = sk_data_export(L, -1, arena, SK_PACK_SHOWN, "what goes to the host");
      lua_pop(L, 1);
      skulk_event *event = sk_outbox_add(save->sim, SKULK_EVENT_ACTION, *actor);
      sk_check_memory(L);
      event->name = sk_arena_string(arena, sk_text_of(script, wait.name));
      event->action = wait.action.id;
      event->data = data;
    }
  }
}

/* ---- The rest ---- */

void sk_code_credit(SkCodec *codec, SkCredit *credit) {
  credit->name = sk_code_name(codec, credit->name, SK_NAME_PASSING, "a wait's name");
  credit->task = sk_code_u32(codec, credit->task, UINT32_MAX, "a wait's task");
  credit->unfinished = sk_code_flag(codec, credit->unfinished);
  credit->ticks = (int64_t)sk_code_uint(codec, (uint64_t)credit->ticks, SK_SAVED_TICKS, "a wait's time");
}

static void code_credits(SkCodec *codec, SkScope *scope) {
  size_t count = sk_code_count(codec, scope->credits.count, SK_MAX_CREDITS, "the count of waits");
  for (size_t i = 0; i < count; i++) {
    if (codec->reading) SK_PUSH(codec->memory, scope->credits, (SkCredit){0});
    sk_code_check_memory(codec);
    sk_code_credit(codec, &scope->credits.items[i]);
    scope->credits.items[i].claimable = sk_code_flag(codec, scope->credits.items[i].claimable);
  }
}

void sk_code_scope(SkSave *save, SkAgent *agent) {
  SkCodec *codec = &save->codec;
  SkScope *scope = &agent->scope;
  if (sk_code_flag(codec, scope->state != NULL)) {
    if (codec->reading) scope->state = &save->some_state;
    scope->since =
        (int64_t)sk_code_uint(codec, (uint64_t)scope->since, (uint64_t)sk_now(save->script), "a state's age");
    bool *flags[] = {&scope->enter_owed, &scope->run_owed, &scope->exit_owed, &scope->run_finished};
    for (size_t i = 0; i < SK_COUNT_OF(flags); i++) *flags[i] = sk_code_flag(codec, *flags[i]);
    code_credits(codec, scope);
    sk_bookmarks_code(save->L, codec, agent, sk_code_saved_value, save);
    code_tasks(save, agent);
    code_timers(save, agent, &scope->timers);
  }
  code_timers(save, agent, &agent->timers);
  agent->created = sk_code_u32(codec, agent->created, UINT32_MAX, "a count of tasks");
}
