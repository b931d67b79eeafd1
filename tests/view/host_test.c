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

static void on_events(void *user, skulk_world *world) {
  (void)world;
  Host *host = user;
  host->event_lists++;
  host->nested = skulk_view_step(host->view);
}

static int open_host(void **state, bool inspector_only) {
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

static int open_game(void **state) { return open_host(state, false); }
static int open_overlay(void **state) { return open_host(state, true); }

static int close_host(void **state) {
  Host *host = *state;
  skulk_view_destroy(host->view);
  skulk_destroy(host->world);
  SDL_DestroyRenderer(host->renderer);
  SDL_FreeSurface(host->surface);
  test_free(host);
  return 0;
}

static bool key(Host *host, SDL_Scancode code, bool down) {
  SDL_Event event = {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = code}};
  return skulk_view_handle(host->view, &event);
}

static bool tap(Host *host, SDL_Scancode code) {
  bool used = key(host, code, true);
  key(host, code, false);
  return used;
}

static bool button(Host *host, Uint32 type, Uint8 which, int x, int y) {
  return skulk_view_handle(host->view, &(SDL_Event){.button = {.type = type, .button = which, .x = x, .y = y}});
}

static bool click(Host *host, int x, int y) {
  bool used = button(host, SDL_MOUSEBUTTONDOWN, SDL_BUTTON_LEFT, x, y);
  button(host, SDL_MOUSEBUTTONUP, SDL_BUTTON_LEFT, x, y);
  return used;
}

static double seen(Host *host, const char *input) {
  skulk_value value;
  assert_int_equal(skulk_get_mem(host->world, 1, input, &value), SKULK_OK);
  return skulk_to_number(&value, NAN);
}

static double next(Host *host, const char *input) {
  assert_int_equal(skulk_view_step(host->view), SKULK_OK);
  return seen(host, input);
}

static uint32_t drawn(Host *host, int x, int y) {
  SDL_FillRect(host->surface, NULL, HOSTS_COLOR);
  assert_int_equal(skulk_view_draw(host->view), SKULK_OK);
  SDL_RenderFlush(host->renderer);
  return ((const uint32_t *)host->surface->pixels)[y * WIDTH + x] & 0xffffff;
}

static void a_tap_shorter_than_a_tick_is_seen_once(void **state) {
  Host *host = *state;
  tap(host, SDL_SCANCODE_SPACE);
  tap(host, SDL_SCANCODE_SPACE);
  for (int i = 0; i < 5; i++) assert_true(next(host, "action") == (i == 0 || i == 2));
}

static void an_input_is_down_while_any_of_its_keys_is(void **state) {
  Host *host = *state;
  key(host, SDL_SCANCODE_A, true);
  key(host, SDL_SCANCODE_LEFT, true);
  key(host, SDL_SCANCODE_A, false);
  for (int i = 0; i < 3; i++) assert_true(next(host, "left") == 1);
  key(host, SDL_SCANCODE_LEFT, false);
  assert_true(next(host, "left") == 0);
}

static void inputs_are_set_only_when_they_change(void **state) {
  Host *host = *state;
  skulk_set_input(host->world, "right", 0.5);
  assert_true(next(host, "right") == 0.5);
}

static void a_held_restart_key_asks_once(void **state) {
  Host *host = *state;
  key(host, SDL_SCANCODE_R, true);
  skulk_view_advance(host->view, 0.2);
  assert_int_equal(skulk_tick(host->world), 2);
  assert_int_equal(skulk_view_take_request(host->view, NULL), SKULK_REQUEST_RESTART);
  assert_true(next(host, "restart") == 0);
  assert_int_equal(skulk_view_take_request(host->view, NULL), SKULK_REQUEST_NONE);
}

static void pump(Host *host) {
  for (SDL_Event event; SDL_PollEvent(&event);) skulk_view_handle(host->view, &event);
}

