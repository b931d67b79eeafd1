/* Random simulations, saved at random ticks: the loaded twin must go on bit for bit, and damaged bytes must do no harm.
 */
#include "sim/moves/class.h"
#include "sim/save/save.h"

#include "seeded.h"

enum { MOST_ACTORS = 400, PLAIN_RIGS = 8, RIGS = 12, DOORS = 4, HEAP = 70, MAZE_SIDE = 70 };

/* What the scene builds, and whom it spawns. */
typedef struct Plan {
  uint64_t seed;
  int walls, actors;
  bool heaps, maze;
  bool edited;  /* some of its walls have moved, and it has another */
  bool renamed; /* its names have other numbers */
} Plan;

typedef struct World {
  SkNames names;
  skulk_options options;
  SkOutbox outbox;
  SkSim sim;
  SkRig *rigs[RIGS];
  double reach;
  SkActor actors[MOST_ACTORS]; /* by id, from 1 */
  /* What stands in for the scripts. A twin is given a copy. */
  struct {
    SkRandom dice;
    uint32_t doors[DOORS];
  } script;
} World;

static World played, loaded;

static SkName name(World *world, const char *text) { return sk_name(&world->names, text); }

static const SkTags *tagged(World *world, const char *tag) {
  return sk_tags(&world->sim.physics, (SkName[]){name(world, "mob"), name(world, tag)}, 2);
}

/* ---- Building ---- */

/* A hook with a ball on its end. Gives the count of its parts. */
static uint32_t add_parts(SkRig *draft) {
  static const SkVec hook[] = {{-5, -4}, {5, -4}, {5, -1}, {-2, -1}, {-2, 5}, {-5, 5}};
  SkPart *parts = sk_draft_parts(draft) + draft->all_parts;
  uint32_t count = (uint32_t)sk_parts_of_outline(hook, SK_COUNT_OF(hook), parts, SK_COUNT_OF(hook));
  parts[count].at = sk_vec(4, 1);
  sk_shape_circle(&parts[count++].shape, 2);
  draft->all_parts += count;
  return count;
}

static SkRig *make_rig(World *world, int number) {
  int which = number < PLAIN_RIGS ? number : number - PLAIN_RIGS + 2; /* the rest are some of those again, in parts */
  SkRig *draft = sk_mem_alloc(&memory, SK_RIG_DRAFT_SIZE);
  draft->type = which == 5 ? SK_STATIC : which >= 6 ? SK_KINEMATIC : SK_DYNAMIC;
  draft->mass = 1 + which;
  draft->has_shape = which != 7;
  draft->solid = which < 6 && which != 1;
  draft->hits_walls = which < 5;
  draft->stands = which < 3;
  draft->rotates = which == 3;
  draft->gravity = which == 4;
  draft->damping = which == 3 ? 2 : 0;
  draft->friction = draft->elasticity = which == 4 ? 0.5 : 0;
  if (which == 2) draft->ignores = tagged(world, "blue");
  if (which == 2 || which == 5) sk_shape_box(&draft->shape, 9, 7);
  if (which == 3) sk_shape_hull(&draft->shape, (SkVec[]){{-5, -4}, {6, -3}, {0, 7}}, 3);
  if (draft->has_shape && !draft->shape.count) sk_shape_circle(&draft->shape, 4);
  if (number >= PLAIN_RIGS) draft->part_count = add_parts(draft);
  if (which % 2) {
    SkSensor *eye = &draft->sensors[draft->sensor_count++];
    eye->name = name(world, "eye");
    eye->enter = name(world, "eye.enter");
    eye->exit = name(world, "eye.exit");
    eye->stay = name(world, "eye.stay");
    eye->tag = name(world, "red");
    eye->grace = 3;
    eye->sight = eye->turns = which > 3;
    eye->cone_cosine = which == 3 ? 0.2 : -1;
    sk_shape_circle(&eye->shape, 10.0 * which);
    eye->first_part = draft->all_parts;
    if (number >= PLAIN_RIGS) eye->part_count = add_parts(draft);
  }
  sk_rig_finish(draft);
  SkRig *rig = sk_rig_copy(&memory, draft);
  sk_mem_free(&memory, draft, SK_RIG_DRAFT_SIZE);
  return rig;
}

