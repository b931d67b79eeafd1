/* The methods of <skulk/snapshot.h>. */
#include <limits.h>
#include <skulk/inspect.h>
#include <skulk/snapshot.h>

#include "host.h"

#define SNAPSHOT "skulk.snapshot"

/* It holds null once it is freed. */
static skulk_snapshot **check_snapshot(lua_State *L, int index) {
  skulk_snapshot **snapshot = luaL_testudata(L, index, SNAPSHOT);
  if (!snapshot) sk_host_wrong(L, index, "snapshot", "a snapshot");
  return snapshot;
}

/* Also __close and __gc, so it may come twice. */
int sk_host_free_snapshot(lua_State *L) {
  skulk_snapshot **snapshot = check_snapshot(L, 1);
  skulk_free_snapshot(*snapshot);
  *snapshot = NULL;
  return 0;
}

/* The collector sees only a pointer, so it is told of the rest, or dropped snapshots would pile up. */
static void charge_collector(lua_State *L, skulk_world *world) {
  skulk_stats stats = {.size = sizeof stats};
  if (skulk_get_stats(world, &stats) == SKULK_OK && lua_gc(L, LUA_GCISRUNNING, 0) != 0)
    lua_gc(L, LUA_GCSTEP, (int)(stats.script_bytes >> 10 & INT_MAX) | 1);
}

static void push_snapshot(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__gc", sk_host_free_snapshot}, {"__close", sk_host_free_snapshot}, {NULL, NULL}};
  *(skulk_snapshot **)lua_newuserdatauv(L, sizeof(skulk_snapshot *), 0) = NULL;
  if (luaL_newmetatable(L, SNAPSHOT)) luaL_setfuncs(L, metamethods, 0);
  lua_setmetatable(L, -2);
}

static int take_snapshot(lua_State *L, SkLuaHost *host) {
  if (lua_isnil(L, 2)) {
    charge_collector(L, host->world);
    push_snapshot(L);
    lua_replace(L, 2);
  }
  skulk_status status = skulk_take_snapshot(host->world, check_snapshot(L, 2));
  if (status != SKULK_OK) return sk_host_result(L, host, status);
  lua_pushvalue(L, 2);
  return 1;
}

static int restore(lua_State *L, SkLuaHost *host) {
  const skulk_snapshot *snapshot = *check_snapshot(L, 2);
  if (!snapshot) return luaL_error(L, "this snapshot was freed");
  return sk_host_result(L, host, skulk_restore(host->world, snapshot));
}

const SkHostMethod sk_host_snapshot_methods[] = {{"take_snapshot", take_snapshot}, {"restore", restore}, {NULL, NULL}};
