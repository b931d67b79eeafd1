/* What holds of the simulation between two ticks. */
#include "base/hash.h"
#include "sim/sim.h"

#ifdef SKULK_CHECKS

static void validate_living(const SkSim *sim, uint32_t body) {
  const SkActor *actor = sk_actor_of_body(sim, body);
  SK_ASSERT(actor->body == body && actor->id == sk_body(&sim->physics, body)->id && actor->id <= sim->last_id);
  SK_ASSERT(sk_actor_by_id(sim, actor->id) == actor && !actor->held_until);
  SK_ASSERT(actor->type && actor->family && actor->family <= actor->id && actor->progress >= 0);
  SK_ASSERT(actor->shown_count <= SK_MAX_SHOWN);
  for (uint32_t i = 1; i < actor->shown_count; i++)
    SK_ASSERT(strcmp(actor->shown[i - 1].name, actor->shown[i].name) < 0);
}

static void validate_namesakes(const SkSim *sim, size_t named) {
  SK_EACH_ENTRY (entry, sim->by_name) {
    const SkActor *first = entry->pointer, *actor = first;
    SK_ASSERT(sk_actor_by_name(sim, first->name) == first);
    do {
      const SkActor *next = actor->next_namesake;
      SK_ASSERT(named > 0 && sk_actor_lives(actor) && next->previous_namesake == actor);
      SK_ASSERT(next == first || next->id > actor->id);
      named--;
      actor = next;
    } while (actor != first);
  }
  SK_ASSERT(named == 0);
}

static void validate_actors(const SkSim *sim) {
  size_t living = 0, named = 0;
  uint64_t families = 0; /* a sum of hashes, which checks every family's size with no memory */
  for (uint32_t body = 0; body < sim->physics.bodies.count; body++) {
    if (!sk_body(&sim->physics, body)->id) continue;
    validate_living(sim, body);
    const SkActor *actor = sk_actor_of_body(sim, body);
    living++;
    named += actor->name != NULL;
    if (actor->family != actor->id) families += sk_mix(actor->family);
  }
  SK_EACH_ENTRY (entry, sim->family_sizes) families -= entry->number * sk_mix(entry->key);
  SK_ASSERT(families == 0);
  SK_EACH (SkActor *const, entry, sim->departed) {
    const SkActor *actor = *entry;
    SK_ASSERT(!sk_actor_lives(actor) && actor->held_until && sk_actor_by_id(sim, actor->id) == actor);
    SK_ASSERT(actor->last_tags && !actor->shown_count);
  }
  SK_ASSERT(living == sim->living && living + sim->departed.count == sim->by_id.count);
  validate_namesakes(sim, named);
}

static void validate_events(const SkSim *sim) {
  size_t bytes = sim->queued.bytes.count;
  SK_EACH (const SkEvent, event, sim->queued.events) {
    SK_ASSERT(event->name && event->target && sk_actor_by_id(sim, event->target_id) == event->target);
    SK_ASSERT(event->kind != SK_EVENT_DATA || (event->offset <= bytes && event->size <= bytes - event->offset));
  }
  SK_ASSERT(sim->queued.before_stays <= sim->queued.events.count);
  SK_ASSERT(sim->delivered <= sim->delivery_order.count);
  SK_ASSERT(!sim->loudest || sk_actor_by_id(sim, sim->loudest->id) == sim->loudest);
}

static void validate_clock(const SkClock *clock) {
  SK_ASSERT(clock->tick >= 0 && clock->rung <= clock->due.count);
  for (size_t slot = 0; slot < SK_WHEEL_SIZE; slot++) {
    for (SkAlarm *const *link = &clock->wheel[slot]; *link; link = &(*link)->next)
      SK_ASSERT((*link)->link == link && (*link)->due > clock->tick && (uint64_t)(*link)->due % SK_WHEEL_SIZE == slot);
  }
}

static void validate_landmarks(const SkSim *sim) {
  size_t bytes = 0, markers = 0, tagged = 0;
  SK_EACH_ENTRY (entry, sim->markers.first_by_tag) {
    for (const SkMarker *marker = entry->pointer; marker; marker = marker->links[SK_MARKERS_ALIKE].next, tagged++)
      SK_ASSERT(marker->tag == entry->key);
  }
  SK_EACH_MARKER (marker, sim->markers) {
    markers++;
    SK_ASSERT(marker->serial && marker->serial <= sim->last_marker && marker->tag && marker->fields);
    bytes += SK_MARKER_BYTES + marker->size;
  }
  SK_EACH (const SkNamedRoute, named, sim->routes) {
    SK_ASSERT(named->name && named->route->references > 0 && named->route->count > 0);
    SK_ASSERT(sk_route_named(sim, named->name) == named->route);
    bytes += named->route->count * sizeof(SkRoutePoint);
  }
  SK_ASSERT(bytes == sim->landmark_bytes && markers == sim->markers.count && tagged == markers);
  const SkCells *cells = &sim->cells;
  SK_ASSERT((cells->size > 0) == (cells->marks != NULL) && (cells->size > 0) == (sk_cell_count(cells) > 0));
  SK_ASSERT(cells->walls <= sim->physics.walls.last_group);
}

void sk_sim_validate(const SkSim *sim) {
  if (sim->memory->failed) return;
  sk_physics_validate(&sim->physics);
  validate_actors(sim);
  validate_events(sim);
  validate_clock(&sim->clock);
  validate_landmarks(sim);
  sk_moves_validate(sim);
  sk_bullets_validate(sim);
}

#endif
