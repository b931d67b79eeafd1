/* What the files of the bullets share with each other alone. */
#ifndef SK_SIM_BULLETS_INTERNAL_H
#define SK_SIM_BULLETS_INTERNAL_H

#include "sim/sim.h"

static inline size_t sk_volley_weight(const SkVolley *volley) {
  return volley->count ? (size_t)volley->count * volley->brood + volley->order_count : 0;
}

/* A change to a volley's count or orders lies between these two, which keep the totals. The second gives back the
 * memory that it no longer needs. */
void sk_volley_open(SkSim *sim, const SkVolley *volley);
void sk_volley_close(SkSim *sim, SkVolley *volley);

SkVolleyExtent sk_volley_extent(const SkVolley *volley);

/* A new last volley, which is open and all zeros; null with no memory. */
SkVolley *sk_volley_add(SkSim *sim);
/* For one that has none. Each is false with no memory. */
bool sk_volley_make_room(SkSim *sim, SkVolley *volley, size_t capacity);
bool sk_volley_copy_orders(SkSim *sim, SkVolley *volley, const SkOrder *orders, size_t count);
void sk_volley_free_block(SkSim *sim, SkVolley *volley);
/* Forgets its next order. */
void sk_volley_pop_order(SkSim *sim, SkVolley *volley);
void sk_volleys_drop_empty(SkSim *sim);

static inline void sk_bullet_copy(const SkColumns *to, size_t at, const SkColumns *from, size_t i) {
  to->x[at] = from->x[i];
  to->y[at] = from->y[i];
  to->dx[at] = from->dx[i];
  to->dy[at] = from->dy[i];
  to->speed[at] = from->speed[i];
  to->pierced[at] = from->pierced[i];
  to->bounces[at] = from->bounces[i];
  to->pierces[at] = from->pierces[i];
}

/* The last takes its place. */
static inline void sk_bullet_remove(SkVolley *volley, const SkColumns *columns, size_t i) {
  sk_bullet_copy(columns, i, columns, --volley->count);
}

/* For an open volley. `delay` is how many ticks the bodies will move before its bullets do. */
void sk_volley_obey(SkSim *sim, SkVolley *volley, const SkOrder *order, int delay);
/* False if it has none that lives. */
bool sk_volley_target(const SkSim *sim, const SkVolley *volley, SkVec *at, SkVec *velocity);
/* Fills in all that a volley's bullets share. */
void sk_shot_prepare(SkShot *shot, SkSim *sim, const SkVolley *volley, SkName cover);
static inline SkName sk_cover_tag(const SkSim *sim) { return sk_name_find(sim->names, "wall"); }

/* One tick's change to their headings and speeds. */
void sk_volley_steer(const SkSim *sim, SkVolley *volley);

#endif
