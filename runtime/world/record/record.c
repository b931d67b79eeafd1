/* Writing down the host's calls, and the hashes that a replay is checked by. */
#include "os/os.h"
#include "world/record/tape.h"

/* A whole hash visits every actor and all their mem, so it is taken less often the more there is of either. Where it
 * would hold up a frame, slices are taken in its place. */
enum { ACTORS_HASHED_A_TICK = 16, HEAP_HASHED_A_TICK = 64 << 10, SMALL_HEAP = 1 << 20, BODIES_IN_A_DIGEST = 128 };
enum { LARGEST_HEAP_HASHED = 2 << 20 };

bool sk_tape_new(skulk_world *world) {
  SkTape *tape = world->tape = sk_mem_alloc(&world->memory, sizeof *tape);
  if (!tape) return sk_fail_memory(&world->error);
  tape->entries.memory = tape->future.memory = tape->call.memory = tape->chunk.memory = tape->image.memory =
      tape->arena.memory = &world->memory;
  tape->file = -1;
  tape->seed = world->options.seed;
  tape->seekable = true;
  tape->max_bytes = SK_DEFAULT_TAPE_BYTES;
  memcpy(tape->version, SKULK_VERSION, sizeof SKULK_VERSION);
  return true;
}

void sk_tape_free(skulk_world *world) {
  SkTape *tape = world->tape;
  SkMemory *memory = &world->memory;
  if (!tape) return;
  if (tape->file >= 0) sk_os_close(tape->file);
  SkBuffer *buffers[] = {&tape->entries, &tape->future, &tape->call, &tape->chunk, &tape->image, &tape->retired};
  for (size_t i = 0; i < SK_COUNT_OF(buffers); i++) sk_buffer_free(buffers[i]);
  sk_tape_free_kept(memory, &tape->files);
  sk_keyframes_drop_after(world, 0);
  sk_moment_drop(world, &tape->next_moment);
  SK_RELEASE(memory, tape->keyframes);
  SK_RELEASE(memory, tape->file_notes);
  sk_tape_free_kept(sk_region_memory(world->setup), &tape->results);
  sk_map_free(memory, &tape->noted);
  sk_map_free(memory, &tape->next_answers);
  SK_RELEASE(memory, tape->answers);
  SK_RELEASE(memory, tape->changes);
  SK_RELEASE(memory, tape->functions);
  sk_arena_free(&tape->arena);
  sk_mem_free(memory, tape, sizeof *tape);
  world->tape = NULL;
  world->sources.tap = (SkSourceTap){0};
}

void sk_tape_fork(skulk_world *world) {
  SkTape *tape = world->tape;
  if (tape->cursor >= tape->entries.count) return;
  SkBuffer future = {.memory = tape->entries.memory};
  sk_put_bytes(&future, tape->entries.items + tape->cursor, tape->entries.count - tape->cursor);
  if (tape->future_cursor < tape->future.count)
    sk_put_bytes(&future, tape->future.items + tape->future_cursor, tape->future.count - tape->future_cursor);
  sk_buffer_free(&tape->future);
  tape->future = future;
  tape->future_cursor = 0;
  sk_tape_cut(world, tape->cursor);
}

void sk_tape_cut(skulk_world *world, size_t size) {
  SkTape *tape = world->tape;
  tape->entries.count = tape->cursor = size;
  tape->forks++;
  tape->outdated |= tape->written > tape->cursor;
  tape->hashed_at = tape->position;
  while (tape->file_notes.count && tape->file_notes.items[tape->file_notes.count - 1] >= tape->cursor)
    tape->file_notes.count--;
  sk_keyframes_drop_after(world, tape->cursor);
}

void sk_tape_append(skulk_world *world, const SkEntry *entry) {
  SkTape *tape = world->tape;
  sk_tape_fork(world);
  if (entry->kind == SK_ENTRY_FILE) SK_PUSH(&world->memory, tape->file_notes, tape->entries.count);
  sk_entry_put(&tape->entries, entry);
  tape->cursor = tape->entries.count;
  if (!sk_entry_is_note(entry)) tape->call_start = tape->cursor;
}

