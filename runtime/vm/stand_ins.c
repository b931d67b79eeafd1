/* What portable libraries look for on their first lines. None of it is among the globals, and none of it reaches
 * outside the sandbox. */
#include <lualib.h>

#include "vm/freezer.h"
#include "vm/inner.h"

static bool is_among(const char *name, const char *const *names) {
  while (*names && strcmp(*names, name) != 0) names++;
  return *names;
}

/* Other Luas and other hosts have these. */
static bool is_foreign(const char *name) {
  static const char *const names[] = {"love",           "lovr",       "jit",    "ffi",      "ngx",      "vim",
                                      "playdate",       "bit",        "bit32",  "load",     "loadfile", "dofile",
                                      "setfenv",        "getfenv",    "module", "newproxy", "arg",      "common",
                                      "collectgarbage", "loadstring", "_TEST",  "_DEBUG",   NULL};
  return is_among(name, names);
}

bool sk_push_stand_in(lua_State *L, const char *name) {
  sk_slot_push(L, SK_SLOT_STAND_INS);
  if (lua_getfield(L, -1, name) != LUA_TNIL || (is_foreign(name) && !sk_internals_read_is_used(L))) {
    lua_remove(L, -2);
    return true;
  }
  lua_pop(L, 2);
  return false;
}

bool sk_sandbox_push_library(lua_State *L, const char *name) {
  static const char *const names[] = {LUA_GNAME,       LUA_COLIBNAME,   LUA_DBLIBNAME, LUA_IOLIBNAME,
                                      LUA_LOADLIBNAME, LUA_MATHLIBNAME, LUA_OSLIBNAME, LUA_STRLIBNAME,
                                      LUA_TABLIBNAME,  LUA_UTF8LIBNAME, NULL};
  if (!is_among(name, names)) return false;
  lua_getglobal(L, name);
  return true;
}

/* The upvalue is the library's name. */
static int read_absent(lua_State *L) {
  if (!sk_internals_read_is_used(L)) return 0;
  const char *library = lua_tostring(L, lua_upvalueindex(1));
  return luaL_error(L, "there is no '%s' in '%s': %s", sk_sandbox_to_text(L, 2, NULL), library,
                    sk_advice_for_global(library));
}

/* No variable is set, and no value is a file. */
static int answer_nil(lua_State *L) {
  luaL_checkany(L, 1);
  lua_pushnil(L);
  return 1;
}

static int search_no_path(lua_State *L) {
  lua_pushnil(L);
  lua_pushliteral(L, "scripts cannot use files");
  return 2;
}

static int add_no_traceback(lua_State *L) {
  if (lua_isthread(L, 1)) lua_remove(L, 1);
  if (lua_isnoneornil(L, 1)) {
    lua_pushliteral(L, "");
  } else {
    lua_settop(L, 1);
  }
  return 1;
}

static void set_stand_in(lua_State *L, const char *name) {
  sk_slot_push(L, SK_SLOT_STAND_INS);
  lua_insert(L, -2);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

/* Pops its members. */
static void add_library(lua_State *L, const char *name) {
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    lua_pushfstring(L, "%s.%s", name, lua_tostring(L, -2));
    lua_insert(L, -2);
    sk_sandbox_name(L, lua_tostring(L, -2));
  }
  lua_createtable(L, 0, 1);
  sk_push_string(L, name);
  lua_pushcclosure(L, read_absent, 1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  sk_make_read_only(L, name);
  lua_pushvalue(L, -1);
  sk_sandbox_name(L, name);
  set_stand_in(L, name);
}

static void push_members(lua_State *L, const char *name, lua_CFunction function) {
  lua_newtable(L);
  lua_pushcfunction(L, function);
  lua_setfield(L, -2, name);
}

static void push_package(lua_State *L) {
  static const char *const texts[][2] = {{"config", "/\n;\n?\n!\n-\n"}, {"path", ""}, {"cpath", ""}};
  static const char *const lists[] = {"loaded", "preload"};
  push_members(L, "searchpath", search_no_path);
  for (size_t i = 0; i < SK_COUNT_OF(texts); i++) {
    sk_push_string(L, texts[i][1]);
    lua_setfield(L, -2, texts[i][0]);
  }
  for (size_t i = 0; i < SK_COUNT_OF(lists); i++) {
    lua_newtable(L);
    sk_make_read_only(L, "package");
    lua_setfield(L, -2, lists[i]);
  }
}

void sk_stand_ins_open(lua_State *L) {
  lua_newtable(L);
  sk_slot_set(L, SK_SLOT_STAND_INS);
  push_members(L, "type", answer_nil);
  add_library(L, LUA_IOLIBNAME);
  push_members(L, "getenv", answer_nil);
  add_library(L, LUA_OSLIBNAME);
  push_members(L, "traceback", add_no_traceback);
  add_library(L, LUA_DBLIBNAME);
  push_package(L);
  add_library(L, LUA_LOADLIBNAME);
  lua_getglobal(L, LUA_TABLIBNAME);
  lua_getfield(L, -1, "unpack");
  set_stand_in(L, "unpack");
  lua_pop(L, 1);
  /* By the Class Commons convention, this asks a class library not to set a global. */
  lua_pushboolean(L, false);
  set_stand_in(L, "class_commons");
}
