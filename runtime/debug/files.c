#include "debug/files.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/text.h"
#include "debug/debugger.h"
#include "debug/lines.h"
#include "os/os.h"

#define SCHEME "file://"

static bool has_drive(const char *path) { return isalpha((unsigned char)path[0]) && path[1] == ':'; }

static bool path_of_uri(const char *uri, char path[SK_MAX_PATH]) {
  size_t length = 0;
  if (uri[strlen(SCHEME)] != '/') uri -= strlen("//"); /* it has a server */
  for (const char *at = uri + strlen(SCHEME); *at; at++) {
    if (length == SK_MAX_PATH - 1) return false;
    path[length++] = *at;
    if (*at != '%' || !isxdigit((unsigned char)at[1]) || !isxdigit((unsigned char)at[2])) continue;
    path[length - 1] = (char)strtol((const char[]){at[1], at[2], 0}, NULL, 16);
    at += 2;
  }
  path[length] = '\0';
  if (length > 2 && has_drive(path + 1)) memmove(path, path + 1, length);
  return true;
}

/* Editors on Windows know a file by its backslashes. */
static json_t *editors_path(skulk_debugger *debugger, const char *path) {
  SkBuffer text = {.memory = &debugger->memory};
  bool is_shared = strncmp(path, "//", 2) == 0, is_windows = has_drive(path) || is_shared;
  if (debugger->uses_uris) sk_print(&text, is_shared ? "file:" : is_windows ? SCHEME "/" : SCHEME);
  for (const char *at = path; *at; at++) {
    if (!debugger->uses_uris) {
      sk_put_u8(&text, is_windows && *at == '/' ? '\\' : (uint8_t)*at);
    } else {
      bool is_plain = (*at > 0 && isalnum((unsigned char)*at)) || strchr("/:.-_~", *at);
      sk_print(&text, is_plain ? "%c" : "%%%02X", (unsigned char)*at);
    }
  }
  json_t *json = sk_json_text(debugger, sk_buffer_string(&text));
  sk_buffer_free(&text);
  return json;
}

const SkSource *sk_loaded_source(const skulk_debugger *debugger, const char *path) {
  if (!debugger->world) return NULL;
  SK_EACH (SkSource *, source, debugger->world->sources.files) {
    if ((*source)->exists && strcmp((*source)->path, path) == 0) return *source;
  }
  return NULL;
}

static bool is_from_disk(const skulk_debugger *debugger, const SkSource *source) {
  return !debugger->world->sources.tap.elsewhere && !source->supplied;
}

static bool same_name(const char *a, const char *b) {
  a = sk_path_name(a), b = sk_path_name(b);
  while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) a++, b++;
  return !*a && !*b;
}

/* A recording's scripts, the bundled ones and a host's may lie anywhere, so they are known by their text. */
bool sk_source_is_file(const skulk_debugger *debugger, const SkSource *source, const char *path, const SkBuffer *text) {
  if (!source->exists || !sk_path_ends_with(source->path, ".lua")) return false;
  if (sk_os_same_file(source->path, path)) return true;
  if (!same_name(source->path, path) || (is_from_disk(debugger, source) && sk_os_exists(source->path))) return false;
  return sk_same_lines(&source->text, text);
}

static bool holds_text(skulk_debugger *debugger, const char *path, const SkSource *source) {
  SkBuffer text = {.memory = &debugger->memory};
  SkError error;
  bool same = sk_os_read(path, 2 * source->text.count + 4, &text, &error) && sk_same_lines(&text, &source->text);
  sk_buffer_free(&text);
  return same;
}

