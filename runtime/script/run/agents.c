/* An actor's birth, its death and its fields. */
#include "physics/attachments.h"
#include "physics/hosted.h"
#include "script/run/lineage.h"
#include "script/run/params.h"
#include "script/save/format1/bookmarks.h"
#include "script/values/arguments.h"
#include "script/values/data.h"

void sk_agent_push(lua_State *L, const SkAgent *agent) {
  if (agent) {
    sk_push_ref(L, agent->anchor);
  } else {
    lua_pushnil(L);
  }
}

void sk_each_agent(SkScript *script, void (*visit)(void *user, SkAgent *agent), void *user) {
  const SkPhysics *physics = &script->sim->physics;
  SK_EACH (const SkMember, member, physics->everyone.members) {
    if (sk_member_lives(physics, *member)) visit(user, sk_agent_of(sk_actor_of_body(script->sim, member->body)));
  }
}

void sk_agent_hold(lua_State *L, int index) {
  SkAgent *agent = sk_to_agent(L, index);
  if (sk_actor_lives(&agent->actor)) return;
  if (agent->anchor == LUA_NOREF) {
    lua_pushvalue(L, index);
    agent->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
  }
  sk_actor_hold(sk_script_of(L)->sim, &agent->actor);
}

const SkTags *sk_spawn_tags(lua_State *L, const SkBehaviour *behaviour, int spawn) {
  if (lua_isnil(L, spawn)) return behaviour->tags;
  const SkTags *tags =
      sk_push_field(L, spawn, "tags") == LUA_TNIL ? behaviour->tags : sk_check_tags(L, -1, "'tags'", behaviour->tags);
  lua_pop(L, 1);
  return tags;
}

static void push_own_mem(lua_State *L, int index) {
  if (lua_getiuservalue(L, index, SK_VALUE_MEM) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  if (sk_script_of(L)->turn.only_reads) return;
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, index, SK_VALUE_MEM);
}

void sk_push_mem(lua_State *L, const SkAgent *agent) {
  if (agent) {
    sk_agent_push(L, agent);
    push_own_mem(L, lua_gettop(L));
  } else {
    sk_push_ref(L, sk_script_of(L)->refs.world_members);
    sk_push_field(L, -1, "mem");
  }
  lua_remove(L, -2);
}

void sk_fill_mem(lua_State *L, const SkBehaviour *behaviour, int index) {
  if (behaviour->mem == LUA_NOREF) return;
  int top = lua_gettop(L);
  sk_push_ref(L, behaviour->mem);
  sk_data_copy(L, -1, "mem");
  if (lua_getiuservalue(L, index, SK_VALUE_MEM) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_setiuservalue(L, index, SK_VALUE_MEM);
  } else {
    for (lua_pushnil(L); lua_next(L, top + 2); lua_settop(L, top + 4)) {
      lua_pushvalue(L, top + 4);
      if (lua_rawget(L, top + 3) != LUA_TNIL) continue;
      lua_pushvalue(L, top + 4);
      lua_pushvalue(L, top + 5);
      lua_rawset(L, top + 3);
    }
  }
  lua_settop(L, top);
}

/* Pushes a private copy of what an actor keeps of its spawn's options, or nil. */
static void push_spawn(lua_State *L, const SkBehaviour *behaviour, int options) {
  static const char *const kept[] = {"name", "params", "tags"};
  lua_pushnil(L);
  int spawn = lua_gettop(L);
  for (size_t i = 0; !lua_isnil(L, options) && i < SK_COUNT_OF(kept); i++, lua_settop(L, spawn)) {
    if (sk_push_field(L, options, kept[i]) == LUA_TNIL) continue;
    if (i == 0) sk_check_text(L, spawn + 1, "'name'");
    if (i == 1) {
      sk_check_type(L, spawn + 1, LUA_TTABLE, "'params'");
      sk_check_overrides(L, behaviour, spawn + 1);
    }
    if (lua_isnil(L, spawn)) {
      lua_createtable(L, 0, 1);
      lua_replace(L, spawn);
    }
    sk_data_copy(L, spawn + 1, kept[i]);
    lua_setfield(L, spawn, kept[i]);
  }
}

/* How a spawn sets off. What it does not give is 0 or NaN. */
typedef struct Start {
  SkName state;
  double facing;
  SkVec velocity;
} Start;

static double optional_number(lua_State *L, int options, const char *key, double limit) {
  bool is_given = sk_push_field(L, options, key) != LUA_TNIL;
  lua_pop(L, 1);
  return is_given ? sk_number_field(L, options, key, -limit, limit, 0) : NAN;
}

