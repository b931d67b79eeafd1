/* The islands in which every touch is of a smooth disc that goes as commanded, with its like or with a wall.
 *
 * Most of a crowd is such. Nothing in them turns, rubs or bounces, so Chipmunk's sums come down to a few terms. What is
 * left is a chain in which each impulse waits for the last, so all the islands are solved together, a wave at a time.
 * No two touches of a wave share a body, and each body meets its own in order, as it would in impulses.c. */
#include "physics/solver.h"

enum { LOOK_AHEAD = 12 };

static bool is_smooth(const SkPhysics *physics, SkKeyed touch) {
  const SkBody *a = sk_body(physics, sk_touch_first(touch));
  if (!(touch.key & SK_WALL_BIT)) return sk_are_smooth_discs(a, sk_body(physics, sk_touch_second(touch)));
  return (a->flags & SK_DISC) == SK_DISC && a->rig->friction == 0 && a->rig->elasticity == 0 &&
         !physics->walls.pieces.items[sk_touch_second(touch)].one_way;
}

SK_NOINLINE static void find_rough_islands(SkPhysics *physics) {
  SkLink *links = physics->links.items;
  const SkKeyedList touching = physics->touching;
  for (size_t link = 0; link < touching.count; link++) {
    if (link + LOOK_AHEAD < touching.count) {
      SkKeyed coming = touching.items[link + LOOK_AHEAD];
      sk_body_prefetch(sk_body(physics, sk_touch_first(coming)));
      if (!(coming.key & SK_WALL_BIT)) sk_body_prefetch(sk_body(physics, sk_touch_second(coming)));
    }
    SkKeyed touch = touching.items[link];
    SkLink *island = &links[links[link].root];
    SkDiscMeeting meeting;
    if (!is_smooth(physics, touch)) {
      island->is_rough = true;
    } else if (island->size >= SK_CROWD_TOUCHES && touch.key & SK_WALL_BIT) {
      island->misses += !sk_disc_meets_wall(physics->solver, sk_body(physics, sk_touch_first(touch)),
                                            &physics->walls.pieces.items[sk_touch_second(touch)], touch.key, &meeting);
    }
  }
  for (size_t link = touching.count; link < physics->links.count; link++) links[links[link].root].is_rough = true;
}

/* ---- Laying them out ---- */

/* Those that can be pushed fill `discs` from its start, in the order of their `solver_slot`. Anything else gets a new
 * place from the end for each touch, so that touches do not wait for each other on its account. */
typedef struct DiscLayout {
  SkDisc *discs;
  SkDiscTouch *touches;
  uint32_t *waves; /* the size of each, and once they are sorted where it ends in their order */
  uint32_t pushable, firm, touch_count, last_wave;
} DiscLayout;

static inline uint32_t place_firm(DiscLayout *layout, SkVec velocity) {
  layout->discs[--layout->firm] = (SkDisc){.velocity = velocity};
  return layout->firm;
}

/* With no branch on whether it has a place already, which the processor could not predict. */
static inline uint32_t place_disc(DiscLayout *layout, SkBody *body, uint32_t index) {
  if (!(body->flags & SK_BODY_PUSHABLE)) return place_firm(layout, body->velocity);
  uint32_t place = body->solver_slot < layout->pushable ? body->solver_slot : layout->pushable;
  layout->discs[layout->pushable] = (SkDisc){.velocity = body->velocity, .give = 1 / body->rig->mass, .body = index};
  layout->pushable += place == layout->pushable;
  return body->solver_slot = place;
}

