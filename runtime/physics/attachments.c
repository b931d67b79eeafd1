#include "physics/attachments.h"

#include "physics/internal.h"

static SkAttachment *attachment_of(const SkPhysics *physics, uint32_t index) {
  return sk_body_extra(physics, index)->attachment;
}

/* Goes through all that `top` carries, each after its parent. SK_NONE after the last. */
static uint32_t next_under(const SkPhysics *physics, uint32_t top, uint32_t index) {
  if (sk_body_first_part(physics, index) != SK_NONE) return sk_body_first_part(physics, index);
  while (index != top && sk_part_next_sibling(physics, index) == SK_NONE) index = sk_body_parent(physics, index);
  return index == top ? SK_NONE : sk_part_next_sibling(physics, index);
}

bool sk_body_carries(const SkPhysics *physics, uint32_t body, uint32_t other) {
  while (other != SK_NONE && other != body) other = sk_body_parent(physics, other);
  return other == body;
}

bool sk_body_has_room_for(const SkPhysics *physics, uint32_t parent, uint32_t part) {
  uint32_t root = sk_body_root(physics, parent);
  return root == sk_body_root(physics, part) ||
         sk_body_tree_size(physics, root) + sk_body_tree_size(physics, part) <= SK_MAX_TREE;
}

/* ---- Trees ---- */

static SkAttachment *need_attachment(SkPhysics *physics, uint32_t index) {
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (extra->attachment) return extra->attachment;
  extra->attachment = sk_mem_alloc(physics->memory, sizeof *extra->attachment);
  if (extra->attachment) *extra->attachment = (SkAttachment){SK_NONE, SK_NONE, SK_NONE, index, .size = 1};
  return extra->attachment;
}

/* For a body that has gained or lost a parent or a part. */
static void review(SkPhysics *physics, uint32_t index) {
  SkBodyExtra *extra = sk_body_extra(physics, index);
  bool is_root = extra->attachment->parent == SK_NONE, has_parts = extra->attachment->first_part != SK_NONE;
  sk_bits_set(physics->memory, &physics->carriers, index, is_root && has_parts);
  if (!is_root || has_parts) return;
  sk_mem_free(physics->memory, extra->attachment, sizeof *extra->attachment);
  extra->attachment = NULL;
}

static void set_root(SkPhysics *physics, uint32_t top, uint32_t root) {
  for (uint32_t index = top; index != SK_NONE; index = next_under(physics, top, index))
    attachment_of(physics, index)->root = root;
}

/* The link that leads to a part, or would. */
static uint32_t *link_to(const SkPhysics *physics, uint32_t parent, uint32_t part) {
  uint32_t *link = &attachment_of(physics, parent)->first_part;
  while (*link != SK_NONE && sk_body(physics, *link)->id < sk_body(physics, part)->id)
    link = &attachment_of(physics, *link)->next_sibling;
  return link;
}

SkAttachment *sk_parts_link(SkPhysics *physics, uint32_t part, uint32_t parent) {
  SK_ASSERT(sk_body_parent(physics, part) == SK_NONE && !sk_body_carries(physics, part, parent));
  SkAttachment *attachment = need_attachment(physics, part);
  if (!attachment || !need_attachment(physics, parent)) return NULL;
  uint32_t *link = link_to(physics, parent, part);
  attachment->parent = parent;
  attachment->next_sibling = *link;
  *link = part;
  for (uint32_t above = parent; above != SK_NONE; above = sk_body_parent(physics, above))
    attachment_of(physics, above)->size += attachment->size;
  set_root(physics, part, sk_body_root(physics, parent));
  review(physics, part);
  review(physics, parent);
  return attachment;
}

static void unlink_part(SkPhysics *physics, uint32_t part) {
  SkAttachment *attachment = attachment_of(physics, part);
  uint32_t parent = attachment->parent;
  *link_to(physics, parent, part) = attachment->next_sibling;
  attachment->parent = attachment->next_sibling = SK_NONE;
  for (uint32_t above = parent; above != SK_NONE; above = sk_body_parent(physics, above))
    attachment_of(physics, above)->size -= attachment->size;
  set_root(physics, part, part);
  review(physics, part);
  review(physics, parent);
}

void sk_parts_unlink_all(SkPhysics *physics, uint32_t index) {
  while (sk_body_first_part(physics, index) != SK_NONE) unlink_part(physics, sk_body_first_part(physics, index));
  if (sk_body_parent(physics, index) != SK_NONE) unlink_part(physics, index);
  if (attachment_of(physics, index)) review(physics, index); /* left by a refusal of memory */
}

/* ---- Keeping a part in its place ---- */

static SkVec arm_of(const SkAttachment *attachment) {
  return attachment->turns ? sk_rotate(attachment->offset, attachment->heading) : attachment->offset;
}

/* One that faces as its parent did goes on doing so exactly. */
static void turn_with_parent(SkPhysics *physics, uint32_t part) {
  SkAttachment *attachment = attachment_of(physics, part);
  SkVec old = attachment->heading, facing = sk_body(physics, attachment->parent)->facing;
  if (!attachment->turns || sk_same(old, facing)) return;
  attachment->heading = facing;
  if (sk_same(sk_body(physics, part)->facing, old)) {
    sk_body_set_angle(physics, part, sk_body_angle(physics, attachment->parent));
    sk_body(physics, part)->facing = facing;
  } else {
    double turn = atan2(sk_cross(old, facing), sk_dot(old, facing));
    sk_body_set_angle(physics, part, remainder(sk_body_angle(physics, part) + turn, 2 * SK_PI));
  }
}

