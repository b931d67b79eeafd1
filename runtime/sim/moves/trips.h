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

/* What a trip knows of the way that it is on. */
typedef enum SkWayState {
  SK_WAY_GOOD,
  SK_WAY_DOUBTED, /* a wall has gone, and there may be a shorter */
  SK_WAY_PLUGGED, /* it is to be kept only if there is no other */
  SK_WAY_CUT
} SkWayState;

/* Whether physics need look for walls along a leg. */
typedef enum SkLegKind {
  SK_LEG_SIGHTED, /* it may brush them */
  SK_LEG_CLEAR,
  SK_LEG_ESCAPE /* out of one, which would hold the body fast */
} SkLegKind;

/* The bodies that have stayed in one body's way. It outlasts a move, so that one who tries again does not go back. */
typedef struct SkJam {
  uint32_t id;    /* of that body */
  bool fruitless; /* no way leads round them */
  int64_t tried;  /* the tick of the last search for one */
  int64_t until[SK_MAX_PLUGS];
  SkPlugs plugs;
} SkJam;

/* Kept beside the movers, in the slot of the same number, so that plain moves do not carry it. */
typedef struct SkTrip {
  /* What every tick reads. */
  SkVec waypoint;
  SkVec heading;    /* to there, from where it was last known to be in sight */
  double leg;       /* and the distance */
  uint8_t state;    /* SkTripState */
  uint8_t way;      /* SkWayState */
  uint8_t leg_kind; /* SkLegKind */
  bool asked_again;
  uint16_t ticks_to_look;
  uint8_t turns;    /* how often it has turned back for a shorter way */
  bool urgent;      /* its last search was lost, so the next takes what it needs */
  uint64_t checked; /* the walls' revision up to which the way is known not to be cut */
  SkRig *rig;       /* that the guide was chosen for, or null */

  SkGuide *guide;       /* or null */
  uint32_t post;        /* the waypoint's; or the next, for one who is getting out of a wall */
  uint32_t post_beyond; /* SK_NONE if the waypoint is the last */
  uint32_t lead;        /* where it last was in a flow field, or SK_NONE */
  uint32_t ticket;      /* its place in the queue, or 0 */
  double beyond;        /* the length of the way from the waypoint on */
  double remaining;     /* the length of all of it, when it last looked */
  SkVec goal;           /* unless it has a quarry */
  uint64_t weighed;     /* the revision up to which it has looked for walls that have gone */

  SkGuide *sought;   /* one that has yet to spread this far, or null */
  uint64_t revision; /* of the oldest walls that a new guide may go by */
  int64_t turned;    /* the tick of its last turn */
  SkJam *jam;        /* or null */
} SkTrip;

typedef struct SkTicket {
  uint32_t number, body;
} SkTicket;

typedef struct SkTrips {
  SkAtlas atlas;
  SK_ARRAY(SkTrip) slots;
  SK_ARRAY(SkTicket) queue; /* searches that did not fit in their tick, oldest first */
  uint32_t last_ticket;
  size_t jams;
} SkTrips;

/* Makes room for a body's trip to `goal`, which a pursuit ignores. False with no memory. */
bool sk_trip_begin(SkSim *sim, uint32_t body, SkVec goal);
void sk_trip_end(SkSim *sim, uint32_t body);
/* Call when a body's tags have changed, since other walls may stop it now. It need not be on a trip. */
void sk_trip_choose_again(SkSim *sim, uint32_t body);
/* Goes on with the searches in the queue. Call it once a tick, before steering. */
void sk_trips_search(SkSim *sim);
/* Gives the velocity that it wants, or ends a move that has no path. False if a plain move can do this tick's work. */
bool sk_trip_steer(SkSim *sim, uint32_t index, SkVec *wanted);
/* The same, but one that has no path is left in SK_TRIP_NO_PATH, and gives false. */
bool sk_trip_try_to_steer(SkSim *sim, uint32_t index, SkVec *wanted);
/* Tells a trip of up to SK_MAX_PLUGS bodies that stay in its way. It takes a way round them if there is one, perhaps
 * some ticks later, and otherwise keeps its own. It forgets them after a while. Call it before sk_trip_steer(). */
void sk_trip_plan_round(SkSim *sim, uint32_t body, const SkPlug *plugs, size_t count);
void sk_trip_path(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user);
void sk_trip_carry_on(SkSim *sim, uint32_t body, const SkMoveMemo *memo);
/* All that navigation holds. */
size_t sk_trips_bytes(const SkSim *sim);
void sk_trips_free(SkSim *sim);

/* ---- In a save ---- */

/* When reading, this begins the trip, as one that has yet to plan. */
void sk_trip_code_goal(SkCodec *codec, SkSim *sim, uint32_t body);
/* How far every trip has come, the queue and the atlas. It goes after the moves. A reader passes over it, and leaves
 * the trips to plan again, unless it has the `same_walls` and would cut them in the same way. */
void sk_trips_code(SkCodec *codec, SkSim *sim, bool same_walls);

#ifdef SKULK_CHECKS
void sk_trips_validate(const SkSim *sim);
#endif

#endif
