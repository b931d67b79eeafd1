#include "physics/shots.h"

#include "physics/internal.h"

/* A target is met a hair inside its outline, so that a touch at the very end of a step counts once. */
#define HIT_DEPTH 1e-6
#define INSIDE_DEPTH 0.8e-6
#define STRETCH 128.0 /* of a long travel, that is searched at a time */
#define SMALLEST_CELL 16.0
#define LARGEST_CELL 64.0
enum { FEW_BODIES = 8, MOST_STRETCHES = 256, LISTINGS_PER_SHOT = 12, OBSTACLE_COST = 4, MOST_CELLS = 1 << 18 };

static void stop_at(SkShot *shot, SkImpact impact, uint32_t body, uint64_t order) {
  if (impact.at > shot->stop.impact.at || (impact.at == shot->stop.impact.at && order >= shot->order)) return;
  shot->stop = (SkRayHit){body, impact};
  shot->order = order;
  shot->stopped = true;
}

/* It may graze, and so goes along a row of flush walls. What it overlaps stops it only if it goes deeper. */
static bool runs_into(const SkShot *shot, SkVec offset, SkVec travel, const SkShape *shape, SkImpact *touch) {
  SkImpact deep;
  double gap = sk_shape_gap(&shot->circle, offset, shape, &deep.normal);
  double grazing = sk_min(SK_WALL_TOLERANCE, shot->circle.radius / 2);
  if (!sk_shape_sweep(&shot->circle, offset, travel, shape, sk_min(gap, -grazing), &deep)) return false;
  if (gap <= 0 || !sk_shape_sweep(&shot->circle, offset, travel, shape, 0, touch))
    *touch = (SkImpact){gap <= 0 ? 0 : deep.at, deep.normal};
  return true;
}

static bool comes_down_on(const SkShot *shot, const SkWall *wall) {
  SkVec offset = sk_sub(shot->from, wall->position), normal;
  SkImpact touch;
  return sk_shape_gap(&shot->circle, offset, &wall->shape, &normal) >= -SK_WALL_TOLERANCE &&
         runs_into(shot, offset, shot->travel, &wall->shape, &touch) &&
         sk_faces_up(touch.normal, shot->physics->gravity.y);
}

static double meet_wall(void *user, const SkWall *wall) {
  SkShot *shot = user;
  SkImpact impact;
  if (wall->body == SK_NONE && (!wall->blocks || sk_tags_have(shot->tags, wall->blocks)) &&
      (!wall->one_way || comes_down_on(shot, wall)) &&
      runs_into(shot, sk_sub(shot->from, wall->position), shot->travel, &wall->shape, &impact))
    stop_at(shot, impact, SK_NONE, wall->serial);
  return shot->stop.impact.at;
}

static SkBox box_of_travel(const SkBody *body, double seconds) {
  SkBox box = sk_body_box(body);
  SkVec moved = sk_scale(body->measured, seconds);
  return sk_box_union(box, (SkBox){sk_sub(box.min, moved), sk_sub(box.max, moved)});
}

/* `from` and `travel` are as the body sees them, from where it is now. */
static void meet_cover(SkShot *shot, uint32_t index, SkVec from, SkVec travel) {
  const SkBody *body = sk_body(shot->physics, index);
  SkImpact first = {.at = INFINITY}, impact;
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkShape turned;
    SkVec at = body->position;
    const SkShape *shape = sk_body_part(body, part, &turned, &at);
    if (sk_shape_gap(&shot->circle, sk_sub(from, at), shape, &impact.normal) < -shot->circle.radius) return;
    if (runs_into(shot, sk_sub(from, at), travel, shape, &impact) && impact.at < first.at) first = impact;
  }
  stop_at(shot, first, index, sk_join(1, body->id));
}

static void meet_target(SkShot *shot, uint32_t index, SkVec from, SkVec travel) {
  const SkBody *body = sk_body(shot->physics, index);
  double first = INFINITY;
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkShape turned;
    SkVec at = body->position;
    SkImpact impact;
    const SkShape *shape = sk_body_part(body, part, &turned, &at);
    if (sk_shape_gap(&shot->circle, sk_sub(from, at), shape, &impact.normal) < -INSIDE_DEPTH) {
      if (shot->pierced) return;
      first = 0;
    } else if (sk_shape_sweep(&shot->circle, sk_sub(from, at), travel, shape, -HIT_DEPTH, &impact)) {
      first = sk_min(first, impact.at);
    }
  }
  if (first > (shot->pierces ? 1 : sk_min(shot->first_target, 1))) return;
  shot->first_target = sk_min(shot->first_target, first);
  SK_PUSH(shot->physics->memory, shot->physics->found,
          (SkKeyed){sk_key_of_distance(first), {sk_join(body->id, index)}});
}

