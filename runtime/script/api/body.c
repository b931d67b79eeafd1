/* An actor's methods for its body, its life, its senses and chance. Commands to the dead do nothing. */
#include "physics/attachments.h"
#include "physics/probes.h"
#include "script/api/api.h"

static SkSim *sim_of(lua_State *L) { return sk_script_of(L)->sim; }

static int position(lua_State *L) { return sk_push_vec(L, sk_actor_position(sim_of(L), &sk_check_receiver(L)->actor)); }
static int velocity(lua_State *L) { return sk_push_vec(L, sk_actor_velocity(sim_of(L), &sk_check_receiver(L)->actor)); }

static int facing(lua_State *L) {
  lua_pushnumber(L, sk_actor_facing(sim_of(L), &sk_check_receiver(L)->actor));
  return 1;
}

static int size(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  return sk_push_vec(L, sk_actor_lives(actor) ? sk_scale(sk_body(&sim_of(L)->physics, actor->body)->rig->shape.half, 2)
                                              : sk_vec(0, 0));
}

static double speed_or_free(lua_State *L, int index, const char *what) {
  return lua_isnoneornil(L, index) ? NAN : sk_check_number(L, index, what, -SK_MAX_SPEED, SK_MAX_SPEED);
}

static int set_velocity(lua_State *L) {
  SkAgent *agent = sk_check_receiver(L);
  double x = speed_or_free(L, 2, "vx"), y = speed_or_free(L, 3, "vy");
  if (!sk_may_command(L, agent)) return 0;
  sk_agent_stop_moving(L, agent);
  sk_actor_command(sim_of(L), &agent->actor, sk_vec(x, y));
  return 0;
}

/* The same as sk_may_command(), for a call that moves its parts too. */
static bool may_move(lua_State *L, const SkAgent *agent) {
  if (!sk_may_command(L, agent)) return false;
  uint32_t parts = sk_body_tree_size(&sim_of(L)->physics, agent->actor.body) - 1;
  if (parts) sk_sandbox_charge(L, (int64_t)parts * SK_COST_SMALL);
  return true;
}

static int teleport(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  SkVec to = sk_check_point(L, 2);
  sk_sandbox_charge(L, SK_COST_SMALL);
  uint64_t before = sim_of(L)->physics.work;
  if (may_move(L, agent)) sk_body_teleport(&sim_of(L)->physics, agent->actor.body, to);
  sk_charge_physics(L, before);
  return 0;
}

static int impulse(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  double x = sk_check_number(L, 2, "x", -SK_MAX_IMPULSE, SK_MAX_IMPULSE),
         y = sk_check_number(L, 3, "y", -SK_MAX_IMPULSE, SK_MAX_IMPULSE);
  if (lua_isnoneornil(L, 4) && lua_isnoneornil(L, 5)) {
    if (sk_may_command(L, agent)) sk_body_impulse(&sim_of(L)->physics, agent->actor.body, sk_vec(x, y));
    return 0;
  }
  double at_x = sk_check_number(L, 4, "at_x", -SK_MAX_COORDINATE, SK_MAX_COORDINATE),
         at_y = sk_check_number(L, 5, "at_y", -SK_MAX_COORDINATE, SK_MAX_COORDINATE);
  if (sk_may_command(L, agent))
    sk_body_impulse_at(&sim_of(L)->physics, agent->actor.body, sk_vec(x, y), sk_vec(at_x, at_y));
  return 0;
}

static int angular_velocity(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  lua_pushnumber(L, sk_actor_lives(actor) ? sk_body_extra(&sim_of(L)->physics, actor->body)->measured_spin + 0.0 : 0);
  return 1;
}

static int command_turn(lua_State *L, SkTurning turning, const char *what, double most) {
  SkAgent *agent = sk_check_receiver(L);
  bool freed = lua_isnoneornil(L, 2);
  double amount = freed ? 0 : sk_check_number(L, 2, what, -most, most);
  if (!sk_may_command(L, agent)) return 0;
  SkPhysics *physics = &sim_of(L)->physics;
  if (!sk_body(physics, agent->actor.body)->rig->rotates) sk_raise(L, SK_CANNOT_SPIN);
  sk_agent_command_turn(sk_script_of(L), agent, freed ? SK_TURNING_FREE : turning, amount);
  return 0;
}

static int set_angular_velocity(lua_State *L) {
  return command_turn(L, SK_TURNING_HELD, "the angular velocity", SK_MAX_SPIN);
}

static int set_torque(lua_State *L) { return command_turn(L, SK_TURNING_TORQUE, "the torque", SK_MAX_FORCE); }

static int gravity(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  if (lua_gettop(L) > 1) sk_raise(L, "an actor's gravity() takes no argument; to change it, call set_gravity");
  lua_pushnumber(L, sk_actor_lives(actor) ? sk_body_gravity(&sim_of(L)->physics, actor->body) : 0);
  return 1;
}

