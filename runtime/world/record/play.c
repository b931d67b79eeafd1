/* Playing a tape: forward a tick at a time, and backward by starting again. */
#include "os/os.h"
#include "world/record/tape.h"

/* A call or a hash, with the notes that come before it. */
typedef struct Group {
  SkPlaying source;
  SkEntry last; /* of no kind if there are only notes */
  SkReader notes;
  size_t size;
  bool unchecked; /* it need not end as it did */
} Group;

static bool is_note(const SkEntry *entry) { return entry->kind >= SK_ENTRY_FILE && entry->kind < SK_ENTRY_NOTES_END; }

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
    if (!is_note(&group->last)) break;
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

static void check_hash(skulk_world *world, uint64_t hash) {
  SkTape *tape = world->tape;
  if (tape->mismatched) return;
  if (sk_tape_hash(world) == hash) {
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
  if (group->source == SK_PLAYING_EXACTLY) {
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
  skulk_status status = SKULK_OK;
  if (sk_entry_is_call(&group->last)) status = make_call(world, group);
  if (group->last.kind == SK_ENTRY_HASH && exact) check_hash(world, group->last.id);
  if (tape->answers.count) sk_map_clear(&tape->next_answers);
  tape->answers.count = 0;
  tape->playing = SK_NOT_PLAYING;
  return status;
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

/* Up to the next tick and through it. After the last come the calls that led to no tick. */
static skulk_status play_tick(skulk_world *world) {
  SkTape *tape = world->tape;
  skulk_status status = SKULK_OK;
  int64_t next = tape->position + 1;
  Group group;
  while (tape->position < next && peek(world, &group)) status = play(world, &group);
  if (tape->position < next) return status_of_memory(world, SKULK_OK);
  while (peek(world, &group) && (group.last.kind == SK_ENTRY_HASH || tape->position >= tape->length))
    play(world, &group);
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
  return sk_tape_is_ahead(world->tape) ? play_tick(world) : sk_run_tick(world);
}

bool sk_tape_is_resting(const skulk_world *world) { return world->tape && world->tape->resting; }
bool sk_tape_is_seeking(const skulk_world *world) { return world->tape && world->tape->seeking; }
bool sk_tape_is_replaying(const skulk_world *world) { return sk_tape_is_ahead(world->tape); }

static void set_functions_aside(skulk_world *world) {
  SkTape *tape = world->tape;
  SK_EACH (SkFunction, function, world->functions) {
    SkFunction *slot = NULL;
    SK_EACH (SkFunction, known, tape->functions) {
      if (known->name == function->name) slot = known;
    }
    if (slot) *slot = *function;
    if (!slot) SK_PUSH(&world->memory, tape->functions, *function);
  }
}

static bool rewind_to_start(skulk_world *world) {
  SkTape *tape = world->tape;
  set_functions_aside(world);
  world->options.seed = tape->seed;
  if (!sk_world_reset(world)) return false;
  sk_map_clear(&tape->noted);
  tape->cursor = 0;
  tape->position = tape->flushed_position = 0;
  return true;
}

/* Where the entry ends that last loaded a scene before the tick at `position`; or 0. */
static size_t last_fresh_start(SkTape *tape, int64_t position) {
  SkReader reader = sk_reader(tape->entries.items, tape->entries.count);
  size_t end = 0;
  for (SkEntry entry; position > 0 && reader.left && sk_entry_get(&reader, &tape->arena, &entry);) {
    bool fresh = entry.kind == SK_CALL_LOAD_SCENE && entry.restarted && entry.value;
    if (fresh && entry.value->type == SKULK_INTEGER) end = tape->entries.count - reader.left;
    position -= entry.kind == SK_CALL_STEP;
    sk_arena_reset(&tape->arena);
  }
  return end;
}

/* Earlier levels need not be played again to get to this one. */
static void pass_over_earlier_scenes(skulk_world *world, int64_t position) {
  SkTape *tape = world->tape;
  size_t end = last_fresh_start(tape, position);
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
  if (status) return status;
  SkTape *tape = world->tape;
  double deadline = sk_os_seconds() + seconds;
  bool valid = require_position(world, position, seconds), backward = valid && position < tape->position;
  status = sk_leave(world, valid && (!backward || rewind_to_start(world)));
  if (status || (position == tape->position && !backward)) return status;

  tape->seeking = true;
  if (backward) {
    pass_over_earlier_scenes(world, position);
    sk_tape_play_opening(world, false);
  }
  while (tape->position < position && sk_tape_is_ahead(tape) && !world->memory.failed) {
    play_tick(world);
    sk_outbox_clear(&world->pending);
    if (seconds > 0 && sk_os_seconds() >= deadline) break;
  }
  sk_outbox_clear(&world->pending);
  sk_outbox_clear(&world->published);
  tape->seeking = false;
  tape->resting = sk_tape_is_ahead(tape);
  return status_of_memory(world, SKULK_OK);
}

skulk_status skulk_go_live(skulk_world *world) {
  skulk_status status = sk_may_change(world);
  if (status || !sk_tape_is_ahead(world->tape)) return status;
  SkTape *tape = world->tape;
  sk_tape_fork(tape);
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
