/* Pairs, sensors and queries in a crowd that moves, teleports, dies and is born, against a look at every pair. */
#include "physics/internal.h"
#include "seeded.h"

enum { BODIES = 120, STEPS = 300, MOST_IDS = BODIES + STEPS + 1 };

typedef struct Crowd {
  SkNames names;
  SkPhysics physics;
  SkName prey;
  uint32_t slots[BODIES], last_id;
  uint32_t prey_in_100, watchers_in_100;
} Crowd;

static void add_body(Crowd *crowd, uint32_t place) {
  SkRig *rig = sk_mem_alloc(&memory, SK_RIG_DRAFT_SIZE);
  *rig = (SkRig){.has_shape = true, .solid = pick(4), .hits_walls = true, .mass = 1};
  double size = between(2, 12);
  if (pick(2)) {
    sk_shape_circle(&rig->shape, size);
  } else {
    sk_shape_box(&rig->shape, size * 2, between(4, 24));
  }
  rig->sensor_count = pick(100) < crowd->watchers_in_100;
  SkSensor *eyes = rig->sensors;
  *eyes = (SkSensor){.name = sk_name(&crowd->names, "eyes"), .tag = crowd->prey, .cone_cosine = -1};
  eyes->enter = sk_name(&crowd->names, "eyes.enter");
  eyes->exit = sk_name(&crowd->names, "eyes.exit");
  eyes->stay = sk_name(&crowd->names, "eyes.stay");
  eyes->offset = point_within(20);
  sk_shape_circle(&eyes->shape, between(5, 150));
  sk_rig_finish(rig);
  SkRig *shared = sk_rig_copy(&memory, rig);
  sk_mem_free(&memory, rig, SK_RIG_DRAFT_SIZE);
  const SkTags *tags = sk_tags(&crowd->physics, &crowd->prey, pick(100) < crowd->prey_in_100);
  crowd->slots[place] = sk_body_add(&crowd->physics, ++crowd->last_id, NULL, shared, tags, point_within(250));
  sk_rig_release(&memory, shared);
}

static void gather(Crowd *crowd, uint32_t prey_in_100, uint32_t watchers_in_100) {
  *crowd = (Crowd){.names.memory = &memory, .prey_in_100 = prey_in_100, .watchers_in_100 = watchers_in_100};
  assert_true(sk_physics_init(&crowd->physics, &memory, &crowd->names, 1.0 / 60, 100000));
  crowd->prey = sk_name(&crowd->names, "prey");
  for (int i = 0; i < 12; i++) {
    SkWallStyle style = {.group = sk_wall_group(&crowd->physics), .hides = true};
    sk_wall_add_box(&crowd->physics, style, sk_box_around(point_within(250), 15));
  }
  for (uint32_t i = 0; i < BODIES; i++) add_body(crowd, i);
}

static void stir(Crowd *crowd) {
  uint32_t doomed = pick(BODIES);
  sk_body_remove(&crowd->physics, crowd->slots[doomed]);
  add_body(crowd, doomed);
  for (int i = 0; i < 5; i++) {
    uint32_t slot = crowd->slots[pick(BODIES)];
    if (i) {
      sk_body_command(&crowd->physics, slot, point_within(pick(20) ? 100 : 3000));
    } else {
      sk_body_teleport(&crowd->physics, slot, point_within(250));
    }
  }
}

static void disperse(Crowd *crowd) {
  sk_physics_free(&crowd->physics);
  sk_names_free(&crowd->names);
}

static bool is_paired(const SkPhysics *physics, uint64_t key) {
  SK_EACH (SkKeyed, pair, physics->pairs) {
    if (pair->key == key) return true;
  }
  return false;
}

