#include "nav/atlas.h"

#include "base/hash.h"

#define LEAST_RADIUS 0.05
#define GRAZE 0.01
#define TOUCH 0.2
/* From a corner of the room, a round body's nearest place is this many radii away. */
#define CORNER_REACH 1.5
enum {
  RADIUS_BITS = 7, /* bodies of nearly one size share a mesh */
  SWEEP_TICKS = 16,
  IDLE_GUIDE_TICKS = 120,
  IDLE_CHART_TICKS = 3600,
  MANY_LEADS = 1 << 19,
  MANY_CHARTS = 32,
  GUIDES_COMPARED = 32,
  GUIDE_COST = 40
};

/* ---- What a body goes round ---- */

static bool is_in_the_way(const SkPhysics *physics, const SkWall *wall, uint32_t body) {
  /* One that walls do not stop has still asked to go round them. */
  if (wall->body == SK_NONE) return !wall->blocks || sk_tags_have(sk_body_extra(physics, body)->tags, wall->blocks);
  if (wall->body == body) return false;
  return !(sk_body(physics, body)->flags & SK_BODY_WALLED) || sk_wall_stops(physics, wall, body);
}

static bool counts_as_round(const SkRig *rig) { return !rig->has_shape || !rig->shape.count || rig->rotates; }
static double radius_of(const SkRig *rig) { return sk_max(rig->has_shape ? rig->shape.radius : 0, LEAST_RADIUS); }

static double charted_radius(const SkRig *rig) {
  int exponent;
  double fraction = frexp(radius_of(rig), &exponent);
  return ldexp(ceil(ldexp(fraction, RADIUS_BITS)), exponent - RADIUS_BITS);
}

static uint64_t hash_tags(uint64_t hash, const SkNames *names, const SkTags *tags) {
  for (uint32_t i = 0; tags && i < tags->count; i++) hash = sk_hash_u64(hash, sk_name_hash(names, tags->names[i]));
  return sk_hash_u64(hash, tags != NULL);
}

/* Stands for the body's shape and for which walls it goes round. */
static uint64_t build_of(const SkPhysics *physics, uint32_t body) {
  const SkRig *rig = sk_body(physics, body)->rig;
  uint64_t hash = sk_hash_u64(rig->type, (uint64_t)rig->solid << 1 | rig->hits_walls);
  const SkTags *sets[] = {sk_body_extra(physics, body)->tags, rig->collides, rig->ignores};
  for (size_t i = 0; i < SK_COUNT_OF(sets); i++) hash = hash_tags(hash, physics->names, sets[i]);
  if (counts_as_round(rig)) return sk_mix(sk_hash_double(hash, charted_radius(rig))) | 1;
  for (int i = 0; i < rig->shape.count; i++)
    hash = sk_hash_double(sk_hash_double(hash, rig->shape.corners[i].x), rig->shape.corners[i].y);
  return sk_mix(hash) | 1;
}

typedef struct Sweep {
  const SkPhysics *physics;
  uint32_t body, quarry;
  const SkShape *shape;
  SkVec from, travel;
  bool stopped;
} Sweep;

static double sweep_at_wall(void *user, const SkWall *wall) {
  Sweep *sweep = user;
  if ((wall->body != SK_NONE && wall->body == sweep->quarry) || !is_in_the_way(sweep->physics, wall, sweep->body))
    return 1;
  SkImpact impact;
  double gap = sweep->shape->radius > 2 * GRAZE ? -GRAZE : 0;
  sweep->stopped =
      sk_shape_sweep(sweep->shape, sk_sub(sweep->from, wall->position), sweep->travel, &wall->shape, gap, &impact);
  return sweep->stopped ? -1 : 1;
}

static bool can_sweep(SkPhysics *physics, uint32_t body, const SkShape *shape, SkVec from, SkVec to, SkGoal goal) {
  Sweep sweep = {physics, body, goal.quarry.id ? goal.quarry.body : SK_NONE, shape, from, sk_sub(to, from), false};
  sk_walls_visit(&physics->walls, (SkBox){sk_sub(from, shape->half), sk_add(from, shape->half)}, sweep.travel,
                 sweep_at_wall, &sweep);
  return !sweep.stopped;
}

