/* The grid of cells that a map's walls make, for enemies that walk from cell to cell. */
#include "level/lattice.h"
#include "level/planner.h"

enum { MAX_STEPS = 1 << 26 };

SkBox sk_level_bounds(const SkLevel *level) {
  if (level->parts.count) {
    SkBox bounds = level->parts.items[0]->box;
    for (size_t i = 1; i < level->parts.count; i++) bounds = sk_box_union(bounds, level->parts.items[i]->box);
    return bounds;
  }
  SkBox cells = {{0, 0}, {level->width, level->height}};
  bool empty = level->infinite;
  for (size_t i = 0; i < level->layers.count; i++) {
    const SkMapLayer *layer = level->layers.items[i];
    for (const SkChunk *chunk = layer->chunks; chunk && chunk < layer->chunks + layer->chunk_count; chunk++) {
      SkBox box = {{chunk->x, chunk->y}, {chunk->x + chunk->width, chunk->y + chunk->height}};
      cells = empty ? box : sk_box_union(cells, box);
      empty = false;
    }
  }
  if (level->lattice.orientation != SK_ORTHOGONAL) {
    SkVec size = sk_sub(cells.max, cells.min);
    SkBox box = sk_cells_box(level, (int)cells.min.x, (int)cells.min.y, (int)size.x, (int)size.y);
    return (SkBox){sk_add(box.min, level->origin), sk_add(box.max, level->origin)};
  }
  SkPlacement to_pixels = {{level->tile_width, 0}, {0, level->tile_height}, level->origin};
  return (SkBox){sk_place(to_pixels, cells.min), sk_place(to_pixels, cells.max)};
}

static bool in_polygon(const SkVec *points, size_t count, SkVec point) {
  bool inside = false;
  for (size_t i = 0; i < count; i++) {
    SkVec a = points[i], b = points[(i + 1) % count];
    if ((a.y > point.y) != (b.y > point.y) && point.x <= a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
      inside = !inside;
  }
  return inside;
}

static bool near_line(const SkVec *points, size_t count, SkVec point) {
  for (size_t i = 0; i + 1 < count; i++) {
    SkVec along = sk_sub(points[i + 1], points[i]);
    double part = sk_clamp(sk_dot(sk_sub(point, points[i]), along) / sk_dot(along, along), 0, 1);
    if (sk_distance(point, sk_lerp(points[i], points[i + 1], part)) <= SK_LINE_WALL_WIDTH / 2) return true;
  }
  return false;
}

static bool covers(const SkPlannedWall *wall, SkVec point) {
  switch (wall->kind) {
    case SK_WALL_CIRCLE: return sk_distance(point, sk_box_centre(wall->box)) <= (wall->box.max.x - wall->box.min.x) / 2;
    case SK_WALL_POLYGON: return in_polygon(wall->points, wall->point_count, point);
    case SK_WALL_LINE: return near_line(wall->points, wall->point_count, point);
    default: return true;
  }
}

/* Marks the cells whose centres the wall covers. False once that has taken too many steps. */
static bool mark(SkPlannedGrid *grid, size_t columns, const SkPlannedWall *wall, double *steps) {
  SkBox box = sk_box_grow(wall->box, wall->kind == SK_WALL_LINE ? SK_LINE_WALL_WIDTH / 2 : 0);
  SkVec first_centre = sk_add(grid->origin, sk_vec(grid->cell / 2, grid->cell / 2));
  SkVec low = sk_sub(box.min, first_centre), high = sk_sub(box.max, first_centre);
  size_t left = (size_t)sk_clamp(ceil(low.x / grid->cell), 0, (double)columns);
  size_t right = (size_t)sk_clamp(floor(high.x / grid->cell) + 1, 0, (double)columns);
  size_t top = (size_t)sk_clamp(ceil(low.y / grid->cell), 0, (double)grid->row_count);
  size_t bottom = (size_t)sk_clamp(floor(high.y / grid->cell) + 1, 0, (double)grid->row_count);
  *steps += (double)(right - left + 1) * (double)(bottom - top) * (double)(wall->point_count + 1);
  for (size_t row = top; row < bottom && *steps <= MAX_STEPS; row++) {
    for (size_t column = left; column < right; column++) {
      SkVec centre = sk_add(first_centre, sk_scale(sk_vec((double)column, (double)row), grid->cell));
      if (covers(wall, centre)) grid->rows[row][column] = '#';
    }
  }
  return *steps <= MAX_STEPS;
}

static bool fill(SkPlan *plan, SkPlannedGrid *grid, size_t columns) {
  grid->rows = (char **)sk_arena_alloc(&plan->arena, grid->row_count * sizeof *grid->rows);
  char *marks = sk_arena_alloc(&plan->arena, grid->row_count * (columns + 1));
  if (!grid->rows || !marks) return false;
  for (size_t row = 0; row < grid->row_count; row++)
    grid->rows[row] = memset(marks + row * (columns + 1), '.', columns);
  double steps = 0;
  SK_EACH (const SkPlannedWall, wall, plan->walls) {
    if (!wall->blocks && !wall->one_way && !mark(grid, columns, wall, &steps)) return false;
  }
  return true;
}

void sk_plan_grid(SkPlanner *planner) {
  SkLevel *level = planner->level;
  SkBox bounds = sk_level_bounds(level);
  double columns = level->parts.count ? level->width : round((bounds.max.x - bounds.min.x) / level->tile_width);
  double rows = level->parts.count ? level->height : round((bounds.max.y - bounds.min.y) / level->tile_height);
  if (!planner->options.grid || columns * rows == 0) return;
  if (level->tile_width != level->tile_height || level->lattice.orientation != SK_ORTHOGONAL) {
    sk_level_note(level, 1, "there is no grid, since the map's cells are not square");
    return;
  }
  bool fits = columns * rows <= SK_LEVEL_MAX_GRID_CELLS && sk_in_world(bounds.min) && sk_in_world(bounds.max);
  SkPlannedGrid grid = {.origin = bounds.min, .cell = level->tile_width, .row_count = fits ? (size_t)rows : 0};
  if (fits && fill(planner->plan, &grid, (size_t)columns)) {
    planner->plan->grid = grid;
  } else {
    sk_level_note(level, 1, "there is no grid, since the map is too large for one");
  }
}
