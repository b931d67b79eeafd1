/* Carries out a map's plan. */
#include "script/code/maps.h"

#include "level/geometry.h"
#include "level/plan.h"
#include "script/values/arguments.h"
#include "script/values/data.h"

enum { MAX_MAPS = 256 };

typedef struct Loading {
  lua_State *L;
  SkScript *script;
  SkMapJob *job;
  SkPlan plan;
  SkError *error;
  const char *type; /* being looked up */
  SkArena *arena;
  skulk_value *defaults;
  bool found;
  const SkPlannedActor *actor; /* being spawned */
  size_t bytes_read;
} Loading;

void sk_map_push(lua_State *L, const skulk_value *value) {
  luaL_checkstack(L, 4, NULL);
  switch (value->type) {
    case SKULK_NIL: lua_pushnil(L); break;
    case SKULK_BOOLEAN: lua_pushboolean(L, value->as.boolean); break;
    case SKULK_INTEGER: lua_pushinteger(L, value->as.integer); break;
    case SKULK_NUMBER: lua_pushnumber(L, value->as.number); break;
    case SKULK_STRING: lua_pushlstring(L, value->as.string, value->length); break;
    case SKULK_ACTOR: sk_agent_push(L, sk_agent_of(sk_actor_by_id(sk_script_of(L)->sim, value->as.actor))); break;
    case SKULK_TABLE: {
      bool is_array = value->length && value->as.entries[0].key.type == SKULK_INTEGER;
      lua_createtable(L, is_array ? (int)value->length : 0, is_array ? 0 : (int)value->length);
      for (size_t i = 0; i < value->length; i++) {
        sk_map_push(L, &value->as.entries[i].key);
        sk_map_push(L, &value->as.entries[i].value);
        lua_rawset(L, -3);
      }
    }
  }
}

/* The plan holds memory that a raise would lose. */
static bool attempt(Loading *loading, lua_CFunction step, SkError *error) {
  lua_State *L = loading->L;
  lua_pushcfunction(L, step);
  lua_pushlightuserdata(L, loading);
  if (lua_pcall(L, 1, 0, 0) == LUA_OK) return true;
  const SkError *raised = &loading->script->code.raised;
  const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "it ran over its budget";
  if (loading->script->memory->failed) {
    sk_fail_memory(error);
  } else if (strcmp(message, raised->message) == 0 && raised->status != SKULK_NOT_FOUND) {
    *error = *raised;
  } else {
    sk_fail(error, SKULK_SCRIPT_ERROR, "%s", message);
  }
  lua_pop(L, 1);
  return false;
}

/* ---- What the planner asks ---- */

static const SkSource *source_at(Loading *loading, const char *path, SkError *error) {
  SkScript *script = loading->script;
  if (loading->job->adding) return sk_data_file(script, path, error);
  return sk_source_needed(script->sources, path, error);
}

static bool read_file(void *user, const char *path, const void **bytes, size_t *size, SkError *error) {
  Loading *loading = user;
  const SkSource *source = source_at(loading, path, error);
  if (!source) return false;
  *bytes = source->text.items;
  *size = source->text.count;
  loading->bytes_read += *size;
  return true;
}

static const char *project_in(void *user, const char *folder) {
  char path[SK_MAX_PATH];
  SkError ignored;
  const SkSource *source = sk_path_join(path, folder, "*" SK_PROJECT_ENDING) ? source_at(user, path, &ignored) : NULL;
  const char *name = source ? (const char *)source->text.items : NULL;
  return name && source->text.count < SK_MAX_PATH && sk_path_ends_with(name, SK_PROJECT_ENDING) ? name : NULL;
}

/* A host's own reader is never asked for a picture, and a world that draws nothing needs none. */
static bool lacks_picture(void *user, const char *path) {
  const Loading *loading = user;
  return !loading->job->adding && sk_sources_lack(loading->script->sources, path);
}

/* Any word of a map may happen to be the name of a helper module, or of another scene: a door called "level2". */
static bool is_behaviour_file(lua_State *L, const char *type) {
  SkModule *module = sk_module_named(L, type);
  SkError error;
  if (module->status == SK_MODULE_LOADING) return false;
  if (!sk_module_load(L, module, false, &error)) return !strstr(error.message, SK_NOT_AT_TOP_LEVEL);
  sk_push_ref(L, module->value);
  return sk_looks_like_a_behaviour(L, lua_gettop(L));
}

