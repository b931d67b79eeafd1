/* The actors that have left the world's bounds. */
#include "sim/bullets/internal.h"

static SkVec way_out(SkBox box, SkVec at) {
  return sk_vec(at.x - sk_clamp(at.x, box.min.x, box.max.x), at.y - sk_clamp(at.y, box.min.y, box.max.y));
}

/* One that has never been inside may be waiting to come in, unless it is moving away. */
static bool has_left(SkBox box, SkActor *actor, const SkBody *body) {
  SkVec half = {body->half_x, body->half_y};
  box = (SkBox){sk_sub(box.min, half), sk_add(box.max, half)};
  SkVec out = way_out(box, body->position), none = {0, 0};
  if (sk_same(out, none)) {
    actor->was_in_bounds = true;
    return false;
  }
  return actor->was_in_bounds || sk_same(way_out(box, actor->home), none) || sk_dot(out, body->measured) > 0;
}

void sk_bounds_find_leavers(SkSim *sim) {
  SkPhysics *physics = &sim->physics;
  const SkArenaBounds *bounds = &sim->bullets.bounds;
  physics->found.count = 0;
  for (uint32_t i = 0; i < bounds->tags->count; i++) {
    const SkRoster *roster = sk_tagged(physics, bounds->tags->names[i]);
    for (size_t at = 0; roster && at < roster->members.count; at++) {
      SkMember member = roster->members.items[at];
      if (sk_member_lives(physics, member) &&
          has_left(bounds->box, sk_actor_of_body(sim, member.body), sk_body(physics, member.body)))
        SK_PUSH(sim->memory, physics->found, (SkKeyed){member.id, {member.body}});
    }
  }
  sk_sort_keyed(sim->memory, &physics->found);
}
