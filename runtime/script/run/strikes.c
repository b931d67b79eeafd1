#include "script/run/strikes.h"

#include "script/api/api.h"

bool sk_strike_is_live(const SkScript *script, const SkTask *task) {
  return task->wait.kind == SK_WAIT_STRIKE && !task->head.held &&
         task->head.agent->actor.paused_until <= sk_now(script);
}

bool sk_agent_strikes_with(const SkScript *script, const SkAgent *agent, SkName sensor) {
  for (const SkTask *task = script->scheduler.strikes.count ? agent->tasks.first : NULL; task; task = task->next) {
    if (task->wait.name == sensor && sk_strike_is_live(script, task)) return true;
  }
  return false;
}

/* Null if an edit has taken it away. */
static const SkSensor *sensor_of(const SkPhysics *physics, const SkTask *task) {
  return sk_rig_sensor(sk_body(physics, task->head.agent->actor.body)->rig, task->wait.name);
}

void sk_strikes_light(SkScript *script) {
  SkScheduler *scheduler = &script->scheduler;
  const SkPhysics *physics = &script->sim->physics;
  scheduler->landing.count = 0;
  if (!scheduler->strikes.count) return;
  SK_EACH_ENTRY (entry, scheduler->strikes) {
    SkTask *task = entry->pointer;
    if (!sk_strike_is_live(script, task)) continue;
    task->wait.strike.has_been_live = true;
    const SkSensor *sensor = sensor_of(physics, task);
    uint32_t body = task->head.agent->actor.body;
    if (sensor && SK_PUSH(script->memory, scheduler->landing, (SkKeyed){task->head.alarm.order, .pointer = task}))
      sk_body_extra(physics, body)->sensors_lit |= sk_sensor_bit(sk_body(physics, body)->rig, sensor);
  }
  sk_sort_keyed(script->memory, &scheduler->landing);
}

/* Pushes a table of the task's. A corrupt save may have left anything there. */
static void push_kept(lua_State *L, const SkTask *task, int index) {
  lua_State *thread = task->thread.L;
  if (lua_gettop(thread) >= index && lua_istable(thread, index) && lua_checkstack(thread, 1)) {
    lua_pushvalue(thread, index);
    lua_xmove(thread, L, 1);
  } else {
    lua_newtable(L);
  }
}

void sk_strike_push_hits(lua_State *L, const SkTask *task) { push_kept(L, task, SK_STRIKE_HITS); }

/* The argument is the task. Its victims are listed first, since sending can fault a third actor. */
static int land(lua_State *L) {
  SkSim *sim = sk_script_of(L)->sim;
  const SkTask *task = lua_touserdata(L, 1);
  for (int index = SK_STRIKE_ARGUMENT; index <= SK_STRIKE_IDS; index++) push_kept(L, task, index);
  lua_Integer before = (lua_Integer)lua_rawlen(L, SK_STRIKE_HITS), count = before;
  SK_EACH (const SkKeyed, found, sim->physics.found) {
    SkActor *victim = sk_actor_by_id(sim, found->key);
    bool is_new = lua_rawgeti(L, SK_STRIKE_IDS, (lua_Integer)found->key) == LUA_TNIL;
    lua_pop(L, 1);
    if (!is_new || !victim || !sk_actor_lives(victim)) continue;
    lua_pushboolean(L, true);
    lua_rawseti(L, SK_STRIKE_IDS, victim->id);
    sk_agent_push(L, sk_agent_of(victim));
    lua_rawseti(L, SK_STRIKE_HITS, ++count);
  }
  for (lua_Integer i = before + 1; i <= count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, SK_STRIKE_HITS, i);
    sk_send(L, sk_to_agent(L, -1), "struck", SK_STRIKE_ARGUMENT);
  }
  return 0;
}

static void land_or_fault(lua_State *L, SkTask *task) {
  SkScript *script = sk_script_of(L);
  SkAgent *agent = task->head.agent;
  sk_turn_begin(script, agent);
  lua_pushcfunction(L, land);
  lua_pushlightuserdata(L, task);
  if (lua_pcall(L, 1, 0, 0) == LUA_OK) return;
  SkError error;
  sk_describe_error(L, &error, NULL);
  lua_pop(L, 1);
  sk_fault_at(L, agent, LUA_NOREF, NULL, "%s", error.message);
  sk_agent_unsettle(script, agent);
}

/* No script runs until the turn ends, so a task that a fault has doomed meanwhile is still there to be asked. */
void sk_strikes_land(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkPhysics *physics = &script->sim->physics;
  const SkKeyedList *landing = &script->scheduler.landing;
  SK_EACH (const SkKeyed, entry, *landing)
    sk_body_extra(physics, ((SkTask *)entry->pointer)->head.agent->actor.body)->sensors_lit = 0;
  SK_EACH (const SkKeyed, entry, *landing) {
    SkTask *task = entry->pointer;
    if (task->wait.kind != SK_WAIT_STRIKE || script->memory->failed) continue;
    sk_find_sensed(physics, task->head.agent->actor.body, sensor_of(physics, task));
    if (physics->found.count) land_or_fault(L, task);
  }
}
