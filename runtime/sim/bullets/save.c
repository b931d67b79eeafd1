/* The bullets and the bounds in a save. */
#include "physics/save/save.h"
#include "sim/bullets/internal.h"

#define MOST_TICKS 1e20

static double code_trait(SkCodec *codec, SkTrait trait, double value) {
  const SkTraitRange *range = &sk_trait_ranges[trait];
  value = sk_code_between(codec, value, range->low, range->high, "a volley's pattern");
  sk_code_require(codec, !range->whole || value == floor(value), "a volley's pattern");
  return value;
}

static void code_allegiance(SkCodec *codec, SkAllegiance *own, bool has_type, uint32_t last_id) {
  own->hits = sk_code_name(codec, own->hits, SK_NAME_OPTIONAL | SK_NAME_PASSING, "what a volley hits");
  if (has_type) own->type = sk_code_name(codec, own->type, 0, "a volley's type");
  own->source = sk_code_u32(codec, own->source, last_id, "a volley's source");
  own->target = sk_code_u32(codec, own->target, SK_NONE, "a volley's target");
  if (own->target == SK_NONE) own->point = sk_code_vec(codec, own->point, SK_SAVED_COORDINATE, "a volley's target");
}

static void code_orders(SkCodec *codec, SkSim *sim, SkVolley *volley, uint32_t last_id) {
  size_t count = sk_code_count(codec, volley->order_count, SK_MAX_ORDERS, "a volley's changes");
  if (codec->reading && count) {
    volley->orders = sk_mem_alloc(sim->memory, count * sizeof *volley->orders);
    if (!volley->orders) sk_code_out_of_memory(codec);
    volley->order_count = (uint32_t)count;
  }
  for (size_t i = 0; i < count; i++) {
    SkOrder *order = &volley->orders[i];
    order->gives = sk_code_u32(codec, order->gives, SK_GIVES_ALL, "a volley's changes");
    code_allegiance(codec, &order->allegiance, order->gives & SK_GIVES_TYPE, last_id);
    for (SkTrait trait = 0; trait < SK_TRAITS; trait++) {
      if (sk_order_gives(order, trait)) order->traits[trait] = code_trait(codec, trait, order->traits[trait]);
    }
  }
  double brood = sk_orders_brood(volley->orders, count);
  sk_code_require(codec, brood <= SK_MAX_BULLETS, "a volley's splits");
  volley->brood = (uint32_t)brood;
}

static void code_bullet(SkCodec *codec, const SkColumns *columns, size_t i) {
  columns->x[i] = sk_code_number(codec, columns->x[i], 2 * SK_MAX_COORDINATE, "a bullet's position");
  columns->y[i] = sk_code_number(codec, columns->y[i], 2 * SK_MAX_COORDINATE, "a bullet's position");
  SkVec heading = sk_code_vec(codec, sk_vec(columns->dx[i], columns->dy[i]), 2, "a bullet's heading");
  sk_code_require(codec, sk_within(sk_dot(heading, heading) - 1, 1e-7), "a bullet's heading");
  columns->dx[i] = heading.x;
  columns->dy[i] = heading.y;
  columns->speed[i] = sk_code_number(codec, columns->speed[i], SK_MAX_SPEED, "a bullet's speed");
  columns->pierced[i] = sk_code_u32(codec, columns->pierced[i], SK_NONE, "what a bullet has pierced");
  columns->bounces[i] = (uint16_t)sk_code_u32(codec, columns->bounces[i], SK_ENDLESS, "a bullet's bounces");
  columns->pierces[i] = (uint16_t)sk_code_u32(codec, columns->pierces[i], SK_ENDLESS, "a bullet's pierces");
}

static void code_volley(SkCodec *codec, SkSim *sim, SkVolley *volley, uint32_t last_id) {
  volley->id = sk_code_uint(codec, volley->id, sim->bullets.last_id, "a volley's id");
  sk_code_require(codec, volley->id >= (volley > sim->bullets.volleys.items ? volley[-1].id : 1), "a volley's id");
  volley->age = sk_code_between(codec, volley->age, 0, MOST_TICKS, "a volley's age");
  volley->life = sk_code_between(codec, volley->life, 0, MOST_TICKS, "a volley's life");
  volley->tags = sk_tags_code_shared(codec, &sim->physics, volley->tags);
  sk_code_require(codec, volley->tags, "a volley's tags");
  code_allegiance(codec, &volley->allegiance, true, last_id);
  for (SkTrait trait = 0; trait < SK_VOLLEY_TRAITS; trait++)
    volley->traits[trait] = code_trait(codec, trait, volley->traits[trait]);
  code_orders(codec, sim, volley, last_id);
  size_t count = sk_code_count(codec, volley->count, SK_MAX_BULLETS / volley->brood, "the count of bullets");
  sk_code_require(codec, count, "the count of bullets");
  if (codec->reading) {
    if (!sk_volley_make_room(sim, volley, count)) sk_code_out_of_memory(codec);
    memset(volley->block, 0, count * SK_BULLET_BYTES);
    volley->count = (uint32_t)count;
    sk_volley_close(sim, volley);
    sk_code_require(codec, sim->bullets.weight <= SK_MAX_BULLETS, "the count of bullets");
  }
  SkColumns columns = sk_volley_columns(volley);
  for (size_t i = 0; i < count; i++) code_bullet(codec, &columns, i);
}

static void code_bounds(SkCodec *codec, SkSim *sim) {
  SkArenaBounds *bounds = &sim->bullets.bounds;
  if (!sk_codec_hashes(codec) && !(bounds->from_play = sk_code_flag(codec, bounds->from_play))) return;
  bounds->tags = sk_tags_code_shared(codec, &sim->physics, bounds->tags);
  bounds->is_set = bounds->tags != NULL;
  if (!bounds->is_set) return;
  bounds->box.min = sk_code_vec(codec, bounds->box.min, SK_SAVED_COORDINATE, "the bounds");
  bounds->box.max = sk_code_vec(codec, bounds->box.max, SK_SAVED_COORDINATE, "the bounds");
}

void sk_bullets_code(SkCodec *codec, SkSim *sim, uint32_t last_id) {
  SkBullets *bullets = &sim->bullets;
  code_bounds(codec, sim);
  bullets->last_id = sk_code_uint(codec, bullets->last_id, SK_SAVED_TICKS, "the last volley");
  SK_EACH (SkVolley, volley, bullets->volleys) {
    if (volley->count && sk_code_flag(codec, true)) code_volley(codec, sim, volley, last_id);
  }
  while (sk_code_flag(codec, false)) {
    SkVolley *volley = sk_volley_add(sim);
    if (!volley) sk_code_out_of_memory(codec);
    code_volley(codec, sim, volley, last_id);
  }
}

uint64_t sk_bullets_hash(const SkSim *sim, uint64_t hash) {
  SK_EACH (const SkVolley, volley, sim->bullets.volleys) {
    if (!volley->count) continue;
    SkColumns columns = sk_volley_columns(volley);
    hash = sk_hash_u64(hash, volley->id);
    for (size_t i = 0; i < volley->count; i++) hash = sk_hash_double(sk_hash_double(hash, columns.x[i]), columns.y[i]);
  }
  return hash;
}
