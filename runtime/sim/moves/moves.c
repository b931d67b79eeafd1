/* What all kinds of move share: their table, the pass that applies their velocities, and giving up when blocked. */
#include "physics/hosted.h"
#include "physics/save/save.h"
#include "physics/walkers.h"
#include "sim/moves/class.h"

#define PATIENCE_SECONDS 0.5 /* for which a move is held up before it is blocked */

static const SkMoveClass idle_class;
#define CLASS_ROW(kind, class) [kind] = &(class),
const SkMoveClass *const sk_move_classes[] = {[SK_MOVE_NONE] = &idle_class, SK_MOVE_KINDS(CLASS_ROW)};

const SkMoveClass *sk_move_class(const SkSim *sim, uint32_t body) { return sk_move_classes[sk_mover(sim, body)->kind]; }

SkMover *sk_move_begin(SkSim *sim, const SkActor *actor, SkMoveKind kind, double speed, void *waiter) {
  SK_ASSERT(sk_actor_lives(actor) && !sk_bits_have(&sim->moving, actor->body));
  SkMover *mover = sk_mover(sim, actor->body);
  *mover = (SkMover){.kind = (uint8_t)kind, .speed = speed, .waiter = waiter};
  if (actor->time_scale != 1 && kind != SK_MOVE_CARRY)
    mover->speed = sk_min(speed * sk_actor_pace(actor), SK_MAX_SPEED);
  sk_bits_add(&sim->moving, actor->body);
  if (sk_body_is_hosted(&sim->physics, actor->body)) sk_hosted(&sim->physics, actor->body)->under_way = false;
  sk_body_command(&sim->physics, actor->body, sk_vec(0, 0));
  return mover;
}

void sk_move_round_walls(SkSim *sim, const SkActor *actor) {
  SK_ASSERT(sk_move_class(sim, actor->body)->round_walls);
  SkMover *mover = sk_mover(sim, actor->body);
  if (sk_trip_begin(sim, actor->body, mover->target)) mover->kind = (uint8_t)sk_move_classes[mover->kind]->round_walls;
}

void sk_move_set_options(SkSim *sim, const SkActor *actor, SkMoveOptions options) {
  SK_ASSERT(sk_bits_have(&sim->moving, actor->body));
  SkMover *mover = sk_mover(sim, actor->body);
  /* A walker cannot go round another, but may go over. */
  bool hops = options.avoid && sk_body_walks(&sim->physics, actor->body);
  options.avoid &= !hops;
  if (options.avoid && !sk_avoid_begin(sim, actor->body)) return;
  mover->within = (float)options.within;
  mover->options =
      (uint8_t)((options.avoid ? SK_MOVE_AVOIDS : 0) | (options.nearest ? SK_MOVE_NEAREST : 0) |
                (options.keeps_facing ? SK_MOVE_KEEPS_FACING : 0) | (mover->within > 0 ? SK_MOVE_WITHIN : 0) |
                (options.falls ? SK_MOVE_FALLS : 0) | (hops ? SK_MOVE_HOPS : 0));
}

SkMoveOptions sk_mover_options(const SkMover *mover) {
  return (SkMoveOptions){.avoid = mover->options & (SK_MOVE_AVOIDS | SK_MOVE_HOPS),
                         .falls = mover->options & SK_MOVE_FALLS,
                         .nearest = mover->options & SK_MOVE_NEAREST,
                         .keeps_facing = mover->options & SK_MOVE_KEEPS_FACING,
                         .within = mover->within};
}

void *sk_move_stop(SkSim *sim, uint32_t body) {
  if (!sk_bits_have(&sim->moving, body)) return NULL;
  SkMover *mover = sk_mover(sim, body);
  const SkMoveClass *class = sk_move_classes[mover->kind];
  if (class->release) class->release(sim, mover);
  if (class->has_trip) sk_trip_end(sim, body);
  mover->kind = SK_MOVE_NONE;
  sk_bits_remove(&sim->moving, body);
  sk_body_rest(&sim->physics, body);
  return mover->waiter;
}

SkVec sk_move_end(SkSim *sim, uint32_t body, SkOutcome outcome) {
  void *waiter = sk_move_stop(sim, body);
  if (waiter) SK_PUSH(sim->memory, sim->finishes, (SkFinish){waiter, outcome});
  return sk_vec(0, 0);
}

/* ---- The tick ---- */

