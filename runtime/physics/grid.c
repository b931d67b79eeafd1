#include "physics/grid.h"

#include <float.h>

#define SMALLEST_CELL 12.0
#define LANE_MARGIN 1e-3 /* for rounding, and for a body that has been put on its target with no refit */
enum { COORDINATE_BITS = 28, COORDINATE_BIAS = 1 << (COORDINATE_BITS - 1), FIRST_BUCKETS = 64, BATCH = 32 };

static float below(double value) { return (float)(value - fabs(value) * FLT_EPSILON); }
static float above(double value) { return (float)(value + fabs(value) * FLT_EPSILON); }

SkBounds sk_bounds_of(SkBox box) {
  return (SkBounds){below(box.min.x), below(box.min.y), above(box.max.x), above(box.max.y)};
}

static double cell_size(uint32_t level) { return SMALLEST_CELL * (double)(1U << level); }
static uint32_t level_of(uint64_t cell) { return (uint32_t)(cell >> (2 * COORDINATE_BITS)) - 1; }

/* The bias makes it positive, so that truncation rounds down. */
static uint32_t column_of(double position, double per_cell) {
  return (uint32_t)sk_clamp(position * per_cell + COORDINATE_BIAS, 0, 2.0 * COORDINATE_BIAS - 1);
}

static uint64_t cell_at(uint32_t level, uint32_t x, uint32_t y) {
  return ((uint64_t)(level + 1) << COORDINATE_BITS | y) << COORDINATE_BITS | x;
}

static uint64_t cell_for(uint32_t level, SkBounds bounds) {
  double per_cell = 0.5 / cell_size(level);
  return cell_at(level, column_of((double)bounds.min_x + bounds.max_x, per_cell),
                 column_of((double)bounds.min_y + bounds.max_y, per_cell));
}

/* Rows are scattered, but the cells of a row are neighbours in memory. */
static size_t bucket_of(const SkGrid *grid, uint64_t cell) {
  return (size_t)((((cell >> COORDINATE_BITS) * 0x9e3779b97f4a7c15U) >> 36) + cell) & (grid->buckets.count - 1);
}

static void link_node(SkGrid *grid, uint32_t item) {
  SkGridNode *node = &grid->nodes.items[item];
  uint32_t *head = &grid->buckets.items[bucket_of(grid, node->cell)];
  node->previous = SK_NONE;
  node->next = *head;
  if (*head != SK_NONE) grid->nodes.items[*head].previous = item;
  *head = item;
}

static void unlink_node(SkGrid *grid, const SkGridNode *node) {
  if (node->next != SK_NONE) grid->nodes.items[node->next].previous = node->previous;
  if (node->previous != SK_NONE) {
    grid->nodes.items[node->previous].next = node->next;
  } else {
    grid->buckets.items[bucket_of(grid, node->cell)] = node->next;
  }
}

static bool make_room(SkGrid *grid, uint32_t item) {
  while (grid->nodes.count <= item) {
    if (!SK_RESERVE(grid->memory, grid->place_in_level, grid->nodes.count + 1)) return false;
    if (!SK_PUSH(grid->memory, grid->nodes, (SkGridNode){0})) return false;
  }
  if (grid->count * 3 < grid->buckets.count) return true;
  size_t buckets = grid->buckets.count ? grid->buckets.count * 2 : FIRST_BUCKETS;
  if (!SK_RESERVE(grid->memory, grid->buckets, buckets)) return false;
  grid->buckets.count = buckets;
  memset(grid->buckets.items, 0xff, buckets * sizeof(uint32_t));
  for (uint32_t i = 0; i < grid->nodes.count; i++) {
    if (grid->nodes.items[i].cell) link_node(grid, i);
  }
  return true;
}

static bool join_level(SkGrid *grid, uint32_t item, uint32_t level) {
  if (!SK_PUSH(grid->memory, grid->levels[level], item)) return false;
  grid->place_in_level.items[item] = (uint32_t)grid->levels[level].count - 1;
  grid->levels_in_use |= 1U << level;
  grid->count++;
  return true;
}

