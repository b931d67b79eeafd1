/* The state machine. Everything that an actor's code asks for (a new state, a cancellation, a death) is noted, and
 * carried out here once no script is on the C stack. */
#include <skulk/inspect.h>

#include "script/debug/points.h"
#include "script/run/remains.h"
#include "script/save/format1/bookmarks.h"
#include "script/script.h"

enum { MOST_TALLIED_CAUSES = 1 << 16 };

/* ---- Asking for a change ---- */

int sk_deepest_parent(const SkAgent *agent, const SkState *state) {
  int level = SK_NO_LEVEL;
  while (level == SK_NO_LEVEL && (state = state->parent)) level = sk_level_of(agent, state);
  return level;
}

/* Whether it, or a parent that has to be entered on the way to it, interrupts. */
static bool comes_as_interruption(const SkAgent *agent, const SkState *state, int parent) {
  const SkState *present = parent == SK_NO_LEVEL ? NULL : sk_scope_at(agent, parent)->state;
  while (state != present && !state->interrupts) state = state->parent;
  return state != present;
}

static int depth_that_stays(const SkAgent *agent, const SkState *state) {
  int parent = sk_deepest_parent(agent, state);
  if (!comes_as_interruption(agent, state, parent)) return parent + 1;
  /* No state is in the stack twice, and its parent must not be suspended. */
  int own = sk_level_of(agent, state), depth = own == SK_NO_LEVEL ? agent->depth : own;
  int over_parent = parent == SK_NO_LEVEL ? 0 : sk_scope_at(agent, parent)->suspended_by;
  return over_parent && over_parent < depth ? over_parent : depth;
}

static void request(lua_State *L, SkAgent *agent, SkState *state, int depth, SkName cause) {
  int arg = luaL_ref(L, LUA_REGISTRYINDEX);
  if (agent->next_state) luaL_unref(L, LUA_REGISTRYINDEX, agent->next_arg);
  agent->next_arg = arg;
  agent->next_state = state;
  agent->next_depth = (uint16_t)depth;
  agent->next_cause = cause;
  agent->next_by = agent->actor.state;
  agent->next_resumes = false;
}

void sk_request_state(lua_State *L, SkAgent *agent, SkState *state, SkName cause) {
  request(L, agent, state, depth_that_stays(agent, state), cause);
}

void sk_request_resumption(lua_State *L, SkAgent *agent, int root, SkName cause) {
  lua_pushnil(L);
  request(L, agent, sk_scope_at(agent, root - 1)->state, root, cause);
  agent->next_resumes = true;
}

/* ---- Making it ---- */

static SkTask *state_task(lua_State *L, SkAgent *agent, int level, SkTaskKind kind, int function) {
  sk_push_ref(L, function);
  sk_agent_push(L, agent);
  sk_scope_push_arg(L, agent, level);
  SkTask *task = sk_task_new(L, agent, kind, 2);
  task->head.level = (uint16_t)level;
  return task;
}

static void remember_transition(SkScript *script, SkAgent *agent, SkName from, SkName target) {
  /* Both of these outlast the sweeping of names. */
  SkName cause = script->tallies.transitions.count < MOST_TALLIED_CAUSES
                     ? sk_name(script->names, sk_text_of(script, agent->next_cause))
                     : 0;
  bool is_arrow = from && !agent->next_resumes && agent->next_cause != script->causes.set_state;
  SkName by = is_arrow ? agent->next_by : 0;
  SkTransition transition = {sk_now(script), from, agent->actor.state, cause, by, is_arrow ? target : 0};
  if (!agent->history) agent->history = sk_mem_alloc(script->memory, SK_HISTORY * sizeof *agent->history);
  if (!agent->history) return;
  memmove(agent->history, agent->history + 1, (SK_HISTORY - 1) * sizeof *agent->history);
  agent->history[SK_HISTORY - 1] = transition;
  if (!is_arrow) return;
  const SkName key[] = {agent->actor.type, by, target, cause};
  SkKeyed *entry = sk_map_put(script->memory, &script->tallies.transitions, sk_hash_bytes(0, key, sizeof key) | 1);
  if (entry && !entry->pointer) entry->pointer = sk_arena_alloc(&script->tallies.arena, sizeof(SkTaken));
  SkTaken *taken = entry ? entry->pointer : NULL;
  if (taken) *taken = (SkTaken){agent->actor.type, by, target, cause, taken->count + 1};
}

