#include "cli/commands/replay/divergence.h"

#include <inttypes.h>
#include <skulk/inspect.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands/replay/values.h"
#include "cli/common/text.h"
#include "cli/output/account.h"

enum { RECORDED, EDITED, SIDES };

typedef struct Divergence {
  skulk_actor actor; /* 0 for the world */
  const char *what;
  const skulk_event *events[SIDES]; /* the first of that actor's that differ; either may be null */
  CliMemDifference mem;
} Divergence;

static bool same_text(const char *a, const char *b) { return a == b || (a && b && strcmp(a, b) == 0); }

/* ---- Events ---- */

/* Null for an event that is no part of behaviour. */
static const char *aspect_of(const skulk_event *event) {
  switch (event->kind) {
    case SKULK_EVENT_SPAWN:
    case SKULK_EVENT_DESPAWN: return "existence";
    case SKULK_EVENT_STATE: return "state";
    case SKULK_EVENT_EMIT: return "emit";
    case SKULK_EVENT_FAULT: return "fault";
    case SKULK_EVENT_ACTION:
    case SKULK_EVENT_ACTION_CANCELLED: return "action";
    default: return NULL;
  }
}

/* A fault's line and a transition's cause are the code's own business. */
static bool same_event(const skulk_event *a, const skulk_event *b) {
  return a->kind == b->kind && same_text(a->type, b->type) && same_text(a->state, b->state) &&
         same_text(a->name, b->name) && cli_same_value(&a->data, &b->data);
}

typedef struct Deeds {
  const skulk_event **events;
  size_t count;
} Deeds;

static int by_actor(const void *first, const void *second) {
  const skulk_event *a = *(const skulk_event *const *)first, *b = *(const skulk_event *const *)second;
  return a->actor != b->actor ? (a->actor > b->actor) - (a->actor < b->actor) : (a > b) - (a < b);
}

static Deeds deeds_of(skulk_world *world) {
  size_t count;
  const skulk_event *events = skulk_events(world, &count);
  Deeds deeds = {cli_resize(NULL, count + 1, sizeof(const skulk_event *)), 0};
  for (size_t i = 0; i < count; i++) {
    if (aspect_of(&events[i])) deeds.events[deeds.count++] = &events[i];
  }
  qsort(deeds.events, deeds.count, sizeof(const skulk_event *), by_actor);
  deeds.events[deeds.count] = NULL;
  return deeds;
}

static bool events_differ(skulk_world *const worlds[SIDES], Divergence *found) {
  Deeds then = deeds_of(worlds[RECORDED]), now = deeds_of(worlds[EDITED]);
  const skulk_event *a = then.events[0], *b = now.events[0];
  for (size_t i = 1; a && b && a->actor == b->actor && same_event(a, b); i++) {
    a = then.events[i];
    b = now.events[i];
  }
  free(then.events);
  free(now.events);
  const skulk_event *first = !b || (a && a->actor <= b->actor) ? a : b;
  if (!first) return false;
  *found = (Divergence){first->actor, aspect_of(first),
                        .events = {a && a->actor == first->actor ? a : NULL, b && b->actor == first->actor ? b : NULL}};
  return true;
}

/* ---- Poses ---- */

static const char *pose_difference(const skulk_pose *a, const skulk_pose *b) {
  if (a->actor != b->actor || !same_text(a->type, b->type)) return "existence";
  if (!same_text(a->state, b->state)) return "state";
  bool same = a->x == b->x && a->y == b->y && a->vx == b->vx && a->vy == b->vy && a->facing == b->facing &&
              a->look == b->look && a->shown_count == b->shown_count;
  for (uint32_t i = 0; same && i < a->shown_count; i++)
    same = same_text(a->shown[i].name, b->shown[i].name) && cli_same_number(a->shown[i].value, b->shown[i].value);
  return same ? NULL : "pose";
}

static bool poses_differ(skulk_world *const worlds[SIDES], Divergence *found) {
  static const skulk_pose nobody = {.actor = UINT64_MAX};
  size_t then_count, now_count;
  const skulk_pose *then = skulk_poses(worlds[RECORDED], NULL, &then_count);
  const skulk_pose *now = skulk_poses(worlds[EDITED], NULL, &now_count);
  for (size_t i = 0; i < then_count || i < now_count; i++) {
    const skulk_pose *a = i < then_count ? &then[i] : &nobody, *b = i < now_count ? &now[i] : &nobody;
    *found = (Divergence){a->actor < b->actor ? a->actor : b->actor, .what = pose_difference(a, b)};
    if (found->what) return true;
  }
  return false;
}

/* ---- Mem ---- */

static bool mem_differs(skulk_world *const worlds[SIDES], skulk_actor actor, skulk_value mems[SIDES],
                        Divergence *found) {
  for (int side = 0; side < SIDES; side++) skulk_inspect_mem(worlds[side], actor, &mems[side]);
  *found = (Divergence){actor, "mem", .mem = cli_mem_difference(&mems[RECORDED], &mems[EDITED])};
  return found->mem.key != NULL;
}