void sk_grid_remove(SkGrid *grid, uint32_t item) {
  if (!sk_grid_has(grid, item)) return;
  SkGridNode *node = &grid->nodes.items[item];
  uint32_t level = level_of(node->cell), place = grid->place_in_level.items[item];
  uint32_t last = grid->levels[level].items[--grid->levels[level].count];
  grid->levels[level].items[place] = last;
  grid->place_in_level.items[last] = place;
  if (grid->levels[level].count == 0) grid->levels_in_use &= ~(1U << level);
  unlink_node(grid, node);
  node->cell = 0;
  grid->count--;
}

void sk_grid_place(SkGrid *grid, uint32_t item, SkBounds bounds, double size) {
  uint32_t level = 0;
  while (level + 1 < SK_GRID_LEVELS && cell_size(level) < size) level++;
  uint64_t cell = cell_for(level, bounds);
  uint64_t was = item < grid->nodes.count ? grid->nodes.items[item].cell : 0;
  if (was && level_of(was) == level) {
    if (was != cell) unlink_node(grid, &grid->nodes.items[item]);
  } else {
    sk_grid_remove(grid, item);
    if (!make_room(grid, item) || !join_level(grid, item, level)) return;
  }
  grid->nodes.items[item].bounds = bounds;
  grid->nodes.items[item].cell = cell;
  if (was != cell) link_node(grid, item);
}

/* Whether a bucket is empty, and whether a node overlaps, cannot be predicted, and each node is a cache miss. So the
 * buckets and then their items are sifted a batch at a time, with no branch on either. */
typedef struct Visit {
  const SkGridNode *nodes;
  SkBounds bounds;
  bool (*visit)(void *, uint32_t);
  void *user;
  size_t count;
  uint32_t heads[BATCH];
  uint64_t cells[BATCH];
} Visit;

/* The analyzer does not see that a count grows by one at most, and only past what was just written. */
// NOLINTBEGIN(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.ArraySubscript)
static bool visit_items(const Visit *visit, const uint32_t *items, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!visit->visit(visit->user, items[i])) return false;
  }
  return true;
}

/* `heads` is a ring: a node that has another after it puts that at the back. */
static bool visit_batch(Visit *visit) {
  uint32_t items[BATCH];
  const SkGridNode *nodes = visit->nodes;
  size_t count = 0;
  for (size_t i = 0; i < visit->count; i++) SK_PREFETCH(&nodes[visit->heads[i]]);
  for (size_t front = 0, back = visit->count; front < back; front++) {
    uint32_t item = visit->heads[front % BATCH];
    uint64_t cell = visit->cells[front % BATCH];
    const SkGridNode *node = &nodes[item];
    visit->heads[back % BATCH] = node->next;
    visit->cells[back % BATCH] = cell;
    back += node->next != SK_NONE;
    items[count] = item;
    count += (size_t)((node->cell == cell) & sk_bounds_overlap(&node->bounds, &visit->bounds));
    if (count < BATCH) continue;
    if (!visit_items(visit, items, count)) return false;
    count = 0;
  }
  visit->count = 0;
  return visit_items(visit, items, count);
}
// NOLINTEND(clang-analyzer-core.CallAndMessage, clang-analyzer-core.uninitialized.ArraySubscript)

static bool visit_level(const SkGrid *grid, uint32_t level, SkBounds bounds, bool (*visit)(void *, uint32_t),
                        void *user) {
  const SkGridNode *nodes = grid->nodes.items;
  double overhang = cell_size(level) / 2, per_cell = 1 / cell_size(level);
  uint32_t left = column_of(bounds.min_x - overhang, per_cell), right = column_of(bounds.max_x + overhang, per_cell);
  uint32_t top = column_of(bounds.min_y - overhang, per_cell), bottom = column_of(bounds.max_y + overhang, per_cell);
  if ((uint64_t)(right - left + 1) * (bottom - top + 1) >= grid->levels[level].count) {
    SK_EACH (const uint32_t, item, grid->levels[level]) {
      if (sk_bounds_overlap(&nodes[*item].bounds, &bounds) && !visit(user, *item)) return false;
    }
    return true;
  }
  Visit batch;
  batch.nodes = nodes, batch.bounds = bounds, batch.visit = visit, batch.user = user, batch.count = 0;
  for (uint32_t y = top; y <= bottom; y++) {
    uint64_t cell = cell_at(level, left, y), last = cell + (right - left);
    for (size_t bucket = bucket_of(grid, cell); cell <= last;
         cell++, bucket = (bucket + 1) & (grid->buckets.count - 1)) {
      batch.heads[batch.count] = grid->buckets.items[bucket];
      batch.cells[batch.count] = cell;
      batch.count += grid->buckets.items[bucket] != SK_NONE;
      if (batch.count == BATCH && !visit_batch(&batch)) return false;
    }
  }
  return visit_batch(&batch);
}

