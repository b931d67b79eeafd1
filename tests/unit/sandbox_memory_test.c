/* The heap, the collector's pace, and running out of memory. */
#include <stdlib.h>

#include "sandbox_fixture.h"

typedef struct Ration {
  long left; /* requests before the one that is refused */
  bool for_good;
} Ration;

static void *rationed(void *user, void *block, size_t old_size, size_t new_size) {
  (void)old_size;
  Ration *ration = user;
  if (new_size == 0) {
    free(block);
    return NULL;
  }
  ration->left--;
  return ration->left == -1 || (ration->left < 0 && ration->for_good) ? NULL : realloc(block, new_size);
}

static const char busy[] =
    "local t = {}\n"
    "for i = 1, 40 do pcall(function() t['k' .. i] = ('x'):rep(i * 40) end) end\n"
    "xpcall(function() for k in next, t do t[k] = {t[k]:gsub('x', '%0y')} end end, tostring)\n"
    "local c = coroutine.create(function() local a <close> = setmetatable({}, {__close = print}) coroutine.yield(t) "
    "end)\n"
    "coroutine.resume(c) wait_tick() coroutine.close(c)\n"
    "local list = {} for k in pairs(t) do list[#list + 1] = k end table.sort(list) pcall(function() return nothing "
    "end)\n"
    "error(table.concat(list):sub(1, 5))";

static void every_refusal_gives_a_clean_error(void **state) {
  (void)state;
  static Fixture f;
  for (int for_good = 0; for_good < 2; for_good++) {
    for (long allowed = 0;; allowed++) {
      Ration ration = {allowed, for_good};
      f = (Fixture){.memory = {.allocate = rationed, .user = &ration}};
      bool opened = fixture_open(&f);
      if (opened) assert_false(run(&f, busy));
      bool refused = f.memory.failed;
      if (opened && refused) assert_int_equal(f.error.status, SKULK_OUT_OF_MEMORY);
      if (!refused) assert_string_equal(f.error.message, "test.lua:7: k1k10");
      fixture_close(&f);
      if (refused) continue;
      assert_true(allowed > 50);
      break;
    }
  }
}

static void a_script_cannot_go_on_after_a_refusal(void **state) {
  (void)state;
  static Fixture f;
  Ration ration = {1000000, false};
  f.memory = (SkMemory){.allocate = rationed, .user = &ration};
  assert_true(fixture_open(&f));
  passes(&f, "print('room for what follows')");
  ration.left = 500;
  fails(&f, "while pcall(string.rep, 'x', 5000) do end print('escaped')", "out of memory");
  assert_int_equal(f.printed.count, 0);
  fixture_close(&f);
}

static void blocks_keep_their_contents(void **state) {
  (void)state;
  enum { BLOCKS = 3000 };
  static uint8_t *blocks[BLOCKS];
  static size_t sizes[BLOCKS];
  SkMemory memory = {0};
  SkHeap heap = {.memory = &memory};
  SkRandom random = {1};
  for (int step = 0; step < 100000; step++) {
    size_t i = (size_t)sk_random_between(&random, 0, BLOCKS - 1),
           size = (size_t)sk_random_between(&random, 1, step % 2 ? 40 : 1200);
    blocks[i] = blocks[i] ? sk_heap_resize(&heap, blocks[i], sizes[i], size) : sk_heap_take(&heap, size);
    size_t kept = sizes[i] < size ? sizes[i] : size;
    assert_true(kept == 0 || (blocks[i][0] == (uint8_t)i && memcmp(blocks[i], blocks[i] + 1, kept - 1) == 0));
    memset(blocks[i], (uint8_t)i, sizes[i] = size);
  }
  for (size_t i = 0; i < BLOCKS; i++) sk_heap_give(&heap, blocks[i], sizes[i]);
  sk_heap_free(&heap);
  assert_int_equal(memory.bytes, 0);
}

static int note_peak(lua_State *L) {
  size_t *peak = lua_touserdata(L, lua_upvalueindex(1)), bytes = sk_sandbox_of(L)->memory->bytes;
  if (bytes > *peak) *peak = bytes;
  return 0;
}

static void add_note_peak(lua_State *L, void *peak) {
  lua_pushlightuserdata(L, peak);
  lua_pushcclosure(L, note_peak, 1);
  sk_sandbox_set_global(L, "note_peak");
}

static void the_heap_stays_near_its_live_size(void **state) {
  Fixture *f = *state;
  size_t peak = 0;
  assert_true(sk_sandbox_protect(&f->sandbox, add_note_peak, &peak, &f->error));
  passes(f, "for i = 1, 5000 do shared[i] = coroutine.wrap(function() coroutine.yield() end) shared[i]() end");
  size_t live = f->memory.bytes;
  passes(f, "for _ = 1, 2000 do for _ = 1, 200 do local _ = {1, 2} end note_peak() wait_tick() end");
  assert_in_range(peak, live, live * 8 / 5);
  passes(f, "for _ = 1, 500000 do local _ = {1, 2} note_peak() end");
  assert_in_range(peak, live, live * 4);
  /* A burst is given back even if nothing allocates afterwards. */
  passes(f, "local t = {} for i = 1, 300000 do t[i] = {} end t = nil for _ = 1, 5000 do wait_tick() end");
  assert_in_range(f->memory.bytes, 0, live * 3 / 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_refusal_gives_a_clean_error), cmocka_unit_test(a_script_cannot_go_on_after_a_refusal),
      cmocka_unit_test(blocks_keep_their_contents), SANDBOX_TEST(the_heap_stays_near_its_live_size)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
