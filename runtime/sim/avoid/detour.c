/* Tells a trip which bodies plug its way. */
#include "sim/avoid/internal.h"

enum { MOST_GATHERED = 40 };

typedef struct Barrier {
  size_t count;
  uint32_t bodies[MOST_GATHERED];
} Barrier;

static void gather(const SkSim *sim, uint32_t index, SkMember member, Barrier *barrier) {
  if (!member.id || !sk_member_lives(&sim->physics, member) || barrier->count == MOST_GATHERED) return;
  if (member.body == index || member.id == sk_bearings_of(sim, index)->quarry) return;
  if (sk_is_avoiding(sim, member.body) || !sk_is_still(sim, member.body, sk_mover(sim, index)->speed)) return;
  for (size_t i = 0; i < barrier->count; i++) {
    if (barrier->bodies[i] == member.body) return;
  }
  if (sk_bodies_accept(&sim->physics, index, member.body)) barrier->bodies[barrier->count++] = member.body;
}

static SkBox box_of(SkPlug plug) { return (SkBox){sk_sub(plug.at, plug.half), sk_add(plug.at, plug.half)}; }

/* Makes one box of the two plugs that fit in the smallest. */
static void merge_nearest(SkPlug *plugs, size_t count) {
  size_t first = 0, second = 1;
  double least = INFINITY;
  for (size_t i = 0; i < count; i++) {
    for (size_t j = i + 1; j < count; j++) {
      SkBox both = sk_box_union(box_of(plugs[i]), box_of(plugs[j]));
      double size = both.max.x - both.min.x + both.max.y - both.min.y;
      if (size < least) least = size, first = i, second = j;
    }
  }
  SkBox both = sk_box_union(box_of(plugs[first]), box_of(plugs[second]));
  plugs[first] = (SkPlug){sk_lerp(both.min, both.max, 0.5), sk_scale(sk_sub(both.max, both.min), 0.5), false};
  plugs[second] = plugs[count - 1];
}

void sk_avoid_detour(SkSim *sim, uint32_t index, SkMember first) {
  const SkAvoider *avoider = sk_avoider(sim, index);
  const SkBody *body = sk_body(&sim->physics, index);
  Barrier barrier = {0};
  gather(sim, index, first, &barrier);
  if (!barrier.count) return;
  const SkBody *plug = sk_body(&sim->physics, barrier.bodies[0]);
  /* No way round leads to a goal that is taken. */
  double taken = avoider->bearings.reach + sk_girth(plug) + sk_girth(body);
  if (sk_distance(plug->position, avoider->bearings.goal) < taken) return;
  SkPlug plugs[MOST_GATHERED];
  for (size_t i = 0; i < barrier.count; i++) {
    const SkBody *part = sk_body(&sim->physics, barrier.bodies[i]);
    plugs[i] = (SkPlug){part->position, {part->half_x, part->half_y}, part->flags & SK_BODY_ROUND};
    SkNear near;
    sk_avoid_find_near(sim, barrier.bodies[i], 2 * sk_girth(body), true, &near);
    for (uint32_t place = 0; place < near.count; place++) gather(sim, index, near.members[place], &barrier);
  }
  for (; barrier.count > SK_MAX_PLUGS; barrier.count--) merge_nearest(plugs, barrier.count);
  sk_trip_plan_round(sim, index, plugs, barrier.count);
}
