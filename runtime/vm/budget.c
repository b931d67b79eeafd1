/* Running threads within a budget, and the stops that no script can catch. */
#include "vm/inner.h"

enum {
  HOOKS_PER_DEPTH_CHECK = 64,
  WORK_PER_RESUME = 16,
  WORK_PER_NUMBER_JOINED = 30,
  WORK_PER_STRING_JOINED = 4,
  FEW_VARARGS = 16,
  BYTES_PER_WORK = 128,
  MOST_EXTRA_WORK = 8192
};

void sk_budget_trip(SkSandbox *sandbox, SkStop stop, SkCause cause) {
  SkSandboxInner *inner = sandbox->inner;
  if (sk_over_budget(sandbox)) return;
  sandbox->stop = stop;
  inner->overrun.cause = cause;
  inner->overrun.recorded = false;
  if (inner->run) sk_hook_arm(inner->run->thread, 1);
}

int sk_stop_raise(lua_State *L) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  if (sk_over_budget(sandbox)) {
    sk_overrun_record(sandbox);
    /* The <close> handlers that unwinding calls then fail at their first instruction. */
    if (L != sandbox->main) sk_hook_arm(L, 1);
    lua_pushliteral(L, "over budget");
  } else {
    lua_pushliteral(L, "cancelled");
  }
  return lua_error(L);
}

void sk_budget_spend(lua_State *L, int64_t work, SkCause cause) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  if (!sandbox->inner->run) return;
  if (sandbox->memory->failed) sk_budget_trip(sandbox, SK_STOP_MEMORY, SK_CAUSE_BYTES);
  bool is_reviewed = sandbox->budget.review_at && work > sandbox->budget.work - sandbox->budget.review_at;
  if (work > sandbox->budget.work || (is_reviewed && work > sk_sandbox_work_left(L))) {
    sandbox->budget.work = -1;
    sk_budget_trip(sandbox, SK_STOP_WORK, cause);
  } else if (work > 0) {
    sandbox->budget.work -= work;
  }
  if (sk_over_budget(sandbox)) sk_stop_raise(L);
}

/* A small charge that ends the budget is only the last straw, and the loop around it is to blame. */
void sk_sandbox_charge(lua_State *L, int64_t work) {
  sk_budget_spend(L, work, work >= 1000000 ? SK_CAUSE_CALL : SK_CAUSE_LOOP);
}

int64_t sk_sandbox_work_left(lua_State *L) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  if (!sandbox->inner->run) return INT64_MAX;
  return sandbox->budget.work - (sandbox->budget.review_at ? sandbox->review(sandbox->owner) : 0);
}

/* The string in a register, which keeps it alive; or null. */
static const char *text_in(lua_State *L, const lua_Debug *frame, int place, size_t *length) {
  if (!lua_getlocal(L, frame, place)) return NULL;
  const char *text = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, length) : NULL;
  lua_pop(L, 1);
  return text;
}

/* The work of the instruction about to run, beyond the one unit that any costs. */
static size_t extra_work(lua_State *L, const lua_Debug *frame) {
  SkInstruction instruction = sk_internals_instruction(frame);
  size_t work = 0, left_length = 0, right_length = 0;
  if (instruction.operation == SK_DOES_VARARGS) {
    for (int count = FEW_VARARGS; lua_getlocal(L, frame, -count); count *= 2) {
      lua_pop(L, 1);
      work = (size_t)count / 2;
    }
  } else if (instruction.operation == SK_DOES_CONCAT) {
    for (int place = instruction.first; place <= instruction.second && lua_getlocal(L, frame, place); place++) {
      work += lua_type(L, -1) == LUA_TNUMBER ? WORK_PER_NUMBER_JOINED : WORK_PER_STRING_JOINED;
      lua_pop(L, 1);
    }
  } else if (instruction.operation != SK_DOES_OTHER) {
    const char *left = text_in(L, frame, instruction.first, &left_length);
    if (instruction.operation == SK_DOES_INDEX) return left_length / BYTES_PER_WORK;
    const char *right = left ? text_in(L, frame, instruction.second, &right_length) : NULL;
    size_t most = (left_length < right_length ? left_length : right_length) / BYTES_PER_WORK;
    while (work < most && memcmp(left + work * BYTES_PER_WORK, right + work * BYTES_PER_WORK, BYTES_PER_WORK) == 0)
      work++;
  }
  return work;
}

/* One instruction can compare megabytes. The one that the hook meets stands for all since the last; but only up to a
 * limit, since it may have been alone. */