static void a_gamepad_comes_and_goes(void **state) {
  Host *host = *state;
  assert_int_equal(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
  int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
  pump(host);
  SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
  assert_non_null(pad);
  pump(host);
  SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, 1);
  SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, -19660);
  SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 4000);
  pump(host);
  assert_true(next(host, "action") == 1 && seen(host, "left") == 0.5 && seen(host, "right") == 0);
  assert_true(seen(host, "aim_x") == 0);
  SDL_JoystickDetachVirtual(index);
  pump(host);
  assert_true(next(host, "action") == 0 && seen(host, "left") == 0);
  SDL_Quit();
}

static SDL_Joystick *opened_pad(int index) {
  SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
  assert_non_null(pad);
  return pad;
}

static void push_stick(Host *host, SDL_Joystick *pad, Sint16 position) {
  SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, position);
  SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, position);
  pump(host);
}

static void a_second_gamepad_does_not_undo_the_first(void **state) {
  Host *host = *state;
  assert_int_equal(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
  int first = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
  int second = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
  pump(host);
  pump(host);
  push_stick(host, opened_pad(first), -19660);
  push_stick(host, opened_pad(second), 3000);
  assert_true(next(host, "left") == 0.5 && seen(host, "aim_x") == -0.5);
  push_stick(host, opened_pad(second), -32767);
  assert_true(next(host, "left") == 1 && seen(host, "aim_x") == -1);
  SDL_JoystickDetachVirtual(second);
  pump(host);
  assert_true(next(host, "left") == 0.5 && seen(host, "aim_x") == -0.5);
  SDL_JoystickDetachVirtual(first);
  pump(host);
  SDL_Quit();
}

static void a_gamepad_may_be_there_before_the_view(void **state) {
  Host *host = *state;
  skulk_view_destroy(host->view);
  assert_int_equal(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
  int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
  for (SDL_Event event; SDL_PollEvent(&event);) continue;
  skulk_view_options options = {.size = sizeof options, .renderer = host->renderer};
  assert_int_equal(skulk_view_create(host->world, &options, &host->view), SKULK_OK);
  pump(host);
  push_stick(host, opened_pad(index), -19660);
  assert_true(next(host, "left") == 0.5);
  SDL_JoystickDetachVirtual(index);
  pump(host);
  SDL_Quit();
}

static void a_screenshot_replaces_only_a_screenshot(void **state) {
  Host *host = *state;
  const char *path = "host_test.png";
  remove(path);
  assert_int_equal(skulk_view_screenshot(host->view, path), SKULK_OK);
  assert_int_equal(skulk_view_screenshot(host->view, path), SKULK_OK);
  SDL_RWops *file = SDL_RWFromFile(path, "wb");
  assert_true(file && SDL_RWwrite(file, "mine", 4, 1) == 1 && SDL_RWclose(file) == 0);
  assert_int_equal(skulk_view_screenshot(host->view, path), SKULK_IO_ERROR);
  char *text = SDL_LoadFile(path, NULL);
  assert_string_equal(text, "mine");
  SDL_free(text);
  remove(path);
}

static void a_click_chooses_an_actor_unless_the_game_has_the_pointer(void **state) {
  Host *host = *state;
  click(host, 104, 97);
  assert_int_equal(skulk_view_selected(host->view), 1);
  assert_true(next(host, "pointer") == 0);
  tap(host, SDL_SCANCODE_ESCAPE);
  tap(host, SDL_SCANCODE_1);
  skulk_view_step(host->view);
  skulk_view_draw(host->view);
  click(host, 104, 97);
  assert_int_equal(skulk_view_selected(host->view), 0);
  assert_true(next(host, "pointer") == 1 && seen(host, "pointer_x") == 104 && seen(host, "pointer_y") == 97);
}

static void a_click_on_a_menu_is_a_pick(void **state) {
  Host *host = *state;
  tap(host, SDL_SCANCODE_2);
  skulk_view_step(host->view);
  skulk_view_draw(host->view);
  click(host, WIDTH / 2, HEIGHT / 2 + 30);
  assert_true(next(host, "pick") == 2);
  assert_true(next(host, "pick") == 0);
}

static void the_camera_pans_zooms_and_comes_back(void **state) {
  Host *host = *state;
  button(host, SDL_MOUSEBUTTONDOWN, SDL_BUTTON_MIDDLE, 400, 400);
  button(host, SDL_MOUSEBUTTONUP, SDL_BUTTON_MIDDLE, 500, 450);
  assert_int_equal(drawn(host, 200, 150), PINK);
  assert_int_equal(drawn(host, 218, 150), FLOOR);
  skulk_view_handle(host->view, &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 200, .y = 150}});
  skulk_view_handle(host->view, &(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = 4}});
  assert_int_equal(drawn(host, 218, 150), PINK);
  assert_true(next(host, "pointer_x") == 100);
  tap(host, SDL_SCANCODE_HOME);
  for (int i = 0; i < 8; i++) skulk_view_advance(host->view, 0.25);
  assert_int_equal(drawn(host, 100, 100), PINK);
}

