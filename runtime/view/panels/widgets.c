/* The pieces that panels are made of. They are drawn anew each frame, and leave hotspots for the next clicks. */
#include <math.h>
#include <string.h>

#include "view/view.h"

#define BUTTON_HEIGHT 24.0

void sk_widget_hotspot(skulk_view *view, SkRect rect, SkCommand command, int64_t argument, const char *name) {
  if (view->hotspot_count == SK_MAX_HOTSPOTS || rect.y > view->painter.height || rect.y + rect.h < 0) return;
  SkHotspot *hotspot = &view->hotspots[view->hotspot_count++];
  *hotspot = (SkHotspot){rect, command, argument, ""};
  if (name) SDL_strlcpy(hotspot->name, name, sizeof hotspot->name);
}

bool sk_widget_hovered(const skulk_view *view, SkRect rect) {
  return view->devices.has_pointer && sk_rect_holds(rect, view->devices.pointer.x, view->devices.pointer.y);
}

void sk_widget_panel(skulk_view *view, SkRect rect) {
  sk_paint_rect(&view->painter, rect, SK_PANEL_COLOR);
  sk_paint_frame(&view->painter, rect, 1, sk_color_mix(SK_PANEL_COLOR, SK_SLATE, 0.7));
  sk_widget_hotspot(view, rect, SK_DO_NOTHING, 0, NULL);
}

double sk_widget_button(skulk_view *view, skulk_point at, const char *label, bool lit, SkCommand command,
                        int64_t argument) {
  SkPen pen = {12, lit ? SK_BLACK : SK_SILVER, .align = SK_CENTRE};
  SkRect rect = {at.x, at.y, fmax(round(sk_font_width(&view->font, pen, label)) + 16, BUTTON_HEIGHT), BUTTON_HEIGHT};
  SkColor color = lit ? SK_ACCENT : sk_color_mix(SK_PANEL_COLOR, SK_SLATE, 0.6);
  sk_paint_rect(&view->painter, rect, sk_color_mix(color, SK_WHITE, sk_widget_hovered(view, rect) ? 0.12 : 0));
  sk_font_line(&view->font, pen, rect.x + rect.w / 2, rect.y + 4, label);
  sk_widget_hotspot(view, rect, command, argument, NULL);
  return rect.w;
}

void sk_widget_plate(skulk_view *view, SkRect text, double alpha) {
  SkRect plate = {text.x - 6, text.y - 2, text.w + 12, text.h + 4};
  if (text.w > 0) sk_paint_rect(&view->painter, plate, sk_color_fade(SK_BLACK, 0.85 * alpha));
}

static const SkPen key_pen = {12, SK_WHITE, .align = SK_CENTRE, .limit = 240};

double sk_widget_key_width(skulk_view *view, const char *key) {
  return fmax(round(sk_font_width(&view->font, key_pen, key)) + 10, 20);
}

double sk_widget_key(skulk_view *view, skulk_point at, const char *key) {
  SkRect rect = {round(at.x), at.y, sk_widget_key_width(view, key), 20};
  sk_paint_rect(&view->painter, rect, sk_color_mix(SK_NIGHT, SK_SLATE, 0.7));
  sk_paint_rect(&view->painter, (SkRect){rect.x, rect.y + rect.h, rect.w, 2}, SK_NIGHT);
  sk_font_line(&view->font, key_pen, rect.x + rect.w / 2, rect.y + 2, key);
  return rect.w;
}

void sk_widget_bar(skulk_view *view, SkRect rect, double amount, SkColor color) {
  sk_paint_rect(&view->painter, rect, sk_color_mix(SK_NIGHT, SK_SLATE, 0.6));
  rect.w = amount > 0 ? fmax(rect.w * fmin(amount, 1), 1) : 0;
  sk_paint_rect(&view->painter, rect, color);
}

const char *sk_widget_path(skulk_view *view, SkPen pen, const char *path, char room[SK_NAME_SIZE]) {
  const char *fitted = path, *dot = strchr(path, '.');
  double limit = pen.limit;
  for (pen.limit = 0; dot && sk_font_width(&view->font, pen, fitted) > limit; dot = strchr(dot + 1, '.')) {
    SDL_snprintf(room, SK_NAME_SIZE, "\xe2\x80\xa6%s", dot + 1);
    fitted = room;
  }
  return fitted;
}
