/* The ways to one goal over a mesh.
 *
 * A flow field spreads from the goal, nearest cells first, only as far as someone has needed. A directed one spreads
 * toward one start, as A* does. Either can stop and go on. Distances are those of a string pulled taut round the
 * corners. A cell that is best left by different ways from different parts of it has a lead for each.
 *
 * All of it follows from its mesh, its errand, its seeds and the count of its steps, which is how it is saved. */
#ifndef SK_NAV_FIELD_H
#define SK_NAV_FIELD_H

#include "nav/mesh.h"

#define SK_PATH_MARGIN 0.25 /* pixels by which a path clears a corner, where there is room */

/* A point where a string from the goal may bend. Each has a number: twice its lead's, and 1 more for a right end. */
typedef struct SkPost {
  SkVec at;
  double distance; /* from the goal */
  uint32_t via;    /* the post before it on the string, which has a lower number; SK_NONE for the goal */
  uint32_t clear;  /* a cache: for how many changes of the walls the string from here is known to be clear */
} SkPost;

/* One way from a cell to the goal. Its posts are the ends of the portal by which it came in, or the goal twice. */
typedef struct SkLead {
  uint32_t stay, cell;
  uint32_t onward;  /* the lead on the other side of the portal, or SK_NONE where the goal is in the cell */
  uint32_t sibling; /* the cell's next lead, or SK_NONE */
} SkLead;

/* A tile that a field has come into. */
typedef struct SkStay {
  SkTile *tile;
  uint32_t plot;
  uint32_t firsts;           /* where its cells start in the field's */
  uint32_t beside[SK_SIDES]; /* the stay that was last found across each side, or itself */
} SkStay;

/* A lead that has yet to be judged. */
typedef struct SkCandidate {
  SkPost ends[2];
  SkLead lead;
  double estimate; /* the least length of a way through it */
} SkCandidate;

typedef struct SkPending {
  double key;
  uint32_t item, cell;
} SkPending;

typedef SK_ARRAY(SkPending) SkPendings;

typedef struct SkErrand {
  SkVec goal, start;
  bool directed;    /* toward `start` */
  bool nearest;     /* where no way leads to a seed, one leads to the nearest place to `goal` */
  bool falls_short; /* its seeds are not at the goal, but as near as there is a way to */
} SkErrand;

/* Set `memory`, `mesh` and `errand`, add the seeds, and call sk_field_begin(). */
typedef struct SkField {
  SK_ARRAY(SkPost) posts;
  SK_ARRAY(SkLead) leads;
  SkMemory *memory;
  SkMesh *mesh; /* null once it has been made into one way */
  SkErrand errand;
  SK_ARRAY(SkVec) seeds; /* the places that count as the goal */
  uint64_t steps;
  int64_t work;         /* done, in units of some tens of nanoseconds, for the owner to collect */
  uint32_t first_short; /* the ways from this post on fall short of the goal; SK_NONE if none do */

  SK_ARRAY(SkStay) stays;
  SkMap stays_by_plot;
  SK_ARRAY(uint32_t) firsts; /* each cell's newest lead, or SK_NONE */
  SK_ARRAY(SkCandidate) candidates;
  uint32_t spare_candidate; /* the first of a list through `lead.sibling` */
  SkPendings frontier;      /* of candidates */
  double haste;             /* how much more than its length the way to the start counts for */
  SkPendings surroundings;  /* plots and cells, by their distance from the goal */
  double seeding_to;        /* the distance within which those are all taken as seeds */
} SkField;

void sk_field_begin(SkField *field);
void sk_field_free(SkField *field);
/* What it holds, and its tiles, by a measure that does not depend on what is shared or has spare room. */
size_t sk_field_bulk(const SkField *field);
size_t sk_field_bytes(const SkField *field);

/* The distance within which a flow field is complete; infinite once it has nowhere left to spread. */
static inline double sk_field_reach(const SkField *field) {
  return field->frontier.count ? field->frontier.items[0].key : INFINITY;
}

/* False if it has nowhere left to spread. */
bool sk_field_step(SkField *field);
/* Spreads until the best way from a place is known, or is known not to exist. False if its `work` or its `steps` got to
 * their most first. */
bool sk_field_spread(SkField *field, SkPlace to, int64_t most_work, uint64_t most_steps);
/* The best lead so far from a place, or SK_NONE. */
uint32_t sk_field_lead(const SkField *field, SkPlace from);
/* The lead for a point that is in the cell of `lead` or a little farther along its way, or SK_NONE. */
uint32_t sk_field_advance(const SkField *field, uint32_t lead, SkVec point);
/* The post to make straight for, from a point of the lead's cell. */
uint32_t sk_field_bend(const SkField *field, uint32_t lead, SkVec from);
/* The length of the way from a point of the lead's cell. */
double sk_field_distance(const SkField *field, uint32_t lead, SkVec from);
/* Forgets its mesh, and all but the posts of one way. They are then in order, and the last is at `from`. It has none
 * if `lead` is SK_NONE. */
void sk_field_keep_way(SkField *field, uint32_t lead, SkVec from);
/* Links the posts of one way, and works out their distances from their positions. */
void sk_way_measure(SkField *way);

#endif
