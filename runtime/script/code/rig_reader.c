/* Reading a definition's `body` and `sensors`. */
#include <stdio.h>

#include "script/code/sharing.h"
#include "script/code/variants.h"
#include "script/values/arguments.h"
#include "script/values/data.h"
#include "script/values/forms.h"

#define MAX_GRACE_SECONDS 3600.0
#define USUAL_STEP 0.4 /* of a walker's height */
#define USUAL_SLOPE (50 * SK_PI / 180)
#define STEEPEST_SLOPE 1.5

static void read_type(lua_State *L, int table, SkRig *rig) {
  static const char *const types[] = {"dynamic", "kinematic", "static", "host"};
  rig->type = SK_DYNAMIC;
  if (sk_push_field(L, table, "type") == LUA_TNIL) return;
  SkSuggestion suggestion = {.wrong = sk_check_text(L, lua_gettop(L), "'type'")};
  for (size_t i = 0; i < SK_COUNT_OF(types); i++) {
    if (strcmp(types[i], suggestion.wrong) == 0) {
      rig->hosted = i > SK_STATIC;
      if (!rig->hosted) rig->type = (SkBodyType)i;
      return;
    }
    sk_suggestion_offer(&suggestion, types[i]);
  }
  sk_raise(L, "unknown body type '%s' (there are dynamic, kinematic, static and host)%s", suggestion.wrong,
           sk_push_hint(L, &suggestion));
}

static void read_filters(lua_State *L, int table, SkRig *rig) {
  if (sk_push_field(L, table, "collides") != LUA_TNIL) rig->collides = sk_check_tags(L, -1, "'collides'", NULL);
  if (sk_push_field(L, table, "ignores") != LUA_TNIL) rig->ignores = sk_check_tags(L, -1, "'ignores'", NULL);
  sk_rig_meet_walls(rig, sk_name(sk_script_of(L)->names, "wall"));
}

static void read_gait(lua_State *L, int body, SkRig *rig) {
  static const char *const keys[] = {"jump", "slope", "step", NULL};
  bool is_switch = sk_push_field(L, body, "walker") == LUA_TBOOLEAN;
  if (!lua_toboolean(L, -1)) return;
  if (is_switch) lua_newtable(L);
  int table = lua_gettop(L);
  sk_check_keys(L, table, "'walker'", keys);
  if (rig->hosted) sk_raise(L, "a walker cannot be the host's, since its leaps are planned with Skulk's own physics");
  if (rig->type != SK_DYNAMIC || rig->rotates) sk_raise(L, "'walker' needs a dynamic body with no rotation");
  rig->walks = true;
  rig->gait.jump = sk_number_field(L, table, "jump", 0, SK_MAX_JUMP, 0);
  if (rig->part_count) sk_parts_envelope(&rig->shape, sk_draft_parts(rig), rig->part_count);
  rig->gait.step =
      sk_number_field(L, table, "step", 0, SK_MAX_JUMP, sk_min(USUAL_STEP * 2 * rig->shape.half.y, SK_MAX_JUMP));
  double slope = sk_number_field(L, table, "slope", 0, SK_MAX_ANGLE, USUAL_SLOPE);
  if (slope > STEEPEST_SLOPE)
    sk_raise(L, "'slope' is in radians, and may be %g at most; for degrees write math.rad(%g)", STEEPEST_SLOPE, slope);
  rig->gait.steepest = sin(slope) / cos(slope);
}

