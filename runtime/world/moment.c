#include "world/moment.h"

#include "world/world.h"

/* An event's data is a tree no deeper than SK_MAX_DATA_DEPTH. */
static skulk_value copy_value(SkArena *arena, skulk_value value) {
  if (value.type == SKULK_STRING) value.as.string = sk_arena_text(arena, value.as.string, value.length);
  if (value.type != SKULK_TABLE || !value.length) return value;
  skulk_entry *entries = sk_arena_alloc(arena, value.length * sizeof *entries);
  for (size_t i = 0; entries && i < value.length; i++) {
    entries[i].key = copy_value(arena, value.as.entries[i].key);
    entries[i].value = copy_value(arena, value.as.entries[i].value);
  }
  return skulk_table(entries, entries ? value.length : 0);
}

void sk_outbox_append(SkOutbox *to, const SkOutbox *from, size_t first) {
  for (size_t i = first; i < from->events.count; i++) {
    skulk_event event = from->events.items[i];
    /* Its `type` and `state` are lasting names. */
    const char **texts[] = {&event.actor_name, &event.name,    &event.from,     &event.cause,
                            &event.file,       &event.message, &event.traceback};
    for (size_t j = 0; j < SK_COUNT_OF(texts); j++) *texts[j] = sk_arena_string(&to->arena, *texts[j]);
    event.data = copy_value(&to->arena, event.data);
    if (!SK_PUSH(to->arena.memory, to->events, event)) return;
  }
}

bool sk_moment_take(skulk_world *world, SkMoment **place) {
  SkMemory *memory = &world->memory;
  if (*place && (*place)->holders > 1) sk_moment_drop(world, place);
  if (!*place) *place = sk_mem_alloc(memory, sizeof **place);
  SkMoment *moment = *place;
  if (!moment) return false;
  moment->holders = 1;
  moment->seed = world->options.seed;
  moment->last_action = world->host.last_action;
  moment->inputs.count = 0;
  SK_EACH_ENTRY (input, world->host.inputs) SK_PUSH(memory, moment->inputs, *input);
  moment->unpublished.arena.memory = memory;
  sk_outbox_clear(&moment->unpublished);
  sk_outbox_append(&moment->unpublished, &world->pending, world->settled_events);
  return sk_stage_copy(world, &moment->image) && !memory->failed;
}

void sk_moment_restore(skulk_world *world, const SkMoment *moment) {
  SK_ASSERT(moment->holders > 0 && world->settled_events <= world->pending.events.count);
  sk_stage_put_back(world, &moment->image);
  world->options.seed = moment->seed;
  world->host.last_action = moment->last_action;
  sk_map_clear(&world->host.inputs);
  SK_EACH (const SkKeyed, input, moment->inputs) {
    SkKeyed *entry = sk_map_put(&world->memory, &world->host.inputs, input->key);
    if (entry) *entry = *input;
  }
  if (!world->settled_events) sk_outbox_clear(&world->pending);
  world->pending.events.count = world->settled_events;
  sk_outbox_append(&world->pending, &moment->unpublished, 0);
}

SkMoment *sk_moment_hold(SkMoment *moment) {
  if (moment) moment->holders++;
  return moment;
}

void sk_moment_drop(skulk_world *world, SkMoment **place) {
  SkMoment *moment = *place;
  *place = NULL;
  if (!moment || --moment->holders) return;
  sk_stage_image_free(&moment->image);
  SK_RELEASE(&world->memory, moment->inputs);
  sk_outbox_free(&moment->unpublished);
  sk_mem_free(&world->memory, moment, sizeof *moment);
}

size_t sk_moment_bytes(const SkMoment *moment) {
  if (!moment) return 0;
  return sizeof *moment + sk_region_image_bytes(&moment->image.contents) +
         moment->inputs.capacity * sizeof *moment->inputs.items +
         moment->unpublished.events.capacity * sizeof *moment->unpublished.events.items;
}
