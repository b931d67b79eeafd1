/* Making a view, drawing it, and its settings. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "view/view.h"

#define ALL_OVERLAYS (0xffU | SKULK_VIEW_STATES)
#define ALL_PANELS (SKULK_PANEL_INSPECTOR | SKULK_PANEL_PROFILE | SKULK_PANEL_HELP)
#define SIDEBAR_WIDTH 370.0
#define TOOLBAR_WIDTH 750.0
#define CHECK_PERIOD 0.5
enum { SMALLEST_WINDOW = 64, LARGEST_WINDOW = 8192 };

skulk_status sk_view_fail(skulk_view *view, skulk_status status, const char *format, ...) {
  va_list args;
  va_start(args, format);
  vsnprintf(view->error, sizeof view->error, format, args);
  va_end(args);
  return status;
}

const char *skulk_view_error(const skulk_view *view) { return view ? view->error : "there is no view"; }

static skulk_status open_font(skulk_view *view, const char *path) {
  view->font.painter = &view->painter;
  if (!path) path = SDL_getenv("SKULK_FONT");
  if (path && !*path) path = NULL;
  if ((!path || strcmp(path, "none") != 0) && sk_font_open(&view->font, path)) return SKULK_OK;
  if (path && strcmp(path, "none") != 0) {
    return sk_view_fail(view, SKULK_IO_ERROR, "cannot read the font %s: %s", path, SDL_GetError());
  }
  sk_notices_tell(&view->notices,
                  "there is no font, so no text is drawn. Install DejaVu Sans (fonts-dejavu-core on Debian), or set "
                  "SKULK_FONT to a .ttf file.");
  return SKULK_OK;
}

static skulk_status open_view(skulk_view *view, const skulk_view_options *options) {
  int width = options->width ? options->width : 1280, height = options->height ? options->height : 720;
  if (SDL_min(width, height) < SMALLEST_WINDOW || SDL_max(width, height) > LARGEST_WINDOW) {
    return sk_view_fail(view, SKULK_BAD_ARGUMENT, "a window's sides must be from %d to %d", SMALLEST_WINDOW,
                        LARGEST_WINDOW);
  }
  SDL_utf8strlcpy(view->default_title, options->title ? options->title : "Skulk", sizeof view->default_title);
  view->renderer = options->renderer;
  skulk_status status = open_font(view, options->font);
  if (status == SKULK_OK && !view->renderer) status = sk_window_open(view, width, height);
  if (status == SKULK_OK && !sk_paint_open(&view->painter, view->renderer)) {
    status = sk_view_fail(view, SKULK_IO_ERROR, "cannot draw with this renderer: %s", SDL_GetError());
  }
  return status;
}

skulk_status skulk_view_create(skulk_world *world, const skulk_view_options *options, skulk_view **view) {
  if (view) *view = NULL;
  skulk_view_options own = {0};
  /* A struct from an older header is shorter, and never ends before `log`. */
  if (options && options->size < offsetof(skulk_view_options, log) + sizeof own.log) return SKULK_BAD_ARGUMENT;
  if (options) memcpy(&own, options, SDL_min(options->size, sizeof own));
  skulk_view *made = world && view ? SDL_calloc(1, sizeof *made) : NULL;
  if (!made) {
    if (own.log) own.log(own.user, SKULK_LOG_ERROR, world && view ? "out of memory" : "a view needs a world");
    return world && view ? SKULK_OUT_OF_MEMORY : SKULK_BAD_ARGUMENT;
  }
  made->world = world;
  made->options = own;
  made->options.title = made->options.font = NULL;
  made->options.no_input |= own.inspector_only;
  made->notices.log = own.log;
  made->notices.user = own.user;
  made->speed = made->fraction = made->camera.zoom = made->camera.magnified = 1;
  made->needs_faults = true;
  made->assets = (SkAssets){world, &made->painter, .notices = &made->notices};
  made->looks.assets = &made->assets;
  skulk_status status = open_view(made, &own);
  if (status != SKULK_OK) {
    if (own.log) own.log(own.user, SKULK_LOG_ERROR, made->error);
    skulk_view_destroy(made);
    return status;
  }
  if (!made->options.no_input) sk_devices_open(&made->devices, &made->notices);
  sk_view_track(made);
  sk_assets_find_folder(&made->assets);
  sk_camera_measure(&made->camera, world);
  *view = made;
  return SKULK_OK;
}

void skulk_view_destroy(skulk_view *view) {
  if (!view) return;
  if (view->painter.atlas) skulk_set_tracking(view->world, 0);
  sk_prompt_close(view);
  sk_devices_close(&view->devices);
  sk_font_close(&view->font);
  sk_assets_forget(&view->assets);
  sk_speaker_close(&view->speaker);
  sk_paint_close(&view->painter);
  sk_window_close(view);
  SDL_free(view->cast.figures);
  SDL_free((void *)view->cast.pictured);
  SDL_free(view->cast.corners);
  SDL_free(view);
}

