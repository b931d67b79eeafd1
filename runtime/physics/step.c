/* One step: velocities, then contacts, then positions. */
#include "physics/internal.h"

#define KICK_DECAY_PER_SECOND 8.0
#define LEAST_KICK 0.5
#define LEAST_DAMPED_SPEED 1e-3

static double drive_axis(double velocity, double command, double *kick, double pull, double kept, double kick_kept,
                         bool free) {
  if (free) {
    velocity = (velocity + pull) * kept;
    return kept < 1 && pull == 0 && fabs(velocity) < LEAST_DAMPED_SPEED ? 0 : velocity;
  }
  velocity = command + *kick;
  *kick = fabs(*kick) < LEAST_KICK ? 0 : *kick * kick_kept;
  return velocity;
}

static void drive(SkPhysics *physics, uint32_t index, double kick_kept) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  const SkRig *rig = body->rig;
  if (body->flags & SK_BODY_PINNED || rig->type == SK_STATIC) {
    body->velocity = extra->kick = sk_vec(0, 0);
    extra->spin = 0;
    return;
  }
  SkVec command = body->flags & SK_BODY_FROZEN ? sk_vec(0, 0) : body->command;
  SkVec pull = sk_scale(physics->gravity, rig->gravity * physics->dt);
  double kept = rig->damping > 0 ? exp(-rig->damping * physics->dt) : 1;
  SkVec velocity = {drive_axis(body->velocity.x, command.x, &extra->kick.x, pull.x, kept, kick_kept,
                               sk_axis_is_free(physics, index, 0)),
                    drive_axis(body->velocity.y, command.y, &extra->kick.y, pull.y, kept, kick_kept,
                               sk_axis_is_free(physics, index, 1))};
  body->velocity =
      sk_vec(sk_clamp(velocity.x, -SK_MAX_SPEED, SK_MAX_SPEED), sk_clamp(velocity.y, -SK_MAX_SPEED, SK_MAX_SPEED));
  extra->spin *= kept;
}

static bool fits_fat_box(const SkBody *body, SkVec position) {
  return (position.x - body->half_x >= body->fat.min_x) & (position.x + body->half_x <= body->fat.max_x) &
         (position.y - body->half_y >= body->fat.min_y) & (position.y + body->half_y <= body->fat.max_y);
}

static bool is_zero(SkVec v) { return v.x == 0 && v.y == 0; }

static void settle(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  body->wall_gap = INFINITY;
  if (body->flags & SK_BODY_SIMPLE) {
    body->velocity = body->command;
    if (is_zero(body->measured) && is_zero(body->velocity)) sk_bits_remove(&physics->awake, index);
    return;
  }
  const SkBodyExtra *extra = sk_body_extra(physics, index);
  sk_body_wake(physics, index);
  bool pulled = body->rig->gravity != 0 && !is_zero(physics->gravity);
  if (!pulled && extra->spin == 0 && is_zero(body->measured) && is_zero(body->velocity) && is_zero(body->command) &&
      is_zero(extra->kick)) {
    sk_bits_remove(&physics->awake, index);
  }
}

/* Goes by way of the waypoints, and forgets those that it does not reach. */
static bool pass_waypoints(SkPhysics *physics, uint32_t index, SkBox *swept) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  for (uint32_t i = 0; i < extra->waypoint_count; i++) {
    SkVec point = physics->waypoints.items[extra->first_waypoint + i];
    if (!sk_body_slide(physics, index, sk_sub(point, body->position), false)) {
      extra->waypoint_count = i;
      return false;
    }
    *swept = sk_box_union(*swept, sk_body_box(body));
  }
  return true;
}

/* Moves a body by `measured`, and leaves in it what really happened. */
static void move_with_care(SkPhysics *physics, uint32_t index, bool fast) {
  SkBody *body = sk_body(physics, index);
  SkVec from = body->position, travel = sk_scale(body->measured, physics->dt);
  SkBox swept = sk_body_box(body);
  bool bends = body->flags & SK_BODY_WAYPOINTS, whole = !bends || pass_waypoints(physics, index, &swept);
  if (whole) whole = sk_body_slide(physics, index, bends ? sk_sub(sk_add(from, travel), body->position) : travel, fast);
  if (!sk_in_world(body->position)) {
    body->position = sk_vec(sk_clamp(body->position.x, -SK_MAX_COORDINATE, SK_MAX_COORDINATE),
                            sk_clamp(body->position.y, -SK_MAX_COORDINATE, SK_MAX_COORDINATE));
    whole = false;
  }
  if (!whole) body->measured = sk_scale(sk_sub(body->position, from), 1 / physics->dt);
  if (bends || !fits_fat_box(body, body->position)) sk_body_refit(physics, index, swept);
  settle(physics, index);
}

/* Whether it may go as commanded without looking for walls. One that may not, and has no pairs with them, must look. */
static bool stays_clear(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  bool clear = body->flags & SK_BODY_CLEAR && body->flags & SK_BODY_SIMPLE && body->solver_slot == SK_NONE;
  body->flags &= ~(uint32_t)SK_BODY_CLEAR;
  if (clear || !(body->flags & SK_BODY_WALL_BLIND)) return clear;
  body->wall_gap = 0;
  sk_body_unpair(physics, index);
  return false;
}

