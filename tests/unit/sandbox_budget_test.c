/* Runaway scripts, and the stops that end them. */
#include "sandbox_fixture.h"

#define SPIN "function() while true do end end"
#define CLOSER(body) "setmetatable({}, {__close = " body "})"

/* Each runaway is stopped on the given line, runs nothing afterwards, and leaves the state fit for the next script. */
static void stops(Fixture *f, const char *source, SkStop stop, int line, const char *part) {
  fails(f, source, part);
  if (f->sandbox.stop != stop || f->error.line != line) fail_msg("%s\nin: %s", f->error.message, source);
  assert_string_equal(f->error.file, "test.lua");
  assert_non_null(strstr(sk_buffer_string(&f->traceback), "test.lua:"));
  assert_null(strstr(sk_buffer_string(&f->printed), "escaped"));
  assert_false(f->memory.failed);
  prints(f, "print(1 + 1)", "2\n");
}

static void endless_loops_are_stopped(void **state) {
  static const char *const loops[] = {
      "while true do end",
      "::again:: goto again",
      "local function f() return f() end f()",
      "while true do pcall(" SPIN ") end",
      "pcall(pcall, pcall, " SPIN ") print('escaped')",
      "xpcall(" SPIN ", function() print('escaped') end)",
      "xpcall(error, " SPIN ") print('escaped')",
      "local a <close> = " CLOSER("function() print('escaped') end") " while true do end",
      "pcall(function() local a <close> = " CLOSER("function() print('escaped') end") " while true do end end)",
      "do local a <close> = " CLOSER(SPIN) " end",
      "local a <close> = " CLOSER(SPIN) " error('first')",
      "table.sort({3, 2, 1}, " SPIN ")",
      "string.gsub('a', 'a', " SPIN ")",
      "tostring(setmetatable({}, {__tostring = " SPIN "}))",
      "coroutine.resume(coroutine.create(" SPIN ")) print('escaped')",
      "pcall(function() local a <close> = " CLOSER("function() print('escaped') end") " coroutine.wrap(" SPIN
                                                                                      ")() end)",
      "local c = coroutine.create(function() local a <close> = " CLOSER(
          SPIN) " coroutine.yield() end) coroutine.resume(c) coroutine.close(c) print('escaped')",
      "local function tree(n) if n > 0 then coroutine.wrap(tree)(n - 1) coroutine.wrap(tree)(n - 1) end end tree(60)",
      "local g = coroutine.wrap(function() while true do coroutine.yield() end end) while true do g() end",
      "for _ in math.random, 1, 1 do end",
      "while true do print('x') end",
      "while true do pcall(function() return missing end) end",
      "local function f(n) if n > 0 then f(n - 1) end while true do pcall(error) end end f(40000)",
  };
  Fixture *f = *state;
  f->budget.work = 1000000;
  for (size_t i = 0; i < SK_COUNT_OF(loops); i++) stops(f, loops[i], SK_STOP_WORK, 1, "self:wait_tick()");
}

static void costly_library_calls_are_charged(void **state) {
  static const char *const calls[] = {
      "table.move({}, 1, 1e15, 2)",
      "table.move({}, math.mininteger + 2, 0, 0)",
      "table.insert(setmetatable({}, {__len = function() return 1 << 50 end}), 1, 0)",
      "table.remove(setmetatable({}, {__len = function() return math.maxinteger end}), 1)",
      "table.sort(setmetatable({}, {__len = function() return 100000000 end}))",
      "table.concat(setmetatable({}, {__index = type}), '', 1, 1 << 60)",
      "while true do table.unpack({}, 1, 100000) end",
      "while true do big:byte(1, -1) end",
      "while true do big:find('y', 1, true) end",
      "while true do big:find(big) end",
      "while true do utf8.len(big) end",
      "while true do utf8.offset(big, 100000) end",
      "while true do utf8.codepoint(big, 1, -1) end",
      "while true do tonumber(big) end",
      "while true do local _ = big + 1 end",
      "while true do string.packsize(blanks) end",
      "while true do string.pack(blanks) end",
      "while true do string.unpack(blanks, '') end",
      "while true do pcall(string.unpack, 'z', big) end",
      "while true do pcall(string.format, '%1s', big .. '\\0') end",
      "while true do table.insert(list, 1, 0) table.remove(list, 1) end",
      "while true do pairs(list) end",
      "local t = table.move(list, 1, #list, 1, {}) for i = 1, 1e9 do t[-i] = 1 t[-i] = nil end",
  };
  Fixture *f = *state;
  passes(f, "shared.list = {} for i = 1, 100000 do shared.list[i] = i end");
  f->budget.work = 2000000;
  for (size_t i = 0; i < SK_COUNT_OF(calls); i++) {
    char source[512];
    (void)snprintf(source, sizeof source,
                   "local list, blanks = shared.list, (' '):rep(1e5)\nlocal big = blanks .. 1\n%s", calls[i]);
    fails(f, source, "test.lua:3: ");
    if (!sk_over_budget(&f->sandbox)) fail_msg("%s\nin: %s", f->error.message, calls[i]);
  }
  passes(f, "assert(string.rep('', 1e15) == '')");
  fails(f, "string.rep('x', 1e15)", "too large");
}

