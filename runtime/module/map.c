/* The methods of <skulk/map.h>. */
#include <skulk/map.h>

#include "host.h"

static int read_map(lua_State *L, SkLuaHost *host,
                    skulk_status (*read)(skulk_world *, const char *, const skulk_value *, skulk_value *)) {
  const char *path = sk_host_string(L, 2, "path");
  skulk_value options = sk_host_value(L, 3, "the options"), facts = {.type = SKULK_NIL};
  return sk_host_value_result(L, host, read(host->world, path, lua_isnil(L, 3) ? NULL : &options, &facts), &facts);
}

static int load_map(lua_State *L, SkLuaHost *host) { return read_map(L, host, skulk_load_map); }
static int describe_map(lua_State *L, SkLuaHost *host) { return read_map(L, host, skulk_describe_map); }

static int tile_body(lua_State *L) {
  const skulk_tile *tile = lua_touserdata(L, 2);
  if (!sk_host_function_field(L, 3, "tile")) return 0;
  lua_createtable(L, 0, 16);
  sk_host_set_string(L, "image", tile->image);
  sk_host_set_string(L, "layer", tile->layer);
  sk_host_set_integer(L, "source_x", tile->source_x);
  sk_host_set_integer(L, "source_y", tile->source_y);
  sk_host_set_integer(L, "source_w", tile->source_w);
  sk_host_set_integer(L, "source_h", tile->source_h);
  sk_host_push_points(L, tile->corners, SK_COUNT_OF(tile->corners));
  lua_setfield(L, -2, "corners");
  sk_host_set_number(L, "x", tile->x);
  sk_host_set_number(L, "y", tile->y);
  sk_host_set_number(L, "w", tile->w);
  sk_host_set_number(L, "h", tile->h);
  sk_host_set_number(L, "angle", tile->angle);
  sk_host_set_boolean(L, "mirrored", tile->mirrored);
  sk_host_set_number(L, "opacity", tile->opacity);
  sk_host_set_integer(L, "tint", tile->tint);
  if (tile->clear_color) sk_host_set_integer(L, "clear_color", tile->clear_color);
  sk_host_call(L, 1, 0);
  return 0;
}

static void hand_over(void *user, const skulk_tile *tile) {
  SkLuaHost *host = user;
  if (!host->failed) sk_host_call_back(host, tile_body, (void *)tile);
}

static int draw_tiles(lua_State *L, SkLuaHost *host) {
  static const char *const keys[] = {"x", "y", "w", "h", "tile", NULL};
  sk_host_options(L, 2, keys);
  skulk_tile_options options = {.size = sizeof options, .user = host};
  options.x = sk_host_number_field(L, 2, "x");
  options.y = sk_host_number_field(L, 2, "y");
  options.w = sk_host_number_field(L, 2, "w");
  options.h = sk_host_number_field(L, 2, "h");
  if (sk_host_function_field(L, 2, "tile")) options.tile = hand_over;
  return sk_host_result(L, host, skulk_draw_tiles(host->world, &options));
}

const SkHostMethod sk_host_map_methods[] = {
    {"load_map", load_map}, {"describe_map", describe_map}, {"draw_tiles", draw_tiles}, {NULL, NULL}};
