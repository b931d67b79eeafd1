#include "base/region.h"

#include "base/assert.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* What comes before each block's bytes. It is not part of an image. */
typedef struct SkRegionBlock {
  _Alignas(max_align_t) size_t size;
  uint32_t place;   /* in the region's list, while it is there */
  uint32_t holders; /* the lists that have it: the region's and its images' */
} SkRegionBlock;
_Static_assert(sizeof(SkRegionBlock) % 16 == 0, "a block must be as aligned as the parent's");

struct SkRegion {
  SkMemory memory;
  SkMemory *parent;
  SkRegionBlocks blocks; /* its room never shrinks, so that any image's list fits */
  size_t images;
  size_t block_bytes; /* of every block that any list has */
  bool open;
};

static size_t with_header(size_t size) { return sizeof(SkRegionBlock) + size; }

static void let_go(SkRegion *region, SkRegionBlock *block) {
  if (--block->holders) return;
  region->block_bytes -= block->size;
  sk_mem_free(region->parent, block, with_header(block->size));
}

static void cut_list(SkRegion *region, SkRegionBlocks *list, size_t count) {
  while (list->count > count) let_go(region, list->items[--list->count]);
}

/* Two lists of one region mostly agree, so few blocks are touched. `to` must have room. */
static void assign_list(SkRegion *region, SkRegionBlocks *to, const SkRegionBlocks *from) {
  SK_ASSERT(to->capacity >= from->count);
  cut_list(region, to, from->count);
  for (size_t i = 0; i < from->count; i++) {
    if (i < to->count && to->items[i] == from->items[i]) continue;
    from->items[i]->holders++;
    if (i < to->count) let_go(region, to->items[i]);
    to->items[i] = from->items[i];
  }
  to->count = from->count;
}

/* ---- The allocator ---- */

static SkRegionBlock *new_block(SkRegion *region, size_t size, size_t place) {
  SkRegionBlock *block = sk_mem_resize(region->parent, NULL, 0, with_header(size));
  if (!block) return NULL;
  *block = (SkRegionBlock){.size = size, .place = (uint32_t)place, .holders = 1};
  region->block_bytes += size;
  return block;
}

static SkRegionBlock *add_block(SkRegion *region, size_t size) {
  SkRegionBlocks *list = &region->blocks;
  if (list->count == UINT32_MAX || !SK_RESERVE(region->parent, *list, list->count + 1)) return NULL;
  SkRegionBlock *block = new_block(region, size, list->count);
  if (block) list->items[list->count++] = block;
  return block;
}

static SkRegionBlock *resize_block(SkRegion *region, SkRegionBlock *block, size_t size) {
  SkRegionBlock *resized;
  if (block->holders == 1) {
    resized = sk_mem_resize(region->parent, block, with_header(block->size), with_header(size));
    if (!resized) return NULL;
    region->block_bytes += size - resized->size;
    resized->size = size;
  } else {
    resized = new_block(region, size, block->place);
    if (!resized) return NULL;
    memcpy(resized + 1, block + 1, size < block->size ? size : block->size);
    let_go(region, block);
  }
  return region->blocks.items[resized->place] = resized;
}

static void remove_block(SkRegion *region, SkRegionBlock *block) {
  SkRegionBlock *last = region->blocks.items[--region->blocks.count];
  last->place = block->place;
  region->blocks.items[block->place] = last;
  let_go(region, block);
}

static void *allocate(void *user, void *bytes, size_t old_size, size_t new_size) {
  SkRegion *region = user;
  SkRegionBlock *block = bytes ? (SkRegionBlock *)bytes - 1 : NULL;
  SK_ASSERT(region->open && (block || new_size));
  SK_ASSERT(!block || (block->place < region->blocks.count && region->blocks.items[block->place] == block));
  SK_ASSERT(old_size == (block ? block->size : 0));
  (void)old_size;
  if (block && new_size == 0) {
    remove_block(region, block);
    return NULL;
  }
  if (new_size > SIZE_MAX - sizeof *block) return NULL;
  block = block ? resize_block(region, block, new_size) : add_block(region, new_size);
  return block ? block + 1 : NULL;
}

SkRegion *sk_region_open(SkMemory *parent) {
  SkRegion *region = sk_mem_alloc(parent, sizeof *region);
  if (!region) return NULL;
  *region = (SkRegion){.memory = {.allocate = allocate, .user = region}, .parent = parent, .open = true};
  sk_mem_ally(&region->memory, parent);
  return region;
}

SkMemory *sk_region_memory(SkRegion *region) { return &region->memory; }

size_t sk_region_idle_bytes(const SkRegion *region) { return region->block_bytes - region->memory.bytes; }

static void free_if_unused(SkRegion *region) {
  if (region->open || region->images) return;
  SK_ASSERT(region->block_bytes == 0);
  sk_mem_leave_allies(&region->memory);
  SK_RELEASE(region->parent, region->blocks);
  sk_mem_free(region->parent, region, sizeof *region);
}

void sk_region_close(SkRegion *region) {
  SK_ASSERT(region->open && region->blocks.count == 0);
  region->open = false;
  free_if_unused(region);
}

/* ---- Images ---- */

