/* Movement that is set aside while its actor does something else. A way round walls is found afresh. */
#include "sim/moves/class.h"

/* It is at a time scale of 1. */
struct SkParkedMove {
  SkVec command; /* if the mover is of no kind */
  SkMover mover; /* with a trip's goal as its `target` */
  uint64_t route;
  double progress;
};

SkParkedMove *sk_move_park(SkSim *sim, SkActor *actor) {
  const SkMoveClass *class = sk_move_class(sim, actor->body);
  if (!sk_actor_is_commanded(sim, actor) || class->ignores_pauses) return NULL;
  SkParkedMove *parked = sk_mem_alloc(sim->memory, sizeof *parked);
  SkMover *mover = sk_mover(sim, actor->body);
  double ratio = 1 / sk_actor_pace(actor);
  if (parked && mover->kind == SK_MOVE_NONE) {
    parked->command = sk_scale(sk_body_commanded(&sim->physics, actor->body), ratio);
  } else if (parked) {
    *parked = (SkParkedMove){.mover = *mover, .route = actor->route, .progress = actor->progress};
    parked->mover.waiter = NULL;
    if (class->has_trip) parked->mover.target = sim->trips.slots.items[actor->body].goal;
    sk_mover_hasten(&parked->mover, class, ratio);
    if (class->release) mover->route = NULL;
  }
  sk_move_stop(sim, actor->body);
  sk_body_rest(&sim->physics, actor->body);
  return parked;
}

void sk_parked_move_free(SkSim *sim, SkParkedMove *parked) {
  const SkMoveClass *class = sk_move_classes[parked->mover.kind];
  if (class->release) class->release(sim, &parked->mover);
  sk_mem_free(sim->memory, parked, sizeof *parked);
}

bool sk_parked_move_has_waiter(const SkParkedMove *parked) { return parked && parked->mover.kind != SK_MOVE_NONE; }

static void begin_again(SkSim *sim, SkActor *actor, SkParkedMove *parked, void *waiter) {
  SkMover was = parked->mover;
  const SkMoveClass *class = sk_move_classes[was.kind];
  if (class->has_trip && !sk_trip_begin(sim, actor->body, was.target)) return;
  SkMover *mover = sk_move_begin(sim, actor, (SkMoveKind)was.kind, was.speed, waiter);
  *mover = was;
  mover->waiter = waiter;
  mover->options = 0;
  sk_move_excuse(mover);
  sk_mover_hasten(mover, class, sk_actor_pace(actor));
  sk_move_set_options(sim, actor, sk_mover_options(&was));
  parked->mover.kind = SK_MOVE_NONE;
  actor->route = parked->route;
  actor->progress = parked->progress;
}

void sk_move_unpark(SkSim *sim, SkActor *actor, SkParkedMove *parked, void *waiter) {
  sk_move_stop(sim, actor->body);
  if (parked->mover.kind == SK_MOVE_NONE) {
    sk_actor_command_again(sim, actor, parked->command);
  } else if (waiter) {
    begin_again(sim, actor, parked, waiter);
  }
  sk_parked_move_free(sim, parked);
}

static double code_command(SkCodec *codec, double speed) {
  return sk_code_flag(codec, !isnan(speed)) ? sk_code_number(codec, speed, INFINITY, "a velocity") : NAN;
}

void sk_parked_move_code(SkCodec *codec, SkSim *sim, SkParkedMove **owner) {
  if (!sk_code_flag(codec, *owner != NULL)) return;
  if (!*owner) *owner = sk_mem_alloc(sim->memory, sizeof **owner);
  if (!*owner) sk_code_out_of_memory(codec);
  SkParkedMove *parked = *owner;
  uint32_t kind = sk_code_index(codec, parked->mover.kind, SK_MOVE_KIND_COUNT, "a move's kind");
  if (kind == SK_MOVE_NONE) {
    parked->command.x = code_command(codec, parked->command.x);
    parked->command.y = code_command(codec, parked->command.y);
    return;
  }
  sk_code_require(codec, !sk_move_classes[kind]->ignores_pauses, "a move's kind");
  parked->route = sk_code_bits(codec, parked->route);
  parked->progress = sk_code_between(codec, parked->progress, 0, SK_SAVED_PROGRESS, "a route's progress");
  sk_mover_code(codec, sim, &parked->mover, (SkMoveKind)kind);
  parked->mover.kind = (uint8_t)kind;
}
