#include "base/map.h"

static size_t home_of(const SkMap *map, uint64_t key) {
  return (size_t)(((key ^ (key >> 32)) * 0x9e3779b97f4a7c15U) >> 32) & (map->capacity - 1);
}

static SkKeyed *slot_for(const SkMap *map, uint64_t key) {
  size_t at = home_of(map, key);
  while (map->slots[at].key && map->slots[at].key != key) at = (at + 1) & (map->capacity - 1);
  return &map->slots[at];
}

SkKeyed *sk_map_find(const SkMap *map, uint64_t key) {
  if (map->count == 0) return NULL;
  SkKeyed *slot = slot_for(map, key);
  return slot->key ? slot : NULL;
}

static bool grow(SkMemory *memory, SkMap *map) {
  SkMap grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
  grown.slots = sk_mem_alloc(memory, grown.capacity * sizeof *grown.slots);
  if (!grown.slots) return false;
  for (size_t i = 0; i < map->capacity; i++) {
    if (map->slots[i].key) *slot_for(&grown, map->slots[i].key) = map->slots[i];
  }
  sk_map_free(memory, map);
  *map = grown;
  return true;
}

SkKeyed *sk_map_put(SkMemory *memory, SkMap *map, uint64_t key) {
  SkKeyed *slot = sk_map_find(map, key);
  if (slot) return slot;
  if (map->count * 3 >= map->capacity * 2 && !grow(memory, map)) return NULL;
  slot = slot_for(map, key);
  *slot = (SkKeyed){.key = key};
  map->count++;
  return slot;
}

void sk_map_remove(SkMap *map, uint64_t key) {
  SkKeyed *slot = sk_map_find(map, key);
  if (!slot) return;
  /* Later entries shift back into the hole, so that there are no tombstones to pile up. */
  size_t mask = map->capacity - 1, hole = (size_t)(slot - map->slots);
  for (size_t at = (hole + 1) & mask; map->slots[at].key; at = (at + 1) & mask) {
    if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
      map->slots[hole] = map->slots[at];
      hole = at;
    }
  }
  map->slots[hole].key = 0;
  map->count--;
}

SkKeyed *sk_map_next(const SkMap *map, const SkKeyed *entry) {
  for (size_t at = entry ? (size_t)(entry - map->slots) + 1 : 0; at < map->capacity; at++) {
    if (map->slots[at].key) return &map->slots[at];
  }
  return NULL;
}

void sk_map_clear(SkMap *map) {
  if (map->count) memset(map->slots, 0, map->capacity * sizeof *map->slots);
  map->count = 0;
}

void sk_map_free(SkMemory *memory, SkMap *map) {
  sk_mem_free(memory, map->slots, map->capacity * sizeof *map->slots);
  *map = (SkMap){0};
}
