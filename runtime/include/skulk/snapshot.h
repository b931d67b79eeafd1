/* Taking a world back to an earlier tick, exactly and at the cost of a copy, as rollback netcode does.
 * docs/snapshots.md has the guide. The conventions are those of skulk.h.
 *
 *   skulk_snapshot *snapshot = NULL;
 *   skulk_take_snapshot(world, &snapshot);
 *   ... step on a guess ...
 *   skulk_restore(world, snapshot);
 *   ... step again on the truth ...
 *   skulk_free_snapshot(snapshot);
 *
 * A snapshot is in memory, and for the world that took it. For anything else, use a save.
 *
 * Taking and restoring are recorded, like any other input. Both give SKULK_BUSY from a callback, and neither works
 * while the world is replaying. */
#ifndef SKULK_SNAPSHOT_H
#define SKULK_SNAPSHOT_H

#include <skulk/skulk.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct skulk_snapshot skulk_snapshot;

/* Makes a snapshot if `*snapshot` is null. Otherwise it reuses that one, void or not, which is much quicker. Whatever
 * the status, a `*snapshot` that is not null is yours to free.
 *   SKULK_BAD_ARGUMENT  `*snapshot` is another world's
 *   SKULK_LIMIT         the world has 4,096 snapshots already */
SKULK_API skulk_status skulk_take_snapshot(skulk_world *world, skulk_snapshot **snapshot);

/* Makes the world as it was, with its inputs and the events that it had yet to publish. Handles and action ids mean
 * what they meant then. Paths, sources, functions, actions, skulk_events() and skulk_fraction() stay as they are, and
 * there is no event. Snapshots may be restored in any order, and any number of times.
 *   SKULK_BAD_ARGUMENT  it is another world's, or it is void; the world is as it was
 * A snapshot is voided by a reload (even one that is refused), skulk_set_source(), a new scene, a loaded save, and
 * skulk_seek() to an earlier position. */
SKULK_API skulk_status skulk_restore(skulk_world *world, const skulk_snapshot *snapshot);

/* Null is allowed, and so is a call from a callback. While the world lives, this counts as a call on it. After
 * skulk_destroy() only a few bytes are left, which go back to the world's `allocate` if it had one. */
SKULK_API void skulk_free_snapshot(skulk_snapshot *snapshot);

#ifdef __cplusplus
}
#endif
#endif
