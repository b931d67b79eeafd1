/* Growing walls and bodies by a walker's shape. A block has its obstacle's faces and an upright box's, so a walker of
 * any shape rests exactly on a slope, and does not roll off a corner. */
#include "physics/internal.h"
#include "physics/terrain.h"

#define LEAST_STEP 0.05 /* so that a seam is never a step */

static double reach_along(const SkShape *shape, SkVec way) {
  double reach = shape->count ? -INFINITY : shape->radius;
  for (int i = 0; i < shape->count; i++) reach = sk_max(reach, sk_dot(shape->corners[i], way));
  return reach;
}

static SkBox extent_of(const SkShape *shape) {
  if (!shape->count) return sk_box_around(sk_vec(0, 0), shape->radius);
  SkBox box = {shape->corners[0], shape->corners[0]};
  for (int i = 1; i < shape->count; i++) box = sk_box_union(box, (SkBox){shape->corners[i], shape->corners[i]});
  return box;
}

SkTerrain sk_terrain_of(SkPhysics *physics, uint32_t body) {
  const SkRig *rig = sk_body(physics, body)->rig;
  double pull = physics->gravity.y * sk_body_gravity(physics, body);
  SK_ASSERT(pull != 0);
  return (SkTerrain){.physics = physics,
                     .rig = rig,
                     .tags = sk_body_extra(physics, body)->tags,
                     .down = pull > 0 ? 1 : -1,
                     .gravity = fabs(pull),
                     .step = sk_max(rig->gait.step, LEAST_STEP),
                     .extent = extent_of(&rig->shape)};
}

static SkBox flip_box(const SkTerrain *terrain, SkBox box) {
  return terrain->down > 0 ? box : (SkBox){{box.min.x, -box.max.y}, {box.max.x, -box.min.y}};
}

static void add_plane(SkTerrainBlock *block, SkVec normal, double offset) {
  block->normals[block->count] = normal;
  block->offsets[block->count++] = offset;
}

static void add_slant(SkTerrainBlock *block, const SkTerrain *terrain, SkVec normal, double reach) {
  if (fabs(normal.x) < 1e-9 || fabs(normal.y) < 1e-9) return;
  add_plane(block, sk_terrain_flip(terrain, normal), reach + reach_along(&terrain->rig->shape, sk_scale(normal, -1)));
}

static void grow_box(SkTerrainBlock *block, const SkTerrain *terrain, SkBox box) {
  block->box = flip_box(terrain, (SkBox){sk_sub(box.min, terrain->extent.max), sk_sub(box.max, terrain->extent.min)});
  block->count = 0;
  add_plane(block, sk_vec(0, -1), -block->box.min.y);
  add_plane(block, sk_vec(-1, 0), -block->box.min.x);
  add_plane(block, sk_vec(1, 0), block->box.max.x);
  add_plane(block, sk_vec(0, 1), block->box.max.y);
}

static void add_slants(SkTerrainBlock *block, const SkTerrain *terrain, const SkShape *shape, SkVec at) {
  static const SkVec turn = {0.9951847266721969, 0.0980171403295606}; /* by one of SK_ROUND_PLANES */
  for (int i = 0; i < shape->count; i++)
    add_slant(block, terrain, shape->normals[i], sk_dot(shape->normals[i], sk_add(at, shape->corners[i])));
  SkVec normal = {1, 0};
  for (int i = 0; !shape->count && i < SK_ROUND_PLANES; i++, normal = sk_rotate(normal, turn))
    add_slant(block, terrain, normal, sk_dot(normal, at) + shape->radius);
}

void sk_block_of_wall(SkTerrainBlock *block, const SkTerrain *terrain, const SkWall *wall) {
  grow_box(block, terrain, wall->box);
  if (!wall->upright) add_slants(block, terrain, &wall->shape, wall->position);
  block->travel = sk_vec(0, 0);
  block->body = wall->body;
  block->wall = (uint32_t)(wall - terrain->physics->walls.pieces.items);
  block->order = wall->serial;
  block->one_way = wall->one_way;
  block->loose = block->walks = false;
}

typedef struct BlockTour {
  SkTerrain *terrain;
  SkBlockVisit *visit;
  void *user;
} BlockTour;

static bool is_in_the_way(const SkTerrain *terrain, const SkWall *wall) {
  const SkRig *rig = terrain->rig;
  if (wall->body == SK_NONE) return rig->treads_walls && (!wall->blocks || sk_tags_have(terrain->tags, wall->blocks));
  return sk_body(terrain->physics, wall->body)->id != terrain->passed &&
         sk_filters_meet((SkFilter){terrain->tags, rig->collides, rig->ignores}, wall->filter);
}

