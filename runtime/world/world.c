/* A world's life, and the checks that guard every way into it. */
#include "world/world.h"
#include "script/values/data.h"

#include <skulk/record.h>

#include "os/os.h"

enum { MAX_TICK_RATE = 1000 };

const char *skulk_version(void) { return SKULK_VERSION; }

const char *skulk_status_text(skulk_status status) {
  static const char *const texts[] = {"ok",       "bad argument",          "not found",     "script error",
                                      "bad file", "input or output error", "limit reached", "out of memory",
                                      "busy"};
  return (size_t)status < SK_COUNT_OF(texts) ? texts[status] : "unknown status";
}

const char *skulk_error(const skulk_world *world) { return world ? world->error.message : "the world is null"; }

static skulk_status admit(skulk_world *world, SkAccess access) {
  if (!world) return SKULK_BAD_ARGUMENT;
  if (world->memory.failed) {
    sk_fail_memory(&world->error);
    return SKULK_OUT_OF_MEMORY;
  }
  if (access == SK_CHANGES && world->depth > 0) {
    sk_fail(
        &world->error, SKULK_BUSY,
        "the world cannot be changed from inside one of its callbacks; do it after the call that is running returns");
    return SKULK_BUSY;
  }
  return SKULK_OK;
}

skulk_status sk_may_change(skulk_world *world) { return admit(world, SK_CHANGES); }

skulk_status sk_enter(skulk_world *world, SkAccess access) {
  skulk_status status = admit(world, access);
  if (!status && world->depth++ == 0) world->hosts_locale = sk_os_locale_use(world->locale);
  return status;
}

skulk_status sk_leave(skulk_world *world, bool done) {
  if (world->depth == 1 && !world->memory.failed && world->stage->script.faults.to_log) {
    SkError error = world->error; /* the log callback may make calls of its own that fail */
    sk_faults_log(&world->stage->script);
    world->error = error;
  }
  if (world->depth == 1 && world->tape) sk_tape_end_call(world, done ? SKULK_OK : world->error.status);
  if (--world->depth == 0) {
    sk_os_locale_use(world->hosts_locale);
    world->observing.passed = 0;
  }
  if (world->memory.failed) done = sk_fail_memory(&world->error);
  return done ? SKULK_OK : world->error.status;
}

bool sk_with_lua(skulk_world *world, void (*body)(lua_State *L, void *context), void *context) {
  SkScript *script = &world->stage->script;
  const SkError *raised = &script->code.raised;
  script->code.raised.status = SKULK_OK;
  if (sk_sandbox_protect(&script->sandbox, body, context, &world->error)) return true;
  if (raised->status != SKULK_OK && strstr(world->error.message, raised->message)) world->error = *raised;
  return false;
}

bool sk_require_name(skulk_world *world, const char *name, const char *what) {
  return (name && name[0] && strlen(name) <= SK_MAX_NAME_LENGTH) ||
         sk_fail(&world->error, SKULK_BAD_ARGUMENT, "%s must be a string of 1 to %d bytes", what, SK_MAX_NAME_LENGTH);
}

bool sk_require_point(skulk_world *world, double x, double y) {
  return sk_in_world(sk_vec(x, y)) ||
         sk_fail(&world->error, SKULK_BAD_ARGUMENT, "the point %g, %g must be within %g of the origin on each axis", x,
                 y, SK_MAX_COORDINATE);
}

SkAgent *sk_require_actor(skulk_world *world, skulk_actor actor) {
  if (skulk_alive(world, actor)) return sk_agent_of(sk_actor_by_id(&world->stage->sim, actor));
  bool once = actor && actor <= world->stage->sim.last_id;
  sk_fail(&world->error, SKULK_NOT_FOUND, once ? "actor %llu has despawned" : "there is no actor %llu",
          (unsigned long long)actor);
  return NULL;
}

