/* What the moves of walkers share. */
#ifndef SK_SIM_MOVES_GROUND_INTERNAL_H
#define SK_SIM_MOVES_GROUND_INTERNAL_H

#include "nav/platforms/chart.h"
#include "sim/moves/class.h"

/* Null unless it is a walker that stands on something. A move is not held up while its body is in the air. */
static inline SkWalker *sk_move_footing(SkSim *sim, uint32_t index, SkMover *mover) {
  if (!sk_body_walks(&sim->physics, index)) return NULL;
  SkWalker *walker = sk_walker(&sim->physics, index);
  if (!sk_walker_is_settled(&sim->physics, sk_body(&sim->physics, index), walker))
    sk_walker_settle(&sim->physics, index);
  if (walker->grounded) return walker;
  sk_move_excuse(mover);
  return NULL;
}

static inline void sk_move_face_side(SkBody *body, double dx) {
  if (fabs(dx) > SK_EXACT) sk_body_turn(body, sk_vec(dx < 0 ? -1 : 1, 0));
}

/* The velocity that takes a grounded walker toward `dx` from here, and keeps it `inset` from where it would fall,
 * unless that is negative. False if a ledge lets it go nowhere. */
bool sk_move_stride(SkSim *sim, uint32_t index, SkMover *mover, double dx, double inset, SkVec *wanted);
/* How far to go sideways to touch a body, and not shove it. */
double sk_way_to_quarry(const SkSim *sim, uint32_t index, uint32_t quarry);
/* Whether the coming step may bring the two together. */
bool sk_may_touch(const SkSim *sim, uint32_t index, uint32_t quarry, double speed);
bool sk_walker_touches(const SkSim *sim, uint32_t index, uint32_t quarry);
/* A leap at a point of the walker's frame, with moving bodies counted: on to the ground there, or else through it. */
bool sk_leap_at(SkSim *sim, uint32_t index, SkVec point, double speed, SkLeap *leap, bool *is_to_ground);
/* False if it was to drop, and cannot. */
bool sk_leap_begin(SkSim *sim, uint32_t index, const SkLeap *leap);
/* Visits the rest of a flight, or all of a leap, in the world's frame. */
void sk_flight_path(const SkSim *sim, uint32_t index, SkPathVisit *visit, void *user);
void sk_leap_path(const SkSim *sim, uint32_t index, SkLeap leap, SkPathVisit *visit, void *user);

/* ---- Treks ---- */

static inline uint16_t sk_trek_ticks_between_looks(const SkSim *sim) {
  return (uint16_t)sk_min(sim->clock.rate / 6.0, UINT16_MAX);
}

/* Made for the first of them. */
typedef struct SkTreks {
  SkChart chart;
  size_t count;
  SkKeyedList askers;
  SkLeaps being_read; /* from a save, which may yet be refused */
} SkTreks;

typedef enum SkTrekState {
  SK_TREK_LOST,    /* it stands until it has a way */
  SK_TREK_WALKING, /* to its next leap, or its end */
  SK_TREK_LEAPING,
  SK_TREK_HOPPING, /* over a body */
  SK_TREK_RIDING,  /* a platform from which there is no way yet */
  SK_TREK_NO_PATH
} SkTrekState;

struct SkTrek {
  SkMember quarry; /* its id is 0 in a trek to a point */
  SkLeaps leaps;   /* from here on, points are in the walker's frame */
  uint32_t next;
  SkTrekState state;
  SkVec aim;      /* what sk_trek_aim() gave when its goal was chosen */
  SkVec goal;     /* where it would stand */
  SkTread tread;  /* and on what, unless it `falls_short` */
  SkVec end;      /* of its way */
  SkVec last;     /* where it was in the last tick */
  uint64_t terms; /* a hash of what its way was planned for */
  uint64_t revision;
  int64_t asked;  /* the tick in which it asked for a way; or 0 */
  uint32_t steps; /* that the search for it has had */
  uint16_t ticks_to_look;
  uint8_t misses;
  bool falls_short;
  bool is_aloft; /* its goal is in the air or on a moving body, and so is to be leapt at */
};

/* Null with no memory. */
SkTreks *sk_treks(SkSim *sim);
/* Of the walker and its speed. */
uint64_t sk_trek_terms(SkSim *sim, uint32_t index);
/* The point that it is after, in its frame, were it to stand there. */
SkVec sk_trek_aim(const SkSim *sim, const SkTerrain *terrain, const SkMover *mover);

#endif
