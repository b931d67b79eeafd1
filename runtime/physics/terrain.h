/* The world as a walker meets it. Each wall or body is grown by the walker's shape into a block, so that the walker is
 * a point. Points here are in its frame, in which gravity pulls toward greater y. A step and a plan both move by these
 * functions, and so agree. */
#ifndef SK_PHYSICS_TERRAIN_H
#define SK_PHYSICS_TERRAIN_H

#include "physics/physics.h"

#define SK_SKIN 1e-3 /* how far a point may lie inside a block and count as outside */
#define SK_TOE 0.01  /* how far past the end of a face it feels for the next */
#define SK_SOLE 0.02 /* how far from a surface it may be and count as on it */
enum { SK_ROUND_PLANES = 64 };

/* Convex: the points for which no plane's `normal . point` exceeds its offset. */
typedef struct SkTerrainBlock {
  SkBox box;
  SkVec travel;        /* in this step */
  uint32_t body, wall; /* a slot and a piece; either may be SK_NONE */
  uint64_t order;      /* settles ties */
  bool one_way;
  bool loose; /* a dynamic body, which is never climbed */
  bool walks;
  int count;
  SkVec normals[SK_ROUND_PLANES];
  double offsets[SK_ROUND_PLANES];
} SkTerrainBlock;

typedef struct SkTerrain {
  SkPhysics *physics;
  const SkRig *rig;
  const SkTags *tags;
  double down;    /* 1, or -1 where gravity pulls up */
  double gravity; /* more than 0 */
  double step;
  SkBox extent;           /* of its shape, in the world's frame */
  const uint32_t *bodies; /* the moving ones that count */
  size_t body_count;
  uint32_t passed; /* the id of one that does not, or 0 */
  size_t work;     /* a count of queries and of the blocks that they met */
} SkTerrain;

/* A place on a face that can be walked. */
typedef struct SkFoothold {
  SkVec at;
  double slope;   /* y for each x */
  double ends[2]; /* of the face: left, right */
  uint32_t body, wall;
  bool one_way;
} SkFoothold;

typedef enum SkFinding { SK_FOUND_GROUND, SK_FOUND_AIR, SK_FOUND_STEEP, SK_FOUND_WALL } SkFinding;
typedef enum SkHalt { SK_HALT_NONE, SK_HALT_LEDGE, SK_HALT_WALL, SK_HALT_BODY } SkHalt;

typedef struct SkBrush {
  double at; /* the fraction of the travel */
  SkVec normal;
  uint32_t body;
  bool loose;
} SkBrush;

/* Motion through the air. */
typedef struct SkFlight {
  double fall;    /* downward speed */
  double own;     /* sideways speed: its own, */
  double drift;   /* from impulses, */
  double carried; /* and from the ground that it left */
  double hold;    /* seconds before `own` acts */
  double aim;     /* if it is `aimed`, the x at which `own` ends */
  bool aimed;
} SkFlight;

/* What a flight has run into. */
typedef struct SkFlown {
  bool landed, wedged; /* wedged: it has landed between two faces that are too steep */
  bool brushed;        /* against something that is not ground */
  SkBrush ground, brush;
  double spare; /* the seconds that were left when it landed */
} SkFlown;

/* With no moving bodies. Gravity must pull the body up or down. */
SkTerrain sk_terrain_of(SkPhysics *physics, uint32_t body);

/* From the world's frame to the walker's, or back. */
static inline SkVec sk_terrain_flip(const SkTerrain *terrain, SkVec v) {
  return sk_vec(v.x, v.y * terrain->down + 0.0);
}
static inline SkVec sk_terrain_size(const SkTerrain *terrain) {
  return sk_sub(terrain->extent.max, terrain->extent.min);
}
static inline bool sk_terrain_bears(const SkTerrain *terrain, SkVec normal) {
  return normal.y < 0 && fabs(normal.x) <= -normal.y * terrain->rig->gait.steepest + 1e-9;
}
static inline double sk_block_beyond(const SkTerrainBlock *block, int plane, SkVec point) {
  return sk_dot(block->normals[plane], point) - block->offsets[plane];
}

/* ---- blocks.c ---- */

typedef void SkBlockVisit(void *user, const SkTerrainBlock *block);

void sk_block_of_wall(SkTerrainBlock *block, const SkTerrain *terrain, const SkWall *wall);
/* Visits the blocks that a box may meet as it travels, in no useful order. */
void sk_terrain_visit(SkTerrain *terrain, SkBox box, SkVec travel, SkBlockVisit *visit, void *user);
/* The plane that a point is farthest outside, or least inside. */
int sk_block_nearest_plane(const SkTerrainBlock *block, SkVec point);
/* The x at which a face that bears begins and ends. */
void sk_block_face(const SkTerrainBlock *block, int plane, double ends[2]);
/* The fractions of a travel between which it is deeper in a block than the skin, and the planes there, which are -1
 * where it starts or ends inside. False if it never is. */
bool sk_block_clip(const SkTerrainBlock *block, SkVec from, SkVec travel, double fractions[2], int planes[2]);

/* ---- terrain.c ---- */

/* The first thing in the way. One that is inside a block may move so long as it gets no deeper. */
bool sk_terrain_cast(SkTerrain *terrain, SkVec from, SkVec travel, SkBrush *brush);
/* The highest ground from `up` above a point to `down` below it. It minds no block that the point is in. */
SkFinding sk_terrain_ground(SkTerrain *terrain, SkVec point, double up, double down, SkFoothold *hold);
/* From the end of a face, or the foot of a block, to the next ground on the side `way`, which is -1 or 1. */
SkHalt sk_terrain_cross(SkTerrain *terrain, SkFoothold *hold, double way);
/* Along the ground by `dx`, or as far as it can. `brush` is filled in for a wall or a body. */
SkHalt sk_terrain_walk(SkTerrain *terrain, SkFoothold *hold, double dx, SkBrush *brush);
/* The nearest place along an axis that is in no wall. False if there is none near. */
bool sk_terrain_way_out(SkTerrain *terrain, SkVec *point);
/* Into how many parts a flight of so many seconds must be cut, to keep near its parabola. */
int sk_terrain_flight_parts(const SkTerrain *terrain, double seconds);
/* One such part. It slides along what it cannot land on, and adds to `flown`. */
void sk_terrain_fly(SkTerrain *terrain, SkVec *at, SkFlight *flight, double seconds, SkFlown *flown);

#endif
