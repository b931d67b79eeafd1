/* Who waits for whom where bodies are close.
 *
 * A body does not press on one that is ahead of it. Of two that are in each other's way, the one of lower rank stops
 * pressing and steps aside, and the other may shoulder it along. So a crowd bears no weight, and a stream that has the
 * better of a door clears it. */
#include "sim/avoid/internal.h"

#define BRAKING_GIRTHS 0.6 /* from another, at which it begins to slow */
#define COMFORT_GIRTHS 0.08
#define MARGIN_GIRTHS 0.025 /* from one that does not move for it */
#define SIDESTEP_SHARE 0.9
#define BACKING_SHARE 0.8
#define JAMMED_SECONDS 0.4
#define INSIST_SECONDS 0.3
#define MOMENTUM 0.4 /* the share of its speed with which it presses */
#define MOMENTUM_SECONDS 0.3
#define MATES_MOMENTUM 0.7
#define EAGER_SECONDS 6.0
#define SQUARELY_COMING 0.25 /* a cosine */
#define ALL_BUT_SQUARELY 0.97
#define LEAST_LEAN 0.05
#define MERGING_GIRTHS 8.0
#define AT_QUARRY_GIRTHS 2.0
#define AT_GOAL_GIRTHS 8.0
enum { DEEPEST_STANDER = 4 };

uint32_t sk_avoid_join(SkSim *sim, uint32_t index, uint32_t asker, int depth) {
  SkAvoidance *avoidance = &sim->avoidance;
  SkAvoider *avoider = sk_avoider(sim, index);
  if (avoider->party) return avoider->party - 1;
  if (!SK_RESERVE(sim->memory, avoidance->parties, avoidance->parties.count + 1)) return SK_NONE;
  SkParty *party = &avoidance->parties.items[avoidance->parties.count];
  const SkBody *body = sk_body(&sim->physics, index);
  party->body = index;
  party->asker = asker;
  party->depth = (uint8_t)depth;
  party->stands = asker != index;
  party->limits.count = party->link_count = 0;
  party->pace = sk_max(sk_mover(sim, asker)->speed, SK_EXACT);
  party->velocity = !party->stands && avoider->swerves ? sk_rotate(body->command, avoider->swerve) : body->command;
  party->heading = sk_unit(body->command);
  party->is_arriving = false;
  if (!party->stands) {
    party->is_arriving = !sk_bearings_of(sim, index)->quarry && avoider->bearings.left < sk_girth(body) / 2;
    avoider->next_rank = sk_min(sk_bearings_of(sim, index)->left, SK_SAVED_PROGRESS);
    avoider->rank = avoider->near.count ? sk_min(avoider->rank, avoider->next_rank) : avoider->next_rank;
  }
  avoider->party = (uint32_t)++avoidance->parties.count;
  return avoider->party - 1;
}

static bool share_a_goal(const SkSim *sim, uint32_t a, uint32_t b) {
  SkVec apart = sk_sub(sk_bearings_of(sim, a)->goal, sk_bearings_of(sim, b)->goal);
  double girth = sk_girth(sk_body(&sim->physics, a));
  return sk_dot(apart, apart) < girth * girth;
}

/* Whether two are making for one door, to go through it the same way. */
static bool are_merging(const SkSim *sim, uint32_t a, uint32_t b) {
  const SkBearings *first = sk_bearings_of(sim, a), *second = sk_bearings_of(sim, b);
  double reach = MERGING_GIRTHS * sk_girth(sk_body(&sim->physics, a));
  SkVec apart = sk_sub(first->turn, second->turn);
  return sk_dot(apart, apart) < reach * reach &&
         sk_dot(sk_sub(first->goal, first->turn), sk_sub(second->goal, second->turn)) > 0;
}

/* A body that is close to the one whose manners are being worked out. */
typedef struct CloseBody {
  uint32_t body, place; /* the latter in `near` */
  SkVec toward;
  double gap, girth; /* the lesser of the two girths */
} CloseBody;

