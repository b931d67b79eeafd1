/* Runs one seed, and notes what looks wrong. */
#include <math.h>
#include <skulk/inspect.h>
#include <skulk/record.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "cli/commands/soak/soak.h"
#include "cli/output/account.h"
#include "os/program/signals.h"

static const double BRIEF_SECONDS = 0.1; /* a state that lasts less is over before a player can see it */
static const double STILL_RADIUS = 4;
static const double FRUITLESS_DISTANCE = 8 * 4; /* that it must have tried to go, to be stuck */
enum { SAMPLE_TICKS = 7 };                      /* a prime, so as not to keep time with a script */

/* What is remembered of one actor. */
typedef struct Watched {
  int64_t changed_at, brief_states;
  bool placed;
  double x, y;        /* where it has stayed, */
  int64_t still_from; /* since when, */
  double tried;       /* and how far its commands would have taken it meanwhile */
} Watched;

typedef struct Watch {
  const CliSoak *soak;
  skulk_world *world;
  CliNotes *notes;
  Watched *actors; /* by id */
  size_t capacity;
} Watch;

static Watched *watched(Watch *watch, skulk_actor actor) {
  if (actor >= watch->capacity) {
    size_t capacity = 2 * (size_t)actor + 16;
    watch->actors = cli_resize(watch->actors, capacity, sizeof *watch->actors);
    memset(watch->actors + watch->capacity, 0, (capacity - watch->capacity) * sizeof *watch->actors);
    watch->capacity = capacity;
  }
  return &watch->actors[actor];
}

/* `what` follows the name of the actor in `who`, and is freed. */
static void report(Watch *watch, CliNoteKind kind, const skulk_event *who, const char *place, char *what) {
  CliNote *note = cli_notes_add(watch->notes, kind, who->type, who->state, place);
  if (note) {
    SkOsMemoryStream words;
    FILE *out = cli_open_text(&words);
    cli_describe_actor(out, who);
    cli_print(out, " %s", what);
    note->words = cli_close_text(&words);
    note->tick = skulk_tick(watch->world);
  }
  free(what);
}

static skulk_event event_about(const skulk_pose *pose) {
  return (skulk_event){.actor = pose->actor, .actor_name = pose->name, .type = pose->type, .state = pose->state};
}

static void note_left(Watch *watch, const skulk_event *event) {
  cli_notes_add(watch->notes, CLI_NOTE_LEFT, event->type, event->from, NULL);
  for (const char *dot = event->from; (dot = strchr(dot + 1, '.'));) {
    char *parent = cli_format("%.*s", (int)(dot - event->from), event->from);
    if (!sk_path_is_within(event->state, parent)) cli_notes_add(watch->notes, CLI_NOTE_LEFT, event->type, parent, NULL);
    free(parent);
  }
}

static void hear_state(Watch *watch, const skulk_event *event) {
  if (!event->from) return;
  note_left(watch, event);
  if (strcmp(event->from, event->state) == 0) return;
  Watched *actor = watched(watch, event->actor);
  int64_t lasted = event->tick - actor->changed_at;
  bool brief = lasted <= 1 || (double)lasted * skulk_dt(watch->world) < BRIEF_SECONDS - 1e-9;
  actor->brief_states = brief ? actor->brief_states + 1 : 0;
  actor->changed_at = event->tick;
  if (!watch->soak->flicker_changes || actor->brief_states != watch->soak->flicker_changes) return;
  /* The pair in one order, so that it is one finding whichever came last. */
  bool ordered = strcmp(event->from, event->state) < 0;
  skulk_event who = *event;
  who.state = ordered ? event->from : event->state;
  const char *other = ordered ? event->state : event->from;
  report(watch, CLI_NOTE_FLICKER, &who, other,
         cli_format("flickers between %s and %s: %lld states in a row each lasted under %g s", who.state, other,
                    (long long)actor->brief_states, BRIEF_SECONDS));
}

static void hear_events(Watch *watch) {
  size_t count;
  const skulk_event *events = skulk_events(watch->world, &count);
  for (size_t i = 0; i < count; i++) {
    const skulk_event *event = &events[i];
    if (event->kind == SKULK_EVENT_STATE) hear_state(watch, event);
    /* One that pushes at something and attacks it is doing its job. */
    if (event->kind == SKULK_EVENT_EMIT) watched(watch, event->actor)->placed = false;
    if (event->kind != SKULK_EVENT_FAULT) continue;
    char *place = cli_format("%s:%d", event->file ? event->file : "", event->line);
    report(watch, CLI_NOTE_FAULT, event, place, cli_format("is stopped by a fault: %s", event->message));
    free(place);
  }
}

