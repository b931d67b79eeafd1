/* Finding the terraces of each piece of wall, as they are asked for. */
#include "nav/platforms/chart.h"

#include "base/hash.h"

enum { SPEED_BITS = 6, MOST_ENTRIES = 1 << 18 };

void sk_chart_free(SkChart *chart) {
  SkMemory *memory = chart->physics->memory;
  sk_map_free(memory, &chart->entries_by_key);
  sk_map_free(memory, &chart->paid_by_key);
  SK_RELEASE(memory, chart->paid);
  SK_RELEASE(memory, chart->entries);
  SK_RELEASE(memory, chart->terraces);
  SK_RELEASE(memory, chart->leaps);
  SK_RELEASE(memory, chart->pieces);
  SK_RELEASE(memory, chart->cuts);
  SK_RELEASE(memory, chart->found);
  SK_RELEASE(memory, chart->offers);
  SK_RELEASE(memory, chart->heap);
  *chart = (SkChart){.physics = chart->physics};
}

size_t sk_chart_bytes(const SkChart *chart) {
  return (chart->entries_by_key.capacity + chart->paid_by_key.capacity) * sizeof(SkKeyed) +
         chart->paid.capacity * sizeof(uint64_t) + chart->entries.capacity * sizeof(SkChartEntry) +
         chart->terraces.capacity * sizeof(SkTerrace) + chart->leaps.capacity * sizeof(SkLeap) +
         chart->offers.capacity * sizeof(SkOffer) + chart->heap.capacity * sizeof(uint32_t);
}

void sk_chart_begin_tick(SkChart *chart, bool keep) {
  uint64_t revision = chart->physics->walls.revision;
  if (chart->revision != revision || (!keep && chart->paid.count > MOST_ENTRIES)) sk_chart_free(chart);
  chart->revision = revision;
  chart->work = 0;
}

static uint64_t hash_tags(uint64_t hash, const SkNames *names, const SkTags *tags) {
  hash = sk_hash_u64(hash, tags ? tags->count + 1 : 0);
  for (uint32_t i = 0; tags && i < tags->count; i++) hash = sk_hash_u64(hash, sk_name_hash(names, tags->names[i]));
  return hash;
}

SkQuest sk_quest_of(const SkTerrain *terrain, double speed) {
  const SkRig *rig = terrain->rig;
  int exponent;
  double fraction = frexp(speed + 1e-9, &exponent);
  SkQuest quest = {.speed = ldexp(floor(ldexp(fraction, SPEED_BITS)), exponent - SPEED_BITS)};
  const double numbers[] = {terrain->gravity * terrain->down,
                            rig->gait.jump,
                            rig->gait.steepest,
                            terrain->step,
                            rig->shape.radius,
                            rig->treads_walls};
  for (size_t i = 0; i < SK_COUNT_OF(numbers); i++) quest.kind = sk_hash_double(quest.kind, numbers[i]);
  for (int i = 0; i < rig->shape.count; i++)
    quest.kind = sk_hash_double(sk_hash_double(quest.kind, rig->shape.corners[i].x), rig->shape.corners[i].y);
  const SkTags *sets[] = {terrain->tags, rig->collides, rig->ignores};
  for (size_t i = 0; i < SK_COUNT_OF(sets); i++) quest.kind = hash_tags(quest.kind, terrain->physics->names, sets[i]);
  return quest;
}

/* ---- Entries ---- */

/* False if it was paid for already. */
static bool note_paid(SkChart *chart, uint64_t key) {
  SkMemory *memory = chart->physics->memory;
  if (sk_map_find(&chart->paid_by_key, key) || !sk_map_put(memory, &chart->paid_by_key, key)) return false;
  chart->paid_digest = sk_hash_u64(chart->paid_digest, key);
  return SK_PUSH(memory, chart->paid, key);
}

const SkChartEntry *sk_chart_recall(SkChart *chart, uint64_t key) {
  const SkKeyed *known = sk_map_find(&chart->entries_by_key, sk_mix(key) | 1);
  return known ? &chart->entries.items[known->number] : NULL;
}

