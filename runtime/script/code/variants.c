#include "script/code/variants.h"

#include "script/code/sharing.h"
#include "script/values/arguments.h"

static const char OWN[] = "own", BASE[] = "base";

static void copy_field(lua_State *L, int from, int to, const char *key) {
  sk_push_field(L, from, key);
  lua_setfield(L, to, key);
}

void sk_variant_copy_links(lua_State *L, int index) {
  copy_field(L, index, lua_gettop(L), OWN);
  copy_field(L, index, lua_gettop(L), BASE);
}

/* Replaces the value on top of the stack with its field. One that is no table has none, for a save may hold anything.
 */
static int descend(lua_State *L, const char *key) {
  if (lua_istable(L, -1)) {
    sk_push_field(L, -1, key);
  } else {
    lua_pushnil(L);
  }
  lua_remove(L, -2);
  return lua_type(L, -1);
}

void sk_push_own_definition(lua_State *L, const SkBehaviour *behaviour) {
  sk_push_ref(L, behaviour->definition);
  if (behaviour->base) descend(L, OWN);
}

/* ---- Merging ---- */

static void copy_entries(lua_State *L, int from, int to) {
  for (lua_pushnil(L); lua_istable(L, from) && lua_next(L, from); lua_rawset(L, to)) {
    sk_sandbox_charge(L, SK_COST_SMALL);
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  lua_settop(L, to);
}

void sk_overlay(lua_State *L) {
  int upper = lua_gettop(L), lower = upper - 1;
  /* One of the wrong type is passed on, to be refused where it is read. */
  int kept = lua_isnil(L, upper) ? lower : !lua_istable(L, upper) || !lua_istable(L, lower) ? upper : 0;
  if (!kept) {
    lua_newtable(L);
    copy_entries(L, lower, upper + 1);
    copy_entries(L, upper, upper + 1);
  }
  lua_copy(L, kept ? kept : upper + 1, lower);
  lua_settop(L, lower);
}

static void merge_field(lua_State *L, int base, int own, int merged, const char *key) {
  sk_push_field(L, base, key);
  sk_push_field(L, own, key);
  sk_overlay(L);
  lua_setfield(L, merged, key);
}

static bool has_field(lua_State *L, int table, const char *key) {
  bool present = lua_istable(L, table) && sk_push_field(L, table, key) != LUA_TNIL;
  if (lua_istable(L, table)) lua_pop(L, 1);
  return present;
}

/* A state with `states` and no `initial` could not stand alone, so it amends the one that it would replace. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by `depth` */
static void merge_states(lua_State *L, int base, int own, int merged, int depth) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  merge_field(L, base, own, merged, "on");
  merge_field(L, base, own, merged, "states");
  int olds = lua_gettop(L) + 1, news = olds + 1, all = olds + 2, key = olds + 3, amending = olds + 4, old = olds + 5;
  bool both = sk_push_field(L, base, "states") == LUA_TTABLE && sk_push_field(L, own, "states") == LUA_TTABLE;
  sk_push_field(L, merged, "states");
  for (lua_pushnil(L); both && depth < SK_MAX_NESTING && lua_next(L, news); lua_settop(L, key)) {
    lua_pushvalue(L, key);
    lua_rawget(L, olds);
    if (!has_field(L, amending, "states") || has_field(L, amending, "initial") || !has_field(L, old, "states"))
      continue;
    lua_pushvalue(L, key);
    lua_pushvalue(L, old);
    lua_pushvalue(L, amending);
    sk_overlay(L);
    merge_states(L, old, amending, lua_gettop(L), depth + 1);
    lua_rawset(L, all);
  }
  lua_settop(L, olds - 1);
}

/* Replaces a base's definition and a variant's own with the merged one. */
static void merge(lua_State *L) {
  int own = lua_gettop(L), base = own - 1, merged = own + 1;
  lua_pushvalue(L, base);
  lua_pushvalue(L, own);
  sk_overlay(L);
  merge_field(L, base, own, merged, "params");
  merge_field(L, base, own, merged, "mem");
  merge_field(L, base, own, merged, "sensors");
  merge_states(L, base, own, merged, 0);
  lua_insert(L, base);
  lua_setfield(L, base, OWN);
  lua_setfield(L, base, BASE);
}

/* ---- Finding the base ---- */

static SkBehaviour *newest(const SkScript *script, SkName type) {
  SkBehaviour *staged = script->code.staging ? sk_behaviour_staged(script, type) : NULL;
  return staged ? staged : sk_map_pointer(&script->code.behaviours, type);
}

