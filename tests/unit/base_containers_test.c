/* Arrays, arenas, pools, maps, bit sets, sorting and names. */
#include <stdio.h>

#include "base/bits.h"
#include "base/names.h"
#include "base/sort.h"
#include "seeded.h"

SEEDED(an_array_keeps_its_items_when_it_cannot_grow) {
  SK_ARRAY(size_t) array = {0};
  allocations_left = 6;
  size_t pushed = 0;
  while (SK_PUSH(&memory, array, pushed)) pushed++;
  assert_true(memory.failed && pushed > 6);
  assert_int_equal(array.count, pushed);
  for (size_t i = 0; i < array.count; i++) assert_int_equal(array.items[i], i);
  SK_RELEASE(&memory, array);
}

SEEDED(sizes_that_would_overflow_are_refused) {
  SK_ARRAY(uint64_t) array = {0};
  SkArena arena = {.memory = &memory};
  assert_false(SK_RESERVE(&memory, array, SIZE_MAX / 8 + 2));
  assert_false(SK_RESERVE_ALIGNED(&memory, array, SIZE_MAX / 12 + 2));
  assert_null(sk_arena_alloc(&arena, SIZE_MAX - 3));
  assert_true(memory.failed);
}

SEEDED(an_aligned_array_stays_aligned_and_whole) {
  SK_ARRAY(size_t) array = {0};
  allocations_left = 20;
  for (; SK_RESERVE_ALIGNED(&memory, array, array.count + 1); array.count++) {
    assert_int_equal((uintptr_t)array.items % SK_CACHE_LINE, 0);
    array.items[array.count] = array.count * 7;
  }
  assert_true(array.count > 1000);
  for (size_t i = 0; i < array.count; i++) assert_int_equal(array.items[i], i * 7);
  SK_RELEASE_ALIGNED(&memory, array);
}

SEEDED(an_arena_gives_zeroed_aligned_separate_blocks) {
  enum { COUNT = 200 };
  SkArena arena = {.memory = &memory};
  for (int round = 0; round < 3; round++) {
    uint8_t *blocks[COUNT];
    size_t sizes[COUNT];
    for (int i = 0; i < COUNT; i++) {
      sizes[i] = i == 150 ? 300000 : pick(i % 10 ? 40 : 5000);
      blocks[i] = sk_arena_alloc(&arena, sizes[i]);
      assert_int_equal((uintptr_t)blocks[i] % sizeof(double), 0);
      for (size_t at = 0; at < sizes[i]; at++) assert_int_equal(blocks[i][at], 0);
      memset(blocks[i], i + 1, sizes[i]);
    }
    for (int i = 0; i < COUNT; i++) {
      for (size_t at = 0; at < sizes[i]; at++) assert_int_equal(blocks[i][at], i + 1);
    }
    sk_arena_reset(&arena);
  }
  allocations_left = 0;
  assert_string_equal(sk_arena_text(&arena, "kept block", 4), "kept");
  assert_null(sk_arena_string(&arena, NULL));
  sk_arena_free(&arena);
}

SEEDED(a_pool_reuses_items_and_leaves_their_serials_readable) {
  typedef struct Item {
    void *link;
    size_t serial;
  } Item;
  Item *held[64] = {0};
  size_t serials[64] = {0};
  SkPool pool;
  sk_pool_init(&pool, &memory, sizeof(Item));
  for (size_t serial = 1; serial < 20000; serial++) {
    uint32_t i = pick(64);
    if (held[i]) {
      sk_pool_give(&pool, held[i]);
      assert_int_equal(held[i]->serial, serials[i]);
      held[i] = NULL;
    } else {
      held[i] = sk_pool_take(&pool);
      assert_true(!held[i]->link && !held[i]->serial);
      held[i]->serial = serials[i] = serial;
    }
  }
  assert_true(memory.bytes < 4096);
  sk_pool_free(&pool);
}

