/* Methods for scripts, time and the level. */
#include "host.h"

static int last_error(lua_State *L, SkLuaHost *host) {
  lua_pushstring(L, skulk_error(host->world));
  return 1;
}

static int add_path(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_add_path(host->world, sk_host_string(L, 2, "folder")));
}

static int load_scene(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_load_scene(host->world, sk_host_string(L, 2, "path")));
}

static int check(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_check(host->world, sk_host_string(L, 2, "path")));
}

static int watch(lua_State *L, SkLuaHost *host) { return sk_host_result(L, host, skulk_watch(host->world)); }

static int reload(lua_State *L, SkLuaHost *host) { return sk_host_result(L, host, skulk_reload(host->world)); }

static int set_source(lua_State *L, SkLuaHost *host) {
  const char *path = sk_host_string(L, 2, "path");
  if (!lua_isnil(L, 3) && lua_type(L, 3) != LUA_TSTRING) return sk_host_wrong(L, 3, "text", "a string or nil");
  size_t size = 0;
  const char *text = lua_tolstring(L, 3, &size);
  return sk_host_result(L, host, skulk_set_source(host->world, path, text, size));
}

static int step(lua_State *L, SkLuaHost *host) { return sk_host_result(L, host, skulk_step(host->world)); }

static int advance(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_advance(host->world, sk_host_number(L, 2, "seconds")));
}

static int fraction(lua_State *L, SkLuaHost *host) {
  lua_pushnumber(L, skulk_fraction(host->world));
  return 1;
}

static int tick(lua_State *L, SkLuaHost *host) {
  lua_pushinteger(L, skulk_tick(host->world));
  return 1;
}

static int dt(lua_State *L, SkLuaHost *host) {
  lua_pushnumber(L, skulk_dt(host->world));
  return 1;
}

static int hash(lua_State *L, SkLuaHost *host) {
  sk_host_push_bits(L, (lua_Integer)skulk_hash(host->world));
  return 1;
}

static int add_wall(lua_State *L, SkLuaHost *host) {
  static const char *const keys[] = {"x", "y", "w", "h", "points", "blocks", "transparent", "one_way", NULL};
  sk_host_options(L, 2, keys);
  skulk_wall_options options = {.size = sizeof options};
  options.x = sk_host_number_field(L, 2, "x");
  options.y = sk_host_number_field(L, 2, "y");
  options.w = sk_host_number_field(L, 2, "w");
  options.h = sk_host_number_field(L, 2, "h");
  options.points = sk_host_points(L, sk_host_field(L, 2, "points"), "points", &options.point_count);
  options.blocks = sk_host_string_field(L, 2, "blocks");
  options.transparent = sk_host_boolean_field(L, 2, "transparent");
  options.one_way = sk_host_boolean_field(L, 2, "one_way");
  skulk_wall wall = 0;
  skulk_status status = skulk_add_wall(host->world, &options, &wall);
  return sk_host_id_result(L, host, status, wall);
}

static int remove_wall(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_remove_wall(host->world, (skulk_wall)sk_host_integer(L, 2, "wall")));
}

static int set_grid(lua_State *L, SkLuaHost *host) {
  double cell = sk_host_number(L, 2, "cell");
  size_t count = 0;
  const char *const *rows = sk_host_strings(L, 3, "rows", &count);
  return sk_host_result(L, host, skulk_set_grid(host->world, cell, rows, count));
}

static int add_marker(lua_State *L, SkLuaHost *host) {
  const char *tag = sk_host_string(L, 2, "tag");
  double x = sk_host_number(L, 3, "x"), y = sk_host_number(L, 4, "y");
  skulk_value fields = sk_host_value(L, 5, "fields");
  return sk_host_result(L, host, skulk_add_marker(host->world, tag, x, y, lua_isnil(L, 5) ? NULL : &fields));
}

static int add_route(lua_State *L, SkLuaHost *host) {
  const char *name = sk_host_string(L, 2, "name");
  size_t count = 0;
  const skulk_point *points = sk_host_points(L, 3, "points", &count);
  return sk_host_result(L, host, skulk_add_route(host->world, name, points, count));
}

static int gravity(lua_State *L, SkLuaHost *host) {
  skulk_point pull = skulk_gravity(host->world);
  lua_pushnumber(L, pull.x);
  lua_pushnumber(L, pull.y);
  return 2;
}

static int set_gravity(lua_State *L, SkLuaHost *host) {
  double x = sk_host_number(L, 2, "x"), y = sk_host_number(L, 3, "y");
  return sk_host_result(L, host, skulk_set_gravity(host->world, x, y));
}

const SkHostMethod sk_host_world_methods[] = {{"error", last_error},
                                              {"add_path", add_path},
                                              {"load_scene", load_scene},
                                              {"check", check},
                                              {"watch", watch},
                                              {"reload", reload},
                                              {"set_source", set_source},
                                              {"step", step},
                                              {"advance", advance},
                                              {"fraction", fraction},
                                              {"tick", tick},
                                              {"dt", dt},
                                              {"hash", hash},
                                              {"add_wall", add_wall},
                                              {"remove_wall", remove_wall},
                                              {"set_grid", set_grid},
                                              {"add_marker", add_marker},
                                              {"add_route", add_route},
                                              {"gravity", gravity},
                                              {"set_gravity", set_gravity},
                                              {NULL, NULL}};
