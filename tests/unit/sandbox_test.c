#include "sandbox_fixture.h"

static void smoke(void **state) {
  Fixture *f = *state;
  const SkSandboxInner *inner = f->sandbox.inner;
  assert_true(inner->seed_pinned && inner->names_hidden && inner->sees_new_keys && inner->string_table);
  prints(f, "for k, v in pairs{b=1,a=2,3} do print(k, v) pcall(wait_tick) end print(('a b'):gsub('%s', '_'), {})",
         "1\t3\na\t2\nb\t1\na_b\ttable: #1\n");
  fails(f, "while true do pcall(function() while true do end end) end", "test.lua:1: the script ran past");
  fails(f, "local s = 'x'\nwhile true do s = s .. s end", "test.lua:2: the script allocated");
  fails(f, "prnt(1)", "did you mean 'print'");
}

int main(void) {
  const struct CMUnitTest tests[] = {SANDBOX_TEST(smoke)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