typedef struct Encounter {
  uint32_t body, party;
  SkVec wanted, heading, aside, backing;
  double pace, per_second; /* the share of a gap that may be closed in a second */
  size_t count;
  CloseBody neighbours[SK_MOST_NEAR];
  SkLimits polite;
} Encounter;

static SkParty *party_at(const SkSim *sim, uint32_t party) { return &sim->avoidance.parties.items[party]; }

static double gap_by_parts(const SkBody *body, const SkBody *other, SkVec *toward) {
  double least = INFINITY;
  *toward = sk_vec(1, 0);
  for (uint32_t i = 0; i < sk_body_part_count(body); i++) {
    for (uint32_t j = 0; j < sk_body_part_count(other); j++) {
      SkShape turned[2];
      SkVec here = body->position, there = other->position, normal;
      const SkShape *ours = sk_body_part(body, i, &turned[0], &here),
                    *theirs = sk_body_part(other, j, &turned[1], &there);
      double gap = sk_shape_gap(theirs, sk_sub(there, here), ours, &normal);
      if (gap < least) *toward = normal;
      least = sk_min(least, gap);
    }
  }
  return least;
}

static void measure_neighbours(const SkSim *sim, Encounter *encounter) {
  const SkPhysics *physics = &sim->physics;
  const SkBody *body = sk_body(physics, encounter->body);
  const SkNear *near = &sk_avoider(sim, encounter->body)->near;
  double girth = sk_girth(body), reach = encounter->pace / encounter->per_second + COMFORT_GIRTHS * girth;
  reach = sk_max(reach, 2 * encounter->pace * sim->clock.dt);
  for (uint32_t place = 0; place < near->count; place++) {
    const SkBody *other = sk_body(physics, near->members[place].body);
    if (other->id != near->members[place].id || !(other->flags & SK_BODY_SOLID)) continue;
    SkVec offset = sk_sub(other->position, body->position), toward;
    double gap;
    if (sk_are_discs(body, other)) {
      double squared = sk_dot(offset, offset), touching = (double)body->half_x + other->half_x;
      if (squared >= (touching + reach) * (touching + reach) || squared == 0) continue;
      double distance = sqrt(squared);
      toward = sk_scale(offset, 1 / distance);
      gap = distance - touching;
    } else {
      if (fabs(offset.x) >= reach + body->half_x + other->half_x ||
          fabs(offset.y) >= reach + body->half_y + other->half_y)
        continue;
      gap = gap_by_parts(body, other, &toward);
    }
    encounter->neighbours[encounter->count++] =
        (CloseBody){near->members[place].body, place, toward, gap, sk_min(girth, sk_girth(other))};
  }
}

static double nearness_of(const CloseBody *other) {
  return sk_clamp(1 - other->gap / (BRAKING_GIRTHS * other->girth), 0, 1);
}

/* The velocity that steps out of the line of one that is squarely ahead. Both choose the same hand. */
static SkVec sidestep(const SkSim *sim, const Encounter *encounter, const CloseBody *other) {
  SkVec offset =
      sk_sub(sk_body(&sim->physics, other->body)->position, sk_body(&sim->physics, encounter->body)->position);
  SkVec right = {-other->toward.y, other->toward.x};
  double squarely = sk_max(sk_dot(encounter->heading, other->toward), 0);
  /* Along a flat face, toward its nearer end; round a curve, the way that it was going. */
  double lean = -sk_dot(offset, right) / other->girth;
  if (fabs(lean) < LEAST_LEAN) lean = sk_dot(encounter->heading, right);
  double speed = SIDESTEP_SHARE * encounter->pace * squarely * squarely * nearness_of(other);
  return sk_scale(right, lean < -LEAST_LEAN ? -speed : speed);
}

static void wait_behind(Encounter *encounter, const CloseBody *other, double most) {
  encounter->polite.items[encounter->polite.count++] = (SkLimit){other->toward, sk_max(most, 0)};
}

static void link_with(SkSim *sim, const Encounter *encounter, const CloseBody *other, uint32_t with, double comfort) {
  SkParty *party = party_at(sim, encounter->party);
  if (with == SK_NONE) return;
  double room = other->gap - comfort * other->girth;
  double rate = room > 0 ? sk_min(2 * encounter->per_second, sim->clock.rate)
                         : sk_min(encounter->per_second, sim->clock.rate / 2.0);
  party->links[party->link_count++] =
      (SkPress){with, other->toward, room * rate + sk_min(other->gap, 0) * sim->clock.rate / 2.0};
}

