/* A recording's file: writing it as play goes on, and opening one. */
#include "os/os.h"
#include "world/record/disguise.h"
#include "world/record/tape.h"

#define FLUSH_SECONDS 1.0
enum { FLUSH_BYTES = 1 << 20 };

/* The last chunk. Its hash is of the world as it stands, so it has none while the world is in its past. */
static void put_end(skulk_world *world, SkBuffer *file, uint32_t *checksum) {
  SkTape *tape = world->tape;
  tape->call.count = 0;
  if (tape->cursor >= tape->entries.count)
    sk_entry_put(&tape->call, &(SkEntry){SK_ENTRY_HASH, .id = sk_tape_hash(world)});
  sk_entry_put(&tape->call, &(SkEntry){.kind = SK_ENTRY_END});
  sk_chunks_put(file, checksum, tape->call.items, tape->call.count);
}

static void put_entries(skulk_world *world, size_t start, SkBuffer *file, uint32_t *checksum) {
  const SkBuffer *entries = &world->tape->entries;
  if (start >= entries->count) return;
  SkBuffer disguised = {.memory = &world->memory};
  sk_disguise_entries(&world->sources, &disguised, sk_reader(entries->items + start, entries->count - start));
  sk_chunks_put(file, checksum, disguised.items, disguised.count);
  sk_buffer_free(&disguised);
}

static void put_all(skulk_world *world, SkBuffer *file, uint32_t *checksum) {
  file->count = 0;
  sk_chunks_put_header(file, checksum);
  put_entries(world, 0, file, checksum);
}

typedef struct NewFile {
  int file;
  uint32_t checksum;
} NewFile;

static bool create_file(skulk_world *world, const char *path, NewFile *made, SkError *error) {
  SkTape *tape = world->tape;
  put_all(world, &tape->chunk, &made->checksum);
  if (world->memory.failed) return sk_fail_memory(error);
  return sk_os_replace(path, SK_FILE_RECORDING, tape->chunk.items, tape->chunk.count, error) &&
         sk_os_open_to_append(path, &made->file, error);
}

static void adopt_file(SkTape *tape, NewFile made) {
  if (tape->file >= 0) sk_os_close(tape->file);
  tape->file = made.file;
  tape->checksum = made.checksum;
  tape->written = tape->entries.count;
  tape->outdated = false;
}

static void give_up(skulk_world *world) {
  SkTape *tape = world->tape;
  sk_os_close(tape->file);
  tape->file = -1;
  char text[SK_MAX_MESSAGE + 64];
  (void)snprintf(text, sizeof text, "%s; the recording ends here", tape->write_error.message);
  sk_log(world, SKULK_LOG_ERROR, text, strlen(text));
}

static void write_news(skulk_world *world, bool ending) {
  SkTape *tape = world->tape;
  SkError *error = &tape->write_error;
  if (tape->file < 0 || world->memory.failed) return;
  if (tape->outdated) {
    NewFile made = {.file = -1};
    if (!create_file(world, tape->path, &made, error)) {
      give_up(world);
      return;
    }
    adopt_file(tape, made);
  }
  tape->chunk.count = 0;
  put_entries(world, tape->written, &tape->chunk, &tape->checksum);
  tape->written = tape->entries.count;
  if (ending) put_end(world, &tape->chunk, &tape->checksum);
  if (!world->memory.failed && !sk_os_append(tape->file, tape->path, tape->chunk.items, tape->chunk.count, error))
    give_up(world);
}

void sk_tape_flush(skulk_world *world, bool now) {
  SkTape *tape = world->tape;
  if (!tape) return;
  double time = tape->file < 0 ? 0 : sk_os_seconds();
  if (!now && tape->position - tape->flushed_position < world->options.tick_rate &&
      time - tape->flushed_at < FLUSH_SECONDS && (tape->file < 0 || tape->entries.count < tape->written + FLUSH_BYTES))
    return;
  tape->flushed_position = tape->position;
  tape->flushed_at = time;
  write_news(world, false);
  if (sk_tape_is_ahead(tape) || tape->playing) return;
  if (tape->seekable && tape->entries.count > tape->max_bytes) {
    static const char text[] = "the recording has outgrown its max_bytes, so the world can no longer be rewound";
    sk_log(world, SKULK_LOG_WARNING, text, sizeof text - 1);
    tape->seekable = false;
    sk_buffer_free(&tape->entries);
    sk_keyframes_drop_after(world, 0);
  }
  if (!tape->seekable) tape->entries.count = tape->cursor = tape->written = tape->file_notes.count = 0;
}

