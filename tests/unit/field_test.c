/* Paths on meshes, against the shortest as a plain search over every pair of corners finds it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/random.h"
#include "nav/field.h"

enum { MAX_WALLS = 400, MAX_NODES = 4000, SIDES = 4, MAZE_SIDE = 13, STARTS = 40 };

typedef struct Level {
  SkMemory memory;
  SkWalls standing;
  SkTileCache tiles;
  SkMesh mesh;
  SkRandom random;
  SkShape body;
  double size;
  SkWall walls[MAX_WALLS];
  size_t wall_count;
  /* The goal, then points just off the corners of the walls as the body meets them. */
  SkVec nodes[MAX_NODES];
  double distances[MAX_NODES];
  size_t node_count;
} Level;

static double draw(Level *level, double low, double high) {
  return low + (high - low) * sk_random_unit(&level->random);
}

static Level *new_level(uint64_t seed, double radius, double size) {
  Level *level = test_calloc(1, sizeof *level);
  level->standing.memory = level->tiles.memory = &level->memory;
  level->mesh = (SkMesh){.walls = &level->standing, .tiles = &level->tiles, .survey.bounds = sk_whole_world()};
  level->random = sk_random_stream(seed, 0);
  level->size = size;
  sk_shape_circle(&level->body, radius);
  level->mesh.survey.build.shape = level->body;
  return level;
}

static void free_level(Level *level) {
  sk_mesh_free(&level->mesh);
  sk_tiles_drop(&level->tiles, INT64_MAX);
  sk_walls_free(&level->standing);
  assert_int_equal(level->memory.bytes, 0);
  test_free(level);
}

static void add_box(Level *level, SkVec centre, double width, double height, double angle) {
  SkShape box;
  sk_shape_box(&box, width, height);
  SkWall *wall = &level->walls[level->wall_count++];
  sk_shape_turn(&wall->shape, &box, sk_heading(angle));
  wall->position = centre;
  sk_walls_add(&level->standing, wall);
  level->mesh.survey.revision = level->standing.revision;
  level->mesh.survey.last_serial = level->standing.last_serial;
}

static SkField new_field(Level *level, SkErrand errand) {
  SkField field = {.memory = &level->memory, .mesh = &level->mesh, .errand = errand};
  SK_PUSH(&level->memory, field.seeds, errand.goal);
  sk_field_begin(&field);
  return field;
}

/* How near the body comes to any wall, at a point. */
static double clearance(const Level *level, SkVec at) {
  double least = INFINITY;
  SkVec normal;
  for (const SkWall *wall = level->walls; wall < level->walls + level->wall_count; wall++)
    least = sk_min(least, sk_shape_gap(&level->body, sk_sub(at, wall->position), &wall->shape, &normal));
  return least;
}

static bool can_walk(const Level *level, SkVec from, SkVec to, double gap) {
  SkImpact impact;
  for (const SkWall *wall = level->walls; wall < level->walls + level->wall_count; wall++) {
    if (sk_distance(sk_nearest_on_segment(wall->position, from, to), wall->position) <
            wall->shape.radius + level->body.radius + gap &&
        sk_shape_sweep(&level->body, sk_sub(from, wall->position), sk_sub(to, from), &wall->shape, gap, &impact)) {
      return false;
    }
  }
  return true;
}

static SkVec free_point(Level *level) {
  for (;;) {
    SkVec point = {draw(level, 0, level->size), 0};
    point.y = draw(level, 0, level->size);
    if (clearance(level, point) > 1) return point;
  }
}

static double shortest_from(const Level *level, SkVec from, double gap) {
  double least = INFINITY;
  for (size_t i = 0; i < level->node_count; i++) {
    double distance = level->distances[i] + sk_distance(from, level->nodes[i]);
    if (distance < least && can_walk(level, from, level->nodes[i], gap)) least = distance;
  }
  return least;
}