/* Those that were suspended go on, unless the state that is coming interrupts them too. */
static void suspend_or_resume(lua_State *L, SkAgent *agent, int parent) {
  for (int level = 0; level < agent->depth; level++) {
    int by = sk_scope_at(agent, level)->suspended_by;
    if (by && by < agent->depth) continue;
    if (level > parent) sk_scope_suspend(sk_script_of(L), agent, level, agent->depth);
    if (level <= parent && by) sk_scope_resume(L, agent, level);
  }
}

/* Adds the scopes from below the parent that it has, down to the state and on through each `initial`. */
static void push_scopes(lua_State *L, SkAgent *agent, SkState *state, int parent) {
  SkState *path[SK_MAX_NESTING];
  size_t count = 0;
  while (state->initial) state = state->initial;
  for (const SkState *present = parent == SK_NO_LEVEL ? NULL : sk_scope_at(agent, parent)->state; state != present;
       state = state->parent)
    path[count++] = state;
  while (count--) {
    sk_push_ref(L, agent->next_arg);
    SkScope *scope = sk_scope_push(L, agent, path[count]);
    if (!scope) return;
    scope->enter_owed = scope->run_owed = true;
    scope->state->tally->entered += scope->state->name != 0;
  }
}

static void switch_state(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  SkName from = agent->actor.state, target = agent->next_state->name;
  SkState *state = agent->next_state;
  int parent = agent->next_resumes ? agent->depth - 1 : sk_deepest_parent(agent, state);
  agent->next_state = NULL;
  suspend_or_resume(L, agent, parent);
  if (!agent->next_resumes) push_scopes(L, agent, state, parent);
  luaL_unref(L, LUA_REGISTRYINDEX, agent->next_arg);
  if (agent->bookmarks) sk_bookmarks_free(script, L, agent);
  state = sk_top_scope(agent)->state;
  agent->actor.state = state->name;
  if (script->runaways.any) sk_runaways_restrain(script, state);
  if (!state->name) return;
  skulk_event *event = sk_outbox_add(script->sim, SKULK_EVENT_STATE, &agent->actor);
  if (event) {
    event->from = sk_name_lasting_text(script->names, from);
    event->cause = sk_arena_string(&script->sim->outbox->arena, sk_text_of(script, agent->next_cause));
  }
  if (script->host->tracking & SKULK_TRACK_HISTORY) remember_transition(script, agent, from, target);
  if (script->host->pass && !agent->next_resumes) sk_pass_state(L, agent, parent);
}

static void run_exit(lua_State *L, SkAgent *agent, int level) {
  SkScope *scope = sk_scope_at(agent, level);
  scope->exit_owed = false;
  if (scope->state->exit == LUA_NOREF || agent->overran) return;
  scope->enter_owed = true; /* should it stay in this state, as after a fault */
  sk_task_resume(L, state_task(L, agent, level, SK_TASK_EXIT, scope->state->exit));
}

void sk_agent_exit_states(lua_State *L, SkAgent *agent, int lowest) {
  for (int level = agent->depth - 1; level >= lowest && !agent->buried; level--) {
    if (sk_scope_at(agent, level)->exit_owed) run_exit(L, agent, level);
    sk_scope_at(agent, level)->enter_owed = false;
    sk_agent_settle(L, agent);
  }
}

static void run_enter(lua_State *L, SkAgent *agent, int level) {
  SkScope *scope = sk_scope_at(agent, level);
  scope->exit_owed = true;
  scope->enter_owed = scope->state->enter != LUA_NOREF;
  if (scope->enter_owed) sk_task_resume(L, state_task(L, agent, level, SK_TASK_ENTER, scope->state->enter));
}

void sk_run_next_tick(lua_State *L, SkTask *run) {
  SkScript *script = sk_script_of(L);
  SK_EACH (SkCredit, credit, sk_scope_of(&run->head)->credits) credit->ticks += credit->claimable && credit->unfinished;
  sk_task_wake_later(L, run, 0, sk_state_now(script, run->head.agent) + 1 - sk_now(script));
}

static void start_run(lua_State *L, SkAgent *agent, int level) {
  SkScope *scope = sk_scope_at(agent, level);
  bool has_acted = scope->run_has_acted;
  scope->run_owed = scope->run_finished = scope->run_has_acted = false;
  if (scope->state->run == LUA_NOREF) return;
  SkTask *run = state_task(L, agent, level, SK_TASK_RUN, scope->state->run);
  if (has_acted) {
    sk_run_next_tick(L, run);
  } else if (agent->bookmarks) {
    sk_run_restart(L, run);
  } else {
    sk_task_make_ready(sk_script_of(L), run);
  }
}

