/* What a save holds of the simulation as a whole: the clock and the queued events. */
#include "sim/save/save.h"

#include "physics/save/save.h"

void sk_sim_end_stays(SkSim *sim) {
  SK_EACH (SkActor *, actor, sim->departed) sk_actor_hold_until(*actor, SK_STAY_OVER);
}

void sk_sim_begin_load(SkSim *sim) {
  SK_ASSERT(sim->living == 0 && sim->departed.count == 0);
  sk_physics_begin_load(&sim->physics);
  sk_bullets_free(sim);
  sk_queue_clear(&sim->queued);
}

void sk_sim_end_load(SkSim *sim, uint32_t last_id) { sim->last_id = last_id; }

uint32_t sk_sim_code_clock(SkCodec *codec, SkSim *sim) {
  sim->clock.tick = (int64_t)sk_code_uint(codec, (uint64_t)sim->clock.tick, SK_SAVED_TICKS, "the tick");
  sk_physics_code_step(codec, &sim->physics);
  return sk_code_u32(codec, sim->last_id, SK_MAX_ID, "the last id");
}

/* Null unless it lives. */
static SkActor *living(const SkSim *sim, uint64_t id) {
  SkActor *actor = id ? sk_actor_by_id(sim, id) : NULL;
  return actor && sk_actor_lives(actor) ? actor : NULL;
}

/* Format 1 has only the normal. */
static void code_blow(SkCodec *codec, SkBlow *blow, SkVec position) {
  blow->normal = sk_code_vec(codec, blow->normal, 2, "a bump's normal");
  blow->point = codec->format == 1 ? position : sk_code_vec(codec, blow->point, SK_SAVED_COORDINATE, "a bump's point");
  blow->impulse =
      codec->format == 1 ? 0 : sk_code_between(codec, blow->impulse, 0, SK_LARGEST_IMPULSE, "a bump's impulse");
}

static SkEvent code_event(SkCodec *codec, const SkSim *sim, SkEvent event, uint32_t last_id) {
  size_t bytes = sim->queued.bytes.count;
  event.target = living(sim, sk_code_u32(codec, event.target_id, SK_MAX_ID, "an event's target"));
  sk_code_require(codec, event.target, "an event's target");
  event.name = sk_code_name(codec, event.name, SK_NAME_PASSING, "an event's name");
  event.kind = (SkEventKind)sk_code_uint(codec, event.kind, SK_EVENT_BARE, "an event's kind");
  event.other = sk_code_u32(codec, event.other, last_id, "an event's actor");
  if (event.kind == SK_EVENT_BUMP) code_blow(codec, &event.blow, sk_actor_position(sim, event.target));
  if (event.kind == SK_EVENT_BREAK) event.joint = sk_code_u32(codec, event.joint, UINT32_MAX, "a joint's id");
  if (event.kind == SK_EVENT_SHOT) {
    event.shot.damage = sk_code_between(codec, event.shot.damage, 0, SK_MAX_DAMAGE, "a shot's damage");
    event.shot.angle = sk_code_number(codec, event.shot.angle, 2 * SK_PI, "a shot's angle");
  }
  if (event.kind != SK_EVENT_DATA) return event;
  event.offset = (size_t)sk_code_uint(codec, event.offset, bytes, "an event's argument");
  event.size = (size_t)sk_code_uint(codec, event.size, bytes - event.offset, "an event's argument");
  sk_code_require(codec, event.size, "an event's argument");
  return event;
}

static SkEvent queued_event(const SkSim *sim, size_t place) {
  const SkQueue *queue = &sim->queued;
  if (place < queue->before_stays) return queue->events.items[place];
  if (place - queue->before_stays < queue->stays.count)
    return sk_stay_event(sim, &queue->stays.items[place - queue->before_stays]);
  return queue->events.items[place - queue->stays.count];
}

static void code_events(SkCodec *codec, SkSim *sim, uint32_t last_id) {
  sim->scripted_events = sk_code_u32(codec, (uint32_t)sim->scripted_events, UINT32_MAX, "the count of events");
  size_t size = sim->queued.bytes.count;
  const uint8_t *bytes = sk_code_bytes(codec, sim->queued.bytes.items, &size);
  if (codec->reading && size) sk_put_bytes(&sim->queued.bytes, bytes, size);
  sk_code_check_memory(codec);
  for (size_t i = 0; i < sk_queue_size(&sim->queued); i++) {
    SkEvent event = queued_event(sim, i);
    if (event.target && living(sim, event.target_id) && sk_code_flag(codec, true))
      code_event(codec, sim, event, last_id);
  }
  for (SkEvent checked = {0}; sk_code_flag(codec, false);) {
    SkEvent event = code_event(codec, sim, (SkEvent){0}, last_id);
    /* The copies of a broadcast share their argument. */
    if (event.kind == SK_EVENT_DATA && (event.offset != checked.offset || event.size != checked.size)) {
      sk_code_require(codec, sk_value_is_packed(sim->queued.bytes.items + event.offset, event.size),
                      "an event's argument");
      checked = event;
    }
    sk_events_queue(sim, event);
  }
}

void sk_sim_code_relations(SkCodec *codec, SkSim *sim, uint32_t last_id) {
  sk_physics_code_relations(codec, &sim->physics, last_id);
  code_events(codec, sim, last_id);
}
