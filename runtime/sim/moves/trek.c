/* To a point or after an actor, across platforms: following a way, and knowing when to ask for another. */
#include "physics/save/save.h"
#include "sim/moves/ground_internal.h"

enum { MOST_MISSES = 5 };
#define BRINK (SK_TOE / 2) /* how near it goes to where it would fall */

void sk_move_across_platforms(SkSim *sim, const SkActor *actor) {
  SkMover *mover = sk_mover(sim, actor->body);
  SkTrek *trek = sk_treks(sim) ? sk_mem_alloc(sim->memory, sizeof *trek) : NULL;
  if (!trek) return;
  trek->quarry = mover->quarry;
  trek->asked = sk_sim_next_step(sim);
  mover->trek = trek;
  mover->kind = SK_MOVE_TREK;
  sim->treks->count++;
}

static void ask(const SkSim *sim, SkTrek *trek) {
  if (!trek->asked) trek->asked = sim->clock.tick;
}

static SkVec lose_way(const SkSim *sim, SkTrek *trek) {
  trek->state = SK_TREK_LOST;
  ask(sim, trek);
  return sk_vec(0, 0);
}

static SkVec miss(SkSim *sim, uint32_t index, SkTrek *trek) {
  return ++trek->misses > MOST_MISSES ? sk_move_end(sim, index, SK_BLOCKED) : lose_way(sim, trek);
}

static bool is_near(const SkBody *body, SkVec a, SkVec b) {
  return fabs(a.x - b.x) <= body->half_x && fabs(a.y - b.y) <= sk_max(body->rig->gait.step, 1);
}

/* Whether it is in the middle of a jump or a fall, and so will soon be somewhere else. */
static bool is_passing(const SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  if (sk_body_walks(physics, index)) return !sk_walker(physics, index)->grounded;
  return body->rig->type == SK_DYNAMIC && sk_body_gravity(physics, index) != 0 && body->measured.y != 0 &&
         sk_body_extra(physics, index)->footing == SK_FOOTING_NONE;
}

/* Asks again if the walls, the walker or the quarry have changed. */
static void look(SkSim *sim, uint32_t index, SkMover *mover) {
  SkTrek *trek = mover->trek;
  SkPhysics *physics = &sim->physics;
  trek->ticks_to_look = sk_trek_ticks_between_looks(sim);
  if (trek->terms != sk_trek_terms(sim, index)) lose_way(sim, trek);
  if (trek->revision != physics->walls.revision || sk_walker(physics, index)->ground.id) ask(sim, trek);
  if (!trek->quarry.id || is_passing(physics, trek->quarry.body)) return;
  SkTerrain terrain = sk_terrain_of(physics, index);
  SkVec aim = sk_trek_aim(sim, &terrain, mover), beside = sk_tread_at(&trek->tread, aim.x);
  if (sk_distance(aim, trek->aim) <= 1) return;
  trek->misses = 0;
  bool stays = !trek->falls_short && !trek->is_aloft && beside.x == aim.x && fabs(beside.y - aim.y) <= terrain.step;
  if (stays) {
    trek->aim = aim;
    trek->goal = trek->end = beside;
  } else {
    ask(sim, trek);
  }
}

/* Those of a kind pass each other in a leap, or a crowd would knock itself off every ledge. */
static bool weave(SkSim *sim, uint32_t index, const SkLeap *leap) {
  if (!sk_leap_begin(sim, index, leap)) return false;
  sk_walker(&sim->physics, index)->weaves = true;
  return true;
}

/* A jump to `dx` along its own ground. */
static bool find_hop(SkSim *sim, uint32_t index, SkVec at, double dx, bool minds_bodies, SkLeap *leap) {
  SkTerrain terrain = sk_terrain_of(&sim->physics, index);
  SkFoothold hold;
  SkBrush brush;
  if (sk_terrain_ground(&terrain, at, SK_SOLE, SK_SOLE, &hold) != SK_FOUND_GROUND ||
      sk_terrain_walk(&terrain, &hold, dx, &brush))
    return false;
  SkTread tread = {{hold.at.x - 1, hold.at.x + 1}, hold.at.y - hold.slope, hold.slope};
  if (minds_bodies) sk_terrain_gather(&terrain, index, sk_vec(fabs(dx) + 1, sk_leap_highest(&terrain)), true);
  double speed = sk_mover(sim, index)->speed / sk_actor_pace(sk_actor_of_body(sim, index));
  return sk_leap_jump(&terrain, at, hold.at, speed, &tread, leap);
}

