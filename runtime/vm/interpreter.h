/* What cmake/pinned/Lua.cmake adds to Lua's interpreter. Only lvm.c includes this, after its own headers. */
#ifndef SK_VM_INTERPRETER_H
#define SK_VM_INTERPRETER_H

#include "base/memory.h"

/* Lua's own count hook makes a call for every instruction, and sends every return the slow way. So the interpreter
 * counts `hookcount` down itself, with no mask set, and comes here when that runs out or `trap` is set. It counts the
 * instructions that Lua would, which leaves out the one that sets up varargs. Gives the new `trap`. */
SK_NOINLINE static int sk_attend_to_hooks(lua_State *L, const Instruction *pc, int trap) {
  if (L->hookcount <= 0 && GET_OPCODE(*pc) != OP_VARARGPREP) {
    L->hookcount = L->hook ? L->basehookcount : INT_MAX;
    L->ci->u.l.savedpc = pc + 1;
    if (!isIT(*pc)) L->top.p = L->ci->top.p;
    luaD_hook(L, LUA_HOOKCOUNT, -1, 0, 0);
    trap = 1;
  }
  return trap && luaG_traceexec(L, pc);
}

/* A userdata's other members, such as its fields, are for its __index to give. */
SK_NOINLINE static int sk_learn_member(const TValue *object, const Table *metatable, TString *key,
                                       SkKnownMember *known) {
  if (!(metatable->flags & SK_HAS_MEMBERS)) return 0;
  const TValue *member = luaH_getshortstr(hvalue(metatable->array), key);
  if (isempty(member) || (ttisfulluserdata(object) && !ttisfunction(member))) return 0;
  *known = (SkKnownMember){metatable, key, *member};
  return 1;
}

/* For a key that the object does not have itself. False if Lua must look for it. See members.h. */
static inline int sk_read_member(lua_State *L, const TValue *object, const TValue *key, StkId result) {
  const Table *metatable = ttisfulluserdata(object) ? uvalue(object)->metatable
                           : ttistable(object)      ? hvalue(object)->metatable
                                                    : NULL;
  if (!metatable || !ttisshrstring(key)) return 0;
  SkKnownMember *known = &G(L)->sk_members[tsvalue(key)->hash % SK_KNOWN_MEMBERS];
  if ((known->key != tsvalue(key) || known->metatable != metatable) &&
      !sk_learn_member(object, metatable, tsvalue(key), known))
    return 0;
  setobj2s(L, result, &known->value);
  return 1;
}

#endif
