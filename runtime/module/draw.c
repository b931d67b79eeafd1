/* world:draw, which hands each shape to a Lua function. */
#include "host.h"

static const char *const layers[] = {"walls",  "routes", "markers",  "sensors", "paths",
                                     "bodies", "joints", "contacts", NULL};

typedef struct Shape {
  const char *callback;
  const skulk_subject *subject;
  const skulk_point *points; /* null for a circle */
  size_t count;
  double x, y, radius;
} Shape;

static void push_subject(lua_State *L, const skulk_subject *subject) {
  lua_createtable(L, 0, 4);
  for (unsigned i = 0; layers[i]; i++) {
    if ((unsigned)subject->layer == 1U << i) sk_host_set_string(L, "layer", layers[i]);
  }
  sk_host_set_string(L, "label", subject->label);
  sk_host_set_boolean(L, "active", subject->active);
  if (subject->off) sk_host_set_boolean(L, "off", true);
  if (subject->striking) sk_host_set_boolean(L, "striking", true);
  if (!subject->pose) return;
  sk_host_push_pose(L, NULL, subject->pose);
  lua_setfield(L, -2, "pose");
}

static int shape_body(lua_State *L) {
  const Shape *shape = lua_touserdata(L, 2);
  if (!sk_host_function_field(L, 3, shape->callback)) return 0;
  push_subject(L, shape->subject);
  if (!shape->points) {
    lua_pushnumber(L, shape->x);
    lua_pushnumber(L, shape->y);
    lua_pushnumber(L, shape->radius);
    sk_host_call(L, 4, 0);
    return 0;
  }
  sk_host_push_points(L, shape->points, shape->count);
  sk_host_call(L, 2, 0);
  return 0;
}

/* After an error the rest of the shapes are skipped. */
static void hand_over(SkLuaHost *host, Shape shape) {
  if (!host->failed) sk_host_call_back(host, shape_body, &shape);
}

static void circle(void *user, const skulk_subject *subject, double x, double y, double radius) {
  hand_over(user, (Shape){.callback = "circle", .subject = subject, .x = x, .y = y, .radius = radius});
}

static void polygon(void *user, const skulk_subject *subject, const skulk_point *points, size_t count) {
  hand_over(user, (Shape){.callback = "polygon", .subject = subject, .points = points, .count = count});
}

static void line(void *user, const skulk_subject *subject, const skulk_point *points, size_t count) {
  hand_over(user, (Shape){.callback = "line", .subject = subject, .points = points, .count = count});
}

static int draw(lua_State *L, SkLuaHost *host) {
  static const char *const keys[] = {"layers", "x", "y", "w", "h", "lag", "circle", "polygon", "line", NULL};
  sk_host_options(L, 2, keys);
  skulk_draw_options options = {.size = sizeof options, .user = host};
  int chosen = sk_host_field(L, 2, "layers");
  options.layers = sk_host_flags(L, chosen, "layers", layers);
  options.x = sk_host_number_field(L, 2, "x");
  options.y = sk_host_number_field(L, 2, "y");
  options.w = sk_host_number_field(L, 2, "w");
  options.h = sk_host_number_field(L, 2, "h");
  options.lag = sk_host_number_field(L, 2, "lag");
  if (sk_host_function_field(L, 2, "circle")) options.circle = circle;
  if (sk_host_function_field(L, 2, "polygon")) options.polygon = polygon;
  if (sk_host_function_field(L, 2, "line")) options.line = line;
  /* In C no bits means every layer; here an empty list means none. */
  if (!options.layers && !lua_isnil(L, chosen)) return sk_host_result(L, host, SKULK_OK);
  return sk_host_result(L, host, skulk_draw(host->world, &options));
}

const SkHostMethod sk_host_draw_methods[] = {{"draw", draw}, {NULL, NULL}};
