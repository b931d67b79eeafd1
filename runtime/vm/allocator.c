/* Lua's allocator, which numbers objects and charges for them, and the pace of its collector. */
#include "vm/inner.h"

enum {
  LARGEST_INTERNED = 65, /* the block of a 40-byte string, which is new or not as the collector has or has not run */
  LARGEST_UNCHARGED =
      4096, /* of call records and stacks, which it shrinks, and of tables' parts, which look the same */
  LARGEST_STACK = 17 << 20,
  STACK_MARGIN = 5 * 16,
  CHAIN_STACK = 128 << 10,
  CHAIN_DOUBLINGS = 4,
  WORK_PER_BLOCK = 8,
  BYTES_PER_WORK = 64
};

/* Lua follows a __call that leads back to itself within one instruction, moving the whole stack up for each step. All
 * that shows of it is a stack that keeps doubling while no hook fires and no call is made. */
static bool is_call_chain(const SkSandbox *sandbox, size_t size, int *doublings) {
  const SkAllocation *last = &sandbox->inner->last_allocation;
  bool doubled = size + STACK_MARGIN == 2 * last->size && sandbox->budget.work == last->work_left;
  *doublings = doubled ? last->doublings + 1 : 0;
  return *doublings >= CHAIN_DOUBLINGS && size >= CHAIN_STACK;
}

/* Whether a request is made at all, or when, can be up to the collector. Charging for it would make budgets unsteady.
 */
static bool follows_the_collector(const SkSandbox *sandbox, const void *block, size_t old_size, size_t new_size) {
  if (!block)
    return old_size == LUA_TSTRING ? new_size <= LARGEST_INTERNED : old_size == 0 && new_size <= LARGEST_UNCHARGED;
  if (sk_internals_is_string_table(sandbox, block)) return true;
  return sk_internals_is_moving_stack_or_collecting(sandbox) && (new_size <= old_size || new_size <= LARGEST_UNCHARGED);
}

/* Charges a turn for a request. False if it must be refused. For a new block, `old_size` is Lua's type tag. */
static bool admit(SkSandbox *sandbox, const void *block, size_t old_size, size_t new_size) {
  SkSandboxInner *inner = sandbox->inner;
  if (follows_the_collector(sandbox, block, old_size, new_size)) {
    inner->last_allocation.size = 0;
    return true;
  }
  size_t growth = !block ? new_size : new_size > old_size ? new_size - old_size : 0;
  int doublings;
  if (is_call_chain(sandbox, new_size, &doublings)) {
    sk_budget_trip(sandbox, SK_STOP_WORK, SK_CAUSE_CALL_CHAIN);
    return false;
  }
  /* Work goes by the whole size: a rehash reads all of a table's array, even if it then keeps its size. */
  sandbox->budget.work -= WORK_PER_BLOCK + (int64_t)(new_size / BYTES_PER_WORK);
  inner->last_allocation = (SkAllocation){new_size, sandbox->budget.work, doublings};
  if (sandbox->budget.bytes >= 0 && growth <= (uint64_t)sandbox->budget.bytes) {
    sandbox->budget.bytes -= (int64_t)growth;
    return true;
  }
  sandbox->budget.bytes = -1;
  sk_budget_trip(sandbox, SK_STOP_MEMORY, SK_CAUSE_BYTES);
  /* Frames cannot be read while their stack is being resized. Where that may be so, the hook notes the place. */
  if (!block || new_size > LARGEST_STACK) sk_overrun_record(sandbox);
  return growth <= LARGEST_STACK;
}

void *sk_allocator(void *user, void *block, size_t old_size, size_t new_size) {
  SkSandbox *sandbox = user;
  SkSandboxInner *inner = sandbox->inner;
  if (new_size == 0) {
    if (!block) return NULL;
    sk_heap_give(&inner->heap, block, old_size);
    sandbox->heap_bytes -= old_size;
    return NULL;
  }
  if (inner->run && !inner->free_of_charge && !admit(sandbox, block, old_size, new_size)) return NULL;
  void *made = block ? sk_heap_resize(&inner->heap, block, old_size, new_size) : sk_heap_take(&inner->heap, new_size);
  if (!made) {
    if (inner->run) sk_budget_trip(sandbox, SK_STOP_MEMORY, SK_CAUSE_BYTES);
    return NULL;
  }
  if (!block) {
    if (old_size > LUA_TSTRING) sk_block_of(made)->bits |= ++inner->serial << SK_BLOCK_SERIAL_SHIFT;
    old_size = 0;
  }
  sandbox->heap_bytes += new_size - old_size;
  if (new_size > old_size) inner->pacing.allocated += new_size - old_size;
  return made;
}

/* Lua's own pacing is left on, at its slowest, for a turn or a scene that makes much garbage. The rest of the work is
 * done a tick at a time, in step with what a usual tick allocates. A cycle then takes hundreds of ticks, and its one
 * long step, which visits every thread, is rare. */
enum {
  PAUSE_PERCENT = 160,
  SET_UP_PAUSE_PERCENT = 120,
  SET_UP_MULTIPLIER = 100,
  SWEEP_DIVISOR = 8,
  SLOWEST_MULTIPLIER = 1,
  TICK_MULTIPLIER = 4,
  SMOOTHING_TICKS = 16,
  SMALLEST_BURST = 16 << 10,
  BACKLOG_TICKS = 4096,
  LARGEST_STEP_KB = 1 << 20
};

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* Until the first tick it is brisk. What setting up throws away lies among what it keeps, and leaves holes. */
void sk_collector_open(lua_State *L) { lua_gc(L, LUA_GCINC, SET_UP_PAUSE_PERCENT, SET_UP_MULTIPLIER, 0); }

void sk_sandbox_collect(SkSandbox *sandbox) {
  SkPacing *pacing = &sandbox->inner->pacing;
  sk_traversal_forget(sandbox->main);
  /* What setting up a world allocates is mostly still in use. */
  size_t allocated = pacing->started ? pacing->allocated : 0;
  if (!pacing->started) lua_gc(sandbox->main, LUA_GCINC, PAUSE_PERCENT, SLOWEST_MULTIPLIER, 0);
  pacing->started = true;
  pacing->allocated = 0;

  size_t usual = smaller(allocated, 2 * pacing->rate + SMALLEST_BURST);
  pacing->rate = (pacing->rate * (SMOOTHING_TICKS - 1) + usual) / SMOOTHING_TICKS;
  pacing->backlog = smaller(pacing->backlog + (allocated - usual) * TICK_MULTIPLIER, 2 * sandbox->heap_bytes);
  size_t instalment = smaller(pacing->backlog, sandbox->heap_bytes / BACKLOG_TICKS + SMALLEST_BURST);
  pacing->backlog -= instalment;

  size_t due = pacing->rate * TICK_MULTIPLIER + instalment;
  if (sk_internals_is_sweeping(sandbox)) {
    /* Lua counts sweeping an object as it counts marking one slot, though it takes many times as long. */
    due /= SWEEP_DIVISOR;
    /* A bare step cancels the credit for the long step, which would put off the sweep. */
    lua_gc(sandbox->main, LUA_GCSTEP, 0);
  }
  pacing->owed += due;
  size_t kilobytes = smaller(pacing->owed / 1024, LARGEST_STEP_KB);
  pacing->owed %= 1024;
  if (kilobytes > 0) lua_gc(sandbox->main, LUA_GCSTEP, (int)kilobytes);
}
