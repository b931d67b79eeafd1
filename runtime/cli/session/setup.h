/* The flags that say what kind of world to make: --path, --seed, --tick-rate and --limit. */
#ifndef SK_CLI_SESSION_SETUP_H
#define SK_CLI_SESSION_SETUP_H

#include <skulk/skulk.h>

#include "cli/common/flags.h"

/* Start from all zeros. */
typedef struct CliSetup {
  skulk_options options; /* set its callbacks as you like; the log's default is cli_log() */
  int64_t tick_rate;
  CliList paths, limits;
} CliSetup;

/* --path and --limit, for a command that only loads scripts. */
void cli_setup_load_flags(CliSetup *setup, CliParser *parser);
/* Those, with --seed and --tick-rate. */
void cli_setup_flags(CliSetup *setup, CliParser *parser);

/* Puts a file's folder at the front of the script path. */
void cli_setup_look_beside(CliSetup *setup, const char *file);

/* Makes an empty world, as often as you like and on any thread. Null means that a message has been printed. */
skulk_world *cli_setup_world(const CliSetup *setup);
void cli_setup_free(CliSetup *setup);

/* Writes a world's log to standard error. */
void cli_log(void *user, skulk_log_level level, const char *message);

#endif
