#include "physics/save/save.h"
#include "sim/moves/class.h"

#define EASE_SECONDS 0.5    /* to come to rest, with no limit on acceleration */
#define BRAKING_SHARE 0.8   /* of the acceleration; the rest is for turning */
#define MOST_LEAD_SECONDS 3 /* how far ahead a quarry's course is trusted */
#define WHIM_SECONDS 0.6    /* between a wanderer's changes of mind */
#define STALL_SECONDS 3.0
enum { NEIGHBOURS = 12, MOST_LOOKED_AT = 128, WALL_PROBES = 3 };

static SkVec quarter_turn(SkVec v) { return sk_vec(-v.y, v.x); }
static SkVec unit_or(SkVec v, SkVec otherwise) { return sk_dot(v, v) > 1e-18 ? sk_unit(v) : otherwise; }

/* What one tick's steering has worked out. */
typedef struct Urge {
  SkVec wish;   /* a fraction of the speed */
  double left;  /* the pixels until it ends, or infinite */
  double sight; /* walls beyond this are behind its goal */
} Urge;

/* ---- The aim ---- */

/* The seconds until something that leaves now at `speed` meets a target, or until it gets to where that is now. */
static double time_to_meet(SkVec way, SkVec velocity, double speed) {
  double along = sk_dot(way, velocity), squared = sk_dot(way, way);
  double root = along * along + (speed * speed - sk_dot(velocity, velocity)) * squared;
  double closing = root > 0 ? sqrt(root) - along : 0;
  return sk_min(closing > 0 ? squared / closing : sqrt(squared) / sk_max(speed, 1e-9), MOST_LEAD_SECONDS);
}

/* The most speed at which its tightest turn does not carry it round and round a point. */
static double speed_to_turn_in(const SkSteering *steering, SkVec facing, SkVec way) {
  double squared = sk_dot(way, way), aside = sk_dot(facing, way) > 0 ? fabs(sk_cross(facing, way)) : sqrt(squared);
  if (aside < 1e-9) return INFINITY;
  double radius = BRAKING_SHARE * squared / (2 * aside);
  return steering->turn_rate * radius;
}

static Urge approach(const SkSim *sim, uint32_t index, const SkSteering *steering, SkVec way, SkVec moving) {
  const SkBody *body = sk_body(&sim->physics, index);
  bool touches = steering->quarry.id && steering->distance == 0;
  if (touches) way = sk_way_to_touch(body, sk_body(&sim->physics, steering->quarry.body));
  double left =
      touches ? sk_bodies_gap(&sim->physics, index, steering->quarry.body) : sk_length(way) - steering->distance;
  double speed = sk_max(left + (touches ? SK_TOUCH_DEPTH : 0), 0) * sim->clock.rate;
  if (steering->aim == SK_AIM_ARRIVE) {
    double braking = sk_min(BRAKING_SHARE * steering->acceleration, steering->speed / EASE_SECONDS);
    speed = sk_min(speed, sqrt(2 * braking * sk_max(left, 0)));
  } else {
    way = sk_add(way, sk_scale(moving, time_to_meet(way, moving, steering->speed)));
  }
  SkVec heading = unit_or(way, body->facing);
  speed = sk_min(speed + sk_max(0, sk_dot(moving, heading)), speed_to_turn_in(steering, body->facing, way));
  return (Urge){sk_scale(heading, speed < steering->speed ? speed / steering->speed : 1), left, sk_max(left, 0)};
}

static Urge escape(const SkBody *body, const SkSteering *steering, SkVec way, SkVec moving) {
  double distance = sk_length(way);
  SkVec away = unit_or(sk_scale(way, -1), body->facing);
  if (steering->aim == SK_AIM_EVADE && sk_dot(moving, away) > 0) {
    /* Out of the threat's line, the more so the faster that it comes. */
    SkVec aside = sk_unit(quarter_turn(moving));
    double haste = sk_min(sk_dot(moving, away) / sk_max(steering->speed, 1e-9), 4);
    away = sk_unit(sk_add(away, sk_scale(aside, sk_dot(aside, away) < 0 ? -haste : haste)));
  }
  return (Urge){away, steering->distance > 0 ? steering->distance - distance : INFINITY, INFINITY};
}

