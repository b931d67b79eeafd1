/* Whatever one actor's script does, it alone stops, the host is told where, and a good reload revives it. */
#include "harness.h"

/* Small, so that the tests are quick; limits_test.c covers the defaults. */
static const skulk_options limits = {.turn_work = 400000,
                                     .turn_bytes = 8 << 20,
                                     .scene_work = 2000000,
                                     .max_children = 300,
                                     .max_tasks = 256,
                                     .max_timers = 500,
                                     .max_events = 2000,
                                     .max_bullets = 5000};

/* Its code is all on line 3. */
static const char behaviour[] =
    "local function closer(f) return setmetatable({}, { __close = f }) end\n"
    "return { body = { radius = 4 }, initial = 'main', states = { idle = function() end, main =\n"
    "%s\n"
    "} }";
static const char healthy[] = "function(self) self:emit('well') end";
static const char walker[] =
    "return { body = { radius = 4 }, initial = 'walk', states = { walk = function(self)\n"
    "self:set_velocity(60, 0) while true do self.mem.ticks = world:tick()\n"
    "self:send('own') self:wait_tick() end end } }";
static const char scene[] =
    "world:spawn('walker', { name = 'before', y = 500 })\n"
    "world:spawn('bad', { name = 'bad' })\n"
    "world:spawn('walker', { name = 'after', y = 600 })\n"
    "world:define('prop', {})";

static void write_behaviour(Host *host, const char *state) {
  Text text = {0};
  text_add(&text, behaviour, state);
  host_source(host, "bad.lua", text_of(&text));
  text_clear(&text);
}

static void check_contained(const char *state, const char *words) {
  enum { TICKS = 24 };
  Host *host = host_new(&limits);
  host_source(host, "walker.lua", walker);
  write_behaviour(host, state);
  host_scene(host, scene);
  for (int tick = 0; tick < TICKS; tick++) {
    host_step(host, 1);
    size_t count;
    const skulk_event *events = skulk_events(host->world, &count);
    for (const skulk_event *event = events; count && event < events + count; event++) {
      if (event->kind != SKULK_EVENT_FAULT) continue;
      if (event->line != 3 || !strstr(event->message, words)) fail_msg("%s\ngave %s", state, event->message);
      assert_string_equal(event->file, "bad.lua");
      assert_string_equal(event->actor_name, "bad");
      assert_string_equal(event->state, "main");
      assert_has(event->traceback, "bad.lua:3");
    }
  }
  if (host->faults != 1) fail_msg("%s\ngave %zu faults", state, host->faults);
  assert_int_equal(text_count(&host->log, "stopped bad#2 'bad' in state 'main' at tick"), 1);
  assert_true(host_pose(host, "bad").faulted);
  assert_near(host_pose(host, "bad").vx, 0, 0);
  assert_near(host_mem(host, "before", "ticks"), TICKS, 0);
  assert_near(host_mem(host, "after", "ticks"), TICKS, 0);
  assert_near(host_pose(host, "after").x, TICKS, 1e-6);

  write_behaviour(host, healthy);
  host_step(host, 2);
  assert_false(host_pose(host, "bad").faulted);
  assert_int_equal(host->faults, 1);
  assert_has(text_of(&host->events), "emit bad well");
  host_free(host);
}

typedef struct Case {
  const char *code, *words;
} Case;

#define LOOP "endless loop"
#define MEMORY "memory"

