/* What bends a bullet's flight. Each loop does the same plain arithmetic to every bullet, so that a compiler may do
 * several at a time and get the same bits. */
#include "sim/bullets/internal.h"

#define TINY 1e-100 /* keeps a length from 0, where a test would keep the loop from being vectorised */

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

/* `least_cosine` is that of the most that they may turn. */
static void home(size_t count, const double *restrict x, const double *restrict y, double *restrict dx,
                 double *restrict dy, SkVec target, double least_cosine) {
  for (size_t i = 0; i < count; i++) {
    SkVec heading = {dx[i], dy[i]}, way = {target.x - x[i], target.y - y[i]};
    double cosine = sk_max(sk_dot(heading, way) / (sk_length(way) + TINY), least_cosine);
    heading = turned(heading, sk_vec(cosine, copysign(sqrt(fabs(1 - cosine * cosine)), sk_cross(heading, way))));
    dx[i] = heading.x;
    dy[i] = heading.y;
  }
}

static void fall(size_t count, double *restrict dx, double *restrict dy, double *restrict speed, SkVec pull) {
  for (size_t i = 0; i < count; i++) {
    SkVec velocity = sk_add(sk_scale(sk_vec(dx[i], dy[i]), speed[i]), pull);
    velocity.x += copysign(TINY, velocity.x);
    double length = sk_length(velocity);
    dx[i] = velocity.x / length;
    dy[i] = velocity.y / length;
    speed[i] = sk_min(length, SK_MAX_SPEED);
  }
}

void sk_volley_steer(const SkSim *sim, SkVolley *volley) {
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
         cos(sk_min(traits[SK_TRAIT_HOMING] * dt, SK_PI)));
  SkVec pull = sk_add(sk_scale(sim->physics.gravity, traits[SK_TRAIT_GRAVITY]),
                      sk_vec(traits[SK_TRAIT_PULL_X], traits[SK_TRAIT_PULL_Y]));
  bool falls = pull.x != 0 || pull.y != 0;
  if (falls) fall(volley->count, columns.dx, columns.dy, columns.speed, sk_scale(pull, dt));
  if (falls || traits[SK_TRAIT_ACCELERATION] != 0) volley->is_measured = false;
}