/* Over a body that stands in its way, if its way goes on beyond; or past one of its kind that keeps it from a leap. */
static bool hop_over(SkSim *sim, uint32_t index, const SkMover *mover, SkVec at, double dx) {
  SkPhysics *physics = &sim->physics;
  const SkWalker *walker = sk_walker(physics, index);
  SkTrek *trek = mover->trek;
  if (!(mover->options & SK_MOVE_HOPS) || !walker->halt || !walker->blocker.id ||
      walker->blocker.id == trek->quarry.id || !sk_member_lives(physics, walker->blocker))
    return false;
  const SkBody *body = sk_body(physics, index), *other = sk_body(physics, walker->blocker.body);
  double way = dx < 0 ? -1 : 1, span = (other->position.x - at.x) * way + other->half_x + body->half_x + 1;
  if (other->measured.x * way > 0 || is_passing(physics, walker->blocker.body)) return false;
  SkLeap leap;
  bool hops = span <= fabs(dx) && find_hop(sim, index, at, span * way, true, &leap) && sk_leap_begin(sim, index, &leap);
  bool goes_beyond = trek->next < trek->leaps.count || (!trek->quarry.id && span <= fabs(dx));
  bool is_jammed = goes_beyond && other->command.x * way <= 0 && sk_body_walks(physics, walker->blocker.body) &&
                   sk_body_extra(physics, index)->tags == sk_body_extra(physics, walker->blocker.body)->tags;
  if (!hops && is_jammed)
    hops = find_hop(sim, index, at, sk_min(span, fabs(dx)) * way, false, &leap) && weave(sim, index, &leap);
  if (hops) trek->state = SK_TREK_HOPPING;
  return hops;
}

/* Its way has no ledge or wall across it, unless it is out of date. */
static SkVec walk_on(SkSim *sim, uint32_t index, SkMover *mover, SkVec at, double dx, bool looks) {
  const SkWalker *walker = sk_walker(&sim->physics, index);
  SkVec wanted;
  if (looks && hop_over(sim, index, mover, at, dx)) return sk_vec(0, 0);
  if (looks && walker->halt == SK_HALT_WALL && !walker->blocker.id) return miss(sim, index, mover->trek);
  return sk_move_stride(sim, index, mover, dx, 0, &wanted) ? wanted : miss(sim, index, mover->trek);
}

static SkVec take_leap(SkSim *sim, uint32_t index, SkTrek *trek, SkVec at) {
  SkLeap leap = trek->leaps.items[trek->next];
  if (fabs(at.y - leap.from.y) > SK_NEAR_ENOUGH) return miss(sim, index, trek);
  if (leap.turns) {
    trek->next++;
    return sk_vec(0, 0);
  }
  if (trek->revision != sim->physics.walls.revision) {
    SkTerrain terrain = sk_terrain_of(&sim->physics, index);
    SkLeap trial = leap;
    if (!sk_leap_try(&terrain, &trial, leap.to.y + 1, NULL, NULL) || sk_distance(trial.to, leap.to) > 1)
      return lose_way(sim, trek);
  }
  if (!weave(sim, index, &leap)) return miss(sim, index, trek);
  trek->state = SK_TREK_LEAPING;
  return sk_vec(0, 0);
}

/* At a goal that no ground leads to, so long as it will come down somewhere. */
static bool pounce(SkSim *sim, uint32_t index, SkMover *mover) {
  SkTerrain terrain = sk_terrain_of(&sim->physics, index);
  SkTrek *trek = mover->trek;
  SkVec aim = sk_trek_aim(sim, &terrain, mover);
  double speed = mover->speed / sk_actor_pace(sk_actor_of_body(sim, index));
  SkLeap leap;
  bool is_to_ground, leaps = sk_leap_at(sim, index, aim, speed, &leap, &is_to_ground);
  if (!leaps && trek->quarry.id) {
    aim.y += sk_terrain_size(&terrain).y - 1; /* its head will do */
    leaps = sk_leap_at(sim, index, aim, speed, &leap, &is_to_ground);
  }
  if (!leaps || trek->misses >= MOST_MISSES) return false;
  if (!is_to_ground && !(trek->quarry.id && sk_leap_try(&terrain, &leap, INFINITY, NULL, NULL))) return false;
  trek->misses++;
  return sk_leap_begin(sim, index, &leap);
}

