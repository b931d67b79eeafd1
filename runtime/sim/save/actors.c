/* An actor's native fields in a save. */
#include "sim/save/internal.h"

#define LARGEST_SHOWN 1e300

void sk_actor_code(SkCodec *codec, SkActor *actor) {
  actor->state = sk_code_name(codec, actor->state, SK_NAME_OPTIONAL, "a state's name");
  actor->family = sk_code_u32(codec, actor->family, actor->id, "an actor's family");
  sk_code_require(codec, actor->family, "an actor's family");
  actor->home = sk_code_vec(codec, actor->home, SK_MAX_COORDINATE, "an actor's home");
  actor->random.state = sk_code_bits(codec, actor->random.state);
  actor->route = sk_code_bits(codec, actor->route);
  actor->progress = fabs(sk_code_number(codec, actor->progress, SK_SAVED_PROGRESS, "a route's progress"));
}

/* ---- The dead ---- */

void sk_actor_init_dead(SkSim *sim, SkActor *actor) {
  actor->body = SK_NONE;
  actor->last_tags = sk_tags(&sim->physics, (SkName[]){0}, 0);
}

void sk_actor_code_remains(SkCodec *codec, SkSim *sim, SkActor *actor) {
  actor->last_position = sk_code_vec(codec, actor->last_position, SK_SAVED_COORDINATE, "a position");
  actor->last_velocity = sk_code_vec(codec, actor->last_velocity, SK_SAVED_SPEED, "a velocity");
  actor->last_facing = sk_code_number(codec, actor->last_facing, SK_MAX_ANGLE, "an angle");
  actor->last_tags = sk_tags_code(codec, &sim->physics, actor->last_tags);
}

int64_t sk_actor_code_stay(SkCodec *codec, const SkSim *sim, const SkActor *actor) {
  if (!sk_code_flag(codec, actor->held_until != 0)) return 0;
  int64_t until = sk_code_due(codec, actor->held_until, sim->clock.tick, "a dead actor's stay");
  return until ? until : SK_STAY_OVER;
}

void sk_actor_hold_until(SkActor *actor, int64_t tick) {
  SK_ASSERT(actor->held_until && tick);
  actor->held_until = tick;
}

/* ---- The living ---- */

SkVec sk_actor_code_position(SkCodec *codec, const SkSim *sim, const SkActor *actor) {
  return sk_code_vec(codec, sk_actor_position(sim, actor), SK_SAVED_COORDINATE, "a position");
}

bool sk_actor_restore(SkSim *sim, SkActor *actor, SkRig *rig, const SkTags *tags, SkVec position) {
  SkVec home = actor->home;
  SkRandom random = actor->random;
  actor->home = position;
  bool added = sk_actor_add(sim, actor, rig, tags);
  actor->home = home;
  actor->random = random;
  return added;
}

static void code_shown(SkCodec *codec, SkSim *sim, SkActor *actor) {
  size_t count = sk_code_count(codec, actor->shown_count, SK_MAX_SHOWN, "the count of shown values");
  for (size_t i = 0; i < count; i++) {
    SkName name = codec->reading ? 0 : sk_name_find(sim->names, actor->shown[i].name);
    name = sk_code_name(codec, name, SK_NAME_PASSING, "a shown value's name");
    double value = sk_code_number(codec, codec->reading ? 0 : actor->shown[i].value, LARGEST_SHOWN, "a shown value");
    if (codec->reading) sk_actor_show(sim, actor, name, value);
  }
}

static void code_lost(SkCodec *codec, SkSim *sim, SkActor *actor) {
  if (!sk_code_flag(codec, actor->lost != NULL)) return;
  if (!actor->lost) actor->lost = sk_mem_alloc(sim->memory, SK_REMEMBERED * sizeof *actor->lost);
  for (int i = 0; actor->lost && i < SK_REMEMBERED; i++) {
    actor->lost[i].id = sk_code_u32(codec, actor->lost[i].id, SK_MAX_ID, "a lost target");
    actor->lost[i].at = sk_code_vec(codec, actor->lost[i].at, SK_SAVED_COORDINATE, "a position");
  }
  sk_code_check_memory(codec);
}

void sk_actor_code_notes(SkCodec *codec, SkSim *sim, SkActor *actor) {
  code_shown(codec, sim, actor);
  code_lost(codec, sim, actor);
}

void sk_actor_code_body(SkCodec *codec, SkSim *sim, SkActor *actor) {
  sk_body_read_format1(codec, &sim->physics, actor->body);
  sk_move_read_format1(codec, sim, actor);
  sk_actor_code_notes(codec, sim, actor);
}
