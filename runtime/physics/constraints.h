/* A joint, laid out for one step as Chipmunk's constraint. Only this and the solver use Chipmunk's private structs. */
#ifndef SK_PHYSICS_CONSTRAINTS_H
#define SK_PHYSICS_CONSTRAINTS_H

#include <chipmunk/chipmunk_private.h>

#include "physics/internal.h"

#if CP_VERSION_MAJOR != 7 || CP_VERSION_MINOR != 0 || !CP_USE_DOUBLES
#error "Skulk needs Chipmunk2D 7.0 with doubles: check the solver against the new version's private structs."
#endif

typedef union SkConstraint {
  cpConstraint base;
  cpPinJoint pin;
  cpPivotJoint pivot;
  cpDampedSpring spring;
  cpSlideJoint rope;
  cpGrooveJoint groove;
  cpRotaryLimitJoint limit;
  cpSimpleMotor motor;
} SkConstraint;

static inline cpVect sk_to_cp(SkVec v) { return cpv(v.x, v.y); }
static inline SkVec sk_from_cp(cpVect v) { return sk_vec(v.x, v.y); }

/* Extreme masses and joints can overflow; nothing that is not a sane number leaves the solver. */
static inline double sk_sane(double value, double limit) { return isnan(value) ? 0 : sk_clamp(value, -limit, limit); }
static inline SkVec sk_sane_vector(cpVect v, double limit) { return sk_vec(sk_sane(v.x, limit), sk_sane(v.y, limit)); }

/* False if it can move neither body. */
bool sk_constraint_prepare(SkConstraint *constraint, const SkPhysics *physics, SkJoint *joint, cpBody *a, cpBody *b);
void sk_constraint_apply(SkConstraint *constraint, double dt);
/* Gives the joint its impulse for the next step, or marks it as broken. */
void sk_constraint_finish(SkConstraint *constraint, double dt);

#endif
