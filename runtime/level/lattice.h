/* Where the cells of a map lie, in each of Tiled's orientations. The world is the picture that Tiled draws. */
#ifndef SK_LEVEL_LATTICE_H
#define SK_LEVEL_LATTICE_H

#include "level/level.h"

/* As in Tiled's files. */
const char *sk_orientation_name(SkOrientation orientation);
/* Fills in the lattice's `size` and `outline`, from the rest of it and the map's size of a cell. */
void sk_lattice_shape(SkLevel *level);

/* The top left corner of the box round a cell, from the layer's offset. */
SkVec sk_cell_corner(const SkLevel *level, int column, int row);
/* The box round a block of cells, from the layer's offset. */
SkBox sk_cells_box(const SkLevel *level, int column, int row, int columns, int rows);

/* Tiled draws a map that is not orthogonal in lines from the top down, each from left to right. */
SkLinedCell sk_line_up(const SkLevel *level, int column, int row, const uint32_t *gid);
void sk_lined_cell_place(const SkLevel *level, const SkLinedCell *cell, int *column, int *row);

/* Moves an object that was saved in isometric coordinates into the picture, where their origin is at `top`. */
void sk_project_object(SkMapObject *object, SkVec cell_size, SkVec top);

#endif
