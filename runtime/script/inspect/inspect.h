/* Describing actors, types and the script layer as plain data. */
#ifndef SK_SCRIPT_INSPECT_INSPECT_H
#define SK_SCRIPT_INSPECT_INSPECT_H

#include "script/types.h"

/* The tables that <skulk/inspect.h> describes. */
skulk_value sk_inspect_agent(lua_State *L, SkAgent *agent, SkArena *arena);
skulk_value sk_inspect_behaviour(lua_State *L, const char *type, SkArena *arena);
/* A task's `frames`. */
skulk_value sk_inspect_frames(lua_State *L, lua_State *thread, SkArena *arena);
/* `scene_error` may be null. */
void sk_inspect_script(SkScript *script, const SkError *scene_error, SkTable *facts);

skulk_value sk_name_value(const SkScript *script, SkName name, SkArena *arena);
skulk_value sk_tags_value(const SkScript *script, const SkTags *tags, SkArena *arena);

#endif