static void costly_instructions_are_charged(void **state) {
  static const char *const steps[] = {
      "a == b", "a < b", "t[b]", "rawequal(a, b)", "rawget(t, b)", "select('#', ...)", "n .. n .. n .. n .. n"};
  Fixture *f = *state;
  for (size_t i = 0; i < SK_COUNT_OF(steps); i++) {
    char source[512];
    (void)snprintf(source, sizeof source,
                   "local a, b = ('x'):rep(1e5), ('x'):rep(1e5) local t = {[a] = true}\n"
                   "local function loop(...) for n = 1, 1e5 do local _ = %s end end loop(table.unpack({}, 1, 5000))",
                   steps[i]);
    stops(f, source, SK_STOP_WORK, 2, "work budget");
  }
  passes(f, "local a, b = ('x'):rep(1e6), ('y'):rep(1e6) for i = 1, 1e5 do assert(a < b and a:byte(i)) end");
}

static void slow_patterns_are_stopped(void **state) {
  static const char *const searches[] = {"return ('a'):rep(3000):find('.-.-.-x')",
                                         "return ('a'):rep(3000):match('.*.*.*x')",
                                         "return ('a'):rep(3000):gsub('(.-)(.-)%2x', '')",
                                         "for _ in ('a'):rep(3000):gmatch('a*a*a*x') do end",
                                         "return ('a'):rep(40):find(('a?'):rep(40) .. 'x')",
                                         "return ('('):rep(1e5):find('%b()')",
                                         "return ('a'):rep(1e6):find(('a'):rep(5e5) .. 'b', 1, true)",
                                         "return ('a'):rep(1e5):find('[' .. ('b'):rep(1e5) .. ']')"};
  Fixture *f = *state;
  f->budget.work = 1000000;
  for (size_t i = 0; i < SK_COUNT_OF(searches); i++) stops(f, searches[i], SK_STOP_WORK, 1, "pattern");
}

static void bursts_of_allocation_are_stopped(void **state) {
  Fixture *f = *state;
  stops(f, "local s = 'x'\nwhile true do\ns = s .. s\nend", SK_STOP_MEMORY, 3, "memory budget");
  stops(f, "local s = 'x'\nwhile true do pcall(function()\ns = s .. s\nend) end", SK_STOP_MEMORY, 3, "memory budget");
  stops(f, "\npcall(string.rep, 'x', 1e9) print('escaped')", SK_STOP_MEMORY, 2, "memory budget");
  stops(f, "\npcall(string.pack, 'c2000000000', '') print('escaped')", SK_STOP_MEMORY, 2, "memory budget");
  stops(f, "local s = ('x'):rep(1e6)\nlocal _ = s:gsub('.', s)", SK_STOP_WORK, 2, "budget");
  f->budget.bytes = 1 << 20;
  stops(f, "local t\nfor _ = 1, 1e9 do\nt = {t}\nend", SK_STOP_MEMORY, 3, "memory budget");
  stops(f, "local t = {}\nwhile true do\nt[#t + 1] = 1\nend", SK_STOP_MEMORY, 3, "memory budget");
  stops(f, "while true do\nlocal _ = function() end\nend", SK_STOP_MEMORY, 2, "memory budget");
  stops(f, "local function f(...)\nwhile true do local _ = {...} end end f(table.unpack({}, 1, 100))", SK_STOP_MEMORY,
        2, "memory budget");
}

