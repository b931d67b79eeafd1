/* Bodies in a save, and what lies between them. */
#include "script/save/parts.h"
#include "sim/moves/class.h"

#define LARGEST_IMPULSE (SK_MAX_SPEED * SK_MAX_MASS)
#define LARGEST_SHOWN 1e300
#define UNIT_TOLERANCE 1e-3

static SkVec code_heading(SkSave *save, SkVec heading) {
  heading = sk_code_vec(&save->codec, heading, 1 + UNIT_TOLERANCE, "a heading");
  sk_code_require(&save->codec, fabs(sk_length(heading) - 1) < UNIT_TOLERANCE, "a heading");
  return heading;
}

static bool code_body_flag(SkSave *save, SkBody *body, uint32_t flag) {
  bool on = sk_code_flag(&save->codec, body->flags & flag);
  if (on) body->flags |= flag;
  return on;
}

static void code_pushes(SkSave *save, SkPush *pushes) {
  uint32_t step = save->sim->physics.step;
  for (SkPush *push = pushes; push < pushes + SK_PUSHES; push++) {
    if (!sk_code_flag(&save->codec, step && push->step == step)) continue;
    push->step = step;
    push->other = sk_code_u32(&save->codec, push->other, SK_MAX_ID, "a push");
    push->nx = (float)sk_code_number(&save->codec, push->nx, 2, "a push");
    push->ny = (float)sk_code_number(&save->codec, push->ny, 2, "a push");
  }
}

/* A static body is a piece of wall too, and the pieces' order is the solver's. */
static void code_wall_piece(SkSave *save, const SkBodyExtra *extra) {
  SkWalls *walls = &save->sim->physics.walls;
  SkWall *piece = extra->wall == SK_NONE ? NULL : &walls->pieces.items[extra->wall];
  uint32_t serial = sk_code_u32(&save->codec, piece ? piece->serial : 0, INT32_MAX, "a wall's order");
  if (!save->codec.reading || !piece || !serial) return;
  piece->serial = serial;
  walls->last_serial--;
}

/* A script's move ends, as in a reload. One that the host asked for is still to be made. */
static void code_movement(SkSave *save, SkActor *actor) {
  SkSim *sim = save->sim;
  const SkMover *mover = &sim->movers.items[actor->body];
  bool moving = sk_code_flag(&save->codec, mover->kind != SK_MOVE_NONE);
  if (moving && save->codec.reading) sk_body_rest(&sim->physics, actor->body);
  if (!moving || !sk_code_flag(&save->codec, mover->kind == SK_MOVE_CARRY)) return;
  SkVec target = sk_code_vec(&save->codec, mover->target, SK_MAX_COORDINATE, "a position");
  if (save->codec.reading) sk_move_carry(sim, actor, target);
}

static void code_shown(SkSave *save, SkActor *actor) {
  size_t count = sk_code_count(&save->codec, actor->shown_count, SK_MAX_SHOWN, "the count of shown values");
  for (size_t i = 0; i < count; i++) {
    SkName name = save->codec.reading ? 0 : sk_name_find(save->sim->names, actor->shown[i].name);
    name = sk_code_name(&save->codec, name, SK_NAME_PASSING, "a shown value's name");
    double value =
        sk_code_number(&save->codec, save->codec.reading ? 0 : actor->shown[i].value, LARGEST_SHOWN, "a shown value");
    if (save->codec.reading) sk_actor_show(save->sim, actor, name, value);
  }
}

static void code_lost(SkSave *save, SkActor *actor) {
  if (!sk_code_flag(&save->codec, actor->lost != NULL)) return;
  if (!actor->lost) actor->lost = sk_mem_alloc(save->sim->memory, SK_REMEMBERED * sizeof *actor->lost);
  for (int i = 0; actor->lost && i < SK_REMEMBERED; i++) {
    actor->lost[i].id = sk_code_u32(&save->codec, actor->lost[i].id, SK_MAX_ID, "a lost target");
    actor->lost[i].at = sk_code_vec(&save->codec, actor->lost[i].at, SK_SAVED_COORDINATE, "a position");
  }
  sk_check_memory(save->L);
}

