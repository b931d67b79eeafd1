/* Which states and transitions any of many worlds came to. */
#ifndef SK_CLI_OUTPUT_COVERAGE_H
#define SK_CLI_OUTPUT_COVERAGE_H

#include <skulk/skulk.h>

#include "cli/common/text.h"

/* A state, or a transition out of one. Every string is there, and may be empty. */
typedef struct CliMark {
  char *type, *file; /* two folders may each have a type of one name */
  char *state;       /* empty for the type itself, which is reached once any state is, and for its own `on` */
  char *to, *cause;  /* empty for a state */
  bool reached;
} CliMark;

/* All zeros is empty. It is sorted by the strings above. */
typedef struct CliCoverage {
  CliMark *marks;
  size_t count;
} CliCoverage;

/* Adds what a world has done, which must have had SKULK_TRACK_HISTORY from its start. The types that are defined in
 * a file for which `ignores` is true are left out; it may be null. */
void cli_coverage_add(CliCoverage *coverage, skulk_world *world, bool (*ignores)(void *user, const char *file),
                      void *user);
/* Empties `more`. */
void cli_coverage_merge(CliCoverage *coverage, CliCoverage *more);
void cli_coverage_free(CliCoverage *coverage);

/* Whether it was not reached, and that does not go without saying: as it does in a type that never started, and inside,
 * out of or into a state that was never reached. */
bool cli_coverage_misses(const CliCoverage *coverage, const CliMark *mark);
/* A line, such as "never taken: imp.idle -> flee, on hurt". */
void cli_coverage_write_miss(FILE *out, const CliMark *mark);
/* A line of counts for each type that started. */
void cli_coverage_write_totals(FILE *out, const CliCoverage *coverage);

#endif
