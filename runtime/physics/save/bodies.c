/* A body in a save, and what all bodies share. */
#include "base/hash.h"
#include "physics/hosted.h"
#include "physics/internal.h"
#include "physics/save/save.h"
#include "physics/search.h"

#define UNIT_TOLERANCE 1e-3
#define LARGEST_BOUND (8 * SK_SAVED_COORDINATE)

/* The other flags follow from the rig and the axes, last only for a step, or belong to the broad phase. */
enum {
  SAVED_FLAGS = SK_BODY_FROZEN | SK_BODY_PINNED | SK_BODY_CROWDED | SK_BODY_REFILTER | SK_BODY_ANGLE_KNOWN |
                SK_BODY_LOOKING | SK_BODY_WALL_BLIND | SK_BODY_OWN_GRAVITY | SK_BODY_TURN_FROZEN | SK_BODY_WAS_LEFT
};

void sk_physics_begin_load(SkPhysics *physics) {
  sk_roster_tidy(physics, &physics->everyone);
  SK_ASSERT(physics->everyone.members.count == 0);
  physics->rosters_outdated = true;
  sk_rosters_update(physics);
  physics->joints.count = 0;
  sk_search_drop_trees(physics);
}

void sk_physics_code_step(SkCodec *codec, SkPhysics *physics) {
  physics->step = sk_code_u32(codec, physics->step, UINT32_MAX, "the tick");
}

void sk_physics_code_gravity(SkCodec *codec, SkPhysics *physics, SkVec usual) {
  if (!sk_code_flag(codec, !sk_same(physics->gravity, usual))) return;
  SkVec gravity = sk_code_vec(codec, physics->gravity, SK_MAX_ACCELERATION, "gravity");
  if (codec->reading) sk_physics_set_gravity(physics, gravity);
}

static void forget_slots(SkPhysics *physics) {
  SK_ASSERT(physics->unused.count == physics->bodies.count);
  physics->bodies.count = physics->extras.count = physics->unused.count = physics->last_links.count = 0;
  physics->awake.count = physics->driven.count = 0;
  physics->pairs.count = physics->unpaired.count = physics->contacts.count = physics->overlaps.count = 0;
}

void sk_physics_code_slots(SkCodec *codec, SkPhysics *physics, size_t living) {
  SkMemory *memory = physics->memory;
  if (codec->reading) forget_slots(physics);
  size_t unused = sk_code_count(codec, physics->unused.count, SK_MAX_BODIES - living, "the count of slots");
  size_t slots = living + unused;
  for (size_t i = 0; i < unused; i++) {
    uint32_t slot = sk_code_index(codec, codec->reading ? 0 : physics->unused.items[i], slots, "a body's slot");
    if (codec->reading && !SK_PUSH(memory, physics->unused, slot)) sk_code_out_of_memory(codec);
  }
  if (!codec->reading || !slots) return;
  if (!SK_RESERVE_ALIGNED(memory, physics->bodies, slots) || !SK_RESERVE(memory, physics->extras, slots) ||
      !sk_bits_reserve(memory, &physics->awake, (uint32_t)slots - 1) ||
      !sk_bits_reserve(memory, &physics->driven, (uint32_t)slots - 1)) {
    sk_code_out_of_memory(codec);
  }
  memset(physics->bodies.items, 0, slots * sizeof(SkBody));
  physics->bodies.count = physics->extras.count = slots;
  /* An unused slot's bit in `driven` means nothing, and so can say that it has been spoken for. */
  SK_EACH (const uint32_t, slot, physics->unused) {
    sk_code_require(codec, !sk_bits_have(&physics->driven, *slot), "a body's slot");
    sk_bits_add(&physics->driven, *slot);
    *sk_body_extra(physics, *slot) = (SkBodyExtra){0};
  }
}

void sk_body_code_slot(SkCodec *codec, SkPhysics *physics, uint32_t index) {
  index = sk_code_index(codec, index, physics->bodies.count, "a body's slot");
  if (!codec->reading) return;
  sk_code_require(codec, !sk_body(physics, index)->id && !sk_bits_have(&physics->driven, index), "a body's slot");
  if (!SK_PUSH(physics->memory, physics->unused, index)) sk_code_out_of_memory(codec);
}

static SkRoster code_roster(SkCodec *codec, SkRoster roster) {
  roster.tag = sk_code_name(codec, roster.tag, SK_NAME_OPTIONAL | SK_NAME_PASSING, "a sensor's tag");
  roster.reach = sk_code_between(codec, roster.reach, 0, LARGEST_BOUND, "a sensor's reach");
  return roster;
}

