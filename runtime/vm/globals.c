/* The globals and libraries that scripts see, all read-only. */
#include <lualib.h>

#include "vm/freezer.h"
#include "vm/inner.h"

enum { WORK_PER_SUGGESTION = 2000 };

const char *sk_advice_for_global(const char *name) {
  static const char require_it[] = "put the code in a file and use require";
  static const char no_environments[] = "pass values as arguments";
  static const struct {
    const char *name, *advice;
  } advice[] = {
      {"self", "this function has no self; declare it as function(self)"},
      {"io", "scripts cannot use files; use print, or self:emit to tell the host"},
      {"os", "scripts cannot reach the system or its clock; use world:time() or world:tick()"},
      {"debug", "the debug library is not available; a fault's report has a traceback"},
      {"package", "use require, which searches the script folders"},
      {"module", "return a table from the file, and use require"},
      {"load", require_it},
      {"loadstring", require_it},
      {"loadfile", require_it},
      {"dofile", require_it},
      {"setfenv", no_environments},
      {"getfenv", no_environments},
      {"collectgarbage", "garbage is collected a little in every tick; remove the call"},
      {"bit", "use the operators &, |, ~, << and >>"},
      {"bit32", "use the operators &, |, ~, << and >>"},
      {"wait", "write self:wait(seconds)"},
      {"sleep", "write self:wait(seconds)"},
      {"mem", "write self.mem or world.mem"},
      {"params", "write self.params"},
      {"dt", "write world:dt()"},
      {"this", "write self"},
      {"null", "write nil"},
      {"None", "write nil"},
      {"True", "write true"},
      {"False", "write false"},
  };
  for (size_t i = 0; i < SK_COUNT_OF(advice); i++) {
    if (strcmp(name, advice[i].name) == 0) return advice[i].advice;
  }
  return NULL;
}

/* Most misspelt names are those of the caller's own variables. */
static void offer_variables(lua_State *L, SkSuggestion *suggestion) {
  lua_Debug frame;
  if (!lua_getstack(L, 1, &frame)) return;
  const char *name;
  for (int i = 1; (name = lua_getlocal(L, &frame, i)) != NULL; i++) {
    lua_pop(L, 1);
    if (name[0] == '(') continue;
    sk_suggestion_offer(suggestion, name);
  }
  lua_getinfo(L, "f", &frame);
  for (int i = 1; (name = lua_getupvalue(L, -1, i)) != NULL; i++) {
    lua_pop(L, 1);
    if (name[0] && strcmp(name, "_ENV") != 0) sk_suggestion_offer(suggestion, name);
  }
  lua_pop(L, 1);
}

static const char *key_name(lua_State *L) {
  return lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : sk_sandbox_to_text(L, 2, NULL);
}

static int read_undefined(lua_State *L) {
  const char *name = key_name(L);
  if (sk_push_stand_in(L, name)) return 1;
  const char *advice = sk_advice_for_global(name);
  if (advice) return luaL_error(L, "undefined global '%s': %s", name, advice);
  sk_sandbox_charge(L, WORK_PER_SUGGESTION + (int64_t)strlen(name));
  if (luaL_getsubtable(L, 1, LUA_MATHLIBNAME) && lua_getfield(L, -1, name) != LUA_TNIL) {
    return luaL_error(L, "undefined global '%s': write math.%s", name, name);
  }
  SkSuggestion suggestion = {.wrong = name};
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) sk_suggestion_offer(&suggestion, lua_tostring(L, -2));
  offer_variables(L, &suggestion);
  if (sk_suggestion_is_close(&suggestion) && strlen(name) > 1) {
    return luaL_error(L, "undefined global '%s': did you mean '%s'?", name, suggestion.best);
  }
  return luaL_error(
      L, "undefined global '%s': declare it with 'local' above its first use, or put it in quotes if it is text", name);
}

/* As in `table.unpack = table.unpack or unpack`. */
static bool changes_nothing(lua_State *L) {
  lua_settop(L, 3);
  lua_pushvalue(L, 1);
  sk_see_through(L, 4);
  lua_pushvalue(L, 2);
  return lua_rawget(L, 4) != LUA_TNIL && lua_rawequal(L, 3, 5);
}

static int write_global(lua_State *L) {
  if (changes_nothing(L)) return 0;
  const char *name = key_name(L);
  if (sk_push_stand_in(L, name) && lua_rawequal(L, 3, -1)) return 0;
  sk_sandbox_charge(L, WORK_PER_SUGGESTION + (int64_t)strlen(name));
  SkSuggestion suggestion = {.wrong = name};
  offer_variables(L, &suggestion);
  if (sk_suggestion_is_close(&suggestion) && strlen(name) > 2) {
    return luaL_error(L, "cannot set global '%s': did you mean '%s'? For a new variable, write 'local %s'", name,
                      suggestion.best, name);
  }
  if (lua_isfunction(L, 3)) return luaL_error(L, "cannot set global '%s': write 'local function %s'", name, name);
  return luaL_error(L, "cannot set global '%s': write 'local %s', or keep it in self.mem or world.mem", name, name);
}

static int write_library(lua_State *L) {
  if (changes_nothing(L)) return 0;
  return luaL_error(L, "cannot set '%s': %s is read-only, as all scripts share it; use a local or a module of your own",
                    key_name(L), lua_tostring(L, lua_upvalueindex(1)));
}

