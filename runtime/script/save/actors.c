/* Actors and handles in a save: who they are, and their data. */
#include "script/api/api.h"
#include "script/run/dispatch.h"
#include "script/run/lineage.h"
#include "script/save/parts.h"

void sk_discard_actors(SkSave *save) {
  lua_State *L = save->L;
  SkSim *sim = save->sim;
  save->scene_last_id = sim->last_id;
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

bool sk_is_counterpart(const SkActor *spawned, const SkActor *saved) {
  return spawned->type == saved->type &&
         (spawned->name && saved->name ? strcmp(spawned->name, saved->name) == 0 : spawned->name == saved->name);
}

SkAgent *sk_agent_blank(SkSave *save, SkActor saved) {
  lua_State *L = save->L;
  SkAgent *agent = lua_touserdata(L, -1);
  sk_actor_init_dead(save->sim, &saved);
  *agent = (SkAgent){.header = {SK_USERDATA_ACTOR, saved.id},
                     .own_params = true,
                     .buried = true,
                     .commander = SK_ANY_LEVEL,
                     .spinner = SK_ANY_LEVEL,
                     .anchor = LUA_NOREF};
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
  sk_code_require(&save->codec, lua_rawgeti(L, save->actors, saved.id) == LUA_TNIL, "an actor's id");
  lua_copy(L, -2, -1);
  lua_rawseti(L, save->actors, saved.id);
  sk_check_memory(L);
  return agent;
}

static void code_head(void *user) {
  SkSave *save = user;
  lua_State *L = save->L;
  SkCodec *codec = &save->codec;
  const SkUserdata *known = lua_touserdata(L, -1);
  bool is_actor = sk_code_flag(codec, known && known->kind == SK_USERDATA_ACTOR);
  uint32_t order = sk_code_u32(codec, known ? known->order : 0, is_actor ? save->last_id : UINT32_MAX, "an actor's id");
  if (codec->reading) lua_pop(L, 1);
  if (!is_actor) {
    if (codec->reading) sk_handle_new(L, order);
    return;
  }
  sk_code_require(codec, order, "an actor's id");
  const SkActor *actor = known ? &((const SkAgent *)known)->actor : NULL;
  SkName type = sk_code_name(codec, actor ? actor->type : 0, 0, "an actor's type");
  const char *name = sk_code_text(codec, actor ? actor->name : NULL, SK_MAX_NAME_LENGTH, "an actor's name");
  if (!codec->reading) return;
  lua_newuserdatauv(L, SK_AGENT_BYTES, SK_AGENT_VALUES);
  sk_agent_blank(save, (SkActor){.id = order, .type = type, .name = name});
}

static void code_handle(SkSave *save, SkHandle *handle) {
  const SkActivity *activity = sk_handle_activity(handle);
  uint64_t order = sk_code_uint(&save->codec, activity ? activity->alarm.order : 0, UINT64_MAX, "a handle");
  if (!save->codec.reading || !order) return;
  handle->activity = sk_map_pointer(&save->activities, order);
  sk_code_require(&save->codec, handle->activity, "a handle");
  handle->serial = handle->activity->serial;
}

static int code_user_value(SkSave *save, int self, int which) {
  lua_getiuservalue(save->L, self, which);
  sk_code_value(save->freezer);
  int type = lua_type(save->L, -1);
  lua_setiuservalue(save->L, self, which);
  return type;
}

void sk_code_spawn(SkSave *save, int self, void (*code_value)(void *user), void *user) {
  static const char *const keys[] = {"params", "tags"};
  lua_State *L = save->L;
  lua_getiuservalue(L, self, SK_VALUE_SPAWN);
  int spawn = lua_gettop(L);
  for (size_t i = 0; i < SK_COUNT_OF(keys); i++, lua_settop(L, spawn)) {
    if (lua_istable(L, spawn)) sk_push_field(L, spawn, keys[i]);
    lua_settop(L, spawn + 1);
    code_value(user);
    if (!save->codec.reading || lua_isnil(L, -1)) continue;
    sk_code_require(&save->codec, lua_istable(L, -1) || (i > 0 && lua_type(L, -1) == LUA_TSTRING), "an actor's spawn");
    if (lua_isnil(L, spawn)) {
      lua_newtable(L);
      lua_copy(L, -1, spawn);
      lua_setiuservalue(L, self, SK_VALUE_SPAWN);
    }
    lua_setfield(L, spawn, keys[i]);
  }
  lua_pop(L, 1);
}

static void code_lineages(SkSave *save, int self) {
  sk_push_lineages(save->L, self);
  sk_code_value(save->freezer);
  sk_code_require(&save->codec, lua_isnil(save->L, -1) || lua_istable(save->L, -1), "an actor's lineages");
  sk_set_lineages(save->L, self);
}

/* An empty mem may not have been made yet. */
static void hash_mem(SkSave *save, int self) {
  lua_State *L = save->L;
  if (lua_getiuservalue(L, self, SK_VALUE_MEM) == LUA_TTABLE && !lua_getmetatable(L, self + 1)) {
    lua_pushnil(L);
    if (!lua_next(L, self + 1)) lua_pushnil(L), lua_replace(L, self + 1);
  }
  lua_settop(L, self + 1);
  sk_code_value(save->freezer);
  lua_pop(L, 1);
}

static void code_body(void *user) {
  SkSave *save = user;
  SkCodec *codec = &save->codec;
  int self = lua_gettop(save->L);
  SkAgent *agent = sk_to_agent(save->L, self);
  if (!agent) {
    code_handle(save, lua_touserdata(save->L, self));
    return;
  }
  sk_actor_code(codec, &agent->actor);
  if (sk_codec_hashes(codec)) {
    hash_mem(save, self);
  } else {
    int mem = code_user_value(save, self, SK_VALUE_MEM);
    sk_code_require(codec, mem == LUA_TNIL || mem == LUA_TTABLE, "an actor's mem");
  }
  code_user_value(save, self, SK_VALUE_ARG);
  bool lives = codec->reading ? !agent->buried : sk_actor_lives(&agent->actor);
  agent->own_params = sk_code_flag(codec, agent->own_params);
  /* The dead share the defaults of their day, and which table that is cannot be seen. */
  if (agent->own_params || (!lives && !sk_codec_hashes(codec)))
    sk_code_require(codec, code_user_value(save, self, SK_VALUE_PARAMS) == LUA_TTABLE, "an actor's params");
  if (lives) {
    sk_code_spawn(save, self, sk_code_saved_value, save);
    code_lineages(save, self);
  } else {
    sk_actor_code_remains(codec, save->sim, &agent->actor);
  }
}

SkUserdataCoder sk_userdata_coder(SkSave *save) { return (SkUserdataCoder){save, code_head, code_body}; }

/* Pushes it. */
static SkAgent *code_agent(SkSave *save, SkActor *actor) {
  sk_agent_push(save->L, sk_agent_of(actor));
  sk_code_value(save->freezer);
  SkAgent *agent = sk_to_agent(save->L, -1);
  sk_code_require(&save->codec, agent, "an actor");
  return agent;
}

void sk_code_stay(SkSave *save, int self) {
  SkActor *actor = &sk_to_agent(save->L, self)->actor;
  int64_t held_until = sk_actor_code_stay(&save->codec, save->sim, actor);
  if (!save->codec.reading || !held_until) return;
  sk_agent_hold(save->L, self);
  sk_check_memory(save->L);
  sk_actor_hold_until(actor, held_until);
}

static void list_living(void *user, SkAgent *agent) {
  SkSave *save = user;
  SK_PUSH(save->script->memory, save->living, &agent->actor);
}

void sk_code_actors(SkSave *save) {
  lua_State *L = save->L;
  SkCodec *codec = &save->codec;
  SkScheduler *scheduler = &save->script->scheduler;
  scheduler->last_handle = sk_code_u32(codec, scheduler->last_handle, UINT32_MAX, "the last handle");
  if (!sk_codec_hashes(codec))
    save->last_action = sk_code_uint(codec, save->script->host->last_action, SK_SAVED_TICKS, "the last action");
  if (!codec->reading) sk_each_agent(save->script, list_living, save);
  sk_check_memory(L);
  size_t count = sk_code_count(codec, save->living.count, SK_MAX_BODIES, "the count of actors");
  uint32_t most = save->sim->options->max_actors;
  if (codec->reading && count > most) {
    SkError error;
    sk_fail(&error, SKULK_LIMIT,
            "too many actors: the save has %zu, and this world may have %u (the limit is max_actors)", count, most);
    sk_raise_error(L, &error);
  }
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    SkAgent *agent = code_agent(save, codec->reading ? NULL : save->living.items[i]);
    if (codec->reading) {
      sk_code_require(codec, !i || agent->actor.id > save->living.items[i - 1]->id, "the order of actors");
      list_living(save, agent);
      sk_check_memory(L);
      agent->buried = false;
      lua_pushvalue(L, -1);
      agent->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    sk_code_scopes(save, agent);
  }
  count = sk_code_count(codec, save->sim->departed.count, SIZE_MAX, "the count of dead actors");
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    const SkAgent *agent = code_agent(save, codec->reading ? NULL : save->sim->departed.items[i]);
    sk_code_require(codec, agent->buried, "a dead actor");
    sk_code_stay(save, lua_gettop(L));
  }
}

