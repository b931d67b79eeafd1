/* What holds of physics between two steps. */
#include "physics/alterations.h"
#include "physics/attachments.h"
#include "physics/hosted.h"
#include "physics/internal.h"
#include "physics/walkers.h"

#ifdef SKULK_CHECKS

static bool is_placed(const SkGrid *grid, uint32_t index, SkBounds fat) {
  if (index >= grid->nodes.count || !grid->nodes.items[index].cell) return false;
  SkBounds placed = grid->nodes.items[index].bounds;
  return placed.min_x == fat.min_x && placed.min_y == fat.min_y && placed.max_x == fat.max_x &&
         placed.max_y == fat.max_y;
}

static void validate_place(const SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  SK_ASSERT(sk_body_is_in_fat_box(body));
  const SkGrid *grid = body->flags & SK_BODY_SOLID ? &physics->solids : &physics->ghosts;
  SK_ASSERT(is_placed(grid, index, body->fat) == !!(body->flags & SK_BODY_LISTED));
  uint32_t wall = sk_body_extra(physics, index)->wall;
  SK_ASSERT((wall != SK_NONE) == (body->rig->type == SK_STATIC && body->rig->has_shape && body->rig->solid));
  if (wall == SK_NONE) return;
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SK_ASSERT(wall < physics->walls.pieces.count);
    const SkWall *piece = &physics->walls.pieces.items[wall];
    SK_ASSERT(piece->serial && piece->body == index);
    wall = piece->next;
  }
  SK_ASSERT(wall == SK_NONE);
}

static void validate_drive(const SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  const uint8_t *axes = sk_body_extra(physics, index)->axes;
  bool simple = body->flags & SK_BODY_SIMPLE;
  SK_ASSERT(isfinite(body->velocity.x) && isfinite(body->velocity.y));
  SK_ASSERT(!(body->flags & (SK_BODY_DEFERRED | SK_BODY_WAYPOINTS | SK_BODY_CLEAR)) && body->solver_slot == SK_NONE);
  SK_ASSERT(!!(body->flags & SK_BODY_HELD) == (axes[0] == SK_AXIS_HELD && axes[1] == SK_AXIS_HELD));
  SK_ASSERT(simple != sk_bits_have(&physics->driven, index));
  SK_ASSERT(!simple || sk_same(body->velocity, body->command));
  const SkBodyExtra *extra = sk_body_extra(physics, index);
  SK_ASSERT(isfinite(extra->spin) && isfinite(extra->measured_spin) && !(body->flags & SK_BODY_GUARDED));
  SK_ASSERT(extra->turning >= SK_TURNING_HELD || extra->turn_command == 0);
  SK_ASSERT(body->rig->rotates || (extra->turning == SK_TURNING_IDLE && extra->measured_spin == 0));
  SK_ASSERT(sk_bits_have(&physics->awake, index) || sk_same(body->velocity, sk_vec(0, 0)));
}

static bool is_member(const SkBits *bits, uint32_t index) {
  return index / 64 < bits->count && sk_bits_have(bits, index);
}

static void validate_alterations(const SkPhysics *physics, uint32_t index) {
  const SkRig *rig = sk_body(physics, index)->rig;
  const SkBodyExtra *extra = sk_body_extra(physics, index);
  const SkAlterations *alterations = extra->alterations;
  SK_ASSERT(!alterations || (alterations->rig->references > 0 && alterations->rig->sensor_count == rig->sensor_count));
  SK_ASSERT(extra->sensors_off == (alterations ? sk_altered_sensors_off(alterations, rig) : rig->sensors_off));
  SK_ASSERT(!(sk_body(physics, index)->flags & SK_BODY_SELECTIVE) == !(extra->sensors_off || rig->mirrors));
  SK_ASSERT(!extra->sensors_lit && is_member(&physics->mirroring, index) == rig->mirrors);
  SK_ASSERT(is_placed(&physics->screens, index, sk_body(physics, index)->fat) == rig->hides);
}

static void validate_attachment(const SkPhysics *physics, uint32_t index) {
  uint32_t parent = sk_body_parent(physics, index), size = 1, last = 0;
  for (uint32_t part = sk_body_first_part(physics, index); part != SK_NONE;
       part = sk_part_next_sibling(physics, part)) {
    const SkBody *body = sk_body(physics, part);
    SK_ASSERT(body->id > last && sk_body_parent(physics, part) == index && sk_body_extra(physics, part)->alterations);
    SK_ASSERT(body->rig->is_part && body->rig->type == SK_KINEMATIC);
    last = body->id;
    size += sk_body_tree_size(physics, part);
  }
  SK_ASSERT(size == sk_body_tree_size(physics, index) && size <= SK_MAX_TREE);
  SK_ASSERT(sk_body_root(physics, index) == (parent == SK_NONE ? index : sk_body_root(physics, parent)));
  SK_ASSERT(is_member(&physics->carriers, index) == (parent == SK_NONE && size > 1));
  SK_ASSERT(!sk_body_extra(physics, index)->attachment == (parent == SK_NONE && size == 1));
}

