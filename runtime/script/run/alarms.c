#include "script/run/alarms.h"

#include "script/script.h"

static bool is_scaled(const SkActivity *activity) {
  return activity->is_timer || sk_wait_classes[((const SkTask *)activity)->wait.kind].is_timed;
}

static double scale_of(const SkActivity *activity) {
  return is_scaled(activity) ? activity->agent->actor.time_scale : 1;
}

/* The first tick whose passing has yet to count for it. */
static int64_t next_counted(const SkScript *script, const SkAgent *agent) {
  int64_t first = sk_sim_next_step(script->sim);
  return agent->actor.paused_until > first ? agent->actor.paused_until : first;
}

/* `left` is in the actor's time, from the tick `from`. */
static void set_or_hold(SkScript *script, SkActivity *activity, int64_t from, double left) {
  double scale = scale_of(activity);
  activity->held = activity->suspended || scale == 0;
  if (activity->held) {
    sk_alarm_clear(&activity->alarm);
  } else {
    int64_t due = from + (int64_t)(sk_clamp(left / scale, 0, SK_MOST_HELD_TICKS) + 0.5);
    sk_alarm_set(&script->sim->clock, &activity->alarm, due > sk_now(script) ? due : sk_now(script) + 1);
    left -= (double)(activity->alarm.due - from) * scale;
  }
  activity->left = sk_clamp(left, -SK_MOST_HELD_TICKS, SK_MOST_HELD_TICKS);
}

static double left_from(const SkActivity *activity, int64_t from) {
  if (activity->held) return activity->left;
  return (double)(activity->alarm.due - from) * scale_of(activity) + (is_scaled(activity) ? activity->left : 0);
}

int64_t sk_activity_wait(SkScript *script, SkActivity *activity, SkDuration duration, int64_t credit) {
  SK_ASSERT(!activity->suspended);
  double scale = activity->agent->actor.time_scale;
  int32_t carry = activity->left == 0 ? 0 : sk_remainder_of(activity->left);
  int64_t now = sk_state_now(script, activity->agent), ticks = sk_duration_take(duration, &carry);
  if (scale == 1) {
    sk_alarm_set(&script->sim->clock, &activity->alarm, now + (ticks - credit > 1 ? ticks - credit : 1));
    activity->left = (double)carry / SK_TICK_PARTS;
    return ticks;
  }
  double whole = (double)(duration.ticks - credit) + (double)duration.rest / SK_TICK_PARTS;
  /* As in sk_duration_take(), it lasts a tick at least, and runs up no debt of more than that. */
  set_or_hold(script, activity, now, whole > 0 ? sk_max(whole + activity->left, 0) : scale);
  return ticks;
}

void sk_activity_wake_at(SkScript *script, SkActivity *activity, int64_t due) {
  activity->held = activity->suspended;
  activity->left = 0;
  if (activity->held) {
    sk_alarm_clear(&activity->alarm);
  } else {
    sk_alarm_set(&script->sim->clock, &activity->alarm, due);
  }
}

double sk_activity_left(const SkScript *script, const SkActivity *activity) {
  if (activity->held) return sk_max(activity->left, 0);
  return (double)(activity->alarm.due - sk_state_now(script, activity->agent)) * scale_of(activity);
}

void sk_activity_suspend(SkScript *script, SkActivity *activity, bool suspended) {
  activity->suspended = suspended;
  int64_t from = next_counted(script, activity->agent);
  if (sk_activity_has_alarm(activity)) set_or_hold(script, activity, from, left_from(activity, from));
}

/* Visits the activities of the actor's scopes that have an alarm. */
static void each_alarm(SkScript *script, SkAgent *agent, void (*visit)(SkScript *, SkActivity *, const void *),
                       const void *context) {
  for (SkTimer *timer = agent->state_timers.first; timer; timer = timer->next) visit(script, &timer->head, context);
  for (SkTask *task = agent->tasks.first; task; task = task->next) {
    if (sk_activity_has_alarm(&task->head)) visit(script, &task->head, context);
  }
}

static void charge_for_all(lua_State *L, const SkAgent *agent) {
  sk_sandbox_charge(L, (int64_t)agent->tasks.count + agent->state_timers.count + agent->timers.count);
}