static uint32_t add_wall(World *world, SkVec at, double size) {
  SkPhysics *physics = &world->sim.physics;
  SkWallStyle style = {sk_wall_group(physics), pick(8) ? 0 : name(world, "red"), true, false, false};
  SkShape shape;
  sk_shape_circle(&shape, size / 2);
  if (pick(4)) sk_shape_box(&shape, between(2, size), between(2, size));
  if (!pick(4)) sk_shape_turn(&shape, &shape, sk_heading(between(0, 3)));
  if (shape.count) sk_shape_hull(&shape, shape.corners, (size_t)shape.count);
  sk_wall_add_shape(physics, style, at, &shape);
  return style.group;
}

static void build_scene(World *world, Plan plan) {
  *world = (World){.names.memory = &memory, .options = {.tick_rate = 60, .max_events = 600, .max_actors = MOST_ACTORS}};
  if (plan.renamed) name(world, "red");
  assert_true(sk_sim_init(&world->sim, &memory, &world->names, &world->options, &world->outbox));
  for (int which = 0; which < RIGS; which++) world->rigs[which] = make_rig(world, which);
  SkRandom outer = dice;
  dice = sk_random_stream(plan.seed, 1);
  world->reach = plan.maze ? 12 * MAZE_SIDE : 200;
  for (int i = 0; i < plan.walls; i++) {
    SkVec at = point_within(world->reach);
    add_wall(world, plan.edited && i % 3 == 0 ? sk_scale(at, 0.5) : at, 70);
  }
  for (int row = 0; plan.maze && row < MAZE_SIDE; row++) {
    for (int column = 0; column < MAZE_SIDE; column++) {
      if (!pick(4)) add_wall(world, sk_vec(24 * column - world->reach, 24 * row - world->reach), 22);
    }
  }
  SkError error;
  assert_true(sk_cells_set(&world->sim, sk_vec(40, 0), 16, (const char *[]){"#..", ".##"}, 2, true, &error));
  if (plan.edited) add_wall(world, sk_vec(0, 0), 70);
  sk_sim_take_baseline(&world->sim);
  dice = outer;
}

static void close_world(World *world) {
  sk_sim_free(&world->sim);
  for (int which = 0; which < RIGS; which++) sk_rig_release(&memory, world->rigs[which]);
  sk_names_free(&world->names);
}

/* ---- Playing ---- */

static SkActor *spawn(World *world, int rig, SkVec at) {
  uint32_t id = world->sim.last_id + 1;
  if (id >= MOST_ACTORS) return NULL;
  SkActor *actor = &world->actors[id];
  *actor = (SkActor){.id = id, .family = id, .type = name(world, "mob"), .home = at};
  assert_true(sk_actor_add(&world->sim, actor, world->rigs[rig], tagged(world, pick(5) ? "blue" : "red")));
  return actor;
}

static SkActor *anyone(World *world, size_t among) {
  SkActor *actor = sk_actor_by_id(&world->sim, 1 + pick(among));
  return actor && sk_actor_lives(actor) ? actor : NULL;
}

static void begin_steering(World *world, SkActor *actor, const SkActor *other, SkAim aim) {
  SkSteering steering = {.aim = aim,
                         .acceleration = pick(2) ? 300 : INFINITY,
                         .turn_rate = 5,
                         .separate_weight = 1,
                         .align_weight = 1,
                         .cohere_weight = 1};
  steering.speed = between(20, 200);
  steering.point = point_within(world->reach);
  steering.distance = between(0, 60);
  steering.wander = pick(3);
  steering.wall_look = 20.0 * pick(2);
  steering.separate = 12.0 * pick(2);
  steering.flock = aim == SK_AIM_NONE ? 80 : 0;
  steering.with = pick(2) ? name(world, "blue") : 0;
  steering.ticks_left = 1 + pick(300);
  if (other) steering.quarry = (SkMember){other->id, other->body};
  assert_true(sk_move_steer(&world->sim, actor, &steering, NULL));
}

