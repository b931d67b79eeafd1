/* Trips in a save. */
#include "nav/save/save.h"
#include "sim/moves/trips_internal.h"

#define UNIT_TOLERANCE 1e-6

void sk_trip_code_goal(SkCodec *codec, SkSim *sim, uint32_t body) {
  static const SkTrip unread;
  const SkTrip *trip = codec->reading ? &unread : sk_trip(sim, body);
  SkVec goal = sk_code_vec(codec, trip->goal, SK_SAVED_COORDINATE, "a trip's goal");
  SkRig *rig = sk_rig_code_borrowed(codec, &sim->physics, trip->rig);
  if (!codec->reading) return;
  if (!sk_trip_begin(sim, body, goal)) sk_code_out_of_memory(codec);
  if (rig) sk_trip(sim, body)->rig = sk_rig_share(rig);
}

/* A place among `count` things, or SK_NONE. */
static uint32_t code_place(SkCodec *codec, uint32_t place, size_t count) {
  return sk_code_u32(codec, place + 1, (uint32_t)count, "a trip's place on its path") - 1;
}

static uint64_t code_revision(SkCodec *codec, const SkWalls *walls, uint64_t revision, uint64_t least) {
  return walls->revision -
         sk_code_uint(codec, walls->revision - revision, walls->revision - least, "the walls' revision");
}

static void code_leg(SkCodec *codec, SkTrip *trip) {
  trip->waypoint = sk_code_vec(codec, trip->waypoint, SK_SAVED_COORDINATE, "a waypoint");
  trip->leg = sk_code_between(codec, trip->leg, 0, SK_SAVED_PROGRESS, "a trip's length");
  trip->beyond = sk_code_between(codec, trip->beyond, 0, SK_SAVED_PROGRESS, "a trip's length");
  trip->leg_kind = (uint8_t)sk_code_uint(codec, trip->leg_kind, SK_LEG_ESCAPE, "a trip's state");
  trip->post_beyond = code_place(codec, trip->post_beyond, trip->post + 1U);
}

static void code_way(SkCodec *codec, const SkWalls *walls, SkTrip *trip) {
  const SkField *field = &trip->guide->field;
  sk_code_require(codec, !field->errand.directed, "a trip's path");
  trip->post = sk_code_index(codec, trip->post, field->posts.count, "a trip's place on its path");
  trip->lead = code_place(codec, trip->lead, field->leads.count);
  trip->checked = code_revision(codec, walls, trip->checked, trip->guide->revision);
  trip->weighed = code_revision(codec, walls, trip->weighed, trip->guide->revision);
  if (trip->state == SK_TRIP_ROUNDING) code_leg(codec, trip);
}

static int64_t code_past_tick(SkCodec *codec, const SkSim *sim, int64_t tick) {
  return (int64_t)sk_code_uint(codec, (uint64_t)tick, (uint64_t)sim->clock.tick, "a path's age");
}

static void code_trip(SkCodec *codec, SkSim *sim, uint32_t body) {
  SkTrip *trip = sk_trip(sim, body);
  trip->state = (uint8_t)sk_code_uint(codec, trip->state, SK_TRIP_NO_PATH, "a trip's state");
  trip->way = (uint8_t)sk_code_uint(codec, trip->way, SK_WAY_CUT, "a trip's state");
  trip->ticks_to_look = (uint16_t)sk_code_uint(codec, trip->ticks_to_look, UINT16_MAX, "a trip's state");
  trip->turns = (uint8_t)sk_code_uint(codec, trip->turns, SK_MOST_TURNS, "a trip's state");
  if (trip->turns) trip->turned = code_past_tick(codec, sim, trip->turned);
  trip->revision = sk_code_uint(codec, trip->revision, sim->physics.walls.revision, "the walls' revision");
  trip->heading = sk_code_vec(codec, trip->heading, 1 + UNIT_TOLERANCE, "a trip's heading");
  double length = sk_length(trip->heading);
  sk_code_require(codec, length == 0 || fabs(length - 1) < UNIT_TOLERANCE, "a trip's heading");
  trip->remaining = sk_code_between(codec, trip->remaining, 0, 2 * SK_SAVED_PROGRESS, "a trip's length");
  trip->guide = sk_guide_code_use(codec, &sim->trips.atlas, trip->guide);
  sk_code_require(codec, trip->guide || trip->state != SK_TRIP_ROUNDING, "a trip's path");
  if (trip->guide) code_way(codec, &sim->physics.walls, trip);
}

