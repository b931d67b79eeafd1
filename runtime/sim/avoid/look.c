/* Who is near a body, and who is ahead of it. */
#include "sim/avoid/internal.h"

#define LOOK_GIRTHS 0.75 /* that it goes between looks */
#define LONGEST_BETWEEN_LOOKS 0.2
#define HORIZON_GIRTHS 12.0
#define PACKED_HORIZON_GIRTHS 4.0
#define SIGHT_SHARE 0.6   /* of the horizon: half the side of the square that it looks over */
#define ELBOW_ROOM 0.15   /* of its girth, which it likes to leave as it passes */
#define HELD_UP_SHARE 0.7 /* of its own speed */
#define FLOWING_SECONDS 0.5
/* A heap has more, and then any few will do. */
enum { MOST_LOOKED_AT = 192 };
enum { LONE_PERIODS = 3 }; /* between the looks of one that is alone */

typedef struct Look {
  const SkSim *sim;
  uint32_t self;
  const SkBody *body;
  uint32_t quarry;
  double reach, seconds; /* a body is near within `reach`, and what it goes in `seconds` */
  int looked_at;
  bool only_others;
  SkNear *near;
  double near_gaps[SK_MOST_NEAR];

  const SkAvoider *avoider; /* null, with the rest, unless it looks ahead */
  double speed;
  SkOutlook *outlook;
  double threat_gaps[SK_MOST_THREATS];
} Look;

/* Between two outlines, roughly. */
static double rough_gap(const SkBody *a, const SkBody *b, SkVec offset) {
  if (a->flags & b->flags & SK_BODY_ROUND) return sk_length(offset) - a->half_x - b->half_x;
  return sk_max(fabs(offset.x) - a->half_x - b->half_x, fabs(offset.y) - a->half_y - b->half_y);
}

static void note_near(Look *look, SkMember member, double gap) {
  SkNear *near = look->near;
  if (near->count == SK_MOST_NEAR && gap >= look->near_gaps[SK_MOST_NEAR - 1]) return;
  size_t at = near->count < SK_MOST_NEAR ? near->count++ : SK_MOST_NEAR - 1;
  for (; at > 0 && gap < look->near_gaps[at - 1]; at--) {
    near->members[at] = near->members[at - 1];
    look->near_gaps[at] = look->near_gaps[at - 1];
  }
  near->members[at] = member;
  look->near_gaps[at] = gap;
}

/* Whether to wait behind it, or ask it to move, is better than to go round. */
static bool is_to_be_met(const Look *look, uint32_t index, const SkBody *other) {
  const SkBearings *bearings = &look->avoider->bearings;
  if (sk_is_standing(look->sim, index)) {
    return (look->avoider->insists > 0 && sk_can_be_shifted(other, look->body) &&
            rough_gap(look->body, other, sk_sub(other->position, look->body->position)) < sk_girth(look->body)) ||
           (!bearings->quarry && rough_gap(look->body, other, sk_sub(other->position, bearings->goal)) < 0);
  }
  if (!sk_is_avoiding(look->sim, index) || sk_mover(look->sim, index)->speed < SK_SAME_PACE * look->speed) return false;
  double along = sk_dot(other->command, look->outlook->heading);
  /* It flows round those who are held up for as long as that gets it on, but it queues for a door. */
  bool may_pass = look->avoider->idle < FLOWING_SECONDS && (bearings->straight >= bearings->left || along < 0);
  if (may_pass && sk_dot(other->measured, look->outlook->heading) < HELD_UP_SHARE * look->speed) return false;
  if (along > 0 && along * along > SK_SAME_WAY_COSINE * SK_SAME_WAY_COSINE * sk_dot(other->command, other->command))
    return true;
  return sk_distance(bearings->goal, sk_bearings_of(look->sim, index)->goal) < sk_girth(look->body);
}

static SkVec seen_along(SkVec v, SkVec heading) { return sk_vec(sk_dot(heading, v), sk_cross(heading, v)); }

static void note_threat(Look *look, uint32_t index, const SkBody *other, SkVec offset, double gap) {
  SkOutlook *outlook = look->outlook;
  double girth = sk_girth(look->body);
  if (gap < girth / 2 && sk_dot(offset, outlook->heading) > girth && sk_is_avoiding(look->sim, index))
    outlook->queues = true;
  if (outlook->count == SK_MOST_THREATS && gap >= look->threat_gaps[SK_MOST_THREATS - 1]) return;
  /* It may be in a hollow of one that has several shapes. */
  if ((other->flags & SK_BODY_COMPOUND && gap < 0) || is_to_be_met(look, index, other)) return;
  size_t at = outlook->count < SK_MOST_THREATS ? outlook->count++ : SK_MOST_THREATS - 1;
  for (; at > 0 && gap < look->threat_gaps[at - 1]; at--) {
    outlook->threats[at] = outlook->threats[at - 1];
    look->threat_gaps[at] = look->threat_gaps[at - 1];
  }
  const SkBody *body = look->body;
  double room = ELBOW_ROOM * sk_min(sk_girth(body), sk_girth(other));
  outlook->threats[at] = (SkThreat){
      .who = {other->id, index},
      .offset = seen_along(offset, outlook->heading),
      .velocity = sk_scale(seen_along(other->measured, outlook->heading), 1 / look->speed),
      .half = {room + body->half_x + other->half_x, room + body->half_y + other->half_y},
      .round = body->flags & other->flags & SK_BODY_ROUND,
      .stands = sk_is_standing(look->sim, index),
  };
  look->threat_gaps[at] = gap;
}