static void begin_route(World *world, SkActor *actor, double speed) {
  SkSim *sim = &world->sim;
  SkName beat = name(world, "beat");
  if (!sk_route_named(sim, beat) || pick(2)) {
    SkVec points[4];
    for (int i = 0; i < 4; i++) points[i] = sk_add(sk_actor_position(sim, actor), point_within(60));
    sk_route_name(sim, beat, sk_route_new(&memory, points, 4, pick(2) ? 1 : SK_NO_LOOP));
  }
  sk_move_follow(sim, actor, sk_route_named(sim, beat), speed, -1, NULL);
}

static void begin_move(World *world, SkActor *actor) {
  SkSim *sim = &world->sim;
  SkActor *other = anyone(world, 4);
  if (other == actor) other = NULL;
  SkVec target = pick(3) ? point_within(world->reach) : sk_vec(world->reach, 0);
  double speed = pick(10) ? between(30, 300) : 2000;
  uint32_t kind = pick(10);
  bool navigates = false;
  sk_move_stop(sim, actor->body);
  if (kind == 0) {
    sk_move_carry(sim, actor, sk_add(sk_actor_position(sim, actor), point_within(9)));
  } else if (kind == 1) {
    begin_route(world, actor, speed);
  } else if (kind < 4) {
    begin_steering(world, actor, other, (SkAim)pick(SK_AIM_NONE + 1));
  } else if (other && kind < 7 ? sk_move_pursue(sim, actor, other, speed, NULL)
                               : sk_move_to(sim, actor, target, speed, NULL)) {
    navigates = pick(5);
  }
  if (kind == 0 || !sk_bits_have(&sim->moving, actor->body)) return;
  SkMoveOptions options = {.avoid = pick(3)};
  options.nearest = navigates && !pick(3);
  options.within = pick(4) ? 0 : between(1, 40);
  sk_move_set_options(sim, actor, options);
  if (navigates) sk_move_round_walls(sim, actor);
}

static void toggle_cell(SkSim *sim) {
  int column = (int)pick(3), row = (int)pick(2);
  const uint32_t *cell = sk_cell(&sim->cells, column, row);
  sk_cell_mark(&sim->cells, cell, *cell == '#' ? '.' : '#');
  sk_cell_changed(sim, column, row);
}

/* At times enough to make every guide old, or to lose every field. */
static void churn_walls(World *world) {
  for (uint32_t count = pick(4) ? 1 : pick(3 * (size_t)SK_GUIDE_LIFE); count > 0; count--)
    sk_walls_remove_group(&world->sim.physics.walls, add_wall(world, point_within(world->reach), 30));
}

static void plug_way(SkSim *sim, const SkActor *actor) {
  SkPlug plug = {sk_add(sk_actor_position(sim, actor), point_within(40)), {between(2, 20), 9}, false};
  plug.round = pick(2);
  if (sk_move_class(sim, actor->body)->has_trip) sk_trip_plan_round(sim, actor->body, &plug, 1);
}

static void change_level(World *world) {
  SkSim *sim = &world->sim;
  uint32_t *door = &world->script.doors[pick(DOORS)];
  switch (pick(7)) {
    case 0: sk_physics_set_gravity(&sim->physics, sk_vec(0, 100.0 * pick(2))); break;
    case 1: sk_marker_add(sim, name(world, "gate"), point_within(9), (uint8_t[]){SK_PACKED_NIL}, 1); break;
    case 2: toggle_cell(sim); break;
    case 3: churn_walls(world); break;
    default:
      if (*door) sk_walls_remove_group(&sim->physics.walls, *door);
      *door = *door ? 0 : add_wall(world, point_within(world->reach), 90);
  }
}

