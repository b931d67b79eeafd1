#include "script/code/sources.h"

#include "base/bundled.h"
#include "base/hash.h"
#include "os/os.h"

/* An editor that truncates or renames leaves a file empty or missing for a while, so those are given longer. */
#define SETTLE_SECONDS 0.04
#define SUSPICIOUS_SETTLE_SECONDS 1.0

static bool is_bundled(const char *path) { return strncmp(path, SK_BUNDLED_FOLDER "/", sizeof SK_BUNDLED_FOLDER) == 0; }

static bool asks_for_project(const char *path) { return strcmp(sk_path_name(path), "*" SK_PROJECT_ENDING) == 0; }

static bool asks_for_link(const char *path) { return strcmp(sk_path_name(path), SK_LINK_SIGN) == 0; }

static void keep_first_project(void *user, const char *name) {
  SkBuffer *first = user;
  if (!name || name[0] == '.' || !sk_path_ends_with(name, SK_PROJECT_ENDING)) return;
  if (first->count && strcmp(sk_buffer_string(first), name) < 0) return;
  first->count = 0;
  sk_put_bytes(first, name, strlen(name));
}

static void list_folder(const SkSources *sources, const char *folder, void (*visit)(void *, const char *), void *user) {
  const skulk_options *options = sources->options;
  if (options->list_folder) {
    options->list_folder(options->user, folder, visit, user);
  } else if (!options->read_file) {
    sk_os_list(folder, visit, user);
  }
}

bool sk_sources_fetch(SkSources *sources, const char *path, SkError *error) {
  const skulk_options *options = sources->options;
  SkBuffer *contents = &sources->scratch;
  *contents = (SkBuffer){sources->memory, contents->items, 0, contents->capacity};
  const void *data = NULL;
  size_t size = 0;
  bool found = false;
  if (is_bundled(path)) {
    const SkBundledFile *file = sk_bundled_files;
    while (file->name && strcmp(file->name, path + sizeof SK_BUNDLED_FOLDER) != 0) file++;
    found = file->name != NULL;
    data = file->text;
    size = file->size;
  } else if (asks_for_link(path)) {
    char folder[SK_MAX_PATH];
    sk_path_folder(folder, path);
    found = !options->read_file && sk_os_is_link(folder);
  } else if (asks_for_project(path) && (options->list_folder || !options->read_file)) {
    char folder[SK_MAX_PATH];
    sk_path_folder(folder, path);
    list_folder(sources, folder, keep_first_project, contents);
    found = contents->count > 0;
  } else if (options->read_file) {
    found = options->read_file(options->user, path, &data, &size) && (data || !size);
  } else {
    return sk_os_read(path, SK_MAX_FILE_BYTES, contents, error);
  }
  if (!found) return sk_fail_at(error, SKULK_NOT_FOUND, path, 0, "there is no such file");
  if (size > SK_MAX_FILE_BYTES)
    return sk_fail_at(error, SKULK_BAD_FILE, path, 0, "it is larger than %d MB", SK_MAX_FILE_BYTES >> 20);
  sk_put_bytes(contents, data, size);
  return !sources->memory->failed || sk_fail_memory(error);
}

bool sk_sources_lack(SkSources *sources, const char *path) {
  if (sources->options->read_file || sources->tap.elsewhere) return false;
  SkBuffer nothing = {.memory = sources->memory};
  SkError error;
  bool missing = !sk_os_read(path, 0, &nothing, &error) && error.status == SKULK_NOT_FOUND;
  sk_buffer_free(&nothing);
  return missing;
}

static bool fetch(SkSources *sources, const char *path, SkError *error) {
  const SkSourceTap *tap = &sources->tap;
  return tap->user ? tap->read(tap->user, path, error) : sk_sources_fetch(sources, path, error);
}

/* Passes on `changed`. */
static bool tell_tap(SkSources *sources, SkSource *source, bool changed) {
  if (sources->tap.user) sources->tap.taken(sources->tap.user, source);
  return changed;
}

static bool holds(const SkSource *source, const void *text, size_t size) {
  return source->exists && source->text.count == size && (!size || memcmp(source->text.items, text, size) == 0);
}

static bool take(SkSources *sources, SkSource *source, const void *text, size_t size) {
  source->sighted = 0;
  source->missed = false;
  if (holds(source, text, size)) return false;
  source->stamp = 0; /* an edit that is undone may bring the old one back */
  source->text.count = 0;
  sk_put_bytes(&source->text, text, size);
  sk_buffer_string(&source->text);
  source->exists = !sources->memory->failed; /* or the text may lack its zero */
  source->version = ++sources->last_version;
  return true;
}

