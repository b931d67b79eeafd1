/* The host's calls on actors. */
#include <skulk/inspect.h>

#include "physics/hosted.h"
#include "script/api/api.h"
#include "script/inspect/change.h"
#include "script/values/data.h"
#include "world/world.h"

typedef struct Request {
  skulk_world *world;
  SkAgent *agent;
  const char *name;
  skulk_value *value;
} Request;

static void spawn(lua_State *L, void *context) {
  Request *request = context;
  sk_push_argument(L, request->world);
  request->agent = sk_agent_spawn(L, request->name, -1);
}

static bool pack_spawn(skulk_world *world, const skulk_spawn_options *options) {
  if (!sk_require_point(world, options->x, options->y) ||
      (options->name && !sk_require_name(world, options->name, "an actor's name")) ||
      !sk_require_argument(world, options->tag_count <= SK_MAX_TAGS && (options->tags || !options->tag_count),
                           "`tags` is null, or has more than 32")) {
    return false;
  }
  skulk_entry tags[SK_MAX_TAGS];
  for (size_t i = 0; i < options->tag_count; i++) {
    if (!sk_require_name(world, options->tags[i], "a tag")) return false;
    tags[i] = (skulk_entry){skulk_integer((int64_t)i + 1), skulk_string(options->tags[i])};
  }
  const skulk_value nil = {0};
  const skulk_entry fields[] = {
      {skulk_string("x"), skulk_number(options->x)},
      {skulk_string("y"), skulk_number(options->y)},
      {skulk_string("name"), skulk_string(options->name)},
      {skulk_string("params"), options->params ? *options->params : nil},
      {skulk_string("tags"), options->tag_count ? skulk_table(tags, options->tag_count) : nil},
      {skulk_string("host"), options->host ? skulk_boolean(true) : nil}};
  skulk_value table = skulk_table(fields, SK_COUNT_OF(fields));
  return sk_pack_argument(world, &table);
}

skulk_status skulk_spawn(skulk_world *world, const char *type, const skulk_spawn_options *given, skulk_actor *actor) {
  if (actor) *actor = 0;
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  skulk_spawn_options options;
  Request request = {.world = world, .name = type};
  bool done = sk_require_name(world, type, "the type") &&
              sk_read_options(&world->error, &options, sizeof options, given, "skulk_spawn_options") &&
              sk_record_call(world, &(SkEntry){SK_CALL_SPAWN, .id = options.host, .name = type, .label = options.name,
                                               .x = options.x, .y = options.y, .value = options.params,
                                               .strings = options.tags, .count = options.tag_count}) &&
              pack_spawn(world, &options) && sk_with_lua(world, spawn, &request);
  if (done && actor) *actor = request.agent->actor.id;
  return sk_leave(world, done);
}

static void despawn(lua_State *L, void *agent) {
  sk_agent_despawn(L, agent);
  sk_turn_end(L);
}

skulk_status skulk_despawn(skulk_world *world, skulk_actor actor) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_DESPAWN, .id = actor});
  if (status) return status;
  SkAgent *agent = sk_require_actor(world, actor);
  return sk_leave(world, agent && sk_with_lua(world, despawn, agent));
}

bool skulk_alive(const skulk_world *world, skulk_actor handle) {
  const SkActor *actor = world && !world->memory.failed ? sk_actor_by_id(&world->stage->sim, handle) : NULL;
  return actor && sk_actor_lives(actor);
}

skulk_actor skulk_find(const skulk_world *world, const char *name) {
  const SkActor *actor = world && name && !world->memory.failed ? sk_actor_by_name(&world->stage->sim, name) : NULL;
  return actor ? actor->id : 0;
}

typedef enum Drive { MOVE, TELEPORT, SET_VELOCITY, IMPULSE, FACE } Drive;

static void stop_moving(lua_State *L, void *agent) { sk_agent_stop_moving(L, agent); }