static void shout(World *world, SkActor *actor) {
  SkActor *culprit;
  size_t offset = world->sim.queued.bytes.count;
  sk_put_u8(&world->sim.queued.bytes, SK_PACKED_TRUE);
  sk_events_send(&world->sim, actor, pick(2) ? actor : NULL, name(world, "hey"), offset, &culprit);
}

static void join(World *world, const SkActor *actor) {
  const SkActor *other = anyone(world, world->sim.last_id);
  SkJoint joint = {
      .kind = (SkJointKind)pick(SK_JOINT_KINDS), .a = {actor->id, actor->body}, .length = 30, .stiffness = 20};
  joint.max_force = 500.0 * pick(3);
  joint.break_force = 400.0 * pick(3);
  if (joint.kind == SK_JOINT_ROPE || joint.kind == SK_JOINT_ROTARY_LIMIT) joint.least = joint.most = between(0, 3);
  if (joint.kind == SK_JOINT_GROOVE) joint.groove = sk_vec(20, between(-9, 9));
  if (joint.kind == SK_JOINT_MOTOR) joint.rate = between(-9, 9);
  if (other && other != actor) joint.b = (SkMember){other->id, other->body};
  sk_joint_add(&world->sim.physics, joint);
}

static void meddle_with(World *world, SkActor *actor) {
  SkSim *sim = &world->sim;
  SkPhysics *physics = &sim->physics;
  switch (pick(25)) {
    case 0:
      sk_actor_remove(sim, actor);
      sk_actor_hold(sim, actor);
      break;
    case 1: spawn(world, (int)pick(RIGS), sk_actor_position(sim, actor)); break;
    case 2: sk_body_impulse(physics, actor->body, point_within(400)); break;
    case 3: sk_body_teleport(physics, actor->body, point_within(world->reach)); break;
    case 4:
      actor->paused_until = sim->clock.tick + pick(9);
      sk_body_set_flag(physics, actor->body, SK_BODY_FROZEN, actor->paused_until > sim->clock.tick + 4);
      break;
    case 5:
      actor->faulted = !pick(3);
      sk_body_set_flag(physics, actor->body, SK_BODY_PINNED, actor->faulted);
      break;
    case 6: sk_body_change(physics, actor->body, world->rigs[pick(RIGS)], tagged(world, "red")); break;
    case 7: sk_actor_show(sim, actor, name(world, "health"), pick(9)); break;
    case 8: sk_body_face(physics, actor->body, between(-3, 3)); break;
    case 9: join(world, actor); break;
    case 10: shout(world, actor); break;
    case 11:
    case 12: change_level(world); break;
    case 13: plug_way(sim, actor); break;
    case 14: sk_body_impulse_at(physics, actor->body, sk_vec(90, -40), point_within(world->reach)); break;
    case 15: sk_body_set_gravity(physics, actor->body, pick(2) ? NAN : between(-1, 2)); break;
    case 16:
      if (sk_body(physics, actor->body)->rig->rotates) {
        SkTurning turning = (SkTurning)(SK_TURNING_FREE + pick(3));
        sk_body_command_turn(physics, actor->body, turning, between(-20, 20));
      }
      break;
    default: begin_move(world, actor);
  }
}

static void populate(World *world, Plan plan) {
  world->script.dice = sk_random_stream(plan.seed, 2);
  for (int i = 0; i < plan.actors; i++) {
    int rig = i % RIGS;
    spawn(world, plan.maze && rig > 2 ? 0 : rig, point_within(world->reach));
  }
  for (int i = 1; i <= plan.actors; i++) begin_move(world, &world->actors[i]);
  for (int i = 0; plan.heaps && i < HEAP; i++) spawn(world, 0, point_within(4));
  for (int i = 0; plan.heaps && i < 2 * HEAP; i++)
    begin_steering(world, spawn(world, 1, point_within(30)), NULL, SK_AIM_NONE);
}