typedef enum Relation {
  MATE,      /* it has the same goal */
  COMPANION, /* it is going the same way, or soon will be */
  CROSSER,
  OPPONENT
} Relation;

static Relation relation_to(const SkSim *sim, const Encounter *encounter, uint32_t other, double alike) {
  if (share_a_goal(sim, encounter->body, other)) return MATE;
  if (alike > SK_SAME_WAY_COSINE || are_merging(sim, encounter->body, other)) return COMPANION;
  return alike < 0 ? OPPONENT : CROSSER;
}

static bool outranks(const SkSim *sim, const Encounter *encounter, uint32_t other, SkVec their_heading,
                     Relation relation) {
  const SkAvoider *ours = sk_avoider(sim, encounter->body), *theirs = sk_avoider(sim, other);
  const SkBody *us = sk_body(&sim->physics, encounter->body), *them = sk_body(&sim->physics, other);
  double lead = theirs->rank - ours->rank;
  if (relation == MATE) {
    lead = theirs->bearings.left - ours->bearings.left;
  } else if (relation == COMPANION) {
    lead = sk_dot(sk_add(encounter->heading, their_heading), sk_sub(us->position, them->position));
  } else if ((ours->defers > 0) != (theirs->defers > 0)) {
    return theirs->defers > 0;
  }
  return lead > 0 || (lead == 0 && us->id < them->id);
}

/* From 0 at `from` to 1 at twice that. Nothing here comes on all at once, or a body would flicker at the threshold. */
static double ramp(double value, double from) { return sk_clamp(value / from - 1, 0, 1); }

/* One that is on the move does not stop dead for those that it catches up with, so a crowd spreads over its goal. */
static double momentum(const SkSim *sim, const Encounter *encounter, const CloseBody *other, Relation relation) {
  if (relation == OPPONENT || sk_mover(sim, other->body)->speed < SK_SAME_PACE * encounter->pace) return 0;
  const SkAvoider *avoider = sk_avoider(sim, encounter->body);
  double ease = sk_clamp(other->gap / (COMFORT_GIRTHS * other->girth), 0, 1);
  /* Only at first does it press on those who are squeezed, or a crowd at its goal would churn for ever. */
  if (relation == MATE) ease = sk_max(ease, 1 - ramp(avoider->weary, EAGER_SECONDS));
  return (relation == MATE ? MATES_MOMENTUM : MOMENTUM) * ease * (1 - ramp(avoider->idle, MOMENTUM_SECONDS));
}

/* Makes way for one that outranks it, and cannot get by. */
static void back_away(const SkSim *sim, Encounter *encounter, const CloseBody *other, SkVec their_heading,
                      double coming) {
  double stuck = ramp(sk_avoider(sim, encounter->body)->idle, JAMMED_SECONDS);
  if (stuck == 0) return;
  stuck *= sk_max(1 - sk_length(sk_body(&sim->physics, other->body)->measured) / encounter->pace, 0);
  SkVec away = sk_unit(sk_sub(their_heading, other->toward));
  encounter->backing =
      sk_add(encounter->backing, sk_scale(away, BACKING_SHARE * encounter->pace * coming * nearness_of(other) * stuck));
}

