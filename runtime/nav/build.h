/* A body as navigation sees it: its outline, and which walls it goes round. */
#ifndef SK_NAV_BUILD_H
#define SK_NAV_BUILD_H

#include "physics/physics.h"

#define SK_LEAST_RADIUS 0.05

/* Which static bodies it goes round. One that walls do not stop has still asked to go round them. */
typedef enum SkStatics { SK_STATICS_NONE, SK_STATICS_FILTERED, SK_STATICS_ALL } SkStatics;

typedef struct SkBuild {
  SkFilter filter;
  SkStatics statics;
  SkShape shape;
} SkBuild;

/* Where a body stands in the way: a box, or a circle of radius `half.x`. */
typedef struct SkPlug {
  SkVec at, half;
  bool round;
} SkPlug;

enum { SK_MAX_PLUGS = 8 };

typedef struct SkPlugs {
  size_t count;
  SkPlug items[SK_MAX_PLUGS];
} SkPlugs;

/* A point, or a body. */
typedef struct SkGoal {
  SkVec at;
  SkMember quarry; /* its id is 0 for a point */
} SkGoal;

static inline double sk_rig_radius(const SkRig *rig) {
  return sk_max(rig->has_shape ? rig->shape.radius : 0, SK_LEAST_RADIUS);
}

void sk_build_of(SkBuild *build, const SkPhysics *physics, uint32_t body);
/* Rounds a radius up, so that bodies of nearly one size share a mesh. */
void sk_build_round_up(SkBuild *build);
bool sk_build_goes_round(const SkBuild *build, const SkWall *wall);
uint64_t sk_build_hash(const SkBuild *build, const SkNames *names);
uint64_t sk_shape_hash(const SkShape *shape);

void sk_plug_as_wall(SkPlug plug, SkWall *wall);
uint64_t sk_plug_hash(SkPlug plug);

/* ---- Going straight, by the walls as they are now ---- */

typedef struct SkSight {
  SkPhysics *physics;
  const SkBuild *build;
  const SkPlugs *plugs; /* or null */
  SkMember quarry;      /* which is not in the way */
  double graze;         /* how deep it may cut */
} SkSight;

/* Whether a shape could go straight between two points. */
bool sk_sight_is_clear(const SkSight *sight, const SkShape *shape, SkVec from, SkVec to);
/* Whether a body could go straight to a goal. `plugs` may be null. */
bool sk_way_is_clear(SkPhysics *physics, uint32_t body, SkGoal goal, const SkPlugs *plugs);
/* Whether it is deeper in a wall than a shove explains, as when one has been built over it. */
bool sk_body_is_buried(SkPhysics *physics, uint32_t body);

#endif
