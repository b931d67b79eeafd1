#include "script/run/kept.h"

enum { MOST_KEPT_WHOLE = 256 };

/* The length of the sensor's name that an event's begins with. */
static size_t sensor_length(const char *event) {
  const char *dot = strrchr(event, '.');
  return dot ? (size_t)(dot - event) : 0;
}

static bool is_sighting_by(const SkEvent *event, const SkActor *target) {
  return event->kind == SK_EVENT_SENSOR && event->target == target;
}

/* Whether two of an actor's enters and exits are of one sensor and one other actor. */
static bool is_same_sighting(const SkScript *script, const SkEvent *one, const SkEvent *other) {
  if (one->other != other->other) return false;
  const char *name = sk_text_of(script, one->name), *other_name = sk_text_of(script, other->name);
  size_t length = sensor_length(name);
  return length == sensor_length(other_name) && strncmp(name, other_name, length) == 0;
}

/* Removes those whose target has been set to null. */
static void close_gaps(SkQueue *queue, size_t first) {
  size_t count = first;
  for (size_t i = first; i < queue->events.count; i++) {
    if (queue->events.items[i].target) queue->events.items[count++] = queue->events.items[i];
  }
  if (count < queue->events.count) queue->events.count = count;
}

void sk_kept_add(SkScript *script, SkKeptEvents *kept, const SkEvent *event) {
  SkSim *sim = script->sim;
  if (kept->target != event->target) {
    sk_kept_thin(script, kept);
    *kept = (SkKeptEvents){event->target, sim->queued.events.count};
  }
  SkActor *other = sk_actor_by_id(sim, event->other);
  if (other && !sk_actor_lives(other)) sk_actor_hold(sim, other);
  sk_events_queue(sim, *event);
}

void sk_kept_overtake(SkScript *script, const SkKeptEvents *kept, const SkEvent *event) {
  if (!is_sighting_by(event, kept->target)) return;
  SkQueue *queue = &script->sim->queued;
  for (size_t i = kept->first; i < queue->events.count; i++) {
    SkEvent *earlier = &queue->events.items[i];
    if (is_sighting_by(earlier, kept->target) && is_same_sighting(script, earlier, event)) earlier->target = NULL;
  }
  close_gaps(queue, kept->first);
}

void sk_kept_thin(SkScript *script, const SkKeptEvents *kept) {
  SkQueue *queue = &script->sim->queued;
  if (!kept->target || queue->events.count <= kept->first + MOST_KEPT_WHOLE) return;
  SkMap latest = {0};
  size_t count = 0;
  for (size_t i = kept->first; i < queue->events.count; i++) {
    SkEvent *event = &queue->events.items[i];
    if (!is_sighting_by(event, kept->target) || ++count <= MOST_KEPT_WHOLE) continue;
    const char *name = sk_text_of(script, event->name);
    SkKeyed *entry = sk_map_put(script->memory, &latest, sk_hash_bytes(event->other, name, sensor_length(name)) | 1);
    if (!entry) break;
    SkEvent *earlier = entry->pointer;
    bool cancels = earlier && earlier->name != event->name && is_same_sighting(script, earlier, event);
    if (cancels) earlier->target = event->target = NULL;
    entry->pointer = cancels ? NULL : event;
  }
  sk_map_free(script->memory, &latest);
  close_gaps(queue, kept->first);
}
