/* Copies of a seekable world at some of its positions: many near where it is, and ever fewer farther off. */
#include "world/record/tape.h"

/* Going back is commoner than leaping ahead, so a keyframe that is ahead counts as this much farther away. */
enum { MAX_KEYFRAMES = 64, AHEAD_FACTOR = 4 };
enum { LARGE_STAGE = 4 << 20 };

static void drop_shelves(skulk_world *world, SkKeyframe *keyframe) {
  SK_EACH (SkMoment *, moment, keyframe->shelves) sk_moment_drop(world, moment);
  keyframe->shelves.count = 0;
}

static void free_keyframe(skulk_world *world, SkKeyframe *keyframe) {
  drop_shelves(world, keyframe);
  SK_RELEASE(&world->memory, keyframe->shelves);
  sk_moment_drop(world, &keyframe->moment);
  sk_region_image_free(&keyframe->setup);
}

void sk_keyframes_drop_after(skulk_world *world, size_t cursor) {
  SkKeyframes *all = &world->tape->keyframes;
  while (all->count && all->items[all->count - 1].cursor > cursor) free_keyframe(world, &all->items[--all->count]);
}

/* How many are at or before `position`. */
static size_t count_up_to(const SkKeyframes *all, int64_t position) {
  size_t count = all->count;
  while (count && all->items[count - 1].position > position) count--;
  return count;
}

const SkKeyframe *sk_keyframe_before(const SkTape *tape, int64_t position) {
  size_t count = count_up_to(&tape->keyframes, position);
  return count ? &tape->keyframes.items[count - 1] : NULL;
}

/* ---- Thinning ---- */

/* It errs on the high side: what is shared by keyframes that are not neighbours is counted again. */
static uint64_t bytes_held(const skulk_world *world) {
  uint64_t bytes = sk_region_idle_bytes(world->setup);
  const SkKeyframe *last = NULL;
  SK_EACH (const SkKeyframe, keyframe, world->tape->keyframes) {
    const SkRegion *region = keyframe->moment->image.contents.region;
    if (!last || last->moment->image.contents.region != region) bytes += sk_region_idle_bytes(region);
    bytes += sizeof *keyframe + sk_moment_bytes(keyframe->moment) + sk_region_image_bytes(&keyframe->setup);
    for (size_t i = 0; i < keyframe->shelves.count; i++) {
      const SkMoment *moment = keyframe->shelves.items[i];
      if (!last || i >= last->shelves.count || last->shelves.items[i] != moment) bytes += sk_moment_bytes(moment);
    }
    last = keyframe;
  }
  return bytes;
}

/* The one whose loss leaves the smallest gap for its distance. The one that `focus` is reached from goes last of all,
 * and the one before that is the newest, which is the way back to the present. */
static size_t least_missed(const SkKeyframes *all, int64_t focus) {
  size_t base = count_up_to(all, focus), newest = all->count - 1;
  size_t least = newest + 1 == base && newest ? newest - 1 : newest;
  double least_loss = INFINITY;
  for (size_t i = 0; i < newest; i++) {
    int64_t from = i ? all->items[i - 1].position : 0, to = all->items[i + 1].position;
    int64_t distance = i < base ? focus - to : (all->items[i].position - focus) * AHEAD_FACTOR;
    double loss = (double)(to - from) / (double)(SK_KEYFRAME_TICKS + (distance > 0 ? distance : 0));
    if (i + 1 == base || loss >= least_loss) continue;
    least = i;
    least_loss = loss;
  }
  return least;
}

static SkKeyframe take_out(SkKeyframes *all, size_t at) {
  SkKeyframe keyframe = all->items[at];
  memmove(all->items + at, all->items + at + 1, (--all->count - at) * sizeof keyframe);
  return keyframe;
}

void sk_keyframes_thin(skulk_world *world, int64_t focus) {
  SkTape *tape = world->tape;
  sk_moment_drop(world, &tape->next_moment);
  while (tape->keyframes.count && (!tape->seekable || bytes_held(world) > tape->max_bytes)) {
    SkKeyframe spare = take_out(&tape->keyframes, least_missed(&tape->keyframes, focus));
    free_keyframe(world, &spare);
  }
}

/* ---- Taking and putting back ---- */

static bool fill(skulk_world *world, SkKeyframe *keyframe) {
  const SkTape *tape = world->tape;
  keyframe->position = tape->position;
  keyframe->cursor = tape->cursor;
  drop_shelves(world, keyframe);
  if (!SK_RESERVE(&world->memory, keyframe->shelves, world->shelves.count)) return false;
  SK_EACH (SkShelf, shelf, world->shelves)
    keyframe->shelves.items[keyframe->shelves.count++] = sk_moment_hold(shelf->moment);
  keyframe->sources = world->sources;
  keyframe->actions = world->host.actions;
  keyframe->functions = world->functions;
  keyframe->results = tape->results;
  memcpy(keyframe->scene, world->scene, sizeof keyframe->scene);
  keyframe->unapplied = world->unapplied;
  keyframe->scene_refused = world->scene_refused;
  if (world->scene_refused) keyframe->scene_error = world->scene_error;
  /* A seek publishes no events. */
  size_t settled = world->settled_events;
  world->settled_events = world->pending.events.count;
  bool taken = sk_moment_take(world, &keyframe->moment);
  world->settled_events = settled;
  return taken && sk_region_copy(world->setup, &keyframe->setup);
}

