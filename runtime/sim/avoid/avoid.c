/* An avoider from tick to tick: when it looks, its rank, and what it does as its patience runs out. */
#include "physics/save/save.h"
#include "sim/avoid/internal.h"

#define GAIN_SECONDS 0.05 /* of its wish, which count as getting on */
#define FREELY 0.95       /* the share of its wish that one gets who is not hindered */
#define MOST_LOSS_SECONDS 0.25
/* How long it has not got on, when it does each of these. */
#define INSIST_AFTER 0.6
#define DETOUR_AFTER 0.9
#define LAST_DETOUR_AFTER 1.6 /* and the only one, round someone who might make room */
#define DEFER_AFTER 1.0
#define DEFER_SECONDS 1.0
#define GIVE_UP_AFTER 2.0
#define EASE_GIRTHS 1.0 /* in which it takes up most of a swerve */
#define LONGEST_EASE 0.25
#define LEAST_SWERVE 0.01

static bool make_room(SkSim *sim) {
  SkAvoidance *avoidance = &sim->avoidance;
  size_t bodies = sim->physics.bodies.count;
  if (!SK_RESERVE_ALIGNED(sim->memory, avoidance->slots, bodies)) return false;
  while (avoidance->slots.count < bodies) avoidance->slots.items[avoidance->slots.count++] = (SkAvoider){0};
  return true;
}

bool sk_avoid_begin(SkSim *sim, uint32_t body) {
  if (!make_room(sim)) return false;
  /* One that only tries again is no news to those who wait for it. */
  *sk_avoider(sim, body) = (SkAvoider){.bearings_tick = -1,
                                       .idle = SK_LONG_AGO,
                                       .weary = SK_LONG_AGO,
                                       .quiet = SK_LONG_AGO,
                                       .rank = SK_SAVED_PROGRESS,
                                       .swerve = SK_NO_SWERVE,
                                       .chosen_swerve = SK_NO_SWERVE};
  return true;
}

bool sk_avoid_is_hindered(const SkSim *sim, uint32_t body) {
  return sk_avoider(sim, body)->held_by || sk_avoider(sim, body)->swerves;
}

static void keep_time(SkAvoider *avoider, const SkBody *body, double speed, double dt) {
  double squared = sk_dot(body->command, body->command);
  avoider->insists = sk_max(avoider->insists - dt, 0);
  avoider->defers = sk_max(avoider->defers - dt, 0);
  avoider->quiet = sk_min(avoider->quiet + dt, SK_LONG_AGO);
  avoider->idle = sk_min(avoider->idle + dt, SK_LONG_AGO);
  if (avoider->held_by) avoider->weary = sk_min(avoider->weary + dt, SK_LONG_AGO);
  if (squared == 0) return;
  avoider->stalled = sk_min(avoider->stalled + dt, SK_LONG_AGO);
  double share = sk_clamp(sk_dot(body->measured, body->command) / squared, -1, 1);
  /* One that only tries again stays weary, or a crowd that had settled would stir again. */
  if (avoider->weary == SK_LONG_AGO && !avoider->held_by && share > FREELY) avoider->weary = 0;
  /* A wish that turns to and fro at a corner may be granted, and get it nowhere. */
  double left = avoider->bearings.is_fixed ? sk_min(avoider->bearings.left, SK_SAVED_PROGRESS) : 0;
  double gain = left > 0 && avoider->last_left > 0 ? (avoider->last_left - left) / speed : share * dt;
  avoider->last_left = left;
  avoider->gain = sk_max(avoider->gain + gain, -MOST_LOSS_SECONDS);
  if (avoider->gain >= GAIN_SECONDS) {
    avoider->gain = avoider->stalled = avoider->idle = avoider->quiet = 0;
    avoider->plug = (SkMember){0};
  }
}

/* Who stands in its way; the id is 0 for none. */
static SkMember plug_of(const SkSim *sim, const SkAvoider *avoider) {
  if (avoider->plug.id && sk_member_lives(&sim->physics, avoider->plug)) return avoider->plug;
  SkMember dodged = avoider->dodged;
  return dodged.id && sk_member_lives(&sim->physics, dodged) && sk_is_standing(sim, dodged.body) ? dodged
                                                                                                 : (SkMember){0};
}

static bool is_passing(double clock, double mark, double dt) { return clock >= mark && clock < mark + dt; }

