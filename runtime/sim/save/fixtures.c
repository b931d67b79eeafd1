/* Walls and markers in a save. Those that play made are written in full. The scene's are only listed, each with a hash
 * of what it is, so that a load can find them in an edited scene: to give them the ids that scripts have kept, and to
 * take away those that play had taken away. */
#include "sim/save/internal.h"

typedef enum Likeness { SAME_ID_AND_HASH, SAME_HASH, SAME_ID } Likeness;

static SkKeyed *put(const SkCodec *codec, SkMap *map, uint64_t key) {
  SkKeyed *entry = sk_map_put(codec->memory, map, key);
  sk_code_check_memory(codec);
  return entry;
}

static SkListed code_listed(SkCodec *codec, SkListed listed, uint32_t last_id) {
  listed.id = sk_code_u32(codec, listed.id, last_id, "a wall's or a marker's id");
  listed.order = sk_code_u32(codec, listed.order, INT32_MAX, "a wall's order");
  listed.hash = sk_code_bits(codec, listed.hash) | 1;
  return listed;
}

static SkListed *counterpart(SkLevelScratch *scratch, SkKeyed built, Likeness likeness) {
  SkListed *list = scratch->listed.items;
  SkKeyed *entry =
      likeness == SAME_HASH ? sk_map_find(&scratch->by_hash, built.number) : sk_map_find(&scratch->by_id, built.key);
  while (likeness == SAME_HASH && entry && entry->number && list[entry->number - 1].matched)
    entry->number = list[entry->number - 1].next_alike;
  SkListed *listed = entry && entry->number ? &list[entry->number - 1] : NULL;
  return listed && !listed->matched && (likeness == SAME_ID || listed->hash == built.number) ? listed : NULL;
}

static void read_list(SkCodec *codec, SkLevelScratch *scratch, uint32_t last_id) {
  size_t count = sk_code_count(codec, 0, SK_MAX_WALLS * (size_t)2, "the count of walls or markers");
  if (!SK_RESERVE(codec->memory, scratch->listed, count)) sk_code_check_memory(codec);
  SkListed *list = scratch->listed.items;
  sk_map_clear(&scratch->by_id);
  sk_map_clear(&scratch->by_hash);
  for (size_t i = 0; i < count; i++) {
    list[i] = code_listed(codec, (SkListed){0}, last_id);
    sk_code_require(codec, list[i].id > (i ? list[i - 1].id : 0), "a wall's or a marker's id");
  }
  for (size_t place = count; place > 0; place--) {
    put(codec, &scratch->by_id, list[place - 1].id)->number = place;
    SkKeyed *alike = put(codec, &scratch->by_hash, list[place - 1].hash);
    list[place - 1].next_alike = (size_t)alike->number;
    alike->number = place;
  }
}

/* Reads the list, and gives the fate of each of `built`: an id of 0 marks one that is new. */
static SkListed *match(SkCodec *codec, SkSim *sim, const SkKeyedList *built, uint32_t last_id) {
  SkLevelScratch *scratch = &sim->baseline.scratch;
  read_list(codec, scratch, last_id);
  if (!SK_RESERVE(codec->memory, scratch->fates, built->count)) sk_code_check_memory(codec);
  SkListed *fates = scratch->fates.items;
  for (size_t i = 0; i < built->count; i++) fates[i] = (SkListed){0};
  for (int likeness = SAME_ID_AND_HASH; likeness <= SAME_ID; likeness++) {
    for (size_t i = 0; i < built->count; i++) {
      SkListed *listed = fates[i].id ? NULL : counterpart(scratch, built->items[i], (Likeness)likeness);
      if (!listed) continue;
      listed->matched = true;
      fates[i] = *listed;
    }
  }
  return fates;
}

/* ---- Walls ---- */

/* Leaves in `by_id` those that stand as the scene built them. */
static void list_scene_walls(SkCodec *codec, SkSim *sim) {
  sk_map_clear(&sim->baseline.scratch.by_id);
  sk_code_count(codec, sim->baseline.walls.count, SIZE_MAX, "the count of walls");
  SK_EACH (const SkKeyed, built, sim->baseline.walls) {
    uint32_t id = (uint32_t)built->key;
    bool intact =
        sk_walls_hash_group(&sim->physics, id) == built->number && sk_walls_are_in_one_run(&sim->physics.walls, id);
    if (intact) put(codec, &sim->baseline.scratch.by_id, id);
    code_listed(
        codec,
        (SkListed){
            .id = id, .order = intact ? sk_walls_first_serial(&sim->physics.walls, id) : 0, .hash = built->number},
        UINT32_MAX);
  }
}

