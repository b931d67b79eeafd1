/* What scripts can and cannot use, and what they are told when they go wrong. */
#include "sandbox_fixture.h"

static void undefined_globals_teach(void **state) {
  static const char *const cases[][2] = {
      {"io.open('x')", "'io': scripts cannot use files"},
      {"os.time()", "world:time()"},
      {"debug.sethook()", "'debug'"},
      {"package.loadlib()", "use require"},
      {"load('')", "use require"},
      {"loadfile('')", "use require"},
      {"dofile('')", "use require"},
      {"collectgarbage()", "remove the call"},
      {"io.stdout:write(1)", "scripts cannot use files"},
      {"love.graphics.print(1)", "undefined global 'love'"},
      {"return not lvoe", "undefined global 'lvoe'"},
      {"self:wait(1)", "function(self)"},
      {"prnit(1)", "test.lua:1: undefined global 'prnit': did you mean 'print'?"},
      {"local speed = 1 return sped", "did you mean 'speed'?"},
      {"local speed = 1; (function() return speed + spede end)()", "did you mean 'speed'?"},
      {"return sqrt(2)", "write math.sqrt"},
      {"return zzzzzz", "'local'"},
      {"return _G[{}]", "undefined global 'table: 0x00000001'"},
      {"count = 1", "test.lua:1: cannot set global 'count': write 'local count'"},
      {"local count = 0 cuont = 1", "did you mean 'count'?"},
      {"function helper() end", "write 'local function helper'"},
      {"print = nil", "cannot set global 'print'"},
  };
  for (size_t i = 0; i < SK_COUNT_OF(cases); i++) fails(*state, cases[i][0], cases[i][1]);
  passes(*state, "assert(string.dump == nil and ('').dump == nil and rawget(_G, 'io') == nil and _G.print == print)");
}

static void libraries_are_read_only(void **state) {
  static const char *const writes[] = {"math.pi = 3",
                                       "string.extra = 1",
                                       "rawset(math, 'pi', 3)",
                                       "rawset(_G, 'x', 1)",
                                       "table.insert(math, 1)",
                                       "table.remove(table)",
                                       "table.sort(utf8)",
                                       "table.move({1}, 1, 1, 1, coroutine)",
                                       "setmetatable(math, nil)",
                                       "setmetatable(_G, {})",
                                       "getmetatable('').__index.upper = print",
                                       "getmetatable('').__add = print",
                                       "rawset(getmetatable(''), '__index', {})",
                                       "select(2, pairs(math)).pi = 3",
                                       "setmetatable({}, {__newindex = math}).pi = 3"};
  for (size_t i = 0; i < SK_COUNT_OF(writes); i++) fails(*state, writes[i], "read-only");
  passes(
      *state,
      "assert(getmetatable(math) == nil and getmetatable(_G) == nil and next(math) == 'abs' and rawget(math, 'pi'))\n"
      "local copy = {} for name, value in pairs(math) do copy[name] = value end assert(copy.floor == math.floor)");
}

static void classes_work(void **state) {
  prints(*state,
         "local Base = {} Base.__index = Base\n"
         "local Derived = setmetatable({}, Base)\n"
         "local object = setmetatable({n = 2}, Derived)\n"
         "Derived.__index = Derived\n"
         "function Base:twice() return self.n * 2 end\n"
         "function Derived.__add(a, b) return a.n + b end\n"
         "function Derived:__tostring() return 'object' end\n"
         "function Derived:__call(x) wait_tick() return x end\n"
         "function Derived:__len() return 7 end\n"
         "print(object:twice(), object + 1, object, object(5), #object, getmetatable(object) == Derived)",
         "4\t3\tobject\t5\t7\ttrue\n");
  fails(*state, "setmetatable(setmetatable({}, {__metatable = 1}), {})", "protected metatable");
}

