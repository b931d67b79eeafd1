/* A save of format 1 has no coroutines. Each `run` starts again, and takes up the call that it was in from a bookmark.
 */
#ifndef SK_SCRIPT_SAVE_FORMAT1_BOOKMARKS_H
#define SK_SCRIPT_SAVE_FORMAT1_BOOKMARKS_H

#include "base/codec.h"
#include "script/types.h"

/* Those that the actor has not yet taken up. `code_value` codes the value on top of the stack, in place. */
void sk_bookmarks_code(lua_State *L, SkCodec *codec, SkAgent *agent, void (*code_value)(void *user), void *user);
/* `L` is null when the whole script is being freed. */
void sk_bookmarks_free(SkScript *script, lua_State *L, SkAgent *agent);
/* For a blocking call of an actor that has bookmarks, once any move has begun. Less than 0: go on as usual. 0: yield.
 * More: return that many results. */
int sk_bookmark_claim(lua_State *L, SkTask *task, bool is_move);
/* Sets going the new `run` of an actor that has bookmarks. */
void sk_run_restart(lua_State *L, SkTask *run);

#endif
