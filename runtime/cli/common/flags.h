/* A command's flags, parsed and explained from one list.
 *
 *   CliParser parser = {.operands = "SCENE", .about = "Runs a scene.", .least = 1, .most = 1};
 *   cli_flag(&parser, (CliFlag){"ticks", "N", "how long", .integer = &ticks, .max = INT64_MAX});
 *   if (!cli_parse(&parser, argc, argv)) return parser.status;
 *   ... parser.args[0] ...
 */
#ifndef SK_CLI_COMMON_FLAGS_H
#define SK_CLI_COMMON_FLAGS_H

#include "cli/common/text.h"

/* Set one target. It keeps what it holds unless the flag is given; of a flag given twice the last counts. */
typedef struct CliFlag {
  const char *name;  /* without its dashes */
  const char *value; /* what the help calls the value, such as "FILE"; null for `on` */
  const char *help;

  bool *on;
  const char **text;
  CliList *list;    /* every use is added; the caller frees it, also when parsing fails */
  int64_t *integer; /* from `min` to `max` */
  uint64_t *seed;   /* any 64 bits */
  double *number;   /* from `min` to `max` */
  int *choice;      /* an index into `value`, which is written "one|two|three" */
  int64_t min, max;
} CliFlag;

enum { CLI_MAX_FLAGS = 40, CLI_ANY_NUMBER = 1 << 30 };

typedef struct CliParser {
  const char *operands; /* as the help shows them, such as "FILE..." */
  const char *about;
  int least, most; /* how many operands */

  char **args; /* the operands that were given */
  int arg_count;
  int status; /* what to exit with when cli_parse() returns false */

  CliFlag flags[CLI_MAX_FLAGS];
  size_t flag_count;
} CliParser;

/* Adds a flag, or replaces the one of that name. */
void cli_flag(CliParser *parser, CliFlag flag);

/* Takes `--flag value` and `--flag=value` anywhere before a `--`. It reorders `argv`, whose first is the command's
 * name. False if the command should end: it has printed the help, or what was wrong. */
bool cli_parse(CliParser *parser, int argc, char **argv);

/* Each takes the whole of `text` or nothing: no spaces, no tail, no overflow, no NaN or infinity. */
bool cli_to_integer(const char *text, int64_t *integer);
bool cli_to_unsigned(const char *text, uint64_t *integer);
bool cli_to_number(const char *text, double *number);

#endif
