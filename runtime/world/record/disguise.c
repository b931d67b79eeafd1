#include "world/record/disguise.h"

#include "base/hash.h"
#include "os/os.h"
#include "world/world.h"

enum { MASK_LENGTH = 7 };

typedef struct Mask {
  char text[MASK_LENGTH + 1];
} Mask;

static Mask mask_of(const char *name, size_t length) {
  Mask mask;
  (void)snprintf(mask.text, sizeof mask.text, "#%06x", (unsigned)(sk_mix(sk_hash_bytes(0, name, length)) & 0xffffff));
  return mask;
}

static bool is_mask(const char *part, size_t length) {
  return length == MASK_LENGTH && part[0] == '#' && strspn(part + 1, "0123456789abcdef") == MASK_LENGTH - 1;
}

/* Not the root, a drive, "." or "..". */
static bool is_named(const char *path, const char *part, size_t length) {
  return part != path && !(length <= 2 && strspn(part, ".") == length);
}

static void disguise(char out[SK_MAX_PATH], const char *path, bool is_folder) {
  size_t used = 0;
  const char *part = path, *rest = is_folder ? path + strlen(path) : sk_path_name(path);
  if (!sk_path_is_absolute(path)) rest = path;
  while (part < rest) {
    size_t length = strcspn(part, "/\\");
    Mask mask = mask_of(part, length);
    bool hides = is_named(path, part, length) && !is_mask(part, length);
    if (used + MASK_LENGTH + 1 < SK_MAX_PATH)
      used += (size_t)snprintf(out + used, SK_MAX_PATH - used, "%.*s/", hides ? MASK_LENGTH : (int)length,
                               hides ? mask.text : part);
    part += length + (part[length] != '\0');
  }
  (void)snprintf(out + used, SK_MAX_PATH - used, "%s", rest);
}

void sk_disguise(char out[SK_MAX_PATH], const char *path) { disguise(out, path, false); }

typedef struct Unmasking {
  const char *mask;
  char name[256];
} Unmasking;

static void try_name(void *user, const char *name) {
  Unmasking *unmasking = user;
  if (memcmp(mask_of(name, strlen(name)).text, unmasking->mask, MASK_LENGTH) == 0)
    (void)snprintf(unmasking->name, sizeof unmasking->name, "%s", name);
}

bool sk_undisguise(const SkSources *sources, char out[SK_MAX_PATH], const char *folder, const char *path) {
  if (!sk_path_join(out, folder, path)) return false;
  for (char *part = out; *part && !sources->options->read_file;) {
    size_t length = strcspn(part, "/");
    Unmasking unmasking = {.mask = part};
    char above[SK_MAX_PATH];
    (void)snprintf(above, sizeof above, "%.*s", (int)(part - out), out);
    if (is_mask(part, length)) sk_os_list(above, try_name, &unmasking);
    size_t found = strlen(unmasking.name);
    if (found && strlen(out) - length + found < SK_MAX_PATH) {
      memmove(part + found, part + length, strlen(part + length) + 1);
      memcpy(part, unmasking.name, found);
      length = found;
    }
    part += length + (part[length] != '\0');
  }
  return true;
}

bool sk_entry_has_path(const SkEntry *entry) {
  switch (entry->kind) {
    case SK_ENTRY_FILE:
    case SK_CALL_ADD_PATH:
    case SK_CALL_SET_SOURCE:
    case SK_CALL_LOAD_SCENE:
    case SK_CALL_CHECK:
    case SK_CALL_LOAD_MAP:
    case SK_CALL_DESCRIBE_MAP: return entry->name != NULL;
    default: return false;
  }
}

/* A map's options may name its project. */
static const skulk_value *disguise_project(SkArena *arena, const skulk_value *options) {
  const skulk_value *project = skulk_field(options, "project");
  if (project->type != SKULK_STRING) return options;
  char *path = sk_arena_alloc(arena, SK_MAX_PATH);
  if (!path) return options;
  sk_disguise(path, project->as.string);
  *(skulk_value *)project = skulk_string(path); /* it was unpacked into this arena */
  return options;
}

static void blot_out_folders(uint8_t *bytes, size_t size, const char *path) {
  size_t length = strlen(path), folders = (size_t)(sk_path_name(path) - path);
  for (uint8_t *at = bytes, *end = bytes + size; (at = memchr(at, path[0], (size_t)(end - at))); at++) {
    if ((size_t)(end - at) < length || memcmp(at, path, length) != 0) continue;
    for (size_t i = 0; i < folders; i++) at[i] = at[i] == '/' ? '/' : '#';
  }
}

/* A save names files in the text of its faults. Nothing in it may move, so their folders are written over. */
static const void *disguise_save(const SkSources *sources, SkArena *arena, const uint8_t *save, size_t size) {
  uint8_t *copy = sk_arena_alloc(arena, size);
  if (!copy) return save;
  memcpy(copy, save, size);
  SK_EACH (SkSource *, source, sources->files) {
    if ((*source)->exists && sk_path_is_absolute((*source)->path)) blot_out_folders(copy, size, (*source)->path);
  }
  sk_save_amend_checksum(copy, save, size);
  return copy;
}

void sk_disguise_entries(const SkSources *sources, SkBuffer *out, SkReader entries) {
  SkArena arena = {.memory = out->memory};
  char path[SK_MAX_PATH];
  SkEntry entry;
  for (const uint8_t *start = entries.at; entries.left && sk_entry_get(&entries, &arena, &entry); start = entries.at) {
    if (sk_entry_has_path(&entry)) {
      disguise(path, entry.name, entry.kind == SK_CALL_ADD_PATH);
      if (sk_path_is_absolute(entry.name)) entry.name = path;
      if (entry.value) entry.value = disguise_project(&arena, entry.value);
      sk_entry_put(out, &entry);
    } else if (entry.kind == SK_CALL_LOAD_SAVE && entry.bytes && sources->has_absolute_paths) {
      entry.bytes = disguise_save(sources, &arena, entry.bytes, entry.count);
      sk_entry_put(out, &entry);
    } else {
      sk_put_bytes(out, start, (size_t)(entries.at - start));
    }
    sk_arena_reset(&arena);
  }
  SK_ASSERT(!entries.bad || out->memory->failed);
  sk_arena_free(&arena);
}
