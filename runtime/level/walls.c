/* Objects and tiles into walls, with rectangles merged into long ones. */
#include <stdlib.h>

#include "level/planner.h"

/* Tiled saves about six digits, so edges that were snapped together can differ by this much. */
#define HAIR 1e-3

static bool near(double a, double b) { return fabs(a - b) <= HAIR; }

static int compare_styles(const SkPlannedWall *a, const SkPlannedWall *b) {
  if (a->transparent != b->transparent) return a->transparent ? 1 : -1;
  if (a->one_way != b->one_way) return a->one_way ? 1 : -1;
  return strcmp(a->blocks ? a->blocks : "", b->blocks ? b->blocks : "");
}

static bool is_mergeable(const SkPlannedWall *wall) {
  return wall->kind == SK_WALL_BOX && wall->object == SK_NO_OBJECT;
}

/* Widens `wall` over `next` if the two make one rectangle side by side. */
static bool absorb(SkPlannedWall *wall, const SkPlannedWall *next) {
  if (!is_mergeable(wall) || !is_mergeable(next) || compare_styles(wall, next) != 0) return false;
  if (!near(wall->box.min.y, next->box.min.y) || !near(wall->box.max.y, next->box.max.y)) return false;
  if (next->box.min.x > wall->box.max.x + HAIR || next->box.max.x < wall->box.min.x - HAIR) return false;
  wall->box = sk_box_union(wall->box, next->box);
  return true;
}

static void add_wall(SkPlanner *planner, const SkMapObject *object, SkPlannedWall wall) {
  SkPlan *plan = planner->plan;
  if (!sk_in_world(wall.box.min) || !sk_in_world(wall.box.max)) {
    sk_planner_fail(planner, object, "it reaches more than %g pixels from the origin", SK_MAX_COORDINATE);
  } else if (!sk_planner_check_name(planner, object, wall.blocks) ||
             (plan->walls.count && absorb(&plan->walls.items[plan->walls.count - 1], &wall))) {
    return;
  } else if (plan->walls.count == SK_LEVEL_MAX_WALLS) {
    sk_planner_fail(planner, object, "a map may have at most %d walls", SK_LEVEL_MAX_WALLS);
  } else {
    SK_PUSH(planner->memory, plan->walls, wall);
  }
}

static bool is_upright_rectangle(const SkVec *points, size_t count, SkBox bounds) {
  unsigned corners = 0;
  for (size_t i = 0; count == 4 && i < count; i++) {
    SkVec point = points[i], next = points[(i + 1) % count];
    bool left = near(point.x, bounds.min.x), top = near(point.y, bounds.min.y);
    bool at_corner = (left || near(point.x, bounds.max.x)) && (top || near(point.y, bounds.max.y));
    if (at_corner && (near(point.x, next.x) || near(point.y, next.y))) corners |= 1U << (left + 2 * top);
  }
  return corners == 0xf;
}

static bool is_circle(const SkMapObject *shape, SkPlacement placement) {
  bool round = shape->figure == SK_FIGURE_ELLIPSE || shape->figure == SK_FIGURE_CAPSULE;
  SkVec across = sk_scale(placement.x, shape->size.x), down = sk_scale(placement.y, shape->size.y);
  return round && near(sk_length(across), sk_length(down)) && near(sk_dot(across, down), 0) &&
         sk_length(across) >= 2 * SK_MIN_SIZE;
}

/* `owner` is the map's object or cell; `shape` is the same, or one of its tile's collision shapes. */
static void add_shape(SkPlanner *planner, const SkMapObject *owner, const SkMapObject *shape, SkPlacement placement,
                      SkPlannedWall wall) {
  if (is_circle(shape, placement)) {
    wall.kind = SK_WALL_CIRCLE;
    wall.box = sk_box_around(sk_place(placement, sk_scale(shape->size, 0.5)),
                             sk_length(placement.x) * fabs(shape->size.x) / 2);
    if (sk_planner_spend(planner, owner, 1)) add_wall(planner, owner, wall);
    return;
  }
  SkVec room[SK_MAX_CURVE_POINTS], four[4];
  size_t count, kept = 0;
  const SkVec *outline = sk_object_outline(shape, SK_CURVE_STEPS, room, &count);
  if (!sk_planner_spend(planner, owner, count > 4 ? count : shape != owner)) return;
  SkVec *points = count <= 4 ? four : sk_arena_alloc(&planner->plan->arena, count * sizeof *points);
  if (!points) return;
  for (size_t i = 0; i < count; i++) {
    SkVec point = sk_place(placement, outline[i]);
    if (kept == 0 || sk_distance(point, points[kept - 1]) > HAIR) points[kept++] = point;
  }
  bool is_line = shape->figure == SK_FIGURE_POLYLINE;
  if (!is_line && kept > 1 && sk_distance(points[0], points[kept - 1]) <= HAIR) kept--;
  if (kept < 2) return;
  wall.box = sk_points_bounds(points, kept);
  SkVec size = sk_sub(wall.box.max, wall.box.min);
  if (is_line || kept == 2 || sk_min(size.x, size.y) < SK_MIN_SIZE) {
    wall.kind = SK_WALL_LINE;
  } else {
    wall.kind = is_upright_rectangle(points, kept, wall.box) ? SK_WALL_BOX : SK_WALL_POLYGON;
  }
  if (wall.kind != SK_WALL_BOX) {
    if (points == four) points = sk_arena_alloc(&planner->plan->arena, sizeof four);
    if (!points) return;
    if (count <= 4) memcpy(points, four, kept * sizeof *points);
    wall.points = points;
    wall.point_count = kept;
  }
  add_wall(planner, owner, wall);
}

