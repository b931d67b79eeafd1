/* The marks on the ground that say where a blow will land. Each fills as its time runs out. */
#include <math.h>

#include "view/view.h"

enum { MOST_STEPS = 96 };

/* As far out as `part` of it. Gives the count of corners. */
static size_t trace(const skulk_telegraph *mark, skulk_point at, double zoom, double part, skulk_point *corners) {
  if (mark->radius <= 0) {
    double c = cos(mark->facing), s = sin(mark->facing), length = mark->length * zoom * part,
           half = mark->width * zoom / 2;
    for (int i = 0; i < 4; i++) {
      double along = i == 1 || i == 2 ? length : 0, across = i < 2 ? -half : half;
      corners[i] = (skulk_point){at.x + along * c - across * s, at.y + along * s + across * c};
    }
    return 4;
  }
  bool whole = mark->angle >= SK_TURN - 1e-6;
  size_t steps = (size_t)sk_view_clamp(ceil(mark->angle / SK_TURN * MOST_STEPS), 2, MOST_STEPS), count = 0;
  if (!whole) corners[count++] = at;
  for (size_t i = 0; i < steps + !whole; i++) {
    double angle = mark->facing + mark->angle * ((double)i / (double)steps - 0.5), radius = mark->radius * zoom * part;
    corners[count++] = (skulk_point){at.x + cos(angle) * radius, at.y + sin(angle) * radius};
  }
  return count;
}

static void draw_mark(skulk_view *view, const skulk_pose *pose, const skulk_telegraph *mark) {
  skulk_value name = skulk_string(mark->color);
  SkColor color =
      sk_datum_color(&(SkDatum){&name, .key = "a telegraph's color", .notices = &view->notices}, NULL, SK_RED);
  skulk_point at = mark->follows ? sk_pose_between(pose, skulk_view_fraction(view)) : (skulk_point){mark->x, mark->y};
  skulk_point corners[MOST_STEPS + 2];
  at = sk_camera_to_screen(&view->camera, at.x, at.y);
  size_t count = trace(mark, at, view->camera.zoom, 1, corners);
  sk_paint_polygon(&view->painter, corners, count, sk_color_fade(color, 0.18));
  sk_paint_outline(&view->painter, corners, count, 1.5, sk_color_fade(color, 0.8));
  if (mark->progress <= 0) return;
  count = trace(mark, at, view->camera.zoom, mark->progress, corners);
  sk_paint_polygon(&view->painter, corners, count, sk_color_fade(color, 0.3));
}

void sk_telegraphs_draw(skulk_view *view) {
  size_t count;
  const skulk_pose *poses = skulk_poses(view->world, NULL, &count);
  for (size_t i = 0; i < count; i++) {
    skulk_display display = {.size = sizeof display};
    if (poses[i].displays) skulk_get_display(view->world, poses[i].actor, &display);
    for (uint32_t at = 0; at < display.telegraph_count; at++) draw_mark(view, &poses[i], &display.telegraphs[at]);
  }
}