void sk_tape_close_file(skulk_world *world) {
  SkTape *tape = world->tape;
  write_news(world, true);
  if (tape->file >= 0) sk_os_close(tape->file);
  tape->file = -1;
}

bool sk_tape_open_file(skulk_world *world, const char *path) {
  SkTape *tape = world->tape;
  NewFile made = {.file = -1};
  write_news(world, false); /* so that ending the old file cannot replace the new one */
  if (!create_file(world, path, &made, &world->error)) return false;
  sk_tape_close_file(world);
  adopt_file(tape, made);
  memmove(tape->path, path, strlen(path) + 1);
  tape->write_error.status = SKULK_OK;
  tape->flushed_at = sk_os_seconds();
  return true;
}

skulk_status skulk_recording_bytes(skulk_world *world, const void **data, size_t *size) {
  if (data) *data = NULL;
  if (size) *size = 0;
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  SkTape *tape = world->tape;
  if (!sk_require_argument(world, data && size, "`data` or `size` is null") ||
      !sk_require_argument(world, tape && tape->seekable, "the world has no seekable recording; see skulk_record()"))
    return sk_leave(world, false);
  uint32_t checksum;
  put_all(world, &tape->image, &checksum);
  put_end(world, &tape->image, &checksum);
  if (!world->memory.failed) {
    *data = tape->image.items;
    *size = tape->image.count;
  }
  return sk_leave(world, true);
}

/* ---- Opening ---- */

/* What is read of a recording before its world can be made. */
typedef struct Opening {
  SkMemory memory;
  const char *name;
  SkBuffer entries;
  SkArena arena;
  skulk_options options;
  size_t begin_size;
  uint32_t format;
  bool ragged;
  SkError error;
} Opening;

static bool fail_malformed(Opening *opening, const SkMemory *memory) {
  if (memory->failed) return sk_fail_memory(&opening->error);
  return sk_fail_at(&opening->error, SKULK_BAD_FILE, opening->name, 0,
                    "the recording is corrupt: it has an entry that Skulk %s cannot read", SKULK_VERSION);
}

static bool read_entries(Opening *opening, const skulk_replay_options *options) {
  SkError *error = &opening->error;
  if (!options->path == !options->data)
    return sk_fail(error, SKULK_BAD_ARGUMENT, "a skulk_replay_options needs either `path` or `data`");
  if (options->scripts && (!options->scripts[0] || strlen(options->scripts) >= SK_MAX_PATH))
    return sk_fail(error, SKULK_BAD_ARGUMENT, "`scripts` must be 1 to 1023 bytes long");
  opening->name = options->path ? options->path : "the recording's bytes";
  SkBuffer file = {.memory = &opening->memory};
  bool read = !options->path || sk_os_read(options->path, SK_MAX_RECORDING_BYTES, &file, error);
  SkReader bytes = options->path ? sk_reader(file.items, file.count) : sk_reader(options->data, options->data_size);
  read = read && sk_chunks_read(bytes, opening->name, &opening->entries, &opening->ragged, error);
  if (read) opening->format = sk_chunks_format(bytes);
  sk_buffer_free(&file);
  if (!read) return false;
  SkReader reader = sk_reader(opening->entries.items, opening->entries.count);
  SkEntry begin;
  if (!sk_entry_get(&reader, &opening->arena, &begin) || !sk_entry_read_begin(&begin, &opening->options))
    return fail_malformed(opening, &opening->memory);
  opening->begin_size = opening->entries.count - reader.left;
  return true;
}