static double visit_wall(void *user, const SkWall *wall) {
  const BlockTour *tour = user;
  tour->terrain->work++;
  if (!is_in_the_way(tour->terrain, wall)) return 1;
  SkTerrainBlock block;
  sk_block_of_wall(&block, tour->terrain, wall);
  tour->visit(tour->user, &block);
  return 1;
}

/* Of the part of it that is nearest to `place`. */
static SkVec travel_at(const SkPhysics *physics, uint32_t index, SkVec place) {
  const SkBody *body = sk_body(physics, index);
  SkVec arm = sk_sub(place, body->position);
  double spin = body->rig->rotates ? sk_body_extra(physics, index)->measured_spin : 0;
  return sk_scale(sk_add(body->measured, sk_scale(sk_vec(-arm.y, arm.x), spin)), physics->dt);
}

static void visit_body(const BlockTour *tour, uint32_t index, SkBox swept) {
  const SkTerrain *terrain = tour->terrain;
  const SkBody *body = sk_body(terrain->physics, index);
  if (body->id == terrain->passed || !sk_box_overlaps(swept, sk_body_box(body))) return;
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkShape turned;
    SkVec at = body->position;
    const SkShape *shape = sk_body_part(body, part, &turned, &at);
    SkBox box = extent_of(shape);
    SkTerrainBlock block;
    grow_box(&block, terrain, (SkBox){sk_add(at, box.min), sk_add(at, box.max)});
    /* Two walkers meet as boxes, so that neither is a ramp for the other. */
    if (!(body->flags & SK_BODY_WALKING)) add_slants(&block, terrain, shape, at);
    block.travel = sk_terrain_flip(terrain, travel_at(terrain->physics, index, sk_lerp(swept.min, swept.max, 0.5)));
    block.body = index;
    block.wall = SK_NONE;
    block.order = sk_join(body->id, part);
    block.one_way = body->rig->one_way;
    block.loose = body->rig->type == SK_DYNAMIC;
    block.walks = body->flags & SK_BODY_WALKING;
    tour->visit(tour->user, &block);
  }
}

void sk_terrain_visit(SkTerrain *terrain, SkBox box, SkVec travel, SkBlockVisit *visit, void *user) {
  BlockTour tour = {terrain, visit, user};
  box = flip_box(terrain, box);
  box = (SkBox){sk_add(box.min, terrain->extent.min), sk_add(box.max, terrain->extent.max)};
  travel = sk_terrain_flip(terrain, travel);
  terrain->work++;
  sk_walls_visit(&terrain->physics->walls, box, travel, visit_wall, &tour);
  SkBox swept = sk_box_union(box, (SkBox){sk_add(box.min, travel), sk_add(box.max, travel)});
  for (size_t i = 0; i < terrain->body_count; i++) visit_body(&tour, terrain->bodies[i], swept);
}

int sk_block_nearest_plane(const SkTerrainBlock *block, SkVec point) {
  int nearest = 0;
  for (int i = 1; i < block->count; i++) {
    if (sk_block_beyond(block, i, point) > sk_block_beyond(block, nearest, point)) nearest = i;
  }
  return nearest;
}

void sk_block_face(const SkTerrainBlock *block, int plane, double ends[2]) {
  SkVec normal = block->normals[plane], along = {1, -normal.x / normal.y};
  SkVec start = {block->box.min.x, (block->offsets[plane] - normal.x * block->box.min.x) / normal.y};
  ends[0] = block->box.min.x + 3 * SK_SKIN;
  ends[1] = block->box.max.x - 3 * SK_SKIN;
  for (int i = 0; i < block->count; i++) {
    double rate = sk_dot(block->normals[i], along);
    if (i == plane || fabs(rate) < 1e-12) continue;
    double x = start.x - sk_block_beyond(block, i, start) / rate;
    ends[rate > 0] = rate > 0 ? sk_min(ends[1], x) : sk_max(ends[0], x);
  }
}

bool sk_block_clip(const SkTerrainBlock *block, SkVec from, SkVec travel, double fractions[2], int planes[2]) {
  fractions[0] = 0;
  fractions[1] = 1;
  planes[0] = planes[1] = -1;
  for (int i = 0; i < block->count; i++) {
    double beyond = sk_block_beyond(block, i, from) + SK_SKIN, rate = sk_dot(block->normals[i], travel);
    if (beyond >= 0 && beyond + rate >= 0) return false;
    if (beyond < 0 && beyond + rate < 0) continue;
    double at = -beyond / rate;
    bool leaves = rate > 0;
    if (leaves ? at > fractions[1] : at < fractions[0]) continue;
    fractions[leaves] = at;
    planes[leaves] = i;
  }
  return fractions[0] < fractions[1];
}