static void read_body(lua_State *L, int table, const SkBehaviour *behaviour, SkRig *rig) {
  static const char *const keys[] = {"radius",  "w",        "h",          "points",   "shapes",  "type",    "solid",
                                     "mass",    "friction", "elasticity", "rotation", "gravity", "damping", "collides",
                                     "ignores", "hides",    "one_way",    "walker",   NULL};
  sk_check_keys(L, table, "'body'", keys);
  rig->has_shape = true;
  sk_read_body_form(L, table, "'body'", rig);
  read_type(L, table, rig);
  rig->solid = sk_boolean_field(L, table, "solid", true);
  rig->hides = sk_boolean_field(L, table, "hides", false);
  rig->rotates = sk_boolean_field(L, table, "rotation", false) && rig->type != SK_STATIC;
  rig->mass = sk_number_field(L, table, "mass", SK_MIN_MASS, SK_MAX_MASS, 1);
  /* Unless it says otherwise, a static body is like a wall, and leaves both to whatever touches it. */
  rig->friction = sk_number_field(L, table, "friction", 0, SK_MAX_FRICTION, rig->type == SK_STATIC);
  rig->elasticity = sk_number_field(L, table, "elasticity", 0, 1, rig->type == SK_STATIC);
  rig->damping = sk_number_field(L, table, "damping", 0, SK_MAX_DAMPING, 0);
  bool switched = sk_push_field(L, table, "gravity") == LUA_TBOOLEAN;
  rig->gravity = switched ? lua_toboolean(L, -1)
                          : sk_number_field(L, table, "gravity", -SK_MAX_GRAVITY_SCALE, SK_MAX_GRAVITY_SCALE, 1);
  if (rig->type != SK_DYNAMIC) rig->gravity = 0;
  rig->glides = sk_has_field(L, table, "damping") && rig->damping == 0;
  rig->stands = behaviour->state_count && rig->elasticity == 0 && !sk_has_field(L, table, "damping");
  rig->one_way = sk_boolean_field(L, table, "one_way", false);
  if (rig->one_way && rig->type == SK_DYNAMIC) sk_raise(L, "'one_way' needs a body whose type is kinematic or static");
  read_gait(L, table, rig);
  read_filters(L, table, rig);
}

static SkName event_name(lua_State *L, const char *sensor, const char *change) {
  SkName name = sk_name(sk_script_of(L)->names, lua_pushfstring(L, "%s.%s", sensor, change));
  lua_pop(L, 1);
  return name;
}

static void read_sensor(lua_State *L, int table, const char *name, SkRig *rig, SkSensor *sensor) {
  static const char *const keys[] = {"radius", "w",     "h",           "points", "shapes",  "offset",  "turns", "tag",
                                     "angle",  "sight", "lose_radius", "grace",  "enabled", "mirrors", NULL};
  SkScript *script = sk_script_of(L);
  const char *what = lua_pushfstring(L, "the sensor '%s'", name);
  if (strcmp(name, "timer") == 0)
    sk_raise(L, "a sensor cannot be called 'timer', since \"timer.NAME\" is a timer's event");
  sk_check_keys(L, table, what, keys);
  sk_read_sensor_form(L, table, what, rig, sensor);
  sensor->name = sk_name(script->names, name);
  sensor->enter = event_name(L, name, "enter");
  sensor->exit = event_name(L, name, "exit");
  sensor->stay = event_name(L, name, "stay");
  sk_check_memory(L);
  sk_push_field(L, table, "tag");
  sensor->tag = lua_toboolean(L, -1) ? sk_check_passing_name(L, lua_gettop(L), "'tag'") : 0;
  sensor->sight = sk_boolean_field(L, table, "sight", false);
  sensor->turns = sk_boolean_field(L, table, "turns", false);
  sensor->mirrors = sk_boolean_field(L, table, "mirrors", false);
  if (sensor->turns && sensor->mirrors) sk_raise(L, "%s may have 'turns' or 'mirrors', but not both", what);
  sensor->starts_off = !sk_boolean_field(L, table, "enabled", true);
  if (sk_push_field(L, table, "offset") != LUA_TNIL) sensor->offset = sk_check_pair(L, -1, "'offset'");
  double angle = sk_number_field(L, table, "angle", 0, SK_MAX_ANGLE, 2 * SK_PI);
  if (angle > 2 * SK_PI + 0.02)
    sk_raise(L, "'angle' is in radians, and %g is more than a full turn; for degrees write math.rad(%g)", angle, angle);
  sensor->cone_cosine = angle >= 2 * SK_PI ? -1 : cos(angle / 2);
  if (!sk_has_field(L, table, "radius") && sk_has_field(L, table, "lose_radius"))
    sk_raise(L, "'lose_radius' goes with radius, which %s lacks", what);
  sensor->slack = sk_number_field(L, table, "lose_radius", sensor->shape.radius, SK_MAX_SIZE, sensor->shape.radius) -
                  sensor->shape.radius;
  sensor->grace =
      (uint32_t)sk_clock_ticks(&script->sim->clock, sk_number_field(L, table, "grace", 0, MAX_GRACE_SECONDS, 0));
}

