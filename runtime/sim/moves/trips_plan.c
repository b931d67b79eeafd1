/* When a trip asks for a way, how it waits for one, and whether it takes what it gets. */
#include "nav/changes.h"
#include "sim/moves/trips_internal.h"

/* A field to where the quarry was will do while the quarry has gone less than this fraction of the way to it. */
#define STALE_DRIFT 0.08
#define NEARLY_STRAIGHT 1.05
#define CALM_SECONDS 10 /* after which a pursuit's turns are forgotten */
/* The queue leaves this much of a tick's work, so that a short search need not wait behind a long one. */
enum { RESERVED_WORK = SK_SEARCH_WORK_PER_TICK / 4 };

static void drop_guide(SkSim *sim, SkGuide **guide) {
  sk_guide_release(&sim->trips.atlas, *guide);
  *guide = NULL;
}

void sk_trip_drop_search(SkSim *sim, SkTrip *trip) {
  drop_guide(sim, &trip->sought);
  trip->ticket = 0;
  trip->asked_again = trip->urgent = false;
}

static void choose_for(SkSim *sim, SkTrip *trip, SkRig *rig) {
  if (trip->rig == rig) return;
  sk_rig_release(sim->memory, trip->rig);
  trip->rig = rig ? sk_rig_share(rig) : NULL;
}

void sk_trip_choose_again(SkSim *sim, uint32_t body) {
  if (body < sim->trips.slots.count) choose_for(sim, sk_trip(sim, body), NULL);
}

void sk_trip_end(SkSim *sim, uint32_t body) {
  SK_ASSERT(body < sim->trips.slots.count);
  SkTrip *trip = sk_trip(sim, body);
  drop_guide(sim, &trip->guide);
  sk_trip_drop_search(sim, trip);
  choose_for(sim, trip, NULL);
}

static SkGoal goal_of(const SkSim *sim, uint32_t body) {
  if (!sk_move_class(sim, body)->pursues) return (SkGoal){.at = sk_trip(sim, body)->goal};
  SkMember quarry = sk_mover(sim, body)->quarry;
  return (SkGoal){sk_body(&sim->physics, quarry.body)->position, quarry};
}

static double allowed_drift(const SkBody *body, double remaining) { return STALE_DRIFT * remaining + body->half_x / 2; }

/* What is outside a grid counts as wall, for a trip between two of its cells. */
static SkBox bounds_of(const SkCells *cells, SkVec from, SkVec to) {
  SkBox grid = {cells->origin, sk_add(cells->origin, sk_scale(sk_vec(cells->columns, cells->rows), cells->size))};
  bool inside =
      cells->size > 0 && sk_cell_count(cells) && sk_box_distance(grid, from) == 0 && sk_box_distance(grid, to) == 0;
  return inside && sk_in_world(grid.max) ? grid : sk_whole_world();
}

/* ---- Choosing between two ways ---- */

/* The way that a string leads from a body, past any corner that is right beside it. */
static SkVec bearing_of(const SkBody *body, const SkField *field, SkVec first, uint32_t next) {
  for (; next != SK_NONE && sk_distance(first, body->position) < 2 * body->half_x; next = field->posts.items[next].via)
    first = field->posts.items[next].at;
  return sk_sub(first, body->position);
}

/* Each time that it turns back from a way that it could have kept to, the next must save more. So a door that swings,
 * or a quarry that dodges, cannot keep it going to and fro. */
static bool will_switch(SkSim *sim, uint32_t index, SkTrip *trip, SkVec bearing, double length) {
  static const double margins[SK_MOST_TURNS + 1] = {1.02, 1.25, 2, INFINITY};
  const SkBody *body = sk_body(&sim->physics, index);
  if (!trip->guide || trip->state != SK_TRIP_ROUNDING || trip->way >= SK_WAY_PLUGGED || sk_trip_falls_short(trip) ||
      sk_dot(bearing, bearing_of(body, &trip->guide->field, trip->waypoint, trip->post_beyond)) >= 0) {
    return true;
  }
  double drift = sk_guide_drift(&sim->trips.atlas, trip->guide, index);
  if (drift >= trip->remaining) return true;
  bool pursues = sk_move_class(sim, index)->pursues;
  if (pursues && sim->clock.tick - trip->turned > (int64_t)CALM_SECONDS * sim->clock.rate) trip->turns = 0;
  if (trip->remaining + drift <= margins[trip->turns] * length) {
    trip->way = SK_WAY_GOOD;
    return false;
  }
  trip->turned = sim->clock.tick;
  /* A quarry may always come to be far nearer by another way. */
  if (trip->turns < SK_MOST_TURNS - pursues) trip->turns++;
  return true;
}

