/* Actors in a save: who they are, their data, and how far their scripts had come. */
#include "script/run/dispatch.h"
#include "script/save/parts.h"

void sk_discard_actors(SkSave *save) {
  lua_State *L = save->L;
  SkSim *sim = save->sim;
  lua_newtable(L);
  for (uint32_t id = sim->last_id; id > 0; id--) {
    SkAgent *agent = sk_agent_of(sk_actor_by_id(sim, id));
    if (!agent) continue;
    sk_agent_push(L, agent);
    lua_rawseti(L, -2, id);
    sk_agent_despawn(L, agent);
    if (!agent->actor.name) continue;
    sk_agent_push(L, agent);
    lua_setfield(L, -2, agent->actor.name);
  }
  sk_turn_end(L);
  sk_check_memory(L);
  sk_sim_end_stays(sim);
  sk_script_tidy(L);
  sk_sim_begin_load(sim);
}

/* Whether the value on top is an actor of the scene's that is still free, and has this type and name. If not, pops. */
static bool is_counterpart(lua_State *L, int discarded, const SkActor *saved) {
  const SkAgent *agent = sk_to_agent(L, -1);
  const char *name = agent ? agent->actor.name : NULL;
  bool same = agent && agent->actor.type == saved->type &&
              (name && saved->name ? strcmp(name, saved->name) == 0 : name == saved->name);
  if (same) {
    lua_rawgeti(L, discarded, agent->actor.id);
    same = lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
  }
  if (!same) lua_pop(L, 1);
  return same;
}

/* Pushes an actor that is dead and empty so far. Where the scene spawned it, it is that very value, since the scene's
 * locals may hold it. */
static void make_agent(SkSave *save, int discarded, SkActor saved) {
  lua_State *L = save->L;
  lua_rawgeti(L, discarded, saved.id);
  bool reused = is_counterpart(L, discarded, &saved);
  if (!reused && saved.name) {
    lua_getfield(L, discarded, saved.name);
    reused = is_counterpart(L, discarded, &saved);
  }
  SkAgent *agent = reused ? lua_touserdata(L, -1) : lua_newuserdatauv(L, sizeof *agent, SK_AGENT_VALUES);
  if (reused) {
    lua_pushnil(L);
    lua_rawseti(L, discarded, agent->actor.id);
  }
  sk_actor_init_dead(save->sim, &saved);
  *agent = (SkAgent){.header = {SK_USERDATA_ACTOR, saved.id}, .own_params = true, .buried = true, .anchor = LUA_NOREF};
  agent->actor = saved;
  sk_push_ref(L, save->script->refs.actor_metatable);
  lua_setmetatable(L, -2);
  lua_pushnil(L);
  if (saved.name) {
    lua_createtable(L, 0, 1);
    agent->actor.name = sk_push_string(L, saved.name);
    lua_setfield(L, -2, "name");
    lua_remove(L, -2);
  }
  lua_setiuservalue(L, -2, SK_VALUE_SPAWN);
  sk_check_memory(L);
}

static void require_type(const SkSave *save, const SkActor *actor) {
  const char *type = sk_text_of(save->script, actor->type);
  if (sk_behaviour_exists(save->L, type)) {
    sk_behaviour_needed(save->L, type);
    return;
  }
  SkBuffer *harmless = &save->script->scratch.text;
  harmless->count = 0;
  sk_print_harmless(harmless, type, strlen(type));
  SkError error;
  sk_fail(&error, SKULK_NOT_FOUND,
          "actor %u of the save has the type '%s', which no longer exists: the scene does not define it, and no script "
          "has that name",
          actor->id, sk_buffer_string(harmless));
  sk_raise_error(save->L, &error);
}

/* What an edited scene spawns beside the saved actors stays dead, under ids that nobody else has. */
static void renumber_leftovers(SkSave *save, int discarded) {
  lua_State *L = save->L;
  uint32_t saved_last = save->last_id;
  for (uint32_t id = 1; id <= save->sim->last_id; id++, lua_pop(L, 2)) {
    lua_rawgeti(L, discarded, id);
    SkAgent *agent = sk_to_agent(L, -1);
    bool taken = lua_rawgeti(L, save->actors, id) != LUA_TNIL || id > saved_last;
    if (agent && taken) agent->header.order = agent->actor.id = agent->actor.family = ++save->last_id;
  }
}

