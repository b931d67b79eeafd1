/* One step: velocities, then contacts, then positions. */
#include "physics/hosted.h"
#include "physics/internal.h"
#include "physics/search.h"
#include "physics/walkers.h"

static inline bool fits_fat_box(const SkBody *body, SkDuo position) {
  SkDuo half = sk_duo_widen(&body->half_x);
  return sk_duo_at_most(sk_duo_widen(&body->fat.min_x), sk_duo_sub(position, half)) &&
         sk_duo_at_most(sk_duo_add(position, half), sk_duo_widen(&body->fat.max_x));
}

static bool is_zero(SkVec v) { return v.x == 0 && v.y == 0; }

SK_NOINLINE static void settle_driven(SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  sk_body_wake(physics, index);
  if (body->rig->rotates) extra->stepped_facing = body->facing;
  bool turning = extra->spin != 0 || extra->measured_spin != 0 || extra->turn_command != 0;
  if (is_zero(sk_body_pull(physics, index)) && !turning && is_zero(body->measured) && is_zero(body->velocity) &&
      is_zero(body->command) && is_zero(extra->kick)) {
    sk_bits_remove(&physics->awake, index);
  }
}

static inline void settle(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  body->wall_gap = INFINITY;
  if (body->flags & SK_BODY_SIMPLE) {
    body->velocity = body->command;
    if (is_zero(body->measured) && is_zero(body->velocity)) sk_bits_remove(&physics->awake, index);
  } else {
    settle_driven(physics, index);
  }
}

/* Goes by way of the waypoints, and forgets those that it does not reach. */
static bool pass_waypoints(SkPhysics *physics, uint32_t index, SkBox *swept) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  for (uint32_t i = 0; i < extra->waypoint_count; i++) {
    SkVec point = physics->waypoints.items[extra->first_waypoint + i];
    if (!sk_body_slide(physics, index, sk_sub(point, body->position), 0, false)) {
      extra->waypoint_count = i;
      return false;
    }
    *swept = sk_box_union(*swept, sk_body_box(body));
  }
  return true;
}

/* What it has still to turn by in this step. */
static double turn_of(const SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  if (body->flags & SK_BODY_SIMPLE || !body->rig->rotates) return 0;
  const SkBodyExtra *extra = sk_body_extra(physics, index);
  return (extra->measured_spin - extra->swing) * physics->dt;
}

