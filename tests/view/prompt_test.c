/* Changing an actor from the inspector. */
#include "host.h"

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

int main(void) {
  const struct CMUnitTest tests[] = {
      GAME(it_pauses_on_a_name_at_any_depth_and_on_a_parent_once),
      GAME(a_right_click_puts_a_paused_actor_in_a_state_and_is_recorded),
      GAME(the_prompt_reads_values_as_lua_writes_them),
      GAME(bad_text_stays_in_the_prompt_and_changes_nothing),
      GAME(typing_reaches_neither_the_game_nor_the_viewer),
      GAME(a_click_on_a_row_offers_its_exact_value),
      GAME(a_change_is_on_the_timeline_and_asks_before_it_takes_over),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
