/* Reading a save of format 1, which holds plain data and no coroutines. The actors take the files' present
 * definitions, and each `run` starts again. */
#include "script/run/alarms.h"
#include "script/run/params.h"
#include "script/save/format1/bookmarks.h"
#include "script/save/parts.h"

typedef struct Format1 {
  SkSave *save;
  SkCodec *codec;
  lua_State *L;
  int strings, tables; /* stack indexes of arrays, by number */
} Format1;

/* ---- Values ---- */

static void push_string(const Format1 *from) {
  const char *text = NULL;
  size_t length = 0;
  lua_Integer number = (lua_Integer)sk_code_string(from->codec, &text, &length);
  if (lua_rawgeti(from->L, from->strings, number) != LUA_TNIL || !number) return;
  lua_pushlstring(from->L, text, length);
  lua_copy(from->L, -1, -2);
  lua_rawseti(from->L, from->strings, number);
}

/* Gives its type. */
static int push_value(const Format1 *from) {
  lua_State *L = from->L;
  SkReader *in = &from->codec->in;
  uint8_t code = sk_get_u8(in);
  switch (code) {
    case SK_PACKED_FALSE:
    case SK_PACKED_TRUE: lua_pushboolean(L, code == SK_PACKED_TRUE); break;
    case SK_PACKED_INTEGER: lua_pushinteger(L, sk_get_int(in)); break;
    case SK_PACKED_NUMBER: lua_pushnumber(L, sk_get_double(in)); break;
    case SK_PACKED_STRING: push_string(from); break;
    case SK_PACKED_ACTOR:
    case SK_PACKED_SEEN:
      lua_rawgeti(L, code == SK_PACKED_ACTOR ? from->save->actors : from->tables,
                  sk_code_u32(from->codec, 0, UINT32_MAX, "a reference"));
      break;
    default: lua_pushnil(L);
  }
  sk_code_require(from->codec, !in->bad && (code == SK_PACKED_NIL || !lua_isnil(L, -1)), "a value");
  return lua_type(L, -1);
}

static void replace_value(void *from) {
  lua_pop(((const Format1 *)from)->L, 1);
  push_value(from);
}

/* Into the table on top of the stack, which it pops. */
static void read_entries(const Format1 *from) {
  lua_State *L = from->L;
  for (size_t left = sk_code_count(from->codec, 0, INT32_MAX, "a table's size"); left > 0; left--) {
    push_value(from);
    push_value(from);
    sk_code_require(from->codec, lua_istable(L, -3) && !lua_isnil(L, -2) && lua_rawequal(L, -2, -2), "a table's key");
    lua_rawset(L, -3);
  }
  lua_pop(L, 1);
}

/* Copies the entries that the table at `to` lacks. */
static void fill(lua_State *L, int to, int from) {
  int key = lua_gettop(L) + 1;
  for (lua_pushnil(L); lua_next(L, from); lua_settop(L, key)) {
    lua_pushvalue(L, key);
    if (lua_rawget(L, to) != LUA_TNIL) continue;
    lua_copy(L, key, -1);
    lua_insert(L, -2);
    lua_rawset(L, to);
  }
}

/* world.mem stays the table that the scene saw, since its locals may hold it. */
static void make_tables(const Format1 *from, lua_Integer count, lua_Integer world_mem) {
  lua_State *L = from->L;
  for (lua_Integer i = 1; i <= count; i++) {
    if (i != world_mem) {
      lua_newtable(L);
    } else {
      sk_push_mem(L, NULL);
      for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -4)) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
      }
    }
    lua_rawseti(L, from->tables, i);
  }
}

/* Then come the keys that play took from the scene's world.mem, and its changes to what the scene showed. */
static void read_tables(const Format1 *from, int scene_mem) {
  lua_State *L = from->L;
  size_t count = sk_code_count(from->codec, 0, INT32_MAX, "the count of tables");
  make_tables(from, (lua_Integer)count, (lua_Integer)sk_code_uint(from->codec, 0, count, "world.mem"));
  for (lua_Integer i = 1; i <= (lua_Integer)count; i++) {
    lua_rawgeti(L, from->tables, i);
    if (sk_code_flag(from->codec, false)) {
      sk_push_ref(L, from->save->script->refs.params_metatable);
      lua_setmetatable(L, -2);
    }
    read_entries(from);
  }
  sk_push_mem(L, NULL);
  fill(L, lua_gettop(L), scene_mem);
  read_entries(from);
  sk_push_ref(L, from->save->script->refs.world_shown);
  read_entries(from);
}

/* ---- Who the actors are ---- */

static void read_files(const Format1 *from) {
  SkSave *save = from->save;
  save->edited = sk_code_bits(from->codec, 0) != sk_source_hash(save->script->code.scene.source);
  while (sk_code_flag(from->codec, false)) {
    const SkModule *module =
        sk_load_saved_file(save, sk_code_text(from->codec, NULL, SK_MAX_PATH - 1, "a script's name"));
    save->edited |= sk_code_bits(from->codec, 0) != sk_source_hash(sk_module_search(save->script, module, false));
  }
}

