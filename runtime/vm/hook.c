/* The one owner of Lua's hook. A thread has room for a single function, which serves the budget and a debugger. */
#include <lstate.h>

#include "vm/inner.h"

static void dispatch(lua_State *L, lua_Debug *frame) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  if (frame->event == LUA_HOOKCOUNT) {
    bool steps = sandbox->inner->watch.changes && lua_gethookcount(L) == 1 && !sk_over_budget(sandbox);
    if (!steps || sk_watch_instruction(L, frame)) sk_budget_count(L, frame);
  } else if (frame->event != LUA_HOOKLINE) {
    if (sandbox->inner->guard) sk_guard_call(L, frame);
  } else if (sandbox->inner->line_watcher) {
    sandbox->inner->line_watcher(sandbox->owner, L, frame->currentline);
  }
}

/* The count needs no mask: see interpreter.h. */
void sk_hook_arm(lua_State *thread, int period) {
  thread->hookcount = thread->basehookcount = period;
  sk_hook_refresh(thread);
}

void sk_hook_refresh(lua_State *thread) {
  const SkSandboxInner *inner = sk_sandbox_of(thread)->inner;
  int mask = inner->guard ? LUA_MASKCALL : inner->line_watcher ? LUA_MASKLINE : 0;
  if (thread->hookmask != mask) {
    int left = thread->hookcount;
    lua_sethook(thread, dispatch, mask, thread->basehookcount);
    thread->hookcount = left;
  }
  thread->hook = dispatch;
}

void sk_sandbox_watch_lines(SkSandbox *sandbox, SkLineWatcher watcher) {
  sandbox->inner->line_watcher = watcher;
  for (const SkRun *run = sandbox->inner->run; run; run = run->outer) sk_hook_refresh(run->thread);
}