/* The editor's own spelling comes first, since it would open another as a second file. */
static bool find_file(skulk_debugger *debugger, const SkSource *source, char found[SK_MAX_PATH]) {
  /* In the past, a file that has been edited since would show the wrong lines. */
  bool is_here = is_from_disk(debugger, source) && sk_os_exists(source->path) &&
                 (!debugger->course.is_away || holds_text(debugger, source->path, source));
  SK_EACH (SkMarkedFile, file, debugger->breakpoints.files) {
    if (!file->is_served && sk_source_is_file(debugger, source, file->path, &file->text) &&
        (is_here || holds_text(debugger, file->path, source)))
      return sk_path_join(found, "", file->path);
  }
  if (is_here)
    return sk_path_is_absolute(source->path) ? sk_path_join(found, "", source->path)
                                             : sk_os_real_path(source->path, found);
  const char *const folders[] = {"", debugger->program_folder};
  char path[SK_MAX_PATH];
  for (const char *rest = source->path; rest; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL) {
    for (size_t i = 0; i < SK_COUNT_OF(folders); i++) {
      if (sk_path_join(path, folders[i], rest) && holds_text(debugger, path, source))
        return sk_os_real_path(path, found);
    }
  }
  return false;
}

static json_int_t reference_of(skulk_debugger *debugger, const char *path) {
  size_t place = 0;
  while (place < debugger->served.count && strcmp(debugger->served.items[place], path) != 0) place++;
  if (place == debugger->served.count && SK_RESERVE(&debugger->memory, debugger->served, place + 1)) {
    char *copy = sk_text_copy(&debugger->memory, path, strlen(path));
    if (copy) debugger->served.items[debugger->served.count++] = copy;
  }
  return (json_int_t)place + 1;
}

json_t *sk_describe_source(skulk_debugger *debugger, const char *path) {
  const SkSource *source = sk_loaded_source(debugger, path);
  char file[SK_MAX_PATH];
  json_t *name = sk_json_text(debugger, sk_path_name(path));
  if (source && find_file(debugger, source, file))
    return json_pack("{so so}", "name", name, "path", editors_path(debugger, file));
  bool is_bundled = strncmp(path, SK_BUNDLED_FOLDER, strlen(SK_BUNDLED_FOLDER)) == 0;
  return json_pack("{so sI ss}", "name", name, "sourceReference", reference_of(debugger, path), "origin",
                   is_bundled ? "bundled with Skulk" : "as the game has it");
}

bool sk_read_source(const skulk_debugger *debugger, const json_t *source, char path[SK_MAX_PATH], bool *is_served) {
  size_t reference = (size_t)sk_count_field(source, "sourceReference");
  const char *given = sk_text_field(source, "path");
  *is_served = reference > 0;
  if (reference)
    return reference <= debugger->served.count && sk_path_join(path, "", debugger->served.items[reference - 1]);
  if (given && strncmp(given, SCHEME, strlen(SCHEME)) == 0) return path_of_uri(given, path);
  return given && sk_path_join(path, "", given);
}

/* The file's own characters, but for those that JSON cannot hold. */
static json_t *content_of(skulk_debugger *debugger, const SkBuffer *bytes) {
  SkBuffer text = {.memory = &debugger->memory};
  for (size_t at = 0; at < bytes->count;) {
    SkCharacter character = sk_utf8_decode((const char *)bytes->items + at, bytes->count - at);
    if (character.valid && character.code) {
      sk_put_bytes(&text, bytes->items + at, character.length);
    } else {
      sk_print(&text, "\xef\xbf\xbd");
    }
    at += character.length;
  }
  json_t *content = json_string(sk_buffer_string(&text));
  sk_buffer_free(&text);
  return content;
}

void sk_serve_source(SkEditorRequest *request) {
  skulk_debugger *debugger = request->debugger;
  char path[SK_MAX_PATH];
  bool is_served = false;
  bool known = sk_read_source(debugger, request->arguments, path, &is_served) ||
               sk_read_source(debugger, json_object_get(request->arguments, "source"), path, &is_served);
  const SkSource *source = known ? sk_loaded_source(debugger, path) : NULL;
  if (source) {
    sk_respond(request, json_pack("{so ss}", "content", content_of(debugger, &source->text), "mimeType", "text/x-lua"));
  } else {
    sk_refuse(request, "the game has no such script");
  }
}

void sk_files_free(skulk_debugger *debugger) {
  SK_EACH (char *, path, debugger->served) sk_text_free(&debugger->memory, *path);
  SK_RELEASE(&debugger->memory, debugger->served);
}
