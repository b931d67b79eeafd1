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

static bool is_still(const SkBody *body) {
  return body->velocity.x == 0 && body->velocity.y == 0 && body->measured.x == 0 && body->measured.y == 0;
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

static Verdict judge_pair(SkPhysics *physics, SkKeyed pair, bool fresh) {
  const SkBody *a = sk_body(physics, sk_high(pair.number)), *b = sk_body(physics, sk_low(pair.number));
  if (sk_join(a->id, b->id) != pair.key || !sk_bounds_overlap(a->fat, b->fat)) return APART;
  uint32_t both = a->flags & b->flags, either = a->flags | b->flags;
  if (both & SK_BODY_CROWDED && !fresh) return APART;
  if (either & (SK_BODY_REFILTER | SK_BODY_FIRM) && !review_pair(physics, sk_high(pair.number), sk_low(pair.number)))
    return APART;
  SkVec offset = sk_sub(a->position, b->position);
  double reach_x = (double)a->half_x + b->half_x + SK_TOUCH_MARGIN;
  if (both & SK_BODY_ROUND) {
    double squared = sk_dot(offset, offset), settled = reach_x - SETTLED_OVERLAP;
    if (squared > reach_x * reach_x || (is_still(a) && is_still(b) && squared > settled * settled)) return NEAR;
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

void sk_pairs_update(SkPhysics *physics) {
  SkKeyedList *kept = &physics->next_pairs, *touching = &physics->touching;
  find_pairs(physics, touching);
  const SkKeyedList old = physics->pairs, found = physics->found_pairs;
  kept->count = touching->count = 0;
  if (!SK_RESERVE(physics->memory, *kept, old.count + found.count)) return;
  SkKeyed *next = kept->items;
  uint64_t last_key = 0;
  for (size_t i = 0, j = 0; i < old.count || j < found.count;) {
    bool fresh = i == old.count || (j < found.count && found.items[j].key <= old.items[i].key);
    SkKeyed pair = fresh ? found.items[j++] : old.items[i++];
    if (pair.key == last_key) continue;
    last_key = pair.key;
    if (i + LOOK_AHEAD < old.count) {
      SkKeyed coming = old.items[i + LOOK_AHEAD];
      SK_PREFETCH(sk_body(physics, sk_high(coming.number)));
      if (!(coming.key & SK_WALL_BIT)) SK_PREFETCH(sk_body(physics, sk_low(coming.number)));
    }
    Verdict verdict = pair.key & SK_WALL_BIT ? judge_wall_pair(physics, pair) : judge_pair(physics, pair, fresh);
    if (verdict != APART) *next++ = pair;
    if (verdict == TOUCHING) SK_PUSH(physics->memory, *touching, pair);
    if (verdict == PARTS_MAY_TOUCH) touch_by_parts(physics, pair);
  }
  kept->count = next ? (size_t)(next - kept->items) : 0;
  physics->pairs = *kept;
  *kept = old;
}
