/* The global functions, but for pairs and next. */
#include <stdio.h>

#include "vm/inner.h"

enum { WORK_PER_PCALL = 8, WORK_PER_CATCH = 100, WORK_PER_TEXT = 30, WORK_PER_PRINT = 1000, BYTES_PER_WORK = 128 };

/* Gives whether the protected call succeeded. No message handler is ever installed: one would run with the hook off
 * after a trip, and would stay on a thread that is closed and used again. */
static bool settle(lua_State *L, int status, lua_KContext ticket) {
  bool ok = status == LUA_OK || status == LUA_YIELD;
  if (sk_stop_since(L, ticket)) {
    if (ok || sk_over_budget(sk_sandbox_of(L))) sk_stop_raise(L);
    lua_error(L);
  }
  /* After an error, Lua walks every frame that is left. */
  if (!ok) sk_sandbox_charge(L, WORK_PER_CATCH + 4 * (int64_t)sk_call_depth(L));
  return ok;
}

/* The stack holds a place for the verdict, then the results or the error. */
static int finish_pcall(lua_State *L, int status, lua_KContext ticket) {
  bool ok = settle(L, status, ticket);
  luaL_checkstack(L, 1, NULL);
  lua_pushboolean(L, ok);
  lua_replace(L, 1);
  return lua_gettop(L);
}

/* Where it cannot yield, Lua sets a jump. Where it can, this may never return. */
static int protect(lua_State *L, int arg_count, int result_count, lua_KContext ticket, lua_KFunction finish) {
  int taken = lua_isyieldable(L) ? 0 : sk_stack_take(L, SK_STACK_CATCH);
  int status = lua_pcallk(L, arg_count, result_count, 0, ticket, finish);
  sk_stack_give_back(L, taken);
  return status;
}

static int call_protected(lua_State *L, lua_KFunction finish) {
  sk_sandbox_charge(L, WORK_PER_PCALL + lua_gettop(L));
  lua_KContext ticket = sk_stop_ticket(L);
  return finish(L, protect(L, lua_gettop(L) - 2, LUA_MULTRET, ticket, finish), ticket);
}

static int base_pcall(lua_State *L) {
  luaL_checkany(L, 1);
  lua_pushnil(L);
  lua_insert(L, 1);
  return call_protected(L, finish_pcall);
}

static int finish_handler(lua_State *L, int status, lua_KContext ticket) {
  settle(L, status, ticket);
  lua_pushboolean(L, false);
  lua_insert(L, 1);
  return 2;
}

/* The handler is in the verdict's place. */
static int finish_xpcall(lua_State *L, int status, lua_KContext ticket) {
  if (status == LUA_OK || status == LUA_YIELD) return finish_pcall(L, status, ticket);
  settle(L, status, ticket);
  return finish_handler(L, protect(L, 1, 1, ticket, finish_handler), ticket);
}

static int finish_passing_on(lua_State *L, int status, lua_KContext context) {
  (void)status, (void)context;
  return lua_gettop(L);
}

int sk_sandbox_pass_on(lua_State *L) {
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, finish_passing_on);
  return lua_gettop(L);
}

static int finish_as_success(lua_State *L, int status, lua_KContext context) {
  (void)status, (void)context;
  luaL_checkstack(L, 1, NULL);
  lua_pushboolean(L, true);
  lua_insert(L, 1);
  return lua_gettop(L);
}

int sk_sandbox_pass_on_as_success(lua_State *L) {
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, finish_as_success);
  return finish_as_success(L, LUA_OK, 0);
}

const SkContinuation sk_after_success = {.function = finish_as_success, .results = LUA_MULTRET};
const SkContinuation sk_after_passing_on = {.function = finish_passing_on, .results = LUA_MULTRET};
const SkContinuation sk_after_pcall = {finish_pcall, LUA_MULTRET, true, 1};
const SkContinuation sk_after_xpcall = {finish_xpcall, LUA_MULTRET, true, 1};
const SkContinuation sk_after_handler = {finish_handler, 1, true, 0};

static int base_xpcall(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_pushvalue(L, 1);
  lua_copy(L, 2, 1);
  lua_replace(L, 2);
  return call_protected(L, finish_xpcall);
}

