#include "nav/mesh.h"

#include "base/hash.h"
#include "nav/obstacle.h"

#define HAIR 1e-5
/* A plot is not halved below this many of the body's radii, nor for a wall that is this many times its size. */
#define LEAST_PLOT 4
#define LONG_WALL 256
/* Raise it with any change to how meshes are cut or fields spread. The trips of an older save then plan again. */
enum { EDITION = 3 };
enum { WALLS_PER_TILE = 192 };

uint64_t sk_mesh_edition(void) { return sk_hash_u64(sk_obstacle_edition(), EDITION); }

void sk_mesh_free(SkMesh *mesh) { SK_RELEASE(mesh->tiles->memory, mesh->plots); }

/* ---- The walls of a plot ---- */

typedef struct WallCensus {
  const SkMesh *mesh;
  SkBox box;
  double longest;     /* of the walls that count toward halving it */
  size_t counted;     /* it stops once there are too many */
  uint64_t sum;       /* of what they all are, in any order */
  SkKeyedList *found; /* if not null, they are listed here by serial */
} WallCensus;

static double size_of(SkBox box) { return sk_max(box.max.x - box.min.x, box.max.y - box.min.y); }

static bool enter(WallCensus *census, const SkWall *wall, uint64_t identity, uint64_t order) {
  if (!sk_obstacle_may_reach(wall, &census->mesh->survey.build.shape, census->box)) return true;
  census->sum += sk_mix(identity);
  if (census->found) SK_PUSH(census->mesh->tiles->memory, *census->found, (SkKeyed){order, {.pointer = (void *)wall}});
  census->counted += size_of(wall->box) <= census->longest;
  return census->counted <= WALLS_PER_TILE;
}

static double consider_wall(void *user, const SkWall *wall) {
  WallCensus *census = user;
  const SkSurvey *survey = &census->mesh->survey;
  if (sk_wall_is_later(census->mesh->walls, wall, survey->last_serial) || !sk_build_goes_round(&survey->build, wall))
    return 1;
  return enter(census, wall, wall->serial, wall->serial) ? 1 : -1;
}

/* `plugs` is room for the survey's. */
static void take_census(WallCensus *census, SkWall *plugs) {
  const SkSurvey *survey = &census->mesh->survey;
  SkWalls *walls = census->mesh->walls;
  SkVec half = survey->build.shape.half;
  sk_walls_visit(walls, (SkBox){sk_sub(census->box.min, half), sk_add(census->box.max, half)}, sk_vec(0, 0),
                 consider_wall, census);
  for (uint64_t revision = survey->revision; revision < walls->revision && !walls->memory->failed; revision++) {
    const SkWallChange *change = sk_walls_change(walls, revision);
    if (!change->added && consider_wall(census, &change->wall) < 0) return;
  }
  for (size_t i = 0; i < survey->plugs.count; i++) {
    sk_plug_as_wall(survey->plugs.items[i], &plugs[i]);
    enter(census, &plugs[i], sk_plug_hash(survey->plugs.items[i]), (uint64_t)INT32_MAX + 1);
  }
}

static uint64_t tile_key(const SkMesh *mesh, const WallCensus *census) {
  const double numbers[] = {census->box.min.x, census->box.min.y, census->box.max.x, census->box.max.y};
  uint64_t key = sk_hash_u64(sk_shape_hash(&mesh->survey.build.shape), census->sum);
  for (size_t i = 0; i < SK_COUNT_OF(numbers); i++) key = sk_mix(sk_hash_double(key, numbers[i]));
  return key | 1;
}

/* ---- Plots and tiles ---- */

static bool halve(SkMesh *mesh, uint32_t index) {
  if (!SK_RESERVE(mesh->tiles->memory, mesh->plots, mesh->plots.count + 2)) return false;
  SkPlot first = {.box = mesh->plots.items[index].box, .whole = index}, second = first;
  SkVec middle = sk_lerp(first.box.min, first.box.max, 0.5), size = sk_sub(first.box.max, first.box.min);
  if (size.x >= size.y) {
    first.box.max.x = second.box.min.x = middle.x;
  } else {
    first.box.max.y = second.box.min.y = middle.y;
  }
  mesh->plots.items[index].halves = (uint32_t)mesh->plots.count;
  mesh->plots.items[mesh->plots.count++] = first;
  mesh->plots.items[mesh->plots.count++] = second;
  return true;
}

