/* Gaps, sweeps, hulls and the splitting of polygons, against plain geometry. */
#include "physics/form.h"
#include "seeded.h"

static SkShape any_shape(void) {
  SkShape shape, turned;
  SkVec points[8], size = {between(0.5, 40), 0};
  size.y = between(0.5, 40);
  for (size_t i = 0; i < SK_COUNT_OF(points); i++) points[i] = point_within(size.x);
  switch (pick(4)) {
    case 0: sk_shape_circle(&shape, size.x); return shape;
    case 1: sk_shape_box(&shape, size.x, size.y); return shape;
    case 2: sk_shape_box(&shape, size.x, size.y); break;
    default: assert_true(sk_shape_hull(&shape, points, 4 + pick(5)));
  }
  sk_shape_turn(&turned, &shape, sk_heading(between(0, 7)));
  return turned;
}

/* How many times the outline goes round the point. */
static int windings(const SkVec *outline, size_t count, SkVec point) {
  int turns = 0;
  for (size_t i = 0; i < count; i++) {
    SkVec a = outline[i], b = outline[(i + 1) % count];
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x))
      turns += a.y > point.y ? 1 : -1;
  }
  return abs(turns);
}

static double area_of(const SkVec *outline, size_t count) {
  double area = 0;
  for (size_t i = 0; i < count; i++) area += sk_cross(outline[i], outline[(i + 1) % count]) / 2;
  return area;
}

/* Negative inside. */
static double distance_to(const SkShape *shape, SkVec point) {
  if (!shape->count) return sk_length(point) - shape->radius;
  double least = INFINITY;
  for (int i = 0; i < shape->count; i++) {
    SkVec a = shape->corners[i], b = shape->corners[(i + 1) % shape->count], edge = sk_sub(b, a);
    double along = sk_clamp(sk_dot(sk_sub(point, a), edge) / sk_dot(edge, edge), 0, 1);
    least = sk_min(least, sk_distance(point, sk_lerp(a, b, along)));
  }
  return windings(shape->corners, (size_t)shape->count, point) ? -least : least;
}

static double reach_along(const SkShape *shape, SkVec axis) {
  double reach = shape->count ? -INFINITY : shape->radius;
  for (int i = 0; i < shape->count; i++) reach = sk_max(reach, sk_dot(shape->corners[i], axis));
  return reach;
}

static double gap_along(const SkShape *a, SkVec offset, const SkShape *b, SkVec axis) {
  return sk_dot(offset, axis) - reach_along(a, sk_scale(axis, -1)) - reach_along(b, axis);
}

SEEDED(a_gap_is_the_true_distance) {
  for (int round = 0; round < 5000; round++) {
    SkShape a = any_shape(), b = any_shape();
    SkVec offset = point_within(50), normal;
    double gap = sk_shape_gap(&a, offset, &b, &normal);
    assert_near(sk_length(normal), 1, 1e-9);
    assert_near(gap_along(&a, offset, &b, normal), gap, 1e-9);
    if (!a.count) assert_near(gap, distance_to(&b, offset) - a.radius, 1e-9);
    if (!b.count) assert_near(gap, distance_to(&a, sk_scale(offset, -1)) - b.radius, 1e-9);
    /* Overlapping shapes have no better way out. */
    for (int i = 0; gap < 0 && i < 180; i++)
      assert_true(gap_along(&a, offset, &b, sk_heading(i * SK_PI / 90)) <= gap + 1e-9);
  }
}

SEEDED(a_sweep_stops_at_the_first_touch) {
  enum { SAMPLES = 200 };
  int hits = 0, misses = 0;
  for (int round = 0; round < 4000; round++) {
    SkShape a = any_shape(), b = any_shape();
    SkVec from = point_within(round % 4 ? 100 : 10000), normal;
    SkVec travel = sk_scale(sk_sub(point_within(50), from), between(0.5, 2));
    double wanted = pick(2) ? 0 : -0.02;
    if (sk_shape_gap(&a, from, &b, &normal) <= 0) continue;
    SkImpact impact;
    bool hit = sk_shape_sweep(&a, from, travel, &b, wanted, &impact);
    double clear = hit ? impact.at : 1;
    for (int i = 0; i <= SAMPLES; i++)
      assert_true(sk_shape_gap(&a, sk_add(from, sk_scale(travel, clear * i / SAMPLES)), &b, &normal) > wanted - 1e-6);
    misses += !hit;
    if (!hit) continue;
    hits++;
    assert_true(impact.at >= 0 && impact.at <= 1 && sk_dot(impact.normal, travel) < 0);
    assert_near(sk_shape_gap(&a, sk_add(from, sk_scale(travel, impact.at)), &b, &normal), wanted, 1e-6);
  }
  assert_true(hits > 500 && misses > 500);
}