static void drawing_is_between_ticks(void **state) {
  Host *host = *state;
  skulk_view_advance(host->view, 1.5 / 60);
  assert_int_equal(skulk_tick(host->world), 3);
  assert_float_equal(skulk_view_fraction(host->view), 0.5, 1e-5);
  assert_int_equal(drawn(host, 125, 300), PINK);
  assert_int_equal(drawn(host, 130, 300), FLOOR);
}

static int64_t ticks_in(Host *host, int frames) {
  int64_t before = skulk_tick(host->world);
  for (int i = 0; i < frames; i++) assert_int_equal(skulk_view_advance(host->view, 1.0 / 240), SKULK_OK);
  return skulk_tick(host->world) - before;
}

static void time_pauses_steps_slows_and_hurries(void **state) {
  Host *host = *state;
  assert_int_equal(ticks_in(host, 240), 60);
  tap(host, SDL_SCANCODE_P);
  assert_int_equal(ticks_in(host, 40), 0);
  tap(host, SDL_SCANCODE_PERIOD);
  assert_int_equal(ticks_in(host, 40), 1);
  tap(host, SDL_SCANCODE_P);
  tap(host, SDL_SCANCODE_LEFTBRACKET);
  assert_int_equal(ticks_in(host, 80), 10);
  tap(host, SDL_SCANCODE_BACKSLASH);
  tap(host, SDL_SCANCODE_RIGHTBRACKET);
  assert_int_equal(ticks_in(host, 80), 40);
  assert_int_equal(host->event_lists, skulk_tick(host->world));
}

static void arrive(Host *host) {
  while (skulk_view_seeking(host->view)) assert_int_equal(skulk_view_advance(host->view, 0), SKULK_OK);
}

static void a_replay_follows_the_recording_and_then_the_keys(void **state) {
  Host *host = *state;
  key(host, SDL_SCANCODE_D, true);
  for (int i = 0; i < 9; i++) skulk_view_step(host->view);
  uint64_t hash = skulk_hash(host->world);
  key(host, SDL_SCANCODE_D, false);
  assert_int_equal(skulk_view_seek(host->view, 11), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_view_seek(host->view, 4), SKULK_OK);
  arrive(host);
  assert_int_equal(drawn(host, 140, 300), PINK);
  tap(host, SDL_SCANCODE_SPACE);
  tap(host, SDL_SCANCODE_P);
  assert_int_equal(ticks_in(host, 100), 6);
  assert_true(skulk_view_paused(host->view) && skulk_hash(host->world) == hash);
  assert_true(next(host, "right") == 0 && seen(host, "action") == 0);
}

static void a_recorded_request_is_not_made_again(void **state) {
  Host *host = *state;
  tap(host, SDL_SCANCODE_R);
  skulk_view_step(host->view);
  assert_int_equal(skulk_view_take_request(host->view, NULL), SKULK_REQUEST_RESTART);
  skulk_load_scene(host->world, "scene.lua");
  for (int i = 0; i < 3; i++) skulk_view_step(host->view);
  tap(host, SDL_SCANCODE_BACKSPACE);
  for (int i = 0; i < 5; i++) skulk_view_step(host->view);
  assert_int_equal(skulk_tick(host->world), 3);
  assert_int_equal(skulk_view_take_request(host->view, NULL), SKULK_REQUEST_NONE);
}

