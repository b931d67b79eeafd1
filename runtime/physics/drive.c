/* What a body is told to do: commands and impulses. */
#include "physics/internal.h"

static double *along(SkVec *v, int axis) { return axis ? &v->y : &v->x; }

bool sk_axis_is_free(const SkPhysics *physics, uint32_t index, int axis) {
  const SkRig *rig = sk_body(physics, index)->rig;
  SkVec pull = sk_scale(physics->gravity, rig->gravity);
  switch (sk_body_extra(physics, index)->axes[axis]) {
    case SK_AXIS_HELD: return false;
    case SK_AXIS_RESTING: return *along(&pull, axis) != 0;
    case SK_AXIS_IDLE: return !rig->stands || pull.x != 0 || pull.y != 0;
    default: return true;
  }
}

void sk_body_wake(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  const SkBodyExtra *extra = sk_body_extra(physics, index);
  const SkRig *rig = body->rig;
  bool simple = !(body->flags & (SK_BODY_FROZEN | SK_BODY_PINNED)) && rig->type != SK_STATIC && !rig->rotates &&
                extra->kick.x == 0 && extra->kick.y == 0 && !sk_axis_is_free(physics, index, 0) &&
                !sk_axis_is_free(physics, index, 1);
  body->flags &= ~(uint32_t)(SK_BODY_SIMPLE | SK_BODY_PUSHABLE | SK_BODY_HELD);
  if (extra->axes[0] == SK_AXIS_HELD && extra->axes[1] == SK_AXIS_HELD) body->flags |= SK_BODY_HELD;
  if (rig->type == SK_DYNAMIC && !(body->flags & SK_BODY_PINNED)) body->flags |= SK_BODY_PUSHABLE;
  if (simple) {
    body->flags |= SK_BODY_SIMPLE;
    body->velocity = body->command;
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
  return rig->type == SK_DYNAMIC && (!rig->stands || !sk_same(sk_scale(physics->gravity, rig->gravity), sk_vec(0, 0)));
}

void sk_body_rest(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (extra->axes[0] != SK_AXIS_HELD && extra->axes[1] != SK_AXIS_HELD) return;
  for (int axis = 0; axis < 2; axis++) {
    if (extra->axes[axis] != SK_AXIS_HELD) continue;
    extra->axes[axis] = SK_AXIS_RESTING;
    *along(&body->command, axis) = *along(&body->velocity, axis) = 0;
    if (sk_axis_is_free(physics, index, axis)) {
      *along(&body->velocity, axis) = *along(&extra->kick, axis);
      *along(&extra->kick, axis) = 0;
    }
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
  for (int axis = 0; axis < 2; axis++) {
    if (extra->axes[axis] == SK_AXIS_IDLE) extra->axes[axis] = SK_AXIS_FREE;
    double *speed = along(sk_axis_is_free(physics, index, axis) ? &body->velocity : &extra->kick, axis);
    *speed = sk_clamp(*speed + *along(&impulse, axis) / body->rig->mass, -SK_MAX_SPEED, SK_MAX_SPEED);
  }
  sk_body_wake(physics, index);
}

void sk_body_set_flag(SkPhysics *physics, uint32_t index, uint32_t flag, bool on) {
  SK_ASSERT(flag == SK_BODY_FROZEN || flag == SK_BODY_PINNED || flag == SK_BODY_LOOKING);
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
