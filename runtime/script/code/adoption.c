#include "script/code/adoption.h"

#include "script/code/sharing.h"
#include "script/run/params.h"
#include "script/values/arguments.h"
#include "script/values/data.h"
#include "script/values/defaults.h"

typedef enum Defaults { PARAMS = 1, MEM } Defaults;

void sk_adoption_begin(lua_State *L, SkAdoption *adoption) {
  SkScript *script = sk_script_of(L);
  const SkRoster *everyone = sk_tagged(&script->sim->physics, 0);
  if (!SK_RESERVE(script->memory, adoption->actors, everyone->members.count)) sk_check_memory(L);
  SK_EACH (const SkMember, member, everyone->members) {
    if (!sk_member_lives(&script->sim->physics, *member)) continue;
    SkAgent *agent = sk_agent_of(sk_actor_of_body(script->sim, member->body));
    SkBehaviour *next = sk_behaviour_staged(script, agent->actor.type);
    if (next) next->references++; /* the old code's cleanup may define the type again */
    adoption->actors.items[adoption->actors.count++] = (SkAdopter){agent, next, NULL, true, false};
  }
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  lua_newtable(L);
  adoption->edited_keys = lua_gettop(L);
}

void sk_adoption_free(SkScript *script, SkAdoption *adoption) {
  sk_edit_end(adoption->edit);
  SK_EACH (SkAdopter, actor, adoption->actors) {
    sk_rig_release(script->memory, actor->rig);
    sk_behaviour_release(script, script->sandbox.main, actor->behaviour);
  }
  SK_RELEASE(script->memory, adoption->actors);
  SK_RELEASE(script->memory, adoption->revisions);
}

static int defaults_of(const SkBehaviour *behaviour, Defaults which) {
  return which == PARAMS ? behaviour->params : behaviour->mem;
}

/* Pushes the set of keys whose defaults were edited, or nil. It is worked out once for each old behaviour. */
static bool push_edited(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor, Defaults which) {
  const SkBehaviour *old = actor->agent->behaviour;
  lua_Integer key = (lua_Integer)old->params * MEM + which;
  if (lua_rawgeti(L, adoption->edited_keys, key) == LUA_TNIL) {
    int top = lua_gettop(L);
    sk_push_ref(L, defaults_of(old, which));
    sk_push_ref(L, defaults_of(actor->behaviour, which));
    sk_push_edited_keys(L, top + 1, top + 2);
    if (lua_isnil(L, -1)) lua_pushboolean(L, false);
    lua_copy(L, -1, top);
    lua_rawseti(L, adoption->edited_keys, key);
    lua_settop(L, top);
  }
  return lua_istable(L, -1);
}

/* Pushes the actor, and its spawn as the edit leaves it. */
static void push_with_spawn(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor) {
  int self = lua_gettop(L) + 1;
  sk_agent_push(L, actor->agent);
  push_edited(L, adoption, actor, PARAMS);
  sk_push_edited_spawn(L, self, self + 1);
  lua_remove(L, self + 1);
}

void sk_adoption_plan(lua_State *L, SkAdoption *adoption) {
  int top = lua_gettop(L), spawn = top + 2;
  SK_EACH (SkAdopter, actor, adoption->actors) {
    SkBehaviour *next = actor->behaviour;
    if (!next) continue;
    push_with_spawn(L, adoption, actor);
    sk_spawn_tags(L, next, spawn);
    if (next->rig_varies) sk_push_params(L, next, spawn);
    actor->rig = sk_rig_share(sk_behaviour_rig(L, next, spawn + 1, actor->agent->actor.id));
    lua_settop(L, top);
  }
}

/* Pushes the spawn's overrides, and then the params whose edit reaches this actor. False if there are none. */
static bool push_edited_params(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor) {
  lua_pushnil(L);
  if (!push_edited(L, adoption, actor, PARAMS)) return false;
  int keys = lua_gettop(L), overrides = keys - 1;
  push_with_spawn(L, adoption, actor);
  if (lua_istable(L, -1) && sk_push_field(L, -1, "params") == LUA_TTABLE) {
    lua_replace(L, overrides);
    lua_newtable(L);
    int own = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, keys); lua_settop(L, own + 1)) {
      lua_pushvalue(L, own + 1);
      if (lua_rawget(L, overrides) != LUA_TNIL) continue;
      lua_copy(L, own + 1, -1);
      lua_insert(L, -2);
      lua_rawset(L, own);
    }
    lua_replace(L, keys);
  }
  lua_settop(L, keys);
  return true;
}

