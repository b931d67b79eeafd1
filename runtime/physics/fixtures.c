/* Adding walls and joints to a running world. */
#include "physics/internal.h"

static bool unpair_body(void *physics, uint32_t body) {
  sk_body_unpair(physics, body);
  return true;
}

void sk_wall_add_piece(SkPhysics *physics, const SkWall *wall, uint32_t *index) {
  *index = sk_walls_add(&physics->walls, wall);
  if (*index != SK_NONE) sk_visit_bodies(physics, physics->walls.pieces.items[*index].box, unpair_body, physics);
}

void sk_wall_add_shape(SkPhysics *physics, SkWallStyle style, SkVec position, const SkShape *shape) {
  SkWall wall = {.position = position,
                 .group = style.group,
                 .body = SK_NONE,
                 .blocks = style.blocks,
                 .hides = style.hides,
                 .mapped = style.mapped,
                 .shape = *shape};
  uint32_t index;
  sk_wall_add_piece(physics, &wall, &index);
}

void sk_wall_add_box(SkPhysics *physics, SkWallStyle style, SkBox box) {
  SkShape shape;
  sk_shape_box(&shape, box.max.x - box.min.x, box.max.y - box.min.y);
  sk_wall_add_shape(physics, style, sk_lerp(box.min, box.max, 0.5), &shape);
}

typedef struct Splitting {
  SkPhysics *physics; /* null for a trial */
  SkWallStyle style;
  size_t pieces;
} Splitting;

static void add_convex_piece(void *user, const SkVec *points, size_t count) {
  Splitting *splitting = user;
  SkVec local[SK_MAX_CORNERS];
  for (size_t i = 0; i < count; i++) local[i] = sk_sub(points[i], points[0]);
  SkShape shape;
  if (!sk_shape_hull(&shape, local, count)) return; /* a sliver */
  splitting->pieces++;
  if (splitting->physics) sk_wall_add_shape(splitting->physics, splitting->style, points[0], &shape);
}

bool sk_wall_add_polygon(SkPhysics *physics, SkWallStyle style, const SkVec *points, size_t count) {
  Splitting trial = {NULL, style, 0}, real = {physics, style, 0};
  return sk_polygon_split(points, count, add_convex_piece, &trial) && trial.pieces &&
         sk_polygon_split(points, count, add_convex_piece, &real);
}

static void let_swing(SkPhysics *physics, SkMember member) {
  if (!member.id) return;
  uint8_t *axes = sk_body_extra(physics, member.body)->axes;
  for (int axis = 0; axis < 2; axis++) {
    if (axes[axis] == SK_AXIS_IDLE) axes[axis] = SK_AXIS_FREE;
  }
  sk_body_wake(physics, member.body);
}

uint32_t sk_joint_add(SkPhysics *physics, SkJoint joint) {
  joint.serial = ++physics->last_joint;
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

static bool find_end(const SkPhysics *physics, SkMember member, SkVec anchor, SkVec *end) {
  *end = anchor;
  if (!member.id) return true;
  if (!sk_member_lives(physics, member)) return false;
  const SkBody *body = sk_body(physics, member.body);
  *end = sk_add(body->position, body->rig->rotates ? sk_rotate(anchor, body->facing) : anchor);
  return true;
}

bool sk_joint_ends(const SkPhysics *physics, const SkJoint *joint, SkVec ends[2]) {
  return find_end(physics, joint->a, joint->anchor_a, &ends[0]) &&
         find_end(physics, joint->b, joint->anchor_b, &ends[1]);
}
