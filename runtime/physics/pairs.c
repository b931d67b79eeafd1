/* The broad phase. Pairs of neighbours are kept from step to step, and a body looks for new ones only when it leaves
 * its fat box. */
#include "base/hash.h"
#include "physics/internal.h"

/* A packed crowd has about 25 neighbours each. Past CROWD a body is in a heap, where all pairs would be quadratic: it
 * then gets a few contacts each step, which is enough for the heap to spread. */
enum { CROWD = 48, HEAP_CONTACTS = 3, LOOK_AHEAD = 16 };
#define SETTLED_OVERLAP (SK_SLOP + 0.01)

static void propose(SkPhysics *physics, uint32_t a, uint32_t b) {
  uint32_t id_a = sk_body(physics, a)->id, id_b = sk_body(physics, b)->id;
  if (!sk_bodies_collide(physics, a, b)) return;
  SkKeyed pair =
      id_a < id_b ? (SkKeyed){sk_join(id_a, id_b), {sk_join(a, b)}} : (SkKeyed){sk_join(id_b, id_a), {sk_join(b, a)}};
  SK_PUSH(physics->memory, physics->found_pairs, pair);
}

typedef struct Search {
  SkPhysics *physics;
  uint32_t body;
  float size;
  int rivals; /* neighbours that are not much smaller: a huge body among many small ones is not in a heap */
} Search;

static bool found_body(void *user, uint32_t other) {
  Search *search = user;
  if (other == search->body) return true;
  const SkBody *body = sk_body(search->physics, other);
  propose(search->physics, search->body, other);
  return (body->half_x + body->half_y) * 2 < search->size || ++search->rivals <= CROWD;
}

static double found_wall(void *user, const SkWall *wall) {
  const Search *search = user;
  SkPhysics *physics = search->physics;
  if (sk_wall_stops(physics, wall, search->body)) {
    SkKeyed pair = {sk_join(sk_body(physics, search->body)->id, SK_WALL_BIT | wall->serial),
                    {sk_join(search->body, (uint32_t)(wall - physics->walls.pieces.items))}};
    SK_PUSH(physics->memory, physics->found_pairs, pair);
  }
  return 1;
}

/* Of the pairs found from `first` on, keeps those with bodies outside the heap. */
static void keep_outsiders(SkPhysics *physics, size_t first, uint32_t index) {
  SkKeyedList *found = &physics->found_pairs;
  size_t kept = first;
  for (size_t i = first; i < found->count && kept < first + HEAP_CONTACTS; i++) {
    uint64_t slots = found->items[i].number;
    const SkBody *other = sk_body(physics, sk_high(slots) == index ? sk_low(slots) : sk_high(slots));
    if (!(other->flags & (SK_BODY_CROWDED | SK_BODY_UNPAIRED)) &&
        sk_box_overlaps(sk_body_box(other), sk_body_box(sk_body(physics, index)))) {
      found->items[kept++] = found->items[i];
    }
  }
  found->count = kept;
}

/* A square of about the body's size. The squares shift every step, so that no two neighbours stay apart for long. */
static uint64_t heap_square(const SkPhysics *physics, const SkBody *body) {
  int exponent;
  (void)frexpf(body->half_x + body->half_y, &exponent);
  double per_square = ldexp(1, 1 - exponent);
  uint64_t shift = sk_mix(physics->step);
  uint64_t hash = sk_hash_double((uint64_t)exponent, floor(body->position.x * per_square + sk_high(shift) * 0x1p-32));
  hash = sk_hash_double(hash, floor(body->position.y * per_square + sk_low(shift) * 0x1p-32));
  return sk_join(sk_high(hash) >> 8, (uint32_t)(sk_mix(shift + body->id) >> 56));
}

static void pair_within_heaps(SkPhysics *physics, SkKeyedList *heaped) {
  sk_sort_keyed(physics->memory, heaped);
  for (size_t i = 0; i < heaped->count; i++) {
    for (size_t j = i + 1; j < heaped->count && j <= i + HEAP_CONTACTS; j++) {
      if (sk_high(heaped->items[j].key) != sk_high(heaped->items[i].key)) break;
      propose(physics, (uint32_t)heaped->items[i].number, (uint32_t)heaped->items[j].number);
    }
  }
}