/* These need no `self`, so they can stand anywhere. */
static const Case anywhere[] = {
    {"local t = nil; t.x = 1", "attempt to index"},
    {"error({})", "table"},
    {"error(setmetatable({}, { __tostring = function() while true do end end }))", "table"},
    {"speed = 1", "speed"},
    {"while true do end", LOOP},
    {"::again:: goto again", LOOP},
    {"while true do pcall(function() while true do end end) end", LOOP},
    {"while true do xpcall(error, function() while true do end end) end", LOOP},
    {"while true do pcall(world.find, world, 1) end", LOOP},
    {"while true do pcall(function() return world.nothing end) end", LOOP},
    {"while true do pcall(require, 'absent') end", LOOP},
    {"do local _ <close> = closer(function() while true do end end) end", LOOP},
    {"local _ <close> = closer(function() while true do end end) while true do end", LOOP},
    {"table.sort({ 3, 2, 1 }, function() while true do end end)", LOOP},
    {"while true do coroutine.resume(coroutine.create(function() while true do end end)) end", LOOP},
    {"local function tree() pcall(coroutine.wrap(tree)) pcall(coroutine.wrap(tree)) end tree()", ""},
    {"local function deep() return 1 + deep() end deep()", "recursion"},
    {"local function spin() return spin() end spin()", LOOP},
    {"local s = 'x' while true do s = s .. s end", MEMORY},
    {"local s = 'x' while true do pcall(function() s = s .. s end) end", MEMORY},
    {"local s = ('x'):rep(1e15) print(s)", ""},
    {"local t = {} for i = 1, math.maxinteger do t[i] = i end", ""},
    {"print(('a'):rep(3000):find('.-.-.-.-x'))", "pattern"},
    {"while true do print('again') end", LOOP},
};

static void in_run(const char *code, const char *words) {
  Text state = {0};
  text_add(&state, "function(self) self:set_velocity(60, 0) self:wait_tick() %s end", code);
  check_contained(text_of(&state), words);
  text_clear(&state);
}

TEST(plain_lua_mistakes_stop_one_actor) {
  static const char *const places[] = {
      "function(self) self:set_velocity(60, 0) self:wait_tick() %s end",
      "{ enter = function() %s end, run = function(self) self:wait(9) end }",
      "{ on = { go = function() %s end }, run = function(self) self:send('go') self:wait(9) end }",
      "function(self) self:after(0.1, function() %s end) end",
      "function(self) self:start(function() self:start(function() %s end) end) self:wait(9) end",
      "function(self) self:race(function() self:wait(9) end, function() %s end) end",
      ("function(self) self:start(function() local _ <close> = closer(function() %s end) self:wait(9) end):cancel() "
       "self:wait(9) end"),
      "{ exit = function() %s end, run = function(self) self:wait_tick() return 'main' end }"};
  for (size_t place = 0; place < COUNT_OF(places); place++) {
    for (size_t i = 0; i < COUNT_OF(anywhere); i++) {
      Text text = {0};
      text_add(&text, places[place], anywhere[i].code);
      check_contained(text_of(&text), anywhere[i].words);
      text_clear(&text);
    }
  }
}

TEST(the_same_mistakes_are_load_errors) {
  static const char *const places[] = {"%s", "world:spawn('loaded')", "require 'loaded'",
                                       "world:define('t', { body = function() %s end }) world:spawn('t')",
                                       "world:define('t', { sensors = function() %s end }) world:spawn('t')"};
  for (size_t place = 0; place < COUNT_OF(places); place++) {
    for (size_t i = 0; i < COUNT_OF(anywhere); i++) {
      Host *host = host_new(&limits);
      Text module = {0}, text = {0};
      text_add(&module, "local function closer(f) return setmetatable({}, { __close = f }) end\n");
      text_add(&text, "%s", text_of(&module));
      text_add(&module, "%s\nreturn {}", anywhere[i].code);
      text_add(&text, places[place], anywhere[i].code);
      host_source(host, "loaded.lua", text_of(&module));
      assert_int_equal(host_try_scene(host, text_of(&text)), SKULK_SCRIPT_ERROR);
      assert_has(skulk_error(host->world), strstr(places[place], "loaded") ? "loaded.lua:2:" : "scene.lua:2:");
      host_scene(host, "world:spawn('puppet')");
      host_step(host, 1);
      text_clear(&module);
      text_clear(&text);
      host_free(host);
    }
  }
}

