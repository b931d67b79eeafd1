#include "base/sort.h"

enum { FEW = 40, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void insertion_sort(SkKeyed *items, size_t count) {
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

void sk_sort_keyed(SkMemory *memory, SkKeyedList *list) {
  size_t count = list->count;
  if (count <= FEW) {
    insertion_sort(list->items, count);
    return;
  }
  uint64_t varying = 0;
  bool sorted = true;
  for (size_t i = 1; i < count; i++) {
    varying |= list->items[i].key ^ list->items[0].key;
    sorted &= list->items[i - 1].key <= list->items[i].key;
  }
  if (sorted || !SK_RESERVE(memory, *list, count * 2)) return;
  SkKeyed *from = list->items, *to = list->items + count;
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
  if (from != list->items) memcpy(list->items, from, count * sizeof *from);
}
