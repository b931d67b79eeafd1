/* What an order does to a volley: firing, a change, and a split. */
#include "sim/bullets/internal.h"

#define LARGEST_BULLET 1e4
#define FASTEST_TURN 1e4

const SkTraitRange sk_trait_ranges[SK_TRAITS] = {
    [SK_TRAIT_RADIUS] = {"radius", SK_MIN_SIZE, LARGEST_BULLET, false},
    [SK_TRAIT_DAMAGE] = {"damage", 0, SK_MAX_DAMAGE, false},
    [SK_TRAIT_VARIANT] = {"variant", 0, 1e6, true},
    [SK_TRAIT_TIME_SCALE] = {"time_scale", 0, 100, false},
    [SK_TRAIT_ACCELERATION] = {"acceleration", -SK_MAX_ACCELERATION, SK_MAX_ACCELERATION, false},
    [SK_TRAIT_TO_SPEED] = {"to_speed", -SK_MAX_SPEED, SK_MAX_SPEED, false},
    [SK_TRAIT_TURN] = {"turn", -FASTEST_TURN, FASTEST_TURN, false},
    [SK_TRAIT_HOMING] = {"homing", 0, FASTEST_TURN, false},
    [SK_TRAIT_GRAVITY] = {NULL, -SK_MAX_GRAVITY_SCALE, SK_MAX_GRAVITY_SCALE, false},
    [SK_TRAIT_PULL_X] = {NULL, -SK_MAX_ACCELERATION, SK_MAX_ACCELERATION, false},
    [SK_TRAIT_PULL_Y] = {NULL, -SK_MAX_ACCELERATION, SK_MAX_ACCELERATION, false},
    [SK_TRAIT_SPEED] = {"speed", -SK_MAX_SPEED, SK_MAX_SPEED, false},
    [SK_TRAIT_ANGLE] = {"angle", -2 * SK_MAX_ANGLE, 2 * SK_MAX_ANGLE, false},
    [SK_TRAIT_BOUNCES] = {"bounces", 0, SK_ENDLESS, true},
    [SK_TRAIT_PIERCE] = {"pierce", 0, SK_ENDLESS, true},
    [SK_TRAIT_LIFE] = {"life", 0, SK_MAX_SECONDS, false},
    [SK_TRAIT_AFTER] = {"after", 0, SK_MAX_SECONDS, false},
    [SK_TRAIT_COUNT] = {"count", 0, SK_MAX_BULLETS, true},
    [SK_TRAIT_GAP] = {NULL, -SK_MAX_ANGLE, SK_MAX_ANGLE, false},
    [SK_TRAIT_OFFSET] = {"offset", -LARGEST_BULLET, LARGEST_BULLET, false},
};

bool sk_volley_target(const SkSim *sim, const SkVolley *volley, SkVec *at, SkVec *velocity) {
  uint32_t id = volley->allegiance.target;
  *at = volley->allegiance.point;
  *velocity = sk_vec(0, 0);
  if (!id || id == SK_NONE) return id != 0;
  const SkActor *actor = sk_actor_by_id(sim, id);
  if (!actor || !sk_actor_lives(actor)) return false;
  *at = sk_actor_position(sim, actor);
  *velocity = sk_actor_velocity(sim, actor);
  return true;
}

void sk_shot_prepare(SkShot *shot, SkSim *sim, const SkVolley *volley, SkName cover) {
  shot->physics = &sim->physics;
  shot->circle.count = 0;
  shot->circle.radius = volley->traits[SK_TRAIT_RADIUS];
  shot->tags = volley->tags;
  shot->hits = volley->allegiance.hits;
  shot->cover = cover;
  shot->source = volley->allegiance.source;
}

/* The first time when what is `way` off, and moving, is `offset + speed * time` away; 0 if there is none. */
static double time_to_meet(SkVec way, SkVec velocity, double speed, double offset) {
  double a = sk_dot(velocity, velocity) - speed * speed, b = sk_dot(way, velocity) - offset * speed;
  double c = sk_dot(way, way) - offset * offset, closing = b * b >= a * c ? sqrt(b * b - a * c) - b : 0;
  return c > 0 && closing > 0 ? sk_min(c / closing, SK_MAX_SECONDS) : 0;
}

static void aim(const SkSim *sim, const SkVolley *volley, const SkOrder *order, int delay) {
  SkVec at, velocity;
  if (!sk_volley_target(sim, volley, &at, &velocity)) return;
  bool leads = order->gives & SK_GIVES_LEAD;
  if (leads) at = sk_add(at, sk_scale(velocity, delay * sim->clock.dt));
  SkColumns columns = sk_volley_columns(volley);
  for (size_t i = 0; i < volley->count; i++) {
    SkVec way = sk_sub(at, sk_vec(columns.x[i], columns.y[i]));
    double speed = columns.speed[i] * volley->traits[SK_TRAIT_TIME_SCALE];
    if (leads)
      way = sk_add(way, sk_scale(velocity, time_to_meet(way, velocity, speed, order->traits[SK_TRAIT_OFFSET])));
    if (sk_length(way) < 1e-9) continue;
    way = sk_unit(way);
    columns.dx[i] = way.x;
    columns.dy[i] = way.y;
  }
}

