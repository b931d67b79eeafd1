/* Every byte that a world holds comes through its SkMemory. */
#ifndef SK_BASE_MEMORY_H
#define SK_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__MINGW32__) && !defined(__clang__) /* where plain `printf` means Microsoft's old one */
#define SK_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define SK_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define SK_PRINTF(format_at, first_at)
#endif

#if defined(__GNUC__)
/* Without the empty statement, GCC drops each call of a function that only prefetches. */
#define SK_PREFETCH(address)     \
  do {                           \
    __builtin_prefetch(address); \
    __asm__ volatile("");        \
  } while (0)
#define SK_NOINLINE __attribute__((noinline))
#else
#define SK_PREFETCH(address) ((void)(address))
#define SK_NOINLINE
#endif

#define SK_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A refusal is sticky. Code that meets one drops what it was doing and leaves its data safe to use and to free; the
 * public call then sees `failed` and reports it. So most functions need no way to return it. */
typedef struct SkMemory {
  void *(*allocate)(void *user, void *block, size_t old_size, size_t new_size); /* null: the C heap */
  void *user;
  size_t bytes;
  bool failed;           /* set only by sk_mem_refuse() */
  struct SkMemory *ally; /* the next in a ring of those that fail together; or null */
} SkMemory;

void sk_mem_refuse(SkMemory *memory);
/* From now on a refusal in either sticks to both. `memory` must have no ally yet, and neither may move. */
void sk_mem_ally(SkMemory *memory, SkMemory *other);
void sk_mem_leave_allies(SkMemory *memory);

/* Zeroed, or null. */
void *sk_mem_alloc(SkMemory *memory, size_t size);
/* New bytes are not zeroed. On failure it returns null and `block` stands. */
void *sk_mem_resize(SkMemory *memory, void *block, size_t old_size, size_t new_size);
void sk_mem_free(SkMemory *memory, void *block, size_t size);

/* A copy with a zero added. Text with no zero inside is freed by sk_text_free(), which allows null. */
char *sk_text_copy(SkMemory *memory, const char *text, size_t length);
void sk_text_free(SkMemory *memory, char *text);

/* A growing array; all zeros is empty. These macros evaluate `array` more than once. */
#define SK_ARRAY(type) \
  struct {             \
    type *items;       \
    size_t count;      \
    size_t capacity;   \
  }

bool sk_array_grow(SkMemory *memory, void *items_address, size_t *capacity, size_t wanted, size_t item_size);

/* Whether there is now room for `wanted` items in all. */
#define SK_RESERVE(memory, array, wanted) \
  ((wanted) <= (array).capacity ||        \
   sk_array_grow(memory, &(array).items, &(array).capacity, wanted, sizeof(*(array).items)))

/* Appends an item, or gives false. */
#define SK_PUSH(memory, array, ...)                                            \
  (SK_RESERVE(memory, array, (array).count + 1)                                \
       ? ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true) \
       : false)

#define SK_RELEASE(memory, array)                                                 \
  (sk_mem_free(memory, (array).items, (array).capacity * sizeof(*(array).items)), \
   (void)memset(&(array), 0, sizeof(array)))

/* The same two for an array that starts on a cache line, so that no item straddles more lines than it must. */
enum { SK_CACHE_LINE = 64 };
bool sk_array_grow_aligned(SkMemory *memory, void *items_address, size_t *capacity, size_t wanted, size_t item_size);
void sk_mem_free_aligned(SkMemory *memory, void *items, size_t size);
#define SK_RESERVE_ALIGNED(memory, array, wanted) \
  ((wanted) <= (array).capacity ||                \
   sk_array_grow_aligned(memory, &(array).items, &(array).capacity, wanted, sizeof(*(array).items)))
#define SK_RELEASE_ALIGNED(memory, array) \
  sk_mem_free_aligned(memory, (array).items, (array).capacity * sizeof(*(array).items))

/* Loops with `item` pointing at each element. The body must not make the array grow. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot take them
#define SK_EACH(type, item, array)                                               \
  for (type *item = (array).items; item && item < (array).items + (array).count; \
       item++) // NOLINT(bugprone-macro-parentheses)
// NOLINTEND(bugprone-macro-parentheses)

/* Many allocations that end together. Set `memory` and zero the rest. */
typedef struct SkArena {
  SkMemory *memory;
  struct SkArenaBlock *block;
  size_t used;
} SkArena;

/* Zeroed and aligned for any of our types, or null. */
void *sk_arena_alloc(SkArena *arena, size_t size);
char *sk_arena_text(SkArena *arena, const char *text, size_t length);
/* Null stays null. */
const char *sk_arena_string(SkArena *arena, const char *string);
/* Forgets the contents, and keeps a block for the next use. */
void sk_arena_reset(SkArena *arena);
void sk_arena_free(SkArena *arena);

/* Items of one size whose addresses stay valid until the pool is freed, so that a stale pointer can be checked against
 * a serial number in the item. A free item's first pointer-sized bytes are overwritten; the rest are left alone. */
typedef struct SkPool {
  SkArena arena;
  size_t item_size;
  void *free_list;
} SkPool;

void sk_pool_init(SkPool *pool, SkMemory *memory, size_t item_size);
/* Zeroed, or null. */
void *sk_pool_take(SkPool *pool);
void sk_pool_give(SkPool *pool, void *item);
void sk_pool_free(SkPool *pool);

#endif
