/* Listing the bodies that a query may meet, by the cheapest of three ways: the grids, a tag's roster, or a tree of the
 * tag's bodies. A tree is a cache that lasts until the next step, so neither the list's members nor the work that is
 * counted depend on which way was taken. */
#ifndef SK_PHYSICS_SEARCH_H
#define SK_PHYSICS_SEARCH_H

#include "physics/physics.h"

/* Fills `candidates`, in no useful order, with the shaped bodies whose fat boxes `lane` meets, and adds to `work`.
 * `tag` may be 0. */
void sk_search(SkPhysics *physics, SkLane lane, SkName tag);

/* Where only the first thing on a way matters, it is searched in ever longer stretches from its start. Gives the
 * fraction of `travel` to search after `done`, which is 0 at first. */
double sk_search_stretch(SkPhysics *physics, SkVec travel, SkName tag, double done);

/* About how many cells and bodies sk_visit_bodies() would look at, if no cell is crowded. */
size_t sk_search_cost(const SkPhysics *physics, SkLane lane);

/* Call when a body has a new fat box or new tags between two steps. */
void sk_search_note_placed(SkPhysics *physics, uint32_t body);
void sk_search_drop_trees(SkPhysics *physics);

#endif
