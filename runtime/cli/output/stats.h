/* How long ticks take, in constant memory, and the `stats` record. */
#ifndef SK_CLI_OUTPUT_STATS_H
#define SK_CLI_OUTPUT_STATS_H

#include <skulk/skulk.h>
#include <stdio.h>

enum { CLI_TIMING_BINS = 2560 };

/* Start from all zeros. */
typedef struct CliTimings {
  uint64_t count;
  double total, longest;
  uint64_t bins[CLI_TIMING_BINS]; /* each is 1% wider than the one before, from a nanosecond up */
} CliTimings;

void cli_timings_add(CliTimings *timings, double seconds);

void cli_write_stats(FILE *out, skulk_world *world, const CliTimings *timings);

#endif
