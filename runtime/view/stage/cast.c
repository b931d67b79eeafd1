/* The actors that are on the screen: finding them, drawing them, and picking one. */
#include <math.h>
#include <string.h>

#include "view/view.h"

enum { CROWD = 150 };
#define CULL_MARGIN 96.0 /* a look may be larger than its body */
#define SMALLEST_NAMED 3.5
#define SLOWEST_MOVING 2.0
#define PICK_SLACK 6.0

static bool make_room(void **items, size_t *capacity, size_t needed, size_t size) {
  if (needed <= *capacity) return true;
  void *grown = SDL_realloc(*items, needed * 2 * size);
  if (!grown) return false;
  *items = grown;
  *capacity = needed * 2;
  return true;
}

/* `radius` is in world pixels. */
static SkFigure *add_figure(skulk_view *view, const skulk_pose *pose, skulk_point at, double radius) {
  SkCast *cast = &view->cast;
  if (!make_room((void **)&cast->figures, &cast->capacity, cast->count + 1, sizeof *cast->figures)) return NULL;
  SkFigure *figure = &cast->figures[cast->count++];
  *figure = (SkFigure){.actor = pose->actor,
                       .showing = sk_looks_showing(pose),
                       .state = pose->state,
                       .moving = fabs(pose->vx) + fabs(pose->vy) > SLOWEST_MOVING,
                       .faulted = pose->faulted,
                       .paused = pose->paused,
                       .has_body = pose->has_body,
                       .continued = cast->count > 1 && figure[-1].actor == pose->actor};
  figure->look = *sk_looks_of(&view->looks, pose, &figure->showing);
  figure->stance = (SkStance){sk_camera_to_screen(&view->camera, at.x, at.y),
                              (figure->look.size > 0 ? figure->look.size : radius) * view->camera.zoom, pose->facing,
                              pose->look - pose->facing, figure->showing.bank};
  figure->stance.radius *= figure->showing.scale;
  cast->of_type[figure->look.type_hash % SK_LOOK_SLOTS] += !figure->continued;
  return figure;
}

/* An actor's first figure stands for all of it: it has the actor's position, and a size that covers the others. */
static void widen_first(skulk_view *view, SkFigure *figure, SkRect covered) {
  SkFigure *first = figure;
  while (first->continued) first--;
  if (first != figure) {
    skulk_point corners[] = {{first->covered.x, first->covered.y},
                             {first->covered.x + first->covered.w, first->covered.y + first->covered.h}};
    covered = sk_rect_include(covered, corners, 2);
  }
  first->covered = covered;
  if (first->look.size <= 0)
    first->stance.radius = fmax(covered.w, covered.h) / 2 * view->camera.zoom * first->showing.scale;
}

static void on_circle(void *user, const skulk_subject *subject, double x, double y, double radius) {
  skulk_view *view = user;
  const skulk_pose *pose = subject->pose;
  SkFigure *figure = pose ? add_figure(view, pose, (skulk_point){pose->x, pose->y}, radius) : NULL;
  if (!figure) return;
  figure->disc = sk_camera_to_screen(&view->camera, x, y);
  figure->disc_radius = radius * view->camera.zoom;
  widen_first(view, figure, (SkRect){x - radius, y - radius, 2 * radius, 2 * radius});
}

static void on_polygon(void *user, const skulk_subject *subject, const skulk_point *points, size_t count) {
  skulk_view *view = user;
  SkCast *cast = &view->cast;
  const skulk_pose *pose = subject->pose;
  size_t needed = cast->corner_count + count;
  if (!pose || !make_room((void **)&cast->corners, &cast->corner_capacity, needed, sizeof *cast->corners)) return;
  SkRect box = sk_rect_include(SK_NO_RECT, points, count);
  SkFigure *figure = add_figure(view, pose, (skulk_point){pose->x, pose->y}, fmax(box.w, box.h) / 2);
  if (!figure) return;
  widen_first(view, figure, box);
  figure->first_corner = cast->corner_count;
  figure->corner_count = count;
  for (size_t i = 0; i < count; i++) {
    cast->corners[cast->corner_count++] = sk_camera_to_screen(&view->camera, points[i].x, points[i].y);
  }
}

