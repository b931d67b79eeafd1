/* What a scene puts over the game: its title, HUD lines and bars, controls, a banner and a menu. */
#include <math.h>
#include <string.h>

#include "view/view.h"

enum { TOP_LEFT, TOP, TOP_RIGHT, BOTTOM_LEFT, BOTTOM, BOTTOM_RIGHT, CORNERS, MAX_ICONS = 20, MOST_LINES = 64 };
#define PLACES "top_left top top_right bottom_left bottom bottom_right"
#define LINE_KEYS "text color at bar icon count of size"
#define STRIP_HEIGHT 30.0
#define KEY_HEIGHT 21.0
#define GAP 8.0
#define LINE_GAP 6.0

/* The lines so far, so that no two overlap in a small window. */
typedef struct Layout {
  SkRect area;
  double used[CORNERS]; /* how much of each place is taken */
  SkRect taken[MOST_LINES];
  size_t count;
} Layout;

static const SkRect *in_the_way(const Layout *layout, SkRect a) {
  for (const SkRect *b = layout->taken; b < layout->taken + layout->count; b++) {
    if (a.x < b->x + b->w + 2 * GAP && b->x < a.x + a.w + 2 * GAP && a.y < b->y + b->h && b->y < a.y + a.h) return b;
  }
  return NULL;
}

/* Moves it along its row to clear `other`, if there is room. */
static bool step_aside(const Layout *layout, SkRect *line, const SkRect *other) {
  SkRect moved = *line, area = layout->area;
  moved.x = other->x < line->x ? other->x + other->w + 3 * GAP : other->x - line->w - 3 * GAP;
  if (moved.x < area.x || moved.x + moved.w > area.x + area.w || in_the_way(layout, moved)) return false;
  *line = moved;
  return true;
}

/* The first free place, going inward. */
static SkRect place_line(Layout *layout, int place, double width, double height) {
  SkRect area = layout->area, line = {area.x + (area.w - width) * (place % 3) / 2, 0, width, height};
  bool at_top = place < BOTTOM_LEFT;
  for (size_t tries = 0; tries <= layout->count; tries++) {
    line.y = at_top ? area.y + layout->used[place] : area.y + area.h - layout->used[place] - height;
    const SkRect *other = in_the_way(layout, line);
    if (!other || (place % 3 == SK_CENTRE && step_aside(layout, &line, other))) break;
    layout->used[place] = LINE_GAP + (at_top ? other->y + other->h - area.y : area.y + area.h - other->y);
  }
  layout->used[place] += height + LINE_GAP;
  if (width > 0 && layout->count < MOST_LINES) layout->taken[layout->count++] = line;
  return line;
}

/* Those in the middle give way to those in the corners, and so are drawn in a later pass. */
static void draw_line(skulk_view *view, const SkDatum *data, Layout *layout, bool middle) {
  SkRect area = layout->area;
  bool record = data->value->type == SKULK_TABLE && sk_datum_record(data, LINE_KEYS);
  if (!sk_datum_given(data)) return;
  SkDigits digits;
  const char *text = sk_datum_text(data, record ? "text" : NULL, &digits);
  int place = sk_datum_choice(data, "at", PLACES, TOP_LEFT), align = place % 3;
  if (middle != (align == SK_CENTRE)) return;
  SkColor color = sk_datum_color(data, "color", SK_WHITE);
  SkDatum icon = sk_datum_field(data, "icon"), bar = sk_datum_field(data, "bar");
  const SkSilhouette *silhouette = sk_datum_given(&icon) ? sk_looks_silhouette(&icon) : NULL;
  int count = (int)sk_view_clamp(sk_datum_place(data, "count", 1), 0, MAX_ICONS);
  int icons = silhouette ? (int)sk_view_clamp(sk_datum_place(data, "of", count), count, MAX_ICONS) : 0;
  SkPen pen = {round(sk_datum_number(data, "size", 16, 6, 96)), icons || sk_datum_given(&bar) ? SK_WHITE : color,
               .limit = area.w, .shadow = true};

  double height = sk_pen_height(pen), step = pen.size * 1.3;
  double text_width = sk_font_width(&view->font, pen, text), icon_width = icons ? icons * step + 4 : 0;
  double bar_width = !sk_datum_given(&bar) ? 0 : align == SK_CENTRE ? fmin(area.w * 0.4, 380) : 130;
  double gap = bar_width > 0 && *text ? GAP : 0, width = icon_width + text_width + gap + bar_width;
  SkRect line = place_line(layout, place, width, height);
  double x = line.x, y = line.y;
  sk_widget_plate(view, line, 1);
  for (int i = 0; i < icons; i++) {
    SkStance stance = {
        {x + (i + 0.5) * step, y + height / 2}, pen.size / 2, .facing = silhouette->upright ? 0 : -SK_TURN / 4};
    sk_silhouette_draw(&view->painter, silhouette, sk_silhouette_key(silhouette), stance, i < count ? color : SK_SLATE);
  }
  sk_font_line(&view->font, pen, x + icon_width, y, text);
  if (bar_width > 0) {
    SkRect rect = {round(x + width - bar_width), round(y + height / 2 - 5), bar_width, 10};
    sk_widget_bar(view, rect, sk_datum_place(&bar, NULL, 0), color);
  }
}

