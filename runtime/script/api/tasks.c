/* An actor's methods for doing several things at once, and the handles of tasks and timers. */
#include "script/api/api.h"

SkHandle *sk_handle_new(lua_State *L, uint32_t order) {
  SkHandle *handle = lua_newuserdatauv(L, sizeof *handle, 0);
  *handle = (SkHandle){.header = {SK_USERDATA_HANDLE, order}};
  sk_push_ref(L, sk_script_of(L)->refs.handle_metatable);
  lua_setmetatable(L, -2);
  return handle;
}

void sk_push_handle(lua_State *L, SkActivity *activity) {
  SkHandle *handle = sk_handle_new(L, ++sk_script_of(L)->scheduler.last_handle);
  handle->activity = activity;
  handle->serial = activity->serial;
}

SkActivity *sk_handle_activity(const SkHandle *handle) {
  SkActivity *activity = handle->activity;
  bool lives = activity && activity->serial == handle->serial && (activity->is_timer || !((SkTask *)activity)->doomed);
  return lives ? activity : NULL;
}

static SkActivity *check_handle(lua_State *L) {
  const SkHandle *handle = lua_touserdata(L, 1);
  if (!handle || handle->header.kind != SK_USERDATA_HANDLE) sk_wrong_receiver(L, "handle");
  return sk_handle_activity(handle);
}

static int cancel(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkActivity *activity = check_handle(L);
  if (!activity || !sk_may_command(L, activity->agent)) return 0;
  if (activity->is_timer) {
    sk_timer_free(L, (SkTimer *)activity);
    return 0;
  }
  bool was_running = script->turn.task && !script->turn.task->doomed;
  if (activity->agent != script->turn.agent) sk_agent_unsettle(script, activity->agent);
  sk_task_doom(script, (SkTask *)activity);
  return was_running && script->turn.task->doomed ? sk_task_unwind(L) : 0;
}

static int active(lua_State *L) {
  lua_pushboolean(L, check_handle(L) != NULL);
  return 1;
}

static void check_room_for_tasks(lua_State *L, const SkAgent *agent, int count) {
  SkScript *script = sk_script_of(L);
  uint32_t limit = script->sim->options->max_tasks;
  if (agent->tasks.count + (uint32_t)count > limit) {
    sk_runaways_note_refusal(script, 0);
    sk_raise(L, "too many tasks: an actor may have %u at once (the limit is max_tasks)", limit);
  }
  const char *refusal = sk_hoard_refusal(L, SK_HOARD_TASKS, agent->tasks.count, (uint32_t)count);
  if (refusal) sk_raise(L, "%s", refusal);
  sk_sandbox_charge(L, (int64_t)count * SK_COST_THREAD + agent->tasks.count / 4);
}

static int start(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkTask *starter = sk_check_task(L, false);
  SkAgent *agent = starter->head.agent;
  sk_check_type(L, 2, LUA_TFUNCTION, "the task");
  check_room_for_tasks(L, agent, 1);
  lua_pushvalue(L, 1);
  lua_insert(L, 3);
  SkTask *task = sk_task_new(L, agent, SK_TASK_STARTED, lua_gettop(L) - 2);
  sk_push_handle(L, &task->head);
  if (agent->actor.paused_until > sk_now(script)) {
    sk_task_wake_later(L, task, 0, 0);
    return 1;
  }
  sk_task_resume(L, task);
  return starter->doomed ? sk_task_unwind(L) : 1;
}

static int branch_out(lua_State *L, SkWaitKind kind) {
  SkScript *script = sk_script_of(L);
  SkTask *parent = sk_check_task(L, true);
  int count = lua_gettop(L) - 1;
  for (int i = 0; i < count || i == 0; i++) sk_check_type(L, i + 2, LUA_TFUNCTION, "each branch");
  check_room_for_tasks(L, parent->head.agent, count);
  for (int i = 1; i <= count; i++) {
    lua_pushvalue(L, i + 1);
    lua_pushvalue(L, 1);
    SkTask *branch = sk_task_new(L, parent->head.agent, SK_TASK_BRANCH, 1);
    branch->parent = parent;
    branch->branch = i;
    sk_task_make_ready(script, branch);
  }
  sk_task_wait(script, parent, (SkWait){.kind = (uint8_t)kind, .branches = {script->turn.number, count}});
  return sk_sandbox_sleep(L);
}

static int race(lua_State *L) { return branch_out(L, SK_WAIT_RACE); }
static int all(lua_State *L) { return branch_out(L, SK_WAIT_ALL); }

const luaL_Reg sk_task_methods[] = {{"start", start}, {"race", race}, {"all", all}, {NULL, NULL}};
const luaL_Reg sk_handle_methods[] = {{"cancel", cancel}, {"active", active}, {NULL, NULL}};
