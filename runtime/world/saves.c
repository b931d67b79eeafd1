/* <skulk/save.h>: a save's envelope, and whether it fits this world. */
#include <skulk/save.h>
#include <zlib.h>

#include "os/os.h"
#include "script/save/save.h"
#include "world/world.h"

#define MAGIC "SKULKSAV"
enum { VERSION = 1, WORD = 8, HEADER = 3 * WORD, LARGEST_SAVE = INT32_MAX };

static const SkSource *scene_of(const skulk_world *world) { return world->stage->script.code.scene.source; }

static void write_world(lua_State *L, void *bytes) { sk_save_write(L, bytes); }

static bool write_save(skulk_world *world, SkBuffer *bytes) {
  if (world->stage->script.heap_full)
    return sk_fail(&world->error, SKULK_LIMIT, "cannot save: a full heap stopped the world in the middle of a tick");
  const SkSource *scene = scene_of(world);
  bytes->count = 0;
  sk_put_bytes(bytes, MAGIC, WORD);
  sk_put_u64(bytes, VERSION);
  sk_put_u64(bytes, 0);
  sk_put_u64(bytes, world->options.seed);
  sk_put_uint(bytes, world->options.tick_rate);
  sk_put_string(bytes, scene ? sk_path_name(scene->path) : "");
  sk_put_u64(bytes, sk_save_source_hash(scene));
  if (!sk_with_lua(world, write_world, bytes) || world->memory.failed) return false;
  uint64_t size = (uint64_t)bytes->count + WORD;
  if (size > LARGEST_SAVE) return sk_fail(&world->error, SKULK_LIMIT, "cannot save: it would take more than 2 GB");
  for (int i = 0; i < WORD; i++) bytes->items[HEADER - WORD + i] = (uint8_t)(size >> (8 * i));
  sk_put_u64(bytes, crc32_z(0, bytes->items, bytes->count));
  return !world->memory.failed;
}

static bool require_path(skulk_world *world, const char *path) {
  return sk_require_argument(world, path && path[0], "the path is null or empty");
}

skulk_status skulk_save(skulk_world *world, const char *path) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  SkBuffer bytes = {.memory = &world->memory};
  bool done = require_path(world, path) && write_save(world, &bytes) &&
              sk_os_replace(path, bytes.items, bytes.count, &world->error);
  sk_buffer_free(&bytes);
  return sk_leave(world, done);
}

skulk_status skulk_save_bytes(skulk_world *world, const void **bytes, size_t *size) {
  if (bytes) *bytes = NULL;
  if (size) *size = 0;
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  if (!bytes || !size) return sk_leave(world, sk_require_argument(world, false, "`bytes` or `size` is null"));
  if (!write_save(world, &world->saved)) return sk_leave(world, false);
  *bytes = world->saved.items;
  *size = world->saved.count;
  return sk_leave(world, true);
}

static bool open_envelope(const uint8_t *bytes, size_t size, SkReader *contents, SkError *error) {
  if (size == 0) return sk_fail(error, SKULK_BAD_FILE, "the save is empty");
  if (memcmp(bytes, MAGIC, size < WORD ? size : WORD) != 0)
    return sk_fail(error, SKULK_BAD_FILE, "this is not a Skulk save");
  if (size < HEADER + WORD) return sk_fail(error, SKULK_BAD_FILE, "the save is cut short, at %zu bytes", size);
  SkReader header = sk_reader(bytes + WORD, HEADER - WORD), trailer = sk_reader(bytes + size - WORD, WORD);
  unsigned long long version = sk_get_u64(&header), whole = sk_get_u64(&header);
  if (version > VERSION) {
    return sk_fail(error, SKULK_BAD_FILE,
                   "the save is from a newer Skulk: its format is %llu, and Skulk %s reads up to %d", version,
                   SKULK_VERSION, VERSION);
  }
  if (whole > size)
    return sk_fail(error, SKULK_BAD_FILE, "the save is cut short: it has %zu of %llu bytes", size, whole);
  if (version == 0 || whole < size || sk_get_u64(&trailer) != crc32_z(0, bytes, size - WORD))
    return sk_fail(error, SKULK_BAD_FILE, "the save is corrupt: its checksum does not match");
  *contents = sk_reader(bytes + HEADER, size - HEADER - WORD);
  return true;
}

static bool check_fit(skulk_world *world, SkReader *contents) {
  SkError *error = &world->error;
  uint64_t rate = sk_get_uint(contents);
  const char *name = sk_get_text(contents, NULL);
  uint64_t hash = sk_get_u64(contents);
  if (contents->bad) return sk_fail(error, SKULK_BAD_FILE, "the save is corrupt: its header is not valid");
  if (rate != world->options.tick_rate) {
    return sk_fail(error, SKULK_BAD_ARGUMENT, "the save has a tick rate of %llu, and this world has %u",
                   (unsigned long long)rate, world->options.tick_rate);
  }
  const SkSource *scene = scene_of(world);
  const char *ours = scene ? sk_path_name(scene->path) : "";
  if (strcmp(name, ours) == 0 || (scene && hash == sk_save_source_hash(scene))) return true;
  world->log_text.count = 0;
  sk_print_harmless(&world->log_text, name, strlen(name));
  return sk_fail(error, SKULK_BAD_ARGUMENT, "the save is from a different scene: it was made in %s, and this is %s",
                 name[0] ? sk_buffer_string(&world->log_text) : "a world with no scene",
                 scene ? ours : "a world with no scene");
}

typedef struct SaveLoading {
  const SkSource *scene;
  SkReader contents;
  size_t earlier_events;
} SaveLoading;

static bool build_from_save(lua_State *L, void *context, SkError *error) {
  const SaveLoading *loading = context;
  if (loading->scene && !sk_script_load_scene(L, loading->scene->path, false, error)) return false;
  sk_save_read(L, loading->contents, loading->earlier_events);
  return true;
}

static bool read_save(skulk_world *world, const uint8_t *bytes, size_t size) {
  SaveLoading loading = {.scene = scene_of(world), .earlier_events = world->pending.events.count};
  if (!open_envelope(bytes, size, &loading.contents, &world->error)) return false;
  uint64_t seed = sk_get_u64(&loading.contents), old_seed = world->options.seed;
  if (!check_fit(world, &loading.contents)) return false;
  world->unapplied |= sk_sources_refresh(&world->sources);
  world->options.seed = seed;
  if (!sk_restart(world, build_from_save, &loading)) {
    world->options.seed = old_seed;
    return false;
  }
  (void)snprintf(world->scene, sizeof world->scene, "%s", loading.scene ? loading.scene->path : "");
  world->scene_refused = false;
  return true;
}

skulk_status skulk_load_bytes(skulk_world *world, const void *bytes, size_t size) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_LOAD_SAVE, .bytes = bytes, .count = size});
  if (status) return status;
  return sk_leave(world,
                  sk_require_argument(world, bytes || !size, "`bytes` is null") && read_save(world, bytes, size));
}

skulk_status skulk_load(skulk_world *world, const char *path) {
  skulk_status status = sk_may_change(world);
  if (status) return status;
  SkBuffer bytes = {.memory = &world->memory};
  SkError *error = &world->error;
  if (!require_path(world, path) || !sk_os_read(path, LARGEST_SAVE, &bytes, error)) {
    status = error->status;
  } else {
    status = skulk_load_bytes(world, bytes.items, bytes.count);
    if (status && !error->file[0]) sk_fail_at(error, status, path, 0, "%s", error->message);
  }
  sk_buffer_free(&bytes);
  return status;
}
