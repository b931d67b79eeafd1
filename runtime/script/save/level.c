/* The level in a save: only where it differs from what the scene built. */
#include "script/save/parts.h"

enum { LARGEST_MARK = 0x1fffff };
typedef enum GridChange { GRID_UNCHANGED, GRID_AMENDED, GRID_REPLACED } GridChange;

static uint64_t hash_grid(const SkCells *cells) {
  uint64_t hash = sk_hash_double(sk_hash_double(sk_hash_double((uint64_t)cells->columns, cells->size), cells->origin.x),
                                 cells->origin.y);
  for (size_t i = 0; i < sk_cell_count(cells); i++) hash = sk_hash_u64(hash, cells->marks[i]);
  return hash;
}

/* A grid that play has replaced has walls with a new id. */
static GridChange change_to_grid(const SkSave *save) {
  const SkCells *now = &save->sim->cells, *built = &save->baseline->cells;
  if (now->size != built->size || now->columns != built->columns || now->rows != built->rows ||
      !sk_same(now->origin, built->origin) || now->walls != built->walls) {
    return GRID_REPLACED;
  }
  return hash_grid(now) == hash_grid(built) ? GRID_UNCHANGED : GRID_AMENDED;
}

static void code_whole_grid(SkSave *save) {
  SkSim *sim = save->sim;
  SkCells cells = sim->cells;
  cells.origin = sk_code_vec(&save->codec, cells.origin, SK_MAX_COORDINATE, "the grid's origin");
  cells.size = sk_code_number(&save->codec, cells.size, SK_MAX_SIZE, "the grid's cell");
  cells.walls = sk_code_u32(&save->codec, cells.walls, sim->physics.walls.last_group, "a wall's id");
  cells.columns = (int)sk_code_count(&save->codec, (size_t)cells.columns, SK_MAX_CELLS, "the grid's size");
  cells.rows = (int)sk_code_count(&save->codec, (size_t)cells.rows, SK_MAX_CELLS, "the grid's size");
  uint64_t count = (uint64_t)cells.columns * (uint64_t)cells.rows;
  sk_code_require(&save->codec,
                  count > 0 && count <= SK_MAX_CELLS && (!save->codec.reading || count <= save->codec.in.left) &&
                      cells.size >= SK_MIN_SIZE &&
                      sk_in_world(sk_add(cells.origin, sk_scale(sk_vec(cells.columns, cells.rows), cells.size))),
                  "the grid's size");
  if (save->codec.reading) {
    cells.marks = sk_mem_alloc(sim->memory, (size_t)count * sizeof *cells.marks);
    if (!cells.marks) sk_raise(save->L, "out of memory");
    sk_mem_free(sim->memory, sim->cells.marks, sk_cell_count(&sim->cells) * sizeof *cells.marks);
    sim->cells = cells;
  }
  for (size_t i = 0; i < count; i++) cells.marks[i] = sk_code_u32(&save->codec, cells.marks[i], LARGEST_MARK, "a cell");
}

static void code_cell(SkSave *save, uint32_t column, uint32_t row, uint32_t mark) {
  column = sk_code_u32(&save->codec, column, SK_MAX_CELLS, "a cell's place");
  row = sk_code_u32(&save->codec, row, SK_MAX_CELLS, "a cell's place");
  mark = sk_code_u32(&save->codec, mark, LARGEST_MARK, "a cell");
  uint32_t *cell = sk_cell(&save->sim->cells, column, row);
  if (cell) *cell = mark;
}

static void code_amended_cells(SkSave *save) {
  SkSim *sim = save->sim;
  SkCells *cells = &sim->cells;
  for (uint32_t i = 0; !save->codec.reading && i < sk_cell_count(cells); i++) {
    if (cells->marks[i] != save->baseline->cells.marks[i] && sk_code_flag(&save->codec, true))
      code_cell(save, i % (uint32_t)cells->columns, i / (uint32_t)cells->columns, cells->marks[i]);
  }
  while (sk_code_flag(&save->codec, false)) code_cell(save, 0, 0, 0);
  uint32_t walls = sk_code_u32(&save->codec, cells->walls, sim->physics.walls.last_group, "a wall's id");
  uint64_t hash = hash_grid(cells);
  if (sk_code_bits(&save->codec, hash) == hash && walls == cells->walls) return;
  /* The scene's grid has been edited, so the saved walls are not its own. */
  if (walls) sk_walls_remove_group(&sim->physics.walls, walls);
  sk_cells_rebuild_walls(sim);
}

static void code_route(SkSave *save, SkNamedRoute named) {
  SkScript *script = save->script;
  const SkRoute *route = named.route;
  named.name = sk_code_name(&save->codec, named.name, 0, "a route's name");
  size_t count = route ? route->count - (route->loop != SK_NO_LOOP) : 0;
  count = sk_code_count(&save->codec, count, SK_MAX_ROUTE_POINTS, "a route's length");
  size_t loop = (size_t)sk_code_uint(&save->codec, route ? route->loop + 1 : 0, count, "a route's loop") - 1;
  sk_code_require(&save->codec, count, "a route's length");
  script->points.count = 0;
  for (size_t i = 0; i < count; i++) {
    SkVec point =
        sk_code_vec(&save->codec, route ? route->points[i].at : sk_vec(0, 0), SK_MAX_COORDINATE, "a route's point");
    if (!SK_PUSH(script->memory, script->points, point)) sk_check_memory(save->L);
  }
  SkRoute *made = route ? NULL : sk_route_new(script->memory, script->points.items, count, loop);
  if (made) sk_route_name(save->sim, named.name, made);
}

static void code_routes(SkSave *save) {
  for (size_t i = 0; i < save->sim->routes.count && !save->codec.reading; i++) {
    SkNamedRoute named = save->sim->routes.items[i];
    const SkKeyed *built = sk_map_find(&save->baseline->routes, named.name);
    if ((!built || built->number != named.route->hash) && sk_code_flag(&save->codec, true)) code_route(save, named);
  }
  while (sk_code_flag(&save->codec, false)) code_route(save, (SkNamedRoute){0});
}

void sk_code_level(SkSave *save) {
  SkPhysics *physics = &save->sim->physics;
  if (sk_code_flag(&save->codec, !sk_same(physics->gravity, save->baseline->gravity))) {
    SkVec gravity = sk_code_vec(&save->codec, physics->gravity, SK_MAX_ACCELERATION, "gravity");
    if (save->codec.reading) sk_physics_set_gravity(physics, gravity);
  }
  sk_code_walls(save);
  if (save->codec.reading) save->script->baseline->cells.walls = save->sim->cells.walls;
  uint64_t change =
      sk_code_uint(&save->codec, save->codec.reading ? 0 : change_to_grid(save), GRID_REPLACED, "the grid");
  if (change == GRID_AMENDED) code_amended_cells(save);
  if (change == GRID_REPLACED) code_whole_grid(save);
  sk_code_markers(save);
  code_routes(save);
  sk_check_memory(save->L);
}
