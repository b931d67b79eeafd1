/* Where a game's save slots are kept. */
#include <stdlib.h>
#include <string.h>

#include "cli/commands/play/play.h"
#include "os/program/user.h"

/* The user's own copy of a folder that is not theirs to write in, such as an installed game's; or null. */
static char *own_copy_of(const char *folder) {
  return sk_os_may_write_in(folder) ? NULL : sk_os_user_folder_for("skulk/saves", folder);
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