static int look_up(lua_State *L) {
  Loading *loading = lua_touserdata(L, 1);
  SkScript *script = loading->script;
  char file[SK_MAX_PATH];
  SkError ignored;
  if (!sk_behaviour_exists(L, loading->type)) {
    /* Writing the file later then brings its objects to life. */
    bool named = sk_module_file_name(loading->type, file) && sk_path_join(file, script->code.folder, file);
    if (named && loading->job->adding && !sk_source_needed(script->sources, file, &ignored))
      sk_data_file(script, file, &ignored);
    return 0;
  }
  SkName name = sk_name_find(script->names, loading->type);
  if (!(name && sk_map_find(&script->code.behaviours, name)) && !is_behaviour_file(L, loading->type)) return 0;
  sk_push_ref(L, sk_behaviour_needed(L, loading->type)->params);
  *loading->defaults = sk_data_export(L, lua_gettop(L), loading->arena, SK_PACK_SHOWN, "params");
  loading->found = true;
  return 0;
}

static bool find_behaviour(void *user, const char *type, SkArena *arena, skulk_value *defaults, SkError *error) {
  Loading *loading = user;
  loading->type = type;
  loading->arena = arena;
  loading->defaults = defaults;
  loading->found = false;
  return attempt(loading, look_up, error) && (loading->found || sk_fail(error, SKULK_NOT_FOUND, "no such behaviour"));
}

/* ---- Building ---- */

static void set_field(lua_State *L, const char *key, skulk_value value) {
  if (value.type == SKULK_TABLE && value.length == 0) return;
  sk_map_push(L, &value);
  lua_setfield(L, -2, key);
}

static SkAgent *add_actor(lua_State *L, const SkPlannedActor *actor) {
  SkVec at = sk_box_centre(actor->box);
  lua_newtable(L);
  set_field(L, "x", skulk_number(at.x));
  set_field(L, "y", skulk_number(at.y));
  set_field(L, "name", skulk_string(actor->name));
  set_field(L, "tags", actor->tags);
  set_field(L, "params", actor->params);
  return sk_agent_spawn(L, actor->type ? actor->type : "skulk.zone", -1);
}

static int add_actors(lua_State *L) {
  Loading *loading = lua_touserdata(L, 1);
  SkPlan *plan = &loading->plan;
  size_t pieces = plan->walls.count + plan->markers.count + plan->routes.count;
  SK_EACH (const SkPlannedWall, wall, plan->walls) pieces += wall->point_count / 4;
  sk_sandbox_charge(L, (int64_t)(SK_COST_FILE + loading->bytes_read + plan->level->tile_count + pieces * SK_COST_WALL));
  SK_EACH (const SkPlannedActor, actor, plan->actors) {
    loading->actor = actor;
    const SkAgent *agent = add_actor(L, actor);
    if (actor->facing != 0) sk_body_face(&loading->script->sim->physics, agent->actor.body, actor->facing);
    if (actor->object != SK_NO_OBJECT) plan->fates[actor->object].actor = agent->actor.id;
    lua_settop(L, 1);
  }
  return 0;
}

static bool spawn_all(Loading *loading) {
  SkSim *sim = loading->script->sim;
  SkError *error = loading->error;
  uint32_t last_before = sim->last_id;
  if (attempt(loading, add_actors, error)) return true;
  for (uint32_t id = sim->last_id; id > last_before && !sim->memory->failed; id--) {
    SkActor *actor = sk_actor_by_id(sim, id);
    if (actor) sk_agent_despawn(loading->L, sk_agent_of(actor));
  }
  if (!loading->actor || sim->memory->failed) return false;
  return sk_fail_at(error, error->status, loading->plan.level->path, loading->actor->line, "%s: %s",
                    loading->actor->label, error->message);
}

/* Each stretch reaches half its width past its ends, so that corners have no gap. */
static void add_line(SkPhysics *physics, SkWallStyle style, const SkPlannedWall *wall) {
  size_t stretches = wall->point_count - (wall->kind == SK_WALL_LINE);
  for (size_t i = 0; i < stretches; i++) {
    SkVec from = wall->points[i], to = wall->points[(i + 1) % wall->point_count];
    SkVec along = sk_scale(sk_unit(sk_sub(to, from)), SK_LINE_WALL_WIDTH / 2), across = {-along.y, along.x};
    from = sk_sub(from, along);
    to = sk_add(to, along);
    SkVec corners[] = {sk_sub(from, across), sk_sub(to, across), sk_add(to, across), sk_add(from, across)};
    sk_wall_add_polygon(physics, style, corners, SK_COUNT_OF(corners));
  }
}