static void the_keys_go_back_no_farther_than_the_opening_of_this_scene(void **state) {
  Host *host = *state;
  for (int i = 0; i < 20; i++) skulk_view_step(host->view);
  tap(host, SDL_SCANCODE_ESCAPE);
  assert_int_equal(skulk_view_take_request(host->view, NULL), SKULK_REQUEST_BACK);
  skulk_load_scene(host->world, "scene.lua");
  ticks_in(host, 40);
  tap(host, SDL_SCANCODE_BACKSPACE);
  arrive(host);
  assert_int_equal(skulk_tick(host->world), 1);
}

static void an_overlay_leaves_the_host_its_picture_keys_and_renderer(void **state) {
  Host *host = *state;
  assert_int_equal(drawn(host, 100, 100), HOSTS_COLOR);
  assert_false(tap(host, SDL_SCANCODE_P) || tap(host, SDL_SCANCODE_SPACE) || click(host, 100, 100));
  assert_true(next(host, "action") == 0);
  assert_int_equal(skulk_view_seek(host->view, 0), SKULK_NOT_FOUND);

  assert_true(tap(host, SDL_SCANCODE_F2));
  SDL_SetRenderDrawColor(host->renderer, 1, 2, 3, 4);
  SDL_RenderSetScale(host->renderer, 2, 2);
  SDL_RenderSetClipRect(host->renderer, &(SDL_Rect){1, 2, 3, 4});
  skulk_view_set_camera(host->view, 50, 50, 3);
  assert_int_not_equal(drawn(host, WIDTH - 5, HEIGHT - 5), HOSTS_COLOR);
  SDL_Color color;
  SDL_Rect clip;
  float scale;
  SDL_GetRenderDrawColor(host->renderer, &color.r, &color.g, &color.b, &color.a);
  SDL_RenderGetClipRect(host->renderer, &clip);
  SDL_RenderGetScale(host->renderer, &scale, NULL);
  assert_true(color.r == 1 && color.a == 4 && clip.y == 2 && clip.h == 4 && scale == 2);
  assert_true(click(host, 150, 150));
  assert_int_equal(skulk_view_selected(host->view), 1);
}

static void misuse_is_a_status(void **state) {
  Host *host = *state;
  skulk_view *view = host->view;
  assert_int_equal(skulk_view_create(NULL, NULL, &view), SKULK_BAD_ARGUMENT);
  assert_null(view);
  assert_int_equal(skulk_view_create(host->world, &(skulk_view_options){0}, &view), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_view_draw(NULL), SKULK_BAD_ARGUMENT);
  assert_false(skulk_view_frame(NULL) || skulk_view_handle(host->view, NULL));
  assert_int_equal(host->nested, SKULK_BUSY);
  assert_int_equal(skulk_view_advance(host->view, NAN), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_view_set_camera(host->view, INFINITY, 0, 1), SKULK_BAD_ARGUMENT);
  assert_int_equal(skulk_view_select(host->view, 99), SKULK_NOT_FOUND);
  assert_int_equal(skulk_view_pause_on(host->view, "read"), SKULK_NOT_FOUND);
  assert_non_null(strstr(skulk_view_error(host->view), "choose an actor"));
}

static skulk_actor choose_a_boss(Host *host) {
  static const char BOSS[] =
      "local function nap(next) return function(self) self:wait(0.1) return next end end\n"
      "return { initial = 'calm', states = { calm = nap('fight'),\n"
      "  fight = { initial = 'swing', states = { swing = nap('rest'), rest = nap('calm') } } } }";
  skulk_actor boss = 0;
  assert_int_equal(skulk_set_source(host->world, "boss.lua", BOSS, strlen(BOSS)), SKULK_OK);
  assert_int_equal(skulk_spawn(host->world, "boss", NULL, &boss), SKULK_OK);
  assert_int_equal(skulk_view_select(host->view, boss), SKULK_OK);
  return boss;
}

static const char *state_of(Host *host, skulk_actor actor) {
  skulk_pose pose;
  assert_int_equal(skulk_get_pose(host->world, actor, &pose), SKULK_OK);
  return pose.state;
}

