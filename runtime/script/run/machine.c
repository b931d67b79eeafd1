/* The state machine. A turn is one actor's run until it sleeps; everything that its code asks for (a new state, a
 * cancellation, a death) is noted, and carried out here once no script is on the C stack. */
#include <skulk/inspect.h>

#include "script/code/sharing.h"
#include "script/save/format1/bookmarks.h"
#include "script/values/arguments.h"
#include "script/values/data.h"

enum {
  MOST_TALLIED_CAUSES = 1 << 16,
  MAX_CHANGES_PER_TURN = 100,
  LEAST_WORK = 2000,
  LEAST_BYTES = 256 << 10,
  MOST_HALVINGS = 32
};

static void lower(int64_t *budget, uint64_t share, int64_t least) {
  int64_t most = (int64_t)share > least ? (int64_t)share : least;
  if (*budget > most) *budget = most;
}

/* Each actor that overruns in a state lessens the budget of the next one there, so that a bad loop in a horde's script
 * costs a few budgets in all, and not one each. Bytes fall faster than work, since they may be kept. */
static void lessen_budget(SkScript *script, const SkState *state) {
  if (!script->tallies.overruns || !state) return;
  const skulk_options *options = script->sim->options;
  uint32_t overruns = state->tally->overruns;
  lower(&script->sandbox.budget.work, options->turn_work / (4ULL * overruns + 1), LEAST_WORK);
  lower(&script->sandbox.budget.bytes, options->turn_bytes >> (overruns < MOST_HALVINGS ? overruns : MOST_HALVINGS),
        LEAST_BYTES);
}

void sk_note_overrun(SkScript *script, const SkAgent *agent) {
  agent->scope.state->tally->overruns++;
  script->tallies.overruns = true;
}

void sk_tallies_free(SkScript *script) {
  sk_map_free(script->memory, &script->tallies.by_state);
  sk_map_free(script->memory, &script->tallies.transitions);
  sk_arena_free(&script->tallies.arena);
}

void sk_turn_begin(SkScript *script, SkAgent *agent) {
  SK_ASSERT(!script->turn.task);
  script->turn.agent = agent;
  script->turn.random = &agent->actor.random;
  script->turn.number++;
  script->turn.id_before = script->sim->last_id;
  script->turn.wall_before = script->sim->physics.walls.last_group;
  script->sandbox.budget = sk_turn_budget(script);
  lessen_budget(script, agent->scope.state);
  if (script->code.sharing.has_own) sk_see_as(script->sandbox.main, agent->behaviour ? agent->behaviour->module : NULL);
}

void sk_agent_unsettle(SkScript *script, SkAgent *agent) {
  if (!agent->unsettled) agent->unsettled = SK_PUSH(script->memory, script->scheduler.unsettled, agent);
}

/* What scripts can pile up outside Lua. */
static size_t bytes_beside_lua(const SkScript *script) {
  enum { BYTES_PER_TYPE = 4096 };
  return (script->scheduler.task_count + script->scheduler.timer_count) * sizeof(SkTask) +
         script->code.behaviours.count * BYTES_PER_TYPE + script->sim->landmark_bytes + script->names->pinned_bytes;
}

void sk_check_heap(lua_State *L, bool wants_room) {
  SkScript *script = sk_script_of(L);
  uint64_t limit = script->sim->options->heap_bytes, beside = bytes_beside_lua(script);
  /* Catalogs are in the heap, and the scripts did not ask for them. */
  limit += script->code.catalog_bytes;
  if (script->sandbox.heap_bytes + beside <= limit || script->heap_full) return;
  lua_gc(L, LUA_GCCOLLECT);
  /* Any nearer the limit, and the collector would run all the time. */
  script->heap_full = script->sandbox.heap_bytes + beside > limit - (wants_room ? limit / 16 : 0);
}

void sk_turn_end(lua_State *L) {
  SkScript *script = sk_script_of(L);
  for (size_t i = 0; i < script->scheduler.unsettled.count; i++) {
    SkAgent *agent = script->scheduler.unsettled.items[i];
    sk_turn_begin(script, agent);
    sk_agent_settle(L, agent);
    agent->unsettled = false;
  }
  script->scheduler.unsettled.count = 0;
  script->turn.agent = NULL;
  if (script->code.sharing.viewer) sk_see_as(L, script->turn.module);
  script->turn.random = &script->scene_random;
  if (!script->loading) sk_check_heap(L, true);
}

void sk_request_state(lua_State *L, SkAgent *agent, SkState *state, SkName cause) {
  const SkScript *script = sk_script_of(L);
  sk_push_ref(L, script->refs.next_arg);
  lua_insert(L, -2);
  lua_rawseti(L, -2, 1);
  lua_pop(L, 1);
  agent->next_state = state;
  agent->next_cause = cause;
}

static int check_state_arg(lua_State *L) {
  sk_data_check(L, 1, "a state's argument");
  return 0;
}

