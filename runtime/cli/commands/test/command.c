/* skulk test: behaviour tests written in Lua. */
#include <string.h>

#include "cli/cli.h"
#include "cli/commands/test/report.h"
#include "cli/common/disk.h"

typedef struct Tests {
  CliSetup setup;
  CliReport report;
  const char *filter;
  bool list, tap, junit, covers;
  CliCoverage coverage;
  size_t matched;
} Tests;

static void run_file(Tests *tests, const char *path) {
  CliSuite suite = {.path = path, .coverage = tests->covers ? &tests->coverage : NULL};
  cli_suite_load(&suite, &tests->setup);
  for (size_t i = 0; i < suite.count; i++) {
    if (!strstr(suite.cases[i].name, tests->filter)) continue;
    tests->matched++;
    if (tests->list) {
      cli_print(stdout, "%s: %s\n", suite.cases[i].place, suite.cases[i].name);
    } else {
      cli_suite_run(&suite, i, &tests->setup);
      cli_report_case(&tests->report, &suite, &suite.cases[i]);
    }
  }
  cli_report_suite(&tests->report, &suite);
  cli_suite_free(&suite);
}

static int run_files(Tests *tests, const CliList *files) {
  skulk_world *probe = cli_setup_world(&tests->setup); /* so that a bad flag is reported once, not for every file */
  if (!probe) return CLI_BAD_INPUT;
  skulk_destroy(probe);

  CliReport *report = &tests->report;
  if (tests->tap) report->format = CLI_FORMAT_TAP;
  if (tests->junit) report->format = CLI_FORMAT_JUNIT;
  if (tests->list) report->format = CLI_FORMAT_TEXT;
  cli_report_begin(report);
  for (size_t i = 0; i < files->count; i++) run_file(tests, files->items[i]);
  cli_report_coverage(report, &tests->coverage);
  if (!tests->list) cli_report_end(report);

  if (!tests->matched && !report->broken) cli_fail("no case has '%s' in its name", tests->filter);
  if (!tests->matched || report->broken) return CLI_BAD_INPUT;
  return report->failed ? CLI_FAILED : CLI_OK;
}

int cli_test(int argc, char **argv) {
  CliParser parser = {
      .operands = "PATH...",
      .about = "Runs test files, and every *" CLI_TEST_ENDING
               " under each folder. A test file looks like this:\n\n"
               "  local t = require \"skulk.test\"\n"
               "  t.case(\"chases a player\", function()\n"
               "    local zombie = world:spawn(\"zombie\", { x = 0, y = 0 })\n"
               "    t.player(60, 0)\n"
               "    t.run(0.5)\n"
               "    t.in_state(zombie, \"chase\")\n"
               "  end)",
      .least = 1,
      .most = CLI_ANY_NUMBER,
  };
  Tests tests = {.filter = ""};
  const CliFlag flags[] = {
      {"filter", "TEXT", "only the cases whose name holds TEXT", .text = &tests.filter},
      {"format", "text|tap|junit", "the form of the report", .choice = &tests.report.format},
      {"tap", NULL, "short for --format tap", .on = &tests.tap},
      {"junit", NULL, "short for --format junit", .on = &tests.junit},
      {"verbose", NULL, "list the cases that pass, too", .on = &tests.report.verbose},
      {"coverage", NULL, "list the states and transitions that no case came to", .on = &tests.covers},
      {"list", NULL, "print the cases without running them", .on = &tests.list},
  };
  for (size_t i = 0; i < CLI_COUNT(flags); i++) cli_flag(&parser, flags[i]);
  cli_setup_flags(&tests.setup, &parser);

  CliList files = {0};
  if (cli_parse(&parser, argc, argv)) {
    bool found = true;
    for (int i = 0; i < parser.arg_count; i++) found &= cli_find_files(parser.args[i], CLI_TEST_ENDING, &files);
    parser.status = found ? run_files(&tests, &files) : CLI_BAD_INPUT;
  }
  cli_list_free(&files);
  cli_coverage_free(&tests.coverage);
  cli_setup_free(&tests.setup);
  return parser.status;
}
