/* Where a map's objects and tiles lie in the world. */
#ifndef SK_LEVEL_GEOMETRY_H
#define SK_LEVEL_GEOMETRY_H

#include "level/level.h"

/* An affine map: where the unit vectors and the origin go. */
typedef struct SkPlacement {
  SkVec x, y, origin;
} SkPlacement;

static inline SkVec sk_place(SkPlacement by, SkVec point) {
  return sk_add(sk_add(sk_scale(by.x, point.x), sk_scale(by.y, point.y)), by.origin);
}

/* `inner` and then `outer`. */
SkPlacement sk_placement_then(SkPlacement inner, SkPlacement outer);

/* From an object's own space, in which a box has its top left corner at zero, to that of its layer or tile. */
SkPlacement sk_object_placement(const SkMapObject *object);
/* From the pixels of a tile object's or cell's picture to the world. */
SkPlacement sk_picture_placement(const SkLevel *level, const SkMapObject *object);

SkVec sk_tile_size(const SkLevel *level, const SkTileUse *tile);
SkMapObject sk_cell_object(const SkLevel *level, const SkMapLayer *layer, int column, int row, uint32_t gid);
SkMapObject sk_stamp_object(const SkLevel *level, const SkMapLayer *layer, const SkStamp *stamp);

enum { SK_CURVE_STEPS = 12, SK_MAX_CURVE_POINTS = 2 * SK_CURVE_STEPS + 2 };

/* An object's outline in its own space: its points, or those of its box or curve, which are written to `room`.
 * A curve takes `steps` for half a turn, and has at most 2 * steps + 2 points. */
const SkVec *sk_object_outline(const SkMapObject *object, int steps, SkVec *room, size_t *count);
SkBox sk_object_bounds(const SkMapObject *object);
static inline SkVec sk_box_centre(SkBox box) { return sk_lerp(box.min, box.max, 0.5); }
SkBox sk_points_bounds(const SkVec *points, size_t count);

/* As in Tiled's files: "rectangle", "polyline" and so on. */
const char *sk_figure_name(SkObjectFigure figure);

#endif
