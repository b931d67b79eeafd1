/* The volleys' memory, and their totals. */
#include "sim/bullets/internal.h"

enum { SMALL_VOLLEY = 8, FEW_VOLLEYS = 64 };

bool sk_volley_make_room(SkSim *sim, SkVolley *volley, size_t capacity) {
  volley->block = capacity ? sk_mem_resize(sim->memory, NULL, 0, capacity * SK_BULLET_BYTES) : NULL;
  volley->capacity = volley->block ? (uint32_t)capacity : 0;
  return volley->block != NULL;
}

void sk_volley_free_block(SkSim *sim, SkVolley *volley) {
  sk_mem_free(sim->memory, volley->block, (size_t)volley->capacity * SK_BULLET_BYTES);
  volley->block = NULL;
  volley->count = volley->capacity = 0;
}

double sk_orders_brood(const SkOrder *orders, size_t count) {
  double now = 1, most = 1;
  while (count-- && most <= SK_MAX_BULLETS) {
    if (sk_order_gives(&orders[count], SK_TRAIT_COUNT)) now *= orders[count].traits[SK_TRAIT_COUNT];
    most = sk_max(most, now);
  }
  return most;
}

static void measure_brood(SkVolley *volley) {
  volley->brood = (uint32_t)sk_min(sk_orders_brood(volley->orders, volley->order_count), UINT32_MAX);
}

bool sk_volley_copy_orders(SkSim *sim, SkVolley *volley, const SkOrder *orders, size_t count) {
  volley->orders = count ? sk_mem_alloc(sim->memory, count * sizeof *orders) : NULL;
  volley->order_count = volley->orders ? (uint32_t)count : 0;
  if (volley->orders) memcpy(volley->orders, orders, count * sizeof *orders);
  measure_brood(volley);
  return volley->order_count == count;
}

static void free_orders(SkSim *sim, SkVolley *volley) {
  sk_mem_free(sim->memory, volley->orders, volley->order_count * sizeof *volley->orders);
  volley->orders = NULL;
  volley->order_count = 0;
}

void sk_volley_pop_order(SkSim *sim, SkVolley *volley) {
  SkVolley old = *volley;
  sk_volley_copy_orders(sim, volley, old.orders, old.order_count - 1);
  free_orders(sim, &old);
}

SkVolley *sk_volley_add(SkSim *sim) {
  SkBullets *bullets = &sim->bullets;
  if (!bullets->shot) bullets->shot = sk_name_passing(sim->names, "shot");
  if (!SK_PUSH(sim->memory, bullets->volleys, (SkVolley){0})) return NULL;
  return &bullets->volleys.items[bullets->volleys.count - 1];
}

void sk_volley_open(SkSim *sim, const SkVolley *volley) {
  sim->bullets.count -= volley->count;
  sim->bullets.weight -= sk_volley_weight(volley);
}

static void shrink(SkSim *sim, SkVolley *volley) {
  SkVolley smaller = *volley;
  if (!sk_volley_make_room(sim, &smaller, volley->count)) return;
  SkColumns from = sk_volley_columns(volley), to = sk_volley_columns(&smaller);
  for (size_t i = 0; i < volley->count; i++) sk_bullet_copy(&to, i, &from, i);
  sk_volley_free_block(sim, volley);
  *volley = smaller;
}

void sk_volley_close(SkSim *sim, SkVolley *volley) {
  volley->is_measured = false;
  if (!volley->count) {
    sk_volley_free_block(sim, volley);
    free_orders(sim, volley);
  } else if (volley->capacity > SMALL_VOLLEY && volley->count <= volley->capacity / 2) {
    shrink(sim, volley);
  }
  sim->bullets.count += volley->count;
  sim->bullets.weight += sk_volley_weight(volley);
}

static double least_of(SkDuo duo) { return sk_min(sk_duo_x(duo), sk_duo_y(duo)); }
static double most_of(SkDuo duo) { return sk_max(sk_duo_x(duo), sk_duo_y(duo)); }

