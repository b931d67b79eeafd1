/* A walker's record, and what can be asked of it or done to it between steps. */
#include "physics/walkers.h"

#include "physics/internal.h"

#define LEAST_GRAVITY 1e-3
#define FARTHEST_LOOK 512.0
enum { MOST_NEIGHBOURS = 64, FEW_KINEMATIC = 256 };

/* ---- Who walks ---- */

static bool enlist(SkPhysics *physics, uint32_t index) {
  SkMemory *memory = physics->memory;
  if (!physics->walkers) physics->walkers = sk_mem_alloc(memory, sizeof *physics->walkers);
  SkWalkers *walkers = physics->walkers;
  if (!walkers || !sk_bits_reserve(memory, &walkers->members, index)) return false;
  while (walkers->pages.count < walkers->members.count) {
    if (!SK_PUSH(memory, walkers->pages, NULL)) return false;
  }
  SkWalker **page = &walkers->pages.items[index / SK_WALKERS_PER_PAGE];
  if (!*page) *page = sk_mem_alloc(memory, SK_WALKERS_PER_PAGE * sizeof **page);
  if (!*page) return false;
  sk_bits_add(&walkers->members, index);
  if (!walkers->count++) physics->walls.calm = physics->walls.revision;
  sk_body(physics, index)->flags |= SK_BODY_WALKING | SK_BODY_ALOOF;
  return true;
}

void sk_walker_retire(SkPhysics *physics, uint32_t index) {
  sk_bits_remove(&physics->walkers->members, index);
  physics->walkers->count--;
  sk_body(physics, index)->flags &= ~(uint32_t)(SK_BODY_WALKING | SK_BODY_ALOOF);
}

void sk_walker_review(SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  double pull = physics->gravity.y * sk_body_gravity(physics, index);
  int8_t down = pull > 0 ? 1 : -1;
  bool walked = sk_body_walks(physics, index);
  if (!body->rig->walks || body->rig->type != SK_DYNAMIC || body->flags & SK_BODY_PINNED ||
      fabs(pull) < LEAST_GRAVITY) {
    if (!walked) return;
    sk_walker_retire(physics, index);
    sk_body_unpair(physics, index);
  } else if (walked ? sk_walker(physics, index)->down != down : enlist(physics, index)) {
    SkBodyExtra *extra = sk_body_extra(physics, index);
    SkVec velocity = sk_velocity_in_range(sk_add(body->velocity, extra->kick));
    extra->kick = sk_vec(0, 0);
    *sk_walker(physics, index) =
        (SkWalker){.down = down, .flight = {.fall = velocity.y * down, .own = velocity.x}, .tempo = 1};
  }
}

void sk_walkers_free(SkPhysics *physics) {
  SkWalkers *walkers = physics->walkers;
  if (!walkers) return;
  SK_EACH (SkWalker *, page, walkers->pages) sk_mem_free(physics->memory, *page, SK_WALKERS_PER_PAGE * sizeof **page);
  SK_RELEASE(physics->memory, walkers->pages);
  SK_RELEASE(physics->memory, walkers->members);
  SK_RELEASE(physics->memory, walkers->near);
  SK_RELEASE(physics->memory, walkers->footfalls);
  sk_mem_free(physics->memory, walkers, sizeof *walkers);
}

/* ---- Its neighbours ---- */

typedef struct Gathering {
  SkPhysics *physics;
  uint32_t body;
  SkBox box;
  bool with_loose;
  int seen;
} Gathering;

/* One that stands on it is carried, and is not in its way. */
static bool passes_walker(const SkPhysics *physics, uint32_t index, uint32_t other) {
  return sk_walker_ground(physics, other) == index ||
         ((sk_walker(physics, index)->weaves || sk_walker(physics, other)->weaves) &&
          sk_body_extra(physics, index)->tags == sk_body_extra(physics, other)->tags);
}

static bool gather_body(void *user, uint32_t index) {
  Gathering *gathering = user;
  SkPhysics *physics = gathering->physics;
  const SkBody *body = sk_body(physics, gathering->body), *other = sk_body(physics, index);
  bool loose = other->rig->type == SK_DYNAMIC;
  bool is_passed = sk_body_walks(physics, index) && passes_walker(physics, gathering->body, index);
  if (index != gathering->body && !is_passed && (!loose || (gathering->with_loose && body->rig->solid)) &&
      sk_box_overlaps(gathering->box, sk_body_box(other)) && sk_bodies_accept(physics, gathering->body, index))
    SK_PUSH(physics->memory, physics->walkers->near, index);
  return !loose || ++gathering->seen < MOST_NEIGHBOURS;
}