/* A pursuer that is held up is left out: it is where its quarry has led it, and goes on when that moves. */
static double speed_wanted(Watch *watch, skulk_actor actor) {
  skulk_value facts;
  skulk_inspect_actor(watch->world, actor, &facts);
  const skulk_value *command = skulk_field(&facts, "command");
  if (skulk_field(command, "pursuing")->type != SKULK_NIL) return 0;
  if (skulk_to_number(skulk_field(&facts, "time_scale"), 1) == 0) return 0;
  return hypot(skulk_to_number(skulk_field(command, "vx"), 0), skulk_to_number(skulk_field(command, "vy"), 0));
}

static void look_for_stuck(Watch *watch) {
  int64_t tick = skulk_tick(watch->world);
  double dt = skulk_dt(watch->world);
  size_t count;
  const skulk_pose *poses = skulk_poses(watch->world, NULL, &count);
  for (const skulk_pose *pose = poses; count--; pose++) {
    if (!pose->has_body || !pose->state || pose->faulted) continue;
    Watched *actor = watched(watch, pose->actor);
    if (!actor->placed || pose->paused || hypot(pose->x - actor->x, pose->y - actor->y) > STILL_RADIUS) {
      *actor = (Watched){actor->changed_at, actor->brief_states, true, pose->x, pose->y, tick, 0};
      continue;
    }
    double speed = speed_wanted(watch, pose->actor), seconds = (double)(tick - actor->still_from) * dt;
    /* Its time counts from its first try, so that a long rest before a bump is not held against it. */
    if (actor->tried == 0) actor->still_from = tick;
    bool trying = speed > 2 * hypot(pose->vx, pose->vy);
    if (trying) actor->tried += speed * dt * SAMPLE_TICKS;
    if (!trying || seconds < watch->soak->stuck_seconds || actor->tried < FRUITLESS_DISTANCE) continue;
    skulk_event who = event_about(pose);
    report(watch, CLI_NOTE_STUCK, &who, NULL,
           cli_format("is stuck in %s: it has tried to move for %.0f s, and is still at (%.0f, %.0f)", pose->state,
                      seconds, pose->x, pose->y));
    actor->placed = false;
  }
}

static const char *text_in(const skulk_value *list, size_t index, const char *key) {
  return skulk_to_string(skulk_field(&list->as.entries[index].value, key), "");
}

static bool flag_in(const skulk_value *list, size_t index, const char *key) {
  return skulk_field(&list->as.entries[index].value, key)->type != SKULK_NIL;
}

static bool is_meant_to_return(Watch *watch, const char *type, const char *state) {
  skulk_value facts;
  skulk_inspect_type(watch->world, type, &facts);
  const skulk_value *states = skulk_field(&facts, "states"), *ways = skulk_field(&facts, "transitions");
  for (size_t i = 0; i < states->length; i++) {
    if (flag_in(states, i, "interrupts") && strcmp(text_in(states, i, "name"), state) == 0) return true;
  }
  for (size_t i = 0; i < ways->length; i++) {
    if (strcmp(text_in(ways, i, "from"), state) == 0 && strcmp(text_in(ways, i, "cause"), "return") == 0 &&
        !sk_path_is_within(text_in(ways, i, "to"), state))
      return true;
  }
  return false;
}

/* The place of the only one that is not suspended; or the count of them. */
static size_t lone_task(const skulk_value *tasks) {
  size_t running = 0, last = 0;
  for (size_t i = 0; i < tasks->length; i++) {
    if (!flag_in(tasks, i, "suspended")) running++, last = i;
  }
  return running == 1 ? last : tasks->length;
}

