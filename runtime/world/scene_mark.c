#include "world/scene_mark.h"

#include <stdio.h>

#include "os/os.h"
#include "script/save/save.h"

static uint64_t hash_of(const char *text) { return sk_hash_bytes(0, text, strlen(text)); }

static bool is_word_byte(uint8_t byte) {
  return byte >= 0x80 || byte == '_' || (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* A phrase is three words in a row. Only the start of a huge map is looked at. */
static void visit_phrases(const SkSource *source, void (*visit)(uint64_t *phrases, uint64_t phrase),
                          uint64_t *phrases) {
  enum { MOST_BYTES = 256 << 10 };
  const uint8_t *text = source->text.items;
  uint64_t words[2] = {0};
  for (size_t at = 0, size = source->text.count < MOST_BYTES ? source->text.count : MOST_BYTES; at < size; at++) {
    size_t first = at;
    while (at < size && is_word_byte(text[at])) at++;
    if (at == first) continue;
    uint64_t word = sk_hash_bytes(0, text + first, at - first);
    visit(phrases, sk_mix(sk_hash_u64(sk_hash_u64(word, words[0]), words[1])) | 1);
    words[1] = words[0];
    words[0] = word;
  }
}

/* The greatest hashes are a fair sample. */
static void sample(uint64_t *phrases, uint64_t phrase) {
  if (phrase <= phrases[SK_MARKED_PHRASES - 1]) return;
  size_t at = 0;
  while (phrases[at] > phrase) at++;
  if (phrases[at] == phrase) return;
  memmove(phrases + at + 1, phrases + at, (SK_MARKED_PHRASES - 1 - at) * sizeof *phrases);
  phrases[at] = phrase;
}

static void strike_out(uint64_t *phrases, uint64_t phrase) {
  for (size_t at = 0; at < SK_MARKED_PHRASES; at++) phrases[at] *= phrases[at] != phrase;
}

static size_t count_phrases(const uint64_t *phrases) {
  size_t count = 0;
  for (size_t at = 0; at < SK_MARKED_PHRASES; at++) count += phrases[at] != 0;
  return count;
}

static bool has_a_third_of(SkSceneMark mark, const SkSource *scene) {
  size_t sampled = count_phrases(mark.phrases);
  visit_phrases(scene, strike_out, mark.phrases);
  return 3 * (sampled - count_phrases(mark.phrases)) >= sampled;
}

/* False for one that the host supplied, which has only the path that it was given. */
static bool find_on_disk(const SkSource *scene, char path[SK_MAX_PATH]) {
  if (!scene->supplied && sk_os_real_path(scene->path, path)) return true;
  (void)snprintf(path, SK_MAX_PATH, "%s", scene->path);
  return false;
}

/* Takes the last part off `folder`, and gives the hash of the one that is then last. */
static uint64_t go_up(char folder[SK_MAX_PATH]) {
  char *slash = strrchr(folder, '/');
  *(slash ? slash : folder) = 0;
  return hash_of(sk_path_name(folder));
}

void sk_scene_mark_put(SkBuffer *bytes, const SkScript *script) {
  const SkSource *scene = script->code.scene.source;
  SkSceneMark mark = {.name = scene ? sk_path_name(scene->path) : ""};
  char folder[SK_MAX_PATH] = "";
  mark.on_disk = scene && find_on_disk(scene, folder);
  if (scene) visit_phrases(scene, sample, mark.phrases);
  sk_put_string(bytes, mark.name);
  sk_put_u8(bytes, mark.on_disk);
  sk_put_u64(bytes, sk_scene_hash(script));
  for (size_t i = 0; i < SK_MARKED_FOLDERS; i++) sk_put_u64(bytes, go_up(folder));
  for (size_t i = 0; i < SK_MARKED_PHRASES; i++) sk_put_u64(bytes, mark.phrases[i]);
}

SkSceneMark sk_scene_mark_get(SkReader *reader) {
  SkSceneMark mark = {.name = sk_get_text(reader, NULL)};
  mark.on_disk = sk_get_u8(reader);
  mark.code = sk_get_u64(reader);
  for (size_t i = 0; i < SK_MARKED_FOLDERS; i++) mark.folders[i] = sk_get_u64(reader);
  for (size_t i = 0; i < SK_MARKED_PHRASES; i++) mark.phrases[i] = sk_get_u64(reader);
  return mark;
}

/* The search for the marked scene in a folder beside one of this scene's. */
typedef struct FolderSearch {
  const char *above, *below; /* this scene's path, on either side of that folder */
  uint64_t folder;
  char *found;
} FolderSearch;

static void try_neighbour(void *user, const char *name) {
  const FolderSearch *search = user;
  char path[SK_MAX_PATH];
  if (hash_of(name) == search->folder &&
      snprintf(path, sizeof path, "%s/%s%s", search->above, name, search->below) < SK_MAX_PATH &&
      sk_os_can_reach(path, NULL)) {
    (void)snprintf(search->found, SK_MAX_PATH, "%s%s", name, search->below);
  }
}

bool sk_scene_mark_fits(const SkSceneMark *mark, const SkScript *script, char other[SK_MAX_PATH]) {
  const SkSource *scene = script->code.scene.source;
  (void)snprintf(other, SK_MAX_PATH, "%s", mark->name);
  if (!scene || !mark->name[0]) return !scene && !mark->name[0];
  if (mark->code == sk_scene_hash(script)) return true;
  if (strcmp(mark->name, sk_path_name(scene->path)) != 0) return false;
  char path[SK_MAX_PATH], folder[SK_MAX_PATH];
  bool on_disk = find_on_disk(scene, path);
  memcpy(folder, path, strlen(path) + 1);
  size_t level = 0;
  while (level < SK_MARKED_FOLDERS && go_up(folder) == mark->folders[level]) level++;
  if (level == SK_MARKED_FOLDERS) return true;
  /* Its folder has another name. Either that has been renamed or moved, or the save is of another such folder. */
  FolderSearch search = {folder, path + strlen(folder), mark->folders[level], other};
  other[0] = 0;
  go_up(folder);
  if (on_disk) sk_os_list(folder[0] ? folder : "/", try_neighbour, &search);
  if (other[0]) return false;
  (void)snprintf(other, SK_MAX_PATH, "another folder's %s", mark->name);
  /* The paths that a host makes up do not move. */
  return (on_disk || mark->on_disk) && (level > 0 || has_a_third_of(*mark, scene));
}
