/* Following a way. */
#include "sim/moves/trips_internal.h"

#define LOOK_SECONDS 0.15 /* between looks at whether the way is still right */
#define ON_THE_SPOT 1e-6
#define SAME_HEADING 1e-10
#define ON_COURSE 1e-3
#define BRUSH 0.05 /* how deep a body that has been pushed aside may graze a wall, on its way back */
enum { MAX_CORNERS_PER_TICK = 64, FETCH_AHEAD = 8, MOST_CORNERS_SHOWN = 255, MOST_SKIPPED = 8, MOST_HIDDEN = 2 };

bool sk_trips_make_slot(SkSim *sim, uint32_t body) {
  SkTrips *trips = &sim->trips;
  while (trips->slots.count <= body) {
    if (!SK_RESERVE_ALIGNED(sim->memory, trips->slots, body + 1U)) return false;
    trips->slots.items[trips->slots.count++] = (SkTrip){0};
  }
  return true;
}

bool sk_trip_begin(SkSim *sim, uint32_t body, SkVec goal) {
  if (!sk_trips_make_slot(sim, body)) return false;
  SkTrip *trip = sk_trip(sim, body);
  if (trip->jam && trip->jam->id != sk_body(&sim->physics, body)->id) sk_trip_drop_jam(sim, trip);
  *trip = (SkTrip){.goal = goal, .lead = SK_NONE, .jam = trip->jam};
  return true;
}

/* ---- Aiming ---- */

static void head_for(SkTrip *trip, SkVec from, SkVec waypoint) {
  trip->state = SK_TRIP_ROUNDING;
  trip->waypoint = waypoint;
  trip->leg = sk_distance(waypoint, from);
  /* A leg that is planned again keeps its heading to the last bit. */
  SkVec heading = sk_unit(sk_sub(waypoint, from));
  if (fabs(heading.x - trip->heading.x) + fabs(heading.y - trip->heading.y) > SAME_HEADING) trip->heading = heading;
}

static void begin_leg(SkTrip *trip, SkVec from, uint32_t index, SkLegKind kind) {
  const SkPost *posts = trip->guide->field.posts.items, *post = &posts[index];
  if (post->via != SK_NONE) SK_PREFETCH(&posts[post->via]);
  trip->post = index;
  trip->post_beyond = post->via;
  trip->beyond = post->distance;
  trip->leg_kind = (uint8_t)kind;
  head_for(trip, from, post->at);
}

static inline bool is_on_course(const SkTrip *trip, SkVec position) {
  SkVec way = sk_sub(trip->waypoint, position);
  double ahead = sk_dot(way, trip->heading);
  return trip->state == SK_TRIP_ROUNDING && ahead > 0 && ahead <= trip->leg + ON_THE_SPOT &&
         fabs(sk_cross(way, trip->heading)) <= ON_COURSE;
}

/* Farther from the mesh than a bevel or a shove explains. */
static bool is_in_a_wall(const SkBody *body, SkVec nearest_free) {
  return sk_distance(body->position, nearest_free) > body->half_x / 4 + SK_NEAR_ENOUGH;
}

static bool aim_by_field(SkSim *sim, uint32_t index, SkTrip *trip) {
  const SkBody *body = sk_body(&sim->physics, index);
  const SkField *field = &trip->guide->field;
  SkVec at = body->position;
  /* It keeps to the way that it has chosen, or it might dither between two that are about as long. */
  uint32_t lead = sk_field_advance(field, trip->lead, at);
  if (lead == SK_NONE) {
    SkPlace place = sk_place_of_body(&sim->trips.atlas, field->mesh, index);
    if (place.cell != SK_NONE && !sk_same(at, place.at)) lead = sk_field_advance(field, trip->lead, place.at);
    if (lead == SK_NONE) lead = sk_field_lead(field, place);
    at = place.at;
  }
  trip->lead = lead;
  if (lead == SK_NONE) return false;
  trip->checked = trip->guide->revision;
  begin_leg(trip, at, sk_field_bend(field, lead, at), SK_LEG_CLEAR);
  if (is_in_a_wall(body, at)) {
    trip->post_beyond = trip->post;
    trip->beyond += trip->leg;
    trip->leg_kind = SK_LEG_ESCAPE;
    head_for(trip, body->position, at);
  }
  return true;
}

