/* Walls and markers in a save. Those that play made are written in full. The scene's are only listed, each with a hash
 * of what it is, so that a load can find them in an edited scene: to give them the ids that scripts have kept, and to
 * take away those that play had taken away. */
#include "script/save/parts.h"

typedef struct Listed {
  uint32_t id;
  uint32_t order; /* of a wall's first piece, or 1 for a marker; 0 if it has gone */
  uint64_t hash;
  size_t next_alike; /* a place in the list, from 1 */
  bool matched;
} Listed;

typedef enum Likeness { SAME_ID_AND_HASH, SAME_HASH, SAME_ID } Likeness;

static SkKeyed *put(SkSave *save, SkMap *map, uint64_t key) {
  SkKeyed *entry = sk_map_put(save->script->memory, map, key);
  if (!entry) sk_raise(save->L, "out of memory");
  return entry;
}

static Listed code_listed(SkSave *save, Listed listed, uint32_t last_id) {
  listed.id = sk_code_u32(&save->codec, listed.id, last_id, "a wall's or a marker's id");
  listed.order = sk_code_u32(&save->codec, listed.order, INT32_MAX, "a wall's order");
  listed.hash = sk_code_bits(&save->codec, listed.hash) | 1;
  return listed;
}

static Listed *counterpart(SkSave *save, Listed *list, SkKeyed built, Likeness likeness) {
  SkKeyed *entry =
      likeness == SAME_HASH ? sk_map_find(&save->by_hash, built.number) : sk_map_find(&save->by_id, built.key);
  while (likeness == SAME_HASH && entry && entry->number && list[entry->number - 1].matched)
    entry->number = list[entry->number - 1].next_alike;
  Listed *listed = entry && entry->number ? &list[entry->number - 1] : NULL;
  return listed && !listed->matched && (likeness == SAME_ID || listed->hash == built.number) ? listed : NULL;
}

/* Reads the list, and pushes an array with the fate of each of `built`: an id of 0 marks one that is new. */
static Listed *match(SkSave *save, const SkKeyedList *built, uint32_t last_id) {
  lua_State *L = save->L;
  Listed *fates = lua_newuserdatauv(L, built->count * sizeof *fates, 0);
  memset(fates, 0, built->count * sizeof *fates);
  size_t count = sk_code_count(&save->codec, 0, SK_MAX_WALLS * (size_t)2, "the count of walls or markers");
  Listed *list = lua_newuserdatauv(L, count * sizeof *list, 0);
  sk_map_clear(&save->by_id);
  sk_map_clear(&save->by_hash);
  for (size_t i = 0; i < count; i++) {
    list[i] = code_listed(save, (Listed){0}, last_id);
    sk_code_require(&save->codec, list[i].id > (i ? list[i - 1].id : 0), "a wall's or a marker's id");
  }
  for (size_t place = count; place > 0; place--) {
    put(save, &save->by_id, list[place - 1].id)->number = place;
    SkKeyed *alike = put(save, &save->by_hash, list[place - 1].hash);
    list[place - 1].next_alike = (size_t)alike->number;
    alike->number = place;
  }
  for (int likeness = SAME_ID_AND_HASH; likeness <= SAME_ID; likeness++) {
    for (size_t i = 0; i < built->count; i++) {
      Listed *listed = fates[i].id ? NULL : counterpart(save, list, built->items[i], (Likeness)likeness);
      if (!listed) continue;
      listed->matched = true;
      fates[i] = *listed;
    }
  }
  lua_pop(L, 1);
  return fates;
}

/* ---- Walls ---- */

static uint32_t first_order(const SkSim *sim, uint32_t group) {
  uint32_t order = 1;
  for (const SkWall *piece = sk_wall_pieces(sim, group); piece; piece = sk_wall_next_piece(sim, piece))
    order = piece->serial;
  return order;
}

/* Leaves in `by_id` those that stand as the scene built them. */
static void list_scene_walls(SkSave *save) {
  const SkSim *sim = save->sim;
  sk_map_clear(&save->by_id);
  sk_code_count(&save->codec, save->baseline->walls.count, SIZE_MAX, "the count of walls");
  SK_EACH (const SkKeyed, built, save->baseline->walls) {
    uint32_t id = (uint32_t)built->key;
    bool intact = sk_hash_wall(sim, id) == built->number;
    if (intact) put(save, &save->by_id, id);
    code_listed(save, (Listed){.id = id, .order = intact ? first_order(sim, id) : 0, .hash = built->number},
                UINT32_MAX);
  }
}

