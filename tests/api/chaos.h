/* A host that plays scripts/arena.lua and does things at random. After a refused allocation its calls just fail. */
#ifndef TESTS_API_CHAOS_H
#define TESTS_API_CHAOS_H

#include "harness.h"

typedef struct Chaos {
  skulk_world *world;
  uint64_t dice;
  int crowd;           /* the most actors that spawn each other */
  bool broken;         /* the last edit does not load */
  skulk_status status; /* of the first call that failed and should not have */
  skulk_action action;
} Chaos;

void chaos_begin(Chaos *chaos);
/* Saves a new version of the scripts, which is sometimes a broken one. */
void chaos_edit(Chaos *chaos, bool may_break);
/* One call at random, and then a tick. */
void chaos_step(Chaos *chaos);
/* Makes every call that only looks. */
void chaos_observe(Chaos *chaos);

#endif
