/* The world, from the floor up: the level, the actors and the overlays. */
#include <math.h>
#include <string.h>

#include "view/view.h"

#define LEVEL_KEYS "background floor grid walls routes route_color markers stars"
#define FAINT_GRID 32.0
#define WALL_EDGE 1.0
#define DOT_SPACING 9.0
enum { MOST_DOTS = 1024 };

typedef struct Level {
  SkColor background, floor, wall, route;
  double grid, road, stars;
  bool walls, routes, markers, starry;
} Level;

/* How the shapes of one call of skulk_draw() are painted. */
typedef struct Pass {
  skulk_view *view;
  const Level *level;
  bool edges; /* the first of the two passes over walls and roads */
  bool selected_only;
} Pass;

typedef struct Ink {
  SkColor fill, line;
  double width;
} Ink;

static bool is_off(const SkDatum *data, const char *key) {
  const skulk_value *value = skulk_field(data->value, key);
  return value->type == SKULK_BOOLEAN && !value->as.boolean;
}

static Level read_level(const skulk_view *view) {
  SkDatum data = sk_datum_field(&view->shown, "level"), stars = sk_datum_field(&data, "stars");
  bool described = sk_datum_record(&data, LEVEL_KEYS);
  return (Level){.background = sk_datum_color(&data, "background", SK_BLACK),
                 .floor = is_off(&data, "floor") ? 0 : sk_datum_color(&data, "floor", SK_NIGHT),
                 .wall = sk_datum_color(&data, "walls", SK_SLATE),
                 .route = sk_datum_color(&data, "route_color", 0),
                 .grid = sk_datum_number(&data, "grid", described ? 0 : FAINT_GRID, 1, SK_FAR),
                 .road = sk_datum_number(&data, "routes", 0, 0, 4096),
                 .stars = sk_datum_place(&data, "stars", 0),
                 .walls = !is_off(&data, "walls"),
                 .routes = !is_off(&data, "routes"),
                 .markers = sk_datum_flag(&data, "markers", !described),
                 .starry = sk_datum_given(&stars)};
}

static SkRect overlap(SkRect a, SkRect b) {
  double x = fmax(a.x, b.x), y = fmax(a.y, b.y);
  return (SkRect){x, y, fmin(a.x + a.w, b.x + b.w) - x, fmin(a.y + a.h, b.y + b.h) - y};
}

static void draw_stars(skulk_view *view, SkRect area, double speed) {
  double seconds = ((double)skulk_tick(view->world) + skulk_view_fraction(view)) * skulk_dt(view->world);
  for (uint32_t i = 0; i < 160; i++) {
    uint32_t hash = sk_view_hash(&i, sizeof i);
    hash = sk_view_hash(&hash, sizeof hash);
    double depth = 0.25 + 0.75 * pow(i / 160.0, 3), size = depth > 0.6 ? 2 : 1;
    double down = (hash >> 16) / 65536.0 + seconds * speed * depth * view->camera.zoom / area.h;
    SkRect star = {area.x + (hash & 0xffff) / 65536.0 * area.w, area.y + (down - floor(down)) * area.h, size, size};
    sk_paint_rect(&view->painter, star, sk_color_fade(SK_SILVER, 0.2 + 0.6 * depth));
  }
}

/* The part of the level that is in sight. */
static SkRect ground_of(const SkCamera *camera) {
  SkRect area = camera->frame.w > 0 ? camera->frame : camera->visible;
  /* Walls that are not round the whole level are not its edge. */
  if (camera->frame.w < 0 && camera->walls.w >= camera->bounds.w) area = camera->walls;
  return overlap(area, camera->visible);
}

static void draw_floor(skulk_view *view, const Level *level) {
  const SkCamera *camera = &view->camera;
  SkRect area = ground_of(camera), ground = sk_camera_rect(camera, area);
  sk_paint_rect(&view->painter, (SkRect){0, 0, view->painter.width, view->painter.height}, level->background);
  if (area.w <= 0 || area.h <= 0) return;
  sk_paint_rect(&view->painter, ground, level->floor);
  if (level->starry) draw_stars(view, ground, level->stars);
  double step = level->grid * camera->zoom;
  if (step < 8) return;
  skulk_point first =
      sk_camera_to_screen(camera, ceil(area.x / level->grid) * level->grid, ceil(area.y / level->grid) * level->grid);
  SkColor line = sk_color_mix(level->floor ? level->floor : level->background, SK_WHITE, 0.04);
  for (int i = 0; first.x + i * step < ground.x + ground.w; i++) {
    sk_paint_rect(&view->painter, (SkRect){first.x + i * step, ground.y, 1, ground.h}, line);
  }
  for (int i = 0; first.y + i * step < ground.y + ground.h; i++) {
    sk_paint_rect(&view->painter, (SkRect){ground.x, first.y + i * step, ground.w, 1}, line);
  }
}

