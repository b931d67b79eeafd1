/* After another actor, round walls. */
#include "sim/moves/class.h"

static SkVec steer(SkSim *sim, uint32_t body, SkMover *mover) {
  if (!sk_member_lives(&sim->physics, mover->quarry)) return sk_move_end(sim, body, SK_GONE);
  SkVec wanted;
  return sk_trip_steer(sim, body, &wanted) ? wanted : sk_pursue_steer(sim, body, mover);
}

const SkMoveClass sk_hunt_class = {
    .steer = steer,
    .review = sk_pursue_review,
    .reached = sk_pursue_reached,
    .describe = sk_pursue_describe,
    .path = sk_trip_path,
    .carry_on = sk_trip_carry_on,
    .has_trip = true,
    .pursues = true,
};
