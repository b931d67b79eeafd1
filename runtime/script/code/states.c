/* Reading a definition's `states` and `on`, and finding a state by name. */
#include "script/values/arguments.h"

enum { MAX_HANDLERS = 1024 };

static void *allocate(lua_State *L, SkBehaviour *behaviour, size_t size) {
  void *block = sk_arena_alloc(&behaviour->arena, size);
  if (!block) sk_raise(L, "out of memory");
  return block;
}

static SkTally *tally_for(lua_State *L, SkName type, SkName state) {
  SkScript *script = sk_script_of(L);
  SkKeyed *entry = sk_map_find(&script->tallies.by_state, (uint64_t)type << 32 | state);
  if (entry) return entry->pointer;
  SkTally *tally = sk_arena_alloc(&script->tallies.arena, sizeof *tally);
  entry = tally ? sk_map_put(script->memory, &script->tallies.by_state, (uint64_t)type << 32 | state) : NULL;
  if (!entry) sk_raise(L, "out of memory");
  *tally = (SkTally){.type = type, .state = state};
  return entry->pointer = tally;
}

/* ---- Finding ---- */

SkState *sk_behaviour_state(const SkBehaviour *behaviour, SkName path) {
  for (size_t i = 0; i < behaviour->state_count; i++) {
    if (behaviour->states[i].name == path) return &behaviour->states[i];
  }
  return NULL;
}

static SkState *find_inside(lua_State *L, const SkBehaviour *behaviour, const SkState *outer, int index) {
  if (outer->inside == LUA_NOREF) return NULL;
  sk_push_ref(L, outer->inside);
  lua_pushvalue(L, index);
  SkState *state = lua_rawget(L, -2) == LUA_TNIL ? NULL : &behaviour->states[lua_tointeger(L, -1)];
  lua_pop(L, 2);
  return state;
}

SkState *sk_state_find(lua_State *L, const SkBehaviour *behaviour, const SkState *from, int index) {
  SkState *found = find_inside(L, behaviour, &behaviour->stateless, index);
  if (!from || lua_type(L, index) != LUA_TSTRING || (found && found->parent)) return found;
  for (const SkState *outer = from->parent; outer; outer = outer->parent) {
    SkState *nearer = find_inside(L, behaviour, outer, index);
    if (nearer) return nearer;
  }
  return found ? found : find_inside(L, behaviour, from, index);
}

/* Its name among its siblings. */
static const char *own_name(const SkScript *script, const SkState *state) {
  return sk_text_of(script, state->name) + (state->parent ? strlen(sk_text_of(script, state->parent->name)) + 1 : 0);
}

const char *sk_push_state_hint(lua_State *L, const SkBehaviour *behaviour, const char *wrong) {
  const SkScript *script = sk_script_of(L);
  SkSuggestion suggestion = {.wrong = wrong};
  for (const SkState *state = behaviour->states; state < behaviour->states + behaviour->state_count; state++) {
    const char *path = sk_text_of(script, state->name);
    if (strcmp(own_name(script, state), wrong) == 0) return lua_pushfstring(L, "; did you mean '%s'?", path);
    sk_suggestion_offer(&suggestion, path);
    if (state->parent) sk_suggestion_offer(&suggestion, own_name(script, state));
  }
  return sk_push_hint(L, &suggestion);
}

SkState *sk_check_state(lua_State *L, const SkBehaviour *behaviour, const SkState *from, int index, const char *where) {
  const char *name = sk_check_text(L, index, where);
  SkState *state = sk_state_find(L, behaviour, from, index);
  if (!state) sk_raise(L, "unknown state '%s' in %s%s", name, where, sk_push_state_hint(L, behaviour, name));
  return state;
}

/* ---- Walking the tables ---- */

typedef struct StateWalk {
  lua_State *L;
  SkBehaviour *behaviour;
  size_t met;
  /* The state's key and its value are on top of the stack. Gives the state, once there is one. */
  SkState *(*visit)(struct StateWalk *walk, SkState *parent);
} StateWalk;

/* NOLINTNEXTLINE(misc-no-recursion): bounded by `depth` */
static void walk_states(StateWalk *walk, int holder, SkState *parent, int depth) {
  lua_State *L = walk->L;
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int states = lua_gettop(L) + 1, keys = states + 1;
  if (lua_istable(L, holder) && sk_push_field(L, holder, "states") != LUA_TNIL) {
    sk_check_type(L, states, LUA_TTABLE, "'states'");
    if (depth == SK_MAX_NESTING) sk_raise(L, "'states' may be nested %d deep at most", SK_MAX_NESTING);
    lua_Integer count = sk_sandbox_push_keys(L, states);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, keys)) {
      if (walk->met++ == SK_MAX_STATES) sk_raise(L, "'states' may have %d states at most", SK_MAX_STATES);
      lua_rawgeti(L, keys, i);
      lua_pushvalue(L, -1);
      lua_rawget(L, states);
      SkState *state = walk->visit ? walk->visit(walk, parent) : NULL;
      lua_settop(L, keys + 2);
      walk_states(walk, keys + 2, state, depth + 1);
    }
  }
  lua_settop(L, states - 1);
}

