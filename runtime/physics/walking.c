/* The walkers' part of a step: each is carried by its ground, pushed by what has run into it, and then goes its way. */
#include "physics/internal.h"
#include "physics/walkers.h"

#define LEAST_DRIFT 0.5
#define PARTING_SPEED 120.0 /* of two walkers that overlap */
#define NEARBY 1.0
enum { PAIRS_PER_QUERY = 32 };

/* Its own speed on the ground. */
static double pace_of(const SkBody *body) { return body->flags & SK_BODY_FROZEN ? 0 : body->command.x; }

void sk_walker_drive(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  SkWalker *walker = sk_walker(physics, index);
  if (!sk_walker_is_settled(physics, body, walker)) sk_walker_settle(physics, index);
  SkFlight *flight = &walker->flight;
  if (walker->grounded) {
    flight->own = pace_of(body);
    body->velocity = sk_vec(flight->own + flight->drift, 0);
    uint32_t ground = sk_walker_ground(physics, index);
    if (ground != SK_NONE) body->velocity = sk_add(body->velocity, sk_body(physics, ground)->measured);
  } else {
    double fall = flight->fall + fabs(sk_body_pull(physics, index).y) * walker->tempo / 2;
    double own = flight->hold > 0 ? 0 : flight->own;
    body->velocity = sk_scale(sk_vec(own + flight->drift + flight->carried, fall * walker->down), walker->tempo);
  }
  walker->meant = body->velocity = sk_velocity_in_range(body->velocity);
  walker->has_company = false;
}

/* ---- Who has company ---- */

static bool are_near(const SkBody *a, const SkBody *b, double dt) {
  double closing = NEARBY + (fabs(a->velocity.x) + fabs(b->velocity.x)) * dt;
  return fabs(a->position.x - b->position.x) <= closing + a->half_x + b->half_x &&
         fabs(a->position.y - b->position.y) <=
             closing + (fabs(a->velocity.y) + fabs(b->velocity.y)) * dt + a->half_y + b->half_y;
}

/* Walkers that have met often stand so for a while, and then neither has anything to do about the other. */
static bool stand_side_by_side(const SkBody *a, const SkBody *b) {
  return a->flags & b->flags & SK_BODY_WALKING && sk_same(a->velocity, sk_vec(0, 0)) &&
         sk_same(b->velocity, sk_vec(0, 0)) &&
         fabs(a->position.x - b->position.x) >= (double)a->half_x + b->half_x - SK_SKIN / 2;
}

static bool give_company(void *physics, uint32_t index) {
  if (sk_body_walks(physics, index)) sk_walker(physics, index)->has_company = true;
  return true;
}

/* False if it is cheaper for each to look about it. */
static bool find_company(SkPhysics *physics) {
  if (physics->pairs.count + physics->kinematic.count > PAIRS_PER_QUERY * physics->walkers->count) return false;
  SK_EACH (const SkKeyed, pair, physics->pairs) {
    if (pair->key & SK_WALL_BIT) continue;
    const SkBody *a = sk_body(physics, sk_high(pair->number)), *b = sk_body(physics, sk_low(pair->number));
    if (!((a->flags | b->flags) & SK_BODY_WALKING) || !are_near(a, b, physics->dt) || stand_side_by_side(a, b))
      continue;
    give_company(physics, sk_high(pair->number));
    give_company(physics, sk_low(pair->number));
  }
  /* Those that are not solid have no pairs. */
  SK_EACH_ENTRY (entry, physics->kinematic)
    sk_grid_visit(&physics->ghosts, sk_body(physics, (uint32_t)entry->number)->fat, give_company, physics);
  return true;
}

/* ---- One walker's step ---- */

typedef struct Going {
  SkTerrain terrain;
  uint32_t index;
  SkWalker *walker;
  SkVec at;
  SkVec shove;            /* what the solver has added to its travel */
  double parting;         /* how many skins it is to go sideways, out of other walkers */
  uint32_t overlapped[2]; /* one of those on its left, and on its right; or SK_NONE */
  double impact;          /* the speed at which it landed */
  SkVec normal;           /* of what it landed on */
} Going;

