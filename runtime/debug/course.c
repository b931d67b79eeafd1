/* What the debugger does at each point that the world passes. */
#include "debug/debugger.h"
#include "os/os.h"
#include "world/record/tape.h"

#define ATTEND_SECONDS 0.02
#define PAUSE_PATIENCE 0.25 /* after which the host is taken to be running no ticks */

bool sk_can_go_back(const skulk_debugger *debugger) { return debugger->world->tape && debugger->world->tape->seekable; }

bool sk_is_reliving(const skulk_debugger *debugger) {
  return debugger->course.is_away && debugger->world->tape->playing == SK_PLAYING_EXACTLY;
}

/* A recording's scene was loaded before there was a world to attach to, so that is played again. */
void sk_course_begin(skulk_debugger *debugger) {
  const SkTape *tape = debugger->world->tape;
  SkDebugCourse *course = &debugger->course;
  *course = (SkDebugCourse){.heard = sk_when(debugger->world), .paused_at = INFINITY};
  if (debugger->stops_on_entry) course->pause_reason = "entry";
  if (!tape || !tape->foreign || tape->position || !tape->seekable) return;
  course->mode = SK_LEAVING;
  course->quest = SK_FOR_OPENING;
}

void sk_course_hold(skulk_debugger *debugger) {
  SkDebugCourse *course = &debugger->course;
  course->mode = SK_RUNNING;
  course->pause_reason = NULL;
  if (!sk_is_reliving(debugger)) course->heard = sk_when(debugger->world);
}

void sk_course_attend(skulk_debugger *debugger) {
  SkDebugCourse *course = &debugger->course;
  bool is_held_up = course->is_away || course->has_laboured;
  course->has_laboured = false;
  if (sk_os_seconds() - course->served_at < ATTEND_SECONDS) return;
  sk_serve_requests(debugger, 0);
  if (is_held_up) sk_let_host_idle(debugger);
  course->served_at = sk_os_seconds();
}

static bool ends_recording(const skulk_debugger *debugger, const SkPoint *point) {
  const SkTape *tape = debugger->world->tape;
  return point->kind == SK_POINT_TICK && tape && tape->foreign && tape->playing && tape->position + 1 == tape->length;
}

static void go_forwards(skulk_debugger *debugger, const SkPoint *point) {
  SkDebugCourse *course = &debugger->course;
  SkWhen now = sk_when(debugger->world);
  if (!sk_is_reliving(debugger) || sk_is_before(course->heard, now)) course->heard = now;
  const SkBreakpoint *hit = sk_breakpoint_hit(debugger, point, true);
  if (hit) {
    sk_stop_at(debugger, point, sk_cause_of_hit(hit));
  } else if (course->mode == SK_STEPPING && sk_stride_ends(sk_debugged(debugger), &course->stride, point)) {
    sk_stop_at(debugger, point, (SkStopCause){"step", .strand = course->stride.strand});
  } else if (course->pause_reason && point->kind != SK_POINT_STATE) {
    sk_stop_at(debugger, point, (SkStopCause){.reason = course->pause_reason});
  } else if (ends_recording(debugger, point)) {
    sk_stop_at(debugger, point, (SkStopCause){"pause", .description = "Paused at the end of the recording"});
  }
}

void sk_course_pass(void *user, const SkPoint *point) {
  skulk_debugger *debugger = user;
  SkDebugCourse *course = &debugger->course;
  if (debugger->never_stops || sk_tape_is_seeking(debugger->world)) return;
  debugger->depth++;
  if (course->has_laboured) sk_course_attend(debugger);
  switch (sk_debugger_is_heeded(debugger) ? course->mode : SK_LEAVING) {
    case SK_RUNNING:
    case SK_STEPPING: go_forwards(debugger, point); break;
    case SK_LEAVING: break;
    case SK_SEARCHING: sk_search_pass(debugger, point); break;
    case SK_HEADING:
      if (!sk_is_before(sk_when(debugger->world), course->best.when)) sk_stop_at(debugger, point, course->best.cause);
      break;
  }
  debugger->depth--;
}

/* Each line is heard once, when the world first runs past it in the open. */
bool sk_course_log(void *user, skulk_log_level level, const char *text) {
  skulk_debugger *debugger = user;
  const SkDebugCourse *course = &debugger->course;
  bool is_unseen = course->mode > SK_STEPPING && (course->is_away || sk_debugger_is_heeded(debugger));
  if (is_unseen || (sk_is_reliving(debugger) && sk_is_before(sk_when(debugger->world), course->heard))) return false;
  if (debugger->launched) sk_say_log(debugger, level, text);
  return true;
}

void sk_course_after_tick(void *user) { sk_course_travel(user, true); }

void sk_course_poll(skulk_debugger *debugger) {
  SkDebugCourse *course = &debugger->course;
  skulk_world *world = debugger->world;
  if (!sk_debugger_is_heeded(debugger) || debugger->never_stops) return;
  sk_breakpoints_follow(debugger);
  sk_states_check(debugger, true);
  if (course->pause_reason && course->mode <= SK_STEPPING && sk_os_seconds() - course->paused_at > PAUSE_PATIENCE &&
      !sk_enter(world, SK_CHANGES)) {
    sk_stop_at(debugger, &(SkPoint){.kind = SK_POINT_TICK}, (SkStopCause){.reason = course->pause_reason});
    sk_leave(world, true);
  }
  sk_course_travel(debugger, false);
}