static int set_gravity(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  if (lua_gettop(L) > 2) sk_raise(L, "set_gravity takes one number, a multiple of the world's gravity");
  double multiple = NAN;
  if (lua_isboolean(L, 2)) {
    multiple = lua_toboolean(L, 2);
  } else if (!lua_isnoneornil(L, 2)) {
    multiple = sk_check_number(L, 2, "the multiple of gravity", -SK_MAX_GRAVITY_SCALE, SK_MAX_GRAVITY_SCALE);
  }
  if (!sk_may_command(L, agent)) return 0;
  SkPhysics *physics = &sim_of(L)->physics;
  if (sk_body(physics, agent->actor.body)->rig->type != SK_DYNAMIC && fabs(multiple) > 0)
    sk_raise(L, "only a dynamic body feels gravity, and this actor has none");
  sk_body_set_gravity(physics, agent->actor.body, multiple);
  return 0;
}

static double check_angle(lua_State *L, int index) {
  return sk_check_number(L, index, "the angle", -SK_MAX_ANGLE, SK_MAX_ANGLE);
}

static int face(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  double angle = check_angle(L, 2);
  if (may_move(L, agent)) sk_body_face(&sim_of(L)->physics, agent->actor.body, angle);
  return 0;
}

static int look(lua_State *L) {
  const SkAgent *agent = sk_check_receiver(L);
  bool ahead = lua_isnoneornil(L, 2);
  double angle = ahead ? 0 : check_angle(L, 2);
  if (!sk_may_command(L, agent)) return 0;
  SkPhysics *physics = &sim_of(L)->physics;
  sk_body_extra(physics, agent->actor.body)->look = sk_heading(angle);
  sk_body_set_flag(physics, agent->actor.body, SK_BODY_LOOKING, !ahead);
  return 0;
}

static SkVec way_to_other(lua_State *L) {
  SkVec from = sk_actor_position(sim_of(L), &sk_check_receiver(L)->actor);
  if (lua_type(L, 2) == LUA_TNUMBER) return sk_sub(sk_check_point(L, 2), from);
  SkVec to;
  sk_check_actor_or_point(L, 2, "the other", &to);
  return sk_sub(to, from);
}

static int distance_to(lua_State *L) {
  lua_pushnumber(L, sk_length(way_to_other(L)));
  return 1;
}

static int angle_to(lua_State *L) {
  SkVec way = way_to_other(L);
  lua_pushnumber(L, atan2(way.y, way.x));
  return 1;
}

static double way_to_kinematic(lua_State *L, uint32_t body, SkVec from, SkVec heading, double most) {
  SkProbe probe = sk_probe_new(&sim_of(L)->physics);
  probe.most_work = sk_sandbox_work_left(L);
  sk_probe_as_body(&probe, body);
  SkRayHit hit;
  bool stopped = sk_probe_cast_at_kinematic(&probe, from, sk_scale(heading, most), &hit);
  sk_sandbox_charge(L, sk_probe_cost(&probe));
  return stopped ? most * hit.impact.at : most;
}

static int clearance(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  SkVec heading = sk_heading(check_angle(L, 2));
  double most = sk_check_number(L, 3, "the distance", 0, SK_MAX_SIZE);
  SkVec from = lua_isnoneornil(L, 4) ? sk_actor_position(sim_of(L), actor) : sk_check_point(L, 4);
  sk_sandbox_charge(L, SK_COST_TASK);
  SkRayHit hit;
  bool stopped =
      sk_actor_lives(actor) && sk_body_cast(&sim_of(L)->physics, actor->body, from, sk_scale(heading, most), &hit);
  if (stopped) most *= hit.impact.at;
  if (sk_actor_lives(actor) && sim_of(L)->physics.kinematic.count)
    most = way_to_kinematic(L, actor->body, from, heading, most);
  lua_pushnumber(L, most);
  return 1;
}

static int alive(lua_State *L) {
  lua_pushboolean(L, sk_actor_lives(&sk_check_receiver(L)->actor));
  return 1;
}

static int despawn(lua_State *L) {
  const SkScript *script = sk_script_of(L);
  SkAgent *agent = sk_check_receiver(L);
  if (!sk_may_command(L, agent)) return 0;
  const SkActor *caller = script->turn.task ? &script->turn.task->head.agent->actor : NULL;
  bool takes_caller =
      caller && sk_actor_lives(caller) && sk_body_carries(&script->sim->physics, agent->actor.body, caller->body);
  sk_agent_despawn(L, agent);
  return takes_caller ? sk_task_unwind(L) : 0;
}

static int has_tag(lua_State *L) {
  const SkTags *tags = sk_actor_tags(sim_of(L), &sk_check_receiver(L)->actor);
  lua_pushboolean(L, sk_tags_have(tags, sk_name_find(sim_of(L)->names, sk_check_text(L, 2, "the tag"))));
  return 1;
}

