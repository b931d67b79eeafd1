/* A behaviour's states and transitions, with the live ones lit and the way it came in. */
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "view/panels/diagram.h"
#include "view/view.h"

enum { LOOP_STEPS = 12, EDGE_STEPS = 96 };
#define BEND 16.0

/* Each kind of arrow lies over those before it. */
typedef enum Rank { ELSEWHERE, UNTAKEN, TAKEN, POINTED_AT, LAST, RANKS } Rank;

typedef struct GraphPanel {
  skulk_view *view;
  const SkWhereabouts *actor;
  SkDiagram diagram;
  const SkStateBox *pointed_at;
} GraphPanel;

static const char *text_of(const skulk_value *table, const char *key) {
  return skulk_to_string(skulk_field(table, key), NULL);
}
static skulk_point centre_of(SkRect box) { return (skulk_point){box.x + box.w / 2, box.y + box.h / 2}; }

static bool is_live(const GraphPanel *graph, const SkStateBox *node) {
  return node->name && sk_path_is_within(graph->actor->state, node->name);
}

static bool is_suspended(const GraphPanel *graph, const SkStateBox *node) {
  for (size_t i = 0; node->name && i < graph->actor->suspended_count; i++) {
    if (strcmp(graph->actor->suspended[i], node->name) == 0) return true;
  }
  return false;
}

static void draw_loop(SkPainter *painter, const SkDiagram *diagram, SkRect box, double width, SkColor color) {
  bool left = !diagram->nested && box.x + box.w / 2 < diagram->middle.x - 1;
  double x = left ? box.x : box.x + box.w, y = box.y + box.h / 2, out = left ? -1 : 1;
  skulk_point points[LOOP_STEPS];
  for (size_t i = 0; i < SK_LENGTH(points); i++) {
    double angle = (double)i / (LOOP_STEPS - 1) * SK_TURN / 2;
    points[i] = (skulk_point){x + out * (3 + 13 * sin(angle)), y - 7 * cos(angle)};
  }
  sk_paint_path(painter, points, SK_LENGTH(points), false, width, color);
  sk_paint_arrowhead(painter, (skulk_point){x + out, y + 7}, left ? 0 : SK_TURN / 2, 7, color);
}

static void draw_edge(SkPainter *painter, SkRect from, SkRect to, double width, SkColor color) {
  skulk_point a = centre_of(from), b = centre_of(to), points[EDGE_STEPS];
  double length = fmax(hypot(b.x - a.x, b.y - a.y), 1);
  size_t count = 0;
  for (size_t i = 0; i < SK_LENGTH(points); i++) {
    /* Each bends to its left, so that there and back do not overlap. */
    double t = (double)i / EDGE_STEPS, bulge = BEND * 3 * t * (1 - t) / length;
    skulk_point p = {a.x + (b.x - a.x) * t + (b.y - a.y) * bulge, a.y + (b.y - a.y) * t - (b.x - a.x) * bulge};
    if (sk_rect_holds(sk_rect_grow(to, 2), p.x, p.y)) break;
    if (!sk_rect_holds(sk_rect_grow(from, -2), p.x, p.y)) points[count++] = p;
  }
  if (count < 2) return;
  skulk_point tip = points[count - 1], before = points[count - 2];
  sk_paint_path(painter, points, count - 1, false, width, color);
  sk_paint_arrowhead(painter, tip, atan2(tip.y - before.y, tip.x - before.x), 9, color);
}

static void draw_frame(const GraphPanel *graph, const SkStateBox *node) {
  SkColor tint = is_live(graph, node) ? SK_ACCENT : is_suspended(graph, node) ? SK_YELLOW : 0;
  sk_paint_rect(&graph->view->painter, node->frame, tint ? sk_color_fade(tint, 0.07) : sk_color_fade(SK_SLATE, 0.16));
  sk_paint_frame(&graph->view->painter, node->frame, 1, tint ? sk_color_fade(tint, 0.8) : SK_SLATE);
}

