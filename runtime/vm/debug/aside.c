#include "vm/debug/aside.h"

#include "vm/inner.h"

/* What running any code disturbs. */
typedef struct Interrupted {
  SkBudget budget;
  SkStop stop;
  lua_KContext cancellations;
  SkAllocation last_allocation;
  SkLineWatcher line_watcher;
  SkWatch watch;
  SkOverrun overrun;
} Interrupted;

static void exchange(SkSandbox *sandbox, Interrupted *other) {
  SkSandboxInner *inner = sandbox->inner;
  Interrupted present = {sandbox->budget,     sandbox->stop, inner->cancellations, inner->last_allocation,
                         inner->line_watcher, inner->watch,  inner->overrun};
  sandbox->budget = other->budget;
  sandbox->stop = other->stop;
  inner->cancellations = other->cancellations;
  inner->last_allocation = other->last_allocation;
  inner->line_watcher = other->line_watcher;
  inner->watch = other->watch;
  inner->overrun = other->overrun;
  *other = present;
}

void sk_guard_call(lua_State *L, lua_Debug *frame) {
  SkCallGuard *guard = sk_sandbox_of(L)->inner->guard;
  if (!guard->begun) {
    guard->begun = true;
    return;
  }
  lua_getinfo(L, "f", frame);
  if (guard->admits(L, lua_tocfunction(L, -1))) return;
  guard->refused = true;
  sk_push_string(L, guard->refusal);
  lua_error(L);
}

int sk_call_aside(lua_State *L, int arg_count, SkBudget budget, SkCallGuard *guard, SkError *error) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  lua_State *thread = sk_sandbox_new_thread(L);
  if (!lua_checkstack(thread, arg_count + 1)) return luaL_error(L, "too many arguments");
  lua_insert(L, -arg_count - 2);
  lua_xmove(L, thread, arg_count + 1);

  Interrupted other = {.budget = budget, .overrun = {.traceback = {.memory = sandbox->memory}}};
  /* Code with no guard may load a file, which goes by the watch of the one that is loading. */
  if (!guard) other.watch = sandbox->inner->watch;
  exchange(sandbox, &other);
  sandbox->inner->guard = guard;
  int count = 0, status = sk_sandbox_resume(thread, L, arg_count, &count);
  if (status != LUA_OK) sk_sandbox_describe(thread, error, NULL);
  sandbox->inner->guard = NULL;
  exchange(sandbox, &other);
  sk_buffer_free(&other.overrun.traceback);

  if (status != LUA_OK) count = 0;
  luaL_checkstack(L, count, "too many results");
  lua_xmove(thread, L, count);
  lua_remove(L, -count - 1);
  return status == LUA_OK ? count : SK_ASIDE_FAILED;
}
