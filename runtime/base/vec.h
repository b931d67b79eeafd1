/* Points and boxes, and the ranges that numbers from outside must keep to. */
#ifndef SK_BASE_VEC_H
#define SK_BASE_VEC_H

#include <math.h>
#include <skulk/skulk.h>

#define SK_PI 3.14159265358979323846

/* Being finite is not enough for Chipmunk: products of these must stay finite and exact enough too. */
#define SK_MAX_COORDINATE 1e8
#define SK_MAX_SPEED 1e6
#define SK_MAX_ACCELERATION 1e8
#define SK_MAX_IMPULSE 1e12
#define SK_MAX_ANGLE 1e9
#define SK_MAX_SECONDS 1e9
#define SK_MIN_SIZE 0.01
#define SK_MAX_SIZE 1e8
#define SK_MIN_MASS 1e-6
#define SK_MAX_MASS 1e9

typedef skulk_point SkVec;

typedef struct SkBox {
  SkVec min, max;
} SkBox;

/* False for NaN. */
static inline bool sk_within(double value, double limit) { return fabs(value) <= limit; }
static inline double sk_min(double a, double b) { return a < b ? a : b; }
static inline double sk_max(double a, double b) { return a > b ? a : b; }
static inline double sk_clamp(double value, double low, double high) { return sk_min(sk_max(value, low), high); }

static inline SkVec sk_vec(double x, double y) { return (SkVec){x, y}; }
static inline SkVec sk_add(SkVec a, SkVec b) { return (SkVec){a.x + b.x, a.y + b.y}; }
static inline SkVec sk_sub(SkVec a, SkVec b) { return (SkVec){a.x - b.x, a.y - b.y}; }
static inline SkVec sk_scale(SkVec v, double by) { return (SkVec){v.x * by, v.y * by}; }
static inline double sk_dot(SkVec a, SkVec b) { return a.x * b.x + a.y * b.y; }
static inline double sk_cross(SkVec a, SkVec b) { return a.x * b.y - a.y * b.x; }
static inline double sk_length(SkVec v) { return sqrt(sk_dot(v, v)); }
static inline double sk_distance(SkVec a, SkVec b) { return sk_length(sk_sub(a, b)); }
static inline bool sk_same(SkVec a, SkVec b) { return a.x == b.x && a.y == b.y; }
static inline SkVec sk_lerp(SkVec a, SkVec b, double t) { return sk_add(a, sk_scale(sk_sub(b, a), t)); }
static inline SkVec sk_heading(double angle) { return (SkVec){cos(angle), sin(angle)}; }
/* Turns `v` by the angle of the unit vector `by`. */
static inline SkVec sk_rotate(SkVec v, SkVec by) { return (SkVec){v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x}; }

static inline SkVec sk_mirror(SkVec v) { return (SkVec){0 - v.x, v.y}; }

/* Zero stays zero. */
static inline SkVec sk_unit(SkVec v) {
  double length = sk_length(v);
  return length > 0 ? (SkVec){v.x / length, v.y / length} : v;
}

static inline SkVec sk_limit(SkVec v, double most) {
  double squared = sk_dot(v, v);
  return squared > most * most ? sk_scale(v, most / sqrt(squared)) : v;
}

static inline bool sk_in_world(SkVec point) {
  return sk_within(point.x, SK_MAX_COORDINATE) && sk_within(point.y, SK_MAX_COORDINATE);
}

static inline SkBox sk_box_around(SkVec centre, double reach) {
  return (SkBox){{centre.x - reach, centre.y - reach}, {centre.x + reach, centre.y + reach}};
}

static inline SkBox sk_box_union(SkBox a, SkBox b) {
  return (SkBox){{sk_min(a.min.x, b.min.x), sk_min(a.min.y, b.min.y)},
                 {sk_max(a.max.x, b.max.x), sk_max(a.max.y, b.max.y)}};
}

static inline SkBox sk_box_grow(SkBox box, double by) {
  return (SkBox){{box.min.x - by, box.min.y - by}, {box.max.x + by, box.max.y + by}};
}

static inline bool sk_box_overlaps(SkBox a, SkBox b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

#endif