/* ---- Judging ---- */

/* What the state at `level` becomes; null if it has gone, or has another parent. */
static SkState *next_state_of(const SkAdopter *actor, int level) {
  SkBehaviour *next = actor->behaviour;
  SkState *old = sk_scope_at(actor->agent, level)->state;
  if (!next) return old;
  if (!old->name) return next->state_count ? NULL : &next->stateless;
  SkState *state = sk_behaviour_state(next, old->name);
  return state && (state->parent ? state->parent->name : 0) == (old->parent ? old->parent->name : 0) ? state : NULL;
}

/* How many scopes stay: those below the first whose state has gone. */
static int lasting_depth(const SkAdopter *actor) {
  int level = 0;
  while (level < actor->agent->depth && next_state_of(actor, level)) level++;
  return level;
}

static bool object_to(lua_State *L, const SkBehaviour *behaviour, int function, SkObjection *objection) {
  SK_ASSERT(behaviour);
  *objection = (SkObjection){behaviour->file, behaviour->line ? behaviour->line : 1};
  sk_function_place(L, function, &objection->file, &objection->line);
  return false;
}

static bool run_holds(lua_State *L, SkEdit *edit, const SkAdopter *actor, int level, int stale,
                      SkObjection *objection) {
  const SkState *old = sk_scope_at(actor->agent, level)->state, *next = next_state_of(actor, level);
  if (!sk_run_is_unfinished(actor->agent, level) || (next->run == LUA_NOREF && old->run == LUA_NOREF)) return true;
  if (next->run == LUA_NOREF || old->run == LUA_NOREF) return object_to(L, actor->behaviour, next->run, objection);
  const SkTask *run = actor->agent->tasks.first;
  while (run && (run->kind != SK_TASK_RUN || run->head.level != level)) run = run->next;
  sk_push_ref(L, old->run);
  sk_push_ref(L, next->run);
  int top = lua_gettop(L);
  bool holds =
      sk_edit_keeps_call(edit, run ? run->thread.L : NULL, top - 1, actor->behaviour ? top : 0, stale, objection);
  lua_settop(L, top - 2);
  return holds;
}

static bool scope_holds(lua_State *L, SkEdit *edit, const SkAdopter *actor, int level, int stale,
                        SkObjection *objection) {
  const SkAgent *agent = actor->agent;
  /* Its own lines come first, since they are the more exact. */
  for (const SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->head.level != level) continue;
    if (lua_status(task->thread.L) > LUA_YIELD) return object_to(L, agent->behaviour, LUA_NOREF, objection);
    if (!sk_edit_keeps_thread(edit, task->thread.L, stale, objection)) return false;
  }
  for (const SkTimer *timer = agent->state_timers.first; timer; timer = timer->next) {
    if (timer->head.level != level) continue;
    sk_push_ref(L, timer->value);
    bool holds = sk_edit_keeps_value(edit, lua_gettop(L), stale, objection);
    lua_pop(L, 1);
    if (!holds) return false;
  }
  if (!next_state_of(actor, level)) return object_to(L, actor->behaviour, LUA_NOREF, objection);
  return run_holds(L, edit, actor, level, stale, objection);
}

/* Each scope is judged by itself, so an edit to a parent's `run` leaves its child's alone. */
static bool keeps_place(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor, SkObjection *objection) {
  int stale = actor->behaviour && push_edited_params(L, adoption, actor) ? lua_gettop(L) : 0;
  bool keeps = true;
  for (int level = 0; level < actor->agent->depth; level++) {
    SkObjection later;
    bool holds = scope_holds(L, adoption->edit, actor, level, stale, keeps ? objection : &later);
    sk_scope_at(actor->agent, level)->loses_place = !holds;
    keeps &= holds;
  }
  return keeps;
}

static void note_restart(SkScript *script, SkAgent *agent, SkObjection objection) {
  SkEditReport *report = &script->code.last_edit;
  SkName file = sk_name(script->names, objection.file ? objection.file : agent->behaviour->file);
  agent->restart = (SkRestart){sk_now(script), file, objection.line};
  report->restarted++;
  size_t at = 0;
  while (at < report->cause_count && (report->causes[at].file != file || report->causes[at].line != objection.line))
    at++;
  if (at == SK_MOST_CAUSES) return;
  report->cause_count += at == report->cause_count;
  report->causes[at].file = file;
  report->causes[at].line = objection.line;
  report->causes[at].count++;
}

