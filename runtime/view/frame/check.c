/* Finding what is wrong with a scene's looks, with no window. */
#include "view/view.h"

enum { SIDE = 64 };

typedef struct Findings {
  void (*log)(void *user, skulk_log_level level, const char *message);
  void *user;
  bool listening, any;
} Findings;

static void note(void *user, skulk_log_level level, const char *message) {
  Findings *findings = user;
  if (!findings->listening) return;
  findings->any = true;
  if (findings->log) findings->log(findings->user, level, message);
}

skulk_status skulk_view_check(skulk_world *world, void (*log)(void *user, skulk_log_level level, const char *message),
                              void *user) {
  SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormat(0, SIDE, SIDE, 32, SDL_PIXELFORMAT_ARGB8888);
  SDL_Renderer *renderer = surface ? SDL_CreateSoftwareRenderer(surface) : NULL;
  Findings findings = {.log = log, .user = user};
  skulk_view_options options = {sizeof options,   renderer,          .font = "none",
                                .no_input = true, .user = &findings, .log = note};
  skulk_view *view = NULL;
  skulk_status status = renderer ? skulk_view_create(world, &options, &view) : SKULK_OUT_OF_MEMORY;
  findings.listening = true;
  if (view) skulk_view_draw(view);
  skulk_view_destroy(view);
  if (renderer) SDL_DestroyRenderer(renderer);
  SDL_FreeSurface(surface);
  return findings.any ? SKULK_SCRIPT_ERROR : status;
}