/* Whether the value on top is an actor of the scene's that is still free, and can be this one. If not, pops. */
static bool take_counterpart(lua_State *L, int discarded, const SkActor *saved) {
  const SkAgent *agent = sk_to_agent(L, -1);
  bool same = agent && sk_is_counterpart(&agent->actor, saved);
  if (same) {
    lua_rawgeti(L, discarded, agent->actor.id);
    same = lua_rawequal(L, -1, -2);
    lua_pop(L, 1);
  }
  if (!same) {
    lua_pop(L, 1);
    return false;
  }
  lua_pushnil(L);
  lua_rawseti(L, discarded, agent->actor.id);
  return true;
}

/* Where the scene spawned it, it is that very value, since the scene's locals may hold it. */
static SkAgent *make_agent(const Format1 *from, SkActor saved) {
  lua_State *L = from->L;
  int discarded = from->save->discarded;
  lua_rawgeti(L, discarded, saved.id);
  bool reused = take_counterpart(L, discarded, &saved);
  if (!reused && saved.name) {
    lua_getfield(L, discarded, saved.name);
    reused = take_counterpart(L, discarded, &saved);
  }
  if (!reused) lua_newuserdatauv(L, SK_AGENT_BYTES, SK_AGENT_VALUES);
  SkAgent *agent = sk_agent_blank(from->save, saved);
  lua_pop(L, 1);
  return agent;
}

/* What an edited scene spawns beside the saved actors stays dead, under ids that nobody else has. */
static void renumber_leftovers(SkSave *save) {
  lua_State *L = save->L;
  for (uint32_t id = 1, saved_last = save->last_id; id <= save->scene_last_id; id++, lua_pop(L, 2)) {
    lua_rawgeti(L, save->discarded, id);
    SkAgent *agent = sk_to_agent(L, -1);
    bool taken = lua_rawgeti(L, save->actors, id) != LUA_TNIL || id > saved_last;
    if (agent && taken) agent->header.order = agent->actor.id = agent->actor.family = ++save->last_id;
  }
}

/* Lists the dead in `living` too. */
static void read_roll(const Format1 *from) {
  SkSave *save = from->save;
  for (SkActor saved = {0}; sk_code_flag(from->codec, false);) {
    uint32_t last = saved.id;
    saved.id = sk_code_u32(from->codec, 0, save->last_id, "an actor's id");
    saved.type = sk_code_name(from->codec, 0, 0, "an actor's type");
    saved.name = sk_code_text(from->codec, NULL, SK_MAX_NAME_LENGTH, "an actor's name");
    sk_code_require(from->codec, saved.id > last, "an actor's id");
    bool lives = sk_code_flag(from->codec, false);
    /* Before world.mem is restored, since a file's top level may write to it. */
    if (lives) sk_require_saved_type(save, saved.type, saved.id);
    SkAgent *agent = make_agent(from, saved);
    agent->buried = !lives;
    SK_PUSH(from->codec->memory, save->living, &agent->actor);
    sk_check_memory(from->L);
  }
  renumber_leftovers(save);
}

/* ---- Each actor ---- */

static int read_user_value(const Format1 *from, int self, int which) {
  int type = push_value(from);
  lua_setiuservalue(from->L, self, which);
  return type;
}

/* As a spawn does, with no event. */
static void bring_to_life(SkSave *save, int self, SkVec position) {
  lua_State *L = save->L;
  SkAgent *agent = sk_to_agent(L, self);
  SkError error;
  if (!sk_sim_has_room(save->sim, NULL, &error)) sk_raise_error(L, &error);
  SkBehaviour *behaviour = sk_behaviour_needed(L, sk_text_of(save->script, agent->actor.type));
  lua_getiuservalue(L, self, SK_VALUE_SPAWN);
  const SkTags *tags = sk_spawn_tags(L, behaviour, self + 1);
  sk_fill_mem(L, behaviour, self);
  SkRig *rig = sk_give_params(L, behaviour, self, self + 1);
  lua_copy(L, self, self + 1);
  agent->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
  if (!sk_actor_restore(save->sim, &agent->actor, rig, tags, position)) sk_raise(L, "out of memory");
  agent->behaviour = behaviour;
  behaviour->references++;
  behaviour->module->used = true;
  sk_check_memory(L);
}