static void lose_patience(SkSim *sim, uint32_t index, SkAvoider *avoider) {
  double dt = sim->clock.dt, waited = sk_min(avoider->stalled, avoider->quiet);
  SkMember plug = plug_of(sim, avoider);
  sk_move_excuse(sk_mover(sim, index));
  if (avoider->stalled > INSIST_AFTER + dt && plug.id) avoider->insists = sk_max(avoider->insists, 2 * dt);
  bool may_yield = plug.id && sk_can_be_shifted(sk_body(&sim->physics, plug.body), sk_body(&sim->physics, index));
  bool is_time = (!may_yield && is_passing(waited, DETOUR_AFTER, dt)) || is_passing(waited, LAST_DETOUR_AFTER, dt);
  if (plug.id && is_time && sk_move_class(sim, index)->has_trip) sk_avoid_detour(sim, index, plug);
  if (waited > GIVE_UP_AFTER && !isinf(avoider->bearings.left)) SK_PUSH(sim->memory, sim->stuck, index);
}

static void ease_swerve(const SkSim *sim, uint32_t index, SkAvoider *avoider) {
  double rate = sk_mover(sim, index)->speed / (EASE_GIRTHS * sk_girth(sk_body(&sim->physics, index)));
  double share = sk_min(sk_max(rate, 1 / LONGEST_EASE) * sim->clock.dt, 1);
  avoider->swerve = sk_unit(sk_lerp(avoider->swerve, avoider->chosen_swerve, share));
  bool arrives = avoider->bearings.left <= sk_mover(sim, index)->speed * sim->clock.dt;
  if (!arrives && (avoider->chosen_swerve.y != 0 || fabs(avoider->swerve.y) > LEAST_SWERVE)) return;
  avoider->swerve = avoider->chosen_swerve = SK_NO_SWERVE;
  avoider->swerves = false;
  avoider->dodged = (SkMember){0};
}

/* Its clocks stand still while it is alone. */
static void forget_troubles(SkAvoider *avoider, const SkBody *body) {
  avoider->gain = avoider->last_left = avoider->weary = avoider->stalled = avoider->insists = avoider->opposed =
      avoider->defers = 0;
  avoider->idle = avoider->quiet = sk_dot(body->measured, body->command) > 0 ? 0 : SK_LONG_AGO;
  avoider->plug = (SkMember){0};
  avoider->rank = SK_SAVED_PROGRESS;
}

static void prepare(SkSim *sim, uint32_t index) {
  SkAvoider *avoider = sk_avoider(sim, index);
  if (avoider->is_alone && avoider->ticks_to_look) {
    avoider->ticks_to_look--;
    return;
  }
  const SkBody *body = sk_body(&sim->physics, index);
  sk_bearings_of(sim, index);
  if (avoider->is_alone) forget_troubles(avoider, body);
  keep_time(avoider, body, sk_mover(sim, index)->speed, sim->clock.dt);
  if (sk_avoid_is_hindered(sim, index)) lose_patience(sim, index, avoider);
  avoider->held_by = 0;
  if (avoider->ticks_to_look == 0) sk_avoid_look(sim, index);
  avoider->ticks_to_look--;
  if (avoider->swerves) ease_swerve(sim, index, avoider);
  if (avoider->near.count || avoider->swerves) sk_avoid_join(sim, index, index, 0);
}

/* One that has the right of way and cannot use it, as at a dead end, lets the others go first until they are by. */
static void review_right_of_way(SkAvoider *avoider, const SkParty *party, SkVec measured, double dt) {
  double headway = sk_dot(measured, party->heading) / party->pace;
  bool is_opposed = party->is_opposed && avoider->stalled > 0 && fabs(headway) < 2 * SK_LEAST_HEADWAY;
  avoider->opposed = is_opposed ? sk_min(avoider->opposed + dt, SK_LONG_AGO) : 0;
  if (avoider->opposed > DEFER_AFTER || (avoider->defers > 0 && headway < -SK_LEAST_HEADWAY)) {
    avoider->opposed = 0;
    avoider->defers = DEFER_SECONDS;
  }
}

static void command(SkSim *sim, const SkParty *party) {
  SkAvoider *avoider = sk_avoider(sim, party->body);
  SkBody *body = sk_body(&sim->physics, party->body);
  avoider->party = 0;
  if (party->stands) {
    sk_body_nudge(&sim->physics, party->body, party->velocity);
    return;
  }
  avoider->rank = avoider->next_rank;
  review_right_of_way(avoider, party, body->measured, sim->clock.dt);
  if (sk_same(party->velocity, body->command)) return;
  body->flags &= ~(uint32_t)(SK_BODY_CLEAR | SK_BODY_WAYPOINTS);
  sk_body_steer(&sim->physics, party->body, party->velocity);
}

void sk_avoid_steer(SkSim *sim) {
  SkAvoidance *avoidance = &sim->avoidance;
  if (!avoidance->due.count || !make_room(sim)) return;
  avoidance->parties.count = 0;
  SK_EACH (const uint32_t, index, avoidance->due) prepare(sim, *index);
  for (uint32_t party = 0; party < avoidance->parties.count; party++) sk_avoid_mind_manners(sim, party);
  sk_avoid_press(sim);
  SK_EACH (const SkParty, party, avoidance->parties) command(sim, party);
}