static void look_at_wait(Watch *watch, const skulk_pose *pose) {
  skulk_value facts;
  if (!pose->state || skulk_inspect_actor(watch->world, pose->actor, &facts) != SKULK_OK) return;
  const skulk_value *tasks = skulk_field(&facts, "tasks");
  size_t task = lone_task(tasks);
  double ticks = (double)skulk_tick(watch->world) - skulk_to_number(skulk_field(&facts, "since"), 0);
  double seconds = ticks * skulk_dt(watch->world);
  if (task == tasks->length || !flag_in(tasks, task, "awaiting") || seconds < watch->soak->stuck_seconds) return;
  const char *owner = text_in(tasks, task, "state");
  if (cli_notes_find(watch->notes, CLI_NOTE_LEFT, pose->type, owner, NULL) ||
      cli_notes_find(watch->notes, CLI_NOTE_AWAITING, pose->type, owner, NULL))
    return;
  char *state = cli_format("%s", owner); /* which the next inspection would end */
  char *what = cli_format("is stuck in %s: it has awaited '%s' for %.0f s, and no %s ever left that state", state,
                          text_in(tasks, task, "awaiting"), seconds, pose->type);
  skulk_event who = event_about(pose);
  who.state = state;
  if (is_meant_to_return(watch, pose->type, state)) {
    report(watch, CLI_NOTE_AWAITING, &who, NULL, what);
  } else {
    free(what);
  }
  free(state);
}

static void look_for_awaiting(Watch *watch) {
  size_t count;
  const skulk_pose *poses = skulk_poses(watch->world, NULL, &count);
  for (size_t i = 0; i < count; i++) look_at_wait(watch, &poses[i]);
}

static void look_for_unset_inputs(Watch *watch) {
  skulk_value facts;
  skulk_inspect_world(watch->world, &facts);
  const skulk_value *read = skulk_field(&facts, "inputs");
  if (read->length && !watch->soak->inputs.count) cli_notes_add(watch->notes, CLI_NOTE_UNSET_INPUT, NULL, NULL, NULL);
}

static void ignore_log(void *user, skulk_log_level level, const char *message) {
  (void)user, (void)level, (void)message;
}

static void report_failure(Watch *watch, const char *place) {
  report(watch, CLI_NOTE_FAULT, &(skulk_event){0}, place, cli_format("cannot go on: %s", skulk_error(watch->world)));
}

static void run(Watch *watch, CliInputs *inputs, uint64_t seed, int64_t ticks) {
  CliBot *bot = watch->soak->random_input && ticks ? cli_bot_new(watch->soak, seed) : NULL;
  bool seeks_stuck = watch->soak->stuck_seconds > 0;
  for (int64_t tick = 1; tick <= ticks && !sk_os_interrupted(); tick++) {
    if (bot) cli_bot_apply(bot, watch->world, tick);
    if (!cli_inputs_apply(inputs, watch->world, tick) || skulk_step(watch->world) != SKULK_OK) {
      report_failure(watch, "tick");
      break;
    }
    hear_events(watch);
    if (seeks_stuck && tick % SAMPLE_TICKS == 0) look_for_stuck(watch);
  }
  if (seeks_stuck) look_for_awaiting(watch);
  if (!bot) look_for_unset_inputs(watch);
  cli_coverage_add(&watch->notes->coverage, watch->world, NULL, NULL);
  cli_bot_free(bot);
}

skulk_world *cli_soak_world(const CliSoak *soak, uint64_t seed) {
  CliSetup setup = soak->setup;
  setup.options.seed = seed;
  setup.options.log = ignore_log;
  skulk_world *world = cli_setup_world(&setup);
  if (world) skulk_set_tracking(world, SKULK_TRACK_HISTORY);
  return world;
}

bool cli_soak_seed(const CliSoak *soak, uint64_t seed, int64_t ticks, const char *recording, bool strictly,
                   CliNotes *notes) {
  CliInputs inputs = soak->inputs;
  Watch watch = {.soak = soak, .world = cli_soak_world(soak, seed), .notes = notes};
  if (!watch.world) return false;
  skulk_record_options options = {.size = sizeof options, .path = recording};
  bool ready =
      !recording || skulk_record(watch.world, &options) == SKULK_OK || cli_fail("%s", skulk_error(watch.world));
  ready = ready && cli_inputs_apply(&inputs, watch.world, 0);
  if (ready && skulk_load_scene(watch.world, soak->scene) == SKULK_OK) {
    run(&watch, &inputs, seed, ticks);
  } else if (ready && strictly) {
    ready = cli_fail("%s", skulk_error(watch.world));
  } else if (ready) {
    report_failure(&watch, "scene");
  }
  if (skulk_stop_recording(watch.world) == SKULK_IO_ERROR) ready = cli_fail("%s", skulk_error(watch.world));
  skulk_destroy(watch.world);
  free(watch.actors);
  return ready;
}
