/* What the files of avoidance share. Lengths go by a body's size, so that a scene behaves alike at any scale. */
#ifndef SK_SIM_AVOID_INTERNAL_H
#define SK_SIM_AVOID_INTERNAL_H

#include "sim/moves/class.h"

#define SK_NO_SWERVE sk_vec(1, 0)
#define SK_LONG_AGO 60.0 /* seconds: as far as any of an avoider's clocks goes */

#define SK_SAME_WAY_COSINE 0.5
#define SK_SAME_PACE 0.9 /* the least share of one's speed that is not slower */

/* The bodies that may be touched before the next look, nearest first. Some may have gone. */
typedef struct SkNear {
  uint32_t count;
  SkMember members[SK_MOST_NEAR];
} SkNear;

struct SkAvoider {
  uint16_t ticks_to_look;
  bool is_alone;     /* until its next look, it has nobody to mind */
  bool is_near_wall; /* it might meet one before its next look */
  bool swerves;      /* either of the two below is not SK_NO_SWERVE */
  uint32_t held_by;  /* a bit for each of `near` that limited its last velocity */
  double gain; /* seconds' worth of its wish that it has gone since it last got on; less than 0 if it lost ground */
  double last_left; /* of its way, when `gain` was last counted by that; or 0 */
  double stalled;   /* seconds since it got on, or began */
  double idle;      /* the same, but long if it has yet to get on */
  double quiet;     /* seconds since it, or anyone that it waits for, got on */
  double weary;     /* seconds for which others have held it back; long until it has gone freely */
  double insists;   /* seconds for which it goes on asking those who stand to make room */
  double opposed;   /* seconds for which those who should give way to it have not */
  double defers;    /* seconds for which it lets all others go first */
  double rank;      /* about the least way left of those that it is going along with; the least goes first */
  SkNear near;
  SkVec swerve, chosen_swerve; /* rotations of its wish; the first eases toward the second */
  SkMember dodged;             /* whom it swerves round; the id is 0 for none */
  SkMember plug;               /* who stands fast at the head of its queue; likewise */

  /* Only within a tick. */
  SkBearings bearings; /* see sk_bearings_of() */
  int64_t bearings_tick;
  double next_rank;
  uint32_t party; /* its place among the parties, from 1; or 0 */
};

static inline SkAvoider *sk_avoider(const SkSim *sim, uint32_t body) { return &sim->avoidance.slots.items[body]; }
static inline double sk_girth(const SkBody *body) { return sk_max(body->half_x, body->half_y); }

static inline bool sk_are_discs(const SkBody *a, const SkBody *b) {
  return a->flags & b->flags & SK_BODY_ROUND && !((a->flags | b->flags) & SK_BODY_COMPOUND);
}

/* An avoider's `bearings` is worked out only when someone asks, and is then good for the tick. A party's always is. */
static inline const SkBearings *sk_bearings_of(const SkSim *sim, uint32_t body) {
  SkAvoider *avoider = sk_avoider(sim, body);
  if (avoider->bearings_tick != sim->clock.tick) avoider->bearings = sk_move_bearings(sim, body);
  avoider->bearings_tick = sim->clock.tick;
  return &avoider->bearings;
}

/* Whether it is one of `due`. */
static inline bool sk_is_avoiding(const SkSim *sim, uint32_t body) {
  return sk_bits_have(&sim->moving, body) && sk_mover(sim, body)->options & SK_MOVE_AVOIDS &&
         sk_mover(sim, body)->speed > 0 &&
         (sk_body(&sim->physics, body)->flags & (SK_BODY_SOLID | SK_BODY_FROZEN | SK_BODY_PINNED)) == SK_BODY_SOLID;
}

/* Whether a body goes nowhere by its own will. */
static inline bool sk_is_standing(const SkSim *sim, uint32_t index) {
  const SkBody *body = sk_body(&sim->physics, index);
  return body->flags & (SK_BODY_FROZEN | SK_BODY_PINNED) ||
         (sk_same(body->command, sk_vec(0, 0)) && !sk_is_avoiding(sim, index));
}

static inline bool sk_is_still(const SkSim *sim, uint32_t index, double pace) {
  SkVec measured = sk_body(&sim->physics, index)->measured;
  return sk_dot(measured, measured) <= SK_LEAST_HEADWAY * SK_LEAST_HEADWAY * pace * pace;
}

