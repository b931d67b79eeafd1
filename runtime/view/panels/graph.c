/* A behaviour's states round an ellipse, with the live one lit and the way it came in. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "view/view.h"

enum { MAX_NODES = 32, LOOP_STEPS = 12, EDGE_STEPS = 48, RING_NODES = 10 };
#define NODE_HEIGHT 24.0
#define BEND 16.0

typedef struct Node {
  const char *name;
  SkRect box;
} Node;

typedef struct StateDiagram {
  Node nodes[MAX_NODES + 1]; /* and one for "any state" */
  size_t count;
  skulk_point middle;
} StateDiagram;

static const char *const ANY = "any state";

static const char *text_of(const skulk_value *table, const char *key) {
  return skulk_to_string(skulk_field(table, key), NULL);
}
static bool same(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }
static skulk_point centre_of(SkRect box) { return (skulk_point){box.x + box.w / 2, box.y + box.h / 2}; }

static const Node *find(const StateDiagram *graph, const char *name) {
  for (size_t i = 0; i < graph->count; i++) {
    if (name ? same(graph->nodes[i].name, name) : graph->nodes[i].name == ANY) return &graph->nodes[i];
  }
  return NULL;
}

static void add(StateDiagram *graph, const char *name) {
  if (name && graph->count < MAX_NODES && !find(graph, name)) graph->nodes[graph->count++].name = name;
}

/* Depth first from the initial state, so that neighbours in the graph tend to be neighbours on the ellipse. */
static void visit(StateDiagram *graph, const skulk_value *transitions, const char *name) {
  size_t before = graph->count;
  add(graph, name);
  for (size_t i = 0; graph->count > before && i < transitions->length; i++) {
    const skulk_value *transition = &transitions->as.entries[i].value;
    if (same(text_of(transition, "from"), name)) visit(graph, transitions, text_of(transition, "to"));
  }
}

/* Many states go in two columns, which is an ellipse with straight sides. */
static double lay_out(skulk_view *view, StateDiagram *graph, SkRect area) {
  double count = (double)graph->count, rows = ceil(count / 2);
  bool columns = graph->count > RING_NODES;
  double height = columns ? rows * 36 : graph->count <= 2 ? 76 : 96 + 14 * count;
  graph->middle = (skulk_point){area.x + area.w / 2, area.y + height / 2};
  for (size_t i = 0; i < graph->count; i++) {
    SkPen pen = {12, .limit = area.w / 3 - 16};
    double width = round(sk_font_width(&view->font, pen, graph->nodes[i].name)) + 22, index = (double)i;
    double angle = index / count * SK_TURN - (graph->count == 2 ? SK_TURN / 2 : SK_TURN / 4);
    skulk_point at = {cos(angle), graph->count == 1 ? 0 : sin(angle)};
    if (graph->count == 3 && i) at.y = 0.9;
    if (columns)
      at = (skulk_point){index < rows ? 1 : -1, (index < rows ? index : 2 * rows - 1 - index) / (rows - 1) * 2 - 1};
    graph->nodes[i].box =
        (SkRect){round(graph->middle.x + at.x * area.w * 0.32 - width / 2),
                 round(graph->middle.y + at.y * (height / 2 - 26) - NODE_HEIGHT / 2), width, NODE_HEIGHT};
  }
  return height;
}

static void draw_loop(SkPainter *painter, const StateDiagram *graph, SkRect box, double width, SkColor color) {
  bool left = box.x + box.w / 2 < graph->middle.x - 1;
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

static void draw_node(skulk_view *view, const Node *node, bool live, bool initial) {
  bool real = node->name != ANY, stops = real && same(node->name, view->pause_on);
  SkColor fill = live ? SK_ACCENT : real ? sk_color_mix(SK_PANEL_COLOR, SK_SLATE, 0.75) : SK_PANEL_COLOR;
  sk_paint_rect(&view->painter, node->box,
                sk_color_mix(fill, SK_WHITE, real && sk_widget_hovered(view, node->box) ? 0.15 : 0));
  if (initial || !real) sk_paint_frame(&view->painter, node->box, 1, real ? SK_SILVER : SK_SLATE);
  SkPen pen = {12, live ? SK_BLACK : real ? SK_WHITE : SK_GRAY, .align = SK_CENTRE, .limit = node->box.w - 20};
  sk_font_line(&view->font, pen, node->box.x + node->box.w / 2, node->box.y + 4, node->name);
  if (stops) sk_silhouette_icon(&view->painter, "disc", (SkStance){{node->box.x, node->box.y}, .radius = 6}, SK_RED);
  if (real) sk_widget_hotspot(view, node->box, SK_DO_PAUSE_ON, 0, node->name);
}

double sk_graph_draw(skulk_view *view, const skulk_value *type, SkRect area, const char *state, const char *previous) {
  const skulk_value *states = skulk_field(type, "states"), *transitions = skulk_field(type, "transitions");
  StateDiagram graph = {0};
  if (states->length > MAX_NODES) add(&graph, state);
  visit(&graph, transitions, text_of(type, "initial"));
  for (size_t i = 0; i < states->length; i++) add(&graph, text_of(&states->as.entries[i].value, "name"));
  for (size_t i = 0; i < transitions->length && !find(&graph, NULL); i++) {
    if (!text_of(&transitions->as.entries[i].value, "from")) graph.nodes[graph.count++].name = ANY;
  }
  double height = lay_out(view, &graph, area);

  /* Never taken, then taken, then the last: each lies over those before. */
  for (int rank = 0; rank < 3; rank++) {
    for (size_t i = 0; i < transitions->length; i++) {
      const skulk_value *transition = &transitions->as.entries[i].value;
      const Node *from = find(&graph, text_of(transition, "from")), *to = find(&graph, text_of(transition, "to"));
      if (!from || !to) continue;
      bool last = same(from->name, previous) && same(to->name, state);
      if (rank != (last ? 2 : skulk_to_number(skulk_field(transition, "taken"), 0) > 0)) continue;
      SkColor color = last ? SK_ACCENT : rank ? SK_SILVER : sk_color_mix(SK_SLATE, SK_GRAY, 0.4);
      if (from == to) draw_loop(&view->painter, &graph, from->box, last ? 2 : 1.2, color);
      if (from != to) draw_edge(&view->painter, from->box, to->box, last ? 2 : 1.2, color);
    }
  }
  for (size_t i = 0; i < graph.count; i++) {
    const Node *node = &graph.nodes[i];
    draw_node(view, node, same(node->name, state), same(node->name, text_of(type, "initial")));
  }
  return height;
}
