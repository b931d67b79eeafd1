#include "cli/output/trace.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "cli/common/text.h"
#include "os/program/streams.h"

static bool fail(CliTrace *trace) {
  const char *where = trace->json.out == stdout ? "standard output" : trace->path;
  if (!trace->failed) cli_fail("cannot write the trace to %s: %s", where, strerror(errno));
  trace->failed = true;
  return false;
}

bool cli_trace_open(CliTrace *trace, const char *path) {
  *trace = (CliTrace){.path = path};
  if (!path) return true;
  trace->json.out = strcmp(path, "-") == 0 ? stdout : sk_os_create_stream(path);
  return trace->json.out || fail(trace);
}

bool cli_trace_check(CliTrace *trace, bool flush) {
  FILE *out = trace->json.out;
  if (!out) return !trace->failed;
  if (flush || ferror(out)) fflush(out); /* after an error, to have its cause in errno */
  return !ferror(out) || fail(trace);
}

bool cli_trace_close(CliTrace *trace) {
  FILE *out = trace->json.out;
  cli_trace_check(trace, true);
  if (out != stdout) trace->json.out = NULL;
  if (out && out != stdout && fclose(out) != 0) fail(trace);
  if (out == stdout) clearerr(out); /* a failure has been reported */
  return !trace->failed;
}

void cli_trace_record(CliJson *json, int64_t tick, const char *kind, skulk_actor actor, const char *name) {
  cli_json_open(json, NULL, '{');
  cli_json_integer(json, "tick", tick);
  cli_json_string(json, "kind", kind);
  if (actor) cli_json_integer(json, "id", (int64_t)actor);
  cli_json_string(json, "actor", name);
}

static const char *record_kind(skulk_event_kind kind) {
  switch (kind) {
    case SKULK_EVENT_SPAWN: return "spawn";
    case SKULK_EVENT_DESPAWN: return "despawn";
    case SKULK_EVENT_STATE: return "state";
    case SKULK_EVENT_EMIT: return "emit";
    case SKULK_EVENT_FAULT: return "fault";
    case SKULK_EVENT_RELOAD:
    case SKULK_EVENT_RELOAD_FAILED: return "reload";
    case SKULK_EVENT_RESTART: return "restart";
    case SKULK_EVENT_LOAD: return "load";
    default: return NULL;
  }
}

void cli_trace_event(CliTrace *trace, const skulk_event *event) {
  CliJson *json = &trace->json;
  const char *kind = record_kind(event->kind);
  if (!json->out || !kind) return;
  cli_trace_record(json, event->tick, kind, event->actor, event->actor_name);
  switch (event->kind) {
    case SKULK_EVENT_SPAWN:
    case SKULK_EVENT_DESPAWN: cli_json_string(json, "type", event->type); break;
    case SKULK_EVENT_STATE:
      cli_json_string(json, "from", event->from);
      cli_json_string(json, "to", event->state);
      cli_json_string(json, "cause", event->cause);
      break;
    case SKULK_EVENT_EMIT:
      cli_json_string(json, "name", event->name);
      cli_json_value(json, "data", &event->data);
      break;
    case SKULK_EVENT_FAULT:
      cli_json_string(json, "type", event->type);
      cli_json_string(json, "state", event->state);
      break;
    case SKULK_EVENT_RELOAD:
    case SKULK_EVENT_RELOAD_FAILED: cli_json_boolean(json, "ok", event->kind == SKULK_EVENT_RELOAD); break;
    default: break;
  }
  if (event->kind != SKULK_EVENT_EMIT && event->data.type == SKULK_TABLE) cli_json_value(json, "data", &event->data);
  cli_json_string(json, "message", event->message);
  cli_json_string(json, "file", event->file);
  if (event->line > 0) cli_json_integer(json, "line", event->line);
  cli_json_string(json, "traceback", event->traceback);
  cli_json_close(json, '}');
}

void cli_trace_pose_fields(CliJson *json, const skulk_pose *pose, const skulk_display *display) {
  cli_json_number(json, "x", pose->x);
  cli_json_number(json, "y", pose->y);
  cli_json_number(json, "vx", pose->vx);
  cli_json_number(json, "vy", pose->vy);
  cli_json_number(json, "facing", pose->facing);
  cli_json_string(json, "state", pose->state);
  cli_json_open(json, "show", '{');
  for (uint32_t i = 0; i < pose->shown_count; i++) cli_json_number(json, pose->shown[i].name, pose->shown[i].value);
  for (uint32_t i = 0; display && i < display->text_count; i++)
    cli_json_string(json, display->texts[i].name, display->texts[i].text);
  cli_json_close(json, '}');
}

void cli_trace_poses(CliTrace *trace, skulk_world *world) {
  CliJson *json = &trace->json;
  if (!json->out) return;
  size_t count;
  const skulk_pose *poses = skulk_poses(world, NULL, &count);
  for (size_t i = 0; i < count; i++) {
    if (!poses[i].has_body) continue;
    cli_trace_record(json, skulk_tick(world), "pose", poses[i].actor, poses[i].name);
    skulk_display display = {.size = sizeof display};
    if (poses[i].displays) skulk_get_display(world, poses[i].actor, &display);
    cli_trace_pose_fields(json, &poses[i], &display);
    cli_json_close(json, '}');
  }
  char hash[17];
  snprintf(hash, sizeof hash, "%016" PRIx64, skulk_hash(world));
  cli_trace_record(json, skulk_tick(world), "hash", 0, NULL);
  cli_json_string(json, "hash", hash);
  cli_json_close(json, '}');
}