static const SkPlot *resolve(SkMesh *mesh, uint32_t index) {
  if (!mesh->plots.count && !SK_PUSH(mesh->tiles->memory, mesh->plots, (SkPlot){.box = mesh->survey.bounds}))
    return NULL;
  SkWall plugs[SK_MAX_PLUGS];
  WallCensus census = {.mesh = mesh, .box = mesh->plots.items[index].box};
  double size = size_of(census.box);
  census.longest = size > LEAST_PLOT * sk_max(mesh->survey.build.shape.radius, 1) ? LONG_WALL * size : -1;
  take_census(&census, plugs);
  if (census.counted <= WALLS_PER_TILE) {
    mesh->plots.items[index].tile = tile_key(mesh, &census);
  } else if (!halve(mesh, index)) {
    return NULL;
  }
  return &mesh->plots.items[index];
}

const SkPlot *sk_mesh_look_into(SkMesh *mesh, uint32_t plot) {
  bool known = plot < mesh->plots.count && (mesh->plots.items[plot].halves || mesh->plots.items[plot].tile);
  return known ? &mesh->plots.items[plot] : resolve(mesh, plot);
}

static SkTile *cut_tile(SkMesh *mesh, const SkPlot *plot) {
  SkTileCache *tiles = mesh->tiles;
  SkWall plugs[SK_MAX_PLUGS];
  SkKeyedList found = {0};
  if (!SK_RESERVE(tiles->memory, found, 2 * (size_t)WALLS_PER_TILE)) return NULL;
  take_census(&(WallCensus){.mesh = mesh, .box = plot->box, .longest = -1, .found = &found}, plugs);
  sk_sort_keyed(tiles->memory, &found);
  SkTile *tile = sk_tile_cut(tiles->memory, plot->box, &found, &mesh->survey.build.shape);
  SK_RELEASE(tiles->memory, found);
  if (!tile) return NULL;
  SkKeyed *entry = sk_map_put(tiles->memory, &tiles->by_key, plot->tile);
  if (!entry) {
    sk_tile_free(tiles->memory, tile);
    return NULL;
  }
  tile->key = plot->tile;
  tiles->bytes += tile->bytes;
  return entry->pointer = tile;
}

SkTile *sk_mesh_tile(SkMesh *mesh, uint32_t plot) {
  SK_ASSERT(mesh->plots.items[plot].tile);
  SkTile *tile = sk_map_pointer(&mesh->tiles->by_key, mesh->plots.items[plot].tile);
  if (!tile) tile = cut_tile(mesh, &mesh->plots.items[plot]);
  if (tile) tile->last_used = mesh->tiles->tick;
  return tile;
}

void sk_tiles_drop(SkTileCache *tiles, int64_t before) {
  /* A removal may move a later entry into the slot. */
  for (size_t slot = 0; slot < tiles->by_key.capacity;) {
    SkTile *tile = tiles->by_key.slots[slot].key ? tiles->by_key.slots[slot].pointer : NULL;
    if (!tile || tile->users || tile->last_used >= before) {
      slot++;
      continue;
    }
    sk_map_remove(&tiles->by_key, tile->key);
    tiles->bytes -= tile->bytes;
    sk_tile_free(tiles->memory, tile);
  }
  if (!tiles->by_key.count) sk_map_free(tiles->memory, &tiles->by_key);
}

static bool holds(SkBox box, SkVec point) {
  return point.x >= box.min.x && point.x < box.max.x && point.y >= box.min.y && point.y < box.max.y;
}

/* The plot within `index` that holds a point and is not halved. */
static uint32_t descend(SkMesh *mesh, uint32_t index, SkVec point) {
  for (const SkPlot *plot; (plot = sk_mesh_look_into(mesh, index));) {
    if (!plot->halves) return index;
    SkVec second = mesh->plots.items[plot->halves + 1].box.min;
    index = plot->halves + ((point.x >= second.x) & (point.y >= second.y));
  }
  return SK_NONE;
}

uint32_t sk_mesh_beyond(SkMesh *mesh, uint32_t plot, SkSide side, double along) {
  SkBox box = mesh->plots.items[plot].box;
  const SkVec points[] = {{box.min.x - HAIR, along}, {box.max.x, along}, {along, box.min.y - HAIR}, {along, box.max.y}};
  for (; !holds(mesh->plots.items[plot].box, points[side]); plot = mesh->plots.items[plot].whole) {
    if (!plot) return SK_NONE;
  }
  return descend(mesh, plot, points[side]);
}