static bool read_again(SkSources *sources, SkSource *source) {
  if (source->supplied) return false;
  SkError error;
  bool found = fetch(sources, source->path, &error);
  sk_text_free(sources->memory, source->trouble);
  source->trouble = found || error.status == SKULK_NOT_FOUND
                        ? NULL
                        : sk_text_copy(sources->memory, error.message, strlen(error.message));
  return tell_tap(sources, source, found && take(sources, source, sources->scratch.items, sources->scratch.count));
}

/* The file's key, or the free one that it would take. */
static uint64_t key_of(const SkSources *sources, const char *path) {
  uint64_t key = sk_hash_bytes(0, path, strlen(path)) | 1;
  for (const SkSource *known; (known = sk_map_pointer(&sources->by_path, key)) && strcmp(known->path, path) != 0;)
    key += 2;
  return key;
}

static SkSource *add(SkSources *sources, const char *path) {
  if (sources->files.count >= SK_MAX_SOURCES || !SK_RESERVE(sources->memory, sources->files, sources->files.count + 1))
    return NULL;
  SkSource *source = sk_mem_alloc(sources->memory, sizeof *source);
  char *copy = source ? sk_text_copy(sources->memory, path, strlen(path)) : NULL;
  SkKeyed *entry = copy ? sk_map_put(sources->memory, &sources->by_path, key_of(sources, path)) : NULL;
  if (!entry) {
    sk_text_free(sources->memory, copy);
    sk_mem_free(sources->memory, source, sizeof *source);
    return NULL;
  }
  sources->has_absolute_paths |= sk_path_is_absolute(path);
  *source = (SkSource){.path = copy, .text = {.memory = sources->memory}};
  return entry->pointer = sources->files.items[sources->files.count++] = source;
}

static SkSource *find_known(const SkSources *sources, const char *path) {
  SkSource *source = sk_map_pointer(&sources->by_path, key_of(sources, path));
  if (source || !sources->tap.respell) return source;
  char ours[SK_MAX_PATH], theirs[SK_MAX_PATH];
  sources->tap.respell(ours, path);
  SK_EACH (SkSource *, other, sources->files) {
    if (!(*other)->supplied || strcmp(sk_path_name((*other)->path), sk_path_name(path)) != 0) continue;
    sources->tap.respell(theirs, (*other)->path);
    if (strcmp(ours, theirs) == 0) return *other;
  }
  return NULL;
}

static SkSource *look_up_resolved(SkSources *sources, const char *path, bool afresh) {
  SkSource *source = find_known(sources, path);
  if (source && !afresh) return source;
  if (!source) source = add(sources, path);
  if (source) read_again(sources, source);
  return source;
}

static bool is_link(void *sources, const char *folder) {
  char path[SK_MAX_PATH];
  const SkSource *sign = sk_path_join(path, folder, SK_LINK_SIGN) ? look_up_resolved(sources, path, false) : NULL;
  return sign && sign->exists;
}

SkLinks sk_sources_links(SkSources *sources) { return (SkLinks){sources, is_link}; }

static SkSource *look_up(SkSources *sources, const char *folder, const char *name, bool afresh) {
  char path[SK_MAX_PATH];
  return sk_path_resolve(path, folder, name, sk_sources_links(sources)) ? look_up_resolved(sources, path, afresh)
                                                                        : NULL;
}

SkSource *sk_source(SkSources *sources, const char *path) { return look_up(sources, "", path, false); }

SkSource *sk_source_needed(SkSources *sources, const char *path, SkError *error) {
  SkSource *source = sk_source(sources, path);
  if (source && source->exists) return source;
  if (sources->memory->failed) {
    sk_fail_memory(error);
  } else if (!source) {
    sk_fail(error, SKULK_LIMIT, "cannot read '%.200s': the path is too long, or too many files are in use", path);
  } else if (source->trouble) {
    sk_fail_at(error, SKULK_IO_ERROR, source->path, 0, "%s", sk_source_trouble(source));
  } else {
    sk_fail_at(error, SKULK_NOT_FOUND, source->path, 0, "there is no such file");
  }
  return NULL;
}

bool sk_source_supply(SkSources *sources, const char *given_path, const char *text, size_t size) {
  char path[SK_MAX_PATH];
  if (!sk_path_resolve(path, "", given_path, sk_sources_links(sources))) return false;
  SkSource *source = sk_map_pointer(&sources->by_path, key_of(sources, path));
  if (!source) source = add(sources, path);
  if (!source) return false;
  source->supplied = text != NULL;
  source->stamp = 0;
  if (text) {
    take(sources, source, text, size);
  } else {
    source->exists = false;
    read_again(sources, source);
  }
  return !sources->memory->failed;
}

