/* One world in which a test file is loaded: to list its cases, or to run one of them with one seed. */
#ifndef SK_CLI_COMMANDS_TEST_TRIAL_H
#define SK_CLI_COMMANDS_TEST_TRIAL_H

#include "cli/commands/test/files.h"
#include "cli/commands/test/journal.h"
#include "cli/commands/test/suite.h"

/* Faults, or refused reloads, that the case has said it expects. */
typedef struct CliExpectation {
  skulk_event_kind kind;
  const char *part;
  bool met;
  struct CliExpectation *next;
} CliExpectation;

/* A long action that the runner performs in place of a host. */
typedef struct CliAction {
  skulk_action action;
  int64_t due;
} CliAction;

/* Set the first two, and zero the rest. */
typedef struct CliTrial {
  CliSuite *suite;
  const CliCase *chosen; /* null while listing */

  skulk_world *world;
  CliFiles files;
  CliJournal journal;
  CliList owned;
  size_t declared;

  /* What the case has asked for since it last woke. Its calls cannot change the world, so the runner does it after. */
  int64_t sleep;
  bool wrote, finished;
  skulk_entry *inputs;
  size_t input_count;

  CliExpectation *expectations;
  CliAction *actions;
  size_t action_count;

  char *failure; /* the first */
  skulk_actor culprit;
} CliTrial;

/* Makes the world, with the chosen case's options and the functions that the test module calls. */
bool cli_trial_open(CliTrial *trial, const CliSetup *setup, uint64_t seed);
/* Loads the file and runs the chosen case to its end. */
void cli_trial_run(CliTrial *trial);
void cli_trial_close(CliTrial *trial);

/* Takes over `message`. `culprit` may be 0. Returns false. */
bool cli_trial_fail(CliTrial *trial, skulk_actor culprit, char *message);

/* requests.c: registers the functions that the test module calls, and those of the case's `calls` option. */
bool cli_trial_register(CliTrial *trial);

/* options.c: what is wrong with a case's options, to be freed; or null. */
char *cli_check_case_options(const skulk_value *options);

#endif