/* Dijkstra's search, for a body that keeps `gap` from the walls. */
static void find_shortest(Level *level, SkVec goal, double gap) {
  level->nodes[0] = goal;
  level->node_count = 1;
  for (const SkWall *wall = level->walls; wall < level->walls + level->wall_count; wall++) {
    for (int i = 0; i < 2 * SIDES; i++) {
      SkVec outward = sk_rotate(wall->shape.normals[i / 2], sk_heading(i % 2 ? -SK_PI / 8 : -3 * SK_PI / 8));
      SkVec node = sk_add(sk_add(wall->position, wall->shape.corners[i / 2]),
                          sk_scale(outward, (level->body.radius + gap + 1e-3) / cos(SK_PI / 8)));
      if (clearance(level, node) > gap) level->nodes[level->node_count++] = node;
    }
  }
  bool done[MAX_NODES] = {false};
  for (size_t i = 0; i < level->node_count; i++) level->distances[i] = i ? INFINITY : 0;
  for (size_t at = 0; at < level->node_count;) {
    done[at] = true;
    size_t next = level->node_count;
    for (size_t i = 0; i < level->node_count; i++) {
      double distance = level->distances[at] + sk_distance(level->nodes[at], level->nodes[i]);
      if (!done[i] && distance < level->distances[i] && can_walk(level, level->nodes[at], level->nodes[i], gap))
        level->distances[i] = distance;
      if (!done[i] && level->distances[i] < (next < level->node_count ? level->distances[next] : INFINITY)) next = i;
    }
    at = next;
  }
}

/* The length of the field's path, which must touch no wall and end at the goal; infinite if it has none. */
static double walk(Level *level, SkField *field, SkVec from) {
  SkPlace place = sk_mesh_place(&level->mesh, from, 0);
  assert_int_not_equal(place.cell, SK_NONE);
  assert_true(sk_field_spread(field, place, INT64_MAX, UINT64_MAX));
  uint32_t lead = sk_field_lead(field, place);
  if (lead == SK_NONE) return INFINITY;
  double length = 0;
  for (uint32_t post = sk_field_bend(field, lead, from); post != SK_NONE; post = field->posts.items[post].via) {
    SkVec to = field->posts.items[post].at;
    assert_true(can_walk(level, from, to, -0.02));
    length += sk_distance(from, to);
    from = to;
  }
  assert_true(sk_same(from, level->nodes[0]));
  return length;
}

/* Gives how many starts could reach the goal. */
static int check_paths(Level *level, double spare) {
  SkVec goal = free_point(level);
  find_shortest(level, goal, spare);
  SkField field = new_field(level, (SkErrand){.goal = goal});
  int reached = 0;
  for (int i = 0; i < STARTS; i++) {
    SkVec from = free_point(level);
    double shortest = shortest_from(level, from, spare), walked = walk(level, &field, from);
    if (walked > 1.03 * shortest) fail_msg("from %g, %g: %g and not %g", from.x, from.y, walked, shortest);
    SkField search = new_field(level, (SkErrand){.goal = goal, .start = from, .directed = true});
    double alone = walk(level, &search, from);
    if (alone > 1.03 * shortest) fail_msg("alone from %g, %g: %g and not %g", from.x, from.y, alone, shortest);
    assert_int_equal(isfinite(alone), isfinite(walked));
    sk_field_free(&search);
    reached += isfinite(walked);
  }
  sk_field_free(&field);
  free_level(level);
  return reached;
}

