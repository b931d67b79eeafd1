/* A debugger's trip into a world's past. It ends where it began, so the host never sees the past: it hears no event
 * twice, and none of its input is refused. */
#ifndef SK_WORLD_DEBUG_EXCURSION_H
#define SK_WORLD_DEBUG_EXCURSION_H

#include "world/world.h"

typedef struct SkExcursion {
  int64_t position;
  size_t ahead;   /* bytes of the recording that lay after its start, which no change to the past alters */
  bool rewritten; /* the past has been changed */
  bool tick_is_unheard;
  SkOutbox pending;
  size_t settled_events, events_before_tick;
  SkHandedCommands commands;
  SkError error;
} SkExcursion;

/* All are for a seekable world, outside any call. */

/* `tick_is_unheard` says that the last tick's events have yet to be published. */
void sk_excursion_begin(skulk_world *world, SkExcursion *excursion, bool tick_is_unheard);
/* Makes the next recorded call. */
void sk_excursion_step(skulk_world *world, SkExcursion *excursion);
bool sk_excursion_is_home(const skulk_world *world, const SkExcursion *excursion);
/* It first goes home, by the quickest way. */
void sk_excursion_end(skulk_world *world, SkExcursion *excursion);

#endif
