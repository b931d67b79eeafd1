/* The methods of <skulk/inspect.h>. */
#include <skulk/inspect.h>

#include "host.h"

static int inspect_actor(lua_State *L, SkLuaHost *host) {
  skulk_value facts = {.type = SKULK_NIL};
  return sk_host_value_result(L, host, skulk_inspect_actor(host->world, sk_host_actor(L, 2), &facts), &facts);
}

static int inspect_mem(lua_State *L, SkLuaHost *host) {
  skulk_value facts = {.type = SKULK_NIL};
  return sk_host_value_result(L, host, skulk_inspect_mem(host->world, sk_host_actor(L, 2), &facts), &facts);
}

static int inspect_type(lua_State *L, SkLuaHost *host) {
  skulk_value facts = {.type = SKULK_NIL};
  return sk_host_value_result(L, host, skulk_inspect_type(host->world, sk_host_string(L, 2, "type"), &facts), &facts);
}

static int inspect_world(lua_State *L, SkLuaHost *host) {
  skulk_value facts = {.type = SKULK_NIL};
  return sk_host_value_result(L, host, skulk_inspect_world(host->world, &facts), &facts);
}

static int set_tracking(lua_State *L, SkLuaHost *host) {
  static const char *const kinds[] = {"history", "time", NULL};
  return sk_host_result(L, host, skulk_set_tracking(host->world, sk_host_flags(L, 2, "tracking", kinds)));
}

static int get_stats(lua_State *L, SkLuaHost *host) {
  skulk_stats stats = {.size = sizeof stats};
  skulk_status status = skulk_get_stats(host->world, &stats);
  if (status != SKULK_OK) return sk_host_result(L, host, status);
  lua_newtable(L);
  sk_host_set_integer(L, "actors", (int64_t)stats.actors);
  sk_host_set_integer(L, "bullets", (int64_t)stats.bullets);
  sk_host_set_integer(L, "faulted", (int64_t)stats.faulted);
  sk_host_set_integer(L, "tasks", (int64_t)stats.tasks);
  sk_host_set_integer(L, "timers", (int64_t)stats.timers);
  sk_host_set_integer(L, "contacts", (int64_t)stats.contacts);
  sk_host_set_integer(L, "resumes", (int64_t)stats.resumes);
  sk_host_set_integer(L, "script_bytes", (int64_t)stats.script_bytes);
  sk_host_set_integer(L, "path_bytes", (int64_t)stats.path_bytes);
  sk_host_set_integer(L, "total_bytes", (int64_t)stats.total_bytes);
  return 1;
}

const SkHostMethod sk_host_inspect_methods[] = {{"inspect_actor", inspect_actor},
                                                {"inspect_mem", inspect_mem},
                                                {"inspect_type", inspect_type},
                                                {"inspect_world", inspect_world},
                                                {"set_tracking", set_tracking},
                                                {"get_stats", get_stats},
                                                {NULL, NULL}};