/* Whether one that stands can be got out of the way of `asker`. */
static inline bool sk_can_be_shifted(const SkBody *body, const SkBody *asker) {
  enum { MOST_TIMES_HEAVIER = 4 };
  bool gives = body->flags & SK_BODY_PUSHABLE || (body->flags & SK_BODY_HOSTED && body->rig->type == SK_DYNAMIC);
  return gives && !(body->flags & (SK_BODY_FROZEN | SK_BODY_PINNED)) &&
         body->rig->mass <= MOST_TIMES_HEAVIER * asker->rig->mass;
}

/* ---- look.c ---- */

/* Renews an avoider's `near`, `chosen_swerve` and `dodged`, and says when to look again. */
void sk_avoid_look(SkSim *sim, uint32_t index);
/* The bodies within `reach` of one's outline; with `only_others`, those that are not avoiders. */
void sk_avoid_find_near(const SkSim *sim, uint32_t index, double reach, bool only_others, SkNear *near);

/* ---- swerve.c ---- */

enum { SK_MOST_THREATS = 10 };

/* A body as another sees it: with x along that one's wish, and at a scale where the wish is 1 long. */
typedef struct SkThreat {
  SkMember who;
  SkVec offset, velocity;
  SkVec half; /* of the two outlines together, along the world's axes */
  bool round, stands;
} SkThreat;

typedef struct SkOutlook {
  SkVec heading;
  bool queues;    /* another avoider is just ahead */
  double horizon; /* in pixels */
  size_t count;
  SkThreat threats[SK_MOST_THREATS];
} SkOutlook;

/* Sets an avoider's `chosen_swerve` and `dodged`. */
void sk_avoid_choose_swerve(SkSim *sim, uint32_t index, const SkOutlook *outlook);

/* ---- limits.c ---- */

enum { SK_MOST_WALL_LIMITS = 3 };

/* A velocity may have at most `most`, which is 0 or more, along `normal`. So standing still is always allowed. */
typedef struct SkLimit {
  SkVec normal;
  double most;
} SkLimit;

typedef struct SkLimits {
  size_t count;
  SkLimit items[SK_MOST_NEAR + SK_MOST_WALL_LIMITS];
} SkLimits;

/* The allowed velocity that is nearest `wanted`. */
SkVec sk_limits_apply(const SkLimits *limits, SkVec wanted);
/* The first wall that a body would meet on its way by `travel`. */
bool sk_avoid_meets_wall(SkSim *sim, uint32_t body, SkVec travel, SkImpact *impact);
/* Adds the limits of the walls that `velocity` would meet, and gives what they leave of `wanted`. */
SkVec sk_limits_apply_walls(SkSim *sim, uint32_t body, SkLimits *limits, SkVec wanted, SkVec velocity);

/* ---- manners.c and press.c ---- */

/* Two parties may near each other along `toward` at no more than `most`, which is less than 0 if they are too close. */
typedef struct SkPress {
  uint32_t party;
  SkVec toward;
  double most;
} SkPress;

/* An avoider in this tick, or one who stands and makes room for it. */
struct SkParty {
  SkVec velocity;
  double weight, pace;
  SkVec heading; /* of its wish */
  uint32_t body;
  uint32_t asker; /* the avoider that it makes room for, or itself */
  uint8_t depth;  /* how many who stand lie between them, with itself */
  uint8_t link_count;
  bool stands, is_opposed;
  bool is_arriving; /* it is all but on the point that it makes for */
  SkLimits limits;  /* of what does not move for it */
  SkPress links[SK_MOST_NEAR];
};

/* Makes a body a party, if it is not yet, and gives its place; SK_NONE with no memory. Parties may move. */
uint32_t sk_avoid_join(SkSim *sim, uint32_t index, uint32_t asker, int depth);
/* Takes from a party's velocity what it would be rude to use, and fills in its limits and links. Others may join. */
void sk_avoid_mind_manners(SkSim *sim, uint32_t which);
/* Makes every party's velocity keep to its limits and to walls, and nearly to its links. */
void sk_avoid_press(SkSim *sim);

/* ---- detour.c ---- */

/* Has an avoider's trip plan round a body, and those that stand by it. */
void sk_avoid_detour(SkSim *sim, uint32_t index, SkMember first);

#endif
