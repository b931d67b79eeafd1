/* Walking over blocks, and flying among them. */
#include "physics/terrain.h"

enum { MOST_LEGS = 4096, MOST_SLIDES = 4, MOST_FLIGHT_PARTS = 16, MOST_LAYERS = 32, HALVINGS_OF_A_STEP = 4 };
#define LEVELS_PER_PIXEL 256 /* surfaces that are nearer in height are level */

/* ---- Casts ---- */

typedef struct BlockCast {
  const SkTerrain *terrain;
  SkVec from, travel;
  uint64_t order;
  SkBrush brush;
} BlockCast;

static void cast_at_block(void *user, const SkTerrainBlock *block) {
  BlockCast *cast = user;
  double fractions[2];
  int planes[2];
  if (!sk_block_clip(block, cast->from, cast->travel, fractions, planes)) return;
  int plane = planes[0] >= 0 ? planes[0] : sk_block_nearest_plane(block, cast->from);
  SkVec normal = block->normals[plane];
  double beyond = sk_block_beyond(block, plane, cast->from), closing = -sk_dot(normal, cast->travel);
  if (block->one_way && (planes[0] < 0 || !sk_terrain_bears(cast->terrain, normal))) return;
  /* Bodies that overlap are parted sideways, and do not hold each other up. */
  if (closing <= 1e-12 || (block->loose && planes[0] < 0 && (normal.y != 0 || block->walks))) return;
  double at = sk_max(0, beyond / closing);
  if (at > cast->brush.at || (at == cast->brush.at && block->order >= cast->order)) return;
  cast->order = block->order;
  cast->brush = (SkBrush){at, normal, block->body, block->loose};
}

bool sk_terrain_cast(SkTerrain *terrain, SkVec from, SkVec travel, SkBrush *brush) {
  BlockCast cast = {terrain, from, travel, UINT64_MAX, {.at = 1, .body = SK_NONE}};
  sk_terrain_visit(terrain, (SkBox){from, from}, travel, cast_at_block, &cast);
  *brush = cast.brush;
  return cast.order != UINT64_MAX;
}

/* ---- The ground ---- */

typedef struct Sounding {
  const SkTerrain *terrain;
  SkVec point;
  double up, down;
  double overhang; /* the lowest underside of what is too high to step on */
  double rank[3];  /* of the best so far: the least wins, and then the least `order` */
  uint64_t order;
  bool bears;
  SkFoothold hold;
} Sounding;

static bool outranks(const Sounding *sounding, const double rank[3], uint64_t order) {
  for (int i = 0; i < 3 && sounding->order != UINT64_MAX; i++) {
    if (rank[i] != sounding->rank[i]) return rank[i] < sounding->rank[i];
  }
  return order < sounding->order;
}

/* Gives the plane of the top. */
static int cut_column(const SkTerrainBlock *block, double x, double *top, double *bottom) {
  int plane = 0;
  *top = block->box.min.y;
  *bottom = block->box.max.y;
  for (int i = 4; i < block->count; i++) {
    double y = (block->offsets[i] - block->normals[i].x * x) / block->normals[i].y;
    if (block->normals[i].y > 0) *bottom = sk_min(*bottom, y);
    if (block->normals[i].y > 0 || y <= *top) continue;
    *top = y;
    plane = i;
  }
  return plane;
}

static void sound_block(void *user, const SkTerrainBlock *block) {
  Sounding *sounding = user;
  const SkTerrain *terrain = sounding->terrain;
  SkVec point = sounding->point;
  double inside = sk_min(point.x - block->box.min.x, block->box.max.x - point.x), top, bottom;
  if (inside <= 2 * SK_SKIN) return;
  int plane = cut_column(block, point.x, &top, &bottom);
  double rise = point.y - top, slack = SK_SOLE + SK_TOE * terrain->rig->gait.steepest;
  bool bears = sk_terrain_bears(terrain, block->normals[plane]), is_above = rise > slack;
  if (-rise > sounding->down || (block->one_way && !bears)) return;
  if (rise > sounding->up || (block->loose && is_above)) {
    if (!block->one_way) sounding->overhang = sk_max(sounding->overhang, bottom);
    return;
  }
  /* It steps up on to what it could pass through only if there is nothing else. Of two that are level, it stands on
   * the one that has more of its feet. */
  const double rank[] = {block->one_way && is_above, round(top * LEVELS_PER_PIXEL),
                         bears ? -sk_min(inside, sk_terrain_size(terrain).x) : 0};
  if (!outranks(sounding, rank, block->order)) return;
  memcpy(sounding->rank, rank, sizeof rank);
  sounding->order = block->order;
  sounding->bears = bears;
  SkVec normal = block->normals[plane];
  sounding->hold = (SkFoothold){{point.x, top}, -normal.x / normal.y, {0, 0}, block->body, block->wall, block->one_way};
  if (bears) sk_block_face(block, plane, sounding->hold.ends);
}

