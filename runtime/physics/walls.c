#include "physics/walls.h"

#include "base/sort.h"

/* Building the tree costs about this many box tests for each piece. It is rebuilt once as much has been wasted. */
enum { BUILD_COST = 32, FEW_RECENT = 4 };
enum { FEW_FOR_SQUARES = 16, MOST_SQUARES_EACH = 16, MOST_SQUARES_ASKED = 9, MOST_LISTINGS_ASKED = 64 };

static SkBox box_of(const SkShape *shape, SkVec position) {
  if (!shape->count) return sk_box_around(position, shape->radius);
  SkBox box = sk_box_around(sk_add(position, shape->corners[0]), 0);
  for (int i = 1; i < shape->count; i++) box = sk_box_union(box, sk_box_around(sk_add(position, shape->corners[i]), 0));
  return box;
}

void sk_wall_measure(SkWall *wall) {
  const SkShape *shape = &wall->shape;
  wall->box = box_of(shape, wall->position);
  wall->upright = shape->count == 4;
  for (int i = 0; i < shape->count && wall->upright; i++) {
    SkVec from = shape->corners[i], to = shape->corners[(i + 1) % shape->count];
    wall->upright = from.x == to.x || from.y == to.y;
  }
}

static void note_change(SkWalls *walls, const SkWall *wall, bool added) {
  enum { RECENT_CHANGES = 1024 };
  walls->stirred = walls->calm == walls->revision ? wall->box : sk_box_union(walls->stirred, wall->box);
  walls->revision++;
  if (!walls->watched) return;
  bool recent = !added && walls->last_serial - wall->serial < RECENT_CHANGES;
  for (size_t back = 1; recent && back <= walls->changes.count && back <= RECENT_CHANGES; back++) {
    SkWallChange *change = &walls->changes.items[walls->changes.count - back];
    if (change->wall.serial != wall->serial) continue;
    change->undone = true;
    break;
  }
  if (!SK_PUSH(walls->memory, walls->changes, (SkWallChange){.added = added, .wall = *wall})) walls->changes.count = 0;
}

void sk_walls_forget(SkWalls *walls, uint64_t revision) {
  if (revision <= sk_walls_known_from(walls)) return;
  size_t kept = (size_t)(walls->revision - revision);
  memmove(walls->changes.items, walls->changes.items + walls->changes.count - kept, kept * sizeof(SkWallChange));
  walls->changes.count = kept;
  if (!kept) SK_RELEASE(walls->memory, walls->changes);
}

static uint64_t spread_bits(uint64_t x) {
  x = (x | x << 8) & 0x00ff00ffU;
  x = (x | x << 4) & 0x0f0f0f0fU;
  x = (x | x << 2) & 0x33333333U;
  return (x | x << 1) & 0x55555555U;
}

/* Splits where the Z-order keys first differ, which is along the middle of the space that they share. */
static size_t split_point(const SkKeyed *keys, size_t count) {
  uint64_t differing = keys[0].key ^ keys[count - 1].key;
  if (!differing) return count / 2;
  while (differing & (differing - 1)) differing &= differing - 1;
  size_t split = 1;
  while (!(keys[split].key & differing)) split++;
  return split;
}

static SkBox build_node(SkWalls *walls, const SkKeyed *keys, size_t count) {
  SkWallNode *node = &walls->tree.items[walls->tree.count++];
  if (count == 1) {
    node->wall = (uint32_t)keys[0].number;
    node->box = walls->pieces.items[node->wall].box;
  } else {
    size_t split = split_point(keys, count);
    SkBox first = build_node(walls, keys, split);
    node->box = sk_box_union(first, build_node(walls, keys + split, count - split));
    node->wall = SK_NONE;
  }
  node->after = (uint32_t)walls->tree.count;
  return node->box;
}

typedef struct Squares {
  uint32_t left, top, right, bottom;
} Squares;

static uint32_t square_of(const SkWallSquares *squares, double from_origin, uint32_t count) {
  return (uint32_t)sk_clamp(from_origin * squares->per_pixel, 0, count - 1);
}

