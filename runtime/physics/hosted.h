/* Bodies that the host moves. One has SK_BODY_HOSTED and a record here. It is driven as any other, but the velocity
 * that comes of it is only a wish. A report puts it in place at once, and the next step goes over that travel again, so
 * that it pushes, is sensed and is shot all along the way, as a kinematic body is.
 *
 * Its `measured` is its `pace` while moves steer, its travel from then to the end of the tick, and otherwise the
 * velocity that the host gave. */
#ifndef SK_PHYSICS_HOSTED_H
#define SK_PHYSICS_HOSTED_H

#include "physics/physics.h"

/* How far short of a place or a touch a host may leave a body, by rounding to pixels or by its shapes' skins. */
#define SK_HOST_SLACK 1.5

/* For this long a body that is not reported is taken to be going as it was, and a teleport may not have been heard. */
static inline uint32_t sk_host_lag_ticks(const SkPhysics *physics) { return (uint32_t)(0.25 / physics->dt) + 1; }

typedef struct SkHostContact {
  SkMember other; /* its id is 0 for a wall */
  SkVec normal;   /* a unit vector that points at the body, or zero if the host gave none */
} SkHostContact;

typedef struct SkHosted {
  SkVec from;     /* where the last step left it */
  SkVec velocity; /* as reported */
  SkVec pace;     /* its travel between the last two reports, per second */
  SkVec wish;
  SkVec impulse;    /* since the last step */
  double leap;      /* the length of a recent teleport, of which a host that lags may not have heard; or 0 */
  uint32_t silence; /* ticks since one that had a report */
  uint32_t leap_age;
  uint32_t contact_count;
  SkHostContact contacts[SK_PUSHES];
  bool claimed;    /* it is the host's whatever its rig says */
  bool reported;   /* since the last step */
  bool teleported; /* likewise */
  bool stepped;    /* ever */
  bool under_way;  /* its move began before the travel that has been reported */

  /* Within a tick. */
  SkVec to, asked, driven, sent_impulse;
  bool heard, wished;
} SkHosted;

enum { SK_HOSTED_PER_PAGE = 64 };

/* Made for the first of them. A body keeps its record after an edit or an attachment has taken it from the host. */
typedef struct SkHostedBodies {
  SkBits recorded, members;
  SK_ARRAY(SkHosted *) pages; /* one for each word of `recorded`, or null */
} SkHostedBodies;

static inline bool sk_body_is_hosted(const SkPhysics *physics, uint32_t body) {
  return sk_body(physics, body)->flags & SK_BODY_HOSTED;
}

static inline bool sk_body_was_hosted(const SkPhysics *physics, uint32_t body) {
  return physics->hosted && body / 64 < physics->hosted->recorded.count &&
         sk_bits_have(&physics->hosted->recorded, body);
}

static inline SkHosted *sk_hosted(const SkPhysics *physics, uint32_t body) {
  SK_ASSERT(sk_body_was_hosted(physics, body));
  return &physics->hosted->pages.items[body / SK_HOSTED_PER_PAGE][body % SK_HOSTED_PER_PAGE];
}

static inline bool sk_rig_can_be_hosted(const SkRig *rig) {
  return rig->has_shape && rig->type != SK_STATIC && !rig->walks && !rig->is_part;
}

/* Visits them in order of slot. `physics->hosted` must not be null. */
void sk_hosted_each(const SkPhysics *physics, void (*visit)(void *user, uint32_t body), void *user);

/* Gives a body to the host, for as long as its rig allows. */
void sk_body_claim(SkPhysics *physics, uint32_t index);
void sk_hosted_report(SkPhysics *physics, uint32_t index, SkVec position, SkVec velocity);
/* It holds until the body is reported after another step. */
void sk_hosted_report_contact(SkPhysics *physics, uint32_t index, SkHostContact contact);
/* The velocity that the host should give it now. */
SkVec sk_hosted_wish(const SkPhysics *physics, uint32_t index);

/* The two ends of a tick: before moves steer, and after the last script. */
void sk_hosted_begin_tick(SkPhysics *physics);
void sk_hosted_end_tick(SkPhysics *physics);

/* ---- For the rest of physics ---- */

/* Makes it the host's or not, as its rig now says. The caller wakes it. */
void sk_hosted_review(SkPhysics *physics, uint32_t index);
void sk_hosted_retire(SkPhysics *physics, uint32_t index);
/* Call before it is put there. */
void sk_hosted_note_teleport(SkPhysics *physics, uint32_t index, SkVec position);
/* Once they are driven: takes each one's wish, and puts it back to where its travel began. */
void sk_hosted_rewind(SkPhysics *physics);
/* After the solver, and before any other body moves. */
void sk_hosted_move(SkPhysics *physics);
/* After all have moved: lists their bumps, and takes their new wishes. */
void sk_hosted_bump(SkPhysics *physics);
void sk_hosted_free(SkPhysics *physics);

#endif