void sk_physics_code_rosters(SkCodec *codec, SkPhysics *physics) {
  if (codec->reading) sk_rosters_forget(physics);
  SK_EACH (SkRoster *, roster, physics->rosters) {
    if ((*roster)->reach_class && sk_code_flag(codec, true)) code_roster(codec, **roster);
  }
  while (sk_code_flag(codec, false)) {
    SkRoster roster = code_roster(codec, (SkRoster){0});
    sk_roster_of_sensors(physics, roster.tag, roster.reach);
    sk_code_check_memory(codec);
  }
}

SkVec sk_heading_code(SkCodec *codec, SkVec heading) {
  heading = sk_code_vec(codec, heading, 1 + UNIT_TOLERANCE, "a heading");
  sk_code_require(codec, fabs(sk_length(heading) - 1) < UNIT_TOLERANCE, "a heading");
  return heading;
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

/* A static body is pieces of wall too, and the pieces' order is the solver's. */
static void code_wall_piece(SkCodec *codec, SkWalls *walls, uint32_t index) {
  SkWall *piece = index == SK_NONE ? NULL : &walls->pieces.items[index];
  uint32_t serial = sk_code_u32(codec, piece ? piece->serial : 0, INT32_MAX, "a wall's order");
  if (!codec->reading || !piece || !serial) return;
  piece->serial = serial;
  walls->last_serial--;
}

static bool is_blank(SkVec v) { return v.x == 0 && v.y == 0 && !signbit(v.x) && !signbit(v.y); }

static void code_motion(SkCodec *codec, SkBody *body, SkBodyExtra *extra) {
  SkVec spin = {extra->spin, 0};
  SkVec *speeds[] = {&body->velocity, &body->measured, &body->command, &extra->kick, &spin, &extra->ground};
  uint32_t given = 0;
  for (size_t i = 0; i < SK_COUNT_OF(speeds); i++) given |= (uint32_t)!is_blank(*speeds[i]) << i;
  given = sk_code_index(codec, given, 1U << SK_COUNT_OF(speeds), "a velocity");
  for (size_t i = 0; i < SK_COUNT_OF(speeds); i++) {
    if (given >> i & 1) *speeds[i] = sk_code_vec(codec, *speeds[i], SK_SAVED_SPEED, "a velocity");
  }
  extra->spin = spin.x;
  for (int axis = 0; axis < 2; axis++)
    extra->axes[axis] = (uint8_t)sk_code_uint(codec, extra->axes[axis], SK_AXIS_KNOCKED, "an axis");
  extra->footing = (uint8_t)sk_code_uint(codec, extra->footing, SK_FOOTING_FIRM, "a body's footing");
}

static void code_turning(SkCodec *codec, SkBodyExtra *extra) {
  extra->turning = (uint8_t)sk_code_uint(codec, extra->turning, SK_TURNING_TORQUE, "a spin");
  double most = extra->turning == SK_TURNING_TORQUE ? SK_MAX_FORCE
                : extra->turning == SK_TURNING_HELD ? SK_MAX_SPIN
                                                    : 0;
  extra->turn_command = sk_code_number(codec, extra->turn_command, most, "a spin");
  extra->measured_spin = sk_code_number(codec, extra->measured_spin, SK_SAVED_SPEED, "a spin");
  extra->stepped_facing = sk_code_vec(codec, extra->stepped_facing, 1 + UNIT_TOLERANCE, "a heading");
}

static void code_fat_box(SkCodec *codec, SkBody *body) {
  float *sides[] = {&body->fat.min_x, &body->fat.min_y, &body->fat.max_x, &body->fat.max_y};
  for (size_t i = 0; i < SK_COUNT_OF(sides); i++)
    *sides[i] = sk_code_float(codec, *sides[i], LARGEST_BOUND, "a body's box");
  sk_code_require(codec, sk_body_is_in_fat_box(body), "a body's box");
  body->wall_gap = sk_code_float(codec, body->wall_gap, INFINITY, "a body's gap");
}

void sk_body_code(SkCodec *codec, SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  /* It is listed again in the saved order. */
  if (codec->reading) sk_grid_remove(sk_body_grid(physics, body), index);
  uint32_t flags = sk_code_u32(codec, body->flags & SAVED_FLAGS, SAVED_FLAGS, "a body's flags");
  sk_code_require(codec, !(flags & ~(uint32_t)SAVED_FLAGS), "a body's flags");
  body->flags |= flags;
  code_motion(codec, body, extra);
  if (body->rig->rotates) code_turning(codec, extra);
  if (flags & SK_BODY_OWN_GRAVITY)
    extra->gravity = sk_code_number(codec, extra->gravity, SK_MAX_GRAVITY_SCALE, "a body's gravity");
  body->facing = sk_heading_code(codec, body->facing);
  if (flags & SK_BODY_ANGLE_KNOWN) extra->angle = sk_code_number(codec, extra->angle, SK_MAX_ANGLE, "an angle");
  if (flags & SK_BODY_LOOKING) extra->look = sk_heading_code(codec, extra->look);
  code_fat_box(codec, body);
  code_pushes(codec, extra->pushes, physics->step);
  for (uint32_t piece = extra->wall; piece != SK_NONE; piece = physics->walls.pieces.items[piece].next)
    code_wall_piece(codec, &physics->walls, piece);
  sk_body_code_alterations(codec, physics, index);
  enum { ASLEEP, AWAKE, HAS_HOST_RECORD = 2 };
  uint32_t state = sk_code_u32(codec,
                               (sk_bits_have(&physics->awake, index) ? AWAKE : ASLEEP) |
                                   (sk_body_was_hosted(physics, index) ? HAS_HOST_RECORD : 0U),
                               AWAKE | HAS_HOST_RECORD, "a body's state");
  if (state & HAS_HOST_RECORD) sk_hosted_code(codec, physics, index);
  bool awake = state & AWAKE || body->flags & SK_BODY_HOSTED;
  if (codec->reading) sk_body_wake(physics, index);
  if (body->rig->walks) sk_walker_code(codec, physics, index);
  if (!codec->reading) return;
  if (body->flags & SK_BODY_HIDES) sk_body_list_as_screen(physics, index);
  sk_code_require(codec, awake || sk_same(body->velocity, sk_vec(0, 0)), "a sleeping body's velocity");
  if (!awake) sk_bits_remove(&physics->awake, index);
}

bool sk_physics_code_surroundings(SkCodec *codec, SkPhysics *physics) {
  SkWalls *walls = &physics->walls;
  walls->revision = sk_code_uint(codec, walls->revision, SK_SAVED_TICKS, "the walls' revision");
  if (codec->reading) walls->digest = 0;
  sk_walkers_code_stirring(codec, physics);
  uint64_t digest =
      sk_hash_double(sk_hash_double(sk_walls_digest(physics), physics->gravity.x + 0.0), physics->gravity.y + 0.0);
  if (sk_code_bits(codec, digest) == digest) return true;
  for (uint32_t index = 0; index < physics->bodies.count; index++) {
    if (!sk_body(physics, index)->id) continue;
    sk_body(physics, index)->flags |= SK_BODY_REFILTER;
    sk_body_wake(physics, index);
    sk_body_unpair(physics, index);
  }
  return false;
}

/* ---- Format 1 ---- */

static bool read_body_flag(SkCodec *codec, SkBody *body, uint32_t flag) {
  bool on = sk_code_flag(codec, false);
  if (on) body->flags |= flag;
  return on;
}

void sk_body_read_format1(SkCodec *codec, SkPhysics *physics, uint32_t index) {
  SK_ASSERT(codec->reading);
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  SkVec *speeds[] = {&body->velocity, &body->measured, &body->command, &extra->kick};
  for (size_t i = 0; i < SK_COUNT_OF(speeds); i++)
    *speeds[i] = sk_code_vec(codec, *speeds[i], SK_SAVED_SPEED, "a velocity");
  for (int axis = 0; axis < 2; axis++)
    extra->axes[axis] = (uint8_t)sk_code_uint(codec, extra->axes[axis], SK_AXIS_RESTING, "an axis");
  body->facing = sk_heading_code(codec, body->facing);
  if (read_body_flag(codec, body, SK_BODY_ANGLE_KNOWN))
    extra->angle = sk_code_number(codec, extra->angle, SK_MAX_ANGLE, "an angle");
  if (read_body_flag(codec, body, SK_BODY_LOOKING)) extra->look = sk_heading_code(codec, extra->look);
  extra->spin = sk_code_number(codec, extra->spin, SK_MAX_SPEED, "a spin");
  code_pushes(codec, extra->pushes, physics->step);
  code_wall_piece(codec, &physics->walls, extra->wall);
  sk_body_wake(physics, index);
}