static SkVec finish(SkSim *sim, uint32_t index, SkMover *mover) {
  SkTrek *trek = mover->trek;
  sk_move_excuse(mover);
  if (trek->asked || (trek->quarry.id && is_passing(&sim->physics, trek->quarry.body))) return sk_vec(0, 0);
  if (trek->quarry.id) look(sim, index, mover);
  double x = sk_body(&sim->physics, index)->position.x;
  if (trek->asked || (trek->quarry.id && fabs(trek->end.x - x) > SK_NEAR_ENOUGH)) return sk_vec(0, 0);
  if (trek->is_aloft && pounce(sim, index, mover)) return lose_way(sim, trek);
  bool is_there = mover->options & SK_MOVE_NEAREST || !(trek->falls_short || trek->is_aloft);
  return sk_move_end(sim, index, is_there && !trek->quarry.id ? SK_ARRIVED : SK_NO_PATH);
}

static SkVec follow_way(SkSim *sim, uint32_t index, SkMover *mover, SkVec at, bool looks) {
  SkTrek *trek = mover->trek;
  if (trek->next < trek->leaps.count) {
    double dx = trek->leaps.items[trek->next].from.x - at.x;
    return fabs(dx) <= 3 * SK_TOE ? take_leap(sim, index, trek, at) : walk_on(sim, index, mover, at, dx, looks);
  }
  double dx = trek->end.x - at.x;
  SkVec wanted;
  if (trek->quarry.id && !trek->falls_short) {
    /* On its quarry's ground it goes by where that is now, as far as the ground does. */
    double direct = sk_way_to_quarry(sim, index, trek->quarry.body);
    if (looks && hop_over(sim, index, mover, at, direct)) return sk_vec(0, 0);
    bool is_walled = sk_walker(&sim->physics, index)->halt == SK_HALT_WALL && fabs(dx) <= SK_NEAR_ENOUGH;
    if (fabs(direct) > SK_EXACT && !is_walled && sk_move_stride(sim, index, mover, direct, BRINK, &wanted))
      return wanted;
    return finish(sim, index, mover);
  }
  if (fabs(dx) > 3 * SK_TOE) return walk_on(sim, index, mover, at, dx, looks);
  bool has_strayed = fabs(at.y - trek->end.y) > 1 && !sk_walker(&sim->physics, index)->ground.id;
  return has_strayed ? miss(sim, index, trek) : finish(sim, index, mover);
}

static SkVec steer(SkSim *sim, uint32_t index, SkMover *mover) {
  SkTrek *trek = mover->trek;
  const SkBody *body = sk_body(&sim->physics, index);
  if (trek->quarry.id) {
    if (!sk_member_lives(&sim->physics, trek->quarry)) return sk_move_end(sim, index, SK_GONE);
    mover->target = sk_body(&sim->physics, trek->quarry.body)->position;
    if (sk_may_touch(sim, index, trek->quarry.body, mover->speed)) {
      if (sk_walker_touches(sim, index, trek->quarry.body)) return sk_move_end(sim, index, SK_ARRIVED);
      sk_move_review_later(sim, index);
    }
  }
  if (!sk_body_walks(&sim->physics, index)) return sk_move_end(sim, index, SK_BLOCKED);
  const SkWalker *walker = sk_move_footing(sim, index, mover);
  if (!walker)
    return trek->state == SK_TREK_LEAPING || trek->state == SK_TREK_HOPPING ? sk_vec(0, 0) : lose_way(sim, trek);
  if (trek->state == SK_TREK_NO_PATH) return sk_move_end(sim, index, SK_NO_PATH);
  SkVec at = {body->position.x, body->position.y * walker->down}, last = trek->last;
  trek->last = at;
  if (trek->state == SK_TREK_LEAPING) {
    if (!is_near(body, at, trek->leaps.items[trek->next].to)) return miss(sim, index, trek);
    trek->next++;
    trek->state = SK_TREK_WALKING;
  } else if (trek->state == SK_TREK_HOPPING) {
    trek->state = SK_TREK_WALKING;
    ask(sim, trek);
  } else if (sk_distance(at, last) > sk_length(body->measured) * sim->clock.dt + 1) {
    lose_way(sim, trek);
  }
  bool looks = trek->ticks_to_look == 0 || --trek->ticks_to_look == 0;
  if (looks && trek->state != SK_TREK_LOST) look(sim, index, mover);
  if (trek->state == SK_TREK_WALKING && !trek->steps) return follow_way(sim, index, mover, at, looks);
  sk_move_excuse(mover);
  /* From another's head, it gets down first. */
  uint32_t ground = sk_walker_ground(&sim->physics, index);
  SkVec wanted = {0, 0};
  if (ground != SK_NONE && sk_body_walks(&sim->physics, ground))
    sk_move_stride(sim, index, mover, copysign(SK_MAX_SPEED, body->facing.x), -1, &wanted);
  return wanted;
}

