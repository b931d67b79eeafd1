/* Maps in a world. */
#ifndef SK_SCRIPT_MAPS_H
#define SK_SCRIPT_MAPS_H

#include "level/level.h"
#include "script/script.h"

typedef struct SkMapJob {
  const char *path;
  const skulk_value *options; /* may be null */
  bool adding;                /* or only describing; a change to any file of a map that was added restarts the world */
  SkArena *arena;             /* for `facts`; null if they are not wanted */
  skulk_value facts;          /* the table that <skulk/map.h> documents */
} SkMapJob;

/* It does not raise. On failure it has added nothing but actors that are despawned again, so the caller must come to
 * sk_turn_end(). */
bool sk_map_load(lua_State *L, SkMapJob *job, SkError *error);

/* Pushes plain data from a map, whose size is already bounded. */
void sk_map_push(lua_State *L, const skulk_value *value);

#endif
