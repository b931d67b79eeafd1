/* Setting the script layer up, and taking it down. */
#include "level/level.h"
#include "script/internal.h"
#include "script/save/save.h"

static const luaL_Reg *const actor_methods[] = {sk_body_methods, sk_time_methods,  sk_task_methods, sk_move_methods,
                                                sk_talk_methods, sk_steer_methods, sk_joint_methods};
static const luaL_Reg *const world_methods[] = {sk_world_build_methods, sk_world_query_methods, sk_world_grid_methods,
                                                sk_world_talk_methods,  sk_world_noise_methods, sk_world_map_methods};

static void print_to_host(void *owner, const char *text, size_t length) {
  SkScript *script = owner;
  const SkHost *host = script->host;
  script->outside_effects++;
  host->log(host->user, SKULK_LOG_PRINT, text, length);
}

static SkRandom *running_stream(void *owner) {
  SkScript *script = owner;
  script->draws++;
  return script->random;
}

/* The __index of a table of members, whose upvalue says whose they are. */
static int unknown_member(lua_State *L) {
  SkSuggestion suggestion = {.wrong = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : sk_push_description(L, 2)};
  sk_suggest_keys(L, 1, &suggestion);
  sk_raise(L, "%s has no field or method '%s'%s", lua_tostring(L, lua_upvalueindex(1)), suggestion.wrong,
           sk_push_hint(L, &suggestion));
}

static int world_newindex(lua_State *L) {
  const char *key = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "?";
  if (strcmp(key, "mem") != 0) sk_raise(L, "world.%s cannot be set; keep your own data in world.mem.%s", key, key);
  sk_check_type(L, 3, LUA_TTABLE, "world.mem");
  sk_check_may_build(L);
  sk_push_ref(L, sk_script_of(L)->world_members);
  lua_insert(L, 2);
  lua_rawset(L, 2);
  return 0;
}

static void push_members(lua_State *L, const luaL_Reg *const *lists, size_t count) {
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) luaL_setfuncs(L, lists[i], 0);
}

/* Replaces the table of members on the stack with a hidden metatable that looks them up. */
static void wrap_members(lua_State *L, const char *name, const char *described) {
  lua_createtable(L, 0, 1);
  sk_push_string(L, described);
  lua_pushcclosure(L, unknown_member, 1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_newtable(L);
  lua_insert(L, -2);
  lua_setfield(L, -2, "__index");
  sk_push_string(L, name);
  lua_setfield(L, -2, "__name");
  sk_push_string(L, name);
  lua_setfield(L, -2, "__metatable");
}

/* With the actor's members on the stack, which keep the names alive. */
static void name_methods(lua_State *L, SkScript *script) {
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    SkKeyed *entry = sk_map_put(script->memory, &script->method_names, (uintptr_t)lua_topointer(L, -1));
    if (entry) entry->pointer = (void *)lua_tostring(L, -2);
  }
  sk_check_memory(L);
}

static int new_table_ref(lua_State *L) {
  lua_newtable(L);
  return luaL_ref(L, LUA_REGISTRYINDEX);
}

static void open_bindings(lua_State *L, void *context) {
  SkScript *script = context;
  script->world_shown = new_table_ref(L);
  script->next_arg = new_table_ref(L);
  push_members(L, actor_methods, SK_COUNT_OF(actor_methods));
  name_methods(L, script);
  script->actor_members = luaL_ref(L, LUA_REGISTRYINDEX);
  sk_agents_open(L);

  push_members(L, (const luaL_Reg *const[]){sk_handle_methods}, 1);
  wrap_members(L, "handle", "a handle");
  script->handle_metatable = luaL_ref(L, LUA_REGISTRYINDEX);

  *(SkUserdata *)lua_newuserdatauv(L, sizeof(SkUserdata), 0) = (SkUserdata){SK_USERDATA_WORLD, 0};
  push_members(L, world_methods, SK_COUNT_OF(world_methods));
  lua_newtable(L);
  lua_setfield(L, -2, "mem");
  lua_pushvalue(L, -1);
  script->world_members = luaL_ref(L, LUA_REGISTRYINDEX);
  wrap_members(L, "world", "the world");
  lua_pushcfunction(L, world_newindex);
  lua_setfield(L, -2, "__newindex");
  lua_setmetatable(L, -2);
  sk_sandbox_set_global(L, "world");
  lua_pushcfunction(L, sk_require);
  sk_sandbox_set_global(L, "require");
}

bool sk_script_init(SkScript *script, SkSim *sim, SkHost *host, SkSources *sources) {
  SkMemory *memory = sim->memory;
  *script = (SkScript){
      .sim = sim, .host = host, .sources = sources, .memory = memory, .names = sim->names, .may_build = true};
  script->sandbox = (SkSandbox){.memory = memory, .owner = script, .print = print_to_host, .random = running_stream};
  script->scratch.memory = script->traceback.memory = script->call_args.memory = script->call_result.memory =
      script->tally_arena.memory = memory;
  script->scene_random = sk_random_stream(sim->options->seed, 0);
  script->random = &script->scene_random;
  script->names_before = sim->names->pinned_bytes;
  script->cause_spawn = sk_name(sim->names, "spawn");
  script->cause_return = sk_name(sim->names, "return");
  script->cause_reload = sk_name(sim->names, "reload");
  sk_pool_init(&script->task_pool, memory, sizeof(SkTask));
  script->draft = sk_mem_alloc(memory, sk_rig_size(SK_MAX_SENSORS));
  SkError error;
  return !memory->failed && sk_sandbox_open(&script->sandbox) &&
         sk_sandbox_protect(&script->sandbox, open_bindings, script, &error);
}