SkSource *sk_source_search(SkSources *sources, const char *first_folder, const char *name, const SkSource *except,
                           bool afresh) {
  SkSource *source = sk_map_pointer(&sources->by_path, key_of(sources, name));
  if (source && source->supplied && source != except) return source;
  for (size_t place = first_folder ? 0 : 1; place <= sources->folders.count + 1; place++) {
    const char *folder = place == 0                        ? first_folder
                         : place <= sources->folders.count ? sources->folders.items[place - 1]
                                                           : SK_BUNDLED_FOLDER;
    source = look_up(sources, folder, name, afresh);
    if (source && (source->exists || source->trouble) && source != except) return source;
  }
  return NULL;
}

typedef struct Listing {
  SkSuggestion *suggestion;
  char *room;
} Listing;

static void offer_script(void *user, const char *file) {
  const Listing *listing = user;
  if (!file || strlen(file) >= SK_MAX_PATH || !sk_path_ends_with(file, ".lua") || strchr(file, '/')) return;
  char name[SK_MAX_PATH];
  (void)snprintf(name, sizeof name, "%.*s", (int)(strlen(file) - strlen(".lua")), file);
  if (strcmp(name, listing->suggestion->wrong) != 0) sk_suggestion_offer(listing->suggestion, name);
  if (listing->suggestion->best == name) listing->suggestion->best = memcpy(listing->room, name, strlen(name) + 1);
}

void sk_sources_suggest(SkSources *sources, const char *first_folder, SkSuggestion *suggestion,
                        char room[SK_MAX_PATH]) {
  if (sources->tap.user) {
    sources->tap.list(sources->tap.user, first_folder, suggestion, room);
  } else {
    sk_sources_list(sources, first_folder, suggestion, room);
  }
}

void sk_sources_list(SkSources *sources, const char *first_folder, SkSuggestion *suggestion, char room[SK_MAX_PATH]) {
  Listing listing = {suggestion, room};
  for (const SkBundledFile *file = sk_bundled_files; file->name; file++) offer_script(&listing, file->name);
  SK_EACH (SkSource *, source, sources->files) {
    if ((*source)->supplied) offer_script(&listing, (*source)->path);
  }
  if (first_folder) list_folder(sources, first_folder, offer_script, &listing);
  if (sources->tap.elsewhere) return;
  SK_EACH (char *, folder, sources->folders) list_folder(sources, *folder, offer_script, &listing);
}

bool sk_sources_refresh(SkSources *sources) {
  bool changed = false;
  SK_EACH (SkSource *, source, sources->files) changed |= read_again(sources, *source);
  return changed;
}

static uint64_t stamp_of(const SkSources *sources, const char *path) {
  const skulk_options *options = sources->options;
  if (sources->tap.elsewhere) return 0;
  if (options->file_stamp) return options->file_stamp(options->user, path);
  return options->read_file ? 0 : sk_os_stamp(path);
}

static bool poll(SkSources *sources, SkSource *source, double now, void (*missing)(void *, const char *), void *user) {
  if (source->supplied || is_bundled(source->path) || asks_for_project(source->path) || asks_for_link(source->path))
    return false;
  uint64_t stamp = stamp_of(sources, source->path);
  if (stamp && stamp == source->stamp) return false;
  SkError error;
  const SkBuffer *contents = &sources->scratch;
  bool found = fetch(sources, source->path, &error);
  if (found ? holds(source, contents->items, contents->count) : !source->exists) {
    source->stamp = stamp;
    source->sighted = 0;
    source->missed = false;
    return false;
  }
  uint64_t sighted = found ? sk_hash_bytes(0, contents->items, contents->count) | 2 : 1;
  if (sighted != source->sighted) source->sighted_at = now;
  source->sighted = sighted;
  if (now - source->sighted_at < (found && contents->count ? SETTLE_SECONDS : SUSPICIOUS_SETTLE_SECONDS)) return false;
  if (found) return tell_tap(sources, source, take(sources, source, contents->items, contents->count));
  if (sources->options->file_stamp) source->stamp = stamp;
  if (!source->missed) missing(user, source->path);
  source->missed = true;
  return false;
}

bool sk_sources_poll(SkSources *sources, double now, void (*missing)(void *user, const char *path), void *user) {
  bool changed = false;
  SK_EACH (SkSource *, source, sources->files) changed |= poll(sources, *source, now, missing, user);
  return changed;
}

void sk_sources_free(SkSources *sources) {
  SK_EACH (SkSource *, entry, sources->files) {
    SkSource *source = *entry;
    sk_text_free(sources->memory, source->path);
    sk_text_free(sources->memory, source->trouble);
    sk_buffer_free(&source->text);
    sk_mem_free(sources->memory, source, sizeof *source);
  }
  SK_EACH (char *, folder, sources->folders) sk_text_free(sources->memory, *folder);
  SK_RELEASE(sources->memory, sources->files);
  SK_RELEASE(sources->memory, sources->folders);
  sk_map_free(sources->memory, &sources->by_path);
  sk_mem_free(sources->memory, sources->scratch.items, sources->scratch.capacity);
}