static bool review(SkSim *sim, uint32_t body, SkMover *mover) {
  return sk_walker_touches(sim, body, mover->trek->quarry.body);
}

static SkBearings bearings(const SkSim *sim, uint32_t index) {
  const SkMover *mover = sk_mover(sim, index);
  const SkTrek *trek = mover->trek;
  bool is_last_leg = trek->state == SK_TREK_WALKING && trek->next == trek->leaps.count;
  double left = is_last_leg ? sk_distance(sk_body(&sim->physics, index)->position, mover->target) : SK_SAVED_PROGRESS;
  return (SkBearings){mover->target, mover->target, left, left, .quarry = trek->quarry.id};
}

static void describe(const SkSim *sim, uint32_t body, SkBuffer *text) {
  const SkMover *mover = sk_mover(sim, body);
  const SkTrek *trek = mover->trek;
  if (trek->quarry.id) sk_print(text, "a touch of actor #%u", trek->quarry.id);
  if (!trek->quarry.id) sk_print(text, "arrival at %.0f, %.0f", mover->target.x, mover->target.y);
  size_t left = 0;
  for (size_t i = trek->next; i < trek->leaps.count && trek->state != SK_TREK_LOST; i++)
    left += !trek->leaps.items[i].turns;
  if (left) sk_print(text, " (%u more %s)", (unsigned)left, left == 1 ? "leap" : "leaps");
}

/* Along the ground, so that the line keeps to slopes and steps. */
static void path_to(SkTerrain *terrain, SkVec from, double x, SkPathVisit *visit, void *user) {
  enum { MOST_CORNERS = 256 };
  SkFoothold hold;
  SkBrush brush;
  if (sk_terrain_ground(terrain, from, 1, 1, &hold) != SK_FOUND_GROUND) return;
  for (int corners = 0; corners < MOST_CORNERS && fabs(x - hold.at.x) > 1; corners++) {
    double most = sk_max(sk_terrain_size(terrain).x, fabs(x - from.x) / MOST_CORNERS);
    if (sk_terrain_walk(terrain, &hold, sk_clamp(x - hold.at.x, -most, most), &brush)) return;
    visit(user, sk_terrain_flip(terrain, hold.at));
  }
}

static void path(const SkSim *sim, uint32_t body, SkPathVisit *visit, void *user) {
  const SkTrek *trek = sk_mover(sim, body)->trek;
  if (!sk_body_walks(&sim->physics, body)) return;
  sk_flight_path(sim, body, visit, user);
  if (trek->state == SK_TREK_LOST || trek->state == SK_TREK_RIDING || trek->state == SK_TREK_NO_PATH) return;
  SkTerrain terrain = sk_terrain_of((SkPhysics *)&sim->physics, body); /* a query changes only the walls' index */
  SkVec at = sk_terrain_flip(&terrain, sk_body(&sim->physics, body)->position);
  for (size_t i = trek->next; i < trek->leaps.count; at = trek->leaps.items[i++].to) {
    if (i == trek->next && trek->state == SK_TREK_LEAPING) continue;
    path_to(&terrain, at, trek->leaps.items[i].from.x, visit, user);
    if (!trek->leaps.items[i].turns) sk_leap_path(sim, body, trek->leaps.items[i], visit, user);
  }
  path_to(&terrain, at, trek->end.x, visit, user);
  visit(user, sk_terrain_flip(&terrain, trek->end));
}

