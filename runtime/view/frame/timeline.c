/* Moving about in the world's recording, a slice of simulation each frame, and the bar that shows it. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "view/view.h"

#define SLICE_SECONDS 0.03
#define LABEL_WIDTH 150.0
#define BUTTONS_WIDTH 96.0

skulk_timeline sk_timeline_of(const skulk_view *view) {
  skulk_timeline timeline = {.size = sizeof timeline};
  skulk_get_timeline(view->world, &timeline);
  return timeline;
}

skulk_status skulk_view_seek(skulk_view *view, int64_t position) {
  if (!view) return SKULK_BAD_ARGUMENT;
  skulk_timeline timeline = sk_timeline_of(view);
  if (!timeline.seekable) return sk_view_fail(view, SKULK_NOT_FOUND, "the world has no recording to go back in");
  if (position < 0 || position > timeline.length) {
    return sk_view_fail(view, SKULK_BAD_ARGUMENT, "the recording runs from 0 to %" PRId64, timeline.length);
  }
  skulk_view_set_paused(view, true);
  view->timeline.target = view->timeline.origin = position;
  view->timeline.seeking = position != timeline.position || view->timeline.seeking;
  return SKULK_OK;
}

bool skulk_view_seeking(const skulk_view *view) { return view && view->timeline.seeking; }

static void seek_near(skulk_view *view, double position) {
  double length = (double)sk_timeline_of(view).length;
  position = sk_view_clamp(round(position), fmin((double)view->timeline.first, length), length);
  if (skulk_view_seek(view, (int64_t)position) != SKULK_OK) skulk_view_notify(view, SKULK_LOG_WARNING, view->error);
}

void sk_timeline_shift(skulk_view *view, double ticks) {
  seek_near(view, (double)(view->timeline.seeking ? view->timeline.target : sk_timeline_of(view).position) + ticks);
}

void sk_timeline_scrub(skulk_view *view) {
  SkRect track = view->timeline.track;
  double first = (double)view->timeline.first, length = (double)sk_timeline_of(view).length;
  seek_near(view, first + (view->devices.pointer.x - track.x) / track.w * (length - first));
}

void sk_timeline_take_over(skulk_view *view) {
  if (view->timeline.seeking || !sk_timeline_of(view).replaying) return;
  if (skulk_go_live(view->world) != SKULK_OK) skulk_view_notify(view, SKULK_LOG_ERROR, skulk_error(view->world));
  view->paused = false;
}

skulk_status sk_timeline_work(skulk_view *view) {
  skulk_status status = skulk_seek(view->world, view->timeline.target, SLICE_SECONDS);
  int64_t position = sk_timeline_of(view).position;
  view->timeline.seeking = status == SKULK_OK && position != view->timeline.target;
  if (position < view->timeline.origin) view->timeline.origin = position;
  view->effect_count = 0;
  view->needs_faults = true;
  view->fraction = 1;
  view->camera.settled = false;
  sk_camera_check_walls(&view->camera, view->world);
  sk_devices_forget(&view->devices);
  if (status == SKULK_OK) return status;
  skulk_view_notify(view, SKULK_LOG_ERROR, skulk_error(view->world));
  return sk_view_fail(view, status, "%s", skulk_error(view->world));
}

void sk_timeline_draw_progress(skulk_view *view) {
  SkRect screen = view->camera.screen;
  SkRect bar = {round(screen.x + screen.w * 0.3), round(screen.y + screen.h / 2), screen.w * 0.4, 8};
  double origin = (double)view->timeline.origin, way = fmax((double)view->timeline.target - origin, 1);
  double done = sk_view_clamp(((double)sk_timeline_of(view).position - origin) / way, 0, 1);
  char text[48];
  snprintf(text, sizeof text, "Simulating again: %.0f%%", 100 * done);
  sk_paint_rect(&view->painter, screen, SK_BLACK);
  sk_font_line(&view->font, (SkPen){16, SK_WHITE, .align = SK_CENTRE}, bar.x + bar.w / 2, bar.y - 34, text);
  sk_widget_bar(view, bar, done, SK_ACCENT);
}

void sk_timeline_draw(skulk_view *view, SkRect row) {
  skulk_timeline timeline = sk_timeline_of(view);
  int64_t tick = skulk_tick(view->world);
  char text[64];
  snprintf(text, sizeof text, "tick %" PRId64 "  \xc2\xb7  %.2f s", tick, (double)tick * skulk_dt(view->world));
  sk_font_line(&view->font, (SkPen){12, SK_SILVER, .limit = LABEL_WIDTH}, row.x, row.y + 4, text);
  SkRect track = {row.x + LABEL_WIDTH, row.y + 9, row.w - LABEL_WIDTH - BUTTONS_WIDTH, 6};
  if (!timeline.seekable || track.w < 1) {
    sk_font_line(&view->font, (SkPen){12, .color = SK_GRAY}, track.x, row.y + 4,
                 "There is no recording to go back in.");
    return;
  }
  int64_t first = view->timeline.first, at = view->timeline.seeking ? view->timeline.target : timeline.position;
  double span = (double)(timeline.length - first),
         along = span > 0 ? sk_view_clamp((double)(at - first) / span, 0, 1) : 1;
  SkColor color = timeline.replaying ? SK_YELLOW : SK_ACCENT;
  view->timeline.track = track;
  sk_widget_bar(view, track, along, color);
  if (timeline.mismatched && span > 0) {
    double x = track.x + track.w * sk_view_clamp((double)(timeline.mismatch_position - first) / span, 0, 1);
    sk_paint_rect(&view->painter, (SkRect){x - 1, track.y - 4, 2, track.h + 8}, SK_RED);
  }
  sk_silhouette_icon(&view->painter, "disc", (SkStance){{track.x + track.w * along, track.y + 3}, .radius = 7},
                     SK_WHITE);
  sk_widget_hotspot(view, sk_rect_grow(track, 9), SK_DO_SCRUB, 0, NULL);
  skulk_point after = {track.x + track.w + 18, row.y};
  if (timeline.replaying) {
    sk_widget_button(view, after, "take over", false, SK_DO_TAKE_OVER, 0);
  } else {
    sk_font_line(&view->font, (SkPen){12, .color = SK_ACCENT}, after.x, row.y + 4, "live");
  }
}