static void gather(SkTerrain *terrain, uint32_t index, SkVec place, SkVec reach, bool with_loose) {
  SkPhysics *physics = terrain->physics;
  reach = sk_add(reach, terrain->rig->shape.half);
  Gathering gathering = {physics, index, {sk_sub(place, reach), sk_add(place, reach)}, with_loose, 0};
  physics->walkers->near.count = 0;
  if (with_loose || physics->kinematic.count)
    sk_grid_visit(&physics->solids, sk_bounds_of(gathering.box), gather_body, &gathering);
  /* In a heap it minds only some of the others, but must not miss a platform. */
  if (gathering.seen == MOST_NEIGHBOURS) {
    uint32_t ground = sk_walker_ground(physics, index);
    if (ground != SK_NONE && sk_body(physics, ground)->flags & SK_BODY_SOLID) gather_body(&gathering, ground);
    if (physics->kinematic.count <= FEW_KINEMATIC) {
      SK_EACH_ENTRY (entry, physics->kinematic) gather_body(&gathering, (uint32_t)entry->number);
    }
  }
  terrain->bodies = physics->walkers->near.items;
  terrain->body_count = physics->walkers->near.count;
}

void sk_terrain_gather(SkTerrain *terrain, uint32_t index, SkVec reach, bool with_loose) {
  gather(terrain, index, sk_body(terrain->physics, index)->position, reach, with_loose);
}

void sk_terrain_gather_at(SkTerrain *terrain, uint32_t index, SkVec place, SkVec reach) {
  gather(terrain, index, place, reach, false);
}

/* ---- Its ground ---- */

uint32_t sk_walker_ground(const SkPhysics *physics, uint32_t index) {
  SkMember ground = sk_walker(physics, index)->ground;
  return ground.id && sk_member_lives(physics, ground) ? ground.body : SK_NONE;
}

void sk_walker_stand(const SkPhysics *physics, SkWalker *walker, uint32_t ground) {
  const SkBody *body = ground == SK_NONE ? NULL : sk_body(physics, ground);
  walker->ground = body ? (SkMember){body->id, ground} : (SkMember){0};
  walker->ground_at = body ? body->position : sk_vec(0, 0);
  walker->ground_facing = body ? body->facing : sk_vec(0, 0);
  walker->flight = (SkFlight){.own = walker->flight.own, .drift = walker->flight.drift};
  walker->grounded = true;
  walker->weaves = false;
  walker->tempo = 1;
  walker->through = 0;
}

void sk_walker_take_off(const SkPhysics *physics, uint32_t index, bool with_ground) {
  SkWalker *walker = sk_walker(physics, index);
  uint32_t ground = sk_walker_ground(physics, index);
  if (with_ground && ground != SK_NONE) {
    SkVec velocity = sk_velocity_in_range(sk_body(physics, ground)->measured);
    walker->flight.carried = velocity.x / walker->tempo;
    walker->flight.fall += sk_min(0, velocity.y * walker->down) / walker->tempo;
  }
  walker->grounded = walker->wedged = false;
  walker->ground = (SkMember){0};
  walker->outlook.way = 0;
}

bool sk_walker_find_hold(SkTerrain *terrain, const SkWalker *walker, SkVec at, double reach, SkFoothold *hold) {
  SkFinding finding = sk_terrain_ground(terrain, at, reach, reach, hold);
  if (finding != SK_FOUND_STEEP || !walker->wedged) return finding == SK_FOUND_GROUND;
  *hold = (SkFoothold){at, 0, {at.x, at.x}, hold->body, hold->wall, false};
  return true;
}

/* Whether the walls have changed only where it has not looked. */
static bool is_unaffected(const SkWalls *walls, const SkBody *body, const SkWalker *walker) {
  if (walker->revision <= walls->calm || !sk_same(walker->placed, body->position) || body->flags & SK_BODY_REFILTER)
    return false;
  const SkProspect *outlook = &walker->outlook;
  double ahead = outlook->way ? sk_max(outlook->seen, outlook->clear) - body->position.x * outlook->way : 0;
  SkBox box = sk_box_grow(sk_body_box(body), body->rig->gait.step + 1);
  /* Steps may have led it to any height. */
  return walls->stirred.max.x < box.min.x - fabs(ahead) || walls->stirred.min.x > box.max.x + fabs(ahead);
}

