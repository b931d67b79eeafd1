/* A joint's life, and where its ends are. */
#include "physics/internal.h"

static void let_swing(SkPhysics *physics, SkMember member) {
  if (!member.id) return;
  uint8_t *axes = sk_body_extra(physics, member.body)->axes;
  for (int axis = 0; axis < 2; axis++) {
    if (axes[axis] == SK_AXIS_IDLE || axes[axis] == SK_AXIS_KNOCKED) axes[axis] = SK_AXIS_FREE;
  }
  sk_body_wake(physics, member.body);
}

static double angle_of(const SkPhysics *physics, SkMember member) {
  return member.id && sk_body(physics, member.body)->rig->rotates ? sk_body_angle(physics, member.body) : 0;
}

void sk_joint_follow_angle(const SkPhysics *physics, SkJoint *joint) {
  double turned = remainder(angle_of(physics, joint->a) - angle_of(physics, joint->b) - joint->angle, 2 * SK_PI);
  joint->angle = sk_clamp(joint->angle + turned, -SK_MAX_ANGLE, SK_MAX_ANGLE);
}

uint32_t sk_joint_add(SkPhysics *physics, SkJoint joint) {
  joint.serial = ++physics->last_joint;
  if (joint.kind == SK_JOINT_ROTARY_LIMIT) {
    /* Of the angles that look alike, the nearest to zero that is within the limits, or else the nearest to them. */
    double middle = (joint.least + joint.most) / 2, leeway = sk_max((joint.most - joint.least) / 2 - SK_PI, 0);
    joint.angle = sk_clamp(0, middle - leeway, middle + leeway);
    sk_joint_follow_angle(physics, &joint);
  }
  if (!SK_PUSH(physics->memory, physics->joints, joint)) return 0;
  let_swing(physics, joint.a);
  let_swing(physics, joint.b);
  return joint.serial;
}

bool sk_joint_remove(SkPhysics *physics, uint32_t serial) {
  SK_EACH (SkJoint, joint, physics->joints) {
    if (joint->serial != serial) continue;
    memmove(joint, joint + 1, (size_t)(physics->joints.items + --physics->joints.count - joint) * sizeof *joint);
    return true;
  }
  return false;
}

static bool has_both_ends(const SkPhysics *physics, const SkJoint *joint) {
  return sk_member_lives(physics, joint->a) && (!joint->b.id || sk_member_lives(physics, joint->b));
}

void sk_joints_drop_ended(SkPhysics *physics) {
  size_t kept = 0;
  SK_EACH (SkJoint, joint, physics->joints) {
    if (joint->broken) {
      SK_PUSH(physics->memory, physics->breaks, (SkBreak){joint->a.body, joint->b.id, joint->serial});
      if (joint->b.id) SK_PUSH(physics->memory, physics->breaks, (SkBreak){joint->b.body, joint->a.id, joint->serial});
    } else if (has_both_ends(physics, joint)) {
      physics->joints.items[kept++] = *joint;
    }
  }
  physics->joints.count = kept;
}

static SkVec end_at(const SkPhysics *physics, SkMember member, SkVec anchor) {
  if (!member.id) return anchor;
  const SkBody *body = sk_body(physics, member.body);
  return sk_add(body->position, body->rig->rotates ? sk_rotate(anchor, body->facing) : anchor);
}

bool sk_joint_ends(const SkPhysics *physics, const SkJoint *joint, SkVec ends[2]) {
  if (!has_both_ends(physics, joint)) return false;
  ends[0] = end_at(physics, joint->a, joint->anchor_a);
  ends[1] = end_at(physics, joint->b, joint->anchor_b);
  return true;
}

SkVec sk_groove_end(const SkPhysics *physics, const SkJoint *joint) {
  SK_ASSERT(joint->kind == SK_JOINT_GROOVE && has_both_ends(physics, joint));
  return end_at(physics, joint->b, sk_add(joint->anchor_b, joint->groove));
}
