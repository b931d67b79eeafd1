/* An actor's methods for waiting, and for timers. */
#include "script/api/api.h"
#include "script/run/alarms.h"
#include "script/save/format1/bookmarks.h"

SK_NORETURN static void refuse_task(lua_State *L, const SkAgent *agent, bool blocks) {
  const SkScript *script = sk_script_of(L);
  const SkTask *task = script->turn.task;
  const char *name = sk_called_as(L), *does = blocks ? "blocks" : "starts something that a state owns";
  if (!name) name = "this call";
  if (!task)
    sk_raise(L,
             "%s %s, so it works only in an actor's own `run`, tasks and handlers; a scene or a file's top level "
             "cannot wait",
             name, does);
  if (task->head.agent != agent)
    sk_raise(L, "%s %s, so it works only on self; write self:%s(...) with a colon, or send the other actor an event",
             name, does, name);
  if (script->turn.closing)
    sk_raise(L, "%s %s, which is not allowed while a <close> variable is being closed", name, does);
  if (task->kind == SK_TASK_ENTER)
    sk_raise(L, "%s %s, which is not allowed in `enter`; decide in `enter`, and move this to `run`", name, does);
  if (task->kind == SK_TASK_EXIT)
    sk_raise(L, "%s %s, which is not allowed in `exit`; give it a state of its own", name, does);
  if (task->doomed) sk_raise(L, "%s %s, and this task has been cancelled", name, does);
  if (task->thread.L != L)
    sk_raise(L,
             "%s blocks, so it cannot be used in a coroutine of your own; use self:start(), self:race() or self:all()",
             name);
  sk_raise(L, "%s blocks, so it cannot be used in a function that Lua's library calls, such as a sort's comparator",
           name);
}

SkTask *sk_check_task(lua_State *L, bool blocks) {
  const SkAgent *agent = sk_check_receiver(L);
  SkTask *task = sk_script_of(L)->turn.task;
  if (!task || task->head.agent != agent || task->kind >= SK_TASK_ENTER || task->doomed ||
      (blocks && (task->thread.L != L || !lua_isyieldable(L)))) {
    refuse_task(L, agent, blocks);
  }
  return task;
}

SkDuration sk_check_duration(lua_State *L, int index, const char *what) {
  return sk_duration_of(&sk_script_of(L)->sim->clock, sk_check_number(L, index, what, 0, SK_MAX_SECONDS));
}

static int wait_seconds(lua_State *L) {
  SkTask *task = sk_check_task(L, true);
  /* Time left, as worked out by a script, is often a hair below zero. */
  double seconds = sk_check_number(L, 2, "seconds", -1, SK_MAX_SECONDS);
  if (seconds < -sk_script_of(L)->sim->clock.dt) sk_wrong_number(L, 2, "seconds", 0, SK_MAX_SECONDS);
  SkScript *script = sk_script_of(L);
  SkName name = lua_isnoneornil(L, 3) ? 0 : sk_check_passing_name(L, 3, "the wait's name");
  int64_t credit = name ? sk_credit_claim(task, name) : 0;
  sk_task_wait(script, task, (SkWait){.kind = SK_WAIT_TIME, .name = name});
  task->wait.time.ticks =
      sk_activity_wait(script, &task->head, sk_duration_of(&script->sim->clock, sk_max(seconds, 0)), credit);
  if (credit && credit >= task->wait.time.ticks) sk_credit_catch_up(task);
  return sk_sandbox_sleep(L);
}

static int wait_tick(lua_State *L) {
  SkTask *task = sk_check_task(L, true);
  task->wait.kind = SK_WAIT_TICK;
  SkScript *script = sk_script_of(L);
  sk_alarm_set(&script->sim->clock, &task->head.alarm, sk_state_now(script, task->head.agent) + 1);
  return sk_sandbox_sleep(L);
}

static void check_event(lua_State *L, const SkAgent *agent, int index) {
  const SkRig *rig = sk_body(&sk_script_of(L)->sim->physics, agent->actor.body)->rig;
  sk_check_sensor_event(L, rig, sk_check_text(L, index, "the event"), true);
}

/* Puts a copy in the list's place, which the script cannot change. */
static void keep_awaited(lua_State *L, const SkAgent *agent) {
  lua_Unsigned count = lua_rawlen(L, SK_AWAITED_LIST);
  if (count < 1 || count > SK_MAX_AWAITED)
    sk_raise(L, "await takes an event's name, or a list of 1 to %d of them", SK_MAX_AWAITED);
  lua_createtable(L, (int)count, 0);
  for (int i = 1; i <= (int)count; i++) {
    lua_rawgeti(L, SK_AWAITED_LIST, i);
    check_event(L, agent, lua_gettop(L));
    lua_rawseti(L, -2, i);
  }
  lua_replace(L, SK_AWAITED_LIST);
}