static void catch_up(skulk_view *view) {
  if (view->check_age > CHECK_PERIOD) {
    view->check_age = 0;
    view->needs_faults |= view->notices.faults.count > 0; /* a stopped actor may have been despawned */
    sk_camera_check_walls(&view->camera, view->world);
  }
  if (view->needs_faults) sk_notices_read_faults(&view->notices, view->world);
  if (view->needs_faults) sk_assets_find_folder(&view->assets);
  if (view->needs_faults) view->looks.type_count = 0; /* the code may be new */
  view->needs_faults = false;
  view->notices.data.count = view->notices.data.left_out = 0;
  view->hotspot_count = 0;
}

/* Notices are kept above it. */
static void draw_time_badge(skulk_view *view, SkRect *free_area) {
  char speed[32] = "", text[96];
  if (view->speed != 1) {
    snprintf(speed, sizeof speed, view->speed < 1 ? "1/%.3g speed" : "%.3g\xc3\x97 speed",
             fmax(view->speed, 1 / view->speed));
  }
  const char *pace = view->is_held ? "held by the debugger" : view->paused ? "paused" : speed;
  bool replaying = sk_timeline_of(view).replaying && !view->is_held;
  snprintf(text, sizeof text, "%s%s%s", pace, *pace && replaying ? "  \xc2\xb7  " : "",
           replaying ? "replay: T takes over" : "");
  if (!*text) return;
  SkPen pen = {13, SK_BLACK, true, .align = SK_CENTRE};
  SkRect screen = view->camera.screen;
  double width = sk_font_width(&view->font, pen, text) + 24, y = screen.y + screen.h - 62;
  sk_paint_rect(&view->painter, (SkRect){screen.x + (screen.w - width) / 2, y, width, 24}, SK_YELLOW);
  sk_font_line(&view->font, pen, screen.x + screen.w / 2, y + 3, text);
  free_area->h = fmin(free_area->h, y - 6 - free_area->y);
}

skulk_status skulk_view_draw(skulk_view *view) {
  if (!view) return SKULK_BAD_ARGUMENT;
  double start = sk_view_seconds();
  catch_up(view);
  double old_width = view->painter.width, old_height = view->painter.height;
  sk_paint_begin(&view->painter);
  if (view->painter.width != old_width || view->painter.height != old_height) view->camera.settled = false;
  SkRect screen = {0, 0, fmax(view->painter.width, 1), fmax(view->painter.height, 1)};
  bool inspecting = view->panels & SKULK_PANEL_INSPECTOR;
  double side = inspecting ? round(fmin(SIDEBAR_WIDTH, screen.w * 0.5)) : 0;
  view->sidebar = (SkRect){screen.w - side, 0, side, screen.h};
  screen.w -= side;
  if (inspecting) screen.h = fmax(screen.h - SK_TOOLBAR_HEIGHT, 1);
  /* In a narrow window the toolbar runs on under the sidebar. */
  SkRect toolbar = {0, screen.h, screen.w < TOOLBAR_WIDTH ? view->painter.width : screen.w, SK_TOOLBAR_HEIGHT};
  if (toolbar.w > screen.w) view->sidebar.h = screen.h;

  static const skulk_value nothing = {.type = SKULK_TABLE};
  const skulk_value *shown = view->options.inspector_only ? &nothing : skulk_world_shown(view->world);
  view->shown = (SkDatum){.value = shown, .notices = &view->notices};
  SkDatum camera = sk_datum_field(&view->shown, "camera");
  view->game_has_pointer = view->options.inspector_only || sk_datum_flag(&view->shown, "pointer", false);
  sk_looks_read(&view->looks, &view->shown);
  sk_effects_check(view);
  sk_effects_update(view);
  sk_camera_update(&view->camera, view->world, &camera, screen, skulk_view_fraction(view));
  /* The ticks on the way to a seek's end would only flicker, and slow it. */
  if (!view->timeline.seeking) sk_stage_draw(view);
  SkRect free_area = sk_hud_draw(view);
  const char *title = sk_datum_string(&view->shown, "title", view->default_title);
  if (view->window && strncmp(title, view->title, sizeof view->title - 1) != 0) {
    SDL_strlcpy(view->title, title, sizeof view->title);
    SDL_SetWindowTitle(view->window, view->title);
  }

  if (view->timeline.seeking) sk_timeline_draw_progress(view);
  if (!inspecting) draw_time_badge(view, &free_area);
  if (view->panels & SKULK_PANEL_PROFILE) sk_profile_draw(view);
  sk_notices_draw(&view->notices, &view->font, free_area);
  if (inspecting) {
    sk_inspector_draw(view);
    sk_toolbar_draw(view, toolbar);
  }
  if (view->panels & SKULK_PANEL_HELP) sk_help_draw(view);
  sk_paint_end(&view->painter);
  /* SDL only queues its work, which would then not be counted. */
  if (view->panels & SKULK_PANEL_PROFILE) SDL_RenderFlush(view->renderer);
  double *mean = &view->profile.draw_seconds;
  *mean += (sk_view_seconds() - start - *mean) * (*mean > 0 ? 0.1 : 1);
  return SKULK_OK;
}

