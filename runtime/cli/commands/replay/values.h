/* Comparing the plain data of two runs. */
#ifndef SK_CLI_COMMANDS_REPLAY_VALUES_H
#define SK_CLI_COMMANDS_REPLAY_VALUES_H

#include <math.h>
#include <skulk/skulk.h>

static inline bool cli_same_number(double a, double b) { return a == b || (isnan(a) && isnan(b)); }
bool cli_same_value(const skulk_value *a, const skulk_value *b);

typedef struct CliMemDifference {
  char *key;                    /* such as "mem.bag[2].gold", to be freed; null if there is no difference */
  const skulk_value *values[2]; /* nil for an item that only the other side's list has */
} CliMemDifference;

/* The first difference between two mems. A name that only one side has is none, so that a key can be renamed. */
CliMemDifference cli_mem_difference(const skulk_value *a, const skulk_value *b);

#endif
