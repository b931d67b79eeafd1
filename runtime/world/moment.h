/* A world between two public calls, less its setup: what a snapshot holds, and the heart of a keyframe. */
#ifndef SK_WORLD_MOMENT_H
#define SK_WORLD_MOMENT_H

#include "world/stage.h"

typedef struct SkMoment {
  size_t holders; /* it does not change while there are two */
  SkStageImage image;
  uint64_t seed, last_action;
  SK_ARRAY(SkKeyed) inputs;
  SkOutbox unpublished;
} SkMoment;

/* Puts the present in `*place`, which may be null, in the same room if nothing else holds it. False with no memory. */
bool sk_moment_take(skulk_world *world, SkMoment **place);
void sk_moment_restore(skulk_world *world, const SkMoment *moment);

/* Copies the events from the place `first` on. */
void sk_outbox_append(SkOutbox *to, const SkOutbox *from, size_t first);

/* These allow null. */
SkMoment *sk_moment_hold(SkMoment *moment);
void sk_moment_drop(skulk_world *world, SkMoment **place);
size_t sk_moment_bytes(const SkMoment *moment);

#endif
