#include "cli/output/stats.h"

#include <math.h>
#include <skulk/inspect.h>

#include "cli/output/trace.h"

static const double SHORTEST = 1e-9, BIN_RATIO = 1.01;

void cli_timings_add(CliTimings *timings, double seconds) {
  timings->count++;
  timings->total += seconds;
  timings->longest = fmax(timings->longest, seconds);
  double bin = ceil(log(fmax(seconds / SHORTEST, 1)) / log(BIN_RATIO));
  timings->bins[(size_t)fmin(bin, CLI_TIMING_BINS - 1)]++;
}

/* The time that 99 ticks in 100 stay within, at most 1% too high. */
static double percentile_99(const CliTimings *timings) {
  uint64_t slower = 0;
  for (int bin = CLI_TIMING_BINS - 1; bin >= 0; bin--) {
    slower += timings->bins[bin];
    if (slower > timings->count / 100) return fmin(SHORTEST * pow(BIN_RATIO, bin), timings->longest);
  }
  return 0;
}

static void write_milliseconds(CliJson *json, const char *key, double seconds) {
  cli_json_number(json, key, round(seconds * 1e9) / 1e6);
}

void cli_write_stats(FILE *out, skulk_world *world, const CliTimings *timings) {
  skulk_stats stats = {.size = sizeof stats};
  skulk_get_stats(world, &stats);
  skulk_value facts = {0};
  skulk_inspect_world(world, &facts);

  CliJson json = {.out = out};
  cli_trace_record(&json, skulk_tick(world), "stats", 0, NULL);
  cli_json_integer(&json, "actors", (int64_t)stats.actors);
  cli_json_integer(&json, "bullets", (int64_t)stats.bullets);
  write_milliseconds(&json, "ms_per_tick", timings->count ? timings->total / (double)timings->count : 0);
  write_milliseconds(&json, "p99_ms", percentile_99(timings));
  write_milliseconds(&json, "max_ms", timings->longest);
  cli_json_integer(&json, "resumes", (int64_t)stats.resumes);
  cli_json_integer(&json, "faulted", (int64_t)stats.faulted);
  cli_json_integer(&json, "script_bytes", (int64_t)stats.script_bytes);
  cli_json_integer(&json, "path_bytes", (int64_t)stats.path_bytes);
  cli_json_integer(&json, "total_bytes", (int64_t)stats.total_bytes);
  cli_json_value(&json, "entered", skulk_field(&facts, "entered"));
  cli_json_close(&json, '}');
}
