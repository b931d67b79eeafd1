#include "world/debug/excursion.h"

#include "world/record/tape.h"

static size_t bytes_ahead(const SkTape *tape) {
  return tape->entries.count - tape->cursor + tape->future.count - tape->future_cursor;
}

void sk_excursion_begin(skulk_world *world, SkExcursion *excursion, bool tick_is_unheard) {
  SK_ASSERT(!world->depth && world->tape && world->tape->seekable);
  *excursion = (SkExcursion){.position = world->tape->position,
                             .ahead = bytes_ahead(world->tape),
                             .tick_is_unheard = tick_is_unheard,
                             .events_before_tick = world->observing.events_before_tick,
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
  if (tape->position < excursion->position) {
    sk_outbox_clear(&world->pending);
    world->commands.news.count = 0;
  }
  uint64_t forks = tape->forks;
  sk_tape_play_call(world);
  excursion->rewritten |= tape->forks != forks;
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
  /* The host is told what happened in the end. */
  if (excursion->rewritten && excursion->tick_is_unheard) {
    if (excursion->pending.events.count > excursion->events_before_tick)
      excursion->pending.events.count = excursion->events_before_tick;
    sk_outbox_append(&excursion->pending, &world->pending, 0);
  }
  sk_outbox_free(&world->pending);
  free_commands(world, &world->commands);
  world->pending = excursion->pending;
  world->settled_events = excursion->settled_events;
  world->commands = excursion->commands;
  world->error = excursion->error;
}
