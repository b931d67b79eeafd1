/* Off the ground and back: a jump, a jump to a point, or a drop. The flight is the body's, and outlasts the move. */
#include "sim/moves/ground_internal.h"

/* A mover's `planned`. */
enum { NOT_YET, IN_THE_AIR, BOUND_FOR_TARGET };
#define FARTHEST_GATHERED 4096.0

/* ---- Leaps ---- */

bool sk_leap_at(SkSim *sim, uint32_t index, SkVec point, double speed, SkLeap *leap, bool *is_to_ground) {
  SkTerrain terrain = sk_terrain_of(&sim->physics, index);
  SkVec from = sk_terrain_flip(&terrain, sk_body(&sim->physics, index)->position), size = sk_terrain_size(&terrain);
  SkVec reach = {fabs(point.x - from.x) + size.x, fabs(point.y - from.y) + sk_leap_highest(&terrain) + size.y};
  sk_terrain_gather(&terrain, index, sk_limit(reach, FARTHEST_GATHERED), false);
  const SkMover *mover = sk_mover(sim, index);
  if (mover->kind == SK_MOVE_TREK) terrain.passed = mover->trek->quarry.id;
  SkFoothold hold;
  *is_to_ground = sk_terrain_ground(&terrain, point, size.y * 0.75, size.y * 0.75, &hold) == SK_FOUND_GROUND;
  if (!*is_to_ground) return sk_leap_through(&terrain, from, point, speed, leap);
  double near = sk_min(size.x / 4, 1);
  SkTread tread = {{point.x - near, point.x + near}, hold.at.y - near * hold.slope, hold.slope};
  if (!sk_leap_jump(&terrain, from, hold.at, speed, &tread, leap)) return false;
  /* It leads a platform that is moving sideways. */
  double drift = hold.body == SK_NONE ? 0 : sk_body(&sim->physics, hold.body)->measured.x;
  leap->flight.carried = drift / sk_actor_pace(sk_actor_of_body(sim, index));
  leap->flight.aim =
      sk_clamp(leap->flight.aim + leap->flight.carried * leap->seconds, -SK_MAX_COORDINATE, SK_MAX_COORDINATE);
  leap->to.x = leap->flight.aim;
  return true;
}

bool sk_leap_begin(SkSim *sim, uint32_t index, const SkLeap *leap) {
  SkPhysics *physics = &sim->physics;
  sk_body_teleport(physics, index, sk_vec(leap->from.x, leap->from.y * sk_walker(physics, index)->down + 0.0));
  sk_move_face_side(sk_body(physics, index), leap->flight.own);
  if (leap->drops) return sk_walker_drop(physics, index);
  sk_walker_leap(physics, index, leap->flight, sk_actor_pace(sk_actor_of_body(sim, index)));
  return true;
}

typedef struct Tracing {
  const SkTerrain *terrain;
  SkPathVisit *visit;
  void *user;
} Tracing;

static void trace(void *user, SkVec point) {
  const Tracing *tracing = user;
  tracing->visit(tracing->user, sk_terrain_flip(tracing->terrain, point));
}

void sk_leap_path(const SkSim *sim, uint32_t index, SkLeap leap, SkPathVisit *visit, void *user) {
  SkTerrain terrain = sk_terrain_of((SkPhysics *)&sim->physics, index); /* a query changes only the walls' index */
  Tracing tracing = {&terrain, visit, user};
  trace(&tracing, leap.from);
  sk_leap_try(&terrain, &leap, leap.to.y + 1, trace, &tracing);
}

void sk_flight_path(const SkSim *sim, uint32_t index, SkPathVisit *visit, void *user) {
  enum { HEIGHTS_DRAWN = 32 };
  const SkWalker *walker = sk_body_walks(&sim->physics, index) ? sk_walker(&sim->physics, index) : NULL;
  if (!walker || walker->grounded) return;
  const SkBody *body = sk_body(&sim->physics, index);
  SkVec from = {body->position.x, body->position.y * walker->down};
  sk_leap_path(sim, index, (SkLeap){from, {0, from.y + HEIGHTS_DRAWN * body->half_y}, walker->flight, .drops = false},
               visit, user);
}

