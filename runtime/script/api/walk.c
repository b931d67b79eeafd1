/* A walker's methods. */
#include "physics/walkers.h"
#include "script/api/api.h"

static SkSim *sim_of(lua_State *L) { return sk_script_of(L)->sim; }

static const SkRig *check_walker(lua_State *L, const SkActor *actor) {
  const SkRig *rig = sk_body(&sim_of(L)->physics, actor->body)->rig;
  if (!rig->walks) sk_raise(L, "this actor is not a walker; give its body one, as in walker = { jump = 72 }");
  return rig;
}

/* Null unless it stands on something. */
static const SkWalker *check_footing(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  SkPhysics *physics = &sim_of(L)->physics;
  if (!sk_actor_lives(actor) || !sk_body_walks(physics, actor->body)) return NULL;
  if (!sk_walker_is_settled(physics, sk_body(physics, actor->body), sk_walker(physics, actor->body)))
    sk_sandbox_charge(L, SK_COST_TASK);
  const SkWalker *walker = sk_walker_settle(physics, actor->body);
  return walker->grounded ? walker : NULL;
}

static int grounded(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  const SkPhysics *physics = &sim_of(L)->physics;
  bool is_borne = sk_actor_lives(actor) && !sk_body_walks(physics, actor->body) &&
                  sk_body_extra(physics, actor->body)->footing != SK_FOOTING_NONE &&
                  physics->gravity.y * sk_body_gravity(physics, actor->body) != 0;
  lua_pushboolean(L, is_borne || check_footing(L));
  return 1;
}

static int ground(lua_State *L) {
  const SkWalker *walker = check_footing(L);
  if (!walker) {
    lua_pushnil(L);
    return 1;
  }
  SkPhysics *physics = &sim_of(L)->physics;
  uint32_t index = sk_check_receiver(L)->actor.body, other = sk_walker_ground(physics, index);
  sk_sandbox_charge(L, SK_COST_TASK);
  SkTerrain terrain = sk_terrain_of(physics, index);
  terrain.bodies = &other;
  terrain.body_count = other != SK_NONE && sk_body(physics, other)->flags & SK_BODY_SOLID;
  SkFoothold hold = {.wall = SK_NONE};
  sk_walker_find_hold(&terrain, walker, sk_terrain_flip(&terrain, walker->placed), terrain.step, &hold);
  SkVec normal = sk_terrain_flip(&terrain, sk_unit(sk_vec(hold.slope + 0.0, -1)));
  lua_createtable(L, 0, 4);
  if (other != SK_NONE) {
    sk_agent_push(L, sk_agent_of(sk_actor_of_body(sim_of(L), other)));
    lua_setfield(L, -2, "other");
  } else if (hold.wall != SK_NONE) {
    lua_pushinteger(L, physics->walls.pieces.items[hold.wall].group);
    lua_setfield(L, -2, "wall");
  }
  sk_push_vec(L, normal);
  lua_setfield(L, -3, "ny");
  lua_setfield(L, -2, "nx");
  lua_pushboolean(L, hold.one_way);
  lua_setfield(L, -2, "one_way");
  return 1;
}

static int walk(lua_State *L) {
  static const char *const keys[] = {"fall", "face", "timeout", NULL};
  SkTask *task = sk_check_task(L, true);
  SkAgent *agent = task->head.agent;
  check_walker(L, &agent->actor);
  double way = sk_check_number(L, 2, "the direction", -SK_MAX_IMPULSE, SK_MAX_IMPULSE);
  if (way == 0) sk_raise(L, "the direction must be -1 for left or 1 for right, not 0");
  double speed = sk_check_number(L, 3, "speed", 0, SK_MAX_SPEED);
  SkMoveRequest request = sk_check_move_options(L, 4, "walk's options", keys, false);
  sk_agent_stop_moving(L, agent);
  sk_move_walk(sim_of(L), &agent->actor, way < 0 ? -1 : 1, speed, task);
  sk_move_set_options(sim_of(L), &agent->actor, request.move);
  return sk_block_on_move(L, task, true, request.times_out ? &request.timeout : NULL);
}

static int jump(lua_State *L) {
  SkTask *task = sk_check_task(L, true);
  SkAgent *agent = task->head.agent;
  check_walker(L, &agent->actor);
  double height = lua_isnoneornil(L, 2) ? SK_MAX_JUMP : sk_check_number(L, 2, "the height", 0, SK_MAX_JUMP);
  double commanded = sk_body(&sim_of(L)->physics, agent->actor.body)->command.x / sk_actor_pace(&agent->actor);
  double sideways = lua_isnoneornil(L, 3) ? sk_clamp(commanded, -SK_MAX_SPEED, SK_MAX_SPEED)
                                          : sk_check_number(L, 3, "vx", -SK_MAX_SPEED, SK_MAX_SPEED);
  sk_agent_stop_moving(L, agent);
  sk_move_jump(sim_of(L), &agent->actor, height, sideways, task);
  return sk_block_on_move(L, task, true, NULL);
}

static int jump_to(lua_State *L) {
  SkTask *task = sk_check_task(L, true);
  SkAgent *agent = task->head.agent;
  check_walker(L, &agent->actor);
  SkVec target = sk_check_point(L, 2);
  double speed = lua_isnoneornil(L, 4) ? SK_MAX_SPEED : sk_check_number(L, 4, "speed", 0, SK_MAX_SPEED);
  sk_sandbox_charge(L, SK_COST_SPAWN);
  sk_agent_stop_moving(L, agent);
  sk_move_jump_to(sim_of(L), &agent->actor, target, speed, task);
  return sk_block_on_move(L, task, true, NULL);
}

static int drop(lua_State *L) {
  SkTask *task = sk_check_task(L, true);
  check_walker(L, &task->head.agent->actor);
  sk_agent_stop_moving(L, task->head.agent);
  sk_move_drop(sim_of(L), &task->head.agent->actor, task);
  return sk_block_on_move(L, task, true, NULL);
}

const luaL_Reg sk_walk_methods[] = {{"grounded", grounded}, {"ground", ground}, {"walk", walk}, {"jump", jump},
                                    {"jump_to", jump_to},   {"drop", drop},     {NULL, NULL}};
