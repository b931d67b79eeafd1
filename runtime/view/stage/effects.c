/* Short effects that scripts set off with emit. They run on the world's clock, so they pause with it. */
#include <math.h>
#include <string.h>

#include "view/view.h"

enum { FLASH, RING, BURST, BEAM, TEXT, SHAKE, TINT, SOUND };
#define KINDS "flash ring burst beam text shake tint sound"
#define KEYS "x y actor to to_x to_y text color size seconds"
#define SOUND_KEYS "x y actor file volume"
#define PREFIX "view."

static const struct {
  double seconds, size;
  SkColor color;
} defaults[] = {{0.15, 0, SK_WHITE}, {0.4, 24, SK_WHITE}, {0.45, 20, SK_ORANGE}, {0.15, 1.5, SK_YELLOW},
                {0.9, 14, SK_WHITE}, {0.3, 4, 0},         {0.3, 0, SK_RED}};

/* An actor that has just been despawned is still where the last frame drew it. */
static bool locate(skulk_view *view, skulk_actor actor, skulk_point *at) {
  skulk_pose pose;
  if (skulk_alive(view->world, actor) && skulk_get_pose(view->world, actor, &pose) == SKULK_OK) {
    *at = (skulk_point){pose.x, pose.y};
    return true;
  }
  for (size_t i = 0; actor && i < view->cast.count; i++) {
    if (view->cast.figures[i].actor != actor) continue;
    *at = sk_camera_to_world(&view->camera, view->cast.figures[i].stance.at);
    return true;
  }
  return false;
}

static skulk_actor read_actor(const SkDatum *data, const char *key, skulk_actor otherwise) {
  SkDatum field = sk_datum_field(data, key);
  if (field.value->type == SKULK_ACTOR) return field.value->as.actor;
  if (sk_datum_given(&field)) sk_datum_expected(&field, "an actor");
  return otherwise;
}

static void start_sound(skulk_view *view, const skulk_event *event, const SkDatum *data) {
  skulk_point at = {sk_datum_place(data, "x", NAN), sk_datum_place(data, "y", NAN)};
  skulk_actor actor = read_actor(data, "actor", event ? event->actor : 0);
  sk_sounds_play(view, data, !isnan(at.x + at.y) || locate(view, actor, &at) ? &at : NULL);
}

/* With no event it only checks the data. `target` is where a beam goes if the data does not say. */
static void start(skulk_view *view, const skulk_event *event, int kind, const SkDatum *data, skulk_actor target) {
  if (kind == SOUND) {
    start_sound(view, event, data);
    return;
  }
  SkDigits digits;
  SkEffect effect = {.kind = kind,
                     .tick = event ? event->tick : 0,
                     .seconds = sk_datum_number(data, "seconds", defaults[kind].seconds, 0.01, 60),
                     .size = sk_datum_number(data, "size", defaults[kind].size, 0, kind == TEXT ? 128 : 4096),
                     .actor = read_actor(data, "actor", event ? event->actor : 0),
                     .color = sk_datum_color(data, "color", defaults[kind].color)};
  bool bare = data->value->type != SKULK_TABLE && kind == TEXT;
  SDL_utf8strlcpy(effect.text, sk_datum_text(data, bare ? NULL : "text", &digits), sizeof effect.text);
  effect.at = (skulk_point){sk_datum_place(data, "x", NAN), sk_datum_place(data, "y", NAN)};
  effect.to = (skulk_point){sk_datum_place(data, "to_x", NAN), sk_datum_place(data, "to_y", NAN)};
  target = read_actor(data, "to", target);
  bool placed = !isnan(effect.at.x + effect.at.y), aimed = !isnan(effect.to.x + effect.to.y);
  if (!event) return;
  if (kind == FLASH && !effect.actor) {
    sk_datum_complain(data, "needs an actor");
  } else if (kind < SHAKE && !placed && !effect.actor) {
    sk_datum_complain(data, "needs x and y, or an actor");
  } else if (kind == BEAM && !aimed && !target) {
    sk_datum_complain(data, "needs to_x and to_y, or an actor as `to`");
  } else if (view->effect_count < SK_MAX_EFFECTS) {
    if (kind > FLASH && kind < SHAKE && !placed && !locate(view, effect.actor, &effect.at)) return;
    if (kind == BEAM && !aimed && !locate(view, target, &effect.to)) return;
    view->effects[view->effect_count++] = effect;
  }
}

static void start_described(skulk_view *view, const skulk_event *event, const SkDatum *data) {
  int kind = sk_datum_choice(data, "kind", KINDS, RING);
  if (!sk_datum_record(data, kind == SOUND ? "kind " SOUND_KEYS : "kind " KEYS)) return;
  start(view, event, kind, data, event && event->data.type == SKULK_ACTOR ? event->data.as.actor : 0);
}

static void start_all(skulk_view *view, const skulk_event *event, const SkDatum *data) {
  bool several = data->value->type == SKULK_TABLE && data->value->length && !sk_datum_entry(data, 0).key;
  if (!several) start_described(view, event, data);
  for (size_t i = 0, count = several ? sk_datum_list(data) : 0; i < count; i++) {
    SkDatum item = sk_datum_entry(data, i);
    start_described(view, event, &item);
  }
}

