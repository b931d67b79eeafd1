/* The host's calls that build a level. */
#include "world/world.h"

static bool require_points(skulk_world *world, const skulk_point *points, size_t count, size_t least, size_t most) {
  if (!points || count < least || count > most)
    return sk_fail(&world->error, SKULK_BAD_ARGUMENT, "there must be from %zu to %zu points", least, most);
  for (size_t i = 0; i < count; i++) {
    if (!sk_require_point(world, points[i].x, points[i].y)) return false;
  }
  return true;
}

static bool is_size(double size) { return size >= SK_MIN_SIZE && size <= SK_MAX_SIZE; }

static bool add_wall(skulk_world *world, const skulk_wall_options *options, skulk_wall *wall) {
  SkPhysics *physics = &world->stage->sim.physics;
  if (!sk_require_point(world, options->x, options->y) ||
      (options->blocks && !sk_require_name(world, options->blocks, "`blocks`")))
    return false;
  if (physics->walls.count >= SK_MAX_WALLS)
    return sk_fail(&world->error, SKULK_LIMIT, "too many walls: a world may have %d convex pieces", SK_MAX_WALLS);
  SkWallStyle style = {physics->walls.last_group + 1,
                       options->blocks ? sk_name(&world->stage->names, options->blocks) : 0,
                       !options->blocks && !options->transparent && !options->one_way, false, options->one_way};
  SkVec origin = {options->x, options->y};
  if (!sk_require_argument(world, options->points || !options->point_count, "a wall's `points` is null")) return false;
  if (options->points) {
    if (!require_points(world, options->points, options->point_count, 3, SK_MAX_OUTLINE)) return false;
    SkVec outline[SK_MAX_OUTLINE];
    for (size_t i = 0; i < options->point_count; i++) outline[i] = sk_add(origin, options->points[i]);
    if (!sk_require_argument(world, sk_wall_add_polygon(physics, style, outline, options->point_count),
                             "a wall's points must outline an area without crossing itself"))
      return false;
  } else {
    if (!sk_require_argument(world, is_size(options->w) && is_size(options->h),
                             "a wall's w and h must be from 0.01 to 1e8"))
      return false;
    sk_wall_add_box(physics, style, (SkBox){origin, sk_add(origin, sk_vec(options->w, options->h))});
  }
  sk_wall_group(physics);
  if (wall) *wall = style.group;
  return true;
}

skulk_status skulk_add_wall(skulk_world *world, const skulk_wall_options *given, skulk_wall *wall) {
  if (wall) *wall = 0;
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  skulk_wall_options options;
  return sk_leave(
      world,
      sk_read_options(&world->error, &options, sizeof options, given, "skulk_wall_options") &&
          sk_record_call(world, &(SkEntry){SK_CALL_ADD_WALL, .id = options.transparent + 2U * options.one_way,
                                           .name = options.blocks, .x = options.x, .y = options.y, .w = options.w,
                                           .h = options.h, .points = options.points, .count = options.point_count}) &&
          add_wall(world, &options, wall));
}

skulk_status skulk_remove_wall(skulk_world *world, skulk_wall wall) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_REMOVE_WALL, .id = wall});
  if (status) return status;
  bool removed = wall <= UINT32_MAX && sk_sim_remove_wall(&world->stage->sim, (uint32_t)wall);
  return sk_leave(
      world, removed || sk_fail(&world->error, SKULK_NOT_FOUND, "there is no wall %llu", (unsigned long long)wall));
}

skulk_status skulk_set_grid(skulk_world *world, double cell, const char *const *rows, size_t row_count) {
  skulk_status status =
      sk_enter_call(world, &(SkEntry){SK_CALL_SET_GRID, .x = cell, .strings = rows, .count = row_count});
  if (status) return status;
  bool whole = rows != NULL;
  for (size_t i = 0; whole && i < row_count; i++) whole = rows[i] != NULL;
  return sk_leave(world,
                  sk_require_argument(world, whole, "`rows`, or one of them, is null") &&
                      sk_cells_set(&world->stage->sim, sk_vec(0, 0), cell, rows, row_count, true, &world->error));
}

skulk_status skulk_add_marker(skulk_world *world, const char *tag, double x, double y, const skulk_value *fields) {
  skulk_status status =
      sk_enter_call(world, &(SkEntry){SK_CALL_ADD_MARKER, .name = tag, .x = x, .y = y, .value = fields});
  if (status) return status;
  SkSim *sim = &world->stage->sim;
  bool valid = sk_require_name(world, tag, "the tag") && sk_require_point(world, x, y) &&
               sk_require_argument(world, !fields || fields->type == SKULK_TABLE || fields->type == SKULK_NIL,
                                   "a marker's fields must be a table") &&
               sk_pack_argument(world, fields) &&
               (sim->markers.count < SK_MAX_MARKERS ||
                sk_fail(&world->error, SKULK_LIMIT, "too many markers: a world may have %d", SK_MAX_MARKERS));
  if (valid)
    sk_marker_add(sim, sk_name(&world->stage->names, tag), sk_vec(x, y), world->packed.items, world->packed.count);
  return sk_leave(world, valid);
}

skulk_status skulk_add_route(skulk_world *world, const char *name, const skulk_point *points, size_t count) {
  skulk_status status =
      sk_enter_call(world, &(SkEntry){SK_CALL_ADD_ROUTE, .name = name, .points = points, .count = count});
  if (status) return status;
  bool valid =
      sk_require_name(world, name, "the route's name") && require_points(world, points, count, 1, SK_MAX_ROUTE_POINTS);
  SkRoute *route = valid ? sk_route_new(world->stage->sim.memory, points, count, SK_NO_LOOP) : NULL;
  if (route) sk_route_name(&world->stage->sim, sk_name(&world->stage->names, name), route);
  return sk_leave(world, valid);
}

skulk_status skulk_set_gravity(skulk_world *world, double x, double y) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_SET_GRAVITY, .x = x, .y = y});
  if (status) return status;
  bool valid = sk_require_argument(world, sk_within(x, SK_MAX_ACCELERATION) && sk_within(y, SK_MAX_ACCELERATION),
                                   "gravity must be from -1e8 to 1e8 on each axis");
  if (valid) sk_physics_set_gravity(&world->stage->sim.physics, sk_vec(x, y));
  return sk_leave(world, valid);
}

skulk_point skulk_gravity(const skulk_world *world) { return world ? world->stage->sim.physics.gravity : sk_vec(0, 0); }
