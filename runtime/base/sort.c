#include "base/sort.h"

enum { FEW = 40, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

/* Bodies in a row are often listed from the far end, which is the worst order for what follows. */
static void reverse_descending_start(SkKeyed *items, size_t count) {
  size_t end = 1;
  while (end < count && items[end].key < items[end - 1].key) end++;
  for (size_t first = 0; first < --end; first++) {
    SkKeyed item = items[first];
    items[first] = items[end];
    items[end] = item;
  }
}

static void insertion_sort(SkKeyed *items, size_t count) {
  reverse_descending_start(items, count);
  for (size_t i = 1; i < count; i++) {
    SkKeyed item = items[i];
    size_t at = i;
    for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

static void scatter_by_digit(const SkKeyed *from, SkKeyed *to, size_t count, int shift) {
  size_t starts[DIGITS] = {0};
  for (size_t i = 0; i < count; i++) starts[(from[i].key >> shift) % DIGITS]++;
  for (size_t digit = 0, total = 0; digit < DIGITS; digit++) {
    size_t size = starts[digit];
    starts[digit] = total;
    total += size;
  }
  for (size_t i = 0; i < count; i++) to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

/* `room` holds as many again. */
static void radix_sort(SkKeyed *items, size_t count, SkKeyed *room) {
  uint64_t varying = 0;
  bool low_descends = false;
  for (size_t i = 1; i < count; i++) {
    varying |= items[i].key ^ items[0].key;
    low_descends |= (uint32_t)items[i].key < (uint32_t)items[i - 1].key;
  }
  /* A list of pairs is often made in the order of one side. */
  if (!low_descends) varying &= ~(uint64_t)UINT32_MAX;
  SkKeyed *from = items, *to = room;
  for (int shift = 0; shift < 64;) {
    if (!((varying >> shift) & 1)) {
      shift++;
      continue;
    }
    scatter_by_digit(from, to, count, shift);
    SkKeyed *filled = to;
    to = from;
    from = filled;
    shift += DIGIT_BITS;
  }
  if (from != items) memcpy(items, from, count * sizeof *from);
}

/* Many lists are in order but for a few that were added last. So only those are sorted, and then merged in. */
void sk_sort_keyed(SkMemory *memory, SkKeyedList *list) {
  size_t count = list->count, ordered = 1;
  if (count <= FEW) {
    insertion_sort(list->items, count);
    return;
  }
  while (ordered < count && list->items[ordered - 1].key <= list->items[ordered].key) ordered++;
  if (ordered < count / 2) ordered = 0;
  size_t rest = count - ordered;
  if (!rest || !SK_RESERVE(memory, *list, count + rest)) return;
  SkKeyed *items = list->items, *room = items + count;
  if (rest <= FEW) {
    insertion_sort(items + ordered, rest);
  } else {
    radix_sort(items + ordered, rest, room);
  }
  if (!ordered) return;
  memcpy(room, items + ordered, rest * sizeof *items);
  while (rest) {
    bool is_earlier_greater = ordered && items[ordered - 1].key > room[rest - 1].key;
    items[--count] = is_earlier_greater ? items[--ordered] : room[--rest];
  }
}
