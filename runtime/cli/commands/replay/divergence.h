/* Where two runs of the same input first behave differently. */
#ifndef SK_CLI_COMMANDS_REPLAY_DIVERGENCE_H
#define SK_CLI_COMMANDS_REPLAY_DIVERGENCE_H

#include "cli/output/trace.h"

/* Compares the worlds' last events, their poses and their mems. If they differ, it says how on `out` and in the trace.
 */
bool cli_report_divergence(skulk_world *recorded, skulk_world *edited, FILE *out, CliTrace *trace);

#endif
