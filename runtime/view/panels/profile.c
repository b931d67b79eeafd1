/* Where a tick's time goes: by phase, and by type and state. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "view/view.h"

#define WIDTH 330.0
#define FIGURES_WIDTH 100.0
#define ROW 18.0
#define CHART_HEIGHT 36.0

static const char *const phase_names[SK_PHASES] = {"timers", "events", "movement", "physics", "sensors", "collector"};
static const SkColor phase_colors[SK_PHASES] = {SK_YELLOW, SK_ORANGE, SK_GREEN, SK_BLUE, SK_PURPLE, SK_PINK};

static void gather(skulk_view *view) {
  SkProfile *profile = &view->profile;
  skulk_value facts;
  if (skulk_inspect_world(view->world, &facts) != SKULK_OK) return;
  double ticks = skulk_to_number(skulk_field(&facts, "ticks"), 0);
  if (ticks < 1) return;
  for (size_t i = 0; i < SK_PHASES; i++) {
    profile->phases[i] = skulk_to_number(skulk_field(skulk_field(&facts, "phases"), phase_names[i]), 0) / ticks;
  }
  const skulk_value *costs = skulk_field(&facts, "costs");
  profile->cost_count = SDL_min(costs->length, SK_MAX_COSTS);
  for (size_t i = 0; i < profile->cost_count; i++) {
    const skulk_value *cost = &costs->as.entries[i].value;
    SDL_strlcpy(profile->costs[i].type, skulk_to_string(skulk_field(cost, "type"), "?"), SK_NAME_SIZE);
    SDL_strlcpy(profile->costs[i].state, skulk_to_string(skulk_field(cost, "state"), "-"), SK_NAME_SIZE);
    profile->costs[i].seconds = skulk_to_number(skulk_field(cost, "seconds"), 0) / ticks;
    profile->costs[i].resumes = skulk_to_number(skulk_field(cost, "resumes"), 0) / ticks;
  }
}

void sk_profile_sample(skulk_view *view, double seconds) {
  SkProfile *profile = &view->profile;
  profile->samples[profile->sample_count++ % SK_TICK_SAMPLES] = seconds;
  if (!(view->panels & SKULK_PANEL_PROFILE) || profile->sample_count % SK_TICK_SAMPLES) return;
  gather(view);
  profile->filled = true;
  sk_view_track(view);
}

static void draw_chart(skulk_view *view, SkRect area) {
  const SkProfile *profile = &view->profile;
  size_t count = SDL_min(profile->sample_count, SK_TICK_SAMPLES);
  double longest = 1e-9, total = 0, step = area.w / SK_TICK_SAMPLES;
  for (size_t i = 0; i < count; i++) {
    longest = fmax(longest, profile->samples[i]);
    total += profile->samples[i];
  }
  char text[64];
  snprintf(text, sizeof text, "%.3f ms a tick", total * 1e3 / fmax((double)count, 1));
  sk_font_line(&view->font, (SkPen){16, SK_WHITE, .bold = true}, area.x, area.y, text);
  snprintf(text, sizeof text, "longest %.3f", longest * 1e3);
  sk_font_line(&view->font, (SkPen){12, SK_GRAY, .align = SK_RIGHT}, area.x + area.w, area.y + 4, text);
  area.y += 28;
  sk_paint_rect(&view->painter, (SkRect){area.x, area.y, area.w, CHART_HEIGHT}, SK_NIGHT);
  for (size_t i = 0; i < count; i++) {
    double seconds = profile->samples[(profile->sample_count - 1 - i) % SK_TICK_SAMPLES];
    double height = fmax(seconds / longest * CHART_HEIGHT, 1);
    SkRect bar = {area.x + area.w - (double)(i + 1) * step, area.y + CHART_HEIGHT - height, step, height};
    sk_paint_rect(&view->painter, bar, seconds > skulk_dt(view->world) ? SK_RED : sk_color_fade(SK_ACCENT, 0.8));
  }
}

static void draw_heading(skulk_view *view, SkRect *row, const char *name, const char *units) {
  row->y += 8;
  sk_font_line(&view->font, (SkPen){11, SK_ACCENT, .bold = true}, row->x, row->y, name);
  sk_font_line(&view->font, (SkPen){11, SK_GRAY, .align = SK_RIGHT}, row->x + row->w, row->y, units);
  row->y += ROW;
}

static void draw_row(skulk_view *view, SkRect *row, const char *name, double seconds) {
  char text[32];
  snprintf(text, sizeof text, "%.1f", seconds * 1e6);
  sk_font_line(&view->font, (SkPen){12, SK_SILVER, .limit = row->w - FIGURES_WIDTH}, row->x, row->y, name);
  sk_font_line(&view->font, (SkPen){12, SK_WHITE, .align = SK_RIGHT}, row->x + row->w, row->y, text);
  row->y += ROW;
}

void sk_profile_draw(skulk_view *view) {
  SkProfile *profile = &view->profile;
  if (!profile->filled) gather(view);
  SkRect screen = view->camera.screen;
  double height = 2 * SK_PAD + 28 + CHART_HEIGHT + (double)(SK_PHASES + profile->cost_count + 4) * ROW + 24;
  SkRect panel = {screen.x + screen.w - WIDTH - SK_PAD, screen.y + SK_PAD, WIDTH, height};
  SkRect row = sk_rect_grow(panel, -SK_PAD);
  sk_widget_panel(view, panel);
  draw_chart(view, row);
  row.y += 28 + CHART_HEIGHT;

  double total = 1e-12;
  for (size_t i = 0; i < SK_PHASES; i++) total += profile->phases[i];
  draw_heading(view, &row, "PHASES", "\xc2\xb5s");
  for (size_t i = 0; i < SK_PHASES; i++) {
    sk_widget_bar(view, (SkRect){row.x + 80, row.y + 5, row.w - 140, 7}, profile->phases[i] / total, phase_colors[i]);
    draw_row(view, &row, phase_names[i], profile->phases[i]);
  }
  draw_heading(view, &row, "DEAREST STATES", "\xc2\xb5s");
  sk_font_line(&view->font, (SkPen){11, SK_GRAY, .align = SK_RIGHT}, row.x + row.w - 60, row.y - ROW, "resumes");
  char text[96];
  for (size_t i = 0; i < profile->cost_count; i++) {
    snprintf(text, sizeof text, "%.2f", profile->costs[i].resumes);
    sk_font_line(&view->font, (SkPen){12, SK_GRAY, .align = SK_RIGHT}, row.x + row.w - 60, row.y, text);
    char name[3 * SK_NAME_SIZE], room[SK_NAME_SIZE];
    int used = snprintf(name, sizeof name, "%s \xc2\xb7 ", profile->costs[i].type);
    SkPen rest = {12, .limit = row.w - FIGURES_WIDTH - sk_font_width(&view->font, (SkPen){.size = 12}, name)};
    SDL_strlcpy(name + used, sk_widget_path(view, rest, profile->costs[i].state, room), SK_NAME_SIZE);
    draw_row(view, &row, name, profile->costs[i].seconds);
  }

  skulk_stats stats = {.size = sizeof stats};
  skulk_get_stats(view->world, &stats);
  SkPen pen = {12, SK_GRAY, .limit = row.w};
  snprintf(text, sizeof text, "%" PRIu64 " actors \xc2\xb7 %" PRIu64 " tasks \xc2\xb7 %" PRIu64 " contacts",
           stats.actors, stats.tasks, stats.contacts);
  sk_font_line(&view->font, pen, row.x, row.y + 8, text);
  snprintf(text, sizeof text,
           profile->draw_seconds > 0 ? "%.1f MB \xc2\xb7 %zu drawn in %.1f ms" : "%.1f MB \xc2\xb7 %zu drawn",
           (double)stats.total_bytes / 1e6, view->cast.count, profile->draw_seconds * 1e3);
  sk_font_line(&view->font, pen, row.x, row.y + 8 + ROW, text);
}