/* How its ground has moved its feet since the last step. One that has been put far off leaves it behind. */
static SkVec carry_of(const Going *going) {
  const SkTerrain *terrain = &going->terrain;
  uint32_t index = sk_walker_ground(terrain->physics, going->index);
  if (index == SK_NONE) return sk_vec(0, 0);
  const SkWalker *walker = going->walker;
  const SkBody *ground = sk_body(terrain->physics, index);
  SkVec carry = sk_sub(ground->position, walker->ground_at), size = sk_terrain_size(terrain);
  if (sk_distance(carry, sk_scale(ground->measured, terrain->physics->dt)) > size.x + size.y) return sk_vec(0, 0);
  SkVec turn = {sk_dot(walker->ground_facing, ground->facing), sk_cross(walker->ground_facing, ground->facing)};
  if (ground->rig->rotates && turn.y != 0 && fabs(turn.y) < turn.x) {
    SkVec feet = {0, terrain->down > 0 ? terrain->extent.max.y : terrain->extent.min.y};
    SkVec arm = sk_sub(sk_add(walker->placed, feet), walker->ground_at);
    carry = sk_add(carry, sk_sub(sk_rotate(arm, turn), arm));
  }
  return sk_terrain_flip(terrain, carry);
}

/* Along each axis in turn, as far as all but one body allow. */
static void shift(Going *going, SkVec travel, uint32_t passed) {
  SkTerrain *terrain = &going->terrain;
  const SkVec upright = {0, travel.y}, level = {travel.x, 0};
  const SkVec legs[] = {travel.y < 0 ? upright : level, travel.y < 0 ? level : upright};
  terrain->passed = passed;
  for (size_t i = 0; i < SK_COUNT_OF(legs); i++) {
    SkBrush brush;
    if (sk_same(legs[i], sk_vec(0, 0))) continue;
    sk_terrain_cast(terrain, going->at, legs[i], &brush);
    going->at = sk_add(going->at, sk_scale(legs[i], brush.at));
  }
  terrain->passed = going->walker->through;
}

/* The deepest of the bodies that it is inside. */
typedef struct Intrusion {
  Going *going;
  SkVec push, travel, normal;
  uint64_t order;
  uint32_t body;
} Intrusion;

static void part_from(Going *going, const SkTerrainBlock *block) {
  const SkPhysics *physics = going->terrain.physics;
  double left = going->at.x - block->box.min.x, right = block->box.max.x - going->at.x;
  bool leftward = left != right ? left < right : sk_body(physics, going->index)->id < sk_body(physics, block->body)->id;
  double depth = sk_min(sk_min(left, right), PARTING_SPEED * physics->dt);
  /* In whole skins, so that the sum does not depend on its order. */
  going->parting += (leftward ? -1 : 1) * ceil(depth / SK_SKIN);
  if (block->body < going->overlapped[leftward]) going->overlapped[leftward] = block->body;
}

static void note_intrusion(void *user, const SkTerrainBlock *block) {
  Intrusion *intrusion = user;
  Going *going = intrusion->going;
  if (block->wall != SK_NONE ||
      sk_block_beyond(block, sk_block_nearest_plane(block, going->at), going->at) >= (block->walks ? -1 : -2) * SK_SKIN)
    return;
  /* It leaves by the face that came at it. */
  SkVec before = sk_add(going->at, block->travel), push;
  int plane = sk_block_nearest_plane(block, before);
  SkVec normal = block->normals[plane];
  double depth = -sk_block_beyond(block, plane, going->at);
  bool was_outside = sk_block_beyond(block, plane, before) >= -SK_SOLE - sk_length(block->travel) / 4;
  if (sk_terrain_bears(&going->terrain, normal) && (was_outside || !(block->one_way || block->loose))) {
    push = sk_vec(0, depth / normal.y);
  } else if (block->one_way || block->loose) {
    if (block->walks) part_from(going, block);
    return;
  } else {
    push = sk_scale(normal, depth);
  }
  double more = sk_dot(push, push) - sk_dot(intrusion->push, intrusion->push);
  if (more < 0 || (more == 0 && block->order > intrusion->order)) return;
  *intrusion = (Intrusion){going, push, block->travel, normal, block->order, block->body};
}

static void land(Going *going, uint32_t ground, SkVec normal) {
  const SkPhysics *physics = going->terrain.physics;
  SkWalker *walker = going->walker;
  double sinking = ground == SK_NONE ? 0 : sk_body(physics, ground)->measured.y * walker->down;
  going->impact = sk_max(0, walker->flight.fall * walker->tempo - sinking);
  going->normal = normal;
  sk_walker_stand(physics, walker, ground);
}