const SkChartEntry *sk_chart_keep(SkChart *chart, uint64_t key, SkChartEntry entry, size_t work) {
  static const SkChartEntry nothing = {0};
  SkMemory *memory = chart->physics->memory;
  key = sk_mix(key) | 1;
  if (!SK_RESERVE(memory, chart->entries, chart->entries.count + 1) || !chart->entries.items) return &nothing;
  SkKeyed *slot = sk_map_put(memory, &chart->entries_by_key, key);
  if (!slot) return &nothing;
  slot->number = chart->entries.count++;
  chart->entries.items[slot->number] = entry;
  if (note_paid(chart, key)) chart->work += work;
  return &chart->entries.items[chart->entries.count - 1];
}

void sk_chart_code(SkCodec *codec, SkChart *chart) {
  if (sk_codec_hashes(codec)) {
    sk_code_bits(codec, chart->paid_digest);
    return;
  }
  size_t count = sk_code_count(codec, chart->paid.count, SIZE_MAX, "the count of charted places");
  if (codec->reading) chart->revision = chart->physics->walls.revision;
  for (size_t i = 0; i < count; i++) {
    uint64_t key = sk_code_bits(codec, codec->reading ? 0 : chart->paid.items[i]);
    if (!codec->reading) continue;
    bool is_new = key & 1 && note_paid(chart, key);
    sk_code_check_memory(codec);
    sk_code_require(codec, is_new, "a charted place");
  }
}

/* ---- One piece's terraces ---- */

typedef struct FaceCutter {
  SkChart *chart;
  const SkTerrain *terrain;
  SkVec from, travel;
} FaceCutter;

static void add_cut(const FaceCutter *cutter, double first, double last) {
  SK_PUSH(cutter->chart->physics->memory, cutter->chart->cuts,
          (SkKeyed){sk_key_of_distance(first), {sk_key_of_distance(last)}});
}

static double distance_of_key(uint64_t key) {
  double distance;
  memcpy(&distance, &key, sizeof distance);
  return distance;
}

/* A one-way block only parts a face where it comes down on to it, since a walker there goes up. */
static void cut_face(void *user, const SkTerrainBlock *block) {
  const FaceCutter *cutter = user;
  double fractions[2];
  int planes[2];
  if (!sk_block_clip(block, cutter->from, cutter->travel, fractions, planes)) return;
  if (!block->one_way) add_cut(cutter, fractions[0], fractions[1]);
  for (int i = 0; i < 2 && block->one_way; i++) {
    if (planes[i] >= 0 && sk_terrain_bears(cutter->terrain, block->normals[planes[i]]))
      add_cut(cutter, fractions[i], fractions[i]);
  }
}

static void add_terrace(SkChart *chart, SkTerrain *terrain, const SkTread *face, double left, double right,
                        bool one_way) {
  if (left > right) return;
  SkTerrace terrace = {{{left, right}, sk_tread_at(face, left).y, face->slope}, .one_way = one_way};
  for (int side = 0; side < 2; side++) {
    SkFoothold hold = {.at = sk_tread_at(face, terrace.tread.ends[side])};
    SkHalt halt = sk_terrain_cross(terrain, &hold, side ? 1 : -1);
    terrace.ends[side] = (SkTerraceEnd){halt, hold.at};
  }
  SK_PUSH(chart->physics->memory, chart->terraces, terrace);
}

static void add_face(SkChart *chart, SkTerrain *terrain, const SkTerrainBlock *block, int plane) {
  SkVec normal = block->normals[plane];
  SkTread face = {.slope = -normal.x / normal.y};
  sk_block_face(block, plane, face.ends);
  double length = face.ends[1] - face.ends[0], left = face.ends[0];
  if (length <= 0) return;
  face.y = (block->offsets[plane] - normal.x * left) / normal.y;
  FaceCutter cutter = {chart, terrain, {left, face.y}, {length, length * face.slope}};
  chart->cuts.count = 0;
  sk_terrain_visit(terrain, (SkBox){cutter.from, cutter.from}, cutter.travel, cut_face, &cutter);
  sk_sort_keyed(chart->physics->memory, &chart->cuts);
  SK_EACH (const SkKeyed, cut, chart->cuts) {
    add_terrace(chart, terrain, &face, left, face.ends[0] + distance_of_key(cut->key) * length - SK_SKIN,
                block->one_way);
    left = sk_max(left, face.ends[0] + distance_of_key(cut->number) * length + SK_SKIN);
  }
  add_terrace(chart, terrain, &face, left, face.ends[1], block->one_way);
}

