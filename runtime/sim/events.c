#include "physics/walkers.h"
#include "sim/sim.h"

/* What one event's argument counts for against the limit, so that a few huge ones are a flood too. */
enum { BYTES_PER_EVENT = 128, BYTES_PER_COPY = 1024 };
/* Those who send fewer in a tick are not the cause of a flood, and may go past the limit by as much again. */
enum { FEW_EVENTS = 16 };
enum { LOOK_AHEAD = 8 };

void sk_events_queue(SkSim *sim, SkEvent event) {
  event.target_id = event.target->id;
  SK_PUSH(sim->memory, sim->queued.events, event);
}

void sk_events_raise(SkSim *sim, SkEvent event) {
  event.target_id = event.target->id;
  SK_PUSH(sim->memory, sim->delivering.events, event);
}

uint32_t sk_events_sent_by(const SkSim *sim, const SkActor *actor) {
  return actor && actor->sent_in == sim->queue_number ? actor->sent : 0;
}

static void drop_events_of(SkSim *sim, SkActor *sender) {
  SkQueue *queue = &sim->queued;
  size_t kept = 0, before_stays = queue->before_stays;
  for (size_t i = 0; i < queue->events.count; i++) {
    const SkEvent *event = &queue->events.items[i];
    if (event->kind != SK_EVENT_DATA || event->other != sender->id) {
      queue->events.items[kept++] = *event;
    } else if (i < before_stays) {
      queue->before_stays--;
    }
  }
  queue->events.count = kept;
  sim->scripted_events -= sk_events_sent_by(sim, sender);
  sender->sent = 0;
  sim->loudest = NULL;
}

bool sk_events_send(SkSim *sim, SkActor *sender, SkActor *target, SkName name, size_t offset, SkActor **culprit) {
  size_t size = sim->queued.bytes.count - offset, copies = target ? 1 : sim->living, limit = sim->options->max_events;
  size_t weight = copies + size / BYTES_PER_EVENT + copies * size / BYTES_PER_COPY;
  if (sim->scripted_events + weight > limit) {
    /* One who has filled much of the queue is to blame, and not whoever happens to send next. */
    bool hogged = sk_events_sent_by(sim, sim->loudest) > limit / 8;
    bool modest = sender && sk_events_sent_by(sim, sender) < FEW_EVENTS && weight <= limit &&
                  sim->scripted_events + weight <= 2 * limit;
    *culprit = hogged ? sim->loudest : sender;
    if (hogged) drop_events_of(sim, sim->loudest);
    if (hogged || !modest) return false;
  }
  sim->scripted_events += weight;
  if (sender) {
    sender->sent = sk_events_sent_by(sim, sender) + (uint32_t)weight;
    sender->sent_in = sim->queue_number;
    if (sender->sent > sk_events_sent_by(sim, sim->loudest)) sim->loudest = sender;
  }
  SkEvent event = {.target = target,
                   .name = name,
                   .kind = SK_EVENT_DATA,
                   .other = sender ? sender->id : 0,
                   .offset = offset,
                   .size = size};
  if (target) {
    sk_events_queue(sim, event);
    return true;
  }
  const SkRoster *everyone = sk_tagged(&sim->physics, 0);
  SK_EACH (const SkMember, member, everyone->members) {
    if (!sk_member_lives(&sim->physics, *member)) continue;
    event.target = sk_actor_of_body(sim, member->body);
    event.target_id = member->id;
    SK_PUSH(sim->memory, sim->queued.events, event);
  }
  return true;
}

static void remember_loss(SkSim *sim, SkActor *actor, const SkNotice *notice) {
  if (!actor->lost) actor->lost = sk_mem_alloc(sim->memory, SK_REMEMBERED * sizeof *actor->lost);
  if (!actor->lost) return;
  size_t older = 0;
  while (older < SK_REMEMBERED - 1 && actor->lost[older].id != notice->other) older++;
  memmove(actor->lost + 1, actor->lost, older * sizeof *actor->lost);
  actor->lost[0] = (SkLost){notice->other, notice->vector};
}

static SkEvent event_for(const SkSim *sim, uint32_t body, SkName name, SkEventKind kind, uint32_t other) {
  return (SkEvent){.target = sk_actor_of_body(sim, body),
                   .name = name,
                   .kind = kind,
                   .other = other,
                   .target_id = sk_body(&sim->physics, body)->id};
}

