/* The velocity model: what a body is told to do, and the velocity that this gives it at the start of a step. */
#include "physics/hosted.h"
#include "physics/internal.h"
#include "physics/walkers.h"

#define LEAST_KICK 0.5
#define LEAST_SPIN_KICK 0.02
#define LEAST_DAMPED_SPEED 1e-3

static double *along(SkVec *v, int axis) { return axis ? &v->y : &v->x; }

static bool is_free(const SkRig *rig, SkAxis state, SkVec pull, int axis) {
  switch (state) {
    case SK_AXIS_HELD: return false;
    case SK_AXIS_RESTING: return *along(&pull, axis) != 0 || rig->glides;
    case SK_AXIS_FREE: return true;
    default: return !rig->stands || pull.x != 0 || pull.y != 0;
  }
}

bool sk_axis_is_free(const SkPhysics *physics, uint32_t index, int axis) {
  return is_free(sk_body(physics, index)->rig, sk_body_extra(physics, index)->axes[axis], sk_body_pull(physics, index),
                 axis);
}

/* For an axis that is left to physics, and has been given an impulse. */
static void note_knock(SkPhysics *physics, uint32_t index, int axis) {
  uint8_t *state = &sk_body_extra(physics, index)->axes[axis];
  SkVec pull = sk_body_pull(physics, index);
  if (*state == SK_AXIS_IDLE && sk_body(physics, index)->rig->stands && *along(&pull, axis) == 0)
    *state = SK_AXIS_KNOCKED;
}

/* An axis that gravity, a joint or an edit has just left to physics keeps what was left of its impulses. */
static void free_kicks(SkPhysics *physics, uint32_t index) {
  for (int axis = 0; axis < 2; axis++) {
    double *kick = along(&sk_body_extra(physics, index)->kick, axis);
    if (*kick == 0 || !sk_axis_is_free(physics, index, axis)) continue;
    *along(&sk_body(physics, index)->velocity, axis) = *kick;
    *kick = 0;
    note_knock(physics, index, axis);
  }
}

void sk_body_wake(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  const SkRig *rig = body->rig;
  if (rig->walks || body->flags & SK_BODY_WALKING) sk_walker_review(physics, index);
  if (extra->kick.x != 0 || extra->kick.y != 0) free_kicks(physics, index);
  bool simple = !(body->flags & (SK_BODY_FROZEN | SK_BODY_PINNED | SK_BODY_WALKING)) && rig->type != SK_STATIC &&
                !rig->rotates && extra->kick.x == 0 && extra->kick.y == 0 && !sk_axis_is_free(physics, index, 0) &&
                !sk_axis_is_free(physics, index, 1);
  body->flags &= ~(uint32_t)(SK_BODY_SIMPLE | SK_BODY_PUSHABLE | SK_BODY_FIRM | SK_BODY_HELD);
  if (extra->axes[0] == SK_AXIS_HELD && extra->axes[1] == SK_AXIS_HELD) body->flags |= SK_BODY_HELD;
  body->flags |=
      rig->type == SK_DYNAMIC && !(body->flags & (SK_BODY_PINNED | SK_BODY_HOSTED)) ? SK_BODY_PUSHABLE : SK_BODY_FIRM;
  if (simple) {
    body->flags |= SK_BODY_SIMPLE;
    body->velocity = body->command;
    extra->ground = sk_vec(0, 0);
    sk_bits_remove(&physics->driven, index);
  } else {
    sk_bits_add(&physics->driven, index);
  }
  sk_bits_add(&physics->awake, index);
}

void sk_body_command(SkPhysics *physics, uint32_t index, SkVec velocity) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (body->flags & SK_BODY_HELD && !isnan(velocity.x) && !isnan(velocity.y)) {
    sk_body_steer(physics, index, velocity);
    return;
  }
  for (int axis = 0; axis < 2; axis++) {
    double wanted = *along(&velocity, axis);
    if (isnan(wanted) && !sk_axis_is_free(physics, index, axis)) {
      /* Physics takes over from the velocity that it was last given, so that a jump is a command and then a release. */
      *along(&body->velocity, axis) = *along(&body->command, axis) + *along(&extra->kick, axis);
      if (extra->axes[axis] == SK_AXIS_RESTING) *along(&body->velocity, axis) += *along(&extra->ground, axis);
      *along(&extra->kick, axis) = 0;
    }
    extra->axes[axis] = isnan(wanted) ? SK_AXIS_FREE : SK_AXIS_HELD;
    *along(&body->command, axis) = isnan(wanted) ? 0 : wanted;
  }
  sk_body_wake(physics, index);
}

SkVec sk_body_commanded(const SkPhysics *physics, uint32_t index) {
  SkVec command = sk_body(physics, index)->command;
  for (int axis = 0; axis < 2; axis++) {
    if (sk_body_extra(physics, index)->axes[axis] != SK_AXIS_HELD) *along(&command, axis) = NAN;
  }
  return command;
}

