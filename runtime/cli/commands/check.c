/* skulk check: scripts validated without running the game. */
#include <stdlib.h>
#include <string.h>
#ifdef SKULK_HAS_VIEW
#include <skulk/view.h>
#endif

#include "base/path.h"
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

#ifdef SKULK_HAS_VIEW
static void print_bad_look(void *path, skulk_log_level level, const char *message) {
  (void)level;
  cli_print(stderr, "%s: %s\n", (const char *)path, message);
}

static void log_nothing(void *user, skulk_log_level level, const char *message) {
  (void)user, (void)level, (void)message;
}

/* A module that shows looks names its files from its scene's folder, so it is judged with that scene. */
static bool is_part_of_a_scene(skulk_world *world, const char *path) {
  size_t actors = 0;
  skulk_poses(world, NULL, &actors);
  char folder[SK_MAX_PATH], scene[SK_MAX_PATH];
  sk_path_folder(folder, path);
  size_t size;
  char *above = !actors && sk_path_join(scene, folder, "../scene.lua") ? cli_read_file(scene, &size) : NULL;
  bool found = above && strcmp(sk_path_name(path), "scene.lua") != 0;
  free(above);
  return found;
}

/* What is not a scene does not load as one, and has no looks. */
static int check_looks(const CliSetup *setup, const char *path) {
  CliSetup quiet = *setup;
  quiet.options.log = log_nothing;
  skulk_world *world = cli_setup_world(&quiet);
  bool bad = world && skulk_load_scene(world, path) == SKULK_OK && skulk_world_shown(world)->length &&
             !is_part_of_a_scene(world, path) && skulk_view_check(world, print_bad_look, (void *)path) != SKULK_OK;
  skulk_destroy(world);
  return bad ? CLI_FAILED : CLI_OK;
}
#else
static int check_looks(const CliSetup *setup, const char *path) {
  (void)setup, (void)path;
  return CLI_OK;
}
#endif

static int check_file(const CliSetup *setup, skulk_world *world, const char *path) {
  if (cli_ends_with(path, CLI_TEST_ENDING)) return check_test(setup, path);
  skulk_status status = skulk_check(world, path);
  if (status == SKULK_OK) return check_looks(setup, path);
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
          "Loads and validates behaviours, modules, scenes, looks and tests without running the game.\n"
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
