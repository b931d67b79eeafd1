/* What each sensor holds, and what its owner is told: this step's sightings, compared with the last step's overlaps. */
#include "physics/sightings.h"

enum { LOOK_AHEAD = 8 };

static const SkSensor *sensor_holding(const SkPhysics *physics, const SkOverlap *overlap) {
  const SkRig *rig = sk_body(physics, overlap->owner)->rig;
  for (uint32_t i = 0; i < rig->sensor_count; i++) {
    if (rig->sensors[i].exit == overlap->exit) return &rig->sensors[i];
  }
  return NULL;
}

static void notify(SkPhysics *physics, SkNotices *notices, const SkOverlap *overlap, SkName name) {
  SK_PUSH(physics->memory, *notices,
          (SkNotice){overlap->owner, sk_high(overlap->key), sk_low(overlap->key), name, overlap->last_known});
}

/* An overlap of the last step, and this step's sighting of it if there is one. */
static void carry_on(SkPhysics *physics, SkOverlap overlap, const SkKeyed *sighting) {
  const SkBody *owner = sk_body(physics, overlap.owner), *target = sk_body(physics, overlap.target);
  if (owner->id != sk_high(overlap.key)) return;
  bool kept = target->id == sk_low(overlap.key);
  if (sighting && sk_sighting_presence(sighting) != SK_CROSSED) {
    overlap.unseen = 0;
    overlap.last_known = target->position;
  } else if (kept && !(owner->flags & SK_BODY_PINNED)) {
    const SkSensor *sensor = sensor_holding(physics, &overlap);
    kept = sensor && ++overlap.unseen <= sensor->grace && sk_sensor_is_on(physics, overlap.owner, sensor);
  }
  if (kept) {
    SK_PUSH(physics->memory, physics->next_overlaps, overlap);
  } else {
    notify(physics, &physics->exits, &overlap, overlap.exit);
  }
}

static void begin(SkPhysics *physics, const SkKeyed *sighting) {
  if (sk_sighting_presence(sighting) == SK_LINGERING) return;
  const SkSensor *sensor = sk_sighting_sensor(physics, sighting);
  SkOverlap overlap = {sighting->key,
                       sk_sighting_owner(sighting),
                       sk_sighting_target(sighting),
                       sensor->exit,
                       0,
                       sk_body(physics, sk_sighting_target(sighting))->position};
  notify(physics, &physics->entries, &overlap, sensor->enter);
  if (sk_sighting_presence(sighting) == SK_INSIDE || sensor->grace) {
    SK_PUSH(physics->memory, physics->next_overlaps, overlap);
  } else {
    notify(physics, &physics->entries, &overlap, sensor->exit);
  }
}

/* Passes the overlaps that simply go on, from the `i`th and its sighting, the `j`th. Gives how many there are. */
static size_t carry_on_plainly(SkPhysics *physics, size_t i, size_t j) {
  size_t most = physics->overlaps.count - i, done = 0;
  if (most > physics->sightings.count - j) most = physics->sightings.count - j;
  if (most < 2 || !SK_RESERVE(physics->memory, physics->next_overlaps, physics->next_overlaps.count + most)) return 0;
  const SkOverlap *old = physics->overlaps.items + i;
  const SkKeyed *seen = physics->sightings.items + j;
  SkOverlap *next = physics->next_overlaps.items + physics->next_overlaps.count;
  for (; done + 1 < most; done++, old++, seen++) {
    if (done + LOOK_AHEAD < most) sk_body_prefetch(sk_body(physics, sk_sighting_owner(seen + LOOK_AHEAD)));
    if (old->key != seen->key || old[1].key == old->key || seen[1].key == seen->key ||
        sk_sighting_presence(seen) == SK_CROSSED || sk_sighting_sensor(physics, seen)->exit != old->exit)
      break;
    *next++ = (SkOverlap){old->key, old->owner, old->target, old->exit, 0, sk_body(physics, old->target)->position};
  }
  physics->next_overlaps.count += done;
  return done;
}