static const SkChartEntry *terraces_of(SkChart *chart, const SkTerrain *given, uint64_t kind, uint32_t piece) {
  const SkWall *wall = &chart->physics->walls.pieces.items[piece];
  uint64_t key = sk_hash_u64(kind, wall->serial);
  const SkChartEntry *known = sk_chart_recall(chart, key);
  if (known) return known;
  SkTerrain terrain = *given;
  terrain.work = 0;
  SkTerrainBlock block;
  sk_block_of_wall(&block, &terrain, wall);
  size_t first = chart->terraces.count;
  for (int plane = 0; plane < block.count; plane++) {
    if (sk_terrain_bears(&terrain, block.normals[plane])) add_face(chart, &terrain, &block, plane);
  }
  return sk_chart_keep(chart, key, (SkChartEntry){(uint32_t)first, (uint32_t)(chart->terraces.count - first)},
                       terrain.work);
}

/* ---- Terraces near a place ---- */

static void list_piece(void *user, const SkTerrainBlock *block) {
  SkChart *chart = user;
  SK_PUSH(chart->physics->memory, chart->pieces, (SkKeyed){block->order, {block->wall}});
}

void sk_chart_survey(SkChart *chart, SkTerrain *terrain, uint64_t kind, SkBox box) {
  SK_ASSERT(terrain->body_count == 0);
  SkMemory *memory = chart->physics->memory;
  chart->pieces.count = chart->found.count = 0;
  sk_terrain_visit(terrain, box, sk_vec(0, 0), list_piece, chart);
  sk_sort_keyed(memory, &chart->pieces);
  sk_chart_charge(chart, 1 + chart->pieces.count);
  SK_EACH (const SkKeyed, piece, chart->pieces) {
    const SkChartEntry *entry = terraces_of(chart, terrain, kind, (uint32_t)piece->number);
    for (uint32_t i = 0; i < entry->count; i++) SK_PUSH(memory, chart->found, entry->first + i);
  }
}

uint32_t sk_chart_locate(SkChart *chart, SkTerrain *terrain, uint64_t kind, SkVec point) {
  sk_chart_survey(chart, terrain, kind, sk_box_around(point, 2 * SK_SOLE));
  uint32_t best = SK_NONE;
  double least = INFINITY;
  SK_EACH (const uint32_t, index, chart->found) {
    const SkTread *tread = &chart->terraces.items[*index].tread;
    SkVec nearest = sk_tread_at(tread, point.x);
    double miss = fabs(nearest.x - point.x) + sk_max(0, fabs(nearest.y - point.y) - SK_SKIN);
    if (miss >= least || !sk_tread_holds(tread, point)) continue;
    least = miss;
    best = *index;
  }
  return best;
}

bool sk_chart_resolve(SkChart *chart, SkTerrain *terrain, uint64_t kind, SkVec slack, SkVec *point, SkTread *tread) {
  sk_chart_survey(chart, terrain, kind, (SkBox){sk_sub(*point, slack), sk_add(*point, slack)});
  uint32_t best = SK_NONE;
  double least = INFINITY;
  SK_EACH (const uint32_t, index, chart->found) {
    SkVec miss = sk_sub(sk_tread_at(&chart->terraces.items[*index].tread, point->x), *point);
    if (fabs(miss.x) > slack.x || fabs(miss.y) > slack.y || sk_length(miss) >= least) continue;
    least = sk_length(miss);
    best = *index;
  }
  if (best == SK_NONE) {
    SkLeap fall = {.from = *point};
    size_t before = terrain->work;
    bool lands = sk_terrain_way_out(terrain, &fall.from) && sk_distance(fall.from, *point) <= slack.x &&
                 sk_leap_try(terrain, &fall, INFINITY, NULL, NULL);
    sk_chart_charge(chart, terrain->work - before);
    best = lands ? sk_chart_locate(chart, terrain, kind, fall.to) : SK_NONE;
    if (best == SK_NONE) return false;
  }
  *tread = chart->terraces.items[best].tread;
  *point = sk_tread_at(tread, point->x);
  return true;
}
