/* Noises, which actors hear through the air and, less far, through walls. */
#include "script/api/api.h"
#include "script/values/data.h"

#define MUFFLING 0.5 /* what is left of the radius behind something that hides */

static bool can_hear(SkPhysics *physics, uint32_t body, SkVec at, double radius) {
  SkVec ear = sk_body(physics, body)->position;
  double distance = sk_distance(at, ear);
  return distance <= radius * MUFFLING ||
         (distance <= radius && !sk_sight_blocked_for(physics, at, ear, SK_NONE, body));
}

static int noise(lua_State *L) {
  SkScript *script = sk_check_world(L);
  SkSim *sim = script->sim;
  SkVec at = sk_check_point(L, 2);
  double radius = sk_check_number(L, 4, "the radius", 0, SK_MAX_SIZE);
  sk_check_may_build(L);
  lua_settop(L, 5);
  sk_data_check(L, 5, "a noise's data");
  lua_createtable(L, 0, 4);
  sk_push_vec(L, at);
  lua_setfield(L, 6, "y");
  lua_setfield(L, 6, "x");
  sk_agent_push(L, script->turn.agent);
  lua_setfield(L, 6, "source");
  lua_pushvalue(L, 5);
  lua_setfield(L, 6, "data");

  uint64_t before = sim->physics.work;
  sk_find_near(&sim->physics, at, radius, 0);
  const SkKeyedList *found = &sim->physics.found;
  sk_sandbox_charge(L, SK_COST_TASK + (int64_t)found->count * SK_COST_SMALL);
  /* Listed first, since sending can fault a third actor and so reuse the query's answer. */
  lua_newtable(L);
  lua_Integer hearers = 0;
  SK_EACH (const SkKeyed, entry, *found) {
    SkAgent *agent = sk_agent_of(sk_actor_of_body(sim, (uint32_t)entry->number));
    if (agent == script->turn.agent || !can_hear(&sim->physics, (uint32_t)entry->number, at, radius)) continue;
    sk_agent_push(L, agent);
    lua_rawseti(L, 7, ++hearers);
  }
  sk_charge_physics(L, before);
  for (lua_Integer i = 1; i <= hearers; i++) {
    lua_rawgeti(L, 7, i);
    sk_send(L, sk_to_agent(L, -1), "noise", 6);
    lua_settop(L, 7);
  }
  return 0;
}

const luaL_Reg sk_world_noise_methods[] = {{"noise", noise}, {NULL, NULL}};