static void runaway_recursion_is_named(void **state) {
  Fixture *f = *state;
  stops(f, "local function f() return 1 + f() end\npcall(f) print('escaped')", SK_STOP_MEMORY, 1, "runaway recursion");
  fails(f, "local function f() return 1 + f() end f()", "runaway recursion");
  assert_non_null(strstr(sk_buffer_string(&f->traceback), "more calls)"));
  assert_true(f->traceback.count < 1000);
  fails(f, "local t = {} setmetatable(t, {__index = function(_, k) return t[k] end}) return t.x", "runaway recursion");
  fails(f, "local function f() coroutine.wrap(f)() end f()", "runaway recursion");
  fails(f, "local function f() string.gsub('a', '.', f) end f()", "runaway recursion");
  stops(f, "local t = {} setmetatable(t, t) t.__call = t\npcall(t)", SK_STOP_WORK, 2, "__call leads back");
  passes(f, "local function f(n) return n > 0 and 1 + f(n - 1) or 0 end assert(f(45000) == 45000)");
  f->budget.bytes = 1 << 20;
  stops(f, "local function f() return 1 + f() end f()", SK_STOP_MEMORY, 1, "runaway recursion");
}

static void a_chain_of_closes_cannot_overflow_the_c_stack(void **state) {
  passes(*state,
         "local last = coroutine.create(print)\n"
         "for _ = 1, 20000 do\n"
         "  local previous = last\n"
         "  last = coroutine.create(function()\n"
         "    local a <close> = " CLOSER("function() assert(coroutine.close(previous)) end") " coroutine.yield()\n"
         "  end)\n"
         "  coroutine.resume(last) wait_tick()\n"
         "end\n"
         "local ok, message = coroutine.close(last) assert(not ok and message:find('stack overflow'))");
}

static void a_coroutine_stopped_over_budget_never_runs_again(void **state) {
  Fixture *f = *state;
  f->budget.work = 100000;
  fails(f,
        "shared.c = coroutine.create(function() local a <close> = " CLOSER(
            SPIN) " while true do end end) coroutine.resume(shared.c)",
        "budget");
  prints(f, "print(coroutine.status(shared.c), coroutine.close(shared.c), coroutine.resume(shared.c))",
         "dead\ttrue\tfalse\tcannot resume dead coroutine\n");
}

static void waiting_renews_the_budget(void **state) {
  Fixture *f = *state;
  f->budget = (SkBudget){.work = 10000, .bytes = 10000};
  passes(f, "for _ = 1, 300 do for _ = 1, 100 do local _ = {} end assert(xpcall(pcall, error, wait_tick)) end");
  assert_int_equal(f->turns, 301);
}

static void a_trip_does_not_depend_on_what_ran_before(void **state) {
  Fixture *f = *state;
  f->budget = (SkBudget){.work = 200000, .bytes = 1 << 20};
  static const char *const counters[] = {
      "shared.n = 0 wait_tick() while true do shared.n = shared.n + 1 local _ = 'k' .. shared.n % 99 end",
      "shared.n = 0 wait_tick() while true do shared.n = shared.n + 1 local _ = ('x'):rep(999) end"};
  for (size_t i = 0; i < SK_COUNT_OF(counters); i++) {
    char first[32] = "";
    for (int round = 0; round < 5; round++) {
      fails(f, counters[i], "budget");
      passes(f, "print(shared.n)");
      if (round == 0) (void)snprintf(first, sizeof first, "%s", sk_buffer_string(&f->printed));
      assert_string_equal(sk_buffer_string(&f->printed), first);
    }
  }
}