void sk_code_body(SkSave *save, SkActor *actor) {
  SkPhysics *physics = &save->sim->physics;
  SkBody *body = sk_body(physics, actor->body);
  SkBodyExtra *extra = sk_body_extra(physics, actor->body);
  SkVec *speeds[] = {&body->velocity, &body->measured, &body->command, &extra->kick};
  for (size_t i = 0; i < SK_COUNT_OF(speeds); i++)
    *speeds[i] = sk_code_vec(&save->codec, *speeds[i], SK_SAVED_SPEED, "a velocity");
  for (int axis = 0; axis < 2; axis++)
    extra->axes[axis] = (uint8_t)sk_code_uint(&save->codec, extra->axes[axis], SK_AXIS_RESTING, "an axis");
  body->facing = code_heading(save, body->facing);
  if (code_body_flag(save, body, SK_BODY_ANGLE_KNOWN))
    extra->angle = sk_code_number(&save->codec, extra->angle, SK_MAX_ANGLE, "an angle");
  if (code_body_flag(save, body, SK_BODY_LOOKING)) extra->look = code_heading(save, extra->look);
  extra->spin = sk_code_number(&save->codec, extra->spin, SK_MAX_SPEED, "a spin");
  code_pushes(save, extra->pushes);
  code_wall_piece(save, extra);
  if (save->codec.reading) sk_body_wake(physics, actor->body);
  code_movement(save, actor);
  code_shown(save, actor);
  code_lost(save, actor);
}

/* Null unless it lives. */
static SkActor *living(const SkSave *save, uint64_t id) {
  SkActor *actor = id ? sk_actor_by_id(save->sim, id) : NULL;
  return actor && sk_actor_lives(actor) ? actor : NULL;
}

static SkActor *code_living(SkSave *save, uint32_t id, const char *what) {
  SkActor *actor = living(save, sk_code_u32(&save->codec, id, SK_MAX_ID, what));
  sk_code_require(&save->codec, actor, what);
  return actor;
}

static SkOverlap code_overlap(SkSave *save, SkOverlap overlap) {
  const SkActor *owner = code_living(save, (uint32_t)(overlap.key >> 32), "a sensor's owner");
  uint32_t id = sk_code_u32(&save->codec, (uint32_t)overlap.key, save->last_id, "a sensor's target");
  sk_code_require(&save->codec, id && id != owner->id, "a sensor's target");
  const SkActor *target = living(save, id);
  overlap.key = (uint64_t)owner->id << 32 | id;
  overlap.owner = owner->body;
  overlap.target = target ? target->body : owner->body; /* any slot with another id says that it has gone */
  overlap.exit = sk_code_name(&save->codec, overlap.exit, 0, "a sensor's name");
  overlap.unseen = sk_code_u32(&save->codec, overlap.unseen, UINT32_MAX, "a sensor's grace");
  overlap.last_known = sk_code_vec(&save->codec, overlap.last_known, SK_SAVED_COORDINATE, "a position");
  return overlap;
}

static void code_overlaps(SkSave *save) {
  SkOverlaps *overlaps = &save->sim->physics.overlaps;
  SK_EACH (const SkOverlap, overlap, *overlaps) {
    if (living(save, overlap->key >> 32) && sk_code_flag(&save->codec, true)) code_overlap(save, *overlap);
  }
  for (uint64_t last = 0; sk_code_flag(&save->codec, false);) {
    SkOverlap overlap = code_overlap(save, (SkOverlap){0});
    sk_code_require(&save->codec, overlap.key >= last, "the order of sensors' contents");
    last = overlap.key;
    SK_PUSH(save->sim->memory, *overlaps, overlap);
  }
}

static void code_contacts(SkSave *save) {
  SkContacts *contacts = &save->sim->physics.contacts;
  size_t count = sk_code_count(&save->codec, contacts->count, SIZE_MAX, "the count of contacts");
  for (size_t i = 0; i < count; i++) {
    SkContact contact = save->codec.reading ? (SkContact){0} : contacts->items[i];
    contact.key = sk_code_bits(&save->codec, contact.key);
    contact.point = sk_code_vec(&save->codec, contact.point, 2 * SK_SAVED_COORDINATE, "a contact's point");
    contact.normal = sk_code_vec(&save->codec, contact.normal, 2, "a contact's normal");
    contact.pushing = sk_code_u32(&save->codec, contact.pushing, 3, "a contact");
    contact.count = sk_code_u32(&save->codec, contact.count, SK_COUNT_OF(contact.features), "a contact");
    for (uint32_t j = 0; j < contact.count; j++) {
      contact.features[j] = sk_code_u32(&save->codec, contact.features[j], UINT32_MAX, "a contact");
      contact.impulses[j] = sk_code_vec(&save->codec, contact.impulses[j], LARGEST_IMPULSE, "a contact's impulse");
    }
    if (save->codec.reading) SK_PUSH(save->sim->memory, *contacts, contact);
  }
}

static SkMember code_member(SkSave *save, SkMember member) {
  const SkActor *actor = code_living(save, member.id, "a joint's end");
  return (SkMember){actor->id, actor->body};
}

