/* The results of `skulk test` on standard output, as they come. */
#ifndef SK_CLI_COMMANDS_TEST_REPORT_H
#define SK_CLI_COMMANDS_TEST_REPORT_H

#include "cli/commands/test/suite.h"

enum { CLI_FORMAT_TEXT, CLI_FORMAT_TAP, CLI_FORMAT_JUNIT };

/* Set the first two, and zero the rest. */
typedef struct CliReport {
  int format;
  bool verbose;
  size_t passed, failed, skipped, broken; /* the last counts files; the others, cases */
} CliReport;

void cli_report_begin(const CliReport *report);
void cli_report_case(CliReport *report, const CliSuite *suite, const CliCase *result);
/* Call it after a file's cases, also if it did not load. */
void cli_report_suite(CliReport *report, const CliSuite *suite);
/* Before the end. JUnit has no place for it, so there it goes to standard error. */
void cli_report_coverage(const CliReport *report, const CliCoverage *coverage);
void cli_report_end(const CliReport *report);

#endif