void sk_budget_count(lua_State *L, lua_Debug *frame) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  size_t extra = extra_work(L, frame);
  sk_budget_spend(L, (int64_t)(SK_HOOK_PERIOD * (1 + (extra < MOST_EXTRA_WORK ? extra : MOST_EXTRA_WORK))),
                  SK_CAUSE_LOOP);
  lua_Debug deepest;
  if (sandbox->inner->run && sandbox->budget.work / SK_HOOK_PERIOD % HOOKS_PER_DEPTH_CHECK == 0 &&
      lua_getstack(L, SK_MAX_CALL_DEPTH, &deepest)) {
    sk_budget_trip(sandbox, SK_STOP_MEMORY, SK_CAUSE_RECURSION);
    sk_stop_raise(L);
  }
}

int sk_sandbox_cancel(lua_State *L) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  if (!sk_over_budget(sandbox)) sandbox->stop = SK_STOP_CANCEL;
  sandbox->inner->cancellations++;
  return sk_stop_raise(L);
}

lua_KContext sk_stop_ticket(lua_State *L) {
  const SkSandbox *sandbox = sk_sandbox_of(L);
  return sandbox->stop == SK_STOP_CANCEL ? sandbox->inner->cancellations : -1;
}

bool sk_stop_since(lua_State *L, lua_KContext ticket) {
  SkSandbox *sandbox = sk_sandbox_of(L);
  if (sandbox->memory->failed) sk_budget_trip(sandbox, SK_STOP_MEMORY, SK_CAUSE_BYTES);
  return sandbox->stop != SK_STOP_NONE && (sk_over_budget(sandbox) || ticket != sandbox->inner->cancellations);
}

static int end_run(SkSandbox *sandbox, const SkRun *run, int status) {
  if (sk_over_budget(sandbox)) {
    sk_overrun_record(sandbox);
    sk_block_of_thread(run->thread)->bits |= SK_MARK_DROPPED;
    if (run->outer) sk_hook_arm(run->outer->thread, 1);
    if (status == LUA_OK || status == LUA_YIELD) status = LUA_ERRRUN;
  }
  sandbox->inner->run = run->outer;
  return status;
}

int sk_stop_resume(lua_State *thread, lua_State *from, int arg_count, int *result_count) {
  SkSandbox *sandbox = sk_sandbox_of(thread);
  SkRun run = {thread, sandbox->inner->run, from};
  sandbox->inner->run = &run;
  sandbox->budget.work -= WORK_PER_RESUME;
  bool watched = sandbox->inner->watch.changes;
  if (watched) sk_hook_arm(thread, 1);
  int status = lua_resume(thread, from, arg_count, result_count);
  if (watched && !sk_over_budget(sandbox)) sk_hook_arm(thread, SK_HOOK_PERIOD);
  return end_run(sandbox, &run, status);
}

/* The count starts afresh, so that where a turn trips does not depend on what the thread ran before. */
static void begin_turn(lua_State *thread) {
  SkSandbox *sandbox = sk_sandbox_of(thread);
  bool over = sk_over_budget(sandbox);
  if (!over) sandbox->inner->overrun.recorded = false;
  sk_hook_arm(thread, over ? 1 : SK_HOOK_PERIOD);
}

/* With no room for its calls, it must run no instruction. */
static bool widen(lua_State *thread) {
  if (sk_thread_widen(thread)) return true;
  sk_budget_trip(sk_sandbox_of(thread), SK_STOP_MEMORY, SK_CAUSE_BYTES);
  return false;
}

int sk_sandbox_resume(lua_State *thread, lua_State *from, int arg_count, int *result_count) {
  widen(thread);
  begin_turn(thread);
  return sk_stop_resume(thread, from, arg_count, result_count);
}

int sk_sandbox_close_thread(lua_State *thread, lua_State *from) {
  SkSandbox *sandbox = sk_sandbox_of(thread);
  if (sk_block_of_thread(thread)->bits & SK_MARK_DROPPED) return LUA_ERRRUN;
  begin_turn(thread);
  SkRun run = {thread, sandbox->inner->run, from};
  sandbox->inner->run = &run;
  sandbox->inner->closings++;
  int status = sk_thread_empty(thread) ? LUA_OK : widen(thread) ? lua_closethread(thread, from) : LUA_ERRRUN;
  sandbox->inner->closings--;
  return end_run(sandbox, &run, status);
}

bool sk_sandbox_salvage_thread(lua_State *thread) {
  return !(sk_block_of_thread(thread)->bits & SK_MARK_DROPPED) && sk_thread_empty(thread);
}
