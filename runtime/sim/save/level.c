/* The level in a save: only where it differs from what the scene built. */
#include "sim/save/internal.h"

enum { LARGEST_MARK = 0x1fffff };
typedef enum GridChange { GRID_UNCHANGED, GRID_AMENDED, GRID_REPLACED } GridChange;

static uint64_t hash_grid(const SkCells *cells) {
  uint64_t hash = sk_hash_double(sk_hash_double(sk_hash_double((uint64_t)cells->columns, cells->size), cells->origin.x),
                                 cells->origin.y);
  for (size_t i = 0; i < sk_cell_count(cells); i++) hash = sk_hash_u64(hash, cells->marks[i]);
  return hash;
}

/* A grid that play has replaced has walls with a new id. */
static GridChange change_to_grid(const SkSim *sim) {
  const SkCells *now = &sim->cells, *built = &sim->baseline.cells;
  if (now->size != built->size || now->columns != built->columns || now->rows != built->rows ||
      !sk_same(now->origin, built->origin) || now->walls != built->walls) {
    return GRID_REPLACED;
  }
  return hash_grid(now) == hash_grid(built) ? GRID_UNCHANGED : GRID_AMENDED;
}

static void code_whole_grid(SkCodec *codec, SkSim *sim) {
  SkCells cells = sim->cells;
  cells.origin = sk_code_vec(codec, cells.origin, SK_MAX_COORDINATE, "the grid's origin");
  cells.size = sk_code_number(codec, cells.size, SK_MAX_SIZE, "the grid's cell");
  cells.walls = sk_walls_code_group(codec, &sim->physics.walls, cells.walls);
  cells.columns = (int)sk_code_count(codec, (size_t)cells.columns, SK_MAX_CELLS, "the grid's size");
  cells.rows = (int)sk_code_count(codec, (size_t)cells.rows, SK_MAX_CELLS, "the grid's size");
  uint64_t count = (uint64_t)cells.columns * (uint64_t)cells.rows;
  sk_code_require(codec,
                  count > 0 && count <= SK_MAX_CELLS && (!codec->reading || count <= codec->in.left) &&
                      cells.size >= SK_MIN_SIZE &&
                      sk_in_world(sk_add(cells.origin, sk_scale(sk_vec(cells.columns, cells.rows), cells.size))),
                  "the grid's size");
  if (codec->reading) {
    cells.marks = sk_mem_alloc(sim->memory, (size_t)count * sizeof *cells.marks);
    if (!cells.marks) sk_code_check_memory(codec);
    sk_mem_free(sim->memory, sim->cells.marks, sk_cell_count(&sim->cells) * sizeof *cells.marks);
    cells.digested = false;
    sim->cells = cells;
  }
  for (size_t i = 0; i < count; i++) cells.marks[i] = sk_code_u32(codec, cells.marks[i], LARGEST_MARK, "a cell");
}

static void code_cell(SkCodec *codec, SkSim *sim, uint32_t column, uint32_t row, uint32_t mark) {
  column = sk_code_u32(codec, column, SK_MAX_CELLS, "a cell's place");
  row = sk_code_u32(codec, row, SK_MAX_CELLS, "a cell's place");
  mark = sk_code_u32(codec, mark, LARGEST_MARK, "a cell");
  const uint32_t *cell = sk_cell(&sim->cells, column, row);
  if (!cell) return;
  bool walls_change = (*cell == '#') != (mark == '#');
  sk_cell_mark(&sim->cells, cell, mark);
  /* When format 1 was written, a map's walls did not follow its grid. */
  if (codec->format == 1 && walls_change && !sim->cells.walls) sk_cell_changed(sim, (int)column, (int)row);
}

static void code_amended_cells(SkCodec *codec, SkSim *sim) {
  SkCells *cells = &sim->cells;
  for (uint32_t i = 0; !codec->reading && i < sk_cell_count(cells); i++) {
    if (cells->marks[i] != sim->baseline.cells.marks[i] && sk_code_flag(codec, true))
      code_cell(codec, sim, i % (uint32_t)cells->columns, i / (uint32_t)cells->columns, cells->marks[i]);
  }
  while (sk_code_flag(codec, false)) code_cell(codec, sim, 0, 0, 0);
  uint32_t walls = sk_walls_code_group(codec, &sim->physics.walls, cells->walls);
  uint64_t hash = hash_grid(cells);
  if (sk_code_bits(codec, hash) == hash && walls == cells->walls) return;
  /* The scene's grid has been edited, so the saved walls are not its own. */
  if (walls) sk_walls_remove_group(&sim->physics.walls, walls);
  sk_code_require(codec, !cells->walls || sk_cells_fit(cells, SK_MAX_WALLS), "the grid's walls");
  sk_cells_rebuild_walls(sim);
}