static SkColor color_of_label(const char *label) {
  return label ? sk_color_pick(sk_view_hash(label, strlen(label))) : SK_GRAY;
}

/* A wall that stops only one tag is open to the player, unless it is for the player, so it must not look shut. */
static bool is_threshold(const Pass *pass, const skulk_subject *subject) {
  return subject->layer == SKULK_LAYER_WALLS && subject->label && strcmp(subject->label, "player") != 0 &&
         !pass->view->options.inspector_only;
}

static Ink wall_ink(const Pass *pass, const skulk_subject *subject) {
  SkColor wall = pass->level->wall;
  if (is_threshold(pass, subject)) return (Ink){0, pass->edges ? sk_color_fade(SK_ORANGE, 0.4) : 0, 1};
  if (!pass->level->walls) return (Ink){0, pass->edges ? SK_GRAY : 0, 1};
  if (subject->label || !subject->active) {
    SkColor tint = subject->label ? SK_ORANGE : SK_BLUE;
    return pass->edges ? (Ink){sk_color_fade(tint, 0.14), sk_color_fade(tint, 0.4), 1} : (Ink){0};
  }
  /* Every edge first and every face after, so that walls that touch have one outline. */
  return pass->edges ? (Ink){0, sk_color_mix(wall, SK_WHITE, 0.2), 2 * WALL_EDGE} : (Ink){wall, 0, 0};
}

static Ink sensor_ink(const Pass *pass, const skulk_subject *subject) {
  skulk_view *view = pass->view;
  SkShowing showing = sk_looks_showing(subject->pose);
  const SkLook *look = sk_looks_of(&view->looks, subject->pose, &showing);
  bool selected = subject->pose->actor == view->selected;
  bool wanted = look->all_sensors || (look->sensor && subject->label && strcmp(look->sensor, subject->label) == 0);
  wanted &= !subject->off && !look->hidden && showing.alpha > 0 && !view->options.inspector_only;
  wanted |= (view->overlays & SKULK_LAYER_SENSORS) != 0;
  if (selected != pass->selected_only || (!selected && (!wanted || sk_cast_crowded(&view->cast, look))))
    return (Ink){0};
  if (subject->off) return (Ink){0, sk_color_fade(SK_GRAY, selected ? 0.8 : 0.35), 1};
  SkColor color = look->sensor_color ? look->sensor_color : subject->striking ? SK_RED : look->color;
  if (subject->striking) return (Ink){sk_color_fade(color, 0.35), color, 2};
  double strength = (subject->active ? 1.7 : 1) * (look->sensor_color ? 1.8 : 1);
  return (Ink){sk_color_fade(color, 0.05 * strength), sk_color_fade(color, selected ? 0.8 : 0.22 * strength), 1};
}

static Ink ink_of(const Pass *pass, const skulk_subject *subject) {
  const Level *level = pass->level;
  bool selected = subject->pose && subject->pose->actor == pass->view->selected;
  switch (subject->layer) {
    case SKULK_LAYER_WALLS: return wall_ink(pass, subject);
    case SKULK_LAYER_SENSORS: return subject->pose ? sensor_ink(pass, subject) : (Ink){0};
    case SKULK_LAYER_ROUTES:
      if (pass->edges)
        return (Ink){0, level->route ? level->route : 0x33291fffU, level->road * pass->view->camera.zoom};
      return (Ink){
          0, level->route && level->road == 0 ? level->route : sk_color_fade(color_of_label(subject->label), 0.5), 2};
    case SKULK_LAYER_MARKERS:
      return (Ink){sk_color_fade(color_of_label(subject->label), 0.3),
                   sk_color_fade(color_of_label(subject->label), 0.8), 1};
    case SKULK_LAYER_PATHS:
      if (selected) return (Ink){0, SK_WHITE, 1.5};
      return (Ink){0, pass->selected_only ? 0 : sk_color_fade(SK_TEAL, 0.6), 1};
    case SKULK_LAYER_BODIES: return (Ink){0, subject->active ? SK_WHITE : SK_GRAY, 1};
    case SKULK_LAYER_CONTACTS: return (Ink){SK_YELLOW, SK_YELLOW, 1.5};
    default: return (Ink){0, SK_SILVER, 1.5};
  }
}

