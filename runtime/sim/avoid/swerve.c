/* Which way to go past those ahead. Each of a fan of headings is followed until it meets someone, and the one that gets
 * nearest to a point straight ahead is taken (Moussaid, Helbing and Theraulaz, 2011). */
#include "sim/avoid/internal.h"

#define CHANGE_COST 0.12 /* of turning from its last choice, which keeps it from dithering */
#define LEFT_COST 0.25   /* all keep to the same side of those who come at them, which breaks ties and makes lanes */
#define STANDING_SHARE 0.25F /* of the way to one who stands, since he will still be there */
#define USELESS_SECONDS 0.6
#define TIE_COST 0.01
#define WALL_SHARE 0.5 /* of the way beyond a wall that still counts, since it can slide along */
enum { HEADINGS = 16, MOST_WALL_PROBES = 5 };

/* 5, 11, 18, 27, 38, 52, 68 and 85 degrees, to each side. */
static const float cosines[HEADINGS] = {0.996195F, 0.996195F, 0.981627F, 0.981627F, 0.951057F, 0.951057F,
                                        0.891007F, 0.891007F, 0.788011F, 0.788011F, 0.615661F, 0.615661F,
                                        0.374607F, 0.374607F, 0.087156F, 0.087156F};
static const float sines[HEADINGS] = {0.087156F, -0.087156F, 0.190809F, -0.190809F, 0.309017F, -0.309017F,
                                      0.453990F, -0.453990F, 0.615661F, -0.615661F, 0.788011F, -0.788011F,
                                      0.927184F, -0.927184F, 0.996195F, -0.996195F};

/* How far it goes along a heading before it meets a threat, or `limit`. */
static inline float room_to_round(const SkThreat *threat, float cosine, float sine, float limit) {
  float x = (float)threat->offset.x, y = (float)threat->offset.y, radius = (float)threat->half.x;
  float vx = cosine - (float)threat->velocity.x, vy = sine - (float)threat->velocity.y;
  float closing = x * vx + y * vy, outside = x * x + y * y - radius * radius;
  float root = closing * closing - (vx * vx + vy * vy) * outside;
  if (closing <= 0 || root <= 0) return limit;
  float room = outside > 0 ? outside / (closing + sqrtf(root)) : 0;
  return room < limit ? room : limit;
}

static float room_to_box(const SkThreat *threat, SkVec heading, SkVec swerve, float limit) {
  SkVec offset = sk_rotate(threat->offset, heading), velocity = sk_rotate(sk_sub(swerve, threat->velocity), heading);
  const double offsets[] = {offset.x, offset.y}, speeds[] = {velocity.x, velocity.y};
  const double gaps[] = {fabs(offset.x) - threat->half.x, fabs(offset.y) - threat->half.y};
  if (gaps[0] < 0 && gaps[1] < 0) {
    int face = gaps[1] > gaps[0];
    return offsets[face] * speeds[face] > 0 ? 0 : limit;
  }
  double enters = 0, leaves = limit;
  for (int axis = 0; axis < 2; axis++) {
    double closing = offsets[axis] < 0 ? -speeds[axis] : speeds[axis], far_side = 2 * fabs(offsets[axis]) - gaps[axis];
    if (gaps[axis] >= 0 && closing <= 0) return limit;
    if (gaps[axis] >= 0) enters = sk_max(enters, gaps[axis] / closing);
    if (closing != 0) leaves = sk_min(leaves, (closing > 0 ? far_side : gaps[axis]) / closing);
  }
  return enters < leaves ? (float)enters : limit;
}

static inline float room_to(const SkOutlook *outlook, const SkThreat *threat, float cosine, float sine, float limit) {
  float horizon = (float)outlook->horizon;
  float room = threat->round ? room_to_round(threat, cosine, sine, horizon)
                             : room_to_box(threat, outlook->heading, sk_vec(cosine, sine), horizon);
  if (threat->stands && room < horizon) room *= STANDING_SHARE;
  return room < limit ? room : limit;
}

/* How far from the point ahead it is left, at best. Both are shares of the horizon. */
static double shortfall(double room, double cosine) {
  room = sk_min(room, cosine);
  return sqrt(sk_max(1 + room * room - 2 * room * cosine, 0));
}

static SkVec heading_at(int which) { return sk_vec(cosines[which], sines[which]); }

void sk_avoid_choose_swerve(SkSim *sim, uint32_t index, const SkOutlook *outlook) {
  SkAvoider *avoider = sk_avoider(sim, index);
  const SkThreat *threats = outlook->threats, *first = NULL;
  float horizon = (float)outlook->horizon, straight = horizon;
  for (const SkThreat *threat = threats; threat < threats + outlook->count; threat++) {
    float room = room_to(outlook, threat, 1, 0, straight);
    if (room < straight) first = threat;
    straight = room;
  }
  SkVec last = avoider->chosen_swerve;
  avoider->chosen_swerve = SK_NO_SWERVE;
  avoider->dodged = (SkMember){0};
  /* Where swerving has got it nowhere, manners settle who goes first. */
  if (!first || (avoider->idle > USELESS_SECONDS && (outlook->queues || sk_is_avoiding(sim, first->who.body)))) return;

  float rooms[HEADINGS];
  double costs[HEADINGS], biases[HEADINGS];
  double left_cost = TIE_COST + LEFT_COST * (first->stands ? 0 : sk_clamp(1 - first->velocity.x, 0, 1));
  for (int i = 0; i < HEADINGS; i++) {
    rooms[i] = horizon;
    for (size_t j = 0; j < outlook->count; j++)
      rooms[i] = room_to(outlook, &threats[j], cosines[i], sines[i], rooms[i]);
    biases[i] = CHANGE_COST * fabs(sines[i] - last.y) + (sines[i] < 0 ? left_cost : 0);
    costs[i] = shortfall(rooms[i] / horizon, cosines[i]) + biases[i];
  }
  /* Walls are dear to look for, so only a heading that would otherwise be the best is tried against them. */
  double straight_cost = shortfall(straight / horizon, 1) + CHANGE_COST * fabs(last.y);
  uint32_t probed = 0;
  for (int probes = 0;; probes++) {
    int best = -1;
    for (int i = 0; i < HEADINGS; i++) {
      if ((probes < MOST_WALL_PROBES || probed >> i & 1) && costs[i] < (best < 0 ? straight_cost : costs[best]))
        best = i;
    }
    if (best < 0) return;
    double room = sk_min(rooms[best], horizon * cosines[best]);
    SkImpact impact;
    if (probed >> best & 1 ||
        !sk_avoid_meets_wall(sim, index, sk_scale(sk_rotate(heading_at(best), outlook->heading), room), &impact)) {
      avoider->chosen_swerve = sk_unit(heading_at(best));
      avoider->dodged = first->who;
      avoider->swerves = true;
      return;
    }
    probed |= 1U << best;
    double slide = WALL_SHARE * fabs(sk_cross(impact.normal, outlook->heading));
    costs[best] = shortfall(room * (impact.at + (1 - impact.at) * slide) / horizon, cosines[best]) + biases[best];
    if (impact.at * room < SK_NEAR_ENOUGH) costs[best] = INFINITY;
  }
}