static Urge circle(const SkSim *sim, const SkBody *body, const SkSteering *steering, SkVec way, SkVec moving) {
  double radius = sk_max(steering->distance, 1), speed = sk_max(steering->speed, 1e-9);
  SkVec inward = unit_or(way, body->facing);
  SkVec along = sk_scale(quarter_turn(inward), steering->clockwise ? -1 : 1);
  double step = speed * sim->clock.dt;
  /* Along a chord and not the tangent, or every tick would take it a little farther out. */
  double pull = (sk_length(way) - radius) / sk_max(radius / 4, 2 * step) + step / (2 * radius);
  SkVec round = sk_unit(sk_add(along, sk_scale(inward, pull))), carried = sk_limit(sk_scale(moving, 1 / speed), 1);
  /* It keeps up with the centre first, and goes round with the speed that is left. */
  double with = sk_dot(round, carried), share = sqrt(sk_max(0, with * with + 1 - sk_dot(carried, carried))) - with;
  return (Urge){sk_add(carried, sk_scale(round, share)), INFINITY, INFINITY};
}

static Urge follow_aim(const SkSim *sim, uint32_t index, const SkSteering *steering) {
  const SkBody *body = sk_body(&sim->physics, index);
  const SkBody *quarry = sk_body(&sim->physics, steering->quarry.id ? steering->quarry.body : index);
  SkVec way = sk_sub(steering->quarry.id ? quarry->position : steering->point, body->position);
  SkVec moving = steering->quarry.id ? quarry->measured : sk_vec(0, 0);
  switch (steering->aim) {
    case SK_AIM_ARRIVE:
    case SK_AIM_INTERCEPT: return approach(sim, index, steering, way, moving);
    case SK_AIM_FLEE:
    case SK_AIM_EVADE: return escape(body, steering, way, moving);
    case SK_AIM_ORBIT: return circle(sim, body, steering, way, moving);
    default: return (Urge){body->facing, INFINITY, INFINITY};
  }
}

/* A smooth curve from -1 to 1 that follows from the seed, the id and the time, and so needs no saving. */
static double whim(const SkSim *sim, uint32_t id) {
  double time = (double)sim->clock.tick * sim->clock.dt / WHIM_SECONDS + id * 0.618, whole = floor(time), ends[2];
  for (int i = 0; i < 2; i++) {
    SkRandom random = sk_random_stream(sk_random_stream(sim->options->seed, id).state, (uint64_t)(whole + i));
    ends[i] = 2 * sk_random_unit(&random) - 1;
  }
  return ends[0] + (ends[1] - ends[0]) * (time - whole);
}

/* ---- Neighbours ---- */

typedef struct Neighbour {
  double squared;
  const SkBody *body;
} Neighbour;

typedef struct Flock {
  const SkSim *sim;
  uint32_t self;
  SkName with;
  double reach;
  int looked_at, count;
  Neighbour nearest[NEIGHBOURS + 1];
} Flock;

static bool is_nearer(Neighbour a, Neighbour b) {
  return a.squared < b.squared || (a.squared == b.squared && a.body->id < b.body->id);
}

static bool consider_neighbour(void *user, uint32_t index) {
  Flock *flock = user;
  const SkPhysics *physics = &flock->sim->physics;
  if (++flock->looked_at > MOST_LOOKED_AT) return false;
  SkVec offset = sk_sub(sk_body(physics, index)->position, sk_body(physics, flock->self)->position);
  Neighbour other = {sk_dot(offset, offset), sk_body(physics, index)};
  if (index == flock->self || other.squared > flock->reach * flock->reach) return true;
  if (flock->with ? !sk_tags_have(sk_body_extra(physics, index)->tags, flock->with)
                  : sk_actor_of_body(flock->sim, index)->type != sk_actor_of_body(flock->sim, flock->self)->type) {
    return true;
  }
  int at = flock->count;
  for (; at > 0 && is_nearer(other, flock->nearest[at - 1]); at--) flock->nearest[at] = flock->nearest[at - 1];
  flock->nearest[at] = other;
  flock->count += flock->count < NEIGHBOURS;
  return true;
}

static void sort_by_id(Flock *flock) {
  for (int i = 1; i < flock->count; i++) {
    Neighbour moved = flock->nearest[i];
    int at = i;
    for (; at > 0 && flock->nearest[at - 1].body->id > moved.body->id; at--)
      flock->nearest[at] = flock->nearest[at - 1];
    flock->nearest[at] = moved;
  }
}

