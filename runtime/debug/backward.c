/* Going back: searching the past for the last point that suits, a stretch between keyframes at a time. */
#include "debug/debugger.h"
#include "world/debug/excursion.h"
#include "world/record/tape.h"

/* A task or an actor is known by a number that a new scene uses again, so what was found before its birth is another's.
 */
static void note_births(SkDebugCourse *course, const SkScript *script) {
  if (script->scheduler.last_serial < course->stride.strand.task) {
    course->task_is_unborn = true;
    course->best.found = false;
  }
  if (script->sim->last_id < course->stride.strand.actor) {
    course->actor_is_unborn = true;
    course->best.found = course->by_actor.found = false;
  }
}

void sk_search_pass(skulk_debugger *debugger, const SkPoint *point) {
  SkDebugCourse *course = &debugger->course;
  SkFind here = {true, sk_when(debugger->world), {.reason = "step"}};
  if (!sk_is_before(here.when, course->limit)) return;
  if (course->quest == SK_FOR_BREAKPOINT) {
    const SkBreakpoint *hit = sk_breakpoint_hit(debugger, point, false);
    if (hit) course->best = (SkFind){true, here.when, sk_cause_of_hit(hit)};
    return;
  }
  note_births(course, sk_debugged(debugger));
  if (point->kind != SK_POINT_LINE) return;
  if (sk_stride_has(&course->stride, point)) course->best = here;
  if (sk_point_strand(point).actor == course->stride.strand.actor) course->by_actor = here;
  course->by_anyone = here;
}

static void leap(skulk_debugger *debugger, int64_t position) {
  sk_tape_leap(debugger->world, position);
  debugger->breakpoints.sources_version = 0;
}

static bool is_called_off(const skulk_debugger *debugger) {
  return debugger->course.pause_reason || !sk_debugger_is_heeded(debugger);
}

/* Gives where the stretch began. */
static SkWhen search_stretch(skulk_debugger *debugger, SkExcursion *excursion) {
  SkDebugCourse *course = &debugger->course;
  skulk_world *world = debugger->world;
  leap(debugger, course->limit.position);
  SkWhen start = sk_when(world);
  course->by_actor.found = course->by_anyone.found = false;
  if (course->quest == SK_FOR_LINE) note_births(course, sk_debugged(debugger));
  while (sk_is_before(sk_when(world), course->limit) && !sk_excursion_is_home(world, excursion) &&
         !is_called_off(debugger)) {
    sk_excursion_step(world, excursion);
    sk_course_attend(debugger);
  }
  return start;
}

/* Before a task's first line comes its actor's last, and before an actor's first comes anyone's. */
static SkFind search(skulk_debugger *debugger, SkExcursion *excursion) {
  SkDebugCourse *course = &debugger->course;
  SkFind by_actor = {0}, by_anyone = {0};
  course->mode = SK_SEARCHING;
  course->limit = course->origin;
  course->best.found = course->task_is_unborn = course->actor_is_unborn = false;
  for (;;) {
    SkWhen start = search_stretch(debugger, excursion);
    if (is_called_off(debugger)) return (SkFind){true, course->origin, {.reason = "pause"}};
    if (!by_actor.found) by_actor = course->by_actor;
    if (!by_anyone.found) by_anyone = course->by_anyone;
    if (course->best.found) return course->best;
    if (course->task_is_unborn && by_actor.found) return by_actor;
    if (course->actor_is_unborn && by_anyone.found) return by_anyone;
    if (!start.position || debugger->world->memory.failed)
      return (SkFind){true, start, {"entry", .description = "Paused at the start of the recording"}};
    course->limit = start;
    course->limit.position--;
  }
}

static void set_out(skulk_debugger *debugger, SkExcursion *excursion) {
  SkDebugCourse *course = &debugger->course;
  bool is_opening = course->quest == SK_FOR_OPENING;
  course->best = is_opening ? (SkFind){0} : search(debugger, excursion);
  course->mode = is_opening ? SK_RUNNING : SK_HEADING;
  leap(debugger, course->best.when.position);
}

void sk_course_travel(skulk_debugger *debugger, bool after_tick) {
  SkDebugCourse *course = &debugger->course;
  skulk_world *world = debugger->world;
  if (course->mode != SK_LEAVING || !sk_debugger_is_heeded(debugger) || debugger->never_stops) return;
  if (!sk_can_go_back(debugger)) {
    *course = (SkDebugCourse){.pause_reason = "pause"};
    return;
  }
  debugger->depth++;
  SkExcursion excursion;
  sk_excursion_begin(world, &excursion, after_tick);
  course->is_away = true;
  while (sk_debugger_is_heeded(debugger) && !world->memory.failed) {
    if (course->mode == SK_LEAVING) set_out(debugger, &excursion);
    if (sk_excursion_is_home(world, &excursion)) break;
    sk_excursion_step(world, &excursion);
    sk_course_attend(debugger);
  }
  /* What was found may have been a stop between two calls, which is met again as the next point. */
  if (course->mode == SK_HEADING) course->pause_reason = course->best.cause.reason;
  if (course->mode > SK_STEPPING) course->mode = SK_RUNNING;
  sk_excursion_end(world, &excursion);
  course->is_away = false;
  debugger->breakpoints.sources_version = 0;
  debugger->depth--;
}
