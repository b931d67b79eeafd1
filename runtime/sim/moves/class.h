/* What a kind of move is. A new kind is a file that defines its class, and a row of SK_MOVE_KINDS. */
#ifndef SK_SIM_MOVES_CLASS_H
#define SK_SIM_MOVES_CLASS_H

#include "sim/sim.h"

#define SK_EXACT 1e-6       /* rounding error, which is snapped away */
#define SK_NEAR_ENOUGH 0.25 /* pixels: an arrival or a touch */
#define SK_TOUCH_DEPTH 0.05
#define SK_LEAST_HEADWAY 0.1 /* the fraction of its speed below which a move is held up */

/* A save names a kind by its place here, so a new row goes last. */
#define SK_MOVE_KINDS(ROW)                     \
  ROW(SK_MOVE_CARRY, sk_carry_class)           \
  ROW(SK_MOVE_TO, sk_to_class)                 \
  ROW(SK_MOVE_PURSUE, sk_pursue_class)         \
  ROW(SK_MOVE_FOLLOW, sk_follow_class)         \
  ROW(SK_MOVE_STEER, sk_steer_class)           \
  ROW(SK_MOVE_NAVIGATE, sk_navigate_class)     \
  ROW(SK_MOVE_HUNT, sk_hunt_class)             \
  ROW(SK_MOVE_REJOIN, sk_rejoin_class)         \
  ROW(SK_MOVE_WALK, sk_walk_class)             \
  ROW(SK_MOVE_WALK_TO, sk_walk_to_class)       \
  ROW(SK_MOVE_WALK_AFTER, sk_walk_after_class) \
  ROW(SK_MOVE_WALK_ALONG, sk_walk_along_class) \
  ROW(SK_MOVE_JUMP, sk_jump_class)             \
  ROW(SK_MOVE_JUMP_TO, sk_jump_to_class)       \
  ROW(SK_MOVE_DROP, sk_drop_class)             \
  ROW(SK_MOVE_TREK, sk_trek_class)

#define SK_MOVE_ENUMERATOR(kind, class) kind,
typedef enum SkMoveKind { SK_MOVE_NONE, SK_MOVE_KINDS(SK_MOVE_ENUMERATOR) SK_MOVE_KIND_COUNT } SkMoveKind;

/* Which of SkMoveOptions a mover has. */
enum {
  SK_MOVE_AVOIDS = 1 << 0,
  SK_MOVE_NEAREST = 1 << 1,
  SK_MOVE_WITHIN = 1 << 2,
  SK_MOVE_KEEPS_FACING = 1 << 3,
  SK_MOVE_FALLS = 1 << 4,
  SK_MOVE_HOPS = 1 << 5,
  SK_MOVE_ALL_OPTIONS = (1 << 6) - 1
};

typedef struct SkTrek SkTrek;

struct SkMover {
  SkVec target; /* for a route, where this tick's travel should end */
  double speed;
  double headway; /* the sum of its speeds in the wanted direction, over `ticks` */
  uint8_t kind;   /* SkMoveKind */
  uint8_t options;
  uint16_t ticks;
  float within;
  union {
    SkMember quarry; /* its id is 0 in a move to a point */
    SkRoute *route;
    SkSteering *steering;
    SkTrek *trek;
  };
  double planned; /* for a route, the progress at `target`; for a pursuit, the gap before the step */
  void *waiter;   /* to be told the outcome; or null */
};
_Static_assert(sizeof(SkMover) <= SK_CACHE_LINE, "every tick reads every mover");

/* Where a move is going, as of this tick's steering. */
typedef struct SkBearings {
  SkVec goal;
  SkVec turn;      /* the next corner of its way, or else the goal */
  double left;     /* the way that is left to it; infinite for a move that is never blocked */
  double straight; /* how much of that lies along its present heading */
  double reach;    /* from a quarry's centre to those who have caught it */
  bool is_fixed;   /* nothing but its own going changes `left` */
  uint32_t quarry; /* the id of one that it means to touch, or 0 */
} SkBearings;

/* Gives the velocity that the move wants in this tick, or else sk_move_end(). It may turn the body. */
typedef SkVec SkMoveSteer(SkSim *sim, uint32_t body, SkMover *mover);