/* A sweep reads a body's record of pushes, so that is kept up against whatever is firm. */
static inline void note_pushes(SkPhysics *physics, SkContact *contact, uint32_t before, uint32_t first, uint32_t second,
                               SkVec other_velocity) {
  SkVec normal = contact->normal, velocity = sk_body(physics, first)->velocity;
  uint32_t pushing = (uint32_t)(sk_dot(velocity, normal) > SK_LEAST_PUSH) |
                     (uint32_t)(-sk_dot(other_velocity, normal) > SK_LEAST_PUSH) << 1;
  pushing &= 0 - (uint32_t)(sk_dot(sk_sub(velocity, other_velocity), normal) > 0);
  contact->pushing = pushing & before;
  if (!(pushing & ~before)) return;
  if (pushing & ~before & 1 &&
      sk_body_meets(physics, &(SkMeeting){first, second, sk_sub(sk_vec(0, 0), normal), contact->point}, velocity))
    contact->pushing |= 1;
  if (pushing & ~before & 2 &&
      sk_body_meets(physics, &(SkMeeting){second, first, normal, contact->point}, other_velocity))
    contact->pushing |= 2;
}

/* Many a disc stands against a wall with nothing to press it there. Its last bits then move nothing, so Chipmunk, which
 * is slower, need not be asked for them. */
static bool meets_wall(SkPhysics *physics, const SkBody *body, const SkWall *wall, uint64_t key, bool is_left_alone,
                       SkDiscMeeting *meeting) {
  if (is_left_alone && sk_same(body->velocity, sk_vec(0, 0))) {
    SkVec outward;
    double gap = sk_shape_gap(&body->rig->shape, sk_sub(body->position, wall->position), &wall->shape, &outward);
    meeting->normal = sk_sub(sk_vec(0, 0), outward);
    meeting->arms[0] = sk_scale(meeting->normal, body->rig->shape.radius + SK_TOUCH_MARGIN);
    meeting->gap = gap - SK_TOUCH_MARGIN;
    if (gap > -SK_NUDGE / 8) return meeting->gap < 0;
  }
  return sk_disc_meets_wall(physics->solver, body, wall, key, meeting);
}

static inline void add_touch(SkPhysics *physics, DiscLayout *layout, uint32_t link) {
  static const SkContact no_contact;
  SkKeyed pair = physics->touching.items[link];
  uint32_t first = sk_touch_first(pair), second = sk_touch_second(pair);
  const SkWall *wall = pair.key & SK_WALL_BIT ? &physics->walls.pieces.items[second] : NULL;
  SkBody *a = sk_body(physics, first), *b = wall ? NULL : sk_body(physics, second);
  SkContact *contact = &physics->contacts.items[link];
  const SkLink *links = physics->links.items;
  const SkContact *const earlier[] = {&no_contact, physics->old_contacts.items};
  bool lasts = links[link].earlier != SK_NONE, firm = wall || !(a->flags & b->flags & SK_BODY_PUSHABLE);
  const SkContact *old = earlier[lasts] + (links[link].earlier & (0 - (uint32_t)lasts));
  uint32_t island = links[links[link].root].size - links[links[link].root].misses;
  SkDiscMeeting meeting;
  if (wall ? !meets_wall(physics, a, wall, pair.key, island == 1 && old->impulses[0].x == 0, &meeting)
           : !sk_discs_meet(a, b, &meeting))
    return;

  SkDiscTouch *touch = &layout->touches[layout->touch_count++];
  touch->a = place_disc(layout, a, first);
  touch->b = wall ? place_firm(layout, sk_vec(0, 0)) : place_disc(layout, b, second);
  SkDisc *disc_a = &layout->discs[touch->a], *disc_b = &layout->discs[touch->b];
  touch->link = link;
  touch->normal = meeting.normal;
  touch->mass = 1 / (disc_a->give + disc_b->give);
  touch->parting = sk_parting_speed(physics, meeting.gap, firm);
  touch->impulses = sk_vec(old->features[0] == 0 ? old->impulses[0].x : 0, 0);
  contact->key = pair.key;
  contact->point = sk_add(a->position, meeting.arms[0]);
  contact->normal = meeting.normal;
  contact->count = 1;
  contact->features[0] = contact->parts = 0;
  note_pushes(physics, contact, old->pushing & ((uint32_t)firm - 1), first, wall ? wall->body : second,
              wall ? sk_vec(0, 0) : b->velocity);

  if (island >= SK_CROWD_TOUCHES && !wall) {
    disc_a->velocity = sk_eased(disc_a->velocity, a, meeting.normal, -meeting.gap);
    disc_b->velocity = sk_eased(disc_b->velocity, b, sk_scale(meeting.normal, -1), -meeting.gap);
  }
  uint32_t wave = (disc_a->stamp > disc_b->stamp ? disc_a->stamp : disc_b->stamp) + (island > 1);
  touch->stamp = disc_a->stamp = disc_b->stamp = wave;
  if (wave > layout->last_wave) layout->waves[layout->last_wave = wave] = 0;
  layout->waves[wave]++;
}

