/* The places in one box where a body's centre can be, as cells with level tops and bottoms.
 *
 * A tile depends only on its box, the body's shape and the walls that reach into it, and never changes. So every mesh
 * that comes to the same ones shares it, and whether it had to be cut afresh shows in nothing. */
#ifndef SK_NAV_TILE_H
#define SK_NAV_TILE_H

#include "base/sort.h"
#include "physics/walls.h"

#define SK_LEAST_PORTAL 1e-3

typedef enum SkSide { SK_LEFT, SK_RIGHT, SK_TOP, SK_BOTTOM, SK_SIDES } SkSide;

typedef struct SkStretch {
  double from, to;
} SkStretch;

typedef struct SkSpan {
  uint32_t first, count;
} SkSpan;

/* A trapezium. Each pair is for its top, and then its bottom. */
typedef struct SkMeshCell {
  double y[2];
  SkStretch x[2];
  uint32_t first_portal[2];
  uint16_t portal_count[2];
  uint32_t sides; /* a bit for each side of the tile that it lies along */
} SkMeshCell;

/* A level opening between two cells. */
typedef struct SkPortal {
  SkStretch x;
  uint32_t cells[2]; /* above and below */
} SkPortal;

typedef struct SkTile {
  SkBox box;
  SkMeshCell *cells;
  SkPortal *portals;
  uint32_t *listed;       /* cells, for `sides` and `bands` */
  uint32_t *bands;        /* where each of some equal, level bands starts in `listed`, and the end */
  SkSpan sides[SK_SIDES]; /* in order along each */
  uint32_t cell_count, band_count;
  double bands_per_pixel;

  uint64_t key;
  size_t bytes;
  uint32_t users;
  int64_t last_used;
  int64_t paid_for; /* 1 more than the last tick in which a field came into it */
} SkTile;

/* Cuts the space between `walls`, whose pointers are to SkWall and whose order settles ties. Null with no memory. */
SkTile *sk_tile_cut(SkMemory *memory, SkBox box, const SkKeyedList *walls, const SkShape *body);
static inline void sk_tile_free(SkMemory *memory, SkTile *tile) { sk_mem_free(memory, tile, tile->bytes); }

static inline uint32_t sk_tile_band(const SkTile *tile, double y) {
  return (uint32_t)sk_clamp((y - tile->box.min.y) * tile->bands_per_pixel, 0, tile->band_count - 1);
}

/* How much of a side of its tile a cell lies along. */
static inline SkStretch sk_cell_along(const SkMeshCell *cell, SkSide side) {
  return side < SK_TOP ? (SkStretch){cell->y[0], cell->y[1]} : cell->x[side - SK_TOP];
}

static inline bool sk_cell_holds(const SkMeshCell *cell, SkVec point) {
  double down = point.y - cell->y[0], height = cell->y[1] - cell->y[0];
  return down >= 0 && down <= height &&
         (point.x - cell->x[0].from) * height >= (cell->x[1].from - cell->x[0].from) * down &&
         (point.x - cell->x[0].to) * height <= (cell->x[1].to - cell->x[0].to) * down;
}

static inline SkVec sk_nearest_on_segment(SkVec point, SkVec from, SkVec to) {
  SkVec along = sk_sub(to, from);
  double squared = sk_dot(along, along);
  return squared > 0 ? sk_lerp(from, to, sk_clamp(sk_dot(sk_sub(point, from), along) / squared, 0, 1)) : from;
}

static inline double sk_box_distance(SkBox box, SkVec point) {
  return sk_distance(point, sk_vec(sk_clamp(point.x, box.min.x, box.max.x), sk_clamp(point.y, box.min.y, box.max.y)));
}

#endif