/* ---- Places ---- */

SkVec sk_cell_nearest(const SkMeshCell *cell, SkVec point) {
  if (sk_cell_holds(cell, point)) return point;
  const SkVec corners[] = {{cell->x[0].from, cell->y[0]},
                           {cell->x[0].to, cell->y[0]},
                           {cell->x[1].to, cell->y[1]},
                           {cell->x[1].from, cell->y[1]}};
  SkVec nearest = corners[0];
  double least = INFINITY;
  for (int i = 0; i < 4; i++) {
    SkVec candidate = sk_nearest_on_segment(point, corners[i], corners[(i + 1) % 4]), away = sk_sub(candidate, point);
    if (sk_dot(away, away) >= least) continue;
    least = sk_dot(away, away);
    nearest = candidate;
  }
  return nearest;
}

typedef struct Vicinity {
  SkMesh *mesh;
  SkVec point;
  double reach;
  double (*visit)(void *user, SkPlace place);
  void *user;
} Vicinity;

static void visit_cells(Vicinity *near, uint32_t plot) {
  const SkTile *tile = sk_mesh_tile(near->mesh, plot);
  if (!tile) return;
  SkVec point = near->point;
  uint32_t first = sk_tile_band(tile, point.y - near->reach);
  for (uint32_t band = first; band <= sk_tile_band(tile, point.y + near->reach); band++) {
    for (uint32_t at = tile->bands[band]; at < tile->bands[band + 1]; at++) {
      const SkMeshCell *cell = &tile->cells[tile->listed[at]];
      SkBox box = {{sk_min(cell->x[0].from, cell->x[1].from), cell->y[0]},
                   {sk_max(cell->x[0].to, cell->x[1].to), cell->y[1]}};
      if (!sk_box_overlaps(box, sk_box_around(point, near->reach))) continue;
      if (band > first && band > sk_tile_band(tile, cell->y[0])) continue;
      SkPlace place = {plot, tile->listed[at], sk_cell_nearest(cell, point)};
      if (sk_distance(place.at, point) <= near->reach) near->reach = near->visit(near->user, place);
    }
  }
}

static void visit_near(Vicinity *near, uint32_t index) {
  const SkPlot *plot = sk_mesh_look_into(near->mesh, index);
  if (!plot) return;
  uint32_t halves = plot->halves;
  if (!halves) {
    visit_cells(near, index);
    return;
  }
  const SkPlot *plots = near->mesh->plots.items + halves;
  double distances[] = {sk_box_distance(plots[0].box, near->point), sk_box_distance(plots[1].box, near->point)};
  uint32_t nearer = distances[1] < distances[0];
  if (distances[nearer] <= near->reach) visit_near(near, halves + nearer);
  if (distances[!nearer] <= near->reach) visit_near(near, halves + !nearer);
}

void sk_mesh_visit_near(SkMesh *mesh, SkVec point, double reach, double (*visit)(void *user, SkPlace place),
                        void *user) {
  visit_near(&(Vicinity){mesh, point, reach, visit, user}, 0);
}

typedef struct Nearest {
  SkVec point;
  SkPlace place;
} Nearest;

static double keep_nearest(void *user, SkPlace place) {
  Nearest *nearest = user;
  nearest->place = place;
  return sk_distance(place.at, nearest->point) - HAIR;
}

SkPlace sk_mesh_place(SkMesh *mesh, SkVec point, double reach) {
  uint32_t plot = descend(mesh, 0, point);
  const SkTile *tile = plot == SK_NONE ? NULL : sk_mesh_tile(mesh, plot);
  const uint32_t *band = tile ? &tile->bands[sk_tile_band(tile, point.y)] : NULL;
  for (uint32_t at = band ? band[0] : 0; band && at < band[1]; at++) {
    if (sk_cell_holds(&tile->cells[tile->listed[at]], point)) return (SkPlace){plot, tile->listed[at], point};
  }
  Nearest nearest = {point, {SK_NONE, SK_NONE, point}};
  /* Most are only just inside a wall. */
  if (reach > 1) sk_mesh_visit_near(mesh, point, 1, keep_nearest, &nearest);
  if (nearest.place.cell == SK_NONE) sk_mesh_visit_near(mesh, point, reach + HAIR, keep_nearest, &nearest);
  return nearest.place;
}
