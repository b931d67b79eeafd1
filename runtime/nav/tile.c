/* A level line sweeps down the tile. It stops wherever the gaps between the obstacles change, and a cell is a gap for
 * as long as the same two edges bound it. */
#include "nav/tile.h"

#include "nav/obstacle.h"

#define THINNEST 1e-6 /* stops that are nearer than this are one */
#define SAME_X 1e-7
#define SAME_SLOPE 1e-12
enum { CELLS_PER_BAND = 6, MOST_BANDS = 64 };

typedef struct Edge {
  double x, y, slope;
} Edge;

/* One side of an obstacle, where the line is. */
typedef struct Flank {
  Edge edge;
  double until;
  uint32_t corner; /* at which the edge ends */
} Flank;

typedef struct GrownWall {
  Flank flanks[2]; /* left and right */
  double top, bottom;
  SkSpan corners;
} GrownWall;

/* One that the line crosses. */
typedef struct Crossed {
  double left;
  GrownWall *obstacle;
} Crossed;

typedef struct Gap {
  Edge left, right;
  uint32_t cell; /* SK_NONE until it has one, and once it has passed it on */
} Gap;

typedef SK_ARRAY(Gap) Gaps;

typedef struct TileCutting {
  SkMemory *memory;
  SkBox box;
  SK_ARRAY(SkVec) corners;
  SK_ARRAY(GrownWall) obstacles;
  SkKeyedList by_top;
  SK_ARRAY(Crossed) crossed;
  Gaps above, below;
  SK_ARRAY(SkMeshCell) cells;
  SK_ARRAY(SkPortal) portals;
} TileCutting;

static inline double x_at(const Edge *edge, double y) { return edge->x + edge->slope * (y - edge->y); }

static void add_obstacle(TileCutting *cut, const SkWall *wall, const SkShape *body) {
  if (!SK_RESERVE(cut->memory, cut->corners, cut->corners.count + SK_MAX_OBSTACLE_CORNERS)) return;
  SkVec *corners = cut->corners.items + cut->corners.count;
  uint32_t count = sk_obstacle_outline(wall, body, corners), top = 0;
  double bottom = corners[0].y;
  for (uint32_t i = 1; i < count; i++) {
    if (corners[i].y < corners[top].y) top = i;
    bottom = sk_max(bottom, corners[i].y);
  }
  Flank flank = {.until = -INFINITY, .corner = top};
  GrownWall *obstacle = &cut->obstacles.items[cut->obstacles.count++];
  *obstacle = (GrownWall){{flank, flank}, corners[top].y, bottom, {(uint32_t)cut->corners.count, count}};
  cut->corners.count += count;
  cut->by_top.items[cut->by_top.count++] =
      (SkKeyed){sk_key_of_distance(sk_max(obstacle->top - cut->box.min.y, 0)), {.pointer = obstacle}};
}

static void follow_flank(const TileCutting *cut, GrownWall *obstacle, int right, double y) {
  Flank *flank = &obstacle->flanks[right];
  const SkVec *corners = cut->corners.items + obstacle->corners.first;
  uint32_t count = obstacle->corners.count;
  SkVec from;
  do {
    from = corners[flank->corner];
    flank->corner += right ? 1 : count - 1;
    if (flank->corner >= count) flank->corner -= count;
  } while (corners[flank->corner].y <= y + THINNEST);
  SkVec to = corners[flank->corner];
  flank->edge = (Edge){from.x, from.y, from.x == to.x ? 0 : (to.x - from.x) / (to.y - from.y)};
  flank->until = to.y;
}

/* Brings the crossed obstacles to `y`, and gives the next place where one of them has a corner. */
static double move_line(TileCutting *cut, double y) {
  double next = cut->box.max.y;
  size_t kept = 0;
  SK_EACH (Crossed, entry, cut->crossed) {
    GrownWall *obstacle = entry->obstacle;
    if (obstacle->bottom <= y + THINNEST) continue;
    for (int right = 0; right < 2; right++) {
      if (obstacle->flanks[right].until <= y + THINNEST) follow_flank(cut, obstacle, right, y);
      next = sk_min(next, obstacle->flanks[right].until);
    }
    cut->crossed.items[kept++] = *entry;
  }
  cut->crossed.count = kept;
  return next;
}