static void read_scope(Format1 *from, SkAgent *agent) {
  SkCodec *codec = from->codec;
  /* One that an edit has since put inside another counts as gone. */
  SkState *state = sk_behaviour_state(agent->behaviour, agent->actor.state);
  sk_scope_push_arg(from->L, agent, 0);
  SkScope *scope = sk_scope_push(from->L, agent, state && !state->parent ? state : &agent->behaviour->stateless);
  scope->since = (int64_t)sk_code_uint(codec, 0, (uint64_t)sk_now(from->save->script), "a state's age");
  scope->enter_owed = sk_code_flag(codec, false);
  scope->exit_owed = sk_code_flag(codec, false);
  scope->run_owed = sk_code_flag(codec, false);
  scope->run_finished = !scope->run_owed;
  for (size_t left = sk_code_count(codec, 0, SK_MAX_CREDITS, "the count of waits"); left > 0; left--) {
    SkCredit credit = {.claimable = true};
    sk_code_credit(codec, &credit);
    SK_PUSH(codec->memory, scope->credits, credit);
  }
  sk_bookmarks_code(from->L, codec, agent, replace_value, from);
}

static void read_script(Format1 *from, SkAgent *agent) {
  SkCodec *codec = from->codec;
  SkScript *script = from->save->script;
  int64_t now = sk_now(script);
  if (sk_code_flag(codec, false)) {
    read_scope(from, agent);
  } else {
    sk_timer_new(from->L, agent, SK_TIMER_ENTRY, now + 1);
  }
  while (sk_code_flag(codec, false)) {
    SkName event = sk_code_name(codec, 0, SK_NAME_PASSING, "a timer's name");
    sk_code_require(codec, strncmp(sk_text_of(script, event), "timer.", strlen("timer.")) == 0, "a timer's name");
    int64_t due = sk_code_due(codec, 0, now + 1, "a timer");
    agent->created = sk_code_u32(codec, 0, UINT32_MAX, "a timer's order");
    sk_set_named_timer(from->L, agent, event, due);
  }
  sk_agent_pause(from->L, agent, now, sk_code_due(codec, 0, now, "a pause") - now);
  agent->created = sk_code_u32(codec, 0, UINT32_MAX, "a count of tasks");
  if (!sk_code_flag(codec, false)) return;
  sk_code_fault(from->save, agent);
  if (from->save->edited) {
    sk_agent_revive(script, agent);
  } else {
    sk_agent_stop(script, agent);
  }
}

static void read_actor(Format1 *from, int self) {
  lua_State *L = from->L;
  SkSave *save = from->save;
  SkAgent *agent = sk_to_agent(L, self);
  sk_actor_code(from->codec, &agent->actor);
  int mem = read_user_value(from, self, SK_VALUE_MEM);
  sk_code_require(from->codec, mem == LUA_TNIL || mem == LUA_TTABLE, "an actor's mem");
  read_user_value(from, self, SK_VALUE_ARG);
  if (agent->buried) {
    sk_actor_code_remains(from->codec, save->sim, &agent->actor);
    sk_code_require(from->codec, read_user_value(from, self, SK_VALUE_PARAMS) == LUA_TTABLE, "an actor's params");
    agent->own_params = sk_code_flag(from->codec, false);
    sk_code_stay(save, self);
    return;
  }
  sk_code_spawn(save, self, replace_value, from);
  bring_to_life(save, self, sk_actor_code_position(from->codec, save->sim, &agent->actor));
  /* The defaults that its script had taken from mem, and the params that it had changed. */
  lua_getiuservalue(L, self, SK_VALUE_MEM);
  read_entries(from);
  if (sk_code_flag(from->codec, false)) {
    lua_getfield(L, self, "params");
    read_entries(from);
  }
  sk_actor_code_body(from->codec, save->sim, &agent->actor);
  read_script(from, agent);
}

void sk_read_format1(SkSave *save) {
  lua_State *L = save->L;
  int top = lua_gettop(L), scene_mem = top + 3;
  Format1 from = {save, &save->codec, L, top + 1, top + 2};
  while (lua_gettop(L) < scene_mem) lua_newtable(L);
  fill(L, scene_mem, save->scene_mem);
  sk_code_clock(save);
  read_files(&from);
  read_roll(&from);
  read_tables(&from, scene_mem);
  sk_code_level(save);
  SK_EACH (SkActor *, actor, save->living) {
    lua_rawgeti(L, save->actors, (*actor)->id);
    read_actor(&from, scene_mem + 1);
    lua_pop(L, 1);
  }
  sk_sim_code_relations(from.codec, save->sim, save->last_id);
  sk_code_require(from.codec, !from.codec->in.left, "its length");
  sk_check_memory(L);
  lua_settop(L, top);
}

void sk_resume_format1(SkSave *save) {
  lua_State *L = save->L;
  SK_EACH (SkActor *, actor, save->living) {
    SkAgent *agent = sk_agent_of(*actor);
    if (!agent->depth || !sk_actor_lives(*actor)) continue;
    if (agent->outermost.state == &agent->behaviour->stateless &&
        (agent->actor.state || agent->behaviour->state_count)) {
      agent->outermost.enter_owed = agent->outermost.exit_owed = false;
      lua_pushnil(L);
      sk_request_state(L, agent, agent->behaviour->initial, save->script->causes.reload);
    }
    sk_turn_begin(save->script, agent);
    sk_agent_settle(L, agent);
    sk_turn_end(L);
    sk_check_memory(L);
  }
}
