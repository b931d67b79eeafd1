/* Counting the points of a call, and making a recording's changes at theirs. */
#include <limits.h>

#include "world/record/tape.h"

static bool is_count(double number, double most) { return number >= 0 && number <= most; }

/* After an edit the point may be another, and then the change is dropped. */
static void make_again(skulk_world *world, const SkPoint *point, const SkEntry *change) {
  if (change->h != point->line || !is_count(change->x, UINT32_MAX) || !is_count(change->y, 0x1p53) ||
      !is_count(change->w, INT_MAX))
    return;
  SkEvaluation evaluation = {point, {{(uint32_t)change->x, (uint64_t)change->y}, (int)change->w}, .code = change->name};
  if (world->tape->playing == SK_PLAYING_EXACTLY) {
    sk_evaluate(&world->stage->script, &evaluation, SK_MAY_SET_VALUES);
  } else {
    sk_change(world, &evaluation);
  }
}

static void pass(void *user, const SkPoint *point) {
  skulk_world *world = user;
  SkTape *tape = world->tape;
  uint64_t number = ++world->observing.passed;
  while (tape && tape->changes_made < tape->changes.count && tape->changes.items[tape->changes_made].id <= number)
    make_again(world, point, &tape->changes.items[tape->changes_made++]);
  const SkObserver *observer = world->observing.observer;
  if (observer) observer->pass(observer->user, point);
}

void sk_points_listen(skulk_world *world) {
  world->host.pass = world->observing.observer || (world->tape && world->tape->changes.count) ? pass : NULL;
  sk_points_follow_host(&world->stage->script);
}

void sk_observe(skulk_world *world, const SkObserver *observer) {
  SK_ASSERT(!world->depth);
  sk_region_image_free(&world->observing.stage);
  sk_region_image_free(&world->observing.setup);
  world->observing.observer = observer;
  sk_points_listen(world);
}

SkWhen sk_when(const skulk_world *world) {
  const SkTape *tape = world->tape;
  return (SkWhen){tape ? tape->position : 0, tape ? tape->call_start : 0, world->observing.passed};
}
