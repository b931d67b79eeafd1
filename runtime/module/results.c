/* What methods give back. */
#include "host.h"

const char *const sk_host_status_names[] = {"ok",       "bad_argument", "not_found",     "script_error", "bad_file",
                                            "io_error", "limit",        "out_of_memory", "busy",         NULL};

int sk_host_failure(lua_State *L, const char *message, skulk_status status) {
  lua_pushnil(L);
  lua_pushstring(L, message);
  lua_pushstring(L, (size_t)status < SK_COUNT_OF(sk_host_status_names) ? sk_host_status_names[status] : NULL);
  return 3;
}

int sk_host_value_result(lua_State *L, const SkLuaHost *host, skulk_status status, const skulk_value *value) {
  if (status != SKULK_OK) return sk_host_failure(L, skulk_error(host->world), status);
  sk_host_push_value(L, value);
  return 1;
}

int sk_host_result(lua_State *L, const SkLuaHost *host, skulk_status status) {
  skulk_value yes = skulk_boolean(true);
  return sk_host_value_result(L, host, status, &yes);
}

int sk_host_id_result(lua_State *L, const SkLuaHost *host, skulk_status status, uint64_t id) {
  skulk_value value = skulk_integer((int64_t)id);
  return sk_host_value_result(L, host, status, &value);
}

int sk_host_bytes_result(lua_State *L, const SkLuaHost *host,
                         skulk_status (*get)(skulk_world *, const void **, size_t *)) {
  const void *bytes = NULL;
  size_t size = 0;
  skulk_status status = get(host->world, &bytes, &size);
  return sk_host_value_result(L, host, status,
                              &(skulk_value){.type = SKULK_STRING, .length = size, .as.string = bytes});
}

void sk_host_push_id(lua_State *L, uint64_t id) {
  if (id) {
    lua_pushinteger(L, (lua_Integer)id);
  } else {
    lua_pushnil(L);
  }
}

void sk_host_set_number(lua_State *L, const char *key, double number) {
  lua_pushnumber(L, number);
  lua_setfield(L, -2, key);
}

void sk_host_set_integer(lua_State *L, const char *key, int64_t integer) {
  lua_pushinteger(L, integer);
  lua_setfield(L, -2, key);
}

void sk_host_set_boolean(lua_State *L, const char *key, bool boolean) {
  lua_pushboolean(L, boolean);
  lua_setfield(L, -2, key);
}

void sk_host_set_string(lua_State *L, const char *key, const char *string) {
  if (!string) return;
  lua_pushstring(L, string);
  lua_setfield(L, -2, key);
}

void sk_host_set_id(lua_State *L, const char *key, uint64_t id) {
  if (id) sk_host_set_integer(L, key, (int64_t)id);
}

void sk_host_cut_array(lua_State *L, size_t count, const char *what) {
  if (!lua_istable(L, -1)) sk_host_wrong(L, -1, what, "a table to fill");
  for (size_t i = (size_t)lua_rawlen(L, -1); i > count; i--) {
    lua_pushnil(L);
    lua_rawseti(L, -2, (lua_Integer)i);
  }
}

void sk_host_push_points(lua_State *L, const skulk_point *points, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_createtable(L, 0, 2);
    sk_host_set_number(L, "x", points[i].x);
    sk_host_set_number(L, "y", points[i].y);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

void sk_host_push_pose(lua_State *L, skulk_world *world, const skulk_pose *pose) {
  lua_createtable(L, 0, 16);
  sk_host_set_id(L, "actor", pose->actor);
  sk_host_set_number(L, "x", pose->x);
  sk_host_set_number(L, "y", pose->y);
  sk_host_set_number(L, "previous_x", pose->previous_x);
  sk_host_set_number(L, "previous_y", pose->previous_y);
  sk_host_set_number(L, "vx", pose->vx);
  sk_host_set_number(L, "vy", pose->vy);
  sk_host_set_number(L, "facing", pose->facing);
  sk_host_set_number(L, "look", pose->look);
  sk_host_set_string(L, "type", pose->type);
  sk_host_set_string(L, "name", pose->name);
  sk_host_set_string(L, "state", pose->state);
  sk_host_set_boolean(L, "has_body", pose->has_body);
  sk_host_set_boolean(L, "faulted", pose->faulted);
  sk_host_set_boolean(L, "paused", pose->paused);
  lua_createtable(L, 0, (int)pose->shown_count);
  for (uint32_t i = 0; i < pose->shown_count; i++) sk_host_set_number(L, pose->shown[i].name, pose->shown[i].value);
  skulk_display display = {.size = sizeof display};
  if (world && pose->displays) skulk_get_display(world, pose->actor, &display);
  for (uint32_t i = 0; i < display.text_count; i++) sk_host_set_string(L, display.texts[i].name, display.texts[i].text);
  lua_setfield(L, -2, "shown");
}