/* Two bullets at a time. Both begin as the last, which an odd count leaves over. */
SkVolleyExtent sk_volley_extent(const SkVolley *volley) {
  SK_ASSERT(volley->count);
  SkColumns columns = sk_volley_columns(volley);
  size_t last = volley->count - 1;
  SkDuo left = sk_duo(columns.x[last], columns.x[last]), right = left;
  SkDuo top = sk_duo(columns.y[last], columns.y[last]), bottom = top;
  SkDuo fastest = sk_duo_abs(sk_duo(columns.speed[last], columns.speed[last]));
  for (size_t i = 0; i < last; i += 2) {
    SkDuo x = sk_duo(columns.x[i], columns.x[i + 1]), y = sk_duo(columns.y[i], columns.y[i + 1]);
    left = sk_duo_min(left, x);
    right = sk_duo_max(right, x);
    top = sk_duo_min(top, y);
    bottom = sk_duo_max(bottom, y);
    fastest = sk_duo_max(fastest, sk_duo_abs(sk_duo(columns.speed[i], columns.speed[i + 1])));
  }
  return (SkVolleyExtent){{{least_of(left), least_of(top)}, {most_of(right), most_of(bottom)}}, most_of(fastest)};
}

static void free_scratch(SkSim *sim) {
  SK_RELEASE(sim->memory, sim->bullets.groups);
  sk_map_free(sim->memory, &sim->bullets.groups_by_key);
  sk_shot_index_free(&sim->bullets.index, sim->memory);
}

void sk_volleys_drop_empty(SkSim *sim) {
  SkBullets *bullets = &sim->bullets;
  size_t kept = 0;
  for (size_t i = 0; i < bullets->volleys.count; i++) {
    if (bullets->volleys.items[i].count && kept++ != i) bullets->volleys.items[kept - 1] = bullets->volleys.items[i];
  }
  bullets->volleys.count = kept;
  if (kept) return;
  free_scratch(sim);
  if (bullets->volleys.capacity > FEW_VOLLEYS) SK_RELEASE(sim->memory, bullets->volleys);
}

void sk_bullets_free(SkSim *sim) {
  SkBullets *bullets = &sim->bullets;
  SK_EACH (SkVolley, volley, bullets->volleys) {
    sk_volley_free_block(sim, volley);
    free_orders(sim, volley);
  }
  SK_RELEASE(sim->memory, bullets->volleys);
  free_scratch(sim);
  bullets->count = bullets->weight = 0;
}

void sk_bullets_mark(SkSim *sim) {
  sk_name_mark(sim->names, sim->bullets.shot);
  sk_tags_mark(sim->bullets.bounds.tags);
  SK_EACH (const SkVolley, volley, sim->bullets.volleys) {
    if (!volley->count) continue;
    sk_tags_mark(volley->tags);
    sk_name_mark(sim->names, volley->allegiance.hits);
    for (size_t i = 0; i < volley->order_count; i++) sk_name_mark(sim->names, volley->orders[i].allegiance.hits);
  }
}

#ifdef SKULK_CHECKS
void sk_bullets_validate(const SkSim *sim) {
  const SkBullets *bullets = &sim->bullets;
  size_t count = 0, weight = 0;
  uint64_t id = 1;
  SK_EACH (const SkVolley, volley, bullets->volleys) {
    SK_ASSERT(volley->id >= id && volley->id <= bullets->last_id && volley->count <= volley->capacity);
    id = volley->id;
    count += volley->count;
    weight += sk_volley_weight(volley);
    SK_ASSERT(volley->count || (!volley->block && !volley->orders));
    if (!volley->count) continue;
    SK_ASSERT(!volley->fresh && volley->tags && volley->allegiance.type);
    SK_ASSERT(volley->brood == sk_orders_brood(volley->orders, volley->order_count));
    SkVolleyExtent extent = sk_volley_extent(volley), kept = volley->extent;
    SK_ASSERT(!volley->is_measured || (sk_same(extent.box.min, kept.box.min) && sk_same(extent.box.max, kept.box.max) &&
                                       extent.fastest == kept.fastest));
    SkColumns columns = sk_volley_columns(volley);
    for (size_t i = 0; i < volley->count; i++) {
      SK_ASSERT(sk_within(columns.x[i], SK_SAVED_COORDINATE) && sk_within(columns.y[i], SK_SAVED_COORDINATE));
      SK_ASSERT(sk_within(columns.speed[i], SK_MAX_SPEED));
      SK_ASSERT(sk_within(sk_length(sk_vec(columns.dx[i], columns.dy[i])) - 1, 1e-6));
    }
  }
  SK_ASSERT(count == bullets->count && weight == bullets->weight && weight <= sim->options->max_bullets);
  SK_ASSERT(bullets->bounds.is_set == (bullets->bounds.tags != NULL));
}
#endif
