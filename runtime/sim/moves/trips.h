/* The way round walls, for the moves that find one. */
#ifndef SK_SIM_TRIPS_H
#define SK_SIM_TRIPS_H

#include "nav/atlas.h"
#include "sim/moves/moves.h"

typedef enum SkTripState {
  SK_TRIP_WAITING,  /* for a search */
  SK_TRIP_ROUNDING, /* making for `waypoint` */
  SK_TRIP_STRAIGHT, /* the rest is a plain move */
  SK_TRIP_NO_PATH
} SkTripState;

/* Kept beside the movers, in the slot of the same number, so that plain moves do not carry it. */
typedef struct SkTrip {
  /* What every tick reads. */
  SkVec waypoint;
  SkVec heading; /* to there, from where it was last known to be in sight */
  double leg;    /* and the distance */
  SkTripState state;
  uint32_t ticks_to_look;
  SkGuide *guide; /* or null */
  SkRig *rig;     /* that the guide was chosen for, or null */

  uint32_t lead_beyond, post_beyond; /* from the waypoint on; SK_NONE if that is the goal */
  uint32_t lead;                     /* where it last was */
  uint32_t ticket;                   /* its place in the queue, or 0 */
  double beyond;                     /* the length of the way from the waypoint on */
  double remaining;                  /* the length of all of it, when it last looked */
  SkVec goal;                        /* unless it has a quarry */
  SkGuide *sought;                   /* one that has yet to spread this far, or null */
  uint64_t revision;                 /* of the walls when it asked */
  bool asked_again;
} SkTrip;

typedef struct SkTicket {
  uint32_t number, body;
} SkTicket;

typedef struct SkTrips {
  SkAtlas atlas;
  SK_ARRAY(SkTrip) slots;
  SK_ARRAY(SkTicket) queue; /* searches that did not fit in their tick, oldest first */
  uint32_t last_ticket;
} SkTrips;

/* Makes room for a body's trip to `goal`, which a pursuit ignores. False with no memory. */
bool sk_trip_begin(SkSim *sim, uint32_t body, SkVec goal);
void sk_trip_end(SkSim *sim, uint32_t body);
/* Goes on with the searches in the queue. Call it once a tick, before steering. */
void sk_trips_search(SkSim *sim);
/* Gives the velocity that it wants, or ends a move that has no path. False if a plain move can do this tick's work. */
bool sk_trip_steer(SkSim *sim, uint32_t index, SkVec *wanted);
/* Tells a trip of up to SK_MAX_PLUGS bodies that stay in its way. It takes a way round them if there is one, perhaps
 * some ticks later, and otherwise keeps its own. It forgets them after a while. Call it before sk_trip_steer(). */
void sk_trip_plan_round(SkSim *sim, uint32_t body, const SkPlug *plugs, size_t count);
void sk_trip_path(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user);
void sk_trip_carry_on(SkSim *sim, uint32_t body, const SkMoveMemo *memo);
void sk_trips_free(SkSim *sim);

/* ---- In a save ---- */

/* When reading, this begins the trip, as one that has yet to plan. */
void sk_trip_code_goal(SkCodec *codec, SkSim *sim, uint32_t body);
/* How far every trip has come, the queue and the atlas. It goes after the moves. A reader passes over it, and leaves
 * the trips to plan again, unless it has the `same_walls` and would cut them in the same way. */
void sk_trips_code(SkCodec *codec, SkSim *sim, const SkMap *walls_by_serial, bool same_walls);

#ifdef SKULK_CHECKS
void sk_trips_validate(const SkSim *sim);
#endif

#endif