static void find_pairs(SkPhysics *physics, SkKeyedList *heaped) {
  physics->found_pairs.count = heaped->count = 0;
  SK_EACH (uint32_t, index, physics->unpaired) {
    SkBody *body = sk_body(physics, *index);
    if (!(body->flags & SK_BODY_UNPAIRED)) continue;
    body->flags &= ~(uint32_t)(SK_BODY_UNPAIRED | SK_BODY_CROWDED);
    Search search = {physics, *index, body->half_x + body->half_y, 0};
    body->flags &= ~(uint32_t)SK_BODY_WALL_BLIND;
    if (body->flags & SK_BODY_CLEAR) body->flags |= SK_BODY_WALL_BLIND;
    if ((body->flags & (SK_BODY_WALLED | SK_BODY_CLEAR | SK_BODY_ALOOF)) == SK_BODY_WALLED)
      sk_walls_visit(&physics->walls, sk_bounds_box(body->fat), sk_vec(0, 0), found_wall, &search);
    size_t first = physics->found_pairs.count;
    if (body->flags & SK_BODY_SOLID) sk_grid_visit(&physics->solids, body->fat, found_body, &search);
    if (search.rivals <= CROWD) continue;
    body->flags |= SK_BODY_CROWDED;
    keep_outsiders(physics, first, *index);
    SK_PUSH(physics->memory, *heaped, (SkKeyed){heap_square(physics, body), {*index}});
  }
  physics->unpaired.count = 0;
  pair_within_heaps(physics, heaped);
  SK_EACH (SkKeyed, entry, *heaped) sk_body_unpair(physics, (uint32_t)entry->number);
  sk_sort_keyed(physics->memory, &physics->found_pairs);
}

static double gap_between(SkBox a, SkBox b) {
  return sk_max(sk_max(b.min.x - a.max.x, a.min.x - b.max.x), sk_max(b.min.y - a.max.y, a.min.y - b.max.y));
}

typedef enum Verdict { APART, NEAR, TOUCHING, PARTS_MAY_TOUCH } Verdict;

static Verdict judge_wall_pair(SkPhysics *physics, SkKeyed pair) {
  SkBody *body = sk_body(physics, sk_high(pair.number));
  const SkWall *wall = &physics->walls.pieces.items[sk_low(pair.number)];
  if (body->flags & (SK_BODY_WALL_BLIND | SK_BODY_ALOOF)) return APART;
  if (body->id != sk_high(pair.key) || (SK_WALL_BIT | wall->serial) != sk_low(pair.key)) return APART;
  if (!sk_box_overlaps(sk_bounds_box(body->fat), wall->box)) return APART;
  if (body->flags & SK_BODY_REFILTER &&
      !(body->flags & SK_BODY_WALLED && sk_wall_stops(physics, wall, sk_high(pair.number))))
    return APART;
  double gap = gap_between(sk_body_box(body), wall->box);
  if (gap < body->wall_gap) body->wall_gap = (float)gap;
  /* One on a clear path may or may not have its pairs with walls, and must move the same either way. */
  if (gap > SK_TOUCH_MARGIN || (body->flags & (SK_BODY_PUSHABLE | SK_BODY_CLEAR)) != SK_BODY_PUSHABLE) return NEAR;
  return body->flags & SK_BODY_COMPOUND ? PARTS_MAY_TOUCH : TOUCHING;
}

static double motion_of(const SkBody *body) {
  return fabs(body->velocity.x) + fabs(body->velocity.y) + (fabs(body->measured.x) + fabs(body->measured.y));
}

/* For the few pairs with a body that has changed, or that cannot be pushed. False if they no longer collide. */
SK_NOINLINE static bool review_pair(SkPhysics *physics, uint32_t first, uint32_t second) {
  uint32_t a = sk_body(physics, first)->flags, b = sk_body(physics, second)->flags;
  if ((a | b) & SK_BODY_REFILTER && !(a & b & SK_BODY_SOLID && sk_bodies_collide(physics, first, second))) return false;
  if (!((a ^ b) & SK_BODY_FIRM)) return true;
  uint32_t body = a & SK_BODY_FIRM ? second : first, firm = a & SK_BODY_FIRM ? first : second;
  SK_PUSH(physics->memory, physics->guards, sk_join(body, firm));
  /* A body in a heap does not see all its neighbours, so the firm one looks for the rest of the heap. */
  if (sk_body(physics, body)->flags & SK_BODY_CROWDED) sk_body_unpair(physics, firm);
  return true;
}

/* For two that live, and whose fat boxes overlap. */
static Verdict judge_pair(SkPhysics *physics, SkKeyed pair, bool fresh) {
  const SkBody *a = sk_body(physics, sk_high(pair.number)), *b = sk_body(physics, sk_low(pair.number));
  uint32_t both = a->flags & b->flags, either = a->flags | b->flags;
  if (both & SK_BODY_CROWDED && !fresh) return APART;
  if (either & (SK_BODY_REFILTER | SK_BODY_FIRM) && !review_pair(physics, sk_high(pair.number), sk_low(pair.number)))
    return APART;
  SkVec offset = sk_sub(a->position, b->position);
  double reach_x = (double)a->half_x + b->half_x + SK_TOUCH_MARGIN;
  if (both & SK_BODY_ROUND) {
    double squared = sk_dot(offset, offset), settled = reach_x - SETTLED_OVERLAP;
    if (squared > reach_x * reach_x || (motion_of(a) + motion_of(b) == 0 && squared > settled * settled)) return NEAR;
  } else if (fabs(offset.x) > reach_x || fabs(offset.y) > (double)a->half_y + b->half_y + SK_TOUCH_MARGIN) {
    return NEAR;
  }
  if (!(either & SK_BODY_PUSHABLE)) return NEAR;
  if (either & SK_BODY_WALKING && (both & SK_BODY_WALKING || either & SK_BODY_FIRM)) return NEAR;
  return either & SK_BODY_COMPOUND ? PARTS_MAY_TOUCH : TOUCHING;
}

