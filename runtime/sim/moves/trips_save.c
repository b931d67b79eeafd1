/* Trips in a save. */
#include "nav/save/save.h"
#include "sim/moves/class.h"

#define UNIT_TOLERANCE 1e-6

static SkTrip *trip_of(const SkSim *sim, uint32_t body) { return &sim->trips.slots.items[body]; }

void sk_trip_code_goal(SkCodec *codec, SkSim *sim, uint32_t body) {
  static const SkTrip unread;
  const SkTrip *trip = codec->reading ? &unread : trip_of(sim, body);
  SkVec goal = sk_code_vec(codec, trip->goal, SK_SAVED_COORDINATE, "a trip's goal");
  SkRig *rig = sk_rig_code_borrowed(codec, &sim->physics, trip->rig);
  if (!codec->reading) return;
  if (!sk_trip_begin(sim, body, goal)) sk_code_out_of_memory(codec);
  if (rig) trip_of(sim, body)->rig = sk_rig_share(rig);
}

/* Or SK_NONE. */
static uint32_t code_lead(SkCodec *codec, const SkGuide *guide, uint32_t lead) {
  return sk_code_u32(codec, lead + 1, (uint32_t)guide->field.leads.count, "a trip's lead") - 1;
}

static void code_leg(SkCodec *codec, SkTrip *trip) {
  sk_code_require(codec, trip->lead != SK_NONE, "a trip's lead");
  trip->waypoint = sk_code_vec(codec, trip->waypoint, SK_SAVED_COORDINATE, "a waypoint");
  trip->leg = sk_code_between(codec, trip->leg, 0, SK_SAVED_PROGRESS, "a trip's length");
  trip->beyond = sk_code_between(codec, trip->beyond, 0, SK_SAVED_PROGRESS, "a trip's length");
  trip->lead_beyond = code_lead(codec, trip->guide, trip->lead_beyond);
  if (trip->lead_beyond != SK_NONE)
    trip->post_beyond = sk_code_index(codec, trip->post_beyond, 2 * trip->guide->field.leads.count, "a trip's lead");
}

static void code_trip(SkCodec *codec, SkSim *sim, uint32_t body) {
  SkTrip *trip = trip_of(sim, body);
  trip->state = (SkTripState)sk_code_uint(codec, trip->state, SK_TRIP_NO_PATH, "a trip's state");
  trip->ticks_to_look = sk_code_u32(codec, trip->ticks_to_look, UINT32_MAX, "a trip's state");
  trip->asked_again = sk_code_flag(codec, trip->asked_again);
  trip->heading = sk_code_vec(codec, trip->heading, 1 + UNIT_TOLERANCE, "a trip's heading");
  double length = sk_length(trip->heading);
  sk_code_require(codec, length == 0 || fabs(length - 1) < UNIT_TOLERANCE, "a trip's heading");
  trip->remaining = sk_code_between(codec, trip->remaining, 0, 2 * SK_SAVED_PROGRESS, "a trip's length");
  trip->guide = sk_guide_code_use(codec, &sim->trips.atlas, trip->guide);
  sk_code_require(codec, trip->guide || trip->state != SK_TRIP_ROUNDING, "a trip's path");
  if (!trip->guide) return;
  trip->lead = code_lead(codec, trip->guide, trip->lead);
  if (trip->state == SK_TRIP_ROUNDING) code_leg(codec, trip);
}

static void code_search(SkCodec *codec, SkSim *sim, uint32_t body) {
  SkTrips *trips = &sim->trips;
  body = sk_code_index(codec, body, sim->physics.bodies.count, "a search");
  sk_code_require(codec, sk_move_class(sim, body)->has_trip, "a search");
  SkTrip *trip = trip_of(sim, body);
  if (codec->reading) {
    sk_code_require(codec, !trip->ticket, "a search");
    trip->ticket = ++trips->last_ticket;
    if (!SK_PUSH(sim->memory, trips->queue, (SkTicket){trip->ticket, body})) sk_code_out_of_memory(codec);
  }
  trip->revision = sk_code_uint(codec, trip->revision, sim->physics.walls.revision, "the walls' revision");
  trip->sought = sk_guide_code_use(codec, &trips->atlas, trip->sought);
}

/* Only the order of the tickets matters, and those that have been given up go before anything counts them. */
static void code_queue(SkCodec *codec, SkSim *sim) {
  SK_EACH (const SkTicket, ticket, sim->trips.queue) {
    if (trip_of(sim, ticket->body)->ticket == ticket->number && sk_code_flag(codec, true))
      code_search(codec, sim, ticket->body);
  }
  while (sk_code_flag(codec, false)) code_search(codec, sim, 0);
}

void sk_trips_code(SkCodec *codec, SkSim *sim, const SkMap *walls_by_serial, bool same_walls) {
  SkTrips *trips = &sim->trips;
  if (codec->reading) {
    sk_atlas_free(&trips->atlas);
    trips->atlas.tick = sim->clock.tick;
    trips->queue.count = trips->last_ticket = 0;
  }
  uint64_t edition = sk_codec_hashes(codec) ? 0 : sk_mesh_edition();
  bool usable = sk_code_bits(codec, edition) == edition && same_walls;
  size_t part = sk_code_begin_part(codec);
  if (!usable) {
    sk_code_skip_part(codec, part);
    return;
  }
  sk_atlas_code(codec, &trips->atlas, walls_by_serial, sim->last_id);
  for (size_t word = 0; word < sim->moving.count; word++) {
    for (uint64_t due = sim->moving.items[word]; due;) {
      uint32_t body = sk_bits_pop(&due, word);
      if (sk_move_class(sim, body)->has_trip) code_trip(codec, sim, body);
    }
  }
  code_queue(codec, sim);
  sk_code_end_part(codec, part);
}
