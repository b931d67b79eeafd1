/* The meshes and fields that are in use, shared between bodies. What is in it decides how long a search takes. */
#ifndef SK_NAV_ATLAS_H
#define SK_NAV_ATLAS_H

#include "nav/field.h"
#include "physics/physics.h"

/* A mesh for bodies of one shape that the same walls stop, as the walls were at one time. */
typedef struct SkChart {
  SkMesh mesh;
  uint64_t build; /* what the bodies have in common, hashed */
  uint64_t revision;
  uint64_t serial;
  uint32_t users;
  int64_t last_used;
  SkShape shape; /* by which the walls are grown */
} SkChart;

/* A point, or a body. */
typedef struct SkGoal {
  SkVec at;
  SkMember quarry; /* its id is 0 for a point */
} SkGoal;

/* Where a body stands in the way: a box, or a circle of radius `half.x`. */
typedef struct SkPlug {
  SkVec at, half;
  bool round;
} SkPlug;

enum { SK_MAX_PLUGS = 8 };

/* A field to where a goal was at one time. */
typedef struct SkGuide {
  SkField field;
  SkChart *chart;
  SkGoal goal;
  uint64_t serial;
  uint64_t key;          /* in `guides_by_goal`; 0 once it has been trimmed, and is not shared */
  struct SkGuide *older; /* with the same key */
  uint32_t users;
  int64_t last_used;
  double drift; /* how far its quarry has gone since, by the field */
  int64_t drift_tick;
} SkGuide;

/* Set `physics` and zero the rest. */
typedef struct SkAtlas {
  SkPhysics *physics;
  SK_ARRAY(SkChart *) charts;
  SK_ARRAY(SkGuide *) guides;
  SkMap charts_by_build, guides_by_goal; /* the newest of each */
  uint64_t last_serial;                  /* both lists are in order of theirs */
  size_t leads;                          /* in all the fields */
  int64_t tick;
  int64_t work; /* what is left of this tick's; an overdraft is paid from the next */
} SkAtlas;

/* What one tick may spend on searching, in a mesh's steps. */
enum { SK_SEARCH_WORK_PER_TICK = 60000 };

/* Renews the work, and drops what has gone unused. */
void sk_atlas_begin_tick(SkAtlas *atlas, int64_t tick);
/* It is then empty, and can be used again. */
void sk_atlas_free(SkAtlas *atlas);

/* Whether a body could go straight to a goal. */
bool sk_way_is_clear(SkPhysics *physics, uint32_t body, SkGoal goal);

/* A guide for a body, by walls no older than `revision`, to no farther than `drift` from where the goal is now. The
 * caller releases it. Null with no memory. */
SkGuide *sk_atlas_guide(SkAtlas *atlas, uint32_t body, SkGoal goal, uint64_t revision, double drift);
/* A guide of the body's own that goes round plugs too. */
SkGuide *sk_atlas_detour(SkAtlas *atlas, uint32_t body, SkGoal goal, const SkPlug *plugs, size_t count);
/* Null is allowed. */
void sk_guide_release(SkAtlas *atlas, SkGuide *guide);
/* Where a body would be on the guide's mesh if it were at `at`. */
SkPlace sk_guide_place(SkAtlas *atlas, SkGuide *guide, uint32_t body, SkVec at);
/* Looks for the lead from a place, which is SK_NONE if there is no way. False if `work` fell to `reserve` first. */
bool sk_guide_search(SkAtlas *atlas, SkGuide *guide, SkPlace from, int64_t reserve, uint32_t *lead);
/* How far the guide's quarry has gone since it was made. `body` is one that may use it. */
double sk_guide_drift(SkAtlas *atlas, SkGuide *guide, uint32_t body);

/* ---- For rebuilding one. Each adds an empty one, which must have the highest serial; null with no memory. ---- */

/* Only the `newest` of a build gets new guides. */
SkChart *sk_atlas_add_chart(SkAtlas *atlas, uint64_t serial, uint64_t build, bool newest);
SkGuide *sk_atlas_add_guide(SkAtlas *atlas, uint64_t serial, SkChart *chart, SkGoal goal, bool shared);
bool sk_chart_is_newest(const SkAtlas *atlas, const SkChart *chart);

#ifdef SKULK_CHECKS
/* Stands for a guide in a sum of its uses, so that users can be counted with no memory. */
uint64_t sk_guide_token(const SkGuide *guide);
/* `uses` is the sum of the tokens of the guides that are held, one for each holder. */
void sk_atlas_validate(const SkAtlas *atlas, uint64_t uses);
#endif

#endif