static void on_circle(void *user, const skulk_subject *subject, double x, double y, double radius) {
  const Pass *pass = user;
  Ink ink = ink_of(pass, subject);
  skulk_point centre = sk_camera_to_screen(&pass->view->camera, x, y);
  radius = fmax(radius * pass->view->camera.zoom, 1.5);
  if (ink.fill) sk_paint_disc(&pass->view->painter, centre, radius, ink.fill);
  if (ink.line) sk_paint_ring(&pass->view->painter, centre, radius, ink.width, ink.line);
}

static skulk_point between(skulk_point a, skulk_point b, int step, int steps) {
  double along = (step + 0.5) / steps;
  return (skulk_point){a.x + (b.x - a.x) * along, a.y + (b.y - a.y) * along};
}

static int dots_between(skulk_point a, skulk_point b) {
  return (int)sk_view_clamp(round(hypot(b.x - a.x, b.y - a.y) / DOT_SPACING), 1, MOST_DOTS);
}

static void draw_row(SkPainter *painter, skulk_point a, skulk_point b, SkColor color) {
  for (int i = 0, count = dots_between(a, b); i < count; i++) {
    skulk_point at = between(a, b, i, count);
    sk_paint_rect(painter, (SkRect){at.x - 1, at.y - 1, 2, 2}, color);
  }
}

/* All over a box of a doorway's size, and round anything else. */
static void draw_dots(SkPainter *painter, const skulk_point *corners, size_t count, SkColor color) {
  int rows = count == 4 ? dots_between(corners[0], corners[3]) : 0;
  if (rows && rows * dots_between(corners[0], corners[1]) < MOST_DOTS) {
    for (int i = 0; i < rows; i++)
      draw_row(painter, between(corners[0], corners[3], i, rows), between(corners[1], corners[2], i, rows), color);
  } else {
    for (size_t i = 0; i < count; i++) draw_row(painter, corners[i], corners[(i + 1) % count], color);
  }
}

static void on_polygon(void *user, const skulk_subject *subject, const skulk_point *points, size_t count) {
  const Pass *pass = user;
  SkPainter *painter = &pass->view->painter;
  Ink ink = ink_of(pass, subject);
  if (!ink.fill && !ink.line) return;
  skulk_point few[SK_MAX_CORNERS], *corners = count <= SK_MAX_CORNERS ? few : SDL_calloc(count, sizeof *corners);
  if (!corners) return;
  for (size_t i = 0; i < count; i++) corners[i] = sk_camera_to_screen(&pass->view->camera, points[i].x, points[i].y);
  if (ink.fill) sk_paint_polygon(painter, corners, count, ink.fill);
  if (ink.line && subject->layer == SKULK_LAYER_SENSORS) {
    sk_paint_outline(painter, corners, count, ink.width, ink.line);
  } else if (ink.line && is_threshold(pass, subject)) {
    draw_dots(painter, corners, count, ink.line);
  } else if (ink.line) {
    sk_paint_path(painter, corners, count, true, ink.width, ink.line);
  }
  if (corners != few) SDL_free(corners);
}

static void on_line(void *user, const skulk_subject *subject, const skulk_point *points, size_t count) {
  const Pass *pass = user;
  SkPainter *painter = &pass->view->painter;
  Ink ink = ink_of(pass, subject);
  bool road = subject->layer == SKULK_LAYER_ROUTES && pass->edges;
  bool pointed = !road && subject->layer & (SKULK_LAYER_ROUTES | SKULK_LAYER_MARKERS | SKULK_LAYER_PATHS);
  skulk_point from = {0};
  for (size_t i = 0; i < count && ink.line; i++) {
    skulk_point to = sk_camera_to_screen(&pass->view->camera, points[i].x, points[i].y);
    if (road) sk_paint_disc(painter, to, ink.width / 2, ink.line);
    if (i) sk_paint_line(painter, from, to, ink.width, ink.line);
    if (i && i == count - 1 && pointed)
      sk_paint_arrowhead(painter, to, atan2(to.y - from.y, to.x - from.x), 7, ink.line);
    from = to;
  }
}

static void draw_layers(Pass pass, uint32_t layers, SkRect area) {
  if (!layers || area.w < 0) return;
  area = sk_rect_grow(area, 4 + pass.level->road);
  double lag = 1 - skulk_view_fraction(pass.view);
  skulk_draw_options options = {sizeof options, &pass, layers,    area.x,     area.y, area.w,
                                area.h,         lag,   on_circle, on_polygon, on_line};
  skulk_draw(pass.view->world, &options);
}

/* Where to ask for sensors. Tracing a horde's is dear and they are not drawn, so with one in sight it is only round
 * the other actors that show theirs. */
