/* The C functions, and the other built-in values, that a save can hold. */
#ifndef SK_VM_PLACE_NATIVES_H
#define SK_VM_PLACE_NATIVES_H

#include "vm/place/internals.h"

enum { SK_NATIVE_CLOSURES = 6, SK_CONTINUATIONS = 6 };
extern const SkNativeClosure *const sk_native_closures[SK_NATIVE_CLOSURES];
extern const SkContinuation *const sk_continuations[SK_CONTINUATIONS];

/* Null if it is none of them. */
const SkContinuation *sk_continuation_of(lua_KFunction function);
/* `type` is a letter of an SkNativeClosure's `upvalues`. The earlier upvalues have been checked. */
bool sk_upvalue_suits(const CClosure *closure, int index, char type);

/* `name` is the same in every process and every release. A value may have several. */
typedef void SkBuiltinVisit(void *user, uint64_t name, const TValue *value);
void sk_builtins_visit(lua_State *L, SkBuiltinVisit *visit, void *user);

#endif
