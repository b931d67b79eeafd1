/* The broad phase in a save. It is history and not a cache: the order of a grid decides whom a body in a heap or a
 * dense flock meets, and two bodies that lack a pair do not touch until one of them looks again. */
#include "physics/internal.h"
#include "physics/save/save.h"

enum { MOST_BUCKETS_EACH = 64 };

static SkBody *code_body(SkCodec *codec, const SkPhysics *physics, uint32_t *slot, const char *what) {
  *slot = sk_code_index(codec, *slot, physics->bodies.count, what);
  return sk_body(physics, *slot);
}

/* ---- Grids ---- */

static void code_levels(SkCodec *codec, SkPhysics *physics, SkGrid *grid) {
  uint32_t in_use = sk_code_index(codec, grid->levels_in_use, grid->buckets.count ? 1U << SK_GRID_LEVELS : 1, "a grid");
  for (uint32_t level = 0; in_use >> level; level++) {
    size_t count = in_use >> level & 1 ? sk_code_count(codec, grid->levels[level].count, SK_MAX_BODIES, "a grid") : 0;
    for (size_t i = 0; i < count; i++) {
      uint32_t slot = codec->reading ? 0 : grid->levels[level].items[i];
      const SkBody *body = code_body(codec, physics, &slot, "a grid");
      if (!codec->reading) continue;
      sk_code_require(codec,
                      body->flags & SK_BODY_LISTED && sk_body_grid(physics, body) == grid && !sk_grid_has(grid, slot),
                      "a grid");
      sk_grid_enlist(grid, slot, body->fat, level);
      sk_code_check_memory(codec);
    }
  }
}

static void code_buckets(SkCodec *codec, SkGrid *grid) {
  if (codec->reading) {
    for (uint32_t linked = 0, last = SK_NONE; linked < grid->count; linked++) {
      uint32_t item = sk_code_u32(codec, 0, UINT32_MAX, "a grid");
      sk_code_require(codec, sk_grid_link_after(grid, item, last), "a grid");
      last = item;
    }
    return;
  }
  SK_EACH (const uint32_t, first, grid->buckets) {
    for (uint32_t item = *first; item != SK_NONE; item = grid->nodes.items[item].next)
      sk_code_u32(codec, item, UINT32_MAX, "a grid");
  }
}

static void code_grid(SkCodec *codec, SkPhysics *physics, SkGrid *grid) {
  size_t slots = physics->bodies.count;
  size_t buckets = (size_t)sk_code_uint(codec, grid->buckets.count, (uint64_t)slots * MOST_BUCKETS_EACH, "a grid");
  sk_code_require(codec, (buckets & (buckets - 1)) == 0, "a grid");
  if (codec->reading && !sk_grid_reset(grid, buckets, slots)) sk_code_out_of_memory(codec);
  code_levels(codec, physics, grid);
  code_buckets(codec, grid);
}

/* ---- Pairs ---- */

static bool is_stale(const SkPhysics *physics, SkKeyed pair) {
  uint32_t other = sk_low(pair.number);
  uint32_t second =
      pair.key & SK_WALL_BIT ? SK_WALL_BIT | physics->walls.pieces.items[other].serial : sk_body(physics, other)->id;
  return sk_join(sk_body(physics, sk_high(pair.number))->id, second) != pair.key;
}

/* The first's slot plus 1; then twice the second's slot, or twice the wall's serial plus 1. A zero ends them. */
static void write_pairs(SkCodec *codec, const SkPhysics *physics) {
  SK_EACH (const SkKeyed, pair, physics->pairs) {
    if (is_stale(physics, *pair)) continue;
    sk_code_u32(codec, sk_high(pair->number) + 1, UINT32_MAX, "a pair");
    sk_code_u32(codec, pair->key & SK_WALL_BIT ? sk_low(pair->key) << 1 | 1 : sk_low(pair->number) << 1, UINT32_MAX,
                "a pair");
  }
  sk_code_flag(codec, false);
}

