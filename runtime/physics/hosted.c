#include "physics/hosted.h"

#include "physics/internal.h"
#include "physics/walkers.h"

#define HELD_BACK 0.9 /* of its wish toward something, below which that is what has stopped it */

static bool is_zero(SkVec v) { return v.x == 0 && v.y == 0; }

void sk_hosted_each(const SkPhysics *physics, void (*visit)(void *user, uint32_t body), void *user) {
  const SkBits *members = &physics->hosted->members;
  for (size_t word = 0; word < members->count; word++) {
    for (uint64_t due = members->items[word]; due;) visit(user, sk_bits_pop(&due, word));
  }
}

/* ---- Records ---- */

static bool need_record(SkPhysics *physics, uint32_t index) {
  if (sk_body_was_hosted(physics, index)) return true;
  SkMemory *memory = physics->memory;
  if (!physics->hosted) {
    physics->hosted = sk_mem_alloc(memory, sizeof *physics->hosted);
    if (!physics->hosted) return false;
    *physics->hosted = (SkHostedBodies){0};
  }
  SkHostedBodies *all = physics->hosted;
  if (!sk_bits_reserve(memory, &all->recorded, index) || !sk_bits_reserve(memory, &all->members, index)) return false;
  while (all->pages.count < all->recorded.count) {
    if (!SK_PUSH(memory, all->pages, NULL)) return false;
  }
  SkHosted **page = &all->pages.items[index / SK_HOSTED_PER_PAGE];
  if (!*page) *page = sk_mem_alloc(memory, SK_HOSTED_PER_PAGE * sizeof **page);
  if (!*page) return false;
  sk_bits_add(&all->recorded, index);
  *sk_hosted(physics, index) = (SkHosted){0};
  return true;
}

void sk_hosted_review(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  if (!need_record(physics, index)) return;
  SkHosted *hosted = sk_hosted(physics, index);
  bool is_hosted = (body->rig->hosted || hosted->claimed) && sk_rig_can_be_hosted(body->rig);
  if (is_hosted == sk_body_is_hosted(physics, index)) return;
  *hosted = (SkHosted){.from = body->position, .claimed = hosted->claimed};
  body->flags ^= SK_BODY_HOSTED;
  sk_bits_set(physics->memory, &physics->hosted->members, index, is_hosted);
}

void sk_body_claim(SkPhysics *physics, uint32_t index) {
  if (!need_record(physics, index)) return;
  sk_hosted(physics, index)->claimed = true;
  sk_hosted_review(physics, index);
  sk_body_wake(physics, index);
}

void sk_hosted_retire(SkPhysics *physics, uint32_t index) {
  sk_bits_remove(&physics->hosted->recorded, index);
  sk_bits_remove(&physics->hosted->members, index);
}

void sk_hosted_free(SkPhysics *physics) {
  SkHostedBodies *all = physics->hosted;
  if (!all) return;
  SK_EACH (SkHosted *, page, all->pages)
    sk_mem_free(physics->memory, *page, *page ? SK_HOSTED_PER_PAGE * sizeof **page : 0);
  SK_RELEASE(physics->memory, all->pages);
  SK_RELEASE(physics->memory, all->recorded);
  SK_RELEASE(physics->memory, all->members);
  sk_mem_free(physics->memory, all, sizeof *all);
}

/* ---- Between ticks ---- */

void sk_hosted_note_teleport(SkPhysics *physics, uint32_t index, SkVec position) {
  SkHosted *hosted = sk_hosted(physics, index);
  hosted->leap = sk_distance(sk_body(physics, index)->position, position);
  hosted->leap_age = hosted->contact_count = 0;
  hosted->from = position;
  hosted->teleported = true;
}

/* `v`, but with `free` on each axis that is left to physics. */
static SkVec with_free_axes(const SkPhysics *physics, uint32_t index, SkVec v, SkVec free) {
  if (sk_body(physics, index)->flags & SK_BODY_SIMPLE) return v;
  return sk_vec(sk_axis_is_free(physics, index, 0) ? free.x : v.x, sk_axis_is_free(physics, index, 1) ? free.y : v.y);
}

static SkVec untold_kick(const SkPhysics *physics, uint32_t index) {
  return sk_scale(sk_hosted(physics, index)->impulse, 1 / sk_body(physics, index)->rig->mass);
}

static void take_velocity(SkPhysics *physics, uint32_t index, SkVec velocity) {
  SkBody *body = sk_body(physics, index);
  SkHosted *hosted = sk_hosted(physics, index);
  hosted->velocity = body->measured = velocity;
  if (!hosted->stepped) return; /* the host has not heard how it was thrown */
  SkVec kicked = sk_velocity_in_range(sk_add(velocity, untold_kick(physics, index)));
  body->velocity = with_free_axes(physics, index, body->velocity, kicked);
}

