/* Actors, time, events, movement and the level's landmarks. Nothing here knows Lua. */
#ifndef SK_SIM_SIM_H
#define SK_SIM_SIM_H

#include "base/value.h"
#include "sim/actors.h"
#include "sim/avoid/avoid.h"
#include "sim/bullets/bullets.h"
#include "sim/clock.h"
#include "sim/events.h"
#include "sim/landmarks.h"
#include "sim/moves/ground.h"
#include "sim/moves/moves.h"
#include "sim/moves/trips.h"
#include "sim/save/baseline.h"

/* Events for the host. They outlast the sim, so their text is in `arena` or from sk_name_lasting_text(). */
typedef struct SkOutbox {
  SK_ARRAY(skulk_event) events;
  SkArena arena;
} SkOutbox;

struct SkSim {
  SkMemory *memory;
  SkNames *names;
  const skulk_options *options; /* with every default filled in */
  SkOutbox *outbox;
  SkPhysics physics;
  SkName bump, joint_broke, land, fall;

  uint32_t last_id;
  size_t living;
  SkMap by_id; /* the living, and the dead that an event may still name */
  SkMap by_name;
  SkMap family_sizes;
  SK_ARRAY(SkActor *) departed;

  SkQueue queued, delivering;
  SkKeyedList delivery_order;
  size_t delivered;
  uint32_t queue_number;
  size_t scripted_events; /* of those queued, how many were sent and not sensed */
  SkActor *loudest;       /* who has queued the most of them */

  SK_ARRAY(SkMover) movers;
  SkBits moving;
  SK_ARRAY(uint32_t) closing;
  SK_ARRAY(uint32_t) nearing; /* those that the step may bring `within` reach */
  SK_ARRAY(uint32_t) stuck;
  bool step_is_coming;         /* true from the start of a tick until its movement */
  SK_ARRAY(SkFinish) finishes; /* filled by sk_moves_review() */
  SkTrips trips;
  struct SkTreks *treks; /* or null */
  SkAvoidance avoidance;

  SkMarkers markers;
  uint32_t last_marker;
  uint64_t markers_digest; /* 0 until a hash has asked for it */
  SK_ARRAY(SkNamedRoute) routes;
  SkMap route_places;    /* in `routes`, by name */
  size_t landmark_bytes; /* held by markers and named routes */
  SkCells cells;
  SkLevelBaseline baseline;
  SkBullets bullets;

  SkClock clock;
};

/* False with no memory; it can be freed either way. The living actors' memory must outlast the freeing. */
bool sk_sim_init(SkSim *sim, SkMemory *memory, SkNames *names, const skulk_options *options, SkOutbox *outbox);
void sk_sim_free(SkSim *sim);
/* Marks the passing names that are in use. */
void sk_sim_mark_names(SkSim *sim);

static inline SkActor *sk_actor_of_body(const SkSim *sim, uint32_t body) {
  return sk_body_extra(&sim->physics, body)->owner;
}
/* Living, or recently dead; otherwise null. */
static inline SkActor *sk_actor_by_id(const SkSim *sim, uint64_t id) { return sk_map_pointer(&sim->by_id, id); }

/* The event `ahead` places after the next, or null. */
static inline const SkEvent *sk_events_peek(const SkSim *sim, size_t ahead) {
  size_t at = sim->delivered + ahead;
  return at < sim->delivery_order.count ? &sim->delivering.events.items[sim->delivery_order.items[at].number] : NULL;
}

/* Whether one of the stays that are being delivered comes before the next event. */
static inline bool sk_stay_is_next(const SkSim *sim, const SkNotice *stay) {
  if (sim->delivered == sim->delivery_order.count) return true;
  SkKeyed next = sim->delivery_order.items[sim->delivered];
  return stay->id < next.key || (stay->id == next.key && next.number >= sim->delivering.before_stays);
}

/* ---- Events for the host ---- */

/* Appends one, about `actor` if that is not null, and gives it to be filled in; null with no memory. */
skulk_event *sk_outbox_add(SkSim *sim, skulk_event_kind kind, const SkActor *actor);
void sk_outbox_clear(SkOutbox *outbox);
/* If `spent` has much more room for events, exchanges theirs, so that a horde's are not held twice. That empties it. */
void sk_outbox_take_room(SkOutbox *outbox, SkOutbox *spent);
void sk_outbox_free(SkOutbox *outbox);

#ifdef SKULK_CHECKS
/* Asserts that all of it is consistent, at the end of a tick. It does nothing after a refusal of memory. */
void sk_sim_validate(const SkSim *sim);
#endif

/* The tick whose movement comes next. */
static inline int64_t sk_sim_next_step(const SkSim *sim) { return sim->clock.tick + !sim->step_is_coming; }

#endif