static bool consider(void *user, uint32_t index) {
  Look *look = user;
  const SkPhysics *physics = &look->sim->physics;
  const SkBody *other = sk_body(physics, index);
  if (index == look->self || other->id == look->quarry) return true;
  SkVec offset = sk_sub(other->position, look->body->position);
  double gap = rough_gap(look->body, other, offset);
  bool is_near = gap < look->reach + (fabs(other->measured.x) + fabs(other->measured.y)) * look->seconds;
  bool is_ahead = look->outlook && sk_dot(offset, look->outlook->heading) > -sk_girth(other);
  if ((is_near || is_ahead) && sk_bodies_accept(physics, look->self, index)) {
    if (is_near && !(look->only_others && sk_is_avoiding(look->sim, index)))
      note_near(look, (SkMember){other->id, index}, gap);
    if (is_ahead) note_threat(look, index, other, offset, gap);
  }
  return ++look->looked_at < MOST_LOOKED_AT;
}

static void visit(Look *look, SkBox box) {
  look->near->count = 0;
  look->looked_at = 0;
  if (look->outlook) look->outlook->count = 0;
  sk_grid_visit(&look->sim->physics.solids, sk_bounds_of(box), consider, look);
}

void sk_avoid_find_near(const SkSim *sim, uint32_t index, double reach, bool only_others, SkNear *near) {
  Look look = {.sim = sim,
               .self = index,
               .body = sk_body(&sim->physics, index),
               .reach = reach,
               .near = near,
               .only_others = only_others};
  visit(&look, sk_box_grow(sk_body_box(look.body), reach));
}

static double note_wall(void *found, const SkWall *wall) {
  (void)wall;
  *(bool *)found = true;
  return -1;
}

static bool is_wall_near(SkSim *sim, const SkBody *body, double reach) {
  bool found = false;
  if (sim->physics.walls.count)
    sk_walls_visit(&sim->physics.walls, sk_box_grow(sk_body_box(body), reach), sk_vec(0, 0), note_wall, &found);
  return found;
}

void sk_avoid_look(SkSim *sim, uint32_t index) {
  SkAvoider *avoider = sk_avoider(sim, index);
  const SkBody *body = sk_body(&sim->physics, index);
  double girth = sk_girth(body), pace = sk_max(sk_mover(sim, index)->speed, SK_EXACT), speed = sk_length(body->command);
  double ticks = sk_min(LOOK_GIRTHS * girth / pace, LONGEST_BETWEEN_LOOKS) * sim->clock.rate;
  uint32_t period = (uint32_t)sk_clamp(ticks + 0.5, 1, (double)UINT16_MAX / LONE_PERIODS);
  bool packed = avoider->near.count == SK_MOST_NEAR, was_clear = !avoider->near.count && !avoider->swerves;
  double seconds = period * sim->clock.dt, foreseen = was_clear ? LONE_PERIODS * seconds : seconds;

  SkOutlook outlook;
  outlook.heading = sk_unit(body->command);
  outlook.horizon = sk_max((packed ? PACKED_HORIZON_GIRTHS : HORIZON_GIRTHS) * girth, 4 * pace * seconds);
  outlook.horizon = sk_min(outlook.horizon, avoider->bearings.straight);
  outlook.count = 0;
  outlook.queues = false;
  Look look = {
      sim, index, body, avoider->bearings.quarry, girth / 2 + pace * foreseen, foreseen, .near = &avoider->near};
  SkBox close = sk_box_grow(sk_body_box(body), look.reach + (packed ? 0 : pace * foreseen)), far = close;
  if (speed > SK_EXACT && outlook.horizon > SK_EXACT) {
    look.avoider = avoider;
    look.speed = speed;
    look.outlook = &outlook;
    SkVec middle = sk_add(body->position, sk_scale(outlook.heading, SIGHT_SHARE * outlook.horizon));
    far = sk_box_union(close, sk_box_around(middle, SIGHT_SHARE * outlook.horizon + girth));
  }
  visit(&look, far);
  if (look.looked_at == MOST_LOOKED_AT) visit(&look, close);
  sk_avoid_choose_swerve(sim, index, &outlook);

  avoider->is_alone = was_clear && !avoider->near.count && !avoider->swerves;
  /* One that is alone may yet be pressed by a newcomer. */
  avoider->is_near_wall = avoider->is_alone || is_wall_near(sim, body, look.reach);
  if (avoider->is_alone) period *= LONE_PERIODS;
  if (packed && avoider->idle > FLOWING_SECONDS) period *= 2;
  /* By id, so that a crowd that set out together does not look all in one tick, and each sees the last one's choice. */
  avoider->ticks_to_look = (uint16_t)(period - ((uint64_t)sim->clock.tick + body->id) % period);
}