/* Posts on a lattice, with a wall between two of them more often than not: loops, dead ends and sealed parts. */
static void paths_in_mazes_are_near_the_shortest(void **state) {
  (void)state;
  int reached = 0, seeds = 24;
  for (int seed = 0; seed < seeds; seed++) {
    const double cell = 20;
    Level *level = new_level((uint64_t)seed, seed % 3 ? 6 : 9.9, cell * MAZE_SIDE);
    SkVec turn = sk_heading(seed % 2 ? draw(level, 0, 1) : 0), middle = {level->size / 2, level->size / 2};
    for (int row = 0; row < MAZE_SIDE; row++) {
      for (int column = 1 - row % 2; column < MAZE_SIDE; column += 2) {
        if (draw(level, 0, 1) > 0.5) continue;
        SkVec centre = sk_add(middle, sk_rotate(sk_sub(sk_vec(column * cell, row * cell), middle), turn));
        add_box(level, centre, row % 2 ? cell : 3 * cell, row % 2 ? 3 * cell : cell, atan2(turn.y, turn.x));
      }
    }
    reached += check_paths(level, 0);
  }
  assert_in_range(reached, seeds * STARTS / 2, seeds * STARTS - 1);
}

/* Between two corners, a round body needs up to a twelfth of its width to spare. */
static void paths_among_scattered_walls_are_near_the_shortest(void **state) {
  (void)state;
  int reached = 0, seeds = 60;
  for (int seed = 0; seed < seeds; seed++) {
    Level *level = new_level((uint64_t)seed, 6, 600);
    for (int i = 0; i < 2 + seed % 30; i++) {
      SkVec centre = {draw(level, 0, 600), 0};
      centre.y = draw(level, 0, 600);
      double length = draw(level, 5, seed % 2 ? 300 : 60), thickness = draw(level, 1, 40);
      add_box(level, centre, length, thickness, draw(level, 0, SK_PI));
    }
    reached += check_paths(level, 0.5);
  }
  assert_in_range(reached, seeds * STARTS * 3 / 4, seeds * STARTS);
}

static void paths_across_tiles_are_near_the_shortest(void **state) {
  (void)state;
  int reached = 0, seeds = 2;
  for (int seed = 0; seed < seeds; seed++) {
    Level *level = new_level((uint64_t)seed, 6, 1300);
    for (int i = 0; i < 200; i++) {
      SkVec centre = {draw(level, 0, level->size), 0};
      centre.y = draw(level, 0, level->size);
      double length = draw(level, 5, 120), thickness = draw(level, 1, 40);
      add_box(level, centre, length, thickness, seed % 2 ? draw(level, 0, SK_PI) : 0);
    }
    reached += check_paths(level, 0.5);
  }
  assert_in_range(reached, seeds * STARTS * 3 / 4, seeds * STARTS);
}

/* Walls on a lattice share edges and corners, and those that are turned by a hair have edges that are all but level. */
static void a_mesh_holds_the_free_places_and_no_others(void **state) {
  (void)state;
  static const double turns[] = {0, 1e-12, 1e-8, 1e-5, SK_PI / 4, 1};
  for (int seed = 0; seed < 24; seed++) {
    Level *level = new_level((uint64_t)seed, 5, 0);
    if (seed % 4 == 1) sk_shape_box(&level->body, 10, 20);
    if (seed % 4 == 2) assert_true(sk_shape_hull(&level->body, (SkVec[]){{-6, -4}, {8, 0}, {-5, 7}}, 3));
    level->mesh.survey.build.shape = level->body;
    double far = seed % 3 == 2 ? 9e7 : 0;
    for (int i = 0; i < MAX_WALLS; i++) {
      SkVec centre = {far + 10 * floor(draw(level, 0, 80)), 0};
      centre.y = far + 10 * floor(draw(level, 0, 80));
      double length = 20 * ceil(draw(level, 0, 4)), turn = turns[(int)draw(level, 0, seed < 4 ? 1 : 6)];
      add_box(level, centre, length, 20, i % 2 ? turn : -turn);
    }
    for (int i = 0; i < 1000; i++) {
      SkVec point = {far + draw(level, 0, 800), 0};
      point.y = far + draw(level, 0, 800);
      double gap = clearance(level, point);
      if (gap < -0.01 || gap > 0.5) assert_int_equal(sk_mesh_place(&level->mesh, point, 0).cell != SK_NONE, gap > 0);
      SkVec at = sk_mesh_place(&level->mesh, point, INFINITY).at;
      if (clearance(level, at) < -0.01)
        fail_msg("seed %d: %.9f, %.9f is %g deep", seed, at.x, at.y, -clearance(level, at));
    }
    free_level(level);
  }
}

