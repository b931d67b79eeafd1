/* The methods of <skulk/save.h>. */
#include <skulk/save.h>

#include "host.h"

static int save(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_save(host->world, sk_host_string(L, 2, "path")));
}

static int save_bytes(lua_State *L, SkLuaHost *host) { return sk_host_bytes_result(L, host, skulk_save_bytes); }

static int load(lua_State *L, SkLuaHost *host) {
  return sk_host_result(L, host, skulk_load(host->world, sk_host_string(L, 2, "path")));
}

static int load_bytes(lua_State *L, SkLuaHost *host) {
  size_t size = 0;
  const char *bytes = sk_host_bytes(L, 2, "bytes", &size);
  return sk_host_result(L, host, skulk_load_bytes(host->world, bytes, size));
}

const SkHostMethod sk_host_save_methods[] = {
    {"save", save}, {"save_bytes", save_bytes}, {"load", load}, {"load_bytes", load_bytes}, {NULL, NULL}};
