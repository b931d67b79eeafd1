/* Parts: bodies that are carried by another. They form trees, whose bodies pass through each other. A part is
 * kinematic, and goes only where its parent takes it. */
#ifndef SK_PHYSICS_ATTACHMENTS_H
#define SK_PHYSICS_ATTACHMENTS_H

#include "physics/physics.h"

enum { SK_MAX_TREE = 256 /* bodies */ };

typedef struct SkAttachment {
  uint32_t parent, first_part, next_sibling; /* or SK_NONE. Siblings are in order of id */
  uint32_t root;
  uint32_t size; /* of the tree from here down */
  /* The rest is a part's. */
  bool turns;
  SkVec offset;
  SkVec heading;     /* its parent's facing when it was last placed, if it turns */
  SkVec stepped_arm; /* from its parent to it, as the last step left them */
} SkAttachment;

/* These three give SK_NONE if there is none. */
static inline uint32_t sk_body_parent(const SkPhysics *physics, uint32_t index) {
  const SkAttachment *attachment = sk_body_extra(physics, index)->attachment;
  return attachment ? attachment->parent : SK_NONE;
}

static inline uint32_t sk_body_first_part(const SkPhysics *physics, uint32_t index) {
  const SkAttachment *attachment = sk_body_extra(physics, index)->attachment;
  return attachment ? attachment->first_part : SK_NONE;
}

static inline uint32_t sk_part_next_sibling(const SkPhysics *physics, uint32_t part) {
  return sk_body_extra(physics, part)->attachment->next_sibling;
}

static inline uint32_t sk_body_root(const SkPhysics *physics, uint32_t index) {
  const SkAttachment *attachment = sk_body_extra(physics, index)->attachment;
  return attachment ? attachment->root : index;
}

/* It and all that it carries. */
static inline uint32_t sk_body_tree_size(const SkPhysics *physics, uint32_t index) {
  const SkAttachment *attachment = sk_body_extra(physics, index)->attachment;
  return attachment ? attachment->size : 1;
}

/* Whether `body` is `other`, or has it as a part, however indirectly. */
bool sk_body_carries(const SkPhysics *physics, uint32_t body, uint32_t other);
/* Whether the tree would be no larger than SK_MAX_TREE. */
bool sk_body_has_room_for(const SkPhysics *physics, uint32_t parent, uint32_t part);
/* `part` must not carry `parent`, which must have room. It leaves any other parent, and is put in its place. */
void sk_body_attach(SkPhysics *physics, uint32_t part, uint32_t parent, SkVec offset, bool turns);
void sk_body_detach(SkPhysics *physics, uint32_t part);

#endif
