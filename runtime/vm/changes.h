/* What a file's top level writes into objects that are not its own.
 *
 * A change is shared, and then an edit revises it and does not make it twice; or it is the file's own, and then it is
 * in force only while it is worn. A file's changes are a registry reference, and 0 or less is none. They may come from
 * a save, so every use checks them. */
#ifndef SK_VM_CHANGES_H
#define SK_VM_CHANGES_H

#include "base/map.h"
#include "vm/sandbox.h"

/* ---- Watching a run ---- */

/* All zeros is none. */
typedef struct SkWatch {
  const char *path;
  uint64_t begun;
  uint64_t resumed; /* when the last file that it caused to run had finished */
  int changes;
  int index;     /* a reference to the changes by their places */
  int countdown; /* of instructions, to the next look at the budget */
} SkWatch;

/* Notes each write to what is no younger than `begun`, or is a later file's, in new changes. Gives the watch that it
 * interrupts. */
SkWatch sk_watch_begin(lua_State *L, const char *path, uint64_t begun, int *changes);
/* All must be settled, and none worn. Pushes the objects that it put anywhere, by their places, for a catalog. */
void sk_watch_end(lua_State *L, SkWatch outer, int *changes);

typedef enum SkAudience {
  SK_SHARED,
  SK_OWN,
  SK_ALWAYS_OWN /* sk_changes_share() leaves it so */
} SkAudience;

typedef struct SkWrite {
  const void *table;
  const char *writer; /* the path of the code that wrote */
  const char *key;    /* null unless it is a string */
  bool is_new, is_item, puts_table;
} SkWrite;

/* Asks about each change to a table that is still shared. Those that become the file's own count as worn. Gives
 * whether it has any such. */
bool sk_watch_settle(lua_State *L, SkAudience (*judge)(void *user, const SkWrite *write), void *user);

/* ---- A file's own ---- */

bool sk_changes_have_own(lua_State *L, int changes);
/* Several files' are taken off in the opposite order. */
void sk_changes_wear(lua_State *L, int changes);
void sk_changes_take_off(lua_State *L, int changes);
/* Makes them for good. None may be worn. */
void sk_changes_share(lua_State *L, int changes);

/* ---- Edits ---- */

/* While the log is open, what runs share and all that is done below can be undone, back to a mark. */
void sk_log_open(lua_State *L);
void sk_log_close(lua_State *L);
lua_Integer sk_log_mark(lua_State *L);
void sk_log_undo(lua_State *L, lua_Integer mark);

/* Puts back what the file found when it last ran, so that it can run again. */
void sk_changes_rewind(lua_State *L, int changes);
/* Where `old` has been made and `fresh` has not, leaves things as if `fresh` had been made in its place. It passes over
 * the objects whose addresses are in `except`, which may be null. */
void sk_changes_revise(lua_State *L, int old, int fresh, const SkMap *except);
/* Takes them out of the objects in `only`, where nothing has been done on top of them. Gives whether it took any, since
 * that may uncover another file's. */
bool sk_changes_retract(lua_State *L, int changes, const SkMap *only);

#endif
