/* The world's methods for its grid. Columns and rows count from 1, as the strings that drew it do. */
#include "script/api/api.h"

enum { MAX_ROWS = 1 << 16 };

static int grid(lua_State *L) {
  SkScript *script = sk_check_world(L);
  sk_check_may_build(L);
  sk_check_keys(L, 2, "a grid", (const char *const[]){"cell", "rows", "x", "y", NULL});
  double size = sk_number_field(L, 2, "cell", SK_MIN_SIZE, SK_MAX_SIZE, NAN);
  double x = sk_number_field(L, 2, "x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, 0);
  double y = sk_number_field(L, 2, "y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, 0);
  lua_settop(L, 2);
  if (sk_push_field(L, 2, "rows") != LUA_TTABLE)
    sk_raise(L, "grid: 'rows' must be a list of strings, one for each row, not %s", sk_push_description(L, 3));
  if (lua_rawlen(L, 3) > MAX_ROWS) sk_raise(L, "grid: a grid may have %d rows at most", MAX_ROWS);
  size_t count = (size_t)lua_rawlen(L, 3), widest = 0;
  const char **rows = lua_newuserdatauv(L, count * sizeof(uint64_t), 0); /* charged alike on 32 bits */
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    if (lua_rawgeti(L, 3, (lua_Integer)i + 1) != LUA_TSTRING)
      sk_raise(L, "grid: row %zu must be a string, not %s", i + 1, sk_push_description(L, 5));
    size_t length;
    rows[i] = lua_tolstring(L, 5, &length);
    if (length > widest) widest = length;
  }
  /* Measuring is paid for first, so that a grid that is too large is refused as that, and not for the budget. */
  int64_t bytes = (int64_t)(count * widest), measuring = bytes > SK_MAX_CELLS ? SK_MAX_CELLS / 2 : bytes / 2;
  sk_sandbox_charge(L, (int64_t)SK_COST_WALL * 2 + measuring);
  SkError error;
  if (!sk_cells_measure(rows, count, &error)) sk_raise_error(L, &error);
  sk_sandbox_charge(L, bytes * 8 - measuring);
  if (!sk_cells_set(script->sim, sk_vec(x, y), size, rows, count, true, &error)) sk_raise_error(L, &error);
  return 0;
}

static SkCells *check_cells(lua_State *L) {
  SkCells *cells = &sk_check_world(L)->sim->cells;
  if (cells->size == 0)
    sk_raise(L, "this world has no grid; make one in the scene with world:grid { cell = 16, rows = { ... } }");
  return cells;
}

static int64_t check_index(lua_State *L, int index, const char *what) {
  sk_check_number(L, index, what, -SK_MAX_IMPULSE, SK_MAX_IMPULSE);
  return sk_check_integer(L, index, what) - 1;
}

static const uint32_t *check_cell(lua_State *L) {
  const SkCells *cells = check_cells(L);
  int64_t column = check_index(L, 2, "the column");
  return sk_cell(cells, column, check_index(L, 3, "the row"));
}

static int grid_size(lua_State *L) {
  const SkCells *cells = &sk_check_world(L)->sim->cells;
  if (cells->size == 0) return 0;
  lua_pushinteger(L, cells->columns);
  lua_pushinteger(L, cells->rows);
  lua_pushnumber(L, cells->size);
  return 3;
}

static int cell_at(lua_State *L) {
  const SkCells *cells = check_cells(L);
  SkVec offset = sk_sub(sk_check_point(L, 2), cells->origin);
  lua_pushinteger(L, (lua_Integer)floor(offset.x / cells->size) + 1);
  lua_pushinteger(L, (lua_Integer)floor(offset.y / cells->size) + 1);
  return 2;
}

static int cell_position(lua_State *L) {
  const SkCells *cells = check_cells(L);
  double column = (double)check_index(L, 2, "the column"), row = (double)check_index(L, 3, "the row");
  return sk_push_vec(L, sk_add(cells->origin, sk_scale(sk_vec(column + 0.5, row + 0.5), cells->size)));
}

static int cell(lua_State *L) {
  const uint32_t *mark = check_cell(L);
  if (mark) {
    lua_pushfstring(L, "%U", (long)*mark);
  } else {
    lua_pushnil(L);
  }
  return 1;
}

static int is_wall(lua_State *L) {
  const uint32_t *mark = check_cell(L);
  lua_pushboolean(L, !mark || *mark == '#');
  return 1;
}

static int set_cell(lua_State *L) {
  const uint32_t *mark = check_cell(L);
  SkSim *sim = sk_script_of(L)->sim;
  sk_check_may_build(L);
  const char *text = sk_check_text(L, 4, "the cell's character");
  if (!mark)
    sk_raise(L, "set_cell: that cell is outside the grid, which is %d by %d", sim->cells.columns, sim->cells.rows);
  if (sk_cells_decode(text, NULL) != 1)
    sk_raise(L, "set_cell: a cell holds one character, and \"%s\" is not one", text);
  bool walls_change = (*mark == '#') != (text[0] == '#');
  if (walls_change && sim->physics.walls.count >= SK_MAX_WALLS)
    sk_raise(L, "too many walls: a world may have %d convex pieces", SK_MAX_WALLS);
  if (walls_change) sk_sandbox_charge(L, (int64_t)SK_COST_WALL * 4);
  uint32_t character;
  sk_cells_decode(text, &character);
  sk_cell_mark(&sim->cells, mark, character);
  int index = (int)(mark - sim->cells.marks);
  if (walls_change) sk_cell_changed(sim, index % sim->cells.columns, index / sim->cells.columns);
  return 0;
}

const luaL_Reg sk_world_grid_methods[] = {
    {"grid", grid}, {"grid_size", grid_size}, {"cell_at", cell_at},   {"cell_position", cell_position},
    {"cell", cell}, {"is_wall", is_wall},     {"set_cell", set_cell}, {NULL, NULL}};
