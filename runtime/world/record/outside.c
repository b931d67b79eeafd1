/* What a world is told from outside in the course of a call: files, what folders hold, and host functions' results. */
#include "os/os.h"
#include "world/record/disguise.h"
#include "world/record/tape.h"

static uint64_t key_of(const char *text) { return sk_hash_bytes(0, text, strlen(text)) | 1; }

static uint64_t key_of_file(const char *path) {
  char disguised[SK_MAX_PATH];
  sk_disguise(disguised, path);
  return key_of(disguised);
}

static void keep(SkMemory *memory, SkMap *shelf, const SkEntry *entry) {
  SkKeyed *slot = sk_map_put(memory, shelf, (entry->kind == SK_ENTRY_FILE ? key_of_file : key_of)(entry->name));
  if (slot && !slot->pointer) slot->pointer = sk_mem_alloc(memory, sizeof(SkKept));
  SkKept *kept = slot ? slot->pointer : NULL;
  if (!kept) return;
  kept->status = entry->status;
  kept->bytes.memory = memory;
  kept->bytes.count = 0;
  if (entry->bytes) sk_put_bytes(&kept->bytes, entry->bytes, entry->count);
}

void sk_tape_free_kept(SkMemory *memory, SkMap *kept) {
  SK_EACH_ENTRY (slot, *kept) {
    if (slot->pointer) sk_buffer_free(&((SkKept *)slot->pointer)->bytes);
    sk_mem_free(memory, slot->pointer, slot->pointer ? sizeof(SkKept) : 0);
  }
  sk_map_free(memory, kept);
}

/* ---- Files ---- */

/* Whether this differs from what the tape last said of the file. */
static bool note_file(skulk_world *world, const SkEntry *file) {
  uint64_t hash = sk_hash_bytes(file->status, file->bytes, file->bytes ? file->count : 0) | 1;
  SkKeyed *noted = sk_map_put(&world->memory, &world->tape->noted, key_of_file(file->name));
  if (!noted || noted->number == hash) return false;
  noted->number = hash;
  return true;
}

static void hear_file(void *user, SkSource *source) {
  skulk_world *world = user;
  if (world->tape->playing == SK_PLAYING_EXACTLY) return;
  SkEntry file = {SK_ENTRY_FILE, .name = source->path, .status = SKULK_NOT_FOUND};
  if (source->exists) {
    file.status = SKULK_OK;
    file.bytes = sk_buffer_string(&source->text);
    file.count = source->text.count;
  } else if (source->trouble) {
    file.status = SKULK_IO_ERROR;
    file.bytes = sk_source_trouble(source);
    file.count = strlen(file.bytes);
  }
  if (note_file(world, &file)) sk_tape_append(world, &file);
}

