/* Calls from the library into the hosting Lua program. An error must not unwind the library's frames, so all that can
 * raise one, even pushing a string, happens inside a protected call. */
#include <string.h>

#include "host.h"

int sk_host_run_callback(lua_State *L) {
  const SkLuaHost *host = lua_touserdata(L, 1);
  lua_pushlightuserdata(L, host->context);
  lua_insert(L, 2);
  return host->body(L);
}

/* Leaves the error on top of the stack if it fails. A method always has room for these few values. */
static bool protect(SkLuaHost *host, lua_CFunction body, void *context) {
  lua_State *L = host->thread;
  host->body = body;
  host->context = context;
  lua_getiuservalue(L, 1, SK_HOST_RUN_CALLBACK);
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  int status = lua_pcall(L, 2, 0, 0);
  host->converting = true;
  return status == LUA_OK;
}

bool sk_host_call_back(SkLuaHost *host, lua_CFunction body, void *context) {
  if (protect(host, body, context)) return true;
  if (host->failed) {
    lua_pop(host->thread, 1);
  } else {
    lua_setiuservalue(host->thread, 1, SK_HOST_ERROR);
    host->failed = true;
  }
  return false;
}

void sk_host_call(lua_State *L, int arguments, int results) {
  SkLuaHost *host = lua_touserdata(L, 1);
  host->converting = false;
  lua_call(L, arguments, results);
  host->converting = true;
}

typedef struct LogLine {
  skulk_log_level level;
  const char *message;
} LogLine;

static int log_body(lua_State *L) {
  static const char *const levels[] = {"print", "info", "warning", "error"};
  const SkLuaHost *host = lua_touserdata(L, 1);
  const LogLine *line = lua_touserdata(L, 2);
  if (!host->world) {
    lua_pushstring(L, line->message);
    lua_setiuservalue(L, 1, SK_HOST_TEXT);
  }
  if (lua_getiuservalue(L, 1, SK_HOST_LOG) == LUA_TNIL) return 0;
  lua_pushstring(L, levels[line->level]);
  lua_pushstring(L, line->message);
  sk_host_call(L, 2, 0);
  return 0;
}

void sk_host_log(void *user, skulk_log_level level, const char *message) {
  sk_host_call_back(user, log_body, &(LogLine){level, message});
}

typedef struct File {
  const char *path, *text;
  size_t size;
} File;

static int read_file_body(lua_State *L) {
  File *file = lua_touserdata(L, 2);
  lua_getiuservalue(L, 1, SK_HOST_READ_FILE);
  lua_pushstring(L, file->path);
  sk_host_call(L, 1, 1);
  if (!lua_toboolean(L, -1)) return 0;
  if (lua_type(L, -1) != LUA_TSTRING) return sk_host_wrong(L, -1, "the result of read_file", "a string or nil");
  file->text = lua_tolstring(L, -1, &file->size);
  lua_setiuservalue(L, 1, SK_HOST_TEXT);
  return 0;
}

bool sk_host_read_file(void *user, const char *path, const void **data, size_t *size) {
  File file = {.path = path};
  sk_host_call_back(user, read_file_body, &file);
  *data = file.text;
  *size = file.size;
  return file.text != NULL;
}

typedef struct HostListing {
  const char *folder;
  void (*visit)(void *listing, const char *name);
  void *listing;
} HostListing;

static int list_folder_body(lua_State *L) {
  const HostListing *listing = lua_touserdata(L, 2);
  lua_getiuservalue(L, 1, SK_HOST_LIST_FOLDER);
  lua_pushstring(L, listing->folder);
  sk_host_call(L, 1, 1);
  size_t count = 0;
  const char *const *names = sk_host_strings(L, lua_gettop(L), "the result of list_folder", &count);
  for (size_t i = 0; i < count; i++) listing->visit(listing->listing, names[i]);
  return 0;
}

void sk_host_list_folder(void *user, const char *folder, void (*visit)(void *listing, const char *name),
                         void *listing) {
  sk_host_call_back(user, list_folder_body, &(HostListing){folder, visit, listing});
}

typedef struct Stamp {
  const char *path;
  uint64_t number;
} Stamp;

static int file_stamp_body(lua_State *L) {
  Stamp *stamp = lua_touserdata(L, 2);
  lua_getiuservalue(L, 1, SK_HOST_FILE_STAMP);
  lua_pushstring(L, stamp->path);
  sk_host_call(L, 1, 1);
  if (!lua_toboolean(L, -1)) {
    stamp->number = 1;
  } else if (lua_type(L, -1) != LUA_TNUMBER) {
    return sk_host_wrong(L, -1, "the result of file_stamp", "a number or nil");
  } else if (lua_tonumber(L, -1) != 0) {
    double number = lua_tonumber(L, -1);
    memcpy(&stamp->number, &number, sizeof number);
    stamp->number += 2 * (uint64_t)lua_tointeger(L, -1); /* a double lacks a large integer's last bits */
  }
  return 0;
}

uint64_t sk_host_file_stamp(void *user, const char *path) {
  Stamp stamp = {.path = path};
  sk_host_call_back(user, file_stamp_body, &stamp);
  return stamp.number;
}

static int function_body(lua_State *L) {
  const SkLuaHost *host = lua_touserdata(L, 1);
  const skulk_call *call = lua_touserdata(L, 2);
  lua_getiuservalue(L, 1, SK_HOST_FUNCTIONS);
  lua_getfield(L, -1, call->name);
  sk_host_push_id(L, call->actor);
  for (size_t i = 0; i < call->arg_count; i++) sk_host_push_value(L, &call->args[i]);
  sk_host_call(L, 1 + (int)call->arg_count, 1);
  skulk_value result = sk_host_value(L, -1, "the result");
  if (skulk_return(call, &result) != SKULK_OK) return luaL_error(L, "%s", skulk_error(host->world));
  return 0;
}

/* An error in a host function becomes an error in the script that called it. */
void sk_host_function(const skulk_call *call) {
  SkLuaHost *host = call->user;
  if (protect(host, function_body, (void *)call)) return;
  lua_State *L = host->thread;
  skulk_raise(call,
              lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "the host raised an error that is no string");
  lua_pop(L, 1);
}