static void draw_node(const GraphPanel *graph, const SkStateBox *node) {
  skulk_view *view = graph->view;
  SkRect box = node->box;
  bool live = is_live(graph, node), suspended = is_suspended(graph, node);
  bool innermost = live && !node->open;
  SkColor tint = live ? SK_ACCENT : suspended ? SK_YELLOW : SK_SLATE;
  SkColor fill = sk_color_mix(SK_PANEL_COLOR, tint, innermost ? 1 : live || suspended ? 0.35 : node->name ? 0.75 : 0);
  sk_paint_rect(&view->painter, box, sk_color_mix(fill, SK_WHITE, node->name && node == graph->pointed_at ? 0.15 : 0));
  if (node->interrupts) sk_paint_frame(&view->painter, sk_rect_grow(box, 2), 1, SK_ORANGE);
  if (node->initial || !node->name) sk_paint_frame(&view->painter, box, 1, node->name ? SK_SILVER : SK_SLATE);
  SkPen pen = {12, innermost ? SK_BLACK : node->name ? SK_WHITE : SK_GRAY, node->open, SK_CENTRE, .limit = box.w - 20};
  char label[SK_NAME_SIZE];
  snprintf(label, sizeof label, "%s%s", node->label, node->folded ? "\xe2\x80\xa6" : "");
  sk_font_line(&view->font, pen, box.x + box.w / 2, box.y + 4, label);
  if (!node->name) return;
  if (sk_view_pauses_on(view, node->name))
    sk_silhouette_icon(&view->painter, "disc", (SkStance){{box.x, box.y}, .radius = 6}, SK_RED);
  sk_widget_hotspot(view, box, SK_DO_PAUSE_ON, 0, node->name);
}

/* All the arrows of a nested graph would be a tangle, so those that the actor cannot take from here are faint. */
static Rank rank_of(const GraphPanel *graph, const skulk_value *transition, const SkStateBox *from,
                    const SkStateBox *to) {
  const SkWhereabouts *actor = graph->actor;
  if (strcmp(from->name ? text_of(transition, "from") : "", actor->by) == 0 &&
      strcmp(text_of(transition, "to"), actor->target) == 0)
    return LAST;
  if (from == graph->pointed_at || to == graph->pointed_at) return POINTED_AT;
  if (graph->diagram.nested && (graph->pointed_at || (from->name && !is_live(graph, from)))) return ELSEWHERE;
  return skulk_to_number(skulk_field(transition, "taken"), 0) > 0 ? TAKEN : UNTAKEN;
}

/* An arrow meets a parent at its frame, unless its other end is inside that. */
static SkRect end_at(const SkStateBox *node, const SkStateBox *other) {
  return node->open && !(other->name && sk_path_is_within(other->name, node->name)) ? node->frame : node->box;
}

static void draw_arrows(const GraphPanel *graph, const skulk_value *transitions, Rank rank) {
  const SkColor colors[RANKS] = {sk_color_mix(SK_SLATE, SK_GRAY, 0.15), sk_color_mix(SK_SLATE, SK_GRAY, 0.7), SK_SILVER,
                                 SK_WHITE, SK_ACCENT};
  SkPainter *painter = &graph->view->painter;
  double width = rank == LAST ? 2 : 1.2;
  for (size_t i = 0; i < transitions->length; i++) {
    const skulk_value *transition = &transitions->as.entries[i].value;
    const SkStateBox *from = sk_diagram_find(&graph->diagram, text_of(transition, "from")),
                     *to = sk_diagram_find(&graph->diagram, text_of(transition, "to"));
    if (!from || !to || rank_of(graph, transition, from, to) != rank) continue;
    if (from == to && !from->folded) draw_loop(painter, &graph->diagram, from->box, width, colors[rank]);
    if (from != to) draw_edge(painter, end_at(from, to), end_at(to, from), width, colors[rank]);
  }
}

double sk_graph_draw(skulk_view *view, const skulk_value *type, SkRect area, const SkWhereabouts *actor) {
  GraphPanel graph = {.view = view, .actor = actor};
  sk_diagram_lay_out(&graph.diagram, &view->font, type, actor->state, area);
  const SkStateBox *first = graph.diagram.nodes, *end = first + graph.diagram.count;
  for (const SkStateBox *node = first; node < end; node++) {
    if (node->open) draw_frame(&graph, node);
    if (sk_widget_hovered(view, node->box)) graph.pointed_at = node;
  }
  for (int rank = 0; rank < RANKS; rank++) draw_arrows(&graph, skulk_field(type, "transitions"), (Rank)rank);
  for (const SkStateBox *node = first; node < end; node++) draw_node(&graph, node);
  return graph.diagram.height;
}
