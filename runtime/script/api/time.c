/* An actor's methods for waiting, and for timers. */
#include "script/internal.h"

SK_NORETURN static void refuse_task(lua_State *L, const SkAgent *agent, bool blocks) {
  const SkScript *script = sk_script_of(L);
  const SkTask *task = script->task;
  const char *name = sk_called_as(L), *does = blocks ? "blocks" : "starts something that a state owns";
  if (!name) name = "this call";
  if (!task)
    sk_raise(L,
             "%s %s, so it works only in an actor's own `run`, tasks and handlers; a scene or a file's top level "
             "cannot wait",
             name, does);
  if (task->agent != agent)
    sk_raise(L, "%s %s, so it works only on self; write self:%s(...) with a colon, or send the other actor an event",
             name, does, name);
  if (script->closing) sk_raise(L, "%s %s, which is not allowed while a <close> variable is being closed", name, does);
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
  SkTask *task = sk_script_of(L)->task;
  if (!task || task->agent != agent || task->kind >= SK_TASK_ENTER || task->doomed ||
      (blocks && (task->thread.L != L || !lua_isyieldable(L)))) {
    refuse_task(L, agent, blocks);
  }
  return task;
}

static void set_alarm(lua_State *L, SkTask *task, int64_t ticks) {
  SkScript *script = sk_script_of(L);
  sk_alarm_set(&script->sim->clock, &task->alarm, sk_state_now(script, task->agent) + (ticks > 1 ? ticks : 1));
}

static int sleep_for(lua_State *L, SkTask *task, int64_t ticks, SkName name) {
  task->wait = SK_WAIT_TIME;
  task->name = name;
  set_alarm(L, task, ticks);
  return lua_yield(L, 0);
}

static int wait_seconds(lua_State *L) {
  SkTask *task = sk_check_task(L, true);
  /* Time left, as worked out by a script, is often a hair below zero. */
  double seconds = sk_check_number(L, 2, "seconds", -1, SK_MAX_SECONDS);
  if (seconds < -sk_script_of(L)->sim->clock.dt) sk_wrong_number(L, 2, "seconds", 0, SK_MAX_SECONDS);
  task->length = sk_clock_ticks(&sk_script_of(L)->sim->clock, sk_max(seconds, 0));
  SkName name = lua_isnoneornil(L, 3) ? 0 : sk_check_passing_name(L, 3, "the wait's name");
  int64_t credit = name ? sk_credit_claim(task, name) : 0;
  if (credit && credit >= task->length) {
    if (sk_script_of(L)->restarted == task && sk_run_has_done_nothing(L, task)) {
      task->name = name;
      sk_credit_record(sk_script_of(L), task, false); /* for the next restart */
      return 0;
    }
    sk_credit_catch_up(task);
  }
  return sleep_for(L, task, task->length - credit, name);
}

static int wait_tick(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkTask *task = sk_check_task(L, true);
  if (script->restarted == task) {
    /* This is the wait that it was in before a reload or a load, and the tick has passed. */
    script->restarted = NULL;
    if (sk_run_has_done_nothing(L, task)) return 0;
  }
  return sleep_for(L, task, 1, 0);
}

static int await(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkTask *task = sk_check_task(L, true);
  SkAgent *agent = task->agent;
  SkName event = sk_check_passing_name(L, 2, "the event");
  sk_check_sensor_event(L, sk_body(&script->sim->physics, agent->actor.body)->rig, lua_tostring(L, 2), true);
  int claimed = agent->bookmarks ? sk_bookmark_claim(L, task, false) : -1;
  if (claimed >= 0) return claimed ? claimed : lua_yield(L, 0);
  if (!lua_isnoneornil(L, 3)) set_alarm(L, task, sk_check_ticks(L, 3, "the timeout"));
  task->wait = SK_WAIT_EVENT;
  task->name = event;
  task->length = (int64_t)script->turn;
  agent->awaiting++;
  return lua_yield(L, 0);
}

static void check_room_for_timer(lua_State *L, const SkAgent *agent) {
  uint32_t limit = sk_script_of(L)->sim->options->max_timers;
  if (agent->timers.count >= limit)
    sk_raise(L, "too many timers: this actor has %u pending (the limit is max_timers)", limit);
  sk_sandbox_charge(L, SK_COST_SMALL);
}

static int start_state_timer(lua_State *L, bool repeats) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = sk_check_task(L, false)->agent;
  int64_t ticks = sk_check_ticks(L, 2, "seconds");
  if (ticks < 1) ticks = 1;
  sk_check_type(L, 3, LUA_TFUNCTION, "what to do");
  check_room_for_timer(L, agent);
  SkTask *timer = sk_timer_new(L, agent, SK_TIMER_STATE, sk_state_now(script, agent) + ticks);
  timer->length = repeats ? ticks : 0;
  lua_pushvalue(L, 3);
  timer->thread.anchor = luaL_ref(L, LUA_REGISTRYINDEX);
  sk_push_handle(L, timer);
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

static SkTask *named_timer(lua_State *L, const SkAgent *agent, SkName name) {
  return sk_map_pointer(&sk_script_of(L)->named_timers, sk_timer_key(agent, name));
}

void sk_set_named_timer(lua_State *L, SkAgent *agent, SkName event, int64_t due) {
  SkScript *script = sk_script_of(L);
  SkTask *timer = named_timer(L, agent, event);
  if (timer) sk_timer_free(script, L, timer);
  check_room_for_timer(L, agent);
  timer = sk_timer_new(L, agent, SK_TIMER_NAMED, due);
  timer->name = event;
  SkKeyed *entry = sk_map_put(script->memory, &script->named_timers, sk_timer_key(agent, event));
  if (entry) entry->pointer = timer;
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
  SkTask *timer = named_timer(L, agent, check_timer_name(L));
  if (timer && sk_may_command(L, agent)) sk_timer_free(sk_script_of(L), L, timer);
  return 0;
}

static int timer_left(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  const SkTask *timer = named_timer(L, agent, check_timer_name(L));
  const SkClock *clock = &sk_script_of(L)->sim->clock;
  lua_pushnumber(L, timer ? sk_clock_seconds(clock, timer->alarm.due - clock->tick) : 0);
  return 1;
}

const luaL_Reg sk_time_methods[] = {{"wait", wait_seconds},
                                    {"wait_tick", wait_tick},
                                    {"await", await},
                                    {"after", after},
                                    {"every", every},
                                    {"set_timer", set_timer},
                                    {"cancel_timer", cancel_timer},
                                    {"timer_left", timer_left},
                                    {NULL, NULL}};
