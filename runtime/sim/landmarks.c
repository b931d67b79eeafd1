#include "base/text.h"
#include "sim/sim.h"

uint32_t sk_marker_add(SkSim *sim, SkName tag, SkVec at, const uint8_t *fields, size_t size) {
  if (!SK_RESERVE(sim->memory, sim->markers, sim->markers.count + 1)) return 0;
  SkMarker marker = {sim->last_marker + 1, tag, at, sk_mem_alloc(sim->memory, size), size};
  if (!marker.fields) return 0;
  memcpy(marker.fields, fields, size);
  sim->markers.items[sim->markers.count++] = marker;
  sim->landmark_bytes += sizeof marker + size;
  sim->markers_digest = 0;
  return ++sim->last_marker;
}

bool sk_marker_remove(SkSim *sim, uint32_t serial) {
  SK_EACH (SkMarker, marker, sim->markers) {
    if (marker->serial != serial) continue;
    sim->landmark_bytes -= sizeof *marker + marker->size;
    sim->markers_digest = 0;
    sk_mem_free(sim->memory, marker->fields, marker->size);
    memmove(marker, marker + 1, (size_t)(sim->markers.items + --sim->markers.count - marker) * sizeof *marker);
    return true;
  }
  return false;
}

void sk_route_name(SkSim *sim, SkName name, SkRoute *route) {
  sim->landmark_bytes += route->count * sizeof *route->points;
  SK_EACH (SkNamedRoute, named, sim->routes) {
    if (named->name != name) continue;
    sim->landmark_bytes -= named->route->count * sizeof *route->points;
    sk_route_release(sim->memory, named->route);
    named->route = route;
    return;
  }
  if (!SK_PUSH(sim->memory, sim->routes, (SkNamedRoute){name, route})) sk_route_release(sim->memory, route);
}

SkRoute *sk_route_named(const SkSim *sim, SkName name) {
  SK_EACH (const SkNamedRoute, named, sim->routes) {
    if (named->name == name) return named->route;
  }
  return NULL;
}

const uint32_t *sk_cell(const SkCells *cells, int64_t column, int64_t row) {
  bool inside = column >= 0 && column < cells->columns && row >= 0 && row < cells->rows;
  return inside ? &cells->marks[row * cells->columns + column] : NULL;
}

static uint64_t digest_of_cell(const SkCells *cells, size_t index) {
  return sk_mix((uint64_t)index << 32 | cells->marks[index]);
}

void sk_cell_mark(SkCells *cells, const uint32_t *cell, uint32_t mark) {
  size_t index = (size_t)(cell - cells->marks);
  cells->digest -= digest_of_cell(cells, index);
  cells->marks[index] = mark;
  cells->digest += digest_of_cell(cells, index);
}

uint64_t sk_cells_digest(SkCells *cells) {
  if (cells->digested) return cells->digest;
  cells->digest = 0;
  for (size_t index = 0; index < sk_cell_count(cells); index++) cells->digest += digest_of_cell(cells, index);
  cells->digested = true;
  return cells->digest;
}

size_t sk_cells_decode(const char *row, uint32_t *marks) {
  size_t count = 0;
  for (; *row && *row != '\r' && *row != '\n'; count++) {
    SkCharacter mark = sk_utf8_decode(row, SK_UTF8_LONGEST);
    row += mark.length;
    if (marks) marks[count] = mark.code;
  }
  return count;
}

static void free_cells(SkSim *sim) {
  sk_mem_free(sim->memory, sim->cells.marks, sk_cell_count(&sim->cells) * sizeof(uint32_t));
}

bool sk_cells_set(SkSim *sim, SkVec origin, double size, const char *const *rows, size_t row_count, bool build_walls,
                  SkError *error) {
  if (!(size >= SK_MIN_SIZE && size <= SK_MAX_SIZE)) {
    return sk_fail(error, SKULK_BAD_ARGUMENT, "a grid's cell must be a size from %g to %g pixels", SK_MIN_SIZE,
                   SK_MAX_SIZE);
  }
  size_t columns = 0;
  for (size_t row = 0; row < row_count && columns <= SK_MAX_CELLS / row_count; row++) {
    size_t length = sk_cells_decode(rows[row], NULL);
    if (length > columns) columns = length;
  }
  if (!columns) return sk_fail(error, SKULK_BAD_ARGUMENT, "a grid needs at least one row with one cell");
  if (columns > SK_MAX_CELLS / row_count)
    return sk_fail(error, SKULK_LIMIT, "a grid may have %d cells at most", SK_MAX_CELLS);
  if (!sk_in_world(origin) ||
      !sk_in_world(sk_add(origin, sk_scale(sk_vec((double)columns, (double)row_count), size)))) {
    return sk_fail(error, SKULK_BAD_ARGUMENT, "the grid reaches beyond %g pixels from the origin", SK_MAX_COORDINATE);
  }
  if (build_walls && sim->physics.walls.count >= SK_MAX_WALLS)
    return sk_fail(error, SKULK_LIMIT, "too many walls: a world may have %d convex pieces", SK_MAX_WALLS);
  uint32_t *marks = sk_mem_alloc(sim->memory, columns * row_count * sizeof *marks);
  if (!marks) return sk_fail_memory(error);
  for (size_t row = 0; row < row_count; row++) {
    uint32_t *line = marks + row * columns;
    for (size_t column = sk_cells_decode(rows[row], line); column < columns; column++) line[column] = ' ';
  }
  if (sim->cells.walls && sk_same(sim->cells.origin, origin))
    sk_walls_remove_group(&sim->physics.walls, sim->cells.walls);
  free_cells(sim);
  sim->cells = (SkCells){.origin = origin,
                         .size = size,
                         .columns = (int)columns,
                         .rows = (int)row_count,
                         .marks = marks,
                         .walls = build_walls ? sk_wall_group(&sim->physics) : 0};
  sk_cells_rebuild_walls(sim);
  return true;
}

void sk_landmarks_free(SkSim *sim) {
  SK_EACH (SkMarker, marker, sim->markers) sk_mem_free(sim->memory, marker->fields, marker->size);
  SK_EACH (SkNamedRoute, named, sim->routes) sk_route_release(sim->memory, named->route);
  SK_RELEASE(sim->memory, sim->markers);
  SK_RELEASE(sim->memory, sim->routes);
  free_cells(sim);
}
