#include "cli/session/outputs.h"

#include <skulk/map.h>

#include "cli/cli.h"
#include "cli/common/text.h"
#include "os/folders.h"
#include "os/outputs.h"

typedef struct Output {
  const char *flag, *path;
  SkFileKind kind;
} Output;

static bool check_one(const Output *output, const char *input) {
  SkError error;
  if (sk_os_same_file(output->path, input)) {
    return cli_fail("the %s would overwrite %s, which this run reads; give --%s another name",
                    sk_file_kind_name(output->kind), output->path, output->flag);
  }
  if (!sk_os_check_output(output->path, output->kind, &error)) return cli_fail("%s", error.message);
  /* Even a new file of such a name would be found in place of a script further down the path. */
  return !cli_ends_with(output->path, ".lua") ||
         cli_fail("%s would be taken for a script; give --%s another name", output->path, output->flag);
}

bool cli_outputs_check(const CliOutputs *outputs, const char *input) {
  if (outputs->record && strcmp(outputs->record, "-") == 0)
    return cli_fail("--record needs a file, and cannot write to standard output");
  const Output all[] = {
      {"record", outputs->record, SK_FILE_RECORDING},
      {"save", outputs->save, SK_FILE_SAVE},
      {"screenshot", outputs->screenshot, SK_FILE_SCREENSHOT},
      {"trace", outputs->trace && strcmp(outputs->trace, "-") != 0 ? outputs->trace : NULL, SK_FILE_TRACE},
  };
  for (size_t i = 0; i < CLI_COUNT(all); i++) {
    for (size_t other = i + 1; all[i].path && other < CLI_COUNT(all); other++) {
      if (all[other].path && sk_os_same_output(all[i].path, all[other].path))
        return cli_fail("--%s and --%s name the same file", all[i].flag, all[other].flag);
    }
    if (all[i].path && !check_one(&all[i], input)) return false;
  }
  return true;
}

typedef struct PictureSearch {
  const char *path;
  CliList seen;
  bool found;
} PictureSearch;

static void compare_picture(void *user, const skulk_tile *tile) {
  PictureSearch *search = user;
  for (size_t i = search->seen.count; i-- > 0;) {
    if (strcmp(search->seen.items[i], tile->image) == 0) return;
  }
  cli_list_add(&search->seen, tile->image);
  search->found |= sk_os_same_file(search->path, tile->image);
}

bool cli_outputs_spare_pictures(const CliOutputs *outputs, skulk_world *world) {
  if (!outputs->screenshot || !sk_os_exists(outputs->screenshot)) return true;
  PictureSearch search = {.path = outputs->screenshot};
  skulk_draw_tiles(world, &(skulk_tile_options){sizeof(skulk_tile_options), &search, .tile = compare_picture});
  cli_list_free(&search.seen);
  return !search.found ||
         cli_fail("the screenshot would overwrite %s, which a map shows; give --screenshot another name", search.path);
}
