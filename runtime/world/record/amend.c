/* Writing down a debugger's change, in the middle of a call that may be a recorded one. */
#include "world/record/tape.h"

/* Turns a call that is being played exactly into one that is being recorded again, as if the tape had forked before
 * it. */
static void record_afresh(skulk_world *world) {
  SkTape *tape = world->tape;
  /* The call's arguments and answers point into the old bytes. */
  sk_buffer_free(&tape->retired);
  tape->retired = tape->entries;
  tape->entries = (SkBuffer){.memory = &world->memory};
  sk_put_bytes(&tape->entries, tape->retired.items, tape->retired.count);
  SkReader group = sk_reader(tape->retired.items + tape->call_start, tape->cursor - tape->call_start);
  sk_tape_fork(world);
  sk_tape_cut(world, world->memory.failed ? 0 : tape->call_start);
  tape->playing = SK_PLAYING_FUTURE;

  SkArena arena = {.memory = &world->memory};
  size_t answers = 0, changes = 0;
  SkEntry entry;
  for (const uint8_t *start = group.at; group.left && !world->memory.failed && sk_entry_get(&group, &arena, &entry);
       start = group.at) {
    if (sk_entry_is_call(&entry)) {
      sk_put_bytes(&tape->call, start, (size_t)(group.at - start) - 1); /* less its outcome */
    } else if (entry.kind == SK_ENTRY_FILE || (entry.kind == SK_ENTRY_CHANGE ? changes++ < tape->changes_made
                                                                             : tape->answers.items[answers++].taken)) {
      sk_tape_append(world, &entry);
    }
  }
  sk_arena_free(&arena);
}

void sk_tape_amend(skulk_world *world, const SkEntry *change) {
  if (world->tape->playing == SK_PLAYING_EXACTLY) record_afresh(world);
  sk_tape_append(world, change);
}
