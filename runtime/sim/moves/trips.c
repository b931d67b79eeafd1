#include "sim/moves/class.h"

#define LOOK_SECONDS 0.15 /* between looks at whether the way is still right */
/* A field to where the quarry was will do while the quarry has gone less than this fraction of the way to it. */
#define STALE_DRIFT 0.08
#define NEARLY_STRAIGHT 1.05
#define ON_THE_SPOT 1e-6
#define SAME_HEADING 1e-10
#define ON_COURSE 1e-3
/* The queue leaves this much of a tick's work, so that a short search need not wait behind a long one. */
enum { RESERVED_WORK = SK_SEARCH_WORK_PER_TICK / 4, MAX_CORNERS_PER_TICK = 64, FETCH_AHEAD = 8 };
enum { MOST_CORNERS_SHOWN = 255 };

bool sk_trip_begin(SkSim *sim, uint32_t body, SkVec goal) {
  SkTrips *trips = &sim->trips;
  while (trips->slots.count <= body) {
    if (!SK_RESERVE_ALIGNED(sim->memory, trips->slots, body + 1U)) return false;
    trips->slots.items[trips->slots.count++] = (SkTrip){0};
  }
  trips->slots.items[body] = (SkTrip){.goal = goal, .lead = SK_NONE};
  return true;
}

static void drop_guide(SkSim *sim, SkGuide **guide) {
  sk_guide_release(&sim->trips.atlas, *guide);
  *guide = NULL;
}

static void drop_search(SkSim *sim, SkTrip *trip) {
  drop_guide(sim, &trip->sought);
  trip->ticket = 0;
}

static void choose_for(SkSim *sim, SkTrip *trip, SkRig *rig) {
  if (trip->rig == rig) return;
  sk_rig_release(sim->memory, trip->rig);
  trip->rig = rig ? sk_rig_share(rig) : NULL;
}

static inline bool suits(const SkTrip *trip, const SkBody *body) {
  return trip->rig == body->rig || (trip->rig && sk_rig_equal(trip->rig, body->rig));
}

void sk_trip_end(SkSim *sim, uint32_t body) {
  SK_ASSERT(body < sim->trips.slots.count);
  SkTrip *trip = &sim->trips.slots.items[body];
  drop_guide(sim, &trip->guide);
  drop_search(sim, trip);
  choose_for(sim, trip, NULL);
}

static SkGoal goal_of(const SkSim *sim, uint32_t body) {
  SkMember quarry = sk_mover(sim, body)->quarry;
  if (!quarry.id) return (SkGoal){.at = sim->trips.slots.items[body].goal};
  return (SkGoal){sk_body(&sim->physics, quarry.body)->position, quarry};
}

static double allowed_drift(const SkBody *body, double remaining) { return STALE_DRIFT * remaining + body->half_x / 2; }

/* Works on a trip's search. False if it has to go on later. */
static bool search(SkSim *sim, uint32_t index, int64_t reserve) {
  SkAtlas *atlas = &sim->trips.atlas;
  SkTrip *trip = &sim->trips.slots.items[index];
  const SkBody *body = sk_body(&sim->physics, index);
  if (atlas->work <= reserve) return false;
  SkGoal goal = goal_of(sim, index);
  if (!trip->sought) {
    double remaining = sk_max(trip->remaining, sk_distance(body->position, goal.at));
    trip->sought = sk_atlas_guide(atlas, index, goal, trip->revision, allowed_drift(body, remaining) / 2);
    choose_for(sim, trip, body->rig);
  }
  uint32_t lead = SK_NONE;
  SkPlace place =
      trip->sought ? sk_guide_place(atlas, trip->sought, index, body->position) : (SkPlace){.cell = SK_NONE};
  if (place.cell != SK_NONE && !sk_guide_search(atlas, trip->sought, place, reserve, &lead)) return false;
  if (lead == SK_NONE && trip->sought && !trip->asked_again &&
      (trip->sought->chart->revision != sim->physics.walls.revision ||
       isinf(sk_guide_drift(atlas, trip->sought, index)))) {
    /* A door may have opened, or the quarry come out, while it searched. It asks only once more, so that it ends. */
    drop_guide(sim, &trip->sought);
    trip->revision = sim->physics.walls.revision;
    trip->asked_again = true;
    return false;
  }
  drop_guide(sim, &trip->guide);
  trip->guide = trip->sought;
  trip->sought = NULL;
  trip->lead = lead;
  trip->ticket = trip->ticks_to_look = 0;
  trip->asked_again = false;
  trip->state = lead == SK_NONE ? SK_TRIP_NO_PATH : SK_TRIP_WAITING;
  return true;
}

