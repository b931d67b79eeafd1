/* The bullets. A volley has one look, so its sprites are found once, and all go out in one batch. */
#include <math.h>

#include "view/view.h"

/* It lasts until the next look is asked for. */
static const SkLook *look_of(skulk_view *view, const skulk_volley *volley, uint32_t variant) {
  return sk_looks_of(&view->looks, &(skulk_pose){.type = volley->type}, &(SkShowing){.variant = variant});
}

static skulk_point place_of(const skulk_view *view, size_t i, double fraction) {
  const skulk_bullet_arrays *all = &view->bullets;
  return sk_camera_to_screen(&view->camera, all->previous_x[i] + (all->x[i] - all->previous_x[i]) * fraction,
                             all->previous_y[i] + (all->y[i] - all->previous_y[i]) * fraction);
}

static void draw_pictures(skulk_view *view, const skulk_volley *volley, const SkLook *look) {
  const skulk_bullet_arrays *all = &view->bullets;
  const SkCostume *costume = &look->costume;
  SkFrame frame =
      sk_costume_frame(costume, costume->animation, (double)skulk_tick(view->world) * skulk_dt(view->world));
  for (size_t i = volley->first; i < volley->first + volley->count; i++) {
    SkStance stance = {place_of(view, i, skulk_view_fraction(view)),
                       .facing = atan2(all->facing_y[i], all->facing_x[i])};
    sk_sprite_draw(view, look, frame, stance, 1, sk_color_fade(costume->tint, look->alpha), 0);
  }
}

static void draw_volley(skulk_view *view, const skulk_volley *volley, const SkLook *look) {
  const skulk_bullet_arrays *all = &view->bullets;
  const SkSilhouette *silhouette = look->silhouette ? look->silhouette : sk_silhouette_find("dot");
  uint32_t key = look->silhouette ? look->silhouette_key : sk_silhouette_key(silhouette);
  SkStance stance = {.radius = (look->size > 0 ? look->size : all->radius[volley->first]) * view->camera.zoom};
  SkRect area = sk_rect_grow(view->camera.screen, 2 * stance.radius);
  SkColor color = sk_color_fade(look->color, look->alpha);
  double fraction = skulk_view_fraction(view);
  bool turns = look->silhouette && look->turns;
  const SkSprite *sprite = NULL;
  for (size_t i = volley->first; i < volley->first + volley->count; i++) {
    stance.at = place_of(view, i, fraction);
    if (!sk_rect_holds(area, stance.at.x, stance.at.y)) continue;
    if (sprite) {
      sk_paint_sprite_about(&view->painter, sprite, stance.at, color);
      continue;
    }
    if (turns) stance.facing = atan2(all->facing_y[i], all->facing_x[i]);
    sprite = sk_silhouette_draw(&view->painter, silhouette, key, stance, color);
    if (turns) sprite = NULL;
  }
}

void sk_bullets_gather(skulk_view *view) {
  view->bullets = (skulk_bullet_arrays){.size = sizeof view->bullets};
  skulk_bullets(view->world, &view->bullets);
}

void sk_bullets_draw(skulk_view *view, int layer) {
  for (size_t i = 0; i < view->bullets.volley_count; i++) {
    const skulk_volley *volley = &view->bullets.volleys[i];
    const SkLook *look = look_of(view, volley, view->bullets.variant[volley->first]);
    if (look->layer == layer && !look->hidden && look->alpha > 0)
      (look->costume.picture ? draw_pictures : draw_volley)(view, volley, look);
  }
}

void sk_bullets_outline(skulk_view *view) {
  const SkLook outline = {.silhouette = sk_silhouette_find("ring"),
                          .silhouette_key = sk_silhouette_key(sk_silhouette_find("ring")),
                          .color = SK_WHITE,
                          .alpha = 1};
  for (size_t i = 0; i < view->bullets.volley_count; i++) draw_volley(view, &view->bullets.volleys[i], &outline);
}