static void validate_walker(const SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  bool walks = sk_body_walks(physics, index);
  SK_ASSERT(walks == (physics->walkers && is_member(&physics->walkers->members, index)));
  SK_ASSERT(walks || !(body->flags & SK_BODY_ALOOF));
  if (!walks) return;
  const SkWalker *walker = sk_walker(physics, index);
  SK_ASSERT(body->rig->walks && body->flags & SK_BODY_PUSHABLE && sk_bits_have(&physics->awake, index));
  SK_ASSERT(walker->down * physics->gravity.y * sk_body_gravity(physics, index) > 0 && sk_in_world(body->position));
  SK_ASSERT(walker->grounded ? walker->tempo == 1 : !walker->ground.id && !walker->outlook.way);
  SK_ASSERT(isfinite(walker->flight.fall + walker->flight.own + walker->flight.drift + walker->flight.carried));
}

static void validate_hosted(const SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  bool is_hosted = sk_body_is_hosted(physics, index);
  bool claimed = sk_body_was_hosted(physics, index) && sk_hosted(physics, index)->claimed;
  SK_ASSERT(is_hosted == ((claimed || body->rig->hosted) && sk_rig_can_be_hosted(body->rig)));
  SK_ASSERT(is_hosted == (physics->hosted && is_member(&physics->hosted->members, index)));
  if (!is_hosted) return;
  const SkHosted *hosted = sk_hosted(physics, index);
  SK_ASSERT(body->flags & SK_BODY_FIRM && sk_bits_have(&physics->awake, index) && hosted->contact_count <= SK_PUSHES);
  SK_ASSERT(isfinite(sk_length(hosted->wish) + sk_length(hosted->pace) + sk_length(hosted->impulse)));
}

static void validate_bodies(const SkPhysics *physics) {
  size_t unused = 0, listed = 0, unpaired = 0, kinematic = 0;
  SK_ASSERT(physics->extras.count == physics->bodies.count);
  for (uint32_t index = 0; index < physics->bodies.count; index++) {
    const SkBody *body = sk_body(physics, index);
    if (!body->id) {
      SK_ASSERT(!body->rig && !body->flags && !sk_bits_have(&physics->awake, index));
      unused++;
      continue;
    }
    SK_ASSERT(body->rig && body->rig->references > 0 && sk_body_extra(physics, index)->tags);
    SK_ASSERT(!(body->flags & SK_BODY_COMPOUND) == !body->rig->part_count);
    validate_place(physics, index);
    validate_drive(physics, index);
    validate_alterations(physics, index);
    validate_attachment(physics, index);
    validate_walker(physics, index);
    validate_hosted(physics, index);
    listed += !!(body->flags & SK_BODY_LISTED);
    kinematic += body->flags & SK_BODY_SOLID && body->rig->type == SK_KINEMATIC;
    unpaired += !!(body->flags & SK_BODY_UNPAIRED);
  }
  SK_ASSERT(unused == physics->unused.count && unpaired <= physics->unpaired.count);
  SK_EACH (const uint32_t, index, physics->unused) SK_ASSERT(!sk_body(physics, *index)->id);
  SK_ASSERT(listed == physics->solids.count + physics->ghosts.count);
  SK_ASSERT(kinematic == physics->kinematic.count);
  SK_EACH_ENTRY (entry, physics->kinematic) SK_ASSERT(sk_body(physics, (uint32_t)entry->number)->id == entry->key);
  sk_grid_validate(&physics->solids);
  sk_grid_validate(&physics->ghosts);
  sk_grid_validate(&physics->screens);
}

/* Gives how many of its members live. */
static size_t validate_roster(const SkPhysics *physics, const SkRoster *roster) {
  size_t living = 0;
  uint32_t last = 0;
  SK_EACH (const SkMember, member, roster->members) {
    SK_ASSERT(member->id > last && member->body < physics->bodies.count);
    last = member->id;
    if (!sk_member_lives(physics, *member)) continue;
    living++;
    if (roster->reach_class) {
      SK_ASSERT(sk_body(physics, member->body)->rig->sensor_count > 0);
    } else {
      SK_ASSERT(!roster->tag || sk_tags_have(sk_body_extra(physics, member->body)->tags, roster->tag));
    }
  }
  SK_ASSERT(living + roster->stale == roster->members.count);
  return living;
}