SkEvent sk_stay_event(const SkSim *sim, const SkNotice *stay) {
  if (!sk_member_lives(&sim->physics, (SkMember){stay->id, stay->body})) return (SkEvent){0};
  return event_for(sim, stay->body, stay->name, SK_EVENT_STAY, stay->other);
}

static void queue_stays(SkSim *sim) {
  SkQueue *queue = &sim->queued;
  SK_ASSERT(!queue->stays.count);
  if (!sim->physics.stays.count) return;
  const SkNotices empty = queue->stays;
  queue->stays = sim->physics.stays;
  sim->physics.stays = empty;
  queue->before_stays = queue->events.count;
}

static void queue_notices(SkSim *sim, const SkNotices *notices) {
  SK_EACH (const SkNotice, notice, *notices) {
    if (notice + LOOK_AHEAD < notices->items + notices->count)
      SK_PREFETCH(&sk_body_extra(&sim->physics, notice[LOOK_AHEAD].body)->owner);
    SK_PUSH(sim->memory, sim->queued.events,
            event_for(sim, notice->body, notice->name, SK_EVENT_SENSOR, notice->other));
  }
}

static void queue_bumps_and_breaks(SkSim *sim) {
  const SkPhysics *physics = &sim->physics;
  SK_EACH (const SkBump, bump, physics->bumps) {
    if (bump + LOOK_AHEAD < physics->bumps.items + physics->bumps.count)
      SK_PREFETCH(&sk_body_extra(physics, bump[LOOK_AHEAD].body)->owner);
    SkEvent event = event_for(sim, bump->body, sim->bump, SK_EVENT_BUMP, bump->other);
    event.blow = bump->blow;
    SK_PUSH(sim->memory, sim->queued.events, event);
  }
  for (size_t i = 0; physics->walkers && i < physics->walkers->footfalls.count; i++) {
    const SkFootfall *footfall = &physics->walkers->footfalls.items[i];
    SkEvent event = event_for(sim, footfall->bump.body, footfall->lands ? sim->land : sim->fall,
                              footfall->lands ? SK_EVENT_BUMP : SK_EVENT_BARE, footfall->bump.other);
    event.blow = footfall->bump.blow;
    SK_PUSH(sim->memory, sim->queued.events, event);
  }
  SK_EACH (const SkBreak, broken, physics->breaks) {
    SkEvent event = event_for(sim, broken->body, sim->joint_broke, SK_EVENT_BREAK, broken->other);
    event.joint = broken->joint;
    SK_PUSH(sim->memory, sim->queued.events, event);
  }
}

void sk_events_from_physics(SkSim *sim) {
  const SkPhysics *physics = &sim->physics;
  SK_EACH (const SkNotice, notice, physics->exits) remember_loss(sim, sk_actor_of_body(sim, notice->body), notice);
  for (size_t i = 1; i < physics->entries.count; i++) {
    /* A target that crossed has its exit straight after its enter. */
    const SkNotice *notice = &physics->entries.items[i];
    if (notice->body == notice[-1].body && notice->other == notice[-1].other)
      remember_loss(sim, sk_actor_of_body(sim, notice->body), notice);
  }
  queue_bumps_and_breaks(sim);
  /* Exits first, so that an actor who drops one target is free to take up another. */
  queue_notices(sim, &physics->exits);
  queue_notices(sim, &physics->entries);
  queue_stays(sim);
}

void sk_events_take(SkSim *sim) {
  SkQueue spent = sim->delivering;
  sim->delivering = sim->queued;
  sim->queued = spent;
  sk_queue_clear(&sim->queued);
  sim->scripted_events = 0;
  sim->delivery_order.count = sim->delivered = 0;
  sim->queue_number++;
  sim->loudest = NULL;
}

void sk_events_sort(SkSim *sim) {
  size_t count = sim->delivering.events.count;
  if (!SK_RESERVE(sim->memory, sim->delivery_order, count)) return;
  for (size_t i = 0; i < count; i++)
    sim->delivery_order.items[i] = (SkKeyed){sim->delivering.events.items[i].target_id, {i}};
  sim->delivery_order.count = count;
  sk_sort_keyed(sim->memory, &sim->delivery_order);
}