static int load_base(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SkName type = (SkName)lua_tointeger(L, 1);
  SkBehaviour *base = newest(script, type);
  if (!base) {
    sk_behaviour_needed(L, sk_text_of(script, type));
  } else if (script->code.staging && base->is_file && base->module->dirty && !sk_behaviour_staged(script, type)) {
    SkError error;
    if (!sk_module_load(L, base->module, false, &error)) sk_raise_error(L, &error);
    sk_push_ref(L, base->module->value);
    sk_behaviour_define(L, sk_text_of(script, type), -1, base->module, true);
  }
  return 0;
}

static const SkBehaviour *base_of(lua_State *L, SkName type) {
  SkScript *script = sk_script_of(L);
  lua_pushcfunction(L, load_base);
  lua_pushinteger(L, type);
  script->code.extending++;
  int status = lua_pcall(L, 1, 0, 0);
  script->code.extending--;
  if (status != LUA_OK) lua_error(L);
  return newest(script, type);
}

SK_NORETURN static void refuse_chain(lua_State *L, const SkBehaviour *facts) {
  sk_raise(
      L, "'extends' leads from \"%s\" back to itself, or through more than %d types; a variant needs a name of its own",
      sk_text_of(sk_script_of(L), facts->type), SK_MAX_VARIANTS);
}

static int read_base_name(lua_State *L) {
  SkBehaviour *facts = lua_touserdata(L, 2);
  sk_check_definition_keys(L, 1);
  sk_push_field(L, 1, "extends");
  facts->base = sk_check_name(L, 3, "'extends'");
  if (facts->base == facts->type || sk_script_of(L)->code.extending == SK_MAX_VARIANTS) refuse_chain(L, facts);
  if (!sk_behaviour_exists(L, lua_tostring(L, 3))) sk_behaviour_needed(L, lua_tostring(L, 3)); /* to fail at its line */
  return 0;
}

static int check_chain(lua_State *L) {
  const SkBehaviour *facts = lua_touserdata(L, 2);
  const char *type = sk_text_of(sk_script_of(L), facts->type);
  lua_settop(L, 1);
  for (int length = 1; lua_istable(L, 1) && sk_push_field(L, 1, "extends") == LUA_TSTRING; length++) {
    if (length == SK_MAX_VARIANTS || strcmp(lua_tostring(L, 2), type) == 0) refuse_chain(L, facts);
    lua_pop(L, 1);
    descend(L, BASE);
  }
  return 0;
}

/* Gives the copy of its definition that a variant keeps. It is read as the variant's file sees it. */
static int copy_own(lua_State *L) {
  lua_rawgeti(L, 1, 1);
  sk_push_definition_copy(L, -1);
  lua_rawseti(L, 1, 1);
  return 0;
}

/* Replaces the variant's own definition, on top of the stack, with the merged one. */
static void derive(lua_State *L, SkBehaviour *facts) {
  SkScript *script = sk_script_of(L);
  const SkBehaviour *base = base_of(L, facts->base);
  /* An edit of the base must not restart the scene, and sk_variants_refresh() does for it. */
  if (facts->module != &script->code.scene && base->module != &script->code.scene)
    sk_module_add_need(script, facts->module, base->module);
  sk_push_ref(L, base->definition);
  sk_read_in_file(L, check_chain, -1, facts);
  lua_insert(L, -2);
  merge(L);
}

void sk_variant_merge(lua_State *L, SkBehaviour *facts) {
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int own = lua_gettop(L);
  if (!has_field(L, own, "extends")) return;
  sk_read_in_file(L, read_base_name, own, facts);
  lua_createtable(L, 1, 0);
  lua_insert(L, own);
  lua_rawseti(L, own, 1);
  sk_read_in_file(L, copy_own, own, facts);
  lua_rawgeti(L, own, 1);
  lua_remove(L, own);
  derive(L, facts);
}

static bool is_stale(lua_State *L, const SkBehaviour *variant) {
  const SkBehaviour *base = newest(sk_script_of(L), variant->base);
  if (!base) return true;
  sk_push_ref(L, variant->definition);
  descend(L, BASE);
  sk_push_ref(L, base->definition);
  bool same = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return !same;
}

static void note_if_stale(lua_State *L, SkName type) {
  const SkBehaviour *behaviour = newest(sk_script_of(L), type);
  if (!behaviour->base || !is_stale(L, behaviour)) return;
  sk_push_string(L, sk_text_of(sk_script_of(L), type));
  lua_pushinteger(L, type);
  lua_rawset(L, -3);
}