static void it_pauses_on_a_name_at_any_depth_and_on_a_parent_once(void **state) {
  Host *host = *state;
  skulk_actor boss = choose_a_boss(host);
  assert_int_equal(skulk_view_pause_on(host->view, "fig"), SKULK_NOT_FOUND);
  const char *const names[] = {"rest", "fight", "fight", "fight.rest"};
  const char *const states[] = {"fight.rest", "fight.swing", "fight.swing", "fight.rest"};
  for (int i = 0; i < 4; i++) {
    assert_int_equal(skulk_view_pause_on(host->view, names[i]), SKULK_OK);
    skulk_view_set_paused(host->view, false);
    ticks_in(host, 120);
    assert_true(skulk_view_paused(host->view));
    assert_string_equal(state_of(host, boss), states[i]);
  }
}

/* The middle of the first run of the accent's colour, in the sidebar, that is as tall as a state's box. */
static SDL_Point lit_state(Host *host) {
  enum { ACCENT = 0x4fd1bc, SIDEBAR = 370, TALL = 20 };
  drawn(host, 0, 0);
  for (int x = WIDTH - SIDEBAR + 40; x < WIDTH - 40; x++) {
    for (int y = 0, run = 0; y < HEIGHT; y++) {
      run = (((const uint32_t *)host->surface->pixels)[y * WIDTH + x] & 0xffffff) == ACCENT ? run + 1 : 0;
      if (run == TALL) return (SDL_Point){x + 10, y - TALL / 2};
    }
  }
  fail();
  return (SDL_Point){0};
}

static void a_right_click_puts_a_paused_actor_in_a_state_and_is_recorded(void **state) {
  Host *host = *state;
  skulk_actor boss = choose_a_boss(host);
  skulk_view_set_paused(host->view, true);
  for (int i = 0; i < 20; i++) {
    skulk_view_step(host->view);
    drawn(host, 0, 0);
  }
  assert_string_equal(state_of(host, boss), "calm");
  SDL_Point calm = lit_state(host);
  assert_int_equal(skulk_view_seek(host->view, 10), SKULK_OK);
  arrive(host);
  assert_string_equal(state_of(host, boss), "fight.swing");
  drawn(host, 0, 0);
  button(host, SDL_MOUSEBUTTONDOWN, SDL_BUTTON_RIGHT, calm.x, calm.y);
  assert_int_equal(ticks_in(host, 3), 1);
  assert_true(skulk_view_paused(host->view));
  assert_string_equal(state_of(host, boss), "calm");

  uint64_t hash = skulk_hash(host->world);
  for (int position = 5; position <= 11; position += 6) {
    assert_int_equal(skulk_view_seek(host->view, position), SKULK_OK);
    arrive(host);
  }
  assert_true(skulk_hash(host->world) == hash);
}

static bool press(Host *host, SDL_Scancode code, SDL_Keycode symbol, Uint16 modifiers) {
  SDL_Event event = {.key = {.type = SDL_KEYDOWN, .keysym = {code, symbol, modifiers, 0}}};
  bool used = skulk_view_handle(host->view, &event);
  event.type = SDL_KEYUP;
  return skulk_view_handle(host->view, &event) && used;
}

static void type(Host *host, const char *text) {
  while (*text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    text += SDL_utf8strlcpy(event.text.text, text, sizeof event.text.text);
    assert_true(skulk_view_handle(host->view, &event));
  }
}

static void enter(Host *host) { assert_true(press(host, SDL_SCANCODE_RETURN, SDLK_RETURN, 0)); }

/* Gives whether it was done, which closes the prompt. */
static bool order(Host *host, const char *text) {
  tap(host, SDL_SCANCODE_GRAVE);
  type(host, text);
  enter(host);
  drawn(host, 0, 0);
  bool open = skulk_view_typing(host->view);
  if (open) press(host, SDL_SCANCODE_ESCAPE, SDLK_ESCAPE, 0);
  return !open;
}

static const skulk_value *kept(Host *host, const char *name) {
  static skulk_value value;
  assert_int_equal(skulk_get_mem(host->world, 1, name, &value), SKULK_OK);
  return &value;
}

