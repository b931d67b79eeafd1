#include "physics/constraints.h"

#define SATURATED (1 - 1e-9)

static void lay_out_spring(cpDampedSpring *spring, const SkJoint *joint, cpBody *a, cpBody *b, const cpVect arms[2],
                           double dt) {
  /* A stiffer spring would overshoot more with every tick. */
  double stiffness = sk_min(joint->stiffness, 1 / ((a->m_inv + b->m_inv) * dt * dt));
  cpDampedSpringInit(spring, a, b, arms[0], arms[1], joint->length, stiffness, joint->damping);
}

/* Anchors are from each centre of mass and already turned, so the bodies' transforms are the identity. */
static void lay_out(SkConstraint *constraint, const SkPhysics *physics, SkJoint *joint, cpBody *a, cpBody *b,
                    const SkVec ends[2]) {
  const cpVect arms[] = {cpvsub(sk_to_cp(ends[0]), a->p), cpvsub(sk_to_cp(ends[1]), b->p)};
  switch (joint->kind) {
    case SK_JOINT_PIN:
      cpPinJointInit(&constraint->pin, a, b, arms[0], arms[1])->dist = joint->length;
      constraint->pin.jnAcc = joint->impulse.x;
      break;
    case SK_JOINT_PIVOT:
      cpPivotJointInit(&constraint->pivot, a, b, arms[0], arms[1])->jAcc = sk_to_cp(joint->impulse);
      break;
    case SK_JOINT_SPRING: lay_out_spring(&constraint->spring, joint, a, b, arms, physics->dt); break;
    case SK_JOINT_ROPE:
      cpSlideJointInit(&constraint->rope, a, b, arms[0], arms[1], joint->least, joint->length)->jnAcc =
          joint->impulse.x;
      break;
    case SK_JOINT_GROOVE:
      cpGrooveJointInit(&constraint->groove, b, a, sk_to_cp(ends[1]), sk_to_cp(sk_groove_end(physics, joint)), arms[0]);
      constraint->groove.jAcc = sk_to_cp(joint->impulse);
      break;
    case SK_JOINT_ROTARY_LIMIT:
      sk_joint_follow_angle(physics, joint);
      a->a = joint->angle;
      cpRotaryLimitJointInit(&constraint->limit, b, a, joint->least, joint->most)->jAcc = joint->impulse.x;
      break;
    default: cpSimpleMotorInit(&constraint->motor, a, b, joint->rate)->jAcc = joint->impulse.x;
  }
}

/* Chipmunk's spring minds no greatest force. */
static void limit_spring(cpDampedSpring *spring, double dt) {
  double most = spring->constraint.maxForce * dt, excess = spring->jAcc - sk_clamp(spring->jAcc, -most, most);
  if (excess == 0) return;
  spring->jAcc -= excess;
  apply_impulses(spring->constraint.a, spring->constraint.b, spring->r1, spring->r2, cpvmult(spring->n, -excess));
}

bool sk_constraint_prepare(SkConstraint *constraint, const SkPhysics *physics, SkJoint *joint, cpBody *a, cpBody *b) {
  SkVec ends[2];
  double give = sk_joint_is_rotary(joint->kind) ? a->i_inv + b->i_inv : a->m_inv + b->m_inv;
  if (give == 0 || !sk_joint_ends(physics, joint, ends)) return false;
  a->cog = b->cog = cpvzero;
  a->transform = b->transform = cpTransformIdentity;
  a->a = b->a = 0;
  lay_out(constraint, physics, joint, a, b, ends);
  cpConstraint *base = &constraint->base;
  base->userData = joint;
  base->maxBias = sk_joint_is_rotary(joint->kind) ? SK_MAX_SPIN : SK_MAX_SPEED;
  /* One that breaks holds back no more than it could bear. */
  base->maxForce = sk_min(joint->max_force > 0 ? joint->max_force : INFINITY,
                          joint->break_force > 0 ? joint->break_force : INFINITY);
  base->klass->preStep(base, physics->dt);
  return true;
}

void sk_constraint_apply(SkConstraint *constraint, double dt) {
  const SkJoint *joint = constraint->base.userData;
  constraint->base.klass->applyImpulse(&constraint->base, dt);
  if (joint->kind == SK_JOINT_SPRING) limit_spring(&constraint->spring, dt);
}

static cpVect impulse_to_keep(const SkConstraint *constraint, SkJointKind kind) {
  switch (kind) {
    case SK_JOINT_PIN: return cpv(constraint->pin.jnAcc, 0);
    case SK_JOINT_PIVOT: return constraint->pivot.jAcc;
    case SK_JOINT_ROPE: return cpv(constraint->rope.jnAcc, 0);
    case SK_JOINT_GROOVE: return constraint->groove.jAcc;
    case SK_JOINT_ROTARY_LIMIT: return cpv(constraint->limit.jAcc, 0);
    case SK_JOINT_MOTOR: return cpv(constraint->motor.jAcc, 0);
    default: return cpv(constraint->spring.jAcc, 0);
  }
}

void sk_constraint_finish(SkConstraint *constraint, double dt) {
  SkJoint *joint = constraint->base.userData;
  joint->impulse = sk_sane_vector(impulse_to_keep(constraint, joint->kind), SK_LARGEST_IMPULSE);
  joint->broken = joint->break_force > 0 &&
                  fabs(constraint->base.klass->getImpulse(&constraint->base)) >= joint->break_force * dt * SATURATED;
}
