/* Walls in a save, and the renumbering by which a load takes over walls that already stand. */
#include "base/hash.h"
#include "physics/save/save.h"

enum { MOST_PIECES = 1 << 24 };

void sk_walls_code_counters(SkCodec *codec, SkWalls *walls) {
  walls->last_group = sk_code_u32(codec, walls->last_group, INT32_MAX, "a wall's id");
  walls->last_serial = sk_code_u32(codec, walls->last_serial, INT32_MAX, "a wall's order");
}

uint32_t sk_walls_code_group(SkCodec *codec, const SkWalls *walls, uint32_t group) {
  return sk_code_u32(codec, group, walls->last_group, "a wall's id");
}

static void code_piece(SkCodec *codec, SkPhysics *physics, SkWall piece) {
  piece.group = sk_walls_code_group(codec, &physics->walls, piece.group);
  piece.serial = sk_code_u32(codec, piece.serial, INT32_MAX, "a wall's order");
  sk_code_require(codec, piece.group && piece.serial, "a wall's id");
  piece.blocks = sk_code_name(codec, piece.blocks, SK_NAME_OPTIONAL, "a wall's tag");
  piece.hides = sk_code_flag(codec, piece.hides);
  if (codec->format != 1) piece.mapped = sk_code_flag(codec, piece.mapped);
  if (codec->format != 1) piece.one_way = sk_code_flag(codec, piece.one_way);
  piece.position = sk_code_vec(codec, piece.position, SK_SAVED_COORDINATE, "a wall's position");
  sk_shape_code(codec, &piece.shape, SK_MAX_SIZE);
  if (!codec->reading) return;
  uint32_t last_serial = physics->walls.last_serial;
  physics->walls.last_serial = piece.serial - 1;
  sk_wall_add_shape(physics, (SkWallStyle){piece.group, piece.blocks, piece.hides, piece.mapped, piece.one_way},
                    piece.position, &piece.shape);
  physics->walls.last_serial = last_serial;
}

void sk_walls_code(SkCodec *codec, SkPhysics *physics, const SkMap *known, SkKeyedList *scratch) {
  scratch->count = 0;
  if (!codec->reading) {
    SK_EACH (SkWall, piece, physics->walls.pieces) {
      if (piece->serial && piece->group && !sk_map_find(known, piece->group))
        SK_PUSH(physics->memory, *scratch, (SkKeyed){piece->serial, {.pointer = piece}});
    }
    sk_sort_keyed(physics->memory, scratch);
  }
  size_t count = sk_code_count(codec, scratch->count, MOST_PIECES, "the count of walls");
  for (size_t i = 0; i < count; i++)
    code_piece(codec, physics, codec->reading ? (SkWall){0} : *(const SkWall *)scratch->items[i].pointer);
}

SkFilter sk_filter_code(SkCodec *codec, SkPhysics *physics, SkFilter filter) {
  filter.tags = sk_tags_code_shared(codec, physics, filter.tags);
  filter.collides = sk_tags_code_shared(codec, physics, filter.collides);
  filter.ignores = sk_tags_code_shared(codec, physics, filter.ignores);
  return filter;
}

static void code_change(SkCodec *codec, SkPhysics *physics, SkWallChange change) {
  SkWall *wall = &change.wall;
  change.added = sk_code_flag(codec, change.added);
  change.undone = sk_code_flag(codec, change.undone);
  change.carved = sk_code_flag(codec, change.carved);
  if (change.carved) {
    change.hole.min = sk_code_vec(codec, change.hole.min, SK_SAVED_COORDINATE, "a hole in a wall");
    change.hole.max = sk_code_vec(codec, change.hole.max, SK_SAVED_COORDINATE, "a hole in a wall");
    sk_code_require(codec, change.hole.min.x <= change.hole.max.x && change.hole.min.y <= change.hole.max.y,
                    "a hole in a wall");
  }
  wall->serial = sk_code_u32(codec, wall->serial, INT32_MAX, "a wall's order");
  wall->blocks = sk_code_name(codec, wall->blocks, SK_NAME_OPTIONAL, "a wall's tag");
  wall->filter = sk_filter_code(codec, physics, wall->filter);
  wall->position = sk_code_vec(codec, wall->position, SK_SAVED_COORDINATE, "a wall's position");
  sk_shape_code(codec, &wall->shape, SK_MAX_SIZE);
  if (!codec->reading) return;
  sk_wall_measure(wall);
  if (!SK_PUSH(physics->memory, physics->walls.changes, change)) sk_code_out_of_memory(codec);
}

