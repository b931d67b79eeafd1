/* Methods that make, find, read and move actors. */
#include "host.h"

static int spawn(lua_State *L, SkLuaHost *host) {
  static const char *const keys[] = {"x", "y", "name", "params", "tags", "host", NULL};
  const char *type = sk_host_string(L, 2, "type");
  sk_host_options(L, 3, keys);
  skulk_spawn_options options = {.size = sizeof options};
  options.x = sk_host_number_field(L, 3, "x");
  options.y = sk_host_number_field(L, 3, "y");
  options.name = sk_host_string_field(L, 3, "name");
  options.host = sk_host_boolean_field(L, 3, "host");
  options.tags = sk_host_strings(L, sk_host_field(L, 3, "tags"), "tags", &options.tag_count);
  skulk_value params = sk_host_value(L, sk_host_field(L, 3, "params"), "params");
  if (params.type != SKULK_NIL) options.params = &params;
  skulk_actor actor = 0;
  skulk_status status = skulk_spawn(host->world, type, &options, &actor);
  return sk_host_id_result(L, host, status, actor);
}

static int despawn(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_despawn(host->world, sk_host_actor(L, 2)));
}

static int alive(lua_State *L, SkLuaHost *host) {
  lua_pushboolean(L, !lua_isnil(L, 2) && skulk_alive(host->world, sk_host_actor(L, 2)));
  return 1;
}

static int find(lua_State *L, SkLuaHost *host) {
  sk_host_push_id(L, skulk_find(host->world, sk_host_string(L, 2, "name")));
  return 1;
}

static int get_pose(lua_State *L, SkLuaHost *host) {
  skulk_pose pose;
  skulk_status status = skulk_get_pose(host->world, sk_host_actor(L, 2), &pose);
  if (status != SKULK_OK) return sk_host_result(L, host, status);
  sk_host_push_pose(L, host->world, &pose);
  return 1;
}

