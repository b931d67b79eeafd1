/* An actor's methods for movement that goes on natively while its script sleeps. */
#include "physics/walkers.h"
#include "script/api/api.h"
#include "script/run/alarms.h"
#include "script/save/format1/bookmarks.h"

/* The level that owns what the running code commands of an actor. */
static uint16_t commanding_level(const SkScript *script, const SkAgent *agent) {
  const SkTask *task = script->turn.task;
  return task && task->head.agent == agent ? task->head.level : SK_ANY_LEVEL;
}

void sk_agent_command_turn(SkScript *script, SkAgent *agent, SkTurning turning, double amount) {
  agent->spinner = commanding_level(script, agent);
  sk_actor_command_turn(script->sim, &agent->actor, turning, amount);
}

void sk_agent_stop_moving(lua_State *L, SkAgent *agent) {
  agent->commander = commanding_level(sk_script_of(L), agent);
  SkTask *waiter = sk_move_stop(sk_script_of(L)->sim, agent->actor.body);
  if (waiter) sk_task_wake_later(L, waiter, sk_push_outcome(L, SK_REPLACED), 1);
}

int sk_block_on_outcome(lua_State *L, SkTask *task, SkOutcome outcome) {
  sk_task_wake_later(L, task, sk_push_outcome(L, outcome), 1);
  return sk_sandbox_sleep(L);
}

int sk_block_on_move(lua_State *L, SkTask *task, bool moving, const SkDuration *timeout) {
  int claimed = task->head.agent->bookmarks ? sk_bookmark_claim(L, task, true) : -1;
  if (claimed >= 0) return claimed ? claimed : lua_yield(L, 0);
  if (!moving) {
    sk_credit_catch_up(task);
    return sk_block_on_outcome(L, task, SK_ARRIVED);
  }
  sk_task_wait(sk_script_of(L), task, (SkWait){.kind = SK_WAIT_MOVE});
  if (timeout) sk_activity_wait(sk_script_of(L), &task->head, *timeout, 0);
  return sk_sandbox_sleep(L);
}

SkAgent *sk_check_actor_or_point(lua_State *L, int index, const char *what, SkVec *at) {
  SkAgent *agent = sk_to_agent(L, index);
  if (!agent && !lua_istable(L, index))
    sk_raise(L, "%s must be an actor or a point such as { x, y }, not %s", what, sk_push_description(L, index));
  *at = agent ? sk_actor_position(sk_script_of(L)->sim, &agent->actor) : sk_check_pair(L, index, what);
  return agent;
}

static double check_speed(lua_State *L, int index) { return sk_check_number(L, index, "speed", 0, SK_MAX_SPEED); }

#define COMMON_KEYS "avoid", "within", "face", "timeout"

/* "navigate" must come before "avoid", for which it sets the default. */
static void read_move_option(lua_State *L, int table, const char *key, SkMoveRequest *options) {
  if (!strcmp(key, "timeout")) {
    sk_push_field(L, table, key);
    options->timeout = sk_check_duration(L, lua_gettop(L), "'timeout'");
    options->times_out = true;
    lua_pop(L, 1);
    return;
  }
  if (!strcmp(key, "within")) {
    options->move.within = sk_number_field(L, table, key, 0, SK_MAX_SIZE, 0);
    return;
  }
  bool on = sk_boolean_field(L, table, key, false);
  if (!strcmp(key, "navigate")) options->move.avoid = options->navigates = on;
  if (!strcmp(key, "avoid")) options->move.avoid = on;
  if (!strcmp(key, "nearest")) options->move.nearest = on;
  if (!strcmp(key, "face")) options->move.keeps_facing = !on;
  if (!strcmp(key, "fall")) options->move.falls = on;
}

SkMoveRequest sk_check_move_options(lua_State *L, int index, const char *what, const char *const *keys,
                                    bool navigates) {
  SkMoveRequest options = {.move.avoid = navigates, .navigates = navigates};
  if (lua_isnoneornil(L, index)) return options;
  sk_check_type(L, index, LUA_TTABLE, "the options, such as { avoid = true },");
  for (uint64_t given = sk_check_keys(L, index, what, keys); given;)
    read_move_option(L, index, keys[sk_bits_pop(&given, 0)], &options);
  if (options.move.nearest && !options.navigates) sk_raise(L, "'nearest' goes with navigate = true");
  return options;
}

static int block_with_options(lua_State *L, SkTask *task, bool moving, const SkMoveRequest *options) {
  SkScript *script = sk_script_of(L);
  const SkActor *actor = &task->head.agent->actor;
  if (moving) sk_move_set_options(script->sim, actor, options->move);
  if (moving && sk_body_walks(&script->sim->physics, actor->body)) {
    (options->navigates ? sk_move_across_platforms : sk_move_on_foot)(script->sim, actor);
  } else if (moving && options->navigates) {
    sk_move_round_walls(script->sim, actor);
  }
  return sk_block_on_move(L, task, moving, options->times_out ? &options->timeout : NULL);
}

