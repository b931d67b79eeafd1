/* Reading a function's text for the names that it may return. */
#ifndef SK_SCRIPT_INSPECT_RETURNS_H
#define SK_SCRIPT_INSPECT_RETURNS_H

#include "script/code/tokens.h"
#include "script/types.h"

/* Set the first four, and zero the rest. */
typedef struct SkReturnReader {
  lua_State *L;
  SkArena *arena;
  void *user;
  /* A name is on top of the stack. `later` says that a timer or a started task returns it. */
  void (*found)(void *user, bool later);
  struct SkReadFile *files;
  uint32_t visit;
  int64_t steps;
} SkReturnReader;

/* Reads the function at `index`. Of several on one line, one under the key `role` or `state` is taken to be it. Gives
 * whether it may call the function that it replaces. */
bool sk_read_returns(SkReturnReader *reader, int index, const char *role, const char *state);

#endif
