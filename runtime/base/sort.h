/* The stable sort behind every fixed order in a tick. */
#ifndef SK_BASE_SORT_H
#define SK_BASE_SORT_H

#include "base/map.h"

typedef SK_ARRAY(SkKeyed) SkKeyedList;

/* Sorts by key in linear time, keeping the order of equal keys. It grows the list's capacity for scratch room, so a
 * list that is kept between ticks soon stops allocating. With no memory the list is left as it was. */
void sk_sort_keyed(SkMemory *memory, SkKeyedList *list);

/* A key that sorts as a double of zero or more does. */
static inline uint64_t sk_key_of_distance(double distance) {
  uint64_t bits;
  distance += 0.0;
  memcpy(&bits, &distance, sizeof bits);
  return bits;
}

#endif