static int go_to_point(lua_State *L, const char *what, const char *const *keys, bool navigates) {
  SkTask *task = sk_check_task(L, true);
  SkVec target = sk_check_point(L, 2);
  double speed = check_speed(L, 4);
  SkMoveRequest options = sk_check_move_options(L, 5, what, keys, navigates);
  if (navigates) sk_sandbox_charge(L, SK_COST_TASK);
  sk_agent_stop_moving(L, task->head.agent);
  bool moving = sk_move_to(sk_script_of(L)->sim, &task->head.agent->actor, target, speed, task);
  return block_with_options(L, task, moving, &options);
}

static int move_to(lua_State *L) {
  static const char *const keys[] = {COMMON_KEYS, "fall", NULL};
  return go_to_point(L, "move_to's options", keys, false);
}

static int navigate_to(lua_State *L) {
  static const char *const keys[] = {COMMON_KEYS, "nearest", NULL};
  return go_to_point(L, "navigate_to's options", keys, true);
}

static int pursue(lua_State *L) {
  static const char *const keys[] = {"navigate", COMMON_KEYS, "nearest", "fall", NULL};
  SkTask *task = sk_check_task(L, true);
  const SkAgent *quarry = sk_check_agent(L, 2, "whom to pursue");
  double speed = check_speed(L, 3);
  SkMoveRequest options = sk_check_move_options(L, 4, "pursue's options", keys, false);
  sk_agent_stop_moving(L, task->head.agent);
  if (!sk_actor_lives(&quarry->actor)) return sk_block_on_outcome(L, task, SK_GONE);
  bool moving = sk_move_pursue(sk_script_of(L)->sim, &task->head.agent->actor, &quarry->actor, speed, task);
  return block_with_options(L, task, moving, &options);
}

SkRoute *sk_check_route(lua_State *L, int index) {
  SkScript *script = sk_script_of(L);
  if (lua_type(L, index) == LUA_TSTRING) {
    SkSuggestion suggestion = {.wrong = sk_check_text(L, index, "the route")};
    SkRoute *named = sk_route_named(script->sim, sk_name_find(script->names, suggestion.wrong));
    if (named) {
      named->references++;
      return named;
    }
    SK_EACH (SkNamedRoute, route, script->sim->routes)
      sk_suggestion_offer(&suggestion, sk_text_of(script, route->name));
    sk_raise(L, "unknown route '%s'%s", suggestion.wrong,
             suggestion.best ? sk_push_hint(L, &suggestion) : "; draw it with world:route(name, points)");
  }
  sk_check_points(L, index, "a route", 1, SK_MAX_ROUTE_POINTS);
  size_t loop = SK_NO_LOOP;
  if (sk_push_field(L, index, "loop") == LUA_TBOOLEAN) {
    if (lua_toboolean(L, -1)) loop = 0;
  } else if (!lua_isnil(L, -1)) {
    sk_check_number(L, lua_gettop(L), "'loop'", 1, (double)script->scratch.points.count);
    loop = (size_t)sk_check_integer(L, lua_gettop(L), "'loop'") - 1;
  }
  lua_pop(L, 1);
  SkRoute *route = sk_route_new(script->memory, script->scratch.points.items, script->scratch.points.count, loop);
  if (!route) sk_raise(L, "out of memory");
  return route;
}

static int follow(lua_State *L) {
  static const char *const keys[] = {COMMON_KEYS, "fall", NULL};
  SkScript *script = sk_script_of(L);
  SkTask *task = sk_check_task(L, true);
  double speed = check_speed(L, 3), from = -1;
  bool skips_from = lua_istable(L, 4);
  if (!skips_from && !lua_isnoneornil(L, 4))
    from = sk_check_number(L, 4, "the distance to start from", 0, SK_MAX_IMPULSE);
  SkMoveRequest options = sk_check_move_options(L, skips_from ? 4 : 5, "follow's options", keys, false);
  SkRoute *route = sk_check_route(L, 2);
  task->head.agent->commander = task->head.level;
  SkTask *replaced = sk_move_stop(script->sim, task->head.agent->actor.body);
  bool moving = sk_move_follow(script->sim, &task->head.agent->actor, route, speed, from, task);
  sk_route_release(script->memory, route);
  if (replaced) sk_task_wake_later(L, replaced, sk_push_outcome(L, SK_REPLACED), 1);
  return block_with_options(L, task, moving, &options);
}

static int progress(lua_State *L) {
  lua_pushnumber(L, sk_check_receiver(L)->actor.progress);
  return 1;
}

const luaL_Reg sk_move_methods[] = {{"move_to", move_to}, {"navigate_to", navigate_to}, {"pursue", pursue},
                                    {"follow", follow},   {"progress", progress},       {NULL, NULL}};
