/* A progress bar on standard error, drawn only if that is a terminal and the work is taking a while. */
#ifndef SK_CLI_OUTPUT_PROGRESS_H
#define SK_CLI_OUTPUT_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Set `label` and `total`, and zero the rest. */
typedef struct CliProgress {
  const char *label;
  uint64_t total;
  double began, drawn_at;
  bool drawn;
} CliProgress;

void cli_progress_show(CliProgress *progress, uint64_t done);
/* Wipes the bar. */
void cli_progress_end(CliProgress *progress);

#endif
