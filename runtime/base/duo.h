/* Two numbers that are worked on at once, for the few loops that every body or touch passes through. Each gives the
 * same bits with SSE2 as without. */
#ifndef SK_BASE_DUO_H
#define SK_BASE_DUO_H

#include "base/vec.h"

#ifdef __SSE2__
#include <emmintrin.h>

typedef __m128d SkDuo;

static inline SkDuo sk_duo(double x, double y) { return _mm_set_pd(y, x); }
static inline SkDuo sk_duo_load(const SkVec *from) { return _mm_loadu_pd((const double *)from); }
static inline void sk_duo_store(SkVec *to, SkDuo duo) { _mm_storeu_pd((double *)to, duo); }
/* From two floats that lie side by side. */
static inline SkDuo sk_duo_widen(const void *floats) { return _mm_cvtps_pd(_mm_castsi128_ps(_mm_loadl_epi64(floats))); }
static inline double sk_duo_x(SkDuo duo) { return _mm_cvtsd_f64(duo); }
static inline double sk_duo_y(SkDuo duo) { return _mm_cvtsd_f64(_mm_unpackhi_pd(duo, duo)); }
static inline SkDuo sk_duo_xs(SkDuo a, SkDuo b) { return _mm_unpacklo_pd(a, b); }
static inline SkDuo sk_duo_ys(SkDuo a, SkDuo b) { return _mm_unpackhi_pd(a, b); }
static inline SkDuo sk_duo_add(SkDuo a, SkDuo b) { return _mm_add_pd(a, b); }
static inline SkDuo sk_duo_sub(SkDuo a, SkDuo b) { return _mm_sub_pd(a, b); }
static inline SkDuo sk_duo_mul(SkDuo a, SkDuo b) { return _mm_mul_pd(a, b); }
static inline SkDuo sk_duo_div(SkDuo a, SkDuo b) { return _mm_div_pd(a, b); }
static inline SkDuo sk_duo_min(SkDuo a, SkDuo b) { return _mm_min_pd(a, b); }
static inline SkDuo sk_duo_max(SkDuo a, SkDuo b) { return _mm_max_pd(a, b); }
static inline SkDuo sk_duo_abs(SkDuo duo) { return _mm_andnot_pd(_mm_set1_pd(-0.0), duo); }
static inline bool sk_duo_at_most(SkDuo a, SkDuo b) { return _mm_movemask_pd(_mm_cmple_pd(a, b)) == 3; }

#else
#include <string.h>

typedef SkVec SkDuo;

static inline SkDuo sk_duo(double x, double y) { return sk_vec(x, y); }
static inline SkDuo sk_duo_load(const SkVec *from) { return *from; }
static inline void sk_duo_store(SkVec *to, SkDuo duo) { *to = duo; }
static inline SkDuo sk_duo_widen(const void *floats) {
  float both[2];
  memcpy(both, floats, sizeof both);
  return sk_vec(both[0], both[1]);
}
static inline double sk_duo_x(SkDuo duo) { return duo.x; }
static inline double sk_duo_y(SkDuo duo) { return duo.y; }
static inline SkDuo sk_duo_xs(SkDuo a, SkDuo b) { return sk_vec(a.x, b.x); }
static inline SkDuo sk_duo_ys(SkDuo a, SkDuo b) { return sk_vec(a.y, b.y); }
static inline SkDuo sk_duo_add(SkDuo a, SkDuo b) { return sk_add(a, b); }
static inline SkDuo sk_duo_sub(SkDuo a, SkDuo b) { return sk_sub(a, b); }
static inline SkDuo sk_duo_mul(SkDuo a, SkDuo b) { return sk_vec(a.x * b.x, a.y * b.y); }
static inline SkDuo sk_duo_div(SkDuo a, SkDuo b) { return sk_vec(a.x / b.x, a.y / b.y); }
static inline SkDuo sk_duo_min(SkDuo a, SkDuo b) { return sk_vec(sk_min(a.x, b.x), sk_min(a.y, b.y)); }
static inline SkDuo sk_duo_max(SkDuo a, SkDuo b) { return sk_vec(sk_max(a.x, b.x), sk_max(a.y, b.y)); }
static inline SkDuo sk_duo_abs(SkDuo duo) { return sk_vec(fabs(duo.x), fabs(duo.y)); }
static inline bool sk_duo_at_most(SkDuo a, SkDuo b) { return a.x <= b.x && a.y <= b.y; }
#endif

/* For numbers that have just been worked out. Loading both at once would wait for their stores. */
static inline SkDuo sk_duo_of(SkVec v) { return sk_duo(v.x, v.y); }
static inline SkDuo sk_duo_scale(SkDuo duo, double by) { return sk_duo_mul(duo, sk_duo(by, by)); }
static inline double sk_duo_sum(SkDuo duo) { return sk_duo_x(duo) + sk_duo_y(duo); }
/* The sum of each. */
static inline SkDuo sk_duo_sums(SkDuo a, SkDuo b) { return sk_duo_add(sk_duo_xs(a, b), sk_duo_ys(a, b)); }
static inline double sk_duo_dot(SkDuo a, SkDuo b) { return sk_duo_sum(sk_duo_mul(a, b)); }

#endif
