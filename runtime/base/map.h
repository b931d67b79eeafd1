/* A hash map from non-zero 64-bit keys to a number or a pointer. */
#ifndef SK_BASE_MAP_H
#define SK_BASE_MAP_H

#include "base/memory.h"

typedef struct SkKeyed {
  uint64_t key;
  union {
    uint64_t number;
    void *pointer;
  };
} SkKeyed;

/* All zeros is empty. */
typedef struct SkMap {
  SkKeyed *slots;
  size_t count, capacity;
} SkMap;

/* The entry, or null. It is valid until the map changes. */
SkKeyed *sk_map_find(const SkMap *map, uint64_t key);
/* The entry, added with a zero value if need be; null if there is no memory. */
SkKeyed *sk_map_put(SkMemory *memory, SkMap *map, uint64_t key);
void sk_map_remove(SkMap *map, uint64_t key);
void sk_map_clear(SkMap *map);
void sk_map_free(SkMemory *memory, SkMap *map);

/* The entry after `entry`, or the first for null; null after the last. The order means nothing. */
SkKeyed *sk_map_next(const SkMap *map, const SkKeyed *entry);
#define SK_EACH_ENTRY(entry, map) \
  for (SkKeyed *entry = NULL; ((entry) = sk_map_next(&(map), entry));) // NOLINT(bugprone-macro-parentheses)

static inline void *sk_map_pointer(const SkMap *map, uint64_t key) {
  SkKeyed *entry = sk_map_find(map, key);
  return entry ? entry->pointer : NULL;
}

#endif