static int function_of(const SkTask *task) {
  const SkState *state = task->head.agent->scope.state;
  for (uint32_t i = 0; task->kind == SK_TASK_HANDLER && i < state->handler_count; i++) {
    if (state->handlers[i].event == task->cause) return state->handlers[i].function;
  }
  return state->run;
}

static void fault_over_result(lua_State *L, const SkTask *task, int result) {
  const SkBehaviour *behaviour = task->head.agent->behaviour;
  if (lua_type(L, result) != LUA_TSTRING) {
    sk_fault_at(L, task->head.agent, function_of(task), NULL,
                "%s returned %s; return the next state's name as a string, or nothing",
                task->kind == SK_TASK_RUN ? "`run`" : "a function in `on`", sk_push_description(L, result));
    return;
  }
  SkSuggestion suggestion = {.wrong = lua_tostring(L, result)};
  for (size_t i = 0; i < behaviour->state_count; i++)
    sk_suggestion_offer(&suggestion, sk_text_of(sk_script_of(L), behaviour->states[i].name));
  sk_fault_at(L, task->head.agent, function_of(task), suggestion.wrong, "unknown state '%s'%s", suggestion.wrong,
              sk_push_hint(L, &suggestion));
}

void sk_take_result(lua_State *L, SkTask *task, int count) {
  SkAgent *agent = task->head.agent;
  lua_State *thread = task->thread.L;
  /* A boolean is what `return self:move_to(...)` or `return a and "b"` leaves: it names no state. */
  if (count == 0 || lua_type(thread, 1) <= LUA_TBOOLEAN) {
    agent->scope.run_finished |=
        task->kind == SK_TASK_RUN; /* not after a bad result, or a reload would not run it again */
    return;
  }
  int top = lua_gettop(L);
  lua_settop(thread, 2);
  lua_xmove(thread, L, 2);
  sk_push_ref(L, agent->behaviour->state_numbers);
  lua_pushvalue(L, top + 1);
  if (lua_rawget(L, -2) == LUA_TNIL) {
    fault_over_result(L, task, top + 1);
    lua_settop(L, top);
    return;
  }
  SkState *state = &agent->behaviour->states[lua_tointeger(L, -1)];
  bool plain = lua_type(L, top + 2) <= LUA_TSTRING;
  if (!plain) {
    lua_pushcfunction(L, check_state_arg);
    lua_pushvalue(L, top + 2);
    SkScript *script = sk_script_of(L);
    int64_t copied = script->scratch.copied;
    plain = lua_pcall(L, 1, 0, 0) == LUA_OK;
    script->sandbox.budget.work -= (script->scratch.copied - copied) * SK_COST_TASK; /* which is free outside a task */
  }
  if (plain) {
    lua_pushvalue(L, top + 2);
    sk_request_state(L, agent, state, task->kind == SK_TASK_RUN ? sk_script_of(L)->causes.returned : task->cause);
  } else {
    sk_fault_at(L, agent, function_of(task), NULL, "%s", lua_tostring(L, -1));
  }
  lua_settop(L, top);
}

static SkTask *state_task(lua_State *L, SkAgent *agent, SkTaskKind kind, int function) {
  sk_push_ref(L, function);
  sk_agent_push(L, agent);
  lua_getiuservalue(L, -1, SK_VALUE_ARG);
  return sk_task_new(L, agent, kind, 2);
}

static void remember_transition(SkScript *script, SkAgent *agent, SkName from) {
  /* Both of these outlast the sweeping of names. */
  SkName cause = script->tallies.transitions.count < MOST_TALLIED_CAUSES
                     ? sk_name(script->names, sk_text_of(script, agent->next_cause))
                     : 0;
  SkTransition transition = {sk_now(script), from, agent->actor.state, cause};
  if (!agent->history) agent->history = sk_mem_alloc(script->memory, SK_HISTORY * sizeof *agent->history);
  if (!agent->history) return;
  memmove(agent->history, agent->history + 1, (SK_HISTORY - 1) * sizeof *agent->history);
  agent->history[SK_HISTORY - 1] = transition;
  const SkName key[] = {agent->actor.type, from, transition.to, cause};
  SkKeyed *entry = sk_map_put(script->memory, &script->tallies.transitions, sk_hash_bytes(0, key, sizeof key) | 1);
  if (entry && !entry->pointer) entry->pointer = sk_arena_alloc(&script->tallies.arena, sizeof(SkTaken));
  SkTaken *taken = entry ? entry->pointer : NULL;
  if (taken) *taken = (SkTaken){agent->actor.type, from, transition.to, cause, taken->count + 1};
}

