/* A flow field: the way to one goal from every cell of a mesh.
 *
 * It spreads from the goal, nearest cells first, only as far as someone has needed, and can stop and go on. Distances
 * are those of a string pulled taut round the corners. A cell that is best left by different ways from different parts
 * of it has a lead for each. */
#ifndef SK_NAV_FIELD_H
#define SK_NAV_FIELD_H

#include "nav/mesh.h"

#define SK_PATH_MARGIN 0.25 /* pixels by which a path clears a corner, where there is room */

/* A point where a string from the goal may bend. Each has a number: twice its lead's, and 1 more for a right end. */
typedef struct SkPost {
  SkVec at;
  double distance; /* from the goal */
  uint32_t via;    /* the post before it on the string, which has a lower number; SK_NONE for the goal */
} SkPost;

/* One way from a cell to the goal. */
typedef struct SkLead {
  SkPost ends[2]; /* left and right, of the portal by which the field came in; or the goal twice */
  uint32_t cell;
  uint32_t onward;  /* the lead on the other side of the portal, or SK_NONE where the goal is in the cell */
  uint32_t sibling; /* the cell's next lead, or SK_NONE */
  uint32_t portal;  /* the mesh's, out of the onward lead's cell; SK_NONE where the goal is in the cell */
} SkLead;

typedef struct SkFrontier {
  double distance;
  uint32_t lead, portal;
} SkFrontier;

/* Set `mesh` and zero the rest. */
typedef struct SkField {
  SkMesh *mesh;
  SK_ARRAY(SkLead) leads;
  SK_ARRAY(SkFrontier) frontier; /* a heap */
  SkMap leads_by_cell;
} SkField;

/* Makes a place a goal, or one of several. */
void sk_field_add_goal(SkField *field, SkPlace goal);
void sk_field_free(SkField *field);

/* The distance within which it is complete; infinite once it has nowhere left to spread. */
static inline double sk_field_reach(const SkField *field) {
  return field->frontier.count ? field->frontier.items[0].distance : INFINITY;
}

/* Spreads until the best way from a place is known, or is known not to exist. False if the mesh's `work` got to
 * `most_work` first. */
bool sk_field_spread(SkField *field, SkPlace to, int64_t most_work);
/* The best lead so far from a place, or SK_NONE. */
uint32_t sk_field_lead(const SkField *field, SkPlace from);
/* The lead for a cell that is a little farther along the way of `lead`, or SK_NONE. */
uint32_t sk_field_advance(const SkField *field, uint32_t lead, uint32_t cell);
/* The length of the way from a point of the lead's cell. */
double sk_field_distance(const SkField *field, uint32_t lead, SkVec from);
/* The point to make straight for, from a point of the lead's cell. `lead` becomes the one to go on with from there, or
 * SK_NONE if it is the goal. */
SkPost sk_field_waypoint(const SkField *field, uint32_t *lead, SkVec from);
/* The same for one who stands on a waypoint, given its `via`. */
SkPost sk_field_post(const SkField *field, uint32_t *lead, uint32_t post);
/* Forgets all but the way of one lead, which gets a new number. The field cannot spread again. */
bool sk_field_trim(SkField *field, uint32_t *lead);

/* ---- Rebuilding one with no search. `portal` is one of those out of `onward`'s cell, and leads to a linked cell. ----
 */

/* Each adds a lead, and nothing to the frontier. False if its cell has too many already, or with no memory. */
bool sk_field_restore_goal(SkField *field, SkPlace goal);
bool sk_field_restore_lead(SkField *field, uint32_t onward, uint32_t portal);
/* Puts it last in the heap. Here the cell that it leads to need not be linked. */
void sk_field_restore_frontier(SkField *field, uint32_t onward, uint32_t portal);
/* Makes a field that is a single way as sk_field_trim() would have left it. */
void sk_field_restore_trimmed(SkField *field);

#endif
