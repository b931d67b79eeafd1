/* Playing a tape: its calls, a tick at a time. */
#include "world/record/tape.h"

/* A call or a hash, with the notes that come before it. */
typedef struct Group {
  SkPlaying source;
  SkEntry last; /* of no kind if there are only notes */
  SkReader notes;
  size_t size;
  bool unchecked; /* it need not end as it did */
} Group;

/* False at the end, or with no memory. */
static bool peek(skulk_world *world, Group *group) {
  SkTape *tape = world->tape;
  if (!sk_tape_is_ahead(tape) || world->memory.failed) return false;
  bool exact = tape->cursor < tape->entries.count;
  SkReader reader = exact
                        ? sk_reader(tape->entries.items + tape->cursor, tape->entries.count - tape->cursor)
                        : sk_reader(tape->future.items + tape->future_cursor, tape->future.count - tape->future_cursor);
  SkReader start = reader;
  *group = (Group){.source = exact ? SK_PLAYING_EXACTLY : SK_PLAYING_FUTURE, .notes = sk_reader(reader.at, 0)};
  sk_arena_reset(&tape->arena);
  while (reader.left) {
    if (!sk_entry_get(&reader, &tape->arena, &group->last)) return false;
    if (!sk_entry_is_note(&group->last)) break;
    group->notes.left = start.left - reader.left;
    group->last.kind = 0;
  }
  group->size = start.left - reader.left;
  return true;
}

static void note_mismatch(skulk_world *world) {
  SkTape *tape = world->tape;
  if (tape->mismatched || world->memory.failed) return;
  tape->mismatched = true;
  tape->mismatch_position = tape->position;
  tape->mismatch_tick = skulk_tick(world);
}

static void check_hash(skulk_world *world, const SkEntry *entry) {
  SkTape *tape = world->tape;
  if (tape->mismatched) return;
  if (entry->x == SK_HASH_OF_SLICE) {
    if (!sk_tape_slice_matches(world, entry->id)) note_mismatch(world);
  } else if (sk_tape_hash_matches(world, entry->id)) {
    tape->matched_tick = skulk_tick(world);
  } else {
    note_mismatch(world);
  }
}

static skulk_status make_call(skulk_world *world, const Group *group) {
  const SkEntry *call = &group->last;
  const SkStage *stage = world->stage;
  skulk_status status = sk_tape_perform(world, call);
  if (group->unchecked) return status;
  if (world->tape->playing == SK_PLAYING_EXACTLY) {
    if (status != call->status || (call->kind == SK_CALL_STEP && sk_tape_digest(world) != call->id))
      note_mismatch(world);
  } else if (call->kind == SK_CALL_RELOAD && call->restarted && stage == world->stage) {
    /* The scene had been edited, and the input that follows is for a world that started again. */
    char scene[SK_MAX_PATH];
    memcpy(scene, world->scene, sizeof scene);
    skulk_load_scene(world, scene);
  }
  return status;
}

static skulk_status play(skulk_world *world, Group *group) {
  SkTape *tape = world->tape;
  bool exact = group->source == SK_PLAYING_EXACTLY;
  *(exact ? &tape->cursor : &tape->future_cursor) += group->size;
  tape->playing = group->source;
  for (SkEntry note; group->notes.left && sk_entry_get(&group->notes, &tape->arena, &note);)
    sk_tape_load_note(world, &note);
  sk_tape_index_answers(world);
  if (tape->changes.count) sk_points_listen(world);
  skulk_status status = SKULK_OK;
  if (sk_entry_is_call(&group->last)) status = make_call(world, group);
  if (group->last.kind == SK_ENTRY_HASH && exact) check_hash(world, &group->last);
  if (tape->answers.count) sk_map_clear(&tape->next_answers);
  tape->answers.count = 0;
  if (tape->changes.count) {
    tape->changes.count = tape->changes_made = 0;
    sk_points_listen(world);
  }
  if (tape->playing == SK_PLAYING_EXACTLY) tape->call_start = tape->cursor;
  tape->playing = SK_NOT_PLAYING;
  return status;
}

void sk_tape_play_call(skulk_world *world) {
  Group group;
  if (peek(world, &group)) play(world, &group);
}

static skulk_status status_of_memory(skulk_world *world, skulk_status otherwise) {
  if (!world->memory.failed) return otherwise;
  sk_fail_memory(&world->error);
  return SKULK_OUT_OF_MEMORY;
}

bool sk_tape_play_opening(skulk_world *world, bool strictly) {
  for (Group group; peek(world, &group) && group.last.kind != SK_CALL_STEP;) {
    bool loaded_then = group.last.restarted && group.last.status == SKULK_OK;
    /* The scene's own actors never came to life. */
    if (loaded_then && group.last.kind == SK_CALL_LOAD_SAVE) sk_outbox_clear(&world->pending);
    if (play(world, &group) != SKULK_OK && strictly && loaded_then) return false;
  }
  return status_of_memory(world, SKULK_OK) == SKULK_OK;
}

void sk_tape_finish_tick(skulk_world *world) {
  const SkTape *tape = world->tape;
  for (Group group; peek(world, &group) && (group.last.kind == SK_ENTRY_HASH || tape->position >= tape->length);)
    play(world, &group);
}

skulk_status sk_tape_play_tick(skulk_world *world) {
  SkTape *tape = world->tape;
  skulk_status status = SKULK_OK;
  int64_t next = tape->position + 1;
  Group group;
  while (tape->position < next && peek(world, &group)) status = play(world, &group);
  if (tape->position < next) return status_of_memory(world, SKULK_OK);
  sk_tape_finish_tick(world);
  return status_of_memory(world, status);
}

static void wake(skulk_world *world) {
  if (!world->tape->resting) return;
  world->tape->resting = false;
  sk_reload(world, false);
}

skulk_status sk_next_tick(skulk_world *world) {
  if (!world->tape) return sk_run_tick(world);
  wake(world);
  return sk_tape_is_ahead(world->tape) ? sk_tape_play_tick(world) : sk_run_tick(world);
}

bool sk_tape_is_resting(const skulk_world *world) { return world->tape && world->tape->resting; }
bool sk_tape_is_seeking(const skulk_world *world) { return world->tape && world->tape->seeking; }
bool sk_tape_is_replaying(const skulk_world *world) { return sk_tape_is_ahead(world->tape); }

void sk_tape_pass_over(skulk_world *world, size_t end) {
  SkTape *tape = world->tape;
  for (Group group; tape->cursor < end && peek(world, &group);) {
    if (tape->cursor + group.size == end) {
      world->host.last_action = group.last.id;
      world->options.seed = (uint64_t)group.last.value->as.integer;
      return;
    }
    tape->position += group.last.kind == SK_CALL_STEP;
    if (!sk_entry_is_setup(&group.last)) group.last.kind = 0;
    group.unchecked = true;
    play(world, &group);
  }
}

skulk_status skulk_go_live(skulk_world *world) {
  skulk_status status = sk_may_change(world);
  if (status || !sk_tape_is_ahead(world->tape)) return status;
  SkTape *tape = world->tape;
  sk_tape_fork(world);
  for (Group group; peek(world, &group);) {
    if (sk_entry_is_setup(&group.last) && group.last.kind != SK_CALL_SET_INPUT) {
      play(world, &group);
    } else {
      tape->future_cursor += group.size;
    }
  }
  tape->length = tape->position;
  wake(world);
  return status_of_memory(world, SKULK_OK);
}