static void validate_rosters(const SkPhysics *physics) {
  SK_ASSERT(validate_roster(physics, &physics->everyone) == physics->bodies.count - physics->unused.count);
  SK_ASSERT(physics->rosters.count == physics->rosters_by_key.count);
  if (physics->rosters_outdated) return;
  size_t tags = 0, enrolled = 0;
  for (uint32_t index = 0; index < physics->bodies.count; index++) {
    if (sk_body(physics, index)->id) tags += sk_body_extra(physics, index)->tags->count;
  }
  SK_EACH (SkRoster *const, roster, physics->rosters) {
    size_t living = validate_roster(physics, *roster);
    if (!(*roster)->reach_class) enrolled += living;
  }
  SK_ASSERT(enrolled == tags);
}

static void validate_walls(const SkPhysics *physics) {
  const SkWalls *walls = &physics->walls;
  size_t standing = 0, of_bodies = 0, grouped = 0;
  for (uint32_t index = 0; index < walls->pieces.count; index++) {
    const SkWall *piece = &walls->pieces.items[index];
    if (!piece->serial) continue;
    standing++;
    SK_ASSERT(piece->serial < SK_WALL_BIT && (piece->body == SK_NONE) == (piece->group != 0));
    if (piece->group) continue;
    of_bodies++;
    SK_ASSERT(sk_body(physics, piece->body)->id);
    uint32_t listed = sk_body_extra(physics, piece->body)->wall;
    while (listed != index && listed != SK_NONE) listed = walls->pieces.items[listed].next;
    SK_ASSERT(listed == index);
  }
  SK_EACH_ENTRY (entry, walls->first_of_group) {
    SK_ASSERT(entry->key <= walls->last_group && entry->number && entry->number <= walls->pieces.count);
    for (const SkWall *piece = sk_walls_newest(walls, (uint32_t)entry->key); piece;
         piece = sk_walls_older(walls, piece)) {
      grouped++;
      SK_ASSERT(piece->serial && piece->group == entry->key && grouped <= standing);
    }
  }
  SK_ASSERT(standing == walls->count && grouped + of_bodies == standing);
  SK_ASSERT(standing + walls->removed.count + walls->unused.count == walls->pieces.count);
  size_t leaves = (walls->tree.count + 1) / 2;
  SK_ASSERT(leaves + walls->recent.count == standing + walls->removed.count);
}

static void validate_relations(const SkPhysics *physics) {
  size_t bodies = physics->bodies.count;
  uint64_t last = 0;
  SK_EACH (const SkKeyed, pair, physics->pairs) {
    SK_ASSERT(pair->key > last && sk_high(pair->key) < sk_low(pair->key) && sk_high(pair->number) < bodies);
    SK_ASSERT(sk_low(pair->number) < (pair->key & SK_WALL_BIT ? physics->walls.pieces.count : bodies));
    last = pair->key;
  }
  last = 0;
  SK_EACH (const SkContact, contact, physics->contacts) {
    SK_ASSERT(contact->key > last || (last && contact->key == last && contact->parts > contact[-1].parts));
    SK_ASSERT(contact->count > 0 && contact->count <= SK_COUNT_OF(contact->features));
    last = contact->key;
  }
  last = 0;
  SK_EACH (const SkOverlap, overlap, physics->overlaps) {
    SK_ASSERT(overlap->key >= last && sk_high(overlap->key) != sk_low(overlap->key));
    SK_ASSERT(overlap->owner < bodies && overlap->target < bodies && overlap->exit);
    last = overlap->key;
  }
  SK_EACH (const SkJoint, joint, physics->joints) {
    SK_ASSERT(!joint->broken && joint->kind < SK_JOINT_KINDS);
    SK_ASSERT(joint->a.id && joint->a.id != joint->b.id && joint->a.body < bodies &&
              (!joint->b.id || joint->b.body < bodies));
  }
  SK_EACH (const uint32_t, link, physics->last_links) SK_ASSERT(*link == 0);
  SK_ASSERT(physics->waypoints.count == 0);
}

void sk_physics_validate(const SkPhysics *physics) {
  if (physics->memory->failed) return;
  validate_bodies(physics);
  validate_rosters(physics);
  validate_walls(physics);
  validate_relations(physics);
}

#endif
