/* A world's contents as bytes, and back. Each call raises on failure. */
#ifndef SK_SCRIPT_SAVE_SAVE_H
#define SK_SCRIPT_SAVE_SAVE_H

#include "script/script.h"

/* Notes what the scene has just built, so that a save need hold only what play changes. */
void sk_baseline_take(lua_State *L);
void sk_baseline_free(SkScript *script);

void sk_save_write(lua_State *L, SkBuffer *bytes);
/* A hash of all that a save would hold. */
uint64_t sk_save_hash(lua_State *L);
/* Into a world that has only just run its scene. Of the host's events, the first `earlier_events` are kept. */
void sk_save_read(lua_State *L, SkReader contents, size_t earlier_events);

static inline uint64_t sk_save_source_hash(const SkSource *source) {
  return source ? sk_hash_bytes(0, source->text.items, source->text.count) : 0;
}

#endif