static int push_ids(lua_State *L, const skulk_actor *found, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    sk_host_push_id(L, found[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int push_hit(lua_State *L, const skulk_hit *hit) {
  if (!hit) {
    lua_pushnil(L);
    return 1;
  }
  lua_newtable(L);
  sk_host_set_id(L, "actor", hit->actor);
  sk_host_set_number(L, "x", hit->x);
  sk_host_set_number(L, "y", hit->y);
  sk_host_set_number(L, "nx", hit->nx);
  sk_host_set_number(L, "ny", hit->ny);
  sk_host_set_number(L, "distance", hit->distance);
  return 1;
}

static int near(lua_State *L, SkLuaHost *host) {
  double x = sk_host_number(L, 2, "x"), y = sk_host_number(L, 3, "y"), radius = sk_host_number(L, 4, "radius");
  size_t count = 0;
  const skulk_actor *found = skulk_near(host->world, x, y, radius, sk_host_optional_string(L, 5, "tag"), &count);
  return push_ids(L, found, count);
}

static int raycast(lua_State *L, SkLuaHost *host) {
  double x1 = sk_host_number(L, 2, "x1"), y1 = sk_host_number(L, 3, "y1");
  double x2 = sk_host_number(L, 4, "x2"), y2 = sk_host_number(L, 5, "y2");
  skulk_hit hit;
  return push_hit(L,
                  skulk_raycast(host->world, x1, y1, x2, y2, sk_host_optional_string(L, 6, "tag"), &hit) ? &hit : NULL);
}

static skulk_actor actor_field(lua_State *L, int table, const char *key) {
  int field = sk_host_field(L, table, key);
  return lua_isnil(L, field) ? 0 : sk_host_actor(L, field);
}

static skulk_probe read_probe(lua_State *L, int table) {
  static const char *const keys[] = {"radius", "w", "h", "points", "angle", "body", "tag", "stops", NULL};
  sk_host_options(L, table, keys);
  skulk_probe probe = {.size = sizeof probe};
  probe.radius = sk_host_number_field(L, table, "radius");
  probe.w = sk_host_number_field(L, table, "w");
  probe.h = sk_host_number_field(L, table, "h");
  probe.points = sk_host_points(L, sk_host_field(L, table, "points"), "points", &probe.point_count);
  probe.angle = sk_host_number_field(L, table, "angle");
  probe.body = actor_field(L, table, "body");
  probe.tag = sk_host_string_field(L, table, "tag");
  probe.stops = actor_field(L, table, "stops");
  return probe;
}

static int shapecast(lua_State *L, SkLuaHost *host) {
  double x1 = sk_host_number(L, 3, "x1"), y1 = sk_host_number(L, 4, "y1");
  double x2 = sk_host_number(L, 5, "x2"), y2 = sk_host_number(L, 6, "y2");
  skulk_probe probe = read_probe(L, 2);
  skulk_hit hit;
  return push_hit(L, skulk_shapecast(host->world, &probe, x1, y1, x2, y2, &hit) ? &hit : NULL);
}

static int overlapping(lua_State *L, SkLuaHost *host) {
  double x = sk_host_number(L, 3, "x"), y = sk_host_number(L, 4, "y");
  skulk_probe probe = read_probe(L, 2);
  size_t count = 0;
  const skulk_actor *found = skulk_overlapping(host->world, &probe, x, y, &count);
  return push_ids(L, found, count);
}

static int nearest_free(lua_State *L, SkLuaHost *host) {
  double x = sk_host_number(L, 3, "x"), y = sk_host_number(L, 4, "y"), within = sk_host_number(L, 5, "within");
  skulk_probe probe = read_probe(L, 2);
  skulk_point place;
  if (!skulk_nearest_free(host->world, &probe, x, y, within, &place)) {
    lua_pushnil(L);
    return 1;
  }
  lua_pushnumber(L, place.x);
  lua_pushnumber(L, place.y);
  return 2;
}

static int command(lua_State *L, SkLuaHost *host, skulk_status (*give)(skulk_world *, skulk_actor, double, double)) {
  skulk_actor actor = sk_host_actor(L, 2);
  double x = sk_host_number(L, 3, "x"), y = sk_host_number(L, 4, "y");
  return sk_host_result(L, host, give(host->world, actor, x, y));
}

static int move(lua_State *L, SkLuaHost *host) { return command(L, host, skulk_move); }
static int teleport(lua_State *L, SkLuaHost *host) { return command(L, host, skulk_teleport); }
static int set_velocity(lua_State *L, SkLuaHost *host) { return command(L, host, skulk_set_velocity); }
static int impulse(lua_State *L, SkLuaHost *host) { return command(L, host, skulk_impulse); }

static int impulse_at(lua_State *L, SkLuaHost *host) {
  skulk_actor actor = sk_host_actor(L, 2);
  double x = sk_host_number(L, 3, "x"), y = sk_host_number(L, 4, "y");
  double at_x = sk_host_number(L, 5, "at_x"), at_y = sk_host_number(L, 6, "at_y");
  return sk_host_result(L, host, skulk_impulse_at(host->world, actor, x, y, at_x, at_y));
}

static int set_angular_velocity(lua_State *L, SkLuaHost *host) {
  skulk_actor actor = sk_host_actor(L, 2);
  return sk_host_result(L, host, skulk_set_angular_velocity(host->world, actor, sk_host_number(L, 3, "rate")));
}

static int face(lua_State *L, SkLuaHost *host) {
  skulk_actor actor = sk_host_actor(L, 2);
  return sk_host_result(L, host, skulk_face(host->world, actor, sk_host_number(L, 3, "angle")));
}

static int get_mem(lua_State *L, SkLuaHost *host) {
  skulk_actor actor = sk_host_actor(L, 2);
  skulk_value value = {.type = SKULK_NIL};
  skulk_status status = skulk_get_mem(host->world, actor, sk_host_optional_string(L, 3, "key"), &value);
  return sk_host_value_result(L, host, status, &value);
}

static int set_mem(lua_State *L, SkLuaHost *host) {
  skulk_actor actor = sk_host_actor(L, 2);
  const char *key = sk_host_string(L, 3, "key");
  skulk_value value = sk_host_value(L, 4, "value");
  return sk_host_result(L, host, skulk_set_mem(host->world, actor, key, &value));
}

static int set_value(lua_State *L, SkLuaHost *host) {
  skulk_actor actor = sk_host_actor(L, 2);
  lua_settop(L, 4);
  skulk_value path = sk_host_value(L, 3, "path"), value = sk_host_value(L, 4, "value");
  return sk_host_result(L, host, skulk_set_value(host->world, actor, &path, &value));
}

static int world_shown(lua_State *L, SkLuaHost *host) {
  sk_host_push_value(L, skulk_world_shown(host->world));
  return 1;
}

const SkHostMethod sk_host_actor_methods[] = {{"spawn", spawn},
                                              {"despawn", despawn},
                                              {"alive", alive},
                                              {"find", find},
                                              {"get_pose", get_pose},
                                              {"near", near},
                                              {"raycast", raycast},
                                              {"shapecast", shapecast},
                                              {"overlapping", overlapping},
                                              {"nearest_free", nearest_free},
                                              {"move", move},
                                              {"teleport", teleport},
                                              {"set_velocity", set_velocity},
                                              {"impulse", impulse},
                                              {"impulse_at", impulse_at},
                                              {"face", face},
                                              {"set_angular_velocity", set_angular_velocity},
                                              {"get_mem", get_mem},
                                              {"set_mem", set_mem},
                                              {"set_value", set_value},
                                              {"world_shown", world_shown},
                                              {NULL, NULL}};