void sk_each_agent(SkScript *script, void (*visit)(void *user, SkAgent *agent), void *user) {
  const SkPhysics *physics = &script->sim->physics;
  SK_EACH (const SkMember, member, physics->everyone.members) {
    if (sk_member_lives(physics, *member)) visit(user, sk_agent_of(sk_actor_of_body(script->sim, member->body)));
  }
}

void sk_script_free(SkScript *script) {
  SkMemory *memory = script->memory;
  if (!memory) return;
  const SkPhysics *physics = &script->sim->physics;
  for (uint32_t body = 0; body < physics->bodies.count; body++) {
    if (sk_body(physics, body)->id) sk_agent_bury(script, NULL, sk_agent_of(sk_actor_of_body(script->sim, body)));
  }
  SK_EACH (SkAgent *, agent, script->unsettled) sk_agent_bury(script, NULL, *agent);
  sk_sim_free(script->sim);
  sk_sandbox_close(&script->sandbox);
  SK_EACH_ENTRY (entry, script->behaviours) sk_behaviour_release(script, NULL, entry->pointer);
  SK_EACH (SkBehaviour *, behaviour, script->staged) sk_behaviour_release(script, NULL, *behaviour);
  sk_modules_free(script);
  sk_baseline_free(script);
  for (size_t i = 0; i < script->maps.count; i++) sk_level_free(script->maps.items[i]);
  SK_RELEASE(memory, script->maps);
  sk_faults_free(script);
  SkMap *maps[] = {&script->behaviours, &script->tallies, &script->transitions, &script->named_timers,
                   &script->actions,    &script->seen,    &script->method_names};
  for (size_t i = 0; i < SK_COUNT_OF(maps); i++) sk_map_free(memory, maps[i]);
  SkBuffer *buffers[] = {&script->scratch, &script->traceback, &script->call_args, &script->call_result};
  for (size_t i = 0; i < SK_COUNT_OF(buffers); i++) sk_buffer_free(buffers[i]);
  SK_RELEASE(memory, script->staged);
  SK_RELEASE(memory, script->spare_threads);
  SK_RELEASE(memory, script->ready);
  SK_RELEASE(memory, script->unsettled);
  SK_RELEASE(memory, script->points);
  sk_arena_free(&script->tally_arena);
  sk_pool_free(&script->task_pool);
  sk_mem_free(memory, script->draft, sk_rig_size(SK_MAX_SENSORS));
}

static void mark_agent(void *user, SkAgent *agent) {
  SkNames *names = user;
  for (const SkTask *task = agent->tasks.first; task; task = task->next) sk_name_mark(names, task->name);
  for (const SkTask *timer = agent->timers.first; timer; timer = timer->next) sk_name_mark(names, timer->name);
  SK_EACH (SkCredit, credit, agent->credits) sk_name_mark(names, credit->name);
  for (uint32_t i = 0; i < agent->actor.shown_count; i++)
    sk_name_mark(names, sk_name_find(names, agent->actor.shown[i].name));
}

void sk_script_mark_names(SkScript *script) { sk_each_agent(script, mark_agent, script->names); }

typedef struct Hashing {
  lua_State *L;
  uint64_t hash;
} Hashing;

/* Pops the value. A mem that has not been made yet is the same as an empty one. */
static void hash_value(Hashing *hashing) {
  lua_State *L = hashing->L;
  SkBuffer *scratch = &sk_script_of(L)->scratch;
  scratch->count = 0;
  if (!lua_isnil(L, -1)) sk_data_pack(L, -1, scratch, SK_PACK_HASHED, "mem");
  bool empty = scratch->count == 2 && scratch->items[0] == SK_PACKED_TABLE;
  hashing->hash = sk_hash_bytes(hashing->hash, scratch->items, empty ? 0 : scratch->count);
  lua_pop(L, 1);
}

static void hash_agent(void *user, SkAgent *agent) {
  Hashing *hashing = user;
  lua_State *L = hashing->L;
  const SkScript *script = sk_script_of(L);
  uint64_t alarms = 0; /* a sum, since a restarted `run` may make the same ones in another order */
  for (const SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->alarm.due) alarms += sk_mix((uint64_t)task->alarm.due);
  }
  for (const SkTask *timer = agent->timers.first; timer; timer = timer->next) {
    alarms += sk_mix(sk_hash_u64(sk_name_hash(script->names, timer->name), (uint64_t)timer->alarm.due));
  }
  hashing->hash = sk_hash_u64(sk_actor_hash(script->sim, &agent->actor, hashing->hash), alarms);
  sk_agent_push(L, agent);
  lua_getiuservalue(L, -1, SK_VALUE_MEM);
  hash_value(hashing);
  lua_getiuservalue(L, -1, SK_VALUE_ARG);
  hash_value(hashing);
  lua_pop(L, 1);
}

uint64_t sk_script_hash(lua_State *L) {
  SkScript *script = sk_script_of(L);
  Hashing hashing = {
      L, sk_hash_u64(sk_hash_u64((uint64_t)sk_now(script), script->sim->last_id), script->scene_random.state)};
  sk_push_mem(L, NULL);
  hash_value(&hashing);
  sk_each_agent(script, hash_agent, &hashing);
  return sk_mix(hashing.hash);
}
