#include "level/pictures.h"

#include "level/geometry.h"
#include "level/lattice.h"

typedef struct Painter {
  const SkLevel *level;
  SkBox view;
  uint64_t milliseconds;
  void (*visit)(void *user, const skulk_tile *tile);
  void *user;
} Painter;

static void paint(const Painter *painter, const SkMapLayer *layer, double opacity, const SkImage *image, SkVec source,
                  SkVec size, SkPlacement placement) {
  skulk_tile tile = {.image = image->path, .layer = layer->name, .clear_color = image->clear_color};
  const SkVec corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
  for (int i = 0; i < 4; i++) tile.corners[i] = sk_place(placement, corners[i]);
  SkBox bounds = sk_points_bounds(tile.corners, 4);
  if (size.x == 0) bounds.max = sk_vec(INFINITY, INFINITY);
  if (!image->path || !sk_box_overlaps(bounds, painter->view) || !sk_in_world(source)) return;
  tile.source_x = (int)source.x;
  tile.source_y = (int)source.y;
  tile.source_w = (int)size.x;
  tile.source_h = (int)size.y;
  SkVec centre = sk_lerp(tile.corners[0], tile.corners[2], 0.5);
  tile.w = sk_length(placement.x) * size.x;
  tile.h = sk_length(placement.y) * size.y;
  tile.x = centre.x - tile.w / 2;
  tile.y = centre.y - tile.h / 2;
  tile.mirrored = sk_cross(placement.x, placement.y) < 0;
  tile.angle = atan2(0 - placement.y.x, placement.y.y);
  tile.opacity = opacity * layer->opacity * (layer->tint >> 24) / 0xff;
  tile.tint = layer->tint & 0xffffff;
  painter->visit(painter->user, &tile);
}

static void animate(const Painter *painter, SkTileUse *tile) {
  const SkTileInfo *info = tile->info;
  if (!info || !info->frame_count || !info->frames[info->frame_count - 1].ends) return;
  uint64_t phase = painter->milliseconds % info->frames[info->frame_count - 1].ends;
  const SkTileFrame *frame = info->frames;
  while (frame->ends <= phase) frame++;
  tile->id = frame->tile;
  tile->info = sk_level_tile_info(painter->level, tile->tileset, tile->id);
}

static void paint_tile(const Painter *painter, SkMapObject *object) {
  const SkTileset *tileset = object->tile.tileset;
  if (!tileset) return;
  animate(painter, &object->tile);
  const SkTileInfo *info = object->tile.info;
  SkVec size = sk_tile_size(painter->level, &object->tile);
  SkPlacement placement = sk_picture_placement(painter->level, object);
  if (info && info->image.path) {
    paint(painter, object->layer, object->opacity, &info->image, sk_vec(info->x, info->y), size, placement);
  } else if (tileset->columns > 0) {
    uint32_t column = object->tile.id % (uint32_t)tileset->columns, row = object->tile.id / (uint32_t)tileset->columns;
    SkVec source = {tileset->margin + column * (size.x + tileset->spacing),
                    tileset->margin + row * (size.y + tileset->spacing)};
    paint(painter, object->layer, object->opacity, &tileset->image, source, size, placement);
  }
}

/* The cell of a chunk that a coordinate is in, held to 0..count. */
static int cell_at(double pixels, int cell_size, int first, int count) {
  return (int)sk_clamp(floor(pixels / cell_size) - first, 0, count);
}

static void paint_chunk(const Painter *painter, const SkMapLayer *layer, const SkChunk *chunk) {
  const SkLevel *level = painter->level;
  SkBox reach = sk_box_grow(painter->view, level->overhang);
  SkVec low = sk_sub(reach.min, layer->offset), high = sk_sub(reach.max, layer->offset);
  int left = cell_at(low.x, level->tile_width, chunk->x, chunk->width);
  int right = cell_at(high.x, level->tile_width, chunk->x - 1, chunk->width);
  int top = cell_at(low.y, level->tile_height, chunk->y, chunk->height);
  int bottom = cell_at(high.y, level->tile_height, chunk->y - 1, chunk->height);
  for (int j = 0; j < bottom - top; j++) {
    int row = level->draws_upward ? bottom - 1 - j : top + j;
    for (int i = 0; i < right - left; i++) {
      int column = level->draws_leftward ? right - 1 - i : left + i;
      uint32_t gid = chunk->gids[row * chunk->width + column];
      if (!(gid & SK_GID_MASK)) continue;
      SkMapObject cell = sk_cell_object(level, layer, chunk->x + column, chunk->y + row, gid);
      paint_tile(painter, &cell);
    }
  }
}

