/* world:poses, which makes a table for each pose, or fills flat arrays and makes no garbage. */
#include <string.h>

#include "host.h"

static const char *const keys[] = {"actor",    "x",       "y",      "previous_x", "previous_y", "vx",
                                   "vy",       "facing",  "look",   "type",       "name",       "state",
                                   "has_body", "faulted", "paused", "shown",      "count",      NULL};
enum { ACTOR, X, Y, PREVIOUS_X, PREVIOUS_Y, VX, VY, FACING, LOOK, TYPE, NAME, STATE, HAS_BODY, FAULTED, PAUSED, SHOWN };

/* What is missing is false, so that an array has no gaps. */
static void push_text(lua_State *L, const char *text) {
  if (text) {
    lua_pushstring(L, text);
  } else {
    lua_pushboolean(L, false);
  }
}

static void push_shown(lua_State *L, const skulk_pose *pose, const char *name) {
  for (uint32_t i = 0; i < pose->shown_count; i++) {
    if (strcmp(pose->shown[i].name, name) != 0) continue;
    lua_pushnumber(L, pose->shown[i].value);
    return;
  }
  lua_pushboolean(L, false);
}

static void push_field(lua_State *L, const skulk_pose *pose, int key, const char *name) {
  switch (key) {
    case ACTOR: sk_host_push_id(L, pose->actor); break;
    case X: lua_pushnumber(L, pose->x); break;
    case Y: lua_pushnumber(L, pose->y); break;
    case PREVIOUS_X: lua_pushnumber(L, pose->previous_x); break;
    case PREVIOUS_Y: lua_pushnumber(L, pose->previous_y); break;
    case VX: lua_pushnumber(L, pose->vx); break;
    case VY: lua_pushnumber(L, pose->vy); break;
    case FACING: lua_pushnumber(L, pose->facing); break;
    case LOOK: lua_pushnumber(L, pose->look); break;
    case TYPE: push_text(L, pose->type); break;
    case NAME: push_text(L, pose->name); break;
    case STATE: push_text(L, pose->state); break;
    case HAS_BODY: lua_pushboolean(L, pose->has_body); break;
    case FAULTED: lua_pushboolean(L, pose->faulted); break;
    case PAUSED: lua_pushboolean(L, pose->paused); break;
    default: push_shown(L, pose, name);
  }
}

/* The array on top of the stack. */
static void fill(lua_State *L, const skulk_pose *found, size_t count, int key, const char *name) {
  sk_host_cut_array(L, count, name);
  for (size_t i = 0; i < count; i++) {
    push_field(L, &found[i], key, name);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static int fill_arrays(lua_State *L, const skulk_pose *found, size_t count) {
  sk_host_options(L, 3, keys);
  for (int key = 0; key < SHOWN; key++) {
    if (!lua_isnil(L, sk_host_field(L, 3, keys[key]))) fill(L, found, count, key, keys[key]);
    lua_pop(L, 1);
  }
  int shown = sk_host_field(L, 3, "shown");
  if (!lua_isnil(L, shown)) {
    if (!lua_istable(L, shown)) return sk_host_wrong(L, shown, "shown", "a table of tables to fill");
    for (lua_pushnil(L); lua_next(L, shown); lua_pop(L, 1))
      fill(L, found, count, SHOWN, sk_host_string(L, -2, "a key of shown"));
  }
  lua_settop(L, 3);
  lua_pushliteral(L, "count");
  lua_pushinteger(L, (lua_Integer)count);
  lua_rawset(L, 3);
  return 1;
}

static int poses(lua_State *L, SkLuaHost *host) {
  size_t count = 0;
  const skulk_pose *found = skulk_poses(host->world, sk_host_optional_string(L, 2, "tag"), &count);
  if (!lua_isnil(L, 3)) return fill_arrays(L, found, count);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    sk_host_push_pose(L, &found[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

const SkHostMethod sk_host_pose_methods[] = {{"poses", poses}, {NULL, NULL}};
