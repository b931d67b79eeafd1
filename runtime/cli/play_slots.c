/* Where a game's save slots are kept. */
#define _XOPEN_SOURCE 700 /* for realpath() */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "play.h"

/* The user's own copy of a folder that is not theirs to write in, such as an installed game's; or null. */
static char *own_copy_of(const char *folder) {
  const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
  bool has_data = data && data[0] == '/';
  char *whole = access(folder, W_OK) != 0 && (has_data || home) ? realpath(folder, NULL) : NULL;
  char *copy =
      whole ? cli_format("%s%s/skulk/saves%s", has_data ? data : home, has_data ? "" : "/.local/share", whole) : NULL;
  free(whole);
  return copy;
}

char *cli_player_slot_path(const char *scene, const char *slot) {
  const char *slash = strrchr(scene, '/'), *name = slash ? slash + 1 : scene, *dot = strrchr(name, '.');
  char *folder = cli_format("%.*s", (int)(name - scene), scene), *copy = own_copy_of(slash ? folder : ".");
  int stem = (int)(dot ? (size_t)(dot - name) : strlen(name));
  char *path = cli_format("%s%s%.*s.%s.sav", copy ? copy : folder, copy ? "/" : "", stem, name, slot);
  free(folder);
  free(copy);
  return path;
}
