/* The hash by which a recording is checked. Recordings hold it, so what it covers must not change. */
#include "script/script.h"
#include "script/values/data.h"

typedef struct Hashing {
  lua_State *L;
  SkPacking packing;
  uint64_t hash;
  void (*hash_value)(struct Hashing *hashing); /* which pops it */
  uint64_t turn;                               /* of a slice */
  int entries_left;                            /* to the value that is being sampled */
} Hashing;

/* A mem that has not been made yet is the same as an empty one. */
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
  hashing->hash_value(hashing);
  lua_getiuservalue(L, -1, SK_VALUE_ARG);
  hashing->hash_value(hashing);
  lua_pop(L, 1);
}

uint64_t sk_script_hash(lua_State *L, bool with_paths) {
  SkScript *script = sk_script_of(L);
  Hashing hashing = {
      L, with_paths ? SK_PACK_HASHED : SK_PACK_HASHED_BUT_PATHS,
      sk_hash_u64(sk_hash_u64((uint64_t)sk_now(script), script->sim->last_id), script->scene_random.state),
      .hash_value = hash_value};
  sk_push_mem(L, NULL);
  hash_value(&hashing);
  sk_each_agent(script, hash_agent, &hashing);
  return sk_mix(sk_bullets_hash(script->sim, hashing.hash));
}

/* ---- Slices ---- */

enum {
  SLICE_ACTORS = 128,
  SLICE_ENTRIES = 4096,
  SMALL_TABLE = 256,
  LIST_WINDOW = 64,
  LONGEST_TEXT = 256,
  DEEPEST = 16
};

static void sample(Hashing *hashing, int depth);

/* Or one more than SMALL_TABLE. */
static int count_entries(lua_State *L, int table) {
  int count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (++count <= SMALL_TABLE) continue;
    lua_pop(L, 2);
    break;
  }
  return count;
}

/* Of a large table, a stretch of its list. The length is bounded by its contents, since `#` depends on its history. */
static void sample_list(Hashing *hashing, int table, int depth) { // NOLINT(misc-no-recursion)
  lua_State *L = hashing->L;
  lua_Integer length = LIST_WINDOW;
  while (length < INT32_MAX && lua_rawgeti(L, table, length + 1) != LUA_TNIL) length *= 2;
  lua_settop(L, table);
  lua_Integer first = (lua_Integer)(hashing->turn * LIST_WINDOW % (uint64_t)length);
  for (lua_Integer i = 1; i <= LIST_WINDOW && hashing->entries_left > 0; i++, hashing->entries_left--) {
    lua_rawgeti(L, table, first + i);
    sample(hashing, depth + 1);
  }
}

static void sample_table(Hashing *hashing, int depth) { // NOLINT(misc-no-recursion)
  lua_State *L = hashing->L;
  luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
  int table = lua_gettop(L), count = count_entries(L, table);
  hashing->entries_left -= count;
  if (count > SMALL_TABLE) sample_list(hashing, table, depth);
  if (count > SMALL_TABLE || !count) return;
  sk_sandbox_push_keys(L, table);
  /* Each has its turn to come first, before the entries run out. */
  for (int i = 0; i < count; i++) {
    lua_rawgeti(
        L, table + 1,
        (lua_Integer)((sk_mix(hashing->turn + (uint64_t)depth) % (uint64_t)count + (uint64_t)i) % (uint64_t)count) + 1);
    lua_pushvalue(L, -1);
    lua_rawget(L, table);
    sample(hashing, depth + 1);
    sample(hashing, depth + 1);
  }
  lua_pop(L, 1);
}

/* Pops the value. Nil and an empty table add nothing, since a mem may not have been made yet. */
static void sample(Hashing *hashing, int depth) { // NOLINT(misc-no-recursion)
  lua_State *L = hashing->L;
  int type = lua_type(L, -1);
  if (type == LUA_TTABLE && depth < DEEPEST && hashing->entries_left > 0) sample_table(hashing, depth);
  if (type == LUA_TTABLE || type == LUA_TNIL || (type == LUA_TSTRING && lua_rawlen(L, -1) > LONGEST_TEXT)) {
    lua_pop(L, 1);
  } else {
    hash_value(hashing);
  }
}

static void sample_actors_value(Hashing *hashing) {
  hashing->entries_left = SLICE_ENTRIES / SLICE_ACTORS;
  sample(hashing, 0);
}

uint64_t sk_script_hash_slice(lua_State *L, bool with_paths) {
  SkScript *script = sk_script_of(L);
  const SkPhysics *physics = &script->sim->physics;
  uint64_t turn = (uint64_t)sk_now(script) / SK_SLICE_TICKS, rounds = physics->bodies.count / SLICE_ACTORS + 1;
  Hashing hashing = {L,
                     with_paths ? SK_PACK_HASHED : SK_PACK_HASHED_BUT_PATHS,
                     script->scene_random.state,
                     sample_actors_value,
                     turn,
                     SLICE_ENTRIES};
  sk_push_mem(L, NULL);
  sample(&hashing, 0);
  hashing.turn = turn / rounds;
  size_t first = (size_t)(turn % rounds) * SLICE_ACTORS;
  for (size_t body = first; body < physics->bodies.count && body < first + SLICE_ACTORS; body++) {
    if (physics->bodies.items[body].id)
      hash_agent(&hashing, sk_agent_of(sk_actor_of_body(script->sim, (uint32_t)body)));
  }
  return sk_mix(hashing.hash);
}
