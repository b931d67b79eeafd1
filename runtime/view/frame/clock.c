/* Running the ticks, and hearing what happened in them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "view/view.h"

#define LONGEST_FRAME 0.25
#define TICKING_BUDGET 0.05 /* real seconds of ticks in a frame; past it the game slows and the window stays live */
#define PREFIX "play."
#define SLOT_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

double sk_view_seconds(void) { return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency(); }

void sk_view_track(skulk_view *view) {
  skulk_set_tracking(view->world, SKULK_TRACK_HISTORY | (view->panels & SKULK_PANEL_PROFILE ? SKULK_TRACK_TIME : 0U));
}

void sk_view_request(skulk_view *view, skulk_request kind, const char *argument) {
  if (view->request_count == SK_MAX_REQUESTS) skulk_view_take_request(view, NULL);
  SkViewRequest *request = &view->requests[view->request_count++];
  request->kind = kind;
  SDL_strlcpy(request->argument, argument, sizeof request->argument);
  view->requested = true;
  view->closed |= kind == SKULK_REQUEST_QUIT;
  if (kind != SKULK_REQUEST_SAVE) sk_devices_release(&view->devices);
}

skulk_request skulk_view_take_request(skulk_view *view, const char **argument) {
  if (argument) *argument = "";
  if (!view || !view->request_count) return SKULK_REQUEST_NONE;
  view->taken = view->requests[0];
  memmove(view->requests, view->requests + 1, --view->request_count * sizeof *view->requests);
  if (argument) *argument = view->taken.argument;
  view->timeline.leaving |= view->taken.kind == SKULK_REQUEST_OPEN || view->taken.kind == SKULK_REQUEST_BACK;
  return view->taken.kind;
}

static void hear_request(skulk_view *view, const skulk_event *event) {
  skulk_value name = skulk_string(event->name + strlen(PREFIX));
  SkDatum data = {&name, .key = event->name, .notices = &view->notices, .emitted = true};
  skulk_request kind = (skulk_request)(sk_datum_choice(&data, NULL, "restart open back save load quit", -1) + 1);
  data.value = &event->data;
  bool slotted = kind == SKULK_REQUEST_SAVE || kind == SKULK_REQUEST_LOAD;
  const char *text = skulk_to_string(data.value, "");
  if (slotted && data.value->type == SKULK_NIL) text = "quick";
  if (slotted && (!*text || text[strspn(text, SLOT_LETTERS)] || strlen(text) > 64)) {
    sk_datum_expected(&data, "nil or the name of a slot: up to 64 letters, digits, '-' and '_'");
  } else if (kind == SKULK_REQUEST_OPEN && (!*text || strlen(text) >= SK_PATH_SIZE)) {
    sk_datum_expected(&data, "the path of a scene, relative to this one");
  } else if (kind != SKULK_REQUEST_NONE) {
    sk_view_request(view, kind, slotted || kind == SKULK_REQUEST_OPEN ? text : "");
  }
}

bool sk_view_pauses_on(const skulk_view *view, const char *state) {
  return *view->pause_on && sk_path_part_end(state, view->pause_on) == strlen(state);
}

/* Whether it has been in the state to pause on since before this event: one inside it has changed, or it has resumed.
 */
static bool was_there_already(skulk_view *view, const skulk_event *event) {
  skulk_value facts;
  if (!skulk_alive(view->world, event->actor) || skulk_inspect_actor(view->world, event->actor, &facts) != SKULK_OK)
    return false;
  const skulk_value *states = skulk_field(&facts, "states");
  for (size_t i = states->length; i-- > 0;) {
    const skulk_value *state = &states->as.entries[i].value;
    const char *name = skulk_to_string(skulk_field(state, "name"), "");
    if (sk_view_pauses_on(view, name) && sk_path_is_within(event->state, name))
      return skulk_to_number(skulk_field(state, "since"), 0) < (double)event->tick;
  }
  return false;
}

static void hear_state(skulk_view *view, const skulk_event *event) {
  if (event->actor != view->selected || !sk_path_has_part(event->state, view->pause_on) ||
      was_there_already(view, event))
    return;
  view->paused = true;
  sk_notices_add(&view->notices, SKULK_LOG_INFO, "Paused: %s entered %s",
                 event->actor_name ? event->actor_name : event->type, event->state);
}

