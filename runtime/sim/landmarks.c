#include "base/text.h"
#include "sim/sim.h"

/* These two give the list's first marker. */
static SkMarker *link_marker(SkMarker *first, SkMarker *marker, int list) {
  marker->links[list].previous = first ? first->links[list].previous : marker;
  if (!first) return marker;
  first->links[list].previous->links[list].next = marker;
  first->links[list].previous = marker;
  return first;
}

static SkMarker *unlink_marker(SkMarker *first, const SkMarker *marker, int list) {
  SkMarker *next = marker->links[list].next, *previous = marker->links[list].previous;
  (next ? next : first)->links[list].previous = previous;
  if (marker == first) return next;
  previous->links[list].next = next;
  return first;
}

static void index_marker(SkSim *sim, SkMarker *marker) {
  SkKeyed *entry = sk_map_put(sim->memory, &sim->markers.by_serial, marker->serial);
  if (entry) entry->pointer = marker;
}

uint32_t sk_marker_add(SkSim *sim, SkName tag, SkVec at, const uint8_t *fields, size_t size) {
  SkMarkers *markers = &sim->markers;
  SkKeyed *alike = tag ? sk_map_put(sim->memory, &markers->first_by_tag, tag) : NULL;
  SkMarker *marker = alike ? sk_mem_alloc(sim->memory, sizeof *marker + size) : NULL;
  if (!marker) return 0;
  *marker =
      (SkMarker){.serial = ++sim->last_marker, .tag = tag, .at = at, .fields = (uint8_t *)(marker + 1), .size = size};
  memcpy(marker->fields, fields, size);
  alike->pointer = link_marker(alike->pointer, marker, SK_MARKERS_ALIKE);
  markers->first = link_marker(markers->first, marker, SK_ALL_MARKERS);
  markers->count++;
  index_marker(sim, marker);
  sim->landmark_bytes += SK_MARKER_BYTES + size;
  sim->markers_digest = 0;
  return marker->serial;
}

bool sk_marker_remove(SkSim *sim, uint32_t serial) {
  SkMarkers *markers = &sim->markers;
  SkMarker *marker = serial ? sk_map_pointer(&markers->by_serial, serial) : NULL;
  if (!marker) return false;
  sk_map_remove(&markers->by_serial, serial);
  SkKeyed *alike = sk_map_find(&markers->first_by_tag, marker->tag);
  alike->pointer = unlink_marker(alike->pointer, marker, SK_MARKERS_ALIKE);
  if (!alike->pointer) sk_map_remove(&markers->first_by_tag, marker->tag);
  markers->first = unlink_marker(markers->first, marker, SK_ALL_MARKERS);
  markers->count--;
  sim->landmark_bytes -= SK_MARKER_BYTES + marker->size;
  sim->markers_digest = 0;
  sk_mem_free(sim->memory, marker, sizeof *marker + marker->size);
  return true;
}

void sk_markers_reindex(SkSim *sim) {
  sk_map_clear(&sim->markers.by_serial);
  SK_EACH_MARKER (marker, sim->markers) index_marker(sim, marker);
}

static SkNamedRoute *named_route(const SkSim *sim, SkName name) {
  const SkKeyed *place = name ? sk_map_find(&sim->route_places, name) : NULL;
  return place && sim->routes.items ? &sim->routes.items[place->number] : NULL;
}

void sk_route_name(SkSim *sim, SkName name, SkRoute *route) {
  sim->landmark_bytes += route->count * sizeof *route->points;
  SkNamedRoute *named = named_route(sim, name);
  if (named) {
    sim->landmark_bytes -= named->route->count * sizeof *route->points;
    sk_route_release(sim->memory, named->route);
    named->route = route;
  } else if (SK_PUSH(sim->memory, sim->routes, (SkNamedRoute){name, route})) {
    SkKeyed *place = name ? sk_map_put(sim->memory, &sim->route_places, name) : NULL;
    if (place) place->number = sim->routes.count - 1;
  } else {
    sk_route_release(sim->memory, route);
  }
}

SkRoute *sk_route_named(const SkSim *sim, SkName name) {
  const SkNamedRoute *named = named_route(sim, name);
  return named ? named->route : NULL;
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
    SkCharacter mark = (unsigned char)*row < 0x80 ? (SkCharacter){.code = (uint32_t)*row, .length = 1}
                                                  : sk_utf8_decode(row, SK_UTF8_LONGEST);
    row += mark.length;
    if (marks) marks[count] = mark.code;
  }
  return count;
}