/* Its text has paths and lines, which are no part of a hash. */
void sk_code_fault(SkSave *save, SkAgent *agent) {
  SkCodec *codec = &save->codec;
  SkFault fault = agent->fault && !sk_codec_hashes(codec) ? *agent->fault : (SkFault){0};
  const char *file = sk_code_text(codec, fault.file, SK_MAX_PATH - 1, "a fault");
  const char *message = sk_code_text(codec, fault.message, SK_MAX_MESSAGE - 1, "a fault");
  const char *traceback = sk_code_text(codec, fault.traceback, SIZE_MAX, "a fault");
  uint32_t line = sk_code_u32(codec, (uint32_t)fault.line, INT32_MAX, "a fault's line");
  agent->faulted_at = (int64_t)sk_code_uint(codec, (uint64_t)agent->faulted_at, SK_SAVED_TICKS, "a fault's tick");
  agent->overran = sk_code_flag(codec, agent->overran);
  if (!codec->reading || save->edited) return;
  SkError error;
  sk_fail(&error, SKULK_SCRIPT_ERROR, "%s", message ? message : "");
  memcpy(error.file, file ? file : "", file ? strlen(file) + 1 : 1);
  error.line = (int)line;
  sk_fault_list(save->script, agent, &error, traceback ? traceback : "");
}

