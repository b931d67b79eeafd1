/* Splitting a concave outline into convex pieces: clip an ear, and widen it for as long as it stays convex. */
#include "physics/shape.h"

/* The points that are left, by their places in the whole: a copy of them would take too much of the stack. */
typedef struct Outline {
  const SkVec *whole;
  uint16_t places[SK_MAX_OUTLINE];
  size_t count;
} Outline;

static SkVec point_at(const Outline *outline, size_t index) {
  return outline->whole[outline->places[index % outline->count]];
}
static double turn_at(SkVec a, SkVec b, SkVec c) { return sk_cross(sk_sub(b, a), sk_sub(c, b)); }

static void remove_point(Outline *outline, size_t index) {
  index %= outline->count--;
  memmove(outline->places + index, outline->places + index + 1, (outline->count - index) * sizeof *outline->places);
}

static void remove_flat_corners(Outline *outline) {
  for (size_t i = 0, unchanged = 0; outline->count >= 3 && unchanged < outline->count;) {
    if (fabs(turn_at(point_at(outline, i), point_at(outline, i + 1), point_at(outline, i + 2))) < 1e-9) {
      remove_point(outline, i + 1);
      unchanged = 0;
    } else {
      i++;
      unchanged++;
    }
  }
}

static bool crosses_itself(const Outline *outline) {
  for (size_t i = 0; i < outline->count; i++) {
    SkVec a = outline->whole[outline->places[i]], b = point_at(outline, i + 1);
    for (size_t j = i + 2; j < outline->count; j++) {
      SkVec c = outline->whole[outline->places[j]], d = point_at(outline, j + 1);
      if (turn_at(a, b, c) * turn_at(a, b, d) < 0 && turn_at(c, d, a) * turn_at(c, d, b) < 0) return true;
    }
  }
  return false;
}

static bool is_ear(const Outline *outline, SkVec a, SkVec b, SkVec c) {
  if (turn_at(a, b, c) <= 0) return false;
  for (size_t i = 0; i < outline->count; i++) {
    SkVec p = outline->whole[outline->places[i]];
    if (sk_same(p, a) || sk_same(p, b) || sk_same(p, c)) continue;
    if (turn_at(a, b, p) >= 0 && turn_at(b, c, p) >= 0 && turn_at(c, a, p) >= 0) return false;
  }
  return true;
}

/* Cuts the convex fan that starts at `first` off the outline. Gives its corner count, or 0 if there is no ear there. */
static size_t clip_fan(Outline *outline, size_t first, SkVec *fan) {
  fan[0] = point_at(outline, first);
  fan[1] = point_at(outline, first + 1);
  size_t count = 2;
  while (count < SK_MAX_CORNERS && outline->count >= 3) {
    SkVec next = point_at(outline, first + 2);
    bool convex = turn_at(fan[count - 2], fan[count - 1], next) >= 0 && turn_at(next, fan[0], fan[1]) >= 0;
    if (!convex || !is_ear(outline, fan[0], fan[count - 1], next)) break;
    fan[count++] = next;
    bool wraps = first + 1 == outline->count;
    remove_point(outline, first + 1);
    if (wraps) first--;
  }
  return count > 2 ? count : 0;
}

bool sk_polygon_split(const SkVec *points, size_t count, void (*take)(void *user, const SkVec *piece, size_t count),
                      void *user) {
  if (count < 3 || count > SK_MAX_OUTLINE) return false;
  double area = 0;
  for (size_t i = 1; i + 1 < count; i++) area += turn_at(points[0], points[i], points[i + 1]);
  Outline outline = {.whole = points, .count = count};
  for (size_t i = 0; i < count; i++) outline.places[i] = (uint16_t)(area > 0 ? i : count - 1 - i);
  remove_flat_corners(&outline);
  if (outline.count < 3 || crosses_itself(&outline)) return false;

  for (size_t first = 0, failures = 0; outline.count >= 3; first++) {
    SkVec fan[SK_MAX_CORNERS];
    first %= outline.count;
    size_t corners = clip_fan(&outline, first, fan);
    if (corners) {
      take(user, fan, corners);
      remove_flat_corners(&outline);
      failures = 0;
    } else if (++failures > outline.count) {
      return false;
    }
  }
  return true;
}
