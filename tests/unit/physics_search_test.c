/* The lists that queries start from, against a look at every body; and what making them looks at. */
#include "physics/internal.h"
#include "physics/search.h"
#include "seeded.h"

typedef struct Field {
  SkNames names;
  SkPhysics physics;
  SkName tag;
  uint32_t last_id;
} Field;

static void open_field(Field *field) {
  *field = (Field){.names.memory = &memory};
  assert_true(sk_physics_init(&field->physics, &memory, &field->names, 1.0 / 60, 100000));
  field->tag = sk_name(&field->names, "prey");
}

static void close_field(Field *field) {
  sk_physics_free(&field->physics);
  sk_names_free(&field->names);
}

static const SkTags *tags_of(Field *field, bool tagged) { return sk_tags(&field->physics, &field->tag, tagged); }

static uint32_t add_body(Field *field, SkVec at, double radius, bool tagged) {
  SkRig *draft = sk_rig_draft(&field->physics);
  *draft = (SkRig){.has_shape = true, .solid = pick(2), .mass = 1};
  sk_shape_circle(&draft->shape, radius);
  sk_rig_finish(draft);
  SkRig *rig = sk_rig_copy(&memory, draft);
  uint32_t body = sk_body_add(&field->physics, ++field->last_id, NULL, rig, tags_of(field, tagged), at);
  sk_rig_release(&memory, rig);
  return body;
}

enum { BODIES = 1500, REACH = 1500 };

static void stir(Field *field) {
  SkPhysics *physics = &field->physics;
  uint32_t body = pick(BODIES);
  switch (pick(4)) {
    case 0: sk_body_teleport(physics, body, point_within(REACH)); break;
    case 1: sk_body_refashion(physics, body, sk_body(physics, body)->rig, tags_of(field, pick(2))); break;
    case 2: sk_body_command(physics, body, point_within(3000)); break;
    default: sk_body_remove(physics, body); add_body(field, point_within(REACH), 5, pick(2));
  }
}

static void check_search(Field *field, SkName tag) {
  SkPhysics *physics = &field->physics;
  SkVec travel = pick(3) ? point_within(pick(2) ? 200 : 3000) : sk_vec(0, 0);
  if (!pick(4)) *(pick(2) ? &travel.x : &travel.y) = 0;
  SkLane lane = sk_lane_of(sk_box_around(point_within(REACH), pick(2) ? 0 : between(0, 400)), travel);
  uint64_t before = physics->work;
  sk_search(physics, lane, tag);
  if (tag) assert_int_equal(physics->work - before, 4 * physics->candidates.count);
  int times[BODIES] = {0};
  SK_EACH (uint32_t, body, physics->candidates) times[*body]++;
  for (uint32_t body = 0; body < BODIES; body++) {
    bool wanted = !tag || sk_tags_have(sk_body_extra(physics, body)->tags, tag);
    assert_int_equal(times[body], wanted && sk_lane_meets(&lane, sk_body(physics, body)->fat));
  }
}

SEEDED(every_way_of_searching_lists_the_same) {
  static const uint32_t tagged_in_100[] = {2, 20, 90};
  for (size_t i = 0; i < SK_COUNT_OF(tagged_in_100); i++) {
    Field field;
    open_field(&field);
    for (int body = 0; body < BODIES; body++)
      add_body(&field, point_within(REACH), pick(50) ? between(1, 12) : 90, pick(100) < tagged_in_100[i]);
    for (int query = 1; query <= 1500; query++) {
      stir(&field);
      check_search(&field, pick(4) ? field.tag : 0);
      if (query % 500) continue;
      assert_true(i == 0 || field.physics.tag_trees.count == 1);
      sk_physics_step(&field.physics);
      assert_int_equal(field.physics.tag_trees.count, 0);
    }
    close_field(&field);
  }
}

SEEDED(a_ray_meets_the_nearest_body_on_its_line) {
  Field field;
  open_field(&field);
  SkPhysics *physics = &field.physics;
  for (int body = 0; body < BODIES; body++) add_body(&field, point_within(REACH), 3, pick(10));
  int hits = 0;
  for (int ray = 0; ray < 500; ray++) {
    SkVec from = point_within(REACH), travel = point_within(3000);
    double nearest = INFINITY;
    for (uint32_t body = 0; body < BODIES; body++) {
      SkVec offset = sk_sub(from, sk_body(physics, body)->position);
      SkImpact impact;
      if (sk_body_extra(physics, body)->tags->count && sk_length(offset) >= 3 &&
          sk_shape_sweep(&(SkShape){0}, offset, travel, &sk_body(physics, body)->rig->shape, 0, &impact))
        nearest = sk_min(nearest, impact.at);
    }
    SkRayHit hit;
    bool met = sk_raycast(physics, from, sk_add(from, travel), field.tag, SK_NONE, &hit);
    assert_int_equal(met, nearest <= 1);
    if (met) assert_near(hit.impact.at, nearest, 1e-9);
    hits += met;
  }
  assert_in_range(hits, 100, 490);
  close_field(&field);
}

static uint64_t work_of_diagonal(int side) {
  Field field;
  open_field(&field);
  for (int i = 0; i < side * side; i++) add_body(&field, sk_vec(i % side * 64, floor((double)i / side) * 64), 8, false);
  sk_search(&field.physics, sk_lane_of(sk_box_around(sk_vec(0, 0), 0), sk_vec(side * 64, side * 64)), 0);
  uint64_t work = field.physics.work;
  close_field(&field);
  return work;
}

SEEDED(a_line_costs_its_length_and_not_the_area_round_it) {
  assert_true(work_of_diagonal(160) < 5 * work_of_diagonal(40));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(every_way_of_searching_lists_the_same),
      SEEDED_TEST(a_ray_meets_the_nearest_body_on_its_line),
      SEEDED_TEST(a_line_costs_its_length_and_not_the_area_round_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