/* On a way of its own, it makes for the farthest corner that it can see of the next few, or else for an earlier one. */
static bool aim_by_sight(SkSim *sim, uint32_t index, SkTrip *trip, uint32_t most_hidden) {
  const SkField *way = &trip->guide->field;
  SkBuild build;
  sk_build_of(&build, &sim->physics, index);
  SkSight sight = {&sim->physics, &build, sk_trip_plugs(trip), {0}, BRUSH};
  SkVec from = sk_body(&sim->physics, index)->position;
  uint32_t seen = SK_NONE;
  for (uint32_t skipped = 0; skipped <= MOST_SKIPPED && skipped <= trip->post; skipped++) {
    if (sk_sight_is_clear(&sight, &build.shape, from, way->posts.items[trip->post - skipped].at)) {
      seen = trip->post - skipped;
    } else if (seen != SK_NONE || skipped == most_hidden) {
      break;
    }
  }
  for (uint32_t post = trip->post + 1; seen == SK_NONE && post <= trip->post + MOST_HIDDEN && post < way->posts.count;
       post++) {
    /* One that a crowd has pushed aside does better to plan again than to walk far back. */
    if (sk_mover(sim, index)->options & SK_MOVE_AVOIDS &&
        sk_distance(from, way->posts.items[post].at) > sk_body(&sim->physics, index)->half_x)
      break;
    if (!sk_sight_is_clear(&sight, &build.shape, from, way->posts.items[post].at)) continue;
    seen = post;
    trip->checked = trip->guide->revision;
  }
  if (seen != SK_NONE) begin_leg(trip, from, seen, SK_LEG_SIGHTED);
  return seen != SK_NONE;
}

bool sk_trip_aim(SkSim *sim, uint32_t index, SkTrip *trip) {
  trip->state = SK_TRIP_WAITING;
  if (!trip->guide) return false;
  if (trip->guide->field.mesh) return aim_by_field(sim, index, trip);
  return aim_by_sight(sim, index, trip, MOST_HIDDEN);
}

void sk_trip_set_out(SkSim *sim, uint32_t index, SkTrip *trip, uint32_t post) {
  const SkBody *body = sk_body(&sim->physics, index);
  const SkPost *start = &trip->guide->field.posts.items[post];
  trip->post = post;
  trip->lead = SK_NONE;
  if (trip->guide->field.mesh) {
    sk_trip_aim(sim, index, trip);
  } else if (start->via != SK_NONE && !is_in_a_wall(body, start->at)) {
    begin_leg(trip, start->at, start->via, SK_LEG_CLEAR);
  } else if (sk_body_is_buried(&sim->physics, index)) {
    begin_leg(trip, body->position, post, SK_LEG_ESCAPE);
  } else if (!aim_by_sight(sim, index, trip, MOST_SKIPPED)) {
    begin_leg(trip, body->position, post, SK_LEG_SIGHTED);
  }
}

static void look(SkSim *sim, uint32_t index, SkTrip *trip) {
  const SkBody *body = sk_body(&sim->physics, index);
  /* By id, so that a crowd that set out together does not look all in one tick. */
  uint32_t period = (uint32_t)(LOOK_SECONDS * sim->clock.rate) + 1;
  trip->ticks_to_look = (uint16_t)(period - (uint32_t)(((uint64_t)sim->clock.tick + body->id) % period));
  sk_trip_review(sim, index, trip, is_on_course(trip, body->position) || sk_trip_aim(sim, index, trip));
}

/* ---- Steering ---- */

