/* The methods of <skulk/debug.h>. A world holds its own debugger, so there is none to create or destroy. */
#include <string.h>

#include "host.h"

typedef struct Transfer {
  void *room;
  const void *bytes;
  size_t size;
  double seconds;
  ptrdiff_t result;
} Transfer;

static int read_body(lua_State *L) {
  Transfer *transfer = lua_touserdata(L, 2);
  lua_getiuservalue(L, 1, SK_HOST_DEBUG_READ);
  lua_pushinteger(L, (lua_Integer)transfer->size);
  lua_pushnumber(L, transfer->seconds);
  sk_host_call(L, 2, 1);
  if (!lua_toboolean(L, -1)) return 0;
  size_t size;
  const char *bytes = sk_host_bytes(L, lua_gettop(L), "the result of read", &size);
  if (size > transfer->size) return luaL_error(L, "read gave more bytes than it was asked for");
  memcpy(transfer->room, bytes, size);
  transfer->result = (ptrdiff_t)size;
  return 0;
}

static ptrdiff_t read_stream(void *user, void *bytes, size_t size, double seconds) {
  Transfer transfer = {bytes, NULL, size, seconds, -1};
  sk_host_call_back(user, read_body, &transfer);
  return transfer.result;
}

static int write_body(lua_State *L) {
  Transfer *transfer = lua_touserdata(L, 2);
  lua_getiuservalue(L, 1, SK_HOST_DEBUG_WRITE);
  lua_pushlstring(L, transfer->bytes, transfer->size);
  sk_host_call(L, 1, 1);
  transfer->result = lua_toboolean(L, -1);
  return 0;
}

static bool write_stream(void *user, const void *bytes, size_t size) {
  Transfer transfer = {.bytes = bytes, .size = size};
  sk_host_call_back(user, write_body, &transfer);
  return transfer.result;
}

static int idle_body(lua_State *L) {
  bool *goes_on = lua_touserdata(L, 2);
  lua_getiuservalue(L, 1, SK_HOST_DEBUG_IDLE);
  sk_host_call(L, 0, 1);
  *goes_on = lua_isnil(L, -1) || lua_toboolean(L, -1);
  return 0;
}

static bool idle(void *user) {
  bool goes_on = false;
  sk_host_call_back(user, idle_body, &goes_on);
  return goes_on;
}

static int resume_body(lua_State *L) {
  lua_getiuservalue(L, 1, SK_HOST_DEBUG_RESUME);
  sk_host_call(L, 0, 0);
  return 0;
}

static void resume(void *user) { sk_host_call_back(user, resume_body, NULL); }

void sk_host_drop_debugger(SkLuaHost *host) {
  skulk_debugger *debugger = host->debugger;
  host->debugger = NULL;
  skulk_debugger_destroy(debugger);
}

static int attach(lua_State *L, SkLuaHost *host) {
  static const char *const keys[] = {"read", "write", "idle", "resume", NULL};
  if (host->depth > 1) return luaL_error(L, "a callback cannot change the debugger");
  if (lua_isnil(L, 2)) {
    sk_host_drop_debugger(host);
    return sk_host_result(L, host, SKULK_OK);
  }
  sk_host_options(L, 2, keys);
  bool resumes = sk_host_function_field(L, 2, "resume");
  bool idles = sk_host_function_field(L, 2, "idle");
  if (!sk_host_function_field(L, 2, "write") || !sk_host_function_field(L, 2, "read"))
    return luaL_error(L, "the options need the functions read and write");
  sk_host_drop_debugger(host);
  for (int slot = SK_HOST_DEBUG_READ; slot <= SK_HOST_DEBUG_RESUME; slot++) lua_setiuservalue(L, 1, slot);
  skulk_debugger_options options = {sizeof options,         host, read_stream, write_stream, idles ? idle : NULL, NULL,
                                    resumes ? resume : NULL};
  skulk_status status = skulk_debugger_create(&options, &host->debugger);
  if (status) return sk_host_failure(L, skulk_status_text(status), status);
  return sk_host_result(L, host, skulk_debugger_attach(host->debugger, host->world));
}

static int poll_editor(lua_State *L, SkLuaHost *host) {
  static const char *const orders[] = {"wait", "start", "run", "quit", "closed"};
  double seconds = lua_isnil(L, 2) ? 0 : sk_host_number(L, 2, "seconds");
  lua_pushstring(L, orders[skulk_debugger_poll(host->debugger, seconds)]);
  return 1;
}

static int result_of(lua_State *L, const SkLuaHost *host, skulk_status status) {
  if (!status) return sk_host_result(L, host, status);
  return sk_host_failure(L, host->debugger ? skulk_status_text(status) : "the world has no debugger", status);
}

static int log_line(lua_State *L, SkLuaHost *host) {
  static const char *const levels[] = {"print", "info", "warning", "error", NULL};
  skulk_log_level level = (skulk_log_level)sk_host_choice(L, 2, "level", levels);
  return result_of(L, host, skulk_debugger_log(host->debugger, level, sk_host_string(L, 3, "message")));
}

static int finish(lua_State *L, SkLuaHost *host) {
  return result_of(L, host, skulk_debugger_finish(host->debugger, (int)sk_host_integer(L, 2, "exit_status")));
}

const SkHostMethod sk_host_debug_methods[] = {{"debugger_attach", attach},
                                              {"debugger_poll", poll_editor},
                                              {"debugger_log", log_line},
                                              {"debugger_finish", finish},
                                              {NULL, NULL}};
