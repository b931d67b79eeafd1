#include "script/run/shots.h"

#include "script/values/arguments.h"

/* About what the helper uses, so that a great many hits are no runaway of their target. */
enum { WORK_PER_WOUND = 1000, BYTES_PER_WOUND = 4096 };

void sk_push_damage(lua_State *L, double damage) {
  if (damage == floor(damage)) {
    lua_pushinteger(L, (lua_Integer)damage);
  } else {
    lua_pushnumber(L, damage);
  }
}

void sk_push_shot(lua_State *L, const SkEvent *event) {
  lua_createtable(L, 0, 3);
  sk_push_damage(L, event->shot.damage);
  lua_setfield(L, -2, "damage");
  sk_agent_push(L, sk_agent_of(sk_actor_by_id(sk_script_of(L)->sim, event->other)));
  lua_setfield(L, -2, "source");
  lua_pushnumber(L, event->shot.angle + 0.0);
  lua_setfield(L, -2, "angle");
}

bool sk_agent_can_be_wounded(lua_State *L, const SkAgent *agent) {
  if (!sk_actor_lives(&agent->actor) || agent->overran) return false;
  int top = lua_gettop(L);
  sk_agent_push(L, agent);
  bool has = lua_getiuservalue(L, -1, SK_VALUE_MEM) == LUA_TTABLE && sk_push_field(L, top + 2, "health") == LUA_TTABLE;
  lua_settop(L, top);
  return has;
}

/* The argument is the event. */
static int wound(lua_State *L) {
  const SkEvent *event = lua_touserdata(L, 1);
  lua_pushcfunction(L, sk_require);
  sk_push_string(L, "skulk.health");
  lua_call(L, 1, 1);
  lua_getfield(L, -1, "take_shot");
  if (lua_isnil(L, -1)) return 0; /* a game's own copy of the helper may have none */
  sk_agent_push(L, sk_agent_of(event->target));
  sk_push_shot(L, event);
  lua_call(L, 2, 0);
  return 0;
}

void sk_shot_wound(lua_State *L, const SkEvent *event) {
  SkAgent *agent = sk_agent_of(event->target);
  SkScript *script = sk_script_of(L);
  script->sandbox.budget.work += WORK_PER_WOUND;
  script->sandbox.budget.bytes += BYTES_PER_WOUND;
  lua_State *thread = sk_sandbox_new_thread(L);
  lua_pushcfunction(thread, wound);
  lua_pushlightuserdata(thread, (void *)event);
  int results;
  if (sk_sandbox_resume(thread, L, 1, &results) != LUA_OK && sk_actor_lives(&agent->actor)) {
    sk_fault_thread(L, agent, thread);
    sk_agent_unsettle(script, agent);
  }
  script->sandbox.stop = SK_STOP_NONE;
  lua_pop(L, 1);
}

void sk_take_back_bullets(SkScript *script, const SkAgent *agent, const SkError *error) {
  enum { FEW = 8 };
  SkSim *sim = script->sim;
  if (script->turn.last_to_fire != script->turn.number || sim->bullets.last_id - script->turn.volley_before <= FEW)
    return;
  const SkError *raised = &script->code.raised;
  if (!agent->overran && !(raised->status == SKULK_LIMIT && strstr(error->message, raised->message))) return;
  for (uint64_t id = script->turn.volley_before; id++ < sim->bullets.last_id;)
    sk_bullets_clear(sim, &(SkBulletFilter){.volley = id}, &(size_t){0});
}

void sk_shots_review(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkSim *sim = script->sim;
  SkActor *flooder = sim->bullets.flooder ? sk_actor_by_id(sim, sim->bullets.flooder) : NULL;
  sim->bullets.flooder = 0;
  if (!flooder || !sk_actor_lives(flooder) || flooder->faulted) return;
  sk_fault_at(L, sk_agent_of(flooder), LUA_NOREF, NULL,
              "too many events: bullets hit more than %u times in one tick (the limit is max_events), and this "
              "actor's went past that",
              sim->options->max_events);
  sk_agent_unsettle(script, sk_agent_of(flooder));
}

/* No script runs until the turn ends, so the list stands. */
void sk_bounds_enforce(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkSim *sim = script->sim;
  if (!sim->bullets.bounds.is_set || script->heap_full || script->memory->failed) return;
  sk_bounds_find_leavers(sim);
  SK_EACH (const SkKeyed, leaver, sim->physics.found)
    sk_agent_despawn(L, sk_agent_of(sk_actor_by_id(sim, leaver->key)));
  sk_turn_end(L);
}