static void move(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  bool clear = body->flags & (SK_BODY_CLEAR | SK_BODY_WALL_BLIND) && stays_clear(physics, index);
  body->measured = body->velocity;
  double spin = 0;
  if (body->solver_slot != SK_NONE) {
    body->measured = sk_add(body->velocity, sk_solver_correction(physics, body, &spin));
    body->solver_slot = SK_NONE;
  }
  if (!(body->flags & SK_BODY_SIMPLE) && body->rig->rotates && (spin += sk_body_extra(physics, index)->spin) != 0) {
    sk_body_face(physics, index, remainder(sk_body_angle(physics, index) + spin * physics->dt, 2 * SK_PI));
  }
  SkVec travel = sk_scale(body->measured, physics->dt), to = sk_add(body->position, travel);
  double stride = sk_max(fabs(travel.x), fabs(travel.y));
  bool fast = body->flags & SK_BODY_SOLID && stride > sk_body_safe_stride(body);
  if (fast || body->flags & SK_BODY_WAYPOINTS) {
    if (SK_PUSH(physics->memory, physics->deferred, (SkKeyed){body->id, {index}})) body->flags |= SK_BODY_DEFERRED;
  } else if (stride == 0 || (stride < body->wall_gap && fits_fat_box(body, to))) {
    body->position = to;
    settle(physics, index);
  } else if (clear && sk_in_world(to)) {
    SkBox swept = sk_body_box(body);
    body->position = to;
    if (!fits_fat_box(body, to)) sk_body_refit(physics, index, swept);
    settle(physics, index);
  } else {
    move_with_care(physics, index, false);
  }
}

static void drop_broken_joints(SkPhysics *physics) {
  size_t kept = 0;
  SK_EACH (SkJoint, joint, physics->joints) {
    if (sk_member_lives(physics, joint->a) && (!joint->b.id || sk_member_lives(physics, joint->b)))
      physics->joints.items[kept++] = *joint;
  }
  physics->joints.count = kept;
}

void sk_physics_step(SkPhysics *physics) {
  physics->step++;
  physics->bumps.count = physics->deferred.count = 0;
  double kick_kept = exp(-KICK_DECAY_PER_SECOND * physics->dt);
  for (size_t word = 0; word < physics->awake.count; word++) {
    for (uint64_t due = physics->awake.items[word] & physics->driven.items[word]; due;)
      drive(physics, sk_bits_pop(&due, word), kick_kept);
  }
  drop_broken_joints(physics);
  sk_pairs_update(physics);
  sk_solver_run(physics);
  for (size_t word = 0; word < physics->awake.count; word++) {
    for (uint64_t due = physics->awake.items[word]; due;) {
      uint32_t index = sk_bits_pop(&due, word);
      sk_body(physics, index)->flags &= ~(uint32_t)SK_BODY_REFILTER;
      move(physics, index);
    }
  }
  sk_sort_keyed(physics->memory, &physics->deferred);
  SK_EACH (SkKeyed, entry, physics->deferred) {
    SkBody *body = sk_body(physics, (uint32_t)entry->number);
    move_with_care(physics, (uint32_t)entry->number, !(body->flags & SK_BODY_WAYPOINTS));
    body->flags &= ~(uint32_t)SK_BODY_DEFERRED;
  }
}

bool sk_physics_init(SkPhysics *physics, SkMemory *memory, SkNames *names, double dt, size_t max_overlaps) {
  *physics = (SkPhysics){.memory = memory, .names = names, .dt = dt, .max_overlaps = max_overlaps};
  physics->solids.memory = physics->ghosts.memory = physics->walls.memory = memory;
  physics->solver = sk_solver_new(memory);
  return physics->solver != NULL;
}

void sk_physics_free(SkPhysics *physics) {
  SkMemory *memory = physics->memory;
  if (!memory) return;
  SK_EACH (SkBody, body, physics->bodies) sk_rig_release(memory, body->rig);
  sk_solver_free(memory, physics->solver);
  sk_mem_free(memory, physics->draft, SK_RIG_DRAFT_SIZE);
  sk_rosters_free(physics);
  sk_tags_free(physics);
  sk_grid_free(&physics->solids);
  sk_grid_free(&physics->ghosts);
  sk_walls_free(&physics->walls);
  sk_map_free(memory, &physics->kinematic);
  SkKeyedList *lists[] = {&physics->pairs,    &physics->next_pairs, &physics->found_pairs, &physics->touching,
                          &physics->deferred, &physics->sightings,  &physics->found};
  for (size_t i = 0; i < SK_COUNT_OF(lists); i++) SK_RELEASE(memory, *lists[i]);
  SkNotices *notices[] = {&physics->bumps, &physics->exits, &physics->entries, &physics->stays};
  for (size_t i = 0; i < SK_COUNT_OF(notices); i++) SK_RELEASE(memory, *notices[i]);
  SK_RELEASE_ALIGNED(memory, physics->bodies);
  SK_RELEASE(memory, physics->extras);
  SK_RELEASE(memory, physics->unused);
  SK_RELEASE(memory, physics->awake);
  SK_RELEASE(memory, physics->driven);
  SK_RELEASE(memory, physics->unpaired);
  SK_RELEASE(memory, physics->contacts);
  SK_RELEASE(memory, physics->old_contacts);
  SK_RELEASE(memory, physics->joints);
  SK_RELEASE(memory, physics->links);
  SK_RELEASE(memory, physics->last_links);
  SK_RELEASE(memory, physics->waypoints);
  SK_RELEASE(memory, physics->overlaps);
  SK_RELEASE(memory, physics->next_overlaps);
  SK_RELEASE(memory, physics->overloaded);
}
