/* The order of a save's parts, and the steps of a load. */
#include "script/save/codec.h"

static void code_clock(SkCodec *codec) {
  SkSim *sim = codec->sim;
  sim->clock.tick = (int64_t)sk_code_uint(codec, (uint64_t)sim->clock.tick, SK_SAVED_TICKS, "the tick");
  sim->physics.step = sk_code_u32(codec, sim->physics.step, UINT32_MAX, "the tick");
  codec->last_id = sk_code_u32(codec, sim->last_id, SK_MAX_ID, "the last id");
  codec->script->scene_random.state = sk_code_bits(codec, codec->script->scene_random.state);
}

/* A load runs each file that had been loaded, for the types that it defines. One that has gone matters only if a type
 * is then missing. */
static void code_file(SkCodec *codec, const SkModule *module) {
  const char *name = sk_code_text(codec, module ? module->name : NULL, SK_MAX_PATH - 1, "a script's name");
  uint64_t hash = sk_code_bits(codec, module ? sk_save_source_hash(module->source) : 0);
  if (module) return;
  char file[SK_MAX_PATH];
  sk_code_require(codec, name && sk_module_file_name(name, file), "a script's name");
  SkModule *now = sk_module_named(codec->L, name);
  const SkSource *source = sk_module_search(codec->script, now, false);
  SkError ignored;
  if (source) sk_module_load(codec->L, now, false, &ignored);
  codec->edited |= sk_save_source_hash(source) != hash;
}

static void code_files(SkCodec *codec) {
  const SkScript *script = codec->script;
  uint64_t scene = sk_save_source_hash(script->scene.source);
  codec->edited = sk_code_bits(codec, scene) != scene;
  for (size_t i = 0; i < script->modules.count && !codec->reading; i++) {
    const SkModule *module = script->modules.items[i];
    if (module->status == SK_MODULE_LOADED && sk_code_flag(codec, true)) code_file(codec, module);
  }
  while (sk_code_flag(codec, false)) code_file(codec, NULL);
}

static void push_copy(lua_State *L, int reference) { sk_push_ref(L, reference ? reference : LUA_NOREF); }

static void fill_missing(lua_State *L, int table, int defaults) {
  int key = lua_gettop(L) + 1;
  for (lua_pushnil(L); lua_next(L, defaults); lua_settop(L, key)) {
    lua_pushvalue(L, key);
    if (lua_rawget(L, table) != LUA_TNIL) continue;
    lua_copy(L, key, -1);
    lua_insert(L, -2);
    lua_rawset(L, table);
  }
}

/* Keys that an edited scene adds to world.mem are filled in, as an actor's new defaults are. */
static void code_world_data(SkCodec *codec) {
  lua_State *L = codec->L;
  int top = lua_gettop(L);
  sk_push_mem(L, NULL);
  push_copy(L, codec->baseline->mem);
  if (codec->reading) fill_missing(L, top + 1, top + 2);
  sk_code_changes(codec, top + 1, top + 2, top + 2, false, "world.mem");
  sk_push_ref(L, codec->script->world_shown);
  push_copy(L, codec->baseline->shown);
  sk_code_changes(codec, top + 3, top + 4, top + 4, true, "world:show");
  lua_settop(L, top);
}

/* `objects` is an array of the actors by id, and then when writing of the tables by age. Gives the count of actors. */
static lua_Integer code_world(SkCodec *codec, int objects, int discarded) {
  lua_State *L = codec->L;
  code_clock(codec);
  code_files(codec);
  lua_Integer actors = sk_code_roll(codec, objects, discarded);
  sk_code_tables(codec, objects, actors + 1);
  code_world_data(codec);
  sk_code_level(codec);
  for (lua_Integer i = 1; i <= actors; i++) {
    lua_rawgeti(L, objects, i);
    sk_code_actor(codec, lua_gettop(L));
    lua_pop(L, 1);
  }
  sk_code_relations(codec);
  sk_check_memory(L);
  return actors;
}

static int push_table(lua_State *L) {
  lua_newtable(L);
  return lua_gettop(L);
}

static void survey_agent(void *user, SkAgent *agent) {
  SkCodec *codec = user;
  sk_agent_push(codec->L, agent);
  sk_code_value(codec, "");
  lua_pop(codec->L, 1);
}

static void survey(SkCodec *codec) {
  lua_State *L = codec->L;
  codec->found = push_table(L);
  codec->holders = push_table(L);
  codec->keys = push_table(L);
  lua_pushboolean(L, false);
  codec->holder = lua_gettop(L);
  sk_push_mem(L, NULL);
  sk_code_value(codec, "world.mem");
  code_world_data(codec);
  sk_each_agent(codec->script, survey_agent, codec);
  SK_EACH (SkActor *, actor, codec->sim->departed) survey_agent(codec, sk_agent_of(*actor));
  sk_survey_values(codec, sk_code_actor);
  lua_settop(L, codec->found - 1);
}

typedef struct Job {
  SkCodec codec;
  SkBuffer *bytes;
  size_t earlier_events;
} Job;

static void write_all(Job *job) {
  SkCodec *codec = &job->codec;
  survey(codec);
  sk_sandbox_push_keys(codec->L, codec->tables);
  codec->out = job->bytes;
  code_world(codec, lua_gettop(codec->L), 0);
}

static void read_all(Job *job) {
  SkCodec *codec = &job->codec;
  lua_State *L = codec->L;
  sk_discard_actors(codec);
  int discarded = lua_gettop(L), objects = push_table(L);
  codec->actors = push_table(L);
  lua_Integer actors = code_world(codec, objects, discarded);
  sk_code_require(codec, !codec->in.left, "its length");
  codec->sim->last_id = codec->last_id;
  codec->sim->outbox->events.count = job->earlier_events;
  sk_outbox_add(codec->sim, SKULK_EVENT_LOAD, NULL);
  for (lua_Integer i = 1; i <= actors && !codec->script->heap_full; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, objects, i);
    sk_resume_actor(codec, sk_to_agent(L, -1));
    sk_check_memory(L);
  }
  sk_turn_end(L);
}

static int run_job(lua_State *L) {
  Job *job = lua_touserdata(L, 1);
  luaL_checkstack(L, 4 * LUA_MINSTACK, NULL);
  job->codec.strings = push_table(L);
  job->codec.tables = push_table(L);
  (job->codec.reading ? read_all : write_all)(job);
  return 0;
}

/* The codec holds memory that a raise would lose. */
static void run(lua_State *L, Job job) {
  static const SkBaseline nothing;
  SkCodec *codec = &job.codec;
  SkScript *script = codec->script = sk_script_of(L);
  codec->L = L;
  codec->sim = script->sim;
  codec->baseline = script->baseline ? script->baseline : &nothing;
  lua_pushcfunction(L, run_job);
  lua_pushlightuserdata(L, &job);
  int status = lua_pcall(L, 1, 0, 0);
  sk_map_free(script->memory, &codec->by_id);
  sk_map_free(script->memory, &codec->by_hash);
  SK_RELEASE(script->memory, codec->list);
  if (status != LUA_OK) lua_error(L);
}

void sk_save_write(lua_State *L, SkBuffer *bytes) { run(L, (Job){.bytes = bytes}); }

void sk_save_read(lua_State *L, SkReader contents, size_t earlier_events) {
  sk_baseline_take(L);
  run(L, (Job){.codec = {.reading = true, .in = contents}, .earlier_events = earlier_events});
}
