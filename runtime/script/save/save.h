/* A world's contents as bytes, and back. Each call raises on failure. */
#ifndef SK_SCRIPT_SAVE_SAVE_H
#define SK_SCRIPT_SAVE_SAVE_H

#include "script/script.h"

enum { SK_SAVE_FORMAT = 2 };

/* Notes what the scene has just built, so that a save need hold only what play changes. */
void sk_baseline_take(lua_State *L);
void sk_baseline_free(SkScript *script);

/* Of the scene's code and the maps that it read. Comments and lines do not count. */
uint64_t sk_scene_hash(const SkScript *script);

void sk_save_write(lua_State *L, SkBuffer *bytes);
/* A hash of the state that a save would hold. */
uint64_t sk_save_hash(lua_State *L);
/* Into a world that has only just run its scene. Of the host's events, the first `earlier_events` are kept. */
void sk_save_read(lua_State *L, uint32_t format, SkReader contents, size_t earlier_events);

#endif
