/* What lies between bodies in a save: sensors' contents, contacts and joints. */
#include "physics/internal.h"
#include "physics/save/save.h"

/* SK_NONE unless it lives. */
static uint32_t body_with_id(const SkPhysics *physics, uint32_t id) {
  const SkMember *members = physics->everyone.members.items;
  for (size_t first = 0, end = physics->everyone.members.count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (members[middle].id == id) return sk_member_lives(physics, members[middle]) ? members[middle].body : SK_NONE;
    if (members[middle].id < id) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return SK_NONE;
}

static SkMember code_living(SkCodec *codec, const SkPhysics *physics, SkMember member, const char *what) {
  member.id = sk_code_u32(codec, member.id, SK_MAX_ID, what);
  if (codec->reading) member.body = body_with_id(physics, member.id);
  sk_code_require(codec, member.body != SK_NONE, what);
  return member;
}

SkMember sk_member_code(SkCodec *codec, const SkPhysics *physics, SkMember member, uint32_t last_id) {
  member.id = sk_code_u32(codec, member.id, last_id, "a move's quarry");
  if (!codec->reading || !member.id) return member;
  sk_code_require(codec, physics->bodies.count, "a move's quarry");
  uint32_t body = body_with_id(physics, member.id);
  return (SkMember){member.id, body == SK_NONE ? 0 : body};
}

static SkMember owner_of(const SkOverlap *overlap) { return (SkMember){sk_high(overlap->key), overlap->owner}; }

static SkOverlap code_overlap(SkCodec *codec, const SkPhysics *physics, SkOverlap overlap, uint32_t last_id) {
  SkMember owner = code_living(codec, physics, owner_of(&overlap), "a sensor's owner");
  uint32_t id = sk_code_u32(codec, sk_low(overlap.key), last_id, "a sensor's target");
  sk_code_require(codec, id && id != owner.id, "a sensor's target");
  overlap.key = sk_join(owner.id, id);
  overlap.owner = owner.body;
  if (codec->reading) overlap.target = body_with_id(physics, id);
  if (overlap.target == SK_NONE) overlap.target = owner.body; /* any slot with another id says that it has gone */
  overlap.exit = sk_code_name(codec, overlap.exit, 0, "a sensor's name");
  overlap.unseen = sk_code_u32(codec, overlap.unseen, UINT32_MAX, "a sensor's grace");
  overlap.last_known = sk_code_vec(codec, overlap.last_known, SK_SAVED_COORDINATE, "a position");
  return overlap;
}

static void code_overlaps(SkCodec *codec, SkPhysics *physics, uint32_t last_id) {
  SkOverlaps *overlaps = &physics->overlaps;
  SK_EACH (const SkOverlap, overlap, *overlaps) {
    if (sk_member_lives(physics, owner_of(overlap)) && sk_code_flag(codec, true))
      code_overlap(codec, physics, *overlap, last_id);
  }
  for (uint64_t last = 0; sk_code_flag(codec, false);) {
    SkOverlap overlap = code_overlap(codec, physics, (SkOverlap){0}, last_id);
    sk_code_require(codec, overlap.key >= last, "the order of sensors' contents");
    last = overlap.key;
    SK_PUSH(physics->memory, *overlaps, overlap);
  }
}

static void code_contacts(SkCodec *codec, SkPhysics *physics) {
  SkContacts *contacts = &physics->contacts;
  size_t count = sk_code_count(codec, contacts->count, SIZE_MAX, "the count of contacts");
  SkContact last = {0};
  for (size_t i = 0; i < count; i++) {
    SkContact contact = codec->reading ? (SkContact){0} : contacts->items[i];
    contact.key = sk_code_bits(codec, contact.key);
    if (codec->format != 1) contact.parts = (uint16_t)sk_code_u32(codec, contact.parts, UINT16_MAX, "a contact");
    contact.point = sk_code_vec(codec, contact.point, 2 * SK_SAVED_COORDINATE, "a contact's point");
    contact.normal = sk_code_vec(codec, contact.normal, 2, "a contact's normal");
    contact.pushing = sk_code_u32(codec, contact.pushing, 3, "a contact");
    contact.count = (uint16_t)sk_code_u32(codec, contact.count, SK_COUNT_OF(contact.features), "a contact");
    for (uint32_t j = 0; j < contact.count; j++) {
      contact.features[j] = sk_code_u32(codec, contact.features[j], UINT32_MAX, "a contact");
      contact.impulses[j] = sk_code_vec(codec, contact.impulses[j], SK_LARGEST_IMPULSE, "a contact's impulse");
    }
    bool follows = contact.key > last.key || (last.key && contact.key == last.key && contact.parts > last.parts);
    sk_code_require(codec, codec->format == 1 || (follows && contact.count), "a contact");
    last = contact;
    if (codec->reading) SK_PUSH(physics->memory, *contacts, contact);
  }
}

static void code_settings(SkCodec *codec, SkJoint *joint) {
  joint->max_force = sk_code_between(codec, joint->max_force, 0, SK_MAX_FORCE, "a joint's max_force");
  joint->break_force = sk_code_between(codec, joint->break_force, 0, SK_MAX_FORCE, "a joint's break_force");
  if (joint->kind == SK_JOINT_ROPE) {
    joint->least = sk_code_between(codec, joint->least, 0, joint->length, "a rope's length");
  } else if (joint->kind == SK_JOINT_GROOVE) {
    joint->groove = sk_code_vec(codec, joint->groove, 2 * SK_MAX_ANCHOR, "a groove");
    sk_code_require(codec, sk_length(joint->groove) >= SK_MIN_SIZE, "a groove");
  } else if (joint->kind == SK_JOINT_ROTARY_LIMIT) {
    joint->least = sk_code_number(codec, joint->least, SK_MAX_TURNS, "a rotary limit");
    joint->most = sk_code_between(codec, joint->most, joint->least, SK_MAX_TURNS, "a rotary limit");
    joint->angle = sk_code_number(codec, joint->angle, SK_MAX_ANGLE, "a rotary limit");
  } else if (joint->kind == SK_JOINT_MOTOR) {
    joint->rate = sk_code_number(codec, joint->rate, SK_MAX_SPIN, "a motor's rate");
  }
}

static SkJoint code_joint(SkCodec *codec, const SkPhysics *physics, SkJoint joint) {
  joint.serial = sk_code_u32(codec, joint.serial, physics->last_joint, "a joint's id");
  joint.kind = (SkJointKind)sk_code_uint(codec, joint.kind, codec->format == 1 ? SK_JOINT_SPRING : SK_JOINT_KINDS - 1,
                                         "a joint's kind");
  joint.a = code_living(codec, physics, joint.a, "a joint's end");
  if (sk_code_flag(codec, joint.b.id != 0)) joint.b = code_living(codec, physics, joint.b, "a joint's end");
  joint.anchor_a = sk_code_vec(codec, joint.anchor_a, SK_MAX_ANCHOR, "a joint's anchor");
  joint.anchor_b =
      sk_code_vec(codec, joint.anchor_b, joint.b.id ? SK_MAX_ANCHOR : SK_MAX_COORDINATE, "a joint's anchor");
  joint.length = sk_code_number(codec, joint.length, SK_MAX_SIZE, "a joint's length");
  joint.stiffness = sk_code_number(codec, joint.stiffness, SK_MAX_STIFFNESS, "a joint's stiffness");
  joint.damping = sk_code_number(codec, joint.damping, SK_MAX_STIFFNESS, "a joint's damping");
  joint.impulse = sk_code_vec(codec, joint.impulse, SK_LARGEST_IMPULSE, "a joint's impulse");
  sk_code_require(codec, joint.a.id != joint.b.id && joint.length >= 0 && joint.stiffness >= 0 && joint.damping >= 0,
                  "a joint");
  if (codec->format != 1) code_settings(codec, &joint);
  return joint;
}

static void code_joints(SkCodec *codec, SkPhysics *physics) {
  physics->last_joint = sk_code_u32(codec, physics->last_joint, UINT32_MAX, "a joint's id");
  SK_EACH (const SkJoint, joint, physics->joints) {
    SkVec ends[2];
    if (sk_joint_ends(physics, joint, ends) && sk_code_flag(codec, true)) code_joint(codec, physics, *joint);
  }
  while (sk_code_flag(codec, false)) {
    SkJoint joint = code_joint(codec, physics, (SkJoint){0});
    SK_PUSH(physics->memory, physics->joints, joint);
  }
}

void sk_physics_code_relations(SkCodec *codec, SkPhysics *physics, uint32_t last_id) {
  code_overlaps(codec, physics, last_id);
  code_contacts(codec, physics);
  code_joints(codec, physics);
  if (codec->format != 1) sk_physics_code_attachments(codec, physics);
}