uint32_t sk_tape_digest(const skulk_world *world) {
  const SkSim *sim = &world->stage->sim;
  const SkScript *script = &world->stage->script;
  const uint64_t counts[] = {(uint64_t)sim->clock.tick,
                             sim->last_id,
                             sim->living,
                             script->faults.actors,
                             sk_queue_size(&sim->queued),
                             script->scheduler.resumes,
                             script->scheduler.task_count,
                             script->scheduler.timer_count,
                             sim->physics.contacts.count,
                             script->scheduler.last_serial,
                             script->draws};
  uint64_t hash = 0;
  for (size_t i = 0; i < SK_COUNT_OF(counts); i++) hash = sk_hash_u64(hash, counts[i]);
  /* A crowd takes turns to be looked at. */
  size_t bodies = sim->physics.bodies.count, turns = (bodies + BODIES_IN_A_DIGEST - 1) / BODIES_IN_A_DIGEST;
  size_t first = turns ? (size_t)sim->clock.tick % turns * BODIES_IN_A_DIGEST : 0;
  for (size_t i = first; i < bodies && i < first + BODIES_IN_A_DIGEST; i++) {
    const SkBody *body = &sim->physics.bodies.items[i];
    if (body->id) hash += sk_hash_double(sk_hash_double(body->id, body->position.x), body->position.y);
  }
  return (uint32_t)sk_mix(hash);
}

typedef struct HashRequest {
  bool with_paths;
  uint64_t hash;
} HashRequest;

static void take_hash(lua_State *L, void *context) {
  HashRequest *request = context;
  request->hash = sk_script_hash(L, request->with_paths);
}

static uint64_t hash_world(skulk_world *world, void (*take)(lua_State *, void *), bool with_paths) {
  SkError error;
  bool had_error = world->error.status != SKULK_OK;
  if (had_error) error = world->error;
  HashRequest request = {with_paths, 0};
  if (sk_enter(world, SK_READS) == SKULK_OK) sk_leave(world, sk_with_lua(world, take, &request));
  if (had_error) world->error = error;
  return request.hash;
}

/* A script may keep an error that names its file, which in a replay is in disguise. */
uint64_t sk_tape_hash(skulk_world *world) { return hash_world(world, take_hash, !world->sources.has_absolute_paths); }

/* Format 1 always hashed paths, and a replay that goes on keeps its hashes under the new format. */
bool sk_tape_hash_matches(skulk_world *world, uint64_t hash) {
  return sk_tape_hash(world) == hash || hash_world(world, take_hash, world->sources.has_absolute_paths) == hash;
}

static void take_slice(lua_State *L, void *context) {
  HashRequest *request = context;
  request->hash = sk_script_hash_slice(L, request->with_paths);
}

static uint64_t hash_slice(skulk_world *world) {
  return hash_world(world, take_slice, !world->sources.has_absolute_paths);
}

bool sk_tape_slice_matches(skulk_world *world, uint64_t hash) { return hash_slice(world) == hash; }

static void end_tick(skulk_world *world, skulk_status status) {
  SkTape *tape = world->tape;
  sk_tape_append(world, &(SkEntry){SK_CALL_STEP, .id = sk_tape_digest(world), .status = status});
  if (tape->position > tape->length) tape->length = tape->position;
  size_t heap = world->stage->script.sandbox.heap_bytes;
  if (heap > LARGEST_HEAP_HASHED + world->stage->script.code.catalog_bytes) {
    if (world->stage->sim.clock.tick % SK_SLICE_TICKS == 0)
      sk_tape_append(world, &(SkEntry){SK_ENTRY_HASH, .id = hash_slice(world), .x = SK_HASH_OF_SLICE});
    return;
  }
  size_t interval = world->stage->sim.living / ACTORS_HASHED_A_TICK +
                    (heap > SMALL_HEAP ? (heap - SMALL_HEAP) / HEAP_HASHED_A_TICK : 0);
  if ((size_t)(tape->position - tape->hashed_at) < interval) return;
  tape->hashed_at = tape->position;
  sk_tape_append(world, &(SkEntry){SK_ENTRY_HASH, .id = sk_tape_hash(world)});
}

