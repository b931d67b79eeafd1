/* The viewer's own keys and clicks. What it does not use goes to the game's inputs. */
#include <math.h>
#include <string.h>

#include "view/view.h"

#define ZOOM_STEP 1.25
#define SCROLL_STEP 48.0

static const struct {
  SDL_Scancode key;
  SkCommand command;
  int64_t argument;
  bool repeats;
  bool always; /* even over a host's game, with the inspector closed */
} keys[] = {
    {SDL_SCANCODE_F1, SK_DO_PANEL, SKULK_PANEL_HELP, .always = true},
    {SDL_SCANCODE_F2, SK_DO_PANEL, SKULK_PANEL_INSPECTOR, .always = true},
    {SDL_SCANCODE_F3, SK_DO_PANEL, SKULK_PANEL_PROFILE, .always = true},
    {SDL_SCANCODE_F4, SK_DO_OVERLAY, .argument = SKULK_VIEW_STATES},
    {SDL_SCANCODE_F5, SK_DO_REQUEST, .argument = SKULK_REQUEST_RESTART},
    {SDL_SCANCODE_F6, SK_DO_OVERLAY, .argument = SKULK_LAYER_SENSORS},
    {SDL_SCANCODE_F7, SK_DO_OVERLAY, .argument = SKULK_LAYER_PATHS},
    {SDL_SCANCODE_F8, SK_DO_OVERLAY, .argument = SKULK_LAYER_ROUTES | SKULK_LAYER_MARKERS},
    {SDL_SCANCODE_F9, SK_DO_OVERLAY, .argument = SKULK_LAYER_CONTACTS},
    {SDL_SCANCODE_F10, SK_DO_OVERLAY, .argument = SKULK_LAYER_BODIES | SKULK_LAYER_WALLS | SKULK_LAYER_JOINTS},
    {SDL_SCANCODE_F11, .command = SK_DO_FULLSCREEN},
    {SDL_SCANCODE_P, .command = SK_DO_PAUSE},
    {SDL_SCANCODE_PAUSE, .command = SK_DO_PAUSE},
    {SDL_SCANCODE_PERIOD, SK_DO_STEP, .repeats = true},
    {SDL_SCANCODE_COMMA, SK_DO_SHIFT, 0, .repeats = true},
    {SDL_SCANCODE_PAGEUP, SK_DO_SHIFT, -1, .repeats = true},
    {SDL_SCANCODE_BACKSPACE, SK_DO_SHIFT, -1, .repeats = true},
    {SDL_SCANCODE_PAGEDOWN, SK_DO_SHIFT, 1, .repeats = true},
    {SDL_SCANCODE_END, SK_DO_SHIFT, .argument = INT32_MAX},
    {SDL_SCANCODE_T, .command = SK_DO_TAKE_OVER},
    {SDL_SCANCODE_LEFTBRACKET, SK_DO_SPEED, .argument = -1},
    {SDL_SCANCODE_RIGHTBRACKET, SK_DO_SPEED, .argument = 1},
    {SDL_SCANCODE_BACKSLASH, SK_DO_SPEED, .argument = 0},
    {SDL_SCANCODE_GRAVE, .command = SK_DO_PROMPT},
    {SDL_SCANCODE_TAB, SK_DO_SELECT_NEXT, .repeats = true},
    {SDL_SCANCODE_MINUS, SK_DO_ZOOM, -1, .repeats = true},
    {SDL_SCANCODE_EQUALS, SK_DO_ZOOM, 1, .repeats = true},
    {SDL_SCANCODE_HOME, .command = SK_DO_RECENTRE},
    {SDL_SCANCODE_ESCAPE, .command = SK_DO_ESCAPE},
};

static void select_next(skulk_view *view, bool backward) {
  size_t count, at = 0;
  const skulk_pose *poses = skulk_poses(view->world, NULL, &count);
  if (!count) return;
  while (at < count && poses[at].actor < view->selected + !backward) at++;
  skulk_view_select(view, poses[(backward ? at + count - 1 : at) % count].actor);
}

static void escape(skulk_view *view) {
  if (view->panels & SKULK_PANEL_HELP) {
    skulk_view_set_panels(view, view->panels ^ SKULK_PANEL_HELP);
  } else if (view->panels) {
    skulk_view_set_panels(view, 0);
  } else {
    sk_view_request(view, SKULK_REQUEST_BACK, "");
  }
}

