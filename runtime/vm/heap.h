/* Blocks for Lua: small ones from slabs of one size each, large ones straight from SkMemory. */
#ifndef SK_VM_HEAP_H
#define SK_VM_HEAP_H

#include "base/memory.h"

/* The eight bytes before every block. From the lowest bit: 8 of marks, 12 for its place in its slab, 44 of serial. */
typedef struct SkBlock {
  uint64_t bits;
} SkBlock;

enum { SK_BLOCK_PLACE_SHIFT = 8, SK_BLOCK_SERIAL_SHIFT = 20, SK_HEAP_GRAIN = 8, SK_HEAP_LARGEST_SMALL = 1024 };

static inline SkBlock *sk_block_of(const void *bytes) { return (SkBlock *)bytes - 1; }
static inline uint64_t sk_block_serial(const SkBlock *block) { return block->bits >> SK_BLOCK_SERIAL_SHIFT; }
static inline void sk_block_set_serial(SkBlock *block, uint64_t serial) {
  block->bits = (block->bits & (((uint64_t)1 << SK_BLOCK_SERIAL_SHIFT) - 1)) | serial << SK_BLOCK_SERIAL_SHIFT;
}

typedef struct SkSizeClass {
  struct SkSlab *open; /* the slabs that have room */
  size_t bytes;        /* in all its slabs */
} SkSizeClass;

/* Set `memory` and zero the rest. */
typedef struct SkHeap {
  SkMemory *memory;
  SkSizeClass classes[SK_HEAP_LARGEST_SMALL / SK_HEAP_GRAIN + 1];
} SkHeap;

/* Not zeroed, and with no marks or serial; null if there is no memory. Sizes are above zero. */
void *sk_heap_take(SkHeap *heap, size_t size);
void sk_heap_give(SkHeap *heap, void *bytes, size_t size);
void *sk_heap_resize(SkHeap *heap, void *bytes, size_t old_size, size_t new_size);
/* Every block must have been given back. */
void sk_heap_free(SkHeap *heap);

#endif