static void release(SkSim *sim, SkMover *mover) {
  if (!mover->trek) return;
  SK_RELEASE(sim->memory, mover->trek->leaps);
  sk_mem_free(sim->memory, mover->trek, sizeof *mover->trek);
  sim->treks->count--;
}

/* ---- Saving ---- */

static void code_leap(SkCodec *codec, SkLeap *leap) {
  leap->from = sk_code_vec(codec, leap->from, SK_SAVED_COORDINATE, "a leap");
  leap->to = sk_code_vec(codec, leap->to, SK_SAVED_COORDINATE, "a leap");
  leap->drops = sk_code_flag(codec, leap->drops);
  leap->turns = sk_code_flag(codec, leap->turns);
  sk_flight_code(codec, &leap->flight);
}

static void code_fields(SkCodec *codec, const SkSim *sim, SkTrek *trek) {
  trek->quarry = sk_member_code(codec, &sim->physics, trek->quarry, sim->last_id);
  trek->state = (SkTrekState)sk_code_uint(codec, trek->state, SK_TREK_NO_PATH, "a trek's state");
  SkVec *points[] = {&trek->aim, &trek->goal, &trek->end, &trek->last};
  for (size_t i = 0; i < SK_COUNT_OF(points); i++)
    *points[i] = sk_code_vec(codec, *points[i], SK_SAVED_COORDINATE, "a trek's goal");
  double *numbers[] = {&trek->tread.ends[0], &trek->tread.ends[1], &trek->tread.y, &trek->tread.slope};
  for (size_t i = 0; i < SK_COUNT_OF(numbers); i++)
    *numbers[i] = sk_code_number(codec, *numbers[i], SK_SAVED_COORDINATE, "a trek's ground");
  trek->terms = sk_code_bits(codec, trek->terms);
  trek->revision = sk_code_uint(codec, trek->revision, SK_SAVED_TICKS, "the walls' revision");
  trek->asked = (int64_t)sk_code_uint(codec, (uint64_t)trek->asked, SK_SAVED_TICKS, "a trek's turn");
  trek->steps = sk_code_u32(codec, trek->steps, trek->asked ? SK_MOST_SEARCH_STEPS : 0, "a trek's search");
  trek->ticks_to_look = (uint16_t)sk_code_uint(codec, trek->ticks_to_look, UINT16_MAX, "a trek's time");
  trek->misses = (uint8_t)sk_code_uint(codec, trek->misses, MOST_MISSES, "a trek's misses");
  trek->falls_short = sk_code_flag(codec, trek->falls_short);
  trek->is_aloft = sk_code_flag(codec, trek->is_aloft);
}

static void code(SkCodec *codec, SkSim *sim, SkMover *mover) {
  SkTrek trek = codec->reading ? (SkTrek){0} : *mover->trek;
  code_fields(codec, sim, &trek);
  size_t count = sk_code_count(codec, trek.leaps.count - trek.next, SK_MOST_SEARCH_STEPS, "the count of leaps");
  sk_code_require(codec, count || trek.state != SK_TREK_LEAPING, "a trek's state");
  if (!sk_treks(sim)) sk_code_out_of_memory(codec);
  SkLeaps *read = &sim->treks->being_read;
  for (size_t i = 0; i < count; i++) {
    SkLeap leap = codec->reading ? (SkLeap){0} : trek.leaps.items[trek.next + i];
    code_leap(codec, &leap);
    if (codec->reading && !SK_PUSH(sim->memory, *read, leap)) sk_code_out_of_memory(codec);
  }
  if (!codec->reading) return;
  mover->trek = sk_mem_alloc(sim->memory, sizeof trek);
  if (!mover->trek) sk_code_out_of_memory(codec);
  trek.leaps = *read;
  *read = (SkLeaps){0};
  *mover->trek = trek;
  sim->treks->count++;
}

const SkMoveClass sk_trek_class = {
    .steer = steer,
    .review = review,
    .release = release,
    .code = code,
    .bearings = bearings,
    .describe = describe,
    .path = path,
};