static void adopt_scene_walls(SkCodec *codec, SkSim *sim) {
  SkWalls *walls = &sim->physics.walls;
  SkKeyedList *built = &sim->baseline.walls;
  SkListed *fates = match(codec, sim, built, walls->last_group);
  uint32_t grid_walls = sim->cells.walls;
  SkMap *renumbered = &sim->baseline.scratch.by_hash;
  sk_map_clear(renumbered);
  for (size_t i = 0; i < built->count; i++) {
    uint32_t group = (uint32_t)built->items[i].key;
    SkListed *fate = &fates[i];
    if (!fate->id) *fate = (SkListed){.id = sk_wall_group(&sim->physics), .order = 1};
    if (!fate->order) sk_walls_remove_group(walls, group);
    bool edited = fate->hash != built->items[i].number;
    sk_walls_renumber(walls, group, fate->id, edited ? 0 : fate->order, renumbered);
    if (group == grid_walls) sim->cells.walls = fate->id;
    built->items[i].key = fate->id;
  }
  sk_code_check_memory(codec);
  sk_walls_end_renumbering(walls, renumbered);
  sim->baseline.cells.walls = sim->cells.walls;
  sk_sort_keyed(sim->memory, built);
}

void sk_level_code_walls(SkCodec *codec, SkSim *sim) {
  sk_walls_code_counters(codec, &sim->physics.walls);
  (codec->reading ? adopt_scene_walls : list_scene_walls)(codec, sim);
  sk_walls_code(codec, &sim->physics, &sim->baseline.scratch.by_id, &sim->baseline.scratch.pieces);
}

/* ---- Markers ---- */

/* Leaves in `by_id` those that the scene made. */
static void list_scene_markers(SkCodec *codec, SkSim *sim) {
  sk_map_clear(&sim->baseline.scratch.by_id);
  SK_EACH (const SkKeyed, built, sim->baseline.markers) put(codec, &sim->baseline.scratch.by_id, built->key);
  SK_EACH_MARKER (marker, sim->markers) {
    SkKeyed *standing = sk_map_find(&sim->baseline.scratch.by_id, marker->serial);
    if (standing) standing->number = 1;
  }
  sk_code_count(codec, sim->baseline.markers.count, SIZE_MAX, "the count of markers");
  SK_EACH (const SkKeyed, built, sim->baseline.markers) {
    uint32_t stands = (uint32_t)put(codec, &sim->baseline.scratch.by_id, built->key)->number;
    code_listed(codec, (SkListed){.id = (uint32_t)built->key, .order = stands, .hash = built->number}, UINT32_MAX);
  }
}

static void adopt_scene_markers(SkCodec *codec, SkSim *sim) {
  SkKeyedList *built = &sim->baseline.markers;
  sim->markers_digest = 0;
  SkListed *fates = match(codec, sim, built, sim->last_marker);
  SkMarker *marker = sim->markers.first;
  for (size_t i = 0; i < built->count; i++, marker = marker->links[SK_ALL_MARKERS].next) {
    if (!fates[i].id) fates[i] = (SkListed){.id = ++sim->last_marker, .order = 1};
    built->items[i].key = marker->serial = fates[i].id;
  }
  sk_markers_reindex(sim);
  for (size_t i = 0; i < built->count; i++) {
    if (!fates[i].order) sk_marker_remove(sim, fates[i].id);
  }
  sk_sort_keyed(sim->memory, built);
}

static bool are_fields(SkMemory *memory, const uint8_t *bytes, size_t size) {
  SkArena arena = {.memory = memory};
  SkReader reader = sk_reader(bytes, size);
  skulk_type type = sk_value_unpack(&reader, &arena).type;
  sk_arena_free(&arena);
  return !reader.bad && !reader.left && (type == SKULK_TABLE || type == SKULK_NIL);
}

static void code_marker(SkCodec *codec, SkSim *sim, SkMarker marker) {
  uint32_t last_marker = sim->last_marker;
  marker.serial = sk_code_u32(codec, marker.serial, last_marker, "a marker's id");
  marker.tag = sk_code_name(codec, marker.tag, 0, "a marker's tag");
  marker.at = sk_code_vec(codec, marker.at, SK_MAX_COORDINATE, "a marker's position");
  const uint8_t *fields = sk_code_bytes(codec, marker.fields, &marker.size);
  if (!codec->reading) return;
  sk_code_require(codec, marker.serial && are_fields(sim->memory, fields, marker.size), "a marker");
  sim->last_marker = marker.serial - 1;
  sk_marker_add(sim, marker.tag, marker.at, fields, marker.size);
  sim->last_marker = last_marker;
}

void sk_level_code_markers(SkCodec *codec, SkSim *sim) {
  sim->last_marker = sk_code_u32(codec, sim->last_marker, INT32_MAX, "a marker's id");
  (codec->reading ? adopt_scene_markers : list_scene_markers)(codec, sim);
  SK_EACH_MARKER (marker, sim->markers) {
    if (!codec->reading && !sk_map_find(&sim->baseline.scratch.by_id, marker->serial) && sk_code_flag(codec, true))
      code_marker(codec, sim, *marker);
  }
  while (sk_code_flag(codec, false)) code_marker(codec, sim, (SkMarker){0});
}