static double inner_radius(const SkRig *rig) { return rig->has_shape ? rig->shape.thickness : 0; }

bool sk_way_is_clear(SkPhysics *physics, uint32_t body, SkGoal goal) {
  if (!physics->walls.count) return true;
  const SkRig *rig = sk_body(physics, body)->rig;
  SkShape round;
  if (counts_as_round(rig)) sk_shape_circle(&round, radius_of(rig));
  SkVec from = sk_body(physics, body)->position, to = goal.at;
  if (goal.quarry.id) {
    double touching = inner_radius(rig) + inner_radius(sk_body(physics, goal.quarry.body)->rig) - TOUCH;
    to = sk_sub(to, sk_limit(sk_sub(to, from), sk_max(touching, 0)));
  }
  return can_sweep(physics, body, counts_as_round(rig) ? &round : &rig->shape, from, to, goal);
}

/* ---- Charts ---- */

static void collect_work(SkAtlas *atlas, SkChart *chart) {
  atlas->work -= chart->mesh.work;
  chart->mesh.work = 0;
}

/* In order of creation, which does not depend on where the pieces happen to be kept. */
static void add_walls(SkPhysics *physics, SkChart *chart, uint32_t body) {
  const SkRig *rig = sk_body(physics, body)->rig;
  chart->shape = rig->shape;
  if (counts_as_round(rig)) sk_shape_circle(&chart->shape, charted_radius(rig));
  SkKeyedList walls = {0};
  SK_EACH (SkWall, wall, physics->walls.pieces) {
    if (wall->serial && is_in_the_way(physics, wall, body))
      SK_PUSH(physics->memory, walls, (SkKeyed){wall->serial, {.pointer = wall}});
  }
  sk_sort_keyed(physics->memory, &walls);
  SK_EACH (SkKeyed, entry, walls) sk_mesh_add_wall(&chart->mesh, entry->pointer, &chart->shape);
  SK_RELEASE(physics->memory, walls);
}

SkChart *sk_atlas_add_chart(SkAtlas *atlas, uint64_t serial, uint64_t build, bool newest) {
  SkMemory *memory = atlas->physics->memory;
  SkKeyed *entry = newest ? sk_map_put(memory, &atlas->charts_by_build, build) : NULL;
  if ((newest && !entry) || !SK_RESERVE(memory, atlas->charts, atlas->charts.count + 1)) return NULL;
  SkChart *chart = sk_mem_alloc(memory, sizeof *chart);
  if (!chart) return NULL;
  *chart = (SkChart){.mesh.memory = memory,
                     .build = build,
                     .revision = atlas->physics->walls.revision,
                     .serial = serial,
                     .last_used = atlas->tick};
  if (entry) entry->pointer = chart;
  return atlas->charts.items[atlas->charts.count++] = chart;
}

static SkChart *chart_for(SkAtlas *atlas, uint32_t body, uint64_t revision) {
  SkPhysics *physics = atlas->physics;
  uint64_t build = build_of(physics, body);
  SkChart *chart = sk_map_pointer(&atlas->charts_by_build, build);
  if (chart && chart->revision >= revision) return chart;
  chart = sk_atlas_add_chart(atlas, ++atlas->last_serial, build, true);
  if (!chart) return NULL;
  add_walls(physics, chart, body);
  collect_work(atlas, chart);
  return chart;
}

bool sk_chart_is_newest(const SkAtlas *atlas, const SkChart *chart) {
  return sk_map_pointer(&atlas->charts_by_build, chart->build) == chart;
}

static void free_chart(SkAtlas *atlas, SkChart *chart) {
  SK_ASSERT(chart->users == 0);
  if (sk_chart_is_newest(atlas, chart)) sk_map_remove(&atlas->charts_by_build, chart->build);
  sk_mesh_free(&chart->mesh);
  sk_mem_free(atlas->physics->memory, chart, sizeof *chart);
}