/* Only a touch that is new, or is with a wall, is likely to need a record of pushes. The rest ask for the first
 * body's instead, which spares a branch. */
static inline void fetch_ahead(const SkPhysics *physics, uint32_t link) {
  SkKeyed pair = physics->touching.items[link];
  uint32_t first = sk_touch_first(pair), second = pair.key & SK_WALL_BIT ? first : sk_touch_second(pair);
  uint32_t mask = 0 - (uint32_t)((physics->links.items[link].earlier == SK_NONE) | (first == second));
  SK_PREFETCH(sk_body_extra(physics, first & mask));
  SK_PREFETCH(sk_body_extra(physics, second & mask));
}

static void sort_by_wave(const DiscLayout *layout, uint32_t *order) {
  for (uint32_t wave = 0, start = 0; wave <= layout->last_wave; wave++) {
    uint32_t size = layout->waves[wave];
    layout->waves[wave] = start;
    start += size;
  }
  for (uint32_t i = 0; i < layout->touch_count; i++) order[layout->waves[layout->touches[i].stamp]++] = i;
}

/* ---- Solving them ---- */

static inline void exchange(SkVec *a, double give_a, SkVec *b, double give_b, SkDuo impulse) {
  sk_duo_store(a, sk_duo_sub(sk_duo_load(a), sk_duo_scale(impulse, give_a)));
  sk_duo_store(b, sk_duo_add(sk_duo_load(b), sk_duo_scale(impulse, give_b)));
}

static inline SkDuo difference(const SkVec *a, const SkVec *b) { return sk_duo_sub(sk_duo_load(a), sk_duo_load(b)); }

/* The velocities and the drifts are solved side by side. */
static inline void apply(SkDiscTouch *touch, SkDisc *discs, uint32_t stamp) {
  SkDisc *a = &discs[touch->a], *b = &discs[touch->b];
  const SkDuo normal = sk_duo_load(&touch->normal), before = sk_duo_load(&touch->impulses);
  const double mass = touch->mass, give_a = a->give, give_b = b->give;
  SkDuo parting = sk_duo_sums(sk_duo_mul(difference(&b->velocity, &a->velocity), normal),
                              sk_duo_mul(difference(&b->drift, &a->drift), normal));
  SkDuo lacking = sk_duo_scale(sk_duo_sub(sk_duo(0, touch->parting), parting), mass);
  SkDuo impulses = sk_duo_max(sk_duo_add(before, lacking), sk_duo(0, 0)), more = sk_duo_sub(impulses, before);
  exchange(&a->velocity, give_a, &b->velocity, give_b, sk_duo_mul(normal, sk_duo_xs(more, more)));
  exchange(&a->drift, give_a, &b->drift, give_b, sk_duo_mul(normal, sk_duo_ys(more, more)));
  sk_duo_store(&touch->impulses, impulses);
  touch->stamp = stamp;
  uint32_t changed = stamp & (0 - (uint32_t)(sk_duo_sum(sk_duo_abs(more)) > SK_NEGLIGIBLE_SPEED * mass));
  a->stamp = changed > a->stamp ? changed : a->stamp;
  b->stamp = changed > b->stamp ? changed : b->stamp;
}