void sk_trips_search(SkSim *sim) {
  SkTrips *trips = &sim->trips;
  sk_atlas_begin_tick(&trips->atlas, sim->clock.tick);
  size_t kept = 0;
  SK_EACH (SkTicket, ticket, trips->queue) {
    if (trips->slots.items[ticket->body].ticket != ticket->number) continue;
    SkMember quarry = sk_mover(sim, ticket->body)->quarry;
    if (quarry.id && !sk_member_lives(&sim->physics, quarry)) {
      drop_search(sim, &trips->slots.items[ticket->body]);
    } else if (!search(sim, ticket->body, RESERVED_WORK)) {
      trips->queue.items[kept++] = *ticket;
    }
  }
  trips->queue.count = kept;
}

/* True if the answer came at once. */
static bool ask(SkSim *sim, uint32_t body, SkTrip *trip) {
  SkTrips *trips = &sim->trips;
  /* The search at the head of the queue may have passed this way, and then there is no need to wait for a turn. */
  if (trip->ticket) return trips->atlas.work > 0 && search(sim, body, trips->atlas.work - 1);
  trip->revision = sim->physics.walls.revision;
  /* Behind a queue it gets only a share, so that one far search cannot use up what the near ones need. */
  int64_t reserve = trips->queue.count ? trips->atlas.work - RESERVED_WORK / 8 : RESERVED_WORK;
  if (search(sim, body, reserve > 0 ? reserve : 0)) return true;
  trips->last_ticket = trips->last_ticket % UINT32_MAX + 1;
  if (SK_PUSH(sim->memory, trips->queue, (SkTicket){trips->last_ticket, body})) trip->ticket = trips->last_ticket;
  return false;
}

static void begin_leg(SkTrip *trip, SkVec from, SkPost post) {
  if (post.via != SK_NONE) SK_PREFETCH(&trip->guide->field.leads.items[post.via / 2].ends[1]);
  trip->post_beyond = post.via;
  trip->waypoint = post.at;
  trip->beyond = post.distance;
  trip->leg = sk_distance(post.at, from);
  /* A leg that is planned again, as after a load, keeps its heading to the last bit. */
  SkVec heading = sk_unit(sk_sub(post.at, from));
  if (fabs(heading.x - trip->heading.x) + fabs(heading.y - trip->heading.y) > SAME_HEADING) trip->heading = heading;
}

static inline bool is_on_course(const SkTrip *trip, SkVec position) {
  SkVec way = sk_sub(trip->waypoint, position);
  double ahead = sk_dot(way, trip->heading);
  return trip->state == SK_TRIP_ROUNDING && ahead > 0 && ahead <= trip->leg + ON_THE_SPOT &&
         fabs(sk_cross(way, trip->heading)) <= ON_COURSE;
}

/* Finds the body on its guide, and its next waypoint. False if the guide does not reach there. */
static bool aim(SkSim *sim, uint32_t body, SkTrip *trip) {
  trip->state = SK_TRIP_WAITING;
  if (!trip->guide) return false;
  const SkField *field = &trip->guide->field;
  SkPlace place = sk_guide_place(&sim->trips.atlas, trip->guide, body, sk_body(&sim->physics, body)->position);
  if (place.cell == SK_NONE) return false;
  /* It keeps to the way that it has chosen, or it might dither between two that are about as long. */
  trip->lead = sk_field_advance(field, trip->lead, place.cell);
  if (trip->lead == SK_NONE) trip->lead = sk_field_lead(field, place);
  if (trip->lead == SK_NONE) return false;
  trip->lead_beyond = trip->lead;
  begin_leg(trip, place.at, sk_field_waypoint(field, &trip->lead_beyond, place.at));
  trip->state = SK_TRIP_ROUNDING;
  return true;
}

static bool is_outdated(SkSim *sim, uint32_t index, const SkTrip *trip) {
  const SkBody *body = sk_body(&sim->physics, index);
  return trip->guide->chart->revision != sim->physics.walls.revision || !suits(trip, body) ||
         sk_guide_drift(&sim->trips.atlas, trip->guide, index) > allowed_drift(body, trip->remaining);
}

