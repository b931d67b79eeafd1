#include "sim/sim.h"

/* One who dies just after a step is noticed by the next, whose events are delivered in the tick after that. */
enum { HOLD_TICKS = 2 };

static uint64_t name_key(const char *name) { return sk_hash_bytes(0, name, strlen(name)) | 1; }

SkActor *sk_actor_by_name(const SkSim *sim, const char *name) {
  SkActor *first = sk_map_pointer(&sim->by_name, name_key(name)), *actor = first;
  while (actor && strcmp(actor->name, name) != 0) actor = actor->next_namesake == first ? NULL : actor->next_namesake;
  return actor;
}

static void list_name(SkSim *sim, SkActor *actor) {
  SkKeyed *entry = sk_map_put(sim->memory, &sim->by_name, name_key(actor->name));
  if (!entry) return;
  if (!entry->pointer) entry->pointer = actor->previous_namesake = actor;
  SkActor *first = entry->pointer;
  actor->next_namesake = first;
  actor->previous_namesake = first->previous_namesake;
  first->previous_namesake = actor->previous_namesake->next_namesake = actor;
}

static void unlist_name(SkSim *sim, SkActor *actor) {
  uint64_t key = name_key(actor->name);
  SkKeyed *entry = sk_map_find(&sim->by_name, key);
  actor->previous_namesake->next_namesake = actor->next_namesake;
  actor->next_namesake->previous_namesake = actor->previous_namesake;
  if (actor->next_namesake == actor) {
    sk_map_remove(&sim->by_name, key);
  } else if (entry->pointer == actor) {
    entry->pointer = actor->next_namesake;
  }
}

bool sk_sim_has_room(const SkSim *sim, const SkActor *parent, SkError *error) {
  const SkKeyed *family = parent ? sk_map_find(&sim->family_sizes, parent->family) : NULL;
  if (family && family->number >= sim->options->max_children) {
    return sk_fail(error, SKULK_LIMIT,
                   "too many spawns: %u actors that descend from actor %u are alive (the limit is max_children); "
                   "despawn those that are done",
                   sim->options->max_children, parent->family);
  }
  if (sim->living >= sim->options->max_actors) {
    return sk_fail(error, SKULK_LIMIT, "too many actors: %u are alive (the limit is max_actors)",
                   sim->options->max_actors);
  }
  return sim->last_id < SK_MAX_ID ||
         sk_fail(error, SKULK_LIMIT, "too many spawns: all %d ids have been used", SK_MAX_ID);
}

bool sk_actor_add(SkSim *sim, SkActor *actor, SkRig *rig, const SkTags *tags) {
  SK_ASSERT(!sk_actor_by_id(sim, actor->id) && !actor->shown_count);
  actor->next_namesake = actor->previous_namesake = NULL;
  actor->shown = NULL;
  actor->lost = NULL;
  actor->body = SK_NONE;
  actor->last_tags = tags;
  actor->time_scale = 1;
  if (!sk_moves_make_room(sim)) return false;
  SkKeyed *entry = sk_map_put(sim->memory, &sim->by_id, actor->id);
  if (!entry) return false;
  actor->body = sk_body_add(&sim->physics, actor->id, actor, rig, tags, actor->home);
  if (!sk_actor_lives(actor)) return false;
  entry->pointer = actor;
  sim->living++;
  if (actor->id > sim->last_id) sim->last_id = actor->id;
  actor->random = sk_random_stream(sim->options->seed, actor->id);
  if (actor->name) list_name(sim, actor);
  SkKeyed *family = actor->family != actor->id ? sk_map_put(sim->memory, &sim->family_sizes, actor->family) : NULL;
  if (family) family->number++;
  return true;
}

void sk_actor_remove(SkSim *sim, SkActor *actor) {
  SK_ASSERT(sk_actor_lives(actor));
  SkVec position = sk_actor_position(sim, actor), velocity = sk_actor_velocity(sim, actor);
  actor->last_facing = sk_actor_facing(sim, actor);
  actor->last_tags = sk_actor_tags(sim, actor);
  sk_move_stop(sim, actor->body);
  sk_body_remove(&sim->physics, actor->body);
  actor->body = SK_NONE;
  sim->living--;
  if (actor->next_namesake) unlist_name(sim, actor);
  SkKeyed *family = actor->family != actor->id ? sk_map_find(&sim->family_sizes, actor->family) : NULL;
  if (family && --family->number == 0) sk_map_remove(&sim->family_sizes, actor->family);
  sk_mem_free(sim->memory, actor->shown, actor->shown_count * sizeof *actor->shown);
  sk_mem_free(sim->memory, actor->lost, SK_REMEMBERED * sizeof *actor->lost);
  actor->shown_count = 0;
  actor->last_position = position;
  actor->last_velocity = velocity;
}

void sk_actor_hold(SkSim *sim, SkActor *actor) {
  SK_ASSERT(!sk_actor_lives(actor));
  if (!actor->held_until) {
    SkKeyed *entry = sk_map_put(sim->memory, &sim->by_id, actor->id);
    if (!entry || !SK_PUSH(sim->memory, sim->departed, actor)) return;
    entry->pointer = actor;
  }
  actor->held_until = sim->clock.tick + HOLD_TICKS;
}

void sk_sim_release_departed(SkSim *sim, void (*release)(void *user, SkActor *actor), void *user) {
  size_t kept = 0;
  SK_EACH (SkActor *, entry, sim->departed) {
    SkActor *actor = *entry;
    if (actor->held_until > sim->clock.tick) {
      sim->departed.items[kept++] = actor;
      continue;
    }
    actor->held_until = 0;
    sk_map_remove(&sim->by_id, actor->id);
    if (sim->loudest == actor) sim->loudest = NULL;
    release(user, actor);
  }
  sim->departed.count = kept;
}

