/* The passes over one island's touches and joints. */
#include "physics/solver.h"

/* With as few as the rest, a stack of polygons that can turn would sway for ever, and creep. */
enum { STACK_ITERATIONS = 40 };

static void disturb(const SkSolverTouch *touch, size_t count) {
  SkSolverParticipant *a = (SkSolverParticipant *)touch->arbiter.body_a,
                      *b = (SkSolverParticipant *)touch->arbiter.body_b;
  if (a->body.m_inv != 0) a->changed_at = count;
  if (b->body.m_inv != 0) b->changed_at = count;
}

/* With friction or two points, a touch's impulses upset each other, so it is done only once they stop changing. */
SK_NOINLINE static bool apply_coupled(SkSolverTouch *touch, size_t count) {
  struct cpContact before[CP_MAX_CONTACTS_PER_ARBITER];
  memcpy(before, touch->points, sizeof before);
  cpArbiterApplyImpulse(&touch->arbiter);
  bool settled = true;
  for (int i = 0; i < touch->arbiter.count; i++) {
    const struct cpContact *point = &touch->points[i];
    double change = fabs(point->jnAcc - before[i].jnAcc) + fabs(point->jtAcc - before[i].jtAcc) +
                    fabs(point->jBias - before[i].jBias);
    settled &= change <= SK_SETTLED_SPEED * point->nMass;
  }
  touch->applied_at = settled ? count + 1 : 0;
  if (!settled) disturb(touch, count);
  return true;
}

static inline void exchange(cpVect *a, double give_a, cpVect *b, double give_b, cpVect impulse) {
  *a = cpvsub(*a, cpvmult(impulse, give_a));
  *b = cpvadd(*b, cpvmult(impulse, give_b));
}

/* What is left of cpArbiterApplyImpulse() for a touch that slides. */
static inline void apply_along_normal(SkSolverTouch *touch) {
  cpBody *a = touch->arbiter.body_a, *b = touch->arbiter.body_b;
  struct cpContact *point = touch->points;
  cpVect normal = touch->arbiter.n;
  double bias = point->jBias, push = point->jnAcc;
  point->jBias = sk_positive_part(bias + (point->bias - cpvdot(cpvsub(b->v_bias, a->v_bias), normal)) * point->nMass);
  point->jnAcc = sk_positive_part(push - (point->bounce + cpvdot(cpvsub(b->v, a->v), normal)) * point->nMass);
  exchange(&a->v_bias, a->m_inv, &b->v_bias, b->m_inv, cpvmult(normal, point->jBias - bias));
  exchange(&a->v, a->m_inv, &b->v, b->m_inv, cpvmult(normal, point->jnAcc - push));
}

static inline void apply_last_steps(SkSolverTouch *touch) {
  cpArbiter *arbiter = &touch->arbiter;
  if (touch->slides && touch->points->jtAcc == 0) {
    exchange(&arbiter->body_a->v, arbiter->body_a->m_inv, &arbiter->body_b->v, arbiter->body_b->m_inv,
             cpvmult(arbiter->n, touch->points->jnAcc));
  } else {
    touch->slides = false;
    cpArbiterApplyCachedImpulse(arbiter, 1);
  }
}

/* Most of a crowd settles in two or three passes. A touch is solved again only if one of its bodies has changed. */
static bool apply_if_disturbed(SkSolverTouch *touch, size_t count, bool always) {
  SkSolverParticipant *a = (SkSolverParticipant *)touch->arbiter.body_a,
                      *b = (SkSolverParticipant *)touch->arbiter.body_b;
  if (!always && touch->applied_at > a->changed_at && touch->applied_at > b->changed_at) return false;
  if (touch->arbiter.count > 1 || touch->arbiter.u != 0) return apply_coupled(touch, count);
  const struct cpContact *point = touch->points;
  double normal = point->jnAcc, bias = point->jBias;
  if (touch->slides) {
    apply_along_normal(touch);
  } else {
    cpArbiterApplyImpulse(&touch->arbiter);
  }
  touch->applied_at = count + 1;
  if (fabs(point->jnAcc - normal) + fabs(point->jBias - bias) > SK_NEGLIGIBLE_SPEED * point->nMass)
    disturb(touch, count);
  return true;
}

void sk_solver_iterate(SkPhysics *physics) {
  SkSolver *solver = physics->solver;
  bool jointed = solver->constraints.count > 0, disturbed = true;
  int passes = SK_SOLVER_PASSES;
  SK_EACH (SkSolverTouch, touch, solver->touches) {
    const cpArbiter *arbiter = &touch->arbiter;
    if (arbiter->count > 1 && arbiter->body_a->i_inv != 0 && arbiter->body_b->i_inv != 0) passes = STACK_ITERATIONS;
    touch->applied_at = 0;
    apply_last_steps(touch);
  }
  SK_EACH (SkConstraint, joint, solver->constraints) joint->base.klass->applyCachedImpulse(&joint->base, 1);
  size_t count = 0;
  for (int pass = 0; pass < passes && disturbed; pass++) {
    disturbed = jointed;
    SK_EACH (SkSolverTouch, touch, solver->touches) disturbed |= apply_if_disturbed(touch, count += 2, jointed);
    SK_EACH (SkConstraint, joint, solver->constraints) sk_constraint_apply(joint, physics->dt);
  }
}
