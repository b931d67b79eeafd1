/* An object's shape, as the params of a zone. */
#include "level/planner.h"

enum { MAX_CORNERS = 1024, MAX_STEPS = 128, MAX_LOOPS = 32 };
#define LEAST_WIDTH 1e-3
#define CURVE_ERROR 0.1 /* pixels */

static bool is_upright_box(const SkMapObject *object) {
  if (object->spread != 0 || object->point_count) return false;
  return (object->figure == SK_FIGURE_RECTANGLE || object->figure >= SK_FIGURE_TILE) && fmod(object->degrees, 90) == 0;
}

static bool is_circle(const SkMapObject *object) {
  return (object->figure == SK_FIGURE_ELLIPSE || object->figure == SK_FIGURE_CAPSULE) &&
         object->size.x == object->size.y && object->spread == 0;
}

/* A multiple of the usual number, so that the bounds are about the same. */
static int curve_steps(const SkMapObject *object) {
  double radius = sk_max(fabs(object->size.x), fabs(object->size.y)) / 2;
  int steps = SK_CURVE_STEPS;
  while (2 * steps <= MAX_STEPS && radius * (1 - cos(SK_PI / 2 / steps)) > CURVE_ERROR) steps *= 2;
  return steps;
}

/* A sensor fills in an outline that crosses itself, so such a one is given as the simple loops that make it up. */
typedef struct Loops {
  SkTable shapes;
  size_t count, corners;
} Loops;

static void add_loop(Loops *loops, const SkVec *points, size_t count) {
  double area = 0, length = 0;
  for (size_t i = 0; i < count; i++) {
    area += sk_cross(sk_sub(points[i], points[0]), sk_sub(points[(i + 1) % count], points[0]));
    length += sk_distance(points[i], points[(i + 1) % count]);
  }
  if (fabs(area) <= LEAST_WIDTH * length) return;
  loops->corners += count;
  if (++loops->count > MAX_LOOPS) return;
  SkTable outline = {.arena = loops->shapes.arena}, shape = outline;
  for (size_t i = 0; i < count; i++) {
    SkTable pair = {.arena = outline.arena};
    sk_table_append(&pair, skulk_number(points[i].x));
    sk_table_append(&pair, skulk_number(points[i].y));
    sk_table_append(&outline, sk_table_value(&pair));
  }
  sk_table_set(&shape, "points", sk_table_value(&outline));
  sk_table_append(&loops->shapes, sk_table_value(&shape));
}

/* The end of the edge that is crossed first on the way from the path's last point to `to`, or 0. */
static size_t first_crossed(const SkVec *path, size_t count, SkVec to, SkVec *crossing) {
  SkVec from = path[count - 1], way = sk_sub(to, from);
  size_t crossed = 0;
  double soonest = 1;
  for (size_t end = 1; end + 1 < count; end++) {
    SkVec start = path[end - 1], edge = sk_sub(path[end], start);
    double before = sk_cross(edge, sk_sub(from, start)), after = sk_cross(edge, sk_sub(to, start));
    if (before * after >= 0 || sk_cross(way, sk_sub(start, from)) * sk_cross(way, sk_sub(path[end], from)) > 0)
      continue;
    if (before / (before - after) >= soonest) continue;
    soonest = before / (before - after);
    crossed = end;
  }
  *crossing = sk_lerp(from, to, soonest);
  return crossed;
}

/* Walks along the points, and cuts a loop off wherever it crosses its own path, which it keeps in their place. */
static void untangle(Loops *loops, SkVec *points, size_t count) {
  size_t length = 1;
  for (size_t next = 1; next <= count; next++) {
    SkVec to = points[next % count], crossing;
    for (size_t end; (end = first_crossed(points, length, to, &crossing)); length = end + 1) {
      SkVec start = points[end - 1];
      points[end - 1] = crossing;
      add_loop(loops, points + end - 1, length - end + 1);
      points[end - 1] = start;
      points[end] = crossing;
    }
    if (next < count) points[length++] = to;
  }
  add_loop(loops, points, length);
}

/* What has no area is a diagonal of its bounds. */
static void add_diagonal(Loops *loops, const SkVec *points, size_t count) {
  SkVec end = points[0];
  for (size_t i = 1; i < count; i++) end = sk_length(points[i]) > sk_length(end) ? points[i] : end;
  SkVec side = sk_scale(sk_unit(sk_vec(end.y, -end.x)), 0.5), start = sk_scale(end, -1);
  add_loop(loops, (SkVec[]){sk_add(start, side), sk_add(end, side), sk_sub(end, side), sk_sub(start, side)}, 4);
}

static skulk_value shapes_about(SkPlanner *planner, const SkMapObject *object, SkVec centre) {
  SkVec room[2 * MAX_STEPS + 2];
  size_t count;
  const SkVec *points = sk_object_outline(object, curve_steps(object), room, &count);
  SkPlacement placement = sk_object_placement(object);
  size_t kept = count < MAX_CORNERS ? count : MAX_CORNERS;
  SkVec *corners = sk_arena_alloc(&planner->plan->arena, kept * sizeof *corners);
  /* Each crossing adds corners, so a tangle is thinned until it fits. */
  for (; corners && kept; kept -= (kept + 7) / 8) {
    if (!sk_planner_spend(planner, object, 8 * kept)) break;
    for (size_t i = 0; i < kept; i++) corners[i] = sk_sub(sk_place(placement, points[i * count / kept]), centre);
    Loops loops = {.shapes = {.arena = &planner->plan->arena}};
    untangle(&loops, corners, kept);
    if (!loops.count) add_diagonal(&loops, corners, kept);
    if (loops.count && loops.count <= MAX_LOOPS && loops.corners <= MAX_CORNERS) return sk_table_value(&loops.shapes);
  }
  return (skulk_value){0};
}

skulk_value sk_plan_zone(SkPlanner *planner, const SkMapObject *object, SkBox bounds, const char *tag) {
  SkVec size = sk_sub(bounds.max, bounds.min);
  bool is_thin = sk_min(size.x, size.y) < 1;
  SkTable params = {.arena = &planner->plan->arena};
  sk_table_set(&params, "w", skulk_number(size.x + is_thin));
  sk_table_set(&params, "h", skulk_number(size.y + is_thin));
  if (tag) sk_table_set(&params, "tag", skulk_string(tag));
  if (is_thin || is_upright_box(object)) return sk_table_value(&params);
  if (is_circle(object)) {
    sk_table_set(&params, "radius", skulk_number(fabs(object->size.x) / 2));
  } else {
    sk_table_set(&params, "shapes", shapes_about(planner, object, sk_box_centre(bounds)));
  }
  return sk_table_value(&params);
}
