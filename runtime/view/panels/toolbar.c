/* The strip under the stage: time controls, overlays and the timeline. */
#include <math.h>
#include <stdio.h>

#include "view/view.h"

#define GAP 4.0

static const struct {
  const char *label;
  uint32_t bits;
} overlays[] = {
    {"states", SKULK_VIEW_STATES},      {"sensors", SKULK_LAYER_SENSORS},
    {"paths", SKULK_LAYER_PATHS},       {"routes", SKULK_LAYER_ROUTES | SKULK_LAYER_MARKERS},
    {"contacts", SKULK_LAYER_CONTACTS}, {"bodies", SKULK_LAYER_BODIES | SKULK_LAYER_WALLS | SKULK_LAYER_JOINTS}};

void sk_toolbar_draw(skulk_view *view, SkRect area) {
  sk_widget_panel(view, area);
  skulk_point at = {area.x + SK_PAD, area.y + 7};
  at.x += sk_widget_button(view, at, "pause", view->paused, SK_DO_PAUSE, 0) + GAP;
  at.x += sk_widget_button(view, at, "step", false, SK_DO_STEP, 0) + 3 * GAP;
  char text[64];
  snprintf(text, sizeof text, view->speed < 1 ? "1/%.3g" : "%.3g\xc3\x97", fmax(view->speed, 1 / view->speed));
  at.x += sk_widget_button(view, at, "slower", false, SK_DO_SPEED, -1) + GAP;
  at.x += sk_widget_button(view, at, "faster", false, SK_DO_SPEED, 1) + GAP;
  at.x += sk_widget_button(view, at, text, view->speed != 1, SK_DO_SPEED, 0) + 6 * GAP;
  for (size_t i = 0; i < SK_LENGTH(overlays); i++) {
    bool lit = view->overlays & overlays[i].bits;
    at.x += sk_widget_button(view, at, overlays[i].label, lit, SK_DO_OVERLAY, overlays[i].bits) + GAP;
  }
  at.x += 5 * GAP;
  sk_widget_button(view, at, "profile", view->panels & SKULK_PANEL_PROFILE, SK_DO_PANEL, SKULK_PANEL_PROFILE);

  sk_timeline_draw(view, (SkRect){area.x + SK_PAD, area.y + 36, area.w - 2 * SK_PAD, 24});
}
