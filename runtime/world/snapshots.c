/* <skulk/snapshot.h>. A snapshot is a numbered shelf of the world's, and a recording names it by that number. A new one
 * takes the lowest that is free, so a replay holds no more of them than the host did, and is never told of a free. */
#include <skulk/snapshot.h>

#include "world/world.h"

enum { MAX_SNAPSHOTS = 4096 };

struct skulk_snapshot {
  skulk_world *world; /* null once it is destroyed */
  SkMemory heir;      /* what it is freed to then */
  size_t shelf;
  const char *voided_by; /* or null, and then the shelf's moment is its own */
};

static bool require_own(skulk_world *world, const skulk_snapshot *snapshot) {
  return sk_require_argument(world, snapshot->world == world,
                             "the snapshot is of another world; a snapshot is only for the world that took it");
}

static bool take(skulk_world *world, uint64_t number) {
  if (number >= MAX_SNAPSHOTS)
    return sk_fail(&world->error, SKULK_LIMIT, "a world may have %d snapshots at most; reuse or free some",
                   MAX_SNAPSHOTS);
  while (world->shelves.count <= number) {
    if (!SK_PUSH(&world->memory, world->shelves, (SkShelf){0})) return false;
  }
  return sk_moment_take(world, &world->shelves.items[number].moment);
}

static bool restore(skulk_world *world, uint64_t number) {
  const SkMoment *moment = number < world->shelves.count ? world->shelves.items[number].moment : NULL;
  if (!sk_require_argument(world, moment, "the recording restores a snapshot that is void")) return false;
  SK_ASSERT(moment->image.stage == world->stage);
  sk_moment_restore(world, moment);
  return true;
}

static size_t free_shelf(const skulk_world *world) {
  size_t number = 0;
  while (number < world->shelves.count && world->shelves.items[number].owner) number++;
  return number;
}

static bool hand_over(skulk_world *world, size_t number, skulk_snapshot **snapshot) {
  if (!*snapshot) *snapshot = sk_mem_alloc(&world->memory, sizeof **snapshot);
  if (!*snapshot) return false;
  **snapshot = (skulk_snapshot){.world = world, .shelf = number};
  world->shelves.items[number].owner = *snapshot;
  return true;
}

skulk_status skulk_take_snapshot(skulk_world *world, skulk_snapshot **snapshot) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  if (!sk_require_argument(world, snapshot, "`snapshot` is null") || (*snapshot && !require_own(world, *snapshot)))
    return sk_leave(world, false);
  size_t number = *snapshot ? (*snapshot)->shelf : free_shelf(world);
  return sk_leave(world, sk_record_call(world, &(SkEntry){SK_CALL_TAKE_SNAPSHOT, .id = number}) &&
                             take(world, number) && hand_over(world, number, snapshot));
}

static bool require_restorable(skulk_world *world, const skulk_snapshot *snapshot) {
  return sk_require_argument(world, snapshot, "the snapshot is null") && require_own(world, snapshot) &&
         (!snapshot->voided_by ||
          sk_fail(&world->error, SKULK_BAD_ARGUMENT, "the snapshot is void, because of %s since it was taken",
                  snapshot->voided_by));
}

skulk_status skulk_restore(skulk_world *world, const skulk_snapshot *snapshot) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (status) return status;
  return sk_leave(world, require_restorable(world, snapshot) &&
                             sk_record_call(world, &(SkEntry){SK_CALL_RESTORE, .id = snapshot->shelf}) &&
                             restore(world, snapshot->shelf));
}

void skulk_free_snapshot(skulk_snapshot *snapshot) {
  if (!snapshot) return;
  skulk_world *world = snapshot->world;
  SkMemory heir = snapshot->heir;
  if (world) {
    SkShelf *shelf = &world->shelves.items[snapshot->shelf];
    SK_ASSERT(shelf->owner == snapshot);
    shelf->owner = NULL;
    if (!snapshot->voided_by) sk_moment_drop(world, &shelf->moment); /* or it may be a replay's */
  }
  sk_mem_free(world ? &world->memory : &heir, snapshot, sizeof *snapshot);
}

skulk_status sk_snapshots_replay(skulk_world *world, const SkEntry *call) {
  skulk_status status = sk_enter_call(world, &(SkEntry){call->kind, .id = call->id});
  return status ? status : sk_leave(world, (call->kind == SK_CALL_RESTORE ? restore : take)(world, call->id));
}

void sk_snapshots_void(skulk_world *world, const char *cause) {
  SK_EACH (SkShelf, shelf, world->shelves) {
    if (shelf->owner && !shelf->owner->voided_by) shelf->owner->voided_by = cause;
    sk_moment_drop(world, &shelf->moment);
  }
}

void sk_snapshots_free(skulk_world *world) {
  SK_EACH (SkShelf, shelf, world->shelves) {
    sk_moment_drop(world, &shelf->moment);
    if (!shelf->owner) continue;
    *shelf->owner = (skulk_snapshot){
        .heir = {.allocate = world->memory.allocate, .user = world->memory.user, .bytes = sizeof *shelf->owner}};
  }
  SK_RELEASE(&world->memory, world->shelves);
}
