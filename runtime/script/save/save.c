/* The steps of a save and of a load. A load makes the saved world as it was, and then takes any edits as a reload
 * would. */
#include "script/code/sharing.h"
#include "script/code/variants.h"
#include "script/save/parts.h"

void sk_code_saved_value(void *user) { sk_code_value(((SkSave *)user)->freezer); }

int sk_code_ref(SkSave *save, int reference, int type, const char *what) {
  lua_State *L = save->L;
  sk_push_ref(L, save->codec.reading ? LUA_NOREF : reference);
  sk_code_value(save->freezer);
  sk_code_require(&save->codec, type == LUA_TNONE || lua_isnil(L, -1) || lua_type(L, -1) == type, what);
  if (save->codec.reading) return luaL_ref(L, LUA_REGISTRYINDEX);
  lua_pop(L, 1);
  return reference;
}

void sk_code_clock(SkSave *save) {
  save->last_id = sk_sim_code_clock(&save->codec, save->sim);
  save->script->scene_random.state = sk_code_bits(&save->codec, save->script->scene_random.state);
}

void sk_code_heap(SkSave *save) {
  save->freezer = sk_freezer_open(save->L, &save->codec, sk_userdata_coder(save));
  sk_check_memory(save->L);
  sk_code_file_values(save);
  sk_code_definitions(save);
}

void sk_code_contents(SkSave *save) {
  sk_freezer_finish(save->freezer);
  sk_code_behaviours(save);
}

void sk_code_level(SkSave *save) { sk_sim_code_level(&save->codec, save->sim); }

/* ---- Loading after an edit ---- */

static SkAgent *saved_agent(const SkSave *save, uint32_t id) {
  lua_rawgeti(save->L, save->actors, id);
  SkAgent *agent = sk_to_agent(save->L, -1);
  lua_pop(save->L, 1);
  return agent;
}

static SkAgent *counterpart_of(const SkSave *save, const SkActor *spawned) {
  SkAgent *saved = saved_agent(save, spawned->id);
  if (saved && sk_is_counterpart(spawned, &saved->actor)) return saved;
  saved = spawned->name ? sk_agent_of(sk_actor_by_name(save->sim, spawned->name)) : NULL;
  return saved && sk_is_counterpart(spawned, &saved->actor) ? saved : NULL;
}

/* The scene's new code holds the saved world.mem and the saved actors. Any others that it spawned stay dead, under ids
 * that nobody else has. */
static void substitute_saved(void *user, SkEdit *edit) {
  SkSave *save = user;
  lua_State *L = save->L;
  lua_pushvalue(L, save->scene_mem);
  sk_push_mem(L, NULL);
  sk_edit_substitute(edit);
  for (uint32_t id = 1, saved_last = save->last_id; id <= save->scene_last_id; id++) {
    lua_rawgeti(L, save->discarded, id);
    SkAgent *spawned = sk_to_agent(L, -1), *saved = spawned ? counterpart_of(save, &spawned->actor) : NULL;
    if (saved) {
      lua_rawgeti(L, save->actors, saved->actor.id);
      sk_edit_substitute(edit);
      continue;
    }
    if (spawned && (id > saved_last || saved_agent(save, id)) && save->last_id < SK_MAX_ID)
      spawned->header.order = spawned->actor.id = spawned->actor.family = ++save->last_id;
    lua_pop(L, 1);
  }
}

static bool has_new_code(const SkScript *script) {
  SK_EACH (SkModule *const, module, script->code.modules) {
    if ((*module)->dirty) return true;
  }
  return script->code.scene.dirty;
}

static void announce(SkSave *save, size_t earlier_events) {
  SkScript *script = save->script;
  SkOutbox *outbox = save->sim->outbox;
  sk_sim_end_load(save->sim, save->last_id);
  outbox->events.count = earlier_events;
  skulk_event *event = sk_outbox_add(save->sim, SKULK_EVENT_LOAD, NULL);
  if (!event || !script->code.last_edit.made) return;
  script->scratch.text.count = 0;
  sk_edit_report_print(script, &script->scratch.text);
  event->message = sk_arena_string(&outbox->arena, sk_buffer_string(&script->scratch.text));
  event->data = sk_edit_report_value(script, &outbox->arena);
}

