/* What a small circle that is no body meets on its way through the last step: walls, cover and targets. The answer is
 * the same with an index and without. */
#ifndef SK_PHYSICS_SHOTS_H
#define SK_PHYSICS_SHOTS_H

#include "physics/physics.h"

typedef struct SkShot {
  SkPhysics *physics;
  SkShape circle;
  const SkTags *tags; /* for the walls that block only one */
  SkName hits, cover; /* the tags of its targets, and of the bodies that stop it; either may be 0 */
  uint32_t source;    /* an id, which it never meets */
  uint32_t pierced;   /* 0, or an id that it passes, and then it also passes the targets that it starts in */
  bool pierces;       /* the targets after the first matter too */
  SkVec from, travel;
  double seconds; /* that the travel takes, up to the end of the step. Bodies are taken to have gone straight */

  /* Filled by a trace, as is `found`: the targets that it meets before it is stopped, in order, each as the id and the
   * slot. One may be there twice running. */
  bool stopped;
  SkRayHit stop;
  double first_target; /* the share of the travel */
  uint64_t order;
  SkBox swept;
} SkShot;

void sk_shot_trace(SkShot *shot);

/* ---- An index, made afresh for a step's many shots that have one tag to hit ---- */

typedef struct SkShotObstacle {
  SkBox box;
  const SkWall *wall; /* or null */
  uint32_t body;
} SkShotObstacle;

typedef struct SkShotListing {
  uint32_t obstacle, next;
} SkShotListing;

/* Its cells wrap round, so that shots which are far apart cost no more. All zeros is empty. */
typedef struct SkShotIndex {
  SkVec origin;
  double per_pixel;
  int32_t columns, rows, column_bits;
  SK_ARRAY(uint32_t) cells; /* the first of each one's listings, from 1; or 0 */
  SK_ARRAY(SkShotListing) listings;
  SK_ARRAY(SkShotObstacle) obstacles;
} SkShotIndex;

/* Many shots, none of which goes beyond `box`, or covers anything that is more than `reach` from the middle of its
 * travel. */
typedef struct SkSalvo {
  SkName hits, cover;
  size_t count;
  SkBox box;
  double reach;
} SkSalvo;

/* False if it would cost more than tracing each without it. It lasts until a body or a wall changes. */
bool sk_shot_index_build(SkShotIndex *index, SkPhysics *physics, const SkSalvo *salvo);
void sk_shot_index_free(SkShotIndex *index, SkMemory *memory);

/* For the middle of a shot's travel. */
static inline int32_t sk_shot_cell(const SkShotIndex *index, double x, double y) {
  int32_t column = (int32_t)((x - index->origin.x) * index->per_pixel) & (index->columns - 1);
  int32_t row = (int32_t)((y - index->origin.y) * index->per_pixel) & (index->rows - 1);
  return row << index->column_bits | column;
}

/* Whether anything in the cell comes near enough to a shot's box to be worth a trace. */
static inline bool sk_shot_cell_meets(const SkShotIndex *index, int32_t cell, SkBox box) {
  bool meets = false;
  for (uint32_t at = index->cells.items[cell]; at; at = index->listings.items[at - 1].next) {
    const SkBox *other = &index->obstacles.items[index->listings.items[at - 1].obstacle].box;
    meets |= (box.min.x <= other->max.x) & (other->min.x <= box.max.x) & (box.min.y <= other->max.y) &
             (other->min.y <= box.max.y);
  }
  return meets;
}

static inline SkBox sk_shot_box(SkVec from, SkVec travel, double radius) {
  return sk_box_grow(sk_box_union((SkBox){from, from}, (SkBox){sk_add(from, travel), sk_add(from, travel)}), radius);
}

void sk_shot_trace_in(SkShot *shot, const SkShotIndex *index, int32_t cell);

#endif
