/* The bodies that a trip has been told to plan round. */
#include "sim/moves/trips_internal.h"

#define MEMORY_SECONDS 10.0
#define RETRY_SECONDS 2.0 /* between searches for a way round the same ones */
#define LONGEST_DETOUR_SECONDS 600.0
enum { SWEEP_TICKS = 16 };

SkJam *sk_trip_make_jam(SkSim *sim, uint32_t body) {
  SkTrip *trip = sk_trip(sim, body);
  if (trip->jam) return trip->jam;
  trip->jam = sk_mem_alloc(sim->memory, sizeof *trip->jam);
  if (!trip->jam) return NULL;
  trip->jam->id = sk_body(&sim->physics, body)->id;
  sim->trips.jams++;
  return trip->jam;
}

void sk_trip_drop_jam(SkSim *sim, SkTrip *trip) {
  if (!trip->jam) return;
  sk_mem_free(sim->memory, trip->jam, sizeof *trip->jam);
  trip->jam = NULL;
  sim->trips.jams--;
}

static int64_t tick_after(const SkSim *sim, double seconds) {
  return sim->clock.tick + (int64_t)(seconds * sim->clock.rate);
}

/* In place of one that stands about there, or else of the oldest. False in the first case. */
static bool remember(const SkSim *sim, SkJam *jam, SkPlug plug) {
  size_t at = 0, oldest = 0;
  for (; at < jam->plugs.count && sk_distance(jam->plugs.items[at].at, plug.at) > plug.half.x / 2; at++) {
    if (jam->until[at] < jam->until[oldest]) oldest = at;
  }
  bool is_new = at == jam->plugs.count;
  if (at == SK_MAX_PLUGS) at = oldest;
  jam->plugs.count += at == jam->plugs.count;
  jam->plugs.items[at] = plug;
  jam->until[at] = tick_after(sim, MEMORY_SECONDS);
  return is_new;
}

void sk_trip_plan_round(SkSim *sim, uint32_t body, const SkPlug *plugs, size_t count) {
  SK_ASSERT(sk_move_class(sim, body)->has_trip && count <= SK_MAX_PLUGS);
  SkTrip *trip = sk_trip(sim, body);
  if (!count || (trip->ticket && trip->way == SK_WAY_PLUGGED)) return;
  bool news = !trip->jam;
  SkJam *jam = sk_trip_make_jam(sim, body);
  if (!jam) return;
  for (size_t i = 0; i < count; i++) {
    SkPlug plug = plugs[i];
    plug.half = sk_vec(sk_clamp(plug.half.x, SK_MIN_SIZE, SK_MAX_SIZE),
                       sk_clamp(plug.round ? plug.half.x : plug.half.y, SK_MIN_SIZE, SK_MAX_SIZE));
    /* More bodies open no way. */
    news |= remember(sim, jam, plug) && !jam->fruitless;
  }
  if (!news && jam->tried > tick_after(sim, -RETRY_SECONDS)) return;
  jam->fruitless = false;
  jam->tried = sim->clock.tick;
  sk_trip_drop_search(sim, trip);
  if (trip->way < SK_WAY_PLUGGED) trip->way = SK_WAY_PLUGGED;
  trip->ticks_to_look = 0;
}

void sk_jam_outlast(const SkSim *sim, SkJam *jam, double seconds) {
  int64_t until = tick_after(sim, MEMORY_SECONDS + sk_min(seconds, LONGEST_DETOUR_SECONDS));
  for (size_t i = 0; i < jam->plugs.count; i++) {
    if (jam->until[i] < until) jam->until[i] = until;
  }
}

void sk_trips_forget_plugs(SkSim *sim) {
  if (!sim->trips.jams || sim->clock.tick % SWEEP_TICKS != 0) return;
  SK_EACH (SkTrip, trip, sim->trips.slots) {
    SkJam *jam = trip->jam;
    size_t kept = 0;
    for (size_t i = 0; jam && i < jam->plugs.count; i++) {
      if (jam->until[i] <= sim->clock.tick) continue;
      jam->until[kept] = jam->until[i];
      jam->plugs.items[kept++] = jam->plugs.items[i];
    }
    if (kept) {
      jam->plugs.count = kept;
    } else {
      sk_trip_drop_jam(sim, trip);
    }
  }
}