bool sk_sandbox_is_read_only(lua_State *L, int index) { return sk_block_at(L, index)->bits & SK_MARK_SEALED; }

void sk_check_writable(lua_State *L, int index) {
  if (lua_istable(L, index) && sk_sandbox_is_read_only(L, index)) {
    luaL_argerror(L, index, "the table is read-only; change a copy of it");
  }
}

void sk_see_through(lua_State *L, int index) {
  if ((sk_block_at(L, index)->bits & SK_MARK_PROXY) && luaL_getmetafield(L, index, "__index")) lua_replace(L, index);
}

/* Pops a table and a function that refuses writes, and pushes a proxy. Reads go table to table, with no call. */
static void make_proxy(lua_State *L) {
  lua_createtable(L, 0, 2);
  lua_insert(L, -3);
  lua_setfield(L, -3, "__newindex");
  lua_pushvalue(L, -2);
  lua_pushvalue(L, -2);
  sk_sandbox_set_members(L);
  lua_pop(L, 1);
  lua_setfield(L, -2, "__index");
  lua_newtable(L);
  lua_insert(L, -2);
  lua_setmetatable(L, -2);
  sk_block_at(L, -1)->bits |= SK_MARK_SEALED | SK_MARK_PROXY;
}

void sk_make_read_only(lua_State *L, const char *name) {
  sk_push_string(L, name);
  lua_pushcclosure(L, write_library, 1);
  make_proxy(L);
}

/* Light C functions have no age, and addresses in two shared libraries have no fixed order. */
static void rank_functions(lua_State *L) {
  int library = lua_gettop(L);
  lua_Integer count = sk_sandbox_push_keys(L, library);
  sk_slot_push(L, SK_SLOT_RANKS);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(L, library + 1, i);
    lua_rawget(L, library);
    lua_pushinteger(L, (lua_Integer)++sk_sandbox_of(L)->inner->serial);
    lua_rawset(L, library + 2);
  }
  lua_settop(L, library);
}

void sk_library_wrap(lua_State *L, const luaL_Reg *wrappers) {
  for (; wrappers->name; wrappers++) {
    lua_getfield(L, -1, wrappers->name);
    lua_pushcclosure(L, wrappers->func, 1);
    lua_setfield(L, -2, wrappers->name);
  }
}

static void open_library(lua_State *L, const char *name, lua_CFunction open_stock, void (*adapt)(lua_State *L)) {
  lua_pushcfunction(L, open_stock);
  lua_call(L, 0, 1);
  adapt(L);
  rank_functions(L);
  sk_make_read_only(L, name);
  sk_sandbox_set_global(L, name);
}

/* getmetatable("") gives a stand-in, so that the real string library stays out of reach. */
static void hide_string_metatable(lua_State *L) {
  lua_pushliteral(L, "");
  lua_getmetatable(L, -1);
  lua_createtable(L, 0, 1);
  lua_getglobal(L, LUA_STRLIBNAME);
  lua_setfield(L, -2, "__index");
  sk_make_read_only(L, "the metatable of strings");
  lua_pushvalue(L, -1);
  sk_sandbox_name(L, "string metatable");
  lua_setfield(L, -2, "__metatable");
  lua_pop(L, 2);
}

/* The stock iterators, which are in no library. */
static void name_iterators(lua_State *L) {
  lua_getglobal(L, "ipairs");
  lua_newtable(L);
  lua_call(L, 1, 1);
  sk_sandbox_name(L, "ipairs iterator");
  lua_getglobal(L, LUA_UTF8LIBNAME);
  for (int lax = 0; lax <= 1; lax++, lua_pop(L, 1)) {
    lua_getfield(L, -1, "codes");
    lua_pushliteral(L, "");
    lua_pushboolean(L, lax);
    lua_call(L, 2, 1);
    lua_getupvalue(L, -1, 1);
    sk_sandbox_name(L, lax ? "lax codes iterator" : "codes iterator");
  }
  lua_pop(L, 1);
}

void sk_globals_open(lua_State *L) {
  lua_newtable(L);
  sk_slot_set(L, SK_SLOT_RANKS);
  lua_newtable(L);
  sk_slot_set(L, SK_SLOT_NAMED);
  lua_pushcfunction(L, luaopen_base);
  lua_call(L, 0, 1);
  sk_library_base(L);
  sk_library_traversal(L);
  rank_functions(L);
  lua_pushvalue(L, -1);
  sk_slot_set(L, SK_SLOT_GLOBALS);
  open_library(L, LUA_COLIBNAME, luaopen_coroutine, sk_library_coroutine);
  open_library(L, LUA_MATHLIBNAME, luaopen_math, sk_library_math);
  open_library(L, LUA_STRLIBNAME, luaopen_string, sk_library_string);
  open_library(L, LUA_TABLIBNAME, luaopen_table, sk_library_table);
  open_library(L, LUA_UTF8LIBNAME, luaopen_utf8, sk_library_utf8);
  hide_string_metatable(L);
  name_iterators(L);
  sk_stand_ins_open(L);

  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, read_undefined);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_pushcfunction(L, write_global);
  make_proxy(L);
  lua_pushvalue(L, -1);
  sk_sandbox_set_global(L, LUA_GNAME);
  lua_rawseti(L, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}

void sk_sandbox_set_global(lua_State *L, const char *name) {
  sk_slot_push(L, SK_SLOT_GLOBALS);
  lua_insert(L, -2);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
  sk_internals_forget_members(L);
}