static bool resume_next_ready(lua_State *L, SkScript *script) {
  while (script->scheduler.next_ready < script->scheduler.ready.count) {
    SkReady ready = script->scheduler.ready.items[script->scheduler.next_ready++];
    SkTask *task = ready.task;
    if (task->head.serial != ready.serial || task->doomed) continue;
    if (task->head.agent->actor.paused_until > sk_now(script) || task->head.suspended) {
      sk_task_wake_later(L, task, 0, 0);
    } else {
      sk_task_resume(L, task);
    }
    return true;
  }
  script->scheduler.next_ready = script->scheduler.ready.count = 0;
  return false;
}

static void begin_leaving(lua_State *L, SkAgent *agent, int changes) {
  SkScript *script = sk_script_of(L);
  agent->leaving = true;
  if (!agent->depth) return;
  bool looping = changes > 1 && (changes >= sk_runaways_most_changes(script, agent) || script->sandbox.budget.work < 0);
  if (looping && !agent->actor.faulted) {
    sk_runaways_note_changes(script, agent);
    const char *from = sk_text_of(script, agent->actor.state), *to = sk_text_of(script, agent->next_state->name);
    sk_fault_at(L, agent, sk_top_scope(agent)->state->run, to,
                "a loop of states that never blocks: %d changes in one tick, the last from '%s' to '%s'; put a "
                "self:wait() or a move in one of them",
                changes, from, to);
  }
  if (agent->next_depth == agent->depth) return;
  sk_scopes_cancel(L, agent, agent->next_depth, SK_ANY_LEVEL);
  if (agent->spinner >= agent->next_depth) sk_body_rest_turn(&script->sim->physics, agent->actor.body);
  if (agent->commander < agent->next_depth) return;
  sk_move_stop(script->sim, agent->actor.body);
  sk_body_rest(&script->sim->physics, agent->actor.body);
}

/* One step of a change of state: cancel, close, exit each, switch. */
static void change_state(lua_State *L, SkAgent *agent, int *changes) {
  if (!agent->leaving) {
    begin_leaving(L, agent, (*changes)++);
  } else if (agent->depth > agent->next_depth && sk_top_scope(agent)->exit_owed && !agent->overran) {
    run_exit(L, agent, agent->depth - 1);
  } else {
    if (agent->depth > agent->next_depth) sk_scope_pop(sk_script_of(L), L, agent);
    if (agent->depth > agent->next_depth) return;
    agent->leaving = false;
    switch_state(L, agent);
  }
}

/* An actor that has stopped leaves every state, from the inside. */
static bool exit_next(lua_State *L, SkAgent *agent) {
  for (int level = agent->depth - 1; level >= 0 && !agent->overran; level--) {
    if (!sk_scope_at(agent, level)->exit_owed) continue;
    run_exit(L, agent, level);
    return true;
  }
  return false;
}

/* Every `enter` that is owed comes before any `run`, and a parent's before its child's. */
static bool begin_next(lua_State *L, SkAgent *agent) {
  int runner = SK_NO_LEVEL;
  for (int level = 0; level < agent->depth; level++) {
    const SkScope *scope = sk_scope_at(agent, level);
    if (scope->enter_owed && !scope->exit_owed) {
      run_enter(L, agent, level);
      return true;
    }
    if (scope->run_owed && !scope->suspended_by && runner == SK_NO_LEVEL) runner = level;
  }
  const SkState *state = sk_top_scope(agent)->state;
  if (!state) return false;
  if (state->initial) {
    lua_pushnil(L); /* an edit has put states inside it */
    sk_request_state(L, agent, state->initial, sk_script_of(L)->causes.reload);
  } else if (runner != SK_NO_LEVEL) {
    start_run(L, agent, runner);
  }
  return runner != SK_NO_LEVEL || agent->next_state;
}

void sk_agent_settle(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  for (int changes = 0; !agent->buried;) {
    bool lives = sk_actor_lives(&agent->actor), stopped = agent->actor.faulted || !lives;
    if (agent->doomed) {
      sk_task_close(L, agent);
    } else if (agent->next_state && lives) {
      change_state(L, agent, &changes);
    } else if (stopped ? exit_next(L, agent) : !script->memory->failed && begin_next(L, agent)) {
      continue;
    } else if (!lives) {
      sk_outbox_add(script->sim, SKULK_EVENT_DESPAWN, &agent->actor);
      sk_agent_bury(script, L, agent);
      if (!script->memory->failed) sk_remains_trim(L, agent);
    } else if (!resume_next_ready(L, script)) {
      return;
    }
  }
}
