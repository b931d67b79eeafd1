/* Keeps the grid's cells and its walls in agreement. */
#include "sim/sim.h"

#define HAIR 1e-6

static bool is_wall(const SkCells *cells, int column, int row) {
  const uint32_t *mark = sk_cell(cells, column, row);
  return mark && *mark == '#';
}

/* Whether this row has a run of walls with exactly these ends. */
static bool has_run(const SkCells *cells, int first, int end, int row) {
  if (is_wall(cells, first - 1, row) || is_wall(cells, end, row)) return false;
  while (first < end && is_wall(cells, first, row)) first++;
  return first == end;
}

void sk_cells_rebuild_walls(SkSim *sim) {
  const SkCells *cells = &sim->cells;
  if (!cells->walls) return;
  sk_walls_remove_group(&sim->physics.walls, cells->walls);
  SkWallStyle style = {.group = cells->walls, .hides = true};
  for (int row = 0; row < cells->rows && !sim->memory->failed; row++) {
    for (int first = 0, end = 0; first < cells->columns; first = ++end) {
      while (is_wall(cells, end, row)) end++;
      if (end == first || has_run(cells, first, end, row - 1)) continue;
      int below = row + 1;
      while (has_run(cells, first, end, below)) below++;
      SkBox box = {sk_add(cells->origin, sk_scale(sk_vec(first, row), cells->size)),
                   sk_add(cells->origin, sk_scale(sk_vec(end, below), cells->size))};
      sk_wall_add_box(&sim->physics, style, box);
    }
  }
}

/* ---- A map's grid, whose walls may have any shape ---- */

static SkBox cell_box(const SkCells *cells, int column, int row) {
  return (SkBox){sk_add(cells->origin, sk_scale(sk_vec(column, row), cells->size)),
                 sk_add(cells->origin, sk_scale(sk_vec(column + 1, row + 1), cells->size))};
}

typedef struct MappedPieces {
  SkWalls *walls;
  SkKeyedList found;
} MappedPieces;

static double list_mapped(void *user, const SkWall *wall) {
  MappedPieces *search = user;
  uint64_t index = (uint64_t)(wall - search->walls->pieces.items);
  if (wall->mapped) SK_PUSH(search->walls->memory, search->found, (SkKeyed){wall->serial, {index}});
  return 1;
}

static void carve(SkSim *sim, SkBox hole) {
  MappedPieces search = {.walls = &sim->physics.walls};
  sk_walls_visit(search.walls, hole, sk_vec(0, 0), list_mapped, &search);
  sk_sort_keyed(sim->memory, &search.found);
  SK_EACH (const SkKeyed, piece, search.found) sk_wall_carve(&sim->physics, (uint32_t)piece->number, hole);
  SK_RELEASE(sim->memory, search.found);
}

void sk_cell_changed(SkSim *sim, int column, int row) {
  SkBox box = cell_box(&sim->cells, column, row);
  if (sim->cells.walls) {
    sk_cells_rebuild_walls(sim);
  } else if (is_wall(&sim->cells, column, row)) {
    sk_wall_add_box(&sim->physics, (SkWallStyle){sk_wall_group(&sim->physics), .hides = true, .mapped = true}, box);
  } else {
    carve(sim, box);
  }
}

typedef struct Cover {
  SkVec point;
  uint32_t group;
  bool by_group, by_others;
} Cover;

static double note_cover(void *user, const SkWall *wall) {
  Cover *cover = user;
  SkVec normal;
  if (wall->mapped && sk_shape_gap(&(SkShape){0}, sk_sub(cover->point, wall->position), &wall->shape, &normal) <= HAIR)
    *(wall->group == cover->group ? &cover->by_group : &cover->by_others) = true;
  return 1;
}

static void open_cells_under(SkSim *sim, const SkWall *piece) {
  SkCells *cells = &sim->cells;
  SkVec low = sk_scale(sk_sub(piece->box.min, cells->origin), 1 / cells->size);
  SkVec high = sk_scale(sk_sub(piece->box.max, cells->origin), 1 / cells->size);
  int right = (int)sk_clamp(ceil(high.x), 0, cells->columns), bottom = (int)sk_clamp(ceil(high.y), 0, cells->rows);
  for (int row = (int)sk_clamp(low.y, 0, cells->rows); row < bottom; row++) {
    for (int column = (int)sk_clamp(low.x, 0, cells->columns); column < right; column++) {
      if (!is_wall(cells, column, row)) continue;
      SkBox box = cell_box(cells, column, row);
      Cover cover = {.point = sk_lerp(box.min, box.max, 0.5), .group = piece->group};
      sk_walls_visit(&sim->physics.walls, sk_box_around(cover.point, 0), sk_vec(0, 0), note_cover, &cover);
      if (cover.by_group && !cover.by_others) sk_cell_mark(cells, sk_cell(cells, column, row), '.');
    }
  }
}

bool sk_sim_remove_wall(SkSim *sim, uint32_t group) {
  SkWalls *walls = &sim->physics.walls;
  bool has_map_grid = sim->cells.size > 0 && !sim->cells.walls;
  for (const SkWall *piece = sk_walls_newest(walls, group); piece && has_map_grid;
       piece = sk_walls_older(walls, piece)) {
    if (piece->mapped) open_cells_under(sim, piece);
  }
  return sk_walls_remove_group(walls, group);
}
