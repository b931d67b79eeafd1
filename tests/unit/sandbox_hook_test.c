/* A debugger's line hook, beside the budget's. */
#include "sandbox_fixture.h"

static void print_line(void *owner, lua_State *thread, int line) {
  const char *path;
  int current;
  assert_true(sk_sandbox_where(thread, &path, &current));
  assert_int_equal(current, line);
  sk_print(&((Fixture *)owner)->printed, "%d ", line);
}

static int watch(lua_State *L) {
  sk_sandbox_watch_lines(sk_sandbox_of(L), lua_toboolean(L, 1) ? print_line : NULL);
  return 0;
}

static void add_watch(lua_State *L, void *context) {
  (void)context;
  lua_pushcfunction(L, watch);
  sk_sandbox_set_global(L, "watch");
}

static void each_line_is_told_across_waits_and_coroutines(void **state) {
  Fixture *f = *state;
  sk_sandbox_watch_lines(&f->sandbox, print_line);
  prints(f, "local f = coroutine.wrap(function()\nreturn 1 end)\nwait_tick()\nf()", "1 2 1 3 4 2 ");
  sk_sandbox_watch_lines(&f->sandbox, NULL);
  prints(f, "wait_tick()\nreturn", "");
}

static void watching_reaches_threads_that_have_begun(void **state) {
  Fixture *f = *state;
  assert_true(sk_sandbox_protect(&f->sandbox, add_watch, NULL, &f->error));
  passes(f, "shared.f = coroutine.wrap(function() coroutine.yield()\n\n\n\n\nlocal a = 1 end) shared.f()");
  passes(f, "watch(true)\nshared.f()\nwatch(false)\nreturn");
  const char *seen = sk_buffer_string(&f->printed);
  assert_string_equal(strchr(seen, '2'), "2 6 3 ");
}

static void a_watched_run_spends_the_same(void **state) {
  static const char *const source =
      "shared.n = 0\n"
      "local f = coroutine.wrap(function() while true do shared.n = shared.n + 1 coroutine.yield() end end)\n"
      "for i = 1, math.huge do watch(shared.on[i % 7]) f() end";
  Fixture *f = *state;
  char unwatched[64];
  assert_true(sk_sandbox_protect(&f->sandbox, add_watch, NULL, &f->error));
  f->budget.work = 100000;
  passes(f, "shared.n, shared.on = 0, {}");
  assert_false(run(f, source));
  assert_int_equal(f->sandbox.stop, SK_STOP_WORK);
  passes(f, "print(shared.n)");
  (void)snprintf(unwatched, sizeof unwatched, "%s", sk_buffer_string(&f->printed));

  passes(f, "shared.on = {true, true, true}");
  assert_false(run(f, source));
  assert_true(f->printed.count > 1000);
  sk_sandbox_watch_lines(&f->sandbox, NULL);
  prints(f, "print(shared.n)", unwatched);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(each_line_is_told_across_waits_and_coroutines),
                                     SANDBOX_TEST(watching_reaches_threads_that_have_begun),
                                     SANDBOX_TEST(a_watched_run_spends_the_same)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
