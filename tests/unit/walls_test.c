/* The index of walls, against looking at every piece. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/random.h"
#include "physics/walls.h"

enum { PIECES = 300, QUERIES = 2000 };

static double count_visit(void *visits, const SkWall *wall) {
  ((int *)visits)[wall->serial - 1]++;
  return 1;
}

static SkVec random_point(SkRandom *random, double size) {
  double x = sk_random_unit(random) * size;
  return sk_vec(x, sk_random_unit(random) * size);
}

static void each_piece_under_a_box_is_visited_once(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < 6; seed++) {
    SkMemory memory = {0};
    SkWalls walls = {.memory = &memory};
    SkRandom random = sk_random_stream(seed, 0);
    for (int i = 0; i < PIECES; i++) {
      SkWall wall = {.position = i == 0 && seed == 5 ? sk_vec(1e7, 0) : random_point(&random, 1000)};
      SkVec size = random_point(&random, seed == 4 ? 900 : 80);
      sk_shape_box(&wall.shape, size.x + 1, size.y + 1);
      sk_walls_add(&walls, &wall);
    }
    for (uint32_t query = 0; query < QUERIES; query++) {
      if (query % 100 == 99) sk_walls_remove(&walls, query / 10);
      SkVec centre = sk_sub(random_point(&random, 1200), sk_vec(100, 100));
      SkBox box = sk_box_around(centre, sk_random_unit(&random) * 100);
      int visits[PIECES] = {0};
      sk_walls_visit(&walls, box, sk_vec(0, 0), count_visit, visits);
      for (int i = 0; i < PIECES; i++)
        assert_int_equal(visits[i], walls.pieces.items[i].serial && sk_box_overlaps(box, walls.pieces.items[i].box));
    }
    assert_int_equal(walls.squares.columns > 0, seed != 4);
    sk_walls_free(&walls);
    assert_int_equal(memory.bytes, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_piece_under_a_box_is_visited_once)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
