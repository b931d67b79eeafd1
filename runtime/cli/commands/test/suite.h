/* A test file, its cases, and how they fared. scripts/lib/skulk/test/runner.lua is the other half. */
#ifndef SK_CLI_COMMANDS_TEST_SUITE_H
#define SK_CLI_COMMANDS_TEST_SUITE_H

#include "cli/output/coverage.h"
#include "cli/session/setup.h"

#define CLI_TEST_ENDING "_test.lua"

typedef struct CliCase {
  const char *name;
  const char *place; /* "file:line" */
  skulk_value options;

  bool ran;
  const char *skipped; /* why, if it was */
  const char *failure; /* whole lines, already harmless, the first of which stands alone; null if it passed */
  double seconds;
} CliCase;

/* Set the first two, and zero the rest. */
typedef struct CliSuite {
  const char *path;
  CliCoverage *coverage; /* that its cases add to; or null */
  const char *error;     /* why it cannot be run at all */
  CliCase *cases;
  size_t count;
  CliList owned;
} CliSuite;

/* Finds the cases, or sets `error`. */
void cli_suite_load(CliSuite *suite, const CliSetup *setup);
/* Runs one case, with each of its seeds. */
void cli_suite_run(CliSuite *suite, size_t index, const CliSetup *setup);
void cli_suite_free(CliSuite *suite);

#endif