void sk_cast_gather(skulk_view *view) {
  SkCast *cast = &view->cast;
  cast->count = cast->corner_count = 0;
  memset(cast->of_type, 0, sizeof cast->of_type);
  SkRect area = sk_rect_grow(view->camera.visible, fmax(CULL_MARGIN, view->looks.largest_picture));
  double fraction = skulk_view_fraction(view);
  skulk_draw_options options = {sizeof options, view,         SKULK_LAYER_BODIES, area.x,     area.y, area.w,
                                area.h,         1 - fraction, on_circle,          on_polygon, NULL};
  skulk_draw(view->world, &options);
  if (!view->looks.any_sized) return;
  size_t count;
  const skulk_pose *poses = skulk_poses(view->world, NULL, &count);
  for (size_t i = 0; i < count; i++) {
    if (poses[i].has_body || !sk_rect_holds(area, poses[i].x, poses[i].y)) continue;
    SkShowing showing = sk_looks_showing(&poses[i]);
    const SkLook *look = sk_looks_of(&view->looks, &poses[i], &showing);
    if (look->size > 0 || look->costume.picture) {
      add_figure(view, &poses[i], sk_pose_between(&poses[i], fraction), 0);
    }
  }
}

bool sk_cast_crowded(const SkCast *cast, const SkLook *look) {
  return cast->of_type[look->type_hash % SK_LOOK_SLOTS] > CROWD;
}

static bool is_drawn(const SkFigure *figure) {
  return !figure->look.hidden && figure->showing.alpha > 0 && figure->look.alpha > 0 && figure->stance.radius > 0;
}

static SkColor color_of(const SkFigure *figure) {
  SkColor color = figure->faulted ? SK_GRAY : figure->look.color;
  double flash = fmax(figure->showing.flash, figure->paused ? 0.45 : 0);
  if (flash > 0) color = sk_color_mix(color, 0xffffffffU, flash);
  return sk_color_fade(color, figure->look.alpha * figure->showing.alpha);
}

static bool is_one_of_several(const SkCast *cast, const SkFigure *figure) {
  return figure->continued || (figure + 1 < cast->figures + cast->count && figure[1].continued);
}

static bool are_close(skulk_point a, skulk_point b) { return fabs(a.x - b.x) + fabs(a.y - b.y) < 1e-3; }

/* Whether another piece of the same body has this edge too. */
static bool is_seam(const SkCast *cast, const SkFigure *figure, skulk_point from, skulk_point to) {
  while (figure->continued) figure--;
  do {
    for (size_t i = 0; i < figure->corner_count; i++) {
      const skulk_point *corners = &cast->corners[figure->first_corner];
      if (are_close(corners[i], to) && are_close(corners[(i + 1) % figure->corner_count], from)) return true;
    }
  } while (++figure < cast->figures + cast->count && figure->continued);
  return false;
}

static void draw_piece(skulk_view *view, const SkFigure *figure, SkColor color) {
  SkColor edge = sk_color_mix(color, SK_BLACK, 0.55);
  if (!figure->corner_count) {
    sk_paint_disc(&view->painter, figure->disc, figure->disc_radius, color);
    sk_paint_ring(&view->painter, figure->disc, figure->disc_radius, 1.5, edge);
    return;
  }
  const skulk_point *corners = &view->cast.corners[figure->first_corner];
  sk_paint_polygon(&view->painter, corners, figure->corner_count, color);
  for (size_t i = 0; i < figure->corner_count; i++) {
    skulk_point from = corners[i], to = corners[(i + 1) % figure->corner_count];
    if (!is_seam(&view->cast, figure, from, to)) sk_paint_line(&view->painter, from, to, 1.5, edge);
  }
}

