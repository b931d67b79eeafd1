#include "script/values/forms.h"

#include "vm/stack.h"

typedef struct FormReading {
  lua_State *L;
  const char *what;
  SkRig *draft;
  bool of_sensor; /* which keeps an outline whole, where a body has it cut up */
} FormReading;

SkRig *sk_check_draft(lua_State *L) {
  SkRig *draft = sk_rig_draft(&sk_script_of(L)->sim->physics);
  if (!draft) sk_raise(L, "out of memory");
  return draft;
}

static uint32_t room_left(const FormReading *reading) {
  const SkRig *draft = reading->draft;
  return (reading->of_sensor ? draft->part_count + SK_MAX_SENSOR_PARTS : SK_MAX_BODY_PARTS) - draft->all_parts;
}

static SkPart *claim_parts(const FormReading *reading, size_t count) {
  if (count > room_left(reading) && reading->of_sensor)
    sk_raise(reading->L, "the 'shapes' of an actor's sensors may be %d in all", SK_MAX_SENSOR_PARTS);
  if (count > room_left(reading))
    sk_raise(reading->L, "%s may have %d convex pieces at most; a concave outline takes several", reading->what,
             SK_MAX_BODY_PARTS);
  SkPart *first = sk_draft_parts(reading->draft) + reading->draft->all_parts;
  reading->draft->all_parts += (uint32_t)count;
  return first;
}

static SkPart *add_part(const FormReading *reading) { return memset(claim_parts(reading, 1), 0, sizeof(SkPart)); }

static void add_outline(const FormReading *reading, const SkVec *points, size_t count) {
  SkRig *draft = reading->draft;
  if (draft->corner_count + count > SK_MAX_OUTLINE)
    sk_raise(reading->L, "the outlines of an actor's sensors may have %d points in all", SK_MAX_OUTLINE);
  SkPart *part = add_part(reading);
  part->first_corner = draft->corner_count;
  part->corner_count = (uint32_t)count;
  memcpy(sk_draft_corners(draft) + draft->corner_count, points, count * sizeof *points);
  draft->corner_count += part->corner_count;
}

/* Fills `shape` if it is convex, and otherwise adds parts and gives false. */
static bool read_points(const FormReading *reading, int table, SkShape *shape) {
  lua_State *L = reading->L;
  const SkScript *script = sk_script_of(L);
  sk_push_field(L, table, "points");
  sk_check_points(L, -1, "'points'", 3, reading->of_sensor ? SK_MAX_OUTLINE : SK_MAX_BODY_POINTS);
  lua_pop(L, 1);
  const SkVec *points = script->scratch.points.items;
  size_t count = script->scratch.points.count;
  sk_sandbox_charge(L, (int64_t)(count * count / 8));
  SkPart *parts = sk_draft_parts(reading->draft) + reading->draft->all_parts;
  size_t pieces = sk_parts_of_outline(points, count, parts, reading->of_sensor ? 0 : room_left(reading));
  if (pieces <= 1) {
    if (count > SK_FEW_POINTS) sk_stack_need(L, SK_STACK_OUTLINE);
    if (!sk_shape_hull(shape, points, count)) sk_raise(L, "'points' must enclose an area, and these lie on a line");
  } else if (reading->of_sensor) {
    add_outline(reading, points, count);
  } else {
    claim_parts(reading, pieces);
  }
  return pieces <= 1;
}

static int count_kinds(lua_State *L, int table) {
  return sk_has_field(L, table, "radius") + (sk_has_field(L, table, "w") || sk_has_field(L, table, "h")) +
         sk_has_field(L, table, "points") + sk_has_field(L, table, "shapes");
}

/* As read_points(). */
static bool read_shape(const FormReading *reading, int table, SkShape *shape) {
  lua_State *L = reading->L;
  if (sk_has_field(L, table, "points")) return read_points(reading, table, shape);
  if (sk_has_field(L, table, "radius")) {
    sk_shape_circle(shape, sk_number_field(L, table, "radius", SK_MIN_SIZE, SK_MAX_SIZE, NAN));
  } else {
    double width = sk_number_field(L, table, "w", SK_MIN_SIZE, SK_MAX_SIZE, NAN);
    sk_shape_box(shape, width, sk_number_field(L, table, "h", SK_MIN_SIZE, SK_MAX_SIZE, NAN));
  }
  return true;
}

static void read_one_of_several(const FormReading *reading, int table) {
  static const char *const keys[] = {"radius", "w", "h", "points", "offset", NULL};
  lua_State *L = reading->L;
  sk_sandbox_charge(L, SK_COST_TASK);
  sk_check_keys(L, table, "each of 'shapes'", keys);
  if (count_kinds(L, table) != 1) sk_raise(L, "each of 'shapes' needs one shape: radius, or w and h, or points");
  SkPart *parts = sk_draft_parts(reading->draft);
  uint32_t first = reading->draft->all_parts;
  SkShape shape;
  if (read_shape(reading, table, &shape)) sk_part_of_shape(add_part(reading), &shape);
  if (sk_push_field(L, table, "offset") == LUA_TNIL) return;
  SkVec offset = sk_check_pair(L, -1, "'offset'");
  for (uint32_t i = first; i < reading->draft->all_parts; i++) {
    parts[i].at = sk_add(parts[i].at, offset);
    if (!sk_in_world(parts[i].at)) sk_raise(L, "'offset' puts a shape more than %g away", SK_MAX_COORDINATE);
  }
}

static bool is_place_in_list(lua_State *L, int key, const void *count) {
  return lua_isinteger(L, key) && lua_tointeger(L, key) >= 1 && lua_tointeger(L, key) <= *(const lua_Integer *)count;
}

static void read_several(const FormReading *reading, int table) {
  lua_State *L = reading->L;
  lua_Integer count = sk_push_field(L, table, "shapes") == LUA_TTABLE ? (lua_Integer)lua_rawlen(L, -1) : 0;
  int list = lua_gettop(L);
  for (lua_Integer i = 1; i <= count; i++, lua_settop(L, list)) {
    lua_rawgeti(L, list, i);
    read_one_of_several(reading, list + 1);
  }
  if (!count || sk_push_first_misfit(L, list, is_place_in_list, &count))
    sk_raise(
        L, "'shapes' must be a list of one or more, such as { { radius = 8 }, { w = 20, h = 4, offset = { 10, 0 } } }");
  lua_pop(L, 1);
}

/* Gives how many parts it has added. */
static uint32_t read_form(const FormReading *reading, int table, SkShape *shape) {
  uint32_t first = reading->draft->all_parts;
  if (count_kinds(reading->L, table) != 1)
    sk_raise(reading->L, "%s needs one shape: radius, or w and h, or points, or a list of shapes", reading->what);
  if (sk_has_field(reading->L, table, "shapes")) {
    read_several(reading, table);
  } else {
    read_shape(reading, table, shape);
  }
  return reading->draft->all_parts - first;
}

void sk_read_body_form(lua_State *L, int table, const char *what, SkRig *draft) {
  SK_ASSERT(!draft->all_parts);
  draft->part_count = read_form(&(FormReading){L, what, draft, false}, table, &draft->shape);
}

void sk_read_sensor_form(lua_State *L, int table, const char *what, SkRig *draft, SkSensor *sensor) {
  sensor->part_count = read_form(&(FormReading){L, what, draft, true}, table, &sensor->shape);
  sensor->first_part = sensor->part_count ? draft->all_parts - sensor->part_count : 0;
}
