/* Lua's heap, described to a codec: tables, closures, coroutines in mid-call, and what they share.
 *
 * No code is written. A function is a number in its file's outline, and a suspended call is a hash of the instructions
 * before it. What is read is outside input, so all that Lua's VM takes on trust is verified. */
#ifndef SK_VM_FREEZER_H
#define SK_VM_FREEZER_H

#include "base/codec.h"
#include "vm/unit.h"

typedef struct SkFreezer SkFreezer;

/* The owner's userdata, which is on top of the stack. */
typedef struct SkUserdataCoder {
  void *user;
  /* Enough to make it. Reading replaces the nil on top. It must code no values. */
  void (*head)(void *user);
  void (*body)(void *user);
} SkUserdataCoder;

/* The collector stands still until it is closed. Null with no memory. */
SkFreezer *sk_freezer_open(lua_State *L, SkCodec *codec, SkUserdataCoder userdata);
/* Null is allowed. */
void sk_freezer_close(SkFreezer *freezer);

/* Each file's outline comes before any value. When reading, `outline` is the file's as it is now, or null. Gives that
 * if the code is the same. If not, gives a ghost, which lasts until the freezer is closed: functions that are read with
 * it cannot run, so an edit (vm/edit.h) must replace them. */
SkOutline *sk_code_outline(SkFreezer *freezer, SkOutline *outline);
/* The value on top of the stack, in place. The contents of a new object are coded later, by sk_freezer_finish(). */
void sk_code_value(SkFreezer *freezer);
/* One of the owner's threads; when reading, an empty one. If it was in code that no file has any more, it is read as
 * one that has failed. */
void sk_code_thread(SkFreezer *freezer, lua_State *thread);
/* After this all that was read is whole, and no more values may be coded. */
void sk_freezer_finish(SkFreezer *freezer);

/* Pops a value that scripts can get and not make, such as a method, and lets saves hold it by name. Globals and the
 * libraries' members need not be named. */
void sk_sandbox_name(lua_State *L, const char *name);

#endif