static void forget(void *user, SkActor *actor) {
  (void)user;
  actor->id = 0;
}

static void step(World *world) {
  SkSim *sim = &world->sim;
  sk_clock_advance(&sim->clock);
  sk_events_take(sim);
  sk_moves_steer(sim);
  sk_physics_step(&sim->physics);
  sk_moves_review(sim);
  sk_physics_sense(&sim->physics);
  sk_events_from_physics(sim);
  sk_sim_release_departed(sim, forget, NULL);
#ifdef SKULK_CHECKS
  sk_sim_validate(sim);
#endif
}

/* The meddling comes last, so that a save sees what it leaves before a step has tidied up. */
static void play_tick(World *world) {
  step(world);
  SkRandom outer = dice;
  dice = world->script.dice;
  for (uint32_t times = pick(4); times > 0; times--) {
    SkActor *actor = anyone(world, world->sim.last_id);
    if (actor) meddle_with(world, actor);
  }
  world->script.dice = dice;
  dice = outer;
}

static void ignore_point(void *user, SkVec point) { (void)user, (void)point; }

static void query_as_a_host(World *world) {
  SkPhysics *physics = &world->sim.physics;
  for (int i = 0; i < 20; i++) sk_sight_blocked(physics, point_within(99), sk_vec(0, 0));
  sk_find_near(physics, sk_vec(0, 0), 50, name(world, pick(2) ? "red" : "blue"));
  const SkActor *actor = anyone(world, world->sim.last_id);
  if (actor) sk_move_path(&world->sim, actor->body, ignore_point, NULL);
}

/* ---- Coding ---- */

static SkCodec codec;
static jmp_buf refusal;
static const char *refused;

static void refuse(const SkCodec *refusing, const char *what) {
  (void)refusing;
  refused = what ? what : "memory";
  longjmp(refusal, 1);
}

/* The part of the script layer. True if it lives. */
static bool code_actor(World *world, uint32_t id) {
  SkSim *sim = &world->sim;
  SkActor *actor = &world->actors[id];
  if (!sk_code_flag(&codec, actor->id)) return false;
  bool lives = sk_code_flag(&codec, sk_actor_lives(actor));
  if (codec.reading) {
    *actor = (SkActor){.id = id, .type = name(world, "mob")};
    sk_actor_init_dead(sim, actor);
    sk_code_check_memory(&codec);
  }
  sk_actor_code(&codec, actor);
  if (lives) return true;
  sk_actor_code_remains(&codec, sim, actor);
  int64_t until = sk_actor_code_stay(&codec, sim, actor);
  if (!codec.reading || !until) return false;
  sk_actor_hold(sim, actor);
  sk_code_check_memory(&codec);
  sk_actor_hold_until(actor, until);
  return false;
}

static void code_world(World *world) {
  static SkActor *living[MOST_ACTORS];
  size_t count = 0;
  uint32_t last_id = sk_sim_code_clock(&codec, &world->sim);
  sk_code_require(&codec, last_id < MOST_ACTORS, "the last id");
  for (uint32_t id = 1; id <= last_id; id++) {
    if (code_actor(world, id)) living[count++] = &world->actors[id];
  }
  sk_sim_code_level(&codec, &world->sim);
  sk_sim_code_living(&codec, &world->sim, living, count, last_id);
  if (codec.reading) sk_sim_end_load(&world->sim, last_id);
}

/* False if it was refused. */
static bool code(World *world, SkCodec mode) {
  codec = mode;
  codec.memory = &memory;
  codec.names = &world->names;
  codec.format = 2;
  codec.refuse = refuse;
  refused = NULL;
  if (!setjmp(refusal)) code_world(world);
  sk_codec_free(&codec);
  return !refused;
}