static bool is_input(SkEntryKind kind) {
  return kind >= SK_CALL_SET_INPUT && kind != SK_CALL_DESCRIBE_MAP && kind != SK_CALL_LOAD_SAVE;
}

static bool intrudes(const SkTape *tape) { return sk_tape_is_ahead(tape) && !tape->playing; }

/* A scene's load carries the little that it inherits from the ticks before, so that a seek can pass over those. */
static bool put_call(skulk_world *world, SkEntry call) {
  skulk_value seed = skulk_integer((int64_t)world->options.seed);
  if (call.kind == SK_CALL_LOAD_SCENE) {
    call.id = world->host.last_action;
    call.value = &seed;
  }
  return sk_entry_put_fields(&world->tape->call, &call);
}

bool sk_record_call(skulk_world *world, const SkEntry *call) {
  SkTape *tape = world->tape;
  world->begun |= !sk_entry_is_setup(call);
  if (!tape) return true;
  if (is_input(call->kind) && intrudes(tape))
    return sk_fail(&world->error, SKULK_BUSY,
                   "the world is replaying recorded input; call skulk_go_live() to take over");
  tape->call.count = 0;
  tape->stage = world->stage;
  bool unwritten = call->kind == SK_CALL_STEP || tape->playing == SK_PLAYING_EXACTLY;
  if (unwritten || put_call(world, *call)) tape->calling = call->kind;
  return true;
}

skulk_status sk_enter_call(skulk_world *world, const SkEntry *call) {
  if (!world) return SKULK_BAD_ARGUMENT;
  bool replaces = call->kind == SK_CALL_LOAD_SCENE || call->kind == SK_CALL_LOAD_SAVE;
  if (replaces && !world->depth && intrudes(world->tape)) skulk_go_live(world);
  skulk_status status = sk_enter(world, SK_CHANGES);
  return status || sk_record_call(world, call) ? status : sk_leave(world, false);
}

static void write_call(skulk_world *world, SkEntryKind kind, skulk_status status, bool restarted) {
  SkTape *tape = world->tape;
  if (kind == SK_CALL_STEP) {
    end_tick(world, status);
  } else {
    sk_tape_fork(world);
    sk_put_bytes(&tape->entries, tape->call.items, tape->call.count);
    sk_entry_put_outcome(&tape->entries, status, restarted);
    tape->cursor = tape->call_start = tape->entries.count;
  }
  /* The input that is left was meant for a run that has gone. */
  if (restarted && !tape->playing) {
    tape->future_cursor = tape->future.count;
    tape->length = tape->position;
  }
  if (kind == SK_CALL_STEP || restarted) sk_tape_flush(world, restarted);
}

void sk_tape_end_call(skulk_world *world, skulk_status status) {
  SkTape *tape = world->tape;
  SkEntryKind kind = tape->calling;
  bool restarted = tape->stage != world->stage;
  tape->calling = 0;
  tape->position += kind == SK_CALL_STEP;
  if (!kind || world->memory.failed) return;
  if (tape->playing != SK_PLAYING_EXACTLY) write_call(world, kind, status, restarted);
  tape->keyframe_owed |= restarted || kind == SK_CALL_RELOAD || kind == SK_CALL_SET_SOURCE || kind == SK_CALL_LOAD_MAP;
  if (kind == SK_CALL_STEP) sk_keyframes_end_tick(world);
}