static void give_way(Going *going) {
  SkPhysics *physics = going->terrain.physics;
  SkWalker *walker = going->walker;
  Intrusion intrusion = {.going = going, .order = UINT64_MAX};
  sk_terrain_visit(&going->terrain, (SkBox){going->at, going->at}, sk_vec(0, 0), note_intrusion, &intrusion);
  if (intrusion.order == UINT64_MAX) return;
  double its_fall = sk_speed_in_range(intrusion.travel.y / physics->dt / walker->tempo);
  if (walker->grounded && intrusion.push.x != 0) {
    going->shove.x += intrusion.push.x;
    return;
  }
  shift(going, intrusion.push, sk_body(physics, intrusion.body)->id);
  if (walker->grounded) return;
  if (intrusion.push.y > 0) walker->flight.fall = sk_max(walker->flight.fall, its_fall);
  if (intrusion.push.x == 0 && intrusion.push.y < 0 && walker->flight.fall >= its_fall)
    land(going, intrusion.body, intrusion.normal);
}

/* The point of its outline that faces `normal`, in the world's frame. */
static SkVec point_against(const Going *going, SkVec normal) {
  SkBox extent = going->terrain.extent;
  SkVec side = {normal.x > 0 ? extent.min.x : extent.max.x, normal.y > 0 ? extent.min.y : extent.max.y};
  return sk_add(sk_terrain_flip(&going->terrain, going->at),
                sk_vec(normal.x != 0 ? side.x : 0, normal.y != 0 ? side.y : 0));
}

static void bump(const Going *going, const SkBrush *brush) {
  SkPhysics *physics = going->terrain.physics;
  SkVec normal = sk_terrain_flip(&going->terrain, brush->normal);
  sk_body_meets(physics, &(SkMeeting){going->index, brush->body, normal, point_against(going, normal)},
                going->walker->meant);
}

static double parting_of(const Going *going) {
  double most = PARTING_SPEED * going->terrain.physics->dt;
  return sk_clamp(going->parting * SK_SKIN, -most, most);
}

static void fly(Going *going) {
  SkWalker *walker = going->walker;
  double seconds = going->terrain.physics->dt * walker->tempo;
  int parts = sk_terrain_flight_parts(&going->terrain, seconds);
  SkFlown flown = {0};
  shift(going, sk_add(going->shove, sk_vec(parting_of(going), 0)), walker->through);
  int part = 0;
  for (; part < parts && !flown.landed; part++)
    sk_terrain_fly(&going->terrain, &going->at, &walker->flight, seconds / parts, &flown);
  if (flown.brushed && !walker->flight.aimed) bump(going, &flown.brush);
  if (!flown.landed) return;
  /* A platform that it has jumped from has already made all of this step's move. */
  double spare = flown.spare + seconds * (parts - part) / parts;
  if (flown.ground.body != SK_NONE) shift(going, sk_vec(walker->flight.carried * spare, 0), walker->through);
  land(going, flown.ground.body, flown.ground.normal);
  walker->wedged = flown.wedged;
}

static void step_off(Going *going, double dx) {
  sk_walker_take_off(going->terrain.physics, going->index, true);
  shift(going, sk_vec(dx + copysign(SK_TOE, dx), 0), 0);
}

/* False if it has no ground to walk on. */
static bool walk(Going *going, double reach) {
  SkPhysics *physics = going->terrain.physics;
  SkWalker *walker = going->walker;
  SkFoothold hold;
  SkBrush brush;
  if (!sk_walker_find_hold(&going->terrain, walker, going->at, reach, &hold)) return false;
  /* A platform does not carry it into a ceiling. */
  if (hold.at.y < going->at.y - SK_SOLE &&
      sk_terrain_cast(&going->terrain, going->at, sk_sub(hold.at, going->at), &brush))
    hold.at = going->at;
  sk_terrain_walk(&going->terrain, &hold, parting_of(going), &brush); /* which takes it off no ledge */
  double dx = (walker->flight.own + walker->flight.drift) * physics->dt + going->shove.x, goal = hold.at.x + dx;
  brush = (SkBrush){0, {dx < 0 ? 1 : -1, 0}, going->overlapped[dx > 0], true};
  SkHalt halt = dx != 0 && brush.body != SK_NONE ? SK_HALT_BODY : sk_terrain_walk(&going->terrain, &hold, dx, &brush);
  walker->wedged &= hold.at.x == going->at.x;
  going->at = hold.at;
  sk_walker_stand(physics, walker, hold.body);
  if (halt == SK_HALT_LEDGE) {
    step_off(going, goal - hold.at.x);
  } else if (halt) {
    if (walker->flight.drift * dx > 0) walker->flight.drift = 0;
    if (walker->flight.own * dx > 0) walker->halt = (uint8_t)halt;
    walker->blocker = brush.body == SK_NONE ? (SkMember){0} : (SkMember){sk_body(physics, brush.body)->id, brush.body};
    bump(going, &brush);
  }
  return true;
}