static void *code_points(SkCodec *codec, void *context, void *object) {
  SkSim *sim = context;
  SkRoute *route = object;
  SkLevelScratch *scratch = &sim->baseline.scratch;
  if (route && sk_codec_hashes(codec)) {
    sk_code_bits(codec, route->hash);
    return route;
  }
  size_t count = route ? route->count - (route->loop != SK_NO_LOOP) : 0;
  count = sk_code_count(codec, count, SK_MAX_ROUTE_POINTS, "a route's length");
  size_t loop = (size_t)sk_code_uint(codec, route ? route->loop + 1 : 0, count, "a route's loop") - 1;
  sk_code_require(codec, count, "a route's length");
  scratch->points.count = 0;
  for (size_t i = 0; i < count; i++) {
    SkVec point = sk_code_vec(codec, route ? route->points[i].at : sk_vec(0, 0), SK_MAX_COORDINATE, "a route's point");
    if (!route && !SK_PUSH(sim->memory, scratch->points, point)) sk_code_check_memory(codec);
  }
  return route ? route : sk_route_new(sim->memory, scratch->points.items, count, loop);
}

static uint64_t digest_of_route(void *context, void *route) {
  (void)context;
  return ((const SkRoute *)route)->hash;
}

static bool are_same_route(const void *first, const void *second) {
  const SkRoute *a = first, *b = second;
  bool same = a->count == b->count && a->loop == b->loop;
  for (size_t i = 0; same && i < a->count; i++) same = sk_same(a->points[i].at, b->points[i].at);
  return same;
}

static void release_route(SkMemory *memory, void *route) { sk_route_release(memory, route); }

SkRoute *sk_route_code_borrowed(SkCodec *codec, SkSim *sim, SkRoute *route) {
  static const SkSharedKind kind = {"a route", code_points, release_route, digest_of_route, are_same_route};
  route = sk_code_shared(codec, &kind, sim->memory, sim, route);
  sk_code_require(codec, route, "a route");
  return route;
}

static void code_route(SkCodec *codec, SkSim *sim, SkNamedRoute named) {
  named.name = sk_code_name(codec, named.name, 0, "a route's name");
  named.route = code_points(codec, sim, named.route);
  if (codec->reading && named.route) sk_route_name(sim, named.name, named.route);
}

static void code_routes(SkCodec *codec, SkSim *sim) {
  for (size_t i = 0; i < sim->routes.count && !codec->reading; i++) {
    SkNamedRoute named = sim->routes.items[i];
    const SkKeyed *built = sk_map_find(&sim->baseline.routes, named.name);
    if ((!built || built->number != named.route->hash) && sk_code_flag(codec, true)) code_route(codec, sim, named);
  }
  while (sk_code_flag(codec, false)) code_route(codec, sim, (SkNamedRoute){0});
}

static uint64_t markers_digest(SkSim *sim) {
  if (sim->markers_digest) return sim->markers_digest;
  uint64_t hash = 0;
  SK_EACH_MARKER (marker, sim->markers)
    hash = sk_hash_u64(sk_hash_u64(hash, marker->serial), sk_marker_hash(sim, marker));
  return sim->markers_digest = hash | 1;
}

/* All of the level, and not how it differs from the scene's, by digests that are kept until it changes. */
static void hash_level(SkCodec *codec, SkSim *sim) {
  SkPhysics *physics = &sim->physics;
  SkCells *cells = &sim->cells;
  sk_code_vec(codec, sk_add(physics->gravity, sk_vec(0, 0)), INFINITY, "gravity");
  sk_walls_code_counters(codec, &physics->walls);
  sk_code_vec(codec, sk_add(cells->origin, sk_vec(0, 0)), INFINITY, "the grid's origin");
  sk_code_number(codec, cells->size, INFINITY, "the grid's cell");
  const uint64_t words[] = {sk_walls_digest(physics), (uint64_t)cells->columns, (uint64_t)cells->rows, cells->walls,
                            sk_cells_digest(cells),   sim->last_marker,         markers_digest(sim)};
  for (size_t i = 0; i < SK_COUNT_OF(words); i++) sk_code_bits(codec, words[i]);
  SK_EACH (const SkNamedRoute, named, sim->routes) code_route(codec, sim, *named);
}

void sk_sim_code_level(SkCodec *codec, SkSim *sim) {
  if (sk_codec_hashes(codec)) {
    hash_level(codec, sim);
    return;
  }
  sk_physics_code_gravity(codec, &sim->physics, sim->baseline.gravity);
  sk_level_code_walls(codec, sim);
  uint64_t change = sk_code_uint(codec, codec->reading ? 0 : change_to_grid(sim), GRID_REPLACED, "the grid");
  if (change == GRID_AMENDED) code_amended_cells(codec, sim);
  if (change == GRID_REPLACED) code_whole_grid(codec, sim);
  sk_level_code_markers(codec, sim);
  code_routes(codec, sim);
  sk_level_scratch_free(sim);
  sk_code_check_memory(codec);
}
