/* Native movement: what a body does while its script sleeps. class.h says what a kind of move is. */
#ifndef SK_SIM_MOVES_H
#define SK_SIM_MOVES_H

#include "base/codec.h"
#include "sim/actors.h"
#include "sim/avoid/avoid.h"
#include "sim/moves/steer.h"
#include "sim/route.h"

typedef enum SkOutcome { SK_ARRIVED, SK_BLOCKED, SK_GONE, SK_NO_PATH, SK_REPLACED, SK_LEDGE, SK_WALL } SkOutcome;

/* Each body has one, in the slot of the same number. Only sim/moves/ sees inside it. */
typedef struct SkMover SkMover;

typedef struct SkFinish {
  void *waiter;
  SkOutcome outcome;
} SkFinish;

/* How far a move had come in a save of format 1, so that one begun again with the same arguments can go on. */
typedef struct SkMoveMemo {
  double headway;
  uint16_t ticks;
  bool steers;        /* whether the rest is filled in */
  SkVec velocity;     /* a steering's, or a trip's heading */
  int64_t ticks_left; /* of a steering, or until a trip that goes straight looks again */
  double least_left, seconds_stalled;
} SkMoveMemo;

/* What a script may ask of any move, beyond its goal and its speed. */
typedef struct SkMoveOptions {
  bool avoid;   /* it steers round other bodies */
  bool nearest; /* with no way to its goal, it goes as near as it can */
  bool keeps_facing;
  bool falls;    /* a walker goes off ledges */
  double within; /* it has arrived this near its goal; or 0 */
} SkMoveOptions;

typedef void SkPathVisit(void *user, SkVec point);

/* Ends a body's native movement, and gives its waiter or null. The body comes to rest. */
void *sk_move_stop(SkSim *sim, uint32_t body);

/* ---- Beginning one. Each needs the last stopped first. Those that give false have nothing to do: it is there. ---- */

bool sk_move_to(SkSim *sim, SkActor *actor, SkVec target, double speed, void *waiter);
bool sk_move_pursue(SkSim *sim, SkActor *actor, const SkActor *quarry, double speed, void *waiter);
/* Makes the move to a point, or the pursuit, that has just begun find its way round walls. */
void sk_move_round_walls(SkSim *sim, const SkActor *actor);
/* `from` is a distance along the route, or less than 0 to go on from the actor's progress. */
bool sk_move_follow(SkSim *sim, SkActor *actor, SkRoute *route, double speed, double from, void *waiter);
/* It keeps a copy of `steering`. False with no memory. */
bool sk_move_steer(SkSim *sim, SkActor *actor, const SkSteering *steering, void *waiter);
/* For the move that has just begun. */
void sk_move_set_options(SkSim *sim, const SkActor *actor, SkMoveOptions options);
/* To a point in one tick, for the host. */
void sk_move_carry(SkSim *sim, SkActor *actor, SkVec target);

/* ---- Setting one aside ---- */

typedef struct SkParkedMove SkParkedMove;

/* Takes its move, or its commanded velocity, and leaves it at rest. Null if it had neither. */
SkParkedMove *sk_move_park(SkSim *sim, SkActor *actor);
/* Takes it up again from where the body now is, and frees it. A move with no waiter is dropped. */
void sk_move_unpark(SkSim *sim, SkActor *actor, SkParkedMove *parked, void *waiter);
void sk_parked_move_free(SkSim *sim, SkParkedMove *parked);
/* Whether it is a move, and not a velocity or null. */
bool sk_parked_move_has_waiter(const SkParkedMove *parked);
/* It may be null. It goes after every body. */
void sk_parked_move_code(SkCodec *codec, SkSim *sim, SkParkedMove **owner);

/* ---- Asking about one ---- */

/* What a body's movement is for, in words that follow "waiting for". */
void sk_move_describe(const SkSim *sim, uint32_t body, SkBuffer *text);
/* Visits the points that it means to pass, in order. */
void sk_move_path(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user);
/* The id of the actor that it pursues, or 0. */
uint32_t sk_move_quarry(const SkSim *sim, uint32_t body);
/* Gives the number of actors that it is swerving round, waiting for or giving way to, and their ids. */
size_t sk_move_avoided(const SkSim *sim, uint32_t body, uint32_t ids[SK_MOST_AVOIDED]);

/* ---- In a save ---- */

/* It goes after every body. What is read has no waiter. */
void sk_move_code(SkCodec *codec, SkSim *sim, uint32_t body);
/* Does nothing if the body has no move, or the host's carry. */
void sk_move_set_waiter(SkSim *sim, uint32_t body, void *waiter);

/* Format 1 has only the host's carry. A script begins its move again, and carries it on from a memo. */
void sk_move_read_format1(SkCodec *codec, SkSim *sim, SkActor *actor);
/* Makes the move that has just begun go on from a memo. */
void sk_move_carry_on(SkSim *sim, uint32_t body, const SkMoveMemo *memo);
/* The two halves of a memo: what every move has, and what only one that steers has. */
void sk_move_memo_code_patience(SkCodec *codec, SkMoveMemo *memo);
void sk_move_memo_code_course(SkCodec *codec, SkMoveMemo *memo);

/* ---- All of them ---- */

/* Before the step, sets each mover's velocity. After it, lists in `finishes` those that ended. */
void sk_moves_steer(SkSim *sim);
void sk_moves_review(SkSim *sim);
/* Makes sure that the next body to be added has an idle mover. False with no memory. */
bool sk_moves_make_room(SkSim *sim);
/* Every move must have been stopped. */
void sk_moves_free(SkSim *sim);

#ifdef SKULK_CHECKS
void sk_moves_validate(const SkSim *sim);
#endif

#endif