static Squares squares_under(const SkWallSquares *squares, SkBounds bounds) {
  return (Squares){square_of(squares, bounds.min_x - squares->origin.x, squares->columns),
                   square_of(squares, bounds.min_y - squares->origin.y, squares->rows),
                   square_of(squares, bounds.max_x - squares->origin.x, squares->columns),
                   square_of(squares, bounds.max_y - squares->origin.y, squares->rows)};
}

/* Counts each square's pieces into `starts`, or lists them backward from its ends there. False if there are too many.
 */
static bool tally_squares(SkWalls *walls, bool listing) {
  SkWallSquares *squares = &walls->squares;
  size_t total = 0;
  SK_EACH (const SkWall, wall, walls->pieces) {
    if (!wall->serial) continue;
    SkWallListing entry = {sk_bounds_of(wall->box), (uint32_t)(wall - walls->pieces.items)};
    Squares under = squares_under(squares, entry.bounds);
    total += (size_t)(under.right - under.left + 1) * (under.bottom - under.top + 1);
    if (total > walls->count * MOST_SQUARES_EACH) return false;
    for (size_t row = under.top; row <= under.bottom; row++) {
      for (size_t at = row * squares->columns + under.left; at <= row * squares->columns + under.right; at++) {
        if (listing) squares->listings.items[--squares->starts.items[at]] = entry;
        squares->starts.items[at] += !listing;
      }
    }
  }
  return true;
}

/* About as many squares as pieces. */
static bool build_squares(SkWalls *walls, SkBox all) {
  SkWallSquares *squares = &walls->squares;
  SkVec size = sk_sub(all.max, all.min);
  double count = (double)walls->count;
  squares->origin = all.min;
  squares->per_pixel = 1 / sk_max(sk_max(sqrt(size.x * size.y / count), (size.x + size.y) / count), 1);
  squares->columns = (uint32_t)(size.x * squares->per_pixel) + 1;
  squares->rows = (uint32_t)(size.y * squares->per_pixel) + 1;
  size_t last = (size_t)squares->columns * squares->rows;
  if (!SK_RESERVE(walls->memory, squares->starts, last + 1)) return false;
  memset(squares->starts.items, 0, (last + 1) * sizeof(uint32_t));
  if (!tally_squares(walls, false)) return false;
  for (size_t at = 1; at <= last; at++) squares->starts.items[at] += squares->starts.items[at - 1];
  return SK_RESERVE(walls->memory, squares->listings, squares->starts.items[last]) && tally_squares(walls, true);
}

static void rebuild(SkWalls *walls) {
  SkKeyedList keys = {0};
  if (!SK_RESERVE(walls->memory, walls->tree, walls->count * 2) ||
      !SK_RESERVE(walls->memory, walls->unused, walls->unused.count + walls->removed.count) ||
      !SK_RESERVE(walls->memory, keys, walls->count * 2 + 1)) {
    return;
  }
  SkBox all = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  SK_EACH (SkWall, wall, walls->pieces) {
    if (wall->serial) all = sk_box_union(all, wall->box);
  }
  double scale = 65535 / sk_max(sk_max(all.max.x - all.min.x, all.max.y - all.min.y), 1);
  SK_EACH (SkWall, wall, walls->pieces) {
    if (!wall->serial) continue;
    SkVec centre = sk_scale(sk_sub(sk_lerp(wall->box.min, wall->box.max, 0.5), all.min), scale);
    uint64_t key = spread_bits((uint64_t)centre.x) | spread_bits((uint64_t)centre.y) << 1;
    SK_PUSH(walls->memory, keys, (SkKeyed){key, {.number = (uint64_t)(wall - walls->pieces.items)}});
  }
  sk_sort_keyed(walls->memory, &keys);
  walls->tree.count = 0;
  if (keys.count) build_node(walls, keys.items, keys.count);
  SK_RELEASE(walls->memory, keys);
  if (walls->count < FEW_FOR_SQUARES || !build_squares(walls, all)) walls->squares.columns = 0;
  SK_EACH (uint32_t, index, walls->removed) walls->unused.items[walls->unused.count++] = *index;
  walls->recent.count = walls->removed.count = walls->wasted = 0;
}