void sk_adoption_judge(lua_State *L, SkAdoption *adoption, void (*prepare)(void *user, SkEdit *edit), void *user) {
  SkScript *script = sk_script_of(L);
  adoption->edit = sk_edit_begin(L);
  sk_check_memory(L);
  if (prepare) prepare(user, adoption->edit);
  sk_edit_match(adoption->edit, adoption->revisions.items, adoption->revisions.count);
  script->code.last_edit = (SkEditReport){.made = true};
  int top = lua_gettop(L);
  SK_EACH (SkAdopter, actor, adoption->actors) {
    if (!actor->agent->depth || actor->agent->actor.faulted) continue;
    SkObjection objection = {0};
    actor->keeps_place = keeps_place(L, adoption, actor, &objection);
    if (!actor->keeps_place) note_restart(script, actor->agent, objection);
    script->code.last_edit.kept += actor->keeps_place && actor->behaviour;
    lua_settop(L, top);
  }
  /* Now, since the old code's cleanup may spawn. */
  SK_EACH (SkBehaviour *, behaviour, script->code.staged) sk_behaviour_install(L, *behaviour);
  sk_check_memory(L);
}

bool sk_adoption_carry(lua_State *L, SkAdoption *adoption) {
  sk_see_as(L, NULL);
  sk_sharing_retract(L, adoption->revisions.items, adoption->revisions.count);
  bool sound = sk_edit_apply(adoption->edit);
  sk_edit_end(adoption->edit);
  adoption->edit = NULL;
  return sound;
}

/* ---- Applying ---- */

/* An override stands while there is a param of its name. */
static void settle_overrides(lua_State *L, int live, int overrides, int defaults) {
  int key = lua_gettop(L) + 1;
  for (lua_pushnil(L); lua_istable(L, overrides) && lua_next(L, overrides); lua_settop(L, key)) {
    lua_pushvalue(L, key);
    bool declared = lua_rawget(L, defaults) != LUA_TNIL;
    lua_pushvalue(L, key);
    if (declared == (lua_rawget(L, live) != LUA_TNIL)) continue;
    lua_pushvalue(L, key);
    sk_data_copy(L, declared ? key + 1 : key + 2, "params");
    lua_rawset(L, live);
  }
}

static void take_params(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor, int self) {
  int live = lua_gettop(L) + 1, old = live + 1, fresh = live + 2, overrides = live + 3, keys = live + 4;
  if (!actor->agent->own_params) {
    sk_push_ref(L, actor->behaviour->params);
    lua_setiuservalue(L, self, SK_VALUE_PARAMS);
    return;
  }
  lua_getiuservalue(L, self, SK_VALUE_PARAMS);
  sk_push_ref(L, actor->agent->behaviour->params);
  sk_push_ref(L, actor->behaviour->params);
  if (!push_edited_params(L, adoption, actor)) return;
  sk_apply_defaults(L, live, keys, old, fresh, SK_REACH_ALL);
  settle_overrides(L, live, overrides, fresh);
}

static void take_mem(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor) {
  if (!push_edited(L, adoption, actor, MEM)) return;
  int keys = lua_gettop(L);
  sk_push_mem(L, actor->agent);
  sk_push_ref(L, actor->agent->behaviour->mem);
  sk_push_ref(L, actor->behaviour->mem);
  sk_apply_defaults(L, keys + 1, keys, keys + 2, keys + 3, SK_REACH_UNCHANGED);
}

static void take_behaviour(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = actor->agent;
  int self = lua_gettop(L) + 1;
  push_with_spawn(L, adoption, actor);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, self, SK_VALUE_SPAWN);
  const SkTags *tags = sk_actor_tags(script->sim, &agent->actor);
  sk_body_change(&script->sim->physics, agent->actor.body, actor->rig, sk_spawn_tags(L, actor->behaviour, self + 1));
  if (sk_actor_tags(script->sim, &agent->actor) != tags) sk_trip_choose_again(script->sim, agent->actor.body);
  take_params(L, adoption, actor, self);
  take_mem(L, adoption, actor);
  lua_settop(L, self - 1);
  for (int level = 0, lasting = lasting_depth(actor); level < agent->depth; level++)
    sk_scope_at(agent, level)->state = level < lasting ? next_state_of(actor, level) : &actor->behaviour->stateless;
  actor->behaviour->references++;
  sk_behaviour_release(script, L, agent->behaviour);
  agent->behaviour = actor->behaviour;
}

