/* Seeded scenes, played by Skulk and by a plain cpSpace. What a player would see must agree, within the tolerances that
 * docs/bodies.md states. */
#include "scene.h"

#define GRAVITY 900.0
enum { ROUNDS = 6 };

static uint64_t dice = 15;
static Film ours, theirs;
static int ticks;

static double between(double low, double high) { return dice_between(&dice, low, high); }

static void play(const Scene *scene) {
  ticks = scene->ticks;
  play_in_skulk(scene, &ours);
  play_in_chipmunk(scene, &theirs);
}

static void agree(const char *what, double (*measure)(const Film *film, int thing), int thing, double tolerance) {
  double skulk = measure(&ours, thing), chipmunk = measure(&theirs, thing);
  if (!(fabs(skulk - chipmunk) <= tolerance))
    fail_msg("%s: %g in Skulk and %g in Chipmunk, which is more than %g apart", what, skulk, chipmunk, tolerance);
}

static double last_x(const Film *film, int thing) { return film->frames[ticks][thing].x; }
static double last_y(const Film *film, int thing) { return film->frames[ticks][thing].y; }
static double last_angle(const Film *film, int thing) { return film->frames[ticks][thing].angle; }
static double last_vx(const Film *film, int thing) {
  return (last_x(film, thing) - film->frames[ticks - 1][thing].x) * RATE;
}
static double last_vy(const Film *film, int thing) {
  return (last_y(film, thing) - film->frames[ticks - 1][thing].y) * RATE;
}
static double last_spin(const Film *film, int thing) {
  return (last_angle(film, thing) - film->frames[ticks - 1][thing].angle) * RATE;
}
static double last_speed(const Film *film, int thing) { return hypot(last_vx(film, thing), last_vy(film, thing)); }

/* How far its position climbs above where it would rest, after it first comes down. */
static double bounce_height(const Film *film, int thing) {
  int tick = 1;
  while (tick < ticks && film->frames[tick + 1][thing].y >= film->frames[tick][thing].y) tick++;
  while (tick < ticks && film->frames[tick + 1][thing].y < film->frames[tick][thing].y) tick++;
  return -film->frames[tick][thing].y;
}

/* From the times at which it crosses x = 0 going right. */
static double period(const Film *film, int thing) {
  double first = 0, last = 0;
  int crossings = 0;
  for (int tick = 1; tick <= ticks; tick++) {
    double before = film->frames[tick - 1][thing].x, after = film->frames[tick][thing].x;
    if (before >= 0 || after < 0) continue;
    last = tick - after / (after - before);
    if (!crossings++) first = last;
  }
  assert_true(crossings >= 2);
  return (last - first) / (crossings - 1) / RATE;
}

/* Where nothing strikes a wall, the two agree in every tick. */
static void agree_throughout(const char *what, int thing) {
  double moved = 0, worst = 0;
  for (int tick = 0; tick <= ticks; tick++) {
    Pose a = ours.frames[tick][thing], b = theirs.frames[tick][thing], start = theirs.frames[0][thing];
    moved = fmax(moved, hypot(b.x - start.x, b.y - start.y) + 10 * fabs(b.angle - start.angle));
    worst = fmax(worst, hypot(a.x - b.x, a.y - b.y) + 10 * fabs(a.angle - b.angle));
  }
  if (moved < 1 || !(worst <= 0.01)) fail_msg("%s: it moves %g, and the two are up to %g apart", what, moved, worst);
}

/* Its top is at y = `top`. */
static Thing floor_of(Type type, double top) {
  return (Thing){BOX, type, {0, top + 50}, .w = 8000, .h = 100, .friction = 1, .elasticity = 1};
}

static Thing any(Shape shape) {
  Thing thing = {.shape = shape, .rotates = true};
  thing.h = between(10, 24);
  thing.w = thing.h * between(2, 3);
  thing.mass = between(0.5, 20);
  return thing;
}

static void on_every_floor(void (*check)(Shape shape, Type floor)) {
  for (int i = 0; i < ROUNDS * SHAPES * (TYPES - 1); i++)
    check((Shape)(i % SHAPES), (Type)(1 + i / SHAPES % (TYPES - 1)));
}

static void with_every_shape(void (*check)(Shape shape)) {
  for (int i = 0; i < ROUNDS * SHAPES; i++) check((Shape)(i % SHAPES));
}

