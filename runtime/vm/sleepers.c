/* Threads while they sleep: the room that they keep, fetching them before they wake, and emptying them. */
#include <ldo.h>
#include <lfunc.h>
#include <lopcodes.h>
#include <lstate.h>

#include "vm/inner.h"

enum { HEADROOM = 3 };  /* for the two values that wake it, and an error */
enum { SLOT_STEP = 7 }; /* with fewer sizes, a crowd that changes state leaves fewer slabs half empty */
enum { WORKING_SLOTS = SK_HEAP_LARGEST_SMALL / sizeof(StackValue) - EXTRA_STACK };

/* Lua yields by a long jump, after which the processor mispredicts every return. Where nothing but the interpreter lies
 * between here and lua_resume(), the pinned Lua can simply return. */
int sk_sandbox_sleep(lua_State *L) {
  const SkRun *run = sk_sandbox_of(L)->inner->run;
  CallInfo *call = L->ci;
  if (!run || run->thread != L || !run->from || L->nCcalls != getCcalls(run->from) + 1 || !isLua(call->previous) ||
      GET_OPCODE(call->previous->u.l.savedpc[-1]) != OP_CALL)
    return lua_yield(L, 0);
  L->status = LUA_YIELD;
  call->u2.nyield = 0;
  call->u.c.k = NULL;
  return 0;
}

/* The collector need not hurry over it, since as much is given back as is taken. */
static bool resize_stack(lua_State *thread, ptrdiff_t slots) {
  SkPacing *pacing = &sk_sandbox_of(thread)->inner->pacing;
  size_t allocated = pacing->allocated;
  bool resized = luaD_reallocstack(thread, (int)slots, 0);
  pacing->allocated = allocated;
  return resized;
}

static void free_spare_calls(lua_State *thread) {
  for (CallInfo *spare; (spare = thread->ci->next); thread->nci--) {
    thread->ci->next = spare->next;
    luaM_free(thread, spare);
  }
}

/* Its calls may reach into the slots that Lua keeps past a stack's end, which only running code needs. */
void sk_thread_narrow(lua_State *thread) {
  CallInfo *blocked = thread->ci;
  if (thread->status != LUA_YIELD || isLua(blocked) || blocked->u.c.k) return;
  StkId end = thread->top.p;
  for (const CallInfo *call = blocked->previous; call != &thread->base_ci; call = call->previous) {
    if (call->top.p > end) end = call->top.p;
    if (end - thread->stack.p >= BASIC_STACK_SIZE) return;
  }
  free_spare_calls(thread);
  ptrdiff_t slots = (end - thread->stack.p + HEADROOM + SLOT_STEP - 1) / SLOT_STEP * SLOT_STEP - EXTRA_STACK;
  if (slots >= stacksize(thread) || slots >= BASIC_STACK_SIZE) return;
  blocked->top.p = thread->base_ci.top.p = thread->top.p;
  resize_stack(thread, slots);
}

bool sk_thread_widen(lua_State *thread) {
  if (stacksize(thread) < BASIC_STACK_SIZE && !resize_stack(thread, WORKING_SLOTS)) return false;
  StkId least = thread->stack.p + 1 + LUA_MINSTACK;
  if (thread->base_ci.top.p < least) thread->base_ci.top.p = least;
  return true;
}

static inline void prefetch_call(const CallInfo *call) {
  SK_PREFETCH(call);
  SK_PREFETCH(&call->callstatus);
}

void sk_sandbox_prefetch(lua_State *thread, int stage) {
  enum { STACK_LINES = 5 };
  if (stage == 0) {
    for (size_t at = 0; at < sizeof *thread; at += SK_CACHE_LINE) SK_PREFETCH((const char *)thread + at);
    SK_PREFETCH(&thread->hookcount);
    return;
  }
  const CallInfo *call = thread->ci;
  if (stage == 2 && call->next) prefetch_call(call->next); /* for the calls that it is about to make */
  for (int i = 1; i < stage && call->previous; i++) call = call->previous;
  prefetch_call(call);
  if (stage != 1) return;
  /* As a number, since these lines may lie outside the stack. */
  uintptr_t top = (uintptr_t)thread->top.p;
  for (uintptr_t line = 0; line < STACK_LINES; line++) {
    SK_PREFETCH((const void *)(top + (2 - line) * SK_CACHE_LINE)); // NOLINT(performance-no-int-to-ptr)
  }
}

bool sk_thread_empty(lua_State *thread) {
  if (thread->status != LUA_YIELD || thread->tbclist.p != thread->stack.p || stacksize(thread) > 2 * BASIC_STACK_SIZE)
    return false;
  luaF_closeupval(thread, thread->stack.p);
  thread->ci = &thread->base_ci;
  thread->status = LUA_OK;
  thread->errfunc = 0;
  thread->top.p = thread->stack.p + 1;
  return true;
}