SEEDED(the_pair_list_is_ordered_and_misses_no_touch) {
  Crowd crowd;
  SkPhysics *physics = &crowd.physics;
  int touches = 0;
  gather(&crowd, 0, 0);
  for (int step = 0; step < STEPS; step++) {
    stir(&crowd);
    sk_pairs_update(physics);
    for (size_t i = 1; i < physics->pairs.count; i++)
      assert_true(physics->pairs.items[i - 1].key < physics->pairs.items[i].key);
    SK_EACH (SkBody, a, physics->bodies) {
      SK_EACH (SkWall, wall, physics->walls.pieces) {
        if (sk_box_overlaps(sk_body_box(a), wall->box))
          assert_true(is_paired(physics, sk_join(a->id, SK_WALL_BIT | wall->serial)));
      }
      SK_EACH (SkBody, b, physics->bodies) {
        if (a->id >= b->id || !sk_box_overlaps(sk_body_box(a), sk_body_box(b))) continue;
        assert_int_equal(is_paired(physics, sk_join(a->id, b->id)), a->rig->solid && b->rig->solid);
        touches++;
      }
    }
    sk_physics_step(physics);
    sk_physics_sense(physics);
  }
  assert_true(touches > 1000);
  disperse(&crowd);
}

static double gap_from_circle(const SkBody *body, SkVec centre, double radius) {
  SkVec away = sk_sub(body->position, centre), half = body->rig->shape.half;
  if (!body->rig->shape.count) return sk_length(away) - half.x - radius;
  return sk_length(sk_vec(sk_max(fabs(away.x) - half.x, 0), sk_max(fabs(away.y) - half.y, 0))) - radius;
}

static bool is_prey(const Crowd *crowd, uint32_t slot) {
  return sk_tags_have(sk_body_extra(&crowd->physics, slot)->tags, crowd->prey);
}

/* By the ids of the owner and the target: whether its events say that the target is inside. */
static bool told[MOST_IDS][MOST_IDS];

static void hear(const SkPhysics *physics, const SkNotices *notices) {
  SK_EACH (const SkNotice, notice, *notices) {
    const SkBody *owner = sk_body(physics, notice->body);
    bool enters = notice->name == owner->rig->sensors[0].enter;
    assert_true(told[owner->id][notice->other] != enters);
    told[owner->id][notice->other] = enters;
  }
}

static size_t check_watcher(const Crowd *crowd, uint32_t slot) {
  const SkPhysics *physics = &crowd->physics;
  const SkBody *owner = sk_body(physics, slot), *nearest = NULL;
  const SkSensor *eyes = owner->rig->sensors;
  bool inside[MOST_IDS] = {0};
  size_t count = 0, held;
  for (uint32_t other = 0; other < BODIES; other++) {
    const SkBody *target = sk_body(physics, other);
    if (other == slot || !is_prey(crowd, other)) continue;
    if (gap_from_circle(target, sk_add(owner->position, eyes->offset), eyes->shape.radius) >= 0) continue;
    inside[target->id] = true;
    count++;
    if (!nearest || sk_distance(target->position, owner->position) < sk_distance(nearest->position, owner->position))
      nearest = target;
  }
  assert_memory_equal(told[owner->id], inside, sizeof inside);
  sk_body_overlaps(physics, slot, &held);
  assert_int_equal(held, count);
  uint32_t stays_with = 0;
  SK_EACH (const SkNotice, stay, physics->stays) stays_with += stay->body == slot ? stay->other : 0;
  assert_int_equal(stays_with, nearest ? nearest->id : 0);
  return count;
}

/* Sensors are matched from whichever side has fewer members, and with few there is no search. */
SEEDED(sensor_events_add_up_to_who_is_inside) {
  static const uint32_t mixes[][2] = {{5, 95}, {95, 5}, {60, 60}, {8, 8}};
  for (size_t mix = 0; mix < SK_COUNT_OF(mixes); mix++) {
    Crowd crowd;
    size_t sensed = 0;
    memset(told, 0, sizeof told);
    gather(&crowd, mixes[mix][0], mixes[mix][1]);
    for (int step = 0; step < STEPS; step++) {
      stir(&crowd);
      sk_physics_step(&crowd.physics);
      sk_physics_sense(&crowd.physics);
#ifdef SKULK_CHECKS
      sk_physics_validate(&crowd.physics);
#endif
      hear(&crowd.physics, &crowd.physics.exits);
      hear(&crowd.physics, &crowd.physics.entries);
      for (uint32_t slot = 0; slot < BODIES; slot++) {
        if (sk_body(&crowd.physics, slot)->rig->sensor_count) sensed += check_watcher(&crowd, slot);
      }
    }
    assert_true(sensed > 100);
    disperse(&crowd);
  }
}