static void relabel_wall(SkSave *save, uint32_t group, const Listed *fate, bool edited) {
  SkWalls *walls = &save->sim->physics.walls;
  SkWall *newest = sk_wall_pieces(save->sim, group);
  if (!newest) return;
  uint64_t count = 0;
  for (const SkWall *piece = newest; piece; piece = sk_wall_next_piece(save->sim, piece)) count++;
  uint64_t last = (edited ? walls->last_serial : fate->order - 1) + count;
  if (edited) walls->last_serial = (uint32_t)(last % INT32_MAX);
  for (SkWall *piece = newest; piece; piece = sk_wall_next_piece(save->sim, piece)) {
    piece->group = fate->id;
    piece->serial = (uint32_t)(--last % INT32_MAX) + 1;
  }
  put(save, &save->by_hash, fate->id)->number = (uint64_t)(newest - walls->pieces.items) + 1;
}

static void adopt_scene_walls(SkSave *save) {
  SkSim *sim = save->sim;
  SkWalls *walls = &sim->physics.walls;
  SkKeyedList *built = &save->script->baseline->walls;
  Listed *fates = match(save, built, walls->last_group);
  uint32_t grid_walls = sim->cells.walls;
  sk_map_clear(&save->by_hash);
  for (size_t i = 0; i < built->count; i++) {
    uint32_t group = (uint32_t)built->items[i].key;
    Listed *fate = &fates[i];
    if (!fate->id) *fate = (Listed){.id = sk_wall_group(&sim->physics), .order = 1};
    if (!fate->order) sk_walls_remove_group(walls, group);
    relabel_wall(save, group, fate, fate->hash != built->items[i].number);
    if (group == grid_walls) sim->cells.walls = fate->id;
    built->items[i].key = fate->id;
  }
  SkMap relabelled = save->by_hash;
  save->by_hash = walls->first_of_group;
  walls->first_of_group = relabelled;
  walls->revision++;
  sk_sort_keyed(sim->memory, built);
  lua_pop(save->L, 1);
}

/* The hull is taken again, so that a shape is sound whatever the bytes say, and then begins at the saved corner. */
static void code_shape(SkSave *save, SkShape *shape) {
  size_t count = sk_code_count(&save->codec, (size_t)shape->count, SK_MAX_CORNERS, "a wall's shape");
  double radius = count ? 1 : sk_code_number(&save->codec, shape->radius, SK_MAX_SIZE, "a wall's radius");
  SkVec corners[SK_MAX_CORNERS] = {0};
  for (size_t i = 0; i < count; i++)
    corners[i] = sk_code_vec(&save->codec, shape->corners[i], SK_SAVED_COORDINATE, "a wall");
  if (!save->codec.reading) return;
  sk_shape_circle(shape, radius);
  sk_code_require(&save->codec, count ? sk_shape_hull(shape, corners, count) : radius >= SK_MIN_SIZE / 2,
                  "a wall's shape");
  const SkShape hull = *shape;
  int first = 0;
  while (first < hull.count && !sk_same(hull.corners[first], corners[0])) first++;
  for (int i = 0; i < hull.count; i++) {
    shape->corners[i] = hull.corners[(first + i) % hull.count];
    shape->normals[i] = hull.normals[(first + i) % hull.count];
  }
}

static void code_piece(SkSave *save, SkWall piece) {
  SkPhysics *physics = &save->sim->physics;
  piece.group = sk_code_u32(&save->codec, piece.group, physics->walls.last_group, "a wall's id");
  piece.serial = sk_code_u32(&save->codec, piece.serial, INT32_MAX, "a wall's order");
  sk_code_require(&save->codec, piece.group && piece.serial, "a wall's id");
  piece.blocks = sk_code_name(&save->codec, piece.blocks, SK_NAME_OPTIONAL, "a wall's tag");
  piece.hides = sk_code_flag(&save->codec, piece.hides);
  piece.position = sk_code_vec(&save->codec, piece.position, SK_SAVED_COORDINATE, "a wall's position");
  code_shape(save, &piece.shape);
  if (!save->codec.reading) return;
  uint32_t last_serial = physics->walls.last_serial;
  physics->walls.last_serial = piece.serial - 1;
  sk_wall_add_shape(physics, (SkWallStyle){piece.group, piece.blocks, piece.hides}, piece.position, &piece.shape);
  physics->walls.last_serial = last_serial;
}

