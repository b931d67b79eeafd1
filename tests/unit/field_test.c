/* Paths on meshes, against the shortest as a plain search over every pair of corners finds it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/random.h"
#include "nav/field.h"

enum { MAX_WALLS = 200, MAX_NODES = 4000, SIDES = 4, MAZE_SIDE = 13, STARTS = 40 };

typedef struct Level {
  SkMemory memory;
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
  level->mesh.memory = &level->memory;
  level->random = sk_random_stream(seed, 0);
  level->size = size;
  sk_shape_circle(&level->body, radius);
  return level;
}

static void free_level(Level *level) {
  sk_mesh_free(&level->mesh);
  assert_int_equal(level->memory.bytes, 0);
  test_free(level);
}

static void add_box(Level *level, SkVec centre, double width, double height, double angle) {
  SkShape box;
  sk_shape_box(&box, width, height);
  SkWall *wall = &level->walls[level->wall_count++];
  sk_shape_turn(&wall->shape, &box, sk_heading(angle));
  wall->position = centre;
  sk_mesh_add_wall(&level->mesh, wall, &level->body);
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
  assert_true(sk_field_spread(field, place, INT64_MAX));
  uint32_t lead = sk_field_lead(field, place);
  if (lead == SK_NONE) return INFINITY;
  double length = 0;
  while (lead != SK_NONE) {
    SkVec to = sk_field_waypoint(field, &lead, from).at;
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
  SkField field = {.mesh = &level->mesh};
  sk_field_add_goal(&field, sk_mesh_place(&level->mesh, goal, 0));
  int reached = 0;
  for (int i = 0; i < STARTS; i++) {
    SkVec from = free_point(level);
    double shortest = shortest_from(level, from, spare), walked = walk(level, &field, from);
    if (walked > 1.03 * shortest) fail_msg("from %g, %g: %g and not %g", from.x, from.y, walked, shortest);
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

static void a_search_in_slices_finds_what_a_whole_one_does(void **state) {
  (void)state;
  double distances[2];
  for (int sliced = 0; sliced < 2; sliced++) {
    Level *level = new_level(1, 4, 0);
    for (int i = 0; i < MAX_WALLS; i++) add_box(level, sk_vec(i % 20 * 40, floor(i / 20.0) * 40), 20, 10, i);
    if (sliced) sk_mesh_place(&level->mesh, sk_vec(400, 200), 100); /* the mesh is cut in another order, too */
    SkField field = {.mesh = &level->mesh};
    sk_field_add_goal(&field, sk_mesh_place(&level->mesh, sk_vec(20, 20), 0));
    SkPlace from = sk_mesh_place(&level->mesh, sk_vec(740, 340), 0);
    int slices = 0;
    for (level->mesh.work = 0; !sk_field_spread(&field, from, sliced ? 1000 : INT64_MAX); level->mesh.work = 0) {
      assert_in_range(level->mesh.work, 1000, 3000);
      slices++;
    }
    assert_true(!sliced || slices > 10);
    uint32_t lead = sk_field_lead(&field, from);
    assert_true(sk_field_trim(&field, &lead));
    distances[sliced] = sk_field_distance(&field, lead, from.at);
    level->nodes[0] = sk_vec(20, 20);
    assert_float_equal(walk(level, &field, from.at), distances[sliced], 0.01);
    sk_field_free(&field);
    free_level(level);
  }
  assert_true(distances[0] == distances[1]);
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
    SkField field = {.mesh = &level->mesh};
    SkPlace goal = sk_mesh_place(&level->mesh, sk_vec(20, 20), 0),
            from = sk_mesh_place(&level->mesh, sk_vec(200, 140), 0);
    uint32_t lead = SK_NONE;
    if (goal.cell != SK_NONE && from.cell != SK_NONE) {
      sk_field_add_goal(&field, goal);
      assert_true(sk_field_spread(&field, from, INT64_MAX));
      lead = sk_field_lead(&field, from);
    }
    bool found = lead != SK_NONE && sk_field_trim(&field, &lead);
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
                                     cmocka_unit_test(a_search_in_slices_finds_what_a_whole_one_does)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
