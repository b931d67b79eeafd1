/* What a state's code returns. */
#include "script/values/arguments.h"
#include "script/values/data.h"

static int check_state_arg(lua_State *L) {
  sk_data_check(L, 1, "a state's argument");
  return 0;
}

/* Null for the definition's own code. */
static const SkState *state_of(const SkTask *task) {
  return task->head.shared ? NULL : sk_scope_of(&task->head)->state;
}

static int function_of(const SkTask *task) {
  const SkState *state = task->head.shared ? &task->head.agent->behaviour->stateless : state_of(task);
  const SkHandler *handler = task->kind == SK_TASK_HANDLER ? sk_state_entry(state, task->cause) : NULL;
  return handler ? handler->function : sk_scope_of(&task->head)->state->run;
}

static void fault_over_result(lua_State *L, const SkTask *task, int result) {
  SkAgent *agent = task->head.agent;
  if (lua_type(L, result) != LUA_TSTRING) {
    sk_fault_at(L, agent, function_of(task), NULL,
                "%s returned %s; return the next state's name as a string, or nothing",
                task->kind == SK_TASK_RUN ? "`run`" : "a function in `on`", sk_push_description(L, result));
    return;
  }
  const char *wrong = lua_tostring(L, result);
  sk_fault_at(L, agent, function_of(task), wrong, "unknown state '%s'%s", wrong,
              sk_push_state_hint(L, agent->behaviour, wrong));
}

/* The level of the interrupting state that has run its course, now that the `run` at `level` has; or SK_NO_LEVEL. */
static int finished_interrupter(const SkAgent *agent, int level) {
  for (int at = level; at >= 0; at = sk_level_of(agent, sk_scope_at(agent, at)->state->parent)) {
    const SkScope *scope = sk_scope_at(agent, at);
    if (at != level && scope->state->run != LUA_NOREF && !scope->run_finished) break;
    if (scope->state->interrupts) return at;
  }
  return SK_NO_LEVEL;
}

static void end_interruption(lua_State *L, SkAgent *agent, int level) {
  const SkState *state = sk_scope_at(agent, level)->state;
  SkName cause = sk_script_of(L)->causes.returned;
  int root = sk_interruption_of(agent, level);
  if (root != SK_NO_LEVEL) {
    sk_request_resumption(L, agent, root, cause);
    return;
  }
  lua_pushnil(L); /* it began here, and has nothing to go back to */
  sk_request_state(L, agent, state->parent ? state->parent->initial : agent->behaviour->initial, cause);
}

static bool is_plain(lua_State *L, int index) {
  if (lua_type(L, index) <= LUA_TSTRING) return true;
  SkScript *script = sk_script_of(L);
  lua_pushcfunction(L, check_state_arg);
  lua_pushvalue(L, index);
  int64_t copied = script->scratch.copied;
  bool plain = lua_pcall(L, 1, 0, 0) == LUA_OK;
  script->sandbox.budget.work -= (script->scratch.copied - copied) * SK_COST_TASK; /* which is free outside a task */
  return plain;
}

void sk_take_result(lua_State *L, SkTask *task, int count) {
  SkAgent *agent = task->head.agent;
  lua_State *thread = task->thread.L;
  bool is_run = task->kind == SK_TASK_RUN, is_strict = is_run || task->kind == SK_TASK_HANDLER;
  int type = count ? lua_type(thread, 1) : LUA_TNIL;
  int interrupter = is_run && (agent->depth > 1 || state_of(task)->interrupts)
                        ? finished_interrupter(agent, task->head.level)
                        : SK_NO_LEVEL;
  /* A boolean is what `return self:move_to(...)` or `return a and "b"` leaves: it names no state. */
  if (type <= LUA_TBOOLEAN || (!is_strict && type != LUA_TSTRING)) {
    sk_scope_of(&task->head)->run_finished |= is_run; /* not after a bad result, or a reload would not run it again */
    if (interrupter != SK_NO_LEVEL && !agent->next_state) end_interruption(L, agent, interrupter);
    return;
  }
  int name = lua_gettop(L) + 1, arg = name + 1;
  lua_settop(thread, 2);
  lua_xmove(thread, L, 2);
  SkState *state = sk_state_find(L, agent->behaviour, state_of(task), name);
  if (!state) {
    fault_over_result(L, task, name);
  } else if (!is_plain(L, arg)) {
    sk_fault_at(L, agent, function_of(task), NULL, "%s", lua_tostring(L, -1));
  } else {
    sk_scope_of(&task->head)->run_finished |= is_run;
    sk_request_state(L, agent, state, task->kind == SK_TASK_HANDLER ? task->cause : sk_script_of(L)->causes.returned);
    agent->next_by = task->head.shared ? 0 : state_of(task)->name;
    /* An interruption that is over is not suspended by the next, which takes its place. */
    int root = interrupter == SK_NO_LEVEL ? SK_NO_LEVEL : sk_interruption_of(agent, interrupter);
    if (root > sk_deepest_parent(agent, state) && root < agent->next_depth) agent->next_depth = (uint16_t)root;
  }
  lua_settop(L, name - 1);
}