static void compare_with_last_step(SkPhysics *physics) {
  const SkOverlaps old = physics->overlaps;
  const SkKeyedList seen = physics->sightings;
  physics->next_overlaps.count = 0;
  for (size_t i = 0, j = 0; i < old.count || j < seen.count;) {
    size_t plain = carry_on_plainly(physics, i, j);
    i += plain;
    j += plain;
    uint64_t key = j == seen.count || (i < old.count && old.items[i].key < seen.items[j].key) ? old.items[i].key
                                                                                              : seen.items[j].key;
    size_t first = j;
    while (j < seen.count && seen.items[j].key == key) j++;
    uint32_t known = 0;
    for (; i < old.count && old.items[i].key == key; i++) {
      size_t same = first;
      while (same < j && sk_sighting_sensor(physics, &seen.items[same])->exit != old.items[i].exit) same++;
      if (same < j) known |= 1U << (same - first);
      carry_on(physics, old.items[i], same < j ? &seen.items[same] : NULL);
    }
    for (size_t k = first; k < j; k++) {
      if (!(known >> (k - first) & 1)) begin(physics, &seen.items[k]);
    }
  }
  physics->overlaps = physics->next_overlaps;
  physics->next_overlaps = old;
}

static void report_stays(SkPhysics *physics, const SkOverlap *first, const SkOverlap *end) {
  const SkBody *owner = sk_body(physics, first->owner);
  if (owner->flags & SK_BODY_PINNED) return;
  if (end == first + 1) {
    const SkSensor *sensor = sensor_holding(physics, first);
    if (sensor) notify(physics, &physics->stays, first, sensor->stay);
    return;
  }
  for (const SkSensor *sensor = owner->rig->sensors; sensor < owner->rig->sensors + owner->rig->sensor_count;
       sensor++) {
    const SkOverlap *nearest = NULL;
    double least = INFINITY;
    for (const SkOverlap *overlap = first; overlap < end; overlap++) {
      SkVec away = sk_sub(overlap->last_known, owner->position);
      if (overlap->exit != sensor->exit || sk_dot(away, away) >= least) continue;
      least = sk_dot(away, away);
      nearest = overlap;
    }
    if (nearest) notify(physics, &physics->stays, nearest, sensor->stay);
  }
}

static void note_sides(SkPhysics *physics) {
  for (size_t word = 0; word < physics->mirroring.count; word++) {
    for (uint64_t due = physics->mirroring.items[word]; due;)
      sk_body_note_side(sk_body(physics, sk_bits_pop(&due, word)));
  }
}

void sk_physics_sense(SkPhysics *physics) {
  sk_parts_follow(physics);
  note_sides(physics);
  physics->exits.count = physics->entries.count = physics->stays.count = physics->overloaded.count = 0;
  sk_sightings_gather(physics);
  compare_with_last_step(physics);
  const SkOverlaps *all = &physics->overlaps;
  for (size_t first = 0, end = 0; first < all->count; first = end) {
    while (end < all->count && all->items[end].owner == all->items[first].owner) end++;
    if (end + LOOK_AHEAD < all->count) sk_body_prefetch(sk_body(physics, all->items[end + LOOK_AHEAD].owner));
    report_stays(physics, all->items + first, all->items + end);
  }
  SK_EACH (SkKeyed, entry, physics->deferred)
    sk_body(physics, (uint32_t)entry->number)->flags &= ~(uint32_t)SK_BODY_WAYPOINTS;
  physics->waypoints.count = 0;
}

void sk_find_sensed(SkPhysics *physics, uint32_t body, const SkSensor *sensor) {
  const SkKeyedList *all = &physics->sightings;
  uint32_t id = sk_body(physics, body)->id;
  size_t at = 0;
  for (size_t end = all->count; at < end;) {
    size_t middle = at + (end - at) / 2;
    if (sk_high(all->items[middle].key) < id) {
      at = middle + 1;
    } else {
      end = middle;
    }
  }
  physics->found.count = 0;
  for (; at < all->count && sk_high(all->items[at].key) == id; at++) {
    const SkKeyed *sighting = &all->items[at];
    if (sk_sighting_sensor(physics, sighting) == sensor && sk_sighting_presence(sighting) != SK_LINGERING)
      SK_PUSH(physics->memory, physics->found, (SkKeyed){sk_low(sighting->key), {sk_sighting_target(sighting)}});
  }
}

const SkOverlap *sk_body_overlaps(const SkPhysics *physics, uint32_t body, size_t *count) {
  const SkOverlaps *all = &physics->overlaps;
  uint32_t id = sk_body(physics, body)->id;
  size_t first = 0;
  for (size_t end = all->count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (sk_high(all->items[middle].key) < id) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  *count = 0;
  while (first + *count < all->count && sk_high(all->items[first + *count].key) == id) ++*count;
  return *count ? all->items + first : NULL;
}