/* The strip below the line. Its gaps are found along its middle, and hold until two edges that were compared cross. */
typedef struct Strip {
  double top, middle, bottom, crossing;
} Strip;

static inline void compare(Strip *strip, const Edge *a, const Edge *b) {
  double closing = a->slope - b->slope;
  if (fabs(closing) * (strip->bottom - strip->top) <= SAME_X) return;
  double y = strip->middle + (x_at(b, strip->middle) - x_at(a, strip->middle)) / closing;
  /* By how far they pass each other and not by how soon, since an edge that is all but level goes far at once. */
  if (sk_min(y - strip->top, strip->bottom - y) * fabs(closing) > SK_LEAST_PORTAL / 4)
    strip->crossing = sk_min(strip->crossing, y);
}

static void sort_crossed(TileCutting *cut, double y) {
  Crossed *crossed = cut->crossed.items;
  for (size_t i = 0; i < cut->crossed.count; i++) {
    Crossed entry = {x_at(&crossed[i].obstacle->flanks[0].edge, y), crossed[i].obstacle};
    size_t at = i;
    for (; at > 0 && crossed[at - 1].left > entry.left; at--) crossed[at] = crossed[at - 1];
    crossed[at] = entry;
  }
}

/* Fills `below`, and gives how far down that holds. If it is not to the bottom, they must be found again. */
static double find_gaps(TileCutting *cut, double top, double bottom) {
  Strip strip = {top, (top + bottom) / 2, bottom, bottom};
  const Edge left_side = {cut->box.min.x, 0, 0}, right_side = {cut->box.max.x, 0, 0};
  const Edge *cover = &left_side, *start = NULL; /* where the run of obstacles ends so far, and where it began */
  double covered = left_side.x;
  sort_crossed(cut, strip.middle);
  cut->below.count = 0;
  SK_EACH (const Crossed, entry, cut->crossed) {
    const Edge *left = &entry->obstacle->flanks[0].edge, *right = &entry->obstacle->flanks[1].edge;
    compare(&strip, left, &right_side);
    if (entry->left >= right_side.x) continue;
    compare(&strip, cover, left);
    compare(&strip, cover, right);
    if (entry->left > covered + SAME_X) {
      cut->below.items[cut->below.count++] = (Gap){*cover, *left, SK_NONE};
      start = left;
    } else if (start) {
      compare(&strip, start, left);
    }
    double end = x_at(right, strip.middle);
    if (end <= covered) continue;
    covered = end;
    cover = right;
  }
  compare(&strip, cover, &right_side);
  if (covered + SAME_X < right_side.x) cut->below.items[cut->below.count++] = (Gap){*cover, right_side, SK_NONE};
  return strip.crossing;
}

static inline bool is_same_edge(const Edge *a, const Edge *b, double y) {
  return fabs(a->slope - b->slope) <= SAME_SLOPE && fabs(x_at(a, y) - x_at(b, y)) <= SAME_X;
}

static SkStretch stretch_of(const TileCutting *cut, const Gap *gap, double y) {
  double from = sk_clamp(x_at(&gap->left, y), cut->box.min.x, cut->box.max.x);
  return (SkStretch){from, sk_clamp(x_at(&gap->right, y), from, cut->box.max.x)};
}

static void open_cell(TileCutting *cut, Gap *gap, double y) {
  uint32_t sides = (uint32_t)(gap->left.slope == 0 && gap->left.x == cut->box.min.x) << SK_LEFT |
                   (uint32_t)(gap->right.slope == 0 && gap->right.x == cut->box.max.x) << SK_RIGHT |
                   (uint32_t)(y == cut->box.min.y) << SK_TOP;
  gap->cell = (uint32_t)cut->cells.count++;
  cut->cells.items[gap->cell] = (SkMeshCell){.y = {y}, .x = {stretch_of(cut, gap, y)}, .sides = sides};
}

