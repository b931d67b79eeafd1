/* How far an actor's script has come: its state, its tasks and its timers. */
#include "script/run/alarms.h"
#include "script/save/format1/bookmarks.h"
#include "script/save/parts.h"
#include "script/values/data.h"

/* What only the tasks and timers of a scope have. */
static void code_scoped(SkCodec *codec, SkActivity *activity) {
  const SkAgent *agent = activity->agent;
  activity->level = (uint16_t)sk_code_index(codec, activity->level, agent->depth, "a task's state");
  activity->suspended = sk_scope_of(activity)->suspended_by != 0;
  activity->shared = sk_code_flag(codec, activity->shared);
  activity->held = sk_code_flag(codec, activity->held);
  sk_code_require(codec, !activity->alarm.due || !(activity->held || activity->suspended), "an alarm");
}

static void code_left(SkCodec *codec, SkActivity *activity) {
  if (sk_code_flag(codec, activity->left != 0))
    activity->left = sk_code_number(codec, activity->left, SK_MOST_HELD_TICKS, "a wait's time");
}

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
  if (kind != SK_TIMER_NAMED) {
    SkTimer *timer = sk_timer_new(save->L, agent, kind, later);
    timer->name = name;
    return timer;
  }
  sk_code_require(&save->codec,
                  name && strncmp(sk_text_of(save->script, name), "timer.", strlen("timer.")) == 0 &&
                      !sk_named_timer(save->script, agent, name),
                  "a timer's name");
  sk_set_named_timer(save->L, agent, name, later);
  return agent->timers.last;
}

static void code_state_timer(SkSave *save, SkTimer *timer) {
  SkCodec *codec = &save->codec;
  code_scoped(codec, &timer->head);
  code_left(codec, &timer->head);
  timer->period.ticks = (int64_t)sk_code_uint(codec, (uint64_t)timer->period.ticks, SK_SAVED_TICKS, "a timer's period");
  timer->period.rest = sk_code_remainder(codec, timer->period.rest);
  timer->value = sk_code_ref(save, timer->value, LUA_TFUNCTION, "a timer's function");
}

static void code_timers(SkSave *save, SkAgent *agent, const SkTimerList *timers) {
  SkCodec *codec = &save->codec;
  size_t count = sk_code_count(codec, timers->count, UINT32_MAX, "the count of timers");
  SkTimer *timer = timers->first;
  for (size_t i = 0; i < count; i++, timer = timer->next) {
    SkTimerKind kind = (SkTimerKind)sk_code_uint(codec, timer ? timer->kind : 0, SK_TIMER_FACTOR, "a timer's kind");
    sk_code_require(codec, (kind == SK_TIMER_STATE) == (timers == &agent->state_timers), "a timer's kind");
    bool is_named = kind != SK_TIMER_STATE && kind != SK_TIMER_UNPAUSE;
    SkName name =
        is_named ? sk_code_name(codec, timer ? timer->name : 0, SK_NAME_OPTIONAL | SK_NAME_PASSING, "a timer's name")
                 : 0;
    if (!timer) timer = new_timer(save, agent, kind, name);
    code_activity(save, &timer->head);
    if (kind == SK_TIMER_STATE) code_state_timer(save, timer);
    if (kind == SK_TIMER_ENTRY) timer->value = sk_code_ref(save, timer->value, LUA_TNONE, "a state's argument");
    if (kind == SK_TIMER_FACTOR)
      timer->factor = sk_code_between(codec, timer->factor, 0, SK_MOST_TIME_SCALE, "a time scale");
    sk_code_require(codec, kind == SK_TIMER_FACTOR ? name != 0 : sk_activity_has_alarm(&timer->head), "a timer");
  }
}

/* ---- Tasks ---- */

static void code_wait(SkSave *save, SkTask *task) {
  SkCodec *codec = &save->codec;
  SkWait wait = task->wait;
  wait.kind = (uint8_t)sk_code_uint(codec, wait.kind, SK_WAIT_KINDS - 1, "a wait");
  wait.name = sk_code_name(codec, wait.name, SK_NAME_OPTIONAL | SK_NAME_PASSING, "a wait's name");
  if (sk_wait_classes[wait.kind].code) sk_wait_classes[wait.kind].code(codec, &wait);
  sk_code_require(codec, wait.kind != SK_WAIT_NONE && sk_wait_suits_alarm(&wait, sk_activity_has_alarm(&task->head)),
                  "a wait");
  if (task->head.held || (sk_wait_classes[wait.kind].is_timed && task->head.alarm.due)) code_left(codec, &task->head);
  if (codec->reading) sk_task_wait(save->script, task, wait);
}

static void code_parent(SkSave *save, SkTask *task) {
  SkCodec *codec = &save->codec;
  uint32_t order =
      sk_code_u32(codec, task->parent ? (uint32_t)task->parent->head.alarm.order : 0, UINT32_MAX, "a branch");
  task->branch = (int)sk_code_u32(codec, (uint32_t)task->branch, INT32_MAX - 1, "a branch");
  if (!codec->reading) return;
  SkActivity *parent = sk_map_pointer(&save->activities, (uint64_t)task->head.agent->actor.id << 32 | order);
  sk_code_require(
      codec,
      parent && !parent->is_timer && parent != &task->head && parent->level == task->head.level && task->branch > 0,
      "a branch");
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
  code_scoped(codec, &task->head);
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
static void check_tasks(SkSave *save, SkAgent *agent) {
  size_t moving = 0;
  for (SkTask *task = agent->tasks.first; task; task = task->next) {
    moving += task->wait.kind == SK_WAIT_MOVE && !task->head.suspended;
    if (task->parent) task->parent->wait.branches.left--;
  }
  for (SkTask *task = agent->tasks.first; task; task = task->next) {
    bool branches = task->wait.kind == SK_WAIT_RACE || task->wait.kind == SK_WAIT_ALL;
    sk_code_require(&save->codec, moving <= 1 && (!branches || task->wait.branches.left == 0), "a task");
  }
  for (SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->parent) task->parent->wait.branches.left++;
  }
}

