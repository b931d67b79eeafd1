#include "cli/common/disk.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "os/os.h"

char *cli_read_file(const char *path, size_t *size) {
  SkMemory heap = {0};
  SkBuffer contents = {.memory = &heap};
  SkError error;
  if (sk_os_read(path, SIZE_MAX / 2, &contents, &error)) {
    *size = contents.count;
    char *text = cli_resize(contents.items, contents.count + 1, 1);
    text[*size] = '\0';
    return text;
  }
  sk_buffer_free(&contents);
  return NULL;
}

static void add_if_visible(void *names, const char *name) {
  if (name[0] != '.') cli_list_add(names, name);
}

static int by_name(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static bool list_visible(const char *folder, CliList *names, SkOsReason *reason) {
  if (!sk_os_try_list(folder, add_if_visible, names, reason)) return false;
  if (names->count) qsort(names->items, names->count, sizeof *names->items, by_name);
  return true;
}

/* The folders that a search is inside, so that a link back to one of them is not followed for ever. */
typedef struct Ancestor {
  const char *path;
  const struct Ancestor *parent;
} Ancestor;

static bool search_folder(const Ancestor *folder, const char *ending, CliList *found) {
  for (const Ancestor *above = folder->parent; above; above = above->parent) {
    if (sk_os_same_file(above->path, folder->path)) return true;
  }
  CliList names = {0};
  SkOsReason reason;
  if (!list_visible(folder->path, &names, &reason)) return cli_fail("%s: %s", folder->path, reason.text);
  bool ok = true;
  for (size_t i = 0; i < names.count; i++) {
    char *path = cli_format("%s%s%s", folder->path, cli_ends_with(folder->path, "/") ? "" : "/", names.items[i]);
    if (sk_os_is_folder(path)) {
      ok = ok && search_folder(&(Ancestor){path, folder}, ending, found);
    } else if (cli_ends_with(path, ending)) {
      cli_list_add(found, path);
    }
    free(path);
  }
  cli_list_free(&names);
  return ok;
}

bool cli_find_files(const char *path, const char *ending, CliList *found) {
  SkOsReason reason;
  if (!sk_os_can_reach(path, &reason)) return cli_fail("%s: %s", path, reason.text);
  if (!sk_os_is_folder(path)) {
    cli_list_add(found, path);
    return true;
  }
  size_t before = found->count;
  if (!search_folder(&(Ancestor){path, NULL}, ending, found)) return false;
  return found->count > before || cli_fail("%s: there is no file named *%s in this folder", path, ending);
}

char *cli_first_match(const char *pattern) {
  const char *star = strrchr(pattern, '*');
  char *folder = cli_format("%.*s.", (int)(star - pattern), pattern), *first = NULL;
  CliList names = {0};
  list_visible(folder, &names, NULL);
  for (size_t i = 0; i < names.count; i++) {
    if (!first && cli_ends_with(names.items[i], star + 1)) first = cli_format("%s", names.items[i]);
  }
  cli_list_free(&names);
  free(folder);
  return first;
}

bool cli_make_folders_above(const char *path) {
  bool ok = true;
  for (const char *slash = strchr(path + sk_path_root_length(path), '/'); ok && slash; slash = strchr(slash + 1, '/')) {
    char *folder = cli_format("%.*s", (int)(slash - path), path);
    SkOsReason reason;
    if (!sk_os_is_folder(folder) && !sk_os_make_folder(folder, &reason)) {
      ok = cli_fail("cannot make the folder %s: %s", folder, reason.text);
    }
    free(folder);
  }
  return ok;
}

bool cli_create_file(const char *path, const char *bytes, size_t size) {
  SkOsReason reason;
  return cli_make_folders_above(path) &&
         (sk_os_create(path, bytes, size, &reason) || cli_fail("cannot write %s: %s", path, reason.text));
}
