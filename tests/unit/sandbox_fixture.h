/* A sandbox with the least owner that can run scripts in it. */
#ifndef SK_TESTS_SANDBOX_FIXTURE_H
#define SK_TESTS_SANDBOX_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "vm/inner.h"

typedef struct Fixture {
  SkMemory memory;
  SkSandbox sandbox;
  SkRandom random;
  SkBudget budget;
  SkBuffer printed, traceback;
  SkError error;
  const char *path, *source;
  size_t source_size; /* 0: up to its zero */
  int turns;
  bool ok;
} Fixture;

static inline void fixture_print(void *owner, const char *text, size_t length) {
  Fixture *fixture = owner;
  sk_put_bytes(&fixture->printed, text, length);
  sk_put_u8(&fixture->printed, '\n');
}

static inline SkRandom *fixture_random(void *owner) { return &((Fixture *)owner)->random; }
static inline int fixture_wait(lua_State *L) { return sk_sandbox_sleep(L); }

/* actor(kind, order) */
static inline int fixture_actor(lua_State *L) {
  SkUserdata made = {(uint32_t)luaL_checkinteger(L, 1), (uint32_t)luaL_checkinteger(L, 2)};
  *(SkUserdata *)lua_newuserdatauv(L, sizeof made, 0) = made;
  return 1;
}

static inline void fixture_add_globals(lua_State *L, void *context) {
  (void)context;
  static const luaL_Reg functions[] = {
      {"wait_tick", fixture_wait}, {"cancel", sk_sandbox_cancel}, {"actor", fixture_actor}};
  for (size_t i = 0; i < SK_COUNT_OF(functions); i++) {
    lua_pushcfunction(L, functions[i].func);
    sk_sandbox_set_global(L, functions[i].name);
  }
  lua_newtable(L);
  sk_sandbox_set_global(L, "shared");
}

/* Zero the fixture first, but for the allocator in its `memory`. */
static inline bool fixture_open(Fixture *fixture) {
  fixture->sandbox =
      (SkSandbox){.memory = &fixture->memory, .owner = fixture, .print = fixture_print, .random = fixture_random};
  fixture->printed.memory = fixture->traceback.memory = &fixture->memory;
  fixture->budget = (SkBudget){.work = 10000000, .bytes = 64 << 20};
  fixture->path = "test.lua";
  return sk_sandbox_open(&fixture->sandbox) &&
         sk_sandbox_protect(&fixture->sandbox, fixture_add_globals, NULL, &fixture->error);
}

static inline void fixture_close(Fixture *fixture) {
  sk_sandbox_close(&fixture->sandbox);
  sk_buffer_free(&fixture->printed);
  sk_buffer_free(&fixture->traceback);
  assert_int_equal(fixture->memory.bytes, 0);
  assert_int_equal(fixture->sandbox.heap_bytes, 0);
}

static inline void fixture_run_body(lua_State *L, void *context) {
  Fixture *fixture = context;
  SkSandbox *sandbox = &fixture->sandbox;
  lua_State *thread = sk_sandbox_new_thread(L);
  size_t size = fixture->source_size ? fixture->source_size : strlen(fixture->source);
  if (!sk_sandbox_compile(L, fixture->path, fixture->source, size, &fixture->error)) return;
  lua_xmove(L, thread, 1);
  int status = LUA_YIELD, count;
  for (; status == LUA_YIELD; fixture->turns++) {
    sk_sandbox_collect(sandbox);
    sandbox->budget = fixture->budget;
    sandbox->stop = SK_STOP_NONE;
    status = sk_sandbox_resume(thread, L, 0, &count);
    if (status == LUA_YIELD) sk_thread_narrow(thread);
  }
  fixture->ok = status == LUA_OK;
  if (fixture->ok) return;
  sk_sandbox_describe(thread, &fixture->error, &fixture->traceback);
  if (!sk_over_budget(sandbox) && sk_sandbox_close_thread(thread, L) != LUA_OK && sk_over_budget(sandbox)) {
    sk_sandbox_describe(thread, &fixture->error, NULL);
  }
}

/* Runs a script to its end, with a fresh budget after each wait_tick(). One that fails is described, then closed. */
static inline bool run(Fixture *fixture, const char *source) {
  fixture->source = source;
  fixture->ok = false;
  fixture->turns = 0;
  fixture->sandbox.stop = SK_STOP_NONE;
  fixture->printed.count = fixture->traceback.count = 0;
  return sk_sandbox_protect(&fixture->sandbox, fixture_run_body, fixture, &fixture->error) && fixture->ok;
}

static inline void passes(Fixture *fixture, const char *source) {
  if (!run(fixture, source)) fail_msg("%s\nin: %s", fixture->error.message, source);
}

static inline void prints(Fixture *fixture, const char *source, const char *output) {
  passes(fixture, source);
  assert_string_equal(sk_buffer_string(&fixture->printed), output);
}

static inline void fails(Fixture *fixture, const char *source, const char *part) {
  if (run(fixture, source)) fail_msg("no error in: %s", source);
  if (!strstr(fixture->error.message, part)) fail_msg("'%s' lacks '%s'\nin: %s", fixture->error.message, part, source);
}

static inline int fixture_setup(void **state) {
  *state = test_calloc(1, sizeof(Fixture));
  return fixture_open(*state) ? 0 : -1;
}

static inline int fixture_teardown(void **state) {
  fixture_close(*state);
  test_free(*state);
  return 0;
}

#define SANDBOX_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_setup, fixture_teardown)

#endif