uint32_t sk_walls_add(SkWalls *walls, const SkWall *wall) {
  if (walls->removed.count > walls->count + BUILD_COST) rebuild(walls);
  if (!SK_RESERVE(walls->memory, walls->recent, walls->recent.count + 1)) return SK_NONE;
  if (!walls->unused.count && !SK_RESERVE(walls->memory, walls->pieces, walls->pieces.count + 1)) return SK_NONE;
  SkKeyed *first = wall->group ? sk_map_put(walls->memory, &walls->first_of_group, wall->group) : NULL;
  if (wall->group && !first) return SK_NONE;
  uint32_t index = walls->unused.count ? walls->unused.items[--walls->unused.count] : (uint32_t)walls->pieces.count++;
  SkWall *piece = &walls->pieces.items[index];
  *piece = *wall;
  sk_wall_measure(piece);
  piece->serial = walls->last_serial = walls->last_serial % INT32_MAX + 1;
  piece->next = first ? (uint32_t)first->number - 1 : SK_NONE;
  piece->newer = SK_NONE;
  if (piece->next != SK_NONE) sk_walls_older(walls, piece)->newer = index;
  if (first) first->number = (uint64_t)index + 1;
  walls->recent.items[walls->recent.count++] = index;
  walls->count++;
  note_change(walls, piece, true);
  return index;
}

void sk_walls_remove(SkWalls *walls, uint32_t index) {
  SK_ASSERT(walls->pieces.items[index].serial);
  note_change(walls, &walls->pieces.items[index], false);
  walls->pieces.items[index].serial = 0;
  SK_PUSH(walls->memory, walls->removed, index);
  walls->count--;
}

SkWall *sk_walls_newest(const SkWalls *walls, uint32_t group) {
  const SkKeyed *first = group ? sk_map_find(&walls->first_of_group, group) : NULL;
  return first ? &walls->pieces.items[first->number - 1] : NULL;
}

void sk_walls_remove_piece(SkWalls *walls, uint32_t index, SkBox hole) {
  const SkWall *piece = &walls->pieces.items[index];
  if (piece->next != SK_NONE) sk_walls_older(walls, piece)->newer = piece->newer;
  if (piece->newer != SK_NONE) {
    walls->pieces.items[piece->newer].next = piece->next;
  } else if (piece->next == SK_NONE) {
    sk_map_remove(&walls->first_of_group, piece->group);
  } else {
    sk_map_find(&walls->first_of_group, piece->group)->number = (uint64_t)piece->next + 1;
  }
  sk_walls_remove(walls, index);
  if (!walls->changes.count) return;
  walls->changes.items[walls->changes.count - 1].carved = true;
  walls->changes.items[walls->changes.count - 1].hole = hole;
}

bool sk_walls_remove_group(SkWalls *walls, uint32_t group) {
  const SkKeyed *first = sk_map_find(&walls->first_of_group, group);
  if (!first) return false;
  for (uint32_t index = (uint32_t)first->number - 1; index != SK_NONE; index = walls->pieces.items[index].next) {
    sk_walls_remove(walls, index);
  }
  sk_map_remove(&walls->first_of_group, group);
  return true;
}

typedef struct Path {
  SkBox box, swept;
  SkVec per_travel;
  double wanted;
} Path;

static inline bool path_meets(const Path *path, SkBox box) {
  if (!sk_box_overlaps(path->swept, box)) return false;
  double enter = 0, leave = path->wanted;
  if (path->per_travel.x != 0) {
    double a = (box.min.x - path->box.max.x) * path->per_travel.x,
           b = (box.max.x - path->box.min.x) * path->per_travel.x;
    enter = sk_max(enter, sk_min(a, b));
    leave = sk_min(leave, sk_max(a, b));
  }
  if (path->per_travel.y != 0) {
    double a = (box.min.y - path->box.max.y) * path->per_travel.y,
           b = (box.max.y - path->box.min.y) * path->per_travel.y;
    enter = sk_max(enter, sk_min(a, b));
    leave = sk_min(leave, sk_max(a, b));
  }
  return enter <= leave;
}

