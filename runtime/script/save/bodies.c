/* Bodies in a save, and what lies between them. */
#include "script/save/codec.h"

#define LARGEST_IMPULSE (SK_MAX_SPEED * SK_MAX_MASS)
#define LARGEST_SHOWN 1e300
#define UNIT_TOLERANCE 1e-3

static SkVec code_heading(SkCodec *codec, SkVec heading) {
  heading = sk_code_vec(codec, heading, 1 + UNIT_TOLERANCE, "a heading");
  sk_code_require(codec, fabs(sk_length(heading) - 1) < UNIT_TOLERANCE, "a heading");
  return heading;
}

static bool code_body_flag(SkCodec *codec, SkBody *body, uint32_t flag) {
  bool on = sk_code_flag(codec, body->flags & flag);
  if (on) body->flags |= flag;
  return on;
}

static void code_pushes(SkCodec *codec, SkPush *pushes) {
  uint32_t step = codec->sim->physics.step;
  for (SkPush *push = pushes; push < pushes + SK_PUSHES; push++) {
    if (!sk_code_flag(codec, step && push->step == step)) continue;
    push->step = step;
    push->other = sk_code_u32(codec, push->other, SK_MAX_ID, "a push");
    push->nx = (float)sk_code_number(codec, push->nx, 2, "a push");
    push->ny = (float)sk_code_number(codec, push->ny, 2, "a push");
  }
}

/* A static body is a piece of wall too, and the pieces' order is the solver's. */
static void code_wall_piece(SkCodec *codec, const SkBodyExtra *extra) {
  SkWalls *walls = &codec->sim->physics.walls;
  SkWall *piece = extra->wall == SK_NONE ? NULL : &walls->pieces.items[extra->wall];
  uint32_t serial = sk_code_u32(codec, piece ? piece->serial : 0, INT32_MAX, "a wall's order");
  if (!codec->reading || !piece || !serial) return;
  piece->serial = serial;
  walls->last_serial--;
}

/* A script's move ends, as in a reload. One that the host asked for is still to be made. */
static void code_movement(SkCodec *codec, SkActor *actor) {
  SkSim *sim = codec->sim;
  const SkMover *mover = &sim->movers.items[actor->body];
  bool moving = sk_code_flag(codec, mover->kind != SK_MOVE_NONE);
  if (moving && codec->reading) sk_body_rest(&sim->physics, actor->body);
  if (!moving || !sk_code_flag(codec, mover->kind == SK_MOVE_CARRY)) return;
  SkVec target = sk_code_vec(codec, mover->target, SK_MAX_COORDINATE, "a position");
  if (codec->reading) sk_move_carry(sim, actor, target);
}

static void code_shown(SkCodec *codec, SkActor *actor) {
  size_t count = sk_code_count(codec, actor->shown_count, SK_MAX_SHOWN, "the count of shown values");
  for (size_t i = 0; i < count; i++) {
    SkName name = codec->reading ? 0 : sk_name_find(codec->sim->names, actor->shown[i].name);
    name = sk_code_name(codec, name, SK_NAME_PASSING, "a shown value's name");
    double value = sk_code_number(codec, codec->reading ? 0 : actor->shown[i].value, LARGEST_SHOWN, "a shown value");
    if (codec->reading) sk_actor_show(codec->sim, actor, name, value);
  }
}

static void code_lost(SkCodec *codec, SkActor *actor) {
  if (!sk_code_flag(codec, actor->lost != NULL)) return;
  if (!actor->lost) actor->lost = sk_mem_alloc(codec->sim->memory, SK_REMEMBERED * sizeof *actor->lost);
  for (int i = 0; actor->lost && i < SK_REMEMBERED; i++) {
    actor->lost[i].id = sk_code_u32(codec, actor->lost[i].id, SK_MAX_ID, "a lost target");
    actor->lost[i].at = sk_code_vec(codec, actor->lost[i].at, SK_SAVED_COORDINATE, "a position");
  }
  sk_check_memory(codec->L);
}

