/* Movement by urges that are weighed afresh in each tick. */
#ifndef SK_SIM_STEER_H
#define SK_SIM_STEER_H

#include "physics/physics.h"

typedef enum SkAim { SK_AIM_ARRIVE, SK_AIM_INTERCEPT, SK_AIM_FLEE, SK_AIM_EVADE, SK_AIM_ORBIT, SK_AIM_NONE } SkAim;

#define SK_LEAST_STEERING_LIMIT 1e-3
#define SK_MAX_TURN_RATE 1e4
#define SK_MAX_STEERING_LOOK 1e4
#define SK_MAX_STEERING_WEIGHT 100

/* A limit that is not wanted is infinite, and any other number that is not wanted is 0. */
typedef struct SkSteering {
  SkAim aim;
  SkMember quarry; /* its id is 0 where the aim is at `point` */
  SkVec point;
  double distance; /* at which it has arrived or is safe; an orbit's radius */
  bool clockwise;
  double speed, acceleration, turn_rate;
  double wander;          /* the fastest that it turns by chance */
  double wall_look;       /* how far ahead it looks for walls */
  double separate, flock; /* how near a neighbour must be to count */
  double separate_weight, align_weight, cohere_weight;
  SkName with; /* the neighbours' tag, or 0 for its own type */
  int64_t ticks_left;

  /* Kept as it goes. */
  SkVec velocity;
  double least_left;      /* the nearest that it has been to ending */
  double seconds_stalled; /* since then */
} SkSteering;

#endif