/* Blocks lie far apart, where the processor cannot guess the next. */
static SkRegionBlock *fetch_block(const SkRegionBlocks *list, size_t place) {
  enum { LOOK_AHEAD = 8 };
  if (place + LOOK_AHEAD < list->count) SK_PREFETCH(list->items[place + LOOK_AHEAD]);
  return list->items[place];
}

#ifdef __SSE2__
static void stream_line(uint8_t *to, const uint8_t *from) {
  const __m128i *in = (const void *)from;
  __m128i *out = (void *)to;
  __m128i a = _mm_loadu_si128(in), b = _mm_loadu_si128(in + 1), c = _mm_loadu_si128(in + 2),
          d = _mm_loadu_si128(in + 3);
  SK_PREFETCH(from + (size_t)4 * SK_CACHE_LINE);
  _mm_stream_si128(out, a);
  _mm_stream_si128(out + 1, b);
  _mm_stream_si128(out + 2, c);
  _mm_stream_si128(out + 3, d);
}
#endif

/* A region larger than the cache is quicker to write past it, which saves reading each line first. memcpy() does so
 * for one large block, and cannot know that these add up to one. `whole` is their total. */
static void copy_part(uint8_t *to, const uint8_t *from, size_t size, size_t whole) {
#ifdef __SSE2__
  enum { LARGE_REGION = 16 << 20, LARGE_BLOCK = 4096, LANES = 4 };
  if (whole >= LARGE_REGION && size >= LARGE_BLOCK) {
    size_t head = -(uintptr_t)to % SK_CACHE_LINE, lane = (size - head) / LANES / SK_CACHE_LINE * SK_CACHE_LINE;
    memcpy(to, from, head);
    /* The processor reads ahead only within a page, so several are kept going at once. */
    for (size_t line = head; line < head + lane; line += SK_CACHE_LINE) {
      for (size_t at = line; at < head + LANES * lane; at += lane) stream_line(to + at, from + at);
    }
    size_t done = head + LANES * lane;
    memcpy(to + done, from + done, size - done);
    return;
  }
#endif
  (void)whole;
  memcpy(to, from, size);
}

/* Writes that pass the cache are not ordered with others, and the host may hand the world to another thread. */
static void end_copy(void) {
#ifdef __SSE2__
  _mm_sfence();
#endif
}

/* The old contents are not worth moving, and images are too large and too many for an array's usual slack. */
static bool make_room(SkRegion *region, SkRegionImage *image) {
  size_t size = region->memory.bytes;
  if (size <= image->bytes.capacity && size >= image->bytes.capacity / 2) return true;
  SK_RELEASE(region->parent, image->bytes);
  return SK_RESERVE(region->parent, image->bytes, size + size / 16);
}

static void bind_image(SkRegion *region, SkRegionImage *image) {
  SK_ASSERT(region->open);
  if (image->region == region) return;
  sk_region_image_free(image);
  image->region = region;
  region->images++;
}

void sk_region_warm_image(SkRegion *region, SkRegionImage *image, size_t size) {
  bind_image(region, image);
  SK_ASSERT(!image->blocks.count);
  size_t listed = image->blocks.capacity ? 0 : region->blocks.count + region->blocks.count / 16;
  if (!SK_RESERVE(region->parent, image->blocks, listed) || !make_room(region, image)) return;
  size_t left = image->bytes.capacity - image->bytes.count;
  if (size > left) size = left;
  if (size) memset(image->bytes.items + image->bytes.count, 0, size);
  image->bytes.count += size;
}

bool sk_region_copy(SkRegion *region, SkRegionImage *image) {
  bind_image(region, image);
  if (!SK_RESERVE(region->parent, image->blocks, region->blocks.count) || !make_room(region, image)) {
    sk_region_image_free(image);
    return false;
  }
  assign_list(region, &image->blocks, &region->blocks);
  size_t at = 0;
  for (size_t place = 0; place < region->blocks.count; place++) {
    const SkRegionBlock *block = fetch_block(&region->blocks, place);
    copy_part(image->bytes.items + at, (const uint8_t *)(block + 1), block->size, region->memory.bytes);
    at += block->size;
  }
  end_copy();
  SK_ASSERT(at == region->memory.bytes);
  image->bytes.count = at;
  return true;
}

void sk_region_put_back(const SkRegionImage *image) {
  SkRegion *region = image->region;
  SK_ASSERT(region);
  assign_list(region, &region->blocks, &image->blocks);
  size_t at = 0;
  for (size_t place = 0; place < region->blocks.count; place++) {
    SkRegionBlock *block = fetch_block(&region->blocks, place);
    block->place = (uint32_t)place;
    copy_part((uint8_t *)(block + 1), image->bytes.items + at, block->size, image->bytes.count);
    at += block->size;
  }
  end_copy();
  SK_ASSERT(at == image->bytes.count);
  region->memory.bytes = at;
  region->open = true;
}

void sk_region_image_free(SkRegionImage *image) {
  SkRegion *region = image->region;
  if (!region) return;
  cut_list(region, &image->blocks, 0);
  SK_RELEASE(region->parent, image->blocks);
  SK_RELEASE(region->parent, image->bytes);
  image->region = NULL;
  region->images--;
  free_if_unused(region);
}