static void the_prompt_reads_values_as_lua_writes_them(void **state) {
  Host *host = *state;
  skulk_view_select(host->view, 1);
  assert_true(order(host, " mem.v={ -0x10, 2.5e1; who = #2, [true] = {}, ['a b'] = { 'caf\xc3\xa9\\t\\065\\'', }, }"));
  assert_true(order(host, "mem.v[\"a b\"][2] = false"));
  const skulk_value *table = kept(host, "v"), *inner = skulk_field(table, "a b");
  assert_int_equal(table->length, 5);
  assert_true(table->as.entries[0].value.type == SKULK_INTEGER && table->as.entries[0].value.as.integer == -16);
  assert_true(table->as.entries[1].value.type == SKULK_NUMBER && table->as.entries[1].value.as.number == 25);
  assert_true(skulk_field(table, "who")->type == SKULK_ACTOR && skulk_field(table, "who")->as.actor == 2);
  assert_string_equal(inner->as.entries[0].value.as.string, "caf\xc3\xa9\tA'");
  assert_int_equal(inner->as.entries[1].value.type, SKULK_BOOLEAN);
  assert_true(order(host, "mem.v = nil"));
  assert_int_equal(kept(host, "v")->type, SKULK_NIL);
}

static void bad_text_stays_in_the_prompt_and_changes_nothing(void **state) {
  static const char *const bad[] = {"",
                                    "v = 1",
                                    "mem = 1",
                                    "mem.v",
                                    "mem.v =",
                                    "mem.v = fast",
                                    "mem.v = 1 2",
                                    "mem.v = 1x",
                                    "mem.v = -",
                                    "mem.v = 1e999",
                                    "mem.v = 'a",
                                    "mem.v = 'a\\",
                                    "mem.v = '\\q'",
                                    "mem.v = {1",
                                    "mem.v = {,}",
                                    "mem.v = #99",
                                    "mem.v = #",
                                    "mem[nil] = 1",
                                    "mem.a.b = 1",
                                    "params.v = 1",
                                    "send",
                                    "send e {",
                                    "state",
                                    "state nowhere",
                                    "mem.1 = 1",
                                    "mem.v = {a == 1}",
                                    "mem.v = 1+1"};
  Host *host = *state;
  skulk_view_select(host->view, 1);
  uint64_t hash = skulk_hash(host->world);
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
    if (order(host, bad[i])) fail_msg("it took: %s", bad[i]);
  }
  char deep[700] = "mem.v = ";
  memset(deep + strlen(deep), '{', 600);
  assert_false(order(host, deep));
  assert_true(skulk_hash(host->world) == hash);
}

static void typing_reaches_neither_the_game_nor_the_viewer(void **state) {
  Host *host = *state;
  skulk_view_select(host->view, 1);
  key(host, SDL_SCANCODE_D, true);
  assert_true(next(host, "right") == 1);
  key(host, SDL_SCANCODE_GRAVE, true);
  type(host, "`");
  key(host, SDL_SCANCODE_GRAVE, false);
  key(host, SDL_SCANCODE_D, false);
  for (int code = SDL_SCANCODE_A; code <= SDL_SCANCODE_UP; code++) assert_true(press(host, (SDL_Scancode)code, 0, 0));
  assert_int_equal(ticks_in(host, 3), 0);
  type(host,
       "em.v = 1\xc3\xa9"
       "3x");
  press(host, SDL_SCANCODE_BACKSPACE, SDLK_BACKSPACE, 0);
  press(host, SDL_SCANCODE_LEFT, SDLK_LEFT, 0);
  press(host, SDL_SCANCODE_LEFT, SDLK_LEFT, KMOD_LSHIFT);
  type(host, "2");
  press(host, SDL_SCANCODE_HOME, SDLK_HOME, 0);
  type(host, "m");
  enter(host);
  assert_true(seen(host, "v") == 123);
  assert_true(next(host, "right") == 0 && seen(host, "left") == 0 && seen(host, "action") == 0);
  assert_true(!skulk_view_paused(host->view) && skulk_view_selected(host->view) == 1);
  assert_int_equal(skulk_view_take_request(host->view, NULL), SKULK_REQUEST_NONE);
}

