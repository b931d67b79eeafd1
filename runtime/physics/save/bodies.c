/* A body in a save, and what all bodies share. */
#include "physics/internal.h"
#include "physics/save/save.h"

#define UNIT_TOLERANCE 1e-3

void sk_physics_begin_load(SkPhysics *physics) {
  sk_roster_tidy(physics, &physics->everyone);
  SK_ASSERT(physics->everyone.members.count == 0);
  physics->rosters_outdated = true;
  sk_rosters_update(physics);
  physics->joints.count = 0;
}

void sk_physics_code_step(SkCodec *codec, SkPhysics *physics) {
  physics->step = sk_code_u32(codec, physics->step, UINT32_MAX, "the tick");
}

void sk_physics_code_gravity(SkCodec *codec, SkPhysics *physics, SkVec usual) {
  if (!sk_code_flag(codec, !sk_same(physics->gravity, usual))) return;
  SkVec gravity = sk_code_vec(codec, physics->gravity, SK_MAX_ACCELERATION, "gravity");
  if (codec->reading) sk_physics_set_gravity(physics, gravity);
}

const SkTags *sk_tags_code(SkCodec *codec, SkPhysics *physics, const SkTags *tags) {
  SkName names[SK_MAX_TAGS];
  size_t count = sk_code_count(codec, codec->reading ? 0 : tags->count, SK_MAX_TAGS, "the count of tags");
  for (size_t i = 0; i < count; i++) names[i] = sk_code_name(codec, codec->reading ? 0 : tags->names[i], 0, "a tag");
  if (codec->reading) tags = sk_tags(physics, names, count);
  sk_code_require(codec, tags, "a set of tags");
  return tags;
}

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

static void code_pushes(SkCodec *codec, SkPush *pushes, uint32_t step) {
  for (SkPush *push = pushes; push < pushes + SK_PUSHES; push++) {
    if (!sk_code_flag(codec, step && push->step == step)) continue;
    push->step = step;
    push->other = sk_code_u32(codec, push->other, SK_MAX_ID, "a push");
    push->nx = (float)sk_code_number(codec, push->nx, 2, "a push");
    push->ny = (float)sk_code_number(codec, push->ny, 2, "a push");
  }
}

/* A static body is a piece of wall too, and the pieces' order is the solver's. */
static void code_wall_piece(SkCodec *codec, SkWalls *walls, const SkBodyExtra *extra) {
  SkWall *piece = extra->wall == SK_NONE ? NULL : &walls->pieces.items[extra->wall];
  uint32_t serial = sk_code_u32(codec, piece ? piece->serial : 0, INT32_MAX, "a wall's order");
  if (!codec->reading || !piece || !serial) return;
  piece->serial = serial;
  walls->last_serial--;
}

void sk_body_code(SkCodec *codec, SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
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
  code_pushes(codec, extra->pushes, physics->step);
  code_wall_piece(codec, &physics->walls, extra);
  if (codec->reading) sk_body_wake(physics, index);
}
