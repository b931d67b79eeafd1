#include "cli/session/setup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "os/folders.h"

void cli_setup_load_flags(CliSetup *setup, CliParser *parser) {
  cli_flag(parser, (CliFlag){"path", "DIR", "one more folder to find scripts in (repeatable)", .list = &setup->paths});
  cli_flag(parser,
           (CliFlag){"limit", "NAME=N", "change a limit, such as turn_work (repeatable)", .list = &setup->limits});
}

void cli_setup_flags(CliSetup *setup, CliParser *parser) {
  cli_flag(parser, (CliFlag){"seed", "N", "the seed of every random stream (default 0)", .seed = &setup->options.seed});
  cli_flag(parser, (CliFlag){"tick-rate", "N", "ticks a second (default 60)", .integer = &setup->tick_rate, .min = 1,
                             .max = 1000});
  cli_setup_load_flags(setup, parser);
}

typedef struct Limit {
  const char *name;
  uint64_t *wide;
  uint32_t *narrow;
} Limit;

static bool set_limit(const Limit *limit, const char *text) {
  uint64_t value, most = limit->wide ? INT64_MAX : UINT32_MAX;
  if (!cli_to_unsigned(text, &value) || value < 1 || value > most) {
    return cli_fail("--limit %s takes a whole number from 1 to %" PRIu64 ", not '%s'", limit->name, most, text);
  }
  if (limit->wide) *limit->wide = value;
  if (limit->narrow) *limit->narrow = (uint32_t)value;
  return true;
}

static bool take_limit(skulk_options *options, const char *text) {
  const Limit limits[] = {
      {"turn_work", &options->turn_work, NULL},   {"turn_bytes", &options->turn_bytes, NULL},
      {"scene_work", &options->scene_work, NULL}, {"heap_bytes", &options->heap_bytes, NULL},
      {"max_actors", NULL, &options->max_actors}, {"max_children", NULL, &options->max_children},
      {"max_tasks", NULL, &options->max_tasks},   {"max_timers", NULL, &options->max_timers},
      {"max_events", NULL, &options->max_events}, {"max_bullets", &options->max_bullets, NULL},
  };
  const char *equals = strchr(text, '=');
  if (!equals) return cli_fail("--limit takes NAME=N, such as max_actors=1000, not '%s'", text);
  char *name = cli_format("%.*s", (int)(equals - text), text);
  CliHint hint = {.wrong = name};
  const Limit *found = NULL;
  for (size_t i = 0; i < CLI_COUNT(limits); i++) {
    if (strcmp(name, limits[i].name) == 0) found = &limits[i];
    cli_hint_offer(&hint, limits[i].name);
  }
  if (!found && hint.best) {
    cli_fail("unknown limit '%s'; did you mean '%s'?", name, hint.best);
  } else if (!found) {
    cli_fail("unknown limit '%s'; the limits are:", name);
    for (size_t i = 0; i < CLI_COUNT(limits); i++) fprintf(stderr, "  %s\n", limits[i].name);
  }
  free(name);
  return found && set_limit(found, equals + 1);
}

static bool add_path(skulk_world *world, const char *folder) {
  if (!sk_os_is_folder(folder)) return cli_fail("--path %s: there is no such folder", folder);
  return skulk_add_path(world, folder) == SKULK_OK || cli_fail("--path %s: %s", folder, skulk_error(world));
}

skulk_world *cli_setup_world(const CliSetup *setup) {
  skulk_options options = setup->options;
  options.size = sizeof options;
  if (setup->tick_rate) options.tick_rate = (uint32_t)setup->tick_rate;
  if (!options.log) options.log = cli_log;
  for (size_t i = 0; i < setup->limits.count; i++) {
    if (!take_limit(&options, setup->limits.items[i])) return NULL;
  }
  skulk_world *world;
  skulk_status status = skulk_create(&options, &world);
  if (status != SKULK_OK) {
    cli_fail("cannot make a world: %s", skulk_status_text(status));
    return NULL;
  }
  for (size_t i = 0; i < setup->paths.count; i++) {
    if (add_path(world, setup->paths.items[i])) continue;
    skulk_destroy(world);
    return NULL;
  }
  return world;
}

void cli_setup_look_beside(CliSetup *setup, const char *file) {
  const char *slash = strrchr(file, '/');
  CliList paths = {0};
  cli_list_keep(&paths, cli_format("%.*s.", slash ? (int)(slash + 1 - file) : 0, file));
  for (size_t i = 0; i < setup->paths.count; i++) cli_list_add(&paths, setup->paths.items[i]);
  cli_list_free(&setup->paths);
  setup->paths = paths;
}

void cli_setup_free(CliSetup *setup) {
  cli_list_free(&setup->paths);
  cli_list_free(&setup->limits);
}

void cli_log(void *user, skulk_log_level level, const char *message) {
  (void)user;
  const char *label = "";
  if (level == SKULK_LOG_WARNING) label = "warning: ";
  if (level == SKULK_LOG_ERROR) label = "error: ";
  fprintf(stderr, "%s%s\n", label, message);
}
