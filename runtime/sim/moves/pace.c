/* An actor's time scale, as its movement feels it. */
#include "physics/walkers.h"
#include "sim/moves/class.h"

/* NaN stays so. */
static double hasten(double speed, double ratio) {
  return isnan(speed) ? speed : sk_clamp(speed * ratio, -SK_MAX_SPEED, SK_MAX_SPEED);
}

void sk_mover_hasten(SkMover *mover, const SkMoveClass *class, double ratio) {
  if (ratio == 1 || class->ignores_pauses) return;
  mover->speed = hasten(mover->speed, ratio);
  sk_move_excuse(mover);
  if (class->hasten) class->hasten(mover, ratio);
}

void sk_actor_update_freeze(SkSim *sim, const SkActor *actor) {
  bool is_frozen = actor->paused_until > sim->clock.tick || actor->time_scale == 0;
  sk_body_set_flag(&sim->physics, actor->body, SK_BODY_FROZEN, is_frozen);
}

void sk_actor_command(SkSim *sim, const SkActor *actor, SkVec velocity) {
  if (sk_body_walks(&sim->physics, actor->body)) {
    sk_walker_command(&sim->physics, actor->body, sk_vec(hasten(velocity.x, sk_actor_pace(actor)), velocity.y));
    velocity.y = NAN;
  }
  sk_actor_command_again(sim, actor, velocity);
}

void sk_actor_command_again(SkSim *sim, const SkActor *actor, SkVec velocity) {
  double pace = sk_actor_pace(actor);
  sk_body_command(&sim->physics, actor->body, sk_vec(hasten(velocity.x, pace), hasten(velocity.y, pace)));
}

static double hasten_spin(double spin, double ratio) { return sk_clamp(spin * ratio, -SK_MAX_SPIN, SK_MAX_SPIN); }

void sk_actor_command_turn(SkSim *sim, const SkActor *actor, SkTurning turning, double amount) {
  if (turning == SK_TURNING_HELD) amount = hasten_spin(amount, sk_actor_pace(actor));
  sk_body_command_turn(&sim->physics, actor->body, turning, amount);
}

bool sk_actor_is_commanded(const SkSim *sim, const SkActor *actor) {
  SkVec command = sk_body_commanded(&sim->physics, actor->body);
  return !isnan(command.x) || !isnan(command.y);
}

void sk_actor_set_time_scale(SkSim *sim, SkActor *actor, double scale) {
  double before = sk_actor_pace(actor);
  actor->time_scale = scale;
  if (sk_bits_have(&sim->moving, actor->body)) {
    sk_mover_hasten(sk_mover(sim, actor->body), sk_move_class(sim, actor->body), sk_actor_pace(actor) / before);
  } else if (sk_actor_is_commanded(sim, actor)) {
    sk_actor_command_again(sim, actor, sk_scale(sk_body_commanded(&sim->physics, actor->body), 1 / before));
  }
  SkWalker *walker = sk_body_walks(&sim->physics, actor->body) ? sk_walker(&sim->physics, actor->body) : NULL;
  if (walker && walker->flight.aimed) walker->tempo = sk_clamp(sk_actor_pace(actor), 1 / SK_MAX_TEMPO, SK_MAX_TEMPO);
  SkBodyExtra *extra = sk_body_extra(&sim->physics, actor->body);
  if (extra->turning == SK_TURNING_HELD)
    extra->turn_command = hasten_spin(extra->turn_command, sk_actor_pace(actor) / before);
  sk_actor_update_freeze(sim, actor);
}
