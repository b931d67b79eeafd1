/* A simulation with no scripts, in which one actor makes each kind of move. */
#ifndef SK_TESTS_SIM_FIXTURE_H
#define SK_TESTS_SIM_FIXTURE_H

#include "sim/sim.h"

#include "seeded.h"

enum { QUARRY, WALKER, PURSUER, FOLLOWER, CARRIED, STEERER, NAVIGATOR, HUNTER, ACTORS };
enum { UNFINISHED = -1, SPEED = 120 };

typedef struct Field {
  SkNames names;
  skulk_options options;
  SkOutbox outbox;
  SkSim sim;
  SkRig *rig;
  SkActor actors[ACTORS];
  int outcomes[ACTORS]; /* each is its actor's waiter */
} Field;

/* A wall stands at x = 100, across the lanes of the navigator and the hunter. */
static inline void open_field(Field *field) {
  *field = (Field){.names.memory = &memory, .options = {.tick_rate = 60, .max_events = 1000, .max_actors = ACTORS}};
  assert_true(sk_sim_init(&field->sim, &memory, &field->names, &field->options, &field->outbox));
  SkRig draft = {.has_shape = true, .hits_walls = true, .mass = 1};
  sk_shape_circle(&draft.shape, 4);
  sk_rig_finish(&draft);
  field->rig = sk_rig_copy(&memory, &draft);
  SkPhysics *physics = &field->sim.physics;
  sk_wall_add_box(physics, (SkWallStyle){.group = sk_wall_group(physics)}, (SkBox){{95, 100}, {105, 400}});
  for (uint32_t i = 0; i < ACTORS; i++) {
    field->actors[i] = (SkActor){.id = i + 1, .family = 1, .type = sk_name(&field->names, "mob"), .name = "mob"};
    field->actors[i].home = i == QUARRY ? sk_vec(200, 0) : sk_vec(0, i >= NAVIGATOR ? 50 * i : -20.0 * i);
    field->outcomes[i] = UNFINISHED;
  }
}

static inline const SkTags *mob_tags(Field *field) {
  return sk_tags(&field->sim.physics, (SkName[]){sk_name(&field->names, "mob")}, 1);
}

static inline void populate(Field *field) {
  for (int i = 0; i < ACTORS; i++)
    assert_true(sk_actor_add(&field->sim, &field->actors[i], field->rig, mob_tags(field)));
}

static inline void start_moves(Field *field) {
  SkSim *sim = &field->sim;
  SkActor *actors = field->actors;
  int *waiters = field->outcomes;
  assert_true(sk_move_to(sim, &actors[WALKER], sk_vec(60, -20), SPEED, &waiters[WALKER]));
  assert_true(sk_move_pursue(sim, &actors[PURSUER], &actors[QUARRY], SPEED, &waiters[PURSUER]));
  SkRoute *route = sk_route_new(&memory, (SkVec[]){{0, -60}, {50, -60}, {50, -110}}, 3, SK_NO_LOOP);
  assert_true(sk_move_follow(sim, &actors[FOLLOWER], route, SPEED, -1, &waiters[FOLLOWER]));
  sk_route_release(&memory, route);
  sk_move_carry(sim, &actors[CARRIED], sk_vec(7, -77));
  SkSteering steering = {.aim = SK_AIM_NONE, .speed = SPEED, .acceleration = 60, .turn_rate = 1, .ticks_left = 30};
  assert_true(sk_move_steer(sim, &actors[STEERER], &steering, &waiters[STEERER]));
  assert_true(sk_move_to(sim, &actors[NAVIGATOR], sk_vec(200, 300), SPEED, &waiters[NAVIGATOR]));
  sk_move_round_walls(sim, &actors[NAVIGATOR]);
  assert_true(sk_move_pursue(sim, &actors[HUNTER], &actors[QUARRY], SPEED, &waiters[HUNTER]));
  sk_move_round_walls(sim, &actors[HUNTER]);
}

static inline void run_ticks(Field *field, int count) {
  SkSim *sim = &field->sim;
  for (; count > 0; count--) {
    sk_clock_advance(&sim->clock);
    sk_events_take(sim);
    sk_moves_steer(sim);
    sk_physics_step(&sim->physics);
    sk_moves_review(sim);
    sk_physics_sense(&sim->physics);
    sk_events_from_physics(sim);
    SK_EACH (SkFinish, finish, sim->finishes) *(int *)finish->waiter = (int)finish->outcome;
#ifdef SKULK_CHECKS
    sk_sim_validate(sim);
#endif
  }
}

static inline void open_busy_field(Field *field) {
  open_field(field);
  populate(field);
  start_moves(field);
}

static inline SkVec position_of(const Field *field, int who) {
  return sk_actor_position(&field->sim, &field->actors[who]);
}

static inline void close_field(Field *field) {
  sk_sim_free(&field->sim);
  sk_rig_release(&memory, field->rig);
  sk_names_free(&field->names);
}

#endif