static void put_at(SkPhysics *physics, uint32_t part, SkVec arm) {
  SkVec at = sk_add(sk_body(physics, sk_body_parent(physics, part))->position, arm);
  sk_body_put(physics, part,
              sk_vec(sk_clamp(at.x, -SK_MAX_COORDINATE, SK_MAX_COORDINATE),
                     sk_clamp(at.y, -SK_MAX_COORDINATE, SK_MAX_COORDINATE)));
}

static void place(SkPhysics *physics, uint32_t part) {
  turn_with_parent(physics, part);
  put_at(physics, part, arm_of(attachment_of(physics, part)));
}

/* How far its parent's turn has carried it since the last step, unless that was a jump. */
static SkVec swing_of(const SkAttachment *attachment) {
  SkVec arm = arm_of(attachment);
  bool jumped = sk_dot(arm, attachment->stepped_arm) < cos(SK_GREATEST_SWING) * sk_dot(arm, arm);
  return jumped ? sk_vec(0, 0) : sk_sub(arm, attachment->stepped_arm);
}

/* It goes back by its swing, and makes that again in the step, so that it bats what it meets. */
static void drive(SkPhysics *physics, uint32_t part) {
  const SkAttachment *attachment = attachment_of(physics, part);
  const SkBody *parent = sk_body(physics, attachment->parent);
  SkBody *body = sk_body(physics, part);
  turn_with_parent(physics, part);
  SkVec arm = arm_of(attachment), swing = swing_of(attachment);
  put_at(physics, part, sk_sub(arm, swing));
  SkVec lever = sk_sub(attachment->turns ? arm : sk_vec(0, 0), sk_body_hub(parent));
  SkVec spun = sk_scale(sk_vec(-lever.y, lever.x), sk_body_extra(physics, attachment->parent)->spin);
  body->velocity = sk_limit(sk_add(sk_add(parent->velocity, spun), sk_scale(swing, 1 / physics->dt)), SK_MAX_SPEED);
  body->wall_gap = 0; /* so the step moves it with care, and then puts its command back */
  body->flags &= ~(uint32_t)SK_BODY_WAYPOINTS;
  sk_bits_add(&physics->awake, part);
}

static void follow(SkPhysics *physics, uint32_t part) {
  SkAttachment *attachment = attachment_of(physics, part);
  SkBody *body = sk_body(physics, part);
  place(physics, part);
  SkVec swung = sk_scale(swing_of(attachment), 1 / physics->dt);
  body->measured = sk_limit(sk_add(sk_body(physics, attachment->parent)->measured, swung), 2 * SK_MAX_SPEED);
  attachment->stepped_arm = arm_of(attachment);
}

static void each_under(SkPhysics *physics, uint32_t top, void (*act)(SkPhysics *, uint32_t)) {
  for (uint32_t part = top; (part = next_under(physics, top, part)) != SK_NONE;) act(physics, part);
}

static void each_part(SkPhysics *physics, void (*act)(SkPhysics *, uint32_t)) {
  for (size_t word = 0; word < physics->carriers.count; word++) {
    for (uint64_t due = physics->carriers.items[word]; due;) each_under(physics, sk_bits_pop(&due, word), act);
  }
}

void sk_parts_drive(SkPhysics *physics) { each_part(physics, drive); }
void sk_parts_follow(SkPhysics *physics) { each_part(physics, follow); }
void sk_parts_place(SkPhysics *physics, uint32_t index) { each_under(physics, index, place); }

/* ---- Attaching and detaching ---- */

static void refilter(SkPhysics *physics, uint32_t index) {
  sk_body(physics, index)->flags |= SK_BODY_REFILTER;
  sk_body_wake(physics, index);
  sk_body_unpair(physics, index);
}

static void change_trees(SkPhysics *physics, uint32_t part) {
  sk_alterations_apply(physics, part);
  refilter(physics, part);
  each_under(physics, part, refilter);
}

static void join_in(SkPhysics *physics, uint32_t part) {
  attachment_of(physics, part)->stepped_arm = sk_vec(0, 0); /* which makes it a jump */
  follow(physics, part);
}

void sk_body_attach(SkPhysics *physics, uint32_t part, uint32_t parent, SkVec offset, bool turns) {
  SK_ASSERT(sk_body_has_room_for(physics, parent, part));
  if (!sk_body_alterations(physics, part)) return;
  if (sk_body_parent(physics, part) != SK_NONE) unlink_part(physics, part);
  SkAttachment *attachment = sk_parts_link(physics, part, parent);
  if (!attachment) return;
  attachment->turns = turns;
  attachment->offset = offset;
  attachment->heading = sk_body(physics, parent)->facing;
  change_trees(physics, part);
  join_in(physics, part);
  each_under(physics, part, join_in);
}

void sk_body_detach(SkPhysics *physics, uint32_t part) {
  if (sk_body_parent(physics, part) == SK_NONE) return;
  unlink_part(physics, part);
  SkBody *body = sk_body(physics, part);
  body->velocity = body->measured; /* kept only on the axes that are left to physics */
  change_trees(physics, part);
}