void sk_walls_code_changes(SkCodec *codec, SkPhysics *physics) {
  SkWalls *walls = &physics->walls;
  size_t count = sk_code_count(codec, walls->changes.count, SIZE_MAX, "the count of changes to walls");
  sk_code_require(codec, count <= walls->revision, "the count of changes to walls");
  for (size_t i = 0; i < count && !sk_codec_hashes(codec); i++)
    code_change(codec, physics, codec->reading ? (SkWallChange){0} : walls->changes.items[i]);
}

static uint64_t hash_point(uint64_t hash, SkVec point) {
  return sk_hash_double(sk_hash_double(hash, point.x), point.y);
}

static uint64_t hash_piece(uint64_t hash, const SkPhysics *physics, const SkWall *piece) {
  hash = sk_hash_u64(hash_point(hash, piece->position),
                     sk_name_hash(physics->names, piece->blocks) + piece->hides + (piece->one_way ? 2 : 0));
  hash = hash_point(hash, piece->shape.half);
  for (int i = 0; i < piece->shape.count; i++) hash = hash_point(hash, piece->shape.corners[i]);
  return hash;
}

uint64_t sk_walls_digest(SkPhysics *physics) {
  SkWalls *walls = &physics->walls;
  if (walls->digest && walls->digest_revision == walls->revision) return walls->digest;
  uint64_t sum = 0; /* since where a piece is kept depends on the queries that have been made */
  SK_EACH (const SkWall, piece, walls->pieces) {
    if (piece->serial) sum += sk_mix(hash_piece(sk_hash_u64(sk_mix(piece->serial), piece->group), physics, piece));
  }
  walls->digest_revision = walls->revision;
  return walls->digest = sum | 1;
}

void sk_walls_index(const SkWalls *walls, SkMap *by_serial) {
  sk_map_clear(by_serial);
  SK_EACH (SkWall, piece, walls->pieces) {
    SkKeyed *entry = piece->serial ? sk_map_put(walls->memory, by_serial, piece->serial) : NULL;
    if (entry) entry->pointer = piece;
  }
}

uint64_t sk_walls_hash_group(const SkPhysics *physics, uint32_t group) {
  uint64_t hash = 0;
  for (const SkWall *piece = sk_walls_newest(&physics->walls, group); piece;
       piece = sk_walls_older(&physics->walls, piece)) {
    hash = hash_piece(hash, physics, piece);
  }
  return hash | 1;
}

void sk_walls_hash_groups(const SkPhysics *physics, SkKeyedList *hashes) {
  SK_EACH_ENTRY (entry, physics->walls.first_of_group)
    SK_PUSH(physics->memory, *hashes, (SkKeyed){entry->key, {sk_walls_hash_group(physics, (uint32_t)entry->key)}});
}

uint32_t sk_walls_first_serial(const SkWalls *walls, uint32_t group) {
  uint32_t serial = 1;
  for (const SkWall *piece = sk_walls_newest(walls, group); piece; piece = sk_walls_older(walls, piece))
    serial = piece->serial;
  return serial;
}

bool sk_walls_are_in_one_run(const SkWalls *walls, uint32_t group) {
  for (const SkWall *piece = sk_walls_newest(walls, group), *older; piece; piece = older) {
    older = sk_walls_older(walls, piece);
    if (older && older->serial % INT32_MAX + 1 != piece->serial) return false;
  }
  return true;
}

void sk_walls_renumber(SkWalls *walls, uint32_t group, uint32_t number, uint32_t first_serial, SkMap *renumbered) {
  SkWall *newest = sk_walls_newest(walls, group);
  SkKeyed *entry = newest ? sk_map_put(walls->memory, renumbered, number) : NULL;
  if (!entry) return;
  entry->number = (uint64_t)(newest - walls->pieces.items) + 1;
  uint64_t last = first_serial ? first_serial - 1 : walls->last_serial;
  for (const SkWall *piece = newest; piece; piece = sk_walls_older(walls, piece)) last++;
  if (!first_serial) walls->last_serial = (uint32_t)(last % INT32_MAX);
  for (SkWall *piece = newest; piece; piece = sk_walls_older(walls, piece)) {
    piece->group = number;
    piece->serial = (uint32_t)(--last % INT32_MAX) + 1;
  }
}

void sk_walls_end_renumbering(SkWalls *walls, SkMap *renumbered) {
  SkMap old = walls->first_of_group;
  walls->first_of_group = *renumbered;
  *renumbered = old;
  walls->revision++;
}
