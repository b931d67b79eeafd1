/* Running a debugger's code in the middle of a turn, which goes on afterwards with all that it had. */
#ifndef SK_VM_DEBUG_ASIDE_H
#define SK_VM_DEBUG_ASIDE_H

#include "vm/sandbox.h"

typedef struct SkCallGuard {
  /* Asked before each call that the code makes. `function` is null for one in Lua. It may use the stack. */
  bool (*admits)(lua_State *L, lua_CFunction function);
  const char *refusal; /* the error that a call which is not admitted raises */
  bool begun, refused;
} SkCallGuard;

enum { SK_ASIDE_FAILED = -1 };

/* Calls the function below `arg_count` arguments on a thread of its own, unseen by any watcher, and gives the count of
 * the results that it leaves; or fills `error`. With no `guard`, the sandbox must be put back afterwards. */
int sk_call_aside(lua_State *L, int arg_count, SkBudget budget, SkCallGuard *guard, SkError *error);

#endif