static void look(SkSim *sim, uint32_t index, SkTrip *trip) {
  const SkBody *body = sk_body(&sim->physics, index);
  SkGoal goal = goal_of(sim, index);
  bool guided = is_on_course(trip, body->position) || aim(sim, index, trip);
  if (guided) trip->remaining = trip->beyond + sk_distance(body->position, trip->waypoint);
  bool outdated = !guided || is_outdated(sim, index, trip);
  bool nearly_straight = guided && trip->remaining <= NEARLY_STRAIGHT * sk_distance(body->position, goal.at);
  if (guided && !outdated && !sk_chart_is_newest(&sim->trips.atlas, trip->guide->chart)) nearly_straight = false;
  if ((nearly_straight || (outdated && !trip->ticket)) && sk_way_is_clear(&sim->physics, index, goal)) {
    sk_trip_end(sim, index);
    sk_mover(sim, index)->target = goal.at;
    trip->state = SK_TRIP_STRAIGHT;
    trip->remaining = 0;
  } else if (outdated && ask(sim, index, trip) && trip->state != SK_TRIP_NO_PATH) {
    aim(sim, index, trip);
  }
  /* By id, so that a crowd that set out together does not look all in one tick. */
  uint32_t period = (uint32_t)(LOOK_SECONDS * sim->clock.rate) + 1;
  trip->ticks_to_look = period - (uint32_t)(((uint64_t)sim->clock.tick + body->id) % period);
}

void sk_trip_plan_round(SkSim *sim, uint32_t body, const SkPlug *plugs, size_t count) {
  SK_ASSERT(sk_move_class(sim, body)->has_trip && count <= SK_MAX_PLUGS);
  SkAtlas *atlas = &sim->trips.atlas;
  SkTrip *trip = &sim->trips.slots.items[body];
  SkGuide *detour = atlas->work > 0 ? sk_atlas_detour(atlas, body, goal_of(sim, body), plugs, count) : NULL;
  if (!detour) return;
  uint32_t lead = SK_NONE;
  SkPlace place = sk_guide_place(atlas, detour, body, sk_body(&sim->physics, body)->position);
  if (place.cell != SK_NONE) sk_guide_search(atlas, detour, place, 0, &lead);
  if (lead == SK_NONE) {
    sk_guide_release(atlas, detour);
    return;
  }
  sk_trip_end(sim, body);
  choose_for(sim, trip, sk_body(&sim->physics, body)->rig);
  trip->guide = detour;
  trip->lead = lead;
  aim(sim, body, trip);
}

/* Spends a tick's travel on a path whose next waypoint is within it, and gives the velocity. */
static SkVec turn_corners(SkSim *sim, uint32_t index, SkTrip *trip, double travel) {
  SkBody *body = sk_body(&sim->physics, index);
  SkVec corners[MAX_CORNERS_PER_TICK], at = body->position;
  size_t count = 0;
  while (count < MAX_CORNERS_PER_TICK && trip->lead_beyond != SK_NONE && sk_distance(at, trip->waypoint) <= travel) {
    travel -= sk_distance(at, trip->waypoint);
    at = corners[count++] = trip->waypoint;
    trip->lead = trip->lead_beyond;
    begin_leg(trip, at, sk_field_post(&trip->guide->field, &trip->lead_beyond, trip->post_beyond));
  }
  SkVec last_leg = sk_sub(trip->waypoint, at);
  SkVec end = sk_add(at, sk_limit(last_leg, travel));
  if (sk_length(last_leg) > ON_THE_SPOT) sk_body_turn(body, sk_unit(last_leg));
  /* A short step is cheaper straight, and cuts the corner by less than the path clears it. */
  double cut = 0;
  for (size_t i = 0; i < count; i++)
    cut = sk_max(cut, sk_distance(corners[i], sk_nearest_on_segment(corners[i], body->position, end)));
  if (cut > SK_PATH_MARGIN) sk_body_pass_through(&sim->physics, index, corners, count);
  return sk_scale(sk_sub(end, body->position), sim->clock.rate);
}