void sk_hosted_report(SkPhysics *physics, uint32_t index, SkVec position, SkVec velocity) {
  SkHosted *hosted = sk_hosted(physics, index);
  if (hosted->teleported) return; /* the host has not heard of that yet */
  if (!hosted->reported) hosted->contact_count = 0;
  hosted->reported = true;
  take_velocity(physics, index, velocity);
  double travel = sk_distance(hosted->from, position);
  bool undoes_leap = hosted->leap > 0 && travel > hosted->leap / 2 &&
                     travel > 2 * sk_length(velocity) * physics->dt * (hosted->silence + 1) + SK_HOST_SLACK;
  if (undoes_leap || travel > SK_MAX_SPEED * physics->dt) hosted->from = position;
  sk_body_put(physics, index, position);
  if (sk_body_extra(physics, index)->attachment) sk_parts_place(physics, index);
}

void sk_hosted_report_contact(SkPhysics *physics, uint32_t index, SkHostContact contact) {
  SkHosted *hosted = sk_hosted(physics, index);
  if (hosted->teleported) return;
  if (!hosted->reported) hosted->contact_count = 0;
  hosted->reported = true;
  SkHostContact *least = hosted->contacts;
  for (SkHostContact *known = hosted->contacts; known < hosted->contacts + hosted->contact_count; known++) {
    bool same_side = sk_same(known->normal, contact.normal) || sk_dot(known->normal, contact.normal) > HELD_BACK;
    if (known->other.id == contact.other.id && (contact.other.id || same_side)) return;
    if (sk_dot(known->normal, hosted->wish) > sk_dot(least->normal, hosted->wish)) least = known;
  }
  /* Of too many, it keeps those that are most in its way. */
  if (hosted->contact_count < SK_PUSHES) {
    hosted->contacts[hosted->contact_count++] = contact;
  } else if (sk_dot(contact.normal, hosted->wish) < sk_dot(least->normal, hosted->wish)) {
    *least = contact;
  }
}

SkVec sk_hosted_wish(const SkPhysics *physics, uint32_t index) {
  SkVec coasting = sk_sub(sk_body(physics, index)->velocity, untold_kick(physics, index));
  return with_free_axes(physics, index, sk_hosted(physics, index)->wish, sk_velocity_in_range(coasting));
}

/* ---- The tick ---- */

static void begin_tick(void *user, uint32_t index) {
  SkPhysics *physics = user;
  SkBody *body = sk_body(physics, index);
  SkHosted *hosted = sk_hosted(physics, index);
  hosted->heard = hosted->reported;
  hosted->reported = false;
  if (hosted->heard) {
    hosted->pace = sk_scale(sk_sub(body->position, hosted->from), 1 / (physics->dt * (hosted->silence + 1)));
    hosted->silence = 0;
  } else if (hosted->silence < sk_host_lag_ticks(physics)) {
    hosted->silence++;
  } else {
    hosted->pace = hosted->velocity = sk_vec(0, 0);
  }
  if (hosted->leap > 0 && ++hosted->leap_age > sk_host_lag_ticks(physics)) hosted->leap = hosted->leap_age = 0;
  body->measured = hosted->pace;
}

void sk_hosted_begin_tick(SkPhysics *physics) { sk_hosted_each(physics, begin_tick, physics); }

static bool holds(SkBounds fat, SkBox box) {
  return box.min.x >= fat.min_x && box.min.y >= fat.min_y && box.max.x <= fat.max_x && box.max.y <= fat.max_y;
}

static void rewind_body(void *user, uint32_t index) {
  SkPhysics *physics = user;
  SkBody *body = sk_body(physics, index);
  SkHosted *hosted = sk_hosted(physics, index);
  hosted->driven = body->velocity;
  hosted->asked = body->flags & (SK_BODY_FROZEN | SK_BODY_PINNED) ? sk_vec(0, 0) : body->command;
  hosted->sent_impulse = hosted->impulse;
  hosted->impulse = sk_vec(0, 0);
  hosted->to = body->position;
  body->flags &= ~(uint32_t)(SK_BODY_WAYPOINTS | SK_BODY_CLEAR);
  body->velocity = body->measured = sk_scale(sk_sub(hosted->to, hosted->from), 1 / physics->dt);
  SkVec half = {body->half_x, body->half_y};
  SkBox swept = sk_box_union(sk_body_box(body), (SkBox){sk_sub(hosted->from, half), sk_add(hosted->from, half)});
  if (!holds(body->fat, swept)) sk_body_refit(physics, index, swept);
  if (body->flags & SK_BODY_WALL_BLIND) sk_body_unpair(physics, index);
  body->position = hosted->from;
}

void sk_hosted_rewind(SkPhysics *physics) { sk_hosted_each(physics, rewind_body, physics); }

static void move_body(void *user, uint32_t index) {
  SkPhysics *physics = user;
  SkBody *body = sk_body(physics, index);
  SkHosted *hosted = sk_hosted(physics, index);
  body->position = hosted->from = hosted->to;
  body->solver_slot = SK_NONE;
  body->wall_gap = INFINITY;
  body->velocity = hosted->wish; /* the one that the host acted on, for bumps */
  if (!body->rig->rotates) return;
  SkBodyExtra *extra = sk_body_extra(physics, index);
  extra->measured_spin = extra->spin + extra->swing;
  if (extra->spin != 0)
    sk_body_set_angle(physics, index, remainder(sk_body_angle(physics, index) + extra->spin * physics->dt, 2 * SK_PI));
  extra->stepped_facing = body->facing;
}

