#include "base/path.h"

#include <stdio.h>

static bool is_separator(char c) { return c == '/' || c == '\\'; }

bool sk_path_is_absolute(const char *path) {
  return is_separator(path[0]) || (path[0] && path[1] == ':' && is_separator(path[2]));
}

/* Only Windows has these, but its recordings are played everywhere. */
static bool is_on_a_share(const char *path) {
  return is_separator(path[0]) && is_separator(path[1]) && path[2] && !is_separator(path[2]);
}

size_t sk_path_root_length(const char *path) {
  if (!is_on_a_share(path)) return is_separator(path[0]) ? 1 : sk_path_is_absolute(path) ? 3 : 0;
  size_t length = 2;
  for (int part = 0; part < 2 && path[length]; part++) {
    length += strcspn(path + length, "/\\");
    length += path[length] != 0;
  }
  return length;
}

static bool is_drive(const char *folder) { return folder[0] && folder[1] == ':' && !folder[2]; }

static bool may_fold(const char *folder, const SkLinks *links) {
  const char *last = sk_path_name(folder);
  return links && last[0] && !is_drive(folder) && strcmp(last, "..") != 0 &&
         !(links->is_link && links->is_link(links->user, folder));
}

static bool append_parts(char *out, size_t *length, const char *path, const SkLinks *links) {
  while (*path) {
    size_t size = strcspn(path, "/\\");
    out[*length] = 0;
    const char *last = sk_path_name(out);
    bool up = size == 2 && path[0] == '.' && path[1] == '.';
    bool at_root = (*length == 1 && out[0] == '/') || is_drive(out);
    if (up && may_fold(out, links)) {
      *length = (size_t)(last - out);
      if (*length > 1) --*length;
    } else if (up ? !at_root : size > 1 || (size == 1 && path[0] != '.')) {
      if (*length + size + 2 > SK_MAX_PATH) return false;
      if (last[0]) out[(*length)++] = '/';
      memcpy(out + *length, path, size);
      *length += size;
    }
    path += size + (path[size] != 0);
  }
  return true;
}

/* With null `links` nothing is folded. */
static bool join(char out[SK_MAX_PATH], const char *folder, const char *path, const SkLinks *links) {
  char joined[SK_MAX_PATH] = "";
  if (sk_path_is_absolute(path)) folder = "";
  size_t length = 0;
  if (is_separator(folder[0] ? folder[0] : path[0])) joined[length++] = '/';
  if (is_on_a_share(folder[0] ? folder : path)) joined[length++] = '/';
  if (!append_parts(joined, &length, folder, links) || !append_parts(joined, &length, path, links)) return false;
  joined[length] = 0;
  memcpy(out, joined, length + 1);
  return true;
}

bool sk_path_join(char out[SK_MAX_PATH], const char *folder, const char *path) { return join(out, folder, path, NULL); }

bool sk_path_resolve(char out[SK_MAX_PATH], const char *folder, const char *path, SkLinks links) {
  return join(out, folder, path, &links);
}

const char *sk_path_name(const char *path) {
  const char *name = path;
  for (; *path; path++) {
    if (is_separator(*path)) name = path + 1;
  }
  return name;
}

void sk_path_folder(char out[SK_MAX_PATH], const char *path) {
  size_t length = (size_t)(sk_path_name(path) - path);
  (void)snprintf(out, SK_MAX_PATH, "%.*s", (int)(length > 1 ? length - 1 : length), path);
}

bool sk_path_ends_with(const char *path, const char *ending) {
  size_t length = strlen(path), tail = strlen(ending);
  return length >= tail && strcmp(path + length - tail, ending) == 0;
}