/* ---- Guides ---- */

/* The search for where a body can stand, to be at a goal that is too near a wall for it or is itself in the way. */
typedef struct Approach {
  SkPhysics *physics;
  uint32_t body;
  SkGoal goal;
  double reach;
  SkPlace nearest;
  SkField *from_any_side; /* if not null, every such place is added to it */
} Approach;

static double consider_approach(void *user, SkPlace place) {
  static const SkShape point = {0};
  Approach *approach = user;
  if (!can_sweep(approach->physics, approach->body, &point, place.at, approach->goal.at, approach->goal))
    return approach->reach;
  if (approach->from_any_side) {
    sk_field_add_goal(approach->from_any_side, place);
    return approach->reach;
  }
  approach->nearest = place;
  return approach->reach = sk_distance(place.at, approach->goal.at) - GRAZE;
}

static SkPlace place_of_goal(SkAtlas *atlas, SkChart *chart, uint32_t body, SkGoal goal, SkField *from_any_side) {
  Approach approach = {atlas->physics, body, goal, 0, {sk_mesh_cell_at(&chart->mesh, goal.at), goal.at}, from_any_side};
  if (approach.nearest.cell != SK_NONE) return approach.nearest;
  approach.reach = CORNER_REACH * radius_of(sk_body(atlas->physics, body)->rig);
  if (goal.quarry.id) approach.reach += radius_of(sk_body(atlas->physics, goal.quarry.body)->rig);
  sk_mesh_visit_near(&chart->mesh, goal.at, approach.reach, consider_approach, &approach);
  return approach.nearest;
}

static uint64_t key_of(const SkChart *chart, SkGoal goal) {
  uint64_t key = sk_hash_u64(sk_mix(chart->serial), goal.quarry.id);
  if (!goal.quarry.id) key = sk_hash_double(sk_mix(sk_hash_double(key, goal.at.x)), goal.at.y);
  return sk_mix(key) | 1;
}

SkGuide *sk_atlas_add_guide(SkAtlas *atlas, uint64_t serial, SkChart *chart, SkGoal goal, bool shared) {
  SkMemory *memory = atlas->physics->memory;
  SkKeyed *entry = shared ? sk_map_put(memory, &atlas->guides_by_goal, key_of(chart, goal)) : NULL;
  if ((shared && !entry) || !SK_RESERVE(memory, atlas->guides, atlas->guides.count + 1)) return NULL;
  SkGuide *guide = sk_mem_alloc(memory, sizeof *guide);
  if (!guide) return NULL;
  *guide = (SkGuide){.field = {.mesh = &chart->mesh}, .chart = chart, .goal = goal, .serial = serial};
  if (entry) {
    guide->key = entry->key;
    guide->older = entry->pointer;
    entry->pointer = guide;
  }
  chart->users++;
  return atlas->guides.items[atlas->guides.count++] = guide;
}

static SkGuide *new_guide(SkAtlas *atlas, SkChart *chart, uint32_t body, SkGoal goal) {
  SkGuide *guide = sk_atlas_add_guide(atlas, ++atlas->last_serial, chart, goal, true);
  if (!guide) return NULL;
  bool fixed = goal.quarry.id && sk_body(atlas->physics, goal.quarry.body)->rig->type == SK_STATIC;
  SkPlace place = place_of_goal(atlas, chart, body, goal, fixed ? &guide->field : NULL);
  if (place.cell != SK_NONE) sk_field_add_goal(&guide->field, place);
  atlas->leads += guide->field.leads.count;
  atlas->work -= GUIDE_COST;
  collect_work(atlas, chart);
  return guide;
}