size_t sk_avoid_whom(const SkSim *sim, uint32_t body, uint32_t ids[SK_MOST_AVOIDED]) {
  const SkAvoider *avoider = sk_avoider(sim, body);
  size_t count = 0;
  if (avoider->dodged.id && sk_member_lives(&sim->physics, avoider->dodged)) ids[count++] = avoider->dodged.id;
  for (uint32_t place = 0; place < avoider->near.count; place++) {
    SkMember member = avoider->near.members[place];
    if (avoider->held_by >> place & 1 && member.id != avoider->dodged.id && sk_member_lives(&sim->physics, member))
      ids[count++] = member.id;
  }
  return count;
}

static SkVec code_swerve(SkCodec *codec, SkVec swerve) {
  swerve = sk_code_vec(codec, swerve, 2, "a swerve");
  sk_code_require(codec, swerve.x > 0 && fabs(sk_length(swerve) - 1) < SK_EXACT, "a swerve");
  return swerve;
}

void sk_avoid_code(SkCodec *codec, SkSim *sim, uint32_t body) {
  if (codec->reading && !sk_avoid_begin(sim, body)) sk_code_out_of_memory(codec);
  const SkPhysics *physics = &sim->physics;
  SkAvoider *avoider = sk_avoider(sim, body);
  avoider->ticks_to_look = (uint16_t)sk_code_uint(codec, avoider->ticks_to_look, UINT16_MAX, "an avoider's next look");
  avoider->gain = sk_code_between(codec, avoider->gain, -MOST_LOSS_SECONDS, GAIN_SECONDS, "an avoider's patience");
  double *clocks[] = {&avoider->stalled, &avoider->idle,    &avoider->weary, &avoider->quiet,
                      &avoider->insists, &avoider->opposed, &avoider->defers};
  for (size_t i = 0; i < SK_COUNT_OF(clocks); i++)
    *clocks[i] = sk_code_between(codec, *clocks[i], 0, SK_LONG_AGO, "an avoider's patience");
  SkNear *near = &avoider->near;
  near->count = sk_code_u32(codec, near->count, SK_MOST_NEAR, "an avoider's neighbours");
  for (SkMember *member = near->members; member < near->members + near->count; member++) {
    *member = sk_member_code(codec, physics, *member, sim->last_id);
    sk_code_require(codec, member->id && member->id != sk_body(physics, body)->id, "an avoider's neighbours");
  }
  avoider->held_by = sk_code_index(codec, avoider->held_by, (size_t)1 << near->count, "an avoider's neighbours");
  avoider->plug = sk_member_code(codec, physics, avoider->plug, sim->last_id);
  avoider->last_left = sk_code_between(codec, avoider->last_left, 0, SK_SAVED_PROGRESS, "an avoider's patience");
  avoider->rank = sk_code_between(codec, avoider->rank, 0, SK_SAVED_PROGRESS, "an avoider's rank");
  avoider->is_alone = sk_code_flag(codec, avoider->is_alone);
  avoider->is_near_wall = sk_code_flag(codec, avoider->is_near_wall);
  avoider->swerves = sk_code_flag(codec, avoider->swerves);
  if (!avoider->swerves) return;
  avoider->swerve = code_swerve(codec, avoider->swerve);
  avoider->chosen_swerve = code_swerve(codec, avoider->chosen_swerve);
  avoider->dodged = sk_member_code(codec, physics, avoider->dodged, sim->last_id);
}

void sk_avoid_free(SkSim *sim) {
  SK_RELEASE_ALIGNED(sim->memory, sim->avoidance.slots);
  SK_RELEASE(sim->memory, sim->avoidance.due);
  SK_RELEASE(sim->memory, sim->avoidance.parties);
}

#ifdef SKULK_CHECKS
void sk_avoid_validate(const SkSim *sim, uint32_t body) {
  SK_ASSERT(body < sim->avoidance.slots.count);
  const SkAvoider *avoider = sk_avoider(sim, body);
  SK_ASSERT(!avoider->party);
  SK_ASSERT(avoider->near.count <= SK_MOST_NEAR && avoider->held_by >> avoider->near.count == 0);
  for (uint32_t place = 0; place < avoider->near.count; place++)
    SK_ASSERT(avoider->near.members[place].id && avoider->near.members[place].body < sim->physics.bodies.count);
  SK_ASSERT(avoider->swerve.x > 0 && avoider->chosen_swerve.x > 0);
  SK_ASSERT(avoider->swerves || (avoider->swerve.y == 0 && avoider->chosen_swerve.y == 0 && !avoider->dodged.id));
}
#endif
