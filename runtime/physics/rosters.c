/* Sets of tags, and the lists of who has each tag and each kind of sensor. */
#include "base/hash.h"
#include "physics/internal.h"

static size_t sort_and_dedupe(const SkNames *table, SkName *names, size_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < count && kept <= SK_MAX_TAGS; i++) {
    SkName name = names[i];
    size_t at = 0;
    while (at < kept && strcmp(sk_name_text(table, names[at]), sk_name_text(table, name)) < 0) at++;
    if (at < kept && names[at] == name) continue;
    memmove(names + at + 1, names + at, (kept++ - at) * sizeof *names);
    names[at] = name;
  }
  return kept;
}

const SkTags *sk_tags(SkPhysics *physics, SkName *names, size_t count) {
  if (physics->memory->failed) return NULL;
  count = sort_and_dedupe(physics->names, names, count);
  if (count > SK_MAX_TAGS) return NULL;
  size_t size = count * sizeof *names;
  uint64_t key = sk_hash_bytes(0, names, size) | 1;
  for (const SkTags *known; (known = sk_map_pointer(&physics->tag_sets, key)); key += 2) {
    if (known->count == count && (!count || memcmp(known->names, names, size) == 0)) return known;
  }
  if (physics->tag_sets.count >= SK_MAX_TAG_SETS) return NULL;
  SkTags *tags = sk_arena_alloc(&physics->tag_arena, sizeof *tags + size);
  SkKeyed *entry = tags ? sk_map_put(physics->memory, &physics->tag_sets, key) : NULL;
  if (!entry) return NULL;
  tags->count = (uint32_t)count;
  if (count) memcpy(tags->names, names, size);
  return entry->pointer = tags;
}

void sk_roster_tidy(const SkPhysics *physics, SkRoster *roster) {
  if (roster->stale * 2 <= roster->members.count) return;
  size_t kept = 0;
  SK_EACH (SkMember, member, roster->members) {
    if (sk_member_lives(physics, *member)) roster->members.items[kept++] = *member;
  }
  roster->members.count = kept;
  roster->stale = 0;
}

static SkRoster *roster_for(SkPhysics *physics, SkName tag, int reach_class) {
  uint64_t key = sk_join((uint32_t)reach_class, tag);
  SkRoster *roster = sk_map_pointer(&physics->rosters_by_key, key);
  if (roster) return roster;
  roster = sk_arena_alloc(&physics->tag_arena, sizeof *roster);
  if (!roster || !SK_PUSH(physics->memory, physics->rosters, roster)) return NULL;
  *roster = (SkRoster){.tag = tag, .reach_class = reach_class};
  SkKeyed *entry = sk_map_put(physics->memory, &physics->rosters_by_key, key);
  if (entry) entry->pointer = roster;
  return roster;
}

SkRoster *sk_roster_of_sensors(SkPhysics *physics, SkName tag, double reach) {
  SkRoster *roster = roster_for(physics, tag, sk_reach_class(reach));
  if (roster) roster->reach = sk_max(roster->reach, reach);
  return roster;
}

static void enrol(SkPhysics *physics, SkRoster *roster, uint32_t body) {
  SK_ASSERT(!roster->members.count || roster->members.items[roster->members.count - 1].id < sk_body(physics, body)->id);
  sk_roster_tidy(physics, roster);
  SK_PUSH(physics->memory, roster->members, (SkMember){sk_body(physics, body)->id, body});
}

static void count_as_stale(SkPhysics *physics, SkRoster *roster, uint32_t body) {
  (void)physics, (void)body;
  roster->stale++;
}

static void for_each_roster_of(SkPhysics *physics, uint32_t body, void (*act)(SkPhysics *, SkRoster *, uint32_t)) {
  const SkTags *tags = sk_body_extra(physics, body)->tags;
  for (uint32_t i = 0; i < tags->count; i++) {
    SkRoster *roster = roster_for(physics, tags->names[i], 0);
    if (roster) act(physics, roster, body);
  }
  const SkRig *rig = sk_body(physics, body)->rig;
  for (const SkSensor *sensor = rig->sensors; sensor < rig->sensors + rig->sensor_count; sensor++) {
    SkRoster *roster = sk_roster_of_sensors(physics, sensor->tag, sensor->reach);
    if (!roster) continue;
    const SkSensor *first = rig->sensors;
    while (first->tag != sensor->tag || first->reach_class != sensor->reach_class) first++;
    if (first == sensor) act(physics, roster, body);
  }
}

void sk_rosters_join(SkPhysics *physics, uint32_t body) {
  enrol(physics, &physics->everyone, body);
  for_each_roster_of(physics, body, enrol);
}

void sk_rosters_leave(SkPhysics *physics, uint32_t body) {
  physics->everyone.stale++;
  for_each_roster_of(physics, body, count_as_stale);
}

void sk_rosters_change(SkPhysics *physics, uint32_t body) {
  physics->rosters_outdated = true;
  /* The members can wait, but the order of the rosters must not depend on when a host next asks for one. */
  const SkRig *rig = sk_body(physics, body)->rig;
  for (uint32_t i = 0; i < rig->sensor_count; i++)
    sk_roster_of_sensors(physics, rig->sensors[i].tag, rig->sensors[i].reach);
}

void sk_rosters_forget(SkPhysics *physics) {
  SK_EACH (SkRoster *, roster, physics->rosters) SK_RELEASE(physics->memory, (*roster)->members);
  physics->rosters.count = physics->everyone.members.count = physics->everyone.stale = 0;
  sk_map_clear(&physics->rosters_by_key);
}

void sk_rosters_update(SkPhysics *physics) {
  if (!physics->rosters_outdated) return;
  physics->rosters_outdated = false;
  SK_EACH (SkRoster *, roster, physics->rosters) (*roster)->members.count = (*roster)->stale = 0;
  SK_EACH (SkMember, member, physics->everyone.members) {
    if (sk_member_lives(physics, *member)) for_each_roster_of(physics, member->body, enrol);
  }
}

const SkRoster *sk_tagged(SkPhysics *physics, SkName tag) {
  if (tag) sk_rosters_update(physics);
  SkRoster *roster = tag ? sk_map_pointer(&physics->rosters_by_key, tag) : &physics->everyone;
  if (roster) sk_roster_tidy(physics, roster);
  return roster;
}

void sk_rosters_free(SkPhysics *physics) {
  sk_rosters_forget(physics);
  SK_RELEASE(physics->memory, physics->rosters);
  SK_RELEASE(physics->memory, physics->everyone.members);
  sk_map_free(physics->memory, &physics->rosters_by_key);
  sk_map_free(physics->memory, &physics->tag_sets);
  sk_arena_free(&physics->tag_arena);
}