SEEDED(a_map_agrees_with_an_array) {
  enum { KEYS = 300 };
  for (int shift = 0; shift <= 54; shift += 18) {
    uint64_t values[KEYS + 1] = {0};
    SkMap map = {0};
    for (uint64_t step = 1; step < 10000; step++) {
      uint64_t i = 1 + pick(step < 2000 ? 6 : KEYS);
      if (pick(2)) {
        SkKeyed *entry = sk_map_put(&memory, &map, i << shift);
        assert_int_equal(entry->number, values[i]);
        entry->number = values[i] = step;
      } else {
        sk_map_remove(&map, i << shift);
        values[i] = 0;
      }
      if (step % 25) continue;
      size_t present = 0, visited = 0;
      for (i = 1; i <= KEYS; i++) {
        const SkKeyed *entry = sk_map_find(&map, i << shift);
        assert_int_equal(entry ? entry->number : 0, values[i]);
        present += entry != NULL;
      }
      SK_EACH_ENTRY (entry, map) visited += entry->number == values[entry->key >> shift];
      assert_true(map.count == present && visited == present);
    }
    sk_map_clear(&map);
    assert_null(sk_map_next(&map, NULL));
    sk_map_free(&memory, &map);
  }
}

SEEDED(a_map_keeps_its_entries_when_it_cannot_grow) {
  SkMap map = {0};
  allocations_left = 3;
  uint64_t refused = 1;
  while (sk_map_put(&memory, &map, refused)) refused++;
  for (uint64_t key = 1; key <= refused; key++) assert_int_equal(sk_map_find(&map, key) != NULL, key < refused);
  sk_map_free(&memory, &map);
}

SEEDED(bits_are_popped_in_ascending_order) {
  bool members[256] = {0};
  SkBits bits = {0};
  assert_true(sk_bits_reserve(&memory, &bits, 255));
  for (int step = 0; step < 1000; step++) {
    uint32_t i = pick(256);
    members[i] = !members[i];
    (members[i] ? sk_bits_add : sk_bits_remove)(&bits, i);
  }
  for (size_t word = 0; word < bits.count; word++) {
    uint64_t left = bits.items[word];
    for (uint32_t i = (uint32_t)word * 64; i < word * 64 + 64; i++) {
      assert_int_equal(sk_bits_have(&bits, i), members[i]);
      if (members[i]) assert_int_equal(sk_bits_pop(&left, word), i);
    }
    assert_int_equal(left, 0);
  }
  SK_RELEASE(&memory, bits);
}

static int by_key_then_number(const void *first, const void *second) {
  const SkKeyed *a = first, *b = second;
  return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->number > b->number) - (a->number < b->number);
}

SEEDED(sorting_is_stable_and_agrees_with_qsort) {
  static const uint64_t masks[] = {0, 1, 0xff, 0x1ff, 0x8000000000000001U, 0x0000ff0000000f00U, UINT64_MAX};
  static SkKeyed expected[600];
  SkKeyedList list = {0};
  for (size_t round = 0; round < 700; round++) {
    size_t count = 1 + pick(round % 2 ? 60 : SK_COUNT_OF(expected)), in_order = round % 3 ? 0 : pick(count + 1);
    for (size_t i = 0; i < count; i++) expected[i] = (SkKeyed){sk_random_bits(&dice) & masks[round % 7], {i}};
    qsort(expected, in_order, sizeof *expected, by_key_then_number);
    list.count = 0;
    for (size_t i = 0; i < count; i++) SK_PUSH(&memory, list, expected[i]);
    qsort(expected, count, sizeof *expected, by_key_then_number);
    sk_sort_keyed(&memory, &list);
    assert_int_equal(list.count, count);
    assert_memory_equal(list.items, expected, count * sizeof *expected);
  }
  SK_RELEASE(&memory, list);
}

SEEDED(sorting_is_right_for_lists_that_descend_or_whose_low_halves_ascend) {
  for (int round = 0; round < 200; round++) {
    SkKeyedList list = {0};
    SkKeyed expected[200];
    size_t count = pick(round % 4 < 2 ? 40 : SK_COUNT_OF(expected));
    uint64_t low = 100000;
    for (size_t i = 0; i < count; i++) {
      low = round % 2 ? low + pick(3) : low - pick(12);
      expected[i] = (SkKeyed){(round % 2 ? (uint64_t)pick(5000) << 32 : 0) | low, {i}};
      assert_true(SK_PUSH(&memory, list, expected[i]));
    }
    qsort(expected, count, sizeof *expected, by_key_then_number);
    sk_sort_keyed(&memory, &list);
    if (count) assert_memory_equal(list.items, expected, count * sizeof *expected);
    SK_RELEASE(&memory, list);
  }
}

