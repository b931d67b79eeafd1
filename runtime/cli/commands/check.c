/* skulk check: scripts validated without running the game. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/commands/test/suite.h"
#include "cli/common/disk.h"

/* An error comes back from skulk_check(), and what a script prints as it loads is no finding. */
static void log_warnings(void *user, skulk_log_level level, const char *message) {
  if (level == SKULK_LOG_WARNING) cli_log(user, level, message);
}

/* Annotations for the editor begin with this, and are never run. */
static bool is_annotations(const char *path) {
  size_t size;
  char *text = cli_read_file(path, &size);
  const char *mark = text ? strstr(text, "---@meta") : NULL;
  bool found = mark && (mark - text <= 3 || mark[-1] == '\n');
  free(text);
  return found;
}

static int check_test(const CliSetup *setup, const char *path) {
  CliSuite suite = {.path = path};
  cli_suite_load(&suite, setup);
  int status = suite.error ? CLI_FAILED : CLI_OK;
  if (suite.error) cli_print(stderr, "%s\n", suite.error);
  cli_suite_free(&suite);
  return status;
}

static int check_file(const CliSetup *setup, skulk_world *world, const char *path) {
  if (cli_ends_with(path, CLI_TEST_ENDING)) return check_test(setup, path);
  skulk_status status = skulk_check(world, path);
  if (status == SKULK_OK) return CLI_OK;
  cli_print(stderr, "%s\n", skulk_error(world));
  return status == SKULK_IO_ERROR || status == SKULK_OUT_OF_MEMORY ? CLI_BAD_INPUT : CLI_FAILED;
}

static int check_paths(const CliSetup *setup, char **paths, int path_count) {
  skulk_world *world = cli_setup_world(setup);
  if (!world) return CLI_BAD_INPUT;
  int worst = CLI_OK;
  CliList files = {0};
  for (int i = 0; i < path_count; i++) {
    if (!cli_find_files(paths[i], ".lua", &files)) worst = CLI_BAD_INPUT;
  }
  size_t checked = 0, failed = 0;
  for (size_t i = 0; i < files.count; i++) {
    if (is_annotations(files.items[i])) continue;
    int status = check_file(setup, world, files.items[i]);
    checked++;
    failed += status != CLI_OK;
    if (status > worst) worst = status;
  }
  if (files.count) printf("Checked %zu file%s: %zu with errors.\n", checked, cli_plural(checked), failed);
  cli_list_free(&files);
  skulk_destroy(world);
  return worst;
}

int cli_check(int argc, char **argv) {
  CliParser parser = {
      .operands = "FILE...",
      .about =
          "Loads and validates behaviours, modules, scenes and tests without running the game.\n"
          "A folder stands for every .lua file under it.",
      .least = 1,
      .most = CLI_ANY_NUMBER,
  };
  CliSetup setup = {.options.log = log_warnings};
  cli_setup_load_flags(&setup, &parser);
  if (cli_parse(&parser, argc, argv)) parser.status = check_paths(&setup, parser.args, parser.arg_count);
  cli_setup_free(&setup);
  return parser.status;
}
