#include "sim/clock.h"

void sk_clock_advance(SkClock *clock) {
  SkMemory *memory = clock->memory;
  clock->tick++;
  SkKeyedList spent = clock->due;
  clock->due = clock->next;
  clock->next = spent;
  clock->next.count = clock->rung = 0;
  SkAlarm **link = &clock->wheel[(uint64_t)clock->tick % SK_WHEEL_SIZE];
  for (SkAlarm *alarm = *link; alarm; alarm = alarm->next) {
    if (alarm->due == clock->tick && SK_PUSH(memory, clock->due, (SkKeyed){alarm->order, {.pointer = alarm}})) {
      alarm->link = NULL;
    } else {
      *link = alarm;
      alarm->link = link;
      link = &alarm->next;
    }
  }
  *link = NULL;
  sk_sort_keyed(memory, &clock->due);
}

SkAlarm *sk_clock_ring(SkClock *clock) {
  while (clock->rung < clock->due.count) {
    const SkKeyed *entry = &clock->due.items[clock->rung++];
    SkAlarm *alarm = entry->pointer;
    if (alarm->due != clock->tick || alarm->order != entry->key) continue;
    alarm->due = 0;
    return alarm;
  }
  return NULL;
}
