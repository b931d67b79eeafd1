/* Flat states lie round an ellipse, and nested ones in rows, as boxes within boxes. */
#include "view/panels/diagram.h"

#include <math.h>

#include "base/text.h"

enum { RING_NODES = 10, MOST_FLAT = 32, MOST_UNFOLDED = 48, KEPT_FOR_THE_LIVE = 16 };
#define NODE_HEIGHT 24.0
#define INSET 7.0
#define ROW_GAP 16.0
#define LEAST_GAP 24.0

typedef struct Lister {
  SkDiagram *diagram;
  const skulk_value *states, *transitions;
  const char *live;
} Lister;

static const skulk_value *item_of(const skulk_value *array, size_t index) { return &array->as.entries[index].value; }
static const char *text_of(const skulk_value *table, const char *key) {
  return skulk_to_string(skulk_field(table, key), NULL);
}
static bool same(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

const SkStateBox *sk_diagram_find(const SkDiagram *diagram, const char *name) {
  for (const SkStateBox *node = diagram->nodes; node < diagram->nodes + diagram->count; node++) {
    if (same(node->name, name) || (name && node->folded && sk_path_is_within(name, node->name))) return node;
  }
  return NULL;
}

/* ---- Which states, in what order ---- */

/* The state that is directly inside `parent` and is, or holds, `name`; or null. */
static const skulk_value *child_holding(const Lister *lister, const SkStateBox *parent, const char *name) {
  const skulk_value *found = NULL;
  for (size_t i = 0; name && i < lister->states->length; i++) {
    const skulk_value *state = item_of(lister->states, i);
    if (sk_path_is_within(name, text_of(state, "name")) && same(text_of(state, "parent"), parent ? parent->name : NULL))
      found = state;
  }
  return found;
}

static bool has_room(const Lister *lister, const char *name) {
  size_t most = lister->diagram->nested ? SK_MAX_NODES : MOST_FLAT;
  size_t kept = lister->diagram->nested ? KEPT_FOR_THE_LIVE : 1;
  bool is_live = sk_path_is_within(lister->live, name);
  return lister->diagram->count < most - (is_live || lister->states->length <= most ? 0 : kept);
}

/* NOLINTBEGIN(misc-no-recursion): each call adds a node */
static void list_inside(const Lister *lister, const SkStateBox *parent, const char *initial);

/* Depth first, so that neighbours in the graph tend to be neighbours in the picture. */
static void visit(const Lister *lister, const SkStateBox *parent, const skulk_value *state, bool initial) {
  SkDiagram *diagram = lister->diagram;
  const char *name = state ? text_of(state, "name") : NULL;
  if (!name || !has_room(lister, name) || sk_diagram_find(diagram, name)) return;
  SkStateBox *node = &diagram->nodes[diagram->count++];
  bool is_parent = text_of(state, "initial") != NULL;
  bool open = is_parent && (lister->states->length <= MOST_UNFOLDED || sk_path_is_within(lister->live, name));
  *node = (SkStateBox){name,
                       parent ? name + strlen(parent->name) + 1 : name,
                       parent,
                       .initial = initial,
                       .interrupts = skulk_field(state, "interrupts")->type != SKULK_NIL,
                       .open = open,
                       .folded = is_parent && !open};
  if (open) list_inside(lister, node, text_of(state, "initial"));
  for (size_t i = 0; i < lister->transitions->length; i++) {
    const skulk_value *transition = item_of(lister->transitions, i);
    const char *from = text_of(transition, "from"), *to = text_of(transition, "to");
    if (from && sk_path_is_within(from, name) && !sk_diagram_find(diagram, to))
      visit(lister, parent, child_holding(lister, parent, to), false);
  }
}

static void list_inside(const Lister *lister, const SkStateBox *parent, const char *initial) {
  visit(lister, parent, child_holding(lister, parent, initial), true);
  for (size_t i = 0; i < lister->states->length; i++) {
    const skulk_value *state = item_of(lister->states, i);
    if (same(text_of(state, "parent"), parent ? parent->name : NULL)) visit(lister, parent, state, false);
  }
}
/* NOLINTEND(misc-no-recursion) */

/* ---- Where ---- */

static double width_of(SkFont *font, const SkStateBox *node, double most) {
  SkPen pen = {12, .bold = node->open, .limit = fmax(most - 20, 1)};
  return round(sk_font_width(font, pen, node->label)) + (node->folded ? 34 : 22);
}

/* Many states go in two columns, which is an ellipse with straight sides. */
static double place_in_ring(SkDiagram *diagram, SkFont *font, SkRect area) {
  double count = (double)diagram->count, rows = ceil(count / 2);
  bool columns = diagram->count > RING_NODES;
  double height = columns ? rows * 36 : diagram->count <= 2 ? 76 : 96 + 14 * count;
  for (size_t i = 0; i < diagram->count; i++) {
    double width = width_of(font, &diagram->nodes[i], area.w / 3 + 4), index = (double)i;
    double angle = index / count * SK_TURN - (diagram->count == 2 ? SK_TURN / 2 : SK_TURN / 4);
    skulk_point at = {cos(angle), diagram->count == 1 ? 0 : sin(angle)};
    if (diagram->count == 3 && i) at.y = 0.9;
    if (columns)
      at = (skulk_point){index < rows ? 1 : -1, (index < rows ? index : 2 * rows - 1 - index) / (rows - 1) * 2 - 1};
    diagram->nodes[i].box =
        (SkRect){round(area.x + area.w / 2 + at.x * area.w * 0.32 - width / 2),
                 round(area.y + height / 2 + at.y * (height / 2 - 26) - NODE_HEIGHT / 2), width, NODE_HEIGHT};
  }
  return height;
}

typedef struct BoxRow {
  SkStateBox *nodes[3];
  size_t count;
  double used;
} BoxRow;

/* Spreads them over the top of `area`, which it shortens. */
static void end_row(BoxRow *row, SkRect *area) {
  if (!row->count) return;
  double gap = (area->w - row->used) / (double)row->count, x = area->x + gap / 2;
  for (size_t i = 0; i < row->count; i++) {
    row->nodes[i]->box.x = round(x);
    row->nodes[i]->box.y = area->y;
    x += row->nodes[i]->box.w + gap;
  }
  area->y += NODE_HEIGHT + ROW_GAP;
  *row = (BoxRow){0};
}

/* Gives the y at which they end. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as states nest */
static double place_inside(SkDiagram *diagram, SkFont *font, const SkStateBox *parent, SkRect area) {
  BoxRow row = {0};
  for (SkStateBox *node = diagram->nodes; node < diagram->nodes + diagram->count; node++) {
    if (node->parent != parent) continue;
    node->box = (SkRect){area.x, 0, width_of(font, node, area.w - LEAST_GAP), NODE_HEIGHT};
    bool fits =
        row.count < SK_LENGTH(row.nodes) && row.used + node->box.w + LEAST_GAP * (double)(row.count + 1) <= area.w;
    if (node->open || !fits) end_row(&row, &area);
    if (node->open) {
      node->box.y = area.y;
      SkRect inside = {area.x + INSET, area.y + NODE_HEIGHT + INSET, area.w - 2 * INSET, 0};
      node->frame = (SkRect){area.x, area.y, area.w, place_inside(diagram, font, node, inside) + INSET - area.y};
      area.y += node->frame.h + ROW_GAP;
    } else {
      row.nodes[row.count++] = node;
      row.used += node->box.w;
    }
  }
  end_row(&row, &area);
  return area.y - ROW_GAP;
}

void sk_diagram_lay_out(SkDiagram *diagram, SkFont *font, const skulk_value *type, const char *state, SkRect area) {
  Lister lister = {diagram, skulk_field(type, "states"), skulk_field(type, "transitions"), state};
  diagram->count = 0;
  diagram->nested = false;
  for (size_t i = 0; i < lister.states->length; i++)
    diagram->nested |= text_of(item_of(lister.states, i), "parent") != NULL;
  list_inside(&lister, NULL, text_of(type, "initial"));
  for (size_t i = 0; i < lister.transitions->length; i++) {
    if (text_of(item_of(lister.transitions, i), "from")) continue;
    diagram->nodes[diagram->count++] = (SkStateBox){.label = "any state"};
    break;
  }
  SkRect rows = {area.x, area.y + INSET, area.w, 0};
  diagram->height =
      diagram->nested ? place_inside(diagram, font, NULL, rows) + ROW_GAP - area.y : place_in_ring(diagram, font, area);
  diagram->middle = (skulk_point){area.x + area.w / 2, area.y + diagram->height / 2};
}
