/* Regions and their images, against a plain model of what each block should hold. */
#include "base/region.h"
#include "seeded.h"

enum { SLOTS = 48, IMAGES = 5 };

typedef struct Model {
  struct Slot {
    uint8_t *bytes;
    size_t size;
    uint8_t first; /* the bytes count up from it */
  } slots[SLOTS];
} Model;

static void fill(struct Slot *slot) {
  slot->first = (uint8_t)pick(256);
  for (size_t i = 0; i < slot->size; i++) slot->bytes[i] = (uint8_t)(slot->first + i);
}

static void check_slot(const struct Slot *slot, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (slot->bytes[i] != (uint8_t)(slot->first + i)) fail_msg("byte %zu of %zu is wrong", i, size);
  }
}

static void check_model(SkRegion *region, const Model *model) {
  size_t total = 0;
  for (const struct Slot *slot = model->slots; slot < model->slots + SLOTS; slot++) {
    check_slot(slot, slot->size);
    assert_int_equal((uintptr_t)slot->bytes % _Alignof(max_align_t), 0);
    total += slot->size;
  }
  assert_int_equal(sk_region_memory(region)->bytes, total);
}

static void free_slot(SkRegion *region, struct Slot *slot) {
  sk_mem_free(sk_region_memory(region), slot->bytes, slot->size);
  *slot = (struct Slot){0};
}

static void change_a_slot(SkRegion *region, Model *model) {
  struct Slot *slot = &model->slots[pick(SLOTS)];
  uint32_t change = pick(3);
  if (change == 0) {
    free_slot(region, slot);
  } else if (change == 1) {
    size_t size = 1 + pick(300);
    uint8_t *bytes = sk_mem_resize(sk_region_memory(region), slot->bytes, slot->size, size);
    if (!bytes) return;
    slot->bytes = bytes;
    check_slot(slot, size < slot->size ? size : slot->size);
    slot->size = size;
  }
  fill(slot);
}

static void close_region(SkRegion *region, Model *model) {
  for (size_t i = 0; i < SLOTS; i++) free_slot(region, &model->slots[i]);
  sk_region_close(region);
}

/* As a world does: one region is open at a time, and images outlive theirs. Gives how many were put back. */
static int play(int steps) {
  SkRegionImage images[IMAGES] = {0};
  Model model = {0}, copied[IMAGES];
  SkRegion *region = sk_region_open(&memory);
  int put_back = 0;
  for (int step = 0; region && step < steps; step++) {
    uint32_t choice = pick(100), i = pick(IMAGES);
    if (choice < 8) {
      bool done = sk_region_copy(region, &images[i]);
      assert_ptr_equal(images[i].region, done ? region : NULL);
      assert_true(done || memory.failed);
      copied[i] = model;
    } else if (choice < 16 && images[i].region) {
      if (images[i].region != region) close_region(region, &model);
      long allocations = allocations_left;
      sk_region_put_back(&images[i]);
      assert_int_equal(allocations_left, allocations);
      region = images[i].region;
      model = copied[i];
      put_back++;
    } else if (choice == 16) {
      sk_region_image_free(&images[i]);
    } else if (choice == 17) {
      close_region(region, &model);
      region = sk_region_open(&memory);
      if (!region) break;
    } else {
      change_a_slot(region, &model);
    }
    check_model(region, &model);
    assert_int_equal(sk_region_memory(region)->failed, memory.failed);
  }
  if (region) close_region(region, &model);
  for (size_t i = 0; i < IMAGES; i++) sk_region_image_free(&images[i]);
  assert_null(memory.ally);
  return put_back;
}

SEEDED(images_put_back_every_byte_at_its_address) {
  assert_true(play(30000) > 1000);
  assert_false(memory.failed);
}

SEEDED(each_allocation_may_be_refused) {
  for (long allowed = 0; allowed < 150; allowed++) {
    allocations_left = allowed;
    memory.failed = false;
    play(800);
    assert_true(memory.failed);
    assert_int_equal(memory.bytes, 0);
  }
}

SEEDED(a_refusal_anywhere_sticks_everywhere) {
  for (size_t refused = 0; refused < 3; refused++) {
    memory.failed = false;
    SkRegion *first = sk_region_open(&memory), *gone = sk_region_open(&memory), *last = sk_region_open(&memory);
    sk_region_close(gone);
    SkMemory *all[] = {&memory, sk_region_memory(first), sk_region_memory(last)};
    SkRegionImage image = {0};
    assert_true(sk_region_copy(first, &image));
    sk_mem_refuse(all[refused]);
    sk_region_put_back(&image);
    for (size_t i = 0; i < SK_COUNT_OF(all); i++) assert_true(all[i]->failed);
    sk_region_image_free(&image);
    sk_region_close(first);
    sk_region_close(last);
  }
}

SEEDED(a_block_is_kept_only_while_an_image_needs_it) {
  enum { SIZE = 100000 };
  SkRegion *region = sk_region_open(&memory);
  SkRegionImage image = {0};
  void *block = sk_mem_alloc(sk_region_memory(region), SIZE);
  assert_true(sk_region_copy(region, &image));
  size_t held = memory.bytes;
  assert_true(held > 2 * (size_t)SIZE);
  sk_mem_free(sk_region_memory(region), block, SIZE);
  assert_int_equal(memory.bytes, held);
  allocations_left = 0;
  assert_true(sk_region_copy(region, &image));
  assert_true(memory.bytes <= held - SIZE);
  sk_region_image_free(&image);
  sk_region_close(region);
}

SEEDED(a_large_region_is_copied_whole_at_any_alignment) {
  SkRegion *region = sk_region_open(&memory);
  Model model = {0};
  for (struct Slot *slot = model.slots; slot < model.slots + SLOTS; slot++) {
    slot->size = slot == model.slots ? 17 << 20 : 1 + pick(20000);
    slot->bytes = sk_mem_alloc(sk_region_memory(region), slot->size);
    fill(slot);
  }
  SkRegionImage image = {0};
  assert_true(sk_region_copy(region, &image));
  for (struct Slot *slot = model.slots; slot < model.slots + SLOTS; slot++) memset(slot->bytes, 0, slot->size);
  sk_region_put_back(&image);
  check_model(region, &model);
  free_slot(region, &model.slots[0]);
  assert_int_equal(sk_region_idle_bytes(region), 17 << 20);
  sk_region_image_free(&image);
  assert_int_equal(sk_region_idle_bytes(region), 0);
  close_region(region, &model);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(images_put_back_every_byte_at_its_address), SEEDED_TEST(each_allocation_may_be_refused),
      SEEDED_TEST(a_refusal_anywhere_sticks_everywhere), SEEDED_TEST(a_block_is_kept_only_while_an_image_needs_it),
      SEEDED_TEST(a_large_region_is_copied_whole_at_any_alignment)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
