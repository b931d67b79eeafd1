/* A set of small numbers, visited in ascending order. */
#ifndef SK_BASE_BITS_H
#define SK_BASE_BITS_H

#include "base/memory.h"

typedef SK_ARRAY(uint64_t) SkBits;

/* Whether the set now has room for `index`. */
static inline bool sk_bits_reserve(SkMemory *memory, SkBits *bits, uint32_t index) {
  while (bits->count <= index / 64) {
    if (!SK_PUSH(memory, *bits, 0)) return false;
  }
  return true;
}

static inline bool sk_bits_have(const SkBits *bits, uint32_t index) {
  return (bits->items[index / 64] >> (index % 64)) & 1;
}

static inline void sk_bits_add(SkBits *bits, uint32_t index) { bits->items[index / 64] |= (uint64_t)1 << (index % 64); }

static inline void sk_bits_remove(SkBits *bits, uint32_t index) {
  bits->items[index / 64] &= ~((uint64_t)1 << (index % 64));
}

/* Removes the lowest member from a copy of the set's word number `word`, and gives it. */
static inline uint32_t sk_bits_pop(uint64_t *members, size_t word) {
  uint32_t lowest = 0;
#if defined(__GNUC__)
  lowest = (uint32_t)__builtin_ctzll(*members);
#else
  while (!((*members >> lowest) & 1)) lowest++;
#endif
  *members &= *members - 1;
  return (uint32_t)word * 64 + lowest;
}

#endif