/* Gives how many of these touches have a body that has changed since they were last solved, and lists them. */
static uint32_t list_disturbed(const DiscLayout *layout, const uint32_t *first, const uint32_t *end, uint32_t *due) {
  uint32_t count = 0;
  for (; first < end; first++) {
    const SkDiscTouch *touch = &layout->touches[*first];
    due[count] = *first;
    uint32_t of_a = layout->discs[touch->a].stamp, of_b = layout->discs[touch->b].stamp;
    count += (of_a > of_b ? of_a : of_b) > touch->stamp;
  }
  return count;
}

SK_NOINLINE static void iterate(const DiscLayout *layout, const uint32_t *order, uint32_t *due) {
  SkDisc *discs = layout->discs;
  const uint32_t *ends = layout->waves;
  for (uint32_t i = 0; i < layout->touch_count; i++) {
    const SkDiscTouch *touch = &layout->touches[i];
    SkDisc *a = &discs[touch->a], *b = &discs[touch->b];
    exchange(&a->velocity, a->give, &b->velocity, b->give,
             sk_duo_scale(sk_duo_load(&touch->normal), touch->impulses.x));
  }
  uint32_t stamp = layout->last_wave;
  for (uint32_t i = 0; i < layout->touch_count; i++) apply(&layout->touches[order[i]], discs, ++stamp);
  /* The first wave is of the touches that are alone in their islands, and those are done. */
  bool disturbed = true;
  for (int pass = 1; pass < SK_SOLVER_PASSES && disturbed; pass++) {
    disturbed = false;
    for (uint32_t wave = 1; wave <= layout->last_wave; wave++) {
      uint32_t count = list_disturbed(layout, order + ends[wave - 1], order + ends[wave], due);
      disturbed |= count > 0;
      stamp++;
      for (uint32_t i = 0; i < count; i++) apply(&layout->touches[due[i]], discs, stamp);
    }
  }
}

static void store_limited(SkVec *to, const SkVec *velocity) {
  SkDuo most = sk_duo(SK_MAX_SPEED, SK_MAX_SPEED);
  sk_duo_store(to, sk_duo_min(sk_duo_max(sk_duo_load(velocity), sk_duo_scale(most, -1)), most));
}

SK_NOINLINE static void keep_results(SkPhysics *physics, const DiscLayout *layout) {
  SkSolverCorrection *corrections = physics->solver->corrections.items;
  for (const SkDiscTouch *touch = layout->touches; touch < layout->touches + layout->touch_count; touch++)
    physics->contacts.items[touch->link].impulses[0] = sk_vec(sk_min(touch->impulses.x, SK_LARGEST_IMPULSE), 0);
  for (uint32_t slot = 0; slot < layout->pushable; slot++) {
    const SkDisc *disc = &layout->discs[slot];
    store_limited(&sk_body(physics, disc->body)->velocity, &disc->velocity);
    store_limited(&corrections[slot].velocity, &disc->drift);
    corrections[slot].spin = 0;
    sk_bits_add(&physics->awake, disc->body);
  }
  physics->solver->corrections.count = layout->pushable;
}

bool sk_discs_solve(SkPhysics *physics) {
  SkSolver *solver = physics->solver;
  SK_ASSERT(!solver->corrections.count);
  size_t most = physics->touching.count;
  if (!SK_RESERVE(physics->memory, solver->discs, 2 * most + 1) ||
      !SK_RESERVE(physics->memory, solver->disc_touches, most) ||
      !SK_RESERVE(physics->memory, solver->disc_lists, 3 * most + 1))
    return false;
  find_rough_islands(physics);
  uint32_t *order = solver->disc_lists.items, *due = order + most;
  DiscLayout layout = {solver->discs.items, solver->disc_touches.items, due + most, .firm = (uint32_t)(2 * most + 1)};
  layout.waves[0] = 0;
  const SkLink *links = physics->links.items;
  for (uint32_t link = 0; link < most; link++) {
    if (link + LOOK_AHEAD < most) fetch_ahead(physics, link + LOOK_AHEAD);
    physics->contacts.items[link].count = 0;
    if (!links[links[link].root].is_rough) add_touch(physics, &layout, link);
  }
  sort_by_wave(&layout, order);
  iterate(&layout, order, due);
  keep_results(physics, &layout);
  return true;
}
