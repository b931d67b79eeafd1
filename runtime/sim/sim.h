/* Actors, time, events, movement and the level's landmarks. Nothing here knows Lua. */
#ifndef SK_SIM_SIM_H
#define SK_SIM_SIM_H

#include "base/random.h"
#include "base/value.h"
#include "physics/physics.h"
#include "sim/clock.h"
#include "sim/moves/steering.h"
#include "sim/moves/trips.h"
#include "sim/route.h"

enum { SK_MAX_SHOWN = 32, SK_REMEMBERED = 4, SK_MAX_CELLS = 1 << 24, SK_MAX_WALLS = 1 << 20, SK_MAX_MARKERS = 1 << 18 };

/* Where a target was when a sensor lost it. */
typedef struct SkLost {
  uint32_t id;
  SkVec at;
} SkLost;

/* The layer above owns an actor's memory, and keeps it valid until sk_sim_release_departed() hands it back. */
typedef struct SkActor {
  uint32_t id;
  uint32_t body; /* SK_NONE once dead */
  SkName type, state;
  int64_t paused_until;
  bool faulted;
  uint32_t family; /* the id of its ancestor that the scene or the host spawned, which may be its own */
  SkRandom random;
  SkVec home;
  const char *name;                                  /* owned with the actor; or null */
  struct SkActor *next_namesake, *previous_namesake; /* a ring, in order of id */
  skulk_shown *shown;                                /* SK_MAX_SHOWN at most, sorted by name */
  uint32_t shown_count;
  uint32_t sent; /* events queued, while `sent_in` is the queue's number */
  uint32_t sent_in;
  uint64_t route; /* the hash of the last one followed */
  double progress;
  SkLost *lost; /* SK_REMEMBERED, the latest first; or null */
  /* A dead actor's last values. */
  SkVec last_position, last_velocity;
  double last_facing;
  const SkTags *last_tags;
  int64_t held_until; /* 0 once it has been handed back */
} SkActor;

typedef enum SkEventKind {
  SK_EVENT_DATA,   /* its argument is packed in the queue's bytes */
  SK_EVENT_TIMER,  /* none */
  SK_EVENT_SENSOR, /* an enter or an exit: the actor `other` */
  SK_EVENT_STAY,   /* the actor `other` */
  SK_EVENT_BUMP,   /* `other`, if it is not 0, and `normal` */
} SkEventKind;

typedef struct SkEvent {
  SkActor *target;
  SkName name;
  SkEventKind kind;
  uint32_t other; /* an id; for data, the sender's, or 0 */
  uint32_t target_id;
  union {
    struct {
      size_t offset, size;
    };
    SkVec normal;
  };
} SkEvent;

typedef struct SkQueue {
  SK_ARRAY(SkEvent) events;
  SkBuffer bytes;
} SkQueue;

/* Events for the host, and what they point at. */
typedef struct SkOutbox {
  SK_ARRAY(skulk_event) events;
  SkArena arena;
} SkOutbox;

typedef enum SkMoveKind {
  SK_MOVE_NONE,
  SK_MOVE_TO,
  SK_MOVE_PURSUE,
  SK_MOVE_FOLLOW,
  SK_MOVE_CARRY,
  SK_MOVE_STEER,
  SK_MOVE_NAVIGATE,
  SK_MOVE_HUNT /* a pursuit that navigates */
} SkMoveKind;
typedef enum SkOutcome { SK_ARRIVED, SK_BLOCKED, SK_GONE, SK_NO_PATH, SK_REPLACED } SkOutcome;

/* A native movement. Each body has one, in the slot of the same number. */
typedef struct SkMover {
  SkVec target; /* for a route, where this tick's travel should end */
  double speed;
  double headway; /* the sum of its speeds in the wanted direction, over `ticks` */
  uint16_t kind;  /* SkMoveKind */
  uint16_t ticks;
  union {
    SkMember quarry;
    SkRoute *route;
    SkSteering *steering;
  };
  double planned; /* for a route, the progress at `target` */
  void *waiter;   /* to be told the outcome; or null */
} SkMover;