/* ---- The moves ---- */

/* A jump's `target` is its sideways speed and its height. */
void sk_move_jump(SkSim *sim, const SkActor *actor, double height, double sideways, void *waiter) {
  sk_move_begin(sim, actor, SK_MOVE_JUMP, fabs(sideways), waiter)->target = sk_vec(sideways, height);
}

void sk_move_jump_to(SkSim *sim, const SkActor *actor, SkVec target, double speed, void *waiter) {
  sk_move_begin(sim, actor, SK_MOVE_JUMP_TO, speed, waiter)->target = target;
}

void sk_move_drop(SkSim *sim, const SkActor *actor, void *waiter) {
  sk_move_begin(sim, actor, SK_MOVE_DROP, 0, waiter);
}

static bool jump(SkSim *sim, uint32_t index, SkMover *mover) {
  SkTerrain terrain = sk_terrain_of(&sim->physics, index);
  double height = sk_min(mover->target.y, terrain.rig->gait.jump);
  if (height <= 0) return false;
  SkFlight flight = {.fall = -sqrt(2 * terrain.gravity * height), .own = copysign(mover->speed, mover->target.x)};
  sk_move_face_side(sk_body(&sim->physics, index), flight.own);
  sk_walker_leap(&sim->physics, index, flight, 1);
  return true;
}

static bool jump_to(SkSim *sim, uint32_t index, SkMover *mover) {
  double down = sk_walker(&sim->physics, index)->down,
         speed = mover->speed / sk_actor_pace(sk_actor_of_body(sim, index));
  SkLeap leap;
  bool is_to_ground;
  if (!sk_leap_at(sim, index, sk_vec(mover->target.x, mover->target.y * down), speed, &leap, &is_to_ground))
    return false;
  if (is_to_ground) {
    mover->planned = BOUND_FOR_TARGET;
    mover->target = sk_vec(leap.to.x, leap.to.y * down);
  }
  return sk_leap_begin(sim, index, &leap);
}

static SkOutcome outcome_of(const SkSim *sim, uint32_t index, const SkMover *mover) {
  const SkBody *body = sk_body(&sim->physics, index);
  SkVec miss = sk_sub(body->position, mover->target);
  bool is_there =
      fabs(miss.x) <= body->half_x && (fabs(miss.y) <= body->half_y || sk_walker(&sim->physics, index)->ground.id);
  return mover->planned != BOUND_FOR_TARGET || is_there ? SK_ARRIVED : SK_BLOCKED;
}

static SkVec steer(SkSim *sim, uint32_t index, SkMover *mover) {
  if (!sk_body_walks(&sim->physics, index)) return sk_move_end(sim, index, SK_NO_PATH);
  if (sk_move_footing(sim, index, mover)) {
    if (mover->planned != NOT_YET) return sk_move_end(sim, index, outcome_of(sim, index, mover));
    mover->planned = IN_THE_AIR;
    bool has_left = mover->kind == SK_MOVE_JUMP      ? jump(sim, index, mover)
                    : mover->kind == SK_MOVE_JUMP_TO ? jump_to(sim, index, mover)
                                                     : sk_walker_drop(&sim->physics, index);
    if (!has_left) return sk_move_end(sim, index, SK_NO_PATH);
  }
  if (mover->planned != NOT_YET) sk_move_review_later(sim, index);
  return sk_vec(0, 0);
}

static bool review(SkSim *sim, uint32_t index, SkMover *mover) {
  return sk_walker(&sim->physics, index)->grounded && outcome_of(sim, index, mover) == SK_ARRIVED;
}

static void describe(const SkSim *sim, uint32_t body, SkBuffer *text) {
  sk_print(text, sk_mover(sim, body)->planned == NOT_YET ? "ground to leave" : "its landing");
}

const SkMoveClass sk_jump_class = {.steer = steer, .review = review, .describe = describe, .path = sk_flight_path};
const SkMoveClass sk_jump_to_class = {.steer = steer, .review = review, .describe = describe, .path = sk_flight_path};
const SkMoveClass sk_drop_class = {.steer = steer, .review = review, .describe = describe, .path = sk_flight_path};