static void read_sensors(lua_State *L, int table, SkRig *rig) {
  sk_check_type(L, table, LUA_TTABLE, "'sensors'");
  lua_Integer count = sk_sandbox_push_keys(L, table);
  if (count > SK_MAX_SENSORS) sk_raise(L, "'sensors' may have %d sensors at most", SK_MAX_SENSORS);
  memset(rig->sensors, 0, (size_t)count * sizeof(SkSensor));
  int keys = lua_gettop(L);
  for (lua_Integer i = 1; i <= count; i++, lua_settop(L, keys)) {
    lua_rawgeti(L, keys, i);
    const char *name = sk_check_text(L, keys + 1, "each key of 'sensors'");
    lua_pushvalue(L, keys + 1);
    lua_rawget(L, table);
    if (lua_toboolean(L, -1)) read_sensor(L, keys + 2, name, rig, &rig->sensors[rig->sensor_count++]);
  }
}

/* The argument is a table of the body and the sensors. Fills the draft. */
static int read_rig(lua_State *L) {
  const SkBehaviour *behaviour = lua_touserdata(L, 2);
  SkRig *rig = sk_check_draft(L);
  rig->type = SK_KINEMATIC;
  rig->mass = 1;
  lua_rawgeti(L, 1, 1);
  if (lua_toboolean(L, -1)) read_body(L, lua_gettop(L), behaviour, rig);
  lua_rawgeti(L, 1, 2);
  if (lua_toboolean(L, -1)) read_sensors(L, lua_gettop(L), rig);
  sk_rig_finish(rig);
  for (size_t i = 0; behaviour->initial && i < behaviour->state_count + 1; i++) {
    const SkState *state = i ? &behaviour->states[i - 1] : &behaviour->stateless;
    for (uint32_t j = 0; j < state->handler_count; j++)
      sk_check_sensor_event(L, rig, sk_text_of(sk_script_of(L), state->handlers[j].event), false);
  }
  return 0;
}

static void adopt_draft(lua_State *L, SkBehaviour *behaviour) {
  SkScript *script = sk_script_of(L);
  sk_check_memory(L);
  if (behaviour->rig && sk_rig_equal(behaviour->rig, script->sim->physics.draft)) return;
  SkRig *rig = sk_rig_copy(script->memory, script->sim->physics.draft);
  if (!rig) sk_raise(L, "out of memory");
  sk_rig_release(script->memory, behaviour->rig);
  behaviour->rig = rig;
}

void sk_behaviour_check_rig(lua_State *L, SkBehaviour *behaviour) {
  bool sensors_known = false;
  lua_pushcfunction(L, read_rig);
  lua_createtable(L, 2, 0);
  for (int part = 1; part <= 2; part++) {
    sk_push_ref(L, part == 1 ? behaviour->body : behaviour->sensors);
    sensors_known = !lua_isfunction(L, -1) && !(part == 2 && behaviour->sensors_are_layers);
    if (sensors_known) lua_rawseti(L, -2, part);
    if (!sensors_known) lua_pop(L, 1);
  }
  lua_pushlightuserdata(L, behaviour);
  lua_call(L, 2, 0);
  if (sensors_known) adopt_draft(L, behaviour);
}

