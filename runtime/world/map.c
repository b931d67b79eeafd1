/* <skulk/map.h> */
#include "level/pictures.h"
#include "script/code/maps.h"
#include "world/world.h"

typedef struct MapRequest {
  SkMapJob job;
  SkError error;
  bool done;
} MapRequest;

static void run(lua_State *L, void *context) {
  MapRequest *request = context;
  request->done = sk_map_load(L, &request->job, &request->error);
  sk_turn_end(L);
}

static bool read_map(skulk_world *world, SkMapJob job, skulk_value *facts) {
  if (!sk_require_argument(world, job.path && job.path[0], "the path is null or empty")) return false;
  world->unapplied |= sk_sources_refresh(&world->sources);
  /* The path or the options may point into the last facts, so those go only afterwards. */
  SkArena arena = {.memory = &world->memory};
  job.arena = facts ? &arena : NULL;
  MapRequest request = {.job = job};
  bool ran = sk_with_lua(world, run, &request);
  if (ran && !request.done) world->error = request.error;
  sk_arena_free(&world->map_arena);
  world->map_arena = arena;
  if (facts) *facts = ran && request.done ? request.job.facts : (skulk_value){0};
  return ran && request.done;
}

skulk_status skulk_load_map(skulk_world *world, const char *path, const skulk_value *options, skulk_value *facts) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_LOAD_MAP, .name = path, .value = options});
  if (status) return status;
  return sk_leave(world, read_map(world, (SkMapJob){.path = path, .options = options, .adding = true}, facts));
}

skulk_status skulk_describe_map(skulk_world *world, const char *path, const skulk_value *options, skulk_value *facts) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  return sk_leave(world, sk_require_argument(world, facts != NULL, "`facts` is null") &&
                             sk_record_call(world, &(SkEntry){SK_CALL_DESCRIBE_MAP, .name = path, .value = options}) &&
                             read_map(world, (SkMapJob){.path = path, .options = options}, facts));
}

static bool draw_tiles(skulk_world *world, const skulk_tile_options *given) {
  skulk_tile_options options;
  if (!sk_read_options(&world->error, &options, sizeof options, given, "skulk_tile_options") ||
      !sk_require_argument(world, options.tile != NULL, "the options, or their `tile`, are null") ||
      !sk_require_argument(world, isfinite(options.x) && isfinite(options.y) && options.w >= 0 && options.h >= 0,
                           "x and y must be finite, and w and h must not be negative")) {
    return false;
  }
  SkBox view = {{options.x, options.y}, {options.x + options.w, options.y + options.h}};
  if (options.w == 0 && options.h == 0) view = sk_box_around(sk_vec(0, 0), INFINITY);
  double seconds = (double)skulk_tick(world) * skulk_dt(world);
  const SkScript *script = &world->stage->script;
  for (size_t i = 0; i < script->code.maps.count; i++)
    sk_level_pictures(script->code.maps.items[i], view, seconds, options.tile, options.user);
  return true;
}

skulk_status skulk_draw_tiles(skulk_world *world, const skulk_tile_options *options) {
  skulk_status status = sk_enter(world, SK_READS);
  return status ? status : sk_leave(world, draw_tiles(world, options));
}
