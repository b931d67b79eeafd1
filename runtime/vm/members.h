/* Every global, library function and method is read through an __index, and none of them ever changes. So the
 * interpreter keeps those that it has found (interpreter.h). cmake/pinned/Lua.cmake puts this in Lua's global state. */
#ifndef SK_VM_MEMBERS_H
#define SK_VM_MEMBERS_H

#include <lobject.h>

/* A spare bit of a table's `flags`: it is a metatable that lasts as long as the state, and has its members at [1]. */
enum { SK_HAS_MEMBERS = 1 << 6 };
enum { SK_KNOWN_MEMBERS = 256 };

typedef struct SkKnownMember {
  _Alignas(8) const Table *metatable; /* as large in WebAssembly: see sizes.c */
  _Alignas(8) const TString *key;
  TValue value;
} SkKnownMember;

#endif