bool sk_body_coasts(const SkPhysics *physics, uint32_t index) {
  const SkRig *rig = sk_body(physics, index)->rig;
  return rig->type == SK_DYNAMIC && (!rig->stands || !sk_same(sk_body_pull(physics, index), sk_vec(0, 0)));
}

void sk_body_rest(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (extra->axes[0] != SK_AXIS_HELD && extra->axes[1] != SK_AXIS_HELD) return;
  for (int axis = 0; axis < 2; axis++) {
    if (extra->axes[axis] != SK_AXIS_HELD) continue;
    extra->axes[axis] = SK_AXIS_RESTING;
    *along(&body->command, axis) = *along(&body->velocity, axis) = 0;
  }
  sk_body_wake(physics, index);
}

void sk_body_pass_through(SkPhysics *physics, uint32_t index, const SkVec *points, size_t count) {
  if (!count || !SK_RESERVE(physics->memory, physics->waypoints, physics->waypoints.count + count)) return;
  SkBodyExtra *extra = sk_body_extra(physics, index);
  extra->first_waypoint = (uint32_t)physics->waypoints.count;
  extra->waypoint_count = (uint32_t)count;
  memcpy(physics->waypoints.items + physics->waypoints.count, points, count * sizeof *points);
  physics->waypoints.count += count;
  sk_body(physics, index)->flags |= SK_BODY_WAYPOINTS;
}

void sk_body_impulse(SkPhysics *physics, uint32_t index, SkVec impulse) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (body->rig->type == SK_STATIC || body->flags & SK_BODY_PINNED) return;
  if (body->flags & SK_BODY_WALKING) {
    sk_walker_knock(physics, index, sk_scale(impulse, 1 / body->rig->mass));
    return;
  }
  if (body->flags & SK_BODY_HOSTED) {
    SkVec *untold = &sk_hosted(physics, index)->impulse;
    *untold = sk_limit(sk_add(*untold, impulse), SK_MAX_SPEED * body->rig->mass / 2);
  }
  SkVec pull = sk_body_pull(physics, index);
  if (sk_dot(impulse, pull) < -sk_dot(pull, pull) * body->rig->mass)
    extra->footing = SK_FOOTING_NONE; /* it lifts off */
  for (int axis = 0; axis < 2; axis++) {
    bool free = sk_axis_is_free(physics, index, axis);
    if (free && *along(&impulse, axis) != 0) note_knock(physics, index, axis);
    double *speed = along(free ? &body->velocity : &extra->kick, axis);
    *speed = sk_clamp(*speed + *along(&impulse, axis) / body->rig->mass, -SK_MAX_SPEED, SK_MAX_SPEED);
  }
  sk_body_wake(physics, index);
}

void sk_body_impulse_at(SkPhysics *physics, uint32_t index, SkVec impulse, SkVec point) {
  const SkBody *body = sk_body(physics, index);
  if (body->rig->rotates && !(body->flags & SK_BODY_PINNED)) {
    double *spin = &sk_body_extra(physics, index)->spin;
    SkVec arm = sk_sub(sk_sub(point, body->position), sk_body_hub(body));
    *spin = sk_clamp(*spin + sk_cross(arm, impulse) / body->rig->moment, -SK_MAX_SPIN, SK_MAX_SPIN);
  }
  sk_body_impulse(physics, index, impulse);
}

void sk_body_command_turn(SkPhysics *physics, uint32_t index, SkTurning turning, double amount) {
  SK_ASSERT(sk_body(physics, index)->rig->rotates);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (extra->turning == SK_TURNING_HELD) extra->spin = extra->turn_command;
  sk_body(physics, index)->flags &= ~(uint32_t)SK_BODY_TURN_FROZEN;
  extra->turning = (uint8_t)turning;
  extra->turn_command = turning == SK_TURNING_FREE ? 0 : amount;
  sk_body_wake(physics, index);
}

void sk_body_rest_turn(SkPhysics *physics, uint32_t index) {
  sk_body(physics, index)->flags &= ~(uint32_t)SK_BODY_TURN_FROZEN;
  if (!sk_body(physics, index)->rig->rotates) return;
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (extra->turning == SK_TURNING_HELD) extra->spin = 0;
  extra->turning = SK_TURNING_IDLE;
  extra->turn_command = 0;
}

void sk_body_set_gravity(SkPhysics *physics, uint32_t index, double gravity) {
  SkBody *body = sk_body(physics, index);
  body->flags = isnan(gravity) ? body->flags & ~(uint32_t)SK_BODY_OWN_GRAVITY : body->flags | SK_BODY_OWN_GRAVITY;
  sk_body_extra(physics, index)->gravity = isnan(gravity) ? 0 : gravity;
  sk_body_wake(physics, index);
}

void sk_body_set_flag(SkPhysics *physics, uint32_t index, uint32_t flag, bool on) {
  SK_ASSERT(flag == SK_BODY_FROZEN || flag == SK_BODY_TURN_FROZEN || flag == SK_BODY_PINNED || flag == SK_BODY_LOOKING);
  SkBody *body = sk_body(physics, index);
  body->flags = on ? body->flags | flag : body->flags & ~flag;
  sk_body_wake(physics, index);
}