static SkVec lined_corner(const SkLevel *level, const SkMapLayer *layer, size_t index, int *column, int *row) {
  sk_lined_cell_place(level, &layer->lined[index], column, row);
  return sk_add(layer->offset, sk_cell_corner(level, *column, *row));
}

static void paint_lines(const Painter *painter, const SkMapLayer *layer) {
  const SkLevel *level = painter->level;
  /* Twice, since a turned picture reaches farther. */
  SkBox reach = sk_box_grow(painter->view, 2 * level->overhang);
  int column, row;
  size_t first = 0;
  for (size_t end = layer->tile_count; first < end;) {
    size_t middle = (first + end) / 2;
    if (lined_corner(level, layer, middle, &column, &row).y < reach.min.y) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  for (size_t i = first; i < layer->tile_count; i++) {
    SkVec corner = lined_corner(level, layer, i, &column, &row);
    if (corner.y > reach.max.y) return;
    uint32_t gid = *layer->lined[i].gid;
    if (corner.x < reach.min.x || corner.x > reach.max.x || !(gid & SK_GID_MASK)) continue;
    SkMapObject cell = sk_cell_object(level, layer, column, row, gid);
    paint_tile(painter, &cell);
  }
}

static void paint_stamp(const Painter *painter, const SkMapLayer *layer, const SkStamp *stamp) {
  if (!stamp->tile.tileset || !sk_box_overlaps(stamp->box, painter->view)) return;
  if (stamp->object && painter->level->objects.items[stamp->object - 1].spawned) return;
  SkVec size = stamp->source_size, from = stamp->box.min, to = stamp->box.max;
  if (size.x < 1 || size.y < 1) return;
  if (stamp->tile.flips & SK_FLIP_X) from.x = stamp->box.max.x, to.x = stamp->box.min.x;
  if (stamp->tile.flips & SK_FLIP_Y) from.y = stamp->box.max.y, to.y = stamp->box.min.y;
  SkPlacement placement = {{(to.x - from.x) / size.x, 0}, {0, (to.y - from.y) / size.y}, from};
  paint(painter, layer, stamp->opacity, &stamp->tile.tileset->image, stamp->source, size, placement);
}

static void paint_layer(const Painter *painter, const SkMapLayer *layer) {
  if (layer->lined) {
    paint_lines(painter, layer);
  } else if (!layer->values) {
    for (size_t i = 0; i < layer->chunk_count; i++) paint_chunk(painter, layer, &layer->chunks[i]);
  }
  if (sk_box_overlaps(layer->stamp_bounds, painter->view)) {
    for (size_t i = 0; i < layer->stamp_count; i++) paint_stamp(painter, layer, &layer->stamps[i]);
  }
  for (size_t i = 0; i < layer->picture_count; i++) {
    SkMapObject object = *layer->pictures[i];
    if (!object.spawned) paint_tile(painter, &object);
  }
  const SkImage *image = &layer->image;
  SkVec size = image->width && image->height ? sk_vec(image->width, image->height) : sk_vec(0, 0);
  paint(painter, layer, 1, image, sk_vec(0, 0), size, (SkPlacement){{1, 0}, {0, 1}, layer->offset});
}

void sk_level_pictures(const SkLevel *level, SkBox view, double seconds,
                       void (*visit)(void *user, const skulk_tile *tile), void *user) {
  Painter painter = {level, view, (uint64_t)(seconds * 1000), visit, user};
  for (size_t i = 0; i < level->layers.count; i++) {
    if (level->layers.items[i]->visible) paint_layer(&painter, level->layers.items[i]);
  }
}