static void unsafe_metamethods_are_refused_or_ignored(void **state) {
  Fixture *f = *state;
  fails(f, "setmetatable({}, {__gc = print})", "__gc is not allowed");
  passes(f, "shared.weak = setmetatable({{}}, {__mode = 'v'})");
  passes(f, "local m = {} shared.t = setmetatable({{}}, m) setmetatable({}, m) m.__mode = 'v' m.__gc = print");
  lua_gc(f->sandbox.main, LUA_GCCOLLECT);
  assert_int_equal(f->printed.count, 0);
  passes(f, "assert(shared.t[1] and shared.weak[1])");
}

/* Lua 5.4.4 read freed memory when the stack moved in the middle of a chain, which depends on the frame's size. */
static void concat_may_grow_the_stack_or_wait(void **state) {
  passes(*state,
         "local function deep(n) return n > 0 and 1 + deep(n - 1) or 0 end\n"
         "local t = setmetatable({}, {__concat = function(_, b) return deep(300) .. b end})\n"
         "local function join(...) return 'a' .. t .. 'b' end\n"
         "for n = 1, 80 do assert(coroutine.wrap(join)(table.unpack({}, 1, n)) == 'a300b') end");
  prints(*state,
         "local m = {} local t = setmetatable({}, m)\n"
         "m.__concat = function() wait_tick() return 'late' end print('a' .. t .. 'b')",
         "alate\n");
  fails(*state, "return 'a' .. setmetatable({}, {__concat = function() while true do end end})", "without waiting");
}

static void coroutines_work_as_generators(void **state) {
  Fixture *f = *state;
  prints(f, "for n in coroutine.wrap(function() for i = 1, 3 do pcall(coroutine.yield, i) end end) do print(n) end",
         "1\n2\n3\n");
  prints(f,
         "local c c = coroutine.create(function(a)\n"
         "  local guard <close> = setmetatable({}, {__close = function() print('closed') end})\n"
         "  print(coroutine.running() == c, coroutine.isyieldable(), coroutine.status(c), coroutine.resume(c))\n"
         "  coroutine.yield(a + 1)\n"
         "end)\n"
         "print(coroutine.resume(c, 1)) print(coroutine.status(c)) print(coroutine.close(c), coroutine.status(c))",
         "true\ttrue\trunning\tfalse\tcannot resume non-suspended coroutine\ntrue\t2\nsuspended\nclosed\ntrue\tdead\n");
  prints(f, "local c = coroutine.create(error) print(coroutine.resume(c, 'x')) print(coroutine.close(c))",
         "false\tx\nfalse\tx\n");
  prints(f, "print(coroutine.isyieldable(), coroutine.running())", "false\tnil\ttrue\n");
  fails(f, "coroutine.wrap(function()\nerror('inner') end)()", "test.lua:2: inner");
  fails(f, "coroutine.yield()", "self:wait_tick()");
}

static void protected_calls_work(void **state) {
  prints(*state, "print(pcall(select, 2, 1, 2, 3)) print(pcall(error)) print(xpcall(select, error, 2, 'a', 'b'))",
         "true\t2\t3\nfalse\tnil\ntrue\tb\n");
  prints(*state,
         "print(xpcall(function() wait_tick() error('a', 0) end, function(e) wait_tick() return e .. 'b', 1 end))",
         "false\tab\n");
  prints(*state, "print(xpcall(error, function() error('again', 0) end))", "false\tagain\n");
}

static void no_text_shows_an_address(void **state) {
  prints(*state, "local t = {} print(t, print, t, ('%s|%-18s|'):format(t, t), coroutine.create(print), actor(1, 42))",
         "table: 0x00000001\tfunction: 0x00000002\ttable: 0x00000001\ttable: 0x00000001|table: 0x00000001 |\t"
         "thread: 0x00000003\tuserdata: 0x0000002a\n");
  prints(*state, "print(setmetatable({}, {__name = 'Ship'}), nil, true, 1, 1.5)",
         "Ship: 0x00000004\tnil\ttrue\t1\t1.5\n");
  prints(*state,
         "for _, n in ipairs{0/0, -(0/0)} do print(n, ('%g %s %.1f'):format(n, n, n), table.concat{n} .. n) end",
         "nan\tnan nan nan\tnannan\nnan\tnan nan nan\tnannan\n");
  fails(*state, "string.format('%%%-20p', {})", "'%p' is not allowed");
}