static bool is_blocked(const SkSim *sim, SkMover *mover, const SkBody *body) {
  if (sk_move_is_knocked_back(sim, body) || mover->ticks++ == 0) return false;
  mover->headway += sk_dot(body->measured, body->facing);
  if (mover->ticks <= PATIENCE_SECONDS * sim->clock.rate) return false;
  bool blocked = mover->headway <= SK_LEAST_HEADWAY * mover->speed * (mover->ticks - 1);
  mover->headway = 0;
  mover->ticks = 1;
  return blocked;
}

SkBearings sk_move_bearings(const SkSim *sim, uint32_t index) {
  const SkMover *mover = sk_mover(sim, index);
  const SkMoveClass *class = sk_move_classes[mover->kind];
  if (class->bearings) return class->bearings(sim, index);
  const SkBody *body = sk_body(&sim->physics, index);
  const SkTrip *trip = class->has_trip ? &sim->trips.slots.items[index] : NULL;
  SkBearings bearings = {.goal = trip ? trip->goal : mover->target, .is_fixed = true};
  if (class->pursues) {
    const SkBody *quarry = sk_body(&sim->physics, mover->quarry.body);
    bearings.goal = quarry->position;
    bearings.is_fixed = sk_same(quarry->measured, sk_vec(0, 0));
    bearings.quarry = mover->quarry.id;
    bearings.reach = sk_max(quarry->half_x, mover->within);
  }
  bearings.turn = bearings.goal;
  bearings.left = bearings.straight = sk_distance(body->position, bearings.goal);
  if (trip && trip->state == SK_TRIP_ROUNDING) {
    double leg = sk_distance(body->position, trip->waypoint);
    bearings.turn = trip->waypoint;
    bearings.straight = sk_min(bearings.left, leg + 2 * body->half_x);
    bearings.left = sk_max(bearings.left, leg + trip->beyond);
  } else if (trip && trip->state != SK_TRIP_STRAIGHT) {
    bearings.left = SK_SAVED_PROGRESS;
  }
  return bearings;
}

/* Ends a move that is near enough, or keeps it from going much nearer. */
static SkVec stop_within(SkSim *sim, uint32_t index, const SkMover *mover, SkVec wanted) {
  SkBody *body = sk_body(&sim->physics, index);
  double left = sk_move_bearings(sim, index).left - mover->within, travel = sk_length(wanted) * sim->clock.dt;
  if (left <= 0) {
    body->flags &= ~(uint32_t)(SK_BODY_CLEAR | SK_BODY_WAYPOINTS);
    return sk_move_end(sim, index, SK_ARRIVED);
  }
  if (left > travel + SK_EXACT) return wanted;
  SK_PUSH(sim->memory, sim->nearing, index);
  bool may_slow =
      !sk_move_classes[mover->kind]->pursues && !(body->flags & SK_BODY_WAYPOINTS) && left + SK_EXACT < travel;
  return may_slow ? sk_scale(wanted, (left + SK_EXACT) / travel) : wanted;
}

static inline SkVec wish(SkSim *sim, uint32_t index, SkMover *mover) {
  /* It gives up after this step, so that a script that tries again loses no tick, whenever its move began. */
  if (is_blocked(sim, mover, sk_body(&sim->physics, index))) SK_PUSH(sim->memory, sim->stuck, index);
  return sk_move_classes[mover->kind]->steer(sim, index, mover);
}

/* Moves take the facing for their heading, so it is lent to them. */
static SkVec wish_sideways(SkSim *sim, uint32_t index, SkMover *mover) {
  SkBody *body = sk_body(&sim->physics, index);
  SkVec facing = body->facing;
  uint32_t angle_known = body->flags & SK_BODY_ANGLE_KNOWN;
  if (sk_length(body->command) > SK_EXACT) body->facing = sk_unit(body->command);
  SkVec wanted = wish(sim, index, mover);
  body->facing = facing;
  body->flags |= angle_known;
  return wanted;
}

