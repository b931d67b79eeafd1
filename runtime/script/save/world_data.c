/* world.mem, what the world shows and the actions' stand-ins, and what the scene put in them. */
#include "script/code/variants.h"
#include "script/save/parts.h"
#include "script/values/defaults.h"

/* Pops a table, and gives a reference to a shallow copy, or to the set of its keys. */
static int keep_copy(lua_State *L, bool with_values) {
  lua_newtable(L);
  for (lua_pushnil(L); lua_next(L, -3); lua_rawset(L, -4)) {
    if (!with_values) {
      lua_pop(L, 1);
      lua_pushboolean(L, true);
    }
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
  SK_EACH (SkDataFile, file, script->code.data_files) {
    if (file->source->exists) baseline->data_hash += sk_source_hash(file->source);
  }
  sk_push_mem(L, NULL);
  baseline->mem_keys = keep_copy(L, false);
  sk_push_ref(L, script->refs.world_shown);
  baseline->shown = keep_copy(L, true);
  sk_push_ref(L, script->refs.stand_ins);
  baseline->stand_ins = keep_copy(L, true);
  sk_check_memory(L);
}

void sk_baseline_free(SkScript *script) {
  if (script->baseline) sk_mem_free(script->memory, script->baseline, sizeof *script->baseline);
}

void sk_code_world_data(SkSave *save) {
  lua_State *L = save->L;
  SkScript *script = save->script;
  sk_push_ref(L, script->refs.world_members);
  sk_push_mem(L, NULL);
  sk_code_value(save->freezer);
  sk_code_require(&save->codec, lua_istable(L, -1), "world.mem");
  lua_setfield(L, -2, "mem");
  sk_push_ref(L, script->refs.world_shown);
  sk_code_value(save->freezer);
  sk_code_require(&save->codec, lua_istable(L, -1), "what the world shows");
  lua_rawseti(L, LUA_REGISTRYINDEX, script->refs.world_shown);
  sk_push_ref(L, script->refs.stand_ins);
  sk_code_value(save->freezer);
  sk_code_require(&save->codec, lua_istable(L, -1), "the stand-ins");
  lua_rawseti(L, LUA_REGISTRYINDEX, script->refs.stand_ins);
  lua_pop(L, 1);
  if (sk_codec_hashes(&save->codec)) return;
  const SkBaseline *built =
      script->baseline ? script->baseline : &(SkBaseline){.mem_keys = LUA_NOREF, .shown = LUA_NOREF};
  save->baseline.mem_keys = sk_code_ref(save, built->mem_keys, LUA_TTABLE, "the scene's world.mem");
  save->baseline.shown = sk_code_ref(save, built->shown, LUA_TTABLE, "what the scene showed");
}

void sk_adopt_world_data(SkSave *save) {
  lua_State *L = save->L;
  const SkScript *script = save->script;
  int mem = lua_gettop(L) + 1, had = mem + 1, key = mem + 2;
  sk_push_mem(L, NULL);
  sk_push_ref(L, save->baseline.mem_keys);
  for (lua_pushnil(L); lua_next(L, save->scene_mem); lua_settop(L, key)) {
    lua_pushvalue(L, key);
    if (lua_istable(L, had) && lua_rawget(L, had) != LUA_TNIL) continue;
    lua_copy(L, key, -1);
    if (lua_rawget(L, mem) != LUA_TNIL) continue;
    lua_copy(L, key, -1);
    lua_insert(L, -2);
    lua_rawset(L, mem);
  }
  lua_settop(L, mem - 1);
  int shown = mem, old = shown + 1, fresh = shown + 2;
  sk_push_ref(L, script->refs.world_shown);
  sk_push_ref(L, save->baseline.shown);
  sk_push_ref(L, script->baseline->shown);
  sk_push_edited_keys(L, old, fresh);
  if (!lua_isnil(L, -1)) sk_apply_defaults(L, shown, fresh + 1, old, fresh, SK_REACH_UNCHANGED);
  lua_settop(L, shown - 1);
  sk_push_ref(L, script->refs.stand_ins);
  sk_push_ref(L, script->baseline->stand_ins);
  sk_overlay(L);
  lua_rawseti(L, LUA_REGISTRYINDEX, script->refs.stand_ins);
}
