/* The steps of a save and of a load, and the world's own parts. */
#include "script/save/parts.h"

void sk_code_clock(SkSave *save) {
  save->last_id = sk_sim_code_clock(&save->codec, save->sim);
  save->script->scene_random.state = sk_code_bits(&save->codec, save->script->scene_random.state);
}

/* A load runs each file that had been loaded, for the types that it defines. One that has gone matters only if a type
 * is then missing. */
static void code_file(SkSave *save, const SkModule *module) {
  const char *name = sk_code_text(&save->codec, module ? module->name : NULL, SK_MAX_PATH - 1, "a script's name");
  uint64_t hash = sk_code_bits(&save->codec, module ? sk_save_source_hash(module->source) : 0);
  if (module) return;
  char file[SK_MAX_PATH];
  sk_code_require(&save->codec, name && sk_module_file_name(name, file), "a script's name");
  SkModule *now = sk_module_named(save->L, name);
  const SkSource *source = sk_module_search(save->script, now, false);
  SkError ignored;
  if (source) sk_module_load(save->L, now, false, &ignored);
  save->edited |= sk_save_source_hash(source) != hash;
}

void sk_code_files(SkSave *save) {
  const SkScript *script = save->script;
  uint64_t scene = sk_save_source_hash(script->code.scene.source);
  save->edited = sk_code_bits(&save->codec, scene) != scene;
  for (size_t i = 0; i < script->code.modules.count && !save->codec.reading; i++) {
    const SkModule *module = script->code.modules.items[i];
    if (module->status == SK_MODULE_LOADED && sk_code_flag(&save->codec, true)) code_file(save, module);
  }
  while (sk_code_flag(&save->codec, false)) code_file(save, NULL);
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
void sk_code_world_data(SkSave *save) {
  lua_State *L = save->L;
  int top = lua_gettop(L);
  sk_push_mem(L, NULL);
  push_copy(L, save->baseline->mem);
  if (save->codec.reading) fill_missing(L, top + 1, top + 2);
  sk_code_changes(save, top + 1, top + 2, top + 2, false, "world.mem");
  sk_push_ref(L, save->script->refs.world_shown);
  push_copy(L, save->baseline->shown);
  sk_code_changes(save, top + 3, top + 4, top + 4, true, "world:show");
  lua_settop(L, top);
}

void sk_code_heap(SkSave *save) {
  save->actor_count = sk_code_roll(save, save->objects, save->discarded);
  sk_code_tables(save, save->objects, save->actor_count + 1);
}

void sk_code_level(SkSave *save) { sk_sim_code_level(&save->codec, save->sim); }
void sk_code_relations(SkSave *save) { sk_sim_code_relations(&save->codec, save->sim, save->last_id); }

void sk_code_actors(SkSave *save) {
  for (lua_Integer i = 1; i <= save->actor_count; i++) {
    lua_rawgeti(save->L, save->objects, i);
    sk_code_actor(save, lua_gettop(save->L));
    lua_pop(save->L, 1);
  }
}

static int push_table(lua_State *L) {
  lua_newtable(L);
  return lua_gettop(L);
}

static void survey_agent(void *user, SkAgent *agent) {
  SkSave *save = user;
  sk_agent_push(save->L, agent);
  sk_code_value(save, "");
  lua_pop(save->L, 1);
}

static void survey(SkSave *save) {
  lua_State *L = save->L;
  save->found = push_table(L);
  save->holders = push_table(L);
  save->keys = push_table(L);
  lua_pushboolean(L, false);
  save->holder = lua_gettop(L);
  sk_push_mem(L, NULL);
  sk_code_value(save, "world.mem");
  sk_code_world_data(save);
  sk_each_agent(save->script, survey_agent, save);
  SK_EACH (SkActor *, actor, save->sim->departed) survey_agent(save, sk_agent_of(*actor));
  sk_survey_values(save, sk_code_actor);
  lua_settop(L, save->found - 1);
}

typedef struct Job {
  SkSave save;
  SkBuffer *bytes;
  size_t earlier_events;
} Job;

static void write_all(Job *job) {
  SkSave *save = &job->save;
  save->surveying = true;
  save->lenient = !job->bytes;
  survey(save);
  save->surveying = false;
  sk_sandbox_push_keys(save->L, save->tables);
  save->codec.out = job->bytes;
  save->codec.hash = 0;
  save->objects = lua_gettop(save->L);
  sk_code_state(save);
}

static void read_all(Job *job) {
  SkSave *save = &job->save;
  lua_State *L = save->L;
  sk_discard_actors(save);
  save->discarded = lua_gettop(L);
  save->objects = push_table(L);
  save->actors = push_table(L);
  sk_code_state(save);
  sk_code_require(&save->codec, !save->codec.in.left, "its length");
  sk_sim_end_load(save->sim, save->last_id);
  save->sim->outbox->events.count = job->earlier_events;
  sk_outbox_add(save->sim, SKULK_EVENT_LOAD, NULL);
  for (lua_Integer i = 1; i <= save->actor_count && !save->script->heap_full; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, save->objects, i);
    sk_resume_actor(save, sk_to_agent(L, -1));
    sk_check_memory(L);
  }
  sk_turn_end(L);
}

static int run_job(lua_State *L) {
  Job *job = lua_touserdata(L, 1);
  luaL_checkstack(L, 4 * LUA_MINSTACK, NULL);
  job->save.strings = push_table(L);
  job->save.tables = push_table(L);
  (job->save.codec.reading ? read_all : write_all)(job);
  return 0;
}

static void refuse(const SkCodec *codec, const char *what) {
  SkError error;
  if (!what) {
    sk_fail_memory(&error);
  } else if (codec->reading) {
    sk_fail(&error, SKULK_BAD_FILE, "the save is corrupt: %s is not valid", what);
  } else {
    sk_fail(&error, SKULK_LIMIT, "cannot save: %s is out of range", what);
  }
  sk_raise_error(((const SkSave *)codec)->L, &error);
}

/* The job holds memory that a raise would lose. */
static uint64_t run(lua_State *L, Job job) {
  static const SkBaseline nothing;
  SkSave *save = &job.save;
  SkScript *script = save->script = sk_script_of(L);
  save->L = L;
  save->codec.memory = script->memory;
  save->codec.names = script->names;
  save->codec.format = 1;
  save->codec.refuse = refuse;
  save->sim = script->sim;
  save->baseline = script->baseline ? script->baseline : &nothing;
  lua_pushcfunction(L, run_job);
  lua_pushlightuserdata(L, &job);
  int status = lua_pcall(L, 1, 0, 0);
  sk_codec_free(&save->codec);
  if (status != LUA_OK) lua_error(L);
  return sk_mix(save->codec.hash);
}

void sk_save_write(lua_State *L, SkBuffer *bytes) { run(L, (Job){.bytes = bytes}); }

uint64_t sk_save_hash(lua_State *L) { return run(L, (Job){0}); }

void sk_save_read(lua_State *L, SkReader contents, size_t earlier_events) {
  sk_baseline_take(L);
  run(L, (Job){.save = {.codec = {.reading = true, .in = contents}}, .earlier_events = earlier_events});
}
