#include "cli/commands/test/files.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/commands/test/journal.h"
#include "cli/common/disk.h"
#include "os/folders.h"

typedef struct CliWrittenFile {
  const char *name;
  skulk_value text;
  struct CliWrittenFile *older;
} CliWrittenFile;

void cli_files_write(CliFiles *files, const char *name, const skulk_value *text) {
  CliWrittenFile *file = cli_list_keep(&files->owned, cli_resize(NULL, 1, sizeof *file));
  file->name = cli_list_keep(&files->owned, cli_format("%s", name));
  file->text = cli_copy_value(&files->owned, text);
  file->older = files->newest;
  files->newest = file;
}

/* Whether `path` is `name` in some folder. */
static bool has_name(const char *path, const char *name) {
  if (!cli_ends_with(path, name)) return false;
  size_t start = strlen(path) - strlen(name);
  return start == 0 || path[start - 1] == '/';
}

/* The library may spell the test's folder in its own way, so the folders are compared on the disk. */
static bool is_beside_test(const CliFiles *files, const char *path, const char *name) {
  if (!has_name(path, name)) return false;
  char *folder = cli_format("%.*s.", (int)(strlen(path) - strlen(name)), path);
  char *ours = cli_format("%s.", files->folder);
  bool same = sk_os_same_file(folder, ours);
  free(folder);
  free(ours);
  return same;
}

/* A module cannot change the world as it loads, so a scene is handed over as a function, on the same lines. */
static void wrap_scene(CliFiles *files, const void **data, size_t *size) {
  size_t mark = sk_utf8_mark(*data, *size), length = *size - mark;
  const char *text = (const char *)*data + mark;
  SkOsMemoryStream wrapped;
  FILE *out = cli_open_text(&wrapped);
  fprintf(out, "return function(...) %s", length && text[0] == '#' ? "--" : "");
  fwrite(text, 1, length, out);
  fputs("\nend", out);
  free(files->last_read);
  *data = files->last_read = cli_close_text(&wrapped);
  *size = wrapped.size;
}

static const CliWrittenFile *last_written(const CliFiles *files, const char *path) {
  const CliWrittenFile *file = files->newest;
  while (file && !is_beside_test(files, path, file->name)) file = file->older;
  return file;
}

bool cli_files_made_up(const CliFiles *files, const char *path) {
  return last_written(files, path) && !sk_os_exists(path);
}

bool cli_files_read(CliFiles *files, const char *path, const void **data, size_t *size) {
  const CliWrittenFile *file = last_written(files, path);
  if (file) {
    *data = skulk_to_string(&file->text, NULL);
    *size = file->text.length;
  } else if (cli_ends_with(path, "*.tiled-project")) {
    free(files->last_read);
    *data = files->last_read = cli_first_match(path);
    *size = *data ? strlen(*data) : 0;
  } else {
    free(files->last_read);
    *data = files->last_read = cli_read_file(path, size);
  }
  if (!*data) return false;
  for (size_t i = 0; i < files->scenes.count; i++) {
    if (!has_name(path, files->scenes.items[i])) continue;
    wrap_scene(files, data, size);
    break;
  }
  return true;
}

void cli_files_free(CliFiles *files) {
  cli_list_free(&files->scenes);
  cli_list_free(&files->owned);
  free(files->last_read);
  *files = (CliFiles){0};
}