static uint64_t hash_of(World *world) {
  assert_true(code(world, (SkCodec){0}));
  return codec.hash;
}

static SkBuffer save(World *world) {
  SkBuffer bytes = {.memory = &memory};
  if (!code(world, (SkCodec){.out = &bytes})) fail_msg("saving refused %s", refused);
  return bytes;
}

static bool load(SkBuffer bytes) {
  loaded.script = played.script;
  sk_sim_begin_load(&loaded.sim);
  return code(&loaded, (SkCodec){.reading = true, .in = sk_reader(bytes.items, bytes.count)});
}

static void play(Plan plan, uint32_t ticks) {
  build_scene(&played, plan);
  populate(&played, plan);
  for (; ticks > 0; ticks--) play_tick(&played);
}

static void make_twin(Plan plan) {
  SkBuffer bytes = save(&played);
  plan.renamed = true;
  build_scene(&loaded, plan);
  if (!load(bytes)) fail_msg("loading refused %s", refused);
  sk_buffer_free(&bytes);
}

/* ---- Tests ---- */

/* How often a save has met each of the things that are hard to save. */
typedef struct Met {
  int searches, old_fields, openings, jams, heaps, sleepers, loudest;
} Met;

static void take_note(Met *met, const SkSim *sim) {
  SK_EACH (const SkTicket, ticket, sim->trips.queue)
    met->searches += sim->trips.slots.items[ticket->body].sought != NULL;
  SK_EACH (SkGuide *const, guide, sim->trips.atlas.guides) {
    met->old_fields += (*guide)->field.mesh && (*guide)->revision != sim->physics.walls.revision;
    met->openings += (*guide)->openings.count > 0;
  }
  met->jams += sim->trips.jams > 0;
  for (uint32_t body = 0; body < sim->physics.bodies.count; body++) {
    met->heaps += !!(sk_body(&sim->physics, body)->flags & SK_BODY_CROWDED);
    met->sleepers += sk_body(&sim->physics, body)->id && !sk_bits_have(&sim->physics.awake, body);
  }
  met->loudest += sim->loudest != NULL;
}

static void assert_same_bytes(void) {
  SkBuffer ours = save(&played), theirs = save(&loaded);
  assert_int_equal(ours.count, theirs.count);
  assert_memory_equal(ours.items, theirs.items, ours.count);
  sk_buffer_free(&ours);
  sk_buffer_free(&theirs);
}

static void compare_for(uint32_t ticks, Plan plan) {
  for (;; ticks--) {
    query_as_a_host(&loaded);
    if (hash_of(&played) != hash_of(&loaded))
      fail_msg("seed %d differs at tick %d", (int)plan.seed, (int)played.sim.clock.tick);
    if (!ticks) break;
    play_tick(&played);
    play_tick(&loaded);
  }
  assert_same_bytes();
}

SEEDED(a_loaded_twin_goes_on_bit_for_bit) {
  const char *wanted = getenv("SKULK_TEST_SEEDS");
  uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : 36;
  Met met = {0};
  for (uint64_t seed = 0; seed < seeds; seed++) {
    Plan plan = {.seed = seed, .walls = (int)pick(25), .actors = 40, .heaps = seed % 4 == 1, .maze = seed % 6 == 2};
    play(plan, pick(3));
    for (uint32_t round = 0; round < 5; round++) {
      uint64_t before = hash_of(&played);
      take_note(&met, &played.sim);
      make_twin(plan);
      assert_int_equal(hash_of(&played), before);
      compare_for(1 + pick(4U << round), plan);
      assert_int_not_equal(hash_of(&played), before);
      close_world(&loaded);
    }
    close_world(&played);
  }
  assert_true(met.searches && met.old_fields && met.openings && met.jams && met.heaps && met.sleepers && met.loudest);
}

