/* What the scene built, so that a save need hold only what play has changed. */
#ifndef SK_SIM_SAVE_BASELINE_H
#define SK_SIM_SAVE_BASELINE_H

#include "sim/landmarks.h"

/* One of the scene's walls or markers, as a save lists it. */
typedef struct SkListed {
  uint32_t id;
  uint32_t order; /* of a wall's first piece, or 1 for a marker; 0 if it has gone */
  uint64_t hash;
  size_t next_alike; /* a place in the list, from 1 */
  bool matched;
} SkListed;

typedef SK_ARRAY(SkListed) SkListing;

/* What coding a level works in. A refusal does not return, so it cannot be on the stack. */
typedef struct SkLevelScratch {
  SkMap by_id, by_hash;
  SkKeyedList pieces;
  SkListing listed, fates;
  SK_ARRAY(SkVec) points;
} SkLevelScratch;

/* All zeros is an empty level. */
typedef struct SkLevelBaseline {
  SkKeyedList walls, markers; /* by id, in order: a hash of each */
  SkMap routes;               /* by name: its hash */
  SkVec gravity;
  SkCells cells;
  SkLevelScratch scratch;
} SkLevelBaseline;

/* Makes the level as it stands the baseline. */
void sk_sim_take_baseline(SkSim *sim);
void sk_sim_free_baseline(SkSim *sim);

#endif