static void take_style(SkPlannedWall *wall, const skulk_value *blocks, const skulk_value *transparent, int one_way) {
  if (one_way && wall->one_way != (one_way > 0)) {
    wall->one_way = one_way > 0;
    wall->transparent = wall->one_way || wall->blocks;
  }
  if (skulk_to_string(blocks, "")[0]) {
    wall->blocks = blocks->as.string;
    wall->transparent = true; /* unless it says otherwise, as in world:wall */
  }
  if (transparent->type != SKULK_NIL) wall->transparent = sk_is_true(transparent);
}

void sk_plan_wall(SkPlanner *planner, const SkMapObject *object, size_t index, const SkVerdict *verdict) {
  bool has_own_name = object->name[0] && !sk_is_role_word(object->name, SK_ROLE_WALL);
  SkPlannedWall wall = {.object = has_own_name ? index : SK_NO_OBJECT};
  const skulk_value *one_way = sk_rule_setting(verdict->rule, "one_way");
  bool by_names = one_way->type == SKULK_NIL && planner->options.conventions;
  take_style(&wall, sk_rule_setting(verdict->rule, "blocks"), sk_rule_setting(verdict->rule, "transparent"),
             sk_is_true(one_way));
  take_style(&wall, sk_inherited(object, "blocks"), sk_inherited(object, "transparent"),
             sk_one_way_flag(object, by_names));
  const SkTileInfo *tile = object->figure >= SK_FIGURE_TILE ? object->tile.info : NULL;
  if (!tile || !tile->shape_count || !planner->options.tile_shapes) {
    add_shape(planner, object, object, sk_object_placement(object), wall);
    return;
  }
  SkPlacement picture = sk_picture_placement(planner->level, object);
  for (size_t i = 0; i < tile->shape_count && sk_planner_ok(planner); i++) {
    const SkMapObject *shape = &tile->shapes[i];
    SkPlannedWall part = wall;
    sk_planner_spend(planner, object, shape->properties.length);
    if (sk_wall_flag(shape) < 0) continue;
    take_style(&part, sk_inherited(shape, "blocks"), sk_inherited(shape, "transparent"),
               sk_one_way_flag(shape, by_names));
    add_shape(planner, object, shape, sk_placement_then(sk_object_placement(shape), picture), part);
  }
}

static int by_rows(const void *left, const void *right) {
  const SkPlannedWall *a = left, *b = right;
  const double keys[][2] = {{round(a->box.min.y / HAIR), round(b->box.min.y / HAIR)},
                            {round(a->box.max.y / HAIR), round(b->box.max.y / HAIR)},
                            {a->box.min.x, b->box.min.x},
                            {a->box.max.x, b->box.max.x},
                            {a->box.min.y, b->box.min.y},
                            {a->box.max.y, b->box.max.y}};
  int order = compare_styles(a, b);
  for (size_t i = 0; order == 0 && i < SK_COUNT_OF(keys); i++)
    order = (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
  return order;
}

/* Merges along rows and then swaps the axes, so that the next call merges along columns. */
static size_t merge_and_transpose(SkPlannedWall *boxes, size_t count, bool in_columns) {
  qsort(boxes, count, sizeof *boxes, by_rows);
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    /* Each one-way box in a stack is a floor. */
    if (kept == 0 || (in_columns && boxes[i].one_way) || !absorb(&boxes[kept - 1], &boxes[i])) boxes[kept++] = boxes[i];
  }
  for (size_t i = 0; i < kept; i++) {
    SkBox box = boxes[i].box;
    boxes[i].box = (SkBox){{box.min.y, box.min.x}, {box.max.y, box.max.x}};
  }
  return kept;
}

void sk_merge_walls(SkPlanner *planner) {
  SkPlan *plan = planner->plan;
  SkPlannedWall *walls = plan->walls.items;
  size_t others = 0;
  for (size_t i = 0; i < plan->walls.count; i++) {
    if (is_mergeable(&walls[i])) continue;
    SkPlannedWall box = walls[others];
    walls[others++] = walls[i];
    walls[i] = box;
  }
  size_t boxes = plan->walls.count - others;
  for (int pass = 0; pass < 4 && boxes > 0; pass++) boxes = merge_and_transpose(walls + others, boxes, pass % 2);
  plan->walls.count = others + boxes;
}
