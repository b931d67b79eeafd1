/* Actors and bullets whose looks are pictures. */
#include <math.h>
#include <string.h>

#include "view/view.h"

#define LARGEST_TURNED 4096.0 /* the software renderer turns a picture in a surface of its own */
#define FARTHEST 1e6

SkRect sk_sprite_place(const SkCostume *costume, SkFrame frame, double zoom) {
  double x = isnan(costume->origin_x) ? frame.untrimmed.w / 2.0 : costume->origin_x;
  double y = isnan(costume->origin_y) ? frame.untrimmed.h / 2.0 : costume->origin_y;
  double scale = costume->scale * zoom;
  return (SkRect){-(frame.untrimmed.x + x) * scale, -(frame.untrimmed.y + y) * scale, frame.source.w * scale,
                  frame.source.h * scale};
}

static const char *choose_animation(skulk_view *view, const SkFigure *figure, double *seconds) {
  const SkCostume *costume = &figure->look.costume;
  skulk_display display = {.size = sizeof display};
  skulk_get_display(view->world, figure->actor, &display);
  *seconds = figure->state ? display.state_seconds : (double)skulk_tick(view->world) * skulk_dt(view->world);
  if (costume->of_state) return costume->of_state;
  for (uint32_t i = 0; i < display.text_count; i++) {
    if (strcmp(display.texts[i].name, "animation") != 0) continue;
    skulk_value name = skulk_string(display.texts[i].text);
    if (!sk_costume_has(costume, &(SkDatum){&name, .key = "self:show(\"animation\")", .notices = &view->notices}))
      break;
    *seconds = display.texts[i].seconds;
    return display.texts[i].text;
  }
  if (costume->namesake) return costume->namesake;
  return figure->moving && costume->moving ? costume->moving : costume->animation;
}

double sk_sprite_height(const skulk_view *view, const SkFigure *figure) {
  const SkCostume *costume = &figure->look.costume;
  if (!costume->picture) return 0;
  SkFrame frame = sk_costume_frame(costume, costume->animation, 0);
  double zoom = view->camera.zoom * figure->showing.scale;
  return -sk_sprite_place(costume, frame, zoom).y -
         sk_picture_headroom(costume->picture, frame.source) * zoom * costume->scale;
}

void sk_sprites_animate(skulk_view *view) {
  for (size_t i = 0; i < view->cast.count; i++) {
    SkFigure *figure = &view->cast.figures[i];
    if (!figure->look.costume.picture || figure->continued) continue;
    double seconds;
    const char *animation = choose_animation(view, figure, &seconds);
    figure->frame = sk_costume_frame(&figure->look.costume, animation, seconds);
    SkRect place = sk_sprite_place(&figure->look.costume, figure->frame, view->camera.zoom * figure->showing.scale);
    if (figure->stance.radius <= 0) figure->stance.radius = fmax(place.w, place.h) / 2;
  }
}

static void use_color(SDL_Texture *texture, SkColor color, bool smooth) {
  SDL_SetTextureColorMod(texture, (Uint8)(color >> 24), (Uint8)(color >> 16), (Uint8)(color >> 8));
  SDL_SetTextureAlphaMod(texture, (Uint8)color);
  SDL_ScaleMode mode, wanted = smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest;
  if (SDL_GetTextureScaleMode(texture, &mode) == 0 && mode != wanted) SDL_SetTextureScaleMode(texture, wanted);
}

void sk_sprite_draw(skulk_view *view, const SkLook *look, SkFrame frame, SkStance stance, double scale, SkColor tint,
                    SkColor flash) {
  SkPainter *painter = &view->painter;
  const SkCostume *costume = &look->costume;
  SkRect place = sk_sprite_place(costume, frame, view->camera.zoom * scale * painter->density);
  double reach = hypot(fabs(place.x) + place.w, fabs(place.y) + place.h) / painter->density;
  if (!sk_rect_holds(sk_rect_grow(view->camera.screen, reach), stance.at.x, stance.at.y) || reach > FARTHEST) return;
  bool mirrored = !look->turns && costume->flips && cos(stance.facing) < -1e-6;
  double degrees = look->turns ? stance.facing * 360 / SK_TURN : 0;
  if (mirrored) place.x = -place.x - place.w;
  if (painter->software && (mirrored || degrees != 0) && fmax(place.w, place.h) > LARGEST_TURNED) return;
  /* On whole pixels, so that its own do not shimmer as it moves. */
  double x = round(stance.at.x * painter->density), y = round(stance.at.y * painter->density);
  SDL_FPoint pivot = {(float)-round(place.x), (float)-round(place.y)};
  SDL_FRect to = {(float)x - pivot.x, (float)y - pivot.y, (float)round(place.w), (float)round(place.h)};
  SDL_Texture *textures[] = {costume->picture->texture, costume->picture->blank};
  SkColor colors[] = {tint, flash};
  sk_paint_flush(painter);
  for (size_t i = 0; i < SK_LENGTH(textures); i++) {
    if (!(colors[i] & 0xff)) continue;
    use_color(textures[i], colors[i], costume->smooth);
    SDL_RenderCopyExF(painter->renderer, textures[i], &frame.source, &to, degrees, &pivot,
                      mirrored ? SDL_FLIP_HORIZONTAL : SDL_FLIP_NONE);
  }
}
