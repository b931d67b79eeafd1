/* Finds boxes near a place. A loose grid with a level for each size, hashed so that empty space costs nothing: a box
 * is listed once, in the cell that holds its centre, on a level whose cells are at least its size. */
#ifndef SK_PHYSICS_GRID_H
#define SK_PHYSICS_GRID_H

#include "base/assert.h"
#include "base/duo.h"
#include "base/memory.h"

#define SK_NONE UINT32_MAX
enum { SK_GRID_LEVELS = 28 };

/* Floats, rounded outward, so that more fit in the cache. */
typedef struct SkBounds {
  float min_x, min_y, max_x, max_y;
} SkBounds;

SkBounds sk_bounds_of(SkBox box);

static inline SkBox sk_bounds_box(SkBounds bounds) {
  return (SkBox){{bounds.min_x, bounds.min_y}, {bounds.max_x, bounds.max_y}};
}

static inline bool sk_bounds_overlap(const SkBounds *a, const SkBounds *b) {
#ifdef __SSE2__
  __m128 first = _mm_loadu_ps((const float *)a), second = _mm_loadu_ps((const float *)b);
  return _mm_movemask_ps(_mm_cmple_ps(_mm_movelh_ps(first, second), _mm_movehl_ps(first, second))) == 15;
#else
  return (a->min_x <= b->max_x) & (b->min_x <= a->max_x) & (a->min_y <= b->max_y) & (b->min_y <= a->max_y);
#endif
}

/* All that a box passes over as it travels in a straight line. */
typedef struct SkLane {
  SkBounds bounds;
  SkVec centre, half, travel; /* of the box at its start, which is a little larger than was asked for */
} SkLane;

SkLane sk_lane_of(SkBox box, SkVec travel);

static inline bool sk_lane_meets(const SkLane *lane, SkBounds bounds) {
  if (!sk_bounds_overlap(&lane->bounds, &bounds)) return false;
  SkBox box = sk_bounds_box(bounds);
  SkVec half = sk_scale(sk_sub(box.max, box.min), 0.5), reach = sk_add(half, lane->half);
  return fabs(sk_cross(lane->travel, sk_sub(sk_add(box.min, half), lane->centre))) <=
         fabs(lane->travel.x) * reach.y + fabs(lane->travel.y) * reach.x;
}

typedef struct SkGridNode {
  SkBounds bounds;
  uint64_t cell; /* 0 while it is not in the grid */
  uint32_t next; /* in its bucket */
  uint32_t previous;
} SkGridNode;

/* Set `memory` and zero the rest. Items are small numbers that the caller chooses. */
typedef struct SkGrid {
  SkMemory *memory;
  SK_ARRAY(SkGridNode) nodes;
  SK_ARRAY(uint32_t) place_in_level;
  SK_ARRAY(uint32_t) buckets;
  SK_ARRAY(uint32_t) levels[SK_GRID_LEVELS];
  uint32_t levels_in_use; /* a bit for each */
  size_t count;
} SkGrid;

/* Adds or moves an item. `size` chooses its level: at least the larger side of `bounds`, and best kept the same. */
void sk_grid_place(SkGrid *grid, uint32_t item, SkBounds bounds, double size);
void sk_grid_remove(SkGrid *grid, uint32_t item);

/* Visits each item that overlaps `bounds`, in no useful order, until `visit` returns false. */
void sk_grid_visit(const SkGrid *grid, SkBounds bounds, bool (*visit)(void *user, uint32_t item), void *user);

/* The same for a lane, which costs its length and not the area round it. Gives the count of cells and items that it
 * looked at, and gives up once that passes `most`. */
size_t sk_grid_visit_lane(const SkGrid *grid, const SkLane *lane, size_t most, bool (*visit)(void *user, uint32_t item),
                          void *user);
/* About what that would give if no cell held more than a few. */
size_t sk_grid_cost(const SkGrid *grid, const SkLane *lane);

/* ---- Rebuilding one, so that it visits in the order that another did ---- */

/* For an empty one. `buckets` is 0 or a power of two, and every item will be less than `items`. False with no memory.
 */
bool sk_grid_reset(SkGrid *grid, size_t buckets, size_t items);
/* Puts an item last in a level, and in no bucket yet. */
void sk_grid_enlist(SkGrid *grid, uint32_t item, SkBounds bounds, uint32_t level);
/* Puts an enlisted item in its bucket after `last`, the one that was linked before it, or SK_NONE. False unless they
 * come bucket by bucket, and once each. */
bool sk_grid_link_after(SkGrid *grid, uint32_t item, uint32_t last);

static inline bool sk_grid_has(const SkGrid *grid, uint32_t item) {
  return item < grid->nodes.count && grid->nodes.items[item].cell;
}

void sk_grid_free(SkGrid *grid);

#ifdef SKULK_CHECKS
void sk_grid_validate(const SkGrid *grid);
#endif

#endif