static void switch_state(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  SkName from = agent->actor.state;
  agent->scope.state = agent->next_state;
  agent->next_state = NULL;
  agent->actor.state = agent->scope.state->name;
  agent->visit++;
  agent->scope.since = sk_now(script);
  agent->scope.credits.count = 0;
  if (agent->scope.bookmarks) sk_bookmarks_free(script, L, agent);
  agent->scope.run_finished = agent->scope.run_has_acted = false;
  agent->scope.enter_owed = agent->scope.run_owed = true;
  sk_agent_push(L, agent);
  sk_push_ref(L, script->refs.next_arg);
  lua_rawgeti(L, -1, 1);
  lua_setiuservalue(L, -3, SK_VALUE_ARG);
  lua_pop(L, 2);
  lessen_budget(script, agent->scope.state);
  if (!agent->scope.state->name) return;
  agent->scope.state->tally->entered++;
  skulk_event *event = sk_outbox_add(script->sim, SKULK_EVENT_STATE, &agent->actor);
  if (event) {
    event->from = sk_name_lasting_text(script->names, from);
    event->cause = sk_arena_string(&script->sim->outbox->arena, sk_text_of(script, agent->next_cause));
  }
  if (script->host->tracking & SKULK_TRACK_HISTORY) remember_transition(script, agent, from);
}

static void run_exit(lua_State *L, SkAgent *agent) {
  agent->scope.exit_owed = false;
  if (agent->scope.state->exit == LUA_NOREF || agent->overran) return;
  agent->scope.enter_owed = true; /* should it stay in this state, as after a fault */
  sk_task_resume(L, state_task(L, agent, SK_TASK_EXIT, agent->scope.state->exit));
}

void sk_agent_exit_state(lua_State *L, SkAgent *agent) {
  if (agent->scope.exit_owed) run_exit(L, agent);
  agent->scope.enter_owed = false;
  sk_agent_settle(L, agent);
}

static void run_enter(lua_State *L, SkAgent *agent) {
  agent->scope.exit_owed = true;
  agent->scope.enter_owed = agent->scope.state->enter != LUA_NOREF;
  if (agent->scope.enter_owed) sk_task_resume(L, state_task(L, agent, SK_TASK_ENTER, agent->scope.state->enter));
}

void sk_run_next_tick(lua_State *L, SkTask *run) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = run->head.agent;
  SK_EACH (SkCredit, credit, agent->scope.credits) credit->ticks += credit->claimable && credit->unfinished;
  sk_task_wake_later(L, run, 0, sk_state_now(script, agent) + 1 - sk_now(script));
}

static void start_run(lua_State *L, SkAgent *agent) {
  SkScope *scope = &agent->scope;
  bool has_acted = scope->run_has_acted;
  scope->run_owed = scope->run_finished = scope->run_has_acted = false;
  if (scope->state->run == LUA_NOREF) return;
  SkTask *run = state_task(L, agent, SK_TASK_RUN, scope->state->run);
  if (has_acted) {
    sk_run_next_tick(L, run);
  } else if (scope->bookmarks) {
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
    if (task->head.agent->actor.paused_until > sk_now(script)) {
      sk_task_wake_later(L, task, 0, 0);
    } else {
      sk_task_resume(L, task);
    }
    return true;
  }
  script->scheduler.next_ready = script->scheduler.ready.count = 0;
  return false;
}

/* One step of leaving the state: cancel, close, exit, switch. */
static void leave_state(lua_State *L, SkAgent *agent, int *changes) {
  SkScript *script = sk_script_of(L);
  if (!agent->leaving) {
    agent->leaving = true;
    if (agent->scope.state) {
      sk_scope_cancel(L, &agent->scope);
      sk_move_stop(script->sim, agent->actor.body);
      sk_body_rest(&script->sim->physics, agent->actor.body);
    }
  } else if (agent->scope.exit_owed && !agent->overran) {
    run_exit(L, agent);
  } else {
    agent->leaving = agent->scope.exit_owed = false;
    bool looping = *changes >= MAX_CHANGES_PER_TURN || (*changes > 1 && script->sandbox.budget.work < 0);
    if (looping && !agent->actor.faulted) {
      const char *from = sk_text_of(script, agent->actor.state), *to = sk_text_of(script, agent->next_state->name);
      sk_fault_at(L, agent, agent->scope.state->run, to,
                  "a loop of states that never blocks: %d changes in one tick, the last from '%s' to '%s'; put a "
                  "self:wait() or a move in one of them",
                  *changes, from, to);
    }
    ++*changes;
    switch_state(L, agent);
  }
}

void sk_agent_settle(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  for (int changes = 0; !agent->buried;) {
    bool stopped = agent->actor.faulted || !sk_actor_lives(&agent->actor);
    if (agent->doomed) {
      sk_task_close(L, agent);
    } else if (agent->next_state && sk_actor_lives(&agent->actor)) {
      leave_state(L, agent, &changes);
    } else if (stopped && agent->scope.exit_owed && !agent->overran) {
      run_exit(L, agent);
    } else if (!sk_actor_lives(&agent->actor)) {
      sk_outbox_add(script->sim, SKULK_EVENT_DESPAWN, &agent->actor);
      sk_agent_bury(script, L, agent);
    } else if (!stopped && agent->scope.enter_owed && !agent->scope.exit_owed) {
      run_enter(L, agent);
    } else if (!stopped && agent->scope.run_owed) {
      start_run(L, agent);
    } else if (!resume_next_ready(L, script)) {
      return;
    }
  }
}
