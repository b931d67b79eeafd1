/* The calls of <skulk/inspect.h>. */
#include "script/inspect/inspect.h"
#include "level/level.h"
#include "world/world.h"

typedef struct Inspection {
  skulk_world *world;
  SkAgent *agent;
  const char *type;
  skulk_value *facts;
} Inspection;

static skulk_value describe_bounds(const SkStage *stage, SkArena *arena) {
  const SkSim *sim = &stage->sim;
  SkBox all = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  SK_EACH (const SkWall, wall, sim->physics.walls.pieces) {
    if (wall->serial) all = sk_box_union(all, wall->box);
  }
  SK_EACH (const SkBody, body, sim->physics.bodies) {
    if (body->flags & SK_BODY_SHAPED) all = sk_box_union(all, sk_body_box(body));
  }
  SK_EACH_MARKER (marker, sim->markers) all = sk_box_union(all, sk_box_around(marker->at, 0));
  SK_EACH (const SkNamedRoute, named, sim->routes) {
    for (size_t i = 0; i < named->route->count; i++)
      all = sk_box_union(all, sk_box_around(named->route->points[i].at, 0));
  }
  for (size_t i = 0; i < stage->script.code.maps.count; i++)
    all = sk_box_union(all, sk_level_bounds(stage->script.code.maps.items[i]));
  if (all.min.x > all.max.x) return (skulk_value){0};
  SkTable bounds = {.arena = arena};
  sk_table_set(&bounds, "x", skulk_number(all.min.x));
  sk_table_set(&bounds, "y", skulk_number(all.min.y));
  sk_table_set(&bounds, "w", skulk_number(all.max.x - all.min.x));
  sk_table_set(&bounds, "h", skulk_number(all.max.y - all.min.y));
  return sk_table_value(&bounds);
}

static skulk_value describe_world(skulk_world *world, SkArena *arena) {
  static const char *const phase_names[SK_PHASES] = {"timers", "events", "movement", "physics", "sensors", "collector"};
  SkTable facts = {.arena = arena}, phases = {.arena = arena};
  sk_inspect_script(&world->stage->script, world->scene_refused ? &world->scene_error : NULL, &facts);
  sk_table_set(&facts, "bounds", describe_bounds(world->stage, arena));
  if (*world->scene) sk_table_set(&facts, "scene", sk_value_string(arena, world->scene));
  sk_table_set(&facts, "bullets", skulk_integer((int64_t)world->stage->sim.bullets.count));
  if (world->host.tracking & SKULK_TRACK_TIME) {
    for (int phase = 0; phase < SK_PHASES; phase++)
      sk_table_set(&phases, phase_names[phase], skulk_number(world->phase_seconds[phase]));
    sk_table_set(&facts, "phases", sk_table_value(&phases));
    sk_table_set(&facts, "ticks", skulk_integer((int64_t)world->timed_ticks));
  }
  return sk_table_value(&facts);
}

static void describe(lua_State *L, void *context) {
  const Inspection *inspection = context;
  SkArena *arena = &inspection->world->facts_arena;
  const char *type = sk_push_string(L, inspection->type); /* it may lie in the last answer */
  sk_arena_reset(arena);
  *inspection->facts = inspection->agent ? sk_inspect_agent(L, inspection->agent, arena)
                       : type            ? sk_inspect_behaviour(L, type, arena)
                                         : describe_world(inspection->world, arena);
}

static skulk_status inspect(skulk_world *world, skulk_actor actor, bool of_actor, const char *type, bool of_type,
                            skulk_value *facts) {
  if (facts) *facts = (skulk_value){0};
  /* Loading a type runs its file, which a callback must not cause. */
  skulk_status status = sk_enter(world, of_type ? SK_CHANGES : SK_READS);
  if (status) return status;
  Inspection inspection = {world, of_actor ? sk_require_actor(world, actor) : NULL, type, facts};
  bool loads = type && !sk_map_find(&world->stage->script.code.behaviours, sk_name_find(&world->stage->names, type));
  if (loads && facts) sk_record_call(world, &(SkEntry){SK_CALL_INSPECT_TYPE, .name = type});
  return sk_leave(world, (inspection.agent || !of_actor) && (!of_type || sk_require_name(world, type, "the type")) &&
                             sk_require_argument(world, facts, "`facts` is null") &&
                             sk_with_lua(world, describe, &inspection));
}

skulk_status skulk_inspect_actor(skulk_world *world, skulk_actor actor, skulk_value *facts) {
  return inspect(world, actor, true, NULL, false, facts);
}
skulk_status skulk_inspect_type(skulk_world *world, const char *type, skulk_value *facts) {
  return inspect(world, 0, false, type, true, facts);
}
skulk_status skulk_inspect_world(skulk_world *world, skulk_value *facts) {
  return inspect(world, 0, false, NULL, false, facts);
}

skulk_status skulk_set_tracking(skulk_world *world, uint32_t tracking) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  if (!sk_require_argument(world, tracking <= (SKULK_TRACK_HISTORY | SKULK_TRACK_TIME),
                           "`tracking` has a bit that is not a skulk_tracking"))
    return sk_leave(world, false);
  world->host.tracking = tracking;
  world->timed_ticks = 0;
  memset(world->phase_seconds, 0, sizeof world->phase_seconds);
  SK_EACH_ENTRY (entry, world->stage->script.tallies.by_state) {
    SkTally *tally = entry->pointer;
    tally->seconds = 0;
    tally->resumes = 0;
  }
  return sk_leave(world, true);
}

skulk_status skulk_get_stats(skulk_world *world, skulk_stats *stats) {
  skulk_status status = sk_enter(world, SK_READS);
  if (status) return status;
  if (!sk_require_argument(world, stats && stats->size >= sizeof stats->size && stats->size <= SK_LARGEST_STRUCT,
                           "set the `size` of a skulk_stats to sizeof(skulk_stats)"))
    return sk_leave(world, false);
  const SkScript *script = &world->stage->script;
  skulk_stats known = {stats->size,
                       script->sim->living,
                       script->faults.actors,
                       script->scheduler.task_count,
                       script->scheduler.timer_count,
                       script->sim->physics.contacts.count,
                       script->scheduler.resumes,
                       script->sandbox.heap_bytes,
                       world->memory.bytes,
                       sk_trips_bytes(script->sim) + sk_treks_bytes(script->sim),
                       script->sim->bullets.count};
  memset(stats, 0, known.size);
  memcpy(stats, &known, known.size < sizeof known ? known.size : sizeof known);
  return sk_leave(world, true);
}