static skulk_status drive(skulk_world *world, skulk_actor actor, Drive how, SkVec v) {
  static const double limits[] = {SK_MAX_COORDINATE, SK_MAX_COORDINATE, SK_MAX_SPEED, SK_MAX_IMPULSE, SK_MAX_ANGLE};
  static const char *const quantities[] = {"a coordinate", "a coordinate", "a velocity", "an impulse", "an angle"};
  static const SkEntryKind calls[] = {SK_CALL_MOVE, SK_CALL_TELEPORT, SK_CALL_SET_VELOCITY, SK_CALL_IMPULSE,
                                      SK_CALL_FACE};
  skulk_status status = sk_enter_call(world, &(SkEntry){calls[how], .id = actor, .x = v.x, .y = v.y});
  if (status) return status;
  SkAgent *agent = sk_require_actor(world, actor);
  if (!agent) return sk_leave(world, false);
  if (!sk_within(v.x, limits[how]) || !sk_within(v.y, limits[how])) {
    return sk_leave(world, sk_fail(&world->error, SKULK_BAD_ARGUMENT, "%s must be a number from %g to %g",
                                   quantities[how], -limits[how], limits[how]));
  }
  SkSim *sim = &world->stage->sim;
  uint32_t body = agent->actor.body;
  if (how == MOVE && sk_body_is_hosted(&sim->physics, body)) {
    SkVec velocity = sk_scale(sk_sub(v, sk_hosted(&sim->physics, body)->from), sim->clock.rate);
    sk_hosted_report(&sim->physics, body, v, sk_limit(velocity, SK_MAX_SPEED));
    return sk_leave(world, true);
  }
  if ((how == MOVE || how == SET_VELOCITY) && !sk_with_lua(world, stop_moving, agent)) return sk_leave(world, false);
  if (how == MOVE && sk_distance(v, sk_body(&sim->physics, body)->position) > SK_MAX_SPEED * sim->clock.dt)
    how = TELEPORT;
  switch (how) {
    case MOVE: sk_move_carry(sim, &agent->actor, v); break;
    case TELEPORT: sk_body_teleport(&sim->physics, body, v); break;
    case SET_VELOCITY: sk_actor_command(sim, &agent->actor, v); break;
    case IMPULSE: sk_body_impulse(&sim->physics, body, v); break;
    case FACE: sk_body_face(&sim->physics, body, v.x); break;
  }
  return sk_leave(world, true);
}

skulk_status skulk_move(skulk_world *world, skulk_actor actor, double x, double y) {
  return drive(world, actor, MOVE, sk_vec(x, y));
}
skulk_status skulk_teleport(skulk_world *world, skulk_actor actor, double x, double y) {
  return drive(world, actor, TELEPORT, sk_vec(x, y));
}
skulk_status skulk_set_velocity(skulk_world *world, skulk_actor actor, double vx, double vy) {
  return drive(world, actor, SET_VELOCITY, sk_vec(vx, vy));
}
skulk_status skulk_impulse(skulk_world *world, skulk_actor actor, double x, double y) {
  return drive(world, actor, IMPULSE, sk_vec(x, y));
}
skulk_status skulk_face(skulk_world *world, skulk_actor actor, double angle) {
  return drive(world, actor, FACE, sk_vec(angle, 0));
}

skulk_status skulk_impulse_at(skulk_world *world, skulk_actor actor, double x, double y, double at_x, double at_y) {
  skulk_status status =
      sk_enter_call(world, &(SkEntry){SK_CALL_IMPULSE_AT, .id = actor, .x = x, .y = y, .w = at_x, .h = at_y});
  if (status) return status;
  const SkAgent *agent = sk_require_actor(world, actor);
  bool valid = agent && sk_require_point(world, at_x, at_y) &&
               sk_require_argument(world, sk_within(x, SK_MAX_IMPULSE) && sk_within(y, SK_MAX_IMPULSE),
                                   "an impulse must be a number from -1e+12 to 1e+12");
  if (valid) sk_body_impulse_at(&world->stage->sim.physics, agent->actor.body, sk_vec(x, y), sk_vec(at_x, at_y));
  return sk_leave(world, valid);
}

skulk_status skulk_set_angular_velocity(skulk_world *world, skulk_actor actor, double rate) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_SET_ANGULAR_VELOCITY, .id = actor, .x = rate});
  if (status) return status;
  SkAgent *agent = sk_require_actor(world, actor);
  const SkPhysics *physics = &world->stage->sim.physics;
  bool valid = agent &&
               sk_require_argument(world, sk_within(rate, SK_MAX_SPIN),
                                   "an angular velocity must be a number from -1000 to 1000") &&
               sk_require_argument(world, sk_body(physics, agent->actor.body)->rig->rotates, SK_CANNOT_SPIN);
  if (valid) sk_agent_command_turn(&world->stage->script, agent, SK_TURNING_HELD, rate);
  return sk_leave(world, valid);
}

static void push_mem_to_read(lua_State *L, const Request *request) {
  /* Reading must not make an actor's mem, since a table's age shows in `pairs`. */
  if (request->agent) {
    sk_agent_push(L, request->agent);
    if (lua_getiuservalue(L, -1, SK_VALUE_MEM) == LUA_TNIL) lua_newtable(L);
  } else {
    sk_push_mem(L, NULL);
  }
}