typedef struct SkMoveClass {
  SkMoveSteer *steer;
  /* Whether it has arrived. Asked after a step for which it called sk_move_review_later(). */
  bool (*review)(SkSim *sim, uint32_t body, SkMover *mover);

  /* The rest may be left out. */
  /* Whether the travel that the host has reported of a body of its own ends the move. */
  bool (*reached)(SkSim *sim, uint32_t body, SkMover *mover);
  void (*release)(SkSim *sim, SkMover *mover); /* lets go of what its mover points at, which may be null */
  /* Describes that. When reading, it takes hold of it only after the last thing that could be refused. */
  void (*code)(SkCodec *codec, SkSim *sim, SkMover *mover);
  void (*hasten)(SkMover *mover, double ratio); /* whatever depends on time, besides the mover's `speed` */
  /* Without this, it goes to `target`, or by its trip. */
  SkBearings (*bearings)(const SkSim *sim, uint32_t body);
  /* Without these two, it is described and drawn as a line to `target`. */
  void (*describe)(const SkSim *sim, uint32_t body, SkBuffer *text);
  void (*path)(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user);
  /* Takes its own part of a memo. Only the kinds that format 1 knew have any. */
  void (*carry_on)(SkSim *sim, uint32_t body, const SkMoveMemo *memo);
  SkMoveKind round_walls; /* what sk_move_round_walls() makes of it */
  SkMoveKind on_foot;     /* and sk_move_on_foot() */
  bool pursues;           /* it has a `quarry` */
  bool has_trip;
  bool ignores_pauses; /* and faults */
} SkMoveClass;

#define SK_MOVE_DECLARATION(kind, class) extern const SkMoveClass class;
SK_MOVE_KINDS(SK_MOVE_DECLARATION)

extern const SkMoveClass *const sk_move_classes[SK_MOVE_KIND_COUNT];
const SkMoveClass *sk_move_class(const SkSim *sim, uint32_t body);
static inline SkMover *sk_mover(const SkSim *sim, uint32_t body) { return &sim->movers.items[body]; }

SkBearings sk_move_bearings(const SkSim *sim, uint32_t index);

SkMover *sk_move_begin(SkSim *sim, const SkActor *actor, SkMoveKind kind, double speed, void *waiter);
SkMoveOptions sk_mover_options(const SkMover *mover);
void sk_mover_hasten(SkMover *mover, const SkMoveClass *class, double ratio);
/* All of a mover but its kind, which the caller sets afterwards. */
void sk_mover_code(SkCodec *codec, SkSim *sim, SkMover *mover, SkMoveKind kind);
/* Stops it, and lists its waiter in `finishes`. Gives no velocity. */
SkVec sk_move_end(SkSim *sim, uint32_t body, SkOutcome outcome);

static inline void sk_move_review_later(SkSim *sim, uint32_t body) { SK_PUSH(sim->memory, sim->closing, body); }
/* Starts afresh the count by which it would be found blocked. */
static inline void sk_move_excuse(SkMover *mover) { mover->headway = mover->ticks = 0; }

/* Whether a knock-back is enough to hold it up. Such a tick says nothing of whether its way is open. */
static inline bool sk_move_is_knocked_back(const SkSim *sim, const SkBody *body) {
  if (body->flags & SK_BODY_SIMPLE) return false;
  SkVec kick = sk_body_extra(&sim->physics, (uint32_t)(body - sim->physics.bodies.items))->kick;
  return sk_dot(kick, body->command) < (SK_LEAST_HEADWAY - 1) * sk_dot(body->command, body->command);
}

/* Faces along `way`, whose length is `distance`, and gives the velocity that goes at most `most` pixels in a tick. */
static inline SkVec sk_move_head(const SkSim *sim, SkBody *body, const SkMover *mover, SkVec way, double distance,
                                 double most) {
  SkVec heading = distance > SK_EXACT ? sk_vec(way.x / distance, way.y / distance) : sk_vec(0, 0);
  if (distance > SK_EXACT) sk_body_turn(body, heading);
  return sk_scale(heading, sk_min(mover->speed, most * sim->clock.rate));
}

/* How far the step left the body from `target`. One that is off by rounding alone is put there. */
static inline double sk_move_land(SkSim *sim, uint32_t body, const SkMover *mover) {
  SkVec *position = &sk_body(&sim->physics, body)->position;
  double miss = sk_distance(*position, mover->target);
  if (miss > SK_EXACT) return miss;
  *position = mover->target;
  return 0;
}

/* ---- For bodies that the host moves ---- */

void sk_moves_hear_host(SkSim *sim);
/* Whether its reported travel came about `within` of a point, and is getting no nearer. */
bool sk_host_took_it_to(const SkSim *sim, uint32_t index, SkVec point, double within);
bool sk_host_made_it_touch(const SkSim *sim, uint32_t index, SkMember quarry);

/* ---- What the moves that go round walls take from the plain ones ---- */

SkVec sk_to_steer(SkSim *sim, uint32_t index, SkMover *mover);
bool sk_to_review(SkSim *sim, uint32_t body, SkMover *mover);
bool sk_to_reached(SkSim *sim, uint32_t body, SkMover *mover);
bool sk_pursue_reached(SkSim *sim, uint32_t body, SkMover *mover);
SkVec sk_pursue_steer(SkSim *sim, uint32_t index, SkMover *mover);
bool sk_pursue_review(SkSim *sim, uint32_t body, SkMover *mover);
SkVec sk_walk_route(SkSim *sim, uint32_t index, SkMover *mover);
void sk_pursue_describe(const SkSim *sim, uint32_t body, SkBuffer *text);

#endif