static void steer(SkSim *sim, uint32_t index) {
  SkMover *mover = sk_mover(sim, index);
  const SkMoveClass *class = sk_move_classes[mover->kind];
  const SkBody *body = sk_body(&sim->physics, index);
  if (body->flags & (SK_BODY_FROZEN | SK_BODY_PINNED) && !class->ignores_pauses) return;
  SkVec wanted = mover->options & SK_MOVE_KEEPS_FACING ? wish_sideways(sim, index, mover) : wish(sim, index, mover);
  if (mover->kind == SK_MOVE_NONE) return;
  if (mover->options) {
    if (mover->options & SK_MOVE_WITHIN) wanted = stop_within(sim, index, mover, wanted);
    if (mover->kind == SK_MOVE_NONE) return;
    if (mover->options & SK_MOVE_AVOIDS && body->flags & SK_BODY_SOLID && mover->speed > 0)
      SK_PUSH(sim->memory, sim->avoidance.due, index);
  }
  sk_body_steer(&sim->physics, index, wanted);
}

/* Of the movers in one word of `moving`, those that go to a point with no options, and whose headway is not to be
 * judged in this tick. Sorting them out with no branch is cheaper than mispredicting each one's kind. */
static uint64_t find_plain(const SkSim *sim, size_t word) {
  const SkMover *movers = sk_mover(sim, (uint32_t)word * 64);
  const SkBody *bodies = sk_body(&sim->physics, (uint32_t)word * 64);
  const uint32_t patience = (uint32_t)sk_clamp(PATIENCE_SECONDS * sim->clock.rate - 1, 0, UINT16_MAX - 1);
  uint64_t plain = 0;
  for (uint64_t due = sim->moving.items[word]; due;) {
    uint32_t place = sk_bits_pop(&due, 0);
    const SkMover *mover = &movers[place];
    sk_body_prefetch(&bodies[place]);
    /* One comparison: any other kind, any option, or no ticks yet, makes this large. */
    uint32_t age = ((uint32_t)((mover->kind ^ SK_MOVE_TO) | mover->options) << 16 | mover->ticks) - 1;
    plain |= (uint64_t)(age < patience) << place;
  }
  return plain;
}

/* What steer() would do for those of them that are simple and are not about to arrive. Gives those. */
static uint64_t cruise(SkSim *sim, size_t word, uint64_t plain) {
  SkMover *movers = sk_mover(sim, (uint32_t)word * 64);
  SkBody *bodies = sk_body(&sim->physics, (uint32_t)word * 64);
  const double dt = sim->clock.dt;
  for (uint64_t due = plain; due;) {
    uint32_t place = sk_bits_pop(&due, 0);
    SkMover *mover = &movers[place];
    SkBody *body = &bodies[place];
    SK_ASSERT(mover->kind == SK_MOVE_TO && body->flags & SK_BODY_HELD);
    SkDuo way = sk_duo_sub(sk_duo_load(&mover->target), sk_duo_load(&body->position));
    double distance = sqrt(sk_duo_dot(way, way)), speed = mover->speed;
    if (!(body->flags & SK_BODY_SIMPLE) || distance <= speed * dt + SK_EXACT) {
      plain ^= (uint64_t)1 << place;
      continue;
    }
    mover->ticks++;
    mover->headway += sk_duo_dot(sk_duo_load(&body->measured), sk_duo_load(&body->facing));
    SkDuo heading = sk_duo_div(way, sk_duo(distance, distance));
    body->flags &= ~(uint32_t)SK_BODY_ANGLE_KNOWN;
    sk_duo_store(&body->facing, heading);
    sk_duo_store(&body->command, sk_duo_scale(heading, speed));
    sk_duo_store(&body->velocity, sk_duo_scale(heading, speed));
  }
  sim->physics.awake.items[word] |= plain;
  return plain;
}

void sk_moves_steer(SkSim *sim) {
  sim->step_is_coming = false;
  sim->closing.count = sim->nearing.count = sim->avoidance.due.count = sim->stuck.count = sim->finishes.count = 0;
  if (sim->physics.hosted) sk_moves_hear_host(sim);
  sk_trips_search(sim);
  sk_treks_search(sim);
  size_t words = (sim->physics.bodies.count + 63) / 64;
  uint64_t coming = words ? find_plain(sim, 0) : 0;
  for (size_t word = 0; word < words; word++) {
    uint64_t plain = coming;
    coming = word + 1 < words ? find_plain(sim, word + 1) : 0;
    for (uint64_t due = sim->moving.items[word] & ~cruise(sim, word, plain); due;) steer(sim, sk_bits_pop(&due, word));
  }
  sk_avoid_steer(sim);
}