static SkRect sensor_area(const skulk_view *view) {
  SkRect area = SK_NO_RECT;
  bool crowd = false;
  for (size_t i = 0; i < view->cast.count; i++) {
    const SkFigure *figure = &view->cast.figures[i];
    if (sk_cast_crowded(&view->cast, &figure->look)) {
      crowd = true;
    } else if (figure->look.all_sensors || figure->look.sensor || view->overlays & SKULK_LAYER_SENSORS) {
      skulk_point at = sk_camera_to_world(&view->camera, figure->stance.at);
      area = sk_rect_include(area, &at, 1);
    }
  }
  return crowd ? area : view->camera.visible;
}

static void draw_selected(Pass pass, uint32_t layers) {
  skulk_view *view = pass.view;
  skulk_pose pose;
  if (!skulk_alive(view->world, view->selected) || skulk_get_pose(view->world, view->selected, &pose)) return;
  pass.selected_only = true;
  draw_layers(pass, layers, view->cast.count > 1000 ? (SkRect){pose.x, pose.y, 0, 0} : view->camera.visible);
}

/* Covers what is outside the scene's fixed rectangle. */
static void draw_surround(skulk_view *view, SkColor color) {
  SkRect frame = sk_camera_rect(&view->camera, view->camera.frame);
  double w = view->painter.width, h = view->painter.height;
  sk_paint_rect(&view->painter, (SkRect){0, 0, frame.x, h}, color);
  sk_paint_rect(&view->painter, (SkRect){frame.x + frame.w, 0, w, h}, color);
  sk_paint_rect(&view->painter, (SkRect){0, 0, w, frame.y}, color);
  sk_paint_rect(&view->painter, (SkRect){0, frame.y + frame.h, w, h}, color);
}

void sk_stage_draw(skulk_view *view) {
  Level level = read_level(view);
  Pass pass = {.view = view, .level = &level}, edges = {.view = view, .level = &level, .edges = true};
  SkRect visible = view->camera.visible;
  uint32_t overlays = view->overlays, ways = overlays & (SKULK_LAYER_ROUTES | SKULK_LAYER_MARKERS);
  bool game = !view->options.inspector_only;
  level.walls &= game;
  sk_cast_gather(view);
  sk_bullets_gather(view);
  if (sk_looks_learn_bases(&view->looks, view->world)) sk_cast_gather(view);
  if (game) {
    sk_sprites_animate(view);
    sk_effects_flash(view);
    draw_floor(view, &level);
    /* Over a map's own pictures, walls are only outlined. */
    if (sk_tiles_draw(&view->assets, &view->camera) && level.walls) {
      level.walls = false;
      overlays |= SKULK_LAYER_WALLS;
    }
    if (level.road > 0) draw_layers(edges, SKULK_LAYER_ROUTES, visible);
    sk_shapes_draw(view, "decor");
    if (level.routes && level.road <= 0) ways |= SKULK_LAYER_ROUTES;
    if (level.markers) ways |= SKULK_LAYER_MARKERS;
    sk_cast_draw(view, -2, -2);
  }
  draw_layers(pass, ways, visible);
  SkRect ground = sk_camera_rect(&view->camera, ground_of(&view->camera));
  if (game) sk_paint_clip(&view->painter, &ground);
  if (game || overlays & SKULK_LAYER_SENSORS) draw_layers(pass, SKULK_LAYER_SENSORS, sensor_area(view));
  draw_selected(pass, SKULK_LAYER_SENSORS);
  if (game) sk_telegraphs_draw(view);
  if (game) sk_paint_clip(&view->painter, NULL);
  if (level.walls || overlays & SKULK_LAYER_WALLS) draw_layers(edges, SKULK_LAYER_WALLS, visible);
  if (level.walls) draw_layers(pass, SKULK_LAYER_WALLS, visible);
  draw_layers(pass, (overlays & SKULK_LAYER_PATHS) | (game ? SKULK_LAYER_JOINTS : overlays & SKULK_LAYER_JOINTS),
              visible);
  if (!(overlays & SKULK_LAYER_PATHS)) draw_selected(pass, SKULK_LAYER_PATHS);
  if (game) {
    sk_cast_draw(view, -1, 2);
    sk_effects_draw(view);
    sk_shapes_draw(view, "shapes");
  }
  draw_layers(pass, overlays & (SKULK_LAYER_BODIES | SKULK_LAYER_CONTACTS), visible);
  if (overlays & SKULK_LAYER_BODIES) sk_bullets_outline(view);
  sk_cast_annotate(view);
  if (game && view->camera.frame.w > 0) draw_surround(view, level.background);
}
