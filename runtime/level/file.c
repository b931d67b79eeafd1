/* Finds, decodes and parses each file of a map, once. */
#include "base/path.h"
#include "base/text.h"
#include "level/loader.h"

static void put_utf8(SkBuffer *out, uint32_t code) {
  static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
  int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  sk_put_u8(out, (uint8_t)(leads[tail] | code >> (6 * tail)));
  while (tail-- > 0) sk_put_u8(out, (uint8_t)(0x80 | (code >> (6 * tail) & 0x3f)));
}

/* Windows tools save UTF-16. A lone surrogate is passed on, for the parser to refuse with its line. */
static void from_utf16(SkBuffer *out, const uint8_t *bytes, size_t size) {
  size_t high = bytes[0] == 0xff;
  for (size_t at = 2; at + 1 < size; at += 2) {
    uint32_t code = (uint32_t)bytes[at + high] << 8 | bytes[at + 1 - high];
    if (code >> 10 == 0x36 && at + 3 < size && bytes[at + 2 + high] >> 2 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10 | (bytes[at + high] & 3U) << 8 | bytes[at + 1 - high]);
    }
    put_utf8(out, code);
  }
}

static bool is_ldtk(const SkMapFile *file, const char *what) {
  return sk_equal(what, "level") || sk_path_ends_with(file->path, ".ldtk");
}

static const char *editor_of(const SkMapFile *file, const char *what) {
  return is_ldtk(file, what) ? "an LDtk" : "a Tiled";
}

static SkNode *parse_utf8(SkLoader *loader, const SkMapFile *file, const char *text, size_t size, const char *what) {
  int line = 1;
  for (size_t mark; (mark = sk_utf8_mark(text, size)); size -= mark) text += mark;
  for (; size > 0 && sk_is_blank(*text); text++, size--) line += *text == '\n';
  if (size == 0) {
    sk_loader_fail_in(loader, file, 0, "the file is empty");
  } else if (*text == '<') {
    return sk_xml_parse(loader, file, text, size, line);
  } else if (*text == '{' || *text == '[') {
    return sk_json_parse(loader, file, text, size, line, what);
  } else {
    sk_loader_fail_in(loader, file, 0, "this is not %s %s: it is neither XML nor JSON", editor_of(file, what), what);
  }
  return NULL;
}

static SkNode *parse(SkLoader *loader, const SkMapFile *file, const uint8_t *bytes, size_t size, const char *what) {
  if (size > SK_LEVEL_MAX_FILE_BYTES) {
    sk_loader_fail_in(loader, file, 0, "the file is larger than %d MB; %s", SK_LEVEL_MAX_FILE_BYTES >> 20,
                      is_ldtk(file, what) ? "in LDtk, save levels to separate files, or minify the JSON"
                                          : "in Tiled, choose a compressed tile layer format");
    return NULL;
  }
  if (size < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0)) {
    return parse_utf8(loader, file, (const char *)bytes, size, what);
  }
  SkBuffer text = {.memory = loader->level->memory};
  from_utf16(&text, bytes, size);
  SkNode *root = parse_utf8(loader, file, (const char *)text.items, text.count, what);
  sk_buffer_free(&text);
  return root;
}

static bool is_link_from_map(void *user, const char *from_map) {
  const SkLevelRequest *request = user;
  SkLinks links = request->files.links;
  char path[SK_MAX_PATH];
  sk_path_folder(path, request->path);
  return links.is_link && sk_path_resolve(path, path, from_map, links) && links.is_link(links.user, path);
}

static bool resolve(SkLoader *loader, const SkNode *from, const char *name, char *from_map, char *path) {
  SkLevelRequest request = *loader->request;
  sk_path_folder(path, request.path);
  if (sk_path_resolve(from_map, from ? from->file->folder : "", name, (SkLinks){&request, is_link_from_map}) &&
      sk_path_resolve(path, path, from_map, request.files.links))
    return true;
  SkMapFile map = {.path = loader->request->path};
  return sk_loader_fail_in(loader, from ? from->file : &map, from ? from->line : 0,
                           "the path \"%.60s...\" is longer than %d bytes", name, SK_MAX_PATH - 2);
}

const char *sk_loader_path_from_map(SkLoader *loader, const SkNode *from, const char *name) {
  char from_map[SK_MAX_PATH], path[SK_MAX_PATH];
  return resolve(loader, from, name, from_map, path) ? sk_loader_keep(loader, from_map) : "";
}

const char *sk_loader_path(SkLoader *loader, const SkNode *from, const char *name) {
  char from_map[SK_MAX_PATH], path[SK_MAX_PATH];
  return resolve(loader, from, name, from_map, path) ? sk_loader_keep(loader, path) : "";
}

static void fail_to_read(SkLoader *loader, const SkNode *from, const char *path, const char *what) {
  SkError *error = loader->error;
  loader->failed = true;
  if (error->status != SKULK_NOT_FOUND) return;
  if (from) {
    sk_fail_at(error, SKULK_NOT_FOUND, from->file->path, from->line, "the %s %s is missing", what, path);
  } else {
    sk_fail_at(error, SKULK_NOT_FOUND, path, 0, "there is no such %s", what);
  }
}

static SkMapFile *read_file(SkLoader *loader, const SkNode *from, const char *path, const char *from_map,
                            const char *what) {
  const SkLevelFiles *files = &loader->request->files;
  const void *bytes = NULL;
  size_t size = 0;
  if (!files->read(files->user, path, &bytes, &size, loader->error)) {
    fail_to_read(loader, from, path, what);
    return NULL;
  }
  char folder[SK_MAX_PATH];
  sk_path_folder(folder, from_map);
  SkMapFile *file = sk_arena_alloc(&loader->scratch, sizeof *file);
  if (!file) return NULL;
  file->path = sk_loader_keep(loader, path);
  file->folder = sk_loader_keep(loader, folder);
  file->root = parse(loader, file, bytes, size, what);
  return file->root ? file : NULL;
}

SkMapFile *sk_loader_open(SkLoader *loader, const SkNode *from, const char *name, const char *what) {
  char from_map[SK_MAX_PATH], path[SK_MAX_PATH];
  if (!sk_loader_ok(loader) || !resolve(loader, from, name, from_map, path)) return NULL;
  SkKeyed *known = sk_map_put(loader->level->memory, &loader->files, sk_text_key(0, path));
  if (!known) return NULL;
  if (from && loader->files.count > SK_LEVEL_MAX_FILES) {
    sk_loader_fail(loader, from, "a map may use at most %d files", SK_LEVEL_MAX_FILES);
    return NULL;
  }
  if (!known->pointer) known->pointer = read_file(loader, from, path, from_map, what);
  SkMapFile *file = known->pointer;
  if (!file || !sk_loader_ok(loader)) return NULL;
  const char *found = sk_equal(file->root->name, "objecttypes") ? "project" : file->root->name;
  if (sk_equal(found, what)) return file;
  sk_loader_fail_in(loader, file, 0, "this is not %s %s: it says that it is a \"%.40s\"", editor_of(file, what), what,
                    found);
  return NULL;
}
