/* world:bullets, which fills flat arrays. */
#include <math.h>

#include "host.h"

static const char *const keys[] = {"x",      "y",      "previous_x", "previous_y", "vx",    "vy",
                                   "radius", "facing", "variant",    "volleys",    "count", NULL};
enum { FACING = 7, VARIANT, VOLLEYS };

static void push_volley(lua_State *L, const skulk_volley *volley) {
  lua_createtable(L, 0, 7);
  sk_host_set_id(L, "id", volley->id);
  sk_host_set_integer(L, "first", (int64_t)volley->first + 1);
  sk_host_set_integer(L, "count", (int64_t)volley->count);
  sk_host_set_string(L, "type", volley->type);
  sk_host_set_string(L, "hits", volley->hits);
  sk_host_set_id(L, "source", volley->source);
  sk_host_set_number(L, "damage", volley->damage);
}

/* The array on top of the stack. */
static void fill(lua_State *L, const skulk_bullet_arrays *all, int key) {
  const double *const numbers[] = {all->x, all->y, all->previous_x, all->previous_y, all->vx, all->vy, all->radius};
  size_t count = key == VOLLEYS ? all->volley_count : all->count;
  sk_host_cut_array(L, count, keys[key]);
  for (size_t i = 0; i < count; i++) {
    switch (key) {
      case FACING: lua_pushnumber(L, atan2(all->facing_y[i], all->facing_x[i])); break;
      case VARIANT: lua_pushinteger(L, all->variant[i]); break;
      case VOLLEYS: push_volley(L, &all->volleys[i]); break;
      default: lua_pushnumber(L, numbers[key][i]);
    }
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static int bullets(lua_State *L, SkLuaHost *host) {
  bool wants_all = lua_isnoneornil(L, 2);
  sk_host_options(L, 2, keys);
  skulk_bullet_arrays all = {.size = sizeof all};
  skulk_status status = skulk_bullets(host->world, &all);
  if (status != SKULK_OK) return sk_host_result(L, host, status);
  for (int key = 0; key <= VOLLEYS; key++) {
    lua_settop(L, 2);
    if (wants_all) {
      lua_createtable(L, key == VOLLEYS ? 0 : (int)all.count, 0);
      lua_setfield(L, 2, keys[key]);
    }
    if (!lua_isnil(L, sk_host_field(L, 2, keys[key]))) fill(L, &all, key);
  }
  lua_settop(L, 2);
  sk_host_set_integer(L, "count", (int64_t)all.count);
  return 1;
}

const SkHostMethod sk_host_bullet_methods[] = {{"bullets", bullets}, {NULL, NULL}};
