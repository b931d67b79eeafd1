/* What the files of the physics layer share with each other alone. */
#ifndef SK_PHYSICS_INTERNAL_H
#define SK_PHYSICS_INTERNAL_H

#include "physics/physics.h"

/* Outlines this close count as touching, so that a body stopped exactly at a wall has a contact with it. */
#define SK_TOUCH_MARGIN 1e-4
/* How far a body may sink into a wall unhindered. It lets one slide over the seam between two walls. */
#define SK_WALL_TOLERANCE 0.02
/* The overlap that the solver leaves between two bodies, so that their contact lasts. */
#define SK_SLOP 0.1
/* The speed into a surface below which a push has ended. */
#define SK_LEAST_PUSH 1e-9

static inline uint64_t sk_join(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }
static inline uint32_t sk_high(uint64_t joined) { return (uint32_t)(joined >> 32); }
static inline uint32_t sk_low(uint64_t joined) { return (uint32_t)joined; }

/* Gives a body a new fat box that holds it and `swept`. */
void sk_body_refit(SkPhysics *physics, uint32_t index, SkBox swept);
void sk_body_unpair(SkPhysics *physics, uint32_t index);
void sk_wall_add_piece(SkPhysics *physics, const SkWall *wall, uint32_t *index);

/* Whether the solver, and not the command, has the last word on an axis. */
bool sk_axis_is_free(const SkPhysics *physics, uint32_t index, int axis);

void sk_rosters_join(SkPhysics *physics, uint32_t body);
void sk_rosters_leave(SkPhysics *physics, uint32_t body);
void sk_rosters_update(SkPhysics *physics);
void sk_roster_tidy(const SkPhysics *physics, SkRoster *roster);
void sk_rosters_free(SkPhysics *physics);

/* Fills `touching` with the pairs that may be in contact, in order, and lowers each body's `wall_gap`. */
void sk_pairs_update(SkPhysics *physics);

/* Fills `links`. False with no memory. */
bool sk_islands_find(SkPhysics *physics);

struct SkSolver *sk_solver_new(SkMemory *memory);
void sk_solver_free(SkMemory *memory, struct SkSolver *solver);
/* Corrects velocities for the contacts in `touching` and for the joints. */
void sk_solver_run(SkPhysics *physics);
/* For a body with a `solver_slot`: its velocity for undoing overlaps in this step alone, and the same for its spin. */
SkVec sk_solver_correction(const SkPhysics *physics, const SkBody *body, double *spin);

/* Notes that `body`, at `velocity`, meets `other` (an id, or 0). `normal` points at `body`. True if it is pushing. */
bool sk_body_meets(SkPhysics *physics, uint32_t body, uint32_t other, SkVec normal, SkVec velocity);

/* Moves a body as far along `travel` as walls, and other bodies if it is fast, allow. False if it was cut short. */
bool sk_body_slide(SkPhysics *physics, uint32_t index, SkVec travel, bool fast);

#endif