static void close_cell(TileCutting *cut, const Gap *gap, double y) {
  SkMeshCell *cell = &cut->cells.items[gap->cell];
  cell->y[1] = y;
  cell->x[1] = stretch_of(cut, gap, y);
  cell->sides |= (uint32_t)(y == cut->box.max.y) << SK_BOTTOM;
}

static void join_cells(TileCutting *cut, uint32_t above, uint32_t below) {
  SkMeshCell *upper = &cut->cells.items[above], *lower = &cut->cells.items[below];
  SkStretch x = {sk_max(upper->x[1].from, lower->x[0].from), sk_min(upper->x[1].to, lower->x[0].to)};
  if (x.to - x.from < SK_LEAST_PORTAL || upper->portal_count[1] == UINT16_MAX || lower->portal_count[0] == UINT16_MAX)
    return;
  if (!upper->portal_count[1]++) upper->first_portal[1] = (uint32_t)cut->portals.count;
  if (!lower->portal_count[0]++) lower->first_portal[0] = (uint32_t)cut->portals.count;
  cut->portals.items[cut->portals.count++] = (SkPortal){x, {above, below}};
}

/* Ends the cells whose gaps end at `y`, begins the new ones, and joins the two. */
static void pass_stop(TileCutting *cut, double y) {
  uint32_t first_new = (uint32_t)cut->cells.count;
  size_t at = 0;
  Gap *above = cut->above.items;
  SK_EACH (Gap, gap, cut->below) {
    double left = x_at(&gap->left, y) - SAME_X;
    while (at < cut->above.count && x_at(&above[at].left, y) < left) at++;
    if (at < cut->above.count && is_same_edge(&above[at].left, &gap->left, y) &&
        is_same_edge(&above[at].right, &gap->right, y)) {
      *gap = above[at];
      above[at++].cell = SK_NONE;
    } else {
      open_cell(cut, gap, y);
    }
  }
  const SkMeshCell *cells = cut->cells.items;
  SK_EACH (const Gap, gap, cut->above) {
    if (gap->cell == SK_NONE) continue;
    close_cell(cut, gap, y);
    for (; first_new < cut->cells.count; first_new++) {
      join_cells(cut, gap->cell, first_new);
      if (cells[first_new].x[0].to > cells[gap->cell].x[1].to) break;
    }
  }
  Gaps spare = cut->above;
  cut->above = cut->below;
  cut->below = spare;
}

static void sweep(TileCutting *cut) {
  const SkKeyed *coming = cut->by_top.items, *end = coming + cut->by_top.count;
  for (double y = cut->box.min.y; y < cut->box.max.y;) {
    for (; coming < end && ((GrownWall *)coming->pointer)->top <= y + THINNEST; coming++)
      cut->crossed.items[cut->crossed.count++].obstacle = coming->pointer;
    double next = move_line(cut, y);
    if (coming < end) next = sk_min(next, ((GrownWall *)coming->pointer)->top);
    if (next >= cut->box.max.y - THINNEST) next = cut->box.max.y;
    for (double holds; (holds = find_gaps(cut, y, next)) < next;) next = holds;
    if (!SK_RESERVE(cut->memory, cut->cells, cut->cells.count + cut->below.count) ||
        !SK_RESERVE(cut->memory, cut->portals, cut->portals.count + cut->above.count + cut->below.count)) {
      return;
    }
    pass_stop(cut, y);
    y = next;
  }
  SK_EACH (const Gap, gap, cut->above) close_cell(cut, gap, cut->box.max.y);
}

/* ---- The finished tile, in one block ---- */

static void list_sides(SkTile *tile, const TileCutting *cut, uint32_t at) {
  for (int side = 0; side < SK_BOTTOM; side++) {
    tile->sides[side].first = at;
    for (uint32_t cell = 0; cell < tile->cell_count; cell++) {
      if (tile->cells[cell].sides >> side & 1) tile->listed[at++] = cell;
    }
    tile->sides[side].count = at - tile->sides[side].first;
  }
  tile->sides[SK_BOTTOM] = (SkSpan){at, (uint32_t)cut->above.count};
  SK_EACH (const Gap, gap, cut->above) tile->listed[at++] = gap->cell;
}

