/* Moving about in a tape: to a keyframe or to the start, and from there by playing. */
#include "os/os.h"
#include "world/record/tape.h"

/* A gap between keyframes may be this many times its distance, and one step back spends this long on narrowing one. A
 * gap then needs about GAP_RATIO ticks a step, and each is GAP_RATIO + 1 times the last, so this keeps up for weeks. */
enum { GAP_RATIO = 6, REFILL_TICKS = 48 };
enum { TICKS_WORTH_A_LEAP = 8 };

static bool has_time(double deadline) { return isinf(deadline) || sk_os_seconds() < deadline; }

/* ---- Leaping ---- */

static SkFunction *own_function(const SkTape *tape, SkName name) {
  SK_EACH (SkFunction, known, tape->functions) {
    if (known->name == name) return known;
  }
  return NULL;
}

static void set_functions_aside(skulk_world *world) {
  SK_EACH (SkFunction, function, world->functions) {
    SkFunction *known = own_function(world->tape, function->name);
    if (known) *known = *function;
    if (!known) SK_PUSH(&world->memory, world->tape->functions, *function);
  }
}

/* To the start, for null. */
static void leap(skulk_world *world, const SkKeyframe *keyframe) {
  SkTape *tape = world->tape;
  if (sk_enter(world, SK_CHANGES)) return;
  set_functions_aside(world);
  sk_snapshots_void(world, "a seek to an earlier position");
  if (keyframe) {
    sk_keyframe_put_back(world, keyframe);
  } else {
    world->options.seed = tape->seed;
    sk_world_reset(world);
    tape->cursor = 0;
    tape->position = 0;
  }
  /* The host may since have registered another function under the same name. */
  SK_EACH (SkFunction, function, world->functions) {
    const SkFunction *own = own_function(tape, function->name);
    if (own) *function = *own;
  }
  sk_tape_recall_files(world);
  tape->call_start = tape->cursor;
  tape->flushed_position = tape->position;
  tape->keyframe_owed = false;
  sk_leave(world, true);
}

void sk_tape_leap(skulk_world *world, int64_t position) { leap(world, sk_keyframe_before(world->tape, position)); }

/* ---- Playing on ---- */

static void play_up_to(skulk_world *world, int64_t position, double deadline) {
  const SkTape *tape = world->tape;
  while (tape->position < position && sk_tape_is_ahead(tape) && !world->memory.failed) {
    sk_tape_play_tick(world);
    sk_outbox_clear(&world->pending);
    if (!has_time(deadline)) break;
  }
}

/* Where the entry ends that last loaded a scene between the cursor and the tick at `position`; or 0. It looks no
 * farther than a snapshot's restoring, which changes inputs in a way that only playing shows. */
static size_t last_fresh_start(SkTape *tape, int64_t position) {
  SkReader reader = sk_reader(tape->entries.items + tape->cursor, tape->entries.count - tape->cursor);
  size_t end = 0;
  for (SkEntry entry; position > tape->position && reader.left && sk_entry_get(&reader, &tape->arena, &entry);) {
    if (entry.kind == SK_CALL_RESTORE) break;
    bool fresh = entry.kind == SK_CALL_LOAD_SCENE && entry.restarted && entry.value;
    if (fresh && entry.value->type == SKULK_INTEGER) end = tape->entries.count - reader.left;
    position -= entry.kind == SK_CALL_STEP;
    sk_arena_reset(&tape->arena);
  }
  return end;
}

/* Begins the way to `position` from `keyframe`, or from the start. Earlier levels need not be played again. */
static void set_out(skulk_world *world, const SkKeyframe *keyframe, int64_t position) {
  leap(world, keyframe);
  sk_tape_pass_over(world, last_fresh_start(world->tape, position));
  if (world->tape->position == 0) sk_tape_play_opening(world, false);
  if (keyframe) sk_tape_finish_tick(world);
}

/* Stepping back would sooner or later come to a wide gap, and have to play it all at once. So each step plays a little
 * of the nearest gap that is too wide for its distance, and leaves a keyframe where it stops. */
static void refill(skulk_world *world, int64_t target, double deadline) {
  SkTape *tape = world->tape;
  const SkKeyframe *after = sk_keyframe_before(tape, target);
  if (!after || target - after->position > SK_KEYFRAME_TICKS) return;
  while (after) {
    const SkKeyframe *before = sk_keyframe_before(tape, after->position - 1);
    int64_t from = before ? before->position : 0;
    if (after->position - from > SK_KEYFRAME_TICKS + GAP_RATIO * (target - after->position)) {
      tape->refilling = true;
      set_out(world, before, from + REFILL_TICKS);
      play_up_to(world, from + REFILL_TICKS, deadline);
      if (!sk_enter(world, SK_CHANGES)) {
        sk_keyframe_take(world, target);
        sk_leave(world, true);
      }
      tape->refilling = false;
      return;
    }
    after = before;
  }
}

static bool require_position(skulk_world *world, int64_t position, double seconds) {
  const SkTape *tape = world->tape;
  return sk_require_argument(world, tape && tape->seekable,
                             "the world has no seekable recording; see skulk_record()") &&
         sk_require_argument(world, seconds >= 0, "the time allowed must be 0 or more seconds") &&
         ((position >= 0 && position <= tape->length) ||
          sk_fail(&world->error, SKULK_BAD_ARGUMENT, "the position must be from 0 to %lld, where the recording ends",
                  (long long)tape->length));
}

skulk_status skulk_seek(skulk_world *world, int64_t position, double seconds) {
  skulk_status status = sk_enter(world, SK_CHANGES);
  if (!status) status = sk_leave(world, require_position(world, position, seconds));
  if (status || position == world->tape->position) return status;

  SkTape *tape = world->tape;
  double began = sk_os_seconds(), allowed = seconds > 0 ? seconds : INFINITY;
  bool backward = position < tape->position;
  tape->seeking = true;
  if (backward) refill(world, position, began + allowed / 2);
  const SkKeyframe *keyframe = sk_keyframe_before(tape, position);
  if (backward) {
    set_out(world, keyframe, position);
  } else if (keyframe && keyframe->position - tape->position >= TICKS_WORTH_A_LEAP) {
    set_out(world, keyframe, keyframe->position);
  }
  play_up_to(world, position, began + allowed);
  sk_outbox_clear(&world->pending);
  sk_outbox_clear(&world->published);
  tape->seeking = false;
  tape->resting = sk_tape_is_ahead(tape);
  return sk_may_change(world);
}