static void write_setup(skulk_world *world) {
  SkTape *tape = world->tape;
  const SkNames *names = &world->host.names;
  sk_entry_put_begin(&tape->entries, &world->options);
  tape->cursor = tape->call_start = tape->entries.count;
  SK_EACH (char *, folder, world->sources.folders)
    sk_tape_append(world, &(SkEntry){SK_CALL_ADD_PATH, .name = (*folder)[0] ? *folder : "."});
  SK_EACH (SkSource *, entry, world->sources.files) {
    SkSource *source = *entry;
    if (!source->supplied) {
      world->sources.tap.taken(world, source);
      continue;
    }
    sk_tape_append(world, &(SkEntry){SK_CALL_SET_SOURCE, .name = source->path, .bytes = sk_buffer_string(&source->text),
                                     .count = source->text.count});
  }
  SK_EACH (SkFunction, function, world->functions)
    sk_tape_append(world, &(SkEntry){SK_CALL_REGISTER_FUNCTION, .name = sk_name_text(names, function->name)});
  /* In the order in which the host first named them, since a map's own order must not reach a file. */
  for (SkName name = 1; name <= names->entries.count; name++) {
    if (sk_map_find(&world->host.actions, name))
      sk_tape_append(world, &(SkEntry){SK_CALL_REGISTER_ACTION, .name = sk_name_text(names, name)});
    const SkKeyed *input = sk_map_find(&world->host.inputs, name);
    if (!input) continue;
    SkEntry call = {SK_CALL_SET_INPUT, .name = sk_name_text(names, name)};
    memcpy(&call.x, &input->number, sizeof call.x);
    sk_tape_append(world, &call);
  }
}

static bool record(skulk_world *world, const skulk_record_options *options) {
  bool starting = !world->tape;
  if (!sk_require_argument(world, !starting || !world->begun,
                           "a recording must start before the world has a scene, actors or ticks") ||
      !sk_require_argument(world, starting || world->tape->seekable,
                           "the world is being recorded already, and is not seekable") ||
      !sk_require_argument(world, !options->path || (options->path[0] && strlen(options->path) < SK_MAX_PATH),
                           "the recording's path must be 1 to 1023 bytes long") ||
      (starting && !sk_tape_new(world))) {
    return false;
  }
  if (starting) {
    sk_tape_tap_sources(world);
    write_setup(world);
  }
  if (options->path && !sk_tape_open_file(world, options->path)) {
    if (starting) sk_tape_free(world);
    return false;
  }
  SkTape *tape = world->tape;
  tape->seekable = options->seekable || !options->path || sk_tape_is_ahead(tape);
  tape->max_bytes = options->max_bytes ? options->max_bytes : SK_DEFAULT_TAPE_BYTES;
  if (tape->max_bytes > SK_MAX_RECORDING_BYTES / 2) tape->max_bytes = SK_MAX_RECORDING_BYTES / 2;
  sk_keyframes_thin(world, tape->position);
  return true;
}

skulk_status skulk_record(skulk_world *world, const skulk_record_options *given) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  skulk_record_options options;
  return sk_leave(world, sk_read_options(&world->error, &options, sizeof options, given, "skulk_record_options") &&
                             record(world, &options));
}

skulk_status skulk_stop_recording(skulk_world *world) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  if (!world->tape) return sk_leave(world, true);
  sk_tape_close_file(world);
  bool written = world->tape->write_error.status == SKULK_OK;
  if (!written) world->error = world->tape->write_error;
  sk_tape_free(world);
  return sk_leave(world, written);
}

skulk_status skulk_get_timeline(skulk_world *world, skulk_timeline *timeline) {
  skulk_status status = sk_enter(world, SK_READS);
  if (status) return status;
  if (!sk_require_argument(world, timeline && timeline->size >= sizeof timeline->size,
                           "set the `size` of a skulk_timeline to sizeof(skulk_timeline)"))
    return sk_leave(world, false);
  const SkTape *tape = world->tape;
  skulk_timeline known = {0};
  if (tape) {
    known = (skulk_timeline){.position = tape->position,
                             .length = tape->length,
                             .recording = true,
                             .seekable = tape->seekable,
                             .replaying = sk_tape_is_ahead(tape),
                             .edited = sk_tape_is_ahead(tape) && tape->cursor >= tape->entries.count,
                             .cut = tape->cut,
                             .mismatched = tape->mismatched,
                             .mismatch_position = tape->mismatch_position,
                             .mismatch_tick = tape->mismatch_tick,
                             .matched_tick = tape->mismatched ? tape->matched_tick : 0,
                             .scripts_used = tape->scripts_used,
                             .version = tape->version,
                             .scene = world->scene,
                             .missing_file = tape->missing_file,
                             .format = tape->format ? tape->format : SK_RECORDING_FORMAT};
  }
  known.size = timeline->size;
  memcpy(timeline, &known, known.size < sizeof known ? known.size : sizeof known);
  return sk_leave(world, true);
}
