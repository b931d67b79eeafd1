/* The files that a session will write, checked before any is touched. False means that a message has been printed. */
#ifndef SK_CLI_SESSION_OUTPUTS_H
#define SK_CLI_SESSION_OUTPUTS_H

#include <skulk/skulk.h>

/* Null for each that is not wanted. */
typedef struct CliOutputs {
  const char *trace, *record, *save, *screenshot;
} CliOutputs;

/* Whether each can be written, has a file to itself, and would replace neither `input` nor another kind of file. */
bool cli_outputs_check(const CliOutputs *outputs, const char *input);
/* An older screenshot may have become a picture of a map, which only the world can tell. */
bool cli_outputs_spare_pictures(const CliOutputs *outputs, skulk_world *world);

#endif