SkVec sk_actor_position(const SkSim *sim, const SkActor *actor) {
  return sk_actor_lives(actor) ? sk_body(&sim->physics, actor->body)->position : actor->last_position;
}

SkVec sk_actor_velocity(const SkSim *sim, const SkActor *actor) {
  return sk_actor_lives(actor) ? sk_add(sk_body(&sim->physics, actor->body)->measured, sk_vec(0, 0))
                               : actor->last_velocity;
}

double sk_actor_facing(const SkSim *sim, const SkActor *actor) {
  return sk_actor_lives(actor) ? sk_body_angle(&sim->physics, actor->body) : actor->last_facing;
}

const SkTags *sk_actor_tags(const SkSim *sim, const SkActor *actor) {
  return sk_actor_lives(actor) ? sk_body_extra(&sim->physics, actor->body)->tags : actor->last_tags;
}

bool sk_actor_show(SkSim *sim, SkActor *actor, SkName name, double value) {
  const char *text = sk_name_text(sim->names, name);
  if (!text) return true;
  uint32_t at = 0;
  while (at < actor->shown_count && actor->shown[at].name != text && strcmp(actor->shown[at].name, text) < 0) at++;
  if (at == actor->shown_count || actor->shown[at].name != text) {
    if (actor->shown_count == SK_MAX_SHOWN) return false;
    size_t size = actor->shown_count * sizeof *actor->shown;
    skulk_shown *grown = sk_mem_resize(sim->memory, actor->shown, size, size + sizeof *grown);
    if (!grown) return true;
    memmove(grown + at + 1, grown + at, ((size_t)actor->shown_count++ - at) * sizeof *grown);
    actor->shown = grown;
  }
  actor->shown[at] = (skulk_shown){text, value};
  return true;
}

void sk_actor_hide(SkSim *sim, SkActor *actor, SkName name) {
  size_t at = 0, count = actor->shown_count;
  while (at < count && actor->shown[at].name != sk_name_text(sim->names, name)) at++;
  if (at == count) return;
  skulk_shown *rest = count > 1 ? sk_mem_alloc(sim->memory, (count - 1) * sizeof *rest) : NULL;
  if (count > 1 && !rest) return;
  for (size_t i = 0; i + 1 < count; i++) rest[i] = actor->shown[i + (i >= at)];
  sk_mem_free(sim->memory, actor->shown, count * sizeof *rest);
  actor->shown = rest;
  actor->shown_count--;
}

bool sk_actor_last_known(const SkSim *sim, const SkActor *actor, uint32_t other, SkVec *at) {
  if (!sk_actor_lives(actor)) return false;
  size_t count;
  const SkOverlap *overlaps = sk_body_overlaps(&sim->physics, actor->body, &count), *freshest = NULL;
  for (size_t i = 0; i < count; i++) {
    if ((uint32_t)overlaps[i].key == other && (!freshest || overlaps[i].unseen < freshest->unseen))
      freshest = &overlaps[i];
  }
  if (freshest) *at = freshest->last_known;
  for (int i = 0; !freshest && actor->lost && i < SK_REMEMBERED; i++) {
    if (actor->lost[i].id != other) continue;
    *at = actor->lost[i].at;
    return true;
  }
  return freshest != NULL;
}

void sk_actor_pose(const SkSim *sim, const SkActor *actor, skulk_pose *pose) {
  const SkBody *body = sk_body(&sim->physics, actor->body);
  SkVec velocity = sk_actor_velocity(sim, actor), previous = sk_sub(body->position, sk_scale(velocity, sim->clock.dt));
  double facing = sk_actor_facing(sim, actor);
  SkVec look = sk_body_look(&sim->physics, actor->body);
  *pose = (skulk_pose){
      .actor = actor->id,
      .x = body->position.x,
      .y = body->position.y,
      .previous_x = previous.x,
      .previous_y = previous.y,
      .vx = velocity.x,
      .vy = velocity.y,
      .facing = facing,
      .look = body->flags & SK_BODY_LOOKING ? atan2(look.y, look.x) : facing,
      .type = sk_name_lasting_text(sim->names, actor->type),
      .name = actor->name,
      .state = sk_name_lasting_text(sim->names, actor->state),
      .shown = actor->shown,
      .shown_count = actor->shown_count,
      .has_body = body->rig->has_shape,
      .faulted = actor->faulted,
      .paused = actor->paused_until > sim->clock.tick,
      .displays = actor->displays,
  };
}

static uint64_t hash_vector(uint64_t hash, SkVec v) {
  return sk_hash_double(sk_hash_double(hash, v.x + 0.0), v.y + 0.0);
}

uint64_t sk_actor_hash(const SkSim *sim, const SkActor *actor, uint64_t hash) {
  const SkBody *body = sk_body(&sim->physics, actor->body);
  int64_t pause = actor->paused_until - sim->clock.tick;
  const uint64_t words[] = {actor->id,
                            sk_name_hash(sim->names, actor->type),
                            sk_name_hash(sim->names, actor->state),
                            actor->random.state,
                            actor->faulted,
                            (uint64_t)(pause > 0 ? pause : 0)};
  for (size_t i = 0; i < SK_COUNT_OF(words); i++) hash = sk_hash_u64(hash, words[i]);
  hash = hash_vector(hash_vector(hash_vector(hash, body->position), body->measured), body->facing);
  return sk_hash_double(hash, actor->progress);
}
