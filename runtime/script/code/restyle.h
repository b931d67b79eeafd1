/* Edits of a scene that change only what it shows, and so need no restart. Scripts cannot read what is shown.
 *
 * They are told by their text. A file's `play_hash` is of its tokens, less the plain data that its top level gives to
 * world:show() or looks.apply(), and less the tables in local variables that are used only there. */
#ifndef SK_SCRIPT_CODE_RESTYLE_H
#define SK_SCRIPT_CODE_RESTYLE_H

#include "script/code/modules.h"

/* Sets the module's `token_hash` and `play_hash` from its source. */
void sk_restyle_note(SkScript *script, SkModule *module);
/* Whether all that has changed of the scene is what it shows. With `or_nothing`, its code may be just as it was. */
bool sk_restyle_suffices(SkScript *script, bool or_nothing);
/* From a stage that has just run the edited scene. */
void sk_restyle_pack(lua_State *L, SkBuffer *shown);
/* What play has shown since under one of the scene's names stays. */
void sk_restyle_apply(lua_State *L, const SkBuffer *shown);

#endif
