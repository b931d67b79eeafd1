#include "world/debug/excursion.h"

#include "world/record/tape.h"

static size_t bytes_ahead(const SkTape *tape) {
  return tape->entries.count - tape->cursor + tape->future.count - tape->future_cursor;
}

void sk_excursion_begin(skulk_world *world, SkExcursion *excursion) {
  SK_ASSERT(!world->depth && world->tape && world->tape->seekable);
  *excursion = (SkExcursion){.position = world->tape->position,
                             .ahead = bytes_ahead(world->tape),
                             .pending = world->pending,
                             .settled_events = world->settled_events,
                             .commands = world->commands,
                             .error = world->error};
  world->pending = (SkOutbox){.arena = {.memory = &world->memory}};
  world->settled_events = 0;
  world->commands = (SkHandedCommands){0};
}

void sk_excursion_step(skulk_world *world, SkExcursion *excursion) {
  SkTape *tape = world->tape;
  int64_t position = tape->position;
  if (excursion->at_tick && position < excursion->position) {
    sk_outbox_clear(&world->pending);
    world->commands.news.count = 0;
  }
  uint64_t forks = tape->forks;
  sk_tape_play_call(world);
  excursion->rewritten |= tape->forks != forks;
  excursion->at_tick = tape->position != position;
}

bool sk_excursion_is_home(const skulk_world *world, const SkExcursion *excursion) {
  return world->memory.failed || bytes_ahead(world->tape) <= excursion->ahead;
}

static void free_commands(skulk_world *world, SkHandedCommands *commands) {
  SK_RELEASE(&world->memory, commands->news);
  SK_RELEASE(&world->memory, commands->list);
}

void sk_excursion_end(skulk_world *world, SkExcursion *excursion) {
  const SkKeyframe *nearer = sk_keyframe_before(world->tape, excursion->position - 1);
  if (nearer && nearer->position > world->tape->position) sk_tape_leap(world, nearer->position);
  while (!sk_excursion_is_home(world, excursion)) sk_excursion_step(world, excursion);
  /* The host has yet to hear of the last tick, so it is told what happened in the end. */
  if (excursion->rewritten) {
    excursion->pending.events.count = excursion->settled_events;
    sk_outbox_append(&excursion->pending, &world->pending, 0);
  }
  sk_outbox_free(&world->pending);
  free_commands(world, &world->commands);
  world->pending = excursion->pending;
  world->settled_events = excursion->settled_events;
  world->commands = excursion->commands;
  world->error = excursion->error;
}