static void derive_again(lua_State *L, const SkBehaviour *stale) {
  SkBehaviour facts = {.type = stale->type,
                       .base = stale->base,
                       .module = stale->module,
                       .is_file = stale->is_file,
                       .declared = stale->declared,
                       .file = stale->file,
                       .line = stale->line};
  sk_push_own_definition(L, stale);
  sk_check_type(L, lua_gettop(L), LUA_TTABLE, "a variant's definition");
  /* So that a loop of bases is found, whatever a save has said. */
  sk_push_string(L, sk_text_of(sk_script_of(L), facts.base));
  lua_setfield(L, -2, "extends");
  derive(L, &facts);
  sk_behaviour_stage(L, -1, &facts);
}

void sk_variants_refresh(lua_State *L) {
  SkScript *script = sk_script_of(L);
  SK_ASSERT(script->code.staging);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  int stale = lua_gettop(L) + 1, names = stale + 1;
  for (lua_Integer count = 1; count; lua_settop(L, stale - 1)) {
    lua_newtable(L);
    SK_EACH_ENTRY (entry, script->code.behaviours) note_if_stale(L, (SkName)entry->key);
    SK_EACH (SkBehaviour *, staged, script->code.staged) note_if_stale(L, (*staged)->type);
    count = sk_sandbox_push_keys(L, stale);
    for (lua_Integer i = 1; i <= count; i++, lua_settop(L, names)) {
      lua_rawgeti(L, names, i);
      lua_rawget(L, stale);
      derive_again(L, newest(script, (SkName)lua_tointeger(L, -1)));
    }
  }
}

/* ---- Using what it inherits ---- */

SkModule *sk_behaviour_viewer(const SkScript *script, const SkBehaviour *behaviour) {
  /* The scene does not require a base, and has no changes of its own. */
  for (int i = 0; i < SK_MAX_VARIANTS && behaviour->base && behaviour->module == &script->code.scene; i++) {
    const SkBehaviour *base = sk_map_pointer(&script->code.behaviours, behaviour->base);
    if (base) behaviour = base;
  }
  return behaviour->module;
}

bool sk_push_sensor_layers(lua_State *L, int definition) {
  lua_newtable(L);
  int layers = lua_gettop(L), last = layers + 1, count = 0;
  bool has_function = false;
  lua_pushnil(L);
  lua_pushvalue(L, definition);
  for (int i = 0; i <= SK_MAX_VARIANTS && lua_istable(L, -1); i++, descend(L, BASE)) {
    has_function |= sk_push_field(L, -1, "sensors") == LUA_TFUNCTION;
    if (!lua_isnil(L, -1) && !lua_rawequal(L, -1, last)) {
      lua_pushvalue(L, -1);
      lua_rawseti(L, layers, ++count);
    }
    lua_replace(L, last);
  }
  bool is_needed = has_function && count > 1;
  lua_settop(L, is_needed ? layers : layers - 1);
  return is_needed;
}

/* Replaces a definition, on top of the stack, with what it has for that state. */
static void descend_to_state(lua_State *L, const SkState *state) {
  const SkScript *script = sk_script_of(L);
  for (const SkState *reached = NULL; reached != state;) {
    const SkState *next = state;
    while (next->parent != reached) next = next->parent;
    descend(L, "states");
    descend(L, sk_text_of(script, next->name) + (reached ? strlen(sk_text_of(script, reached->name)) + 1 : 0));
    reached = next;
  }
}

int sk_push_role_values(lua_State *L, const SkBehaviour *behaviour, SkRole role) {
  luaL_checkstack(L, SK_MAX_VARIANTS + LUA_MINSTACK, NULL);
  sk_push_ref(L, behaviour->definition);
  int definition = lua_gettop(L);
  for (int i = 0; i <= SK_MAX_VARIANTS && lua_istable(L, definition); i++) {
    lua_pushvalue(L, definition);
    descend_to_state(L, role.state);
    if (role.is_event) descend(L, "on");
    if (role.is_event || !lua_isfunction(L, -1) || strcmp(role.key, "run") != 0) descend(L, role.key);
    if (lua_gettop(L) > definition + 1 && lua_rawequal(L, -1, -2)) lua_pop(L, 1);
    sk_push_field(L, definition, BASE);
    lua_replace(L, definition);
  }
  lua_remove(L, definition);
  return lua_gettop(L) - definition + 1;
}