static void rest(Shape shape, Type floor) {
  Thing thing = any(shape);
  thing.angle = between(-0.25, 0.25);
  thing.at.y = -between(35, 50);
  thing.friction = between(0.5, 1);
  play(&(Scene){{0, GRAVITY}, 180, .things = {thing, floor_of(floor, thing.h / 2)}});
  agree("a resting height", last_y, 0, 0.15);
  agree("a resting angle", last_angle, 0, 0.01);
  agree("a resting place", last_x, 0, 3);
}

static void bounce(Shape shape, Type type) {
  Thing thing = any(shape), floor = floor_of(type, thing.h / 2);
  thing.rotates = shape <= BOX;
  thing.at.y = -between(40, 300);
  thing.elasticity = between(0.4, 1);
  floor.elasticity = between(0.7, 1);
  play(&(Scene){{0, GRAVITY}, 120, .things = {thing, floor}});
  /* Chipmunk's body starts its climb from as much as a tick's fall under the floor. */
  agree("a bounce", bounce_height, 0, sqrt(-2 * GRAVITY * thing.at.y) / RATE);
  double elasticity = thing.elasticity * (type == WALL ? 1 : floor.elasticity);
  assert_near(bounce_height(&ours, 0), -thing.at.y * elasticity * elasticity, 2.5);
}

static void slide(Shape shape, Type type) {
  Thing thing = any(shape), floor = floor_of(type, thing.h / 2);
  thing.friction = between(0.1, 0.5);
  thing.velocity.x = between(100, 400);
  floor.friction = between(0.5, 1);
  play(&(Scene){{0, GRAVITY}, 240, .things = {thing, floor}});
  agree("a slide", last_x, 0, 0.01 * last_x(&theirs, 0) + 0.5);
}

static void run_downhill(Shape shape, Type type) {
  Thing thing = any(shape), floor = floor_of(type, thing.h / 2);
  thing.angle = floor.angle = between(0.1, 0.5);
  floor.at = (Point){-sin(floor.angle) * floor.at.y, cos(floor.angle) * floor.at.y};
  thing.at.y = 1e-6; /* or rounding decides whether Chipmunk has a contact in its first step */
  thing.friction = between(0.05, 0.6);
  /* Where friction only just holds, the least jolt sets a body creeping for good. */
  if (fabs(thing.friction - tan(thing.angle)) < 0.01) thing.friction += 0.03;
  play(&(Scene){{0, GRAVITY}, 120, .things = {thing, floor}});
  agree("a run downhill", last_x, 0, 0.01 * fabs(last_x(&theirs, 0)) + 0.5);
}

static void ride(Shape shape) {
  Thing thing = any(shape), lift = floor_of(KINEMATIC, thing.h / 2);
  thing.friction = between(0.3, 1);
  lift.velocity.x = between(-120, 120);
  lift.velocity.y = between(-60, 10);
  play(&(Scene){{0, GRAVITY}, 240, .things = {thing, lift}});
  agree("a ride", last_x, 0, 0.01 * fabs(last_x(&theirs, 0)) + 0.5);
  agree("a ride's height", last_y, 0, 0.15);
}

static void collide(Shape shape) {
  Thing first = any(shape), second = any((Shape)dice_roll(&dice, 2));
  first.rotates = second.rotates = false;
  first.velocity.x = between(60, 200);
  first.elasticity = between(0, 1);
  second.elasticity = between(0.5, 1);
  second.at.x = between(150, 170);
  play(&(Scene){.ticks = 240, .things = {first, second}});
  agree("a striker's velocity", last_vx, 0, 0.01 * first.velocity.x);
  agree("a struck body's velocity", last_vx, 1, 0.01 * first.velocity.x);
  assert_true(last_vx(&ours, 1) > 0);
  assert_near(first.mass * last_vx(&ours, 0) + second.mass * last_vx(&ours, 1), first.mass * first.velocity.x, 1e-6);
  assert_near(first.mass * last_vy(&ours, 0) + second.mass * last_vy(&ours, 1), 0, 1e-6);
}

static void glance(Shape shape) {
  Thing plank = any(shape), ball = any(BALL);
  plank.elasticity = ball.elasticity = between(0.8, 1);
  ball.mass = plank.mass / 8; /* so that it strikes only once */
  ball.at.x = plank.w * (shape == WEDGE ? 0.9 : shape == BALL ? 0.1 : 0.3);
  ball.at.y = between(60, 70);
  ball.velocity.y = -between(60, 200);
  play(&(Scene){.ticks = 120, .things = {plank, ball}});
  agree("a spin from a blow", last_spin, 0, 0.01 * fabs(last_spin(&theirs, 0)) + 1e-3);
  agree("a speed from a blow", last_speed, 0, 0.01 * last_speed(&theirs, 0));
}

