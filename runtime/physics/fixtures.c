/* Adding walls to a running world. */
#include "physics/internal.h"

static bool unpair_body(void *physics, uint32_t body) {
  ((SkPhysics *)physics)->work++;
  sk_body_unpair(physics, body);
  return true;
}

void sk_wall_add_piece(SkPhysics *physics, const SkWall *wall, uint32_t *index) {
  *index = sk_walls_add(&physics->walls, wall);
  if (*index != SK_NONE) sk_visit_bodies(physics, physics->walls.pieces.items[*index].box, unpair_body, physics);
}

void sk_wall_add_shape(SkPhysics *physics, SkWallStyle style, SkVec position, const SkShape *shape) {
  SkWall wall = {.position = position,
                 .group = style.group,
                 .body = SK_NONE,
                 .blocks = style.blocks,
                 .hides = style.hides,
                 .mapped = style.mapped,
                 .one_way = style.one_way,
                 .shape = *shape};
  uint32_t index;
  sk_wall_add_piece(physics, &wall, &index);
}

void sk_wall_add_box(SkPhysics *physics, SkWallStyle style, SkBox box) {
  SkShape shape;
  sk_shape_box(&shape, box.max.x - box.min.x, box.max.y - box.min.y);
  sk_wall_add_shape(physics, style, sk_lerp(box.min, box.max, 0.5), &shape);
}

typedef struct Splitting {
  SkPhysics *physics; /* null for a trial */
  SkWallStyle style;
  size_t pieces;
} Splitting;

static void add_convex_piece(void *user, const SkVec *points, size_t count) {
  Splitting *splitting = user;
  SkVec local[SK_MAX_CORNERS];
  for (size_t i = 0; i < count; i++) local[i] = sk_sub(points[i], points[0]);
  SkShape shape;
  if (!sk_shape_hull(&shape, local, count)) return; /* a sliver */
  splitting->pieces++;
  if (splitting->physics) sk_wall_add_shape(splitting->physics, splitting->style, points[0], &shape);
}

bool sk_wall_add_polygon(SkPhysics *physics, SkWallStyle style, const SkVec *points, size_t count) {
  Splitting trial = {NULL, style, 0}, real = {physics, style, 0};
  return sk_polygon_split(points, count, add_convex_piece, &trial) && trial.pieces &&
         sk_polygon_split(points, count, add_convex_piece, &real);
}