skulk_status skulk_view_set_camera(skulk_view *view, double x, double y, double zoom) {
  if (!view) return SKULK_BAD_ARGUMENT;
  if (!(fabs(x) <= SK_FAR && fabs(y) <= SK_FAR && (zoom == 0 || (zoom >= 1e-4 && zoom <= 1e4)))) {
    return sk_view_fail(view, SKULK_BAD_ARGUMENT, "a camera needs a finite place, and a zoom from 0.0001 to 10000");
  }
  sk_camera_recentre(&view->camera);
  view->camera.hosted = zoom > 0;
  view->camera.settled = false;
  if (zoom > 0) {
    view->camera.zoom = zoom;
    view->camera.origin = (skulk_point){-x * zoom, -y * zoom};
  }
  return SKULK_OK;
}

skulk_status skulk_view_set_overlays(skulk_view *view, uint32_t overlays) {
  if (!view) return SKULK_BAD_ARGUMENT;
  if (overlays & ~ALL_OVERLAYS) return sk_view_fail(view, SKULK_BAD_ARGUMENT, "there is no such overlay");
  view->overlays = overlays;
  return SKULK_OK;
}

skulk_status skulk_view_set_panels(skulk_view *view, uint32_t panels) {
  if (!view) return SKULK_BAD_ARGUMENT;
  if (panels & ~(uint32_t)ALL_PANELS) return sk_view_fail(view, SKULK_BAD_ARGUMENT, "there is no such panel");
  bool timing_changed = (panels ^ view->panels) & SKULK_PANEL_PROFILE;
  view->panels = panels;
  if (!(panels & SKULK_PANEL_INSPECTOR)) skulk_view_select(view, 0);
  if (timing_changed) {
    view->profile.filled = false;
    sk_view_track(view);
  }
  return SKULK_OK;
}

skulk_status skulk_view_select(skulk_view *view, skulk_actor actor) {
  if (!view) return SKULK_BAD_ARGUMENT;
  if (actor && !skulk_alive(view->world, actor)) return sk_view_fail(view, SKULK_NOT_FOUND, "there is no such actor");
  if (actor != view->selected) {
    sk_prompt_close(view);
    view->pause_on[0] = '\0';
    view->scroll = 0;
    view->camera.chased = view->camera.chased ? actor : 0;
  }
  if (actor != view->selected) view->graph_top = 0;
  view->selected = actor;
  if (actor) view->panels |= SKULK_PANEL_INSPECTOR;
  return SKULK_OK;
}

skulk_actor skulk_view_selected(const skulk_view *view) { return view ? view->selected : 0; }

skulk_status skulk_view_pause_on(skulk_view *view, const char *state) {
  if (!view) return SKULK_BAD_ARGUMENT;
  skulk_pose pose;
  skulk_value type;
  if (!state) {
    view->pause_on[0] = '\0';
    return SKULK_OK;
  }
  if (skulk_get_pose(view->world, view->selected, &pose) || skulk_inspect_type(view->world, pose.type, &type)) {
    return sk_view_fail(view, SKULK_NOT_FOUND, "choose an actor before a state to pause on");
  }
  const skulk_value *states = skulk_field(&type, "states");
  char names[256] = "";
  for (size_t i = 0; i < states->length; i++) {
    const char *name = skulk_to_string(skulk_field(&states->as.entries[i].value, "name"), "");
    if (sk_path_has_part(name, state) && strlen(state) < sizeof view->pause_on) {
      SDL_strlcpy(view->pause_on, state, sizeof view->pause_on);
      return SKULK_OK;
    }
    SDL_strlcat(names, " ", sizeof names);
    SDL_strlcat(names, name, sizeof names);
  }
  return sk_view_fail(view, SKULK_NOT_FOUND, "%s has no state '%s'; it has:%s", pose.type, state,
                      *names ? names : " none");
}

skulk_status skulk_view_set_paused(skulk_view *view, bool paused) {
  if (!view) return SKULK_BAD_ARGUMENT;
  view->paused = paused;
  view->steps_asked = 0;
  return SKULK_OK;
}

bool skulk_view_paused(const skulk_view *view) { return view && view->paused; }

skulk_status skulk_view_set_speed(skulk_view *view, double speed) {
  if (!view) return SKULK_BAD_ARGUMENT;
  if (!(speed >= 1.0 / 16 && speed <= 16))
    return sk_view_fail(view, SKULK_BAD_ARGUMENT, "speed must be from 1/16 to 16");
  view->speed = speed;
  return SKULK_OK;
}

skulk_status skulk_view_notify(skulk_view *view, skulk_log_level level, const char *message) {
  if (!view) return SKULK_BAD_ARGUMENT;
  if (!message || (unsigned)level > SKULK_LOG_ERROR) {
    return sk_view_fail(view, SKULK_BAD_ARGUMENT, "a notice needs a level and a message");
  }
  sk_notices_add(&view->notices, level, "%s", message);
  return SKULK_OK;
}