static SkJoint code_joint(SkSave *save, SkJoint joint) {
  joint.serial = sk_code_u32(&save->codec, joint.serial, save->sim->physics.last_joint, "a joint's id");
  joint.kind = (SkJointKind)sk_code_uint(&save->codec, joint.kind, SK_JOINT_SPRING, "a joint's kind");
  joint.a = code_member(save, joint.a);
  if (sk_code_flag(&save->codec, joint.b.id != 0)) joint.b = code_member(save, joint.b);
  joint.anchor_a = sk_code_vec(&save->codec, joint.anchor_a, SK_MAX_ANCHOR, "a joint's anchor");
  joint.anchor_b =
      sk_code_vec(&save->codec, joint.anchor_b, joint.b.id ? SK_MAX_ANCHOR : SK_MAX_COORDINATE, "a joint's anchor");
  joint.length = sk_code_number(&save->codec, joint.length, SK_MAX_SIZE, "a joint's length");
  joint.stiffness = sk_code_number(&save->codec, joint.stiffness, SK_MAX_STIFFNESS, "a joint's stiffness");
  joint.damping = sk_code_number(&save->codec, joint.damping, SK_MAX_STIFFNESS, "a joint's damping");
  joint.impulse = sk_code_vec(&save->codec, joint.impulse, LARGEST_IMPULSE, "a joint's impulse");
  sk_code_require(&save->codec,
                  joint.a.id != joint.b.id && joint.length >= 0 && joint.stiffness >= 0 && joint.damping >= 0,
                  "a joint");
  return joint;
}

static void code_joints(SkSave *save) {
  SkPhysics *physics = &save->sim->physics;
  physics->last_joint = sk_code_u32(&save->codec, physics->last_joint, UINT32_MAX, "a joint's id");
  SK_EACH (const SkJoint, joint, physics->joints) {
    SkVec ends[2];
    if (sk_joint_ends(physics, joint, ends) && sk_code_flag(&save->codec, true)) code_joint(save, *joint);
  }
  while (sk_code_flag(&save->codec, false)) {
    SkJoint joint = code_joint(save, (SkJoint){0});
    SK_PUSH(physics->memory, physics->joints, joint);
  }
}

static SkEvent code_event(SkSave *save, SkEvent event) {
  size_t bytes = save->sim->queued.bytes.count;
  event.target = code_living(save, event.target_id, "an event's target");
  event.name = sk_code_name(&save->codec, event.name, SK_NAME_PASSING, "an event's name");
  event.kind = (SkEventKind)sk_code_uint(&save->codec, event.kind, SK_EVENT_BUMP, "an event's kind");
  event.other = sk_code_u32(&save->codec, event.other, save->last_id, "an event's actor");
  if (event.kind == SK_EVENT_BUMP) event.normal = sk_code_vec(&save->codec, event.normal, 2, "a bump's normal");
  if (event.kind != SK_EVENT_DATA) return event;
  event.offset = (size_t)sk_code_uint(&save->codec, event.offset, bytes, "an event's argument");
  event.size = (size_t)sk_code_uint(&save->codec, event.size, bytes - event.offset, "an event's argument");
  sk_code_require(&save->codec, event.size, "an event's argument");
  return event;
}

static void check_argument(SkSave *save, const SkEvent *event) {
  SkReader reader = sk_reader(save->sim->queued.bytes.items + event->offset, event->size);
  sk_data_unpack(save->L, &reader);
  lua_pop(save->L, 1);
  sk_code_require(&save->codec, !reader.bad && !reader.left, "an event's argument");
}

static void code_events(SkSave *save) {
  SkSim *sim = save->sim;
  sim->scripted_events = sk_code_u32(&save->codec, (uint32_t)sim->scripted_events, UINT32_MAX, "the count of events");
  size_t size = sim->queued.bytes.count;
  const uint8_t *bytes = sk_code_bytes(&save->codec, sim->queued.bytes.items, &size);
  if (save->codec.reading && size) sk_put_bytes(&sim->queued.bytes, bytes, size);
  sk_check_memory(save->L);
  SK_EACH (const SkEvent, event, sim->queued.events) {
    if (living(save, event->target_id) && sk_code_flag(&save->codec, true)) code_event(save, *event);
  }
  for (SkEvent checked = {0}; sk_code_flag(&save->codec, false);) {
    SkEvent event = code_event(save, (SkEvent){0});
    /* The copies of a broadcast share their argument. */
    if (event.kind == SK_EVENT_DATA && (event.offset != checked.offset || event.size != checked.size)) {
      check_argument(save, &event);
      checked = event;
    }
    sk_events_queue(sim, event);
  }
}

void sk_code_relations(SkSave *save) {
  code_overlaps(save);
  code_contacts(save);
  code_joints(save);
  code_events(save);
}
