/* Ticks, and the alarms that fall due on them. */
#ifndef SK_SIM_CLOCK_H
#define SK_SIM_CLOCK_H

#include "base/assert.h"
#include "base/sort.h"

enum { SK_WHEEL_SIZE = 2048 };

/* It lives inside its owner, whose memory must stay readable until the next tick's end even if the owner is freed. All
 * zeros is unset. */
typedef struct SkAlarm {
  struct SkAlarm *next, **link;
  int64_t due;    /* 0 while unset */
  uint64_t order; /* among those of one tick: the actor's id, then a count of what that actor has created */
} SkAlarm;

/* A wheel: setting and clearing cost the same however many are pending. */
typedef struct SkClock {
  int64_t tick;
  uint32_t rate;
  double dt;
  SkMemory *memory;
  SkKeyedList due;
  SkKeyedList next; /* those set for the next tick, which is most of them; some may have been cleared since */
  size_t rung;
  SkAlarm *wheel[SK_WHEEL_SIZE];
} SkClock;

/* The nearest whole number of ticks. */
static inline int64_t sk_clock_ticks(const SkClock *clock, double seconds) {
  return (int64_t)(seconds * clock->rate + 0.5);
}
static inline double sk_clock_seconds(const SkClock *clock, int64_t ticks) { return (double)ticks / clock->rate; }

static inline void sk_alarm_clear(SkAlarm *alarm) {
  if (alarm->link) {
    *alarm->link = alarm->next;
    if (alarm->next) alarm->next->link = alarm->link;
    alarm->link = NULL;
  }
  alarm->due = 0;
}

/* `due` is after the current tick. */
static inline void sk_alarm_set(SkClock *clock, SkAlarm *alarm, int64_t due) {
  SK_ASSERT(due > clock->tick);
  sk_alarm_clear(alarm);
  alarm->due = due;
  if (due == clock->tick + 1 && SK_PUSH(clock->memory, clock->next, (SkKeyed){alarm->order, {.pointer = alarm}}))
    return;
  alarm->link = &clock->wheel[(uint64_t)due % SK_WHEEL_SIZE];
  alarm->next = *alarm->link;
  if (alarm->next) alarm->next->link = &alarm->next;
  *alarm->link = alarm;
}

/* Begins the next tick. */
void sk_clock_advance(SkClock *clock);
/* The next of this tick's alarms that is still set, now cleared; null after the last. */
SkAlarm *sk_clock_ring(SkClock *clock);
/* The alarm that will probably ring `ahead` calls from now, for prefetching; or null. */
static inline SkAlarm *sk_clock_peek(const SkClock *clock, size_t ahead) {
  return clock->rung + ahead < clock->due.count ? clock->due.items[clock->rung + ahead].pointer : NULL;
}

#endif
