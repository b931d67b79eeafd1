/* Stopping actors that leak tasks, timers or spawns, while each is within its own limit and before together they fill
 * the heap. The heap's size depends on the collector, so counts decide when to look, and only what is in use is
 * weighed. */
#ifndef SK_SCRIPT_RUN_HOARDS_H
#define SK_SCRIPT_RUN_HOARDS_H

#include "base/codec.h"
#include "script/types.h"

/* What one list of an actor's may hold with no suspicion, however large the horde. */
enum { SK_FEW_HELD = 8 };

typedef enum SkHoardKind { SK_HOARD_TASKS, SK_HOARD_TIMERS, SK_HOARD_SPAWNS, SK_HOARD_KINDS } SkHoardKind;

typedef struct SkHoard {
  size_t excess;    /* over SK_FEW_HELD, in all the lists; 0 for spawns, which are counted when need be */
  uint64_t weighed; /* the count at which the heap was last weighed */
  uint32_t bar;     /* half of what the fullest actor had when the hoard grew too large */
  int64_t until;    /* the tick at which the bar is lifted */
} SkHoard;

/* Null if an actor, or for spawns a family, that has `held` may have `more`. Otherwise the reason, which lasts until
 * the scratch text is next used. */
const char *sk_hoard_refusal(lua_State *L, SkHoardKind kind, uint32_t held, uint32_t more);
void sk_hoards_code(SkCodec *codec, SkScript *script);

#endif
