#include "level/geometry.h"

#include "level/lattice.h"

const char *sk_figure_name(SkObjectFigure figure) {
  static const char *const names[] = {"rectangle", "ellipse", "capsule", "point", "polygon",
                                      "polyline",  "text",    "tile",    "tile"};
  return names[figure];
}

SkPlacement sk_placement_then(SkPlacement inner, SkPlacement outer) {
  SkPlacement turn = {outer.x, outer.y, {0, 0}};
  return (SkPlacement){sk_place(turn, inner.x), sk_place(turn, inner.y), sk_place(outer, inner.origin)};
}

/* Quarter turns are exact, so that a turned rectangle is still a rectangle and can be merged. */
static SkVec heading_of(double degrees) {
  static const SkVec quarters[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  if (fmod(degrees, 90) == 0) return quarters[((int)(degrees / 90) % 4 + 4) % 4];
  return sk_heading(degrees * SK_PI / 180);
}

SkPlacement sk_object_placement(const SkMapObject *object) {
  SkVec heading = heading_of(object->degrees), corner = {0, 0};
  if (object->figure == SK_FIGURE_TILE) {
    SkVec anchor = object->tile.tileset ? object->tile.tileset->anchor : sk_vec(0, 1);
    corner = sk_vec(-anchor.x * object->size.x, -anchor.y * object->size.y);
  }
  SkPlacement turned = {heading, {-heading.y, heading.x}, sk_add(object->origin, sk_rotate(corner, heading))};
  if (object->spread == 0) return turned;
  return sk_placement_then((SkPlacement){{object->spread, 0.5}, {-object->spread, 0.5}, {0, 0}}, turned);
}

SkVec sk_tile_size(const SkLevel *level, const SkTileUse *tile) {
  if (tile->info && tile->info->width > 0 && tile->info->height > 0)
    return sk_vec(tile->info->width, tile->info->height);
  if (tile->tileset) return sk_vec(tile->tileset->tile_width, tile->tileset->tile_height);
  return sk_vec(level->tile_width, level->tile_height);
}

static SkMapObject tile_object(const SkLevel *level, const SkMapLayer *layer, SkVec origin, SkVec size,
                               SkTileUse tile) {
  SkMapObject cell = {.figure = SK_FIGURE_CELL, .name = "", .class_name = "", .text = "", .file = level->path};
  cell.layer = layer;
  cell.opacity = 1;
  cell.size = size;
  cell.origin = origin;
  cell.tile = tile;
  const SkTileInfo *info = tile.info;
  if (info) {
    cell.class_name = info->class_name;
    cell.properties = info->class_name[0] ? info->cell_properties : info->properties;
    cell.labels = info->labels;
  }
  return cell;
}

SkMapObject sk_cell_object(const SkLevel *level, const SkMapLayer *layer, int column, int row, uint32_t gid) {
  if (layer->values) {
    SkVec size = {layer->cell_size, layer->cell_size};
    SkTileUse value = {layer->values, sk_level_tile_info(level, layer->values, gid), gid, 0};
    return tile_object(level, layer, sk_add(layer->offset, sk_vec(column * size.x, row * size.y)), size, value);
  }
  SkMapObject cell = tile_object(level, layer, sk_add(layer->offset, sk_cell_corner(level, column, row)),
                                 level->lattice.size, sk_level_tile(level, &level->tilesets, gid));
  cell.points = level->lattice.outline;
  cell.point_count = level->lattice.corner_count;
  return cell;
}

SkMapObject sk_stamp_object(const SkLevel *level, const SkMapLayer *layer, const SkStamp *stamp) {
  return tile_object(level, layer, stamp->box.min, sk_sub(stamp->box.max, stamp->box.min), stamp->tile);
}

SkPlacement sk_picture_placement(const SkLevel *level, const SkMapObject *object) {
  static const SkTileset plain = {0};
  const SkTileUse *tile = &object->tile;
  const SkTileset *tileset = tile->tileset ? tile->tileset : &plain;
  bool is_cell = object->figure == SK_FIGURE_CELL;
  SkVec natural = sk_tile_size(level, tile);
  SkVec drawn = is_cell && !tileset->fits_grid ? natural : object->size;
  SkVec scale = {drawn.x / natural.x, drawn.y / natural.y};
  if (tileset->keeps_aspect) scale.x = scale.y = sk_min(scale.x, scale.y);

  SkPlacement picture = {{scale.x, 0}, {0, scale.y}, {0, 0}};
  bool turns = is_cell && level->lattice.orientation == SK_HEXAGONAL;
  if (!turns && tile->flips & SK_FLIP_DIAGONAL) {
    picture = (SkPlacement){{0, scale.x}, {scale.y, 0}, {0, 0}};
    drawn = sk_vec(drawn.y, drawn.x);
  }
  SkPlacement mirror = {{tile->flips & SK_FLIP_X ? -1 : 1, 0}, {0, tile->flips & SK_FLIP_Y ? -1 : 1}, {0, 0}};
  picture = sk_placement_then(picture, mirror);
  if (turns) {
    SkVec heading = heading_of((tile->flips & SK_FLIP_DIAGONAL ? 60 : 0) + (tile->flips & SK_TURN_120 ? 120 : 0));
    picture = sk_placement_then(picture, (SkPlacement){heading, {-heading.y, heading.x}, {0, 0}});
  }
  /* A picture stands on the bottom left corner of its box. */
  SkVec centre = {drawn.x / 2 + tileset->offset.x * scale.x,
                  object->size.y - drawn.y / 2 + tileset->offset.y * scale.y};
  picture.origin = sk_sub(centre, sk_place(picture, sk_scale(natural, 0.5)));
  return sk_placement_then(picture, sk_object_placement(object));
}

static size_t ellipse(SkVec size, int steps, SkVec *out) {
  for (int i = 0; i < 2 * steps; i++) {
    SkVec toward = heading_of(i * 180.0 / steps);
    out[i] = sk_vec((1 + toward.x) * size.x / 2, (1 + toward.y) * size.y / 2);
  }
  return (size_t)2 * (size_t)steps;
}

static size_t capsule(SkVec size, int steps, SkVec *out) {
  bool wide = size.x > size.y;
  double radius = sk_min(size.x, size.y) / 2;
  size_t count = 0;
  for (int end = 0; end < 2; end++) {
    SkVec centre = end ? sk_vec(radius, radius) : sk_vec(size.x - radius, size.y - radius);
    for (int i = 0; i <= steps; i++) {
      SkVec toward = heading_of((wide ? -90 : 0) + end * 180 + i * 180.0 / steps);
      out[count++] = sk_add(centre, sk_scale(toward, radius));
    }
  }
  return count;
}

static size_t box(SkVec size, SkVec *out) {
  out[0] = sk_vec(0, 0);
  out[1] = sk_vec(size.x, 0);
  out[2] = size;
  out[3] = sk_vec(0, size.y);
  return 4;
}

const SkVec *sk_object_outline(const SkMapObject *object, int steps, SkVec *room, size_t *count) {
  *count = object->point_count;
  if (object->point_count) return object->points;
  switch (object->figure) {
    case SK_FIGURE_ELLIPSE: *count = ellipse(object->size, steps, room); return room;
    case SK_FIGURE_CAPSULE: *count = capsule(object->size, steps, room); return room;
    default: *count = box(object->size, room); return room;
  }
}

static SkBox placed_bounds(const SkVec *points, size_t count, SkPlacement by) {
  SkBox bounds = sk_box_around(sk_place(by, points[0]), 0);
  for (size_t i = 1; i < count; i++) bounds = sk_box_union(bounds, sk_box_around(sk_place(by, points[i]), 0));
  return bounds;
}

SkBox sk_points_bounds(const SkVec *points, size_t count) {
  return placed_bounds(points, count, (SkPlacement){{1, 0}, {0, 1}, {0, 0}});
}

SkBox sk_object_bounds(const SkMapObject *object) {
  SkVec room[SK_MAX_CURVE_POINTS];
  size_t count;
  const SkVec *points = sk_object_outline(object, SK_CURVE_STEPS, room, &count);
  return placed_bounds(points, count, sk_object_placement(object));
}