lua_Integer sk_code_roll(SkSave *save, int objects, int discarded) {
  lua_State *L = save->L;
  lua_Integer count = 0;
  for (uint32_t last = 0;; lua_pop(L, 1)) {
    lua_rawgeti(L, objects, count + 1);
    const SkAgent *agent = sk_to_agent(L, -1);
    if (!sk_code_flag(&save->codec, agent != NULL)) break;
    count++;
    SkActor saved = agent ? agent->actor : (SkActor){0};
    saved.id = sk_code_u32(&save->codec, saved.id, save->last_id, "an actor's id");
    saved.type = sk_code_name(&save->codec, saved.type, 0, "an actor's type");
    saved.name = sk_code_text(&save->codec, saved.name, SK_MAX_NAME_LENGTH, "an actor's name");
    sk_code_require(&save->codec, saved.id > last, "an actor's id");
    last = saved.id;
    bool lives = sk_code_flag(&save->codec, sk_actor_lives(&saved));
    if (!save->codec.reading) continue;
    /* Before world.mem is restored, since a file's top level may write to it. */
    if (lives) require_type(save, &saved);
    make_agent(save, discarded, saved);
    sk_to_agent(L, -1)->buried = !lives;
    lua_pushvalue(L, -1);
    lua_rawseti(L, objects, count);
    lua_rawseti(L, save->actors, saved.id);
  }
  lua_pop(L, 1);
  if (save->codec.reading) renumber_leftovers(save, discarded);
  return count;
}

static int code_user_value(SkSave *save, int self, int which, const char *label) {
  lua_getiuservalue(save->L, self, which);
  sk_code_value(save, label);
  int type = lua_type(save->L, -1);
  lua_setiuservalue(save->L, self, which);
  return type;
}

static void code_remains(SkSave *save, int self, SkAgent *agent) {
  lua_State *L = save->L;
  SkActor *actor = &agent->actor;
  sk_actor_code_remains(&save->codec, save->sim, actor);
  sk_code_require(&save->codec, code_user_value(save, self, SK_VALUE_PARAMS, "params") == LUA_TTABLE,
                  "an actor's params");
  agent->own_params = sk_code_flag(&save->codec, agent->own_params);
  int64_t held_until = sk_actor_code_stay(&save->codec, save->sim, actor);
  if (!save->codec.reading || !held_until) return;
  sk_agent_hold(L, self);
  sk_check_memory(L);
  sk_actor_hold_until(actor, held_until);
}

/* Leaves the spawn's table, or nil, on the stack. */
static void code_spawn(SkSave *save, int self) {
  static const char *const keys[] = {"params", "tags"};
  lua_State *L = save->L;
  lua_getiuservalue(L, self, SK_VALUE_SPAWN);
  int spawn = lua_gettop(L);
  for (size_t i = 0; i < SK_COUNT_OF(keys); i++, lua_settop(L, spawn)) {
    if (lua_istable(L, spawn)) sk_push_field(L, spawn, keys[i]);
    lua_settop(L, spawn + 1);
    sk_code_value(save, keys[i]);
    if (!save->codec.reading || lua_isnil(L, -1)) continue;
    sk_code_require(&save->codec, lua_istable(L, -1) || (i > 0 && lua_type(L, -1) == LUA_TSTRING), "an actor's spawn");
    if (lua_isnil(L, spawn)) {
      lua_newtable(L);
      lua_copy(L, -1, spawn);
      lua_setiuservalue(L, self, SK_VALUE_SPAWN);
    }
    lua_setfield(L, spawn, keys[i]);
  }
}

/* As a spawn does, with no event. */
static void bring_to_life(SkSave *save, int self, int spawn, SkVec position) {
  lua_State *L = save->L;
  SkAgent *agent = sk_to_agent(L, self);
  SkActor *actor = &agent->actor;
  SkError error;
  if (!sk_sim_has_room(save->sim, NULL, &error)) sk_raise_error(L, &error);
  SkBehaviour *behaviour = sk_behaviour_needed(L, sk_text_of(save->script, actor->type));
  const SkTags *tags = sk_spawn_tags(L, behaviour, spawn);
  sk_fill_mem(L, behaviour, self);
  bool own_params = sk_push_params(L, behaviour, spawn);
  SkRig *rig = sk_behaviour_rig(L, behaviour, lua_gettop(L), actor->id);
  lua_setiuservalue(L, self, SK_VALUE_PARAMS);
  agent->own_params = own_params;
  lua_pushvalue(L, self);
  agent->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
  if (!sk_actor_restore(save->sim, actor, rig, tags, position)) sk_raise(L, "out of memory");
  agent->behaviour = behaviour;
  behaviour->references++;
  sk_check_memory(L);
}