static void consider(SkSim *sim, uint32_t index, SkTrip *trip, uint32_t post) {
  const SkBody *body = sk_body(&sim->physics, index);
  SkGuide *found = trip->sought;
  const SkPost *first = &found->field.posts.items[post];
  double length = first->distance + sk_distance(first->at, body->position);
  if (!will_switch(sim, index, trip, bearing_of(body, &found->field, first->at, first->via), length)) return;
  if (trip->way == SK_WAY_PLUGGED && trip->jam)
    sk_jam_outlast(sim, trip->jam, length / sk_max(sk_mover(sim, index)->speed, 1));
  drop_guide(sim, &trip->guide);
  trip->guide = found;
  trip->sought = NULL;
  trip->way = SK_WAY_GOOD;
  trip->checked = trip->weighed = found->revision;
  trip->ticks_to_look = 0;
  sk_mover(sim, index)->target = found->goal.at;
  sk_trip_set_out(sim, index, trip, post);
}

/* ---- Searching ---- */

static SkGuide *request_guide(SkSim *sim, uint32_t index, SkTrip *trip, bool alone) {
  const SkBody *body = sk_body(&sim->physics, index);
  SkGoal goal = goal_of(sim, index);
  double remaining = sk_max(trip->remaining, sk_distance(body->position, goal.at));
  if (trip->guide && !sk_trip_suits(trip, body)) trip->way = SK_WAY_CUT;
  choose_for(sim, trip, body->rig);
  return sk_atlas_guide(&sim->trips.atlas,
                        &(SkRequest){.body = index,
                                     .goal = goal,
                                     .bounds = bounds_of(&sim->cells, body->position, goal.at),
                                     .revision = trip->revision,
                                     .drift = allowed_drift(body, remaining) / 2,
                                     .plugs = sk_trip_plugs(trip),
                                     .nearest = sk_mover(sim, index)->options & SK_MOVE_NEAREST && !sk_trip_plugs(trip),
                                     .alone = alone});
}

/* A search has found nothing. False if it is to be made again. */
static bool accept_failure(SkSim *sim, uint32_t index, SkTrip *trip) {
  SkGuide *failed = trip->sought;
  if (!failed->key) {
    if (trip->jam) trip->jam->fruitless = true;
    if (trip->way == SK_WAY_PLUGGED) trip->way = SK_WAY_GOOD;
    trip->ticks_to_look = 0;
    return true;
  }
  /* A door may have opened, or the quarry come out, since. It asks only once more, so that it ends. */
  bool moved = sk_guide_drift(&sim->trips.atlas, failed, index) >
               (sk_guide_flows(failed) ? SK_MAX_SIZE : sk_body(&sim->physics, index)->half_x);
  if (!trip->asked_again && (moved || failed->revision != sim->physics.walls.revision)) {
    trip->revision = sim->physics.walls.revision;
    trip->asked_again = true;
    return false;
  }
  drop_guide(sim, &trip->guide);
  trip->state = SK_TRIP_NO_PATH;
  return true;
}

/* Works on a trip's search. False if it has to go on later. */
static bool search(SkSim *sim, uint32_t index, int64_t reserve, bool eldest) {
  SkAtlas *atlas = &sim->trips.atlas;
  SkTrip *trip = sk_trip(sim, index);
  if (atlas->work <= reserve) return false;
  if (trip->urgent) reserve = -(int64_t)UINT32_MAX;
  if (!trip->sought && (eldest || atlas->bulk < SK_MOST_BULK)) trip->sought = request_guide(sim, index, trip, false);
  if (!trip->sought) return false;
  uint32_t post;
  SkSearchState state = sk_guide_search(atlas, trip->sought, index, reserve, eldest, &post);
  if (state == SK_SEARCH_NO_ROOM && eldest) {
    drop_guide(sim, &trip->sought);
    trip->sought = request_guide(sim, index, trip, true);
  }
  if (state != SK_SEARCH_DONE) return false;
  if (post != SK_NONE) {
    consider(sim, index, trip, post);
  } else if (!accept_failure(sim, index, trip)) {
    drop_guide(sim, &trip->sought);
    return false;
  }
  sk_trip_drop_search(sim, trip);
  return true;
}

static void drop_lost_guides(SkSim *sim) {
  SK_EACH (SkTrip, trip, sim->trips.slots) {
    if (sk_guide_is_lost(&sim->trips.atlas, trip->sought)) {
      drop_guide(sim, &trip->sought);
      trip->urgent = true;
    }
    if (!sk_guide_is_lost(&sim->trips.atlas, trip->guide)) continue;
    drop_guide(sim, &trip->guide);
    trip->state = SK_TRIP_WAITING;
    trip->ticks_to_look = 0;
  }
}