static void random_numbers_come_from_the_owner(void **state) {
  Fixture *f = *state;
  SkRandom twin = f->random = sk_random_stream(7, 1);
  char expected[32];
  (void)snprintf(expected, sizeof expected, "%d\n", (int)sk_random_between(&twin, 5, 1000000));
  prints(f, "print(math.random(5, 1000000))", expected);
  passes(f,
         "math.randomseed(3) local a, b = math.random(), math.random(0) math.randomseed(3.0)\n"
         "assert(a == math.random() and b == math.random(0) and a >= 0 and a < 1 and math.random(1) == 1)");
  fails(f, "math.randomseed()", "needs a number");
  fails(f, "math.random(2, 1)", "interval is empty");
}

static void errors_keep_their_whole_path(void **state) {
  Fixture *f = *state;
  char path[200], expected[300];
  for (size_t extra = 0; extra < 90; extra++) {
    (void)snprintf(path, sizeof path, "my g\xc3\xa4me:1: 100%%/%0*d/\xc3\xa9nemy.lua", (int)extra, 0);
    f->path = path;
    static const char *const cases[][2] = {{"\nerror('boom')", "boom"},
                                           {"\nerror('boom', 0)", "boom"},
                                           {"local _, e = pcall(function()\nerror('boom') end)\nerror(e, 0)", "boom"},
                                           {"\nx = = 1", "unexpected symbol near '='"}};
    for (size_t i = 0; i < SK_COUNT_OF(cases); i++) {
      assert_false(run(f, cases[i][0]));
      (void)snprintf(expected, sizeof expected, "%s:2: %s", path, cases[i][1]);
      assert_string_equal(f->error.message, expected);
      assert_string_equal(f->error.file, path);
      assert_int_equal(f->error.line, 2);
    }
  }
}

static void any_error_value_is_described_harmlessly(void **state) {
  Fixture *f = *state;
  fails(f, "error()", "test.lua:1: error raised with a nil value");
  fails(f, "error(42)", "test.lua:1: 42");
  fails(f, "error{message = 'inside'}", "test.lua:1: inside");
  fails(f, "error(setmetatable({}, {__tostring = print}))", "a table value");
  assert_int_equal(f->printed.count, 0);
  fails(f, "error('\\27[2J%s\\0\\xff')", "test.lua:1: \\x1b[2J%s\\x00\\xff");
  fails(f, "error(('\\u{20ac}'):rep(5000))", "\xe2\x82\xac...");
  fails(f, "local function inner()\nerror('x') end\nlocal t = {f = function() inner() end}\nt.f()", "test.lua:2: x");
  assert_string_equal(
      sk_buffer_string(&f->traceback),
      "test.lua:2: in function 'inner'\ntest.lua:3: in function 'f'\ntest.lua:4: in the file's top level");
}

static void files_load_as_people_save_them(void **state) {
  Fixture *f = *state;
  fails(f, "\xef\xbb\xbf#!/usr/bin/lua\r\n\r\nerror('here')", "test.lua:3: here");
  passes(f, "");
  passes(f, "#");
  fails(f, "\x1bLuaT", "bytecode");
  fails(f, "\xff\xfex", "UTF-16");
  f->source_size = 4;
  fails(f, "d\0o\0", "UTF-16");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(undefined_globals_teach),
      SANDBOX_TEST(libraries_are_read_only),
      SANDBOX_TEST(classes_work),
      SANDBOX_TEST(unsafe_metamethods_are_refused_or_ignored),
      SANDBOX_TEST(concat_may_grow_the_stack_or_wait),
      SANDBOX_TEST(coroutines_work_as_generators),
      SANDBOX_TEST(protected_calls_work),
      SANDBOX_TEST(no_text_shows_an_address),
      SANDBOX_TEST(random_numbers_come_from_the_owner),
      SANDBOX_TEST(errors_keep_their_whole_path),
      SANDBOX_TEST(any_error_value_is_described_harmlessly),
      SANDBOX_TEST(files_load_as_people_save_them),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