bool sk_read_options(SkError *error, void *ours, size_t our_size, const void *theirs, const char *type) {
  memset(ours, 0, our_size);
  if (!theirs) return true;
  size_t size;
  memcpy(&size, theirs, sizeof size);
  if (size < sizeof size || size > SK_LARGEST_STRUCT || size % sizeof(uint32_t))
    return sk_fail(error, SKULK_BAD_ARGUMENT, "set the `size` of a %s to sizeof(%s)", type, type);
  memcpy(ours, theirs, size < our_size ? size : our_size);
  for (size_t at = our_size; at < size; at++) {
    if (((const char *)theirs)[at])
      return sk_fail(error, SKULK_BAD_ARGUMENT, "this %s sets a field that Skulk %s does not have", type,
                     SKULK_VERSION);
  }
  return true;
}

bool sk_pack_argument(skulk_world *world, const skulk_value *value) {
  world->packed.count = 0;
  return sk_value_pack(&world->packed, value, &world->error);
}

void sk_push_argument(lua_State *L, const skulk_world *world) {
  SkReader reader = sk_reader(world->packed.items, world->packed.count);
  sk_data_unpack(L, &reader);
}

void sk_log(void *user, skulk_log_level level, const char *text, size_t length) {
  skulk_world *world = user;
  const SkObserver *observer = world->observing.observer;
  if (!(world->options.log || observer) || sk_tape_is_seeking(world)) return;
  world->log_text.count = 0;
  sk_print_harmless(&world->log_text, text, length);
  if (observer && !observer->log(observer->user, level, sk_buffer_string(&world->log_text))) return;
  if (world->options.log) world->options.log(world->options.user, level, sk_buffer_string(&world->log_text));
}

bool sk_world_reset(skulk_world *world) {
  SkStage *fresh = sk_stage_new(world);
  if (!fresh) return sk_fail_memory(&world->error);
  sk_stage_free(world->stage);
  world->stage = fresh;
  sk_sources_free(&world->sources);
  world->sources = (SkSources){.memory = world->sources.memory, .options = &world->options, .tap = world->sources.tap};
  sk_map_clear(&world->host.inputs);
  sk_map_clear(&world->host.actions);
  world->host.last_action = 0;
  world->functions.count = 0;
  world->scene[0] = 0;
  world->scene_refused = world->unapplied = false;
  world->shown_revision = UINT64_MAX;
  return true;
}

static bool fill_defaults(skulk_options *options, SkError *error) {
  const uint64_t most = (uint64_t)1 << 56;
  if (options->tick_rate > MAX_TICK_RATE)
    return sk_fail(error, SKULK_BAD_ARGUMENT, "tick_rate may be %d at most", MAX_TICK_RATE);
  if ((options->list_folder || options->file_stamp) && !options->read_file)
    return sk_fail(error, SKULK_BAD_ARGUMENT, "list_folder and file_stamp need read_file");
  if (options->host_tag && (!options->host_tag[0] || strlen(options->host_tag) > SK_MAX_NAME_LENGTH))
    return sk_fail(error, SKULK_BAD_ARGUMENT, "host_tag must be a string of 1 to %d bytes", SK_MAX_NAME_LENGTH);
  if (options->max_actors > SK_MAX_BODIES)
    return sk_fail(error, SKULK_BAD_ARGUMENT, "max_actors may be %d at most", SK_MAX_BODIES);
  if (options->max_bullets > SK_MAX_BULLETS)
    return sk_fail(error, SKULK_BAD_ARGUMENT, "max_bullets may be %d at most", SK_MAX_BULLETS);
  uint64_t *wide[] = {&options->turn_work, &options->turn_bytes, &options->scene_work, &options->heap_bytes,
                      &options->max_bullets};
  const uint64_t wide_defaults[] = {10000000, 64 << 20, 200000000, 1 << 30, 1000000};
  for (size_t i = 0; i < SK_COUNT_OF(wide); i++)
    *wide[i] = *wide[i] > most ? most : *wide[i] ? *wide[i] : wide_defaults[i];
  uint32_t *narrow[] = {&options->tick_rate, &options->max_actors, &options->max_children,
                        &options->max_tasks, &options->max_timers, &options->max_events};
  const uint32_t narrow_defaults[] = {60, 500000, 200000, 4096, 250000, 1000000};
  for (size_t i = 0; i < SK_COUNT_OF(narrow); i++) *narrow[i] = *narrow[i] ? *narrow[i] : narrow_defaults[i];
  return true;
}