void sk_moves_review(SkSim *sim) {
  SK_EACH (uint32_t, body, sim->closing) {
    SkMover *mover = sk_mover(sim, *body);
    if (mover->kind != SK_MOVE_NONE && sk_move_classes[mover->kind]->review(sim, *body, mover))
      sk_move_end(sim, *body, SK_ARRIVED);
  }
  SK_EACH (uint32_t, body, sim->nearing) {
    const SkMover *mover = sk_mover(sim, *body);
    if (mover->kind != SK_MOVE_NONE && sk_move_bearings(sim, *body).left <= mover->within + SK_EXACT)
      sk_move_end(sim, *body, SK_ARRIVED);
  }
  SK_EACH (uint32_t, body, sim->stuck) sk_move_end(sim, *body, SK_BLOCKED);
}

/* ---- Asking ---- */

void sk_move_describe(const SkSim *sim, uint32_t body, SkBuffer *text) {
  if (sk_move_class(sim, body)->describe) {
    sk_move_class(sim, body)->describe(sim, body, text);
  } else {
    sk_print(text, "arrival at %.0f, %.0f", sk_mover(sim, body)->target.x, sk_mover(sim, body)->target.y);
  }
}

void sk_move_path(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user) {
  if (sk_move_class(sim, body)->path) {
    sk_move_class(sim, body)->path(sim, body, visit, user);
  } else if (sk_bits_have(&sim->moving, body)) {
    visit(user, sk_mover(sim, body)->target);
  }
}

uint32_t sk_move_quarry(const SkSim *sim, uint32_t body) {
  return sk_move_class(sim, body)->pursues ? sk_mover(sim, body)->quarry.id : 0;
}

size_t sk_move_avoided(const SkSim *sim, uint32_t body, uint32_t ids[SK_MOST_AVOIDED]) {
  bool avoids = sk_bits_have(&sim->moving, body) && sk_mover(sim, body)->options & SK_MOVE_AVOIDS;
  return avoids ? sk_avoid_whom(sim, body, ids) : 0;
}

void sk_move_carry_on(SkSim *sim, uint32_t body, const SkMoveMemo *memo) {
  SkMover *mover = sk_mover(sim, body);
  mover->ticks = memo->ticks;
  mover->headway = memo->headway;
  if (memo->steers && sk_move_class(sim, body)->carry_on) sk_move_class(sim, body)->carry_on(sim, body, memo);
}

/* ---- Saving ---- */

void sk_mover_code(SkCodec *codec, SkSim *sim, SkMover *mover, SkMoveKind kind) {
  mover->target = sk_code_vec(codec, mover->target, SK_SAVED_COORDINATE, "a move's target");
  mover->speed = sk_code_between(codec, mover->speed, 0, SK_MAX_SPEED, "a move's speed");
  mover->headway = sk_code_number(codec, mover->headway, SK_SAVED_PROGRESS, "a move's headway");
  mover->ticks = (uint16_t)sk_code_uint(codec, mover->ticks, UINT16_MAX, "a move's patience");
  mover->planned = sk_code_number(codec, mover->planned, SK_SAVED_PROGRESS, "a move's plan");
  mover->options = (uint8_t)sk_code_uint(codec, mover->options, SK_MOVE_ALL_OPTIONS, "a move's options");
  sk_code_require(codec, !mover->options || kind != SK_MOVE_CARRY, "a move's options");
  if (mover->options & SK_MOVE_WITHIN)
    mover->within = (float)sk_code_between(codec, mover->within, 0, SK_MAX_SIZE, "a move's reach");
  if (sk_move_classes[kind]->pursues) {
    mover->quarry = sk_member_code(codec, &sim->physics, mover->quarry, sim->last_id);
    sk_code_require(codec, mover->quarry.id, "a move's quarry");
  }
  if (sk_move_classes[kind]->code) sk_move_classes[kind]->code(codec, sim, mover);
}

void sk_move_code(SkCodec *codec, SkSim *sim, uint32_t body) {
  SkMover *mover = sk_mover(sim, body);
  uint32_t kind = sk_code_index(codec, mover->kind, SK_MOVE_KIND_COUNT, "a move's kind");
  if (kind == SK_MOVE_NONE) return;
  sk_code_require(codec, sk_body(&sim->physics, body)->flags & SK_BODY_HELD, "a moving body's axes");
  if (codec->reading) *mover = (SkMover){0};
  bool has_trip = sk_move_classes[kind]->has_trip;
  if (has_trip && codec->reading && !sk_trip_begin(sim, body, mover->target)) sk_code_out_of_memory(codec);
  sk_mover_code(codec, sim, mover, (SkMoveKind)kind);
  mover->kind = (uint8_t)kind; /* from here on, stopping it lets go of all that has been read */
  sk_bits_add(&sim->moving, body);
  if (has_trip) sk_trip_code_goal(codec, sim, body);
  if (mover->options & SK_MOVE_AVOIDS) sk_avoid_code(codec, sim, body);
}