/* The runner has no mem, so what it is given is the only row. It is found by the prompt that a click opens. */
static bool click_a_row(Host *host, int times) {
  for (int y = 200; y < HEIGHT - 130; y += 6) {
    for (int i = 0; i < times; i++) {
      drawn(host, 0, 0);
      click(host, WIDTH - 360, y + 19 * i);
    }
    if (skulk_view_typing(host->view)) return true;
    drawn(host, 0, 0);
    if (times > 1) click(host, WIDTH - 360, y);
  }
  return false;
}

static void a_click_on_a_row_offers_its_exact_value(void **state) {
  static const char *const orders[] = {"mem.v = 0.30000000000000004", "mem.v = 3.0", "mem.v = '\\\"\\n\\0\\2551'",
                                       "mem.v = #1"};
  Host *host = *state;
  skulk_view_select(host->view, 2);
  for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
    assert_true(order(host, orders[i]));
    uint64_t hash = skulk_hash(host->world);
    assert_true(click_a_row(host, 1));
    skulk_set_mem(host->world, 2, "v", NULL);
    enter(host);
    assert_true(skulk_hash(host->world) == hash);
  }
  assert_true(order(host, "mem.v = { ['a b'] = 1 }"));
  assert_true(click_a_row(host, 2));
  type(host, "8");
  enter(host);
  skulk_value table;
  skulk_get_mem(host->world, 2, "v", &table);
  assert_true(skulk_to_number(skulk_field(&table, "a b"), 0) == 8);
}

static void a_change_is_on_the_timeline_and_asks_before_it_takes_over(void **state) {
  Host *host = *state;
  skulk_view_select(host->view, 1);
  for (int i = 0; i < 4; i++) skulk_view_step(host->view);
  assert_true(order(host, "mem.v = 1"));
  skulk_view_seek(host->view, 2);
  arrive(host);
  assert_int_equal(kept(host, "v")->type, SKULK_NIL);
  assert_false(order(host, "mem.v = 2"));
  skulk_view_seek(host->view, 5);
  arrive(host);
  assert_true(seen(host, "v") == 1);

  skulk_view_seek(host->view, 2);
  arrive(host);
  tap(host, SDL_SCANCODE_GRAVE);
  type(host, "mem.v = 2");
  enter(host);
  enter(host);
  assert_true(seen(host, "v") == 2);
  assert_int_equal(skulk_view_seek(host->view, 5), SKULK_BAD_ARGUMENT);
}

#define GAME(test) cmocka_unit_test_setup_teardown(test, open_game, close_host)

int main(void) {
  const struct CMUnitTest tests[] = {
      GAME(a_tap_shorter_than_a_tick_is_seen_once),
      GAME(an_input_is_down_while_any_of_its_keys_is),
      GAME(inputs_are_set_only_when_they_change),
      GAME(a_held_restart_key_asks_once),
      GAME(a_gamepad_comes_and_goes),
      GAME(a_second_gamepad_does_not_undo_the_first),
      GAME(a_gamepad_may_be_there_before_the_view),
      GAME(a_screenshot_replaces_only_a_screenshot),
      GAME(a_click_chooses_an_actor_unless_the_game_has_the_pointer),
      GAME(a_click_on_a_menu_is_a_pick),
      GAME(the_camera_pans_zooms_and_comes_back),
      GAME(drawing_is_between_ticks),
      GAME(time_pauses_steps_slows_and_hurries),
      GAME(a_replay_follows_the_recording_and_then_the_keys),
      GAME(a_recorded_request_is_not_made_again),
      GAME(the_keys_go_back_no_farther_than_the_opening_of_this_scene),
      cmocka_unit_test_setup_teardown(an_overlay_leaves_the_host_its_picture_keys_and_renderer, open_overlay,
                                      close_host),
      GAME(it_pauses_on_a_name_at_any_depth_and_on_a_parent_once),
      GAME(a_right_click_puts_a_paused_actor_in_a_state_and_is_recorded),
      GAME(the_prompt_reads_values_as_lua_writes_them),
      GAME(bad_text_stays_in_the_prompt_and_changes_nothing),
      GAME(typing_reaches_neither_the_game_nor_the_viewer),
      GAME(a_click_on_a_row_offers_its_exact_value),
      GAME(a_change_is_on_the_timeline_and_asks_before_it_takes_over),
      GAME(misuse_is_a_status),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