SEEDED(distances_sort_as_their_keys_do) {
  const double ascending[] = {0, 5e-324, 1e-9, 0.5, 1, 1e8, INFINITY};
  for (size_t i = 1; i < SK_COUNT_OF(ascending); i++)
    assert_true(sk_key_of_distance(ascending[i - 1]) < sk_key_of_distance(ascending[i]));
  assert_int_equal(sk_key_of_distance(-0.0), sk_key_of_distance(0));
}

static const char *word(uint32_t number) {
  static char text[16];
  snprintf(text, sizeof text, "word%u", number);
  return text;
}

SEEDED(a_sweep_keeps_just_the_pinned_and_the_marked) {
  enum { WORDS = 500 };
  SkName known[WORDS] = {0};
  bool pinned[WORDS] = {0};
  SkNames names = {.memory = &memory};
  for (int round = 0; round < 40; round++) {
    for (int step = 0; step < 200; step++) {
      uint32_t i = pick(WORDS);
      bool pin = pick(50) == 0;
      SkName name = (pin ? sk_name : sk_name_passing)(&names, word(i));
      assert_true(name && (!known[i] || known[i] == name));
      known[i] = name;
      pinned[i] |= pin;
    }
    for (uint32_t i = 0; i < WORDS; i++) {
      if (pick(2)) {
        sk_name_mark(&names, known[i]);
      } else if (!pinned[i]) {
        known[i] = 0;
      }
    }
    sk_names_sweep(&names);
    for (uint32_t i = 0; i < WORDS; i++) {
      assert_int_equal(sk_name_find(&names, word(i)), known[i]);
      if (known[i]) assert_string_equal(sk_name_text(&names, known[i]), word(i));
    }
  }
  sk_names_free(&names);
}

SEEDED(endless_new_names_take_bounded_memory) {
  SkNames names = {.memory = &memory};
  for (uint32_t i = 0; i < 50000; i++) {
    assert_true(sk_name_passing(&names, word(i)));
    if (sk_names_want_sweep(&names)) sk_names_sweep(&names);
  }
  assert_true(names.entries.count < 5000);
  sk_names_free(&names);
}

SEEDED(names_survive_a_refusal_at_any_allocation) {
  for (long allowed = 0; allowed < 40; allowed++) {
    SkNames names = {.memory = &memory};
    allocations_left = allowed;
    uint32_t made = 0;
    while (sk_name(&names, word(made))) made++;
    for (uint32_t i = 0; i <= made; i++) assert_int_equal(sk_name_find(&names, word(i)) != 0, i < made);
    sk_names_free(&names);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(an_array_keeps_its_items_when_it_cannot_grow),
      SEEDED_TEST(sizes_that_would_overflow_are_refused),
      SEEDED_TEST(an_aligned_array_stays_aligned_and_whole),
      SEEDED_TEST(an_arena_gives_zeroed_aligned_separate_blocks),
      SEEDED_TEST(a_pool_reuses_items_and_leaves_their_serials_readable),
      SEEDED_TEST(a_map_agrees_with_an_array),
      SEEDED_TEST(a_map_keeps_its_entries_when_it_cannot_grow),
      SEEDED_TEST(bits_are_popped_in_ascending_order),
      SEEDED_TEST(sorting_is_stable_and_agrees_with_qsort),
      SEEDED_TEST(sorting_is_right_for_lists_that_descend_or_whose_low_halves_ascend),
      SEEDED_TEST(distances_sort_as_their_keys_do),
      SEEDED_TEST(a_sweep_keeps_just_the_pinned_and_the_marked),
      SEEDED_TEST(endless_new_names_take_bounded_memory),
      SEEDED_TEST(names_survive_a_refusal_at_any_allocation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
