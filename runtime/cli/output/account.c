#include "cli/output/account.h"

#include <inttypes.h>
#include <string.h>

#include "cli/common/text.h"
#include "cli/output/json.h"

void cli_describe_actor(FILE *out, const skulk_event *event) {
  if (!event->actor) {
    fputs("the world", out);
  } else if (!event->actor_name) {
    cli_print(out, "%s #%" PRIu64, event->type, event->actor);
  } else if (strcmp(event->actor_name, event->type) == 0) {
    cli_print(out, "%s", event->type);
  } else {
    cli_print(out, "%s \"%s\"", event->type, event->actor_name);
  }
}

static void write_place(FILE *out, skulk_world *world, skulk_actor actor) {
  skulk_pose pose;
  if (!skulk_alive(world, actor) || skulk_get_pose(world, actor, &pose) != SKULK_OK || !pose.has_body) return;
  fprintf(out, " at (%.0f, %.0f)", pose.x, pose.y);
}

static void write_transition(FILE *out, const skulk_event *event) {
  if (!event->from) {
    cli_print(out, " starts in %s", event->state);
  } else if (strcmp(event->from, event->state) == 0) {
    cli_print(out, " begins %s again", event->state);
  } else {
    cli_print(out, " goes from %s to %s", event->from, event->state);
  }
  if (event->from && event->cause && strcmp(event->cause, "return") != 0) cli_print(out, " on %s", event->cause);
}

static void write_emit(FILE *out, const skulk_event *event) {
  cli_print(out, " emits %s", event->name);
  if (event->data.type == SKULK_NIL) return;
  fputc(' ', out);
  CliJson json = {.out = out, .depth = 1}; /* as if nested, so that a table does not end the line */
  cli_json_value(&json, NULL, &event->data);
}

void cli_describe_event(FILE *out, const skulk_event *event) {
  cli_describe_actor(out, event);
  switch (event->kind) {
    case SKULK_EVENT_SPAWN: fputs(" appears", out); break;
    case SKULK_EVENT_DESPAWN: fputs(" is gone", out); break;
    case SKULK_EVENT_STATE: write_transition(out, event); break;
    case SKULK_EVENT_EMIT: write_emit(out, event); break;
    case SKULK_EVENT_FAULT: cli_print(out, " is stopped by a fault: %s", event->message); break;
    case SKULK_EVENT_RELOAD: cli_print(out, " reloads%s", event->message + strlen("reloaded")); break;
    case SKULK_EVENT_RELOAD_FAILED: cli_print(out, " keeps its old code: %s", event->message); break;
    case SKULK_EVENT_RESTART: fputs(" starts again", out); break;
    case SKULK_EVENT_LOAD:
      cli_print(out, " goes on from a save%s%s", event->message ? ": " : "", event->message ? event->message : "");
      break;
    case SKULK_EVENT_ACTION: cli_print(out, " performs %s", event->name); break;
    case SKULK_EVENT_ACTION_CANCELLED: cli_print(out, " breaks off %s", event->name); break;
  }
}

void cli_account_event(FILE *out, skulk_world *world, const skulk_event *event) {
  fprintf(out, "%7.2f s  ", (double)event->tick * skulk_dt(world));
  cli_describe_event(out, event);
  bool placed = event->kind == SKULK_EVENT_SPAWN || (event->kind == SKULK_EVENT_STATE && event->from);
  if (placed) write_place(out, world, event->actor);
  fputc('\n', out);
}
