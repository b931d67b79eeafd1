/* Isometric, staggered and hexagonal maps, against Tiled's own rendering (see tests/maps/slants/render). */
#include <stdlib.h>

#include "level/geometry.h"
#include "level/pictures.h"
#include "level_fixture.h"

#define SLANTED(attributes, inside) \
  "<map " attributes " width='2' height='2' tilewidth='32' tileheight='16'>" inside "</map>"
#define ISOMETRIC(inside) SLANTED("orientation='isometric'", inside)
#define LAST_CELL "<layer name='walls'><data encoding='csv'>0,0,0,1</data></layer>"

enum { SIDE = 600 };

typedef struct Canvas {
  SkBox box;
  bool white[SIDE][SIDE];
} Canvas;

static Canvas canvas;

static void paint(void *user, const skulk_tile *tile) {
  (void)user;
  SkVec across = sk_sub(tile->corners[1], tile->corners[0]), down = sk_sub(tile->corners[3], tile->corners[0]);
  SkBox box = sk_points_bounds(tile->corners, 4);
  SkVec low = sk_sub(box.min, canvas.box.min), high = sk_sub(box.max, canvas.box.min);
  for (int y = (int)sk_max(0, low.y); y < sk_min(SIDE, high.y); y++) {
    for (int x = (int)sk_max(0, low.x); x < sk_min(SIDE, high.x); x++) {
      SkVec at = sk_sub(sk_add(canvas.box.min, sk_vec(x + 0.5, y + 0.5)), tile->corners[0]);
      double u = 24 * sk_cross(at, down) / sk_cross(across, down),
             v = 28 * sk_cross(across, at) / sk_cross(across, down);
      bool ink = u >= 2 && v < 22 && ((u < 8 && v >= 3) || (u < 18 && v >= 16));
      if (u >= 0 && u < 24 && v >= 0 && v < 28) canvas.white[y][x] = !ink;
    }
  }
}

/* The pixels that differ from Tiled's. The map is drawn in strips, which tests the culling too. */
static int differences(const char *name) {
  char path[SK_MAX_PATH], *end;
  (void)snprintf(path, sizeof path, MAPS "slants/%s.tmx", name);
  const SkLevel *level = plan_file(path, no_options)->level;
  const void *bytes = NULL;
  size_t size = 0;
  (void)snprintf(path, sizeof path, MAPS "slants/%s.pbm", name);
  assert_true(fixture_read(NULL, path, &bytes, &size, &fixture.error));
  int width = (int)strtol((const char *)fixture.disk.items + 2, &end, 10), height = (int)strtol(end, &end, 10),
      count = 0;
  assert_true(width <= SIDE && height <= SIDE);
  canvas.box = sk_level_bounds(level);
  assert_int_equal((int)(canvas.box.max.x - canvas.box.min.x), width);
  assert_int_equal((int)(canvas.box.max.y - canvas.box.min.y), height);
  /* Tiled crops an infinite isometric map as if its first cell were at x = 0. */
  if (level->infinite && level->lattice.orientation == SK_ISOMETRIC)
    canvas.box.min.x -= level->height * level->tile_width / 2.0;
  const uint8_t *row = (const uint8_t *)end + 1;
  for (int y = 0; y < height; y++, row += (width + 7) / 8) {
    memset(canvas.white[y], 0, sizeof canvas.white[y]);
    SkBox strip = {{canvas.box.min.x, canvas.box.min.y + y}, {canvas.box.max.x, canvas.box.min.y + y + 1}};
    sk_level_pictures(level, strip, 0, paint, NULL);
    for (int x = 0; x < width; x++) count += canvas.white[y][x] == (row[x / 8] >> (7 - x % 8) & 1);
  }
  return count;
}

static void pictures_lie_and_overlap_as_tiled_draws_them(void **state) {
  (void)state;
  static const char *const names[] = {"isometric",      "isometric-infinite",
                                      "staggered-rows", "staggered-columns-infinite",
                                      "hexagonal-rows", "hexagonal-turns"};
  for (size_t i = 0; i < SK_COUNT_OF(names); i++) {
    int count = differences(names[i]);
    if (count) fail_msg("%d pixels of %s differ", count, names[i]);
  }
}

static void a_cell_is_a_diamond_or_a_hexagon(void **state) {
  (void)state;
  const SkPlan *plan = plan_text(ISOMETRIC(LAST_CELL));
  assert_box(plan->walls.items[0].box, 16, 16, 32, 16);
  assert_true(plan->walls.items[0].kind == SK_WALL_POLYGON && plan->walls.items[0].point_count == 4);
  assert_int_equal(plan->grid.row_count, 0);
  plan = plan_text(SLANTED("orientation='staggered'", LAST_CELL));
  assert_box(plan->walls.items[0].box, 48, 8, 32, 16);
  plan = plan_text(SLANTED("orientation='hexagonal' staggeraxis='x' hexsidelength='16'", LAST_CELL));
  assert_box(plan->walls.items[0].box, 24, 24, 32, 16);
  assert_int_equal(plan->walls.items[0].point_count, 6);
  assert_true(sk_same(plan->walls.items[0].points[1], sk_vec(32, 40)));
}

static void isometric_objects_lie_on_the_ground(void **state) {
  (void)state;
  const SkPlan *plan = plan_text(ISOMETRIC(
      "<objectgroup><object class='wall' x='16' y='16' width='16' height='16'/><object class='sentry' x='24' y='8'/>"
      "<object name='way'><polyline points='0,0 32,0'/></object><object name='pit' width='32' "
      "height='16'/></objectgroup>"));
  assert_box(plan->walls.items[0].box, 16, 16, 32, 16);
  assert_box(plan->actors.items[0].box, 48, 16, 0, 0);
  assert_true(sk_same(plan->routes.items[0].points[1], sk_vec(64, 16)));
  assert_box(plan->actors.items[1].box, 16, 0, 48, 24);
  assert_int_equal(skulk_field(&plan->actors.items[1].params, "shapes")->length, 1);
}

static void collision_shapes_follow_an_isometric_tileset(void **state) {
  (void)state;
  const SkPlan *plan = plan_text(ISOMETRIC(
      "<tileset firstgid='1' tilewidth='32' tileheight='48'><grid orientation='isometric' width='32' height='16'/>"
      "<tile id='0'><objectgroup><object width='8' height='8'/></objectgroup></tile></tileset>" LAST_CELL));
  assert_box(plan->walls.items[0].box, 24, 16, 16, 8);
}

static void absurd_lattices_are_refused(void **state) {
  (void)state;
  refused(SLANTED("orientation='staggered' staggeraxis='z'", ""), "staggeraxis is \"z\"");
  refused(SLANTED("orientation='hexagonal' hexsidelength='17'", ""), "from 0 to 16");
  refused("<map orientation='staggered' width='1' height='1' tilewidth='1' tileheight='1'/>", "at least 2 x 2");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      LEVEL_TEST(pictures_lie_and_overlap_as_tiled_draws_them),
      LEVEL_TEST(a_cell_is_a_diamond_or_a_hexagon),
      LEVEL_TEST(isometric_objects_lie_on_the_ground),
      LEVEL_TEST(collision_shapes_follow_an_isometric_tileset),
      LEVEL_TEST(absurd_lattices_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