static Start read_start(lua_State *L, const SkBehaviour *behaviour, int options) {
  Start start = {0, NAN, {NAN, NAN}};
  if (lua_isnil(L, options)) return start;
  if (sk_push_field(L, options, "state") != LUA_TNIL)
    start.state = sk_check_state(L, behaviour, NULL, lua_gettop(L), "a spawn's `state`")->name;
  lua_pop(L, 1);
  start.facing = optional_number(L, options, "facing", SK_MAX_ANGLE);
  start.velocity.x = optional_number(L, options, "vx", SK_MAX_SPEED);
  start.velocity.y = optional_number(L, options, "vy", SK_MAX_SPEED);
  return start;
}

static void give_mem(lua_State *L, int options, int self) {
  if (lua_isnil(L, options)) return;
  if (sk_push_field(L, options, "mem") != LUA_TNIL) {
    sk_check_type(L, lua_gettop(L), LUA_TTABLE, "'mem'");
    sk_data_copy(L, -1, "a spawn's mem");
    lua_setiuservalue(L, self, SK_VALUE_MEM);
  }
  lua_pop(L, 1);
}

static bool is_for_host(lua_State *L, const SkRig *rig, const SkTags *tags, int options, const char *type) {
  const SkSim *sim = sk_script_of(L)->sim;
  const char *tag = sim->options->host_tag;
  bool by_tag = tag && sk_rig_can_be_hosted(rig) && sk_tags_have(tags, sk_name_find(sim->names, tag));
  bool wanted = lua_isnil(L, options) ? by_tag : sk_boolean_field(L, options, "host", by_tag);
  if (wanted && !sk_rig_can_be_hosted(rig)) {
    sk_raise(L, "'%s' cannot be the host's: %s", type,
             rig->walks       ? "it is a walker, whose leaps are planned with Skulk's own physics"
             : rig->has_shape ? "its body is static"
                              : "it has no body");
  }
  return wanted;
}

static void set_off(SkSim *sim, const SkAgent *agent, Start start) {
  SkPhysics *physics = &sim->physics;
  uint32_t body = agent->actor.body;
  if (!isnan(start.facing)) sk_body_face(physics, body, start.facing);
  if (isnan(start.velocity.x) && isnan(start.velocity.y)) return;
  sk_body_command(
      physics, body,
      sk_vec(isnan(start.velocity.x) ? 0 : start.velocity.x, isnan(start.velocity.y) ? 0 : start.velocity.y));
  /* What physics would not simply stop is thrown, so that it falls, bounces and slows. */
  if (sk_body_coasts(physics, body)) sk_body_command(physics, body, sk_vec(NAN, NAN));
}

