/* The viewer's input, camera, clock and timeline. */
#include "host.h"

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
      GAME(misuse_is_a_status),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
