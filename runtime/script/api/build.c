/* The world's methods for making things. */
#include "script/api/api.h"
#include "script/values/data.h"

static SkScript *check_builder(lua_State *L) {
  SkScript *script = sk_check_world(L);
  sk_check_may_build(L);
  return script;
}

static SkVec corner_field(lua_State *L, int table, double otherwise) {
  double x = sk_number_field(L, table, "x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, otherwise);
  return sk_vec(x, sk_number_field(L, table, "y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE, otherwise));
}

static SkBox box_fields(lua_State *L, int table) {
  SkVec corner = corner_field(L, table, 0);
  double width = sk_number_field(L, table, "w", SK_MIN_SIZE, SK_MAX_SIZE, NAN);
  return (SkBox){corner, sk_add(corner, sk_vec(width, sk_number_field(L, table, "h", SK_MIN_SIZE, SK_MAX_SIZE, NAN)))};
}

static int spawn(lua_State *L) {
  check_builder(L);
  lua_settop(L, 3);
  sk_agent_spawn(L, sk_check_text(L, 2, "the type"), 3);
  return 1;
}

static int define(lua_State *L) {
  SkScript *script = sk_check_world(L);
  const char *type = sk_check_text(L, 2, "the type's name");
  sk_check_type(L, 3, LUA_TTABLE, "the definition");
  SkModule *module = script->turn.module  ? script->turn.module
                     : script->turn.agent ? script->turn.agent->behaviour->module
                                          : &script->code.scene;
  sk_behaviour_define(L, type, 3, module, false);
  return 0;
}

static int gravity(lua_State *L) {
  if (lua_gettop(L) <= 1) return sk_push_vec(L, sk_check_world(L)->sim->physics.gravity);
  SkScript *script = check_builder(L);
  double x = sk_check_number(L, 2, "x", -SK_MAX_ACCELERATION, SK_MAX_ACCELERATION);
  double y = sk_check_number(L, 3, "y", -SK_MAX_ACCELERATION, SK_MAX_ACCELERATION);
  sk_sandbox_charge(L, (int64_t)script->sim->living * 4);
  sk_physics_set_gravity(&script->sim->physics, sk_vec(x, y));
  return 0;
}

static void add_polygon(lua_State *L, SkScript *script, SkWallStyle style) {
  SkVec origin = corner_field(L, 2, 0);
  sk_check_points(L, -1, "'points'", 3, SK_MAX_OUTLINE);
  sk_sandbox_charge(L, (int64_t)(script->scratch.points.count * (script->scratch.points.count + SK_COST_WALL)));
  SK_EACH (SkVec, point, script->scratch.points) *point = sk_add(*point, origin);
  if (!sk_wall_add_polygon(&script->sim->physics, style, script->scratch.points.items, script->scratch.points.count)) {
    sk_raise(L, "wall: 'points' must outline an area without crossing itself");
  }
}

static int wall(lua_State *L) {
  SkScript *script = check_builder(L);
  SkPhysics *physics = &script->sim->physics;
  sk_check_keys(
      L, 2, "a wall",
      (const char *const[]){"x", "y", "w", "h", "points", "radius", "blocks", "transparent", "one_way", NULL});
  sk_sandbox_charge(L, SK_COST_WALL);
  if (physics->walls.count >= SK_MAX_WALLS)
    sk_raise(L, "too many walls: a world may have %d convex pieces", SK_MAX_WALLS);
  SkWallStyle style = {.blocks = sk_name_field(L, 2, "blocks")};
  style.one_way = sk_boolean_field(L, 2, "one_way", false);
  style.hides = !sk_boolean_field(L, 2, "transparent", style.blocks || style.one_way);
  style.group = sk_wall_group(physics);
  uint64_t before = physics->work;
  if (sk_push_field(L, 2, "points") != LUA_TNIL) {
    add_polygon(L, script, style);
  } else if (sk_push_field(L, 2, "radius") != LUA_TNIL) {
    SkShape circle;
    sk_shape_circle(&circle, sk_number_field(L, 2, "radius", SK_MIN_SIZE, SK_MAX_SIZE, NAN));
    sk_wall_add_shape(physics, style, corner_field(L, 2, 0), &circle);
  } else {
    sk_wall_add_box(physics, style, box_fields(L, 2));
  }
  sk_charge_physics(L, before);
  lua_pushinteger(L, style.group);
  return 1;
}

static uint32_t check_serial(lua_State *L, const char *what) {
  lua_Integer serial = sk_check_integer(L, 2, what);
  return serial > 0 && serial <= UINT32_MAX ? (uint32_t)serial : 0;
}

static int remove_wall(lua_State *L) {
  SkScript *script = check_builder(L);
  sk_sandbox_charge(L, SK_COST_WALL);
  lua_pushboolean(L, sk_sim_remove_wall(script->sim, check_serial(L, "the number that world:wall() gave")));
  return 1;
}

static void copy_field(lua_State *L, int from, const char *key) {
  sk_push_field(L, from, key);
  lua_setfield(L, -2, key);
}

static int zone(lua_State *L) {
  check_builder(L);
  sk_check_keys(L, 2, "a zone", (const char *const[]){"name", "x", "y", "w", "h", "tag", "tags", NULL});
  SkBox box = box_fields(L, 2);
  sk_name_field(L, 2, "tag");
  lua_createtable(L, 0, 5);
  sk_push_vec(L, sk_lerp(box.min, box.max, 0.5));
  lua_setfield(L, -3, "y");
  lua_setfield(L, -2, "x");
  copy_field(L, 2, "name");
  copy_field(L, 2, "tags");
  lua_createtable(L, 0, 3);
  copy_field(L, 2, "w");
  copy_field(L, 2, "h");
  copy_field(L, 2, "tag");
  lua_setfield(L, -2, "params");
  sk_agent_spawn(L, "skulk.zone", -1);
  return 1;
}

static int marker(lua_State *L) {
  SkScript *script = check_builder(L);
  sk_check_type(L, 2, LUA_TTABLE, "a marker");
  SkVec at = corner_field(L, 2, NAN);
  SkName tag = sk_name_field(L, 2, "tag");
  if (!tag) sk_raise(L, "marker: a marker needs a tag, as in world:marker { x = 0, y = 0, tag = \"route1\" }");
  if (script->sim->markers.count >= SK_MAX_MARKERS)
    sk_raise(L, "too many markers: a world may have %d", SK_MAX_MARKERS);
  sk_sandbox_charge(L, SK_COST_TASK);
  script->scratch.text.count = 0;
  sk_data_pack(L, 2, &script->scratch.text, SK_PACK_TREE, "a marker");
  lua_pushinteger(L, sk_marker_add(script->sim, tag, at, script->scratch.text.items, script->scratch.text.count));
  return 1;
}

static int remove_marker(lua_State *L) {
  SkScript *script = check_builder(L);
  sk_sandbox_charge(L, SK_COST_SMALL);
  lua_pushboolean(L, sk_marker_remove(script->sim, check_serial(L, "the number that world:marker() gave")));
  return 1;
}

static int push_route(lua_State *L, const SkRoute *route) {
  if (!route) {
    lua_pushnil(L);
    return 1;
  }
  size_t count = route->count - (route->loop != SK_NO_LOOP);
  sk_sandbox_charge(L, (int64_t)count * SK_COST_SMALL);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_createtable(L, 2, 0);
    sk_push_vec(L, route->points[i].at);
    lua_rawseti(L, -3, 2);
    lua_rawseti(L, -2, 1);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  if (route->loop == SK_NO_LOOP) return 1;
  lua_pushinteger(L, (lua_Integer)route->loop + 1);
  lua_setfield(L, -2, "loop");
  return 1;
}

static int route(lua_State *L) {
  SkScript *script = sk_check_world(L);
  const char *name = sk_check_text(L, 2, "the route's name");
  if (lua_isnoneornil(L, 3)) return push_route(L, sk_route_named(script->sim, sk_name_find(script->names, name)));
  sk_check_may_build(L);
  SkName known = sk_check_name(L, 2, "the route's name");
  sk_route_name(script->sim, known, sk_check_route(L, 3));
  return 0;
}

const luaL_Reg sk_world_build_methods[] = {{"spawn", spawn},
                                           {"define", define},
                                           {"gravity", gravity},
                                           {"wall", wall},
                                           {"remove_wall", remove_wall},
                                           {"zone", zone},
                                           {"marker", marker},
                                           {"remove_marker", remove_marker},
                                           {"route", route},
                                           {NULL, NULL}};