bool sk_trip_steer(SkSim *sim, uint32_t index, SkVec *wanted) {
  SkTrip *trip = &sim->trips.slots.items[index];
  SkMover *mover = sk_mover(sim, index);
  SkBody *body = sk_body(&sim->physics, index);
  if (index + FETCH_AHEAD < sim->trips.slots.count) SK_PREFETCH(trip + FETCH_AHEAD);
  /* A crowd can carry it past its waypoint, or hold it back from one that it thought it had reached. */
  bool astray = trip->state == SK_TRIP_ROUNDING && sk_dot(sk_sub(trip->waypoint, body->position), trip->heading) < 0;
  if (astray || (trip->ticks_to_look == 0 && trip->state != SK_TRIP_NO_PATH)) look(sim, index, trip);
  trip->ticks_to_look--;
  if (trip->state == SK_TRIP_STRAIGHT) return false;
  if (trip->state != SK_TRIP_ROUNDING) {
    sk_move_excuse(mover);
    *wanted = trip->state == SK_TRIP_NO_PATH ? sk_move_end(sim, index, SK_NO_PATH) : sk_vec(0, 0);
    return true;
  }
  SkVec way = sk_sub(trip->waypoint, body->position);
  bool on_course = is_on_course(trip, body->position);
  double distance = on_course ? sk_dot(way, trip->heading) : sk_length(way), travel = mover->speed * sim->clock.dt;
  /* Physics need not look for walls along a path that is known to be free of them. */
  if (on_course && body->flags & SK_BODY_SIMPLE && suits(trip, body) &&
      trip->guide->chart->revision == sim->physics.walls.revision &&
      (distance > travel || trip->lead_beyond != SK_NONE)) {
    body->flags |= SK_BODY_CLEAR;
  }
  if (distance > travel) {
    SkVec heading = on_course ? trip->heading : sk_scale(way, 1 / distance);
    sk_body_turn(body, heading);
    *wanted = sk_scale(heading, mover->speed);
  } else if (trip->lead_beyond != SK_NONE) {
    *wanted = turn_corners(sim, index, trip, travel);
  } else {
    mover->target = trip->waypoint;
    trip->state = SK_TRIP_STRAIGHT;
  }
  return trip->state == SK_TRIP_ROUNDING;
}

void sk_trip_path(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user) {
  const SkTrip *trip = &sim->trips.slots.items[body];
  bool rounding = trip->state == SK_TRIP_ROUNDING;
  SkVec corner = rounding ? trip->waypoint : sk_mover(sim, body)->target;
  visit(user, corner);
  uint32_t lead = rounding ? trip->lead_beyond : SK_NONE;
  for (int count = 1; lead != SK_NONE && count < MOST_CORNERS_SHOWN; count++) {
    corner = sk_field_waypoint(&trip->guide->field, &lead, corner).at;
    visit(user, corner);
  }
}

void sk_trip_carry_on(SkSim *sim, uint32_t body, const SkMoveMemo *memo) {
  SkTrip *trip = &sim->trips.slots.items[body];
  /* A memo may have come from a file. */
  if (fabs(sk_length(memo->velocity) - 1) < SAME_HEADING) trip->heading = memo->velocity;
  if (memo->ticks_left > sim->clock.rate) return;
  trip->state = SK_TRIP_STRAIGHT;
  trip->ticks_to_look = (uint32_t)memo->ticks_left;
}

void sk_trips_free(SkSim *sim) {
  sk_atlas_free(&sim->trips.atlas);
  SK_RELEASE_ALIGNED(sim->memory, sim->trips.slots);
  SK_RELEASE(sim->memory, sim->trips.queue);
}

#ifdef SKULK_CHECKS
void sk_trips_validate(const SkSim *sim) {
  const SkTrips *trips = &sim->trips;
  uint64_t uses = 0;
  size_t waiting = 0, queued = 0;
  for (uint32_t body = 0; body < trips->slots.count; body++) {
    const SkTrip *trip = &trips->slots.items[body];
    SK_ASSERT(sk_bits_have(&sim->moving, body) || !(trip->guide || trip->sought || trip->ticket || trip->rig));
    SK_ASSERT(!trip->sought || trip->ticket);
    if (trip->guide && trip->state == SK_TRIP_ROUNDING) {
      size_t leads = trip->guide->field.leads.count;
      SK_ASSERT(trip->lead < leads && (trip->lead_beyond == SK_NONE || trip->lead_beyond < leads));
    }
    uses += sk_guide_token(trip->guide) + sk_guide_token(trip->sought);
    waiting += trip->ticket != 0;
  }
  SK_EACH (const SkTicket, ticket, trips->queue) queued += trips->slots.items[ticket->body].ticket == ticket->number;
  SK_ASSERT(queued == waiting);
  sk_atlas_validate(&trips->atlas, uses);
}
#endif