void sk_code_walls(SkSave *save) {
  SkWalls *walls = &save->sim->physics.walls;
  walls->last_group = sk_code_u32(&save->codec, walls->last_group, INT32_MAX, "a wall's id");
  walls->last_serial = sk_code_u32(&save->codec, walls->last_serial, INT32_MAX, "a wall's order");
  save->list.count = 0;
  if (save->codec.reading) {
    adopt_scene_walls(save);
  } else {
    list_scene_walls(save);
    SK_EACH (SkWall, piece, walls->pieces) {
      if (piece->serial && piece->group && !sk_map_find(&save->by_id, piece->group))
        SK_PUSH(walls->memory, save->list, (SkKeyed){piece->serial, {.pointer = piece}});
    }
    sk_sort_keyed(walls->memory, &save->list);
  }
  size_t count = sk_code_count(&save->codec, save->list.count, SK_MAX_CELLS, "the count of walls");
  for (size_t i = 0; i < count; i++)
    code_piece(save, save->codec.reading ? (SkWall){0} : *(const SkWall *)save->list.items[i].pointer);
}

/* ---- Markers ---- */

/* Leaves in `by_id` those that the scene made. */
static void list_scene_markers(SkSave *save) {
  sk_map_clear(&save->by_id);
  SK_EACH (const SkKeyed, built, save->baseline->markers) put(save, &save->by_id, built->key);
  SK_EACH (const SkMarker, marker, save->sim->markers) {
    SkKeyed *standing = sk_map_find(&save->by_id, marker->serial);
    if (standing) standing->number = 1;
  }
  sk_code_count(&save->codec, save->baseline->markers.count, SIZE_MAX, "the count of markers");
  SK_EACH (const SkKeyed, built, save->baseline->markers) {
    uint32_t stands = (uint32_t)put(save, &save->by_id, built->key)->number;
    code_listed(save, (Listed){.id = (uint32_t)built->key, .order = stands, .hash = built->number}, UINT32_MAX);
  }
}

static void adopt_scene_markers(SkSave *save) {
  SkSim *sim = save->sim;
  SkKeyedList *built = &save->script->baseline->markers;
  Listed *fates = match(save, built, sim->last_marker);
  for (size_t i = 0; i < built->count; i++) {
    if (!fates[i].id) fates[i] = (Listed){.id = ++sim->last_marker, .order = 1};
    built->items[i].key = sim->markers.items[i].serial = fates[i].id;
  }
  for (size_t i = 0; i < built->count; i++) {
    if (!fates[i].order) sk_marker_remove(sim, fates[i].id);
  }
  sk_sort_keyed(sim->memory, built);
  lua_pop(save->L, 1);
}

static bool are_fields(SkMemory *memory, const uint8_t *bytes, size_t size) {
  SkArena arena = {.memory = memory};
  SkReader reader = sk_reader(bytes, size);
  skulk_type type = sk_value_unpack(&reader, &arena).type;
  sk_arena_free(&arena);
  return !reader.bad && !reader.left && (type == SKULK_TABLE || type == SKULK_NIL);
}

static void code_marker(SkSave *save, SkMarker marker) {
  SkSim *sim = save->sim;
  uint32_t last_marker = sim->last_marker;
  marker.serial = sk_code_u32(&save->codec, marker.serial, last_marker, "a marker's id");
  marker.tag = sk_code_name(&save->codec, marker.tag, 0, "a marker's tag");
  marker.at = sk_code_vec(&save->codec, marker.at, SK_MAX_COORDINATE, "a marker's position");
  const uint8_t *fields = sk_code_bytes(&save->codec, marker.fields, &marker.size);
  if (!save->codec.reading) return;
  sk_code_require(&save->codec, marker.serial && are_fields(sim->memory, fields, marker.size), "a marker");
  sim->last_marker = marker.serial - 1;
  sk_marker_add(sim, marker.tag, marker.at, fields, marker.size);
  sim->last_marker = last_marker;
}

void sk_code_markers(SkSave *save) {
  SkSim *sim = save->sim;
  sim->last_marker = sk_code_u32(&save->codec, sim->last_marker, INT32_MAX, "a marker's id");
  (save->codec.reading ? adopt_scene_markers : list_scene_markers)(save);
  for (size_t i = 0; i < sim->markers.count && !save->codec.reading; i++) {
    if (!sk_map_find(&save->by_id, sim->markers.items[i].serial) && sk_code_flag(&save->codec, true))
      code_marker(save, sim->markers.items[i]);
  }
  while (sk_code_flag(&save->codec, false)) code_marker(save, (SkMarker){0});
}