SkWalker *sk_walker_settle(SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  SkWalker *walker = sk_walker(physics, index);
  if (sk_walker_is_settled(physics, body, walker)) return walker;
  if (is_unaffected(&physics->walls, body, walker)) {
    walker->revision = physics->walls.revision + 1;
    return walker;
  }
  SkTerrain terrain = sk_terrain_of(physics, index);
  SkVec at = sk_terrain_flip(&terrain, body->position);
  bool was_put = sk_distance(walker->placed, body->position) > SK_SOLE;
  sk_terrain_way_out(&terrain, &at);
  if (was_put) walker->wedged = walker->flight.aimed = false;
  /* One that rides is left to the step, since its ground may have been put somewhere else as well. */
  bool rides = !was_put && sk_walker_ground(physics, index) != SK_NONE;
  if (!rides && (walker->grounded || (walker->flight.fall >= 0 && (was_put || walker->poise == SK_POISE_NEW)))) {
    SkFoothold hold;
    sk_terrain_gather(&terrain, index, sk_vec(1, 1), true);
    if (sk_walker_find_hold(&terrain, walker, at, SK_SOLE, &hold)) {
      sk_walker_stand(physics, walker, hold.body);
    } else if (walker->grounded) {
      if (was_put) walker->flight.own = 0;
      sk_walker_take_off(physics, index, false);
    }
  }
  sk_body_teleport(physics, index, sk_terrain_flip(&terrain, at));
  walker->placed = body->position;
  walker->revision = physics->walls.revision + 1;
  walker->outlook.way = 0;
  return walker;
}

/* ---- Looking ahead ---- */

void sk_walker_look(SkPhysics *physics, uint32_t index, double way, double ahead) {
  SkWalker *walker = sk_walker(physics, index);
  SkTerrain terrain = sk_terrain_of(physics, index);
  SkVec at = sk_terrain_flip(&terrain, sk_body(physics, index)->position);
  SkFoothold hold;
  SkBrush brush;
  walker->outlook.way = 0;
  if (!sk_walker_find_hold(&terrain, walker, at, SK_SOLE, &hold)) return;
  double length = sk_clamp((hold.ends[way > 0] - at.x) * way, 0, FARTHEST_LOOK);
  sk_terrain_cast(&terrain, hold.at, sk_scale(sk_vec(1, hold.slope), length * way), &brush);
  length *= brush.at;
  walker->outlook = (SkProspect){.clear = at.x * way + length, .slope = hold.slope, .way = (int8_t)way};
  SkHalt halt = sk_terrain_walk(&terrain, &hold, (length + ahead) * way, &brush);
  walker->outlook.is_ledge = halt == SK_HALT_LEDGE;
  walker->outlook.seen = hold.at.x * way + (halt == SK_HALT_WALL ? 2 * ahead : 0);
}

/* How far off a ledge is, with platforms counted as ground; or infinity. */
static double way_to_ledge(SkPhysics *physics, uint32_t index, double way, double ahead) {
  uint32_t ground = sk_walker_ground(physics, index);
  if (ground != SK_NONE && sk_body_walks(physics, ground)) return INFINITY; /* no one patrols another's head */
  SkTerrain terrain = sk_terrain_of(physics, index);
  SkVec at = sk_terrain_flip(&terrain, sk_body(physics, index)->position);
  sk_terrain_gather(&terrain, index, sk_vec(ahead + 1, ahead + terrain.step + 1),
                    ground != SK_NONE && sk_body(physics, ground)->rig->type == SK_DYNAMIC);
  SkFoothold hold;
  SkBrush brush;
  bool is_ledge = sk_walker_find_hold(&terrain, sk_walker(physics, index), at, terrain.step, &hold) &&
                  sk_terrain_walk(&terrain, &hold, ahead * way, &brush) == SK_HALT_LEDGE;
  return is_ledge ? (hold.at.x - at.x) * way : INFINITY;
}

double sk_walker_stride(SkPhysics *physics, uint32_t index, double dx, double inset) {
  const SkWalker *walker = sk_walker(physics, index);
  const SkProspect *outlook = &walker->outlook;
  SK_ASSERT(walker->grounded);
  if (dx == 0) return 0;
  double way = dx < 0 ? -1 : 1, ahead = fabs(dx) + inset, x = sk_body(physics, index)->position.x * way, room = 0;
  if (!walker->ground.id) {
    if (outlook->way != way || (!outlook->is_ledge && x + ahead > outlook->seen))
      sk_walker_look(physics, index, way, ahead);
    room = outlook->is_ledge ? outlook->seen - x : INFINITY;
    if (room >= ahead) return dx;
  }
  if (walker->ground.id || physics->kinematic.count) room = way_to_ledge(physics, index, way, ahead);
  return sk_clamp(room - inset, 0, fabs(dx)) * way;
}

/* ---- Leaving the ground ---- */

