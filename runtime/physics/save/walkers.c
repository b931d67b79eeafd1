/* A walker's record, in a save. */
#include "physics/walkers.h"

#include "physics/save/save.h"

#define LARGEST_SPEED (4 * SK_MAX_SPEED * SK_MAX_TEMPO)

void sk_flight_code(SkCodec *codec, SkFlight *flight) {
  double *speeds[] = {&flight->fall, &flight->own, &flight->drift, &flight->carried};
  for (size_t i = 0; i < SK_COUNT_OF(speeds); i++)
    *speeds[i] = sk_code_number(codec, *speeds[i], LARGEST_SPEED, "a flight's speed");
  flight->hold = sk_code_between(codec, flight->hold, 0, SK_MAX_SECONDS, "a flight's delay");
  flight->aimed = sk_code_flag(codec, flight->aimed);
  if (flight->aimed) flight->aim = sk_code_number(codec, flight->aim, SK_SAVED_COORDINATE, "a flight's aim");
}

static SkMember code_neighbour(SkCodec *codec, const SkPhysics *physics, SkMember member) {
  member.id = sk_code_u32(codec, member.id, SK_MAX_ID, "a walker's neighbour");
  if (member.id) member.body = sk_code_index(codec, member.body, physics->bodies.count, "a walker's neighbour");
  return member;
}

static void code_outlook(SkCodec *codec, SkProspect *outlook) {
  outlook->way = (int8_t)((int)sk_code_uint(codec, (uint64_t)(outlook->way + 1), 2, "a walker's outlook") - 1);
  if (!outlook->way) return;
  outlook->clear = sk_code_number(codec, outlook->clear, SK_MAX_IMPULSE, "a walker's outlook");
  outlook->seen = sk_code_number(codec, outlook->seen, SK_MAX_IMPULSE, "a walker's outlook");
  outlook->slope = sk_code_number(codec, outlook->slope, 2 * SK_MAX_STEEPNESS, "a walker's outlook");
  outlook->is_ledge = sk_code_flag(codec, outlook->is_ledge);
}

static void code_record(SkCodec *codec, const SkPhysics *physics, SkWalker *walker) {
  walker->placed = sk_code_vec(codec, walker->placed, SK_SAVED_COORDINATE, "a walker's place");
  walker->revision = sk_code_uint(codec, walker->revision, SK_SAVED_TICKS, "the walls' revision");
  walker->down = sk_code_flag(codec, walker->down > 0) ? 1 : -1;
  walker->poise = (uint8_t)sk_code_uint(codec, walker->poise, SK_POISE_FLYING, "a walker's poise");
  walker->grounded = sk_code_flag(codec, walker->grounded);
  walker->wedged = sk_code_flag(codec, walker->wedged);
  walker->weaves = sk_code_flag(codec, walker->weaves);
  walker->halt = (uint8_t)sk_code_uint(codec, walker->halt, SK_HALT_BODY, "a walker's halt");
  if (walker->halt) walker->blocker = code_neighbour(codec, physics, walker->blocker);
  walker->ground = code_neighbour(codec, physics, walker->ground);
  sk_code_require(codec, walker->grounded || !walker->ground.id, "a walker's ground");
  if (walker->ground.id) {
    walker->ground_at = sk_code_vec(codec, walker->ground_at, SK_SAVED_COORDINATE, "a walker's ground");
    walker->ground_facing = sk_heading_code(codec, walker->ground_facing);
  }
  walker->through = sk_code_u32(codec, walker->through, SK_MAX_ID, "a walker's ground");
  walker->tempo = sk_code_between(codec, walker->tempo, 1 / SK_MAX_TEMPO, SK_MAX_TEMPO, "a leap's tempo");
  sk_flight_code(codec, &walker->flight);
  code_outlook(codec, &walker->outlook);
}

void sk_walker_code(SkCodec *codec, SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  bool walks = sk_body_walks(physics, index);
  if (!sk_code_flag(codec, walks)) return;
  SkWalker record = codec->reading ? (SkWalker){0} : *sk_walker(physics, index);
  bool aloof = sk_code_flag(codec, body->flags & SK_BODY_ALOOF);
  code_record(codec, physics, &record);
  /* The scene's gravity may have been edited since. */
  if (!codec->reading || !walks || record.down != sk_walker(physics, index)->down) return;
  *sk_walker(physics, index) = record;
  if (!aloof) body->flags &= ~(uint32_t)SK_BODY_ALOOF;
}

void sk_walkers_code_stirring(SkCodec *codec, SkPhysics *physics) {
  SkWalls *walls = &physics->walls;
  if (codec->reading) walls->calm = walls->revision;
  if (!sk_code_flag(codec, physics->walkers && physics->walkers->count && walls->calm != walls->revision)) return;
  walls->calm = sk_code_uint(codec, walls->calm, SK_SAVED_TICKS, "the walls' revision");
  walls->stirred.min.x = sk_code_number(codec, walls->stirred.min.x, SK_MAX_IMPULSE, "a change to the walls");
  walls->stirred.max.x = sk_code_number(codec, walls->stirred.max.x, SK_MAX_IMPULSE, "a change to the walls");
}