void sk_hosted_move(SkPhysics *physics) { sk_hosted_each(physics, move_body, physics); }

/* ---- Bumps ---- */

static void meet(SkPhysics *physics, uint32_t index, uint32_t other, SkVec normal) {
  const SkBody *body = sk_body(physics, index);
  SkShape turned;
  const SkShape *shape = sk_body_shape(body, &turned);
  double reach = shape->count ? -INFINITY : shape->radius;
  for (int i = 0; i < shape->count; i++) reach = sk_max(reach, -sk_dot(shape->corners[i], normal));
  sk_body_meets(physics, &(SkMeeting){index, other, normal, sk_sub(body->position, sk_scale(normal, reach))},
                body->velocity);
}

static void meet_contacts(void *user, uint32_t index) {
  SkPhysics *physics = user;
  const SkBody *body = sk_body(physics, index);
  const SkHosted *hosted = sk_hosted(physics, index);
  for (const SkHostContact *contact = hosted->contacts; contact < hosted->contacts + hosted->contact_count; contact++) {
    uint32_t other = contact->other.id ? contact->other.body : SK_NONE;
    if (other != SK_NONE && !sk_member_lives(physics, contact->other)) continue;
    SkVec way = other == SK_NONE ? body->velocity : sk_way_to_touch(body, sk_body(physics, other));
    meet(physics, index, other, is_zero(contact->normal) ? sk_unit(sk_sub(sk_vec(0, 0), way)) : contact->normal);
  }
}

static bool falls_short(const SkPhysics *physics, uint32_t index) {
  if (!sk_body_is_hosted(physics, index)) return false;
  const SkHosted *hosted = sk_hosted(physics, index);
  return sk_dot(hosted->pace, hosted->wish) < 0.999 * sk_dot(hosted->wish, hosted->wish);
}

/* For a host that reports no contacts: one that was held back beside something that Skulk knows of has run into it. */
static void meet_shape(SkPhysics *physics, uint32_t index, uint32_t other, const SkShape *shape, SkVec at) {
  const SkBody *body = sk_body(physics, index);
  const SkHosted *hosted = sk_hosted(physics, index);
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkShape turned;
    SkVec place = body->position, normal;
    const SkShape *own = sk_body_part(body, part, &turned, &place);
    if (sk_shape_gap(own, sk_sub(place, at), shape, &normal) <= SK_HOST_SLACK &&
        sk_dot(hosted->pace, normal) > HELD_BACK * sk_dot(hosted->wish, normal))
      meet(physics, index, other, normal);
  }
}

static void meet_body(SkPhysics *physics, uint32_t index, uint32_t other) {
  const SkBody *body = sk_body(physics, other);
  if (!falls_short(physics, index) ||
      !sk_box_overlaps(sk_box_grow(sk_body_box(body), SK_HOST_SLACK), sk_body_box(sk_body(physics, index))))
    return;
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkShape turned;
    SkVec at = body->position;
    const SkShape *shape = sk_body_part(body, part, &turned, &at);
    meet_shape(physics, index, other, shape, at);
  }
}

static void take_wish(void *user, uint32_t index) {
  SkPhysics *physics = user;
  SkBody *body = sk_body(physics, index);
  SkHosted *hosted = sk_hosted(physics, index);
  hosted->wished = !is_zero(hosted->wish);
  hosted->wish = hosted->driven;
  body->velocity = body->flags & SK_BODY_SIMPLE ? body->command : hosted->driven;
  if (!(body->flags & SK_BODY_SIMPLE)) sk_body_wake(physics, index); /* its kick may have died away */
}

void sk_hosted_bump(SkPhysics *physics) {
  sk_hosted_each(physics, meet_contacts, physics);
  SK_EACH (const SkKeyed, pair, physics->pairs) {
    uint32_t first = sk_high(pair->number), second = sk_low(pair->number);
    if (!(pair->key & SK_WALL_BIT)) {
      meet_body(physics, first, second);
      meet_body(physics, second, first);
    } else if (falls_short(physics, first)) {
      const SkWall *wall = &physics->walls.pieces.items[second];
      meet_shape(physics, first, wall->body, &wall->shape, wall->position);
    }
  }
  sk_hosted_each(physics, take_wish, physics);
}

static void end_tick(void *user, uint32_t index) {
  SkPhysics *physics = user;
  SkBody *body = sk_body(physics, index);
  SkHosted *hosted = sk_hosted(physics, index);
  /* A move that has ended since the step must not be given one more. */
  if (is_zero(body->command)) hosted->wish = sk_sub(hosted->wish, hosted->asked);
  hosted->asked = sk_vec(0, 0);
  hosted->stepped = hosted->under_way = true;
  body->measured = hosted->velocity;
}

void sk_hosted_end_tick(SkPhysics *physics) { sk_hosted_each(physics, end_tick, physics); }
