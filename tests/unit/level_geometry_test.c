/* Where walls and pictures land, against Tiled's own rendering (see tests/maps/turns/render). */
#include <stdlib.h>

#include "level/geometry.h"
#include "level/pictures.h"
#include "level_fixture.h"

enum { SIDE = 320 };

typedef struct Bitmap {
  int width, height;
  bool black[SIDE][SIDE];
} Bitmap;

static Bitmap tiled, ours;
static const SkBox everything = {{-1e9, -1e9}, {1e9, 1e9}};

static void read_bitmap(void) {
  const void *bytes = NULL;
  size_t size = 0;
  char *end;
  assert_true(fixture_read(NULL, MAPS "turns/turns.pbm", &bytes, &size, &fixture.error));
  tiled.width = (int)strtol((const char *)fixture.disk.items + 2, &end, 10);
  tiled.height = (int)strtol(end, &end, 10);
  assert_true(tiled.width <= SIDE && tiled.height <= SIDE);
  const uint8_t *row = (const uint8_t *)end + 1;
  for (int y = 0; y < tiled.height; y++, row += (tiled.width + 7) / 8) {
    for (int x = 0; x < tiled.width; x++) tiled.black[y][x] = row[x / 8] >> (7 - x % 8) & 1;
  }
  memset(&ours, 0, sizeof ours);
}

/* By the winding number, so as not to share a fault with the grid's test. */
static void fill_polygon(const SkVec *points, size_t count) {
  for (int y = 0; y < tiled.height; y++) {
    for (int x = 0; x < tiled.width; x++) {
      SkVec pixel = {x + 0.5, y + 0.5};
      int winding = 0;
      for (size_t i = 0; i < count; i++) {
        SkVec a = sk_sub(points[i], pixel), b = sk_sub(points[(i + 1) % count], pixel);
        winding += (a.y <= 0 && b.y > 0 && sk_cross(a, b) > 0) - (a.y > 0 && b.y <= 0 && sk_cross(a, b) < 0);
      }
      if (winding) ours.black[y][x] = true;
    }
  }
}

/* Only pixels on a slanted or scaled edge may differ, and the upright tiles in the top half have none. */
static void assert_same_picture(void) {
  int black = 0, different = 0;
  for (int y = 0; y < tiled.height; y++) {
    for (int x = 0; x < tiled.width; x++) {
      black += tiled.black[y][x];
      if (tiled.black[y][x] == ours.black[y][x]) continue;
      if (y < 120) fail_msg("pixel %d, %d differs", x, y);
      different++;
    }
  }
  assert_true(black > 4000);
  assert_in_range(different, 0, 60);
}

static void walls_lie_where_tiled_draws_the_tiles(void **state) {
  (void)state;
  read_bitmap();
  const SkPlan *plan = plan_file(MAPS "turns/turns.tmx", no_options);
  assert_int_equal(plan->walls.count, 33);
  SK_EACH (const SkPlannedWall, wall, plan->walls) fill_polygon(wall->points, wall->point_count);
  assert_same_picture();
}

static const SkVec ink[] = {{1, 2}, {6, 2}, {6, 9}, {14, 9}, {14, 14}, {1, 14}};

static void paint_by_corners(void *user, const skulk_tile *tile) {
  (void)user;
  bool tall = sk_path_ends_with(tile->image, "turns/tall.png");
  assert_int_equal(tile->source_x, tall ? 0 : 20);
  assert_int_equal(tile->source_y, tall ? 0 : 2);
  SkPlacement by = {sk_scale(sk_sub(tile->corners[1], tile->corners[0]), 1.0 / tile->source_w),
                    sk_scale(sk_sub(tile->corners[3], tile->corners[0]), 1.0 / tile->source_h), tile->corners[0]};
  SkVec points[SK_COUNT_OF(ink)];
  for (size_t i = 0; i < SK_COUNT_OF(ink); i++) points[i] = sk_place(by, ink[i]);
  fill_polygon(points, SK_COUNT_OF(ink));
}

static void paint_by_angle(void *user, const skulk_tile *tile) {
  (void)user;
  SkVec points[SK_COUNT_OF(ink)];
  for (size_t i = 0; i < SK_COUNT_OF(ink); i++) {
    SkVec from_centre = {(ink[i].x / tile->source_w - 0.5) * tile->w, (ink[i].y / tile->source_h - 0.5) * tile->h};
    if (tile->mirrored) from_centre.x = -from_centre.x;
    points[i] =
        sk_add(sk_vec(tile->x + tile->w / 2, tile->y + tile->h / 2), sk_rotate(from_centre, sk_heading(tile->angle)));
  }
  fill_polygon(points, SK_COUNT_OF(ink));
}

static void pictures_lie_where_tiled_draws_them(void **state) {
  (void)state;
  const SkLevel *level = plan_file(MAPS "turns/turns.tmx", no_options)->level;
  read_bitmap();
  sk_level_pictures(level, everything, 0, paint_by_corners, NULL);
  assert_same_picture();
  read_bitmap();
  sk_level_pictures(level, everything, 0, paint_by_angle, NULL);
  assert_same_picture();
}

typedef struct Seen {
  size_t count;
  skulk_tile last;
} Seen;

static void count_picture(void *user, const skulk_tile *tile) {
  Seen *seen = user;
  seen->count++;
  seen->last = *tile;
}

static Seen seen_in(SkBox view, double seconds) {
  Seen seen = {0};
  sk_level_pictures(fixture.plan.level, view, seconds, count_picture, &seen);
  return seen;
}