static void meet_avoider(SkSim *sim, Encounter *encounter, const CloseBody *other) {
  SkAvoider *avoider = sk_avoider(sim, encounter->body);
  const SkAvoider *theirs = sk_avoider(sim, other->body);
  double dt = sim->clock.dt;
  uint32_t with = sk_avoid_join(sim, other->body, other->body, 0);
  if (with == SK_NONE) return;
  /* Its goal may be right beside another. */
  link_with(sim, encounter, other, with, avoider->bearings.left < 2 * other->girth ? MARGIN_GIRTHS : COMFORT_GIRTHS);
  SkVec their_heading = party_at(sim, with)->heading;
  double alike = sk_dot(encounter->heading, their_heading);
  if (alike > SK_SAME_WAY_COSINE) {
    /* A stream has one rank. What is passed on fades, or it would go round for ever. */
    avoider->next_rank = sk_min(avoider->next_rank, theirs->rank + 2 * encounter->pace * dt);
    avoider->defers = sk_max(avoider->defers, theirs->defers - 2 * dt);
  }
  Relation relation = relation_to(sim, encounter, other->body, alike);
  bool is_first = party_at(sim, encounter->party)->is_arriving;
  if (is_first == party_at(sim, with)->is_arriving)
    is_first = outranks(sim, encounter, other->body, their_heading, relation);
  double coming = sk_clamp(-sk_dot(their_heading, other->toward) / SQUARELY_COMING, 0, 1);
  if (relation == OPPONENT && !is_first) back_away(sim, encounter, other, their_heading, coming);

  double leaving = sk_max(sk_dot(sk_body(&sim->physics, other->body)->measured, other->toward), 0);
  double room = sk_max(other->gap, 0) * encounter->per_second + leaving;
  if (room >= encounter->pace) return;
  double right = momentum(sim, encounter, other, relation);
  /* In a ring of those who wait for each other, someone must press. */
  if (is_first) right = sk_max(sk_max(right, coming), ramp(avoider->quiet, JAMMED_SECONDS));
  if (right < 1) wait_behind(encounter, other, room + right * (encounter->pace - room));
  if (sk_dot(encounter->wanted, other->toward) <= room) return;

  avoider->held_by |= 1U << other->place;
  avoider->quiet = sk_min(avoider->quiet, theirs->quiet + dt);
  if (relation == OPPONENT) {
    party_at(sim, encounter->party)->is_opposed |= is_first;
    encounter->aside = sk_add(encounter->aside, sk_scale(sidestep(sim, encounter, other), coming));
  } else if (!avoider->plug.id) {
    avoider->plug = theirs->plug;
  }
}

/* Whether one who stands is to be got out of the way of `asker`. */
static bool is_to_make_room(const SkSim *sim, const Encounter *encounter, uint32_t asker, uint32_t index) {
  const SkBody *other = sk_body(&sim->physics, index);
  const SkAvoider *avoider = sk_avoider(sim, asker);
  if (avoider->insists == 0 || !sk_is_standing(sim, index) || !sk_can_be_shifted(other, sk_body(&sim->physics, asker)))
    return false;
  double from_goal = sk_distance(other->position, avoider->bearings.goal), girth = sk_girth(other);
  /* Those who have caught a quarry keep their places. */
  if (avoider->bearings.quarry)
    return other->id != avoider->bearings.quarry && from_goal > avoider->bearings.reach + AT_QUARRY_GIRTHS * girth;
  if (sk_mover(sim, asker)->within > 0 || from_goal > AT_GOAL_GIRTHS * girth) return true;
  /* Or each of a crowd would drive off the last, to have its turn on their one spot. */
  int mates = 0;
  for (const CloseBody *next = encounter->neighbours; next < encounter->neighbours + encounter->count; next++)
    mates += sk_is_avoiding(sim, next->body) && share_a_goal(sim, asker, next->body);
  return mates < 2;
}

/* Whether one who stands squarely in the way has a wall at his `side`, and room at the other. */
static bool is_cornered(SkSim *sim, const Encounter *encounter, const CloseBody *other, SkVec side) {
  SkVec offset =
      sk_sub(sk_body(&sim->physics, other->body)->position, sk_body(&sim->physics, encounter->body)->position);
  if (sk_dot(encounter->heading, sk_unit(offset)) < ALL_BUT_SQUARELY) return false;
  SkImpact impact;
  return sk_avoid_meets_wall(sim, other->body, sk_scale(side, other->girth / 4), &impact) &&
         !sk_avoid_meets_wall(sim, other->body, sk_scale(side, -2 * other->girth), &impact);
}