/* Only what the script changed is kept, so that edited defaults reach the rest. */
static void code_changes_to_defaults(SkSave *save, int self, int spawn) {
  lua_State *L = save->L;
  const SkAgent *agent = sk_to_agent(L, self);
  int top = lua_gettop(L);
  lua_getiuservalue(L, self, SK_VALUE_MEM);
  sk_push_ref(L, agent->behaviour->mem);
  sk_code_changes(save, top + 1, top + 2, top + 2, false, "mem");
  lua_settop(L, top);
  if (!sk_code_flag(&save->codec, agent->own_params)) return;
  lua_getfield(L, self, "params");
  sk_push_ref(L, agent->behaviour->params);
  if (lua_istable(L, spawn)) sk_push_field(L, spawn, "params");
  lua_settop(L, top + 3);
  sk_code_changes(save, top + 1, top + 2, top + 3, true, "params");
  lua_settop(L, top);
}

static void code_timer(SkSave *save, SkAgent *agent, const SkTimer *timer) {
  SkName event = sk_code_name(&save->codec, timer->name, SK_NAME_PASSING, "a timer's name");
  int64_t due = sk_code_due(&save->codec, timer->head.alarm.due, sk_now(save->script) + 1, "a timer");
  uint32_t order = sk_code_u32(&save->codec, (uint32_t)timer->head.alarm.order, UINT32_MAX, "a timer's order");
  if (!save->codec.reading) return;
  agent->created = order;
  sk_set_named_timer(save->L, agent, event, due);
}

static void code_timers(SkSave *save, SkAgent *agent) {
  for (const SkTimer *timer = agent->timers.first; timer && !save->codec.reading; timer = timer->next) {
    if (timer->kind == SK_TIMER_NAMED && sk_code_flag(&save->codec, true)) code_timer(save, agent, timer);
  }
  while (sk_code_flag(&save->codec, false)) code_timer(save, agent, &(SkTimer){0});
}

static void code_credits(SkSave *save, SkAgent *agent) {
  SkCredit credits[SK_MAX_CREDITS];
  size_t count = save->codec.reading ? 0 : sk_credits_preview(save->script, agent, credits);
  count = sk_code_count(&save->codec, count, SK_MAX_CREDITS, "the count of waits");
  for (size_t i = 0; i < count; i++) {
    SkCredit credit = save->codec.reading ? (SkCredit){.claimable = true} : credits[i];
    credit.name = sk_code_name(&save->codec, credit.name, SK_NAME_PASSING, "a wait's name");
    credit.task = sk_code_u32(&save->codec, credit.task, UINT32_MAX, "a wait's task");
    credit.unfinished = sk_code_flag(&save->codec, credit.unfinished);
    credit.ticks = (int64_t)sk_code_uint(&save->codec, (uint64_t)credit.ticks, SK_SAVED_TICKS, "a wait's time");
    if (save->codec.reading) SK_PUSH(save->script->memory, agent->scope.credits, credit);
  }
}

/* With its value on the stack. */
static SkBookmark code_bookmark(SkSave *save, SkBookmark mark) {
  mark.kind = (SkBookmarkKind)sk_code_uint(&save->codec, mark.kind, SK_BOOKMARK_RESULT, "a bookmark");
  if (mark.kind <= SK_BOOKMARK_AWAIT) {
    mark.order = sk_code_u32(&save->codec, mark.order, UINT32_MAX, "a task's order");
    return mark;
  }
  mark.call = sk_code_bits(&save->codec, mark.call);
  mark.due = sk_code_due(&save->codec, mark.due, sk_now(save->script), "a bookmark's time");
  mark.progress = fabs(sk_code_number(&save->codec, mark.progress, SK_SAVED_PROGRESS, "a route's progress"));
  sk_move_memo_code_patience(&save->codec, &mark.move);
  mark.succeeded = sk_code_flag(&save->codec, mark.succeeded);
  sk_code_value(save, "a result");
  sk_move_memo_code_course(&save->codec, &mark.move);
  return mark;
}

static void write_bookmark(lua_State *L, void *user, SkBookmark mark) {
  SkSave *save = user;
  if (!sk_bookmark_is_stale(sk_script_of(L), &mark) && sk_code_flag(&save->codec, true)) code_bookmark(save, mark);
  lua_pop(L, 1);
}

static void code_bookmarks(SkSave *save, SkAgent *agent) {
  lua_State *L = save->L;
  for (const SkBookmark *mark = agent->scope.bookmarks; mark; mark = mark->next) {
    sk_push_ref(L, mark->value);
    write_bookmark(L, save, *mark);
  }
  sk_bookmarks_survey(L, agent, write_bookmark, save);
  while (sk_code_flag(&save->codec, false)) {
    lua_pushnil(L);
    sk_bookmark_add(L, agent, code_bookmark(save, (SkBookmark){0}));
  }
}

