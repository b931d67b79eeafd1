#include "cli/commands/test/suite.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/commands/test/trial.h"
#include "os/clock.h"
#include "os/folders.h"

void cli_suite_load(CliSuite *suite, const CliSetup *setup) {
  CliTrial trial = {.suite = suite};
  if (cli_trial_open(&trial, setup, setup->options.seed)) cli_trial_run(&trial);
  if (!suite->count) {
    cli_trial_fail(
        &trial, 0,
        cli_format("%s: it has no cases; declare one with t.case(\"name\", function() ... end)", suite->path));
  }
  if (trial.failure) {
    suite->error = cli_list_keep(&suite->owned, cli_format("%s", trial.failure));
    suite->count = 0;
  }
  cli_trial_close(&trial);
}

static char *describe_failure(const CliTrial *trial, uint64_t seed) {
  SkOsMemoryStream text;
  FILE *out = cli_open_text(&text);
  cli_print(out, "%s%s", trial->failure, cli_ends_with(trial->failure, "\n") ? "" : "\n");
  if (trial->world) {
    fprintf(out, "at tick %" PRId64 ", with seed %" PRIu64 "\n", skulk_tick(trial->world), seed);
    cli_journal_write_history(&trial->journal, out, trial->world, trial->culprit);
  }
  return cli_close_text(&text);
}

static uint64_t whole_option(const CliCase *chosen, const char *name, uint64_t otherwise) {
  const skulk_value *value = skulk_field(&chosen->options, name);
  return value->type == SKULK_INTEGER ? (uint64_t)value->as.integer : otherwise;
}

/* The types that a test makes up, and the runner's own, are not what is being tested. */
static bool is_scaffolding(void *user, const char *file) {
  const CliTrial *trial = user;
  return sk_os_same_file(file, trial->suite->path) || cli_ends_with(file, "skulk/test/runner.lua") ||
         cli_files_made_up(&trial->files, file);
}

void cli_suite_run(CliSuite *suite, size_t index, const CliSetup *setup) {
  CliCase *chosen = &suite->cases[index];
  chosen->ran = true;
  chosen->skipped = skulk_to_string(skulk_field(&chosen->options, "skip"), NULL);
  if (chosen->skipped) return;
  double start = sk_os_seconds();
  uint64_t first = whole_option(chosen, "seed", setup->options.seed), count = whole_option(chosen, "seeds", 1);
  for (uint64_t i = 0; i < count && !chosen->failure; i++) {
    CliTrial trial = {.suite = suite, .chosen = chosen};
    if (cli_trial_open(&trial, setup, first + i)) cli_trial_run(&trial);
    if (trial.failure) chosen->failure = cli_list_keep(&suite->owned, describe_failure(&trial, first + i));
    if (suite->coverage && trial.world) cli_coverage_add(suite->coverage, trial.world, is_scaffolding, &trial);
    cli_trial_close(&trial);
  }
  chosen->seconds = sk_os_seconds() - start;
}

void cli_suite_free(CliSuite *suite) {
  free(suite->cases);
  cli_list_free(&suite->owned);
  *suite = (CliSuite){0};
}
