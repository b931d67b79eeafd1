/* Loading a scene, and following files as they change. */
#include "os/os.h"
#include "script/code/reload.h"
#include "script/code/restyle.h"
#include "script/save/save.h"
#include "world/record/tape.h"
#include "world/world.h"

#define WATCH_INTERVAL_SECONDS 0.05

typedef struct Building {
  bool (*build)(lua_State *L, void *context, SkError *error);
  void *context;
  SkError *error;
  bool built;
} Building;

static void run_build(lua_State *L, void *context) {
  Building *building = context;
  building->built = building->build(L, building->context, building->error);
}

/* The new stage stands in while it is built, so that the host's functions see it. */
static bool try_stage(skulk_world *world, bool keep, bool (*build)(lua_State *, void *, SkError *), void *context) {
  SkStage *old = world->stage, *fresh = sk_stage_new(world);
  if (!fresh) return sk_fail_memory(&world->error);
  size_t events = world->pending.events.count;
  world->stage = fresh;
  world->shown_revision = UINT64_MAX;
  if (old->sim.clock.tick || old->sim.last_id || old->script.code.scene.source || old->script.code.data_files.count)
    sk_outbox_add(&fresh->sim, SKULK_EVENT_RESTART, NULL);
  SkError error;
  Building building = {build, context, &error, false};
  bool ran = sk_with_lua(world, run_build, &building), built = ran && building.built && !world->memory.failed;
  if (ran && !building.built) world->error = error;
  if (built && fresh->script.heap_full)
    built = sk_fail(&world->error, SKULK_LIMIT, "the scene fills the scripts' heap (the limit is heap_bytes)");
  world->shown_revision = UINT64_MAX;
  if (built && keep) {
    sk_snapshots_void(world, "a new scene or a loaded save");
    sk_stage_free(old);
    return true;
  }
  world->stage = old;
  world->pending.events.count = events;
  sk_stage_free(fresh);
  return built;
}

bool sk_restart(skulk_world *world, bool (*build)(lua_State *L, void *context, SkError *error), void *context) {
  return try_stage(world, true, build, context);
}

/* A world with no scene is restarted when a map that the host loaded changes. */
static bool run_scene(lua_State *L, void *path, SkError *error) {
  if (!*(const char *)path) return true;
  if (!sk_script_load_scene(L, path, false, error)) return false;
  sk_baseline_take(L);
  lua_gc(L, LUA_GCCOLLECT); /* so that the first tick's threads take the room of what the scene threw away */
  return true;
}
static bool check_file(lua_State *L, void *path, SkError *error) { return sk_script_load_scene(L, path, true, error); }

static bool start_scene(skulk_world *world) {
  world->scene_refused = !sk_restart(world, run_scene, world->scene);
  if (world->scene_refused) world->scene_error = world->error;
  return !world->scene_refused;
}

static bool read_path(skulk_world *world, char out[SK_MAX_PATH], const char *path) {
  return sk_require_argument(world, path && path[0], "the path is null or empty") &&
         sk_require_argument(world, sk_path_resolve(out, "", path, sk_sources_links(&world->sources)),
                             "the path is longer than 1023 bytes");
}

/* "." resolves to nothing, which would stand for a world with no scene. */
static bool read_file_path(skulk_world *world, char out[SK_MAX_PATH], const char *path) {
  return read_path(world, out, path) &&
         (out[0] || sk_fail_at(&world->error, SKULK_IO_ERROR, path, 0, "it is a folder, not a file"));
}

skulk_status skulk_load_scene(skulk_world *world, const char *path) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_LOAD_SCENE, .name = path});
  if (status) return status;
  char file[SK_MAX_PATH];
  if (!read_file_path(world, file, path)) return sk_leave(world, false);
  memcpy(world->scene, file, strlen(file) + 1);
  world->unapplied |= sk_sources_refresh(&world->sources);
  return sk_leave(world, start_scene(world));
}

skulk_status skulk_check(skulk_world *world, const char *path) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_CHECK, .name = path});
  if (status) return status;
  char file[SK_MAX_PATH];
  if (!read_file_path(world, file, path)) return sk_leave(world, false);
  world->unapplied |= sk_sources_refresh(&world->sources);
  return sk_leave(world, try_stage(world, false, check_file, file));
}

skulk_status skulk_add_path(skulk_world *world, const char *folder) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_ADD_PATH, .name = folder});
  if (status) return status;
  char path[SK_MAX_PATH];
  if (!read_path(world, path, folder)) return sk_leave(world, false);
  SkMemory *memory = world->sources.memory;
  char *copy = sk_text_copy(memory, path, strlen(path));
  if (copy && !SK_PUSH(memory, world->sources.folders, copy)) sk_text_free(memory, copy);
  return sk_leave(world, true);
}

