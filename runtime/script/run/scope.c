#include "script/run/alarms.h"
#include "script/script.h"

SkScope *sk_scope_push(lua_State *L, SkAgent *agent, SkState *state) {
  SkScript *script = sk_script_of(L);
  SK_ASSERT(agent->depth < SK_MAX_STATES);
  if (agent->depth && !agent->inner) agent->inner = sk_mem_alloc(script->memory, sizeof *agent->inner);
  if (agent->depth && !(agent->inner && SK_RESERVE(script->memory, *agent->inner, agent->depth))) {
    lua_pop(L, 1);
    return NULL;
  }
  SkScope *scope = sk_scope_at(agent, agent->depth);
  if (agent->depth) {
    *scope = (SkScope){.arg = luaL_ref(L, LUA_REGISTRYINDEX)};
  } else {
    *scope = (SkScope){.credits = scope->credits};
    sk_agent_push(L, agent);
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, SK_VALUE_ARG);
    lua_pop(L, 1);
  }
  scope->state = state;
  scope->since = sk_now(script);
  agent->depth++;
  sk_display_enter(script, agent);
  return scope;
}

void sk_scope_pop(SkScript *script, lua_State *L, SkAgent *agent) {
  SkScope *scope = sk_top_scope(agent);
  sk_display_leave(script, agent);
  if (scope->parked) sk_parked_move_free(script->sim, scope->parked);
  scope->parked = NULL;
  scope->state = NULL;
  scope->credits.count = 0;
  if (!--agent->depth) return; /* which keeps its room for credits */
  if (L) luaL_unref(L, LUA_REGISTRYINDEX, scope->arg);
  SK_RELEASE(script->memory, scope->credits);
}

void sk_scope_push_arg(lua_State *L, const SkAgent *agent, int level) {
  if (level > 0) {
    sk_push_ref(L, sk_scope_at(agent, level)->arg);
    return;
  }
  sk_agent_push(L, agent);
  lua_getiuservalue(L, -1, SK_VALUE_ARG);
  lua_remove(L, -2);
}

int sk_level_of(const SkAgent *agent, const SkState *state) {
  int level = agent->depth - 1;
  while (level >= 0 && sk_scope_at(agent, level)->state != state) level--;
  return level;
}

int sk_interruption_of(const SkAgent *agent, int level) {
  for (; level > 0; level = sk_level_of(agent, sk_scope_at(agent, level)->state->parent)) {
    if (sk_scope_at(agent, level - 1)->suspended_by == level) return level;
  }
  return SK_NO_LEVEL;
}

static bool is_between(const SkActivity *activity, int lowest, int highest) {
  return activity->level >= lowest && activity->level <= highest;
}

void sk_scopes_cancel(lua_State *L, SkAgent *agent, int lowest, int highest) {
  /* Dooming one unlists only it and later tasks of its own scope. */
  for (SkTask *before = NULL, *task; (task = before ? before->next : agent->tasks.first);) {
    if (is_between(&task->head, lowest, highest)) {
      sk_task_doom(sk_script_of(L), task);
    } else {
      before = task;
    }
  }
  for (SkTimer *timer = agent->state_timers.last, *previous; timer; timer = previous) {
    previous = timer->previous;
    if (is_between(&timer->head, lowest, highest)) sk_timer_free(L, timer);
  }
}

static void set_suspended(SkScript *script, SkAgent *agent, int level, bool suspended) {
  for (SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->head.level == level) sk_activity_suspend(script, &task->head, suspended);
  }
  for (SkTimer *timer = agent->state_timers.first; timer; timer = timer->next) {
    if (timer->head.level == level) sk_activity_suspend(script, &timer->head, suspended);
  }
}

static void freeze_spin(SkScript *script, SkAgent *agent, int level, bool frozen) {
  SkPhysics *physics = &script->sim->physics;
  if (!sk_actor_lives(&agent->actor) || !sk_body(physics, agent->actor.body)->rig->rotates) return;
  agent->spinner = (uint16_t)level;
  sk_body_set_flag(physics, agent->actor.body, SK_BODY_TURN_FROZEN, frozen);
}

void sk_scope_suspend(SkScript *script, SkAgent *agent, int level, int by) {
  SkScope *scope = sk_scope_at(agent, level);
  bool already = scope->suspended_by;
  sk_display_settle(script, agent);
  scope->suspended_by = (uint16_t)by;
  if (already) return;
  set_suspended(script, agent, level, true);
  /* What another has commanded belongs to the innermost state. */
  if (agent->spinner == level || (agent->spinner >= by && level == by - 1)) freeze_spin(script, agent, level, true);
  if (agent->commander != level && (agent->commander < by || level != by - 1)) return;
  scope->parked = sk_move_park(script->sim, &agent->actor);
  agent->commander = SK_ANY_LEVEL;
}

static void resume_movement(lua_State *L, SkAgent *agent, int level, SkParkedMove *parked) {
  SkScript *script = sk_script_of(L);
  SkTask *waiter = agent->tasks.first;
  while (waiter && (waiter->head.level != level || waiter->wait.kind != SK_WAIT_MOVE)) waiter = waiter->next;
  /* A parent may have commanded something newer. */
  bool is_replaced = agent->commander < level && sk_actor_is_commanded(script->sim, &agent->actor);
  if (parked && !is_replaced && (!waiter || sk_parked_move_has_waiter(parked))) {
    sk_move_unpark(script->sim, &agent->actor, parked, waiter);
    agent->commander = (uint16_t)level;
    return;
  }
  if (parked) sk_parked_move_free(script->sim, parked);
  if (waiter) sk_task_wake_later(L, waiter, sk_push_outcome(L, SK_REPLACED), 1);
}

void sk_scope_resume(lua_State *L, SkAgent *agent, int level) {
  SkScope *scope = sk_scope_at(agent, level);
  SkParkedMove *parked = scope->parked;
  sk_display_settle(sk_script_of(L), agent);
  scope->parked = NULL;
  scope->suspended_by = 0;
  set_suspended(sk_script_of(L), agent, level, false);
  if (agent->spinner == level) freeze_spin(sk_script_of(L), agent, level, false);
  resume_movement(L, agent, level, parked);
}

bool sk_run_is_unfinished(const SkAgent *agent, int level) {
  for (const SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->head.from_run && task->head.level == level) return true;
  }
  for (const SkTimer *timer = agent->state_timers.first; timer; timer = timer->next) {
    if (timer->head.from_run && timer->head.level == level) return true;
  }
  return !sk_scope_at(agent, level)->run_finished;
}

bool sk_scopes_are_sound(const SkAgent *agent) {
  for (int level = 0; level < agent->depth; level++) {
    const SkScope *scope = sk_scope_at(agent, level);
    int parent = scope->state->parent ? sk_level_of(agent, scope->state->parent) : SK_NO_LEVEL;
    if (sk_level_of(agent, scope->state) != level || parent >= level || (scope->state->parent && parent < 0))
      return false;
    /* When it was the top, all between it and its parent was suspended, and nothing else. */
    for (int below = 0; below < level; below++) {
      int by = sk_scope_at(agent, below)->suspended_by;
      if (below == parent ? by && by <= level : below > parent && !(by && by <= level)) return false;
    }
    int by = scope->suspended_by;
    if (by ? by <= level || by >= agent->depth || sk_level_of(agent, sk_scope_at(agent, by)->state->parent) >= level
           : scope->parked != NULL)
      return false;
  }
  return true;
}
