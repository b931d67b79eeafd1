/* What the files of trips share. trips.c follows a way, trips_plan.c chooses one, and trips_jam.c remembers bodies. */
#ifndef SK_SIM_TRIPS_INTERNAL_H
#define SK_SIM_TRIPS_INTERNAL_H

#include "sim/moves/class.h"

enum { SK_MOST_TURNS = 3 };

static inline SkTrip *sk_trip(const SkSim *sim, uint32_t body) { return &sim->trips.slots.items[body]; }

static inline bool sk_trip_suits(const SkTrip *trip, const SkBody *body) {
  return trip->rig == body->rig || (trip->rig && sk_rig_equal(trip->rig, body->rig));
}

/* Whether its way ends as near as it can to a goal that it cannot reach. */
static inline bool sk_trip_falls_short(const SkTrip *trip) { return trip->post >= trip->guide->field.first_short; }

/* The bodies that it is to go round, or null. */
static inline const SkPlugs *sk_trip_plugs(const SkTrip *trip) {
  return trip->jam && !trip->jam->fruitless ? &trip->jam->plugs : NULL;
}

/* False with no memory. */
bool sk_trips_make_slot(SkSim *sim, uint32_t body);
/* Finds the body on its guide, and its next waypoint. False if the guide does not reach there. */
bool sk_trip_aim(SkSim *sim, uint32_t index, SkTrip *trip);
/* Sets it on a guide that has just been found from where it stands, or stood. */
void sk_trip_set_out(SkSim *sim, uint32_t index, SkTrip *trip, uint32_t post);
/* Decides whether its way is still right, and asks for another if not. `guided` is whether it is on one. */
void sk_trip_review(SkSim *sim, uint32_t index, SkTrip *trip, bool guided);
void sk_trip_drop_search(SkSim *sim, SkTrip *trip);

/* Null with no memory. */
SkJam *sk_trip_make_jam(SkSim *sim, uint32_t body);
void sk_trip_drop_jam(SkSim *sim, SkTrip *trip);
/* Keeps the plugs in mind for as long as it takes to walk a way round them. */
void sk_jam_outlast(const SkSim *sim, SkJam *jam, double seconds);
void sk_trips_forget_plugs(SkSim *sim);

#endif
