#include "cli/common/kit.h"

#include <stdlib.h>
#include <string.h>

#include "cli/common/disk.h"
#include "os/folders.h"

static const char LAUNCH_FILE[] = ".vscode/launch.json";

void cli_kit_add(CliKit *kit, const CliKitFile *files, const char *from, const char *to) {
  size_t length = strlen(from);
  for (const CliKitFile *file = files; file->name; file++) {
    if (strncmp(file->name, from, length) != 0) continue;
    kit->files = cli_resize(kit->files, kit->count + 1, sizeof *kit->files);
    kit->files[kit->count++] = (CliKitFile){cli_format("%s%s", to, file->name + length), file->bytes, file->size};
  }
}

void cli_kit_add_editor_files(CliKit *kit, const char *folder) {
  /* A project may have its own, for its other programs. The extension needs none. */
  char *launch = cli_format("%s/%s", folder, LAUNCH_FILE);
  if (!sk_os_exists(launch)) cli_kit_add(kit, cli_starter_files, "launch.json", LAUNCH_FILE);
  free(launch);
  cli_kit_add(kit, cli_starter_files, ".luarc.json", ".luarc.json");
  cli_kit_add(kit, cli_annotation_files, "", ".skulk/annotations/");
  cli_kit_add(kit, cli_library_files, "", ".skulk/lib/");
}

static bool is_free(const char *path, const CliKitFile *file) {
  (void)file;
  return !sk_os_exists(path) || cli_fail("%s already exists, so nothing was written; choose another folder", path);
}

static bool create(const char *path, const CliKitFile *file) { return cli_create_file(path, file->bytes, file->size); }

/* Stops at the first file for which `act` fails. */
static bool for_each_file(const CliKit *kit, const char *folder, bool (*act)(const char *path, const CliKitFile *)) {
  bool ok = true;
  for (size_t i = 0; ok && i < kit->count; i++) {
    char *path = cli_format("%s%s%s", folder, cli_ends_with(folder, "/") ? "" : "/", kit->files[i].name);
    ok = act(path, &kit->files[i]);
    free(path);
  }
  return ok;
}

bool cli_kit_write(CliKit *kit, const char *folder) {
  bool ok = *folder ? for_each_file(kit, folder, is_free) && for_each_file(kit, folder, create)
                    : cli_fail("the folder's name is empty");
  for (size_t i = 0; i < kit->count; i++) free((char *)kit->files[i].name);
  free(kit->files);
  *kit = (CliKit){0};
  return ok;
}

const char *cli_quote_for(const char *path) { return strpbrk(path, " \t'()&;") ? "\"" : ""; }