static SkTimer *own_timer(const SkAgent *agent, SkTimerKind kind, SkName name) {
  SkTimer *timer = agent->timers.first;
  while (timer && (timer->kind != kind || timer->name != name)) timer = timer->next;
  return timer;
}

/* ---- Pauses ---- */

static void shift(SkScript *script, SkActivity *activity, const void *ticks) {
  int64_t due = activity->alarm.due + *(const int64_t *)ticks, soonest = sk_now(script) + 1;
  if (!activity->held) sk_alarm_set(&script->sim->clock, &activity->alarm, due > soonest ? due : soonest);
}

void sk_agent_pause(lua_State *L, SkAgent *agent, int64_t first, int64_t ticks) {
  SkScript *script = sk_script_of(L);
  int64_t until = first + ticks,
          longer = until - (agent->actor.paused_until > first ? agent->actor.paused_until : first);
  if (longer <= 0) return;
  charge_for_all(L, agent);
  each_alarm(script, agent, shift, &longer);
  SkTimer *unpause = own_timer(agent, SK_TIMER_UNPAUSE, 0);
  if (unpause) {
    sk_alarm_set(&script->sim->clock, &unpause->head.alarm, until);
  } else {
    sk_timer_new(L, agent, SK_TIMER_UNPAUSE, until);
  }
  agent->actor.paused_until = until;
  sk_display_settle(script, agent);
  sk_actor_update_freeze(script->sim, &agent->actor);
}

void sk_agent_unpause(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  int64_t sooner = sk_sim_next_step(script->sim) - agent->actor.paused_until;
  SkTimer *unpause = own_timer(agent, SK_TIMER_UNPAUSE, 0);
  if (!unpause || sooner >= 0) return;
  charge_for_all(L, agent);
  each_alarm(script, agent, shift, &sooner);
  sk_timer_free(L, unpause);
  agent->actor.paused_until = sk_now(script);
  sk_display_settle(script, agent);
  sk_actor_update_freeze(script->sim, &agent->actor);
}

/* ---- Time scales ---- */

/* One that is due stays so. */
static void take_out(SkScript *script, SkActivity *activity, const void *unused) {
  (void)unused;
  int64_t from = next_counted(script, activity->agent);
  if (activity->held || !is_scaled(activity) || activity->alarm.due == sk_now(script)) return;
  activity->left = left_from(activity, from);
  activity->held = true;
}

static void put_back(SkScript *script, SkActivity *activity, const void *unused) {
  (void)unused;
  if (activity->held) set_or_hold(script, activity, next_counted(script, activity->agent), activity->left);
}

double sk_product_of_factors(const SkAgent *agent) {
  double product = 1;
  for (const SkTimer *timer = agent->timers.first; timer; timer = timer->next) {
    if (timer->kind != SK_TIMER_FACTOR) continue;
    if (timer->factor == 0) return 0;
    product *= timer->factor;
  }
  return sk_clamp(product, SK_LEAST_TIME_SCALE, SK_MOST_TIME_SCALE);
}

void sk_agent_rescale(SkScript *script, SkAgent *agent) {
  double scale = sk_product_of_factors(agent);
  if (scale == agent->actor.time_scale) return;
  sk_display_settle(script, agent);
  each_alarm(script, agent, take_out, NULL);
  sk_actor_set_time_scale(script->sim, &agent->actor, scale);
  each_alarm(script, agent, put_back, NULL);
}

void sk_agent_set_factor(lua_State *L, SkAgent *agent, SkName name, double factor, int64_t ticks) {
  SkScript *script = sk_script_of(L);
  charge_for_all(L, agent);
  SkTimer *timer = own_timer(agent, SK_TIMER_FACTOR, name);
  if (timer) sk_timer_free(L, timer);
  if (factor != 1 && ticks) {
    sk_check_room_for_timer(L, agent);
    timer = sk_timer_new(L, agent, SK_TIMER_FACTOR, ticks > 0 ? sk_sim_next_step(script->sim) + ticks : 0);
    timer->name = name;
    timer->factor = factor;
  }
  sk_agent_rescale(script, agent);
}