TEST(floods_stop_their_cause) {
  static const Case floods[] = {
      {"while true do world:spawn('prop') end", "max_children"},
      {"while true do for _ = 1, 50 do world:spawn('prop') end self:wait_tick() end", "max_children"},
      {"while true do world:spawn('prop'):despawn() end", LOOP},
      {"while true do self:start(function() self:wait(9) end) end", "max_tasks"},
      {"while true do self:start(function() end) end", LOOP},
      {"while true do self:start(function() self:wait(9) end):cancel() end", LOOP},
      {"for _ = 1, 50 do self:every(0, function() self:wait(9) end) end", "max_tasks"},
      {"local function nest() self:start(nest) end nest()", ""},
      {"local function nest() self:race(nest) end nest()", "max_tasks"},
      {"local function nest() self:all(nest, nest) end nest()", "max_tasks"},
      {"while true do self:after(9, print) end", "max_timers"},
      {"local function two() self:after(0, two) self:after(0, two) end two()", "max_timers"},
      {"for i = 1, 1e9 do self:set_timer('t' .. i, 9) end", "max_timers"},
      {"while true do self:send('e') end", "max_events"},
      {"while true do self:fire { hits = false } end", LOOP},
      {"while true do world:clear_bullets(self:fire { count = 99 }) end", LOOP},
      {"self:fire { count = 4000 } while true do world:bullet_count { x = 0, y = 0, radius = 1 } end", LOOP},
      {"self:fire { count = 4000 } while true do world:change_bullets({}, { angle = 1 }) end", LOOP},
      {"while true do self:fire { count = 99 } end", "max_bullets"},
      {"while true do self:fire { count = 30, split = { count = 99 } } self:wait_tick() end", "max_bullets"},
      {"world:spawn('puppet', { tags = 'player' }) self:fire { count = 3000 } self:wait(9)", "max_events"},
      {"while true do world:broadcast('e') end", "max_events"},
      {"for _ = 1, 1999 do self:send('e') end self:wait(9)", "max_events"},
      {"self:send('e') while true do self:await('e') self:send('e') self:send('e') end", "max_events"},
      {"self:send('e', ('x'):rep(1 << 20))", "max_events"},
      {"for _ = 1, 200 do world:spawn('prop') end world:broadcast('e', ('x'):rep(1 << 16))", "max_events"},
      {"for _ = 1, 1000 do self:send('e') end while self:await('e') do for _ = 1, 1e5 do end end", LOOP},
      {"for _ = 1, 400 do self:after(0, function() for _ = 1, 1e5 do end end) end", LOOP},
      {"while true do self:emit('e') end", LOOP},
      {"local t = {} for _ = 1, 90 do t = { t, t } end self:emit('e', t)", ""},
      {"while true do world:wall { x = -900, y = 0, w = 1, h = 1 } end", LOOP},
      {"while true do world:marker { x = 0, y = 0, tag = 'm' } end", LOOP},
      {"for i = 1, 1e9 do world:route('r' .. i, { { 0, 0 } }) end", LOOP},
      {"for i = 1, 1e9 do world:define('t' .. i, {}) end", ""},
      {"for i = 1, 1e9 do world:tagged('t' .. i) end", LOOP},
      {"for i = 1, 1e9 do pcall(require, 'm' .. i) end", LOOP},
      {"for i = 1, 1e9 do self:show('s' .. i, 1) end", "at most"},
      {"world:define('t', { body = function() world:define('t', {}) end }) world:spawn('t')", "defined again"},
  };
  for (size_t i = 0; i < COUNT_OF(floods); i++) in_run(floods[i].code, floods[i].words);
  check_contained("function() return 'main' end", "a loop of states that never blocks: 100 changes");
  check_contained("function(_, arg) return 'main', arg or { ('x'):rep(5000):byte(1, -1) } end",
                  "never blocks: 2 changes");
  check_contained(
      "{ on = { e = function() return 'main' end }, exit = function() for _ = 1, 1e5 do end end, run = "
      "function(self) if not self.mem.sent then for _ = 1, 99 do self:send('e') end end self.mem.sent = 1 end }",
      LOOP);
}

