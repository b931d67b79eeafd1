/* skulk new: a working game to start from. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/commands/starter.h"
#include "cli/common/disk.h"
#include "cli/common/flags.h"
#include "os/folders.h"

static const struct {
  const char *folder;
  const CliStarterFile *files;
} PARTS[] = {
    {"", cli_starter_files}, {".skulk/annotations/", cli_annotation_files}, {".skulk/lib/", cli_library_files}};

static bool is_free(const char *path, const CliStarterFile *file) {
  (void)file;
  return !sk_os_exists(path) || cli_fail("%s already exists", path);
}

static bool create(const char *path, const CliStarterFile *file) {
  return cli_create_file(path, file->text, file->size);
}

/* Stops at the first file for which `act` fails. */
static bool for_each_file(const char *prefix, bool (*act)(const char *path, const CliStarterFile *file)) {
  bool ok = true;
  for (size_t part = 0; part < CLI_COUNT(PARTS); part++) {
    for (const CliStarterFile *file = PARTS[part].files; ok && file->name; file++) {
      char *path = cli_format("%s%s%s", prefix, PARTS[part].folder, file->name);
      ok = act(path, file);
      free(path);
    }
  }
  return ok;
}

static bool write_starter(const char *prefix) {
  if (!for_each_file(prefix, is_free)) return cli_fail("nothing was written; choose a new or an empty folder");
  if (!for_each_file(prefix, create)) return false;
  const char *quote = strpbrk(prefix, " \t'()&;") ? "\"" : "";
  cli_print(stdout, "Wrote a starter game. Next:\n\n  cd %s%s%s\n", quote, prefix, quote);
  puts(
      "  skulk play scene.lua    # move with the arrow keys; edit sentry.lua and save while it runs\n"
      "  skulk test .            # runs sentry_test.lua");
  return true;
}

int cli_new(int argc, char **argv) {
  CliParser parser = {
      .operands = "DIR",
      .about =
          "Writes a starter scene, an enemy to edit, a test, and settings for the Lua language server.\n"
          "It never replaces a file.",
      .least = 1,
      .most = 1,
  };
  if (!cli_parse(&parser, argc, argv)) return parser.status;
  const char *folder = parser.args[0];
  char *prefix = cli_format("%s%s", folder, cli_ends_with(folder, "/") ? "" : "/");
  bool ok = *folder ? write_starter(prefix) : cli_fail("the folder's name is empty");
  free(prefix);
  return ok ? CLI_OK : CLI_BAD_INPUT;
}
