/* What bends a bullet's flight. Each loop does the same plain arithmetic to every bullet, so that a compiler may do
 * several at a time and get the same bits. */
#include "sim/bullets/internal.h"

#define TINY 1e-9

static void accelerate(size_t count, double *restrict speed, double goal, double most) {
  for (size_t i = 0; i < count; i++) speed[i] = sk_clamp(goal, speed[i] - most, speed[i] + most);
}

/* One step of Newton's method keeps it a unit vector, however often it is turned. */
static inline SkVec turned(SkVec heading, SkVec by) {
  return sk_scale(sk_rotate(heading, by), 1.5 - 0.5 * sk_dot(heading, heading));
}

static void turn(size_t count, double *restrict dx, double *restrict dy, SkVec by) {
  for (size_t i = 0; i < count; i++) {
    SkVec heading = turned(sk_vec(dx[i], dy[i]), by);
    dx[i] = heading.x;
    dy[i] = heading.y;
  }
}

static void home(size_t count, const double *restrict x, const double *restrict y, double *restrict dx,
                 double *restrict dy, SkVec target, SkVec most) {
  for (size_t i = 0; i < count; i++) {
    SkVec heading = {dx[i], dy[i]}, way = {target.x - x[i], target.y - y[i]};
    double distance = sk_length(way);
    way = sk_scale(way, 1 / (distance + TINY * TINY));
    SkVec by = {sk_dot(heading, way), sk_cross(heading, way)};
    double side = copysign(most.y, by.y);
    by = sk_vec(by.x < most.x ? most.x : by.x, by.x < most.x ? side : by.y);
    heading = turned(heading, sk_vec(distance < TINY ? 1 : by.x, distance < TINY ? 0 : by.y));
    dx[i] = heading.x;
    dy[i] = heading.y;
  }
}

static void fall(size_t count, double *restrict dx, double *restrict dy, double *restrict speed, SkVec pull) {
  for (size_t i = 0; i < count; i++) {
    SkVec heading = {dx[i], dy[i]}, velocity = sk_add(sk_scale(heading, speed[i]), pull);
    double length = sk_length(velocity);
    velocity = sk_scale(velocity, 1 / (length + TINY * TINY));
    dx[i] = length < TINY ? heading.x : velocity.x;
    dy[i] = length < TINY ? heading.y : velocity.y;
    speed[i] = sk_min(length, SK_MAX_SPEED);
  }
}

void sk_volley_steer(const SkSim *sim, const SkVolley *volley) {
  const double *traits = volley->traits;
  double dt = sim->clock.dt * traits[SK_TRAIT_TIME_SCALE];
  if (dt == 0) return;
  SkColumns columns = sk_volley_columns(volley);
  SkVec target, velocity;
  if (traits[SK_TRAIT_ACCELERATION] != 0)
    accelerate(volley->count, columns.speed, traits[SK_TRAIT_TO_SPEED], fabs(traits[SK_TRAIT_ACCELERATION]) * dt);
  if (traits[SK_TRAIT_TURN] != 0) turn(volley->count, columns.dx, columns.dy, sk_heading(traits[SK_TRAIT_TURN] * dt));
  if (traits[SK_TRAIT_HOMING] != 0 && sk_volley_target(sim, volley, &target, &velocity))
    home(volley->count, columns.x, columns.y, columns.dx, columns.dy, target,
         sk_heading(sk_min(traits[SK_TRAIT_HOMING] * dt, SK_PI)));
  SkVec pull = sk_add(sk_scale(sim->physics.gravity, traits[SK_TRAIT_GRAVITY]),
                      sk_vec(traits[SK_TRAIT_PULL_X], traits[SK_TRAIT_PULL_Y]));
  if (pull.x != 0 || pull.y != 0) fall(volley->count, columns.dx, columns.dy, columns.speed, sk_scale(pull, dt));
}