static uint64_t bytes_of_next(const skulk_world *world) {
  uint64_t bytes = sk_region_memory(world->stage->region)->bytes + sk_region_memory(world->setup)->bytes;
  SK_EACH (const SkShelf, shelf, world->shelves) bytes += sk_moment_bytes(shelf->moment);
  return bytes;
}

static bool is_full(const skulk_world *world, uint64_t bytes) {
  const SkKeyframes *all = &world->tape->keyframes;
  return all->count == MAX_KEYFRAMES || (all->count && bytes_held(world) + bytes > world->tape->max_bytes);
}

/* The system hands over new memory a page at a time as it is first written, which for a large world would take several
 * frames. So the next keyframe's is written a little in each tick before it is needed. */
static void warm_next(skulk_world *world) {
  SkTape *tape = world->tape;
  size_t size = sk_region_memory(world->stage->region)->bytes;
  uint64_t bytes = size < LARGE_STAGE ? UINT64_MAX : bytes_of_next(world);
  if (bytes > tape->max_bytes || is_full(world, bytes)) {
    sk_moment_drop(world, &tape->next_moment);
    return;
  }
  if (!tape->next_moment) tape->next_moment = sk_moment_hold(sk_mem_alloc(&world->memory, sizeof(SkMoment)));
  if (tape->next_moment)
    sk_region_warm_image(world->stage->region, &tape->next_moment->image.contents, size / (SK_KEYFRAME_TICKS * 3 / 4));
}

void sk_keyframe_take(skulk_world *world, int64_t focus) {
  SkTape *tape = world->tape;
  SkKeyframes *all = &tape->keyframes;
  const SkKeyframe *before = sk_keyframe_before(tape, tape->position);
  tape->keyframe_owed = false;
  uint64_t bytes = bytes_of_next(world);
  if ((before && before->position == tape->position) || bytes > tape->max_bytes || world->memory.failed ||
      !SK_RESERVE(&world->memory, *all, all->count + 1)) {
    return;
  }
  /* Memory that has been written before is several times quicker to fill than new. */
  SkKeyframe keyframe = {.moment = tape->next_moment};
  tape->next_moment = NULL;
  if (is_full(world, bytes)) {
    sk_moment_drop(world, &keyframe.moment);
    keyframe = take_out(all, least_missed(all, focus));
  }
  if (!fill(world, &keyframe)) {
    free_keyframe(world, &keyframe);
    return;
  }
  size_t at = count_up_to(all, tape->position);
  SK_ASSERT(at == 0 || all->items[at - 1].cursor < keyframe.cursor);
  SK_ASSERT(at == all->count || all->items[at].cursor > keyframe.cursor);
  memmove(all->items + at + 1, all->items + at, (all->count++ - at) * sizeof keyframe);
  all->items[at] = keyframe;
  sk_keyframes_thin(world, focus);
}

void sk_keyframes_end_tick(skulk_world *world) {
  const SkTape *tape = world->tape;
  if (!tape->seekable || tape->refilling) return;
  const SkKeyframe *before = sk_keyframe_before(tape, tape->position);
  if (tape->keyframe_owed || tape->position - (before ? before->position : 0) >= SK_KEYFRAME_TICKS) {
    sk_keyframe_take(world, tape->position);
  } else if (!tape->seeking) {
    warm_next(world);
  }
}

void sk_keyframe_put_back(skulk_world *world, const SkKeyframe *keyframe) {
  SkTape *tape = world->tape;
  sk_moment_restore(world, keyframe->moment);
  SK_ASSERT(keyframe->shelves.count <= world->shelves.count);
  for (size_t i = 0; i < keyframe->shelves.count; i++) {
    SK_ASSERT(!world->shelves.items[i].moment);
    world->shelves.items[i].moment = sk_moment_hold(keyframe->shelves.items[i]);
  }
  sk_region_put_back(&keyframe->setup);
  world->sources = keyframe->sources;
  world->host.actions = keyframe->actions;
  world->functions = keyframe->functions;
  tape->results = keyframe->results;
  memcpy(world->scene, keyframe->scene, sizeof world->scene);
  world->unapplied = keyframe->unapplied;
  world->scene_refused = keyframe->scene_refused;
  if (keyframe->scene_refused) world->scene_error = keyframe->scene_error;
  tape->position = keyframe->position;
  tape->cursor = keyframe->cursor;
}