SK_NOINLINE static void touch_by_parts(SkPhysics *physics, SkKeyed pair) {
  const SkBody *body = sk_body(physics, sk_high(pair.number));
  const SkWall *wall = pair.key & SK_WALL_BIT ? &physics->walls.pieces.items[sk_low(pair.number)] : NULL;
  const SkBody *other = wall ? NULL : sk_body(physics, sk_low(pair.number));
  const SkForm a = sk_body_form(body), b = wall ? sk_form_of(&wall->shape) : sk_body_form(other);
  SkVec offset = sk_sub(body->position, wall ? wall->position : other->position), normal;
  SkShape turned[2];
  for (uint32_t i = 0; i < sk_form_size(&a); i++) {
    SkVec place = sk_add(offset, sk_form_place(&a, i));
    for (uint32_t j = 0; j < sk_form_size(&b); j++) {
      SkVec apart = sk_sub(place, sk_form_place(&b, j));
      double reach = sk_form_unturned(&a, i)->radius + sk_form_unturned(&b, j)->radius + SK_SLOP;
      if (sk_dot(apart, apart) > reach * reach ||
          sk_shape_gap(sk_form_shape(&a, i, &turned[0]), apart, sk_form_shape(&b, j, &turned[1]), &normal) > SK_SLOP)
        continue;
      SK_PUSH(physics->memory, physics->touching, (SkKeyed){pair.key, {pair.number | sk_join(i << 24, j << 24)}});
    }
  }
}

/* False if they are no longer neighbours. */
SK_NOINLINE static bool look_closely(SkPhysics *physics, SkKeyed pair, bool fresh) {
  Verdict verdict = pair.key & SK_WALL_BIT ? judge_wall_pair(physics, pair) : judge_pair(physics, pair, fresh);
  if (verdict == TOUCHING) SK_PUSH(physics->memory, physics->touching, pair);
  if (verdict == PARTS_MAY_TOUCH) touch_by_parts(physics, pair);
  return verdict != APART;
}

/* The same. Most pairs are of two discs that are well apart, and need no more than this. */
static inline bool look(SkPhysics *physics, const SkBody *bodies, SkKeyed pair, bool fresh) {
  enum { UNUSUAL = SK_BODY_CROWDED | SK_BODY_REFILTER | SK_BODY_FIRM };
  if (pair.key & SK_WALL_BIT) return look_closely(physics, pair, fresh);
  const SkBody *a = &bodies[sk_high(pair.number)], *b = &bodies[sk_low(pair.number)];
  if (sk_join(a->id, b->id) != pair.key || !sk_bounds_overlap(&a->fat, &b->fat)) return false;
  SkDuo offset = sk_duo_sub(sk_duo_load(&a->position), sk_duo_load(&b->position));
  double reach = sk_duo_x(sk_duo_add(sk_duo_widen(&a->half_x), sk_duo_widen(&b->half_x))) + SK_TOUCH_MARGIN;
  return (sk_duo_dot(offset, offset) > reach * reach && a->flags & b->flags & SK_BODY_ROUND &&
          !((a->flags | b->flags) & UNUSUAL)) ||
         look_closely(physics, pair, fresh);
}

void sk_pairs_update(SkPhysics *physics) {
  SkKeyedList *kept = &physics->next_pairs;
  find_pairs(physics, &physics->touching);
  kept->count = physics->touching.count = 0;
  if (!SK_RESERVE(physics->memory, physics->pairs, physics->pairs.count + LOOK_AHEAD + 1) ||
      !SK_RESERVE(physics->memory, *kept, physics->pairs.count + physics->found_pairs.count + 1))
    return;
  const SkKeyedList old = physics->pairs, found = physics->found_pairs;
  for (size_t i = 0; i <= LOOK_AHEAD; i++) old.items[old.count + i] = (SkKeyed){UINT64_MAX, {0}};
  const SkBody *bodies = physics->bodies.items;
  const uint32_t last_body = (uint32_t)physics->bodies.count - 1;
  const SkKeyed *pair = old.items;
  SkKeyed *next = kept->items;
  for (size_t j = 0; j <= found.count; j++) {
    uint64_t until = j < found.count ? found.items[j].key : UINT64_MAX;
    for (; pair->key < until; pair++) {
      uint32_t second = sk_low(pair[LOOK_AHEAD].number); /* or a wall's piece, which does no harm */
      SK_PREFETCH(&bodies[sk_high(pair[LOOK_AHEAD].number)]);
      SK_PREFETCH(&bodies[second < last_body ? second : last_body]);
      if (look(physics, bodies, *pair, false)) *next++ = *pair;
    }
    if (j == found.count || (j && found.items[j - 1].key == until)) continue;
    pair += pair->key == until;
    if (look(physics, bodies, found.items[j], true)) *next++ = found.items[j];
  }
  kept->count = (size_t)(next - kept->items);
  physics->pairs = *kept;
  *kept = old;
}