void sk_code_body(SkCodec *codec, SkActor *actor) {
  SkPhysics *physics = &codec->sim->physics;
  SkBody *body = sk_body(physics, actor->body);
  SkBodyExtra *extra = sk_body_extra(physics, actor->body);
  SkVec *speeds[] = {&body->velocity, &body->measured, &body->command, &extra->kick};
  for (size_t i = 0; i < SK_COUNT_OF(speeds); i++)
    *speeds[i] = sk_code_vec(codec, *speeds[i], SK_SAVED_SPEED, "a velocity");
  for (int axis = 0; axis < 2; axis++)
    extra->axes[axis] = (uint8_t)sk_code_uint(codec, extra->axes[axis], SK_AXIS_RESTING, "an axis");
  body->facing = code_heading(codec, body->facing);
  if (code_body_flag(codec, body, SK_BODY_ANGLE_KNOWN))
    extra->angle = sk_code_number(codec, extra->angle, SK_MAX_ANGLE, "an angle");
  if (code_body_flag(codec, body, SK_BODY_LOOKING)) extra->look = code_heading(codec, extra->look);
  extra->spin = sk_code_number(codec, extra->spin, SK_MAX_SPEED, "a spin");
  code_pushes(codec, extra->pushes);
  code_wall_piece(codec, extra);
  if (codec->reading) sk_body_wake(physics, actor->body);
  code_movement(codec, actor);
  code_shown(codec, actor);
  code_lost(codec, actor);
}

/* Null unless it lives. */
static SkActor *living(const SkCodec *codec, uint64_t id) {
  SkActor *actor = id ? sk_actor_by_id(codec->sim, id) : NULL;
  return actor && sk_actor_lives(actor) ? actor : NULL;
}

static SkActor *code_living(SkCodec *codec, uint32_t id, const char *what) {
  SkActor *actor = living(codec, sk_code_u32(codec, id, SK_MAX_ID, what));
  sk_code_require(codec, actor, what);
  return actor;
}

static SkOverlap code_overlap(SkCodec *codec, SkOverlap overlap) {
  const SkActor *owner = code_living(codec, (uint32_t)(overlap.key >> 32), "a sensor's owner");
  uint32_t id = sk_code_u32(codec, (uint32_t)overlap.key, codec->last_id, "a sensor's target");
  sk_code_require(codec, id && id != owner->id, "a sensor's target");
  const SkActor *target = living(codec, id);
  overlap.key = (uint64_t)owner->id << 32 | id;
  overlap.owner = owner->body;
  overlap.target = target ? target->body : owner->body; /* any slot with another id says that it has gone */
  overlap.exit = sk_code_name(codec, overlap.exit, 0, "a sensor's name");
  overlap.unseen = sk_code_u32(codec, overlap.unseen, UINT32_MAX, "a sensor's grace");
  overlap.last_known = sk_code_vec(codec, overlap.last_known, SK_SAVED_COORDINATE, "a position");
  return overlap;
}

static void code_overlaps(SkCodec *codec) {
  SkOverlaps *overlaps = &codec->sim->physics.overlaps;
  SK_EACH (const SkOverlap, overlap, *overlaps) {
    if (living(codec, overlap->key >> 32) && sk_code_flag(codec, true)) code_overlap(codec, *overlap);
  }
  for (uint64_t last = 0; sk_code_flag(codec, false);) {
    SkOverlap overlap = code_overlap(codec, (SkOverlap){0});
    sk_code_require(codec, overlap.key >= last, "the order of sensors' contents");
    last = overlap.key;
    SK_PUSH(codec->sim->memory, *overlaps, overlap);
  }
}

static void code_contacts(SkCodec *codec) {
  SkContacts *contacts = &codec->sim->physics.contacts;
  size_t count = sk_code_count(codec, contacts->count, SIZE_MAX, "the count of contacts");
  for (size_t i = 0; i < count; i++) {
    SkContact contact = codec->reading ? (SkContact){0} : contacts->items[i];
    contact.key = sk_code_bits(codec, contact.key);
    contact.point = sk_code_vec(codec, contact.point, 2 * SK_SAVED_COORDINATE, "a contact's point");
    contact.normal = sk_code_vec(codec, contact.normal, 2, "a contact's normal");
    contact.pushing = sk_code_u32(codec, contact.pushing, 3, "a contact");
    contact.count = sk_code_u32(codec, contact.count, SK_COUNT_OF(contact.features), "a contact");
    for (uint32_t j = 0; j < contact.count; j++) {
      contact.features[j] = sk_code_u32(codec, contact.features[j], UINT32_MAX, "a contact");
      contact.impulses[j] = sk_code_vec(codec, contact.impulses[j], LARGEST_IMPULSE, "a contact's impulse");
    }
    if (codec->reading) SK_PUSH(codec->sim->memory, *contacts, contact);
  }
}

static SkMember code_member(SkCodec *codec, SkMember member) {
  const SkActor *actor = code_living(codec, member.id, "a joint's end");
  return (SkMember){actor->id, actor->body};
}