static void unshare(SkAtlas *atlas, SkGuide *guide) {
  SkKeyed *entry = guide->key ? sk_map_find(&atlas->guides_by_goal, guide->key) : NULL;
  if (!entry) return;
  SkGuide *newer = entry->pointer;
  if (newer == guide) {
    entry->pointer = guide->older;
  } else {
    while (newer->older != guide) newer = newer->older;
    newer->older = guide->older;
  }
  if (!entry->pointer) sk_map_remove(&atlas->guides_by_goal, guide->key);
  guide->key = 0;
}

static void free_guide(SkAtlas *atlas, SkGuide *guide) {
  unshare(atlas, guide);
  atlas->leads -= guide->field.leads.count;
  guide->chart->users--;
  guide->chart->last_used = atlas->tick;
  sk_field_free(&guide->field);
  sk_mem_free(atlas->physics->memory, guide, sizeof *guide);
}

double sk_guide_drift(SkAtlas *atlas, SkGuide *guide, uint32_t body) {
  if (!guide->goal.quarry.id) return 0;
  if (guide->drift_tick == atlas->tick) return guide->drift;
  SkGoal now = {sk_body(atlas->physics, guide->goal.quarry.body)->position, guide->goal.quarry};
  guide->drift_tick = atlas->tick;
  if (sk_same(now.at, guide->goal.at)) return guide->drift = 0;
  SkPlace place = place_of_goal(atlas, guide->chart, body, now, NULL);
  uint32_t lead = place.cell == SK_NONE ? SK_NONE : sk_field_lead(&guide->field, place);
  return guide->drift = lead == SK_NONE ? INFINITY : sk_field_distance(&guide->field, lead, place.at);
}

SkGuide *sk_atlas_guide(SkAtlas *atlas, uint32_t body, SkGoal goal, uint64_t revision, double drift) {
  SkChart *chart = chart_for(atlas, body, revision);
  if (!chart) return NULL;
  /* Of those that will do, the one that has spread farthest has the least left to search. */
  SkGuide *best = NULL, *guide = sk_map_pointer(&atlas->guides_by_goal, key_of(chart, goal));
  for (int compared = 0; guide && compared < GUIDES_COMPARED; guide = guide->older, compared++) {
    if ((!best || sk_field_reach(&guide->field) > sk_field_reach(&best->field)) &&
        sk_guide_drift(atlas, guide, body) <= drift) {
      best = guide;
    }
  }
  if (!best) best = new_guide(atlas, chart, body, goal);
  if (best) best->users++;
  return best;
}

SkGuide *sk_atlas_detour(SkAtlas *atlas, uint32_t body, SkGoal goal, const SkPlug *plugs, size_t count) {
  SkChart *chart = sk_atlas_add_chart(atlas, ++atlas->last_serial, build_of(atlas->physics, body), false);
  if (!chart) return NULL;
  add_walls(atlas->physics, chart, body);
  for (const SkPlug *plug = plugs; plug < plugs + count; plug++) {
    SkWall wall = {.position = plug->at};
    sk_shape_box(&wall.shape, 2 * plug->half.x, 2 * plug->half.y);
    if (plug->round) sk_shape_circle(&wall.shape, plug->half.x);
    sk_mesh_add_wall(&chart->mesh, &wall, &chart->shape);
  }
  SkGuide *guide = new_guide(atlas, chart, body, goal);
  if (guide) guide->users++;
  return guide;
}

void sk_guide_release(SkAtlas *atlas, SkGuide *guide) {
  if (!guide) return;
  SK_ASSERT(guide->users > 0);
  guide->users--;
  guide->last_used = atlas->tick;
}

SkPlace sk_guide_place(SkAtlas *atlas, SkGuide *guide, uint32_t body, SkVec at) {
  return sk_mesh_place(&guide->chart->mesh, at, CORNER_REACH * radius_of(sk_body(atlas->physics, body)->rig));
}

