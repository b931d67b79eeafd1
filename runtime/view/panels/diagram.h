/* Where a behaviour's states go in the inspector's graph. */
#ifndef SK_VIEW_PANELS_DIAGRAM_H
#define SK_VIEW_PANELS_DIAGRAM_H

#include "view/paint/font.h"

enum { SK_MAX_NODES = 96 };

/* Its strings belong to the type's facts. */
typedef struct SkStateBox {
  const char *name;  /* its dotted path; null for "any state" */
  const char *label; /* its name among its siblings */
  const struct SkStateBox *parent;
  SkRect box;   /* round its label */
  SkRect frame; /* round that and the states inside it, if it is open */
  bool initial, interrupts;
  bool open, folded; /* the states inside it are shown; or there are some, and they are not */
} SkStateBox;

typedef struct SkDiagram {
  SkStateBox nodes[SK_MAX_NODES + 1]; /* each after its parent; and one for "any state" */
  size_t count;
  skulk_point middle;
  double height;
  bool nested;
} SkDiagram;

/* `type` is from skulk_inspect_type(). If there are too many states, those near `state` are kept. */
void sk_diagram_lay_out(SkDiagram *diagram, SkFont *font, const skulk_value *type, const char *state, SkRect area);
/* The node of that state, or of the folded parent that hides it; or null. */
const SkStateBox *sk_diagram_find(const SkDiagram *diagram, const char *name);

#endif