static void meet_other(SkSim *sim, Encounter *encounter, const CloseBody *other) {
  const SkParty *party = party_at(sim, encounter->party);
  uint32_t asker = party->asker;
  int depth = party->depth;
  bool stands = party->stands;
  SkAvoider *avoider = sk_avoider(sim, encounter->body);
  const SkBody *body = sk_body(&sim->physics, other->body);
  double margin = !stands && avoider->bearings.left < other->girth ? 0 : MARGIN_GIRTHS * other->girth;
  double most =
      sk_max(sk_max(other->gap - margin, 0) * encounter->per_second + sk_dot(body->measured, other->toward), 0);
  double into = sk_dot(encounter->wanted, other->toward);
  if (!stands && into > most) {
    avoider->held_by |= 1U << other->place;
    if (sk_is_still(sim, other->body, encounter->pace)) avoider->plug = (SkMember){body->id, other->body};
  }
  if (depth == DEEPEST_STANDER || (!stands && into <= 0) || !is_to_make_room(sim, encounter, asker, other->body)) {
    /* One that is making room may stop at any moment. */
    if (sk_is_standing(sim, other->body) && body->flags & SK_BODY_SIMPLE)
      most = sk_max(other->gap - margin, 0) * encounter->per_second;
    SkLimits *limits = &party_at(sim, encounter->party)->limits;
    limits->items[limits->count++] = (SkLimit){other->toward, most};
    wait_behind(encounter, other, most);
    return;
  }
  if (!stands) avoider->insists = INSIST_SECONDS;
  /* What does not walk can only be pushed. */
  if (!(body->flags & SK_BODY_SIMPLE)) return;
  uint32_t with = sk_avoid_join(sim, other->body, asker, depth + 1);
  link_with(sim, encounter, other, with, stands ? 0 : COMFORT_GIRTHS);
  if (stands || with == SK_NONE) return;
  avoider->held_by |= 1U << other->place;
  SkVec aside = sidestep(sim, encounter, other);
  if (is_cornered(sim, encounter, other, sk_scale(sk_unit(aside), -1))) aside = sk_scale(aside, -1);
  SkParty *stander = party_at(sim, with);
  stander->velocity = sk_limit(sk_sub(stander->velocity, aside), stander->pace);
  if (avoider->bearings.left > AT_GOAL_GIRTHS * other->girth / 2) encounter->aside = sk_add(encounter->aside, aside);
}

void sk_avoid_mind_manners(SkSim *sim, uint32_t which) {
  SkParty *party = party_at(sim, which);
  const SkBody *body = sk_body(&sim->physics, party->body);
  bool stands = party->stands;
  Encounter encounter;
  encounter.body = party->body;
  encounter.party = which;
  encounter.wanted = party->velocity;
  encounter.heading = party->heading;
  encounter.aside = encounter.backing = sk_vec(0, 0);
  encounter.pace = party->pace;
  encounter.per_second = sk_min(party->pace / (BRAKING_GIRTHS * sk_girth(body)), sim->clock.rate);
  encounter.count = encounter.polite.count = 0;
  party->is_opposed = false;
  if (stands)
    sk_avoid_find_near(sim, encounter.body, sk_max(sk_girth(body), encounter.pace * sim->clock.dt), false,
                       &sk_avoider(sim, encounter.body)->near);
  measure_neighbours(sim, &encounter);
  for (const CloseBody *other = encounter.neighbours; other < encounter.neighbours + encounter.count; other++) {
    if (!sk_is_avoiding(sim, other->body)) {
      meet_other(sim, &encounter, other);
    } else if (stands) {
      link_with(sim, &encounter, other, sk_avoid_join(sim, other->body, other->body, 0), MARGIN_GIRTHS);
    } else {
      meet_avoider(sim, &encounter, other);
    }
  }
  party = party_at(sim, which);
  if (!sk_same(encounter.aside, sk_vec(0, 0)))
    encounter.wanted =
        sk_limit(sk_add(encounter.wanted, sk_limit(encounter.aside, SIDESTEP_SHARE * encounter.pace)), encounter.pace);
  party->velocity = sk_limits_apply(&encounter.polite, encounter.wanted);
  party->velocity = sk_add(party->velocity, sk_limit(encounter.backing, BACKING_SHARE * encounter.pace));
}
