/* The queue of events between actors: filled in one tick, delivered in the next. */
#ifndef SK_SIM_EVENTS_H
#define SK_SIM_EVENTS_H

#include "sim/actors.h"

typedef enum SkEventKind {
  SK_EVENT_DATA,   /* its argument is packed in the queue's bytes */
  SK_EVENT_TIMER,  /* none */
  SK_EVENT_SENSOR, /* an enter or an exit: the actor `other` */
  SK_EVENT_STAY,   /* the actor `other` */
  SK_EVENT_BUMP,   /* `other`, if it is not 0, and `blow` */
  SK_EVENT_BREAK,  /* `other`, if it is not 0, and `joint` */
  SK_EVENT_SHOT,   /* its source `other`, if it is not 0, and `shot` */
  SK_EVENT_BARE,   /* none */
} SkEventKind;

typedef struct SkEvent {
  SkActor *target;
  SkName name;
  SkEventKind kind;
  uint32_t other; /* an id; for data, the sender's, or 0 */
  uint32_t target_id;
  union {
    struct {
      size_t offset, size;
    };
    SkBlow blow;
    uint32_t joint;
    struct {
      double damage, angle;
    } shot;
  };
} SkEvent;

typedef struct SkQueue {
  SK_ARRAY(SkEvent) events;
  SkBuffer bytes;
  /* Most ticks have more of these than of all other events, and most are heard by no one. So they stay as the sensors
   * gave them, in order of id, and count as queued after the first `before_stays` events. */
  SkNotices stays;
  size_t before_stays;
} SkQueue;

static inline size_t sk_queue_size(const SkQueue *queue) { return queue->events.count + queue->stays.count; }
static inline void sk_queue_clear(SkQueue *queue) {
  queue->events.count = queue->bytes.count = queue->stays.count = queue->before_stays = 0;
}
/* Its target is null if that has gone. */
SkEvent sk_stay_event(const SkSim *sim, const SkNotice *stay);

/* Queues an event for `target`, or for everyone if that is null. Its argument is what has been appended to
 * `queued.bytes` since `offset`. If the queue is full it gives false and the actor to blame, whose own events have been
 * dropped; when that is not `sender`, try again. */
bool sk_events_send(SkSim *sim, SkActor *sender, SkActor *target, SkName name, size_t offset, SkActor **culprit);
/* How much of the queue an actor, which may be null, has filled. */
uint32_t sk_events_sent_by(const SkSim *sim, const SkActor *actor);
/* Queues an event with no packed argument. */
void sk_events_queue(SkSim *sim, SkEvent event);
/* Queues what the last step and the sensors found. */
void sk_events_from_physics(SkSim *sim);
/* Takes all that has been queued for delivery in this tick; more may still be added by sk_events_raise(). */
void sk_events_take(SkSim *sim);
void sk_events_raise(SkSim *sim, SkEvent event);
/* Puts them in order: by actor id, then by creation. */
void sk_events_sort(SkSim *sim);

#endif
