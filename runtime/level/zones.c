/* An object's shape, as the params of a zone. */
#include "level/planner.h"

enum { MAX_CORNERS = 1024, MAX_STEPS = 128 };
#define CURVE_ERROR 0.1 /* pixels */

static bool is_upright_box(const SkMapObject *object) {
  return (object->figure == SK_FIGURE_RECTANGLE || object->figure >= SK_FIGURE_TILE) && fmod(object->degrees, 90) == 0;
}

static bool is_circle(const SkMapObject *object) {
  return (object->figure == SK_FIGURE_ELLIPSE || object->figure == SK_FIGURE_CAPSULE) &&
         object->size.x == object->size.y;
}

/* A multiple of the usual number, so that the bounds are about the same. */
static int curve_steps(const SkMapObject *object) {
  double radius = sk_max(fabs(object->size.x), fabs(object->size.y)) / 2;
  int steps = SK_CURVE_STEPS;
  while (2 * steps <= MAX_STEPS && radius * (1 - cos(SK_PI / 2 / steps)) > CURVE_ERROR) steps *= 2;
  return steps;
}

static skulk_value outline_about(SkPlanner *planner, const SkMapObject *object, SkVec centre) {
  SkVec room[2 * MAX_STEPS + 2];
  size_t count;
  const SkVec *points = sk_object_outline(object, curve_steps(object), room, &count);
  size_t kept = count < MAX_CORNERS ? count : MAX_CORNERS;
  if (!count || !sk_planner_spend(planner, object, 8 * kept)) return (skulk_value){0};
  SkPlacement placement = sk_object_placement(object);
  SkTable outline = {.arena = &planner->plan->arena};
  for (size_t i = 0; i < kept || i < 3; i++) {
    SkVec corner = sk_sub(sk_place(placement, points[i * count / kept % count]), centre);
    SkTable pair = {.arena = outline.arena};
    sk_table_append(&pair, skulk_number(corner.x));
    sk_table_append(&pair, skulk_number(corner.y));
    sk_table_append(&outline, sk_table_value(&pair));
  }
  return sk_table_value(&outline);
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
    sk_table_set(&params, "outline", outline_about(planner, object, sk_box_centre(bounds)));
  }
  return sk_table_value(&params);
}