bool sk_guide_search(SkAtlas *atlas, SkGuide *guide, SkPlace from, int64_t reserve, uint32_t *lead) {
  SkField *field = &guide->field;
  atlas->leads -= field->leads.count;
  bool done = sk_field_spread(field, from, atlas->work - reserve);
  *lead = done ? sk_field_lead(field, from) : SK_NONE;
  /* Many bodies, each with a far goal of its own, keep their paths and not their fields. */
  bool crowded = guide->users == 1 && atlas->leads > (guide->goal.quarry.id ? 4 * MANY_LEADS : MANY_LEADS);
  if (*lead != SK_NONE && crowded && sk_field_trim(field, lead)) unshare(atlas, guide);
  atlas->leads += field->leads.count;
  collect_work(atlas, guide->chart);
  return done;
}

/* ---- Upkeep ---- */

static void drop_unused(SkAtlas *atlas, bool everything) {
  size_t kept = 0;
  SK_EACH (SkGuide *, entry, atlas->guides) {
    SkGuide *guide = *entry;
    bool wanted = guide->key && atlas->leads <= MANY_LEADS && atlas->tick - guide->last_used < IDLE_GUIDE_TICKS &&
                  guide->chart->revision == atlas->physics->walls.revision;
    if (everything || (!guide->users && !wanted)) {
      free_guide(atlas, guide);
    } else {
      atlas->guides.items[kept++] = guide;
    }
  }
  atlas->guides.count = kept;
  kept = 0;
  SK_EACH (SkChart *, entry, atlas->charts) {
    SkChart *chart = *entry;
    bool wanted = chart->revision == atlas->physics->walls.revision && atlas->charts.count <= MANY_CHARTS &&
                  atlas->tick - chart->last_used < IDLE_CHART_TICKS;
    if (everything || (!chart->users && !wanted)) {
      free_chart(atlas, chart);
    } else {
      atlas->charts.items[kept++] = chart;
    }
  }
  atlas->charts.count = kept;
}

void sk_atlas_begin_tick(SkAtlas *atlas, int64_t tick) {
  atlas->tick = tick;
  atlas->work = (atlas->work < 0 ? atlas->work : 0) + SK_SEARCH_WORK_PER_TICK;
  if (tick % SWEEP_TICKS == 0) drop_unused(atlas, false);
}

void sk_atlas_free(SkAtlas *atlas) {
  SkMemory *memory = atlas->physics->memory;
  drop_unused(atlas, true);
  SK_RELEASE(memory, atlas->charts);
  SK_RELEASE(memory, atlas->guides);
  sk_map_free(memory, &atlas->charts_by_build);
  sk_map_free(memory, &atlas->guides_by_goal);
  *atlas = (SkAtlas){.physics = atlas->physics};
}

#ifdef SKULK_CHECKS
uint64_t sk_guide_token(const SkGuide *guide) { return guide ? sk_mix((uintptr_t)guide) : 0; }

void sk_atlas_validate(const SkAtlas *atlas, uint64_t uses) {
  size_t leads = 0, shared = 0, newest = 0;
  uint64_t chart_uses = 0;
  SK_EACH (SkGuide *const, entry, atlas->guides) {
    const SkGuide *guide = *entry;
    SK_ASSERT(guide->field.mesh == &guide->chart->mesh);
    uses -= guide->users * sk_guide_token(guide);
    chart_uses += sk_mix(guide->chart->serial);
    leads += guide->field.leads.count;
    shared += guide->key != 0;
  }
  SK_EACH_ENTRY (entry, atlas->guides_by_goal) {
    for (const SkGuide *guide = entry->pointer; guide; guide = guide->older, shared--)
      SK_ASSERT(guide->key == entry->key && shared > 0);
  }
  SK_EACH (SkChart *const, entry, atlas->charts) {
    const SkChart *chart = *entry;
    SK_ASSERT(chart->serial <= atlas->last_serial && chart->revision <= atlas->physics->walls.revision);
    chart_uses -= chart->users * sk_mix(chart->serial);
    newest += sk_chart_is_newest(atlas, chart);
  }
  SK_ASSERT(uses == 0);
  SK_ASSERT(chart_uses == 0);
  SK_ASSERT(leads == atlas->leads && shared == 0 && newest == atlas->charts_by_build.count);
}
#endif