/* ---- Naming ---- */

static SkState blank_state(lua_State *L, const SkBehaviour *behaviour, SkName name) {
  return (SkState){.name = name,
                   .enter = LUA_NOREF,
                   .run = LUA_NOREF,
                   .exit = LUA_NOREF,
                   .inside = LUA_NOREF,
                   .tally = tally_for(L, behaviour->type, name)};
}

static void list_inside(lua_State *L, SkBehaviour *behaviour, SkState *outer, const SkState *state) {
  const SkScript *script = sk_script_of(L);
  const char *path = sk_text_of(script, state->name);
  if (outer->inside == LUA_NOREF) {
    lua_newtable(L);
    outer->inside = sk_behaviour_keep(L, behaviour);
  }
  sk_push_ref(L, outer->inside);
  sk_push_string(L, outer->name ? path + strlen(sk_text_of(script, outer->name)) + 1 : path);
  if (find_inside(L, behaviour, outer, lua_gettop(L)))
    sk_raise(L, "two states are called '%s'; write one that is inside another in that one's `states`", path);
  lua_pushinteger(L, state - behaviour->states);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

static SkState *name_state(StateWalk *walk, SkState *parent) {
  lua_State *L = walk->L;
  SkBehaviour *behaviour = walk->behaviour;
  int value = lua_gettop(L);
  const char *own = sk_check_text(L, value - 1, "each key of 'states'");
  lua_pushfstring(L, "%s%s%s", parent ? sk_text_of(sk_script_of(L), parent->name) : "", parent ? "." : "", own);
  SkState *state = &behaviour->states[behaviour->state_count];
  *state = blank_state(L, behaviour, sk_check_name(L, value + 1, "a state's dotted path"));
  behaviour->state_count++;
  state->parent = parent;
  state->interrupts = lua_istable(L, value) && sk_boolean_field(L, value, "interrupts", false);
  for (SkState *outer = parent; outer; outer = outer->parent) list_inside(L, behaviour, outer, state);
  list_inside(L, behaviour, &behaviour->stateless, state);
  return state;
}

void sk_states_name(lua_State *L, SkBehaviour *behaviour, int index) {
  StateWalk counting = {L, behaviour, 0, NULL};
  walk_states(&counting, index, NULL, 0);
  behaviour->stateless = blank_state(L, behaviour, 0);
  behaviour->states = allocate(L, behaviour, counting.met * sizeof *behaviour->states);
  walk_states(&(StateWalk){L, behaviour, 0, name_state}, index, NULL, 0);
}

/* ---- Reading ---- */

/* A variant that takes a sensor away still inherits the entries for its events. */
static bool is_of_removed_sensor(lua_State *L, const SkBehaviour *behaviour, const char *event) {
  const char *dot = strrchr(event, '.');
  if (!dot || !behaviour->base) return false;
  sk_push_ref(L, behaviour->sensors);
  lua_pushlstring(L, event, (size_t)(dot - event));
  bool removed = lua_istable(L, -2) && lua_rawget(L, -2) == LUA_TBOOLEAN;
  lua_pop(L, 2);
  return removed;
}

static void read_handler(lua_State *L, SkBehaviour *behaviour, SkState *state) {
  int value = lua_gettop(L);
  SkHandler handler = {sk_check_name(L, value - 1, "each key of 'on'"), LUA_NOREF, NULL};
  sk_listen_for(sk_script_of(L), handler.event);
  const char *event = lua_tostring(L, value - 1);
  if (strcmp(event, "*") == 0) {
    if (lua_toboolean(L, value))
      sk_raise(L, "'*' in `on` can only be false, which shuts out the events that outer states would hear");
    state->shuts_out = true;
    return;
  }
  if (behaviour->rig && !is_of_removed_sensor(L, behaviour, event))
    sk_check_sensor_event(L, behaviour->rig, event, true);
  if (lua_type(L, value) == LUA_TSTRING) {
    handler.target = sk_check_state(L, behaviour, state->name ? state : NULL, value, "`on`");
  } else if (lua_isfunction(L, value) || !lua_toboolean(L, value)) {
    handler.function = sk_behaviour_keep(L, behaviour);
  } else {
    sk_raise(L, "the event '%s' in `on` must lead to a state's name or a function, not %s", event,
             sk_push_description(L, value));
  }
  state->handlers[state->handler_count++] = handler;
}

static void read_handlers(lua_State *L, SkBehaviour *behaviour, SkState *state, int index) {
  int on = lua_gettop(L) + 1;
  if (sk_push_field(L, index, "on") == LUA_TNIL) return;
  sk_check_type(L, on, LUA_TTABLE, "'on'");
  lua_Integer count = sk_sandbox_push_keys(L, on);
  if (count > MAX_HANDLERS) sk_raise(L, "'on' may have %d events at most", MAX_HANDLERS);
  state->handlers = allocate(L, behaviour, (size_t)count * sizeof *state->handlers);
  for (lua_Integer i = 1; i <= count; i++, lua_settop(L, on + 1)) {
    lua_rawgeti(L, on + 1, i);
    lua_pushvalue(L, -1);
    lua_rawget(L, on);
    read_handler(L, behaviour, state);
  }
}

static int function_field(lua_State *L, SkBehaviour *behaviour, int table, const char *key, const char *state) {
  int type = sk_push_field(L, table, key);
  if (type != LUA_TFUNCTION && type != LUA_TNIL) {
    sk_raise(L, "in the state '%s', %s must be a function, not %s", state, key, sk_push_description(L, lua_gettop(L)));
  }
  return sk_behaviour_keep(L, behaviour);
}

/* Null if there are no states inside `outer`. */
static SkState *read_initial(lua_State *L, const SkBehaviour *behaviour, const SkState *outer, int table) {
  const SkScript *script = sk_script_of(L);
  if (sk_push_field(L, table, "initial") == LUA_TNIL) {
    if (outer->inside == LUA_NOREF) return NULL;
    const char *first = own_name(script, outer->name ? outer + 1 : behaviour->states);
    if (!outer->name)
      sk_raise(L, "there are 'states' but no `initial`; add the one to start in, such as initial = \"%s\"", first);
    sk_raise(L, "the state '%s' has `states` but no `initial`; add the one to start in, such as initial = \"%s\"",
             own_name(script, outer), first);
  }
  const char *name = sk_check_text(L, lua_gettop(L), "`initial`");
  SkState *initial = find_inside(L, behaviour, outer, lua_gettop(L));
  if (!initial && outer->name && sk_state_find(L, behaviour, outer, lua_gettop(L)))
    sk_raise(L, "the `initial` '%s' is not among the `states` of '%s'", name, sk_text_of(script, outer->name));
  if (!initial) sk_raise(L, "unknown state '%s' in `initial`%s", name, sk_push_state_hint(L, behaviour, name));
  for (const SkState *state = initial; state && state != outer; state = state->parent) {
    if (state->interrupts) sk_raise(L, "'%s' cannot be `initial`, since it has nothing to interrupt", name);
  }
  return initial;
}

static SkState *read_state(StateWalk *walk, SkState *parent) {
  static const char *const keys[] = {"run", "enter", "exit", "on", "states", "initial", "interrupts", NULL};
  (void)parent;
  lua_State *L = walk->L;
  SkBehaviour *behaviour = walk->behaviour;
  SkState *state = &behaviour->states[walk->met - 1];
  const char *name = own_name(sk_script_of(L), state);
  int index = lua_gettop(L);
  sk_sandbox_charge(L, SK_COST_TASK);
  if (lua_isfunction(L, index)) {
    lua_pushvalue(L, index);
    state->run = sk_behaviour_keep(L, behaviour);
    return state;
  }
  if (!lua_istable(L, index)) {
    sk_raise(L, "the state '%s' must be a function, or a table of enter, run, exit and on, not %s", name,
             sk_push_description(L, index));
  }
  sk_check_keys(L, index, lua_pushfstring(L, "the state \"%s\"", name), keys);
  state->enter = function_field(L, behaviour, index, "enter", name);
  state->run = function_field(L, behaviour, index, "run", name);
  state->exit = function_field(L, behaviour, index, "exit", name);
  state->initial = read_initial(L, behaviour, state, index);
  read_handlers(L, behaviour, state, index);
  return state;
}

void sk_states_read(lua_State *L, SkBehaviour *behaviour, int index) {
  read_handlers(L, behaviour, &behaviour->stateless, index);
  walk_states(&(StateWalk){L, behaviour, 0, read_state}, index, NULL, 0);
  SkState *initial = read_initial(L, behaviour, &behaviour->stateless, index);
  behaviour->initial = initial ? initial : &behaviour->stateless;
}