void sk_grid_visit(const SkGrid *grid, SkBounds bounds, bool (*visit)(void *user, uint32_t item), void *user) {
  for (uint32_t level = 0; grid->levels_in_use >> level; level++) {
    if ((grid->levels_in_use >> level) & 1 && !visit_level(grid, level, bounds, visit, user)) return;
  }
}

/* ---- Lanes ---- */

SkLane sk_lane_of(SkBox box, SkVec travel) {
  box = sk_box_grow(box, LANE_MARGIN);
  SkVec half = sk_scale(sk_sub(box.max, box.min), 0.5);
  return (SkLane){sk_bounds_of(sk_box_union(box, (SkBox){sk_add(box.min, travel), sk_add(box.max, travel)})),
                  sk_add(box.min, half), half, travel};
}

static double cells_in_lane(const SkLane *lane, uint32_t level) {
  double per_cell = 1 / cell_size(level), across = 2 * lane->half.x * per_cell + 2,
         down = 2 * lane->half.y * per_cell + 2;
  return across * down + (fabs(lane->travel.x) * down + fabs(lane->travel.y) * across) * per_cell;
}

size_t sk_grid_cost(const SkGrid *grid, const SkLane *lane) {
  double cost = 0;
  for (uint32_t level = 0; grid->levels_in_use >> level; level++) {
    if (grid->levels[level].count) cost += sk_min(cells_in_lane(lane, level), (double)grid->levels[level].count);
  }
  return (size_t)cost;
}

typedef struct LaneWalk {
  const SkGrid *grid;
  const SkLane *lane;
  bool (*visit)(void *user, uint32_t item);
  void *user;
  size_t looks, most;
} LaneWalk;

static bool look_at(LaneWalk *walk, uint32_t item) {
  return ++walk->looks <= walk->most &&
         (!sk_lane_meets(walk->lane, walk->grid->nodes.items[item].bounds) || walk->visit(walk->user, item));
}

static bool walk_row(LaneWalk *walk, uint32_t level, uint32_t y) {
  const SkGrid *grid = walk->grid;
  const SkLane *lane = walk->lane;
  double size = cell_size(level), from = 0, to = 1;
  if (lane->travel.y != 0) {
    double middle = ((double)y - COORDINATE_BIAS + 0.5) * size - lane->centre.y, reach = size + lane->half.y;
    from = sk_clamp((middle - reach) / lane->travel.y, 0, 1);
    to = sk_clamp((middle + reach) / lane->travel.y, 0, 1);
  }
  double a = from * lane->travel.x, b = to * lane->travel.x, reach = size / 2 + lane->half.x;
  uint64_t last = cell_at(level, column_of(lane->centre.x + sk_max(a, b) + reach, 1 / size), y);
  for (uint64_t cell = cell_at(level, column_of(lane->centre.x + sk_min(a, b) - reach, 1 / size), y); cell <= last;
       cell++) {
    if (++walk->looks > walk->most) return false;
    for (uint32_t item = grid->buckets.items[bucket_of(grid, cell)]; item != SK_NONE;
         item = grid->nodes.items[item].next) {
      if (grid->nodes.items[item].cell == cell && !look_at(walk, item)) return false;
    }
  }
  return true;
}

static bool walk_level(LaneWalk *walk, uint32_t level) {
  const SkLane *lane = walk->lane;
  if (cells_in_lane(lane, level) >= (double)walk->grid->levels[level].count) {
    SK_EACH (const uint32_t, item, walk->grid->levels[level]) {
      if (!look_at(walk, *item)) return false;
    }
    return true;
  }
  double size = cell_size(level), reach = size / 2 + lane->half.y;
  uint32_t bottom = column_of(lane->centre.y + sk_max(lane->travel.y, 0) + reach, 1 / size);
  for (uint32_t y = column_of(lane->centre.y + sk_min(lane->travel.y, 0) - reach, 1 / size); y <= bottom; y++) {
    if (!walk_row(walk, level, y)) return false;
  }
  return true;
}