static bool meet_body(void *user, uint32_t index) {
  SkShot *shot = user;
  const SkBody *body = sk_body(shot->physics, index);
  if (!(body->flags & SK_BODY_SHAPED) || body->id == shot->source || body->id == shot->pierced ||
      !sk_box_overlaps(shot->swept, box_of_travel(body, shot->seconds)))
    return true;
  const SkTags *tags = sk_body_extra(shot->physics, index)->tags;
  SkVec moved = sk_scale(body->measured, shot->seconds);
  if (sk_tags_have(tags, shot->hits)) {
    meet_target(shot, index, sk_add(shot->from, moved), sk_sub(shot->travel, moved));
  } else if (sk_tags_have(tags, shot->cover)) {
    meet_cover(shot, index, sk_add(shot->from, moved), sk_sub(shot->travel, moved));
  }
  return true;
}

static void begin_trace(SkShot *shot) {
  shot->physics->found.count = 0;
  shot->stopped = false;
  shot->stop = (SkRayHit){SK_NONE, {.at = 1}};
  shot->first_target = INFINITY;
  shot->order = UINT64_MAX;
  shot->swept = sk_shot_box(shot->from, shot->travel, shot->circle.radius);
}

static void swap_keys(SkKeyedList *list) {
  SK_EACH (SkKeyed, entry, *list) *entry = (SkKeyed){entry->number, {entry->key}};
}

/* Until now each of `found` has had the time for its key. */
static void end_trace(SkShot *shot) {
  SkKeyedList *found = &shot->physics->found;
  for (int pass = 0; found->count > 1 && pass < 2; pass++) {
    swap_keys(found);
    sk_sort_keyed(shot->physics->memory, found);
  }
  size_t kept = 0;
  uint64_t stop = shot->stopped ? sk_key_of_distance(shot->stop.impact.at) : UINT64_MAX;
  for (; kept < found->count && found->items[kept].key < stop; kept++)
    found->items[kept] = (SkKeyed){sk_high(found->items[kept].number), {sk_low(found->items[kept].number)}};
  found->count = kept;
}

static const SkRoster *roster_of(SkPhysics *physics, SkName tag) {
  static const SkRoster nobody = {0};
  const SkRoster *roster = tag ? sk_tagged(physics, tag) : NULL;
  return roster ? roster : &nobody;
}

/* A stretch at a time, since the box round a long slanting travel may hold the whole world. */
static void meet_bodies_along(SkShot *shot, size_t candidates) {
  double most = sk_min(MOST_STRETCHES, (double)candidates / FEW_BODIES);
  int stretches = (int)sk_clamp(sk_length(shot->travel) / sk_max(STRETCH, shot->circle.radius), 1, most);
  SkVec stretch = sk_scale(shot->travel, 1.0 / stretches);
  for (int i = 0; i < stretches; i++) {
    if ((double)i / stretches > sk_min(shot->stop.impact.at, shot->pierces ? 1 : shot->first_target)) return;
    SkVec from = sk_add(shot->from, sk_scale(stretch, i));
    sk_visit_bodies(shot->physics, sk_shot_box(from, stretch, shot->circle.radius + SK_TOUCH_MARGIN), meet_body, shot);
  }
}

void sk_shot_trace(SkShot *shot) {
  SkPhysics *physics = shot->physics;
  begin_trace(shot);
  sk_walls_visit(&physics->walls, sk_box_around(shot->from, shot->circle.radius), shot->travel, meet_wall, shot);
  const SkRoster *rosters[] = {roster_of(physics, shot->hits), roster_of(physics, shot->cover)};
  size_t candidates = sk_roster_size(rosters[0]) + sk_roster_size(rosters[1]);
  if (candidates > FEW_BODIES) meet_bodies_along(shot, candidates);
  for (size_t i = 0; candidates <= FEW_BODIES && i < SK_COUNT_OF(rosters); i++) {
    SK_EACH (const SkMember, member, rosters[i]->members) {
      if (sk_member_lives(physics, *member)) meet_body(shot, member->body);
    }
  }
  end_trace(shot);
}

void sk_shot_trace_in(SkShot *shot, const SkShotIndex *index, int32_t cell) {
  begin_trace(shot);
  for (uint32_t at = index->cells.items[cell]; at; at = index->listings.items[at - 1].next) {
    const SkShotObstacle *obstacle = &index->obstacles.items[index->listings.items[at - 1].obstacle];
    if (!sk_box_overlaps(shot->swept, obstacle->box)) continue;
    if (obstacle->wall) {
      meet_wall(shot, obstacle->wall);
    } else {
      meet_body(shot, obstacle->body);
    }
  }
  end_trace(shot);
}

/* ---- Building an index ---- */

typedef struct ShotIndexing {
  SkShotIndex *index;
  SkMemory *memory;
  const SkSalvo *salvo;
  int64_t allowance; /* in listings */
} ShotIndexing;