static void read_format2(SkSave *save, size_t earlier_events) {
  lua_State *L = save->L;
  SkScript *script = save->script;
  SkAdoption *adoption = &save->adoption;
  sk_code_state(save);
  sk_code_require(&save->codec, !save->codec.in.left, "its length");
  bool adopts = has_new_code(script) || save->has_lost || save->edited;
  if (adopts) {
    *adoption = (SkAdoption){.revives = save->edited, .skips_exits = true};
    if (script->code.scene.dirty) sk_adopt_world_data(save);
    script->code.staging = true;
    sk_variants_refresh(L);
    script->code.staging = false;
    sk_list_revisions(save);
    sk_adoption_begin(L, adoption);
    sk_adoption_judge(L, adoption, substitute_saved, save);
    sk_code_require(&save->codec, sk_adoption_carry(L, adoption), "a coroutine");
    sk_sharing_revise(L);
    script->code.last_edit.made = has_new_code(script) || save->has_lost;
  }
  sk_install_files(save);
  sk_sharing_finish(L);
  luaL_unref(L, LUA_REGISTRYINDEX, save->baseline.mem_keys);
  luaL_unref(L, LUA_REGISTRYINDEX, save->baseline.shown);
  sk_freezer_close(save->freezer);
  save->freezer = NULL;
  announce(save, earlier_events);
  uint64_t last_told = script->host->last_action;
  if (save->last_action > last_told) script->host->last_action = save->last_action;
  if (adopts) {
    sk_adoption_plan(L, adoption);
    sk_adoption_apply(L, adoption);
  }
  sk_drop_staged(L);
  sk_tell_actions(save, last_told);
}

static void read_all(SkSave *save, size_t earlier_events) {
  lua_State *L = save->L;
  sk_discard_actors(save);
  save->discarded = lua_gettop(L);
  sk_push_mem(L, NULL);
  save->scene_mem = lua_gettop(L);
  lua_newtable(L);
  save->actors = lua_gettop(L);
  if (save->codec.format > 1) {
    read_format2(save, earlier_events);
  } else {
    sk_read_format1(save);
    announce(save, earlier_events);
    sk_resume_format1(save);
  }
  sk_check_memory(L);
}

/* ---- The job ---- */

typedef struct SaveJob {
  SkSave save;
  size_t earlier_events;
} SaveJob;

static int run_job(lua_State *L) {
  SaveJob *job = lua_touserdata(L, 1);
  luaL_checkstack(L, 4 * LUA_MINSTACK, NULL);
  if (job->save.codec.reading) {
    read_all(&job->save, job->earlier_events);
  } else {
    sk_code_state(&job->save);
  }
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

static void free_save(SkSave *save, bool failed) {
  SkScript *script = save->script;
  SkMemory *memory = script->memory;
  /* Those that have no body yet would be missed when the stage is freed. */
  SK_EACH (SkActor *, actor, save->living) {
    if (failed && save->codec.reading) sk_agent_bury(script, NULL, sk_agent_of(*actor));
  }
  sk_adoption_free(script, &save->adoption);
  sk_freezer_close(save->freezer);
  SK_EACH (SkSavedType, type, save->types) {
    if (save->codec.reading) sk_behaviour_release(script, save->L, type->behaviour);
  }
  sk_codec_free(&save->codec);
  SK_RELEASE(memory, save->files);
  SK_RELEASE(memory, save->types);
  SK_RELEASE(memory, save->living);
  SK_RELEASE(memory, save->list);
  sk_map_free(memory, &save->type_numbers);
  sk_map_free(memory, &save->activities);
}

/* The job holds memory that a raise would lose. Gives the codec's hash. */
static uint64_t run(lua_State *L, SkCodec codec, size_t earlier_events) {
  SkScript *script = sk_script_of(L);
  codec.memory = script->memory;
  codec.names = script->names;
  codec.refuse = refuse;
  SaveJob job = {{.codec = codec, .L = L, .script = script, .sim = script->sim}, earlier_events};
  lua_pushcfunction(L, run_job);
  lua_pushlightuserdata(L, &job);
  int status = lua_pcall(L, 1, 0, 0);
  free_save(&job.save, status != LUA_OK);
  if (status != LUA_OK) lua_error(L);
  return sk_mix(job.save.codec.hash);
}

void sk_save_write(lua_State *L, SkBuffer *bytes) { run(L, (SkCodec){.format = SK_SAVE_FORMAT, .out = bytes}, 0); }

uint64_t sk_save_hash(lua_State *L) { return run(L, (SkCodec){.format = SK_SAVE_FORMAT}, 0); }

void sk_save_read(lua_State *L, uint32_t format, SkReader contents, size_t earlier_events) {
  SkScript *script = sk_script_of(L);
  sk_baseline_take(L);
  script->loading = true;
  run(L, (SkCodec){.format = format, .reading = true, .in = contents}, earlier_events);
  script->loading = false;
  sk_check_heap(L, false);
}
