#include "scene.h"

#include <chipmunk/chipmunk.h>

enum { MOST_POLYGONS = 3 };

typedef struct Polygon {
  int count;
  cpVect corners[8];
} Polygon;

static Polygon box_of(double left, double top, double right, double bottom) {
  return (Polygon){4, {{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
}

static int polygons_of(const Thing *thing, Polygon polygons[MOST_POLYGONS]) {
  double x = thing->w / 2, y = thing->h / 2;
  polygons[0] = box_of(-x, -y, x, y);
  if (thing->shape == WEDGE) polygons[0] = (Polygon){4, {{x, -y}, {2 * x, -y}, {3 * x, y}, {x / 2, y}}};
  polygons[1] = box_of(0, -2 * y, x, -y);
  if (thing->shape != ARCH) return thing->shape == BALL ? 0 : thing->shape == SLEDGE ? 2 : 1;
  polygons[0] = box_of(-x, -y, x, y / 2);
  polygons[1] = box_of(-x, y / 2, -x / 3, y);
  polygons[2] = box_of(x / 3, y / 2, x, y);
  return 3;
}

static Polygon outline_of_arch(const Thing *thing) {
  double x = thing->w / 2, y = thing->h / 2;
  return (Polygon){8, {{-x, -y}, {x, -y}, {x, y}, {x / 3, y}, {x / 3, y / 2}, {-x / 3, y / 2}, {-x / 3, y}, {-x, y}}};
}

static int count_things(const Scene *scene) {
  int count = 0;
  while (count < MOST_THINGS && scene->things[count].h > 0) count++;
  return count;
}

static double mass_of(const Thing *thing) { return thing->mass > 0 ? thing->mass : 1; }

/* ---- Skulk ---- */

static void write_points(Text *text, const Polygon *polygon, double angle) {
  text_add(text, "points = {");
  for (int i = 0; i < polygon->count; i++) {
    cpVect corner = cpvrotate(polygon->corners[i], cpvforangle(angle));
    text_add(text, " { %.17g, %.17g },", corner.x, corner.y);
  }
  text_add(text, "}");
}

static void write_thing(Text *text, const Thing *thing, int index) {
  Polygon polygons[MOST_POLYGONS];
  int count = polygons_of(thing, polygons);
  if (thing->shape == ARCH) {
    polygons[0] = outline_of_arch(thing);
    count = 1;
  }
  double fixed_angle = thing->rotates ? 0 : thing->angle;
  if (thing->type == WALL) {
    text_add(text, "world:wall { x = %.17g, y = %.17g, ", thing->at.x, thing->at.y);
    write_points(text, polygons, fixed_angle);
    text_add(text, "}\n");
    return;
  }
  static const char *const types[] = {[DYNAMIC] = "dynamic", [STATIC] = "static", [KINEMATIC] = "kinematic"};
  text_add(text, "world:define('t', { body = { type = '%s', mass = %.17g, friction = %.17g, elasticity = %.17g, ",
           types[thing->type], mass_of(thing), thing->friction, thing->elasticity);
  text_add(text, "damping = %.17g, rotation = %s, ", thing->damping, thing->rotates ? "true" : "false");
  if (count == 0) text_add(text, "radius = %.17g", thing->h / 2);
  if (count == 2) text_add(text, "shapes = { { ");
  for (int i = 0; i < count; i++) {
    write_points(text, &polygons[i], fixed_angle);
    text_add(text, count == 1 ? "" : i ? " } }" : " }, { ");
  }
  text_add(text, " } })\nlocal it = world:spawn('t', { name = '%d', x = %.17g, y = %.17g }) it:face(%.17g)\n", index,
           thing->at.x, thing->at.y, thing->angle - fixed_angle);
  if (thing->type == KINEMATIC) {
    text_add(text, "it:set_velocity(%.17g, %.17g)\n", thing->velocity.x, thing->velocity.y);
    if (thing->spin != 0) text_add(text, "it:set_angular_velocity(%.17g)\n", thing->spin);
    return;
  }
  if (thing->spin != 0) text_add(text, "it:set_angular_velocity(%.17g) it:set_angular_velocity(nil)\n", thing->spin);
  if (thing->torque != 0) text_add(text, "it:set_torque(%.17g)\n", thing->torque);
  text_add(text, "it:impulse(%.17g, %.17g, %.17g, %.17g)\n", thing->velocity.x * mass_of(thing),
           thing->velocity.y * mass_of(thing), thing->at.x + thing->struck.x, thing->at.y + thing->struck.y);
}

static void write_joint(Text *text, const Joint *joint) {
  static const char *const names[] = {"pin", "pivot", "spring", "rope", "groove", "rotary_limit", "motor"};
  Point end = joint->other_anchor, origin = joint->kind == GROOVE ? (Point){0, 0} : end;
  text_add(text, "world:find('%d'):%s(", joint->a, names[joint->kind]);
  if (joint->b == WORLD) text_add(text, "{ %.17g, %.17g }, { ", origin.x, origin.y);
  if (joint->b != WORLD) text_add(text, "world:find('%d'), { ", joint->b);
  if (joint->kind <= GROOVE) text_add(text, "anchor = { %.17g, %.17g }, ", joint->anchor.x, joint->anchor.y);
  if (joint->kind < GROOVE && joint->b != WORLD) text_add(text, "other_anchor = { %.17g, %.17g }, ", end.x, end.y);
  if (joint->kind == SPRING || joint->kind == ROPE) text_add(text, "length = %.17g, ", joint->length);
  if (joint->kind == SPRING) text_add(text, "stiffness = %.17g, damping = %.17g, ", joint->stiffness, joint->damping);
  if (joint->kind == GROOVE)
    text_add(text, "from = { %.17g, %.17g }, to = { %.17g, %.17g }, ", end.x, end.y, joint->to.x, joint->to.y);
  if (joint->kind == ROTARY_LIMIT) text_add(text, "min = %.17g, max = %.17g, ", joint->min, joint->max);
  if (joint->kind == MOTOR) text_add(text, "rate = %.17g, ", joint->rate);
  if (joint->max_force > 0) text_add(text, "max_force = %.17g", joint->max_force);
  text_add(text, "})\n");
}

void play_in_skulk(const Scene *scene, Film *film) {
  Text text = {0};
  int count = count_things(scene);
  text_add(&text, "world:gravity(%.17g, %.17g)\n", scene->gravity.x, scene->gravity.y);
  for (int i = 0; i < count; i++) write_thing(&text, &scene->things[i], i);
  for (int i = 0; i < scene->joint_count; i++) write_joint(&text, &scene->joints[i]);
  Host *host = host_new(NULL);
  host_scene(host, text_of(&text));
  for (int tick = 0; tick <= scene->ticks; tick++) {
    if (tick) host_step(host, 1);
    for (int i = 0; i < count; i++) {
      if (scene->things[i].type == WALL) continue;
      skulk_pose pose = host_pose(host, (char[]){(char)('0' + i), 0});
      double before = tick ? film->frames[tick - 1][i].angle : pose.facing;
      film->frames[tick][i] = (Pose){pose.x, pose.y, before + remainder(pose.facing - before, 2 * CP_PI)};
    }
  }
  host_free(host);
  free(text.bytes);
}

/* ---- Chipmunk ---- */

static cpVect vect(Point point) { return cpv(point.x, point.y); }

/* Chipmunk moves and then solves, and Skulk solves and then moves, so with its first move left out they keep step. */
static void move_from_now_on(cpBody *body, cpFloat dt) {
  (void)dt;
  cpBodySetPositionUpdateFunc(body, cpBodyUpdatePosition);
}

static void speed_up(cpBody *body, cpVect gravity, cpFloat damping, cpFloat dt) {
  const Thing *thing = cpBodyGetUserData(body);
  (void)damping;
  cpBodySetTorque(body, thing->torque);
  cpBodyUpdateVelocity(body, gravity, exp(-thing->damping * dt), dt);
}

static cpBody *add_thing(cpSpace *space, const Thing *thing) {
  cpBody *body = thing->type == DYNAMIC     ? cpBodyNew(0, 0)
                 : thing->type == KINEMATIC ? cpBodyNewKinematic()
                                            : cpBodyNewStatic();
  cpSpaceAddBody(space, body);
  cpBodySetAngle(body, thing->angle);
  cpBodySetPosition(body, vect(thing->at));
  Polygon polygons[MOST_POLYGONS];
  int count = polygons_of(thing, polygons);
  cpShape *shapes[MOST_POLYGONS] = {count ? NULL : cpCircleShapeNew(body, thing->h / 2, cpvzero)};
  double area = count ? 0 : cpShapeGetArea(shapes[0]);
  for (int i = 0; i < count; i++) {
    shapes[i] = cpPolyShapeNew(body, polygons[i].count, polygons[i].corners, cpTransformIdentity, 0);
    area += cpShapeGetArea(shapes[i]);
  }
  for (int i = 0; i < MOST_POLYGONS && shapes[i]; i++) {
    cpSpaceAddShape(space, shapes[i]);
    cpShapeSetFriction(shapes[i], thing->type == WALL ? 1 : thing->friction);
    cpShapeSetElasticity(shapes[i], thing->type == WALL ? 1 : thing->elasticity);
    if (thing->type == DYNAMIC) cpShapeSetDensity(shapes[i], mass_of(thing) / area);
  }
  cpBodySetUserData(body, (void *)thing);
  cpBodySetPositionUpdateFunc(body, move_from_now_on);
  cpBodySetVelocityUpdateFunc(body, speed_up);
  cpBodySetAngularVelocity(body, thing->spin);
  if (thing->type != DYNAMIC) {
    cpBodySetVelocity(body, vect(thing->velocity));
    return body;
  }
  if (!thing->rotates) cpBodySetMoment(body, INFINITY);
  cpBodyApplyImpulseAtWorldPoint(body, cpvmult(vect(thing->velocity), mass_of(thing)),
                                 cpvadd(vect(thing->at), vect(thing->struck)));
  return body;
}

static cpConstraint *make_joint(const Joint *joint, cpBody *a, cpBody *b) {
  cpVect on_a = vect(joint->anchor), on_b = vect(joint->other_anchor);
  switch (joint->kind) {
    case PIN: return cpPinJointNew(a, b, on_a, on_b);
    case PIVOT: return cpPivotJointNew2(a, b, on_a, on_b);
    case SPRING: return cpDampedSpringNew(a, b, on_a, on_b, joint->length, joint->stiffness, joint->damping);
    case ROPE: return cpSlideJointNew(a, b, on_a, on_b, 0, joint->length);
    case GROOVE: return cpGrooveJointNew(b, a, on_b, vect(joint->to), on_a);
    case ROTARY_LIMIT: return cpRotaryLimitJointNew(b, a, joint->min, joint->max);
    default: return cpSimpleMotorNew(a, b, joint->rate);
  }
}

typedef struct Shapes {
  cpShape *items[MOST_POLYGONS * MOST_THINGS];
  int count;
} Shapes;

static void collect(cpShape *shape, void *user) {
  Shapes *shapes = user;
  shapes->items[shapes->count++] = shape;
}

void play_in_chipmunk(const Scene *scene, Film *film) {
  cpSpace *space = cpSpaceNew();
  cpSpaceSetGravity(space, vect(scene->gravity));
  cpBody *bodies[MOST_THINGS] = {0};
  cpConstraint *joints[MOST_JOINTS] = {0};
  int count = count_things(scene);
  for (int i = 0; i < count; i++) bodies[i] = add_thing(space, &scene->things[i]);
  for (int i = 0; i < scene->joint_count; i++) {
    const Joint *joint = &scene->joints[i];
    joints[i] = make_joint(joint, bodies[joint->a], joint->b == WORLD ? cpSpaceGetStaticBody(space) : bodies[joint->b]);
    if (joint->max_force > 0) cpConstraintSetMaxForce(joints[i], joint->max_force);
    cpSpaceAddConstraint(space, joints[i]);
  }
  for (int tick = 0; tick <= scene->ticks; tick++) {
    cpSpaceStep(space, 1.0 / RATE);
    for (int i = 0; i < count; i++) {
      cpVect at = cpBodyGetPosition(bodies[i]);
      film->frames[tick][i] = (Pose){at.x, at.y, cpBodyGetAngle(bodies[i])};
    }
  }
  Shapes shapes = {0};
  cpSpaceEachShape(space, collect, &shapes);
  cpSpaceFree(space);
  for (int i = 0; i < shapes.count; i++) cpShapeFree(shapes.items[i]);
  for (int i = 0; i < scene->joint_count; i++) cpConstraintFree(joints[i]);
  for (int i = 0; i < count; i++) cpBodyFree(bodies[i]);
}
