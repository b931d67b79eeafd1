/* One description of a scene, which is played both by Skulk and by a plain cpSpace. */
#ifndef TESTS_ORACLE_SCENE_H
#define TESTS_ORACLE_SCENE_H

#include "harness.h"

enum { RATE = 60, MOST_THINGS = 8, MOST_JOINTS = 8, MOST_TICKS = 600, WORLD = -1 };

typedef skulk_point Point;

/* A wedge is a polygon whose origin lies outside it. A sledge is a box with a smaller one on one end. An arch
 * is a box with a notch in its underside, which Skulk is given as one concave outline. */
typedef enum Shape { BALL, BOX, WEDGE, SLEDGE, SHAPES, ARCH = SHAPES } Shape;
typedef enum Type { DYNAMIC, WALL, STATIC, KINEMATIC, TYPES } Type;
typedef enum Kind { PIN, PIVOT, SPRING, ROPE, GROOVE, ROTARY_LIMIT, MOTOR } Kind;

/* Every shape's underside lies `h / 2` below its position. */
typedef struct Thing {
  Shape shape;
  Type type;
  Point at;
  double w, h, angle;
  double mass, friction, elasticity, damping;
  bool rotates;
  Point velocity; /* a dynamic one gets it from an impulse at `struck`, which is from `at` */
  Point struck;
  double spin, torque;
} Thing;

typedef struct Joint {
  Kind kind;
  int a, b;                   /* `b` may be WORLD */
  Point anchor, other_anchor; /* a groove runs from `other_anchor` to `to` */
  Point to;
  double length, stiffness, damping, min, max, rate, max_force;
} Joint;

/* The lists end at a thing with no height, and at `joint_count`. */
typedef struct Scene {
  Point gravity;
  int ticks, joint_count;
  Thing things[MOST_THINGS];
  Joint joints[MOST_JOINTS];
} Scene;

typedef struct Pose {
  double x, y, angle; /* the angle counts whole turns */
} Pose;

typedef struct Film {
  Pose frames[MOST_TICKS + 1][MOST_THINGS];
} Film;

void play_in_skulk(const Scene *scene, Film *film);
void play_in_chipmunk(const Scene *scene, Film *film);

#endif