SEEDED(leaving_or_sliding_along_a_face_is_no_hit) {
  SkShape box, floor;
  SkImpact impact;
  sk_shape_box(&box, 10, 10);
  sk_shape_box(&floor, 100, 10);
  assert_false(sk_shape_sweep(&box, sk_vec(0, -10), sk_vec(0, -5), &floor, 0, &impact));
  assert_false(sk_shape_sweep(&box, sk_vec(0, -10), sk_vec(20, 0), &floor, 0, &impact));
  assert_true(sk_shape_sweep(&box, sk_vec(0, -10), sk_vec(20, 1), &floor, 0, &impact));
  assert_true(impact.at == 0 && impact.normal.y == -1);
  assert_true(sk_shape_meets_at_corner(&box, sk_vec(-55, -10), &floor, 0.02));
  assert_false(sk_shape_meets_at_corner(&box, sk_vec(-54, -10), &floor, 0.02));
}

SEEDED(a_hull_holds_its_points_and_needs_an_area) {
  SkShape hull;
  SkVec points[64];
  for (int round = 0; round < 500; round++) {
    for (int i = 0; i < SK_MAX_CORNERS; i++) points[i] = point_within(30);
    assert_true(sk_shape_hull(&hull, points, SK_MAX_CORNERS));
    for (int i = 0; i < SK_MAX_CORNERS; i++) assert_true(distance_to(&hull, points[i]) < 1e-9);
  }
  for (int i = 0; i < 64; i++) points[i] = sk_scale(sk_heading(i * SK_PI / 32), 10);
  assert_true(sk_shape_hull(&hull, points, 64));
  assert_true(hull.count == SK_MAX_CORNERS && area_of(hull.corners, SK_MAX_CORNERS) > 0.9 * SK_PI * 100);
  for (int i = 0; i < 64; i++) points[i] = sk_vec(i, 2 * i);
  assert_false(sk_shape_hull(&hull, points, 64));
}

enum { PROBES = 100, MOST_POINTS = 40 };

typedef struct Cover {
  SkVec probes[PROBES];
  int times[PROBES];
  double area;
} Cover;

static void add_piece(void *user, const SkVec *piece, size_t count) {
  Cover *cover = user;
  assert_in_range(count, 3, SK_MAX_CORNERS);
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < count; j++)
      assert_true(sk_cross(sk_sub(piece[(i + 1) % count], piece[i]), sk_sub(piece[j], piece[i])) > -1e-9);
  }
  cover->area += area_of(piece, count);
  for (int i = 0; i < PROBES; i++) cover->times[i] += windings(piece, count, cover->probes[i]);
}

/* Whether it was split. If so, the pieces must be convex and cover just what it goes round. */
static bool splits(const SkVec *outline, size_t count, double reach) {
  Cover cover = {0};
  for (int i = 0; i < PROBES; i++) cover.probes[i] = point_within(reach);
  if (!sk_polygon_split(outline, count, add_piece, &cover)) return false;
  assert_near(cover.area, fabs(area_of(outline, count)), 1e-6);
  for (int i = 0; i < PROBES; i++) assert_int_equal(cover.times[i], windings(outline, count, cover.probes[i]));
  return true;
}

SEEDED(stars_of_either_winding_are_split) {
  for (int round = 0; round < 1000; round++) {
    SkVec outline[MOST_POINTS];
    uint32_t count = 4 + pick(MOST_POINTS - 3);
    double step = (round % 2 ? 2 : -2) * SK_PI / count;
    for (uint32_t i = 0; i < count; i++) outline[i] = sk_scale(sk_heading(step * i), between(round % 3 ? 5 : 95, 100));
    assert_true(splits(outline, count, 100));
  }
}

static bool lies_on(SkVec point, SkVec a, SkVec b) {
  return sk_cross(sk_sub(a, point), sk_sub(b, point)) == 0 && sk_dot(sk_sub(a, point), sk_sub(b, point)) <= 0;
}

static bool straddle(SkVec a, SkVec b, SkVec c, SkVec d) {
  return sk_cross(sk_sub(b, a), sk_sub(c, a)) * sk_cross(sk_sub(b, a), sk_sub(d, a)) < 0;
}

