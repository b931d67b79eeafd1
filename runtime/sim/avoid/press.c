/* Shares out what room there is between those who still press on each other, before they touch. */
#include "sim/avoid/internal.h"

#define PASSIVE_WEIGHT 0.2   /* of one that has stopped pressing, where one that presses with all its speed has 1 */
#define ARRIVING_WEIGHT 30.0 /* or it might be jostled off its goal for ever */
#define EASE_GIRTHS 0.15     /* in which one that is held changes its velocity */
enum { SWEEPS = 4 };

static void keep_limits(SkParty *party) {
  for (const SkLimit *limit = party->limits.items; limit < party->limits.items + party->limits.count; limit++) {
    double excess = sk_dot(party->velocity, limit->normal) - limit->most;
    if (excess > 0) party->velocity = sk_sub(party->velocity, sk_scale(limit->normal, excess));
  }
}

/* Whether it changed anything. */
static bool sweep(SkAvoidance *avoidance) {
  bool changed = false;
  SK_EACH (SkParty, party, avoidance->parties) {
    for (const SkPress *link = party->links; link < party->links + party->link_count; link++) {
      SkParty *other = &avoidance->parties.items[link->party];
      double excess = sk_dot(sk_sub(party->velocity, other->velocity), link->toward) - link->most;
      if (excess <= SK_EXACT) continue;
      double share = other->weight / (party->weight + other->weight);
      party->velocity = sk_sub(party->velocity, sk_scale(link->toward, excess * share));
      other->velocity = sk_add(other->velocity, sk_scale(link->toward, excess * (1 - share)));
      changed = true;
    }
    keep_limits(party);
  }
  return changed;
}

static void keep_off_walls(SkSim *sim, SkParty *party) {
  SkVec command = sk_body(&sim->physics, party->body)->command;
  SkVec wanted = sk_same(party->velocity, command) ? command : sk_limit(party->velocity, party->pace);
  party->velocity = sk_limits_apply(&party->limits, wanted);
  if (sk_same(party->velocity, command)) return;
  if (party->stands || sk_avoider(sim, party->body)->is_near_wall)
    party->velocity = sk_limits_apply_walls(sim, party->body, &party->limits, wanted, party->velocity);
}

void sk_avoid_press(SkSim *sim) {
  SkAvoidance *avoidance = &sim->avoidance;
  SK_EACH (SkParty, party, avoidance->parties) {
    const SkBody *body = sk_body(&sim->physics, party->body);
    double drive = sk_clamp(sk_dot(party->velocity, party->heading) / party->pace, 0, 1);
    party->weight = body->rig->mass * (PASSIVE_WEIGHT + (1 - PASSIVE_WEIGHT) * drive);
    if (party->is_arriving) party->weight = body->rig->mass * ARRIVING_WEIGHT;
    if (party->stands || party->is_arriving || !sk_avoider(sim, party->body)->held_by) continue;
    double share = sk_min(party->pace * sim->clock.dt / (EASE_GIRTHS * sk_girth(body)), 1);
    party->velocity = sk_lerp(sk_limit(body->measured, party->pace), party->velocity, share);
  }
  if (sweep(avoidance)) {
    SK_EACH (SkParty, party, avoidance->parties) keep_off_walls(sim, party);
    for (int sweeps = 1; sweeps < SWEEPS && sweep(avoidance);) sweeps++;
  }
  SK_EACH (SkParty, party, avoidance->parties) keep_off_walls(sim, party);
}