/* Each bullet becomes `count`, which with 1 only turns it. */
static void fan_out(SkSim *sim, SkVolley *volley, size_t count, double angle, double gap) {
  SkVolley old = *volley;
  if (count != 1) volley->count = sk_volley_make_room(sim, volley, old.count * count) ? volley->capacity : 0;
  for (size_t child = 0; child < count && volley->count; child++) {
    SkColumns from = sk_volley_columns(&old), to = sk_volley_columns(volley);
    SkVec turn = sk_heading(angle + gap * (double)child);
    for (size_t i = 0, at = child; i < old.count; i++, at += count) {
      SkVec heading = sk_rotate(sk_vec(from.dx[i], from.dy[i]), turn);
      sk_bullet_copy(&to, at, &from, i);
      to.dx[at] = heading.x;
      to.dy[at] = heading.y;
    }
  }
  if (count != 1) sk_volley_free_block(sim, &old);
}

/* Each goes forward, but not past the first thing in its way. */
static void leave_muzzle(SkSim *sim, const SkVolley *volley, double offset) {
  SkShot shot = {0};
  SkColumns columns = sk_volley_columns(volley);
  sk_shot_prepare(&shot, sim, volley, sk_cover_tag(sim));
  for (size_t i = 0; i < volley->count; i++) {
    shot.from = sk_vec(columns.x[i], columns.y[i]);
    shot.travel = sk_scale(sk_vec(columns.dx[i], columns.dy[i]), offset);
    sk_shot_trace(&shot);
    double share = sk_min(shot.stop.impact.at, shot.first_target);
    columns.x[i] += shot.travel.x * share;
    columns.y[i] += shot.travel.y * share;
  }
}

static void take_allegiance(SkAllegiance *own, const SkOrder *order) {
  if (order->gives & SK_GIVES_HITS) own->hits = order->allegiance.hits;
  if (order->gives & SK_GIVES_TYPE) own->type = order->allegiance.type;
  if (order->gives & SK_GIVES_SOURCE) own->source = order->allegiance.source;
  if (order->gives & SK_GIVES_TARGET) own->target = order->allegiance.target;
  if (order->gives & SK_GIVES_TARGET) own->point = order->allegiance.point;
}

void sk_volley_obey(SkSim *sim, SkVolley *volley, const SkOrder *order, int delay) {
  const double *given = order->traits;
  bool splits = sk_order_gives(order, SK_TRAIT_COUNT);
  take_allegiance(&volley->allegiance, order);
  for (SkTrait trait = 0; trait < SK_VOLLEY_TRAITS; trait++) {
    if (sk_order_gives(order, trait)) volley->traits[trait] = given[trait];
  }
  if (splits) volley->age = 0;
  if (sk_order_gives(order, SK_TRAIT_LIFE))
    volley->life = volley->age + sk_max((double)sk_clock_ticks(&sim->clock, given[SK_TRAIT_LIFE]), splits);
  SkColumns columns = sk_volley_columns(volley);
  for (size_t i = 0; i < volley->count; i++) {
    if (sk_order_gives(order, SK_TRAIT_SPEED)) columns.speed[i] = given[SK_TRAIT_SPEED];
    if (sk_order_gives(order, SK_TRAIT_BOUNCES)) columns.bounces[i] = (uint16_t)given[SK_TRAIT_BOUNCES];
    if (sk_order_gives(order, SK_TRAIT_PIERCE)) columns.pierces[i] = (uint16_t)given[SK_TRAIT_PIERCE];
  }
  if (order->gives & SK_GIVES_AIM) aim(sim, volley, order, delay);
  if (splits || sk_order_gives(order, SK_TRAIT_ANGLE))
    fan_out(sim, volley, splits ? (size_t)given[SK_TRAIT_COUNT] : 1, given[SK_TRAIT_ANGLE], given[SK_TRAIT_GAP]);
  if (volley->count && given[SK_TRAIT_OFFSET] != 0) leave_muzzle(sim, volley, given[SK_TRAIT_OFFSET]);
}

uint64_t sk_bullets_fire(SkSim *sim, SkVec at, SkVec heading, const SkTags *tags, const SkOrder *orders, size_t count) {
  SK_ASSERT(count > 0 && count <= SK_MAX_ORDERS && sk_order_gives(&orders[count - 1], SK_TRAIT_COUNT));
  SkVolley *volley = sk_volley_add(sim);
  if (!volley) return 0;
  *volley = (SkVolley){.id = ++sim->bullets.last_id, .fresh = sim->step_is_coming, .tags = tags};
  if (sk_volley_copy_orders(sim, volley, orders, count - 1) && sk_volley_make_room(sim, volley, 1)) {
    at = sk_vec(sk_clamp(at.x, -SK_MAX_COORDINATE, SK_MAX_COORDINATE),
                sk_clamp(at.y, -SK_MAX_COORDINATE, SK_MAX_COORDINATE));
    SkColumns seed = {&at.x,        &at.y,          &heading.x,     &heading.y,
                      &(double){0}, &(uint32_t){0}, &(uint16_t){0}, &(uint16_t){0}};
    SkColumns columns = sk_volley_columns(volley);
    sk_bullet_copy(&columns, volley->count++, &seed, 0);
    sk_volley_obey(sim, volley, &orders[count - 1], volley->fresh);
  }
  sk_volley_close(sim, volley);
  return volley->id;
}