static bool is_simple(const SkVec *outline, size_t count) {
  for (size_t i = 0; i < count; i++) {
    SkVec a = outline[i], b = outline[(i + 1) % count];
    for (size_t j = 0; j < count; j++) {
      SkVec c = outline[j], d = outline[(j + 1) % count];
      if (j != i && j != (i + 1) % count && lies_on(c, a, b)) return false;
      if (straddle(a, b, c, d) && straddle(c, d, a, b)) return false;
    }
  }
  return true;
}

/* Points on a small lattice are often in line or on top of each other, as those drawn on a tile map are. */
SEEDED(a_lattice_outline_is_split_rightly_or_refused) {
  int simple = 0;
  for (int round = 0; round < 60000; round++) {
    SkVec outline[9];
    size_t count = 3 + pick(7);
    for (size_t i = 0; i < count; i++) {
      outline[i].x = (double)pick(5) - 2;
      outline[i].y = (double)pick(5) - 2;
    }
    bool split = splits(outline, count, 2);
    if (!is_simple(outline, count)) continue;
    simple++;
    assert_true(split);
  }
  assert_true(simple > 5000);
}

SEEDED(a_ring_with_a_slit_is_split_and_a_bow_tie_is_not) {
  const SkVec ring[] = {{-2, -2}, {2, -2}, {2, 2}, {-2, 2}, {-2, -2}, {-1, -1}, {-1, 1}, {1, 1}, {1, -1}, {-1, -1}};
  const SkVec bow_tie[] = {{0, 0}, {2, 2}, {2, 0}, {0, 1}};
  assert_true(splits(ring, SK_COUNT_OF(ring), 2));
  assert_false(splits(bow_tie, SK_COUNT_OF(bow_tie), 2));
}

SEEDED(parts_spread_their_mass_as_their_outline_does_and_lie_in_their_envelope) {
  enum { MOST = 24 };
  for (int round = 0; round < 300; round++) {
    SkVec outline[MOST], shift = point_within(50), moment = {0, 0};
    SkPart parts[MOST + 1] = {0};
    uint32_t corners = 4 + (uint32_t)pick(MOST - 3);
    for (uint32_t i = 0; i < corners; i++)
      outline[i] = sk_add(shift, sk_scale(sk_heading(2 * SK_PI * i / corners), between(5, 100)));
    double area = area_of(outline, corners), second = 0, spread;
    for (uint32_t i = 0; i < corners; i++) {
      SkVec a = outline[i], b = outline[(i + 1) % corners];
      moment = sk_add(moment, sk_scale(sk_add(a, b), sk_cross(a, b) / 6));
      second += sk_cross(a, b) * (sk_dot(a, a) + sk_dot(a, b) + sk_dot(b, b)) / 12;
    }
    uint32_t count = (uint32_t)sk_parts_of_outline(outline, corners, parts, MOST);
    if (round % 2) {
      SkPart *ball = &parts[count++];
      ball->at = point_within(150);
      sk_shape_circle(&ball->shape, 10);
      area += 100 * SK_PI;
      moment = sk_add(moment, sk_scale(ball->at, 100 * SK_PI));
      second += 100 * SK_PI * (50 + sk_dot(ball->at, ball->at));
    }
    SkShape envelope;
    sk_parts_envelope(&envelope, parts, count);
    SkVec centre = sk_form_centre(&(SkForm){&envelope, parts, count, .heading = {1, 0}}, &spread);
    assert_near(sk_distance(centre, sk_scale(moment, 1 / area)), 0, 1e-6);
    assert_near(spread, second / area - sk_dot(centre, centre), 1e-6);
    for (uint32_t i = 0; i < corners; i++)
      assert_true(distance_to(&envelope, outline[i]) < 1e-5 && sk_length(outline[i]) < envelope.radius + 1e-9);
    assert_true(round % 2 == 0 || distance_to(&envelope, parts[count - 1].at) < -10 + 1e-5);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SEEDED_TEST(a_gap_is_the_true_distance),
      SEEDED_TEST(a_sweep_stops_at_the_first_touch),
      SEEDED_TEST(leaving_or_sliding_along_a_face_is_no_hit),
      SEEDED_TEST(a_hull_holds_its_points_and_needs_an_area),
      SEEDED_TEST(stars_of_either_winding_are_split),
      SEEDED_TEST(a_lattice_outline_is_split_rightly_or_refused),
      SEEDED_TEST(a_ring_with_a_slit_is_split_and_a_bow_tie_is_not),
      SEEDED_TEST(parts_spread_their_mass_as_their_outline_does_and_lie_in_their_envelope),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