void sk_move_set_waiter(SkSim *sim, uint32_t body, void *waiter) {
  SkMover *mover = sk_mover(sim, body);
  if (mover->kind != SK_MOVE_NONE && mover->kind != SK_MOVE_CARRY) mover->waiter = waiter;
}

void sk_move_read_format1(SkCodec *codec, SkSim *sim, SkActor *actor) {
  SK_ASSERT(codec->reading);
  if (!sk_code_flag(codec, false)) return;
  sk_body_rest(&sim->physics, actor->body);
  if (sk_code_uint(codec, 0, SK_MOVE_CARRY, "a move's kind") == SK_MOVE_CARRY)
    sk_move_carry(sim, actor, sk_code_vec(codec, sk_vec(0, 0), SK_MAX_COORDINATE, "a position"));
}

void sk_move_memo_code_patience(SkCodec *codec, SkMoveMemo *memo) {
  memo->ticks = (uint16_t)sk_code_uint(codec, memo->ticks, UINT16_MAX, "a move's patience");
  memo->headway = sk_code_number(codec, memo->headway, SK_SAVED_SPEED * UINT16_MAX, "a move's headway");
}

void sk_move_memo_code_course(SkCodec *codec, SkMoveMemo *memo) {
  memo->steers = sk_code_flag(codec, memo->steers);
  if (!memo->steers) return;
  memo->velocity = sk_code_vec(codec, memo->velocity, SK_SAVED_SPEED, "a velocity");
  memo->ticks_left = (int64_t)sk_code_uint(codec, (uint64_t)memo->ticks_left, INT64_MAX, "a steering's time");
  memo->least_left = sk_code_number(codec, memo->least_left, INFINITY, "a steering's progress");
  memo->seconds_stalled = sk_code_number(codec, memo->seconds_stalled, SK_MAX_SECONDS, "a steering's progress");
}

/* ---- Memory ---- */

bool sk_moves_make_room(SkSim *sim) {
  uint32_t slots = (uint32_t)sim->physics.bodies.count + 1;
  if (!SK_RESERVE_ALIGNED(sim->memory, sim->movers, slots) || !sk_bits_reserve(sim->memory, &sim->moving, slots))
    return false;
  while (sim->movers.count < slots) sim->movers.items[sim->movers.count++] = (SkMover){0};
  return true;
}

void sk_moves_free(SkSim *sim) {
  sk_trips_free(sim);
  sk_treks_free(sim);
  sk_avoid_free(sim);
  SK_RELEASE(sim->memory, sim->nearing);
  SK_RELEASE_ALIGNED(sim->memory, sim->movers);
  SK_RELEASE(sim->memory, sim->moving);
  SK_RELEASE(sim->memory, sim->closing);
  SK_RELEASE(sim->memory, sim->stuck);
  SK_RELEASE(sim->memory, sim->finishes);
}

#ifdef SKULK_CHECKS
void sk_moves_validate(const SkSim *sim) {
  size_t bodies = sim->physics.bodies.count;
  SK_ASSERT(sim->movers.count >= bodies && !sim->step_is_coming);
  for (uint32_t body = 0; body < sim->movers.count; body++) {
    const SkMover *mover = sk_mover(sim, body);
    SK_ASSERT(mover->kind < SK_MOVE_KIND_COUNT && (mover->kind != SK_MOVE_NONE) == sk_bits_have(&sim->moving, body));
    if (mover->kind == SK_MOVE_NONE) continue;
    SK_ASSERT(body < bodies && sk_body(&sim->physics, body)->flags & SK_BODY_HELD);
    if (mover->options & SK_MOVE_AVOIDS) sk_avoid_validate(sim, body);
    SK_ASSERT(mover->speed >= 0 && mover->speed <= SK_MAX_SPEED);
    SK_ASSERT(!sk_move_classes[mover->kind]->pursues || (mover->quarry.id && mover->quarry.body < bodies));
  }
  sk_trips_validate(sim);
}
#endif