static int32_t place_along(double at, double origin, double end, double per_pixel) {
  return (int32_t)((sk_clamp(at, origin, end) - origin) * per_pixel);
}

static void list_obstacle(ShotIndexing *indexing, SkShotObstacle obstacle) {
  SkShotIndex *index = indexing->index;
  SkBox all = indexing->salvo->box, box = sk_box_grow(obstacle.box, indexing->salvo->reach + SK_TOUCH_MARGIN);
  if (!sk_box_overlaps(all, obstacle.box)) return;
  int32_t left = place_along(box.min.x, all.min.x, all.max.x, index->per_pixel);
  int32_t top = place_along(box.min.y, all.min.y, all.max.y, index->per_pixel);
  int32_t columns = place_along(box.max.x, all.min.x, all.max.x, index->per_pixel) - left + 1;
  int32_t rows = place_along(box.max.y, all.min.y, all.max.y, index->per_pixel) - top + 1;
  if (columns > index->columns) columns = index->columns;
  if (rows > index->rows) rows = index->rows;
  indexing->allowance -= (int64_t)columns * rows;
  if (indexing->allowance < 0 ||
      !SK_RESERVE(indexing->memory, index->listings, index->listings.count + (size_t)columns * (size_t)rows) ||
      !SK_PUSH(indexing->memory, index->obstacles, obstacle))
    return;
  uint32_t number = (uint32_t)index->obstacles.count - 1, count = (uint32_t)index->listings.count;
  for (int32_t row = top, mask = index->columns - 1; row < top + rows; row++) {
    uint32_t *cells = index->cells.items + ((row & (index->rows - 1)) << index->column_bits);
    for (int32_t column = left; column < left + columns; column++) {
      index->listings.items[count++] = (SkShotListing){number, cells[column & mask]};
      cells[column & mask] = count;
    }
  }
  index->listings.count = count;
}

static double list_wall(void *user, const SkWall *wall) {
  ShotIndexing *indexing = user;
  indexing->allowance -= OBSTACLE_COST;
  if (wall->body == SK_NONE) list_obstacle(indexing, (SkShotObstacle){wall->box, wall, SK_NONE});
  return indexing->allowance < 0 ? -1 : 1;
}

static bool lay_cells(SkShotIndex *index, SkMemory *memory, const SkSalvo *salvo) {
  SkVec size = sk_sub(salvo->box.max, salvo->box.min);
  double most = sk_min(2 * (double)salvo->count, MOST_CELLS);
  double side = sk_max(sk_clamp(sqrt(4 * size.x * size.y / most), SMALLEST_CELL, LARGEST_CELL), salvo->reach);
  int32_t column_bits = 0, row_bits = 0;
  for (size_t cells = 2; (double)cells <= most; cells *= 2) {
    bool too_narrow = side * (1 << column_bits) <= size.x, too_low = side * (1 << row_bits) <= size.y;
    if (too_narrow && (!too_low || column_bits <= row_bits)) {
      column_bits++;
    } else if (too_low) {
      row_bits++;
    }
  }
  index->origin = salvo->box.min;
  index->per_pixel = 1 / side;
  index->columns = 1 << column_bits;
  index->rows = 1 << row_bits;
  index->column_bits = column_bits;
  index->listings.count = index->obstacles.count = 0;
  size_t count = (size_t)index->columns * (size_t)index->rows;
  if (!SK_RESERVE(memory, index->cells, count)) return false;
  memset(index->cells.items, 0, count * sizeof *index->cells.items);
  return true;
}

bool sk_shot_index_build(SkShotIndex *index, SkPhysics *physics, const SkSalvo *salvo) {
  const SkRoster *rosters[] = {roster_of(physics, salvo->hits), roster_of(physics, salvo->cover)};
  ShotIndexing indexing = {index, physics->memory, salvo, (int64_t)salvo->count * LISTINGS_PER_SHOT};
  indexing.allowance -= OBSTACLE_COST * (int64_t)(sk_roster_size(rosters[0]) + sk_roster_size(rosters[1]));
  if (indexing.allowance < 0 || !lay_cells(index, physics->memory, salvo)) return false;
  sk_walls_visit(&physics->walls, salvo->box, sk_vec(0, 0), list_wall, &indexing);
  for (size_t i = 0; i < SK_COUNT_OF(rosters); i++) {
    SK_EACH (const SkMember, member, rosters[i]->members) {
      const SkBody *body = sk_body(physics, member->body);
      if (body->id == member->id && body->flags & SK_BODY_SHAPED)
        list_obstacle(&indexing, (SkShotObstacle){box_of_travel(body, physics->dt), NULL, member->body});
    }
  }
  return indexing.allowance >= 0 && !physics->memory->failed;
}

void sk_shot_index_free(SkShotIndex *index, SkMemory *memory) {
  SK_RELEASE(memory, index->cells);
  SK_RELEASE(memory, index->listings);
  SK_RELEASE(memory, index->obstacles);
}
