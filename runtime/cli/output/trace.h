/* The trace: one JSON object a line for everything that happens. docs/command.md lists the records. */
#ifndef SK_CLI_OUTPUT_TRACE_H
#define SK_CLI_OUTPUT_TRACE_H

#include "cli/output/json.h"

/* All zeros is a trace that nobody asked for: every call but cli_trace_record() accepts it and does nothing. */
typedef struct CliTrace {
  CliJson json;
  const char *path;
  bool failed;
} CliTrace;

/* `path` is "-" for standard output, or null for no trace. It empties the file, so call it once the input has loaded.
 * Here and below, false means that a message has been printed. */
bool cli_trace_open(CliTrace *trace, const char *path);
/* Whether all has been written so far. With `flush`, it hands what is buffered to the system first. */
bool cli_trace_check(CliTrace *trace, bool flush);
bool cli_trace_close(CliTrace *trace);

void cli_trace_event(CliTrace *trace, const skulk_event *event);
/* A `pose` for each body, then the `hash`. */
void cli_trace_poses(CliTrace *trace, skulk_world *world);

/* Begins a record of your own; `actor` may be 0 and `name` null. End it with cli_json_close(json, '}'). */
void cli_trace_record(CliJson *json, int64_t tick, const char *kind, skulk_actor actor, const char *name);
/* Adds the fields of a `pose` record to an open object. */
void cli_trace_pose_fields(CliJson *json, const skulk_pose *pose, const skulk_display *display);

#endif