SEEDED(after_an_edit_of_the_walls_trips_plan_again) {
  for (uint64_t seed = 0; seed < 6; seed++) {
    Plan plan = {.seed = seed, .walls = 20, .actors = 40};
    play(plan, 20);
    assert_true(played.sim.trips.atlas.guides.count > 0);
    plan.edited = true;
    make_twin(plan);
    assert_int_equal(loaded.sim.trips.atlas.guides.count, 0);
    assert_memory_equal(loaded.sim.moving.items, played.sim.moving.items, sizeof(uint64_t));
    step(&loaded);
    assert_true(loaded.sim.trips.atlas.guides.count > 0);
    for (int tick = 0; tick < 30; tick++) play_tick(&loaded);
    close_world(&loaded);
    close_world(&played);
  }
}

SEEDED(more_than_max_actors_are_refused) {
  Plan plan = {.actors = 9};
  play(plan, 0);
  SkBuffer bytes = save(&played);
  for (uint32_t most = 8; most <= 9; most++) {
    build_scene(&loaded, plan);
    loaded.options.max_actors = most;
    assert_string_equal(load(bytes) ? "loaded" : refused, most == 9 ? "loaded" : "the count of actors");
    close_world(&loaded);
  }
  sk_buffer_free(&bytes);
  close_world(&played);
}

static void damage(SkBuffer *bytes) {
  for (uint32_t times = 1 + pick(2); times > 0; times--) {
    uint8_t *byte = &bytes->items[pick(bytes->count)];
    const uint8_t others[] = {0, 0xff, (uint8_t)(*byte + 1), (uint8_t)(*byte - 1), (uint8_t)(*byte ^ 1U << pick(8))};
    *byte = others[pick(SK_COUNT_OF(others))];
  }
  if (!pick(20)) bytes->count = pick(bytes->count);
}

SEEDED(damaged_bytes_are_refused_or_make_a_sound_world) {
  const char *wanted = getenv("SKULK_TEST_SEEDS");
  uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : 4;
  int accepted = 0, rejected = 0;
  for (uint64_t seed = 0; seed < seeds; seed++) {
    Plan plan = {.seed = seed, .walls = 8, .actors = 14};
    play(plan, 5 + pick(40));
    for (int trial = 0; trial < 500; trial++) {
      SkBuffer bytes = save(&played);
      damage(&bytes);
      build_scene(&loaded, plan);
      bool whole = load(bytes);
      for (int tick = 0; whole && tick < 12; tick++) step(&loaded);
      assert_true(memory.bytes < 8 << 20);
      ++*(whole ? &accepted : &rejected);
      close_world(&loaded);
      sk_buffer_free(&bytes);
    }
    close_world(&played);
  }
  assert_true(accepted > 100 && rejected > 100);
}

SEEDED(a_save_or_a_load_that_runs_out_of_memory_leaks_nothing) {
  Plan plan = {.seed = 1, .walls = 8, .actors = 24};
  play(plan, 20);
  SkBuffer bytes = {.memory = &memory};
  uint64_t hash = hash_of(&played);
  for (int reading = 0; reading < 2; reading++) {
    long allowed = 0;
    for (bool whole = false; !whole; allowed++) {
      if (!reading) sk_buffer_free(&bytes);
      build_scene(&loaded, plan);
      allocations_left = allowed;
      whole = (reading ? load(bytes) : code(&played, (SkCodec){.out = &bytes})) && !memory.failed;
      close_world(&loaded);
      allocations_left = -1;
      memory.failed = false;
    }
    assert_true(allowed > 10);
  }
  assert_int_equal(hash_of(&played), hash);
  sk_buffer_free(&bytes);
  close_world(&played);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(a_loaded_twin_goes_on_bit_for_bit),
      SEEDED_TEST(after_an_edit_of_the_walls_trips_plan_again),
      SEEDED_TEST(more_than_max_actors_are_refused),
      SEEDED_TEST(damaged_bytes_are_refused_or_make_a_sound_world),
      SEEDED_TEST(a_save_or_a_load_that_runs_out_of_memory_leaks_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