static void code_jam(SkCodec *codec, SkSim *sim, uint32_t body) {
  body = sk_code_index(codec, body, sim->physics.bodies.count, "a body in the way");
  sk_code_require(codec, sk_body(&sim->physics, body)->id, "a body in the way");
  SkJam *jam = sk_trips_make_slot(sim, body) ? sk_trip_make_jam(sim, body) : NULL;
  if (!jam) sk_code_out_of_memory(codec);
  jam->fruitless = sk_code_flag(codec, jam->fruitless);
  jam->tried = code_past_tick(codec, sim, jam->tried);
  sk_plugs_code(codec, &jam->plugs);
  for (size_t i = 0; i < jam->plugs.count; i++)
    jam->until[i] = (int64_t)sk_code_uint(codec, (uint64_t)jam->until[i], 2 * SK_SAVED_TICKS, "a body in the way");
}

static void code_jams(SkCodec *codec, SkSim *sim) {
  for (uint32_t body = 0; sim->trips.jams && body < sim->trips.slots.count; body++) {
    const SkJam *jam = sk_trip(sim, body)->jam;
    if (jam && jam->id == sk_body(&sim->physics, body)->id && sk_code_flag(codec, true)) code_jam(codec, sim, body);
  }
  while (sk_code_flag(codec, false)) code_jam(codec, sim, 0);
}

static void code_search(SkCodec *codec, SkSim *sim, uint32_t body) {
  SkTrips *trips = &sim->trips;
  body = sk_code_index(codec, body, sim->physics.bodies.count, "a search");
  sk_code_require(codec, sk_move_class(sim, body)->has_trip, "a search");
  SkTrip *trip = sk_trip(sim, body);
  if (codec->reading) {
    sk_code_require(codec, !trip->ticket, "a search");
    trip->ticket = ++trips->last_ticket;
    if (!SK_PUSH(sim->memory, trips->queue, (SkTicket){trip->ticket, body})) sk_code_out_of_memory(codec);
  }
  trip->asked_again = sk_code_flag(codec, trip->asked_again);
  trip->urgent = sk_code_flag(codec, trip->urgent);
  trip->sought = sk_guide_code_use(codec, &trips->atlas, trip->sought);
}

/* Only the order of the tickets matters, and those that have been given up go before anything counts them. */
static void code_queue(SkCodec *codec, SkSim *sim) {
  SK_EACH (const SkTicket, ticket, sim->trips.queue) {
    if (sk_trip(sim, ticket->body)->ticket == ticket->number && sk_code_flag(codec, true))
      code_search(codec, sim, ticket->body);
  }
  while (sk_code_flag(codec, false)) code_search(codec, sim, 0);
}

void sk_trips_code(SkCodec *codec, SkSim *sim, bool same_walls) {
  SkTrips *trips = &sim->trips;
  if (codec->reading) {
    sk_atlas_free(&trips->atlas);
    trips->atlas.tick = trips->atlas.tiles.tick = sim->clock.tick;
    SK_EACH (SkTrip, trip, trips->slots) sk_trip_drop_jam(sim, trip);
    trips->queue.count = trips->last_ticket = 0;
  }
  sk_atlas_code_surveys(codec, &trips->atlas);
  uint64_t edition = sk_codec_hashes(codec) ? 0 : sk_mesh_edition();
  bool usable = sk_code_bits(codec, edition) == edition && same_walls;
  size_t part = sk_code_begin_part(codec);
  if (!usable) {
    sk_atlas_free(&trips->atlas);
    sk_code_skip_part(codec, part);
    return;
  }
  sk_atlas_code_fields(codec, &trips->atlas, sim->last_id);
  for (size_t word = 0; word < sim->moving.count; word++) {
    for (uint64_t due = sim->moving.items[word]; due;) {
      uint32_t body = sk_bits_pop(&due, word);
      if (sk_move_class(sim, body)->has_trip) code_trip(codec, sim, body);
    }
  }
  code_queue(codec, sim);
  code_jams(codec, sim);
  sk_code_end_part(codec, part);
}