static void toggle_fullscreen(SDL_Window *window) {
  if (!window) return;
  bool full = SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN;
  SDL_SetWindowFullscreen(window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void sk_view_do(skulk_view *view, SkCommand command, int64_t argument, const char *name) {
  SkRect screen = view->camera.screen;
  switch (command) {
    case SK_DO_PAUSE: skulk_view_set_paused(view, !view->paused); break;
    case SK_DO_STEP:
      view->steps_asked += view->paused;
      view->paused = true;
      break;
    case SK_DO_SPEED:
      view->speed = argument ? sk_view_clamp(ldexp(view->speed, (int)argument), 1.0 / 16, 16) : 1;
      break;
    case SK_DO_OVERLAY:
      view->overlays =
          view->overlays & argument ? view->overlays & ~(uint32_t)argument : view->overlays | (uint32_t)argument;
      break;
    case SK_DO_PANEL: skulk_view_set_panels(view, view->panels ^ (uint32_t)argument); break;
    case SK_DO_SELECT: skulk_view_select(view, (skulk_actor)argument); break;
    case SK_DO_SELECT_NEXT: select_next(view, argument < 0); break;
    case SK_DO_PAUSE_ON: skulk_view_pause_on(view, strcmp(name, view->pause_on) == 0 ? NULL : name); break;
    case SK_DO_SET_STATE: sk_prompt_force_state(view, name); break;
    case SK_DO_PROMPT: sk_prompt_open(view, name, SK_LINE_SIZE); break;
    case SK_DO_CHANGE: sk_values_change(view, name); break;
    case SK_DO_FOLD: sk_values_fold(view, name); break;
    case SK_DO_POINT: sk_prompt_point(view); break;
    case SK_DO_CHASE:
      view->camera.chased = view->camera.chased ? 0 : view->selected;
      view->camera.panned = false;
      break;
    case SK_DO_ZOOM:
      sk_camera_magnify(&view->camera, pow(ZOOM_STEP, (double)argument),
                        (skulk_point){screen.x + screen.w / 2, screen.y + screen.h / 2});
      break;
    case SK_DO_RECENTRE: sk_camera_recentre(&view->camera); break;
    case SK_DO_ESCAPE: escape(view); break;
    case SK_DO_REQUEST: sk_view_request(view, (skulk_request)argument, ""); break;
    case SK_DO_FULLSCREEN: toggle_fullscreen(view->window); break;
    case SK_DO_SHIFT: sk_timeline_shift(view, argument ? (double)argument / skulk_dt(view->world) : -1); break;
    case SK_DO_SCRUB:
      view->timeline.dragged = true;
      sk_timeline_scrub(view);
      break;
    case SK_DO_TAKE_OVER: sk_timeline_take_over(view); break;
    case SK_DO_PICK: view->devices.pick = (double)argument; break;
    default: break;
  }
}

/* The key that is labelled Q. A layout with no Latin letters, such as Russian, has it where a US keyboard does. */
static bool is_q(const SDL_Keysym *key) {
  if (key->sym == SDLK_q) return true;
  bool is_latin_letter = key->sym >= SDLK_a && key->sym <= SDLK_z;
  return key->scancode == SDL_SCANCODE_Q && !is_latin_letter && SDL_GetScancodeFromKey(SDLK_q) == SDL_SCANCODE_UNKNOWN;
}

static bool quits(const skulk_view *view, const SDL_Event *event) {
  /* Windows gives AltGr as Ctrl and Alt, and with Q that is a German @. */
  if (event->type == SDL_KEYDOWN && view->prompt.open && event->key.keysym.mod & KMOD_ALT) return false;
  return event->type == SDL_KEYDOWN && event->key.keysym.mod & (KMOD_CTRL | KMOD_GUI) && is_q(&event->key.keysym) &&
         view->window;
}

static bool on_key(skulk_view *view, const SDL_KeyboardEvent *event) {
  /* These belong to the desktop: Alt+Tab to the editor must not choose an actor. */
  if (event->keysym.mod & (KMOD_LALT | KMOD_GUI)) return false;
  for (size_t i = 0; i < SK_LENGTH(keys); i++) {
    if (keys[i].key != event->keysym.scancode) continue;
    if (view->options.inspector_only && !view->panels && !keys[i].always) return false;
    bool backward = keys[i].command == SK_DO_SELECT_NEXT && event->keysym.mod & KMOD_SHIFT;
    if (!event->repeat || keys[i].repeats) sk_view_do(view, keys[i].command, backward ? -1 : keys[i].argument, "");
    view->prompt.muted = view->prompt.open;
    return true;
  }
  return false;
}

static const SkHotspot *hotspot_under_pointer(const skulk_view *view) {
  for (size_t i = view->hotspot_count; i-- > 0;) {
    if (sk_widget_hovered(view, view->hotspots[i].rect)) return &view->hotspots[i];
  }
  return NULL;
}

static bool on_press(skulk_view *view, Uint8 button) {
  const SkHotspot *hotspot = hotspot_under_pointer(view);
  if (!sk_widget_hovered(view, view->sidebar)) sk_prompt_close(view);
  if (hotspot) {
    bool is_other = button == SDL_BUTTON_RIGHT || (button == SDL_BUTTON_LEFT && SDL_GetModState() & KMOD_SHIFT);
    if (is_other && hotspot->command == SK_DO_PAUSE_ON) {
      sk_view_do(view, SK_DO_SET_STATE, 0, hotspot->name);
    } else if (button == SDL_BUTTON_LEFT) {
      sk_view_do(view, hotspot->command, hotspot->argument, hotspot->name);
    }
    return true;
  }
  bool inspecting = view->panels & SKULK_PANEL_INSPECTOR;
  bool ours = inspecting || !view->game_has_pointer || SDL_GetModState() & KMOD_CTRL;
  if (button == SDL_BUTTON_LEFT && ours) {
    skulk_actor actor = sk_cast_pick(&view->cast, view->devices.pointer);
    if (actor) skulk_view_select(view, actor);
    if (actor || !inspecting) return actor;
  }
  if (!view->camera.hosted && (button == SDL_BUTTON_MIDDLE || ours)) view->panning = button;
  return view->panning == button || inspecting;
}

static bool on_wheel(skulk_view *view, int notches) {
  if (sk_widget_hovered(view, view->sidebar)) {
    view->scroll = fmax(view->scroll - notches * SCROLL_STEP, 0);
    return true;
  }
  sk_camera_magnify(&view->camera, pow(ZOOM_STEP, sk_view_clamp(notches, -8, 8)), view->devices.pointer);
  return !view->camera.hosted;
}

static void move_pointer(skulk_view *view, double x, double y) {
  SkDevices *devices = &view->devices;
  if (view->panning) sk_camera_pan(&view->camera, x - devices->pointer.x, y - devices->pointer.y);
  devices->pointer = (skulk_point){x, y};
  devices->has_pointer = true;
  if (view->timeline.dragged) sk_timeline_scrub(view);
}

static bool on_button(skulk_view *view, const SDL_MouseButtonEvent *event) {
  if (event->x != view->devices.pointer.x || event->y != view->devices.pointer.y || !view->devices.has_pointer) {
    move_pointer(view, event->x, event->y);
  }
  uint32_t bit = 1U << (event->button & 31);
  bool taken = event->type == SDL_MOUSEBUTTONDOWN ? on_press(view, event->button) : view->taken_buttons & bit;
  view->taken_buttons &= ~bit;
  view->timeline.dragged &= event->type == SDL_MOUSEBUTTONDOWN;
  if (event->type == SDL_MOUSEBUTTONDOWN) {
    view->taken_buttons |= taken ? bit : 0;
  } else if (view->panning == event->button) {
    view->panning = 0;
  }
  return taken;
}

static bool is_for_another_window(const skulk_view *view, const SDL_Event *event) {
  if (event->type < SDL_KEYDOWN || event->type > SDL_MOUSEWHEEL) return false;
  /* Key and mouse events all start alike. */
  SDL_Window *window = SDL_RenderGetWindow(view->renderer);
  return window && event->key.windowID && event->key.windowID != SDL_GetWindowID(window);
}

bool skulk_view_handle(skulk_view *view, const SDL_Event *event) {
  if (!view || !event || is_for_another_window(view, event)) return false;
  if (quits(view, event)) {
    sk_view_request(view, SKULK_REQUEST_QUIT, "");
    return true;
  }
  if (sk_prompt_handle(view, event)) return true;
  bool used = false;
  switch (event->type) {
    case SDL_KEYDOWN: used = on_key(view, &event->key); break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: used = on_button(view, &event->button); break;
    case SDL_MOUSEWHEEL: used = on_wheel(view, event->wheel.y); break;
    case SDL_MOUSEMOTION:
      move_pointer(view, event->motion.x, event->motion.y);
      used = view->taken_buttons;
      break;
    case SDL_CONTROLLERBUTTONDOWN:
      used = event->cbutton.button == SDL_CONTROLLER_BUTTON_BACK && !view->options.inspector_only;
      if (used) escape(view);
      break;
    case SDL_WINDOWEVENT:
      if (view->window && event->window.event == SDL_WINDOWEVENT_CLOSE &&
          event->window.windowID == SDL_GetWindowID(view->window)) {
        sk_view_request(view, SKULK_REQUEST_QUIT, "");
      }
      break;
    case SDL_RENDER_DEVICE_RESET:
      sk_assets_forget(&view->assets);
      sk_paint_open(&view->painter, view->renderer);
      break;
    default: break;
  }
  return used || (!view->options.no_input && sk_devices_handle(&view->devices, event, &view->notices));
}