/* Its key is 0 if an edit of the scene has taken the wall away. */
static SkKeyed pair_with_wall(const SkPhysics *physics, uint32_t slot, const SkWall *wall) {
  const SkBody *body = sk_body(physics, slot);
  if (!wall ||
      !(body->flags & SK_BODY_REFILTER || (body->flags & SK_BODY_WALLED && sk_wall_stops(physics, wall, slot))))
    return (SkKeyed){0};
  return (SkKeyed){sk_join(body->id, SK_WALL_BIT | wall->serial),
                   {sk_join(slot, (uint32_t)(wall - physics->walls.pieces.items))}};
}

static SkKeyed pair_with_body(const SkCodec *codec, const SkPhysics *physics, uint32_t slot, uint32_t other) {
  sk_code_require(codec, other < physics->bodies.count, "a pair");
  const SkBody *a = sk_body(physics, slot), *b = sk_body(physics, other);
  sk_code_require(codec,
                  a->id < b->id && ((a->flags | b->flags) & SK_BODY_REFILTER || a->flags & b->flags & SK_BODY_SOLID),
                  "a pair");
  return (SkKeyed){sk_join(a->id, b->id), {sk_join(slot, other)}};
}

static void read_pairs(SkCodec *codec, SkPhysics *physics, const SkMap *walls_by_serial) {
  uint64_t last = 0;
  for (uint32_t first; (first = sk_code_u32(codec, 0, (uint32_t)physics->bodies.count, "a pair"));) {
    uint32_t slot = first - 1, second = sk_code_u32(codec, 0, UINT32_MAX, "a pair");
    sk_code_require(codec, sk_body(physics, slot)->id && second != 1, "a pair");
    SkKeyed pair = second & 1 ? pair_with_wall(physics, slot, sk_map_pointer(walls_by_serial, second >> 1))
                              : pair_with_body(codec, physics, slot, second >> 1);
    if (!pair.key) continue;
    sk_code_require(codec, pair.key > last, "the order of pairs");
    last = pair.key;
    if (!SK_PUSH(physics->memory, physics->pairs, pair)) sk_code_out_of_memory(codec);
  }
}

/* An entry whose body has gone still holds a place for the next in that slot. */
static void code_unpaired(SkCodec *codec, SkPhysics *physics) {
  if (codec->reading) {
    SK_EACH (const uint32_t, slot, physics->unpaired) sk_body(physics, *slot)->flags &= ~(uint32_t)SK_BODY_UNPAIRED;
    physics->unpaired.count = 0;
  }
  size_t count = sk_code_count(codec, physics->unpaired.count, SIZE_MAX, "the count of unpaired bodies");
  for (size_t i = 0; i < count; i++) {
    uint32_t slot = codec->reading ? 0 : physics->unpaired.items[i];
    SkBody *body = code_body(codec, physics, &slot, "an unpaired body");
    bool unpaired = sk_code_flag(codec, body->flags & SK_BODY_UNPAIRED);
    sk_code_require(codec, body->id || !unpaired, "an unpaired body");
    if (unpaired) body->flags |= SK_BODY_UNPAIRED;
    if (codec->reading && !SK_PUSH(physics->memory, physics->unpaired, slot)) sk_code_out_of_memory(codec);
  }
}

void sk_physics_code_broad_phase(SkCodec *codec, SkPhysics *physics, const SkMap *walls_by_serial) {
  code_grid(codec, physics, &physics->solids);
  code_grid(codec, physics, &physics->ghosts);
  code_unpaired(codec, physics);
  if (!codec->reading) {
    write_pairs(codec, physics);
    return;
  }
  size_t listed = 0;
  SK_EACH (const SkBody, body, physics->bodies) listed += !!(body->flags & SK_BODY_LISTED);
  sk_code_require(codec, listed == physics->solids.count + physics->ghosts.count, "a grid");
  read_pairs(codec, physics, walls_by_serial);
}