static SkVec mind_neighbours(const SkSim *sim, uint32_t index, const SkSteering *steering) {
  const SkBody *body = sk_body(&sim->physics, index);
  Flock flock = {
      .sim = sim, .self = index, .with = steering->with, .reach = sk_max(steering->separate, steering->flock)};
  sk_visit_bodies(&sim->physics, sk_box_around(body->position, flock.reach), consider_neighbour, &flock);
  sort_by_id(&flock);
  SkVec apart = {0, 0}, headings = {0, 0}, offsets = {0, 0};
  int mates = 0;
  for (const Neighbour *other = flock.nearest; other < flock.nearest + flock.count; other++) {
    SkVec offset = sk_sub(other->body->position, body->position);
    double distance = sqrt(other->squared);
    if (distance < steering->separate) {
      /* Two on one point part by their ids. */
      SkVec away = distance > 1e-9 ? sk_scale(offset, -1 / distance) : sk_heading(body->id * 2.39996);
      apart = sk_add(apart, sk_scale(away, 1 - distance / steering->separate));
    }
    if (distance >= steering->flock) continue;
    headings = sk_add(headings, sk_unit(other->body->measured));
    offsets = sk_add(offsets, sk_scale(offset, 1 / steering->flock));
    mates++;
  }
  SkVec together = sk_add(sk_scale(headings, steering->align_weight), sk_scale(offsets, steering->cohere_weight));
  /* Crowding must be able to outweigh any one other urge. */
  return sk_add(sk_scale(apart, 3 * steering->separate_weight), sk_scale(together, mates ? 0.5 / mates : 0));
}

/* ---- Walls and limits ---- */

/* Turns a wish along and away from the walls that it, or the way the body is going, would meet. */
static SkVec avoid_walls(SkSim *sim, uint32_t index, SkVec wish, SkVec going, double look) {
  SkVec from = sk_body(&sim->physics, index)->position, heading = sk_unit(wish), normals = {0, 0};
  for (int probe = 0; probe < WALL_PROBES; probe++) {
    SkVec direction = probe == 0 ? going : heading;
    SkRayHit hit;
    if (!sk_body_cast(&sim->physics, index, from, sk_scale(direction, look), &hit)) {
      if (probe > 0) break;
      continue;
    }
    /* In a corner the normals add up to the way out of it. */
    normals = sk_add(normals, hit.impact.normal);
    SkVec normal = unit_or(normals, hit.impact.normal), along = quarter_turn(normal);
    double urgency = 1 - hit.impact.at;
    SkVec away = sk_add(sk_scale(along, sk_dot(along, going) < 0 ? -1 : 1), sk_scale(normal, urgency));
    heading = unit_or(sk_lerp(heading, sk_unit(away), sk_min(1, 2 * urgency)), normal);
  }
  return sk_scale(heading, sk_length(wish));
}

static SkVec turn_toward(SkVec facing, SkVec heading, double most) {
  if (most >= SK_PI) return heading;
  SkVec turn = sk_heading(most);
  if (sk_dot(facing, heading) >= turn.x) return heading;
  return sk_unit(sk_rotate(facing, sk_vec(turn.x, sk_cross(facing, heading) < 0 ? -turn.y : turn.y)));
}

static void apply_limits(SkSim *sim, uint32_t index, SkSteering *steering, SkVec wish) {
  SkBody *body = sk_body(&sim->physics, index);
  SkVec heading = turn_toward(body->facing, unit_or(wish, body->facing), steering->turn_rate * sim->clock.dt);
  SkVec change = sk_sub(sk_scale(heading, steering->speed * sk_min(sk_length(wish), 1)), steering->velocity);
  steering->velocity = sk_add(steering->velocity, sk_limit(change, steering->acceleration * sim->clock.dt));
  sk_body_turn(body, heading);
}

/* Whether it has long come no nearer to ending, though its target stands still: it has had time to stop and turn. */
static bool has_stalled(const SkSim *sim, SkSteering *steering, double left) {
  bool chasing = steering->quarry.id && !sk_same(sk_body(&sim->physics, steering->quarry.body)->measured, sk_vec(0, 0));
  if (chasing || isinf(left) || left < steering->least_left - SK_TOUCH_DEPTH) {
    steering->least_left = left;
    steering->seconds_stalled = 0;
  }
  steering->seconds_stalled += sim->clock.dt;
  return steering->seconds_stalled >
         STALL_SECONDS + 2 * SK_PI / steering->turn_rate + 3 * steering->speed / steering->acceleration;
}

/* ---- The move ---- */