SEEDED(neighbours_are_all_found_before_the_next_step) {
  Crowd crowd;
  SkPhysics *physics = &crowd.physics;
  gather(&crowd, 27, 0);
  for (int step = 0; step < STEPS; step++) {
    stir(&crowd);
    SkVec centre = point_within(250);
    double radius = between(1, 200);
    SkName tag = step % 2 ? crowd.prey : 0;
    sk_find_near(physics, centre, radius, tag);
    int times[BODIES] = {0};
    SK_EACH (SkKeyed, entry, physics->found) times[entry->number]++;
    for (uint32_t slot = 0; slot < BODIES; slot++) {
      bool wanted = !tag || is_prey(&crowd, slot);
      assert_int_equal(times[slot], wanted && gap_from_circle(sk_body(physics, slot), centre, radius) <= 0);
    }
    sk_physics_step(physics);
    sk_physics_sense(physics);
  }
  disperse(&crowd);
}

/* Discs of many sizes and masses press on a point among walls. One that is one-way is solved by Chipmunk itself, and is
 * otherwise no different, since it is not firm. */
static void press(Crowd *crowd, bool by_chipmunk, const SkVec *places, const double *sizes) {
  *crowd = (Crowd){.names.memory = &memory};
  SkPhysics *physics = &crowd->physics;
  assert_true(sk_physics_init(physics, &memory, &crowd->names, 1.0 / 60, 100000));
  SkWallStyle style = {.group = sk_wall_group(physics)};
  sk_wall_add_box(physics, style, (SkBox){{-400, 10}, {400, 30}});
  sk_wall_add_polygon(physics, style, (SkVec[]){{20, 10}, {90, -40}, {90, 10}}, 3);
  for (uint32_t i = 0; i < BODIES; i++) {
    SkRig *rig = sk_rig_draft(physics);
    *rig = (SkRig){.has_shape = true, .solid = true, .hits_walls = true, .mass = sizes[i], .one_way = by_chipmunk};
    sk_shape_circle(&rig->shape, sizes[i]);
    sk_rig_finish(rig);
    SkRig *shared = sk_rig_copy(&memory, rig);
    crowd->slots[i] = sk_body_add(physics, i + 1, NULL, shared, sk_tags(physics, &crowd->prey, 0), places[i]);
    sk_body_command(physics, crowd->slots[i], sk_scale(sk_unit(sk_sub(sk_vec(0, 40), places[i])), 60));
    sk_rig_release(&memory, shared);
  }
}

SEEDED(smooth_discs_are_solved_as_chipmunk_would) {
  SkVec places[BODIES];
  double sizes[BODIES];
  for (uint32_t i = 0; i < BODIES; i++) {
    uint32_t row = i / 12;
    places[i] = sk_add(sk_vec(15.0 * (i % 12) - 160, 1 - 15.0 * row), point_within(1));
    sizes[i] = between(6, 8);
  }
  Crowd ours, theirs;
  press(&ours, false, places, sizes);
  press(&theirs, true, places, sizes);
  size_t touches = 0;
  for (int step = 0; step < 30; step++) {
    sk_physics_step(&ours.physics);
    sk_physics_step(&theirs.physics);
    SK_EACH (SkLink, link, ours.physics.links) assert_false(link->is_rough);
    SK_EACH (SkLink, link, theirs.physics.links) {
      uint64_t key = theirs.physics.touching.items[link - theirs.physics.links.items].key;
      assert_true(key & SK_WALL_BIT || theirs.physics.links.items[link->root].is_rough);
    }
    assert_int_equal(ours.physics.contacts.count, theirs.physics.contacts.count);
    assert_int_equal(ours.physics.bumps.count, theirs.physics.bumps.count);
    for (uint32_t i = 0; i < BODIES; i++)
      assert_true(sk_same(sk_body(&ours.physics, i)->position, sk_body(&theirs.physics, i)->position));
    touches += ours.physics.contacts.count;
  }
  assert_true(touches > 3000);
  disperse(&ours);
  disperse(&theirs);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(the_pair_list_is_ordered_and_misses_no_touch),
      SEEDED_TEST(sensor_events_add_up_to_who_is_inside),
      SEEDED_TEST(neighbours_are_all_found_before_the_next_step),
      SEEDED_TEST(smooth_discs_are_solved_as_chipmunk_would),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