SkAgent *sk_agent_spawn(lua_State *L, const char *type, int index) {
  SkScript *script = sk_script_of(L);
  SkSim *sim = script->sim;
  index = lua_absindex(L, index);
  sk_sandbox_charge(L, SK_COST_SPAWN);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  SkVec home = {0, 0};
  if (!lua_isnil(L, index)) {
    sk_check_keys(L, index, "a spawn's options",
                  (const char *const[]){"x", "y", "name", "params", "tags", "mem", "state", "facing", "vx", "vy",
                                        "lineage", "host", NULL});
    home.x = sk_number_field(L, index, "x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, 0);
    home.y = sk_number_field(L, index, "y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, 0);
  }
  SkBehaviour *behaviour = sk_behaviour_needed(L, type);
  Start start = read_start(L, behaviour, index);
  const SkActor *parent = script->turn.agent ? &script->turn.agent->actor : NULL;
  SkError error;
  if (!sk_sim_has_room(sim, parent, &error)) {
    sk_runaways_note_refusal(script, behaviour->type);
    sk_raise_error(L, &error);
  }
  if (parent) sk_runaways_check_spawn(L, script->turn.agent, behaviour->type);

  uint32_t id = sim->last_id + 1;
  SkAgent *agent = lua_newuserdatauv(L, SK_AGENT_BYTES, SK_AGENT_VALUES);
  int self = lua_gettop(L), spawn = self + 1;
  *agent =
      (SkAgent){.header = {SK_USERDATA_ACTOR, id},
                .commander = SK_ANY_LEVEL,
                .spinner = SK_ANY_LEVEL,
                .actor = {.id = id, .type = behaviour->type, .home = home, .family = parent ? parent->family : id}};
  sk_push_ref(L, script->refs.actor_metatable);
  lua_setmetatable(L, self);
  push_spawn(L, behaviour, index);
  const SkTags *tags = sk_spawn_tags(L, behaviour, spawn);
  give_mem(L, index, self);
  sk_fill_mem(L, behaviour, self);
  SkRig *rig = sk_give_params(L, behaviour, self, spawn);
  if (!lua_isnil(L, spawn) && sk_push_field(L, spawn, "name") == LUA_TSTRING) agent->actor.name = lua_tostring(L, -1);
  lua_settop(L, spawn);
  lua_setiuservalue(L, self, SK_VALUE_SPAWN);
  bool for_host = is_for_host(L, rig, tags, index, type);
  lua_settop(L, self);
  sk_inherit_lineages(L, self, index);

  lua_pushvalue(L, self);
  agent->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
  uint64_t before = sim->physics.work;
  if (!sk_actor_add(sim, &agent->actor, rig, tags)) sk_raise(L, "out of memory");
  sk_charge_physics(L, before);
  agent->behaviour = behaviour;
  behaviour->references++;
  behaviour->module->used = true;
  sk_outbox_add(sim, SKULK_EVENT_SPAWN, &agent->actor);
  sk_timer_new(L, agent, SK_TIMER_ENTRY, sk_now(script) + 1)->name = start.state;
  if (for_host) sk_body_claim(&sim->physics, agent->actor.body);
  set_off(sim, agent, start);
  sk_update_lineages(L, agent);
  return agent;
}

static void despawn_alone(lua_State *L, SkAgent *agent) {
  SkScript *script = sk_script_of(L);
  /* Listed first, so that whatever fails later, someone frees what it holds. */
  sk_agent_unsettle(script, agent);
  sk_check_memory(L);
  sk_scopes_cancel(L, agent, 0, SK_ANY_LEVEL);
  while (agent->timers.first) sk_timer_free(L, agent->timers.first);
  sk_actor_remove(script->sim, &agent->actor);
  sk_actor_hold(script->sim, &agent->actor);
  sk_update_lineages(L, agent);
}

/* Parts go before what carries them. */
void sk_agent_despawn(lua_State *L, SkAgent *agent) {
  const SkSim *sim = sk_script_of(L)->sim;
  for (uint32_t body = agent->actor.body; sk_actor_lives(&agent->actor);) {
    while (sk_body_first_part(&sim->physics, body) != SK_NONE) body = sk_body_first_part(&sim->physics, body);
    SkAgent *last = sk_agent_of(sk_actor_of_body(sim, body));
    body = sk_body_parent(&sim->physics, body);
    despawn_alone(L, last);
  }
}

void sk_agent_bury(SkScript *script, lua_State *L, SkAgent *agent) {
  if (agent->buried) return;
  if (L) sk_fault_clear(script, agent);
  if (L && agent->depth > 1 && agent->anchor != LUA_NOREF) {
    sk_agent_push(L, agent); /* what can still be read of it */
    sk_scope_push_arg(L, agent, agent->depth - 1);
    lua_setiuservalue(L, -2, SK_VALUE_ARG);
    lua_pop(L, 1);
  }
  agent->outermost.since = sk_top_scope(agent)->since;
  sk_display_free(script, agent);
  while (agent->depth) sk_scope_pop(script, L, agent);
  SK_RELEASE(script->memory, agent->outermost.credits);
  if (agent->inner) SK_RELEASE(script->memory, *agent->inner);
  sk_mem_free(script->memory, agent->inner, sizeof *agent->inner);
  if (L && agent->next_state) luaL_unref(L, LUA_REGISTRYINDEX, agent->next_arg);
  sk_bookmarks_free(script, L, agent);
  sk_mem_free(script->memory, agent->history, SK_HISTORY * sizeof *agent->history);
  sk_behaviour_release(script, L, agent->behaviour);
  agent->history = NULL;
  agent->behaviour = NULL;
  agent->inner = NULL;
  agent->next_state = NULL;
  agent->buried = true;
}

void sk_agents_free(SkScript *script) {
  const SkPhysics *physics = &script->sim->physics;
  for (uint32_t body = 0; body < physics->bodies.count; body++) {
    if (sk_body(physics, body)->id) sk_agent_bury(script, NULL, sk_agent_of(sk_actor_of_body(script->sim, body)));
  }
  SK_EACH (SkAgent *, agent, script->scheduler.unsettled) sk_agent_bury(script, NULL, *agent);
}

typedef enum Field { ID, NAME, TYPE, STATE, SINCE, ARG, PARAMS, MEM, HOME_X, HOME_Y } Field;
static const char *const field_names[] = {"id",  "name",   "type", "state",  "since",
                                          "arg", "params", "mem",  "home_x", "home_y"};

/* A state's own code sees its own scope, and anyone else the innermost. */
int sk_level_seen(lua_State *L, const SkAgent *agent) {
  const SkTask *task = sk_script_of(L)->turn.task;
  if (task && task->head.agent == agent && task->head.level < agent->depth) return task->head.level;
  return agent->depth ? agent->depth - 1 : 0;
}

static void push_field(lua_State *L, SkAgent *agent, Field field) {
  switch (field) {
    case ID: lua_pushinteger(L, agent->actor.id); break;
    case NAME: sk_push_string(L, agent->actor.name); break;
    case TYPE: sk_push_string(L, sk_text_of(sk_script_of(L), agent->actor.type)); break;
    case STATE: sk_push_string(L, sk_text_of(sk_script_of(L), agent->actor.state)); break;
    case SINCE: lua_pushinteger(L, sk_scope_at(agent, sk_level_seen(L, agent))->since); break;
    case ARG:
      if (agent->depth > 1) {
        sk_scope_push_arg(L, agent, sk_level_seen(L, agent));
      } else {
        lua_getiuservalue(L, 1, SK_VALUE_ARG);
      }
      break;
    case MEM: push_own_mem(L, 1); break;
    case HOME_X: lua_pushnumber(L, agent->actor.home.x); break;
    case HOME_Y: lua_pushnumber(L, agent->actor.home.y); break;
    case PARAMS: sk_push_params_for_script(L, 1); break;
  }
}

SK_NORETURN static void unknown_member(lua_State *L) {
  const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : sk_push_description(L, 2);
  if (strcmp(key, "x") == 0 || strcmp(key, "y") == 0)
    sk_raise(L, "an actor has no field '%s'; use local x, y = self:position()", key);
  const int homes[] = {SK_VALUE_PARAMS, SK_VALUE_MEM};
  for (size_t i = 0; i < SK_COUNT_OF(homes); i++) {
    if (lua_getiuservalue(L, 1, homes[i]) != LUA_TTABLE || sk_push_field(L, -1, key) == LUA_TNIL) continue;
    sk_raise(L, "an actor has no field '%s'; did you mean self.%s.%s?", key, i ? "mem" : "params", key);
  }
  SkSuggestion suggestion = {.wrong = key};
  sk_suggest_keys(L, lua_upvalueindex(1), &suggestion);
  sk_raise(L, "an actor has no field or method '%s'%s", key,
           sk_suggestion_is_close(&suggestion) ? sk_push_hint(L, &suggestion) : "; your own data goes in self.mem");
}

/* The upvalue maps each name to a method, or to a field's number. */
static int actor_index(lua_State *L) {
  lua_pushvalue(L, 2);
  int type = lua_rawget(L, lua_upvalueindex(1));
  if (type == LUA_TFUNCTION) return 1;
  if (type == LUA_TNIL) unknown_member(L);
  push_field(L, lua_touserdata(L, 1), (Field)lua_tointeger(L, -1));
  return 1;
}

static int actor_newindex(lua_State *L) {
  const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "?";
  if (strcmp(key, "state") == 0)
    sk_raise(L, "self.state cannot be set; return the next state's name from `run` or from a function in `on`");
  if (strcmp(key, "mem") != 0)
    sk_raise(L, "an actor's field '%s' cannot be set; keep your own data in self.mem.%s", key, key);
  sk_check_type(L, 3, LUA_TTABLE, "mem");
  lua_setiuservalue(L, 1, SK_VALUE_MEM);
  return 0;
}

static int actor_tostring(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  lua_pushfstring(L, "%s#%I", sk_text_of(sk_script_of(L), actor->type), (lua_Integer)actor->id);
  if (actor->name) lua_pushfstring(L, "%s '%s'", lua_tostring(L, -1), actor->name);
  return 1;
}

/* With the members' table on the stack. Scripts cannot get at the metatable, so its functions can trust their
 * first argument. */
static int new_metatable(lua_State *L, const char *name, const luaL_Reg *functions) {
  lua_newtable(L);
  lua_pushvalue(L, -2);
  luaL_setfuncs(L, functions, 1);
  sk_push_string(L, name);
  lua_setfield(L, -2, "__name");
  sk_push_string(L, name);
  lua_setfield(L, -2, "__metatable");
  return luaL_ref(L, LUA_REGISTRYINDEX);
}

void sk_agents_open(lua_State *L) {
  static const luaL_Reg actor[] = {
      {"__index", actor_index}, {"__newindex", actor_newindex}, {"__tostring", actor_tostring}, {NULL, NULL}};
  static const luaL_Reg params[] = {{"__index", sk_refuse_param}, {"__newindex", sk_refuse_param}, {NULL, NULL}};
  SkScript *script = sk_script_of(L);
  sk_push_ref(L, script->refs.actor_members);
  for (size_t field = 0; field < SK_COUNT_OF(field_names); field++) {
    lua_pushinteger(L, (lua_Integer)field);
    lua_setfield(L, -2, field_names[field]);
  }
  script->refs.actor_metatable = new_metatable(L, "actor", actor);
  script->refs.params_metatable = new_metatable(L, "params", params);
  sk_push_ref(L, script->refs.actor_metatable);
  lua_insert(L, -2);
  sk_sandbox_set_members(L);
  lua_pop(L, 1);
}
