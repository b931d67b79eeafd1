/* One island as it is laid out for solving. solver.c lays it out, and impulses.c solves it. */
#ifndef SK_PHYSICS_SOLVER_H
#define SK_PHYSICS_SOLVER_H

#include "physics/constraints.h"

#define SK_SETTLED_SPEED 1e-3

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

typedef struct SkSolverCorrection {
  SkVec velocity;
  double spin;
} SkSolverCorrection;

/* The arrays of Chipmunk's structs hold one island at a time, so that they stay in the cache. */
typedef struct SkSolver {
  SkSolverPiece pieces[2];
  SK_ARRAY(SkSolverParticipant) participants;
  SK_ARRAY(SkSolverTouch) touches;
  SK_ARRAY(uint32_t) corners; /* the links that are touches of corner to corner */
  SK_ARRAY(uint32_t) earlier_ends;
  SK_ARRAY(SkConstraint) constraints;
  SK_ARRAY(SkSolverCorrection) corrections; /* for the whole step */
  double bias;
} SkSolver;

/* Applies the impulses of its touches and joints, pass after pass, until they settle. */
void sk_solver_iterate(SkPhysics *physics);

#endif