static int await(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkTask *task = sk_check_task(L, true);
  SkAgent *agent = task->head.agent;
  SkName event = lua_istable(L, 2) ? 0 : sk_check_passing_name(L, 2, "the event");
  if (event) {
    check_event(L, agent, 2);
  } else {
    keep_awaited(L, agent);
  }
  int claimed = agent->bookmarks ? sk_bookmark_claim(L, task, false) : -1;
  if (claimed >= 0) return claimed ? claimed : lua_yield(L, 0);
  bool times_out = !lua_isnoneornil(L, 3);
  SkDuration timeout = times_out ? sk_check_duration(L, 3, "the timeout") : (SkDuration){0};
  sk_task_wait(script, task, (SkWait){.kind = SK_WAIT_EVENT, .name = event, .event = {script->turn.number}});
  if (times_out) sk_activity_wait(script, &task->head, timeout, 0);
  return sk_sandbox_sleep(L);
}

static int start_state_timer(lua_State *L, bool repeats) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = sk_check_task(L, false)->head.agent;
  SkDuration duration = sk_check_duration(L, 2, "seconds");
  if (sk_duration_seconds(&script->sim->clock, duration) < script->sim->clock.dt) duration = (SkDuration){1, 0};
  sk_check_type(L, 3, LUA_TFUNCTION, "what to do");
  sk_check_room_for_timer(L, agent);
  SkTimer *timer = sk_timer_new(L, agent, SK_TIMER_STATE, 0);
  sk_activity_wait(script, &timer->head, duration, 0);
  if (repeats) timer->period = duration;
  lua_pushvalue(L, 3);
  timer->value = luaL_ref(L, LUA_REGISTRYINDEX);
  sk_push_handle(L, &timer->head);
  return 1;
}

static int after(lua_State *L) { return start_state_timer(L, false); }
static int every(lua_State *L) { return start_state_timer(L, true); }

/* A timer goes by the name of its event. */
static SkName check_timer_name(lua_State *L) {
  const char *event = lua_pushfstring(L, "timer.%s", sk_check_text(L, 2, "the timer's name"));
  SkName name = sk_name_passing(sk_script_of(L)->names, event);
  sk_check_memory(L);
  lua_pop(L, 1);
  return name;
}

static int set_timer(lua_State *L) {
  SkAgent *agent = sk_check_receiver(L);
  SkName name = check_timer_name(L);
  int64_t ticks = sk_check_ticks(L, 3, "seconds");
  if (sk_may_command(L, agent)) sk_set_named_timer(L, agent, name, sk_now(sk_script_of(L)) + (ticks > 1 ? ticks : 1));
  return 0;
}

static int cancel_timer(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  SkTimer *timer = sk_named_timer(sk_script_of(L), agent, check_timer_name(L));
  if (timer && sk_may_command(L, agent)) sk_timer_free(L, timer);
  return 0;
}

static int timer_left(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  const SkTimer *timer = sk_named_timer(sk_script_of(L), agent, check_timer_name(L));
  const SkClock *clock = &sk_script_of(L)->sim->clock;
  lua_pushnumber(L, timer ? sk_clock_seconds(clock, timer->head.alarm.due - clock->tick) : 0);
  return 1;
}

static int pause_for(lua_State *L) {
  SkAgent *agent = sk_check_receiver(L);
  int64_t ticks = sk_check_ticks(L, 2, "seconds");
  if (sk_may_command(L, agent)) sk_agent_pause(L, agent, sk_sim_next_step(sk_script_of(L)->sim), ticks);
  return 0;
}

static int unpause(lua_State *L) {
  SkAgent *agent = sk_check_receiver(L);
  if (sk_may_command(L, agent)) sk_agent_unpause(L, agent);
  return 0;
}

static int paused(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  lua_pushboolean(L, sk_actor_lives(actor) && actor->paused_until > sk_sim_next_step(sk_script_of(L)->sim));
  return 1;
}

static int set_time_scale(lua_State *L) {
  SkAgent *agent = sk_check_receiver(L);
  SkName name = sk_check_passing_name(L, 2, "the factor's name");
  double factor = lua_isnoneornil(L, 3) ? 1 : sk_check_number(L, 3, "the factor", 0, SK_MOST_TIME_SCALE);
  int64_t ticks = lua_isnoneornil(L, 4) ? -1 : sk_check_ticks(L, 4, "seconds");
  if (sk_may_command(L, agent)) sk_agent_set_factor(L, agent, name, factor, ticks);
  return 0;
}

static int time_scale(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  lua_pushnumber(L, sk_actor_lives(actor) ? actor->time_scale : 1);
  return 1;
}

const luaL_Reg sk_time_methods[] = {{"pause", pause_for},       {"unpause", unpause},
                                    {"paused", paused},         {"set_time_scale", set_time_scale},
                                    {"time_scale", time_scale}, {"wait", wait_seconds},
                                    {"wait_tick", wait_tick},   {"await", await},
                                    {"after", after},           {"every", every},
                                    {"set_timer", set_timer},   {"cancel_timer", cancel_timer},
                                    {"timer_left", timer_left}, {NULL, NULL}};
