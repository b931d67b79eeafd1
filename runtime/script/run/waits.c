#include "script/run/alarms.h"
#include "script/run/strikes.h"
#include "script/script.h"

static double seconds_left(const SkScript *script, const SkTask *task) {
  return sk_activity_left(script, &task->head) / script->sim->clock.rate;
}

static void describe_none(const SkScript *script, const SkTask *task, SkBuffer *text) {
  (void)script, (void)task;
  sk_print(text, "nothing: it is running");
}

static void describe_wake(const SkScript *script, const SkTask *task, SkBuffer *text) {
  bool is_paused = task->head.agent->actor.paused_until > sk_now(script);
  sk_print(text, task->head.suspended ? "the end of the interruption"
                 : is_paused          ? "the end of its pause"
                                      : "the next tick");
}

/* ---- Time ---- */

static void stop_time(SkScript *script, SkTask *task) {
  if (task->wait.name) sk_credit_record(script, task, false);
}

static void code_time(SkCodec *codec, SkWait *wait) {
  wait->time.ticks = (int64_t)sk_code_uint(codec, (uint64_t)wait->time.ticks, SK_SAVED_TICKS, "a wait's length");
}

static void describe_time(const SkScript *script, const SkTask *task, SkBuffer *text) {
  if (task->wait.name) {
    sk_print(text, "%.2f s more of '%s'", seconds_left(script, task), sk_text_of(script, task->wait.name));
  } else if (task->head.alarm.due == sk_now(script) + 1 || task->wait.kind == SK_WAIT_TICK) {
    sk_print(text, "the next tick");
  } else {
    sk_print(text, "%.2f s more", seconds_left(script, task));
  }
}

/* ---- An event ---- */

static void begin_event(SkScript *script, SkTask *task) {
  task->head.agent->awaiting++;
  script->scheduler.list_awaits += !task->wait.name;
  sk_listen_for(script, task->wait.name);
}

static void stop_event(SkScript *script, SkTask *task) {
  SK_ASSERT(task->head.agent->awaiting > 0);
  script->scheduler.list_awaits -= !task->wait.name;
  task->head.agent->awaiting--;
}

/* Null past the last. */
static const char *awaited_name(const SkTask *task, int number) {
  lua_State *thread = task->thread.L;
  if (number > SK_MAX_AWAITED || lua_gettop(thread) < SK_AWAITED_LIST || !lua_istable(thread, SK_AWAITED_LIST))
    return NULL;
  const char *name = lua_rawgeti(thread, SK_AWAITED_LIST, number) == LUA_TSTRING ? lua_tostring(thread, -1) : NULL;
  lua_pop(thread, 1);
  return name;
}

bool sk_task_awaits(const SkScript *script, const SkTask *task, SkName event) {
  if (task->wait.kind != SK_WAIT_EVENT || task->wait.name)
    return task->wait.kind == SK_WAIT_EVENT && task->wait.name == event;
  const char *wanted = sk_text_of(script, event), *name;
  for (int i = 1; (name = awaited_name(task, i)); i++) {
    if (strcmp(name, wanted) == 0) return true;
  }
  return false;
}

static int time_out(lua_State *L, SkTask *task) {
  (void)task;
  lua_pushboolean(L, false);
  lua_pushliteral(L, "timeout");
  return 2;
}

static void describe_timeout(const SkScript *script, const SkTask *task, SkBuffer *text) {
  if (sk_activity_has_alarm(&task->head)) sk_print(text, ", for %.2f s more", seconds_left(script, task));
}

static void describe_event(const SkScript *script, const SkTask *task, SkBuffer *text) {
  sk_print(text, "the event");
  if (task->wait.name) sk_print(text, " '%s'", sk_text_of(script, task->wait.name));
  const char *name;
  for (int i = 1; !task->wait.name && (name = awaited_name(task, i)); i++)
    sk_print(text, i > 1 ? " or '%s'" : " '%s'", name);
  describe_timeout(script, task, text);
}

/* ---- A move ---- */

/* A suspended one's move is parked, and the body's is another's. */
static void stop_move(SkScript *script, SkTask *task) {
  if (!task->head.suspended) sk_move_stop(script->sim, task->head.agent->actor.body);
}

static void describe_move(const SkScript *script, const SkTask *task, SkBuffer *text) {
  if (task->head.suspended) {
    sk_print(text, "its move to go on");
  } else {
    sk_move_describe(script->sim, task->head.agent->actor.body, text);
  }
  describe_timeout(script, task, text);
}

int sk_push_outcome(lua_State *L, SkOutcome outcome) {
  static const char *const reasons[] = {NULL, "blocked", "gone", "no_path", "replaced", "ledge", "wall"};
  lua_pushboolean(L, outcome == SK_ARRIVED);
  if (outcome == SK_ARRIVED) return 1;
  sk_push_string(L, reasons[outcome]);
  return 2;
}

/* ---- Branches ---- */

