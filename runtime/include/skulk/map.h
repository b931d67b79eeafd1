/* Maps from Tiled and LDtk: loading one into a world, asking what is in one, and drawing its tiles. docs/maps.md has
 * the options and says what becomes of each layer and object. The conventions are those of skulk.h.
 *
 * skulk_load_scene() also takes a map, and then restarts the world whenever the map is saved. */
#ifndef SKULK_MAP_H
#define SKULK_MAP_H

#include <skulk/skulk.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Adds a map's walls, actors, markers, routes and grid to the world, as world:load_map() does. `options` is a table
 * with the same keys as there, or null. `facts` may be null; it is given what skulk_describe_map() gives, and each of
 * its `objects` also has the `actor` or `wall` made for it. Saving the map restarts a world that is watched, so load it
 * again at SKULK_EVENT_RESTART. */
SKULK_API skulk_status skulk_load_map(skulk_world *world, const char *path, const skulk_value *options,
                                      skulk_value *facts);

/* Says what loading a map would do, and adds nothing to the world. The table may gain keys in later releases, and
 * lasts until the next call of this or skulk_load_map().
 *   path, project, class, properties, orientation, infinite, width, height (in tiles), tile_width, tile_height
 *   bounds    {x, y, w, h} in pixels
 *   counts    {tile_layers, tiles, objects, walls, spawns, markers, routes, zones}
 *   levels    of an LDtk project: an array of {name, iid, world, x, y, w, h, depth, properties}
 *   layers    an array of {name, kind, class, group, level, visible, properties}
 *   objects   an array of {id, name, class, layer, shape, x, y (the centre), w, h, rotation, points, text, tile,
 *             visible, properties, role}, and from LDtk {level, iid, tags}
 *   notes     an array of {text, count, warning}: what was found, and why */
SKULK_API skulk_status skulk_describe_map(skulk_world *world, const char *path, const skulk_value *options,
                                          skulk_value *facts);

/* One picture to draw: a tile of a layer, a tile object or an image layer. It may gain fields at its end. */
typedef struct skulk_tile {
  const char *image; /* a path, as the file reader would know it; the file need not exist */
  const char *layer;
  /* The part of the image to draw. The size is 0 for an image layer whose map does not give it: draw the whole
   * image, at its own size, from corners[0]. */
  int source_x, source_y, source_w, source_h;
  /* Where that part's top left, top right, bottom right and bottom left corners land in the world. */
  skulk_point corners[4];
  /* The same for calls like SDL_RenderCopyEx: fill this rectangle, mirrored left to right if `mirrored`, and then
   * turn it clockwise about its centre by `angle`. */
  double x, y, w, h, angle;
  bool mirrored;
  double opacity;       /* from 0 to 1 */
  uint32_t tint;        /* 0xRRGGBB, to multiply the image by */
  uint32_t clear_color; /* 0xFFRRGGBB for a colour of the image that is to be transparent, or 0 */
} skulk_tile;

typedef struct skulk_tile_options {
  size_t size;
  void *user;
  double x, y, w, h; /* what is on screen, so that the rest can be skipped; default: everything */
  void (*tile)(void *user, const skulk_tile *tile); /* what it is given lasts until it returns */
} skulk_tile_options;

/* Describes the visible pictures of the maps in the world, from the back to the front, with animations at the
 * world's time. Tiles that became actors are left out. */
SKULK_API skulk_status skulk_draw_tiles(skulk_world *world, const skulk_tile_options *options);

#ifdef __cplusplus
}
#endif
#endif