static bool reload_scripts(lua_State *L, void *unused, SkError *error) {
  (void)unused;
  return sk_script_reload(L, error);
}

typedef struct Restyling {
  const char *scene;
  SkBuffer shown;
} Restyling;

static bool run_for_looks(lua_State *L, void *context, SkError *error) {
  Restyling *restyling = context;
  if (!sk_script_load_scene(L, restyling->scene, false, error)) return false;
  sk_restyle_pack(L, &restyling->shown);
  return true;
}

static void take_looks(lua_State *L, void *shown) { sk_restyle_apply(L, shown); }

static bool needs_only_restyling(skulk_world *world) {
  SkScript *script = &world->stage->script;
  const SkSource *scene = script->code.scene.source;
  bool restarted_when_recorded = world->tape && world->tape->format == 1;
  return scene && strcmp(scene->path, world->scene) == 0 && !restarted_when_recorded &&
         sk_restyle_suffices(script, world->scene_refused);
}

/* Runs the edited scene aside, and takes only what it shows. */
static bool restyle(skulk_world *world) {
  Restyling restyling = {world->scene, {.memory = &world->memory}};
  world->scene_refused =
      !try_stage(world, false, run_for_looks, &restyling) || !sk_with_lua(world, take_looks, &restyling.shown);
  if (world->scene_refused) world->scene_error = world->error;
  sk_buffer_free(&restyling.shown);
  return !world->scene_refused;
}

/* A scene that failed may have been let down by any file, so while it is refused every change tries it again. */
static bool apply_changes(skulk_world *world) {
  world->unapplied = false;
  sk_snapshots_void(world, "a reload");
  const char *cause = sk_script_scene_change(&world->stage->script);
  bool restarted = true;
  if (cause || world->scene_refused) {
    char file[SK_MAX_PATH];
    (void)snprintf(file, sizeof file, "%s", cause ? cause : world->scene);
    bool restyles = needs_only_restyling(world);
    restarted = restyles ? restyle(world) : start_scene(world);
    sk_report_reload(&world->stage->script, file, restarted ? NULL : &world->scene_error);
    if (restarted && !restyles) return true;
  }
  SkError error;
  Building reload = {reload_scripts, NULL, &error, false};
  if (!sk_with_lua(world, run_build, &reload)) return false;
  if (!reload.built || !restarted) world->error = restarted ? error : world->scene_error;
  return reload.built && restarted;
}

static void warn_of_missing(void *user, const char *path) {
  char text[SK_MAX_PATH + 64];
  int length = snprintf(text, sizeof text, "%s is missing; what was loaded from it plays on", path);
  sk_log(user, SKULK_LOG_WARNING, text, (size_t)length);
}

static bool record_and_apply(skulk_world *world) {
  return sk_record_call(world, &(SkEntry){.kind = SK_CALL_RELOAD}) && apply_changes(world);
}

skulk_status skulk_watch(skulk_world *world) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  double now = sk_os_seconds();
  bool applied = true;
  if (now - world->watched_at >= WATCH_INTERVAL_SECONDS && !sk_tape_is_resting(world)) {
    world->watched_at = now;
    sk_tape_flush(world, false);
    bool changed = sk_sources_poll(&world->sources, now, warn_of_missing, world);
    if (changed || (world->unapplied && !sk_tape_is_replaying(world))) applied = record_and_apply(world);
  }
  /* A refusal is no failure of this call, but the recording must hold it: a replay will meet it again. */
  status = sk_leave(world, applied);
  return world->memory.failed ? status : SKULK_OK;
}

skulk_status sk_reload(skulk_world *world, bool regardless) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  return sk_leave(world, !(sk_sources_refresh(&world->sources) || regardless) || record_and_apply(world));
}

skulk_status skulk_reload(skulk_world *world) {
  return world ? sk_reload(world, world->unapplied) : SKULK_BAD_ARGUMENT;
}

skulk_status skulk_set_source(skulk_world *world, const char *path, const char *text, size_t size) {
  skulk_status status =
      sk_enter_call(world, &(SkEntry){SK_CALL_SET_SOURCE, .name = path, .bytes = text, .count = size});
  if (status) return status;
  char file[SK_MAX_PATH];
  if (!read_file_path(world, file, path) ||
      !sk_require_argument(world, size <= SK_MAX_FILE_BYTES, "the text is larger than 256 MB"))
    return sk_leave(world, false);
  if (!sk_source_supply(&world->sources, file, text, size))
    return sk_leave(world, sk_fail(&world->error, SKULK_LIMIT, "too many files are in use"));
  return sk_leave(world, apply_changes(world));
}