static void showing_an_object_costs_the_same_whatever_the_collector_has_done(void **state) {
  Fixture *f = *state;
  const char *source = "local all = {} for i = 1, 5000 do all[i] = {} tostring(all[i]) end";
  passes(f, source);
  SkBudget first = f->sandbox.budget;
  lua_gc(f->sandbox.main, LUA_GCCOLLECT);
  passes(f, source);
  assert_int_equal(f->sandbox.budget.work, first.work);
  assert_int_equal(f->sandbox.budget.bytes, first.bytes);
}

static void cancelled(Fixture *f, const char *source, const char *output) {
  assert_false(run(f, source));
  assert_int_equal(f->sandbox.stop, SK_STOP_CANCEL);
  assert_string_equal(sk_buffer_string(&f->printed), output);
}

static void a_cancellation_cannot_be_caught(void **state) {
  Fixture *f = *state;
  cancelled(f, "pcall(function() wait_tick() pcall(cancel) print(1) end) print(2)", "");
  cancelled(f, "xpcall(cancel, print) print(1)", "");
  cancelled(f, "xpcall(error, cancel) print(1)", "");
  cancelled(f,
            "coroutine.resume(coroutine.create(function() local a <close> = " CLOSER(
                "function() print('closed') end") " cancel() end)) print(1)",
            "closed\n");
  cancelled(f,
            "coroutine.wrap(function() pcall(function() local a <close> = " CLOSER(
                "coroutine.yield") " cancel() end) end)() print(1)",
            "");
  cancelled(f, "pcall(function() local a <close> = " CLOSER("function() error('other') end") " cancel() end) print(1)",
            "");
  cancelled(
      f,
      "local a <close> = " CLOSER("function() print(pcall(error, 'x')) print(coroutine.wrap(type)(1)) end") " cancel()",
      "false\tx\nnumber\n");
  cancelled(f, "local a <close> = " CLOSER("function() pcall(cancel) print(1) end") " cancel()", "");
}

static int start(lua_State *L, lua_State *thread, const char *source) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  SkError error;
  int count;
  assert_true(sk_sandbox_compile(L, "test.lua", source, strlen(source), &error));
  lua_xmove(L, thread, 1);
  sandbox->budget = (SkBudget){.work = 100000, .bytes = 100000};
  sandbox->stop = SK_STOP_NONE;
  return sk_sandbox_resume(thread, L, 0, &count);
}

static void reuse_a_thread(lua_State *L, void *context) {
  Fixture *f = context;
  lua_State *thread = sk_sandbox_new_thread(L);
  for (int i = 0; i < 300; i++) {
    assert_int_equal(start(L, thread, "xpcall(pcall, print, wait_tick)"), LUA_YIELD);
    assert_int_equal(sk_sandbox_close_thread(thread, L), LUA_OK);
    assert_int_equal(start(L, thread, "for _ = 1, 50000 do end"), LUA_OK);
  }
  assert_int_equal(start(L, thread, "error('plain')"), LUA_ERRRUN);
  assert_int_equal(f->printed.count, 0);
  /* The budget goes with the last allocation, and no instruction follows. */
  assert_int_equal(start(L, sk_sandbox_new_thread(L), "return string.rep('x', 200000)"), LUA_ERRRUN);
}

static void a_closed_thread_is_as_good_as_new(void **state) {
  Fixture *f = *state;
  assert_true(sk_sandbox_protect(&f->sandbox, reuse_a_thread, f, &f->error));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(endless_loops_are_stopped),
      SANDBOX_TEST(costly_library_calls_are_charged),
      SANDBOX_TEST(costly_instructions_are_charged),
      SANDBOX_TEST(slow_patterns_are_stopped),
      SANDBOX_TEST(bursts_of_allocation_are_stopped),
      SANDBOX_TEST(runaway_recursion_is_named),
      SANDBOX_TEST(a_chain_of_closes_cannot_overflow_the_c_stack),
      SANDBOX_TEST(a_coroutine_stopped_over_budget_never_runs_again),
      SANDBOX_TEST(waiting_renews_the_budget),
      SANDBOX_TEST(a_trip_does_not_depend_on_what_ran_before),
      SANDBOX_TEST(showing_an_object_costs_the_same_whatever_the_collector_has_done),
      SANDBOX_TEST(a_cancellation_cannot_be_caught),
      SANDBOX_TEST(a_closed_thread_is_as_good_as_new),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
