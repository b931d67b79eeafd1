/* Where the editor has asked to stop. breakpoints.c takes its requests, placing.c finds their lines, and hits.c judges
 * each point by them. */
#ifndef SK_DEBUG_BREAKPOINTS_H
#define SK_DEBUG_BREAKPOINTS_H

#include "debug/channel.h"
#include "world/debug/observer.h"

#define SK_FAULT_FILTER "fault"
#define SK_STATE_FILTER "state"

typedef enum SkHitTest { SK_ANY_HIT, SK_HIT_EQUAL, SK_HIT_AT_LEAST, SK_HIT_AT_MOST, SK_HIT_MULTIPLE } SkHitTest;

typedef struct SkBreakpoint {
  json_t *asked; /* the editor's own description, which holds its texts */
  json_int_t id;
  SkPointKind kind;
  const char *state, *condition, *message; /* or null */
  const char *problem;                     /* why it can never be hit; or null */
  bool is_unknown;                         /* no type has its state yet */
  int line;                                /* in the script that is running; 0 for none */
  int shown_line;                          /* in the editor's file; 0 for none */

  SkHitTest test;
  uint64_t wanted_hits;
  SK_ARRAY(SkWhen) hits; /* kept only for a `test`, so that going back can take some away */
  uint64_t later_hits;   /* those that there was no room for */
  SkWhen logged;
} SkBreakpoint;
typedef SK_ARRAY(SkBreakpoint) SkBreakpointList;

typedef struct SkMarkedFile {
  char *path;
  bool is_served;
  SkBuffer text; /* when its breakpoints were set */
  SkBreakpointList list;
  char *script;       /* the path of the world's source that it is; or null */
  uint64_t placed_in; /* a hash of that source's text */
} SkMarkedFile;

typedef struct SkBreakpoints {
  SK_ARRAY(SkMarkedFile) files;
  SkBreakpointList states, filters;
  json_int_t last_id;
  uint64_t sources_version; /* for which the lines were found; 0 for none */
} SkBreakpoints;

void sk_serve_breakpoints(SkEditorRequest *request);
void sk_serve_state_breakpoints(SkEditorRequest *request);
void sk_serve_filters(SkEditorRequest *request);
/* That it has changed. */
void sk_tell_of_breakpoint(skulk_debugger *debugger, const SkBreakpoint *breakpoint);
void sk_breakpoints_forget_run(skulk_debugger *debugger);
void sk_breakpoints_free(skulk_debugger *debugger);

/* For a file whose breakpoints have just been set. */
void sk_place_anew(skulk_debugger *debugger, SkMarkedFile *file);
/* Follows the scripts that have been read or edited, and tells the editor of each breakpoint that has moved. */
void sk_breakpoints_follow(skulk_debugger *debugger);

/* Brings each state breakpoint's `is_unknown` up to date. Not while a scene loads, when its types are still to come. */
void sk_states_check(skulk_debugger *debugger, bool tells);
void sk_states_explain(const skulk_debugger *debugger, const SkBreakpoint *breakpoint, SkBuffer *text);

/* The first that stops the world here, or null. Going forwards it also counts hits and writes log messages. */
const SkBreakpoint *sk_breakpoint_hit(skulk_debugger *debugger, const SkPoint *point, bool forwards);

#endif