static void draw_figure(skulk_view *view, const SkFigure *figure) {
  SkPainter *painter = &view->painter;
  SkColor color = color_of(figure);
  SkStance stance = figure->stance;
  if (figure->look.silhouette) {
    if (!figure->look.turns) stance.facing = 0;
    if (figure->continued) return;
    sk_silhouette_draw(painter, figure->look.silhouette, figure->look.silhouette_key, stance, color);
  } else if (is_one_of_several(&view->cast, figure)) {
    draw_piece(view, figure, color);
  } else if (figure->corner_count) {
    const skulk_point *corners = &view->cast.corners[figure->first_corner];
    sk_paint_polygon(painter, corners, figure->corner_count, color);
    sk_paint_path(painter, corners, figure->corner_count, true, 1.5, sk_color_mix(color, SK_BLACK, 0.55));
    if (!figure->state) return;
    SkRect box = sk_rect_include(SK_NO_RECT, corners, figure->corner_count);
    stance.radius = fmin(box.w, box.h) / 4;
    sk_silhouette_icon(painter, "arrow", stance, sk_color_mix(color, SK_BLACK, 0.8));
  } else {
    if (figure->has_body) stance.at = figure->disc;
    sk_silhouette_icon(painter, figure->state ? "pawn" : "disc", stance, color);
  }
}

static void draw_picture(skulk_view *view, const SkFigure *figure) {
  double alpha = figure->look.alpha * figure->showing.alpha,
         white = fmax(figure->showing.flash, figure->paused ? 0.3 : 0);
  SkColor tint = figure->faulted ? SK_GRAY : figure->look.costume.tint;
  SkColor flash = figure->flash ? figure->flash : sk_color_fade(0xffffffffU, white);
  sk_sprite_draw(view, &figure->look, figure->frame, figure->stance, figure->showing.scale, sk_color_fade(tint, alpha),
                 sk_color_fade(flash, alpha));
}

static int compare_depths(const void *left, const void *right) {
  const SkFigure *a = *(const SkFigure *const *)left, *b = *(const SkFigure *const *)right;
  if (a->stance.at.y != b->stance.at.y) return a->stance.at.y < b->stance.at.y ? -1 : 1;
  return (a->actor > b->actor) - (a->actor < b->actor);
}

void sk_cast_draw(skulk_view *view, int lowest_layer, int highest_layer) {
  for (int layer = lowest_layer; layer <= highest_layer; layer++) {
    SkCast *cast = &view->cast;
    size_t pictures = 0;
    for (size_t i = 0; i < view->cast.count; i++) {
      const SkFigure *figure = &view->cast.figures[i];
      if (figure->look.layer != layer || !is_drawn(figure)) continue;
      if (figure->showing.range > 0 && !figure->continued) {
        double range = figure->showing.range * view->camera.zoom;
        sk_paint_disc(&view->painter, figure->stance.at, range, sk_color_fade(figure->look.color, 0.06));
        sk_paint_ring(&view->painter, figure->stance.at, range, 1, sk_color_fade(figure->look.color, 0.45));
      }
      if (!figure->look.costume.picture) {
        draw_figure(view, figure);
      } else if (!figure->continued &&
                 make_room((void **)&cast->pictured, &cast->pictured_capacity, pictures + 1, sizeof *cast->pictured)) {
        cast->pictured[pictures++] = figure;
      }
    }
    if (pictures) SDL_qsort((void *)cast->pictured, pictures, sizeof *cast->pictured, compare_depths);
    for (size_t i = 0; i < pictures; i++) draw_picture(view, cast->pictured[i]);
    sk_bullets_draw(view, layer);
  }
}

