/* The list of keys. */
#include <math.h>

#include "view/view.h"

#define ROW 25.0
#define COLUMN 350.0

/* A row with no key is a heading. */
typedef struct Row {
  const char *key, *text;
} Row;

static const Row game[] = {{NULL, "GAME"},
                           {"Arrows, WASD", "left, right, up, down"},
                           {"Space, Enter", "action (pad A)"},
                           {"X, Shift", "action2 (pad B)"},
                           {"C  V", "action3, action4 (pad X, Y)"},
                           {"Q  E", "previous, next (shoulders)"},
                           {"1 to 9", "slot1 to slot9"},
                           {"R", "restart (pad Start)"},
                           {"K  L", "save, load (triggers)"},
                           {NULL, "WINDOW"},
                           {"Wheel, -  =", "zoom"},
                           {"Middle drag", "pan"},
                           {"Home", "give the camera back"},
                           {"F5", "restart the scene"},
                           {"F11", "full screen"},
                           {"Esc", "close panels, or go back"},
                           {"Ctrl+Q", "quit"}};

static const Row inspector[] = {{NULL, "INSPECTOR"},
                                {"F2", "open or close it"},
                                {"Click", "choose an actor (or Ctrl+click)"},
                                {"Tab", "choose the next actor"},
                                {"Click", "on a state: pause when it is entered"},
                                {"Right click", "on a state: put the actor in it"},
                                {"`", "set a value, send an event"},
                                {"F3", "where the time goes"},
                                {NULL, "TIME"},
                                {"P", "pause"},
                                {".", "one tick"},
                                {"[  ]  \\", "slower, faster, normal"},
                                {",  Backspace", "back a tick, back a second"},
                                {"End  T", "to the newest; take over here"},
                                {NULL, "OVERLAYS"},
                                {"F4", "state names"},
                                {"F6", "sensors and sight cones"},
                                {"F7", "paths"},
                                {"F8", "routes and markers"},
                                {"F9", "contacts"},
                                {"F10", "bodies, walls and joints"}};

static void draw_column(skulk_view *view, SkRect area, const Row *rows, size_t count, double step) {
  for (size_t i = 0; i < count; i++) {
    double y = round(area.y + (double)i * step), indent = round(area.w * 0.33);
    if (rows[i].key) {
      sk_widget_key(view, (skulk_point){area.x, y}, rows[i].key);
      sk_font_line(&view->font, (SkPen){13, SK_SILVER, .limit = area.w - indent}, area.x + indent, y + 1, rows[i].text);
    } else {
      sk_font_line(&view->font, (SkPen){11, SK_ACCENT, .bold = true}, area.x, y + 6, rows[i].text);
    }
  }
}

void sk_help_draw(skulk_view *view) {
  SkRect window = {0, 0, view->painter.width, view->painter.height};
  double columns = view->options.inspector_only ? 1 : 2, rows = SDL_max(SK_LENGTH(game), SK_LENGTH(inspector));
  double step = sk_view_clamp((window.h - 100) / rows, 16, ROW), column = fmin(COLUMN, (window.w - 60) / columns);
  SkRect panel = {0, 0, round(columns * column + 48), round(rows * step + 76)};
  panel.x = round((window.w - panel.w) / 2);
  panel.y = round(fmax((window.h - panel.h) / 2, 0));
  sk_paint_rect(&view->painter, window, sk_color_fade(SK_BLACK, 0.6));
  sk_widget_panel(view, panel);
  sk_widget_hotspot(view, window, SK_DO_PANEL, SKULK_PANEL_HELP, NULL);
  double x = panel.x + 24;
  double used = sk_font_line(&view->font, (SkPen){20, SK_WHITE, .bold = true}, x, panel.y + 16, "Keys");
  sk_font_line(&view->font, (SkPen){13, SK_GRAY, .align = SK_RIGHT, .limit = fmax(panel.w - used - 64, 1)},
               panel.x + panel.w - 24, panel.y + 22, "Save a script and it reloads.");
  SkRect area = {x, panel.y + 54, column, 0};
  if (columns > 1) draw_column(view, area, game, SK_LENGTH(game), step);
  area.x += (columns - 1) * column;
  draw_column(view, area, inspector, SK_LENGTH(inspector), step);
}