static void add_wall(SkScript *script, SkPlan *plan, const SkPlannedWall *wall) {
  SkPhysics *physics = &script->sim->physics;
  skulk_wall *handle = wall->object == SK_NO_OBJECT ? NULL : &plan->fates[wall->object].wall;
  SkWallStyle style = {handle && *handle ? (uint32_t)*handle : sk_wall_group(physics),
                       wall->blocks ? sk_name(script->names, wall->blocks) : 0, !wall->transparent,
                       plan->grid.row_count && !wall->blocks && !wall->one_way, wall->one_way};
  if (handle) *handle = style.group;
  if (wall->kind == SK_WALL_BOX) {
    sk_wall_add_box(physics, style, wall->box);
  } else if (wall->kind == SK_WALL_CIRCLE) {
    SkShape circle;
    sk_shape_circle(&circle, (wall->box.max.x - wall->box.min.x) / 2);
    sk_wall_add_shape(physics, style, sk_box_centre(wall->box), &circle);
  } else if (wall->kind == SK_WALL_LINE) {
    add_line(physics, style, wall);
  } else if (!sk_wall_add_polygon(physics, style, wall->points, wall->point_count)) {
    add_line(physics, style, wall);
    sk_level_warn(plan->level,
                  "the polygon at %g, %g crosses itself or has over %d corners, so only its outline is a wall",
                  wall->points[0].x, wall->points[0].y, SK_MAX_OUTLINE);
  }
}

static void add_landmarks(SkScript *script, const SkPlan *plan) {
  SkSim *sim = script->sim;
  SkError ignored;
  SK_EACH (const SkPlannedMarker, marker, plan->markers) {
    script->scratch.text.count = 0;
    if (!sk_value_pack(&script->scratch.text, &marker->fields, &ignored))
      sk_put_u8(&script->scratch.text, SK_PACKED_NIL);
    if (script->memory->failed) return;
    sk_marker_add(sim, sk_name(script->names, marker->tag), marker->at, script->scratch.text.items,
                  script->scratch.text.count);
  }
  SK_EACH (const SkPlannedRoute, planned, plan->routes) {
    size_t count = planned->point_count;
    bool closed = count > 2 && sk_same(planned->points[0], planned->points[count - 1]);
    SkRoute *route = sk_route_new(script->memory, planned->points, count - closed, closed ? 0 : SK_NO_LOOP);
    if (route) sk_route_name(sim, sk_name(script->names, planned->name), route);
  }
  const SkPlannedGrid *grid = &plan->grid;
  if (grid->row_count)
    sk_cells_set(sim, grid->origin, grid->cell, (const char *const *)grid->rows, grid->row_count, false, &ignored);
}

static void log_warnings(SkScript *script, const SkLevel *level) {
  SkBuffer line = {.memory = script->memory};
  SK_EACH (const SkNote, note, level->notes) {
    if (!note->warning) continue;
    line.count = 0;
    sk_print(&line, "%s: %s", level->path, note->text);
    const char *text = sk_buffer_string(&line);
    script->host->log(script->host->user, SKULK_LOG_WARNING, text, strlen(text));
  }
  sk_buffer_free(&line);
}

static bool build(Loading *loading) {
  SkScript *script = loading->script;
  SkPlan *plan = &loading->plan;
  if (script->code.maps.count == MAX_MAPS)
    return sk_fail(loading->error, SKULK_LIMIT, "a world may hold at most %d maps", MAX_MAPS);
  if (script->sim->physics.walls.count + plan->walls.count > SK_MAX_WALLS ||
      script->sim->markers.count + plan->markers.count > SK_MAX_MARKERS) {
    return sk_fail_at(loading->error, SKULK_LIMIT, plan->level->path, 0,
                      "a world may have at most %d walls and %d markers", SK_MAX_WALLS, SK_MAX_MARKERS);
  }
  /* Actors first, since nothing else can be refused. */
  if (!spawn_all(loading)) return false;
  SK_EACH (const SkPlannedWall, wall, plan->walls) {
    if (!script->memory->failed) add_wall(script, plan, wall);
  }
  add_landmarks(script, plan);
  log_warnings(script, plan->level);
  return true;
}

bool sk_map_load(lua_State *L, SkMapJob *job, SkError *error) {
  SkScript *script = sk_script_of(L);
  Loading loading = {.L = L, .script = script, .job = job, .error = error};
  SkPlan *plan = &loading.plan;
  bool ok =
      sk_plan_map(plan, script->memory, job->path, job->options,
                  (SkLevelFiles){&loading, read_file, project_in, lacks_picture, sk_sources_links(script->sources)},
                  (SkBehaviours){&loading, find_behaviour}, error) &&
      (!job->adding || build(&loading));
  if (ok && job->arena) job->facts = sk_plan_describe(plan, job->arena);
  if (ok && job->adding && SK_PUSH(script->memory, script->code.maps, plan->level)) plan->level = NULL;
  sk_plan_free(plan);
  return script->memory->failed ? sk_fail_memory(error) : ok;
}