/* The two worlds have the same actors. `found` points into `mems`. */
static bool mems_differ(skulk_world *const worlds[SIDES], skulk_value mems[SIDES], Divergence *found) {
  size_t count;
  const skulk_pose *poses = skulk_poses(worlds[RECORDED], NULL, &count);
  for (size_t i = 0; i < count; i++) {
    if (mem_differs(worlds, poses[i].actor, mems, found)) return true;
  }
  return mem_differs(worlds, 0, mems, found);
}

/* ---- Telling ---- */

static void describe_mem(FILE *out, const char *key, const skulk_value *value) {
  cli_print(out, "%s is ", key);
  if (value->type == SKULK_NIL) {
    fputs("nil", out);
  } else {
    CliJson json = {.out = out, .depth = 1}; /* as if nested, so that a table does not end the line */
    cli_json_value(&json, NULL, value);
  }
}

static void describe_pose(FILE *out, const skulk_pose *pose, int digits) {
  if (!pose->actor) {
    fputs("is not there", out);
    return;
  }
  if (pose->state) cli_print(out, "is in %s, ", pose->state);
  fprintf(out, "at (%.*g, %.*g), moving (%.*g, %.*g), facing %.*g", digits, pose->x, digits, pose->y, digits, pose->vx,
          digits, pose->vy, digits, pose->facing);
  if (pose->look != pose->facing) fprintf(out, ", looking %.*g", digits, pose->look);
  for (uint32_t i = 0; i < pose->shown_count; i++)
    cli_print(out, ", %s %.*g", pose->shown[i].name, digits, pose->shown[i].value);
}

/* With as many digits as it takes for a difference of pose to show. */
static void describe_poses(const skulk_pose poses[SIDES], bool differ, char *texts[SIDES]) {
  for (int digits = 6;; digits = 17) {
    for (int side = 0; side < SIDES; side++) {
      SkOsMemoryStream text;
      describe_pose(cli_open_text(&text), &poses[side], digits);
      texts[side] = cli_close_text(&text);
    }
    if (!differ || digits == 17 || strcmp(texts[RECORDED], texts[EDITED]) != 0) return;
    for (int side = 0; side < SIDES; side++) free(texts[side]);
  }
}

static void tell(FILE *out, const Divergence *found, const skulk_event *who, const skulk_pose poses[SIDES], double dt) {
  static const char *const labels[SIDES] = {"recorded:", "now:"};
  fprintf(out, "Diverged at tick %" PRId64 " (%.2f s): ", who->tick, (double)who->tick * dt);
  cli_describe_actor(out, who);
  if (who->actor_name) fprintf(out, " (id %" PRIu64 ")", who->actor);
  fprintf(out, " differs in its %s\n", found->what);
  char *texts[SIDES];
  describe_poses(poses, strcmp(found->what, "pose") == 0, texts);
  for (int side = 0; side < SIDES; side++) {
    fprintf(out, "  %-10s", labels[side]);
    if (found->mem.key) {
      describe_mem(out, found->mem.key, found->mem.values[side]);
    } else if (found->events[side]) {
      cli_describe_event(out, found->events[side]);
    } else if (found->events[!side]) {
      fputs("does no such thing", out);
    }
    if (found->actor)
      fprintf(out, "%s%s", found->mem.key || found->events[side] || found->events[!side] ? "; " : "", texts[side]);
    fputc('\n', out);
    free(texts[side]);
  }
}

static void trace_divergence(CliJson *json, const Divergence *found, const skulk_event *who,
                             const skulk_pose poses[SIDES], const char *message) {
  static const char *const keys[SIDES] = {"recorded", "now"};
  cli_trace_record(json, who->tick, "diverged", who->actor, who->actor_name);
  cli_json_string(json, "type", who->type);
  cli_json_string(json, "what", found->what);
  cli_json_string(json, "key", found->mem.key);
  for (int side = 0; side < SIDES; side++) {
    if (!poses[side].actor) continue;
    cli_json_open(json, keys[side], '{');
    cli_trace_pose_fields(json, &poses[side], NULL);
    cli_json_close(json, '}');
  }
  cli_json_string(json, "message", message);
  cli_json_close(json, '}');
}

bool cli_report_divergence(skulk_world *recorded, skulk_world *edited, FILE *out, CliTrace *trace) {
  skulk_world *const worlds[SIDES] = {recorded, edited};
  Divergence found;
  skulk_value mems[SIDES];
  if (!events_differ(worlds, &found) && !poses_differ(worlds, &found) && !mems_differ(worlds, mems, &found))
    return false;
  skulk_pose poses[SIDES];
  skulk_event who = {.tick = skulk_tick(recorded), .actor = found.actor};
  for (int side = SIDES; side-- > 0;) {
    skulk_get_pose(worlds[side], found.actor, &poses[side]);
    const skulk_event *event = found.events[side];
    if (!event && !poses[side].actor) continue;
    who.type = event ? event->type : poses[side].type;
    who.actor_name = event ? event->actor_name : poses[side].name;
  }
  SkOsMemoryStream text;
  tell(cli_open_text(&text), &found, &who, poses, skulk_dt(recorded));
  char *message = cli_close_text(&text);
  fputs(message, out);
  message[text.size - 1] = '\0';
  if (trace->json.out) trace_divergence(&trace->json, &found, &who, poses, message);
  free(message);
  free(found.mem.key);
  return true;
}
