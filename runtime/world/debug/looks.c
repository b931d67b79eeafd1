/* Running a debugger's code in the middle of a call. What might have an effect runs between a copy of the stage and its
 * putting back. That is sound even in a callback, since the C stack above it is not touched meanwhile. */
#include "world/record/tape.h"

enum { MOST_PRINTED = 64 << 10 };

static void keep_print(void *world, skulk_log_level level, const char *text, size_t length) {
  SkBuffer *printed = ((skulk_world *)world)->observing.printed;
  if (!printed || level != SKULK_LOG_PRINT || printed->count >= MOST_PRINTED) return;
  sk_print(printed, "%.*s\n", (int)(length < MOST_PRINTED ? length : MOST_PRINTED), text);
}

static bool refuse_call(void *user, const char *name, uint32_t actor, SkReader args, size_t count, SkBuffer *result,
                        SkError *error) {
  (void)user, (void)actor, (void)args, (void)count, (void)result;
  return sk_fail(error, SKULK_SCRIPT_ERROR, "the debugger cannot call the host's '%s', since that could not be undone",
                 name);
}

static bool try_and_undo(skulk_world *world, SkEvaluation *evaluation, SkLicence licence) {
  SkObserving *room = &world->observing;
  if (!sk_region_copy(world->stage->region, &room->stage) || !sk_region_copy(world->setup, &room->setup))
    return sk_fail_memory(&evaluation->error);
  SkHost host = world->host;
  SkSources sources = world->sources;
  SkOutbox pending = world->pending;
  room->printed = evaluation->printed;
  world->host.log = keep_print;
  world->host.call = refuse_call;
  world->host.pass = NULL;
  world->sources.tap = (SkSourceTap){0};
  world->pending = (SkOutbox){.arena = {.memory = &world->memory}};
  bool done = sk_evaluate(&world->stage->script, evaluation, licence);
  sk_outbox_free(&world->pending);
  world->pending = pending;
  world->sources = sources;
  world->host = host;
  room->printed = NULL;
  sk_region_put_back(&room->setup);
  sk_region_put_back(&room->stage);
  return done;
}

bool sk_look(skulk_world *world, SkEvaluation *evaluation) {
  bool done = sk_evaluate(&world->stage->script, evaluation, SK_MAY_READ);
  if (!evaluation->refused) return done;
  done = try_and_undo(world, evaluation, SK_MAY_DO_ALL);
  evaluation->refused = true;
  return done;
}

bool sk_change(skulk_world *world, SkEvaluation *evaluation) {
  if (!try_and_undo(world, evaluation, SK_MAY_SET_VALUES)) return false;
  SkViewpoint viewpoint = evaluation->viewpoint;
  if (world->tape) {
    sk_tape_amend(world, &(SkEntry){SK_ENTRY_CHANGE, .id = world->observing.passed, .name = evaluation->code,
                                    .x = viewpoint.strand.actor, .y = (double)viewpoint.strand.task,
                                    .w = viewpoint.frame, .h = evaluation->point->line});
  }
  world->shown_revision = UINT64_MAX;
  return sk_evaluate(&world->stage->script, evaluation, SK_MAY_SET_VALUES);
}