typedef struct SkFinish {
  void *waiter;
  SkOutcome outcome;
} SkFinish;

typedef struct SkMarker {
  uint32_t serial;
  SkName tag;
  SkVec at;
  uint8_t *fields; /* a packed table or nil */
  size_t size;
} SkMarker;

typedef struct SkNamedRoute {
  SkName name;
  SkRoute *route;
} SkNamedRoute;

/* The world's grid. Each cell is a Unicode code point, and '#' is a wall. */
typedef struct SkCells {
  SkVec origin;
  double size; /* 0 if there is no grid */
  int columns, rows;
  uint32_t *marks;
  uint32_t walls; /* the group of the walls made from it; 0 if they are someone else's business */
} SkCells;

typedef struct SkSim {
  SkMemory *memory;
  SkNames *names;
  const skulk_options *options; /* with every default filled in */
  SkOutbox *outbox;
  SkPhysics physics;
  SkName bump;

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
  SK_ARRAY(uint32_t) stuck;
  bool step_is_coming;         /* true from the start of a tick until its movement */
  SK_ARRAY(SkFinish) finishes; /* filled by sk_moves_review() */
  SkTrips trips;

  SK_ARRAY(SkMarker) markers;
  uint32_t last_marker;
  SK_ARRAY(SkNamedRoute) routes;
  size_t landmark_bytes; /* held by markers and named routes */
  SkCells cells;

  SkClock clock;
} SkSim;

/* False with no memory; it can be freed either way. The living actors' memory must outlast the freeing. */
bool sk_sim_init(SkSim *sim, SkMemory *memory, SkNames *names, const skulk_options *options, SkOutbox *outbox);
void sk_sim_free(SkSim *sim);
/* Marks the passing names that are in use. */
void sk_sim_mark_names(SkSim *sim);

/* ---- Actors ---- */

static inline bool sk_actor_lives(const SkActor *actor) { return actor->body != SK_NONE; }
static inline SkActor *sk_actor_of_body(const SkSim *sim, uint32_t body) {
  return sk_body_extra(&sim->physics, body)->owner;
}
/* Living, or recently dead; otherwise null. */
static inline SkActor *sk_actor_by_id(const SkSim *sim, uint64_t id) { return sk_map_pointer(&sim->by_id, id); }
SkActor *sk_actor_by_name(const SkSim *sim, const char *name);

/* Whether the limits allow another actor, spawned by `parent` (which may be null). */
bool sk_sim_has_room(const SkSim *sim, const SkActor *parent, SkError *error);
/* Brings to life an actor whose `id` (above all living ones), `type`, `name`, `home` and `family` are set. False with
 * no memory. */
bool sk_actor_add(SkSim *sim, SkActor *actor, SkRig *rig, const SkTags *tags);
/* Takes it out of the world at once. */
void sk_actor_remove(SkSim *sim, SkActor *actor);
/* Keeps a dead actor findable by id for as long as an event queued now could name it. */
void sk_actor_hold(SkSim *sim, SkActor *actor);
void sk_sim_release_departed(SkSim *sim, void (*release)(void *user, SkActor *actor), void *user);

SkVec sk_actor_position(const SkSim *sim, const SkActor *actor);
SkVec sk_actor_velocity(const SkSim *sim, const SkActor *actor);
double sk_actor_facing(const SkSim *sim, const SkActor *actor);
const SkTags *sk_actor_tags(const SkSim *sim, const SkActor *actor);
/* False if it shows too many already. */
bool sk_actor_show(SkSim *sim, SkActor *actor, SkName name, double value);
/* Where its sensors last had `other`. */
bool sk_actor_last_known(const SkSim *sim, const SkActor *actor, uint32_t other, SkVec *at);
void sk_actor_pose(const SkSim *sim, const SkActor *actor, skulk_pose *pose);
uint64_t sk_actor_hash(const SkSim *sim, const SkActor *actor, uint64_t hash);

/* ---- Events between actors ---- */

/* Queues an event for `target`, or for everyone if that is null. Its argument is what has been appended to
 * `queued.bytes` since `offset`. If the queue is full it gives false and the actor to blame, whose own events have been
 * dropped; when that is not `sender`, try again. */