static void get_mem(lua_State *L, void *context) {
  const Request *request = context;
  push_mem_to_read(L, request);
  if (request->name) {
    sk_push_string(L, request->name);
    lua_rawget(L, -2);
  }
  sk_arena_reset(&request->world->mem_arena);
  *request->value = sk_data_export(L, -1, &request->world->mem_arena, SK_PACK_TREE, "mem");
}

static void show_mem(lua_State *L, void *context) {
  const Request *request = context;
  push_mem_to_read(L, request);
  sk_arena_reset(&request->world->facts_arena);
  *request->value = sk_data_export(L, -1, &request->world->facts_arena, SK_PACK_SHOWN, "mem");
}

static skulk_status read_mem(skulk_world *world, skulk_actor actor, const char *key, skulk_value *value,
                             void (*read)(lua_State *L, void *context)) {
  if (value) *value = (skulk_value){0};
  skulk_status status = sk_enter(world, SK_READS);
  if (status) return status;
  Request request = {world, actor ? sk_require_actor(world, actor) : NULL, key, value};
  return sk_leave(world, (request.agent || !actor) && sk_require_argument(world, value, "`value` is null") &&
                             sk_with_lua(world, read, &request));
}

skulk_status skulk_get_mem(skulk_world *world, skulk_actor actor, const char *key, skulk_value *value) {
  return read_mem(world, actor, key, value, get_mem);
}

skulk_status skulk_inspect_mem(skulk_world *world, skulk_actor actor, skulk_value *facts) {
  return read_mem(world, actor, NULL, facts, show_mem);
}

static void set_mem(lua_State *L, void *context) {
  const Request *request = context;
  sk_push_mem(L, request->agent);
  sk_push_string(L, request->name);
  sk_push_argument(L, request->world);
  lua_rawset(L, -3);
}

skulk_status skulk_set_mem(skulk_world *world, skulk_actor actor, const char *key, const skulk_value *value) {
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_SET_MEM, .id = actor, .name = key, .value = value});
  if (status) return status;
  Request request = {world, actor ? sk_require_actor(world, actor) : NULL, key, NULL};
  return sk_leave(world, (request.agent || !actor) && sk_require_argument(world, key, "the key is null") &&
                             sk_pack_argument(world, value) && sk_with_lua(world, set_mem, &request));
}

static bool is_text(const skulk_value *value, const char *text) {
  return value->type == SKULK_STRING && value->length == strlen(text) && !memcmp(value->as.string, text, value->length);
}

static bool require_path(skulk_world *world, const skulk_value *path, bool of_actor) {
  bool is_array = path && path->type == SKULK_TABLE && path->length >= 2 && path->length <= SK_MAX_DATA_DEPTH;
  for (size_t i = 0; is_array && i < path->length; i++) {
    const skulk_value *place = &path->as.entries[i].key, *key = &path->as.entries[i].value;
    is_array = place->type == SKULK_INTEGER && place->as.integer == (int64_t)i + 1 && key->type != SKULK_NIL &&
               key->type != SKULK_TABLE && (key->type != SKULK_NUMBER || !isnan(key->as.number));
    if (is_array && key->type == SKULK_ACTOR && !sk_require_actor(world, key->as.actor)) return false;
  }
  const skulk_value *root = is_array ? &path->as.entries[0].value : NULL;
  return sk_require_argument(
      world, root && (is_text(root, "mem") || (of_actor && is_text(root, "params"))),
      "the path must be an array of \"mem\", or of an actor's \"params\", and then 1 to 99 keys");
}

static void set_value(lua_State *L, void *context) {
  const Request *request = context;
  sk_push_argument(L, request->world);
  lua_rawgeti(L, -1, 1);
  lua_rawgeti(L, -2, 2);
  sk_change_value(L, request->agent);
}

skulk_status skulk_set_value(skulk_world *world, skulk_actor actor, const skulk_value *path, const skulk_value *value) {
  const skulk_value nil = {0};
  const skulk_entry both[] = {{skulk_integer(1), path ? *path : nil}, {skulk_integer(2), value ? *value : nil}};
  const skulk_value pair = skulk_table(both, SK_COUNT_OF(both));
  skulk_status status = sk_enter_call(world, &(SkEntry){SK_CALL_SET_VALUE, .id = actor, .value = &pair});
  if (status) return status;
  Request request = {.world = world, .agent = actor ? sk_require_actor(world, actor) : NULL};
  return sk_leave(world, (request.agent || !actor) && sk_pack_argument(world, &pair) &&
                             require_path(world, path, actor) && sk_with_lua(world, set_value, &request));
}