static void pictures_are_culled_by_their_own_size(void **state) {
  (void)state;
  plan_file(MAPS "turns/turns.tmx", no_options);
  assert_int_equal(seen_in(everything, 0).count, 33);
  assert_int_equal(seen_in((SkBox){{-50, -50}, {-40, -40}}, 0).count, 0);
  Seen above_its_cell = seen_in((SkBox){{20, 52}, {21, 53}}, 0);
  assert_int_equal(above_its_cell.count, 1);
  assert_int_equal(above_its_cell.last.source_h, 32);
}

static void hidden_layers_and_spawned_tiles_are_not_drawn(void **state) {
  (void)state;
  plan_file(MAPS "keep/keep.tmx", no_options);
  assert_int_equal(seen_in(everything, 0).count, 0);
  plan_file(MAPS "keep/keep.tmx", TABLE(KEY("spawns", skulk_boolean(false))));
  assert_int_equal(seen_in(everything, 0).count, 1);
}

static void pictures_animate_fade_and_fit_the_grid(void **state) {
  (void)state;
  plan_text(
      XML_MAP("<tileset firstgid='1' tilewidth='8' tileheight='4' tilerendersize='grid' fillmode='preserve-aspect-fit'>"
              "<image source='gone.png' width='32' height='4' trans='ff00ff'/><tile id='0'><animation>"
              "<frame tileid='2' duration='100'/><frame tileid='3' duration='200'/></animation></tile></tileset>"
              "<group opacity='0.5' offsetx='100'><layer opacity='0.5' tintcolor='#102030'>"
              "<data encoding='csv'>0,0,0,1</data></layer></group>"));
  skulk_tile tile = seen_in(everything, 0.05).last;
  assert_int_equal(tile.source_x, 16);
  assert_box((SkBox){tile.corners[0], tile.corners[2]}, 116, 20, 16, 8);
  assert_near(tile.opacity, 0.25);
  assert_int_equal(tile.tint, 0x102030);
  assert_int_equal(tile.clear_color, 0xffff00ff);
  assert_int_equal(seen_in(everything, 0.15).last.source_x, 24);
  assert_int_equal(seen_in(everything, 0.35).last.source_x, 16);
}

static void an_object_is_as_opaque_as_its_layer_times_itself(void **state) {
  (void)state;
#define FADED(attributes)                                                                           \
  XML_MAP(                                                                                          \
      "<tileset firstgid='1'><image source='t.png' width='16' height='16'/></tileset><objectgroup " \
      "opacity='0.5'><object gid='1' " attributes "/></objectgroup>")
  fixture.other = "<template><object opacity='0.2'/></template>";
  plan_text(FADED("opacity='0.5'"));
  assert_near(seen_in(everything, 0).last.opacity, 0.25);
  plan_text(FADED("template='other'"));
  assert_near(seen_in(everything, 0).last.opacity, 0.1);
  plan_text(FADED("template='other' opacity='1'"));
  assert_near(seen_in(everything, 0).last.opacity, 0.5);
#undef FADED
}

static void shapes_turn_about_their_origin(void **state) {
  (void)state;
  const SkPlan *plan =
      plan_with(XML_MAP("<group name='Collision' offsetx='100'><objectgroup offsety='200'>"
                        "<object x='10' y='10' width='20' height='20' rotation='90'><ellipse/></object>"
                        "<object width='40' height='20'><ellipse/></object>"
                        "<object width='20' height='60'><capsule/></object>"
                        "<object width='10' height='10' rotation='45'/>"
                        "<object x='5' rotation='180'><polyline points='1,0 9,0 9,0 9,7'/></object>"
                        "<object x='50' width='30'/>"
                        "<object x='10' y='10' width='30' height='4' rotation='90'/>"
                        "</objectgroup></group>"),
                TABLE(KEY("x", skulk_integer(-100)), KEY("y", skulk_integer(-200))));
  const SkPlannedWall *walls = plan->walls.items;
  static const SkWallKind kinds[] = {SK_WALL_CIRCLE, SK_WALL_POLYGON, SK_WALL_POLYGON, SK_WALL_POLYGON,
                                     SK_WALL_LINE,   SK_WALL_LINE,    SK_WALL_BOX};
  assert_int_equal(plan->walls.count, SK_COUNT_OF(kinds));
  for (size_t i = 0; i < SK_COUNT_OF(kinds); i++) assert_int_equal(walls[i].kind, kinds[i]);
  assert_box(walls[0].box, -10, 10, 20, 20);
  assert_box(walls[1].box, 0, 0, 40, 20);
  assert_box(walls[2].box, 0, 0, 20, 60);
  assert_box(walls[3].box, -sqrt(50), 0, sqrt(200), sqrt(200));
  assert_box(walls[4].box, -4, -7, 8, 7);
  assert_int_equal(walls[4].point_count, 3);
  assert_box(walls[5].box, 50, 0, 30, 0);
  assert_box(walls[6].box, 6, 10, 4, 30);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      LEVEL_TEST(walls_lie_where_tiled_draws_the_tiles),  LEVEL_TEST(pictures_lie_where_tiled_draws_them),
      LEVEL_TEST(pictures_are_culled_by_their_own_size),  LEVEL_TEST(hidden_layers_and_spawned_tiles_are_not_drawn),
      LEVEL_TEST(pictures_animate_fade_and_fit_the_grid), LEVEL_TEST(an_object_is_as_opaque_as_its_layer_times_itself),
      LEVEL_TEST(shapes_turn_about_their_origin),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
