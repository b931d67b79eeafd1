#include "base/memory.h"

#include <stdlib.h>

#include "base/assert.h"

void sk_mem_refuse(SkMemory *memory) {
  for (; memory && !memory->failed; memory = memory->ally) memory->failed = true;
}

void sk_mem_ally(SkMemory *memory, SkMemory *other) {
  SK_ASSERT(!memory->ally && !memory->failed);
  memory->failed = other->failed;
  memory->ally = other->ally ? other->ally : other;
  other->ally = memory;
}

void sk_mem_leave_allies(SkMemory *memory) {
  if (!memory->ally) return;
  SkMemory *before = memory;
  while (before->ally != memory) before = before->ally;
  before->ally = memory->ally == before ? NULL : memory->ally;
  memory->ally = NULL;
}

void *sk_mem_resize(SkMemory *memory, void *block, size_t old_size, size_t new_size) {
  void *moved = memory->allocate ? memory->allocate(memory->user, block, old_size, new_size) : realloc(block, new_size);
  if (!moved) {
    sk_mem_refuse(memory);
    return NULL;
  }
  memory->bytes += new_size - old_size;
  return moved;
}

void *sk_mem_alloc(SkMemory *memory, size_t size) {
  void *block = sk_mem_resize(memory, NULL, 0, size ? size : 1);
  return block ? memset(block, 0, size) : NULL;
}

void sk_mem_free(SkMemory *memory, void *block, size_t size) {
  if (!block) return;
  if (size == 0) size = 1;
  memory->bytes -= size;
  if (memory->allocate) {
    memory->allocate(memory->user, block, size, 0);
  } else {
    free(block);
  }
}

char *sk_text_copy(SkMemory *memory, const char *text, size_t length) {
  char *copy = sk_mem_alloc(memory, length + 1);
  if (copy && length) memcpy(copy, text, length);
  return copy;
}

void sk_text_free(SkMemory *memory, char *text) {
  if (text) sk_mem_free(memory, text, strlen(text) + 1);
}

static bool refuse_if_vast(SkMemory *memory, size_t count, size_t item_size) {
  bool vast = count > SIZE_MAX / 2 / item_size;
  if (vast) sk_mem_refuse(memory);
  return vast;
}

bool sk_array_grow(SkMemory *memory, void *items_address, size_t *capacity, size_t wanted, size_t item_size) {
  if (refuse_if_vast(memory, wanted, item_size)) return false;
  size_t grown = *capacity + *capacity / 2;
  if (grown < wanted) grown = wanted;
  if (grown < 4) grown = 4;
  void *items;
  memcpy(&items, items_address, sizeof items);
  items = sk_mem_resize(memory, items, *capacity * item_size, grown * item_size);
  if (!items) return false;
  memcpy(items_address, &items, sizeof items);
  *capacity = grown;
  return true;
}

/* The byte before the items says how far into its block they start. */
void sk_mem_free_aligned(SkMemory *memory, void *items, size_t size) {
  if (items) sk_mem_free(memory, (uint8_t *)items - ((uint8_t *)items)[-1], size + SK_CACHE_LINE);
}

bool sk_array_grow_aligned(SkMemory *memory, void *items_address, size_t *capacity, size_t wanted, size_t item_size) {
  if (refuse_if_vast(memory, wanted, item_size)) return false;
  uint8_t *items;
  memcpy(&items, items_address, sizeof items);
  size_t grown = wanted + wanted / 2, size = *capacity * item_size, old_offset = items ? items[-1] : 0;
  uint8_t *block = sk_mem_resize(memory, items ? items - old_offset : NULL, items ? size + SK_CACHE_LINE : 0,
                                 grown * item_size + SK_CACHE_LINE);
  if (!block) return false;
  size_t offset = SK_CACHE_LINE - (uintptr_t)block % SK_CACHE_LINE;
  items = block + offset;
  if (offset != old_offset) memmove(items, block + old_offset, size);
  items[-1] = (uint8_t)offset;
  memcpy(items_address, &items, sizeof items);
  *capacity = grown;
  return true;
}

enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 256 * 1024, ALIGNMENT = 8 };

struct SkArenaBlock {
  struct SkArenaBlock *older;
  size_t size;
  double bytes[];
};

void *sk_arena_alloc(SkArena *arena, size_t size) {
  if (refuse_if_vast(arena->memory, size, 1)) return NULL;
  size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
  if (!arena->block || size > arena->block->size - arena->used) {
    size_t block_size = arena->block ? arena->block->size * 2 : FIRST_BLOCK;
    if (block_size > LARGEST_BLOCK) block_size = LARGEST_BLOCK;
    if (block_size < size) block_size = size;
    struct SkArenaBlock *block = sk_mem_resize(arena->memory, NULL, 0, sizeof *block + block_size);
    if (!block) return NULL;
    block->older = arena->block;
    block->size = block_size;
    arena->block = block;
    arena->used = 0;
  }
  char *bytes = (char *)arena->block->bytes + arena->used;
  arena->used += size;
  return memset(bytes, 0, size);
}

char *sk_arena_text(SkArena *arena, const char *text, size_t length) {
  char *copy = sk_arena_alloc(arena, length + 1);
  if (copy && length) memcpy(copy, text, length);
  return copy;
}

const char *sk_arena_string(SkArena *arena, const char *string) {
  return string ? sk_arena_text(arena, string, strlen(string)) : NULL;
}

static void free_blocks(SkMemory *memory, struct SkArenaBlock *block) {
  while (block) {
    struct SkArenaBlock *older = block->older;
    sk_mem_free(memory, block, sizeof *block + block->size);
    block = older;
  }
}

void sk_arena_reset(SkArena *arena) {
  if (!arena->block) return;
  free_blocks(arena->memory, arena->block->older);
  arena->block->older = NULL;
  arena->used = 0;
}

void sk_arena_free(SkArena *arena) {
  free_blocks(arena->memory, arena->block);
  arena->block = NULL;
  arena->used = 0;
}

void sk_pool_init(SkPool *pool, SkMemory *memory, size_t item_size) {
  *pool = (SkPool){.arena = {.memory = memory}, .item_size = item_size};
}

void *sk_pool_take(SkPool *pool) {
  void *item = pool->free_list;
  if (!item) return sk_arena_alloc(&pool->arena, pool->item_size);
  memcpy(&pool->free_list, item, sizeof pool->free_list);
  return memset(item, 0, pool->item_size);
}

void sk_pool_give(SkPool *pool, void *item) {
  memcpy(item, &pool->free_list, sizeof pool->free_list);
  pool->free_list = item;
}

void sk_pool_free(SkPool *pool) {
  sk_arena_free(&pool->arena);
  pool->free_list = NULL;
}
