#include "vm/heap.h"

/* AddressSanitizer can watch only blocks that come from the C heap one by one. */
#if defined(__SANITIZE_ADDRESS__)
#define USE_SLABS false
#elif defined(__has_feature)
#define USE_SLABS (!__has_feature(address_sanitizer))
#else
#define USE_SLABS true
#endif

enum { PLACE_MASK = 0xfff, LARGEST_SLAB = (PLACE_MASK + 1) * SK_HEAP_GRAIN, FEWEST_BLOCKS = 8 };
enum { FINE_CLASSES_END = 512, COARSE_STEP = 64 };
_Static_assert(SK_HEAP_LARGEST_SMALL % COARSE_STEP == 0, "rounding up must not pass the last class");

typedef struct SkSlab {
  struct SkSlab *next, *previous;
  _Alignas(SK_HEAP_GRAIN) void *free_list;
  uint32_t size, fresh; /* no block from offset `fresh` on has been used yet */
  uint32_t taken, capacity;
} SkSlab;
_Static_assert(sizeof(SkSlab) % SK_HEAP_GRAIN == 0, "a block's place in its slab is counted in grains");

static bool is_small(size_t size) { return size <= SK_HEAP_LARGEST_SMALL && USE_SLABS; }

/* Large classes are coarser. A new thread's stack and one that has been closed and has regrown then share a class, and
 * neither leaves the other's slabs nearly empty. */
static size_t grains(size_t size) {
  if (size > FINE_CLASSES_END) size = (size + COARSE_STEP - 1) / COARSE_STEP * COARSE_STEP;
  return (size + SK_HEAP_GRAIN - 1) / SK_HEAP_GRAIN;
}

static size_t stride(size_t size) { return grains(size) * SK_HEAP_GRAIN + sizeof(SkBlock); }

static void link_slab(SkSizeClass *class, SkSlab *slab) {
  slab->previous = NULL;
  slab->next = class->open;
  if (class->open) class->open->previous = slab;
  class->open = slab;
}

static void unlink_slab(SkSizeClass *class, SkSlab *slab) {
  if (slab->next) slab->next->previous = slab->previous;
  *(slab->previous ? &slab->previous->next : &class->open) = slab->next;
}

/* A class doubles until its slabs are of the largest size, so that a small world stays small. */
static SkSlab *add_slab(SkHeap *heap, SkSizeClass *class, size_t block_size) {
  size_t room = class->bytes < LARGEST_SLAB - sizeof(SkSlab) ? class->bytes : LARGEST_SLAB - sizeof(SkSlab);
  size_t capacity = room / block_size > FEWEST_BLOCKS ? room / block_size : FEWEST_BLOCKS;
  size_t size = sizeof(SkSlab) + capacity * block_size;
  SkSlab *slab = sk_mem_resize(heap->memory, NULL, 0, size);
  if (!slab) return NULL;
  *slab = (SkSlab){.size = (uint32_t)size, .fresh = sizeof(SkSlab), .capacity = (uint32_t)capacity};
  class->bytes += size;
  link_slab(class, slab);
  return slab;
}

static void free_slab(SkHeap *heap, SkSizeClass *class, SkSlab *slab) {
  unlink_slab(class, slab);
  class->bytes -= slab->size;
  sk_mem_free(heap->memory, slab, slab->size);
}

static void *resize_large(SkHeap *heap, void *bytes, size_t old_size, size_t new_size) {
  SkBlock *block = sk_mem_resize(heap->memory, bytes ? sk_block_of(bytes) : NULL, bytes ? old_size + sizeof *block : 0,
                                 new_size + sizeof *block);
  if (!block) return NULL;
  block->bits = 0;
  return block + 1;
}

void *sk_heap_take(SkHeap *heap, size_t size) {
  if (!is_small(size)) return resize_large(heap, NULL, 0, size);
  SkSizeClass *class = &heap->classes[grains(size)];
  SkSlab *slab = class->open ? class->open : add_slab(heap, class, stride(size));
  if (!slab) return NULL;
  char *bytes = slab->free_list;
  if (bytes) {
    memcpy(&slab->free_list, bytes, sizeof slab->free_list);
  } else {
    bytes = (char *)slab + slab->fresh + sizeof(SkBlock);
    slab->fresh += (uint32_t)stride(size);
  }
  if (++slab->taken == slab->capacity) unlink_slab(class, slab);
  sk_block_of(bytes)->bits = (uint64_t)(bytes - (char *)slab) / SK_HEAP_GRAIN << SK_BLOCK_PLACE_SHIFT;
  return bytes;
}

void sk_heap_give(SkHeap *heap, void *bytes, size_t size) {
  if (!is_small(size)) {
    sk_mem_free(heap->memory, sk_block_of(bytes), size + sizeof(SkBlock));
    return;
  }
  SkSizeClass *class = &heap->classes[grains(size)];
  size_t place = sk_block_of(bytes)->bits >> SK_BLOCK_PLACE_SHIFT & PLACE_MASK;
  SkSlab *slab = (void *)((char *)bytes - place * SK_HEAP_GRAIN);
  memcpy(bytes, &slab->free_list, sizeof slab->free_list);
  slab->free_list = bytes;
  if (slab->taken-- == slab->capacity) link_slab(class, slab);
  /* The last open slab stays, or one block made and freed over and over would cost a slab each time. */
  if (slab->taken == 0 && (slab->next || slab->previous)) free_slab(heap, class, slab);
}

void *sk_heap_resize(SkHeap *heap, void *bytes, size_t old_size, size_t new_size) {
  if (!is_small(old_size) && !is_small(new_size)) return resize_large(heap, bytes, old_size, new_size);
  if (grains(old_size) == grains(new_size)) return bytes;
  void *moved = sk_heap_take(heap, new_size);
  if (!moved) return NULL;
  memcpy(moved, bytes, old_size < new_size ? old_size : new_size);
  sk_heap_give(heap, bytes, old_size);
  return moved;
}

void sk_heap_free(SkHeap *heap) {
  for (size_t i = 0; i < SK_COUNT_OF(heap->classes); i++) {
    while (heap->classes[i].open) free_slab(heap, &heap->classes[i], heap->classes[i].open);
  }
}