static void fly(Shape shape) {
  Thing thing = any(shape);
  thing.velocity.x = between(-200, 200);
  thing.velocity.y = between(-200, 0);
  thing.struck.y = between(-4, 4);
  thing.spin = between(-3, 3);
  thing.torque = between(-300, 300);
  play(&(Scene){{0, 200}, 120, .things = {thing}});
  agree_throughout("a flight", 0);
  thing.torque = 0;
  thing.damping = between(0.2, 3);
  play(&(Scene){.ticks = 120, .things = {thing}});
  agree_throughout("a damped flight", 0);
}

static void swing(Shape shape) {
  static const Kind kinds[] = {PIN, PIVOT, ROPE};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    Thing bob = any(shape);
    double length = between(120, 200);
    bob.angle = between(0.5, 0.9);
    bob.at = (Point){-length * sin(bob.angle), length * cos(bob.angle)};
    Joint joint = {kinds[i], 0, WORLD, .anchor = {0, kinds[i] == PIVOT ? -length : 0}, .length = length};
    play(&(Scene){{0, GRAVITY}, 480, 1, {bob}, {joint}});
    agree("a pendulum's period", period, 0, 1e-3);
    if (shape <= BOX) agree_throughout("a pendulum", 0);
  }
}

static void bob_on_a_spring(Shape shape) {
  Thing weight = any(shape);
  weight.rotates = false;
  weight.at.x = between(10, 40);
  Joint spring = {SPRING, 0, WORLD, .other_anchor = {-100, 0}, .length = 100};
  spring.stiffness = weight.mass * between(10, 100);
  spring.damping = weight.mass * between(0, 0.5);
  play(&(Scene){.ticks = 360, 1, {weight}, {spring}});
  agree("a spring's period", period, 0, 1e-3);
  agree_throughout("a spring", 0);
}

static void run_in_a_groove(Shape shape) {
  Thing bead = any(shape), rail = {BALL, (Type)(2 + dice_roll(&dice, 2)), {0, -500}, .h = 2};
  if (rail.type == KINEMATIC) rail.velocity.x = between(-30, 30);
  Joint groove = {GROOVE, 0, 1, .other_anchor = {-20, 490}, .to = {100, 550}};
  play(&(Scene){{0, GRAVITY}, 120, 1, {bead, rail}, {groove}});
  agree_throughout("a groove", 0);
}

static void hinge(Shape shape) {
  Thing arm = any(shape);
  Joint pivot = {PIVOT, 0, WORLD, .anchor = {-30, 0}, .other_anchor = {-30, 0}};
  Joint limit = {ROTARY_LIMIT, 0, WORLD, .min = -1, .max = between(0.2, 1)};
  play(&(Scene){{0, GRAVITY}, 180, 2, {arm}, {pivot, limit}});
  agree_throughout("a rotary limit", 0);
  assert_near(last_angle(&ours, 0), limit.max, 0.01);
  Joint motor = {MOTOR, 0, WORLD, .rate = between(2, 6)};
  motor.max_force = arm.mass * between(500, 9000);
  play(&(Scene){.ticks = 180, 2, {arm}, {pivot, motor}});
  agree_throughout("a motor", 0);
}

static void give_way(Shape shape) {
  static const Kind kinds[] = {PIN, PIVOT, ROPE, GROOVE};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    Thing weight = any(shape);
    Joint joint = {kinds[i], 0, WORLD, .other_anchor = {0, kinds[i] == PIN ? -50 : 0}, .to = {50, 0}};
    joint.max_force = weight.mass * GRAVITY * between(0.3, 0.9);
    play(&(Scene){{0, GRAVITY}, 60, 1, {weight}, {joint}});
    agree_throughout("a joint that gives way", 0);
  }
}

TEST(bodies_come_to_rest_alike) { on_every_floor(rest); }
TEST(bodies_bounce_as_high) { on_every_floor(bounce); }
TEST(bodies_slide_and_roll_as_far) { on_every_floor(slide); }
TEST(bodies_run_downhill_as_far) { on_every_floor(run_downhill); }
TEST(a_platform_carries_as_far) { with_every_shape(ride); }
TEST(collisions_share_out_momentum_alike) { with_every_shape(collide); }
TEST(a_glancing_blow_spins_alike) { with_every_shape(glance); }
TEST(impulses_torque_and_damping_act_alike) { with_every_shape(fly); }
TEST(pendulums_keep_time) { with_every_shape(swing); }
TEST(springs_keep_time) { with_every_shape(bob_on_a_spring); }
TEST(grooves_guide_alike) { with_every_shape(run_in_a_groove); }
TEST(limits_and_motors_turn_alike) { with_every_shape(hinge); }
TEST(joints_give_way_alike) { with_every_shape(give_way); }

