/* The order of a tick. */
#include "os/os.h"
#include "script/run/dispatch.h"
#include "script/run/shots.h"
#include "script/run/strikes.h"
#include "script/save/save.h"
#include "world/world.h"

#define LONGEST_ADVANCE_SECONDS 0.25

static void end_phase(skulk_world *world, SkPhase phase, double *began) {
  if (!(world->host.tracking & SKULK_TRACK_TIME)) return;
  double now = sk_os_seconds();
  world->phase_seconds[phase] += now - *began;
  *began = now;
}

static void run_tick(lua_State *L, void *context) {
  skulk_world *world = context;
  SkSim *sim = &world->stage->sim;
  bool timed = world->host.tracking & SKULK_TRACK_TIME;
  double began = timed ? sk_os_seconds() : 0;
  world->timed_ticks += timed;
  world->observing.events_before_tick = world->pending.events.count;

  sk_clock_advance(&sim->clock);
  sim->step_is_coming = true;
  sk_events_take(sim);
  sk_script_ring_alarms(L);
  end_phase(world, SK_PHASE_TIMERS, &began);
  sk_script_deliver_events(L);
  sk_bounds_enforce(L);
  end_phase(world, SK_PHASE_EVENTS, &began);
  if (world->memory.failed) return;
  sk_moves_steer(sim);
  end_phase(world, SK_PHASE_MOVEMENT, &began);
  sk_physics_step(&sim->physics);
  end_phase(world, SK_PHASE_PHYSICS, &began);
  sk_moves_review(sim);
  end_phase(world, SK_PHASE_MOVEMENT, &began);
  sk_bullets_step(sim);
  end_phase(world, SK_PHASE_PHYSICS, &began);
  sk_strikes_light(&world->stage->script);
  sk_physics_sense(&sim->physics);
  sk_events_from_physics(sim);
  if (world->memory.failed) return;
  sk_script_review_step(L);
  if (sim->physics.hosted) sk_commands_gather(world);
  end_phase(world, SK_PHASE_SENSORS, &began);
  sk_script_tidy(L);
  sk_script_sweep(L);
  end_phase(world, SK_PHASE_COLLECTOR, &began);
#ifdef SKULK_CHECKS
  if (!world->memory.failed && !world->stage->script.heap_full) sk_script_validate(&world->stage->script);
#endif
  if (world->host.pass && !world->memory.failed) world->host.pass(world, &(SkPoint){.kind = SK_POINT_TICK});
}

static bool has_heap(skulk_world *world) {
  return !world->stage->script.heap_full ||
         sk_fail(&world->error, SKULK_LIMIT,
                 "the scripts' heap is full: they hold more than %llu MB (the limit is heap_bytes), so some table "
                 "keeps growing; the world cannot go on until it restarts",
                 (unsigned long long)(world->options.heap_bytes >> 20));
}

skulk_status sk_run_tick(skulk_world *world) {
  skulk_status status = sk_enter_call(world, &(SkEntry){.kind = SK_CALL_STEP});
  return status ? status : sk_leave(world, has_heap(world) && sk_with_lua(world, run_tick, world) && has_heap(world));
}

/* Each tick is a call of its own, since a replay makes other calls between them. */
static skulk_status run_ticks(skulk_world *world, int64_t count) {
  skulk_status status = count || has_heap(world) ? SKULK_OK : SKULK_LIMIT;
  world->commands.news.count = 0;
  sk_outbox_take_room(&world->pending, &world->published);
  for (; !status && count > 0; count--) {
    status = sk_next_tick(world);
    if (world->observing.observer) world->observing.observer->after_tick(world->observing.observer->user);
    world->settled_events = world->pending.events.count;
  }
  world->settled_events = 0;
  SkOutbox read = world->published;
  world->published = world->pending;
  world->pending = read;
  sk_outbox_clear(&world->pending);
  return status;
}

skulk_status skulk_step(skulk_world *world) {
  skulk_status status = sk_may_change(world);
  return status ? status : run_ticks(world, 1);
}

skulk_status skulk_advance(skulk_world *world, double seconds) {
  skulk_status status = sk_may_change(world);
  if (status) return status;
  if (!sk_require_argument(world, seconds >= 0 && isfinite(seconds),
                           "the time that has passed must be 0 or more seconds"))
    return SKULK_BAD_ARGUMENT;
  double rate = world->options.tick_rate;
  world->owed_ticks += sk_min(seconds * rate, sk_max(LONGEST_ADVANCE_SECONDS * rate, 1));
  double whole = floor(world->owed_ticks + 1e-9); /* or sixty sixtieths might not make a second */
  world->owed_ticks = sk_max(world->owed_ticks - whole, 0);
  return run_ticks(world, (int64_t)whole);
}

double skulk_fraction(const skulk_world *world) { return world ? world->owed_ticks : 0; }
int64_t skulk_tick(const skulk_world *world) { return world ? world->stage->sim.clock.tick : 0; }
double skulk_dt(const skulk_world *world) { return world ? world->stage->sim.clock.dt : 0; }

const skulk_event *skulk_events(const skulk_world *world, size_t *count) {
  bool any = world && count && !world->memory.failed;
  if (count) *count = any ? world->published.events.count : 0;
  return any ? world->published.events.items : NULL;
}

static void take_hash(lua_State *L, void *hash) { *(uint64_t *)hash = sk_save_hash(L); }

uint64_t skulk_hash(skulk_world *world) {
  uint64_t hash = 0;
  if (sk_enter(world, SK_READS) == SKULK_OK) sk_leave(world, sk_with_lua(world, take_hash, &hash));
  return hash;
}
