/* Which scene to play. */
#include <stdlib.h>

#include "base/path.h"
#include "cli/cli.h"
#include "cli/commands/play/play.h"
#include "os/folders.h"
#include "os/program/location.h"

/* From the command's own folder: in an installed tree; and in a checkout, or the package for Windows. */
static const char *const DEMO_FOLDERS[] = {SKULK_DATA_FROM_BIN "/demos", "../demos"};

static char *find_menu(void) {
  char folder[SK_MAX_PATH], menu[SK_MAX_PATH];
  if (!sk_os_program_path(folder)) return NULL;
  folder[sk_path_name(folder) - folder] = '\0';
  for (size_t i = 0; i < CLI_COUNT(DEMO_FOLDERS); i++) {
    char *path = cli_format("%s%s/menu/scene.lua", folder, DEMO_FOLDERS[i]);
    bool found = sk_os_real_path(path, menu);
    free(path);
    if (found) return cli_format("%s", menu);
  }
  return NULL;
}

char *cli_player_choose_scene(const char *given) {
  if (given && sk_os_is_folder(given)) return cli_format("%s%sscene.lua", given, cli_ends_with(given, "/") ? "" : "/");
  if (given) return cli_format("%s", given);
  if (sk_os_exists("scene.lua")) return cli_format("scene.lua");
  char *menu = find_menu();
  if (!menu) {
    cli_fail(
        "there is no scene.lua here, and the demos are not installed beside this command. Name a scene, or make one "
        "with 'skulk new DIR' or 'skulk copy showcase'.");
  }
  return menu;
}
