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

static void push_shown(lua_State *L, skulk_world *world, const skulk_pose *pose, const char *name) {
  for (uint32_t i = 0; i < pose->shown_count; i++) {
    if (strcmp(pose->shown[i].name, name) != 0) continue;
    lua_pushnumber(L, pose->shown[i].value);
    return;
  }
  skulk_display display = {.size = sizeof display};
  if (pose->displays) skulk_get_display(world, pose->actor, &display);
  const char *text = NULL;
  for (uint32_t i = 0; i < display.text_count; i++) {
    if (strcmp(display.texts[i].name, name) == 0) text = display.texts[i].text;
  }
  push_text(L, text);
}

static void push_field(lua_State *L, skulk_world *world, const skulk_pose *pose, int key, const char *name) {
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
    default: push_shown(L, world, pose, name);
  }
}

/* The array on top of the stack. */
static void fill(lua_State *L, skulk_world *world, const skulk_pose *found, size_t count, int key, const char *name) {
  sk_host_cut_array(L, count, name);
  for (size_t i = 0; i < count; i++) {
    push_field(L, world, &found[i], key, name);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static int fill_arrays(lua_State *L, skulk_world *world, const skulk_pose *found, size_t count) {
  sk_host_options(L, 3, keys);
  for (int key = 0; key < SHOWN; key++) {
    if (!lua_isnil(L, sk_host_field(L, 3, keys[key]))) fill(L, world, found, count, key, keys[key]);
    lua_pop(L, 1);
  }
  int shown = sk_host_field(L, 3, "shown");
  if (!lua_isnil(L, shown)) {
    if (!lua_istable(L, shown)) return sk_host_wrong(L, shown, "shown", "a table of tables to fill");
    for (lua_pushnil(L); lua_next(L, shown); lua_pop(L, 1))
      fill(L, world, found, count, SHOWN, sk_host_string(L, -2, "a key of shown"));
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
  if (!lua_isnil(L, 3)) return fill_arrays(L, host->world, found, count);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    sk_host_push_pose(L, host->world, &found[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static void push_telegraph(lua_State *L, const skulk_telegraph *telegraph) {
  lua_createtable(L, 0, 10);
  sk_host_set_number(L, "x", telegraph->x);
  sk_host_set_number(L, "y", telegraph->y);
  sk_host_set_number(L, "facing", telegraph->facing);
  sk_host_set_number(L, "radius", telegraph->radius);
  sk_host_set_number(L, "angle", telegraph->angle);
  sk_host_set_number(L, "length", telegraph->length);
  sk_host_set_number(L, "width", telegraph->width);
  sk_host_set_number(L, "progress", telegraph->progress);
  sk_host_set_string(L, "color", telegraph->color);
  sk_host_set_boolean(L, "follows", telegraph->follows);
}

static int get_display(lua_State *L, SkLuaHost *host) {
  skulk_display display = {.size = sizeof display};
  skulk_status status = skulk_get_display(host->world, sk_host_actor(L, 2), &display);
  if (status != SKULK_OK) return sk_host_result(L, host, status);
  lua_createtable(L, 0, 3);
  sk_host_set_number(L, "state_seconds", display.state_seconds);
  lua_createtable(L, 0, (int)display.text_count);
  for (uint32_t i = 0; i < display.text_count; i++) {
    lua_createtable(L, 0, 2);
    sk_host_set_string(L, "text", display.texts[i].text);
    sk_host_set_number(L, "seconds", display.texts[i].seconds);
    lua_setfield(L, -2, display.texts[i].name);
  }
  lua_setfield(L, -2, "texts");
  lua_createtable(L, (int)display.telegraph_count, 0);
  for (uint32_t i = 0; i < display.telegraph_count; i++) {
    push_telegraph(L, &display.telegraphs[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "telegraphs");
  return 1;
}

const SkHostMethod sk_host_pose_methods[] = {{"poses", poses}, {"get_display", get_display}, {NULL, NULL}};
