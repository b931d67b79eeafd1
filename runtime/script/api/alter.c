/* An actor's methods for changing its tags, its body and its sensors in play. */
#include "physics/alterations.h"
#include "script/api/api.h"

#define LARGEST_SIZE 1e6
enum { BYTES_PER_WORK = 16 };

static SkPhysics *physics_of(lua_State *L) { return &sk_script_of(L)->sim->physics; }
static const SkRig *rig_of(lua_State *L, const SkAgent *agent) {
  return sk_body(physics_of(L), agent->actor.body)->rig;
}

/* The same as sk_may_command(), and charges for a new rig. */
static bool may_alter(lua_State *L, const SkAgent *agent) {
  if (!sk_may_command(L, agent)) return false;
  const SkRig *rig = rig_of(L, agent);
  int64_t walls = rig->type == SK_STATIC ? (int64_t)SK_COST_WALL * (rig->part_count + 1) : 0;
  sk_sandbox_charge(L, SK_COST_TASK + (int64_t)sk_rig_size(rig) / BYTES_PER_WORK + walls);
  return true;
}

static void check_has_body(lua_State *L, const SkAgent *agent, const char *call) {
  if (!rig_of(L, agent)->has_shape) sk_raise(L, "%s needs a `body` in the definition, and this actor has none", call);
}

static SkSwitch check_switch(lua_State *L, int index, const char *what) {
  if (lua_isnil(L, index)) return SK_AS_DEFINED;
  if (!lua_isboolean(L, index))
    sk_raise(L, "%s must be true, false, or nil for what the definition says, and is %s", what,
             lua_isnone(L, index) ? "missing" : sk_push_description(L, index));
  return lua_toboolean(L, index) ? SK_SWITCHED_ON : SK_SWITCHED_OFF;
}

static double size_or_zero(lua_State *L, int index, const char *what) {
  return lua_isnoneornil(L, index) ? 0 : sk_check_number(L, index, what, SK_MIN_SIZE, LARGEST_SIZE);
}

static int set_tag(lua_State *L, bool has) {
  const SkAgent *agent = sk_check_receiver(L);
  SkName tag = sk_check_passing_name(L, 2, "the tag");
  SkSim *sim = sk_script_of(L)->sim;
  if (!may_alter(L, agent) || sk_tags_have(sk_actor_tags(sim, &agent->actor), tag) == has) return 0;
  bool fits = sk_body_set_tag(&sim->physics, agent->actor.body, tag, has);
  sk_check_memory(L);
  if (!fits) sk_raise(L, "too many tags: an actor may have %d", SK_MAX_TAGS);
  sk_trip_choose_again(sim, agent->actor.body);
  return 0;
}

static int add_tag(lua_State *L) { return set_tag(L, true); }
static int remove_tag(lua_State *L) { return set_tag(L, false); }

static int set_solid(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  SkSwitch solid = check_switch(L, 2, "solid");
  if (!may_alter(L, agent)) return 0;
  if (solid == SK_SWITCHED_ON) check_has_body(L, agent, "set_solid");
  sk_body_set_solid(physics_of(L), agent->actor.body, solid);
  sk_check_memory(L);
  return 0;
}

static bool would_squash_a_circle(const SkRig *rig, SkVec size) {
  SkForm form = sk_rig_form(rig, sk_vec(1, 0));
  if (size.y == 0 || fabs(sk_cross(sk_unit(size), sk_unit(rig->shape.half))) < 1e-6) return false;
  for (uint32_t i = 0; i < sk_form_size(&form); i++) {
    if (!sk_form_unturned(&form, i)->count) return true;
  }
  return false;
}

static int set_size(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  SkVec size = {0, size_or_zero(L, 3, "the height")};
  size.x = size.y > 0 ? sk_check_number(L, 2, "the width", SK_MIN_SIZE, LARGEST_SIZE) : size_or_zero(L, 2, "the width");
  if (!may_alter(L, agent)) return 0;
  check_has_body(L, agent, "set_size");
  if (would_squash_a_circle(rig_of(L, agent), size))
    sk_raise(L, "a body with a circle keeps its proportions; give set_size only the width");
  if (!sk_body_set_size(physics_of(L), agent->actor.body, size))
    sk_raise(L, "at that size one of the body's shapes would be too thin or too large");
  sk_check_memory(L);
  return 0;
}

static uint32_t check_sensor_place(lua_State *L, const SkAgent *agent) {
  return (uint32_t)(sk_check_sensor(L, 2, rig_of(L, agent)) - rig_of(L, agent)->sensors);
}

static int set_sensor(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  SkSwitch enabled = check_switch(L, 3, "enabled");
  sk_sandbox_charge(L, SK_COST_SMALL);
  if (sk_may_command(L, agent))
    sk_body_switch_sensor(physics_of(L), agent->actor.body, check_sensor_place(L, agent), enabled);
  sk_check_memory(L);
  return 0;
}

static int set_range(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  double range = size_or_zero(L, 3, "the range");
  if (may_alter(L, agent) && !sk_body_set_range(physics_of(L), agent->actor.body, check_sensor_place(L, agent), range))
    sk_raise(L, "at that range one of the sensor's shapes would be too thin or too large");
  sk_check_memory(L);
  return 0;
}

static int sensor(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  const SkSensor *found = sk_actor_lives(&agent->actor) ? sk_check_sensor(L, 2, rig_of(L, agent)) : NULL;
  lua_pushboolean(L, found && sk_sensor_is_on(physics_of(L), agent->actor.body, found));
  lua_pushnumber(L, found ? sk_sensor_range(found) : 0);
  return 2;
}

const luaL_Reg sk_alter_methods[] = {
    {"add_tag", add_tag},       {"remove_tag", remove_tag}, {"set_solid", set_solid}, {"set_size", set_size},
    {"set_sensor", set_sensor}, {"set_range", set_range},   {"sensor", sensor},       {NULL, NULL}};
