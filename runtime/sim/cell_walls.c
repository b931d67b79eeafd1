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

static SkVec corner_at(const SkCells *cells, int column, int row) {
  return sk_add(cells->origin, sk_scale(sk_vec(column, row), cells->size));
}

static SkBox cell_box(const SkCells *cells, int column, int row) {
  return (SkBox){corner_at(cells, column, row), corner_at(cells, column + 1, row + 1)};
}

/* ---- A grid that has walls of its own ---- */

static void add_block(SkSim *sim, int left, int top, int right, int bottom) {
  if (left >= right || top >= bottom) return;
  sk_wall_add_box(&sim->physics, (SkWallStyle){.group = sim->cells.walls, .hides = true},
                  (SkBox){corner_at(&sim->cells, left, top), corner_at(&sim->cells, right, bottom)});
}

bool sk_cells_fit(const SkCells *cells, size_t most) {
  size_t blocks = 0;
  for (int row = 0; row < cells->rows && blocks <= most; row++) {
    for (int first = 0, end = 0; first < cells->columns; first = ++end) {
      while (is_wall(cells, end, row)) end++;
      blocks += end > first && !has_run(cells, first, end, row - 1);
    }
  }
  return blocks <= most;
}

void sk_cells_rebuild_walls(SkSim *sim) {
  const SkCells *cells = &sim->cells;
  if (!cells->walls) return;
  sk_walls_remove_group(&sim->physics.walls, cells->walls);
  for (int row = 0; row < cells->rows && !sim->memory->failed; row++) {
    for (int first = 0, end = 0; first < cells->columns; first = ++end) {
      while (is_wall(cells, end, row)) end++;
      if (end == first || has_run(cells, first, end, row - 1)) continue;
      int below = row + 1;
      while (has_run(cells, first, end, below)) below++;
      add_block(sim, first, row, end, below);
    }
  }
}

typedef struct Digging {
  uint32_t group;
  const SkWall *piece;
} Digging;

static double find_piece(void *user, const SkWall *wall) {
  Digging *digging = user;
  if (wall->group == digging->group && (!digging->piece || wall->serial < digging->piece->serial))
    digging->piece = wall;
  return 1;
}

static int line_at(const SkCells *cells, double from_origin, int last) {
  return (int)sk_clamp(round(from_origin / cells->size), 0, last);
}

/* Splits the block that holds a cell into those that lie round it. */
static void dig(SkSim *sim, int column, int row) {
  const SkCells *cells = &sim->cells;
  SkWalls *walls = &sim->physics.walls;
  SkBox hole = cell_box(cells, column, row);
  Digging digging = {cells->walls, NULL};
  sk_walls_visit(walls, sk_box_around(sk_lerp(hole.min, hole.max, 0.5), 0), sk_vec(0, 0), find_piece, &digging);
  if (!digging.piece) return;
  SkVec low = sk_sub(digging.piece->box.min, cells->origin), high = sk_sub(digging.piece->box.max, cells->origin);
  int left = line_at(cells, low.x, cells->columns), right = line_at(cells, high.x, cells->columns);
  int top = line_at(cells, low.y, cells->rows), bottom = line_at(cells, high.y, cells->rows);
  sk_walls_remove_piece(walls, (uint32_t)(digging.piece - walls->pieces.items), hole);
  add_block(sim, left, top, right, row);
  add_block(sim, left, row, column, row + 1);
  add_block(sim, column + 1, row, right, row + 1);
  add_block(sim, left, row + 1, right, bottom);
}

/* ---- A map's grid, whose walls may have any shape ---- */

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
  if (sim->cells.walls && is_wall(&sim->cells, column, row)) {
    add_block(sim, column, row, column + 1, row + 1);
  } else if (sim->cells.walls) {
    dig(sim, column, row);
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
