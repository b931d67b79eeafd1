/* <skulk/save.h>: a save's envelope, and whether it fits this world. */
#include <skulk/save.h>
#include <zlib.h>

#include "os/os.h"
#include "script/save/save.h"
#include "world/scene_mark.h"
#include "world/world.h"

#define MAGIC "SKULKSAV"
enum { WORD = 8, HEADER = 3 * WORD, LARGEST_SAVE = INT32_MAX };

static const SkSource *scene_of(const skulk_world *world) { return world->stage->script.code.scene.source; }

static void write_world(lua_State *L, void *bytes) { sk_save_write(L, bytes); }

static bool write_save(skulk_world *world, SkBuffer *bytes) {
  if (world->stage->script.heap_full)
    return sk_fail(&world->error, SKULK_LIMIT, "cannot save: a full heap stopped the world in the middle of a tick");
  bytes->count = 0;
  sk_put_bytes(bytes, MAGIC, WORD);
  sk_put_u64(bytes, SK_SAVE_FORMAT);
  sk_put_u64(bytes, 0);
  sk_put_u64(bytes, world->options.seed);
  sk_put_uint(bytes, world->options.tick_rate);
  sk_scene_mark_put(bytes, &world->stage->script);
  if (!sk_with_lua(world, write_world, bytes) || world->memory.failed) return false;
  uint64_t size = (uint64_t)bytes->count + WORD;
  if (size > LARGEST_SAVE) return sk_fail(&world->error, SKULK_LIMIT, "cannot save: it would take more than 2 GB");
  for (int i = 0; i < WORD; i++) bytes->items[HEADER - WORD + i] = (uint8_t)(size >> (8 * i));
  sk_put_u64(bytes, crc32_z(0, bytes->items, bytes->count));
  return !world->memory.failed;
}

void sk_save_amend_checksum(uint8_t *copy, const uint8_t *original, size_t size) {
  if (size < HEADER + WORD) return;
  uint64_t change = crc32_z(0, copy, size - WORD) ^ crc32_z(0, original, size - WORD);
  for (size_t i = 0; i < WORD; i++) copy[size - WORD + i] ^= (uint8_t)(change >> (8 * i));
}

static bool require_path(skulk_world *world, const char *path) {
  return sk_require_argument(world, path && path[0], "the path is null or empty");
}

skulk_status skulk_save(skulk_world *world, const char *path) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  SkBuffer bytes = {.memory = &world->memory};
  bool done = require_path(world, path) && write_save(world, &bytes) &&
              sk_os_replace(path, SK_FILE_SAVE, bytes.items, bytes.count, &world->error);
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

static bool open_envelope(const uint8_t *bytes, size_t size, uint32_t *format, SkReader *contents, SkError *error) {
  if (size == 0) return sk_fail(error, SKULK_BAD_FILE, "the save is empty");
  if (memcmp(bytes, MAGIC, size < WORD ? size : WORD) != 0)
    return sk_fail(error, SKULK_BAD_FILE, "this is not a Skulk save");
  if (size < HEADER + WORD) return sk_fail(error, SKULK_BAD_FILE, "the save is cut short, at %zu bytes", size);
  SkReader header = sk_reader(bytes + WORD, HEADER - WORD), trailer = sk_reader(bytes + size - WORD, WORD);
  unsigned long long version = sk_get_u64(&header), whole = sk_get_u64(&header);
  if (version > SK_SAVE_FORMAT) {
    return sk_fail(error, SKULK_BAD_FILE,
                   "the save is from a newer Skulk: its format is %llu, and Skulk %s reads up to %d", version,
                   SKULK_VERSION, SK_SAVE_FORMAT);
  }
  if (whole > size)
    return sk_fail(error, SKULK_BAD_FILE, "the save is cut short: it has %zu of %llu bytes", size, whole);
  if (version == 0 || whole < size || sk_get_u64(&trailer) != crc32_z(0, bytes, size - WORD))
    return sk_fail(error, SKULK_BAD_FILE, "the save is corrupt: its checksum does not match");
  *format = (uint32_t)version;
  *contents = sk_reader(bytes + HEADER, size - HEADER - WORD);
  return true;
}

typedef struct SaveLoading {
  const SkSource *scene;
  uint32_t format;
  uint64_t seed, rate;
  SkSceneMark mark; /* format 1 has only the name, and as `code` a hash of the text */
  SkReader contents;
  size_t earlier_events;
} SaveLoading;