static int is_solid(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  lua_pushboolean(L, sk_actor_lives(actor) && sk_body(&sim_of(L)->physics, actor->body)->rig->solid);
  return 1;
}

const SkSensor *sk_check_sensor(lua_State *L, int index, const SkRig *rig) {
  SkSuggestion suggestion = {.wrong = sk_check_text(L, index, "the sensor's name")};
  for (const SkSensor *sensor = rig->sensors; sensor < rig->sensors + rig->sensor_count; sensor++) {
    if (strcmp(sk_text_of(sk_script_of(L), sensor->name), suggestion.wrong) == 0) return sensor;
  }
  for (uint32_t i = 0; i < rig->sensor_count; i++)
    sk_suggestion_offer(&suggestion, sk_text_of(sk_script_of(L), rig->sensors[i].name));
  sk_raise(L, "unknown sensor '%s'%s", suggestion.wrong,
           rig->sensor_count ? sk_push_hint(L, &suggestion) : "; this actor has no sensors");
}

static int sensed(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  const SkSim *sim = sim_of(L);
  size_t count = 0;
  const SkSensor *sensor =
      sk_actor_lives(actor) ? sk_check_sensor(L, 2, sk_body(&sim->physics, actor->body)->rig) : NULL;
  const SkOverlap *overlaps = sensor ? sk_body_overlaps(&sim->physics, actor->body, &count) : NULL;
  sk_sandbox_charge(L, (int64_t)count * 4);
  lua_newtable(L);
  for (size_t i = 0, listed = 0; i < count; i++) {
    if (overlaps[i].exit != sensor->exit ||
        !sk_member_lives(&sim->physics, (SkMember){(uint32_t)overlaps[i].key, overlaps[i].target}))
      continue;
    sk_agent_push(L, sk_agent_of(sk_actor_of_body(sim, overlaps[i].target)));
    lua_rawseti(L, -2, (lua_Integer)++listed);
  }
  return 1;
}

static int met(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor, *other = &sk_check_agent(L, 2, "the other")->actor;
  const SkPhysics *physics = &sim_of(L)->physics;
  lua_pushnil(L);
  if (!sk_actor_lives(actor) || !sk_actor_lives(other) || actor == other) return 1;
  sk_sandbox_charge(L, (int64_t)SK_COST_TASK * sk_body_part_count(sk_body(physics, actor->body)) *
                           sk_body_part_count(sk_body(physics, other->body)));
  double when;
  if (sk_bodies_met(physics, actor->body, other->body, &when)) lua_pushnumber(L, when);
  return 1;
}

static int last_known(lua_State *L) {
  const SkActor *actor = &sk_check_receiver(L)->actor;
  SkVec at;
  return sk_actor_last_known(sim_of(L), actor, sk_check_agent(L, 2, "the other")->actor.id, &at) ? sk_push_vec(L, at)
                                                                                                 : 0;
}

static int random_float(lua_State *L) {
  SkRandom *random = &sk_check_receiver(L)->actor.random;
  double low = 0, high = 1;
  if (lua_gettop(L) > 1) {
    low = sk_check_number(L, 2, "the low end", -1e300, 1e300);
    high = sk_check_number(L, 3, "the high end", -1e300, 1e300);
  }
  lua_pushnumber(L, low + (high - low) * sk_random_unit(random));
  return 1;
}

static int random_int(lua_State *L) {
  SkRandom *random = &sk_check_receiver(L)->actor.random;
  lua_Integer low = sk_check_integer(L, 2, "the low end"), high = sk_check_integer(L, 3, "the high end");
  if (low > high)
    sk_raise(L, "random_int: there is no whole number from %lld to %lld; is the list empty?", (long long)low,
             (long long)high);
  lua_pushinteger(L, sk_random_between(random, low, high));
  return 1;
}

const luaL_Reg sk_body_methods[] = {{"position", position},
                                    {"velocity", velocity},
                                    {"facing", facing},
                                    {"size", size},
                                    {"set_velocity", set_velocity},
                                    {"teleport", teleport},
                                    {"impulse", impulse},
                                    {"angular_velocity", angular_velocity},
                                    {"set_angular_velocity", set_angular_velocity},
                                    {"set_torque", set_torque},
                                    {"gravity", gravity},
                                    {"set_gravity", set_gravity},
                                    {"face", face},
                                    {"look", look},
                                    {"distance_to", distance_to},
                                    {"angle_to", angle_to},
                                    {"clearance", clearance},
                                    {"alive", alive},
                                    {"despawn", despawn},
                                    {"has_tag", has_tag},
                                    {"is_solid", is_solid},
                                    {"sensed", sensed},
                                    {"met", met},
                                    {"last_known", last_known},
                                    {"random", random_float},
                                    {"random_int", random_int},
                                    {NULL, NULL}};