static void hasten(SkMover *mover, double ratio) {
  SkSteering *steering = mover->steering;
  steering->speed = mover->speed;
  steering->acceleration = sk_max(steering->acceleration * ratio * ratio, SK_LEAST_STEERING_LIMIT);
  steering->turn_rate = sk_max(steering->turn_rate * ratio, SK_LEAST_STEERING_LIMIT);
  steering->wander = sk_min(steering->wander * ratio, SK_MAX_TURN_RATE);
  steering->velocity = sk_limit(sk_scale(steering->velocity, ratio), SK_MAX_SPEED);
  steering->seconds_stalled = 0;
  if (steering->ticks_left < (int64_t)SK_SAVED_TICKS)
    steering->ticks_left = (int64_t)sk_clamp((double)steering->ticks_left / ratio + 0.5, 0, (double)SK_SAVED_TICKS);
}

bool sk_move_steer(SkSim *sim, SkActor *actor, const SkSteering *steering, void *waiter) {
  SkSteering *kept = sk_mem_alloc(sim->memory, sizeof *kept);
  if (!kept) return false;
  *kept = *steering;
  kept->least_left = INFINITY;
  SkMover *mover = sk_move_begin(sim, actor, SK_MOVE_STEER, steering->speed, waiter);
  mover->steering = kept;
  if (actor->time_scale != 1) hasten(mover, sk_actor_pace(actor));
  kept->velocity = sk_limit(sk_actor_velocity(sim, actor), SK_MAX_SPEED);
  mover->target = sk_actor_position(sim, actor);
  return true;
}

static SkVec steer(SkSim *sim, uint32_t index, SkMover *mover) {
  SkSteering *steering = mover->steering;
  if (steering->quarry.id && !sk_member_lives(&sim->physics, steering->quarry)) return sk_move_end(sim, index, SK_GONE);
  const SkBody *body = sk_body(&sim->physics, index);
  Urge urge = follow_aim(sim, index, steering);
  if (urge.left <= SK_NEAR_ENOUGH) return sk_move_end(sim, index, SK_ARRIVED);
  if (sk_move_is_knocked_back(sim, body)) steering->least_left = INFINITY;
  /* Avoidance judges a wait for other bodies. */
  if (mover->options & SK_MOVE_AVOIDS && sk_avoid_is_hindered(sim, index)) steering->seconds_stalled = 0;
  if (has_stalled(sim, steering, urge.left)) return sk_move_end(sim, index, SK_BLOCKED);
  /* It is held up only if it falls short of what it asked for, which may be far less than its speed. */
  if (isinf(urge.left) ||
      sk_dot(body->measured, steering->velocity) >= SK_LEAST_HEADWAY * sk_dot(steering->velocity, steering->velocity)) {
    sk_move_excuse(mover);
  }

  bool aimless = steering->aim == SK_AIM_NONE;
  if (steering->wander > 0) {
    double turn = steering->wander * whim(sim, body->id);
    urge.wish = sk_rotate(urge.wish, sk_heading(aimless ? turn * sim->clock.dt : sk_clamp(turn / 4, -1.2, 1.2)));
  }
  if (steering->separate > 0 || steering->flock > 0) {
    SkVec social = mind_neighbours(sim, index, steering);
    /* With no aim the wish is the last tick's heading, so neighbours turn it by degrees and not all at once. */
    urge.wish = aimless ? unit_or(sk_add(urge.wish, sk_scale(social, sk_min(8 * sim->clock.dt, 1))), urge.wish)
                        : sk_add(urge.wish, social);
  }
  if (steering->wall_look > 0) {
    urge.wish = avoid_walls(sim, index, urge.wish, unit_or(steering->velocity, body->facing),
                            sk_min(steering->wall_look, urge.sight));
  }
  apply_limits(sim, index, steering, urge.wish);
  mover->target = sk_add(body->position, sk_scale(steering->velocity, EASE_SECONDS)); /* for the paths overlay */
  if (--steering->ticks_left <= 0) sk_move_review_later(sim, index);
  return steering->velocity;
}

static bool review(SkSim *sim, uint32_t body, SkMover *mover) {
  (void)sim, (void)body;
  return mover->steering->ticks_left <= 0;
}

static bool reached(SkSim *sim, uint32_t body, SkMover *mover) {
  const SkSteering *steering = mover->steering;
  if (steering->aim != SK_AIM_ARRIVE && steering->aim != SK_AIM_INTERCEPT) return false;
  return steering->quarry.id ? sk_host_made_it_touch(sim, body, steering->quarry)
                             : sk_host_took_it_to(sim, body, steering->point, steering->distance);
}