static void take_behaviour(SkSave *save, SkAgent *agent, SkBehaviour *behaviour) {
  lua_State *L = save->L;
  agent->behaviour = behaviour;
  behaviour->references++;
  sk_code_require(&save->codec, behaviour->type == agent->actor.type, "an actor's type");
  if (agent->own_params) return;
  sk_agent_push(L, agent);
  sk_push_ref(L, behaviour->params);
  lua_setiuservalue(L, -2, SK_VALUE_PARAMS);
  lua_pop(L, 1);
}

void sk_code_living(SkSave *save) {
  SkCodec *codec = &save->codec;
  sk_sim_code_living(codec, save->sim, save->living.items, save->living.count, save->last_id);
  if (codec->reading && save->sim->bullets.weight > save->sim->options->max_bullets) {
    SkError error;
    sk_fail(&error, SKULK_LIMIT,
            "too many bullets: the save has %zu, and this world may have %llu (the limit is max_bullets)",
            save->sim->bullets.weight, (unsigned long long)save->sim->options->max_bullets);
    sk_raise_error(save->L, &error);
  }
  SK_EACH (SkActor *, actor, save->living) {
    SkAgent *agent = sk_agent_of(*actor);
    uint64_t number = codec->reading ? 0 : sk_map_find(&save->type_numbers, (uintptr_t)agent->behaviour)->number;
    number = sk_code_uint(codec, number, save->types.count, "an actor's type");
    sk_code_require(codec, number, "an actor's type");
    if (codec->reading) take_behaviour(save, agent, save->types.items[number - 1].behaviour);
    if (agent->actor.faulted) sk_code_fault(save, agent);
    sk_code_states(save, agent);
  }
}