void sk_trips_search(SkSim *sim) {
  SkTrips *trips = &sim->trips;
  if (sk_atlas_is_overrun(&trips->atlas)) drop_lost_guides(sim);
  sk_atlas_begin_tick(&trips->atlas, sim->clock.tick);
  sk_trips_forget_plugs(sim);
  size_t kept = 0;
  SK_EACH (SkTicket, ticket, trips->queue) {
    if (sk_trip(sim, ticket->body)->ticket != ticket->number) continue;
    if (sk_move_class(sim, ticket->body)->pursues &&
        !sk_member_lives(&sim->physics, sk_mover(sim, ticket->body)->quarry)) {
      sk_trip_drop_search(sim, sk_trip(sim, ticket->body));
    } else if (!search(sim, ticket->body, RESERVED_WORK, kept == 0)) {
      trips->queue.items[kept++] = *ticket;
    }
  }
  trips->queue.count = kept;
}

static void ask(SkSim *sim, uint32_t body, SkTrip *trip) {
  SkTrips *trips = &sim->trips;
  if (trip->ticket) {
    /* A flow field may have passed this way for another, and then there is no need to wait for a turn. */
    bool may_share = !trip->sought || sk_guide_flows(trip->sought);
    if (may_share && !trip->urgent && trips->atlas.work > 0) search(sim, body, trips->atlas.work - 1, false);
    return;
  }
  /* Behind a queue it gets only a share, so that one far search cannot use up what the near ones need. */
  int64_t reserve = trips->queue.count ? trips->atlas.work - RESERVED_WORK / 8 : RESERVED_WORK;
  if (search(sim, body, reserve > 0 ? reserve : 0, false)) return;
  trips->last_ticket = trips->last_ticket % UINT32_MAX + 1;
  if (SK_PUSH(sim->memory, trips->queue, (SkTicket){trips->last_ticket, body})) trip->ticket = trips->last_ticket;
}

/* ---- Looking ---- */

static void mistrust(SkTrip *trip, SkWayState way, uint64_t revision) {
  if (!revision) return;
  if (way > trip->way) trip->way = (uint8_t)way;
  if (revision > trip->revision) trip->revision = revision;
}

static void check_walls(SkSim *sim, uint32_t index, SkTrip *trip) {
  const SkAtlas *atlas = &sim->trips.atlas;
  uint64_t revision = sim->physics.walls.revision;
  if (trip->checked == revision && trip->weighed == revision) return;
  if (sk_guide_is_old(atlas, trip->guide) || !sk_trip_suits(trip, sk_body(&sim->physics, index))) {
    trip->way = SK_WAY_CUT;
    return;
  }
  SkCourse course = {index, trip->waypoint, trip->post_beyond, trip->remaining, sk_trip_falls_short(trip)};
  mistrust(trip, SK_WAY_CUT, sk_guide_is_cut(atlas, trip->guide, &course, trip->checked));
  if (trip->weighed != revision)
    mistrust(trip, SK_WAY_DOUBTED, sk_guide_may_be_bettered(atlas, trip->guide, &course, trip->weighed));
  trip->checked = trip->weighed = revision;
}

void sk_trip_review(SkSim *sim, uint32_t index, SkTrip *trip, bool guided) {
  const SkBody *body = sk_body(&sim->physics, index);
  SkGoal goal = goal_of(sim, index);
  double straight = sk_distance(body->position, goal.at);
  if (guided) {
    trip->remaining = trip->beyond + sk_distance(body->position, trip->waypoint);
    check_walls(sim, index, trip);
  }
  bool drifted = guided && sk_guide_drift(&sim->trips.atlas, trip->guide, index) > allowed_drift(body, trip->remaining);
  bool outdated = !guided || drifted || trip->way != SK_WAY_GOOD || !sk_trip_suits(trip, body);
  bool nearly_straight = guided && trip->remaining <= NEARLY_STRAIGHT * straight;
  if ((nearly_straight || (outdated && !trip->ticket)) &&
      sk_way_is_clear(&sim->physics, index, goal, sk_trip_plugs(trip))) {
    if (!drifted && !will_switch(sim, index, trip, sk_sub(goal.at, body->position), straight)) return;
    sk_trip_end(sim, index);
    sk_mover(sim, index)->target = goal.at;
    trip->state = SK_TRIP_STRAIGHT;
    trip->way = SK_WAY_GOOD;
    trip->remaining = 0;
  } else if (outdated) {
    ask(sim, index, trip);
  }
}
