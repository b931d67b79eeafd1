/* The hash by which a recording is checked. Recordings hold it, so what it covers must not change. */
#include "script/script.h"
#include "script/values/data.h"

typedef struct Hashing {
  lua_State *L;
  SkPacking packing;
  uint64_t hash;
} Hashing;

/* Pops the value. A mem that has not been made yet is the same as an empty one. */
static void hash_value(Hashing *hashing) {
  lua_State *L = hashing->L;
  SkBuffer *scratch = &sk_script_of(L)->scratch.text;
  scratch->count = 0;
  if (!lua_isnil(L, -1)) sk_data_pack(L, -1, scratch, hashing->packing, "mem");
  bool empty = scratch->count == 2 && scratch->items[0] == SK_PACKED_TABLE;
  hashing->hash = sk_hash_bytes(hashing->hash, scratch->items, empty ? 0 : scratch->count);
  lua_pop(L, 1);
}

static uint64_t hash_timers(const SkScript *script, const SkTimerList *timers) {
  uint64_t sum = 0;
  for (const SkTimer *timer = timers->first; timer; timer = timer->next)
    sum += sk_mix(sk_hash_u64(sk_name_hash(script->names, timer->name), (uint64_t)timer->head.alarm.due));
  return sum;
}

static void hash_agent(void *user, SkAgent *agent) {
  Hashing *hashing = user;
  lua_State *L = hashing->L;
  const SkScript *script = sk_script_of(L);
  uint64_t alarms = 0; /* a sum, since a restarted `run` may make the same ones in another order */
  for (const SkTask *task = agent->tasks.first; task; task = task->next) {
    if (task->head.alarm.due) alarms += sk_mix((uint64_t)task->head.alarm.due);
  }
  alarms += hash_timers(script, &agent->timers) + hash_timers(script, &agent->state_timers);
  hashing->hash = sk_hash_u64(sk_actor_hash(script->sim, &agent->actor, hashing->hash), alarms);
  sk_agent_push(L, agent);
  lua_getiuservalue(L, -1, SK_VALUE_MEM);
  hash_value(hashing);
  lua_getiuservalue(L, -1, SK_VALUE_ARG);
  hash_value(hashing);
  lua_pop(L, 1);
}

uint64_t sk_script_hash(lua_State *L, bool with_paths) {
  SkScript *script = sk_script_of(L);
  Hashing hashing = {
      L, with_paths ? SK_PACK_HASHED : SK_PACK_HASHED_BUT_PATHS,
      sk_hash_u64(sk_hash_u64((uint64_t)sk_now(script), script->sim->last_id), script->scene_random.state)};
  sk_push_mem(L, NULL);
  hash_value(&hashing);
  sk_each_agent(script, hash_agent, &hashing);
  return sk_mix(sk_bullets_hash(script->sim, hashing.hash));
}
