/* What Skulk changes in Lua's interpreter: the count of instructions, remembered members, and sleeping threads. */
#include <stdlib.h>

#include "sandbox_fixture.h"

static void a_loop_is_stopped_by_its_count_of_instructions(void **state) {
  /* Each round is a read of `shared`, a store and the loop's own. The call of a vararg function adds two moves, the
   * call and a return, and nothing for setting up its arguments. */
  static const struct {
    const char *source;
    int instructions;
  } loops[] = {{"for i = 1, 1e9 do shared.n = i end", 3},
               {"local function f(...) end for i = 1, 1e9 do shared.n = i f(i) end", 7}};
  Fixture *f = *state;
  for (size_t i = 0; i < SK_COUNT_OF(loops); i++) {
    f->budget.work = 1000000;
    assert_false(run(f, loops[i].source));
    assert_int_equal(f->sandbox.stop, SK_STOP_WORK);
    passes(f, "print(shared.n)");
    assert_in_range(strtol(sk_buffer_string(&f->printed), NULL, 10) * loops[i].instructions, 999700, 1000300);
  }
}

static void a_scripts_own_index_is_never_remembered(void **state) {
  prints(*state,
         "local class = { size = 1, { size = 'of the array' } }\n"
         "class.__index = class\n"
         "local object = setmetatable({}, class)\n"
         "print(object.size) class.size = 2 print(object.size) object.size = 3 print(object.size)",
         "1\n2\n3\n");
}

static void members_of_one_name_are_kept_apart(void **state) {
  prints(*state,
         "for _ = 1, 2 do print(string.len('\\u{e9}'), utf8.len('\\u{e9}'), math.len, math.type(1), type(1)) end",
         "2\t1\tnil\tinteger\tnumber\n2\t1\tnil\tinteger\tnumber\n");
}

static void replace_shared(lua_State *L, void *context) {
  (void)context;
  lua_pushinteger(L, 7);
  sk_sandbox_set_global(L, "shared");
}

static void a_global_that_is_replaced_is_read_anew(void **state) {
  Fixture *f = *state;
  prints(f, "print(type(shared))", "table\n");
  assert_true(sk_sandbox_protect(&f->sandbox, replace_shared, NULL, &f->error));
  prints(f, "print(shared)", "7\n");
}

static void a_thread_sleeps_and_wakes_in_any_kind_of_call(void **state) {
  Fixture *f = *state;
  prints(f,
         "local count = 0\n"
         "local function nap(...) wait_tick() count = count + 1 return ... end\n"
         "local function tail() return wait_tick() end\n"
         "local lazy = setmetatable({}, { __index = function(_, key) return nap(key) end, __call = wait_tick })\n"
         "do local _ <close> = setmetatable({}, { __close = function() nap() end }) nap() end\n"
         "tail() lazy() pcall(wait_tick)\n"
         "for _ in wait_tick do end\n"
         "print(select('#', nap(table.unpack({}, 1, 100))), lazy.key, pcall(nap, 1, 2))\n"
         "print(count)",
         "100\tkey\ttrue\t1\t2\n5\n");
  assert_int_equal(f->turns, 10);
  fails(f, "table.sort({ 1, 2 }, function() wait_tick() end)", "yield");
}

static void sleep_after_deep_calls(lua_State *L, void *context) {
  static const char source[] = "local function deep(n) return n > 0 and not deep(n - 1) end deep(...) wait_tick()";
  Fixture *f = sk_sandbox_of(L)->owner;
  assert_true(sk_sandbox_compile(L, "deep.lua", source, sizeof source - 1, &f->error));
  lua_gc(L, LUA_GCSTOP);
  size_t before = f->sandbox.heap_bytes;
  lua_State *thread = sk_sandbox_new_thread(L);
  lua_pushvalue(L, -2);
  lua_pushinteger(L, 1000);
  lua_xmove(L, thread, 2);
  int count;
  f->sandbox.budget = f->budget;
  assert_int_equal(sk_sandbox_resume(thread, L, 1, &count), LUA_YIELD);
  sk_thread_narrow(thread);
  *(size_t *)context = f->sandbox.heap_bytes - before;
  assert_int_equal(sk_sandbox_resume(thread, L, 0, &count), LUA_OK);
}

static void a_sleeper_keeps_only_the_room_that_it_uses(void **state) {
  Fixture *f = *state;
  size_t held = 0;
  assert_true(sk_sandbox_protect(&f->sandbox, sleep_after_deep_calls, &held, &f->error));
  assert_in_range(held, 1, 700);
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(a_loop_is_stopped_by_its_count_of_instructions),
                                     SANDBOX_TEST(a_scripts_own_index_is_never_remembered),
                                     SANDBOX_TEST(members_of_one_name_are_kept_apart),
                                     SANDBOX_TEST(a_global_that_is_replaced_is_read_anew),
                                     SANDBOX_TEST(a_thread_sleeps_and_wakes_in_any_kind_of_call),
                                     SANDBOX_TEST(a_sleeper_keeps_only_the_room_that_it_uses)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