/* The rest of `path`, if it lies in `folder`. */
static const char *inside(const char *folder, const char *path) {
  size_t length = strlen(folder);
  if (!length) return sk_path_is_absolute(path) ? NULL : path;
  return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

/* Each folder that `scripts` may stand for: the scene's, the script folders, and the one that the game ran in. */
static bool folder_at(const skulk_world *world, size_t place, char folder[SK_MAX_PATH]) {
  const SkSources *sources = &world->sources;
  if (!world->tape->scripts[0] || place > sources->folders.count + 1) return false;
  if (place == 0) {
    sk_path_folder(folder, world->scene);
  } else {
    (void)snprintf(folder, SK_MAX_PATH, "%s", place <= sources->folders.count ? sources->folders.items[place - 1] : "");
  }
  return true;
}

static bool read_stand_in(skulk_world *world, const char *folder, const char *path, SkError *error) {
  char candidate[SK_MAX_PATH];
  const char *rest = inside(folder, path);
  error->status = SKULK_NOT_FOUND;
  return rest && sk_undisguise(&world->sources, candidate, world->tape->scripts, rest) &&
         sk_sources_fetch(&world->sources, candidate, error);
}

bool sk_tape_read_script(skulk_world *world, const char *path, SkError *error) {
  char folder[SK_MAX_PATH];
  error->status = SKULK_NOT_FOUND;
  for (size_t place = 0; folder_at(world, place, folder); place++) {
    bool found = read_stand_in(world, folder, path, error);
    world->tape->scripts_used += found;
    if (found || error->status != SKULK_NOT_FOUND) return found;
  }
  return false;
}

/* Of a file that `scripts` lacks. That may be a folder of a few edited files, unless it holds the scene or is the very
 * folder that was recorded. */
static bool is_deleted(skulk_world *world, const char *path) {
  char folder[SK_MAX_PATH];
  SkError ignored;
  if (strcmp(sk_path_name(path), SK_LINK_SIGN) == 0) return false;
  for (size_t place = 0; folder_at(world, place, folder); place++) {
    const char *rest = inside(folder, path);
    if (!rest || strncmp(rest, "../", 3) == 0) continue;
    if (folder[0] && !world->options.read_file && sk_os_same_file(folder, world->tape->scripts)) return true;
    if (world->scene[0] && read_stand_in(world, folder, world->scene, &ignored)) return true;
  }
  return false;
}

/* Whether the search for a script goes on to find it among the bundled ones. */
static bool has_bundled_twin(skulk_world *world, const char *path) {
  char folder[SK_MAX_PATH], twin[SK_MAX_PATH];
  SkError ignored;
  for (size_t place = 0; folder_at(world, place, folder); place++) {
    const char *rest = inside(folder, path);
    if (rest && sk_path_join(twin, SK_BUNDLED_FOLDER, rest) && sk_sources_fetch(&world->sources, twin, &ignored))
      return true;
  }
  return false;
}

static bool fail_deleted(skulk_world *world, const char *path, SkError *error) {
  SkTape *tape = world->tape;
  if (!tape->missing_file[0] && !has_bundled_twin(world, path))
    (void)snprintf(tape->missing_file, sizeof tape->missing_file, "%s", path);
  return sk_fail_at(error, SKULK_NOT_FOUND, path, 0, "there is no such file");
}

static bool read_file(void *user, const char *path, SkError *error) {
  skulk_world *world = user;
  SkTape *tape = world->tape;
  SkSources *sources = &world->sources;
  bool exact = tape->playing == SK_PLAYING_EXACTLY, bundled = inside(SK_BUNDLED_FOLDER, path);
  if (!exact && !tape->foreign) return sk_sources_fetch(sources, path, error);
  if (!exact && !bundled) {
    if (sk_tape_read_script(world, path, error)) return true;
    SkError cause = *error;
    if (cause.status != SKULK_NOT_FOUND) return sk_fail_at(error, cause.status, path, 0, "%s", cause.message);
  }
  SkKept *kept = sk_map_pointer(&tape->files, key_of_file(path));
  if (!kept && bundled) return sk_sources_fetch(sources, path, error);
  if (!kept || kept->status == SKULK_NOT_FOUND)
    return sk_fail_at(error, SKULK_NOT_FOUND, path, 0, "there is no such file");
  if (!exact && !bundled && is_deleted(world, path)) return fail_deleted(world, path, error);
  if (kept->status) return sk_fail_at(error, SKULK_IO_ERROR, path, 0, "%s", sk_buffer_string(&kept->bytes));
  sources->scratch.memory = sources->memory;
  sources->scratch.count = 0;
  sk_put_bytes(&sources->scratch, kept->bytes.items, kept->bytes.count);
  return !world->memory.failed || sk_fail_memory(error);
}

void sk_tape_keep_first_file(skulk_world *world, const SkEntry *entry) {
  if (!sk_map_find(&world->tape->files, key_of_file(entry->name))) keep(&world->memory, &world->tape->files, entry);
}

void sk_tape_recall_files(skulk_world *world) {
  SkTape *tape = world->tape;
  sk_map_clear(&tape->noted);
  for (size_t i = tape->file_notes.count; i-- > 0 && !world->memory.failed;) {
    size_t at = tape->file_notes.items[i];
    SkReader reader = sk_reader(tape->entries.items + at, tape->entries.count - at);
    SkEntry file;
    sk_arena_reset(&tape->arena);
    if (at >= tape->cursor || !sk_entry_get(&reader, &tape->arena, &file)) continue;
    SK_ASSERT(file.kind == SK_ENTRY_FILE);
    if (sk_map_find(&tape->noted, key_of_file(file.name))) continue;
    keep(&world->memory, &tape->files, &file);
    note_file(world, &file);
  }
}

/* ---- Answers ---- */

static uint64_t answer_key(SkEntryKind kind, const char *name, uint64_t actor) {
  return sk_mix(sk_hash_u64(sk_hash_u64(key_of(name), kind), actor)) | 1;
}

void sk_tape_load_note(skulk_world *world, const SkEntry *entry) {
  SkTape *tape = world->tape;
  if (entry->kind == SK_ENTRY_FILE) {
    keep(&world->memory, &tape->files, entry);
    if (tape->playing == SK_PLAYING_EXACTLY) note_file(world, entry);
    return;
  }
  if (entry->kind == SK_ENTRY_CHANGE) {
    SK_PUSH(&world->memory, tape->changes, *entry);
    return;
  }
  if (entry->kind == SK_ENTRY_ANSWER && !entry->status) keep(sk_region_memory(world->setup), &tape->results, entry);
  SK_PUSH(&world->memory, tape->answers, (SkAnswer){*entry, answer_key(entry->kind, entry->name, entry->id), 0, false});
}

/* Answers are found by who asked and what, and not by order, so that an edit to one script leaves the others theirs. */
void sk_tape_index_answers(skulk_world *world) {
  SkTape *tape = world->tape;
  for (size_t i = tape->answers.count; i-- > 0;) {
    SkKeyed *first = sk_map_put(&world->memory, &tape->next_answers, tape->answers.items[i].key);
    if (!first) return;
    tape->answers.items[i].next = (size_t)first->number;
    first->number = i + 1;
  }
}

static const SkEntry *take_answer(SkTape *tape, SkEntryKind kind, const char *name, uint64_t actor) {
  SkKeyed *first = tape->answers.count ? sk_map_find(&tape->next_answers, answer_key(kind, name, actor)) : NULL;
  if (!first || !first->number) return NULL;
  SkAnswer *answer = &tape->answers.items[first->number - 1];
  answer->taken = true;
  first->number = answer->next;
  return &answer->entry;
}

/* The bytes may be from a file, so they are checked on the way. */
static void put_result(skulk_world *world, SkBuffer *result, const void *bytes, size_t count) {
  SkReader reader = sk_reader(bytes, bytes ? count : 0);
  sk_arena_reset(&world->call_arena);
  skulk_value value = sk_value_unpack(&reader, &world->call_arena);
  SkError error;
  sk_value_pack(result, &value, &error);
}

bool sk_tape_recall_result(skulk_world *world, const SkFunction *function, SkCall *call) {
  SkTape *tape = world->tape;
  if (!tape) return false;
  const char *name = call->call.name;
  const SkEntry *answer = take_answer(tape, SK_ENTRY_ANSWER, name, call->call.actor);
  if (answer && answer->status) {
    call->raised = true;
    sk_fail(call->error, SKULK_SCRIPT_ERROR, "%s", answer->label ? answer->label : name);
  } else if (answer) {
    put_result(world, call->result, answer->bytes, answer->count);
  } else if (function->function && tape->playing != SK_PLAYING_EXACTLY) {
    return false;
  } else {
    const SkKept *last = sk_map_pointer(&tape->results, key_of(name));
    if (last) put_result(world, call->result, last->bytes.items, last->bytes.count);
  }
  return true;
}

void sk_tape_note_result(skulk_world *world, const SkCall *call) {
  SkTape *tape = world->tape;
  if (!tape || tape->playing == SK_PLAYING_EXACTLY) return;
  SkEntry answer = {SK_ENTRY_ANSWER, .id = call->call.actor, .name = call->call.name};
  if (call->raised) {
    answer.status = SKULK_SCRIPT_ERROR;
    answer.label = call->error->message;
  } else {
    answer.bytes = call->result->items;
    answer.count = call->result->count;
  }
  sk_tape_append(world, &answer);
}

/* A script can catch the error that holds a suggestion, and keep its text. */
static void suggest(void *user, const char *first_folder, SkSuggestion *suggestion, char room[SK_MAX_PATH]) {
  skulk_world *world = user;
  SkTape *tape = world->tape;
  const SkEntry *answer = take_answer(tape, SK_ENTRY_SUGGESTION, suggestion->wrong, 0);
  if (answer && answer->label) sk_suggestion_offer(suggestion, answer->label);
  if (tape->playing == SK_PLAYING_EXACTLY) return;
  if (tape->foreign) first_folder = tape->scripts[0] ? tape->scripts : NULL;
  if (!answer) sk_sources_list(&world->sources, first_folder, suggestion, room);
  sk_tape_append(world, &(SkEntry){SK_ENTRY_SUGGESTION, .name = suggestion->wrong, .label = suggestion->best});
}

void sk_tape_tap_sources(skulk_world *world) {
  bool foreign = world->tape->foreign;
  world->sources.tap = (SkSourceTap){world, read_file, hear_file, suggest, foreign ? sk_disguise : NULL, foreign};
}
