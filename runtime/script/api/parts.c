/* An actor's methods for being carried by another. */
#include "physics/attachments.h"
#include "script/api/api.h"

static void charge_for_trees(lua_State *L, const SkPhysics *physics, uint32_t part, uint32_t parent) {
  int64_t bodies = sk_body_tree_size(physics, sk_body_root(physics, part)) +
                   sk_body_tree_size(physics, sk_body_root(physics, parent));
  sk_sandbox_charge(L, SK_COST_WALL + bodies + (int64_t)sk_body_tree_size(physics, part) * SK_COST_SMALL +
                           (int64_t)sk_body(physics, part)->rig->all_parts * SK_COST_SMALL);
}

static SkVec present_offset(const SkPhysics *physics, uint32_t part, uint32_t parent, bool turns) {
  const SkBody *carrier = sk_body(physics, parent);
  SkVec arm = sk_sub(sk_body(physics, part)->position, carrier->position);
  return turns ? sk_rotate(arm, sk_vec(carrier->facing.x, -carrier->facing.y)) : arm;
}

static int attach(lua_State *L) {
  SkPhysics *physics = &sk_script_of(L)->sim->physics;
  const SkAgent *agent = sk_check_receiver(L), *other = sk_check_agent(L, 2, "the parent");
  bool turns = false, has_offset = false;
  SkVec offset = {0, 0};
  if (!lua_isnoneornil(L, 3)) {
    sk_check_keys(L, 3, "attach's options", (const char *const[]){"offset", "turns", NULL});
    turns = sk_boolean_field(L, 3, "turns", false);
    has_offset = sk_push_field(L, 3, "offset") != LUA_TNIL;
    if (has_offset) offset = sk_check_pair(L, lua_gettop(L), "'offset'");
  }
  bool both_live = sk_may_command(L, agent) && sk_actor_lives(&other->actor);
  lua_pushboolean(L, both_live);
  if (!both_live) return 1;
  uint32_t part = agent->actor.body, parent = other->actor.body;
  charge_for_trees(L, physics, part, parent);
  if (sk_body_carries(physics, part, parent))
    sk_raise(L, "attach would make a loop: the parent is %s",
             part == parent ? "this same actor" : "a part of this actor");
  if (!sk_body_has_room_for(physics, parent, part))
    sk_raise(L, "too many parts: %d actors at most may be attached together", SK_MAX_TREE);
  if (!has_offset) offset = present_offset(physics, part, parent, turns);
  if (sk_length(offset) > SK_MAX_ANCHOR) sk_raise(L, "a part must be within %g pixels of its parent", SK_MAX_ANCHOR);
  if (turns && has_offset) sk_body_face(physics, part, sk_body_angle(physics, parent));
  sk_body_attach(physics, part, parent, offset, turns);
  sk_check_memory(L);
  return 1;
}

static int detach(lua_State *L) {
  SkPhysics *physics = &sk_script_of(L)->sim->physics;
  const SkAgent *agent = sk_check_receiver(L);
  if (!sk_may_command(L, agent)) return 0;
  charge_for_trees(L, physics, agent->actor.body, agent->actor.body);
  sk_body_detach(physics, agent->actor.body);
  sk_check_memory(L);
  return 0;
}

static int parent(lua_State *L) {
  const SkSim *sim = sk_script_of(L)->sim;
  const SkActor *actor = &sk_check_receiver(L)->actor;
  uint32_t body = sk_actor_lives(actor) ? sk_body_parent(&sim->physics, actor->body) : SK_NONE;
  sk_agent_push(L, body == SK_NONE ? NULL : sk_agent_of(sk_actor_of_body(sim, body)));
  return 1;
}

static int parts(lua_State *L) {
  const SkSim *sim = sk_script_of(L)->sim;
  const SkActor *actor = &sk_check_receiver(L)->actor;
  uint32_t part = sk_actor_lives(actor) ? sk_body_first_part(&sim->physics, actor->body) : SK_NONE;
  lua_newtable(L);
  for (lua_Integer listed = 1; part != SK_NONE; part = sk_part_next_sibling(&sim->physics, part), listed++) {
    sk_sandbox_charge(L, 4);
    sk_agent_push(L, sk_agent_of(sk_actor_of_body(sim, part)));
    lua_rawseti(L, -2, listed);
  }
  return 1;
}

const luaL_Reg sk_part_methods[] = {
    {"attach", attach}, {"detach", detach}, {"parent", parent}, {"parts", parts}, {NULL, NULL}};
