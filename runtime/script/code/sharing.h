/* What a file's top level does to the files that it requires (vm/changes.h): who sees it, and what an edit makes of it.
 *
 * Code sees the own changes of its file, and of all that its file requires, and no others. So what a type sees does not
 * depend on which other types have been loaded. */
#ifndef SK_SCRIPT_CODE_SHARING_H
#define SK_SCRIPT_CODE_SHARING_H

#include "script/code/modules.h"
#include "vm/changes.h"
#include "vm/edit.h"

/* Raises if Lua's stack is too full. After it, the calls below raise only for want of memory. */
void sk_sharing_make_room(lua_State *L);

/* Null sees only what is shared. Gives the one that it replaces, for the caller to go back to. */
SkModule *sk_see_as(lua_State *L, SkModule *viewer);
/* `needer`, which may be null, has required `module`. What the scene or the host requires is for everyone. */
void sk_see_required(lua_State *L, SkModule *needer, SkModule *module, bool for_everyone);

typedef struct SkTopLevel {
  SkModule *outer_viewer, *outer_watched;
  SkWatch outer_watch;
  lua_Integer log_mark;
  size_t first_rerun;
} SkTopLevel;

/* These go round the run of a module's file. It ends with the table of its roots and its result on the stack. */
SkTopLevel sk_top_level_begin(lua_State *L, SkModule *module, uint64_t begun);
void sk_top_level_end(lua_State *L, SkModule *module, const SkTopLevel *run, bool ran);
void sk_drop_changes(lua_State *L, int *changes);

/* A reload's trial. If it is refused, all that its runs shared is undone. */
void sk_sharing_try(lua_State *L);
void sk_sharing_end_trial(lua_State *L, bool accepted);
/* These go round the carrying of the heap, and work on each dirty module's `old_changes`. The first takes them out of
 * the objects that are about to be replaced, where they would pass for play's. The second is for a load, whose runs did
 * not have the saved objects. */
void sk_sharing_retract(lua_State *L, const SkRevision *revisions, size_t count);
void sk_sharing_revise(lua_State *L);
/* After an edit or a load. */
void sk_sharing_finish(lua_State *L);

void sk_sharing_free(SkScript *script);

#endif