static SkTile *finish(const TileCutting *cut) {
  SkTile plan = {.box = cut->box, .cell_count = (uint32_t)cut->cells.count};
  plan.band_count = plan.cell_count / CELLS_PER_BAND < MOST_BANDS ? plan.cell_count / CELLS_PER_BAND + 1 : MOST_BANDS;
  plan.bands_per_pixel = plan.band_count / (cut->box.max.y - cut->box.min.y);
  uint32_t ends[MOST_BANDS + 1] = {0}, along_sides = 0;
  SK_EACH (const SkMeshCell, cell, cut->cells) {
    for (uint32_t band = sk_tile_band(&plan, cell->y[0]), last = sk_tile_band(&plan, cell->y[1]); band <= last; band++)
      ends[band]++;
    for (uint32_t sides = cell->sides; sides; sides &= sides - 1) along_sides++;
  }
  for (uint32_t band = 1; band <= plan.band_count; band++) ends[band] += ends[band - 1];
  uint32_t in_bands = ends[plan.band_count];
  plan.bytes = sizeof plan + cut->cells.count * sizeof(SkMeshCell) + cut->portals.count * sizeof(SkPortal) +
               ((size_t)plan.band_count + 1 + in_bands + along_sides) * sizeof(uint32_t);
  SkTile *tile = sk_mem_resize(cut->memory, NULL, 0, plan.bytes);
  if (!tile) return NULL;
  *tile = plan;
  tile->cells = (SkMeshCell *)(tile + 1);
  tile->portals = (SkPortal *)(tile->cells + cut->cells.count);
  tile->bands = (uint32_t *)(tile->portals + cut->portals.count);
  tile->listed = tile->bands + plan.band_count + 1;
  if (cut->cells.count) memcpy(tile->cells, cut->cells.items, cut->cells.count * sizeof(SkMeshCell));
  if (cut->portals.count) memcpy(tile->portals, cut->portals.items, cut->portals.count * sizeof(SkPortal));
  for (uint32_t index = plan.cell_count; index-- > 0;) {
    const SkMeshCell *cell = &tile->cells[index];
    for (uint32_t band = sk_tile_band(tile, cell->y[0]), last = sk_tile_band(tile, cell->y[1]); band <= last; band++)
      tile->listed[--ends[band]] = index;
  }
  memcpy(tile->bands, ends, ((size_t)plan.band_count + 1) * sizeof *ends);
  list_sides(tile, cut, in_bands);
  return tile;
}

SkTile *sk_tile_cut(SkMemory *memory, SkBox box, const SkKeyedList *walls, const SkShape *body) {
  TileCutting cut = {.memory = memory, .box = box};
  size_t room = walls->count + 1;
  if (SK_RESERVE(memory, cut.obstacles, room) && SK_RESERVE(memory, cut.by_top, 2 * room) &&
      SK_RESERVE(memory, cut.crossed, room) && SK_RESERVE(memory, cut.above, room) &&
      SK_RESERVE(memory, cut.below, room) && SK_RESERVE(memory, cut.corners, 8 * room + SK_MAX_OBSTACLE_CORNERS) &&
      SK_RESERVE(memory, cut.cells, 6 * room) && SK_RESERVE(memory, cut.portals, 6 * room)) {
    SK_EACH (const SkKeyed, wall, *walls) add_obstacle(&cut, wall->pointer, body);
    sk_sort_keyed(memory, &cut.by_top);
    sweep(&cut);
  }
  SkTile *tile = memory->failed ? NULL : finish(&cut);
  SK_RELEASE(memory, cut.corners);
  SK_RELEASE(memory, cut.obstacles);
  SK_RELEASE(memory, cut.by_top);
  SK_RELEASE(memory, cut.crossed);
  SK_RELEASE(memory, cut.above);
  SK_RELEASE(memory, cut.below);
  SK_RELEASE(memory, cut.cells);
  SK_RELEASE(memory, cut.portals);
  return tile;
}
