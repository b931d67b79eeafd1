/* A task's calls and their locals. A local may lead to the whole heap, so only so much of each is shown. */
#include "script/inspect/inspect.h"
#include "script/script.h"
#include "script/values/data.h"

enum { MOST_LEVELS = 32, MOST_FRAMES = 8, DEEPEST = 4, MOST_ENTRIES = 64, LONGEST_TEXT = 256, STACK_PER_LEVEL = 8 };

typedef struct Glance {
  lua_State *L;
  SkArena *arena;
  size_t entries_left;
} Glance;

/* It stops at one more than `most`. */
static size_t count_entries(lua_State *L, int index, size_t most) {
  int top = lua_gettop(L);
  size_t count = 0;
  for (lua_pushnil(L); count <= most && lua_next(L, index); lua_pop(L, 1)) count++;
  lua_settop(L, top);
  return count;
}

static skulk_value glance_at(Glance *glance, int index, int depth) { // NOLINT(misc-no-recursion): bounded by DEEPEST
  lua_State *L = glance->L;
  luaL_checkstack(L, STACK_PER_LEVEL, NULL);
  if (lua_type(L, index) == LUA_TSTRING && lua_rawlen(L, index) > LONGEST_TEXT) return skulk_string("<long string>");
  if (!lua_istable(L, index)) return sk_data_export(L, index, glance->arena, SK_PACK_SHOWN, "a local");
  size_t count = count_entries(L, index, glance->entries_left);
  if (count > glance->entries_left || (count && depth == DEEPEST)) return skulk_string("<table>");
  glance->entries_left -= count;
  skulk_entry *entries = sk_arena_alloc(glance->arena, (count + 1) * sizeof *entries);
  if (!entries) return (skulk_value){0};
  sk_sandbox_push_keys(L, index);
  int keys = lua_gettop(L);
  for (size_t i = 0; i < count; i++, lua_settop(L, keys)) {
    lua_rawgeti(L, keys, (lua_Integer)i + 1);
    entries[i].key = glance_at(glance, keys + 1, depth + 1);
    lua_rawget(L, index);
    entries[i].value = glance_at(glance, keys + 1, depth + 1);
  }
  lua_pop(L, 1);
  return skulk_table(entries, count);
}

static skulk_value describe_locals(lua_State *L, lua_State *thread, const lua_Debug *frame, SkArena *arena) {
  SkTable locals = {.arena = arena};
  int number = 0;
  for (const char *name; (name = sk_sandbox_push_local(L, thread, frame, &number)); lua_pop(L, 1)) {
    SkTable facts = {.arena = arena};
    sk_table_set(&facts, "name", sk_value_string(arena, name));
    sk_table_set(&facts, "value", glance_at(&(Glance){L, arena, MOST_ENTRIES}, lua_gettop(L), 0));
    sk_table_append(&locals, sk_table_value(&facts));
  }
  return sk_table_value(&locals);
}

skulk_value sk_inspect_frames(lua_State *L, lua_State *thread, SkArena *arena) {
  SkTable frames = {.arena = arena};
  lua_Debug frame;
  for (int level = 0; level < MOST_LEVELS && frames.count < MOST_FRAMES && lua_getstack(thread, level, &frame);
       level++) {
    if (!lua_getinfo(thread, "Sln", &frame) || frame.source[0] != '@') continue;
    SkTable facts = {.arena = arena};
    sk_table_set(&facts, "name", sk_value_string(arena, frame.name));
    sk_table_set(&facts, "file", sk_value_string(arena, frame.source + 1));
    sk_table_set(&facts, "line", skulk_integer(frame.currentline));
    sk_table_set(&facts, "locals", describe_locals(L, thread, &frame, arena));
    sk_table_append(&frames, sk_table_value(&facts));
  }
  return sk_table_value(&frames);
}
