/* The grid of bodies and the tree of walls find what a search of everything finds. */
#include "physics/walls.h"
#include "seeded.h"

enum { ITEMS = 400 };

static SkBox any_box(SkVec about, double spread) {
  SkVec corner = sk_add(about, point_within(spread));
  double size = exp(between(-2, pick(20) ? 4 : 12)), width = size * between(0.1, 1);
  return (SkBox){corner, sk_add(corner, sk_vec(width, size * between(0.1, 1)))};
}

SEEDED(bounds_round_outward) {
  for (int round = 0; round < 10000; round++) {
    SkBox box = any_box(sk_vec(0, 0), exp(between(-5, 18))), held = sk_bounds_box(sk_bounds_of(box));
    assert_true(held.min.x <= box.min.x && held.min.y <= box.min.y && held.max.x >= box.max.x &&
                held.max.y >= box.max.y);
  }
}

static bool count_item(void *times, uint32_t item) { return ++((int *)times)[item]; }

static bool stop_at_once(void *visits, uint32_t item) {
  (void)item;
  ++*(int *)visits;
  return false;
}

SEEDED(the_grid_visits_each_overlap_once) {
  const SkVec places[] = {{0, 0}, {-SK_MAX_COORDINATE, SK_MAX_COORDINATE}};
  for (size_t place = 0; place < SK_COUNT_OF(places); place++) {
    SkGrid grid = {.memory = &memory};
    SkBounds bounds[ITEMS];
    bool present[ITEMS] = {0};
    for (int step = 0; step < 5000; step++) {
      uint32_t item = pick(ITEMS);
      SkBounds put = bounds[item] = sk_bounds_of(any_box(places[place], 150));
      present[item] = pick(5);
      if (present[item]) {
        sk_grid_place(&grid, item, put, sk_max((double)put.max_x - put.min_x, (double)put.max_y - put.min_y));
      } else {
        sk_grid_remove(&grid, item);
      }
      SkBounds asked = sk_bounds_of(any_box(places[place], 150));
      int times[ITEMS] = {0}, total = 0, visits = 0;
      sk_grid_visit(&grid, asked, count_item, times);
      for (int i = 0; i < ITEMS; i++) {
        assert_int_equal(times[i], present[i] && sk_box_overlaps(sk_bounds_box(bounds[i]), sk_bounds_box(asked)));
        total += times[i];
      }
      sk_grid_visit(&grid, asked, stop_at_once, &visits);
      assert_int_equal(visits, total > 0);
    }
    sk_grid_free(&grid);
  }
}

static double count_wall(void *times, const SkWall *wall) {
  ((int *)times)[wall->blocks]++;
  return 1;
}

/* The widest gap between a wall and the swept box, on the three axes that can part them. */
static double gap_from_sweep(SkBox wall, SkBox box, SkVec travel) {
  const SkVec axes[] = {{1, 0}, {0, 1}, sk_unit(sk_vec(travel.y, -travel.x))};
  SkVec half = sk_scale(sk_add(sk_sub(wall.max, wall.min), sk_sub(box.max, box.min)), 0.5);
  SkVec apart = sk_sub(sk_add(sk_lerp(box.min, box.max, 0.5), sk_scale(travel, 0.5)), sk_lerp(wall.min, wall.max, 0.5));
  double widest = -INFINITY;
  for (int i = 0; i < (sk_length(travel) > 0 ? 3 : 2); i++) {
    double reach = half.x * fabs(axes[i].x) + half.y * fabs(axes[i].y) + fabs(sk_dot(travel, axes[i])) / 2;
    widest = sk_max(widest, fabs(sk_dot(apart, axes[i])) - reach);
  }
  return widest;
}

SEEDED(the_wall_tree_visits_each_piece_on_the_way_once) {
  enum { GROUP = 4 };
  SkWalls walls = {.memory = &memory};
  SkBox boxes[ITEMS];
  bool present[ITEMS / GROUP] = {0};
  for (int step = 0; step < 5000; step++) {
    uint32_t group = pick(ITEMS / GROUP);
    assert_int_equal(sk_walls_remove_group(&walls, group + 1), present[group]);
    present[group] = pick(4);
    for (uint32_t i = group * GROUP; present[group] && i < (group + 1) * GROUP; i++) {
      SkBox box = boxes[i] = i % GROUP == 1 ? boxes[i - 1] : any_box(sk_vec(0, 0), 500);
      SkWall wall = {.position = sk_lerp(box.min, box.max, 0.5), .group = group + 1, .blocks = i};
      sk_shape_box(&wall.shape, box.max.x - box.min.x, box.max.y - box.min.y);
      assert_int_not_equal(sk_walls_add(&walls, &wall), SK_NONE);
    }
    SkBox asked = any_box(sk_vec(0, 0), 500);
    SkVec travel = point_within(600);
    if (step % 2) travel.x = 0;
    if (step % 3 == 0) travel.y = 0;
    int times[ITEMS] = {0};
    sk_walls_visit(&walls, asked, travel, count_wall, times);
    for (int i = 0; i < ITEMS; i++) {
      double gap = present[i / GROUP] ? gap_from_sweep(boxes[i], asked, travel) : INFINITY;
      if (fabs(gap) > 1e-5) assert_int_equal(times[i], gap < 0);
    }
  }
  assert_true(walls.tree.count > 0 && walls.pieces.count < (size_t)ITEMS * 3);
  sk_walls_free(&walls);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(bounds_round_outward),
      SEEDED_TEST(the_grid_visits_each_overlap_once),
      SEEDED_TEST(the_wall_tree_visits_each_piece_on_the_way_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
