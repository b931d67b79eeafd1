/* The lists of who has each tag and each kind of sensor. */
#include "physics/internal.h"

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
  if (!SK_RESERVE(physics->memory, physics->rosters, physics->rosters.count + 1)) return NULL;
  roster = sk_mem_alloc(physics->memory, sizeof *roster);
  if (!roster) return NULL;
  physics->rosters.items[physics->rosters.count++] = roster;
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

/* Where a body is, or would go. */
static size_t place_in(const SkRoster *roster, uint32_t id) {
  size_t first = 0;
  for (size_t end = roster->members.count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (roster->members.items[middle].id < id) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

/* Its entry is made stale by naming another slot, so that none has to move. */
static void withdraw(SkPhysics *physics, SkRoster *roster, uint32_t body) {
  size_t at = place_in(roster, sk_body(physics, body)->id);
  if (physics->memory->failed) return;
  SK_ASSERT(at < roster->members.count && roster->members.items[at].body == body);
  if (physics->bodies.count == 1) {
    roster->members.count = roster->stale = 0;
  } else {
    roster->members.items[at].body = !body;
    roster->stale++;
  }
}

static void insert(SkPhysics *physics, SkRoster *roster, uint32_t body) {
  uint32_t id = sk_body(physics, body)->id;
  size_t at = place_in(roster, id), count = roster->members.count;
  if (at < count && roster->members.items[at].id == id) {
    roster->stale--;
  } else if (SK_RESERVE(physics->memory, roster->members, count + 1)) {
    memmove(roster->members.items + at + 1, roster->members.items + at, (count - at) * sizeof(SkMember));
    roster->members.count++;
  } else {
    return;
  }
  roster->members.items[at] = (SkMember){id, body};
}

void sk_rosters_withdraw(SkPhysics *physics, uint32_t body) {
  if (!physics->rosters_outdated) for_each_roster_of(physics, body, withdraw);
}

void sk_rosters_return(SkPhysics *physics, uint32_t body) {
  if (physics->rosters_outdated || physics->memory->failed) {
    sk_rosters_change(physics, body);
  } else {
    for_each_roster_of(physics, body, insert);
  }
}

static void free_roster(SkMemory *memory, SkRoster *roster) {
  SK_RELEASE(memory, roster->members);
  sk_mem_free(memory, roster, sizeof *roster);
}

void sk_rosters_drop_empty(SkPhysics *physics) {
  SK_ASSERT(!physics->rosters_outdated);
  size_t kept = 0;
  SK_EACH (SkRoster *, entry, physics->rosters) {
    SkRoster *roster = *entry;
    if (sk_roster_size(roster)) {
      physics->rosters.items[kept++] = roster;
    } else {
      sk_map_remove(&physics->rosters_by_key, sk_join((uint32_t)roster->reach_class, roster->tag));
      free_roster(physics->memory, roster);
    }
  }
  physics->rosters.count = kept;
}

void sk_rosters_forget(SkPhysics *physics) {
  SK_EACH (SkRoster *, roster, physics->rosters) free_roster(physics->memory, *roster);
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
}