static double inverse_or_zero(double value) { return fabs(value) > 1e-9 ? 1 / value : 0; }

/* False, having visited nothing, if the tree would be quicker. */
static bool visit_squares(const SkWalls *walls, Path *path, double (*visit)(void *, const SkWall *), void *user) {
  const SkWallSquares *squares = &walls->squares;
  if (!squares->columns) return false;
  SkBounds bounds = sk_bounds_of(path->swept);
  Squares asked = squares_under(squares, bounds);
  if ((size_t)(asked.right - asked.left + 1) * (asked.bottom - asked.top + 1) > MOST_SQUARES_ASKED) return false;
  for (size_t row = asked.top; row <= asked.bottom; row++) {
    const uint32_t *starts = squares->starts.items + row * squares->columns;
    if (starts[asked.right + 1] - starts[asked.left] > MOST_LISTINGS_ASKED) return false;
  }
  for (size_t row = asked.top; row <= asked.bottom; row++) {
    const uint32_t *starts = squares->starts.items + row * squares->columns;
    for (uint32_t column = asked.left; column <= asked.right; column++) {
      for (uint32_t at = starts[column]; at < starts[column + 1] && path->wanted >= 0; at++) {
        const SkWallListing *entry = &squares->listings.items[at];
        if (!sk_bounds_overlap(&entry->bounds, &bounds)) continue;
        /* A piece is visited from the first of the asked squares that it is in. */
        Squares under = squares_under(squares, entry->bounds);
        if ((column > asked.left && column > under.left) || (row > asked.top && row > under.top)) continue;
        const SkWall *wall = &walls->pieces.items[entry->wall];
        if (wall->serial && path_meets(path, wall->box)) path->wanted = visit(user, wall);
      }
    }
  }
  return true;
}

void sk_walls_visit(SkWalls *walls, SkBox box, SkVec travel, double (*visit)(void *user, const SkWall *wall),
                    void *user) {
  if (!walls->count) return;
  if (walls->recent.count > FEW_RECENT && (walls->wasted += walls->recent.count) > walls->count * BUILD_COST)
    rebuild(walls);
  box = sk_box_grow(box, 1e-6);
  Path path = {box,
               sk_box_union(box, (SkBox){sk_add(box.min, travel), sk_add(box.max, travel)}),
               {inverse_or_zero(travel.x), inverse_or_zero(travel.y)},
               1};
  size_t first_node = visit_squares(walls, &path, visit, user) ? walls->tree.count : 0;
  for (size_t at = first_node; at < walls->tree.count && path.wanted >= 0;) {
    const SkWallNode *node = &walls->tree.items[at];
    bool met = path_meets(&path, node->box);
    if (met && node->wall != SK_NONE && walls->pieces.items[node->wall].serial) {
      path.wanted = visit(user, &walls->pieces.items[node->wall]);
    }
    at = met ? at + 1 : node->after;
  }
  for (size_t i = 0; i < walls->recent.count && path.wanted >= 0; i++) {
    const SkWall *wall = &walls->pieces.items[walls->recent.items[i]];
    if (wall->serial && path_meets(&path, wall->box)) path.wanted = visit(user, wall);
  }
}

void sk_walls_free(SkWalls *walls) {
  SK_RELEASE(walls->memory, walls->pieces);
  SK_RELEASE(walls->memory, walls->tree);
  SK_RELEASE(walls->memory, walls->squares.starts);
  SK_RELEASE(walls->memory, walls->squares.listings);
  SK_RELEASE(walls->memory, walls->recent);
  SK_RELEASE(walls->memory, walls->removed);
  SK_RELEASE(walls->memory, walls->unused);
  SK_RELEASE(walls->memory, walls->changes);
  sk_map_free(walls->memory, &walls->first_of_group);
}
