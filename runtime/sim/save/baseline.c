#include "sim/save/internal.h"

uint64_t sk_marker_hash(const SkSim *sim, const SkMarker *marker) {
  uint64_t hash = sk_hash_double(sk_hash_double(sk_name_hash(sim->names, marker->tag), marker->at.x), marker->at.y);
  return sk_hash_bytes(hash, marker->fields, marker->size) | 1;
}

void sk_sim_take_baseline(SkSim *sim) {
  SkMemory *memory = sim->memory;
  SkLevelBaseline *baseline = &sim->baseline;
  sk_sim_free_baseline(sim);
  sk_walls_hash_groups(&sim->physics, &baseline->walls);
  /* A grid with no walls has a group all the same, which a load must renumber. */
  if (sim->cells.walls && !sk_walls_newest(&sim->physics.walls, sim->cells.walls))
    SK_PUSH(memory, baseline->walls, (SkKeyed){sim->cells.walls, {sk_walls_hash_group(&sim->physics, 0)}});
  sk_sort_keyed(memory, &baseline->walls);
  SK_EACH_MARKER (marker, sim->markers)
    SK_PUSH(memory, baseline->markers, (SkKeyed){marker->serial, {sk_marker_hash(sim, marker)}});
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
}

void sk_level_scratch_free(SkSim *sim) {
  SkLevelScratch *scratch = &sim->baseline.scratch;
  sk_map_free(sim->memory, &scratch->by_id);
  sk_map_free(sim->memory, &scratch->by_hash);
  SK_RELEASE(sim->memory, scratch->pieces);
  SK_RELEASE(sim->memory, scratch->listed);
  SK_RELEASE(sim->memory, scratch->fates);
  SK_RELEASE(sim->memory, scratch->points);
}

void sk_sim_free_baseline(SkSim *sim) {
  SkLevelBaseline *baseline = &sim->baseline;
  SK_RELEASE(sim->memory, baseline->walls);
  SK_RELEASE(sim->memory, baseline->markers);
  sk_map_free(sim->memory, &baseline->routes);
  sk_mem_free(sim->memory, baseline->cells.marks, sk_cell_count(&baseline->cells) * sizeof *baseline->cells.marks);
  sk_level_scratch_free(sim);
  *baseline = (SkLevelBaseline){0};
}
