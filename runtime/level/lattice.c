#include "level/lattice.h"

#include "level/geometry.h"

const char *sk_orientation_name(SkOrientation orientation) {
  static const char *const names[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
  return names[orientation];
}

void sk_lattice_shape(SkLevel *level) {
  SkLattice *lattice = &level->lattice;
  /* Tiled rounds a staggered cell down to an even size, and the slope of its sides to whole pixels. */
  int mask = lattice->orientation >= SK_STAGGERED ? ~1 : ~0;
  SkVec size = lattice->size = sk_vec(level->tile_width & mask, level->tile_height & mask);
  if (lattice->orientation == SK_ORTHOGONAL) return;
  double along = lattice->staggers_columns ? size.x : size.y, across = lattice->staggers_columns ? size.y : size.x;
  double slope = lattice->orientation == SK_ISOMETRIC ? along / 2 : floor((along - lattice->side) / 2);
  lattice->step = slope + lattice->side;
  const SkVec corners[] = {{across / 2, 0},         {across, slope},
                           {across, lattice->step}, {across / 2, lattice->step + slope},
                           {0, lattice->step},      {0, slope}};
  for (size_t i = 0; i < SK_COUNT_OF(corners); i++) {
    if (i && sk_same(corners[i], corners[i - 1])) continue;
    lattice->outline[lattice->corner_count++] =
        lattice->staggers_columns ? sk_vec(corners[i].y, corners[i].x) : corners[i];
  }
}

static int shift_of(const SkLattice *lattice, int index) { return (index % 2 != 0) != lattice->staggers_even; }

SkVec sk_cell_corner(const SkLevel *level, int column, int row) {
  const SkLattice *lattice = &level->lattice;
  SkVec size = lattice->size;
  if (lattice->orientation == SK_ORTHOGONAL) return sk_vec(column * size.x, row * size.y);
  if (lattice->orientation == SK_ISOMETRIC)
    return sk_vec((column - row + level->height - 1) * size.x / 2, (column + row) * size.y / 2);
  if (lattice->staggers_columns)
    return sk_vec(column * lattice->step, (row + shift_of(lattice, column) / 2.0) * size.y);
  return sk_vec((column + shift_of(lattice, row) / 2.0) * size.x, row * lattice->step);
}

SkBox sk_cells_box(const SkLevel *level, int column, int row, int columns, int rows) {
  SkBox corners = sk_box_around(sk_cell_corner(level, column, row), 0);
  if (columns == 0 || rows == 0) return corners;
  /* The farthest cell is at a corner of the block, or is staggered beside one. */
  const int across[] = {0, columns > 1, columns - 1}, down[] = {0, rows > 1, rows - 1};
  for (size_t i = 0; i < SK_COUNT_OF(across); i++) {
    for (size_t j = 0; j < SK_COUNT_OF(down); j++)
      corners = sk_box_union(corners, sk_box_around(sk_cell_corner(level, column + across[i], row + down[j]), 0));
  }
  /* Rounding can leave a hexagon a pixel short of its box. */
  const SkLattice *lattice = &level->lattice;
  SkVec size = lattice->corner_count ? sk_points_bounds(lattice->outline, lattice->corner_count).max : lattice->size;
  return (SkBox){corners.min, sk_add(corners.max, size)};
}

SkLinedCell sk_line_up(const SkLevel *level, int column, int row, const uint32_t *gid) {
  const SkLattice *lattice = &level->lattice;
  if (lattice->orientation == SK_ISOMETRIC) return (SkLinedCell){column + row, column, gid};
  return (SkLinedCell){lattice->staggers_columns ? 2 * row + shift_of(lattice, column) : row, column, gid};
}

void sk_lined_cell_place(const SkLevel *level, const SkLinedCell *cell, int *column, int *row) {
  const SkLattice *lattice = &level->lattice;
  *column = cell->column;
  if (lattice->orientation == SK_ISOMETRIC) {
    *row = cell->line - cell->column;
  } else {
    *row = lattice->staggers_columns ? (cell->line - shift_of(lattice, cell->column)) / 2 : cell->line;
  }
}

/* In those coordinates a cell is as long as its height along both axes. Tiles and text stand upright. */
void sk_project_object(SkMapObject *object, SkVec cell_size, SkVec top) {
  double spread = cell_size.x / cell_size.y / 2;
  SkVec saved = object->origin;
  object->origin = sk_add(top, sk_vec((saved.x - saved.y) * spread, (saved.x + saved.y) / 2));
  if (object->figure < SK_FIGURE_TEXT) object->spread = spread;
}