bool sk_events_send(SkSim *sim, SkActor *sender, SkActor *target, SkName name, size_t offset, SkActor **culprit);
/* Queues an event with no packed argument. */
void sk_events_queue(SkSim *sim, SkEvent event);
/* Queues what the last step and the sensors found. */
void sk_events_from_physics(SkSim *sim);
/* Takes all that has been queued for delivery in this tick; more may still be added by sk_events_raise(). */
void sk_events_take(SkSim *sim);
void sk_events_raise(SkSim *sim, SkEvent event);
/* Puts them in order: by actor id, then by creation. */
void sk_events_sort(SkSim *sim);
/* The event `ahead` places after the next, or null. */
static inline const SkEvent *sk_events_peek(const SkSim *sim, size_t ahead) {
  size_t at = sim->delivered + ahead;
  return at < sim->delivery_order.count ? &sim->delivering.events.items[sim->delivery_order.items[at].number] : NULL;
}

/* ---- Events for the host ---- */

/* Appends one, about `actor` if that is not null, and gives it to be filled in; null with no memory. */
skulk_event *sk_outbox_add(SkSim *sim, skulk_event_kind kind, const SkActor *actor);
void sk_outbox_clear(SkOutbox *outbox);
void sk_outbox_free(SkOutbox *outbox);

/* ---- Movement ---- */

/* Ends a body's native movement, and gives its waiter or null. The body comes to rest. */
void *sk_move_stop(SkSim *sim, uint32_t body);
/* Each of these needs the last movement stopped first. Those that give false have nothing to do: it is there already.
 */
bool sk_move_to(SkSim *sim, SkActor *actor, SkVec target, double speed, void *waiter);
bool sk_move_pursue(SkSim *sim, SkActor *actor, const SkActor *quarry, double speed, void *waiter);
/* Makes the move to a point, or the pursuit, that has just begun find its way round walls. */
void sk_move_round_walls(SkSim *sim, const SkActor *actor);
/* `from` is a distance along the route, or less than 0 to go on from the actor's progress. */
bool sk_move_follow(SkSim *sim, SkActor *actor, SkRoute *route, double speed, double from, void *waiter);
/* It keeps a copy of `steering`. False with no memory. */
bool sk_move_steer(SkSim *sim, SkActor *actor, const SkSteering *steering, void *waiter);
/* To a point in one tick, for the host. */
void sk_move_carry(SkSim *sim, SkActor *actor, SkVec target);
/* What a body's movement is for, in words that follow "waiting for". */
void sk_move_describe(const SkSim *sim, uint32_t body, SkBuffer *text);
/* Before the step, sets each mover's velocity. After it, lists in `finishes` those that ended. */
void sk_moves_steer(SkSim *sim);
void sk_moves_review(SkSim *sim);

/* ---- Landmarks ---- */

/* Gives its serial, or 0 with no memory. */
uint32_t sk_marker_add(SkSim *sim, SkName tag, SkVec at, const uint8_t *fields, size_t size);
bool sk_marker_remove(SkSim *sim, uint32_t serial);
/* Takes over the caller's reference. */
void sk_route_name(SkSim *sim, SkName name, SkRoute *route);
SkRoute *sk_route_named(const SkSim *sim, SkName name);

/* Makes the grid from rows of UTF-8; short rows are filled with spaces. The walls of an older grid at the same origin
 * go. With `build_walls` false the caller sees to the walls. */
bool sk_cells_set(SkSim *sim, SkVec origin, double size, const char *const *rows, size_t row_count, bool build_walls,
                  SkError *error);
/* Fills `marks`, unless it is null, with a row's characters, and gives their count. A line's end is not one. */
size_t sk_cells_decode(const char *row, uint32_t *marks);
/* Null outside the grid. Columns and rows count from 0. */
uint32_t *sk_cell(const SkCells *cells, int64_t column, int64_t row);
/* Call after changing which cells are '#'. */
void sk_cells_rebuild_walls(SkSim *sim);
void sk_landmarks_free(SkSim *sim);

#endif
