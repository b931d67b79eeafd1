/* Native state written, read and hashed with no Lua. */
#include "sim/save/save.h"
#include "sim_fixture.h"

static Field played, loaded;
static SkCodec codec;
static jmp_buf refusal;

static void refuse(const SkCodec *refusing, const char *what) {
  (void)refusing, (void)what;
  longjmp(refusal, 1);
}

static void code_all(Field *field) {
  SkSim *sim = &field->sim;
  uint32_t last_id = sk_sim_code_clock(&codec, sim);
  sk_sim_code_level(&codec, sim);
  SkActor *living[ACTORS];
  for (int i = 0; i < ACTORS; i++) {
    living[i] = &field->actors[i];
    if (codec.reading) sk_actor_init_dead(sim, living[i]);
    sk_actor_code(&codec, living[i]);
  }
  sk_sim_code_living(&codec, sim, living, ACTORS, last_id);
  if (codec.reading) sk_sim_end_load(sim, last_id);
}

/* False if it was refused. */
static bool code(Field *field, SkCodec mode) {
  codec = mode;
  codec.memory = &memory;
  codec.names = &field->names;
  codec.refuse = refuse;
  codec.format = 2;
  if (setjmp(refusal)) {
    sk_codec_free(&codec);
    return false;
  }
  code_all(field);
  sk_codec_free(&codec);
  return true;
}

static uint64_t hash_of(Field *field) {
  assert_true(code(field, (SkCodec){0}));
  return codec.hash;
}

static SkBuffer save(Field *field) {
  SkBuffer bytes = {.memory = &memory};
  assert_true(code(field, (SkCodec){.out = &bytes}));
  return bytes;
}

static void build_scene(Field *field) {
  SkError error;
  open_field(field);
  assert_true(sk_cells_set(&field->sim, sk_vec(500, 0), 16, (const char *[]){"#..", ".##"}, 2, true, &error));
  sk_marker_add(&field->sim, sk_name(&field->names, "gate"), sk_vec(1, 2), (uint8_t[]){SK_PACKED_NIL}, 1);
  sk_sim_take_baseline(&field->sim);
}

static bool load(const uint8_t *bytes, size_t size) {
  sk_sim_begin_load(&loaded.sim);
  return code(&loaded, (SkCodec){.reading = true, .in = sk_reader(bytes, size)});
}

enum { CHANGES = 11 };

static void change(Field *field, int which) {
  SkSim *sim = &field->sim;
  SkPhysics *physics = &sim->physics;
  SkActor *actor = &field->actors[QUARRY], *culprit;
  SkName name = sk_name(&field->names, "thing");
  switch (which) {
    case 0: sk_physics_set_gravity(physics, sk_vec(0, 9)); break;
    case 1:
      sk_wall_add_box(physics, (SkWallStyle){.group = sk_wall_group(physics)}, sk_box_around(sk_vec(-99, 0), 5));
      break;
    case 2: sk_walls_remove_group(&physics->walls, 1); break;
    case 3: sk_cell_mark(&sim->cells, sk_cell(&sim->cells, 1, 0), 'x'); break;
    case 4: sk_marker_remove(sim, 1); break;
    case 5: sk_route_name(sim, name, sk_route_new(&memory, (SkVec[]){{0, 0}, {5, 5}}, 2, 0)); break;
    case 6: sk_actor_show(sim, actor, name, 3); break;
    case 7: sk_body_impulse(physics, actor->body, sk_vec(5, 0)); break;
    case 8: sk_joint_add(physics, (SkJoint){.a = {actor->id, actor->body}, .length = 200}); break;
    case 9: sk_move_carry(sim, &field->actors[CARRIED], sk_vec(3, 4)); break;
    default:
      sk_put_u8(&sim->queued.bytes, SK_PACKED_TRUE);
      assert_true(sk_events_send(sim, actor, NULL, name, 0, &culprit));
  }
}

static void play(int changes) {
  build_scene(&played);
  populate(&played);
  run_ticks(&played, 3);
  for (int which = 0; which < changes; which++) change(&played, which);
}

SEEDED(each_change_shows_in_the_hash_and_survives_a_load) {
  uint64_t before = 0;
  for (int changes = 0; changes <= CHANGES; changes++) {
    play(changes);
    assert_int_not_equal(hash_of(&played), before);
    before = hash_of(&played);
    SkBuffer bytes = save(&played);
    build_scene(&loaded);
    assert_true(load(bytes.items, bytes.count));
    assert_int_equal(hash_of(&loaded), before);
    run_ticks(&played, 20);
    run_ticks(&loaded, 20);
    assert_int_equal(hash_of(&loaded), hash_of(&played));
    sk_buffer_free(&bytes);
    close_field(&played);
    close_field(&loaded);
  }
}

SEEDED(a_save_that_is_cut_short_is_refused_and_leaks_nothing) {
  play(CHANGES);
  SkBuffer bytes = save(&played);
  for (size_t size = 0; size < bytes.count; size++) {
    build_scene(&loaded);
    assert_false(load(bytes.items, size));
    close_field(&loaded);
  }
  sk_buffer_free(&bytes);
  close_field(&played);
}

SEEDED(a_load_that_runs_out_of_memory_leaks_nothing) {
  play(CHANGES);
  SkBuffer bytes = save(&played);
  long allowed = 0;
  for (bool whole = false; !whole; allowed++) {
    build_scene(&loaded);
    allocations_left = allowed;
    whole = load(bytes.items, bytes.count) && !memory.failed;
    close_field(&loaded);
    allocations_left = -1;
    memory.failed = false;
  }
  assert_true(allowed > 20);
  sk_buffer_free(&bytes);
  close_field(&played);
}

SEEDED(an_argument_must_be_one_whole_value) {
  const uint8_t cycle[] = {SK_PACKED_TABLE, 1, SK_PACKED_TRUE, SK_PACKED_SEEN, 1, SK_PACKED_NIL};
  for (size_t size = 0; size <= sizeof cycle; size++) assert_int_equal(sk_value_is_packed(cycle, size), size == 5);
  assert_false(sk_value_is_packed((uint8_t[]){SK_PACKED_TABLE, 1, SK_PACKED_TRUE, SK_PACKED_SEEN, 2}, 5));
  assert_false(sk_value_is_packed((uint8_t[]){SK_PACKED_TABLE, 1, SK_PACKED_TRUE, SK_PACKED_SEEN, 0}, 5));
  assert_false(sk_value_is_packed((uint8_t[]){SK_PACKED_SEEN + 1}, 1));
  for (size_t depth = SK_MAX_DATA_DEPTH; depth <= SK_MAX_DATA_DEPTH + 1; depth++) {
    uint8_t nest[3 * (SK_MAX_DATA_DEPTH + 2)] = {SK_PACKED_NIL};
    for (size_t i = 0; i < depth; i++) memcpy(nest + 3 * i, cycle, 3);
    assert_int_equal(sk_value_is_packed(nest, 3 * depth + 1), depth == SK_MAX_DATA_DEPTH);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(each_change_shows_in_the_hash_and_survives_a_load),
      SEEDED_TEST(a_save_that_is_cut_short_is_refused_and_leaks_nothing),
      SEEDED_TEST(a_load_that_runs_out_of_memory_leaks_nothing),
      SEEDED_TEST(an_argument_must_be_one_whole_value),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
