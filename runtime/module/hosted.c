/* Methods for the bodies that the host moves. With tables that the host keeps, they make no garbage. */
#include "host.h"

static void set_if(lua_State *L, bool has, const char *key, double number) {
  if (has) {
    lua_pushnumber(L, number);
  } else {
    lua_pushnil(L);
  }
  lua_setfield(L, -2, key);
}

static void fill_command(lua_State *L, const skulk_command *command) {
  bool knocked = command->impulse_x != 0 || command->impulse_y != 0;
  sk_host_set_id(L, "actor", command->actor);
  sk_host_set_number(L, "vx", command->vx);
  sk_host_set_number(L, "vy", command->vy);
  set_if(L, knocked, "impulse_x", command->impulse_x);
  set_if(L, knocked, "impulse_y", command->impulse_y);
  set_if(L, command->teleports, "teleport_x", command->teleport_x);
  set_if(L, command->teleports, "teleport_y", command->teleport_y);
}

/* Moves the last item of an array to the top of the stack. */
static void pop_item(lua_State *L, int array) {
  lua_Integer length = (lua_Integer)lua_rawlen(L, array);
  lua_rawgeti(L, array, length);
  lua_pushnil(L);
  lua_rawseti(L, array, length);
}

static int push_spares(lua_State *L) {
  if (lua_getiuservalue(L, 1, SK_HOST_SPARE_COMMANDS) == LUA_TTABLE) return lua_gettop(L);
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, 1, SK_HOST_SPARE_COMMANDS);
  return lua_gettop(L);
}

static int commands(lua_State *L, SkLuaHost *host) {
  size_t count = 0;
  const skulk_command *all = skulk_commands(host->world, &count);
  bool refills = !lua_isnil(L, 2);
  if (refills && !lua_istable(L, 2)) return sk_host_wrong(L, 2, "into", "a table to fill");
  if (!refills) {
    lua_createtable(L, (int)count, 0);
    lua_replace(L, 2);
  }
  int spares = push_spares(L);
  while ((size_t)lua_rawlen(L, 2) > count) {
    pop_item(L, 2);
    if (!lua_istable(L, -1)) return sk_host_wrong(L, -1, "each item of into", "a table");
    lua_rawseti(L, spares, (lua_Integer)lua_rawlen(L, spares) + 1);
  }
  for (size_t i = 0; i < count; i++, lua_settop(L, spares)) {
    lua_rawgeti(L, 2, (lua_Integer)i + 1);
    if (!lua_istable(L, -1)) {
      if (refills && lua_rawlen(L, spares)) {
        pop_item(L, spares);
      } else {
        lua_createtable(L, 0, 4);
      }
      lua_pushvalue(L, -1);
      lua_rawseti(L, 2, (lua_Integer)i + 1);
    }
    fill_command(L, &all[i]);
  }
  lua_settop(L, 2);
  return 1;
}

static size_t length_of(lua_State *L, int index, const char *what) {
  if (lua_isnil(L, index)) return 0;
  if (!lua_istable(L, index)) sk_host_wrong(L, index, what, "an array");
  size_t length = (size_t)lua_rawlen(L, index);
  lua_pushnil(L);
  if (!length && lua_next(L, index)) luaL_error(L, "%s must be an array of tables, as in { { actor = a, ... } }", what);
  return length;
}

/* Pushes it, and gives its index. */
static int item_of(lua_State *L, int array, size_t i, const char *what) {
  lua_rawgeti(L, array, (lua_Integer)i + 1);
  if (!lua_istable(L, -1)) sk_host_wrong(L, -1, what, "a table");
  return lua_gettop(L);
}

/* It lasts from call to call. */
static void *room_for(lua_State *L, size_t size) {
  if (lua_getiuservalue(L, 1, SK_HOST_REPORTS) == LUA_TUSERDATA && (size_t)lua_rawlen(L, -1) >= size)
    return lua_touserdata(L, -1);
  void *room = lua_newuserdatauv(L, size + size / 2, 0);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, 1, SK_HOST_REPORTS);
  return room;
}

static int sync_bodies(lua_State *L, SkLuaHost *host) {
  size_t report_count = length_of(L, 2, "reports"), contact_count = length_of(L, 3, "contacts");
  skulk_report *reports = room_for(L, report_count * sizeof(skulk_report) + contact_count * sizeof(skulk_contact));
  skulk_contact *contacts = (skulk_contact *)(reports + report_count);
  int top = lua_gettop(L);
  for (size_t i = 0; i < report_count; i++, lua_settop(L, top)) {
    int item = item_of(L, 2, i, "each report");
    reports[i].actor = sk_host_actor(L, sk_host_field(L, item, "actor"));
    reports[i].x = sk_host_number(L, sk_host_field(L, item, "x"), "a report's x");
    reports[i].y = sk_host_number(L, sk_host_field(L, item, "y"), "a report's y");
    reports[i].vx = sk_host_number_field(L, item, "vx");
    reports[i].vy = sk_host_number_field(L, item, "vy");
  }
  for (size_t i = 0; i < contact_count; i++, lua_settop(L, top)) {
    int item = item_of(L, 3, i, "each contact"), other = sk_host_field(L, item, "other");
    contacts[i].actor = sk_host_actor(L, sk_host_field(L, item, "actor"));
    contacts[i].other = lua_isnil(L, other) ? 0 : sk_host_actor(L, other);
    contacts[i].nx = sk_host_number_field(L, item, "nx");
    contacts[i].ny = sk_host_number_field(L, item, "ny");
  }
  return sk_host_result(L, host, skulk_sync_bodies(host->world, reports, report_count, contacts, contact_count));
}

static int host_body(lua_State *L, SkLuaHost *host) {
  skulk_body body;
  skulk_status status = skulk_host_body(host->world, sk_host_actor(L, 2), &body);
  if (status != SKULK_OK) return sk_host_result(L, host, status);
  lua_createtable(L, 0, 8);
  sk_host_set_number(L, "x", body.x);
  sk_host_set_number(L, "y", body.y);
  set_if(L, body.radius > 0, "radius", body.radius);
  sk_host_set_number(L, "w", body.w);
  sk_host_set_number(L, "h", body.h);
  sk_host_set_number(L, "mass", body.mass);
  sk_host_set_boolean(L, "solid", body.solid);
  sk_host_set_boolean(L, "kinematic", body.kinematic);
  return 1;
}

const SkHostMethod sk_host_hosted_methods[] = {
    {"commands", commands}, {"sync_bodies", sync_bodies}, {"host_body", host_body}, {NULL, NULL}};
