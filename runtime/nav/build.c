#include "nav/build.h"

#include "base/hash.h"

#define GRAZE 0.01
#define TOUCH 0.2
enum { RADIUS_BITS = 7 };

void sk_build_of(SkBuild *build, const SkPhysics *physics, uint32_t body) {
  const SkRig *rig = sk_body(physics, body)->rig;
  build->filter = (SkFilter){sk_body_extra(physics, body)->tags, rig->collides, rig->ignores};
  build->statics = rig->solid && rig->type == SK_DYNAMIC ? SK_STATICS_FILTERED : SK_STATICS_NONE;
  if (!(sk_body(physics, body)->flags & SK_BODY_WALLED)) build->statics = SK_STATICS_ALL;
  if (!rig->has_shape || !rig->shape.count || rig->rotates) {
    sk_shape_circle(&build->shape, sk_rig_radius(rig));
  } else {
    build->shape = rig->shape;
  }
}

void sk_build_round_up(SkBuild *build) {
  if (build->shape.count) return;
  int exponent;
  double fraction = frexp(build->shape.radius, &exponent);
  sk_shape_circle(&build->shape, ldexp(ceil(ldexp(fraction, RADIUS_BITS)), exponent - RADIUS_BITS));
}

bool sk_build_goes_round(const SkBuild *build, const SkWall *wall) {
  if (!wall->filter.tags) return !wall->blocks || sk_tags_have(build->filter.tags, wall->blocks);
  return build->statics == SK_STATICS_ALL ||
         (build->statics == SK_STATICS_FILTERED && sk_filters_meet(build->filter, wall->filter));
}

uint64_t sk_shape_hash(const SkShape *shape) {
  uint64_t hash = sk_hash_double(1, shape->count ? 0 : shape->radius);
  for (int i = 0; i < shape->count; i++)
    hash = sk_hash_double(sk_mix(sk_hash_double(hash, shape->corners[i].x)), shape->corners[i].y);
  return sk_mix(hash);
}

uint64_t sk_build_hash(const SkBuild *build, const SkNames *names) {
  uint64_t hash = sk_hash_u64(sk_shape_hash(&build->shape), build->statics);
  const SkTags *sets[] = {build->filter.tags, build->filter.collides, build->filter.ignores};
  for (size_t set = 0; set < SK_COUNT_OF(sets); set++) {
    for (uint32_t i = 0; sets[set] && i < sets[set]->count; i++)
      hash = sk_hash_u64(hash, sk_name_hash(names, sets[set]->names[i]));
    hash = sk_hash_u64(hash, sets[set] != NULL);
  }
  return sk_mix(hash);
}

void sk_plug_as_wall(SkPlug plug, SkWall *wall) {
  *wall = (SkWall){.position = plug.at, .body = SK_NONE};
  if (plug.round) {
    sk_shape_circle(&wall->shape, plug.half.x);
  } else {
    sk_shape_box(&wall->shape, 2 * plug.half.x, 2 * plug.half.y);
  }
  sk_wall_measure(wall);
}

uint64_t sk_plug_hash(SkPlug plug) {
  const double numbers[] = {plug.at.x, plug.at.y, plug.half.x, plug.half.y};
  uint64_t hash = plug.round;
  for (size_t i = 0; i < SK_COUNT_OF(numbers); i++) hash = sk_mix(sk_hash_double(hash, numbers[i]));
  return hash;
}

typedef struct Sweep {
  const SkSight *sight;
  const SkShape *shape;
  SkVec from, travel;
  bool stopped;
} Sweep;

static bool meets(const Sweep *sweep, const SkWall *wall) {
  SkImpact impact;
  double gap = sweep->shape->radius > 2 * sweep->sight->graze ? -sweep->sight->graze : 0;
  return sk_shape_sweep(sweep->shape, sk_sub(sweep->from, wall->position), sweep->travel, &wall->shape, gap, &impact);
}

static double sweep_at_wall(void *user, const SkWall *wall) {
  Sweep *sweep = user;
  const SkSight *sight = sweep->sight;
  if ((sight->quarry.id && wall->body == sight->quarry.body) || !sk_build_goes_round(sight->build, wall)) return 1;
  sweep->stopped = meets(sweep, wall);
  return sweep->stopped ? -1 : 1;
}

bool sk_sight_is_clear(const SkSight *sight, const SkShape *shape, SkVec from, SkVec to) {
  Sweep sweep = {sight, shape, from, sk_sub(to, from), false};
  for (size_t i = 0; sight->plugs && i < sight->plugs->count; i++) {
    SkWall wall;
    sk_plug_as_wall(sight->plugs->items[i], &wall);
    if (meets(&sweep, &wall)) return false;
  }
  sk_walls_visit(&sight->physics->walls, (SkBox){sk_sub(from, shape->half), sk_add(from, shape->half)}, sweep.travel,
                 sweep_at_wall, &sweep);
  return !sweep.stopped;
}

static double inner_radius(const SkRig *rig) { return rig->has_shape ? rig->shape.thickness : 0; }

bool sk_way_is_clear(SkPhysics *physics, uint32_t body, SkGoal goal, const SkPlugs *plugs) {
  if (!physics->walls.count && !plugs) return true;
  SkBuild build;
  sk_build_of(&build, physics, body);
  SkVec from = sk_body(physics, body)->position, to = goal.at;
  if (goal.quarry.id) {
    double touching =
        inner_radius(sk_body(physics, body)->rig) + inner_radius(sk_body(physics, goal.quarry.body)->rig) - TOUCH;
    to = sk_sub(to, sk_limit(sk_sub(to, from), sk_max(touching, 0)));
  }
  return sk_sight_is_clear(&(SkSight){physics, &build, plugs, goal.quarry, GRAZE}, &build.shape, from, to);
}

typedef struct Burial {
  SkBuild build;
  SkVec at;
  uint32_t body;
  bool buried;
} Burial;

static double probe_wall(void *user, const SkWall *wall) {
  Burial *burial = user;
  const SkShape *shape = &burial->build.shape;
  SkVec normal;
  burial->buried =
      wall->body != burial->body && sk_build_goes_round(&burial->build, wall) &&
      sk_shape_gap(shape, sk_sub(burial->at, wall->position), &wall->shape, &normal) < -shape->thickness / 2;
  return burial->buried ? -1 : 1;
}

bool sk_body_is_buried(SkPhysics *physics, uint32_t body) {
  Burial burial = {.at = sk_body(physics, body)->position, .body = body};
  sk_build_of(&burial.build, physics, body);
  sk_walls_visit(&physics->walls, sk_box_around(burial.at, burial.build.shape.radius), sk_vec(0, 0), probe_wall,
                 &burial);
  return burial.buried;
}