static void draw_lines(skulk_view *view, Layout *layout, bool middle) {
  for (size_t i = 0; i < view->shown.value->length; i++) {
    SkDatum lines = sk_datum_entry(&view->shown, i);
    if (!sk_datum_in_family(&lines, "hud")) continue;
    bool several = lines.value->type == SKULK_TABLE && (!lines.value->length || !sk_datum_entry(&lines, 0).key);
    if (!several) draw_line(view, &lines, layout, middle);
    for (size_t at = 0, count = several ? sk_datum_list(&lines) : 0; at < count; at++) {
      SkDatum line = sk_datum_entry(&lines, at);
      draw_line(view, &line, layout, middle);
    }
  }
}

static void draw_title(skulk_view *view, Layout *layout) {
  const char *title = sk_datum_string(&view->shown, "title", "");
  SkPen pen = {16, SK_SILVER, true, .limit = layout->area.w / 2, .shadow = true};
  SkDatum menu = sk_datum_field(&view->shown, "menu");
  if (!*title || sk_datum_given(&menu)) return;
  SkRect line = place_line(layout, TOP_LEFT, sk_font_width(&view->font, pen, title), sk_pen_height(pen));
  sk_widget_plate(view, line, 1);
  sk_font_line(&view->font, pen, line.x, line.y, title);
}

/* An item is a string, or a key and what it does. Gives the top of its highest row. */
static double draw_controls(skulk_view *view, SkRect strip) {
  SkDatum controls = sk_datum_field(&view->shown, "controls");
  SkPen pen = {13, SK_SILVER, .limit = strip.w, .shadow = true};
  double x = strip.x;
  if (controls.value->type == SKULK_STRING) {
    const char *text = controls.value->as.string;
    sk_widget_plate(view, (SkRect){x, strip.y, sk_font_width(&view->font, pen, text), KEY_HEIGHT}, 1);
    sk_font_line(&view->font, pen, x, strip.y + 1, text);
    return strip.y;
  }
  for (size_t i = 0, count = sk_datum_list(&controls); i < count; i++) {
    SkDatum item = sk_datum_entry(&controls, i);
    if (item.value->type != SKULK_TABLE || item.value->length != 2) {
      sk_datum_expected(&item, "a key and what it does, such as { \"Space\", \"fire\" }");
      continue;
    }
    SkDatum key = sk_datum_entry(&item, 0), action = sk_datum_entry(&item, 1);
    const char *key_text = sk_datum_string(&key, NULL, ""), *text = sk_datum_string(&action, NULL, "");
    double width = sk_widget_key_width(view, key_text) + 6 + sk_font_width(&view->font, pen, text);
    if (x + width > strip.x + strip.w && x > strip.x) {
      x = strip.x;
      strip.y -= KEY_HEIGHT + LINE_GAP;
    }
    sk_widget_plate(view, (SkRect){x, strip.y, width, KEY_HEIGHT}, 1);
    x += sk_widget_key(view, (skulk_point){x, strip.y}, key_text) + 6;
    x += sk_font_line(&view->font, pen, x, strip.y + 1, text) + 16;
  }
  return strip.y;
}

static void draw_banner(skulk_view *view, SkRect screen) {
  SkDatum data = sk_datum_field(&view->shown, "banner");
  bool record = data.value->type == SKULK_TABLE && sk_datum_record(&data, "text detail color");
  if (!sk_datum_given(&data)) return;
  SkDigits digits, more_digits;
  const char *text = sk_datum_text(&data, record ? "text" : NULL, &digits);
  const char *detail = sk_datum_text(&data, "detail", &more_digits);
  SkColor color = sk_datum_color(&data, "color", SK_WHITE);
  SkPen big = {round(sk_view_clamp(screen.w / 24, 20, 44)), color, true, SK_CENTRE, .limit = screen.w - 2 * SK_PAD};
  SkPen small = {16, 0, .align = SK_CENTRE, .limit = big.limit};
  double height = sk_pen_height(big) + sk_font_paragraph(&view->font, small, 0, 0, detail, 8) + (*detail ? 44 : 32);
  SkRect band = {screen.x, round(screen.y + screen.h * 0.42 - height / 2), screen.w, height};
  sk_paint_rect(&view->painter, band, sk_color_fade(SK_BLACK, 0.86));
  sk_paint_rect(&view->painter, (SkRect){band.x, band.y, band.w, 2}, color);
  sk_paint_rect(&view->painter, (SkRect){band.x, band.y + band.h - 2, band.w, 2}, color);
  small.color = SK_SILVER;
  sk_font_line(&view->font, big, band.x + band.w / 2, band.y + 16, text);
  sk_font_paragraph(&view->font, small, band.x + band.w / 2, band.y + 20 + sk_pen_height(big), detail, 8);
}

