/* Bodies that walk. While gravity pulls one up or down it has SK_BODY_WALKING and a record here, and it moves after all
 * other bodies, over the terrain. The solver sees only its joints and the dynamic bodies that it touches. */
#ifndef SK_PHYSICS_WALKERS_H
#define SK_PHYSICS_WALKERS_H

#include "physics/terrain.h"

#define SK_MAX_TEMPO 1e3

static inline double sk_speed_in_range(double speed) { return sk_clamp(speed, -SK_MAX_SPEED, SK_MAX_SPEED); }
static inline SkVec sk_velocity_in_range(SkVec v) { return sk_vec(sk_speed_in_range(v.x), sk_speed_in_range(v.y)); }

/* What its script last knew. */
typedef enum SkPoise { SK_POISE_NEW, SK_POISE_STANDING, SK_POISE_FLYING } SkPoise;

/* What it has seen of the walls ahead, so that most steps need no query. Each is an x, times `way`. */
typedef struct SkProspect {
  double clear; /* to here its face goes on with nothing in the way */
  double seen;  /* to here there is no ledge */
  double slope;
  int8_t way;    /* -1, 1, or 0 if it has not looked */
  bool is_ledge; /* there is one at `seen` */
} SkProspect;

typedef struct SkWalker {
  SkVec placed;      /* where its ground was last made sure of */
  uint64_t revision; /* of the walls then, and 1 more; or 0 */
  SkProspect outlook;
  SkMember ground; /* its id is 0 for a wall */
  int8_t down;
  uint8_t poise; /* SkPoise */
  uint8_t halt;  /* SkHalt: what kept it from its own way in the last step */
  bool grounded, wedged;
  bool weaves;      /* until it lands, it passes through walkers that have the same tags */
  bool has_company; /* within a step: another body may be in its way */
  SkVec meant;      /* within a step: its velocity before the solver */
  SkFlight flight;  /* on the ground, only `own` and `drift` count */
  double tempo;     /* of a leap, which takes its actor's time scale; else 1 */
  SkVec ground_at, ground_facing;
  SkMember blocker; /* with a halt; its id is 0 for a wall */
  uint32_t through; /* the id of a body that it is dropping through, or 0 */
} SkWalker;

enum { SK_WALKERS_PER_PAGE = 64 };

/* A walker that has landed, or lost its ground. */
typedef struct SkFootfall {
  SkBump bump;
  bool lands;
} SkFootfall;

/* Made for the first of them. */
typedef struct SkWalkers {
  SkBits members;
  SK_ARRAY(SkWalker *) pages; /* one for each word of `members`, or null */
  size_t count;
  SK_ARRAY(uint32_t) near;        /* see sk_terrain_gather() */
  SK_ARRAY(SkFootfall) footfalls; /* filled by each step */
} SkWalkers;

static inline bool sk_body_walks(const SkPhysics *physics, uint32_t body) {
  return sk_body(physics, body)->flags & SK_BODY_WALKING;
}

static inline SkWalker *sk_walker(const SkPhysics *physics, uint32_t body) {
  SK_ASSERT(sk_body_walks(physics, body));
  return &physics->walkers->pages.items[body / SK_WALKERS_PER_PAGE][body % SK_WALKERS_PER_PAGE];
}

/* ---- For a body that walks. Speeds and places are in its own frame unless they say otherwise. ---- */

/* Its record, once it has made sure of its ground after a teleport or a change to the walls. */
SkWalker *sk_walker_settle(SkPhysics *physics, uint32_t index);
/* The slot of what it stands on; SK_NONE for a wall, or in the air. */
uint32_t sk_walker_ground(const SkPhysics *physics, uint32_t index);
/* Adds the moving bodies that may meet it within `reach` of where it is. They hold until the next call. */
void sk_terrain_gather(SkTerrain *terrain, uint32_t index, SkVec reach, bool with_loose);
/* The same for a place in the world's frame, with no dynamic body. */
void sk_terrain_gather_at(SkTerrain *terrain, uint32_t index, SkVec place, SkVec reach);
/* How much of `dx` it can go, and still be `inset` short of the point at which it would fall. It must be settled. */
double sk_walker_stride(SkPhysics *physics, uint32_t index, double dx, double inset);
/* Leaves the ground. A flight that is not aimed takes the ground's velocity too. */
void sk_walker_leap(SkPhysics *physics, uint32_t index, SkFlight flight, double tempo);
/* Whether one-way ground alone holds up a point. If so, it moves the point into that. */
bool sk_terrain_sink(SkTerrain *terrain, SkVec *at);
/* Lets go of one-way ground. False if anything else holds it up. */
bool sk_walker_drop(SkPhysics *physics, uint32_t index);
/* What a commanded velocity, in the world's frame, does at once: x steers it in the air, and y throws it. An axis that
 * is NaN does nothing, and nor does a y of 0. */
void sk_walker_command(SkPhysics *physics, uint32_t index, SkVec velocity);
/* Makes its next step go at a velocity in the world's frame, whatever gravity says. */
void sk_walker_carry(SkPhysics *physics, uint32_t index, SkVec velocity);
/* Adds to its velocity, in the world's frame. */
void sk_walker_knock(SkPhysics *physics, uint32_t index, SkVec change);

/* ---- For the rest of physics ---- */

/* Makes it walk or not, as its rig and gravity now say. */
void sk_walker_review(SkPhysics *physics, uint32_t index);
void sk_walker_retire(SkPhysics *physics, uint32_t index);
/* Gives it a velocity for the solver. */
void sk_walker_drive(SkPhysics *physics, uint32_t index);
/* After every other body has moved. */
void sk_walkers_move(SkPhysics *physics);
void sk_walkers_free(SkPhysics *physics);

/* ---- Shared by walkers.c and walking.c ---- */

static inline bool sk_walker_is_settled(const SkPhysics *physics, const SkBody *body, const SkWalker *walker) {
  return walker->revision == physics->walls.revision + 1 && sk_same(walker->placed, body->position) &&
         !(body->flags & SK_BODY_REFILTER);
}

void sk_walker_stand(const SkPhysics *physics, SkWalker *walker, uint32_t ground);
void sk_walker_take_off(const SkPhysics *physics, uint32_t index, bool with_ground);
/* Its foothold at or near `at`, or false. */
bool sk_walker_find_hold(SkTerrain *terrain, const SkWalker *walker, SkVec at, double reach, SkFoothold *hold);
void sk_walker_look(SkPhysics *physics, uint32_t index, double way, double ahead);

#endif