/* Moves a body by `measured` and `measured_spin`, and leaves in them what really happened. */
static void move_with_care(SkPhysics *physics, uint32_t index, bool fast) {
  SkBody *body = sk_body(physics, index);
  SkVec from = body->position, travel = sk_scale(body->measured, physics->dt);
  SkBox swept = sk_body_box(body);
  double turn = turn_of(physics, index);
  if (turn != 0 && body->flags & SK_BODY_ROUND) {
    sk_body_spin_by(physics, index, turn);
    turn = 0;
  }
  bool bends = body->flags & SK_BODY_WAYPOINTS, whole = !bends || pass_waypoints(physics, index, &swept);
  if (!whole && turn != 0) sk_body_extra(physics, index)->measured_spin -= turn / physics->dt;
  if (whole)
    whole = sk_body_slide(physics, index, bends ? sk_sub(sk_add(from, travel), body->position) : travel, turn, fast);
  if (turn != 0 && !is_zero(sk_body_hub(body))) whole = false;
  if (!sk_in_world(body->position)) {
    body->position = sk_vec(sk_clamp(body->position.x, -SK_MAX_COORDINATE, SK_MAX_COORDINATE),
                            sk_clamp(body->position.y, -SK_MAX_COORDINATE, SK_MAX_COORDINATE));
    whole = false;
  }
  if (!whole) body->measured = sk_scale(sk_sub(body->position, from), 1 / physics->dt);
  if (bends || !fits_fat_box(body, sk_duo_of(body->position))) sk_body_refit(physics, index, swept);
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

static double stride_of(SkVec travel) { return sk_max(fabs(travel.x), fabs(travel.y)); }

static bool is_fast(const SkBody *body, double stride) {
  return body->flags & SK_BODY_SOLID && stride > sk_body_safe_stride(body);
}

/* Those that nothing can push go first, so that the rest are swept against where they end. */
SK_NOINLINE static void defer(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  if (SK_PUSH(physics->memory, physics->deferred,
              (SkKeyed){sk_join(!!(body->flags & SK_BODY_PUSHABLE), body->id), {index}}))
    body->flags |= SK_BODY_DEFERRED;
}

/* Gives whether it has any turning to do. */
static bool measure_spin(SkPhysics *physics, uint32_t index, double correction) {
  if (!sk_body(physics, index)->rig->rotates) return false;
  SkBodyExtra *extra = sk_body_extra(physics, index);
  extra->measured_spin = extra->spin + correction + extra->swing;
  return extra->measured_spin != extra->swing;
}

/* Most of a horde goes as commanded, or as the solver has corrected that, with no wall near. False if this body needs
 * more thought. */
static inline bool move_plainly(SkBody *body, SkCorrections corrections, double dt) {
  enum {
    SPECIAL = SK_BODY_WAYPOINTS | SK_BODY_GUARDED | SK_BODY_COMPOUND | SK_BODY_HOSTED | SK_BODY_REFILTER,
    ON_PATH = SK_BODY_CLEAR | SK_BODY_WALL_BLIND
  };
  uint32_t flags = body->flags;
  if ((flags & (SK_BODY_SIMPLE | SPECIAL)) != SK_BODY_SIMPLE) return false;
  if (flags & ON_PATH && !(flags & SK_BODY_CLEAR && body->solver_slot == SK_NONE)) return false;
  uint32_t slot = body->solver_slot < corrections.count ? body->solver_slot : corrections.count;
  SkDuo velocity = sk_duo_add(sk_duo_load(&body->velocity), sk_duo_load(&corrections.items[slot].velocity));
  SkDuo travel = sk_duo_scale(velocity, dt), to = sk_duo_add(sk_duo_load(&body->position), travel);
  double stride = sk_max(sk_duo_x(sk_duo_abs(travel)), sk_duo_y(sk_duo_abs(travel)));
  float least_half = body->half_x < body->half_y ? body->half_x : body->half_y;
  if (!(stride > 0) || stride >= (least_half < body->wall_gap ? least_half : body->wall_gap) || !fits_fat_box(body, to))
    return false;
  body->flags = flags & ~(uint32_t)SK_BODY_CLEAR;
  sk_duo_store(&body->position, to);
  sk_duo_store(&body->measured, velocity);
  body->velocity = body->command;
  body->wall_gap = INFINITY;
  body->solver_slot = SK_NONE;
  return true;
}

SK_NOINLINE static void move(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  body->flags &= ~(uint32_t)SK_BODY_REFILTER;
  if (body->flags & SK_BODY_HOSTED) return;
  bool clear = body->flags & (SK_BODY_CLEAR | SK_BODY_WALL_BLIND) && stays_clear(physics, index);
  body->measured = body->velocity;
  double spin = 0;
  if (body->solver_slot != SK_NONE) {
    body->measured = sk_add(body->velocity, sk_solver_correction(physics, body, &spin));
    body->solver_slot = SK_NONE;
  }
  SkVec travel = sk_scale(body->measured, physics->dt), to = sk_add(body->position, travel);
  double stride = stride_of(travel);
  bool turns = !(body->flags & SK_BODY_SIMPLE) && measure_spin(physics, index, spin);
  if (body->flags & (SK_BODY_WAYPOINTS | SK_BODY_GUARDED) || is_fast(body, stride)) {
    defer(physics, index);
  } else if (!turns && (stride == 0 || (stride < body->wall_gap && fits_fat_box(body, sk_duo_of(to))))) {
    body->position = to;
    settle(physics, index);
  } else if (clear && sk_in_world(to)) {
    SkBox swept = sk_body_box(body);
    body->position = to;
    if (!fits_fat_box(body, sk_duo_of(to))) sk_body_refit(physics, index, swept);
    settle(physics, index);
  } else {
    move_with_care(physics, index, false);
  }
}

static SkVec travel_of(const SkPhysics *physics, const SkBody *body) {
  double spin;
  SkVec correction = body->solver_slot == SK_NONE ? sk_vec(0, 0) : sk_solver_correction(physics, body, &spin);
  return sk_scale(sk_add(body->velocity, correction), physics->dt);
}

/* The solver alone does not keep a body out of a kinematic one when a crowd presses on it. */
static bool needs_guard(const SkPhysics *physics, const SkBody *body, const SkBody *kinematic) {
  SkVec travel = sk_sub(travel_of(physics, body), travel_of(physics, kinematic));
  SkVec offset = sk_sub(body->position, kinematic->position);
  SkVec reach = {(double)body->half_x + kinematic->half_x, (double)body->half_y + kinematic->half_y};
  double stride = stride_of(travel);
  if (fabs(offset.x) > reach.x + stride || fabs(offset.y) > reach.y + stride) return false;
  /* A wall may turn it aside. */
  if (!(body->flags & kinematic->flags & SK_BODY_ROUND) || body->wall_gap <= stride) return true;
  SkVec end = sk_add(offset, travel);
  double nearest = sk_min(sk_length(offset) - SK_SNAP_TOLERANCE, reach.x - SK_WALL_TOLERANCE);
  return sk_dot(end, end) < nearest * nearest;
}

SK_NOINLINE static void post_guards(SkPhysics *physics) {
  SK_EACH (const uint64_t, slots, physics->guards) {
    SkBody *body = sk_body(physics, sk_high(*slots));
    if (sk_bits_have(&physics->awake, sk_high(*slots)) && needs_guard(physics, body, sk_body(physics, sk_low(*slots))))
      body->flags |= SK_BODY_GUARDED;
  }
}

static void move_all(SkPhysics *physics) {
  const SkCorrections corrections = sk_solver_corrections(physics);
  const double dt = physics->dt;
  for (size_t word = 0; word < physics->awake.count; word++) {
    SkBody *bodies = sk_body(physics, (uint32_t)word * 64);
    uint64_t due = physics->awake.items[word];
    if (physics->walkers && word < physics->walkers->members.count) due &= ~physics->walkers->members.items[word];
    while (due) {
      uint32_t place = sk_bits_pop(&due, 0);
      if (!move_plainly(&bodies[place], corrections, dt)) move(physics, (uint32_t)word * 64 + place);
    }
  }
}

void sk_physics_step(SkPhysics *physics) {
  physics->step++;
  sk_search_drop_trees(physics);
  physics->bumps.count = physics->breaks.count = physics->deferred.count = physics->guards.count = 0;
  sk_bodies_drive(physics);
  if (physics->hosted) sk_hosted_rewind(physics);
  sk_parts_drive(physics);
  sk_joints_drop_ended(physics);
  sk_pairs_update(physics);
  sk_solver_run(physics);
  sk_joints_drop_ended(physics);
  post_guards(physics);
  if (physics->hosted) sk_hosted_move(physics);
  move_all(physics);
  sk_sort_keyed(physics->memory, &physics->deferred);
  SK_EACH (SkKeyed, entry, physics->deferred) {
    SkBody *body = sk_body(physics, (uint32_t)entry->number);
    bool fast = !(body->flags & SK_BODY_WAYPOINTS) && is_fast(body, stride_of(sk_scale(body->measured, physics->dt)));
    move_with_care(physics, (uint32_t)entry->number, fast);
    body->flags &= ~(uint32_t)(SK_BODY_DEFERRED | SK_BODY_GUARDED);
  }
  if (physics->walkers) sk_walkers_move(physics);
  if (physics->hosted) sk_hosted_bump(physics);
}

bool sk_physics_init(SkPhysics *physics, SkMemory *memory, SkNames *names, double dt, size_t max_overlaps) {
  *physics = (SkPhysics){.memory = memory, .names = names, .dt = dt, .max_overlaps = max_overlaps};
  physics->solids.memory = physics->ghosts.memory = physics->screens.memory = physics->walls.memory = memory;
  physics->solver = sk_solver_new(memory);
  return physics->solver != NULL;
}

void sk_physics_free(SkPhysics *physics) {
  SkMemory *memory = physics->memory;
  if (!memory) return;
  SK_EACH (SkBody, body, physics->bodies) sk_rig_release(memory, body->rig);
  sk_solver_free(memory, physics->solver);
  sk_mem_free(memory, physics->draft, SK_RIG_DRAFT_SIZE);
  sk_walkers_free(physics);
  sk_hosted_free(physics);
  sk_rosters_free(physics);
  sk_tags_free(physics);
  sk_search_drop_trees(physics);
  SK_RELEASE(memory, physics->candidates);
  sk_grid_free(&physics->solids);
  sk_grid_free(&physics->ghosts);
  sk_grid_free(&physics->screens);
  sk_walls_free(&physics->walls);
  sk_map_free(memory, &physics->kinematic);
  SkKeyedList *lists[] = {&physics->pairs,    &physics->next_pairs, &physics->found_pairs, &physics->touching,
                          &physics->deferred, &physics->sightings,  &physics->found};
  for (size_t i = 0; i < SK_COUNT_OF(lists); i++) SK_RELEASE(memory, *lists[i]);
  SkNotices *notices[] = {&physics->exits, &physics->entries, &physics->stays};
  for (size_t i = 0; i < SK_COUNT_OF(notices); i++) SK_RELEASE(memory, *notices[i]);
  SK_RELEASE_ALIGNED(memory, physics->bodies);
  SK_RELEASE(memory, physics->extras);
  SK_RELEASE(memory, physics->unused);
  SK_RELEASE(memory, physics->awake);
  SK_RELEASE(memory, physics->driven);
  SK_RELEASE(memory, physics->mirroring);
  SK_RELEASE(memory, physics->carriers);
  SK_RELEASE(memory, physics->unpaired);
  SK_RELEASE(memory, physics->contacts);
  SK_RELEASE(memory, physics->old_contacts);
  SK_RELEASE(memory, physics->joints);
  SK_RELEASE(memory, physics->bumps);
  SK_RELEASE(memory, physics->breaks);
  SK_RELEASE(memory, physics->guards);
  SK_RELEASE(memory, physics->links);
  SK_RELEASE(memory, physics->last_links);
  SK_RELEASE(memory, physics->waypoints);
  SK_RELEASE(memory, physics->overlaps);
  SK_RELEASE(memory, physics->next_overlaps);
  SK_RELEASE(memory, physics->overloaded);
}
