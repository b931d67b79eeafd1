/* Scripted input: --input NAME=VALUE[@TICK]. */
#ifndef SK_CLI_SESSION_INPUTS_H
#define SK_CLI_SESSION_INPUTS_H

#include <skulk/skulk.h>

#include "cli/common/text.h"

/* Start from all zeros. */
typedef struct CliInputs {
  CliList texts;          /* as typed */
  struct CliInput *items; /* by tick, then as typed */
  size_t count, next;
  int64_t reached;
} CliInputs;

/* Reads `texts`. Here and below, false means that a message has been printed. */
bool cli_inputs_parse(CliInputs *inputs);
/* Sets what scripts should read in `tick`. If time has gone back, the script of inputs starts again. */
bool cli_inputs_apply(CliInputs *inputs, skulk_world *world, int64_t tick);
bool cli_inputs_have(const CliInputs *inputs, const char *name);
void cli_inputs_free(CliInputs *inputs);

#endif
