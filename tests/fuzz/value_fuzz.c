/* The bytes are a packed value, read both for the host and for a script. What is read must pack and read back. */
#include "fuzz/writer.h"
#include "script/values/data.h"

typedef struct Trip {
  SkReader reader;
  SkBuffer *packed;
} Trip;

static void through_lua(lua_State *L, void *context) {
  Trip *trip = context;
  sk_data_unpack(L, &trip->reader);
  trip->packed->count = 0;
  sk_data_pack(L, -1, trip->packed, SK_PACK_SHARED, "it");
}

static bool through_host(SkReader reader, SkBuffer *packed) {
  SkArena arena = {.memory = packed->memory};
  SkError error;
  skulk_value value = sk_value_unpack(&reader, &arena);
  packed->count = 0;
  require(sk_value_pack(packed, &value, &error), NULL, "what was read does not pack");
  sk_arena_free(&arena);
  return !reader.bad;
}

static bool same(const SkBuffer *a, const SkBuffer *b) {
  return a->count == b->count && memcmp(a->items, b->items, a->count) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  SkMemory memory = {0};
  SkBuffer first = {.memory = &memory}, second = {.memory = &memory};
  through_host(sk_reader(data, size), &first);
  require(through_host(sk_reader(first.items, first.count), &second) && same(&first, &second), NULL,
          "the host's value changed");

  skulk_world *world = new_small_world();
  require(skulk_spawn(world, "puppet", NULL, NULL) == SKULK_OK, world, "no actor");
  Trip there = {sk_reader(data, size), &first};
  /* Sharing can make a value deeper than any path through its bytes. */
  if (sk_with_lua(world, through_lua, &there)) {
    Trip back = {sk_reader(first.items, first.count), &second};
    require(sk_with_lua(world, through_lua, &back) && !back.reader.bad && same(&first, &second), world,
            "the script's value changed");
  } else {
    require(strstr(skulk_error(world), "deep"), world, "what was read does not pack");
  }
  skulk_destroy(world);
  sk_buffer_free(&first);
  sk_buffer_free(&second);
  return 0;
}