TEST(a_chain_whips_alike) {
  for (int round = 0; round < ROUNDS; round++) {
    Scene scene = {{0, GRAVITY}, 30, .joint_count = 5};
    for (int i = 0; i < 5; i++) {
      scene.things[i] = (Thing){BALL, .at = {40.0 * (i + 1), 0}, .h = 6, .mass = between(1, 3), .rotates = true};
      scene.joints[i] = (Joint){(Kind)(i % 2 ? ROPE : PIN), i, i ? i - 1 : WORLD, .length = 41};
    }
    play(&scene);
    agree_throughout("a chain", 4);
  }
}

TEST(stacks_stand_alike) {
  for (int round = 0; round < ROUNDS * (TYPES - 1); round++) {
    Scene scene = {{0, GRAVITY}, .ticks = 600};
    double size = between(28, 48);
    for (int i = 0; i < 6; i++)
      scene.things[i] = (Thing){BOX, .at = {between(-1, 1), -size * i}, size, size, .friction = 0.7, .rotates = true};
    scene.things[6] = floor_of((Type)(1 + round % (TYPES - 1)), size / 2);
    play(&scene);
    agree("a stack's height", last_y, 5, 1);
    agree("a stack's lean", last_x, 5, size / 4);
  }
}

TEST(a_concave_body_does_all_that_alike) {
  void (*const on_floors[])(Shape, Type) = {rest, bounce, slide, run_downhill};
  void (*const others[])(Shape) = {ride,  collide, glance, fly, swing, bob_on_a_spring, run_in_a_groove,
                                   hinge, give_way};
  for (int round = 0; round < ROUNDS * (TYPES - 1); round++) {
    for (size_t i = 0; i < COUNT_OF(on_floors); i++) on_floors[i](ARCH, (Type)(1 + round % (TYPES - 1)));
    for (size_t i = 0; round < ROUNDS && i < COUNT_OF(others); i++) others[i](ARCH);
  }
}

TEST(an_arch_comes_to_rest_astride_a_post) {
  for (int round = 0; round < ROUNDS * (TYPES - 1); round++) {
    Thing arch = {ARCH, .at = {between(-2, 2), -between(45, 60)}, 90, 60, .friction = 0.8, .rotates = true};
    Thing post = {BOX, (Type)(1 + round % (TYPES - 1)), {0, 50}, 20, 100, .friction = 1};
    play(&(Scene){{0, GRAVITY}, 120, .things = {arch, post}});
    agree("an arch's height", last_y, 0, 0.15);
    agree("an arch's angle", last_angle, 0, 0.01);
    assert_near(last_y(&ours, 0), -arch.h / 4, 0.15);
  }
}

TEST(a_paddle_bats_as_hard) {
  for (int round = 0; round < ROUNDS * 4; round++) {
    Thing ball = any(BALL), paddle = {BOX, KINEMATIC, .w = 200, .h = 10, .elasticity = 1, .rotates = true};
    ball.at.y = between(50, 85);
    ball.elasticity = between(0.5, 1);
    paddle.spin = between(2, 6);
    play(&(Scene){.ticks = 70, .things = {ball, paddle}});
    assert_true(last_speed(&theirs, 0) > 100);
    agree("a batted ball", last_speed, 0, 0.02 * last_speed(&theirs, 0));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bodies_come_to_rest_alike),
      cmocka_unit_test(bodies_bounce_as_high),
      cmocka_unit_test(bodies_slide_and_roll_as_far),
      cmocka_unit_test(bodies_run_downhill_as_far),
      cmocka_unit_test(a_platform_carries_as_far),
      cmocka_unit_test(collisions_share_out_momentum_alike),
      cmocka_unit_test(a_glancing_blow_spins_alike),
      cmocka_unit_test(impulses_torque_and_damping_act_alike),
      cmocka_unit_test(pendulums_keep_time),
      cmocka_unit_test(springs_keep_time),
      cmocka_unit_test(grooves_guide_alike),
      cmocka_unit_test(limits_and_motors_turn_alike),
      cmocka_unit_test(joints_give_way_alike),
      cmocka_unit_test(a_chain_whips_alike),
      cmocka_unit_test(stacks_stand_alike),
      cmocka_unit_test(a_paddle_bats_as_hard),
      cmocka_unit_test(an_arch_comes_to_rest_astride_a_post),
      cmocka_unit_test(a_concave_body_does_all_that_alike),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