void sk_walker_leap(SkPhysics *physics, uint32_t index, SkFlight flight, double tempo) {
  SkWalker *walker = sk_walker(physics, index);
  walker->flight = flight;
  walker->tempo = sk_clamp(tempo, 1 / SK_MAX_TEMPO, SK_MAX_TEMPO);
  walker->poise = SK_POISE_FLYING;
  sk_walker_take_off(physics, index, !flight.aimed);
  walker->placed = sk_body(physics, index)->position;
}

bool sk_terrain_sink(SkTerrain *terrain, SkVec *at) {
  SkBrush brush;
  SkVec sunk = {at->x, at->y + 2 * SK_SOLE + SK_TOE * terrain->rig->gait.steepest}, out = sunk;
  if (!sk_terrain_cast(terrain, sk_vec(at->x, at->y - SK_SOLE), sk_vec(0, 2 * SK_SOLE), &brush)) return false;
  if (brush.body != SK_NONE && !sk_body(terrain->physics, brush.body)->rig->one_way) return false;
  if (!sk_terrain_way_out(terrain, &out) || !sk_same(out, sunk)) return false;
  *at = sunk;
  return true;
}

bool sk_walker_drop(SkPhysics *physics, uint32_t index) {
  SkWalker *walker = sk_walker(physics, index);
  SkTerrain terrain = sk_terrain_of(physics, index);
  SkVec at = sk_terrain_flip(&terrain, sk_body(physics, index)->position);
  sk_terrain_gather(&terrain, index, sk_vec(1, 1), true);
  if (!sk_terrain_sink(&terrain, &at)) return false;
  uint32_t ground = sk_walker_ground(physics, index);
  sk_body_teleport(physics, index, sk_terrain_flip(&terrain, at));
  sk_walker_leap(physics, index, (SkFlight){.aim = at.x, .aimed = true}, 1);
  walker->through = ground != SK_NONE && sk_body(physics, ground)->rig->one_way ? sk_body(physics, ground)->id : 0;
  return true;
}

/* Makes a leap a plain flight in the world's time. */
static void break_leap(SkWalker *walker, double x) {
  SkFlight *flight = &walker->flight;
  bool rests = flight->hold > 0 || (flight->aimed && (flight->aim - x) * flight->own <= 0);
  *flight = (SkFlight){sk_speed_in_range(flight->fall * walker->tempo),
                       rests ? 0 : sk_speed_in_range(flight->own * walker->tempo), flight->drift,
                       sk_speed_in_range(flight->carried * walker->tempo), .aimed = false};
  walker->tempo = 1;
}

void sk_walker_command(SkPhysics *physics, uint32_t index, SkVec velocity) {
  const SkBody *body = sk_body(physics, index);
  SkWalker *walker = sk_walker(physics, index);
  /* Passing on what velocity() gave changes nothing. */
  bool throws = !isnan(velocity.y) && velocity.y != 0 && velocity.y != body->measured.y;
  if (throws || !isnan(velocity.x)) break_leap(walker, body->position.x);
  if (!isnan(velocity.x)) walker->flight.own = velocity.x;
  if (!throws || (walker->grounded && velocity.y * walker->down > 0)) return;
  walker->flight.fall = velocity.y * walker->down;
  if (walker->grounded) sk_walker_leap(physics, index, walker->flight, 1);
}

void sk_walker_carry(SkPhysics *physics, uint32_t index, SkVec velocity) {
  const SkWalker *walker = sk_walker_settle(physics, index);
  double fall = velocity.y * walker->down;
  if (walker->grounded && fall * physics->dt > -SK_SOLE) return;
  SkFlight flight = {fall - fabs(sk_body_pull(physics, index).y) / 2, velocity.x, .aimed = true};
  flight.aim = sk_body(physics, index)->position.x + velocity.x * physics->dt;
  sk_walker_leap(physics, index, flight, 1);
}

void sk_walker_knock(SkPhysics *physics, uint32_t index, SkVec change) {
  const SkBody *body = sk_body(physics, index);
  SkWalker *walker = sk_walker(physics, index);
  SkFlight *flight = &walker->flight;
  break_leap(walker, body->position.x);
  flight->drift = sk_speed_in_range(flight->drift + change.x);
  double fall = sk_speed_in_range(flight->fall + change.y * walker->down);
  if (!walker->grounded) {
    flight->fall = fall;
  } else if (-fall > fabs(sk_body_pull(physics, index).y) / 2) {
    double own = body->flags & SK_BODY_FROZEN ? 0 : body->command.x;
    sk_walker_leap(physics, index, (SkFlight){.fall = fall, .own = own, .drift = flight->drift}, 1);
  }
}