static skulk_world *new_world(const skulk_options *options) {
  SkMemory first = {.allocate = options->allocate, .user = options->user};
  skulk_world *world = sk_mem_alloc(&first, sizeof *world);
  if (!world) return NULL;
  world->memory = first;
  world->options = *options;
  if (options->host_tag)
    world->options.host_tag = memcpy(world->host_tag, options->host_tag, strlen(options->host_tag) + 1);
  SkMemory *memory = &world->memory;
  world->lasting_names.memory = world->packed.memory = world->saved.memory = world->log_text.memory =
      world->pending.arena.memory = world->published.arena.memory = memory;
  world->mem_arena.memory = world->facts_arena.memory = world->shown_arena.memory = world->call_arena.memory = memory;
  world->host = (SkHost){.user = world, .log = sk_log, .call = sk_call_host, .names = {.memory = memory}};
  world->shown = skulk_table(NULL, 0);
  world->locale = sk_os_locale_new();
  world->setup = sk_region_open(memory);
  if (world->locale && world->setup) {
    world->sources = (SkSources){.memory = sk_region_memory(world->setup), .options = &world->options};
    void *hosts = sk_os_locale_use(world->locale);
    world->stage = sk_stage_new(world);
    sk_os_locale_use(hosts);
  }
  if (world->stage) return world;
  skulk_destroy(world);
  return NULL;
}

skulk_status skulk_create(const skulk_options *given, skulk_world **world) {
  if (!world) return SKULK_BAD_ARGUMENT;
  skulk_options options;
  SkError error;
  bool understood =
      sk_read_options(&error, &options, sizeof options, given, "skulk_options") && fill_defaults(&options, &error);
  *world = understood ? new_world(&options) : NULL;
  if (*world) return SKULK_OK;
  if (understood) sk_fail_memory(&error);
  if (options.log) options.log(options.user, SKULK_LOG_ERROR, error.message);
  return error.status;
}

static void free_setup(skulk_world *world) {
  if (!world->setup) return;
  SkMemory *memory = sk_region_memory(world->setup);
  sk_sources_free(&world->sources);
  sk_map_free(memory, &world->host.actions);
  SK_RELEASE(memory, world->functions);
  sk_region_close(world->setup);
}

void skulk_destroy(skulk_world *world) {
  if (!world) return;
  if (world->depth > 0) {
    sk_fail(&world->error, SKULK_BUSY, "a world cannot be destroyed from inside one of its callbacks");
    return;
  }
  SkMemory *memory = &world->memory;
  if (world->tape) skulk_stop_recording(world);
  if (world->observing.observer) world->observing.observer->forget(world->observing.observer->user);
  sk_tape_free(world); /* which that cannot do with no memory */
  sk_snapshots_free(world);
  sk_stage_free(world->stage);
  free_setup(world);
  sk_names_free(&world->lasting_names);
  sk_names_free(&world->host.names);
  sk_map_free(memory, &world->host.inputs);
  sk_outbox_free(&world->pending);
  sk_outbox_free(&world->published);
  SK_RELEASE(memory, world->poses);
  SK_RELEASE(memory, world->bullets.numbers);
  SK_RELEASE(memory, world->bullets.variants);
  SK_RELEASE(memory, world->bullets.volleys);
  SK_RELEASE(memory, world->commands.news);
  SK_RELEASE(memory, world->commands.list);
  SK_RELEASE(memory, world->near);
  SkArena *arenas[] = {&world->mem_arena, &world->facts_arena, &world->shown_arena, &world->call_arena,
                       &world->map_arena};
  for (size_t i = 0; i < SK_COUNT_OF(arenas); i++) sk_arena_free(arenas[i]);
  sk_buffer_free(&world->packed);
  sk_buffer_free(&world->saved);
  sk_buffer_free(&world->log_text);
  sk_os_locale_free(world->locale);
  SkMemory last = world->memory;
  sk_mem_free(&last, world, sizeof *world);
}
