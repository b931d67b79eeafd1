/* The view's own window, and its frame loop. */
#include <string.h>

#include "view/view.h"

#define SHORTEST_FRAME (1.0 / 250) /* in case the screen does not pace us */
#define SOFTWARE_FRAME (1.0 / 60)

/* With no display SDL quietly falls back on a driver that shows nothing. */
static bool is_blind(void) {
  const char *driver = SDL_GetCurrentVideoDriver(), *asked = SDL_GetHint(SDL_HINT_VIDEODRIVER);
  bool shows_nothing = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 || strcmp(driver, "evdev") == 0;
  return shows_nothing && (!asked || !*asked);
}

skulk_status sk_window_open(skulk_view *view, int width, int height) {
  /* Signals are the host's. */
  SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_DEFAULT);
  /* The first click after coming back from the editor counts. */
  SDL_SetHintWithPriority(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1", SDL_HINT_DEFAULT);
  bool hosted = SDL_WasInit(SDL_INIT_VIDEO);
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
    return sk_view_fail(view, SKULK_IO_ERROR, "there is no display to open a window on (%s)", SDL_GetError());
  }
  view->subsystems = SDL_INIT_VIDEO;
  if (!hosted && is_blind()) return sk_view_fail(view, SKULK_IO_ERROR, "there is no display to open a window on");
  if (!view->options.no_input && SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0) {
    view->subsystems |= SDL_INIT_GAMECONTROLLER;
  }
  view->window = SDL_CreateWindow(view->default_title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                                  SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (view->window) view->renderer = SDL_CreateRenderer(view->window, -1, SDL_RENDERER_PRESENTVSYNC);
  if (view->window && !view->renderer) view->renderer = SDL_CreateRenderer(view->window, -1, SDL_RENDERER_SOFTWARE);
  if (!view->renderer) return sk_view_fail(view, SKULK_IO_ERROR, "cannot open a window: %s", SDL_GetError());
  /* Otherwise a held key brings up an input method. */
  if (!hosted) SDL_StopTextInput();
  return SKULK_OK;
}

void sk_window_close(skulk_view *view) {
  if (view->window && view->renderer) SDL_DestroyRenderer(view->renderer);
  if (view->window) SDL_DestroyWindow(view->window);
  if (view->subsystems) SDL_QuitSubSystem(view->subsystems);
}

void sk_window_draw_afresh(skulk_view *view) {
  if (view->window) {
    SDL_SetRenderDrawColor(view->renderer, 0, 0, 0, 0xff);
    SDL_RenderClear(view->renderer);
  }
  skulk_view_draw(view);
}

static bool show_frame(skulk_view *view, bool advances) {
  if (!view) return false;
  SDL_Event event;
  while (SDL_PollEvent(&event)) {
    if (event.type == SDL_QUIT) sk_view_request(view, SKULK_REQUEST_QUIT, "");
    skulk_view_handle(view, &event);
  }
  if (view->closed) return false;
  double now = sk_view_seconds();
  double seconds = view->last_frame > 0 ? now - view->last_frame : 0;
  view->last_frame = now; /* first, since a debugger may hold a tick up, and show frames meanwhile */
  if (advances) skulk_view_advance(view, seconds);
  /* One still frame between ticks is only a slow condition. */
  view->is_held = !advances && view->was_still;
  view->was_still = !advances;
  sk_window_draw_afresh(view);
  view->is_held = false;
  SDL_RenderPresent(view->renderer);
#ifndef __EMSCRIPTEN__ /* where the browser paces the frames, and a delay would spin */
  double wait = now + (view->painter.software ? SOFTWARE_FRAME : SHORTEST_FRAME) - sk_view_seconds();
  if (wait > 0) SDL_Delay((Uint32)(wait * 1000));
#endif
  return !view->closed;
}

bool skulk_view_frame(skulk_view *view) { return show_frame(view, true); }

bool skulk_view_still_frame(skulk_view *view) { return show_frame(view, false); }
