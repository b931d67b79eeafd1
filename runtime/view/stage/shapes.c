/* What a scene draws for itself in the world: "decor" under the walls and actors, and "shapes" over them. */
#include <math.h>

#include "view/view.h"

enum { RECT, CIRCLE, LINE, POLYGON, TEXT, ICON, CELLS };
#define KINDS "rect circle line polygon text icon cells"
#define PLACED "kind color alpha x y "

static const char *const keys_of[] = {PLACED "w h width",       PLACED "radius width", PLACED "points width",
                                      PLACED "points width",    PLACED "text size",    PLACED "shape size angle",
                                      PLACED "cell rows colors"};

static void draw_points(skulk_view *view, const SkDatum *data, int kind, skulk_point at, double width, SkColor color) {
  SkDatum list = sk_datum_field(data, "points");
  skulk_point points[SK_MAX_CORNERS];
  size_t count = sk_datum_points(&list, points, kind == LINE ? 2 : 3, SK_MAX_CORNERS, SK_FAR);
  for (size_t i = 0; i < count; i++) {
    points[i] = (skulk_point){at.x + points[i].x * view->camera.zoom, at.y + points[i].y * view->camera.zoom};
  }
  if (kind == POLYGON && width <= 0) {
    sk_paint_polygon(&view->painter, points, count, color);
    return;
  }
  sk_paint_path(&view->painter, points, count, kind == POLYGON, width, color);
  for (size_t i = 0; i < count && width > 3 && (color & 0xff) == 0xff; i++) {
    sk_paint_disc(&view->painter, points[i], width / 2, color);
  }
}

/* Rows of characters, each a square of the colour that `colors` gives it: a floor plan, or fog. */
static void draw_cells(skulk_view *view, const SkDatum *data, skulk_point at, double alpha) {
  SkDatum rows = sk_datum_field(data, "rows"), colors = sk_datum_field(data, "colors");
  double cell = sk_datum_number(data, "cell", 16, 0.01, SK_FAR) * view->camera.zoom;
  SkColor table[256] = {0};
  for (size_t i = 0, count = sk_datum_record(&colors, NULL) ? colors.value->length : 0; i < count; i++) {
    SkDatum color = sk_datum_entry(&colors, i);
    if (color.key && (!color.key[0] || color.key[1])) sk_datum_complain(&color, "must have one character as its key");
    if (color.key) table[(unsigned char)color.key[0]] = sk_color_fade(sk_datum_color(&color, NULL, 0), alpha);
  }
  for (size_t i = 0, count = sk_datum_list(&rows); i < count; i++) {
    SkDatum item = sk_datum_entry(&rows, i);
    const char *row = sk_datum_string(&item, NULL, "");
    double y = at.y + (double)i * cell;
    if (y + cell < 0 || y > view->painter.height) continue;
    for (size_t start = 0, end = 0; row[start]; start = end) {
      while (row[end] == row[start]) end++;
      SkRect run = {at.x + (double)start * cell, y, (double)(end - start) * cell, cell};
      sk_paint_rect(&view->painter, run, table[(unsigned char)row[start]]);
    }
  }
}

static void draw_shape(skulk_view *view, const SkDatum *data) {
  if (!sk_datum_record(data, NULL)) return;
  SkDatum named = sk_datum_field(data, "kind");
  int kind = sk_datum_choice(&named, NULL, KINDS, -1);
  if (!sk_datum_given(&named)) sk_datum_expected(&named, "one of: " KINDS);
  if (kind < 0) return;
  sk_datum_record(data, keys_of[kind]);
  SkPainter *painter = &view->painter;
  double zoom = view->camera.zoom, alpha = sk_datum_number(data, "alpha", 1, 0, 1);
  skulk_point at = sk_camera_to_screen(&view->camera, sk_datum_place(data, "x", 0), sk_datum_place(data, "y", 0));
  SkColor color = sk_color_fade(sk_datum_color(data, "color", SK_WHITE), alpha);
  double width = sk_datum_number(data, "width", kind == LINE, 0, 4096) * zoom;
  if (kind == RECT) {
    SkRect rect = {at.x, at.y, sk_datum_number(data, "w", 0, 0, SK_FAR) * zoom,
                   sk_datum_number(data, "h", 0, 0, SK_FAR) * zoom};
    if (width > 0) sk_paint_frame(painter, rect, fmax(round(width), 1), color);
    if (width <= 0) sk_paint_rect(painter, rect, color);
  } else if (kind == CIRCLE) {
    double radius = sk_datum_number(data, "radius", 8, 0, SK_FAR) * zoom;
    if (width > 0) sk_paint_ring(painter, at, radius, width, color);
    if (width <= 0) sk_paint_disc(painter, at, radius, color);
  } else if (kind == TEXT) {
    SkDigits digits;
    const char *text = sk_datum_text(data, "text", &digits);
    SkPen pen = {round(fmin(sk_datum_number(data, "size", 8, 1, 256) * zoom, 128)), color, .align = SK_CENTRE};
    if (pen.size >= 5) sk_font_line(&view->font, pen, at.x, at.y - sk_pen_height(pen) / 2, text);
  } else if (kind == ICON) {
    SkDatum shape = sk_datum_field(data, "shape");
    const SkSilhouette *silhouette = sk_looks_silhouette(&shape);
    SkStance stance = {at, sk_datum_number(data, "size", 8, 0, 4096) * zoom,
                       .facing = sk_datum_place(data, "angle", 0)};
    if (silhouette) sk_silhouette_draw(painter, silhouette, sk_silhouette_key(silhouette), stance, color);
  } else if (kind == CELLS) {
    draw_cells(view, data, at, alpha);
  } else {
    draw_points(view, data, kind, at, width, color);
  }
}

void sk_shapes_draw(skulk_view *view, const char *family) {
  for (size_t i = 0; i < view->shown.value->length; i++) {
    SkDatum list = sk_datum_entry(&view->shown, i);
    for (size_t at = 0, count = sk_datum_in_family(&list, family) ? sk_datum_list(&list) : 0; at < count; at++) {
      SkDatum shape = sk_datum_entry(&list, at);
      draw_shape(view, &shape);
    }
  }
}
