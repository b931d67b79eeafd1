/* What lies behind a skulk_debugger. Each request is served in the file of its subject, and session.c lists them. */
#ifndef SK_DEBUG_DEBUGGER_H
#define SK_DEBUG_DEBUGGER_H

#include <skulk/debug.h>

#include "debug/breakpoints.h"
#include "debug/channel.h"
#include "debug/stepping.h"
#include "debug/stops.h"
#include "debug/variables.h"
#include "world/world.h"

struct skulk_debugger {
  SkMemory memory;
  skulk_debugger_options options;
  SkChannel channel;
  skulk_world *world; /* or null */
  SkObserver observer;
  int depth; /* of its own calls and callbacks */

  /* The session. */
  int first_line, first_column; /* as the editor counts */
  bool uses_uris;
  bool launched, configured, start_due, running, quit_due;
  bool stops_on_entry, never_stops;
  json_t *farewell;                 /* a disconnect request, which is answered once the game has ended */
  char program_folder[SK_MAX_PATH]; /* where a recording's scripts may be */
  SK_ARRAY(char *) served;          /* paths of the scripts that the editor must ask for, by reference - 1 */
  SkMap versions;                   /* see versions.h: buffers, by their hashes */

  SkBreakpoints breakpoints;
  SkDebugCourse course;
  SkStandstill halt;
};

static inline SkScript *sk_debugged(const skulk_debugger *debugger) { return &debugger->world->stage->script; }

/* Whether the editor still wants the world to stop. */
static inline bool sk_debugger_is_heeded(const skulk_debugger *debugger) {
  return debugger->running && !debugger->start_due && !debugger->quit_due && !debugger->channel.closed;
}

/* session.c: serves the requests that have come, or that come in `seconds`. */
void sk_serve_requests(skulk_debugger *debugger, double seconds);
void sk_bid_farewell(skulk_debugger *debugger);

/* threads.c */
json_int_t sk_thread_id(SkStrand strand);
/* These refuse the request if they give false. */
bool sk_request_thread(SkEditorRequest *request, SkStrand *strand);
bool sk_request_frame(SkEditorRequest *request, SkViewpoint *viewpoint);
/* The one that a stop is shown in. */
SkStrand sk_stopped_strand(const skulk_debugger *debugger);
void sk_serve_threads(SkEditorRequest *request);
void sk_serve_stack_trace(SkEditorRequest *request);

#endif