static void take_from_solver(Going *going) {
  SkPhysics *physics = going->terrain.physics;
  SkBody *body = sk_body(physics, going->index);
  SkWalker *walker = going->walker;
  double spin;
  SkVec change = sk_sub(body->velocity, walker->meant), correction = sk_solver_correction(physics, body, &spin);
  body->solver_slot = SK_NONE;
  /* With no contacts it is a joint that pulls, and that lasts. */
  bool pulled = body->flags & SK_BODY_ALOOF && physics->joints.count;
  SkVec lasting = {pulled && !walker->grounded ? change.x : 0, pulled || !walker->grounded ? change.y : 0};
  if (!sk_same(lasting, sk_vec(0, 0))) sk_walker_knock(physics, going->index, lasting);
  going->shove = sk_terrain_flip(&going->terrain, sk_scale(sk_add(sk_sub(change, lasting), correction), physics->dt));
}

/* The solver needs its walls only while a dynamic body may press it against one. */
static void mind_pressers(const Going *going) {
  SkPhysics *physics = going->terrain.physics;
  SkBody *body = sk_body(physics, going->index);
  bool pressed = false;
  for (size_t i = 0; i < going->terrain.body_count && !pressed; i++) {
    const SkBody *other = sk_body(physics, going->terrain.bodies[i]);
    pressed = (other->flags & (SK_BODY_PUSHABLE | SK_BODY_WALKING)) == SK_BODY_PUSHABLE &&
              other->id != going->walker->ground.id && are_near(body, other, 0);
  }
  if (pressed && body->flags & SK_BODY_ALOOF) sk_body_unpair(physics, going->index);
  body->flags = pressed ? body->flags & ~(uint32_t)SK_BODY_ALOOF : body->flags | SK_BODY_ALOOF;
}

static void report(const Going *going) {
  SkPhysics *physics = going->terrain.physics;
  SkWalker *walker = going->walker;
  SkPoise poise = walker->grounded ? SK_POISE_STANDING : SK_POISE_FLYING;
  if (poise != walker->poise && walker->poise != SK_POISE_NEW) {
    SkVec normal = sk_terrain_flip(&going->terrain, going->normal);
    double impulse = sk_min(going->impact * going->terrain.rig->mass, SK_LARGEST_IMPULSE);
    SkBump bump = {going->index, walker->ground.id, {normal, point_against(going, normal), impulse}};
    SK_PUSH(physics->memory, physics->walkers->footfalls, (SkFootfall){bump, walker->grounded});
  }
  walker->poise = (uint8_t)poise;
}

static void finish(Going *going) {
  SkPhysics *physics = going->terrain.physics;
  SkBody *body = sk_body(physics, going->index);
  SkWalker *walker = going->walker;
  SkBox swept = sk_body_box(body);
  SkVec from = body->position;
  walker->placed = body->position =
      sk_terrain_flip(&going->terrain, sk_vec(sk_clamp(going->at.x, -SK_MAX_COORDINATE, SK_MAX_COORDINATE),
                                              sk_clamp(going->at.y, -SK_MAX_COORDINATE, SK_MAX_COORDINATE)));
  body->measured = sk_velocity_in_range(sk_scale(sk_sub(body->position, from), 1 / physics->dt));
  if (!sk_body_is_in_fat_box(body)) sk_body_refit(physics, going->index, swept);
  SkProspect *outlook = &walker->outlook;
  double dx = body->position.x - from.x;
  if (walker->ground.id || dx * outlook->way < 0 || body->position.x * outlook->way > outlook->clear ||
      fabs(dx * outlook->slope - (body->position.y - from.y) * walker->down) > SK_SKIN)
    outlook->way = 0;
}