/* Its `run` is not owed until restart(), since the old code is still in force. */
static void lose_place(lua_State *L, SkAgent *agent, int level) {
  SkScope *scope = sk_scope_at(agent, level);
  scope->restarts |= scope->run_owed || sk_run_is_unfinished(agent, level);
  scope->run_owed = false;
  for (const SkTask *task = agent->tasks.first; task; task = task->next)
    scope->run_has_acted |= task->kind == SK_TASK_RUN && task->wait.kind == SK_WAIT_TICK && task->head.level == level;
  sk_credits_bank(sk_script_of(L), agent, level);
  sk_scopes_cancel(L, agent, level, level);
}

/* Ends what its scopes that lose their place have going. `exit` runs only for states that are about to vanish. */
static void wind_down(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor) {
  SkAgent *agent = actor->agent;
  int lasting = lasting_depth(actor);
  bool is_done = actor->wound_down && !agent->tasks.count && !agent->state_timers.count && !agent->actor.faulted;
  for (int level = 0; level < agent->depth && !is_done; level++) {
    SkScope *scope = sk_scope_at(agent, level);
    if (scope->loses_place || agent->actor.faulted || level >= lasting) lose_place(L, agent, level);
    if (level >= lasting) scope->exit_owed &= !adoption->skips_exits;
  }
  if (is_done || !agent->depth) return;
  sk_turn_begin(sk_script_of(L), agent);
  sk_agent_settle(L, agent);
  sk_agent_exit_states(L, agent, lasting);
}

void sk_adoption_wind_down(lua_State *L, SkAdoption *adoption) {
  SK_EACH (SkAdopter, actor, adoption->actors) {
    if (actor->keeps_place || !sk_actor_lives(&actor->agent->actor)) continue;
    wind_down(L, adoption, actor);
    actor->wound_down = true;
  }
}

/* For the scopes from `lasting` up, whose states have gone. */
static void go_elsewhere(lua_State *L, SkAgent *agent, int lasting) {
  SkName cause = sk_script_of(L)->causes.reload;
  if (lasting && sk_scope_at(agent, lasting - 1)->suspended_by == lasting) {
    sk_request_resumption(L, agent, lasting, cause);
    return;
  }
  SkState *parent = lasting ? sk_scope_at(agent, lasting - 1)->state : NULL;
  lua_pushnil(L);
  if (!parent || parent->initial) {
    sk_request_state(L, agent, parent ? parent->initial : agent->behaviour->initial, cause);
    return;
  }
  lua_pop(L, 1);
  sk_request_resumption(L, agent, lasting, cause); /* it has no states inside it now */
}

static void restart(lua_State *L, const SkAdoption *adoption, const SkAdopter *actor) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = actor->agent;
  int lasting = lasting_depth(actor);
  wind_down(L, adoption, actor);
  if (sk_actor_lives(&agent->actor)) {
    if (actor->behaviour) take_behaviour(L, adoption, actor);
    for (int level = 0; level < agent->depth; level++) {
      SkScope *scope = sk_scope_at(agent, level);
      scope->run_owed |= scope->restarts;
      scope->restarts = scope->loses_place = false;
    }
    if (agent->actor.faulted && adoption->revives) sk_agent_revive(script, agent);
    if (lasting < agent->depth) go_elsewhere(L, agent, lasting);
  }
  sk_turn_begin(script, agent);
  sk_agent_settle(L, agent);
  sk_turn_end(L);
}

static void forget_faults(SkScript *script, const SkAdoption *adoption) {
  sk_faults_log(script);
  SK_EACH (const SkAdopter, actor, adoption->actors) sk_fault_clear(script, actor->agent);
  sk_faults_free(script);
  sk_runaways_pardon(script);
}

void sk_adoption_apply(lua_State *L, SkAdoption *adoption) {
  SkScript *script = sk_script_of(L);
  if (adoption->revives) forget_faults(script, adoption);
  /* These run no script, and so come first: one who starts again may look at them. */
  SK_EACH (SkAdopter, actor, adoption->actors) {
    actor->keeps_place &= !actor->agent->actor.faulted || (!adoption->revives && !actor->behaviour);
    if (actor->keeps_place && actor->behaviour && sk_actor_lives(&actor->agent->actor))
      take_behaviour(L, adoption, actor);
  }
  SK_EACH (const SkAdopter, actor, adoption->actors) {
    if (!sk_actor_lives(&actor->agent->actor)) continue;
    if (!actor->keeps_place) restart(L, adoption, actor);
    if (actor->agent->depth && sk_top_scope(actor->agent)->state->initial) sk_agent_unsettle(script, actor->agent);
  }
  sk_turn_end(L);
}
