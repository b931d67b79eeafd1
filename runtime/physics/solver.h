/* Islands as they are laid out for solving. discs.c does the simplest, all at once. Each of the rest is laid out by
 * solver.c, and solved by impulses.c. */
#ifndef SK_PHYSICS_SOLVER_H
#define SK_PHYSICS_SOLVER_H

#include "physics/constraints.h"

enum { SK_SOLVER_PASSES = 10, SK_CROWD_TOUCHES = 48, SK_DISC = SK_BODY_ROUND | SK_BODY_SIMPLE };
#define SK_SETTLED_SPEED 1e-3
/* A correction smaller than this, in pixels a second, is not worth passing on to the neighbours. */
#define SK_NEGLIGIBLE_SPEED 0.05
#define SK_CRUSH_DEPTH 0.1 /* of a body's radius */
#define SK_NUDGE 1e-7

typedef struct SkSolverPiece {
  cpCircleShape circle;
  cpPolyShape polygon;
  struct cpSplittingPlane planes[SK_MAX_CORNERS];
} SkSolverPiece;

typedef struct SkSolverTouch {
  cpArbiter arbiter;
  struct cpContact points[CP_MAX_CONTACTS_PER_ARBITER];
  size_t applied_at;
  SkContact *contact;
  bool slides; /* one point with no friction, between bodies that cannot turn */
} SkSolverTouch;

typedef struct SkSolverParticipant {
  cpBody body;
  uint32_t index;
  uint32_t last_end; /* see list_ends() */
  size_t changed_at; /* by a count of the impulses applied in this step */
} SkSolverParticipant;

typedef struct SkDisc {
  SkVec velocity;
  SkVec drift; /* undoes overlaps, in this step alone */
  double give; /* the inverse of its mass */
  uint32_t body;
  uint32_t stamp; /* the wave of its last touch, and then when it last changed */
} SkDisc;

typedef struct SkDiscTouch {
  SkVec normal;   /* from `a` to `b` */
  SkVec impulses; /* so far: on the velocities, and on the drifts */
  double mass, parting;
  uint32_t a, b, link;
  uint32_t stamp; /* its wave, and then when it was last solved */
} SkDiscTouch;

/* The arrays of Chipmunk's structs hold one island at a time, so that they stay in the cache. */
typedef struct SkSolver {
  SkSolverPiece pieces[2];
  SK_ARRAY(SkSolverParticipant) participants;
  SK_ARRAY(SkSolverTouch) touches;
  SK_ARRAY(uint32_t) corners; /* the links that are touches of corner to corner */
  SK_ARRAY(uint32_t) earlier_ends;
  SK_ARRAY(SkConstraint) constraints;
  /* The rest is for the whole step. */
  SK_ARRAY(SkDisc) discs;
  SK_ARRAY(SkDiscTouch) disc_touches;
  SK_ARRAY(uint32_t) disc_lists;
  SK_ARRAY(SkSolverCorrection) corrections;
  double bias;
} SkSolver;

/* Applies the impulses of its touches and joints, pass after pass, until they settle. */
void sk_solver_iterate(SkPhysics *physics);
/* Solves the islands that it can, before any other, and marks the rest as rough. False with no memory. */
bool sk_discs_solve(SkPhysics *physics);

/* With no branch, which the processor could not predict. */
static inline double sk_positive_part(double value) { return (value + fabs(value)) / 2; }

/* Whether they are discs that go as commanded, neither rub nor bounce, and have a direction between them. */
static inline bool sk_are_smooth_discs(const SkBody *a, const SkBody *b) {
  SkVec offset = sk_sub(b->position, a->position);
  return (a->flags & b->flags & SK_DISC) == SK_DISC && a->rig->friction * b->rig->friction == 0 &&
         a->rig->elasticity * b->rig->elasticity == 0 && !a->rig->one_way && !b->rig->one_way &&
         sk_dot(offset, offset) >= SK_TOUCH_MARGIN * SK_TOUCH_MARGIN;
}

typedef struct SkDiscMeeting {
  SkVec normal;  /* from the first to the second */
  SkVec arms[2]; /* from each one's centre */
  double gap;
} SkDiscMeeting;

/* The numbers that Chipmunk would give for two smooth discs. False if they are apart. */
static inline bool sk_discs_meet(const SkBody *a, const SkBody *b, SkDiscMeeting *meeting) {
  SkVec offset = sk_sub(b->position, a->position);
  double squared = sk_dot(offset, offset);
  double radius_a = a->rig->shape.radius + SK_TOUCH_MARGIN, radius_b = b->rig->shape.radius;
  if (squared >= (radius_a + radius_b) * (radius_a + radius_b)) return false;
  SkVec normal = meeting->normal = sk_scale(offset, 1 / sqrt(squared));
  meeting->arms[0] = sk_scale(normal, radius_a);
  meeting->arms[1] = sk_sub(sk_add(offset, sk_scale(normal, -radius_b)), offset);
  meeting->gap = sk_dot(sk_add(sk_sub(meeting->arms[1], meeting->arms[0]), offset), normal);
  return true;
}

/* The same for a disc and a wall, from Chipmunk itself. */
bool sk_disc_meets_wall(SkSolver *solver, const SkBody *body, const SkWall *wall, uint64_t key, SkDiscMeeting *meeting);

/* How fast a disc's overlap is undone. */
static inline double sk_parting_speed(const SkPhysics *physics, double gap, bool firm) {
  static const double slops[] = {SK_SLOP, SK_TOUCH_MARGIN + SK_NUDGE};
  return physics->solver->bias * sk_positive_part(-(gap + slops[firm])) / physics->dt;
}

/* In a large crowd, one that has sunk into another leans on it less, and at last not at all. Otherwise the weight of
 * all who are behind would add up to more than a few passes can hold. */
static inline SkVec sk_eased(SkVec velocity, const SkBody *body, SkVec toward, double depth) {
  enum { EASES = SK_BODY_SIMPLE | SK_BODY_PUSHABLE };
  double sunk = (depth - sk_body_slop(body)) / (SK_CRUSH_DEPTH * sk_min(body->half_x, body->half_y));
  if ((body->flags & EASES) != EASES || sunk <= 0) return velocity;
  double excess = sk_dot(velocity, toward) - sk_max(1 - sunk, 0) * sk_max(sk_dot(body->command, toward), 0);
  return excess > 0 ? sk_sub(velocity, sk_scale(toward, excess)) : velocity;
}

#endif
