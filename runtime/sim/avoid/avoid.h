/* How moves get past other bodies. It comes between the velocities that they want and those that they get.
 *
 * A few times a second a body looks ahead, and chooses how far to swerve (look.c). In every tick, those that are
 * close settle who waits for whom (manners.c), and share out the room between the rest (press.c). One that does not get
 * on asks those who stand to make room, then plans round them (detour.c), and at last gives up. */
#ifndef SK_SIM_AVOID_H
#define SK_SIM_AVOID_H

#include "base/codec.h"
#include "sim/actors.h"

enum { SK_MOST_NEAR = 8, SK_MOST_AVOIDED = SK_MOST_NEAR + 1 };

typedef struct SkAvoider SkAvoider;
typedef struct SkParty SkParty;

typedef struct SkAvoidance {
  SK_ARRAY(SkAvoider) slots; /* by body; none until some move avoids */
  SK_ARRAY(uint32_t) due;    /* those that have wanted a velocity in this tick */
  SK_ARRAY(SkParty) parties; /* those whose velocities may change in it */
} SkAvoidance;

/* For a move that has just begun. False with no memory. */
bool sk_avoid_begin(SkSim *sim, uint32_t body);
/* Corrects the commands of those in `due`, and lists in `stuck` any that give up. */
void sk_avoid_steer(SkSim *sim);

/* These are for a body whose move avoids. */

/* Whether other bodies changed its velocity in the last tick. */
bool sk_avoid_is_hindered(const SkSim *sim, uint32_t body);
/* Gives the number of those bodies, and their ids. */
size_t sk_avoid_whom(const SkSim *sim, uint32_t body, uint32_t ids[SK_MOST_AVOIDED]);
void sk_avoid_code(SkCodec *codec, SkSim *sim, uint32_t body);

void sk_avoid_free(SkSim *sim);

#ifdef SKULK_CHECKS
void sk_avoid_validate(const SkSim *sim, uint32_t body);
#endif

#endif
