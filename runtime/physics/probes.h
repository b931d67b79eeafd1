/* Asking what a shape would meet, were it put somewhere or moved. No answer depends on the order in which an index
 * gives its candidates, and neither does the work that is counted. */
#ifndef SK_PHYSICS_PROBES_H
#define SK_PHYSICS_PROBES_H

#include "physics/physics.h"

typedef struct SkProbe {
  SkPhysics *physics;
  SkForm form;
  uint32_t self; /* the body whose form it is, which it never meets; or SK_NONE */
  uint32_t
      mover; /* it meets what would stop this body. For SK_NONE, the walls that stop everyone and bodies by `tag` */
  SkName tag;
  /* In instructions of Lua. Once `work` passes `most_work` a query gives up, and its answer means nothing. */
  int64_t work, most_work;
} SkProbe;

/* The work, or 1 more than the most: how far past that it went depends on the order of the candidates. */
static inline int64_t sk_probe_cost(const SkProbe *probe) {
  return probe->work > probe->most_work ? probe->most_work + 1 : probe->work;
}

/* A point, with no filter and no limit. */
SkProbe sk_probe_new(SkPhysics *physics);
/* Gives it a body's form, and makes that body its mover. */
void sk_probe_as_body(SkProbe *probe, uint32_t body);
/* Gives it the form of a draft's body, which it finishes, turned by an angle. */
void sk_probe_as_draft(SkProbe *probe, SkRig *draft, double angle);

/* The first thing that it meets as it travels: with no mover and no tag, only a wall. What it overlaps at the start
 * stops it only if it goes deeper. */
bool sk_probe_cast(SkProbe *probe, SkVec from, SkVec travel, SkRayHit *hit);
/* The same, for kinematic bodies alone. */
bool sk_probe_cast_at_kinematic(SkProbe *probe, SkVec from, SkVec travel, SkRayHit *hit);
/* Fills `found` as sk_find_near() does, with the bodies that it overlaps: with no mover and no tag, any. */
void sk_probe_overlaps(SkProbe *probe, SkVec at);
/* The nearest place, `within` a distance of `at`, where it overlaps no wall and no solid body, save those that `self`
 * passes through by their tags. It may miss a place that is half a pixel nearer. */
bool sk_probe_nearest_free(SkProbe *probe, SkVec at, double within, SkVec *place);

#endif