void sk_effects_check(skulk_view *view) {
  SkDatum table = sk_datum_field(&view->shown, "effects");
  for (size_t i = 0, count = sk_datum_record(&table, NULL) ? table.value->length : 0; i < count; i++) {
    SkDatum data = sk_datum_entry(&table, i);
    start_all(view, NULL, &data);
  }
}

void sk_effects_hear(skulk_view *view, const skulk_event *event, const skulk_value *by_name) {
  if (strncmp(event->name, PREFIX, strlen(PREFIX)) == 0) {
    skulk_value name = skulk_string(event->name + strlen(PREFIX));
    SkDatum data = {&name, .key = event->name, .notices = &view->notices, .emitted = true};
    int kind = sk_datum_choice(&data, NULL, KINDS, -1);
    data.value = &event->data;
    if (kind < 0) return;
    if ((kind != TEXT && kind != SOUND) || event->data.type == SKULK_TABLE)
      sk_datum_record(&data, kind == SOUND ? SOUND_KEYS : KEYS);
    start(view, event, kind, &data, 0);
    return;
  }
  SkDatum table = {by_name, .key = "effects", .notices = &view->notices, .emitted = true};
  SkDatum data = sk_datum_field(&table, event->name);
  start_all(view, event, &data);
}

/* From 0 to 1 over its life. */
static double progress_of(const skulk_view *view, const SkEffect *effect) {
  double ticks = (double)(skulk_tick(view->world) - effect->tick) + skulk_view_fraction(view);
  return ticks * skulk_dt(view->world) / effect->seconds;
}

void sk_effects_update(skulk_view *view) {
  size_t kept = 0;
  view->camera.shake = 0;
  for (size_t i = 0; i < view->effect_count; i++) {
    const SkEffect *effect = &view->effects[i];
    double progress = progress_of(view, effect);
    if (progress < 0 || progress >= 1) continue;
    if (effect->kind == SHAKE) view->camera.shake = fmax(view->camera.shake, effect->size * (1 - progress));
    view->effects[kept++] = *effect;
  }
  view->effect_count = kept;
}

void sk_effects_flash(skulk_view *view) {
  for (size_t i = 0; i < view->effect_count; i++) {
    const SkEffect *effect = &view->effects[i];
    for (size_t at = 0; effect->kind == FLASH && at < view->cast.count; at++) {
      SkFigure *figure = &view->cast.figures[at];
      if (figure->actor != effect->actor) continue;
      figure->flash = sk_color_fade(effect->color, fmin(1.6 * (1 - progress_of(view, effect)), 1));
      figure->look.color = sk_color_mix(figure->look.color, effect->color, 1.6 * (1 - progress_of(view, effect)));
    }
  }
}

static void draw_burst(skulk_view *view, const SkEffect *effect, skulk_point at, double reach, SkColor color) {
  uint32_t hash = sk_view_hash(&effect->at, sizeof effect->at);
  double size = fmax(effect->size * view->camera.zoom * 0.1 * (color & 0xff) / 255, 1);
  for (int i = 0; i < 12; i++) {
    hash = sk_view_hash(&hash, sizeof hash);
    double angle = (i + (hash & 0xff) / 256.0) * SK_TURN / 12, out = reach * (0.45 + (hash >> 8 & 0xff) / 460.0);
    SkStance spark = {{at.x + cos(angle) * out, at.y + sin(angle) * out}, .radius = size};
    sk_silhouette_icon(&view->painter, "dot", spark, color);
  }
}

void sk_effects_draw(skulk_view *view) {
  SkPainter *painter = &view->painter;
  double tint = 0;
  SkColor tint_color = 0;
  for (size_t i = 0; i < view->effect_count; i++) {
    const SkEffect *effect = &view->effects[i];
    double progress = progress_of(view, effect), eased = 1 - (1 - progress) * (1 - progress);
    double size = effect->size * view->camera.zoom;
    SkColor color = sk_color_fade(effect->color, 1 - progress * progress);
    skulk_point at = sk_camera_to_screen(&view->camera, effect->at.x, effect->at.y);
    if (effect->kind == RING) {
      sk_paint_ring(painter, at, size * eased, 1 + 2 * (1 - progress), color);
    } else if (effect->kind == BURST) {
      draw_burst(view, effect, at, size * eased, color);
    } else if (effect->kind == BEAM) {
      skulk_point to = sk_camera_to_screen(&view->camera, effect->to.x, effect->to.y);
      sk_paint_line(painter, at, to, size * 2.5, sk_color_fade(color, 0.25));
      sk_paint_line(painter, at, to, size, color);
    } else if (effect->kind == TEXT) {
      SkPen pen = {round(effect->size), color, true, SK_CENTRE, .shadow = true};
      double width = sk_font_width(&view->font, pen, effect->text), y = at.y - sk_pen_height(pen) - 8 - 26 * eased;
      sk_widget_plate(view, (SkRect){at.x - width / 2, y + 2, width, sk_pen_height(pen) - 4}, (color & 0xff) / 255.0);
      sk_font_line(&view->font, pen, at.x, y, effect->text);
    } else if (effect->kind == TINT && 1 - progress > tint) {
      tint = 1 - progress;
      tint_color = effect->color;
    }
  }
  sk_paint_rect(painter, view->camera.screen, sk_color_fade(tint_color, 0.25 * tint));
}
