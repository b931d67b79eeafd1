/* The fields that are in use, shared between bodies, and the meshes under them. Its guides decide how long a search
 * takes, and are saved. Its meshes and tiles decide nothing. */
#ifndef SK_NAV_ATLAS_H
#define SK_NAV_ATLAS_H

#include "nav/field.h"

/* Where walls have gone since a guide was made. */
typedef struct SkOpening {
  SkBox box;
  double gain;       /* the most that it can take off a way */
  uint64_t revision; /* of the walls, after the last of them went */
} SkOpening;

enum { SK_MAX_OPENINGS = 8 };

/* A field to where a goal was at one time: a flow field that many share, or one body's search and then its way. */
typedef struct SkGuide {
  SkField field;
  SkGoal goal;
  uint64_t revision; /* of the walls that it was made by */
  uint32_t last_serial;
  uint32_t users;
  uint64_t serial;
  uint64_t key;          /* in `guides_by_goal`; 0 for one that goes round plugs */
  struct SkGuide *older; /* with the same key */
  int64_t last_used;
  double drift; /* how far its quarry has gone since */
  int64_t drift_tick;
  uint64_t judged; /* the revision up to which `openings` is complete */
  SK_ARRAY(SkOpening) openings;
} SkGuide;

static inline bool sk_guide_flows(const SkGuide *guide) { return guide->field.mesh && !guide->field.errand.directed; }

typedef struct SkAtlas {
  SkPhysics *physics;
  SK_ARRAY(SkGuide *) guides; /* in order of their serials */
  SkMap guides_by_goal;       /* the newest of each */
  uint64_t last_serial;
  size_t bulk; /* of all the fields */
  int64_t tick;
  int64_t work; /* what is left of this tick's; an overdraft is paid from the next */
  SK_ARRAY(SkMesh *) meshes;
  SkMap meshes_by_key;
  SkTileCache tiles;
} SkAtlas;

enum {
  SK_SEARCH_WORK_PER_TICK = 80000, /* in a field's units */
  /* Fields stop spreading at this bulk in all, but for the search that has waited longest, which may have as much. */
  SK_MOST_BULK = 192 << 20,
  /* A guide is to be replaced after this many changes to the walls. After four times as many, a field is lost. */
  SK_GUIDE_LIFE = 512
};

void sk_atlas_init(SkAtlas *atlas, SkPhysics *physics, SkMemory *memory);
/* It is then empty, and can be used again. */
void sk_atlas_free(SkAtlas *atlas);
size_t sk_atlas_bytes(const SkAtlas *atlas);
/* Marks those that its meshes and the changes to the walls hold, before a sweep. */
void sk_atlas_mark_tags(const SkAtlas *atlas);

/* Whether so many walls have changed that some fields may be lost. Those must be released before the next tick. */
static inline bool sk_atlas_is_overrun(const SkAtlas *atlas) {
  return atlas->physics->walls.changes.count > 4 * (size_t)SK_GUIDE_LIFE;
}
static inline bool sk_guide_is_old(const SkAtlas *atlas, const SkGuide *guide) {
  return atlas->physics->walls.revision - guide->revision > SK_GUIDE_LIFE;
}
static inline bool sk_guide_is_lost(const SkAtlas *atlas, const SkGuide *guide) {
  return guide && guide->field.mesh && sk_atlas_is_overrun(atlas) && sk_guide_is_old(atlas, guide);
}
/* Renews the work, and drops what has gone unused. */
void sk_atlas_begin_tick(SkAtlas *atlas, int64_t tick);

typedef struct SkRequest {
  uint32_t body;
  SkGoal goal;
  SkBox bounds;
  uint64_t revision;    /* a field by older walls will not do */
  double drift;         /* nor one to farther than this from where the goal is now */
  const SkPlugs *plugs; /* or null */
  bool nearest;
  bool alone; /* no flow field will do */
} SkRequest;

/* The caller releases it. Null with no memory. */
SkGuide *sk_atlas_guide(SkAtlas *atlas, const SkRequest *request);
/* Null is allowed. */
void sk_guide_release(SkAtlas *atlas, SkGuide *guide);

/* Where a body is on a mesh, or the nearest place to it. That is far only if the body is buried. */
SkPlace sk_place_of_body(const SkAtlas *atlas, SkMesh *mesh, uint32_t index);

typedef enum SkSearchState { SK_SEARCH_DONE, SK_SEARCH_GOES_ON, SK_SEARCH_NO_ROOM } SkSearchState;

/* Looks for a body's way, until `work` falls to `reserve`. When it is done, `post` is the first to make for, or SK_NONE
 * if there is no way. The `eldest` search always has room. */
SkSearchState sk_guide_search(SkAtlas *atlas, SkGuide *guide, uint32_t body, int64_t reserve, bool eldest,
                              uint32_t *post);
/* How far the guide's quarry has gone since it was made. `body` is one that may use it. */
double sk_guide_drift(SkAtlas *atlas, SkGuide *guide, uint32_t body);

/* Adds an empty one, which must have the highest serial. With no survey it has no mesh. Null with no memory. */
SkGuide *sk_atlas_add_guide(SkAtlas *atlas, uint64_t serial, uint64_t key, const SkSurvey *survey);

#ifdef SKULK_CHECKS
/* Stands for a guide in a sum of its uses, so that users can be counted with no memory. */
uint64_t sk_guide_token(const SkGuide *guide);
/* `uses` is the sum of the tokens of the guides that are held, one for each holder. */
void sk_atlas_validate(const SkAtlas *atlas, uint64_t uses);
#endif

#endif