/* Spends a tick's travel on a path whose next waypoint is within it, and gives the velocity. */
static SkVec turn_corners(SkSim *sim, uint32_t index, SkTrip *trip, double travel) {
  SkBody *body = sk_body(&sim->physics, index);
  SkVec corners[MAX_CORNERS_PER_TICK], at = body->position;
  size_t count = 0;
  while (count < MAX_CORNERS_PER_TICK && trip->post_beyond != SK_NONE && sk_distance(at, trip->waypoint) <= travel) {
    travel -= sk_distance(at, trip->waypoint);
    at = corners[count++] = trip->waypoint;
    if (trip->lead != SK_NONE && trip->post != trip->post_beyond) trip->lead = trip->post / 2;
    begin_leg(trip, at, trip->post_beyond, SK_LEG_CLEAR);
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

/* The last step of a way. A pursuit that cannot reach its quarry has no more to do once it is there. */
static SkVec arrive(SkSim *sim, uint32_t index, SkTrip *trip) {
  SkVec way = sk_sub(trip->waypoint, sk_body(&sim->physics, index)->position);
  if (!sk_move_class(sim, index)->pursues || !sk_trip_falls_short(trip)) {
    sk_mover(sim, index)->target = trip->waypoint;
    trip->state = SK_TRIP_STRAIGHT;
  } else if (sk_length(way) <= SK_NEAR_ENOUGH && trip->way == SK_WAY_GOOD && !trip->ticket) {
    trip->state = SK_TRIP_NO_PATH;
  }
  return sk_scale(way, sim->clock.rate);
}

bool sk_trip_try_to_steer(SkSim *sim, uint32_t index, SkVec *wanted) {
  SkTrip *trip = sk_trip(sim, index);
  SkMover *mover = sk_mover(sim, index);
  SkBody *body = sk_body(&sim->physics, index);
  if (index + FETCH_AHEAD < sim->trips.slots.count) SK_PREFETCH(trip + FETCH_AHEAD);
  /* A crowd can carry it past its waypoint, or hold it back from one that it thought it had reached. */
  bool astray = trip->state == SK_TRIP_ROUNDING && sk_dot(sk_sub(trip->waypoint, body->position), trip->heading) < 0;
  if (astray || (trip->ticks_to_look == 0 && trip->state != SK_TRIP_NO_PATH)) look(sim, index, trip);
  if (trip->ticks_to_look) trip->ticks_to_look--;
  if (trip->state == SK_TRIP_WAITING) {
    sk_move_excuse(mover);
    *wanted = sk_vec(0, 0);
    return true;
  }
  if (trip->state != SK_TRIP_ROUNDING) return false;
  SkVec way = sk_sub(trip->waypoint, body->position);
  bool on_course = is_on_course(trip, body->position);
  double distance = on_course ? sk_dot(way, trip->heading) : sk_length(way), travel = mover->speed * sim->clock.dt;
  /* Physics need not look for walls along a path that is known to be free of them. */
  bool clear = on_course && trip->leg_kind == SK_LEG_CLEAR && trip->way != SK_WAY_CUT &&
               trip->checked == sim->physics.walls.revision && sk_trip_suits(trip, body) &&
               (distance > travel || trip->post_beyond != SK_NONE);
  if (body->flags & SK_BODY_SIMPLE &&
      (clear || (trip->leg_kind == SK_LEG_ESCAPE && on_course && sk_body_is_buried(&sim->physics, index))))
    body->flags |= SK_BODY_CLEAR;
  if (distance > travel) {
    SkVec heading = on_course ? trip->heading : sk_scale(way, 1 / distance);
    sk_body_turn(body, heading);
    *wanted = sk_scale(heading, mover->speed);
  } else {
    *wanted = trip->post_beyond != SK_NONE ? turn_corners(sim, index, trip, travel) : arrive(sim, index, trip);
  }
  return trip->state == SK_TRIP_ROUNDING;
}

bool sk_trip_steer(SkSim *sim, uint32_t index, SkVec *wanted) {
  if (sk_trip_try_to_steer(sim, index, wanted)) return true;
  if (sk_trip(sim, index)->state != SK_TRIP_NO_PATH) return false;
  *wanted = sk_move_end(sim, index, SK_NO_PATH);
  return true;
}

void sk_trip_path(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user) {
  const SkTrip *trip = sk_trip(sim, body);
  bool rounding = trip->state == SK_TRIP_ROUNDING;
  visit(user, rounding ? trip->waypoint : sk_mover(sim, body)->target);
  uint32_t post = rounding ? trip->post_beyond : SK_NONE;
  for (int count = 1; post != SK_NONE && count < MOST_CORNERS_SHOWN; count++) {
    visit(user, trip->guide->field.posts.items[post].at);
    post = trip->guide->field.posts.items[post].via;
  }
}

void sk_trip_carry_on(SkSim *sim, uint32_t body, const SkMoveMemo *memo) {
  SkTrip *trip = &sim->trips.slots.items[body];
  /* A memo may have come from a file. */
  if (fabs(sk_length(memo->velocity) - 1) < SAME_HEADING) trip->heading = memo->velocity;
  if (memo->ticks_left > sim->clock.rate) return;
  trip->state = SK_TRIP_STRAIGHT;
  trip->ticks_to_look = (uint16_t)memo->ticks_left;
}

size_t sk_trips_bytes(const SkSim *sim) {
  const SkTrips *trips = &sim->trips;
  return sk_atlas_bytes(&trips->atlas) + trips->slots.capacity * sizeof(SkTrip) + trips->jams * sizeof(SkJam) +
         trips->queue.capacity * sizeof(SkTicket);
}

void sk_trips_free(SkSim *sim) {
  SK_EACH (SkTrip, trip, sim->trips.slots) sk_trip_drop_jam(sim, trip);
  sk_atlas_free(&sim->trips.atlas);
  SK_RELEASE_ALIGNED(sim->memory, sim->trips.slots);
  SK_RELEASE(sim->memory, sim->trips.queue);
}

#ifdef SKULK_CHECKS
void sk_trips_validate(const SkSim *sim) {
  const SkTrips *trips = &sim->trips;
  uint64_t uses = 0;
  size_t waiting = 0, queued = 0, jams = 0;
  for (uint32_t body = 0; body < trips->slots.count; body++) {
    const SkTrip *trip = &trips->slots.items[body];
    SK_ASSERT(sk_bits_have(&sim->moving, body) || !(trip->guide || trip->sought || trip->ticket || trip->rig));
    SK_ASSERT(!trip->sought || trip->ticket);
    if (trip->guide) {
      const SkField *field = &trip->guide->field;
      SK_ASSERT(trip->post < field->posts.count && (trip->lead == SK_NONE || trip->lead < field->leads.count));
      SK_ASSERT(trip->state != SK_TRIP_ROUNDING || trip->post_beyond == SK_NONE || trip->post_beyond <= trip->post);
      SK_ASSERT(trip->checked >= trip->guide->revision && trip->weighed >= trip->guide->revision);
    }
    jams += trip->jam != NULL;
    uses += sk_guide_token(trip->guide) + sk_guide_token(trip->sought);
    waiting += trip->ticket != 0;
  }
  SK_EACH (const SkTicket, ticket, trips->queue) queued += trips->slots.items[ticket->body].ticket == ticket->number;
  SK_ASSERT(queued == waiting && jams == trips->jams);
  sk_atlas_validate(&trips->atlas, uses);
}
#endif
