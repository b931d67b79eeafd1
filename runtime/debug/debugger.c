/* The calls of <skulk/debug.h>. */
#include "debug/debugger.h"

#include <skulk/record.h>

#include "debug/files.h"
#include "debug/versions.h"

static void detach(skulk_debugger *debugger) {
  if (debugger->world) sk_observe(debugger->world, NULL);
  debugger->world = NULL;
  debugger->course = (SkDebugCourse){0};
  sk_breakpoints_forget_run(debugger);
}

static void forget_world(void *debugger) { detach(debugger); }

static bool is_busy(const skulk_debugger *debugger) {
  return debugger->depth || debugger->channel.is_writing || (debugger->world && debugger->world->depth);
}

skulk_status skulk_debugger_create(const skulk_debugger_options *given, skulk_debugger **made) {
  if (!made) return SKULK_BAD_ARGUMENT;
  *made = NULL;
  skulk_debugger_options options;
  SkError error;
  if (!sk_read_options(&error, &options, sizeof options, given, "skulk_debugger_options") || !options.read ||
      !options.write)
    return SKULK_BAD_ARGUMENT;
  SkMemory first = {0};
  skulk_debugger *debugger = *made = sk_mem_alloc(&first, sizeof *debugger);
  if (!debugger) return SKULK_OUT_OF_MEMORY;
  debugger->memory = first;
  debugger->options = options;
  debugger->observer = (SkObserver){debugger, sk_course_pass, sk_course_log, sk_course_after_tick, forget_world};
  debugger->channel.input.memory = debugger->channel.output.memory = debugger->channel.text.memory =
      debugger->halt.arena.memory = &debugger->memory;
  debugger->first_line = debugger->first_column = 1;
  return SKULK_OK;
}

void skulk_debugger_destroy(skulk_debugger *debugger) {
  if (!debugger || is_busy(debugger)) return;
  if (debugger->running) sk_tell(debugger, "terminated", NULL);
  sk_bid_farewell(debugger);
  detach(debugger);
  sk_breakpoints_free(debugger);
  sk_halt_free(debugger);
  sk_files_free(debugger);
  sk_versions_free(debugger);
  sk_channel_free(&debugger->channel);
  SkMemory last = debugger->memory;
  sk_mem_free(&last, debugger, sizeof *debugger);
}

skulk_status skulk_debugger_attach(skulk_debugger *debugger, skulk_world *world) {
  if (!debugger) return SKULK_BAD_ARGUMENT;
  if (is_busy(debugger)) return SKULK_BUSY;
  skulk_status status = world ? sk_may_change(world) : SKULK_OK;
  if (status || world == debugger->world) return status;
  if (world && !sk_require_argument(world, !world->observing.observer, "the world has a debugger already"))
    return SKULK_BAD_ARGUMENT;
  if (world && !world->tape && !world->begun) status = skulk_record(world, NULL);
  if (status) return status;
  detach(debugger);
  debugger->world = world;
  if (!world) return SKULK_OK;
  sk_observe(world, &debugger->observer);
  sk_course_begin(debugger);
  return SKULK_OK;
}

static skulk_debug_order take_order(skulk_debugger *debugger) {
  bool closed = debugger->channel.closed;
  if (debugger->running && (debugger->quit_due || (closed && debugger->options.launch))) return SKULK_DEBUG_QUIT;
  if (closed) {
    detach(debugger);
    return SKULK_DEBUG_CLOSED;
  }
  if (!debugger->start_due || !debugger->configured) return debugger->running ? SKULK_DEBUG_RUN : SKULK_DEBUG_WAIT;
  debugger->start_due = debugger->quit_due = false;
  debugger->running = true;
  if (debugger->world) sk_course_begin(debugger);
  return SKULK_DEBUG_START;
}

skulk_debug_order skulk_debugger_poll(skulk_debugger *debugger, double seconds) {
  if (!debugger) return SKULK_DEBUG_CLOSED;
  if (is_busy(debugger)) return SKULK_DEBUG_RUN;
  debugger->depth++;
  if (debugger->world) sk_course_poll(debugger);
  sk_serve_requests(debugger, seconds > 0 && !(debugger->start_due && debugger->configured) ? seconds : 0);
  debugger->depth--;
  return take_order(debugger);
}

skulk_status skulk_debugger_log(skulk_debugger *debugger, skulk_log_level level, const char *message) {
  if (!debugger || !message) return SKULK_BAD_ARGUMENT;
  if (debugger->channel.is_writing) return SKULK_BUSY;
  sk_say_log(debugger, level, message);
  return debugger->channel.closed ? SKULK_IO_ERROR : SKULK_OK;
}

skulk_status skulk_debugger_finish(skulk_debugger *debugger, int exit_status) {
  if (!debugger) return SKULK_BAD_ARGUMENT;
  if (is_busy(debugger)) return SKULK_BUSY;
  debugger->running = debugger->quit_due = false;
  if (!debugger->start_due) {
    sk_tell(debugger, "exited", json_pack("{si}", "exitCode", exit_status));
    sk_tell(debugger, "terminated", NULL);
  }
  skulk_status status = debugger->channel.closed ? SKULK_IO_ERROR : SKULK_OK;
  sk_bid_farewell(debugger);
  return status;
}