/* Objects are numbered as they are first shown, which depends on nothing but what the scripts have done. */
static lua_Integer label_of(lua_State *L, int index) {
  sk_slot_push(L, SK_SLOT_LABELS);
  lua_pushvalue(L, index);
  lua_rawget(L, -2);
  lua_Integer label = lua_tointeger(L, -1);
  if (label == 0) {
    SkSandboxInner *inner = sk_sandbox_of(L)->inner;
    label = ++inner->labels;
    lua_pushvalue(L, index);
    lua_pushinteger(L, label);
    /* When a weak table grows depends on the collector and on addresses. If this raises, the world is out of memory. */
    inner->free_of_charge = true;
    lua_rawset(L, -4);
    inner->free_of_charge = false;
  }
  lua_pop(L, 2);
  return label;
}

static void push_object_text(lua_State *L, int index) {
  int top = lua_gettop(L);
  if (luaL_callmeta(L, index, "__tostring")) {
    if (!lua_isstring(L, -1)) luaL_error(L, "'__tostring' must return a string");
    return;
  }
  const char *kind =
      luaL_getmetafield(L, index, "__name") == LUA_TSTRING ? lua_tostring(L, -1) : luaL_typename(L, index);
  bool is_ordered = lua_type(L, index) == LUA_TUSERDATA && lua_rawlen(L, index) >= sizeof(SkUserdata);
  lua_Integer label = is_ordered ? ((const SkUserdata *)lua_touserdata(L, index))->order : label_of(L, index);
  /* In hex, since libraries read an object's identity from its address. */
  char address[32];
  (void)snprintf(address, sizeof address, "0x%08llx", (unsigned long long)label);
  lua_pushfstring(L, "%s: %s", kind, address);
  lua_copy(L, -1, top + 1);
  lua_settop(L, top + 1);
}

const char *sk_sandbox_to_text(lua_State *L, int index, size_t *length) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, 6, NULL);
  sk_sandbox_charge(L, WORK_PER_TEXT);
  int type = lua_type(L, index);
  if (type == LUA_TNUMBER && isnan(lua_tonumber(L, index))) {
    lua_pushliteral(L, "nan");
  } else if (type == LUA_TNUMBER || type == LUA_TSTRING) {
    lua_pushvalue(L, index);
  } else if (type == LUA_TNIL || type == LUA_TBOOLEAN) {
    luaL_tolstring(L, index, NULL);
  } else {
    push_object_text(L, index);
  }
  return lua_tolstring(L, -1, length);
}

static int base_tostring(lua_State *L) {
  luaL_checkany(L, 1);
  sk_sandbox_to_text(L, 1, NULL);
  return 1;
}

static int print_joined(lua_State *L, const char *separator) {
  int count = lua_gettop(L);
  luaL_Buffer line;
  luaL_buffinit(L, &line);
  for (int i = 1; i <= count; i++) {
    if (i > 1) luaL_addstring(&line, separator);
    sk_sandbox_to_text(L, i, NULL);
    luaL_addvalue(&line);
  }
  luaL_pushresult(&line);
  size_t length;
  const char *text = lua_tolstring(L, -1, &length);
  sk_sandbox_charge(L, WORK_PER_PRINT + (int64_t)length);
  const SkSandbox *sandbox = sk_sandbox_of(L);
  if (sandbox->print) sandbox->print(sandbox->owner, text, length);
  return 0;
}

static int print_line(lua_State *L) { return print_joined(L, "\t"); }
static int base_print(lua_State *L) { return sk_stack_call(L, print_line, SK_STACK_BUFFER); }

/* A message that starts with @ would be an order to the warning system. */
static int base_warn(lua_State *L) {
  bool is_order = luaL_checkstring(L, 1)[0] == '@' && lua_gettop(L) == 1;
  for (int i = 2; i <= lua_gettop(L); i++) luaL_checkstring(L, i);
  return is_order ? 0 : print_joined(L, "");
}

/* Long strings are compared byte by byte. */
static void charge_for_key(lua_State *L) {
  if (lua_type(L, 2) == LUA_TSTRING) sk_sandbox_charge(L, (int64_t)(lua_rawlen(L, 2) / BYTES_PER_WORK));
}

static int base_rawequal(lua_State *L) {
  charge_for_key(L);
  return sk_call_stock(L);
}

