#include "sim/sim.h"

enum { MANY_EVENTS = 4096 };

bool sk_sim_init(SkSim *sim, SkMemory *memory, SkNames *names, const skulk_options *options, SkOutbox *outbox) {
  memset(sim, 0, sizeof *sim);
  sim->memory = sim->queued.bytes.memory = sim->delivering.bytes.memory = memory;
  sim->names = names;
  sim->options = options;
  sim->outbox = outbox;
  sim->bump = sk_name(names, "bump");
  sim->joint_broke = sk_name(names, "joint_broke");
  sim->land = sk_name(names, "land");
  sim->fall = sk_name(names, "fall");
  sim->queue_number = 1;
  sk_atlas_init(&sim->trips.atlas, &sim->physics, memory);
  sim->clock.memory = memory;
  sim->clock.rate = options->tick_rate;
  sim->clock.dt = 1.0 / options->tick_rate;
  return sk_physics_init(&sim->physics, memory, names, sim->clock.dt, options->max_events) && sim->bump &&
         sim->joint_broke && sim->land && sim->fall;
}

static void free_queue(SkMemory *memory, SkQueue *queue) {
  SK_RELEASE(memory, queue->events);
  SK_RELEASE(memory, queue->stays);
  sk_buffer_free(&queue->bytes);
}

void sk_sim_free(SkSim *sim) {
  SkMemory *memory = sim->memory;
  if (!memory) return;
  for (uint32_t body = 0; body < sim->physics.bodies.count; body++) {
    if (sk_body(&sim->physics, body)->id) sk_actor_remove(sim, sk_actor_of_body(sim, body));
  }
  sk_moves_free(sim);
  sk_bullets_free(sim);
  sk_physics_free(&sim->physics);
  sk_landmarks_free(sim);
  sk_sim_free_baseline(sim);
  sk_map_free(memory, &sim->by_id);
  sk_map_free(memory, &sim->by_name);
  sk_map_free(memory, &sim->family_sizes);
  free_queue(memory, &sim->queued);
  free_queue(memory, &sim->delivering);
  SK_RELEASE(memory, sim->departed);
  SK_RELEASE(memory, sim->delivery_order);
  SK_RELEASE(memory, sim->clock.due);
  SK_RELEASE(memory, sim->clock.next);
}

void sk_sim_mark_names(SkSim *sim) {
  SK_EACH (SkEvent, event, sim->queued.events) sk_name_mark(sim->names, event->name);
  SK_EACH (SkNotice, stay, sim->queued.stays) sk_name_mark(sim->names, stay->name);
}

skulk_event *sk_outbox_add(SkSim *sim, skulk_event_kind kind, const SkActor *actor) {
  SkOutbox *outbox = sim->outbox;
  if (!SK_PUSH(outbox->arena.memory, outbox->events, (skulk_event){.kind = kind, .tick = sim->clock.tick})) return NULL;
  skulk_event *event = &outbox->events.items[outbox->events.count - 1];
  if (actor) {
    event->actor = actor->id;
    event->actor_name = sk_arena_string(&outbox->arena, actor->name);
    event->type = sk_name_lasting_text(sim->names, actor->type);
    event->state = sk_name_lasting_text(sim->names, actor->state);
  }
  return event;
}

void sk_outbox_clear(SkOutbox *outbox) {
  /* A scene's spawns can make it far larger than any later tick needs. */
  if (outbox->events.capacity > MANY_EVENTS && outbox->events.count < outbox->events.capacity / 16)
    SK_RELEASE(outbox->arena.memory, outbox->events);
  outbox->events.count = 0;
  sk_arena_reset(&outbox->arena);
}

void sk_outbox_take_room(SkOutbox *outbox, SkOutbox *spent) {
  if (spent->events.capacity <= MANY_EVENTS || spent->events.capacity <= outbox->events.capacity) return;
  SkOutbox small = *outbox;
  if (small.events.count) memcpy(spent->events.items, small.events.items, small.events.count * sizeof(skulk_event));
  outbox->events = spent->events;
  outbox->events.count = small.events.count;
  spent->events = small.events;
  spent->events.count = 0;
}

void sk_outbox_free(SkOutbox *outbox) {
  SK_RELEASE(outbox->arena.memory, outbox->events);
  sk_arena_free(&outbox->arena);
}