static bool read_header(SaveLoading *loading, SkError *error) {
  SkReader *contents = &loading->contents;
  loading->seed = sk_get_u64(contents);
  loading->rate = sk_get_uint(contents);
  if (loading->format > 1) {
    loading->mark = sk_scene_mark_get(contents);
  } else {
    loading->mark.name = sk_get_text(contents, NULL);
    loading->mark.code = sk_get_u64(contents);
  }
  return !contents->bad || sk_fail(error, SKULK_BAD_FILE, "the save is corrupt: its header is not valid");
}

static bool refuse_scene(skulk_world *world, const char *theirs) {
  const SkSource *scene = scene_of(world);
  /* With its folder, if the other's is given. */
  const char *ours = !scene ? "a world with no scene" : strchr(theirs, '/') ? scene->path : sk_path_name(scene->path);
  world->log_text.count = 0;
  sk_print_harmless(&world->log_text, theirs, strlen(theirs));
  return sk_fail(&world->error, SKULK_BAD_ARGUMENT,
                 "the save is from a different scene: it was made in %s, and this is %s",
                 theirs[0] ? sk_buffer_string(&world->log_text) : "a world with no scene", ours);
}

static bool check_fit(skulk_world *world, const SaveLoading *loading) {
  if (loading->rate != world->options.tick_rate) {
    return sk_fail(&world->error, SKULK_BAD_ARGUMENT, "the save has a tick rate of %llu, and this world has %u",
                   (unsigned long long)loading->rate, world->options.tick_rate);
  }
  const SkSource *scene = scene_of(world);
  return loading->format > 1 || strcmp(loading->mark.name, scene ? sk_path_name(scene->path) : "") == 0 ||
         (scene && loading->mark.code == sk_source_hash(scene)) || refuse_scene(world, loading->mark.name);
}

/* This looks at the disk, so it comes before the call is recorded. What is wrong in any other way is refused later. */
static bool check_scene(skulk_world *world, const uint8_t *bytes, size_t size) {
  if (!bytes || size < HEADER || memcmp(bytes, MAGIC, WORD) != 0) return true;
  SkReader version = sk_reader(bytes + WORD, WORD);
  SaveLoading loading = {.format = SK_SAVE_FORMAT, .contents = sk_reader(bytes + HEADER, size - HEADER)};
  SkError ignored;
  char theirs[SK_MAX_PATH];
  return sk_get_u64(&version) != SK_SAVE_FORMAT || !read_header(&loading, &ignored) ||
         sk_scene_mark_fits(&loading.mark, &world->stage->script, theirs) ||
         !open_envelope(bytes, size, &loading.format, &loading.contents, &ignored) || refuse_scene(world, theirs);
}

static bool build_from_save(lua_State *L, void *context, SkError *error) {
  const SaveLoading *loading = context;
  if (loading->scene && !sk_script_load_scene(L, loading->scene->path, false, error)) return false;
  sk_save_read(L, loading->format, loading->contents, loading->earlier_events);
  return true;
}

static bool read_save(skulk_world *world, const uint8_t *bytes, size_t size) {
  SaveLoading loading = {.scene = scene_of(world), .earlier_events = world->pending.events.count};
  if (!open_envelope(bytes, size, &loading.format, &loading.contents, &world->error)) return false;
  if (!read_header(&loading, &world->error) || !check_fit(world, &loading)) return false;
  uint64_t old_seed = world->options.seed;
  world->unapplied |= sk_sources_refresh(&world->sources);
  world->options.seed = loading.seed;
  if (!sk_restart(world, build_from_save, &loading)) {
    world->options.seed = old_seed;
    return false;
  }
  (void)snprintf(world->scene, sizeof world->scene, "%s", loading.scene ? loading.scene->path : "");
  world->scene_refused = false;
  return true;
}

skulk_status sk_load_save(skulk_world *world, const void *bytes, size_t size) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_LOAD_SAVE, .bytes = bytes, .count = size});
  if (status) return status;
  return sk_leave(world,
                  sk_require_argument(world, bytes || !size, "`bytes` is null") && read_save(world, bytes, size));
}

skulk_status skulk_load_bytes(skulk_world *world, const void *bytes, size_t size) {
  skulk_status status = sk_may_change(world);
  if (status) return status;
  return check_scene(world, bytes, size) ? sk_load_save(world, bytes, size) : world->error.status;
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
