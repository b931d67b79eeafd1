/* What the scene built, to tell it from what play has changed. */
#include "script/save/parts.h"

SkWall *sk_wall_pieces(const SkSim *sim, uint32_t group) {
  const SkKeyed *first = group ? sk_map_find(&sim->physics.walls.first_of_group, group) : NULL;
  return first ? &sim->physics.walls.pieces.items[first->number - 1] : NULL;
}

SkWall *sk_wall_next_piece(const SkSim *sim, const SkWall *piece) {
  return piece->next == SK_NONE ? NULL : &sim->physics.walls.pieces.items[piece->next];
}

static uint64_t hash_point(uint64_t hash, SkVec point) {
  return sk_hash_double(sk_hash_double(hash, point.x), point.y);
}

uint64_t sk_hash_wall(const SkSim *sim, uint32_t group) {
  uint64_t hash = 0;
  for (const SkWall *piece = sk_wall_pieces(sim, group); piece; piece = sk_wall_next_piece(sim, piece)) {
    hash = sk_hash_u64(hash_point(hash, piece->position), sk_name_hash(sim->names, piece->blocks) + piece->hides);
    hash = hash_point(hash, piece->shape.half);
    for (int i = 0; i < piece->shape.count; i++) hash = hash_point(hash, piece->shape.corners[i]);
  }
  return hash | 1;
}

uint64_t sk_hash_marker(const SkSim *sim, const SkMarker *marker) {
  return sk_hash_bytes(hash_point(sk_name_hash(sim->names, marker->tag), marker->at), marker->fields, marker->size) | 1;
}

/* Pops a table, and gives a reference to a shallow copy. */
static int keep_copy(lua_State *L) {
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, -3); lua_rawset(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  lua_remove(L, -2);
  return luaL_ref(L, LUA_REGISTRYINDEX);
}

void sk_baseline_take(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkMemory *memory = script->memory;
  const SkSim *sim = script->sim;
  SkBaseline *baseline = script->baseline = sk_mem_alloc(memory, sizeof *baseline);
  if (!baseline || memory->failed) sk_raise(L, "out of memory");
  SK_EACH_ENTRY (entry, sim->physics.walls.first_of_group)
    SK_PUSH(memory, baseline->walls, (SkKeyed){entry->key, {sk_hash_wall(sim, (uint32_t)entry->key)}});
  if (sim->cells.walls && !sk_wall_pieces(sim, sim->cells.walls))
    SK_PUSH(memory, baseline->walls, (SkKeyed){sim->cells.walls, {sk_hash_wall(sim, 0)}});
  sk_sort_keyed(memory, &baseline->walls);
  SK_EACH (const SkMarker, marker, sim->markers)
    SK_PUSH(memory, baseline->markers, (SkKeyed){marker->serial, {sk_hash_marker(sim, marker)}});
  SK_EACH (const SkNamedRoute, named, sim->routes) {
    SkKeyed *entry = sk_map_put(memory, &baseline->routes, named->name);
    if (entry) entry->number = named->route->hash;
  }
  baseline->gravity = sim->physics.gravity;
  size_t size = sk_cell_count(&sim->cells) * sizeof *sim->cells.marks;
  uint32_t *marks = size ? sk_mem_alloc(memory, size) : NULL;
  if (marks) {
    baseline->cells = sim->cells;
    baseline->cells.marks = memcpy(marks, sim->cells.marks, size);
  }
  sk_push_mem(L, NULL);
  baseline->mem = keep_copy(L);
  sk_push_ref(L, script->world_shown);
  baseline->shown = keep_copy(L);
  sk_check_memory(L);
}

void sk_baseline_free(SkScript *script) {
  SkBaseline *baseline = script->baseline;
  if (!baseline) return;
  SK_RELEASE(script->memory, baseline->walls);
  SK_RELEASE(script->memory, baseline->markers);
  sk_map_free(script->memory, &baseline->routes);
  sk_mem_free(script->memory, baseline->cells.marks, sk_cell_count(&baseline->cells) * sizeof *baseline->cells.marks);
  sk_mem_free(script->memory, baseline, sizeof *baseline);
}