static SkBearings bearings(const SkSim *sim, uint32_t index) {
  const SkSteering *steering = sk_mover(sim, index)->steering;
  Urge urge = follow_aim(sim, index, steering);
  const SkBody *quarry = steering->quarry.id ? sk_body(&sim->physics, steering->quarry.body) : NULL;
  SkBearings bearings = {.left = sk_max(urge.left, 0), .straight = urge.sight};
  bearings.goal = bearings.turn = sk_mover(sim, index)->target;
  if (steering->aim != SK_AIM_ARRIVE && steering->aim != SK_AIM_INTERCEPT) return bearings;
  bearings.goal = bearings.turn = quarry ? quarry->position : steering->point;
  bearings.quarry = steering->quarry.id;
  bearings.reach = quarry ? sk_max(quarry->half_x, steering->distance) : 0;
  return bearings;
}

static void release(SkSim *sim, SkMover *mover) { sk_mem_free(sim->memory, mover->steering, sizeof(SkSteering)); }

static void code_urges(SkCodec *codec, SkSteering *steering) {
  double *looks[] = {&steering->wall_look, &steering->separate, &steering->flock};
  for (size_t i = 0; i < SK_COUNT_OF(looks); i++)
    *looks[i] = sk_code_between(codec, *looks[i], 0, SK_MAX_STEERING_LOOK, "a steering's reach");
  double *weights[] = {&steering->separate_weight, &steering->align_weight, &steering->cohere_weight};
  for (size_t i = 0; i < SK_COUNT_OF(weights); i++)
    *weights[i] = sk_code_between(codec, *weights[i], 0, SK_MAX_STEERING_WEIGHT, "a steering's weight");
  steering->wander = sk_code_between(codec, steering->wander, 0, SK_MAX_TURN_RATE, "a steering's wander");
  steering->with = sk_code_name(codec, steering->with, SK_NAME_OPTIONAL, "a steering's tag");
}

static void code(SkCodec *codec, SkSim *sim, SkMover *mover) {
  SkSteering steering = codec->reading ? (SkSteering){.speed = mover->speed} : *mover->steering;
  steering.aim = (SkAim)sk_code_uint(codec, steering.aim, SK_AIM_NONE, "a steering's aim");
  steering.quarry = sk_member_code(codec, &sim->physics, steering.quarry, sim->last_id);
  steering.point = sk_code_vec(codec, steering.point, SK_SAVED_COORDINATE, "a steering's aim");
  steering.distance = sk_code_between(codec, steering.distance, 0, 4 * SK_SAVED_COORDINATE, "a steering's distance");
  steering.clockwise = sk_code_flag(codec, steering.clockwise);
  steering.acceleration =
      sk_code_between(codec, steering.acceleration, SK_LEAST_STEERING_LIMIT, INFINITY, "a steering's limit");
  steering.turn_rate =
      sk_code_between(codec, steering.turn_rate, SK_LEAST_STEERING_LIMIT, INFINITY, "a steering's limit");
  code_urges(codec, &steering);
  steering.ticks_left = (int64_t)sk_code_uint(codec, (uint64_t)steering.ticks_left, INT64_MAX, "a steering's time");
  steering.velocity = sk_code_vec(codec, steering.velocity, SK_SAVED_SPEED, "a velocity");
  steering.least_left = sk_code_number(codec, steering.least_left, INFINITY, "a steering's progress");
  steering.seconds_stalled =
      sk_code_between(codec, steering.seconds_stalled, 0, SK_SAVED_PROGRESS, "a steering's progress");
  if (!codec->reading) return;
  mover->steering = sk_mem_alloc(sim->memory, sizeof steering);
  if (!mover->steering) sk_code_out_of_memory(codec);
  *mover->steering = steering;
}

static void describe(const SkSim *sim, uint32_t body, SkBuffer *text) {
  (void)sim, (void)body;
  sk_print(text, "the end of its steering");
}

static void carry_on(SkSim *sim, uint32_t body, const SkMoveMemo *memo) {
  SkSteering *steering = sk_mover(sim, body)->steering;
  steering->velocity = memo->velocity;
  steering->ticks_left = memo->ticks_left;
  steering->least_left = memo->least_left;
  steering->seconds_stalled = memo->seconds_stalled;
}

const SkMoveClass sk_steer_class = {
    .steer = steer,
    .review = review,
    .reached = reached,
    .bearings = bearings,
    .release = release,
    .hasten = hasten,
    .code = code,
    .describe = describe,
    .carry_on = carry_on,
};