static void call_with_params(lua_State *L, const SkBehaviour *behaviour, int params, uint32_t id) {
  SkScript *script = sk_script_of(L);
  sk_data_copy(L, params, "params");
  sk_push_ref(L, script->refs.params_metatable);
  lua_setmetatable(L, -2);
  SkModule *viewer = sk_see_as(L, sk_behaviour_viewer(script, behaviour));
  SkRandom random = sk_random_stream(~script->sim->options->seed, id), *outer_random = script->turn.random;
  bool outer_may_build = script->turn.may_build;
  script->turn.random = &random;
  script->turn.may_build = false;
  script->turn.rigging = behaviour;
  SkBudget budget = sk_turn_budget(script);
  SkError error;
  /* An actor or a scene pays for what it spawns. */
  bool called = sk_call_apart(L, 1, L == script->sandbox.main ? &budget : NULL, &error);
  sk_see_as(L, viewer);
  script->turn.rigging = NULL;
  script->turn.random = outer_random;
  script->turn.may_build = outer_may_build;
  if (!called) sk_raise_error(L, &error);
}

/* Replaces the array of layers, on top of the stack, with the sensors that they make. */
static void flatten_sensors(lua_State *L, const SkBehaviour *behaviour, int params, uint32_t id) {
  int layers = lua_gettop(L);
  lua_pushnil(L);
  for (lua_Integer i = (lua_Integer)lua_rawlen(L, layers); i > 0; i--) {
    if (lua_rawgeti(L, layers, i) == LUA_TFUNCTION) call_with_params(L, behaviour, params, id);
    sk_overlay(L);
  }
  lua_remove(L, layers);
}

SkRig *sk_behaviour_rig(lua_State *L, SkBehaviour *behaviour, int index, uint32_t id) {
  if (!behaviour->rig_varies) return behaviour->rig;
  SkScript *script = sk_script_of(L);
  sk_push_ref(L, behaviour->params);
  bool defaults = lua_rawequal(L, -1, index);
  lua_pop(L, 1);
  if (defaults && behaviour->default_rig) return behaviour->default_rig;

  sk_sandbox_charge(L, (int64_t)SK_COST_SPAWN * 2);
  uint64_t draws = script->draws;
  lua_createtable(L, 2, 0);
  for (int part = 1; part <= 2; part++) {
    sk_push_ref(L, part == 1 ? behaviour->body : behaviour->sensors);
    if (lua_isfunction(L, -1)) call_with_params(L, behaviour, index, id);
    if (part == 2 && behaviour->sensors_are_layers) flatten_sensors(L, behaviour, index, id);
    lua_rawseti(L, -2, part);
  }
  sk_read_in_file(L, read_rig, -1, behaviour);
  lua_pop(L, 1);
  adopt_draft(L, behaviour);
  if (defaults && script->draws == draws) behaviour->default_rig = sk_rig_share(behaviour->rig);
  return behaviour->rig;
}

/* With `complete` false the rig is one of several, and may lack a sensor on purpose: only a near miss is an error. */
void sk_check_sensor_event(lua_State *L, const SkRig *rig, const char *event, bool complete) {
  const SkScript *script = sk_script_of(L);
  const char *dot = strrchr(event, '.');
  if (!dot || strncmp(event, "timer.", strlen("timer.")) == 0) return;
  bool sensor_like = strcmp(dot, ".enter") == 0 || strcmp(dot, ".exit") == 0 || strcmp(dot, ".stay") == 0,
       sensor_named = false;
  SkSuggestion suggestion = {.wrong = event};
  for (const SkSensor *sensor = rig->sensors; sensor < rig->sensors + rig->sensor_count; sensor++) {
    const char *name = sk_text_of(script, sensor->name);
    bool named = strlen(name) == (size_t)(dot - event) && strncmp(name, event, strlen(name)) == 0;
    if (named && sensor_like) return;
    sensor_named |= named;
    const SkName events[] = {sensor->enter, sensor->exit, sensor->stay};
    for (size_t i = 0; i < SK_COUNT_OF(events); i++) sk_suggestion_offer(&suggestion, sk_text_of(script, events[i]));
  }
  if (sensor_named)
    sk_raise(L, "unknown event '%s': a sensor raises enter, exit and stay%s", event, sk_push_hint(L, &suggestion));
  bool near_miss = suggestion.best && suggestion.distance <= 1 + (size_t)(dot - event) / 4;
  if (sensor_like && (complete || near_miss))
    sk_raise(L, "the event '%s' names no sensor of this behaviour%s", event, sk_push_hint(L, &suggestion));
}