static void free_cells(SkSim *sim) {
  sk_mem_free(sim->memory, sim->cells.marks, sk_cell_count(&sim->cells) * sizeof(uint32_t));
}

size_t sk_cells_measure(const char *const *rows, size_t row_count, SkError *error) {
  size_t columns = 0;
  for (size_t row = 0; row < row_count; row++) {
    size_t length = sk_cells_decode(rows[row], NULL);
    if (length > columns) columns = length;
    if (columns > SK_MAX_CELLS / row_count)
      return sk_fail(error, SKULK_LIMIT, "a grid may have %d cells at most", SK_MAX_CELLS);
  }
  if (!columns) sk_fail(error, SKULK_BAD_ARGUMENT, "a grid needs at least one row with one cell");
  return columns;
}

static size_t room_for_walls(const SkSim *sim, uint32_t replaced) {
  const SkWalls *walls = &sim->physics.walls;
  size_t staying = walls->count;
  for (const SkWall *piece = replaced ? sk_walls_newest(walls, replaced) : NULL; piece;
       piece = sk_walls_older(walls, piece))
    staying--;
  return staying < SK_MAX_WALLS ? SK_MAX_WALLS - staying : 0;
}

bool sk_cells_set(SkSim *sim, SkVec origin, double size, const char *const *rows, size_t row_count, bool build_walls,
                  SkError *error) {
  if (!(size >= SK_MIN_SIZE && size <= SK_MAX_SIZE)) {
    return sk_fail(error, SKULK_BAD_ARGUMENT, "a grid's cell must be a size from %g to %g pixels", SK_MIN_SIZE,
                   SK_MAX_SIZE);
  }
  size_t columns = sk_cells_measure(rows, row_count, error);
  if (!columns) return false;
  if (!sk_in_world(origin) ||
      !sk_in_world(sk_add(origin, sk_scale(sk_vec((double)columns, (double)row_count), size)))) {
    return sk_fail(error, SKULK_BAD_ARGUMENT, "the grid reaches beyond %g pixels from the origin", SK_MAX_COORDINATE);
  }
  uint32_t *marks = sk_mem_alloc(sim->memory, columns * row_count * sizeof *marks);
  if (!marks) return sk_fail_memory(error);
  for (size_t row = 0; row < row_count; row++) {
    uint32_t *line = marks + row * columns;
    for (size_t column = sk_cells_decode(rows[row], line); column < columns; column++) line[column] = ' ';
  }
  SkCells cells = {.origin = origin, .size = size, .columns = (int)columns, .rows = (int)row_count, .marks = marks};
  uint32_t replaced = sk_same(sim->cells.origin, origin) ? sim->cells.walls : 0;
  if (build_walls && !sk_cells_fit(&cells, room_for_walls(sim, replaced))) {
    sk_mem_free(sim->memory, marks, columns * row_count * sizeof *marks);
    return sk_fail(error, SKULK_LIMIT,
                   "too many walls: a world may have %d convex pieces, and this grid's '#' cells would make more; "
                   "cells join into one piece only where they form a rectangle",
                   SK_MAX_WALLS);
  }
  if (replaced) sk_walls_remove_group(&sim->physics.walls, replaced);
  free_cells(sim);
  cells.walls = build_walls ? sk_wall_group(&sim->physics) : 0;
  sim->cells = cells;
  sk_cells_rebuild_walls(sim);
  return true;
}

void sk_landmarks_free(SkSim *sim) {
  for (SkMarker *marker = sim->markers.first, *next; marker; marker = next) {
    next = marker->links[SK_ALL_MARKERS].next;
    sk_mem_free(sim->memory, marker, sizeof *marker + marker->size);
  }
  SK_EACH (SkNamedRoute, named, sim->routes) sk_route_release(sim->memory, named->route);
  sk_map_free(sim->memory, &sim->markers.by_serial);
  sk_map_free(sim->memory, &sim->markers.first_by_tag);
  sk_map_free(sim->memory, &sim->route_places);
  SK_RELEASE(sim->memory, sim->routes);
  free_cells(sim);
}
