/* Cutting a box out of a wall. */
#include "physics/internal.h"

enum { CIRCLE_CORNERS = 24, MOST_CORNERS = CIRCLE_CORNERS + 4 };

/* Convex. Each of a box's sides can add a corner. */
typedef struct Fragment {
  SkVec corners[MOST_CORNERS];
  size_t count;
} Fragment;

static Fragment part_of(const SkWall *piece) {
  const SkShape *shape = &piece->shape;
  Fragment part = {.count = shape->count ? (size_t)shape->count : CIRCLE_CORNERS};
  for (size_t i = 0; i < part.count; i++) {
    SkVec corner =
        shape->count ? shape->corners[i] : sk_scale(sk_heading(2 * SK_PI * (double)i / CIRCLE_CORNERS), shape->radius);
    part.corners[i] = sk_add(piece->position, corner);
  }
  return part;
}

/* What lies no farther along `axis` than `limit`. */
static Fragment clip(const Fragment *part, SkVec axis, double limit) {
  Fragment kept = {0};
  for (size_t i = 0; i < part->count; i++) {
    SkVec a = part->corners[i], b = part->corners[(i + 1) % part->count];
    double over_a = sk_dot(a, axis) - limit, over_b = sk_dot(b, axis) - limit;
    if (over_a <= 0 && kept.count < MOST_CORNERS) kept.corners[kept.count++] = a;
    if (over_a * over_b < 0 && kept.count < MOST_CORNERS)
      kept.corners[kept.count++] = sk_lerp(a, b, over_a / (over_a - over_b));
  }
  return kept;
}

static double area_of(const Fragment *part) {
  double twice = 0;
  for (size_t i = 1; i + 1 < part->count; i++)
    twice += sk_cross(sk_sub(part->corners[i], part->corners[0]), sk_sub(part->corners[i + 1], part->corners[0]));
  return fabs(twice) / 2;
}

static bool is_sliver(const Fragment *part) { return area_of(part) < SK_MIN_SIZE * SK_MIN_SIZE; }

static void add_part(SkPhysics *physics, SkWallStyle style, const Fragment *part) {
  if (is_sliver(part)) return;
  SkBox box = sk_box_around(part->corners[0], 0);
  for (size_t i = 1; i < part->count; i++) box = sk_box_union(box, sk_box_around(part->corners[i], 0));
  SkVec size = sk_sub(box.max, box.min);
  if (sk_min(size.x, size.y) < SK_MIN_SIZE) return;
  if (size.x * size.y - area_of(part) < SK_MIN_SIZE * SK_MIN_SIZE) {
    sk_wall_add_box(physics, style, box);
  } else {
    sk_wall_add_polygon(physics, style, part->corners, part->count);
  }
}

void sk_wall_carve(SkPhysics *physics, uint32_t piece, SkBox hole) {
  static const SkVec sides[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
  const double limits[] = {-hole.min.y, hole.max.y, -hole.min.x, hole.max.x};
  const SkWall *wall = &physics->walls.pieces.items[piece];
  SkWallStyle style = {wall->group, wall->blocks, wall->hides, wall->mapped, wall->one_way};
  Fragment inside = part_of(wall), outside[SK_COUNT_OF(sides)];
  for (size_t i = 0; i < SK_COUNT_OF(sides); i++) {
    outside[i] = clip(&inside, sk_scale(sides[i], -1), -limits[i]);
    inside = clip(&inside, sides[i], limits[i]);
  }
  if (is_sliver(&inside)) return;
  sk_walls_remove_piece(&physics->walls, piece, hole);
  for (size_t i = 0; i < SK_COUNT_OF(sides); i++) add_part(physics, style, &outside[i]);
}
