/* Where the world is going, from one stop to the next.
 *
 * A call cannot be left half made. So to go back, the one that is stopped runs to its end unseen. backward.c then plays
 * the recording again to search for the place, and once more to stop there. */
#ifndef SK_DEBUG_STEPPING_H
#define SK_DEBUG_STEPPING_H

#include "debug/stops.h"

/* The lines that a step may end on: its strand's, with no more than `depth` calls open. */
typedef struct SkStride {
  SkStrand strand;
  int depth;
} SkStride;

typedef enum SkCourseMode {
  SK_RUNNING,
  SK_STEPPING,
  SK_LEAVING,   /* the call that was stopped, for the past */
  SK_SEARCHING, /* the past */
  SK_HEADING    /* for what was found */
} SkCourseMode;

typedef enum SkSought { SK_FOR_LINE, SK_FOR_BREAKPOINT, SK_FOR_OPENING } SkSought;

typedef struct SkFind {
  bool found;
  SkWhen when;
  SkStopCause cause;
} SkFind;

typedef struct SkDebugCourse {
  SkCourseMode mode;
  SkStride stride;
  const char *pause_reason; /* to stop at the next point; or null */
  double paused_at, served_at;
  bool has_laboured; /* at a condition, so the editor may be waiting */
  bool is_away;      /* in the past */
  SkWhen heard;      /* the farthest point that has been run to in the open */

  SkSought quest;
  SkWhen origin, limit;
  SkFind best, by_actor, by_anyone;
  bool task_is_unborn, actor_is_unborn; /* at some point of the search */
} SkDebugCourse;

/* course.c. The first three are a world's observer. */
void sk_course_pass(void *user, const SkPoint *point);
bool sk_course_log(void *user, skulk_log_level level, const char *text);
void sk_course_after_tick(void *user);
void sk_course_begin(skulk_debugger *debugger);
void sk_course_poll(skulk_debugger *debugger);
/* At a stop. */
void sk_course_hold(skulk_debugger *debugger);
/* Serves the editor and the host, if it has been a while. */
void sk_course_attend(skulk_debugger *debugger);
bool sk_can_go_back(const skulk_debugger *debugger);
/* Whether what is running now has run before, just so. */
bool sk_is_reliving(const skulk_debugger *debugger);

/* backward.c. The first makes the trip that has been asked for, if any, and returns in the present. */
void sk_course_travel(skulk_debugger *debugger, bool after_tick);
void sk_search_pass(skulk_debugger *debugger, const SkPoint *point);

/* stepping.c */
bool sk_stride_has(const SkStride *stride, const SkPoint *point);
bool sk_stride_ends(const SkScript *script, const SkStride *stride, const SkPoint *point);
void sk_serve_pause(SkEditorRequest *request);
void sk_serve_continue(SkEditorRequest *request);
void sk_serve_next(SkEditorRequest *request);
void sk_serve_step_in(SkEditorRequest *request);
void sk_serve_step_out(SkEditorRequest *request);
void sk_serve_step_back(SkEditorRequest *request);
void sk_serve_reverse_continue(SkEditorRequest *request);

#endif