static void code_fault(SkSave *save, SkAgent *agent) {
  SkFault fault = agent->fault ? *agent->fault : (SkFault){0};
  const char *file = sk_code_text(&save->codec, fault.file, SK_MAX_PATH - 1, "a fault");
  const char *message = sk_code_text(&save->codec, fault.message, SK_MAX_MESSAGE - 1, "a fault");
  const char *traceback = sk_code_text(&save->codec, fault.traceback, SIZE_MAX, "a fault");
  uint32_t line = sk_code_u32(&save->codec, (uint32_t)fault.line, INT32_MAX, "a fault's line");
  agent->faulted_at =
      (int64_t)sk_code_uint(&save->codec, (uint64_t)agent->faulted_at, SK_SAVED_TICKS, "a fault's tick");
  agent->overran = sk_code_flag(&save->codec, agent->overran);
  if (!save->codec.reading) return;
  if (save->edited) {
    sk_agent_revive(save->script, agent);
    return;
  }
  SkError error;
  sk_fail(&error, SKULK_SCRIPT_ERROR, "%s", message ? message : "");
  memcpy(error.file, file ? file : "", file ? strlen(file) + 1 : 1);
  error.line = (int)line;
  sk_fault_record(save->script, agent, &error, traceback ? traceback : "");
}

static void code_script(SkSave *save, SkAgent *agent) {
  lua_State *L = save->L;
  SkScript *script = save->script;
  if (sk_code_flag(&save->codec, agent->scope.state != NULL)) {
    agent->scope.since =
        (int64_t)sk_code_uint(&save->codec, (uint64_t)agent->scope.since, (uint64_t)sk_now(script), "a state's age");
    agent->scope.enter_owed = sk_code_flag(&save->codec, agent->scope.enter_owed);
    agent->scope.exit_owed = sk_code_flag(&save->codec, agent->scope.exit_owed);
    bool restarts = sk_code_flag(&save->codec, agent->scope.run_owed || sk_run_is_unfinished(&agent->scope));
    code_credits(save, agent);
    code_bookmarks(save, agent);
    if (save->codec.reading) {
      agent->scope.run_owed = restarts;
      agent->scope.run_finished = !restarts;
      agent->scope.state = sk_behaviour_state(agent->behaviour, agent->actor.state);
      if (!agent->scope.state) agent->scope.state = &agent->behaviour->stateless;
    }
  } else if (save->codec.reading) {
    sk_timer_new(L, agent, SK_TIMER_BIRTH, sk_now(script) + 1);
  }
  code_timers(save, agent);
  int64_t paused_until = sk_code_due(&save->codec, agent->actor.paused_until, sk_now(save->script), "a pause");
  if (save->codec.reading) sk_agent_pause(L, agent, paused_until - sk_now(script));
  agent->created = sk_code_u32(&save->codec, agent->created, UINT32_MAX, "a count of tasks");
  if (sk_code_flag(&save->codec, agent->actor.faulted)) code_fault(save, agent);
}

void sk_code_actor(SkSave *save, int self) {
  lua_State *L = save->L;
  SkAgent *agent = sk_to_agent(L, self);
  SkActor *actor = &agent->actor;
  sk_actor_code(&save->codec, actor);
  int mem = code_user_value(save, self, SK_VALUE_MEM, "mem");
  sk_code_require(&save->codec, mem == LUA_TNIL || mem == LUA_TTABLE, "an actor's mem");
  code_user_value(save, self, SK_VALUE_ARG, "arg");
  if (agent->buried) {
    code_remains(save, self, agent);
    return;
  }
  code_spawn(save, self);
  int spawn = lua_gettop(L);
  SkVec position = sk_actor_code_position(&save->codec, save->sim, actor);
  if (save->codec.reading) bring_to_life(save, self, spawn, position);
  code_changes_to_defaults(save, self, spawn);
  lua_pop(L, 1);
  sk_actor_code_body(&save->codec, save->sim, actor);
  code_script(save, agent);
}

void sk_resume_actor(SkSave *save, SkAgent *agent) {
  lua_State *L = save->L;
  if (!agent->scope.state || !sk_actor_lives(&agent->actor)) return;
  if (agent->scope.state == &agent->behaviour->stateless && (agent->actor.state || agent->behaviour->state_count)) {
    agent->scope.enter_owed = agent->scope.exit_owed = false;
    lua_pushnil(L);
    sk_request_state(L, agent, agent->behaviour->initial, save->script->causes.reload);
  }
  sk_turn_begin(save->script, agent);
  sk_agent_settle(L, agent);
  sk_turn_end(L);
}
