/* The living actors in a save, and the order of all that depends on them. */
#include "sim/save/internal.h"

/* What sk_actor_add() is given. */
static void code_birth(SkCodec *codec, SkSim *sim, SkActor *actor) {
  SkPhysics *physics = &sim->physics;
  sk_body_code_slot(codec, physics, actor->body);
  SkRig *rig = sk_rig_code_borrowed(codec, physics, codec->reading ? NULL : sk_body(physics, actor->body)->rig);
  const SkTags *tags = sk_tags_code_shared(codec, physics, sk_actor_tags(sim, actor));
  sk_code_require(codec, rig && tags, "a body");
  SkVec position = sk_actor_code_position(codec, sim, actor);
  if (!codec->reading) return;
  sk_code_require(codec, actor->id <= sim->last_id && !sk_actor_by_id(sim, actor->id), "an actor's id");
  sk_actor_restore(sim, actor, rig, tags, position);
  sk_code_check_memory(codec);
}

static void code_actor(SkCodec *codec, SkSim *sim, SkActor *actor) {
  code_birth(codec, sim, actor);
  sk_body_code(codec, &sim->physics, actor->body);
  int64_t paused_until = sk_code_due(codec, actor->paused_until, sim->clock.tick, "a pause");
  if (codec->reading) actor->paused_until = paused_until;
  actor->faulted = sk_code_flag(codec, actor->faulted);
  actor->was_in_bounds = sk_code_flag(codec, actor->was_in_bounds);
  sk_actor_code_notes(codec, sim, actor);
}

/* Takes it from `unclaimed`. */
static void code_sent(SkCodec *codec, const SkSim *sim, SkActor *actor, size_t *unclaimed) {
  uint32_t sent =
      (uint32_t)sk_code_uint(codec, sk_events_sent_by(sim, actor), *unclaimed, "an actor's count of events");
  *unclaimed -= sent;
  if (!codec->reading) return;
  actor->sent = sent;
  actor->sent_in = sim->queue_number;
}

/* Who would be blamed for a flood of events. */
static void code_senders(SkCodec *codec, SkSim *sim, SkActor *const *actors, size_t count) {
  size_t unclaimed = sim->scripted_events;
  for (size_t i = 0; i < count; i++) code_sent(codec, sim, actors[i], &unclaimed);
  uint32_t loudest = sk_code_u32(codec, sim->loudest ? sim->loudest->id : 0, SK_MAX_ID, "the loudest actor");
  if (codec->reading) sim->loudest = loudest ? sk_actor_by_id(sim, loudest) : NULL;
  sk_code_require(codec, !loudest || sim->loudest, "the loudest actor");
  if (sim->loudest && !sk_actor_lives(sim->loudest)) code_sent(codec, sim, sim->loudest, &unclaimed);
}

void sk_sim_code_living(SkCodec *codec, SkSim *sim, SkActor *const *actors, size_t count, uint32_t last_id) {
  SkPhysics *physics = &sim->physics;
  SkMap *walls_by_serial = &sim->baseline.scratch.by_id;
  uint32_t last_serial = physics->walls.last_serial;
  if (codec->reading) {
    sk_code_require(codec, count <= sim->options->max_actors && count <= SK_MAX_BODIES, "the count of actors");
    sim->last_id = last_id;
  }
  sk_physics_code_slots(codec, physics, count);
  sk_physics_code_rosters(codec, physics);
  for (size_t i = 0; i < count; i++) {
    sk_code_require(codec, actors[i]->id > (i ? actors[i - 1]->id : 0), "an actor's id");
    code_actor(codec, sim, actors[i]);
  }
  if (codec->reading) {
    physics->walls.last_serial = last_serial;
    sk_moves_make_room(sim);
  }
  if (codec->reading) {
    sk_walls_index(&physics->walls, walls_by_serial);
    sk_code_check_memory(codec);
  }
  sk_physics_code_broad_phase(codec, physics, walls_by_serial);
  bool same_surroundings = sk_physics_code_surroundings(codec, physics);
  for (size_t i = 0; i < count; i++) sk_move_code(codec, sim, actors[i]->body);
  sk_trips_code(codec, sim, same_surroundings);
  sk_treks_code(codec, sim, same_surroundings);
  sk_sim_code_relations(codec, sim, last_id);
  sk_bullets_code(codec, sim, last_id);
  code_senders(codec, sim, actors, count);
  if (sk_codec_hashes(codec)) return;
  sk_level_scratch_free(sim);
  sk_code_check_memory(codec);
}