static void code_tasks(SkSave *save, SkAgent *agent) {
  size_t count = sk_code_count(&save->codec, agent->tasks.count, UINT32_MAX, "the count of tasks");
  SkTask *task = agent->tasks.first;
  for (size_t i = 0; i < count; i++, task = task->next) {
    if (!task) {
      lua_pushnil(save->L);
      task = sk_task_new(save->L, agent, SK_TASK_RUN, 0);
      lua_settop(task->thread.L, 0);
    }
    code_task(save, task);
  }
  if (save->codec.reading) check_tasks(save, agent);
}

void sk_tell_actions(SkSave *save, uint64_t last_told) {
  lua_State *L = save->L;
  SkScript *script = save->script;
  SK_EACH (SkActor *, actor, save->living) {
    for (SkTask *task = sk_agent_of(*actor)->tasks.first; task; task = task->next) {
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

/* Its state stands in until its behaviour is known. */
static void code_scope(SkSave *save, SkAgent *agent, int level, size_t depth) {
  SkCodec *codec = &save->codec;
  if (codec->reading) {
    lua_pushnil(save->L);
    sk_scope_push(save->L, agent, &save->some_state);
    sk_code_check_memory(codec);
  }
  SkScope *scope = sk_scope_at(agent, level);
  scope->since = (int64_t)sk_code_uint(codec, (uint64_t)scope->since, (uint64_t)sk_now(save->script), "a state's age");
  bool *flags[] = {&scope->enter_owed, &scope->run_owed, &scope->exit_owed, &scope->run_finished};
  for (size_t i = 0; i < SK_COUNT_OF(flags); i++) *flags[i] = sk_code_flag(codec, *flags[i]);
  scope->suspended_by = (uint16_t)sk_code_index(codec, scope->suspended_by, (uint32_t)depth, "an interruption");
  if (level) scope->arg = sk_code_ref(save, scope->arg, LUA_TNONE, "a state's argument");
  code_credits(codec, scope);
}

/* A level, or SK_ANY_LEVEL, which is written as 0. */
static uint16_t code_owner(SkCodec *codec, uint16_t level) {
  return (uint16_t)(sk_code_u32(codec, (uint16_t)(level + 1), UINT16_MAX, "a move's state") - 1);
}

void sk_code_scopes(SkSave *save, SkAgent *agent) {
  SkCodec *codec = &save->codec;
  size_t depth = sk_code_count(codec, agent->depth, SK_MAX_STATES, "the count of states");
  for (size_t level = 0; level < depth; level++) code_scope(save, agent, (int)level, depth);
  if (depth) {
    sk_bookmarks_code(save->L, codec, agent, sk_code_saved_value, save);
    code_tasks(save, agent);
    code_timers(save, agent, &agent->state_timers);
  }
  code_timers(save, agent, &agent->timers);
  sk_display_code(codec, save->script, agent);
  agent->created = sk_code_u32(codec, agent->created, UINT32_MAX, "a count of tasks");
  /* Where it can make no difference, it is no part of a hash. */
  if (sk_codec_hashes(codec) && depth <= 1) return;
  agent->commander = code_owner(codec, agent->commander);
  agent->spinner = code_owner(codec, agent->spinner);
}

static void check_holds(SkCodec *codec, const SkActivity *activity) {
  sk_code_require(codec, !activity->held || activity->suspended || activity->agent->actor.time_scale == 0, "an alarm");
}

void sk_code_states(SkSave *save, SkAgent *agent) {
  SkCodec *codec = &save->codec;
  SkBehaviour *behaviour = agent->behaviour;
  for (int level = 0; level < agent->depth; level++) {
    SkScope *scope = sk_scope_at(agent, level);
    SkName name =
        level == agent->depth - 1 ? agent->actor.state : sk_code_name(codec, scope->state->name, 0, "a state's name");
    if (codec->reading) scope->state = name ? sk_behaviour_state(behaviour, name) : &behaviour->stateless;
    sk_code_require(codec, scope->state && (name || !level), "an actor's state");
    if (scope->suspended_by) sk_parked_move_code(codec, save->sim, &scope->parked);
  }
  if (!codec->reading) return;
  bool is_idle = !agent->tasks.count && !agent->state_timers.count;
  sk_code_require(
      codec, sk_scopes_are_sound(agent) && (agent->depth || !agent->actor.state) && (is_idle || !agent->actor.faulted),
      "an actor's state");
  agent->actor.time_scale = sk_product_of_factors(agent);
  for (const SkTimer *timer = agent->state_timers.first; timer; timer = timer->next) check_holds(codec, &timer->head);
  for (SkTask *task = agent->tasks.first; task; task = task->next) {
    check_holds(codec, &task->head);
    if (task->wait.kind == SK_WAIT_MOVE && !task->head.suspended)
      sk_move_set_waiter(save->sim, agent->actor.body, task);
  }
}