static void go(SkPhysics *physics, uint32_t index, bool is_alone) {
  const SkBody *body = sk_body(physics, index);
  Going going = {sk_terrain_of(physics, index), index, sk_walker(physics, index), .overlapped = {SK_NONE, SK_NONE},
                 .normal = {0, -1}};
  SkWalker *walker = going.walker;
  going.at = sk_terrain_flip(&going.terrain, body->position);
  going.terrain.passed = walker->through;
  if (body->solver_slot != SK_NONE) take_from_solver(&going);
  SkVec carry = carry_of(&going);
  double stride = (sk_length(walker->meant) + sk_length(body->velocity)) * physics->dt + sk_length(going.shove);
  double reach = stride + sk_length(carry) + going.terrain.step + PARTING_SPEED * physics->dt + NEARBY;
  sk_terrain_gather(&going.terrain, index, sk_vec(reach, reach), true);
  /* It may be about to leave its fat box, and so meet one with which it has no pair. */
  for (size_t i = 0; i < going.terrain.body_count; i++) give_company(physics, going.terrain.bodies[i]);
  bool rides = walker->ground.id != 0;
  shift(&going, carry, rides ? walker->ground.id : walker->through);
  if (going.terrain.body_count) give_way(&going);
  if (!walker->grounded || !walk(&going, rides ? going.terrain.step + fabs(carry.x) : SK_SOLE)) {
    if (walker->grounded) sk_walker_take_off(physics, index, true);
    fly(&going);
  }
  finish(&going);
  mind_pressers(&going);
  report(&going);
  if (is_alone && walker->grounded && !walker->ground.id && !walker->outlook.way && body->measured.x != 0)
    sk_walker_look(physics, index, body->measured.x < 0 ? -1 : 1, sk_terrain_size(&going.terrain).x + stride);
}

/* Most go along a face that they have looked over, with no one near. False if this one needs more thought. */
static inline bool go_plainly(const SkPhysics *physics, SkBody *body, SkWalker *walker) {
  if (!walker->grounded || walker->poise != SK_POISE_STANDING || walker->ground.id || body->solver_slot != SK_NONE ||
      !(body->flags & SK_BODY_ALOOF))
    return false;
  const SkProspect *outlook = &walker->outlook;
  SkVec velocity = {walker->meant.x, walker->meant.x * outlook->slope * walker->down + 0.0};
  SkVec from = body->position, to = sk_add(from, sk_scale(velocity, physics->dt));
  if (velocity.x != 0 && (velocity.x * outlook->way <= 0 || to.x * outlook->way > outlook->clear || !sk_in_world(to)))
    return false;
  body->position = to;
  if (!sk_body_is_in_fat_box(body)) {
    body->position = from;
    return false;
  }
  walker->placed = to;
  body->measured = velocity;
  return true;
}

void sk_walkers_move(SkPhysics *physics) {
  SkWalkers *walkers = physics->walkers;
  double kick_kept = sk_kick_kept(physics);
  walkers->footfalls.count = 0;
  physics->walls.calm = physics->walls.revision;
  bool knows_company = walkers->count && find_company(physics);
  for (size_t word = 0; word < walkers->members.count; word++) {
    for (uint64_t due = walkers->members.items[word]; due;) {
      uint32_t index = sk_bits_pop(&due, word);
      SkBody *body = sk_body(physics, index);
      SkWalker *walker = sk_walker(physics, index);
      bool is_alone = knows_company && !walker->has_company && !(body->flags & SK_BODY_CROWDED);
      body->flags &= ~(uint32_t)(SK_BODY_GUARDED | SK_BODY_CLEAR | SK_BODY_WAYPOINTS | SK_BODY_REFILTER);
      body->wall_gap = INFINITY;
      walker->halt = SK_HALT_NONE;
      if (!is_alone || !go_plainly(physics, body, walker)) go(physics, index, is_alone);
      double *drift = &walker->flight.drift;
      if (*drift != 0 && walker->grounded) *drift = fabs(*drift) < LEAST_DRIFT ? 0 : *drift * kick_kept;
    }
  }
}