static int base_rawget(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checkany(L, 2);
  lua_settop(L, 2);
  charge_for_key(L);
  sk_see_through(L, 1);
  lua_rawget(L, 1);
  return 1;
}

static int base_rawset(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checkany(L, 2);
  luaL_checkany(L, 3);
  sk_check_writable(L, 1);
  charge_for_key(L);
  lua_settop(L, 3);
  if (sk_is_watching(L)) {
    lua_pushvalue(L, 2);
    sk_watch_field(L, 1);
  }
  lua_pushvalue(L, 2);
  bool is_new = lua_rawget(L, 1) == LUA_TNIL;
  lua_pop(L, 1);
  /* Both are raw for a key that is there, but lua_rawset() would look to `next` like a new key. */
  (is_new ? lua_rawset : lua_settable)(L, 1);
  return 1;
}

/* Only a script's own metatables are handed out. */
static int base_getmetatable(lua_State *L) {
  luaL_checkany(L, 1);
  if (luaL_getmetafield(L, 1, "__metatable") != LUA_TNIL) return 1;
  if (!lua_istable(L, 1) || (sk_block_at(L, 1)->bits & SK_MARK_SEALED) || !lua_getmetatable(L, 1)) lua_pushnil(L);
  return 1;
}

enum { GC_NAME = 1, CALL_NAME, METATABLE_NAME };
static const char *const checked_names[] = {"__gc", "__call", "__metatable"};

static int field_type(lua_State *L, int table, int name) {
  lua_pushvalue(L, lua_upvalueindex(name));
  return lua_rawget(L, table);
}

static void check_metatable(lua_State *L) {
  if (field_type(L, 2, GC_NAME) != LUA_TNIL) {
    luaL_error(L,
               "__gc is not allowed, as the collector's timing would change the game; use a <close> variable or the "
               "state's exit");
  }
  int call = field_type(L, 2, CALL_NAME);
  if (call != LUA_TNIL && call != LUA_TFUNCTION)
    luaL_error(L, "__call must be a function, not a %s", lua_typename(L, call));
  /* Becoming a metatable hides from `next` that a table has gained keys. */
  sk_block_at(L, 2)->bits &= ~(uint64_t)SK_MARK_SCANNED;
}

static int base_setmetatable(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_argexpected(L, lua_type(L, 2) == LUA_TNIL || lua_istable(L, 2), 2, "nil or table");
  sk_check_writable(L, 1);
  lua_settop(L, 2);
  if (lua_getmetatable(L, 1) && field_type(L, 3, METATABLE_NAME) != LUA_TNIL) {
    return luaL_error(L, "cannot change a protected metatable");
  }
  if (lua_istable(L, 2)) check_metatable(L);
  lua_settop(L, 2);
  if (sk_is_watching(L)) sk_watch_metatable(L, 1);
  lua_setmetatable(L, 1);
  return 1;
}

void sk_library_base(lua_State *L) {
  static const char *const removed[] = {"collectgarbage", "dofile", "load", "loadfile"};
  static const luaL_Reg replaced[] = {{"getmetatable", base_getmetatable},
                                      {"pcall", base_pcall},
                                      {"print", base_print},
                                      {"rawget", base_rawget},
                                      {"rawset", base_rawset},
                                      {"tostring", base_tostring},
                                      {"warn", base_warn},
                                      {"xpcall", base_xpcall},
                                      {NULL, NULL}};
  static const luaL_Reg wrapped[] = {{"rawequal", base_rawequal}, {"tonumber", sk_call_stock_on_text}, {NULL, NULL}};
  for (size_t i = 0; i < SK_COUNT_OF(removed); i++) {
    lua_pushnil(L);
    lua_setfield(L, -2, removed[i]);
  }
  luaL_setfuncs(L, replaced, 0);
  sk_library_wrap(L, wrapped);
  for (size_t i = 0; i < SK_COUNT_OF(checked_names); i++) sk_push_string(L, checked_names[i]);
  lua_pushcclosure(L, base_setmetatable, SK_COUNT_OF(checked_names));
  lua_setfield(L, -2, "setmetatable");
  lua_newtable(L);
  sk_sandbox_make_weak(L, -1, "k");
  sk_slot_set(L, SK_SLOT_LABELS);
}