static SkFinding sound(SkTerrain *terrain, SkVec point, double up, double down, bool needs_room, SkFoothold *hold) {
  Sounding sounding = {terrain, point, up, down, -INFINITY, .order = UINT64_MAX};
  sk_terrain_visit(terrain, (SkBox){{point.x, point.y - up}, {point.x, point.y + down}}, sk_vec(0, 0), sound_block,
                   &sounding);
  bool found = sounding.order != UINT64_MAX;
  if (found) *hold = sounding.hold;
  if (needs_room && sounding.overhang > sk_min(point.y, found ? hold->at.y : INFINITY) + SK_SKIN) return SK_FOUND_WALL;
  return !found ? SK_FOUND_AIR : sounding.bears ? SK_FOUND_GROUND : SK_FOUND_STEEP;
}

SkFinding sk_terrain_ground(SkTerrain *terrain, SkVec point, double up, double down, SkFoothold *hold) {
  return sound(terrain, point, up, down, false, hold);
}

SkHalt sk_terrain_cross(SkTerrain *terrain, SkFoothold *hold, double way) {
  double most = terrain->step + SK_SOLE;
  SkFoothold next;
  SkFinding finding = sound(terrain, sk_add(hold->at, sk_vec(way * SK_TOE, 0)), most, most, true, &next);
  bool rises = finding == SK_FOUND_WALL || (finding == SK_FOUND_STEEP && next.slope * way < 0);
  /* A steep face that is no higher than a step is one. */
  for (int halvings = HALVINGS_OF_A_STEP; halvings >= 0 && finding == SK_FOUND_STEEP; halvings--)
    finding = sound(terrain, sk_add(hold->at, sk_vec(way * most / (1 << halvings), 0)), most, most, true, &next);
  if (finding != SK_FOUND_GROUND) return rises ? SK_HALT_WALL : SK_HALT_LEDGE;
  SkBrush ceiling;
  double climb = next.at.y - hold->at.y;
  if (climb < -SK_SOLE && sk_terrain_cast(terrain, hold->at, sk_vec(0, climb), &ceiling)) return SK_HALT_WALL;
  *hold = next;
  return SK_HALT_NONE;
}

SkHalt sk_terrain_walk(SkTerrain *terrain, SkFoothold *hold, double dx, SkBrush *brush) {
  double way = dx < 0 ? -1 : 1, goal = hold->at.x + dx;
  for (int legs = 0; legs < MOST_LEGS && (goal - hold->at.x) * way > 0; legs++) {
    double end = way > 0 ? sk_clamp(hold->ends[1], hold->at.x, goal) : sk_clamp(hold->ends[0], goal, hold->at.x);
    SkVec travel = sk_scale(sk_vec(1, hold->slope), end - hold->at.x);
    bool met = sk_terrain_cast(terrain, hold->at, travel, brush);
    hold->at = met ? sk_add(hold->at, sk_scale(travel, brush->at)) : sk_vec(end, hold->at.y + travel.y);
    if (met && brush->loose) return SK_HALT_BODY;
    if (!met && end == goal) break;
    SkHalt halt = sk_terrain_cross(terrain, hold, way);
    if (halt && !met) brush->normal = sk_vec(-way, 0);
    if (halt) return halt;
  }
  return SK_HALT_NONE;
}

/* ---- Out of a wall ---- */

typedef struct Digger {
  SkVec point, way;
  double depth; /* the farthest that it must go to leave any one block that it is in */
} Digger;

static void dig_through(void *user, const SkTerrainBlock *block) {
  Digger *digger = user;
  double depth = INFINITY;
  if (block->one_way || block->wall == SK_NONE) return;
  for (int i = 0; i < block->count; i++) {
    double beyond = sk_block_beyond(block, i, digger->point), rate = sk_dot(block->normals[i], digger->way);
    if (beyond >= -2 * SK_SKIN) return;
    if (rate > 0) depth = sk_min(depth, -beyond / rate);
  }
  digger->depth = sk_max(digger->depth, depth);
}

