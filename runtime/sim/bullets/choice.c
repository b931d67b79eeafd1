/* Counting, clearing and changing some of the bullets. */
#include "sim/bullets/internal.h"

enum { VOLLEY_COST = 8 }; /* as much as looking at so many bullets */

typedef struct VolleyRange {
  size_t first, end;
} VolleyRange;

static size_t first_from(const SkBullets *bullets, uint64_t id) {
  size_t first = 0;
  for (size_t end = bullets->volleys.count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (bullets->volleys.items[middle].id < id) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

/* Passing over an empty one is not charged, so none is passed over twice. */
static VolleyRange range_of(SkSim *sim, const SkBulletFilter *filter) {
  const SkBullets *bullets = &sim->bullets;
  if (!filter->volley) {
    sk_volleys_drop_empty(sim);
    return (VolleyRange){0, bullets->volleys.count};
  }
  VolleyRange range = {first_from(bullets, filter->volley), first_from(bullets, filter->volley + 1)};
  if (range.end - range.first <= 1) return range;
  for (size_t i = range.first; i < range.end; i++) {
    if (bullets->volleys.items[i].count) continue;
    sk_volleys_drop_empty(sim);
    return (VolleyRange){first_from(bullets, filter->volley), first_from(bullets, filter->volley + 1)};
  }
  return range;
}

static bool admits(const SkSim *sim, const SkBulletFilter *filter, const SkVolley *volley, size_t *looked_at) {
  const SkAllegiance *own = &volley->allegiance;
  if (!volley->count) return false;
  *looked_at += VOLLEY_COST;
  if ((filter->source && own->source != filter->source) || (filter->hits && own->hits != filter->hits) ||
      (filter->tag && !sk_tags_have(volley->tags, filter->tag)))
    return false;
  if (filter->victim &&
      (own->source == filter->victim->id || !sk_tags_have(sk_actor_tags(sim, filter->victim), own->hits)))
    return false;
  *looked_at += volley->count;
  return true;
}

static bool is_in_area(const SkBulletFilter *filter, const SkVolley *volley, const SkColumns *columns, size_t i) {
  SkBox box = filter->box;
  SkVec at = {columns->x[i], columns->y[i]};
  SkVec way = {at.x - sk_clamp(at.x, box.min.x, box.max.x), at.y - sk_clamp(at.y, box.min.y, box.max.y)};
  double reach = filter->radius + volley->traits[SK_TRAIT_RADIUS];
  return !filter->has_area || sk_dot(way, way) <= reach * reach;
}

static size_t visit_volley(const SkBulletFilter *filter, const SkVolley *volley,
                           void (*visit)(void *user, const SkVolley *volley, size_t bullet), void *user) {
  if (!filter->has_area && !visit) return volley->count;
  SkColumns columns = sk_volley_columns(volley);
  size_t chosen = 0;
  for (size_t i = 0; i < volley->count; i++) {
    if (!is_in_area(filter, volley, &columns, i)) continue;
    chosen++;
    if (visit) visit(user, volley, i);
  }
  return chosen;
}

size_t sk_bullets_visit(SkSim *sim, const SkBulletFilter *filter, size_t *looked_at,
                        void (*visit)(void *user, const SkVolley *volley, size_t bullet), void *user) {
  size_t chosen = 0;
  for (VolleyRange range = range_of(sim, filter); range.first < range.end; range.first++) {
    const SkVolley *volley = &sim->bullets.volleys.items[range.first];
    if (admits(sim, filter, volley, looked_at)) chosen += visit_volley(filter, volley, visit, user);
  }
  return chosen;
}

/* From an open volley, and into `taker` if that is not null. */
static void take_those_in_area(const SkBulletFilter *filter, SkVolley *volley, SkVolley *taker) {
  SkColumns columns = sk_volley_columns(volley), taken = taker ? sk_volley_columns(taker) : columns;
  for (size_t i = volley->count; i--;) {
    if (!is_in_area(filter, volley, &columns, i)) continue;
    if (taker) sk_bullet_copy(&taken, taker->count++, &columns, i);
    sk_bullet_remove(volley, &columns, i);
  }
}

size_t sk_bullets_clear(SkSim *sim, const SkBulletFilter *filter, size_t *looked_at) {
  size_t before = sim->bullets.count;
  for (VolleyRange range = range_of(sim, filter); range.first < range.end; range.first++) {
    SkVolley *volley = &sim->bullets.volleys.items[range.first];
    if (!admits(sim, filter, volley, looked_at)) continue;
    sk_volley_open(sim, volley);
    take_those_in_area(filter, volley, NULL);
    sk_volley_close(sim, volley);
  }
  return before - sim->bullets.count;
}

/* The `count` that are in the area, as an open volley. */
static SkVolley part_with(SkSim *sim, const SkBulletFilter *filter, SkVolley *volley, size_t count) {
  SkVolley piece = *volley;
  piece.count = 0;
  bool has_room = sk_volley_make_room(sim, &piece, count);
  if (!sk_volley_copy_orders(sim, &piece, volley->orders, volley->order_count) || !has_room) return piece;
  sk_volley_open(sim, volley);
  take_those_in_area(filter, volley, &piece);
  sk_volley_close(sim, volley);
  return piece;
}

/* A volley that lies partly in the area becomes two. Going backward, each is moved only once to make room for them. */
size_t sk_bullets_change(SkSim *sim, const SkBulletFilter *filter, const SkOrder *order, size_t *looked_at) {
  SkBullets *bullets = &sim->bullets;
  VolleyRange range = range_of(sim, filter);
  size_t pieces = 0, orders = 0, chosen = 0;
  for (size_t i = range.first; i < range.end; i++) {
    const SkVolley *volley = &bullets->volleys.items[i];
    size_t count = admits(sim, filter, volley, looked_at) ? visit_volley(filter, volley, NULL, NULL) : 0;
    if (count && count < volley->count) pieces++, orders += volley->order_count;
    chosen += count;
  }
  if (bullets->weight + orders > sim->options->max_bullets) return SIZE_MAX;
  if (!chosen || !SK_RESERVE(sim->memory, bullets->volleys, bullets->volleys.count + pieces)) return 0;
  SkVolley *volleys = bullets->volleys.items;
  if (pieces) {
    memmove(volleys + range.end + pieces, volleys + range.end, (bullets->volleys.count - range.end) * sizeof *volleys);
    *looked_at += bullets->count;
  }
  bullets->volleys.count += pieces;
  for (size_t i = range.end, ignored = 0; i-- > range.first;) {
    SkVolley volley = volleys[i], *changed = &volley;
    size_t count = admits(sim, filter, &volley, &ignored) ? visit_volley(filter, &volley, NULL, NULL) : 0;
    if (count && count < volley.count) {
      changed = &volleys[i + pieces--];
      *changed = part_with(sim, filter, &volley, count);
    } else if (count) {
      sk_volley_open(sim, changed);
    }
    if (count && changed->count) sk_volley_obey(sim, changed, order, changed->fresh);
    if (count) sk_volley_close(sim, changed);
    volleys[i + pieces] = volley;
  }
  return chosen;
}
