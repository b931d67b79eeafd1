#define _XOPEN_SOURCE 700 /* for realpath() */
#include "os/program/user.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool sk_os_may_write_in(const char *folder) { return access(folder, W_OK) == 0; }

char *sk_os_user_folder_for(const char *name, const char *folder) {
  const char *root = getenv("XDG_DATA_HOME"), *below = "/";
  if (!root || root[0] != '/') {
    root = getenv("HOME");
    below = "/.local/share/";
  }
  char *whole = root ? realpath(folder, NULL) : NULL;
  if (!whole) return NULL;
  size_t size = strlen(root) + strlen(below) + strlen(name) + strlen(whole) + 1;
  char *path = malloc(size);
  if (path) (void)snprintf(path, size, "%s%s%s%s", root, below, name, whole);
  free(whole);
  return path;
}