static void code_branches(SkCodec *codec, SkWait *wait) {
  wait->branches.left = (int)sk_code_u32(codec, (uint32_t)wait->branches.left, INT32_MAX, "a count of branches");
}

static void describe_race(const SkScript *script, const SkTask *task, SkBuffer *text) {
  (void)script;
  sk_print(text, "the first of %d branches", task->wait.branches.left);
}

static void describe_all(const SkScript *script, const SkTask *task, SkBuffer *text) {
  (void)script;
  sk_print(text, "%d more of its branches", task->wait.branches.left);
}

/* ---- An action of the host's ---- */

static void begin_action(SkScript *script, SkTask *task) {
  if (task->wait.action.untold) return;
  SkKeyed *entry = sk_map_put(script->memory, &script->scheduler.actions, task->wait.action.id);
  if (entry) entry->pointer = task;
}

static void stop_action(SkScript *script, SkTask *task) {
  if (!task->wait.action.untold) sk_map_remove(&script->scheduler.actions, task->wait.action.id);
}

static void cancel_action(SkScript *script, SkTask *task) {
  if (task->wait.action.untold) return;
  skulk_event *notice = sk_outbox_add(script->sim, SKULK_EVENT_ACTION_CANCELLED, &task->head.agent->actor);
  if (!notice) return;
  notice->name = sk_arena_string(&script->sim->outbox->arena, sk_text_of(script, task->wait.name));
  notice->action = task->wait.action.id;
}

/* Its id is the host's business, and no part of a hash. */
static void code_action(SkCodec *codec, SkWait *wait) {
  sk_code_require(codec, wait->name, "an action");
  if (!sk_codec_hashes(codec)) wait->action.id = sk_code_uint(codec, wait->action.id, SK_SAVED_TICKS, "an action");
  if (codec->reading) wait->action.untold = true;
}

static void describe_action(const SkScript *script, const SkTask *task, SkBuffer *text) {
  sk_print(text, "the host to finish '%s'", sk_text_of(script, task->wait.name));
}

/* ---- A strike ---- */

static void begin_strike(SkScript *script, SkTask *task) {
  SkKeyed *entry = sk_map_put(script->memory, &script->scheduler.strikes, task->head.serial);
  if (entry) entry->pointer = task;
}

static void stop_strike(SkScript *script, SkTask *task) {
  sk_map_remove(&script->scheduler.strikes, task->head.serial);
}

/* One that a host began or let go on between two ticks can fall due before any step. */
static int end_strike(lua_State *L, SkTask *task) {
  SkScript *script = sk_script_of(L);
  if (!task->wait.strike.has_been_live) {
    sk_activity_wake_at(script, &task->head, sk_state_now(script, task->head.agent) + 1);
    return SK_NOT_YET;
  }
  sk_strike_push_hits(L, task);
  return 1;
}

static void code_strike(SkCodec *codec, SkWait *wait) {
  sk_code_require(codec, wait->name, "a strike");
  wait->strike.has_been_live = sk_code_flag(codec, wait->strike.has_been_live);
}

static void describe_strike(const SkScript *script, const SkTask *task, SkBuffer *text) {
  sk_print(text, "%.2f s more of a strike with '%s'", seconds_left(script, task), sk_text_of(script, task->wait.name));
}

const SkWaitClass sk_wait_classes[SK_WAIT_KINDS] = {
    [SK_WAIT_NONE] = {.describe = describe_none},
    [SK_WAIT_TICK] = {.describe = describe_time, .alarm = SK_ALARM_ALWAYS},
    [SK_WAIT_TIME] =
        {.stop = stop_time, .code = code_time, .describe = describe_time, .alarm = SK_ALARM_ALWAYS, .is_timed = true},
    [SK_WAIT_EVENT] = {.begin = begin_event,
                       .stop = stop_event,
                       .expire = time_out,
                       .describe = describe_event,
                       .alarm = SK_ALARM_MAYBE,
                       .is_timed = true},
    [SK_WAIT_MOVE] =
        {.stop = stop_move, .expire = time_out, .describe = describe_move, .alarm = SK_ALARM_MAYBE, .is_timed = true},
    [SK_WAIT_RACE] = {.cancel = sk_task_doom_branches, .code = code_branches, .describe = describe_race},
    [SK_WAIT_ALL] = {.cancel = sk_task_doom_branches, .code = code_branches, .describe = describe_all},
    [SK_WAIT_ACTION] = {.begin = begin_action,
                        .stop = stop_action,
                        .cancel = cancel_action,
                        .code = code_action,
                        .describe = describe_action},
    [SK_WAIT_WAKE] = {.describe = describe_wake, .alarm = SK_ALARM_ALWAYS},
    [SK_WAIT_STRIKE] = {.begin = begin_strike,
                        .stop = stop_strike,
                        .expire = end_strike,
                        .code = code_strike,
                        .describe = describe_strike,
                        .alarm = SK_ALARM_ALWAYS,
                        .is_timed = true},
};