/* This is what lets a load take a field's steps again. */
static void a_search_depends_on_nothing_but_its_survey_and_its_steps(void **state) {
  (void)state;
  double distances[2];
  uint64_t steps[2];
  for (int sliced = 0; sliced < 2; sliced++) {
    Level *level = new_level(1, 4, 0);
    for (int i = 0; i < MAX_WALLS; i++) add_box(level, sk_vec(i % 20 * 40, floor(i / 20.0) * 40), 20, 10, i);
    level->standing.watched = true;
    if (sliced) sk_mesh_place(&level->mesh, sk_vec(400, 200), 100); /* the mesh is cut in another order, too */
    SkField field = new_field(level, (SkErrand){.goal = {20, 20}});
    SkPlace from = sk_mesh_place(&level->mesh, sk_vec(740, 340), 0);
    uint32_t slices = 0;
    for (field.work = 0; !sk_field_spread(&field, from, sliced ? 500 : INT64_MAX, UINT64_MAX); field.work = 0) {
      assert_in_range(field.work, 500, 2500);
      sk_walls_remove(&level->standing, MAX_WALLS - 1 - slices++);
      SkWall later = {.position = {20.0 * slices, 100}, .shape = level->walls[0].shape};
      sk_walls_add(&level->standing, &later);
      sk_tiles_drop(&level->tiles, INT64_MAX);
    }
    assert_true(!sliced || slices > 10);
    steps[sliced] = field.steps;
    level->nodes[0] = sk_vec(20, 20);
    double walked = walk(level, &field, from.at);
    sk_field_keep_way(&field, sk_field_lead(&field, from), from.at);
    distances[sliced] = field.posts.items[field.posts.count - 1].distance;
    assert_float_equal(walked, distances[sliced], 0.01);
    sk_field_free(&field);
    free_level(level);
  }
  assert_true(distances[0] == distances[1] && steps[0] == steps[1]);
}

static void *refuse_in_turn(void *allowed, void *block, size_t old_size, size_t new_size) {
  (void)old_size;
  if (new_size) return (*(int *)allowed)-- == 0 ? NULL : realloc(block, new_size);
  free(block);
  return NULL;
}

static void a_search_survives_each_refused_allocation(void **state) {
  (void)state;
  bool refused = true;
  for (int turn = 0; refused; turn++) {
    int allowed = turn;
    Level *level = new_level(1, 4, 0);
    level->memory = (SkMemory){.allocate = refuse_in_turn, .user = &allowed};
    for (int i = 0; i < 20; i++) add_box(level, sk_vec(i % 5 * 40, floor(i / 5.0) * 40), 20, 10, i);
    SkField field = new_field(level, (SkErrand){.goal = {20, 20}, .nearest = true});
    SkPlace from = sk_mesh_place(&level->mesh, sk_vec(200, 140), 0);
    assert_true(sk_field_spread(&field, from, INT64_MAX, UINT64_MAX));
    sk_field_keep_way(&field, sk_field_lead(&field, from), from.at);
    bool found = field.posts.count > 0;
    refused = level->memory.failed;
    assert_true(refused || (found && turn > 10));
    sk_field_free(&field);
    free_level(level);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(paths_in_mazes_are_near_the_shortest),
                                     cmocka_unit_test(paths_among_scattered_walls_are_near_the_shortest),
                                     cmocka_unit_test(a_search_survives_each_refused_allocation),
                                     cmocka_unit_test(paths_across_tiles_are_near_the_shortest),
                                     cmocka_unit_test(a_mesh_holds_the_free_places_and_no_others),
                                     cmocka_unit_test(a_search_depends_on_nothing_but_its_survey_and_its_steps)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