static void draw_brackets(SkPainter *painter, skulk_point at, double reach) {
  double arm = fmax(reach * 0.45, 4);
  for (int corner = 0; corner < 4; corner++) {
    double x = corner & 1 ? at.x + reach : at.x - reach, y = corner & 2 ? at.y + reach : at.y - reach;
    sk_paint_rect(painter, (SkRect){corner & 1 ? x - arm : x - 1, y - 1, arm + 1, 2}, SK_WHITE);
    sk_paint_rect(painter, (SkRect){x - 1, corner & 2 ? y - arm : y - 1, 2, arm + 1}, SK_WHITE);
  }
}

static void annotate(skulk_view *view, const SkFigure *figure) {
  skulk_point at = figure->stance.at;
  bool selected = figure->actor == view->selected, own = !view->options.inspector_only && is_drawn(figure);
  double radius = figure->stance.radius, reach = selected ? radius * 1.15 + 5 : radius;
  bool marked = figure->faulted || figure->look.badge || figure->showing.health < 1;
  double top = at.y - fmax(reach, marked ? sk_sprite_height(view, figure) : 0) - 4;
  bool legible = selected || (!sk_cast_crowded(&view->cast, &figure->look) && radius >= SMALLEST_NAMED);
  if (selected) draw_brackets(&view->painter, at, reach);
  if (own && figure->showing.health < 1 && radius >= 2) {
    double half = sk_view_clamp(radius, 8, 40), health = figure->showing.health;
    top -= 5;
    SkRect bar = {round(at.x - half), round(top), round(2 * half), 3};
    sk_paint_rect(&view->painter, sk_rect_grow(bar, 1), SK_BLACK);
    sk_widget_bar(view, bar, health, health > 0.6 ? SK_GREEN : health > 0.3 ? SK_YELLOW : SK_RED);
  }
  const char *badge = figure->faulted ? "\xc3\x97" : own ? figure->look.badge : NULL;
  if (badge && legible) {
    SkColor color = figure->faulted ? SK_RED : color_of(figure);
    SkPen pen = {round(sk_view_clamp(radius * 1.2, 13, 22)), color, true, SK_CENTRE, 200, true};
    sk_font_line(&view->font, pen, at.x, top - sk_pen_height(pen) + 3, badge);
  }
  bool named = selected || view->overlays & SKULK_VIEW_STATES || (own && figure->look.labelled);
  if (named && legible && figure->state) {
    SkPen pen = {11, figure->faulted ? SK_RED : selected ? SK_WHITE : SK_SILVER, false, SK_CENTRE, 160, true};
    char room[SK_NAME_SIZE];
    sk_font_line(&view->font, pen, at.x, at.y + reach + 3, sk_widget_path(view, pen, figure->state, room));
  }
}

void sk_cast_annotate(skulk_view *view) {
  for (size_t i = 0; i < view->cast.count; i++) {
    if (!view->cast.figures[i].continued) annotate(view, &view->cast.figures[i]);
  }
}

skulk_actor sk_cast_pick(const SkCast *cast, skulk_point at) {
  skulk_actor best = 0;
  double nearest = INFINITY;
  for (size_t i = 0; i < cast->count; i++) {
    const SkFigure *figure = &cast->figures[i];
    double distance = hypot(figure->stance.at.x - at.x, figure->stance.at.y - at.y);
    bool hit = distance <= figure->stance.radius + PICK_SLACK;
    if (figure->corner_count && !figure->look.silhouette) {
      SkRect box = sk_rect_include(SK_NO_RECT, &cast->corners[figure->first_corner], figure->corner_count);
      hit = sk_rect_holds(sk_rect_grow(box, PICK_SLACK), at.x, at.y);
    } else if (figure->has_body && !figure->look.silhouette && figure->look.size <= 0) {
      hit = hypot(figure->disc.x - at.x, figure->disc.y - at.y) <=
            figure->disc_radius * fmax(figure->showing.scale, 1) + PICK_SLACK;
    }
    /* A cursor sits under the pointer, and must not hide what it is over. */
    if (!figure->has_body || !is_drawn(figure)) distance += 1e6;
    if (!hit || distance >= nearest) continue;
    nearest = distance;
    best = figure->actor;
  }
  return best;
}