static void draw_menu_item(skulk_view *view, const SkDatum *data, SkRect row, bool chosen) {
  bool record = data->value->type == SKULK_TABLE && sk_datum_record(data, "text detail icon color");
  SkDigits digits;
  SkColor color = sk_datum_color(data, "color", SK_ACCENT);
  SkDatum icon = sk_datum_field(data, "icon");
  const SkSilhouette *silhouette = sk_datum_given(&icon) ? sk_looks_silhouette(&icon) : NULL;
  sk_paint_rect(&view->painter, row, sk_color_fade(sk_color_mix(SK_PANEL_COLOR, color, chosen ? 0.16 : 0.01), 0.94));
  sk_paint_frame(&view->painter, row, chosen ? 2 : 1, chosen ? color : SK_SLATE);
  double x = row.x + (silhouette ? row.h + 4 : 18);
  if (silhouette) {
    SkStance stance = {{row.x + row.h / 2 + 4, row.y + row.h / 2}, .radius = row.h * 0.27};
    sk_silhouette_draw(&view->painter, silhouette, sk_silhouette_key(silhouette), stance, color);
  }
  const char *detail = sk_datum_string(data, "detail", "");
  bool stacked = *detail && row.h >= 46;
  SkPen pen = {18, chosen ? SK_WHITE : SK_SILVER, true, .limit = fmax(row.x + row.w - x - 12, 1)};
  double y = row.y + (row.h - (stacked ? 43 : 25)) / 2;
  double width = sk_font_line(&view->font, pen, x, y, sk_datum_text(data, record ? "text" : NULL, &digits));
  double indent = stacked ? 0 : width + 2 * GAP;
  SkPen small = {13, chosen ? SK_SILVER : SK_GRAY, .limit = pen.limit - indent};
  if (small.limit > 4 * small.size) sk_font_line(&view->font, small, x + indent, y + (stacked ? 24 : 5), detail);
}

static void draw_menu(skulk_view *view, SkRect screen) {
  SkDatum data = sk_datum_field(&view->shown, "menu"), items = sk_datum_field(&data, "items");
  if (!sk_datum_record(&data, "title detail items selected")) return;
  size_t count = sk_datum_list(&items);
  const char *title = sk_datum_string(&data, "title", ""), *detail = sk_datum_string(&data, "detail", "");
  double selected = sk_datum_place(&data, "selected", 0), head = (*title ? 66 : 0) + (*detail ? 40 : 0);
  double room = screen.h - head - 2 * STRIP_HEIGHT, width = fmin(640, screen.w - 2 * SK_PAD);
  double step = floor(sk_view_clamp(room / fmax((double)count, 1), 38, 74));
  size_t rows = (size_t)sk_view_clamp(room / step, 1, fmax((double)count, 1));
  size_t first = (size_t)sk_view_clamp(selected - (double)rows / 2, 0, (double)(count > rows ? count - rows : 0));
  double middle = screen.x + screen.w / 2, y = round(screen.y + (screen.h - head - (double)rows * step) / 2 - 8);
  sk_font_line(&view->font, (SkPen){44, SK_WHITE, true, SK_CENTRE, screen.w, true}, middle, y, title);
  sk_font_line(&view->font, (SkPen){15, SK_SILVER, false, SK_CENTRE, screen.w, true}, middle, y + head - 42, detail);
  for (size_t i = first; i < count && i < first + rows; i++) {
    SkDatum item = sk_datum_entry(&items, i);
    SkRect row = {round(middle - width / 2), y + head + (double)(i - first) * step, width, step - GAP};
    draw_menu_item(view, &item, row, (double)(i + 1) == selected);
    sk_widget_hotspot(view, row, SK_DO_PICK, (int64_t)i + 1, NULL);
  }
}

SkRect sk_hud_draw(skulk_view *view) {
  SkRect screen = view->camera.screen;
  Layout layout = {.area = sk_rect_grow(screen, -SK_PAD)};
  SkRect strip = {layout.area.x, screen.y + screen.h - STRIP_HEIGHT, layout.area.w, STRIP_HEIGHT};
  SkPen hint = {12, SK_GRAY, .shadow = true};
  const char *keys = "F1 help  \xc2\xb7  F2 inspector";
  double width = sk_font_width(&view->font, hint, keys), x = strip.x + strip.w - width;
  sk_widget_plate(view, (SkRect){x, strip.y, width, KEY_HEIGHT}, 1);
  sk_font_line(&view->font, hint, x, strip.y + 2, keys);
  strip.w -= width + 2 * GAP;
  layout.area.h = (view->options.inspector_only ? strip.y : draw_controls(view, strip)) - layout.area.y - GAP;
  if (!view->options.inspector_only) {
    draw_title(view, &layout);
    draw_lines(view, &layout, false);
    draw_lines(view, &layout, true);
    draw_banner(view, screen);
    draw_menu(view, screen);
  }
  layout.area.h -= fmax(layout.used[BOTTOM_LEFT], layout.used[BOTTOM]);
  return layout.area;
}
