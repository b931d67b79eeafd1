#include <stdlib.h>

#include "level/lattice.h"
#include "level/loader.h"

static uint64_t tile_key(const SkTileset *tileset, uint32_t id) { return (uint64_t)(tileset->index + 1) << 32 | id; }

const SkTileInfo *sk_level_tile_info(const SkLevel *level, const SkTileset *tileset, uint32_t id) {
  return sk_map_pointer(&level->tile_infos, tile_key(tileset, id));
}

SkTileUse sk_level_tile(const SkLevel *level, const SkTilesetList *tilesets, uint32_t gid) {
  SkTileUse use = {.id = gid & SK_GID_MASK, .flips = gid & ~SK_GID_MASK};
  size_t low = 0, high = tilesets->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (tilesets->items[middle].first_gid <= use.id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  if (low == 0) return use;
  use.tileset = tilesets->items[low - 1].tileset;
  use.id -= tilesets->items[low - 1].first_gid;
  use.info = sk_level_tile_info(level, use.tileset, use.id);
  return use;
}

SkImage sk_load_image(SkLoader *loader, const SkNode *owner) {
  const SkNode *node = sk_node_inner(owner, "image");
  bool xml = node != owner;
  const char *source = sk_node_string(node, xml ? "source" : "image");
  /* Tiled writes -1 for the size of an image that it could not open. */
  SkImage image = {.clear_color = sk_node_color(node, xml ? "trans" : "transparentcolor")};
  image.width = (int)sk_max(0, sk_node_number(loader, node, xml ? "width" : "imagewidth", 0));
  image.height = (int)sk_max(0, sk_node_number(loader, node, xml ? "height" : "imageheight", 0));
  if (!source[0]) return image;
  image.path = sk_loader_path(loader, node, source);
  SK_PUSH(loader->level->memory, loader->level->images, image.path);
  return image;
}

static void load_shapes(SkLoader *loader, const SkNode *group, const SkTileset *tileset, SkTileInfo *tile) {
  tile->shape_count = 0;
  tile->shapes = sk_arena_alloc(&loader->level->arena, sk_node_count(group, "object") * sizeof *tile->shapes);
  if (!tile->shapes) return;
  skulk_value shared = sk_load_properties(loader, group);
  SK_EACH_NODE(node, group, "object") {
    SkMapObject shape = sk_load_object(loader, node, NULL);
    SkVec ground = tileset->ground;
    double height = tile->height ? tile->height : tileset->tile_height;
    if (ground.y > 0) sk_project_object(&shape, ground, sk_vec(ground.x / 2, height - ground.y));
    shape.properties = sk_merge_properties(loader, node, shared, shape.properties);
    if (shape.figure != SK_FIGURE_POINT && shape.figure != SK_FIGURE_TEXT) tile->shapes[tile->shape_count++] = shape;
  }
}

static void load_frames(SkLoader *loader, const SkNode *animation, SkTileInfo *tile) {
  size_t count = sk_node_count(animation, "frame");
  SkTileFrame *frames = count ? sk_arena_alloc(&loader->level->arena, count * sizeof *frames) : NULL;
  if (!frames) return;
  tile->frames = frames;
  tile->frame_count = count;
  double elapsed = 0;
  SK_EACH_NODE(node, animation, "frame") {
    elapsed = sk_min(elapsed + sk_max(0, sk_node_number(loader, node, "duration", 0)), UINT32_MAX);
    *frames++ = (SkTileFrame){(uint32_t)sk_node_whole(loader, node, "tileid", 0, SK_GID_MASK), (uint32_t)elapsed};
  }
}

static void allow_overhang(SkLevel *level, const SkTileset *tileset, int width, int height) {
  double size = sk_max(sk_max(width, height), sk_max(level->tile_width, level->tile_height));
  double scale = tileset->fits_grid ? size / sk_max(1, sk_min(width, height)) : 1;
  level->overhang = sk_max(level->overhang, size + sk_length(tileset->offset) * scale);
}

SkTileInfo *sk_loader_tile(SkLoader *loader, const SkTileset *tileset, uint32_t id) {
  SkLevel *level = loader->level;
  SkKeyed *slot = sk_map_put(level->memory, &level->tile_infos, tile_key(tileset, id));
  if (!slot || slot->pointer) return slot ? slot->pointer : NULL;
  SkTileInfo *tile = slot->pointer = sk_arena_alloc(&level->arena, sizeof *tile);
  if (tile) tile->class_name = "";
  return tile;
}

/* Old JSON describes one tile in two places, so this adds to what is known. */
static void load_tile(SkLoader *loader, const SkNode *node, const SkTileset *tileset) {
  SkLevel *level = loader->level;
  uint32_t id = (uint32_t)sk_node_whole(loader, node, "id", 0, SK_GID_MASK);
  SkTileInfo *tile = sk_loader_tile(loader, tileset, id);
  if (!tile) return;
  if (!tile->class_name[0]) tile->class_name = sk_loader_keep(loader, sk_node_class(node));
  tile->properties = sk_merge_properties(loader, node, tile->properties, sk_load_properties(loader, node));
  SkImage image = sk_load_image(loader, node);
  if (image.path || image.width) {
    tile->image = image;
    tile->x = sk_node_size(loader, node, "x");
    tile->y = sk_node_size(loader, node, "y");
    tile->width = sk_node_has(node, "width") ? sk_node_size(loader, node, "width") : image.width;
    tile->height = sk_node_has(node, "height") ? sk_node_size(loader, node, "height") : image.height;
    allow_overhang(level, tileset, tile->width, tile->height);
  }
  const SkNode *shapes = sk_node_child(node, "objectgroup");
  if (shapes) load_shapes(loader, shapes, tileset, tile);
  load_frames(loader, sk_node_inner(node, "animation"), tile);
}

static SkVec anchor_named(const SkLevel *level, const char *name) {
  if (!name[0] || sk_equal(name, "unspecified")) return sk_vec(level->lattice.orientation == SK_ISOMETRIC ? 0.5 : 0, 1);
  return sk_vec(strstr(name, "left")    ? 0
                : strstr(name, "right") ? 1
                                        : 0.5,
                strstr(name, "top")      ? 0
                : strstr(name, "bottom") ? 1
                                         : 0.5);
}

/* This waits until every mention of the tile has been read. */
static void add_class_defaults(SkLoader *loader, const SkNode *node, const SkTileset *tileset) {
  if (!sk_node_class(node)[0]) return;
  uint32_t id = (uint32_t)sk_node_whole(loader, node, "id", 0, SK_GID_MASK);
  SkTileInfo *tile = sk_map_pointer(&loader->level->tile_infos, tile_key(tileset, id));
  if (tile) tile->cell_properties = sk_with_class_defaults(loader, node, "tile", tile->class_name, tile->properties);
}

static SkTileset *load_tileset(SkLoader *loader, const SkNode *node) {
  SkTileset *tileset = sk_arena_alloc(&loader->level->arena, sizeof *tileset);
  if (!tileset) return NULL;
  tileset->index = loader->tilesets++;
  tileset->tile_width = sk_node_size(loader, node, "tilewidth");
  tileset->tile_height = sk_node_size(loader, node, "tileheight");
  if (!tileset->tile_width) tileset->tile_width = loader->level->tile_width;
  if (!tileset->tile_height) tileset->tile_height = loader->level->tile_height;
  tileset->margin = sk_node_size(loader, node, "margin");
  tileset->spacing = sk_node_size(loader, node, "spacing");
  tileset->image = sk_load_image(loader, node);
  tileset->columns = (int)sk_node_number(loader, node, "columns", 0);
  if (tileset->columns <= 0) {
    tileset->columns =
        (tileset->image.width - tileset->margin + tileset->spacing) / (tileset->tile_width + tileset->spacing);
  }
  const SkNode *offset = sk_node_child(node, "tileoffset");
  if (offset) {
    tileset->offset.x = sk_node_number(loader, offset, "x", 0);
    tileset->offset.y = sk_node_number(loader, offset, "y", 0);
  }
  const SkNode *grid = sk_node_child(node, "grid");
  if (grid && sk_equal(sk_node_string(grid, "orientation"), "isometric")) {
    tileset->ground.x = (double)sk_node_whole(loader, grid, "width", 1, SK_LEVEL_MAX_CELLS);
    tileset->ground.y = (double)sk_node_whole(loader, grid, "height", 1, SK_LEVEL_MAX_CELLS);
  }
  tileset->anchor = anchor_named(loader->level, sk_node_string(node, "objectalignment"));
  tileset->fits_grid = sk_equal(sk_node_string(node, "tilerendersize"), "grid");
  tileset->keeps_aspect = sk_equal(sk_node_string(node, "fillmode"), "preserve-aspect-fit");
  allow_overhang(loader->level, tileset, tileset->tile_width, tileset->tile_height);
  SK_EACH_NODE(tile, node, "tile") load_tile(loader, tile, tileset);
  SK_EACH_NODE(tile, node, "tile") add_class_defaults(loader, tile, tileset);
  return tileset;
}

static const SkTileset *find_tileset(SkLoader *loader, const SkNode *node) {
  const char *source = sk_node_string(node, "source");
  if (!source[0]) return load_tileset(loader, node);
  /* Tiled's own automapping tiles are inside the editor. */
  if (strncmp(source, ":/", 2) == 0 || strncmp(source, "qrc:", 4) == 0) return load_tileset(loader, node);
  SkMapFile *file = sk_loader_open(loader, node, source, "tileset");
  if (file && !file->meaning) file->meaning = load_tileset(loader, file->root);
  return file ? file->meaning : NULL;
}

static int by_first_gid(const void *left, const void *right) {
  const SkTilesetSlot *a = left, *b = right;
  if (a->first_gid != b->first_gid) return a->first_gid < b->first_gid ? -1 : 1;
  return (a->tileset->index > b->tileset->index) - (a->tileset->index < b->tileset->index);
}

SkTilesetList sk_load_tilesets(SkLoader *loader, const SkNode *owner) {
  SkTilesetList list = {sk_arena_alloc(&loader->level->arena, sk_node_count(owner, "tileset") * sizeof *list.items), 0};
  if (!list.items) return list;
  SK_EACH_NODE(node, owner, "tileset") {
    const SkTileset *tileset = find_tileset(loader, node);
    uint32_t first_gid = (uint32_t)sk_node_whole(loader, node, "firstgid", 1, SK_GID_MASK);
    if (!tileset || !sk_loader_ok(loader)) break;
    list.items[list.count++] = (SkTilesetSlot){first_gid, tileset};
  }
  qsort(list.items, list.count, sizeof *list.items, by_first_gid);
  return list;
}