static SkJoint code_joint(SkCodec *codec, SkJoint joint) {
  joint.serial = sk_code_u32(codec, joint.serial, codec->sim->physics.last_joint, "a joint's id");
  joint.kind = (SkJointKind)sk_code_uint(codec, joint.kind, SK_JOINT_SPRING, "a joint's kind");
  joint.a = code_member(codec, joint.a);
  if (sk_code_flag(codec, joint.b.id != 0)) joint.b = code_member(codec, joint.b);
  joint.anchor_a = sk_code_vec(codec, joint.anchor_a, SK_MAX_ANCHOR, "a joint's anchor");
  joint.anchor_b =
      sk_code_vec(codec, joint.anchor_b, joint.b.id ? SK_MAX_ANCHOR : SK_MAX_COORDINATE, "a joint's anchor");
  joint.length = sk_code_number(codec, joint.length, SK_MAX_SIZE, "a joint's length");
  joint.stiffness = sk_code_number(codec, joint.stiffness, SK_MAX_STIFFNESS, "a joint's stiffness");
  joint.damping = sk_code_number(codec, joint.damping, SK_MAX_STIFFNESS, "a joint's damping");
  joint.impulse = sk_code_vec(codec, joint.impulse, LARGEST_IMPULSE, "a joint's impulse");
  sk_code_require(codec, joint.a.id != joint.b.id && joint.length >= 0 && joint.stiffness >= 0 && joint.damping >= 0,
                  "a joint");
  return joint;
}

static void code_joints(SkCodec *codec) {
  SkPhysics *physics = &codec->sim->physics;
  physics->last_joint = sk_code_u32(codec, physics->last_joint, UINT32_MAX, "a joint's id");
  SK_EACH (const SkJoint, joint, physics->joints) {
    SkVec ends[2];
    if (sk_joint_ends(physics, joint, ends) && sk_code_flag(codec, true)) code_joint(codec, *joint);
  }
  while (sk_code_flag(codec, false)) {
    SkJoint joint = code_joint(codec, (SkJoint){0});
    SK_PUSH(physics->memory, physics->joints, joint);
  }
}

static SkEvent code_event(SkCodec *codec, SkEvent event) {
  size_t bytes = codec->sim->queued.bytes.count;
  event.target = code_living(codec, event.target_id, "an event's target");
  event.name = sk_code_name(codec, event.name, SK_NAME_PASSING, "an event's name");
  event.kind = (SkEventKind)sk_code_uint(codec, event.kind, SK_EVENT_BUMP, "an event's kind");
  event.other = sk_code_u32(codec, event.other, codec->last_id, "an event's actor");
  if (event.kind == SK_EVENT_BUMP) event.normal = sk_code_vec(codec, event.normal, 2, "a bump's normal");
  if (event.kind != SK_EVENT_DATA) return event;
  event.offset = (size_t)sk_code_uint(codec, event.offset, bytes, "an event's argument");
  event.size = (size_t)sk_code_uint(codec, event.size, bytes - event.offset, "an event's argument");
  sk_code_require(codec, event.size, "an event's argument");
  return event;
}

static void check_argument(SkCodec *codec, const SkEvent *event) {
  SkReader reader = sk_reader(codec->sim->queued.bytes.items + event->offset, event->size);
  sk_data_unpack(codec->L, &reader);
  lua_pop(codec->L, 1);
  sk_code_require(codec, !reader.bad && !reader.left, "an event's argument");
}

static void code_events(SkCodec *codec) {
  SkSim *sim = codec->sim;
  sim->scripted_events = sk_code_u32(codec, (uint32_t)sim->scripted_events, UINT32_MAX, "the count of events");
  size_t size = sim->queued.bytes.count;
  const uint8_t *bytes = sk_code_bytes(codec, sim->queued.bytes.items, &size);
  if (codec->reading && size) sk_put_bytes(&sim->queued.bytes, bytes, size);
  sk_check_memory(codec->L);
  SK_EACH (const SkEvent, event, sim->queued.events) {
    if (living(codec, event->target_id) && sk_code_flag(codec, true)) code_event(codec, *event);
  }
  for (SkEvent checked = {0}; sk_code_flag(codec, false);) {
    SkEvent event = code_event(codec, (SkEvent){0});
    /* The copies of a broadcast share their argument. */
    if (event.kind == SK_EVENT_DATA && (event.offset != checked.offset || event.size != checked.size)) {
      check_argument(codec, &event);
      checked = event;
    }
    sk_events_queue(sim, event);
  }
}

void sk_code_relations(SkCodec *codec) {
  code_overlaps(codec);
  code_contacts(codec);
  code_joints(codec);
  code_events(codec);
}
