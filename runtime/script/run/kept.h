/* Events that an actor is owed later, since it is faulted or their listener is suspended. Otherwise it would chase for
 * ever someone who left meanwhile. They go back into the queue in each tick. */
#ifndef SK_SCRIPT_RUN_KEPT_H
#define SK_SCRIPT_RUN_KEPT_H

#include "script/script.h"

/* Whose events were last kept in this tick, and where in the queue the first of them is. */
typedef struct SkKeptEvents {
  const SkActor *target;
  size_t first;
} SkKeptEvents;

static inline bool sk_event_can_be_kept(const SkEvent *event) {
  return event->kind == SK_EVENT_SENSOR || event->kind == SK_EVENT_TIMER || event->kind == SK_EVENT_BREAK;
}

void sk_kept_add(SkScript *script, SkKeptEvents *kept, const SkEvent *event);
/* For an event that is heard now: an enter or exit from before it would come too late to be true. */
void sk_kept_overtake(SkScript *script, const SkKeptEvents *kept, const SkEvent *event);
/* For when the target has had all its events. If it is owed many, an enter and an exit cancel each other. */
void sk_kept_thin(SkScript *script, const SkKeptEvents *kept);

#endif
