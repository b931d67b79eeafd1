/* A host of the viewer, on a software renderer, and the events that tests give it. */
#ifndef SK_TESTS_VIEW_HOST_H
#define SK_TESTS_VIEW_HOST_H

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include <SDL.h>
#include <math.h>
#include <skulk/record.h>
#include <skulk/view.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 800, HEIGHT = 500 };
#define FLOOR 0x1a1e2bU
#define PINK 0xf58ac0U
#define HOSTS_COLOR 0x010203U

/* A world pixel is a screen pixel. The probe copies inputs into its mem; the runner moves 10 pixels a tick. */
static const char SCENE[] =
    "world:show('camera', { x = 0, y = 0, w = 800, h = 500 }) world:show('level', {})\n"
    "world:show('looks', { probe = { shape = 'dot', color = 'pink' }, runner = { shape = 'dot', color = 'pink' } })\n"
    "world:define('probe', { body = { radius = 10 }, initial = 'read', states = { read = function(self)\n"
    "  while true do\n"
    "    for name in ('left right action restart pointer pointer_x pointer_y pick aim_x'):gmatch('%S+') do\n"
    "      self.mem[name] = world:input(name)\n"
    "    end\n"
    "    if world:input('restart') > 0 then world:emit('play.restart') end\n"
    "    if world:input('slot1') > 0 then world:show('pointer', true) end\n"
    "    if world:input('slot2') > 0 then world:show('menu', { items = { 'a', 'b' } }) end\n"
    "    self:wait_tick()\n"
    "  end\n"
    "end } })\n"
    "world:define('runner', { body = { radius = 2 }, initial = 'run',\n"
    "  states = { run = function(self) self:set_velocity(600, 0) end } })\n"
    "world:spawn('probe', { x = 100, y = 100 }) world:spawn('runner', { x = 100, y = 300 })\n";

typedef struct Host {
  SDL_Surface *surface;
  SDL_Renderer *renderer;
  skulk_world *world;
  skulk_view *view;
  int event_lists;
  skulk_status nested;
} Host;

static inline void on_events(void *user, skulk_world *world) {
  (void)world;
  Host *host = user;
  host->event_lists++;
  host->nested = skulk_view_step(host->view);
}

static inline int open_host(void **state, bool inspector_only) {
  Host *host = *state = test_calloc(1, sizeof *host);
  host->surface = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
  host->renderer = SDL_CreateSoftwareRenderer(host->surface);
  assert_int_equal(skulk_create(NULL, &host->world), SKULK_OK);
  if (!inspector_only) assert_int_equal(skulk_record(host->world, NULL), SKULK_OK);
  assert_int_equal(skulk_set_source(host->world, "scene.lua", SCENE, strlen(SCENE)), SKULK_OK);
  assert_int_equal(skulk_load_scene(host->world, "scene.lua"), SKULK_OK);
  skulk_view_options options = {.size = sizeof options,
                                .renderer = host->renderer,
                                .inspector_only = inspector_only,
                                .user = host,
                                .events = on_events};
  assert_int_equal(skulk_view_create(host->world, &options, &host->view), SKULK_OK);
  assert_int_equal(skulk_view_step(host->view), SKULK_OK);
  return skulk_view_draw(host->view);
}

static inline int open_game(void **state) { return open_host(state, false); }
static inline int open_overlay(void **state) { return open_host(state, true); }

static inline int close_host(void **state) {
  Host *host = *state;
  skulk_view_destroy(host->view);
  skulk_destroy(host->world);
  SDL_DestroyRenderer(host->renderer);
  SDL_FreeSurface(host->surface);
  test_free(host);
  return 0;
}

static inline bool key(Host *host, SDL_Scancode code, bool down) {
  SDL_Event event = {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = code}};
  return skulk_view_handle(host->view, &event);
}

static inline bool tap(Host *host, SDL_Scancode code) {
  bool used = key(host, code, true);
  key(host, code, false);
  return used;
}

static inline bool button(Host *host, Uint32 type, Uint8 which, int x, int y) {
  return skulk_view_handle(host->view, &(SDL_Event){.button = {.type = type, .button = which, .x = x, .y = y}});
}

static inline bool click(Host *host, int x, int y) {
  bool used = button(host, SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT, x, y);
  button(host, SDL_MOUSEBUTTONUP, SDL_BUTTON_LEFT, x, y);
  return used;
}

static inline double seen(Host *host, const char *input) {
  skulk_value value;
  assert_int_equal(skulk_get_mem(host->world, 1, input, &value), SKULK_OK);
  return skulk_to_number(&value, NAN);
}

static inline double next(Host *host, const char *input) {
  assert_int_equal(skulk_view_step(host->view), SKULK_OK);
  return seen(host, input);
}

static inline uint32_t drawn(Host *host, int x, int y) {
  SDL_FillRect(host->surface, NULL, HOSTS_COLOR);
  assert_int_equal(skulk_view_draw(host->view), SKULK_OK);
  SDL_RenderFlush(host->renderer);
  return ((const uint32_t *)host->surface->pixels)[y * WIDTH + x] & 0xffffff;
}

static inline int64_t ticks_in(Host *host, int frames) {
  int64_t before = skulk_tick(host->world);
  for (int i = 0; i < frames; i++) assert_int_equal(skulk_view_advance(host->view, 1.0 / 240), SKULK_OK);
  return skulk_tick(host->world) - before;
}

static inline void arrive(Host *host) {
  while (skulk_view_seeking(host->view)) assert_int_equal(skulk_view_advance(host->view, 0), SKULK_OK);
}

#define GAME(test) cmocka_unit_test_setup_teardown(test, open_game, close_host)

#endif