void sk_physics_set_gravity(SkPhysics *physics, SkVec gravity) {
  physics->gravity = gravity;
  for (uint32_t index = 0; index < physics->bodies.count; index++) {
    if (sk_body(physics, index)->id) sk_body_wake(physics, index);
  }
}

/* ---- The start of a step ---- */

/* The fractions of a free velocity, and of a kick, that outlast one step. */
typedef struct Decay {
  double free, kick;
} Decay;

static double drive_free_axis(SkBodyExtra *extra, int axis, double speed, double pull, Decay decay) {
  if (extra->axes[axis] == SK_AXIS_KNOCKED && extra->footing != SK_FOOTING_NONE) {
    if (extra->footing == SK_FOOTING_SLIPPERY) speed = fabs(speed) < LEAST_KICK ? 0 : speed * decay.kick;
    if (speed == 0) extra->axes[axis] = SK_AXIS_IDLE;
  }
  speed = (speed + pull) * decay.free;
  return decay.free < 1 && pull == 0 && fabs(speed) < LEAST_DAMPED_SPEED ? 0 : speed;
}

static double drive_held_axis(SkBodyExtra *extra, int axis, double command, Decay decay) {
  double *kick = along(&extra->kick, axis), speed = command + *kick;
  *kick = fabs(*kick) < LEAST_KICK ? 0 : *kick * decay.kick;
  return speed;
}

static void drive_spin(const SkBody *body, SkBodyExtra *extra, bool stands, Decay decay, double dt) {
  double command = body->flags & (SK_BODY_FROZEN | SK_BODY_TURN_FROZEN) ? 0 : extra->turn_command;
  if (extra->turning == SK_TURNING_HELD) {
    extra->spin = command;
  } else if (extra->turning == SK_TURNING_IDLE && stands) {
    extra->spin = fabs(extra->spin) < LEAST_SPIN_KICK ? 0 : extra->spin * decay.kick;
  } else {
    extra->spin = sk_clamp((extra->spin + command / body->rig->moment * dt) * decay.free, -SK_MAX_SPIN, SK_MAX_SPIN);
  }
  /* A kinematic body that has been faced anew sweeps what it touches along. */
  double swing = body->rig->type != SK_KINEMATIC ? 0
                                                 : atan2(sk_cross(extra->stepped_facing, body->facing),
                                                         sk_dot(extra->stepped_facing, body->facing));
  extra->swing = fabs(swing) <= SK_GREATEST_SWING ? swing / dt : 0;
}

static void drive(SkPhysics *physics, uint32_t index, double kick_kept) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  const SkRig *rig = body->rig;
  if (body->flags & SK_BODY_WALKING) {
    sk_walker_drive(physics, index);
    return;
  }
  if (body->flags & SK_BODY_PINNED || rig->type == SK_STATIC) {
    body->velocity = extra->kick = extra->ground = sk_vec(0, 0);
    extra->spin = extra->swing = 0;
    return;
  }
  SkVec command = body->flags & SK_BODY_FROZEN ? sk_vec(0, 0) : body->command, pull = sk_body_pull(physics, index);
  Decay decay = {rig->damping > 0 ? exp(-rig->damping * physics->dt) : 1, kick_kept};
  SkVec fall = body->flags & SK_BODY_HOSTED ? sk_vec(0, 0) : pull; /* the host's engine adds its own */
  bool stands = rig->stands;
  for (int axis = 0; axis < 2; axis++) {
    double *speed = along(&body->velocity, axis), *ground = along(&extra->ground, axis);
    bool free = is_free(rig, extra->axes[axis], pull, axis);
    if (free || extra->axes[axis] != SK_AXIS_RESTING || *along(&pull, !axis) == 0) *ground = 0;
    *speed = free ? drive_free_axis(extra, axis, *speed, *along(&fall, axis), decay)
                  : drive_held_axis(extra, axis, *along(&command, axis) + *ground, decay);
    *speed = sk_clamp(*speed, -SK_MAX_SPEED, SK_MAX_SPEED);
    stands &= !free;
  }
  extra->footing = SK_FOOTING_NONE;
  if (rig->rotates) drive_spin(body, extra, stands, decay, physics->dt);
}

void sk_bodies_drive(SkPhysics *physics) {
  double kick_kept = sk_kick_kept(physics);
  for (size_t word = 0; word < physics->awake.count; word++) {
    for (uint64_t due = physics->awake.items[word] & physics->driven.items[word]; due;)
      drive(physics, sk_bits_pop(&due, word), kick_kept);
  }
}

SkVec sk_body_fall(const SkPhysics *physics, uint32_t index) {
  if (!(sk_body(physics, index)->flags & SK_BODY_PUSHABLE)) return sk_vec(0, 0);
  const uint8_t *axes = sk_body_extra(physics, index)->axes;
  SkVec pull = sk_body_pull(physics, index);
  return sk_vec(axes[0] == SK_AXIS_HELD ? 0 : pull.x, axes[1] == SK_AXIS_HELD ? 0 : pull.y);
}