static void hear(skulk_view *view) {
  size_t count;
  const skulk_event *events = skulk_events(view->world, &count);
  const skulk_value *effects = NULL;
  bool restarted = false;
  for (size_t i = 0; i < count; i++) {
    const skulk_event *event = &events[i];
    switch (event->kind) {
      case SKULK_EVENT_STATE: hear_state(view, event); break;
      case SKULK_EVENT_EMIT:
        if (strncmp(event->name, PREFIX, strlen(PREFIX)) == 0) {
          /* What was done about it is in the recording too. */
          if (!view->timeline.replaying) hear_request(view, event);
        } else if (!view->options.inspector_only) {
          if (!effects) effects = skulk_field(skulk_world_shown(view->world), "effects");
          sk_effects_hear(view, event, effects);
        }
        break;
      case SKULK_EVENT_RELOAD:
        /* The message goes on from the path to say who kept their place. */
        sk_notices_add(&view->notices, SKULK_LOG_INFO, "Reloaded %s%s", sk_view_file_name(event->file),
                       event->message + strlen("reloaded ") + strlen(event->file));
        view->needs_faults = true;
        break;
      case SKULK_EVENT_RESTART:
      case SKULK_EVENT_LOAD:
        restarted = view->needs_faults = true;
        view->effect_count = 0;
        sk_assets_find_folder(&view->assets);
        if (event->message) sk_notices_add(&view->notices, SKULK_LOG_INFO, "Loaded after an edit: %s", event->message);
        break;
      case SKULK_EVENT_FAULT:
      case SKULK_EVENT_RELOAD_FAILED: view->needs_faults = true; break;
      default: break;
    }
  }
  if (restarted) {
    if (view->timeline.leaving) view->timeline.first = sk_timeline_of(view).position + 1;
    sk_view_track(view);
    sk_camera_measure(&view->camera, view->world);
  }
  view->timeline.leaving = false;
  if (view->options.events) view->options.events(view->options.user, view->world);
}

static skulk_status tick(skulk_view *view) {
  view->timeline.replaying = sk_timeline_of(view).replaying;
  if (view->timeline.replaying) {
    sk_devices_release(&view->devices);
    sk_devices_forget(&view->devices);
  } else if (!view->options.no_input) {
    sk_devices_apply(&view->devices, view->world, &view->camera);
  }
  view->ticks_run++;
  double start = sk_view_seconds();
  skulk_status status =
      view->options.step ? view->options.step(view->options.user, view->world) : skulk_step(view->world);
  sk_profile_sample(view, sk_view_seconds() - start);
  if (status != SKULK_OK) {
    view->paused = true;
    sk_notices_add(&view->notices, SKULK_LOG_ERROR, "%s", skulk_error(view->world));
    return sk_view_fail(view, status, "%s", skulk_error(view->world));
  }
  hear(view);
  if (view->timeline.replaying && !sk_timeline_of(view).replaying) {
    view->paused = true;
    sk_notices_add(&view->notices, SKULK_LOG_INFO, "Paused at the end of the recording. P plays on.");
  }
  view->timeline.replaying = false;
  /* Hosts add to the world after loading the scene, and directors spawn in their first turn. */
  if (skulk_tick(view->world) == 1) sk_camera_measure(&view->camera, view->world);
  if (view->effect_count == SK_MAX_EFFECTS) sk_effects_update(view);
  return SKULK_OK;
}

static skulk_status enter(skulk_view *view) {
  if (!view) return SKULK_BAD_ARGUMENT;
  if (view->busy) return sk_view_fail(view, SKULK_BUSY, "a view cannot run ticks from inside its own callback");
  view->busy = true;
  view->requested = false;
  return SKULK_OK;
}

static void pass_time(skulk_view *view, double seconds) {
  sk_notices_age(&view->notices, seconds);
  view->camera.age += seconds;
  view->check_age += seconds;
}

skulk_status skulk_view_step(skulk_view *view) {
  skulk_status status = enter(view);
  if (status != SKULK_OK) return status;
  pass_time(view, skulk_dt(view->world));
  view->fraction = 1;
  while (view->timeline.seeking && status == SKULK_OK) status = sk_timeline_work(view);
  if (status == SKULK_OK) status = tick(view);
  view->busy = false;
  return status;
}

/* Brings out the events of a reload or a new scene, which would otherwise wait for a tick. */
static void hear_between_ticks(skulk_view *view) {
  size_t count = 0;
  if (skulk_advance(view->world, 0) == SKULK_OK) skulk_events(view->world, &count);
  if (count) hear(view);
}

static skulk_status run(skulk_view *view, double seconds) {
  skulk_status status = SKULK_OK;
  hear_between_ticks(view);
  if (view->paused || view->prompt.open) {
    view->fraction = 1;
    while (view->steps_asked && status == SKULK_OK && !view->requested) {
      view->steps_asked--;
      status = tick(view);
    }
    return status;
  }
  double deadline = sk_view_seconds() + TICKING_BUDGET;
  view->fraction += seconds * view->speed / skulk_dt(view->world);
  /* A fraction of exactly 1 shows the last tick whole; the margin keeps rounding from costing or gaining a tick. */
  while (view->fraction > 1 + 1e-6 && !view->paused && !view->requested && status == SKULK_OK) {
    view->fraction -= 1;
    status = tick(view);
    if (sk_view_seconds() > deadline) break;
  }
  view->fraction = fmin(view->fraction, 1);
  return status;
}

skulk_status skulk_view_advance(skulk_view *view, double seconds) {
  if (view && !(seconds >= 0)) return sk_view_fail(view, SKULK_BAD_ARGUMENT, "seconds must be 0 or more");
  skulk_status status = enter(view);
  if (status != SKULK_OK) return status;
  seconds = fmin(seconds, LONGEST_FRAME);
  pass_time(view, seconds);
  sk_assets_watch(&view->assets, seconds);
  view->audible = !view->timeline.seeking;
  status = view->timeline.seeking ? sk_timeline_work(view) : run(view, seconds);
  view->audible = false;
  view->busy = false;
  return status;
}

double skulk_view_fraction(const skulk_view *view) { return !view || view->paused ? 1 : fmin(view->fraction, 1); }
