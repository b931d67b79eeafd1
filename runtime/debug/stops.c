#include "debug/debugger.h"

#define IDLE_WAIT 0.004
#define PLAIN_WAIT 0.25

SkStopCause sk_cause_of_hit(const SkBreakpoint *breakpoint) {
  const char *reason = breakpoint->kind == SK_POINT_FAULT  ? "exception"
                       : breakpoint->kind == SK_POINT_LINE ? "breakpoint"
                                                           : "function breakpoint";
  return (SkStopCause){reason, .breakpoint = breakpoint->id};
}

static void idle(skulk_debugger *debugger) {
  if (!debugger->options.idle(debugger->options.user)) debugger->quit_due = true;
}

static void resume(skulk_debugger *debugger) { debugger->options.resume(debugger->options.user); }

/* The host's own calls must not show in what the interrupted one goes on to report. */
static void call_host(skulk_debugger *debugger, void (*call)(skulk_debugger *debugger)) {
  skulk_world *world = debugger->world;
  if (sk_enter(world, SK_READS)) return;
  SkError error = world->error, raised = sk_debugged(debugger)->code.raised;
  call(debugger);
  sk_debugged(debugger)->code.raised = raised;
  world->error = error;
  sk_leave(world, true);
}

void sk_let_host_idle(skulk_debugger *debugger) {
  if (debugger->options.idle) call_host(debugger, idle);
}

static void announce(skulk_debugger *debugger, const SkPoint *point, SkStopCause cause) {
  json_t *body = json_pack("{ss ss* sI sb}", "reason", cause.reason, "description", cause.description, "threadId",
                           sk_thread_id(sk_stopped_strand(debugger)), "allThreadsStopped", true);
  if (cause.breakpoint) json_object_set_new(body, "hitBreakpointIds", json_pack("[I]", cause.breakpoint));
  if (point->kind == SK_POINT_FAULT) {
    json_object_set_new(body, "description", json_string("Paused on a fault"));
    json_object_set_new(body, "text", sk_json_text(debugger, point->message));
  } else if (point->kind == SK_POINT_STATE && !cause.description) {
    json_object_set_new(body, "description", json_string("Paused on entering a state"));
  } else if (point->kind == SK_POINT_TICK && !cause.description) {
    json_object_set_new(body, "description",
                        json_sprintf("Paused after tick %lld", (long long)skulk_tick(debugger->world)));
  }
  sk_tell(debugger, "stopped", body);
}

void sk_stop_at(skulk_debugger *debugger, const SkPoint *point, SkStopCause cause) {
  SkStandstill *halt = &debugger->halt;
  SK_ASSERT(!halt->point);
  halt->point = point;
  halt->cause = cause;
  sk_course_hold(debugger);
  announce(debugger, point, cause);
  while (halt->point && sk_debugger_is_heeded(debugger) && !debugger->world->memory.failed) {
    sk_serve_requests(debugger, debugger->options.idle ? IDLE_WAIT : PLAIN_WAIT);
    if (halt->point) sk_let_host_idle(debugger);
  }
  if (!halt->point && debugger->options.resume) call_host(debugger, resume);
  if (halt->point) sk_tell(debugger, "continued", json_pack("{si sb}", "threadId", 1, "allThreadsContinued", true));
  halt->point = NULL;
  halt->frames.count = halt->containers.count = halt->listed.count = 0;
  sk_arena_reset(&halt->arena);
}

void sk_serve_exception_info(SkEditorRequest *request) {
  const SkPoint *point = request->debugger->halt.point;
  if (point->kind != SK_POINT_FAULT) {
    sk_refuse(request, "the game is not stopped at a fault");
    return;
  }
  sk_respond(request, json_pack("{ss so ss}", "exceptionId", "fault", "description",
                                sk_json_text(request->debugger, point->message), "breakMode", "unhandled"));
}

void sk_halt_free(skulk_debugger *debugger) {
  SkStandstill *halt = &debugger->halt;
  SK_RELEASE(&debugger->memory, halt->frames);
  SK_RELEASE(&debugger->memory, halt->containers);
  SK_RELEASE(&debugger->memory, halt->listed);
  sk_arena_free(&halt->arena);
}