static double depth_along(SkTerrain *terrain, SkVec point, SkVec way) {
  double depth = 0;
  for (int layers = 0; layers < MOST_LAYERS; layers++) {
    Digger digger = {sk_add(point, sk_scale(way, depth)), way, 0};
    sk_terrain_visit(terrain, (SkBox){digger.point, digger.point}, sk_vec(0, 0), dig_through, &digger);
    if (digger.depth == 0) return depth;
    depth += digger.depth;
  }
  return INFINITY;
}

bool sk_terrain_way_out(SkTerrain *terrain, SkVec *point) {
  static const SkVec ways[] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
  double least = INFINITY;
  SkVec best = *point;
  for (size_t i = 0; i < SK_COUNT_OF(ways) && least > 0; i++) {
    /* One that is put with its middle on a thin floor is meant to stand on it. */
    double depth = depth_along(terrain, *point, ways[i]), cost = ways[i].y > 0 ? 2 * depth : depth;
    SkVec out = sk_add(*point, sk_scale(ways[i], depth));
    if (cost >= least || !sk_in_world(out)) continue;
    least = cost;
    best = out;
  }
  *point = best;
  return least < INFINITY;
}

/* ---- Flight ---- */

int sk_terrain_flight_parts(const SkTerrain *terrain, double seconds) {
  /* A chord then sags by an eighth of a pixel. */
  return (int)sk_clamp(ceil(seconds * sqrt(terrain->gravity) - 1e-9), 1, MOST_FLIGHT_PARTS);
}

static double sideways_travel(SkFlight *flight, double x, double seconds) {
  double own = flight->own * sk_max(0, seconds - flight->hold);
  flight->hold = sk_max(0, flight->hold - seconds);
  if (flight->aimed) own = sk_clamp(flight->aim - x, sk_min(own, 0), sk_max(own, 0));
  return own + (flight->drift + flight->carried) * seconds;
}

/* What is left of a travel once it has met a face that does not bear it. No such face lifts it. */
static SkVec glance_off(SkFlight *flight, SkVec travel, SkVec normal) {
  if (flight->drift * normal.x < 0) flight->drift = 0;
  if (flight->carried * normal.x < 0) flight->carried = 0;
  if (normal.y > fabs(normal.x)) {
    flight->fall = sk_max(flight->fall, 0);
  } else if (travel.x * normal.x < 0) {
    travel.x = 0;
  }
  return sk_sub(travel, sk_scale(normal, sk_min(0, sk_dot(travel, normal))));
}

static void fly_straight(SkTerrain *terrain, SkVec *at, SkFlight *flight, double seconds, SkFlown *flown) {
  SkVec travel = {sideways_travel(flight, at->x, seconds), (flight->fall + terrain->gravity * seconds / 2) * seconds};
  flight->fall = sk_min(flight->fall + terrain->gravity * seconds, SK_MAX_SPEED);
  double slid = 0; /* the side to which a steep face has turned it */
  for (int slides = 0; slides < MOST_SLIDES && !sk_same(travel, sk_vec(0, 0)); slides++) {
    SkBrush brush;
    bool met = sk_terrain_cast(terrain, *at, travel, &brush);
    *at = sk_add(*at, sk_scale(travel, brush.at));
    if (!met) return;
    seconds *= 1 - brush.at;
    flown->wedged = brush.normal.x * slid < 0 && travel.y > 0 && !sk_terrain_bears(terrain, brush.normal);
    if (flown->wedged || sk_terrain_bears(terrain, brush.normal)) {
      flown->landed = true;
      flown->ground = brush;
      flown->spare = seconds;
      flight->fall -= terrain->gravity * seconds;
      return;
    }
    flown->brushed = true;
    flown->brush = brush;
    travel = glance_off(flight, sk_scale(travel, 1 - brush.at), brush.normal);
    if (brush.normal.y < 0 && travel.x * brush.normal.x > 0) slid = brush.normal.x;
  }
}

void sk_terrain_fly(SkTerrain *terrain, SkVec *at, SkFlight *flight, double seconds, SkFlown *flown) {
  double to_top = -flight->fall / terrain->gravity;
  if (to_top > 0 && to_top < seconds) {
    fly_straight(terrain, at, flight, to_top, flown);
    seconds -= to_top;
    if (flown->landed) flown->spare += seconds;
  }
  if (!flown->landed) fly_straight(terrain, at, flight, seconds, flown);
}
