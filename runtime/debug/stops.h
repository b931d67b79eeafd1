/* Holding the world at a point while the editor looks at it. */
#ifndef SK_DEBUG_STOPS_H
#define SK_DEBUG_STOPS_H

#include "debug/breakpoints.h"

typedef struct SkStopCause {
  const char *reason;      /* the protocol's word */
  const char *description; /* or null */
  json_int_t breakpoint;   /* or 0 */
  SkStrand strand;         /* to show, if the point is no one's */
} SkStopCause;

/* What the editor can open: a scope, a table or an actor. It is read afresh each time, so it holds no Lua value. */
typedef struct SkContainer {
  enum { SK_OF_LOCALS, SK_OF_UPVALUES, SK_OF_WORLD, SK_OF_VALUE } kind;
  SkViewpoint viewpoint;
  const char *code; /* a value's expression */
  int first;        /* the entries before this are left out */
} SkContainer;

typedef struct SkListedValue {
  int container;
  const char *name, *code;
} SkListedValue;

/* All but `has_explained` lasts for one stop. */
typedef struct SkStandstill {
  const SkPoint *point; /* null while the world runs */
  SkStopCause cause;
  SkArena arena;
  SK_ARRAY(SkViewpoint) frames;     /* by id - 1 */
  SK_ARRAY(SkContainer) containers; /* by reference - 1 */
  SK_ARRAY(SkListedValue) listed;
  bool has_explained;
} SkStandstill;

SkStopCause sk_cause_of_hit(const SkBreakpoint *breakpoint);
/* Returns when the editor lets the world go. */
void sk_stop_at(skulk_debugger *debugger, const SkPoint *point, SkStopCause cause);
/* Lets the host draw. */
void sk_let_host_idle(skulk_debugger *debugger);
void sk_serve_exception_info(SkEditorRequest *request);
void sk_halt_free(skulk_debugger *debugger);

#endif
