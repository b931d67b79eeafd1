/* What the scene built, to tell it from what play has changed. */
#include "script/save/parts.h"

/* Pops a table, and gives a reference to a shallow copy. */
static int keep_copy(lua_State *L) {
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, -3); lua_rawset(L, -4)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  lua_remove(L, -2);
  return luaL_ref(L, LUA_REGISTRYINDEX);
}

void sk_baseline_take(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkMemory *memory = script->memory;
  SkBaseline *baseline = script->baseline = sk_mem_alloc(memory, sizeof *baseline);
  if (!baseline || memory->failed) sk_raise(L, "out of memory");
  sk_sim_take_baseline(script->sim);
  sk_push_mem(L, NULL);
  baseline->mem = keep_copy(L);
  sk_push_ref(L, script->refs.world_shown);
  baseline->shown = keep_copy(L);
  sk_check_memory(L);
}

void sk_baseline_free(SkScript *script) {
  if (script->baseline) sk_mem_free(script->memory, script->baseline, sizeof *script->baseline);
}
