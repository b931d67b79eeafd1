/* self:steer { ... }: a move made of urges and limits. */
#include "script/api/api.h"

#define USUAL_WANDER 3.0

/* In the order of SkAim. */
#define AIM_KEYS "arrive", "intercept", "flee", "evade", "orbit"
static const char *const aim_keys[] = {AIM_KEYS};
static const char *const keys[] = {AIM_KEYS,      "distance", "clockwise", "speed", "acceleration", "turn_rate",
                                   "wander",      "separate", "flock",     "with",  "weights",      "seconds",
                                   "avoid_walls", "avoid",    "face",      NULL};

/* False if it is aimed at an actor that is dead. */
static bool read_aim(lua_State *L, const SkAgent *self, SkSteering *steering) {
  const SkSim *sim = sk_script_of(L)->sim;
  const SkAgent *quarry = NULL;
  steering->aim = SK_AIM_NONE;
  for (size_t aim = 0; aim < SK_COUNT_OF(aim_keys); aim++) {
    if (sk_push_field(L, 2, aim_keys[aim]) != LUA_TNIL) {
      if (steering->aim != SK_AIM_NONE)
        sk_raise(L, "steer: give '%s' or '%s', not both; self:race() can try one for a while", aim_keys[steering->aim],
                 aim_keys[aim]);
      steering->aim = (SkAim)aim;
      quarry = sk_check_actor_or_point(L, lua_gettop(L), aim_keys[aim], &steering->point);
      if (quarry == self) sk_raise(L, "steer: '%s' must be another actor, not self", aim_keys[aim]);
    }
    lua_pop(L, 1);
  }
  steering->distance = sk_number_field(L, 2, "distance", 0, SK_MAX_SIZE, 0);
  if (steering->distance > 0 && steering->aim == SK_AIM_NONE)
    sk_raise(L, "steer: 'distance' goes with one of arrive, intercept, flee, evade and orbit");
  if (steering->distance == 0 && steering->aim == SK_AIM_ORBIT)
    steering->distance = sk_distance(steering->point, sk_actor_position(sim, &self->actor));
  if (quarry) steering->quarry = (SkMember){quarry->actor.id, quarry->actor.body};
  return !quarry || sk_actor_lives(&quarry->actor);
}

static void read_neighbours(lua_State *L, SkSteering *steering) {
  steering->separate = sk_number_field(L, 2, "separate", 0, SK_MAX_STEERING_LOOK, 0);
  steering->flock = sk_number_field(L, 2, "flock", 0, SK_MAX_STEERING_LOOK, 0);
  steering->with = sk_name_field(L, 2, "with");
  steering->separate_weight = steering->align_weight = steering->cohere_weight = 1;
  if (sk_push_field(L, 2, "weights") != LUA_TNIL) {
    int weights = lua_gettop(L);
    sk_check_type(L, weights, LUA_TTABLE, "'weights'");
    sk_check_keys(L, weights, "'weights'", (const char *const[]){"separate", "align", "cohere", NULL});
    steering->separate_weight = sk_number_field(L, weights, "separate", 0, SK_MAX_STEERING_WEIGHT, 1);
    steering->align_weight = sk_number_field(L, weights, "align", 0, SK_MAX_STEERING_WEIGHT, 1);
    steering->cohere_weight = sk_number_field(L, weights, "cohere", 0, SK_MAX_STEERING_WEIGHT, 1);
  }
  lua_pop(L, 1);
}

static double read_wander(lua_State *L) {
  bool switched = sk_push_field(L, 2, "wander") == LUA_TBOOLEAN, on = lua_toboolean(L, -1);
  lua_pop(L, 1);
  if (switched) return on ? USUAL_WANDER : 0;
  return sk_number_field(L, 2, "wander", 0, SK_MAX_TURN_RATE, 0);
}

static int steer(lua_State *L) {
  SkTask *task = sk_check_task(L, true);
  sk_check_type(L, 2, LUA_TTABLE, "the steering, such as { flee = player, speed = 80 },");
  lua_settop(L, 2);
  sk_sandbox_charge(L, SK_COST_SPAWN);
  sk_check_keys(L, 2, "steer", keys);
  SkSteering steering = {.speed = sk_number_field(L, 2, "speed", 0, SK_MAX_SPEED, NAN)};
  steering.acceleration = sk_number_field(L, 2, "acceleration", SK_LEAST_STEERING_LIMIT, SK_MAX_ACCELERATION, INFINITY);
  steering.turn_rate = sk_number_field(L, 2, "turn_rate", SK_LEAST_STEERING_LIMIT, SK_MAX_TURN_RATE, INFINITY);
  steering.wall_look = sk_number_field(L, 2, "avoid_walls", 0, SK_MAX_STEERING_LOOK, 0);
  steering.clockwise = sk_boolean_field(L, 2, "clockwise", true);
  steering.wander = read_wander(L);
  steering.ticks_left =
      sk_push_field(L, 2, "seconds") == LUA_TNIL ? INT64_MAX : sk_check_ticks(L, lua_gettop(L), "'seconds'");
  read_neighbours(L, &steering);
  SkMoveOptions options = {.avoid = sk_boolean_field(L, 2, "avoid", false)};
  options.keeps_facing = !sk_boolean_field(L, 2, "face", true);
  bool aim_lives = read_aim(L, task->head.agent, &steering);
  sk_agent_stop_moving(L, task->head.agent);
  if (!aim_lives) return sk_block_on_outcome(L, task, SK_GONE);
  if (!sk_move_steer(sk_script_of(L)->sim, &task->head.agent->actor, &steering, task)) sk_raise(L, "out of memory");
  sk_move_set_options(sk_script_of(L)->sim, &task->head.agent->actor, options);
  return sk_block_on_move(L, task, true, NULL);
}

const luaL_Reg sk_steer_methods[] = {{"steer", steer}, {NULL, NULL}};
