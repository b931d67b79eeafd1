/* The world's methods for asking what lies along a line, in a shape or at a place. */
#include "physics/probes.h"
#include "script/api/api.h"
#include "script/values/forms.h"

static SkProbe new_probe(lua_State *L) {
  SkProbe probe = sk_probe_new(&sk_check_world(L)->sim->physics);
  probe.most_work = sk_sandbox_work_left(L);
  return probe;
}

/* An actor that has died counts as a point. */
static SkProbe check_shape(lua_State *L, int index) {
  static const char *const keys[] = {"radius", "w", "h", "points", "shapes", "angle", NULL};
  SkProbe probe = new_probe(L);
  const SkAgent *agent = sk_to_agent(L, index);
  if (agent && sk_actor_lives(&agent->actor)) sk_probe_as_body(&probe, agent->actor.body);
  if (agent) return probe;
  if (!lua_istable(L, index))
    sk_raise(L, "the shape must be an actor, or a table such as { w = 16, h = 8 }, and is %s",
             sk_push_description(L, index));
  int top = lua_gettop(L);
  sk_sandbox_charge(L, SK_COST_TASK);
  sk_check_keys(L, index, "the shape", keys);
  SkRig *draft = sk_check_draft(L);
  sk_read_body_form(L, index, "the shape", draft);
  sk_probe_as_draft(&probe, draft, sk_number_field(L, index, "angle", -SK_MAX_ANGLE, SK_MAX_ANGLE, 0));
  lua_settop(L, top);
  return probe;
}

/* False for an actor that has died, which nothing stops. */
static bool check_filter(lua_State *L, int index, SkProbe *probe) {
  if (lua_isnoneornil(L, index)) return true;
  const SkAgent *agent = sk_to_agent(L, index);
  if (!agent && lua_type(L, index) != LUA_TSTRING)
    sk_raise(L, "the filter must be a tag or an actor, and is %s", sk_push_description(L, index));
  probe->tag = agent ? 0 : sk_check_passing_name(L, index, "the tag");
  probe->mover = agent && sk_actor_lives(&agent->actor) ? agent->actor.body : SK_NONE;
  return !agent || probe->mover != SK_NONE;
}

static int push_hit(lua_State *L, const SkRayHit *hit, SkVec from, SkVec to) {
  if (!hit) {
    lua_pushnil(L);
    return 1;
  }
  SkVec at = sk_lerp(from, to, hit->impact.at);
  static const char *const keys[] = {"x", "y", "nx", "ny", "distance"};
  const double values[] = {at.x, at.y, hit->impact.normal.x + 0.0, hit->impact.normal.y + 0.0,
                           sk_distance(from, to) * hit->impact.at};
  lua_createtable(L, 0, 6);
  for (size_t i = 0; i < SK_COUNT_OF(keys); i++) {
    lua_pushnumber(L, values[i]);
    lua_setfield(L, -2, keys[i]);
  }
  sk_agent_push(L, hit->body == SK_NONE ? NULL : sk_agent_of(sk_actor_of_body(sk_script_of(L)->sim, hit->body)));
  lua_setfield(L, -2, "other");
  return 1;
}

static int push_found(lua_State *L) {
  const SkSim *sim = sk_script_of(L)->sim;
  const SkKeyedList *found = &sim->physics.found;
  sk_sandbox_charge(L, (int64_t)found->count * SK_COST_SMALL);
  lua_createtable(L, (int)found->count, 0);
  for (size_t i = 0; i < found->count; i++) {
    sk_agent_push(L, sk_agent_of(sk_actor_of_body(sim, (uint32_t)found->items[i].number)));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int near(lua_State *L) {
  SkSim *sim = sk_check_world(L)->sim;
  SkVec point = sk_check_point(L, 2);
  double radius = sk_check_number(L, 4, "the radius", 0, SK_MAX_SIZE);
  uint64_t before = sim->physics.work;
  sk_find_near(&sim->physics, point, radius, lua_isnoneornil(L, 5) ? 0 : sk_check_passing_name(L, 5, "the tag"));
  sk_charge_physics(L, before);
  sk_sandbox_charge(L, SK_COST_TASK);
  return push_found(L);
}

static int raycast(lua_State *L) {
  SkProbe probe = new_probe(L);
  SkVec from = sk_check_point(L, 2), to = sk_check_point(L, 4);
  bool may_hit = check_filter(L, 6, &probe);
  uint64_t before = probe.physics->work;
  SkRayHit hit;
  bool met = may_hit && sk_raycast(probe.physics, from, to, probe.tag, probe.mover, &hit);
  sk_charge_physics(L, before);
  sk_sandbox_charge(L, SK_COST_WALL);
  return push_hit(L, met ? &hit : NULL, from, to);
}

static int line_of_sight(lua_State *L) {
  SkSim *sim = sk_check_world(L)->sim;
  SkVec from = sk_check_point(L, 2), to = sk_check_point(L, 4);
  uint64_t before = sim->physics.work;
  lua_pushboolean(L, !sk_sight_blocked(&sim->physics, from, to));
  sk_charge_physics(L, before);
  sk_sandbox_charge(L, SK_COST_WALL);
  return 1;
}

static int shapecast(lua_State *L) {
  SkProbe probe = check_shape(L, 2);
  SkVec from = sk_check_point(L, 3), to = sk_check_point(L, 5);
  SkRayHit hit;
  bool met = check_filter(L, 7, &probe) && sk_probe_cast(&probe, from, sk_sub(to, from), &hit);
  sk_sandbox_charge(L, sk_probe_cost(&probe));
  return push_hit(L, met ? &hit : NULL, from, to);
}

static int overlapping(lua_State *L) {
  SkProbe probe = check_shape(L, 2);
  SkVec at = sk_check_point(L, 3);
  probe.mover = SK_NONE;
  probe.physics->found.count = 0;
  if (check_filter(L, 5, &probe)) sk_probe_overlaps(&probe, at);
  sk_sandbox_charge(L, sk_probe_cost(&probe));
  return push_found(L);
}

static int is_free(lua_State *L) {
  SkProbe probe = check_shape(L, 2);
  SkVec place;
  lua_pushboolean(L, sk_probe_nearest_free(&probe, sk_check_point(L, 3), 0, &place));
  sk_sandbox_charge(L, sk_probe_cost(&probe));
  return 1;
}

static int nearest_free(lua_State *L) {
  SkProbe probe = check_shape(L, 2);
  SkVec at = sk_check_point(L, 3), place;
  double within = lua_isnoneornil(L, 5) ? SK_MAX_SIZE : sk_check_number(L, 5, "the distance", 0, SK_MAX_SIZE);
  bool found = sk_probe_nearest_free(&probe, at, within, &place);
  sk_sandbox_charge(L, sk_probe_cost(&probe));
  if (found) return sk_push_vec(L, place);
  lua_pushnil(L);
  return 1;
}

const luaL_Reg sk_world_space_methods[] = {{"near", near},
                                           {"raycast", raycast},
                                           {"line_of_sight", line_of_sight},
                                           {"shapecast", shapecast},
                                           {"overlapping", overlapping},
                                           {"is_free", is_free},
                                           {"nearest_free", nearest_free},
                                           {NULL, NULL}};
