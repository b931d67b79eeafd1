/* What a level holds besides walls and actors: markers, named routes and the grid. */
#ifndef SK_SIM_LANDMARKS_H
#define SK_SIM_LANDMARKS_H

#include "sim/actors.h"
#include "sim/route.h"

enum { SK_MAX_CELLS = 1 << 24, SK_MAX_WALLS = 1 << 20, SK_MAX_MARKERS = 1 << 18 };

/* Each marker is in two lists, oldest first. */
enum { SK_ALL_MARKERS, SK_MARKERS_ALIKE };

typedef struct SkMarker {
  uint32_t serial;
  SkName tag;
  SkVec at;
  uint8_t *fields; /* a packed table or nil */
  size_t size;
  struct {
    struct SkMarker *next, *previous; /* the first's `previous` is the last */
  } links[2];
} SkMarker;

enum { SK_MARKER_BYTES = 72 }; /* what one counts for against the heap's limit, on every host */

typedef struct SkMarkers {
  SkMarker *first;
  size_t count;
  SkMap by_serial, first_by_tag;
} SkMarkers;

// NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot take them
#define SK_EACH_MARKER(marker, markers) \
  for (SkMarker *marker = (markers).first; marker; marker = marker->links[SK_ALL_MARKERS].next)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct SkNamedRoute {
  SkName name;
  SkRoute *route;
} SkNamedRoute;

/* The world's grid. Each cell is a Unicode code point, and '#' is a wall. */
typedef struct SkCells {
  SkVec origin;
  double size; /* 0 if there is no grid */
  int columns, rows;
  uint32_t *marks;
  uint32_t walls;  /* the group of the walls made from it; 0 for a map's grid, whose walls are marked `mapped` */
  uint64_t digest; /* of the marks, if `digested` */
  bool digested;
} SkCells;

/* Gives its serial, or 0 with no memory. */
uint32_t sk_marker_add(SkSim *sim, SkName tag, SkVec at, const uint8_t *fields, size_t size);
bool sk_marker_remove(SkSim *sim, uint32_t serial);
/* Call after changing their serials. */
void sk_markers_reindex(SkSim *sim);
/* Takes over the caller's reference. */
void sk_route_name(SkSim *sim, SkName name, SkRoute *route);
SkRoute *sk_route_named(const SkSim *sim, SkName name);

/* The width of the widest row; or 0, with an error, if that makes no grid or too large a one. */
size_t sk_cells_measure(const char *const *rows, size_t row_count, SkError *error);
/* Makes the grid from rows of UTF-8; short rows are filled with spaces. The walls of an older grid at the same origin
 * go. With `build_walls` false the caller sees to the walls. */
bool sk_cells_set(SkSim *sim, SkVec origin, double size, const char *const *rows, size_t row_count, bool build_walls,
                  SkError *error);
/* Fills `marks`, unless it is null, with a row's characters, and gives their count. A line's end is not one. */
size_t sk_cells_decode(const char *row, uint32_t *marks);
static inline size_t sk_cell_count(const SkCells *cells) { return (size_t)cells->columns * (size_t)cells->rows; }
/* Null outside the grid. Columns and rows count from 0. */
const uint32_t *sk_cell(const SkCells *cells, int64_t column, int64_t row);
/* `cell` is from sk_cell(). */
void sk_cell_mark(SkCells *cells, const uint32_t *cell, uint32_t mark);
/* Of the marks. Only the first call for a grid looks at them. */
uint64_t sk_cells_digest(SkCells *cells);
/* Whether the walls made from these cells would be no more than `most` pieces. */
bool sk_cells_fit(const SkCells *cells, size_t most);
/* Makes the grid's own walls again from its cells. */
void sk_cells_rebuild_walls(SkSim *sim);
/* Makes the walls agree with a cell that has just become '#', or ceased to be. */
void sk_cell_changed(SkSim *sim, int column, int row);
/* Also opens the cells of a map's grid that the wall alone had closed. False if there is no such group. */
bool sk_sim_remove_wall(SkSim *sim, uint32_t group);
void sk_landmarks_free(SkSim *sim);

#endif
