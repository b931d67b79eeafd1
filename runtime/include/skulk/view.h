/* The viewer and inspector of `skulk play`, for your own program. Link skulk::view. The conventions are those of
 * skulk.h. docs/viewer.md has the keys and the looks, and docs/inspector.md the panels.
 *
 * In a window of its own:                        Over your own SDL game:
 *
 *   skulk_view *view;                              options.renderer = renderer;
 *   skulk_view_create(world, NULL, &view);         options.inspector_only = true;
 *   while (skulk_view_frame(view)) {               skulk_view_create(world, &options, &view);
 *     skulk_watch(world);                          while (playing) {
 *   }                                                while (SDL_PollEvent(&e))
 *   skulk_view_destroy(view);                          if (!skulk_view_handle(view, &e)) my_event(&e);
 *                                                    skulk_view_advance(view, seconds);
 *                                                    my_draw();
 *                                                    skulk_view_set_camera(view, left, top, zoom);
 *                                                    skulk_view_draw(view);
 *                                                    SDL_RenderPresent(renderer);
 *                                                  }
 *
 * The view keeps the clock, so that it can pause, slow down and stop on a state: let it run the ticks, and read each
 * tick's events in the `events` callback. It changes the world only by running ticks, by setting inputs and by
 * rewinding. It takes over skulk_set_tracking(). Use it from the thread that owns SDL's video, and destroy it before
 * its world and its renderer. It allocates with SDL_malloc(). */
#ifndef SKULK_VIEW_H
#define SKULK_VIEW_H

#include <skulk/skulk.h>