size_t sk_grid_visit_lane(const SkGrid *grid, const SkLane *lane, size_t most, bool (*visit)(void *user, uint32_t item),
                          void *user) {
  LaneWalk walk = {grid, lane, visit, user, 0, most};
  for (uint32_t level = 0; grid->levels_in_use >> level; level++) {
    if (grid->levels[level].count && !walk_level(&walk, level)) break;
  }
  return walk.looks;
}

/* ---- Rebuilding ---- */

bool sk_grid_reset(SkGrid *grid, size_t buckets, size_t items) {
  SK_ASSERT(grid->count == 0 && (buckets & (buckets - 1)) == 0);
  grid->nodes.count = grid->buckets.count = 0;
  if (!buckets || !items) return true;
  if (!SK_RESERVE(grid->memory, grid->buckets, buckets) || !SK_RESERVE(grid->memory, grid->nodes, items) ||
      !SK_RESERVE(grid->memory, grid->place_in_level, items)) {
    return false;
  }
  memset(grid->buckets.items, 0xff, buckets * sizeof(uint32_t));
  memset(grid->nodes.items, 0, items * sizeof(SkGridNode));
  grid->buckets.count = buckets;
  grid->nodes.count = items;
  return true;
}

/* Until it is linked, a node is its own predecessor, which makes it safe to remove. */
void sk_grid_enlist(SkGrid *grid, uint32_t item, SkBounds bounds, uint32_t level) {
  SK_ASSERT(item < grid->nodes.count && !sk_grid_has(grid, item));
  if (join_level(grid, item, level))
    grid->nodes.items[item] = (SkGridNode){bounds, cell_for(level, bounds), SK_NONE, item};
}

bool sk_grid_link_after(SkGrid *grid, uint32_t item, uint32_t last) {
  SkGridNode *nodes = grid->nodes.items;
  if (!sk_grid_has(grid, item) || nodes[item].previous != item) return false;
  size_t bucket = bucket_of(grid, nodes[item].cell);
  if (grid->buckets.items[bucket] == SK_NONE) {
    link_node(grid, item);
    return true;
  }
  if (bucket_of(grid, nodes[last].cell) != bucket) return false;
  nodes[last].next = item;
  nodes[item].previous = last;
  return true;
}

void sk_grid_free(SkGrid *grid) {
  SK_RELEASE(grid->memory, grid->nodes);
  SK_RELEASE(grid->memory, grid->place_in_level);
  SK_RELEASE(grid->memory, grid->buckets);
  for (int level = 0; level < SK_GRID_LEVELS; level++) SK_RELEASE(grid->memory, grid->levels[level]);
}

#ifdef SKULK_CHECKS
void sk_grid_validate(const SkGrid *grid) {
  const SkGridNode *nodes = grid->nodes.items;
  size_t placed = 0, in_levels = 0;
  for (uint32_t item = 0; item < grid->nodes.count; item++) {
    const SkGridNode *node = &nodes[item];
    if (!node->cell) continue;
    placed++;
    uint32_t level = level_of(node->cell), place = grid->place_in_level.items[item];
    SK_ASSERT(level < SK_GRID_LEVELS && place < grid->levels[level].count && grid->levels[level].items[place] == item);
    size_t bucket = bucket_of(grid, node->cell);
    SK_ASSERT((node->previous == SK_NONE ? grid->buckets.items[bucket] : nodes[node->previous].next) == item);
    SK_ASSERT(node->next == SK_NONE ||
              (nodes[node->next].previous == item && bucket_of(grid, nodes[node->next].cell) == bucket));
  }
  for (uint32_t level = 0; level < SK_GRID_LEVELS; level++) {
    SK_ASSERT((grid->levels[level].count > 0) == (grid->levels_in_use >> level & 1));
    in_levels += grid->levels[level].count;
  }
  SK_ASSERT(placed == grid->count && in_levels == grid->count);
}
#endif
