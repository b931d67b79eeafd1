/* To a point, round walls. */
#include "sim/moves/class.h"

static SkVec steer(SkSim *sim, uint32_t body, SkMover *mover) {
  SkVec wanted;
  return sk_trip_steer(sim, body, &wanted) ? wanted : sk_to_steer(sim, body, mover);
}

const SkMoveClass sk_navigate_class = {
    .steer = steer,
    .review = sk_to_review,
    .reached = sk_to_reached,
    .path = sk_trip_path,
    .carry_on = sk_trip_carry_on,
    .has_trip = true,
};