#ifdef __cplusplus
extern "C" {
#endif

struct SDL_Renderer;
union SDL_Event;

typedef struct skulk_view skulk_view;

typedef struct skulk_view_options {
  size_t size;
  struct SDL_Renderer *renderer; /* what to draw into; default: a window of the view's own */
  const char *title;             /* of that window, until the scene shows one; default "Skulk" */
  int width, height;             /* of that window; default 1280 by 720 */
  const char *font;              /* a font file, or "none"; default: $SKULK_FONT, or else one of the system's */
  bool inspector_only; /* you draw the game and set its inputs: the view adds only overlays, notices and panels */
  bool no_input;       /* never call skulk_set_input() */

  void *user; /* the first argument of the callbacks */
  /* Runs one tick. Default: skulk_step(). A failure pauses the view and shows skulk_error(). */
  skulk_status (*step)(void *user, skulk_world *world);
  /* Called each time that skulk_events() has a new list: after each tick, and after a reload between ticks. */
  void (*events)(void *user, skulk_world *world);
  /* Takes the view's own messages, such as a missing font or a bad look, once each. Default: silence. */
  void (*log)(void *user, skulk_log_level level, const char *message);
  /* Plays a sound file, with a `volume` from 0 to 1 and a `pan` from -1, on the left, to 1. Default: SDL2_mixer, on the
   * device that you have opened with it, or else on one of the view's own. */
  void (*sound)(void *user, const char *path, double volume, double pan);
} skulk_view_options;

/* `options` may be null. On failure `*view` is null and the log callback is told why: SKULK_IO_ERROR means that there
 * is no display, or that `font` cannot be read. */
SKULK_API skulk_status skulk_view_create(skulk_world *world, const skulk_view_options *options, skulk_view **view);

/* Null is allowed. */
SKULK_API void skulk_view_destroy(skulk_view *view);

/* Why the last failed call on `view` failed. Never null. */
SKULK_API const char *skulk_view_error(const skulk_view *view);

/* Reads all that the world shows, and the files that it names, with no window and no audio device. Each thing that is
 * wrong goes to `log`, and gives SKULK_SCRIPT_ERROR. It turns tracking off. */
SKULK_API skulk_status skulk_view_check(skulk_world *world,
                                        void (*log)(void *user, skulk_log_level level, const char *message),
                                        void *user);

/* ---- A frame ----------------------------------------------------------------------------------------------------- */

/* One whole frame: takes all of SDL's events, advances by the real time that has passed, draws, presents, and waits
 * for the screen. False once the window has been closed or a script has asked to quit. */
SKULK_API bool skulk_view_frame(skulk_view *view);

/* The same, but no time passes, and it says that a debugger holds the game. It may be called from inside a tick, as by
 * a debugger's `idle`. */
SKULK_API bool skulk_view_still_frame(skulk_view *view);

/* Offers one event. True if the view used it, so that your game should not. Offer text events too. */
SKULK_API bool skulk_view_handle(skulk_view *view, const union SDL_Event *event);

/* Whether the inspector's prompt is open. No tick runs meanwhile, and a game that polls the keyboard should not. */
SKULK_API bool skulk_view_typing(const skulk_view *view);

/* Stands in for skulk_advance(): runs the ticks that `seconds` adds up to at the chosen speed, and none while paused.
 * It stops early after a tick that makes a request. */
SKULK_API skulk_status skulk_view_advance(skulk_view *view, double seconds);

/* Runs one tick, paused or not, in silence. */
SKULK_API skulk_status skulk_view_step(skulk_view *view);

/* Stands in for skulk_fraction(). */
SKULK_API double skulk_view_fraction(const skulk_view *view);

/* Draws, without presenting. It leaves the renderer's colour, blend mode, scale and clip as it found them. */
SKULK_API skulk_status skulk_view_draw(skulk_view *view);

/* Draws, and writes what the renderer then holds as a PNG file. It replaces no file but an earlier screenshot. */
SKULK_API skulk_status skulk_view_screenshot(skulk_view *view, const char *path);

/* ---- What the keys and the mouse do, as calls -------------------------------------------------------------------- */

/* Takes over the camera: the world's point x, y is at the top left, and a world pixel is `zoom` wide, in the units of
 * mouse events. A zoom of 0 gives the camera back. */
SKULK_API skulk_status skulk_view_set_camera(skulk_view *view, double x, double y, double zoom);

/* The skulk_layer bits to draw for every actor, whatever its look says, and this one for the names of states. */
#define SKULK_VIEW_STATES 0x10000u
SKULK_API skulk_status skulk_view_set_overlays(skulk_view *view, uint32_t overlays);

typedef enum skulk_panel {
  SKULK_PANEL_INSPECTOR = 1, /* the chosen actor, or a list to choose from; the toolbar and the timeline */
  SKULK_PANEL_PROFILE = 2,
  SKULK_PANEL_HELP = 4
} skulk_panel;

/* Opens these skulk_panel bits and closes the others. */
SKULK_API skulk_status skulk_view_set_panels(skulk_view *view, uint32_t panels);

/* Chooses an actor and opens the inspector on it. 0 chooses none. */
SKULK_API skulk_status skulk_view_select(skulk_view *view, skulk_actor actor);
SKULK_API skulk_actor skulk_view_selected(const skulk_view *view);

/* Pauses after each tick in which the chosen actor enters `state`: a name at any depth, or a dotted path. A parent is
 * entered by any way in from outside it. Null clears it, as does choosing another actor. */
SKULK_API skulk_status skulk_view_pause_on(skulk_view *view, const char *state);

SKULK_API skulk_status skulk_view_set_paused(skulk_view *view, bool paused);
SKULK_API bool skulk_view_paused(const skulk_view *view);

/* Game seconds to a real second, from 1/16 to 16. */
SKULK_API skulk_status skulk_view_set_speed(skulk_view *view, double speed);

/* Pauses, and sets out for a position of the world's recording, which must be seekable: see <skulk/record.h>. The
 * next calls of skulk_view_advance() each simulate a slice of the way. Play then follows the recorded input. */
SKULK_API skulk_status skulk_view_seek(skulk_view *view, int64_t position);
SKULK_API bool skulk_view_seeking(const skulk_view *view);

/* Shows a message for a few seconds. */
SKULK_API skulk_status skulk_view_notify(skulk_view *view, skulk_log_level level, const char *message);

/* ---- Requests -------------------------------------------------------------------------------------------------------
 * What a script, with world:emit("play.restart") and the like, or a key asks of the program round the view. */

typedef enum skulk_request {
  SKULK_REQUEST_NONE = 0,
  SKULK_REQUEST_RESTART = 1,
  SKULK_REQUEST_OPEN = 2, /* another scene, by a path relative to this one */
  SKULK_REQUEST_BACK = 3, /* to the scene that opened this one */
  SKULK_REQUEST_SAVE = 4, /* to a slot, whose name is letters, digits, '-' and '_' */
  SKULK_REQUEST_LOAD = 5,
  SKULK_REQUEST_QUIT = 6
} skulk_request;

/* Takes the oldest request. `*argument`, its path or slot, is never null and lasts until the next call; `argument` may
 * be null. You are free to ignore requests: only the last few are kept. */
SKULK_API skulk_request skulk_view_take_request(skulk_view *view, const char **argument);

#ifdef __cplusplus
}
#endif
#endif
