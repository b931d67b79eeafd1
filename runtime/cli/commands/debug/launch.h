/* One run of `skulk debug`, as a launch configuration describes it. */
#ifndef SK_CLI_COMMANDS_DEBUG_LAUNCH_H
#define SK_CLI_COMMANDS_DEBUG_LAUNCH_H

#include "cli/session/session.h"

#ifdef SKULK_HAS_VIEW
#include "cli/commands/play/play.h"
#endif

/* It must not move once it has been read. */
typedef struct CliLaunch {
  CliSession session;
#ifdef SKULK_HAS_VIEW
  CliPlayer player;
#endif
  CliList words; /* which the flags point into */
  const char *program;
  bool headless, is_recording;
} CliLaunch;

/* Turns a configuration into a command line. False, having printed why, if it will not do. */
bool cli_launch_words(const skulk_value *arguments, CliList *words);
/* Close its session and free its `words` whether or not this works. */
bool cli_launch_read(CliLaunch *launch, const CliList *words);

#endif