TEST(errors_say_what_to_write) {
  static const Case mistakes[] = {
      {"self.wait(1)", "write self:wait(...) with a colon"},
      {"world.spawn('prop')", "write world:spawn(...) with a colon"},
      {"self:wait('1')", "without the quotes"},
      {"self:wiat(1)", "did you mean 'wait'?"},
      {"print(self.x)", "self:position()"},
      {"self.health = 3", "self.mem.health"},
      {"self.state = 'idle'", "return the next state's name"},
      {"return 'idel'", "did you mean 'idle'?"},
      {"return 'idle', print", "plain data"},
      {"self:move_to({ 1, 2 }, 5)", "pass a point as two numbers"},
      {"self:pursue('before', 5)", "world:find(name)"},
      {"world:spawn('walkre')", "did you mean 'walker'?"},
      {"world:spawn('puppet', { params = { radius = '4' } })", "without the quotes"},
      {"world:spawn('puppet', { params = { raduis = 4 } })", "did you mean 'radius'?"},
      {"world:find('before'):wait(1)", "only on self"},
      {"coroutine.wrap(function() self:wait(1) end)()", "self:start()"},
      {"table.sort({ 1, 2 }, function() self:wait(1) end)", "comparator"},
      {"self:move_to(0 / 0, 0, 1)", "NaN"},
      {"self:impulse(1 / 0, 0)", "infinity"},
      {"self:set_velocity(1e308, 0)", "a number from"},
      {"self:send('e', { a = { b = print } })", "'a.b' is a function"},
      {"world:define('t', { states = { go = print } })", "initial = \"go\""},
  };
  for (size_t i = 0; i < COUNT_OF(mistakes); i++) in_run(mistakes[i].code, mistakes[i].words);
  check_contained("{ enter = function(self) self:wait(1) end }", "move this to `run`");
}

TEST(require_stays_in_the_script_folders) {
  static const char *const names[] = {"'../secret'",    "'/secret'",       "'a/../../secret'",
                                      "'..\\\\secret'", "'c:secret'",      "'..secret'",
                                      "'./secret'",     "'secret\\0.lua'", "''"};
  Host *host = host_new(NULL);
  host_source(host, "secret.lua", "print('read') return {}");
  host_source(host, "/secret.lua", "print('read') return {}");
  for (size_t i = 0; i < COUNT_OF(names) * 2; i++) {
    Text text = {0};
    text_add(&text, "%s(%s)", i % 2 ? "require" : "world:spawn", names[i / 2]);
    (void)host_try_source(host, "game/scene.lua", text_of(&text));
    assert_int_equal(skulk_load_scene(host->world, "game/scene.lua"), SKULK_SCRIPT_ERROR);
    text_clear(&text);
  }
  assert_int_equal(text_count(&host->log, "read\n"), 0);
  host_free(host);
}

TEST(deep_and_circular_requires_are_errors) {
  Host *host = host_new(NULL);
  for (int i = 0; i < 400; i++) {
    char path[32], text[64];
    (void)snprintf(path, sizeof path, "m%d.lua", i);
    (void)snprintf(text, sizeof text, "return require 'm%d'", i == 399 ? 390 : i + 1);
    host_source(host, path, text);
  }
  assert_int_equal(host_try_scene(host, "require 'm0'"), SKULK_SCRIPT_ERROR);
  assert_int_equal(host_try_scene(host, "require 'm390'"), SKULK_SCRIPT_ERROR);
  assert_has(skulk_error(host->world), "requires itself");
  host_free(host);
}

TEST(hostile_text_is_harmless_in_the_log) {
  Host *host = host_new(NULL);
  host_scene(host,
             "local text = '\\27[2J%s%n\\r\\xff\\u{9b}\"'\n"
             "print(text, '\\0')\n"
             "world:define(text, { initial = text, states = { [text] = function() error(text) end } })\n"
             "world:define('b', { initial = 's', states = { s = function() return text end } })\n"
             "world:spawn(text, { name = text }) world:spawn('b')");
  host_step(host, 1);
  assert_int_equal(host->faults, 2);
  assert_int_equal(text_count(&host->log, "\\x1b[2J%s%n\\x0d\\xff\\xc2\\x9b\"") >= 6, true);
  for (const char *at = text_of(&host->log); *at; at++)
    assert_true((*at >= ' ' && *at < 127) || *at == '\n' || *at == '\t');
  host_free(host);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(plain_lua_mistakes_stop_one_actor),
                                     cmocka_unit_test(the_same_mistakes_are_load_errors),
                                     cmocka_unit_test(floods_stop_their_cause),
                                     cmocka_unit_test(errors_say_what_to_write),
                                     cmocka_unit_test(require_stays_in_the_script_folders),
                                     cmocka_unit_test(deep_and_circular_requires_are_errors),
                                     cmocka_unit_test(hostile_text_is_harmless_in_the_log)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
