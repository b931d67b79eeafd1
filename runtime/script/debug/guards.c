#include "script/debug/guards.h"

#include "script/api/api.h"

static const char *const actor_readers[] = {"position", "velocity", "facing",      "alive",    "has_tag", "in_state",
                                            "is_solid", "paused",   "distance_to", "angle_to", NULL};
static const char *const world_readers[] = {"tick", "time", "dt", "find", "input", NULL};
static const char *const global_readers[] = {"type", "rawequal", "rawlen", "select", NULL};
static const char *const math_readers[] = {"abs", "ceil", "floor", "max", "min", "sqrt", "type", NULL};

int sk_nth_key(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_Integer place = luaL_checkinteger(L, 2);
  sk_sandbox_push_keys(L, 1);
  lua_rawgeti(L, -1, place);
  return 1;
}

/* Of the table on top of the stack, which it pops. */
static bool is_one_of(lua_State *L, lua_CFunction function, const char *const *names) {
  bool found = false;
  for (; *names && !found; names++, lua_pop(L, 1)) {
    lua_getfield(L, -1, *names);
    found = lua_tocfunction(L, -1) == function;
  }
  lua_pop(L, 1);
  return found;
}

static bool is_member(lua_State *L, lua_CFunction function, int table, const char *const *names) {
  sk_push_ref(L, table);
  return is_one_of(L, function, names);
}

static bool only_reads(lua_State *L, lua_CFunction function) {
  if (!function) return false;
  const SkRefs *refs = &sk_script_of(L)->refs;
  if (function == sk_nth_key || is_member(L, function, refs->actor_metatable, (const char *const[]){"__index", NULL}) ||
      is_member(L, function, refs->actor_members, actor_readers) ||
      is_member(L, function, refs->world_members, world_readers) ||
      is_member(L, function, LUA_RIDX_GLOBALS, global_readers))
    return true;
  lua_getglobal(L, "math");
  return is_one_of(L, function, math_readers);
}

static bool is_any_member(lua_State *L, lua_CFunction function, int table) {
  bool found = false;
  sk_push_ref(L, table);
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) found |= lua_tocfunction(L, -1) == function;
  lua_pop(L, 1);
  return found;
}

static bool does_not_act(lua_State *L, lua_CFunction function) {
  if (!function || only_reads(L, function)) return true;
  const SkRefs *refs = &sk_script_of(L)->refs;
  for (const luaL_Reg *method = sk_handle_methods; method->name; method++) {
    if (method->func == function) return false;
  }
  return function != sk_require && !is_any_member(L, function, refs->actor_members) &&
         !is_any_member(L, function, refs->world_members);
}

SkCallGuard sk_guard_for_reading(void) { return (SkCallGuard){only_reads, .refusal = "it does more than read"}; }

SkCallGuard sk_guard_for_setting(void) {
  return (SkCallGuard){does_not_act, .refusal = "the debugger can set values, but cannot act on an actor or the world"};
}