/* Checks every entry, so that nothing is refused half way through a replay. */
static bool fill_tape(Opening *opening, skulk_world *world) {
  SkTape *tape = world->tape;
  SkReader reader = sk_reader(opening->entries.items, opening->entries.count);
  size_t size = 0;
  SkEntry entry = {0};
  while (reader.left) {
    sk_arena_reset(&tape->arena);
    if (entry.kind == SK_ENTRY_END || !sk_entry_get(&reader, &tape->arena, &entry) ||
        (entry.kind == SK_ENTRY_BEGIN && size)) {
      return fail_malformed(opening, &world->memory);
    }
    if (entry.kind == SK_ENTRY_BEGIN) (void)snprintf(tape->version, sizeof tape->version, "%s", entry.name);
    if (entry.kind == SK_ENTRY_FILE) {
      sk_tape_keep_first_file(world, &entry);
      SK_PUSH(&world->memory, tape->file_notes, size);
    }
    if (entry.kind != SK_ENTRY_END) size = opening->entries.count - reader.left;
    tape->length += entry.kind == SK_CALL_STEP;
  }
  tape->format = opening->format;
  tape->cut = entry.kind != SK_ENTRY_END;
  if (!tape->cut && opening->ragged)
    return sk_fail_at(&opening->error, SKULK_BAD_FILE, opening->name, 0,
                      "the recording is corrupt: more follows its end");
  sk_put_bytes(&tape->entries, opening->entries.items, size);
  tape->cursor = tape->call_start = opening->begin_size;
  tape->max_bytes += size;
  return !world->memory.failed || sk_fail_memory(&opening->error);
}

static bool start_replay(Opening *opening, const skulk_replay_options *options, skulk_world **made) {
  skulk_options quiet = opening->options;
  quiet.size = sizeof quiet;
  quiet.log = NULL;
  skulk_status status = skulk_create(&quiet, made);
  if (status == SKULK_OUT_OF_MEMORY) return sk_fail_memory(&opening->error);
  if (status) return fail_malformed(opening, &opening->memory);
  skulk_world *world = *made;
  world->options.log = opening->options.log;
  if (!sk_tape_new(world)) return sk_fail_memory(&opening->error);
  SkTape *tape = world->tape;
  tape->foreign = true;
  sk_tape_tap_sources(world);
  if (!fill_tape(opening, world)) return false;
  if (options->scripts) memcpy(tape->scripts, options->scripts, strlen(options->scripts) + 1);
  bool replaced = options->scripts && !options->scripts_as_reload;
  if (replaced) sk_tape_fork(world);
  tape->resting = !replaced;
  if (sk_tape_play_opening(world, replaced)) return true;
  opening->error = world->error;
  if (tape->missing_file[0]) {
    sk_fail(&opening->error, world->error.status, "the recording needs %s, which is missing from %s: %s",
            tape->missing_file, tape->scripts, world->error.message);
  }
  return false;
}

skulk_status skulk_replay(const skulk_replay_options *given, skulk_world **world) {
  if (!world) return SKULK_BAD_ARGUMENT;
  *world = NULL;
  skulk_replay_options options;
  Opening opening = {0};
  bool done = sk_read_options(&opening.error, &options, sizeof options, given, "skulk_replay_options") &&
              sk_read_options(&opening.error, &opening.options, sizeof opening.options, options.world, "skulk_options");
  opening.memory = (SkMemory){.allocate = opening.options.allocate, .user = opening.options.user};
  opening.entries.memory = opening.arena.memory = &opening.memory;
  done = done && read_entries(&opening, &options) && start_replay(&opening, &options, world);
  sk_buffer_free(&opening.entries);
  sk_arena_free(&opening.arena);
  if (!done) {
    skulk_destroy(*world);
    *world = NULL;
    SkBuffer text = {.memory = &opening.memory};
    sk_print_harmless(&text, opening.error.message, strlen(opening.error.message));
    if (opening.options.log)
      opening.options.log(opening.options.user, SKULK_LOG_ERROR,
                          text.count ? sk_buffer_string(&text) : "out of memory");
    sk_buffer_free(&text);
  }
  return done ? SKULK_OK : opening.error.status;
}
