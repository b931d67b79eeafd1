/* Carries a running heap over from old versions of some files to new ones.
 *
 * Substitute, match, judge, and then apply. The collector stands still meanwhile, and scripts may run only between the
 * last two. */
#ifndef SK_VM_EDIT_H
#define SK_VM_EDIT_H

#include "vm/unit.h"

typedef struct SkEdit SkEdit;

typedef struct SkRevision {
  SkUnit old, fresh; /* `fresh` is none if the file has gone */
  bool keeps_old;    /* it has only been run again, so the old objects stand for the fresh ones */
} SkRevision;

/* The line that a place was lost to. `file` is null if it is not known, and lasts while the fresh code does. */
typedef struct SkObjection {
  const char *file;
  int line;
} SkObjection;

/* Null with no memory. */
SkEdit *sk_edit_begin(lua_State *L);
/* Null is allowed. */
void sk_edit_end(SkEdit *edit);

/* Pops two tables or two userdata. The upper one will take the lower one's place everywhere. */
void sk_edit_substitute(SkEdit *edit);
/* Finds each old function, table and variable in the fresh code. */
void sk_edit_match(SkEdit *edit, const SkRevision *revisions, size_t count);

/* Whether a thread, or the value at `index`, can go on in the fresh code as if that had brought it here. The keys of
 * the table at `stale`, unless that is 0, are fields that it must not have read. */
bool sk_edit_keeps_thread(SkEdit *edit, lua_State *thread, int stale, SkObjection *objection);
bool sk_edit_keeps_value(SkEdit *edit, int index, int stale, SkObjection *objection);
/* The same for what a call of the function at `old` has set going, now that the function at `fresh` is wanted in its
 * place; with 0, that is its own next version. `thread` made the call, and is null if it has returned. */
bool sk_edit_keeps_call(SkEdit *edit, lua_State *thread, int old, int fresh, int stale, SkObjection *objection);

/* Moves all that can be moved to the fresh code. False if a thread that was read from a save proves corrupt. */
bool sk_edit_apply(SkEdit *edit);

#endif
