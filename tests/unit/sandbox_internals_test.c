/* The pinned Lua's private functions can be called, and the sandbox reads its private state rightly. */
#include <lgc.h>
#include <lstring.h>

#include "sandbox_fixture.h"

static void the_seed_of_hashes_is_fixed(void **state) {
  assert_int_equal(G(((Fixture *)*state)->sandbox.main)->seed, 0x536b756cU);
}

static int grow_string_table(lua_State *L) {
  luaS_resize(L, 1 << 16);
  return 0;
}

static void add_grow(lua_State *L, void *context) {
  (void)context;
  lua_pushcfunction(L, grow_string_table);
  sk_sandbox_set_global(L, "grow");
}

static void the_string_table_is_not_charged_for(void **state) {
  Fixture *f = *state;
  assert_true(sk_sandbox_protect(&f->sandbox, add_grow, NULL, &f->error));
  f->budget.bytes = 1000;
  passes(f, "grow()");
  assert_int_equal(G(f->sandbox.main)->strt.size, 1 << 16);
}

static int collect(lua_State *L) {
  if (lua_toboolean(L, 1)) luaC_fullgc(L, 0);
  return 0;
}

static void add_collect(lua_State *L, void *context) {
  (void)context;
  lua_pushcfunction(L, collect);
  sk_sandbox_set_global(L, "collect");
}

static void shrinking_a_stack_and_growing_it_again_are_not_charged_for(void **state) {
  Fixture *f = *state;
  assert_true(sk_sandbox_protect(&f->sandbox, add_collect, NULL, &f->error));
  SkBudget left[2];
  for (int collects = 0; collects < 2; collects++) {
    passes(f, collects ? "shared.collects = true" : "shared.collects = false");
    passes(f,
           "local function deep(n) return n > 0 and 1 + deep(n - 1) or 0 end\n"
           "for _ = 1, 10 do deep(40) collect(shared.collects) end");
    left[collects] = f->sandbox.budget;
  }
  assert_int_equal(left[0].work, left[1].work);
  assert_int_equal(left[0].bytes, left[1].bytes);
}

static void sweeping_is_told_from_marking(void **state) {
  SkSandbox *sandbox = &((Fixture *)*state)->sandbox;
  luaC_runtilstate(sandbox->main, bitmask(GCSpropagate));
  assert_false(sk_internals_is_sweeping(sandbox));
  luaC_runtilstate(sandbox->main, bitmask(GCSswpallgc));
  assert_true(sk_internals_is_sweeping(sandbox));
  luaC_runtilstate(sandbox->main, bitmask(GCSpause));
  assert_false(sk_internals_is_sweeping(sandbox));
}

static void a_new_key_is_told_from_a_new_value(void **state) {
  lua_State *L = ((Fixture *)*state)->sandbox.main;
  lua_createtable(L, 2, 0);
  for (int key = 1; key <= 2; key++) {
    sk_internals_watch_keys(L, -1);
    lua_pushboolean(L, true);
    lua_seti(L, -2, 1);
    assert_int_equal(sk_internals_gained_keys(L, -1), key == 1);
  }
  lua_pop(L, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOX_TEST(the_seed_of_hashes_is_fixed), SANDBOX_TEST(the_string_table_is_not_charged_for),
      SANDBOX_TEST(shrinking_a_stack_and_growing_it_again_are_not_charged_for),
      SANDBOX_TEST(sweeping_is_told_from_marking), SANDBOX_TEST(a_new_key_is_told_from_a_new_value)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
