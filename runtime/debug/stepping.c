/* The requests that let the world go, and where a step ends. */
#include <limits.h>

#include "debug/debugger.h"
#include "os/os.h"

enum { ANY_DEPTH = INT_MAX - 1 };

static bool is_within_depth(const SkStride *stride, const SkPoint *point) {
  const lua_State *last = stride->strand.task && point->task ? point->task->thread.L : NULL;
  return stride->depth == ANY_DEPTH || sk_count_frames(point->calls, last, stride->depth) <= stride->depth;
}

/* Outside a task, the stack alone says what is inside the step. */
bool sk_stride_has(const SkStride *stride, const SkPoint *point) {
  SkStrand strand = sk_point_strand(point), own = stride->strand;
  bool is_own = own.task ? sk_same_strand(strand, own) : !own.actor || strand.actor == own.actor;
  return point->kind == SK_POINT_LINE && is_own && is_within_depth(stride, point);
}

/* Past a task's end it goes on to the actor's next line, if the tick has one. */
bool sk_stride_ends(const SkScript *script, const SkStride *stride, const SkPoint *point) {
  if (sk_stride_has(stride, point)) return true;
  SkStrand own = stride->strand;
  bool is_actors = point->kind == SK_POINT_LINE && sk_point_strand(point).actor == own.actor;
  if (!own.task) return point->kind == SK_POINT_TICK;
  if (point->kind != SK_POINT_TICK && (!is_actors || !point->task || point->task->head.serial == own.task))
    return false;
  return !sk_strand_task(script, own);
}

static bool take_stride(SkEditorRequest *request, int deeper) {
  skulk_debugger *debugger = request->debugger;
  const SkScript *script = sk_debugged(debugger);
  const SkPoint *point = debugger->halt.point;
  SkStride *stride = &debugger->course.stride;
  if (!sk_request_thread(request, &stride->strand)) return false;
  bool is_stopped = sk_same_strand(stride->strand, sk_point_strand(point));
  const SkTask *task = is_stopped ? point->task : sk_strand_task(script, stride->strand);
  int depth = sk_count_frames(sk_strand_calls(script, point, stride->strand), task ? task->thread.L : NULL, ANY_DEPTH);
  stride->depth = !depth || deeper > 0 ? ANY_DEPTH : depth + deeper;
  return true;
}

static void let_go(SkEditorRequest *request, SkCourseMode mode, json_t *body) {
  request->debugger->course.mode = mode;
  request->debugger->halt.point = NULL;
  sk_respond(request, body);
}

void sk_serve_pause(SkEditorRequest *request) {
  SkDebugCourse *course = &request->debugger->course;
  if (!request->debugger->halt.point && !course->pause_reason) {
    course->pause_reason = "pause";
    course->paused_at = sk_os_seconds();
  }
  sk_respond(request, NULL);
}

void sk_serve_continue(SkEditorRequest *request) {
  let_go(request, SK_RUNNING, json_pack("{sb}", "allThreadsContinued", true));
}

void sk_serve_next(SkEditorRequest *request) {
  if (take_stride(request, 0)) let_go(request, SK_STEPPING, NULL);
}

void sk_serve_step_in(SkEditorRequest *request) {
  if (take_stride(request, 1)) let_go(request, SK_STEPPING, NULL);
}

void sk_serve_step_out(SkEditorRequest *request) {
  if (take_stride(request, -1)) let_go(request, SK_STEPPING, NULL);
}

static void go_back(SkEditorRequest *request, SkSought quest) {
  skulk_debugger *debugger = request->debugger;
  if (!sk_can_go_back(debugger)) {
    sk_refuse(request, "the world has no seekable recording to go back in");
    return;
  }
  debugger->course.quest = quest;
  debugger->course.origin = sk_when(debugger->world);
  let_go(request, SK_LEAVING, NULL);
}

void sk_serve_step_back(SkEditorRequest *request) {
  if (take_stride(request, 0)) go_back(request, SK_FOR_LINE);
}

void sk_serve_reverse_continue(SkEditorRequest *request) { go_back(request, SK_FOR_BREAKPOINT); }
