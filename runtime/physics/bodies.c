/* A body's life, and its place in the grids. */
#include "physics/alterations.h"
#include "physics/attachments.h"
#include "physics/hosted.h"
#include "physics/internal.h"
#include "physics/search.h"
#include "physics/walkers.h"

/* A fat box has a margin all round and a lead in the direction of travel, both as fractions of the body's size. */
#define FAT_MARGIN 0.25
#define FAT_LEAD 1.25
#define LARGEST_PADDED 64.0
enum { LEAD_TICKS = 30 };

void sk_body_unpair(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  if (!(body->flags & (SK_BODY_SOLID | SK_BODY_WALLED)) || body->flags & SK_BODY_UNPAIRED) return;
  if (SK_PUSH(physics->memory, physics->unpaired, index)) body->flags |= SK_BODY_UNPAIRED;
}

SK_NOINLINE void sk_body_list_as_screen(SkPhysics *physics, uint32_t index) {
  SkBounds fat = sk_body(physics, index)->fat;
  sk_grid_place(&physics->screens, index, fat, sk_max((double)fat.max_x - fat.min_x, (double)fat.max_y - fat.min_y));
}

void sk_body_refit(SkPhysics *physics, uint32_t index, SkBox swept) {
  SkBody *body = sk_body(physics, index);
  double size = 2 * sk_max(body->half_x, body->half_y), padded = sk_clamp(size, 4, LARGEST_PADDED);
  double most = padded * FAT_LEAD;
  SkVec lead = sk_scale(body->measured, physics->dt * LEAD_TICKS);
  double longer = sk_max(fabs(lead.x), fabs(lead.y));
  if (longer > most) lead = sk_scale(lead, most / longer);
  SkBox box = sk_body_box(body), ahead = {sk_add(box.min, lead), sk_add(box.max, lead)};
  body->fat = sk_bounds_of(sk_box_union(swept, sk_box_grow(sk_box_union(box, ahead), padded * FAT_MARGIN)));
  if (!(body->flags & SK_BODY_LISTED)) return;
  double extent = sk_max((double)body->fat.max_x - body->fat.min_x, (double)body->fat.max_y - body->fat.min_y);
  sk_grid_place(sk_body_grid(physics, body), index, body->fat, sk_max(extent, size + 2 * padded * FAT_MARGIN + most));
  if (body->flags & SK_BODY_HIDES) sk_body_list_as_screen(physics, index);
  sk_body_unpair(physics, index);
}

static float rounded_up(double value) {
  float rounded = (float)value;
  return rounded < value ? nextafterf(rounded, INFINITY) : rounded;
}

static void remove_static_pieces(SkPhysics *physics, SkBodyExtra *extra) {
  for (; extra->wall != SK_NONE; extra->wall = physics->walls.pieces.items[extra->wall].next)
    sk_walls_remove(&physics->walls, extra->wall);
}

static void add_static_pieces(SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  for (uint32_t part = 0; part < sk_body_part_count(body); part++) {
    SkWall piece = {.position = body->position,
                    .body = index,
                    .one_way = body->rig->one_way,
                    .filter = {extra->tags, body->rig->collides, body->rig->ignores}};
    SkShape turned;
    piece.shape = *sk_body_part(body, part, &turned, &piece.position);
    uint32_t added;
    sk_wall_add_piece(physics, &piece, &added);
    if (added == SK_NONE) return;
    physics->walls.pieces.items[added].next = extra->wall;
    extra->wall = added;
  }
}

static void place(SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  sk_body_refit(physics, index, sk_body_box(body));
  if (physics->tag_trees.count) sk_search_note_placed(physics, index);
  remove_static_pieces(physics, extra);
  if (body->rig->type == SK_STATIC && body->rig->has_shape && body->rig->solid) add_static_pieces(physics, index);
}

static void list_if_kinematic(SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  if (!(body->flags & SK_BODY_SOLID) || body->rig->type != SK_KINEMATIC) return;
  SkKeyed *entry = sk_map_put(physics->memory, &physics->kinematic, body->id);
  if (entry) entry->number = index;
}

static void forget_turning(SkBodyExtra *extra) {
  extra->turning = SK_TURNING_IDLE;
  extra->spin = extra->turn_command = extra->measured_spin = extra->swing = 0;
  extra->stepped_facing = sk_vec(0, 0);
}

void sk_body_switch_sensors(SkPhysics *physics, uint32_t index) {
  SkBody *body = sk_body(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  extra->sensors_off =
      extra->alterations ? sk_altered_sensors_off(extra->alterations, body->rig) : body->rig->sensors_off;
  body->flags &= ~(uint32_t)SK_BODY_SELECTIVE;
  if (extra->sensors_off || body->rig->mirrors) body->flags |= SK_BODY_SELECTIVE;
}

static void take_rig(SkPhysics *physics, uint32_t index, SkRig *rig, const SkTags *tags) {
  SkBody *body = sk_body(physics, index);
  body->rig = sk_rig_share(rig);
  sk_body_extra(physics, index)->tags = tags;
  bool moves = rig->has_shape && rig->type != SK_STATIC;
  body->flags &= ~(uint32_t)(SK_BODY_SOLID | SK_BODY_WALLED | SK_BODY_ROUND | SK_BODY_LISTED | SK_BODY_SHAPED |
                             SK_BODY_CROWDED | SK_BODY_COMPOUND | SK_BODY_HIDES);
  if (moves && rig->solid) body->flags |= SK_BODY_SOLID;
  if (moves && (rig->hits_walls || (rig->solid && rig->type == SK_DYNAMIC))) body->flags |= SK_BODY_WALLED;
  if (rig->has_shape) body->flags |= SK_BODY_SHAPED;
  if (rig->has_shape || rig->sensor_count) body->flags |= SK_BODY_LISTED;
  if (rig->part_count) body->flags |= SK_BODY_COMPOUND;
  if (!rig->shape.count) body->flags |= SK_BODY_ROUND;
  if (rig->hides) body->flags |= SK_BODY_HIDES;
  if (rig->mirrors) sk_bits_set(physics->memory, &physics->mirroring, index, true);
  sk_body_switch_sensors(physics, index);
  if (!rig->rotates) forget_turning(sk_body_extra(physics, index));
  body->half_x = rounded_up(rig->rotates ? rig->shape.radius : rig->shape.half.x);
  body->half_y = rounded_up(rig->rotates ? rig->shape.radius : rig->shape.half.y);
  list_if_kinematic(physics, index);
  place(physics, index);
  if (rig->hosted || sk_body_was_hosted(physics, index)) sk_hosted_review(physics, index);
  sk_body_wake(physics, index);
}

SkRig *sk_rig_draft(SkPhysics *physics) {
  if (!physics->draft) physics->draft = sk_mem_alloc(physics->memory, SK_RIG_DRAFT_SIZE);
  return physics->draft ? memset(physics->draft, 0, sizeof(SkRig)) : NULL;
}

uint32_t sk_body_add(SkPhysics *physics, uint32_t id, void *owner, SkRig *rig, const SkTags *tags, SkVec position) {
  SK_ASSERT(id > 0 && id <= SK_MAX_ID);
  SkMemory *memory = physics->memory;
  uint32_t index = (uint32_t)physics->bodies.count;
  if (physics->unused.count) {
    index = physics->unused.items[--physics->unused.count];
  } else if (SK_RESERVE_ALIGNED(memory, physics->bodies, index + 1U) &&
             SK_RESERVE(memory, physics->extras, index + 1U) && sk_bits_reserve(memory, &physics->awake, index) &&
             sk_bits_reserve(memory, &physics->driven, index)) {
    physics->extras.count = ++physics->bodies.count;
  } else {
    return SK_NONE;
  }
  *sk_body(physics, index) =
      (SkBody){.position = position, .id = id, .facing = {1, 0}, .wall_gap = INFINITY, .solver_slot = SK_NONE};
  *sk_body_extra(physics, index) = (SkBodyExtra){.owner = owner, .wall = SK_NONE};
  take_rig(physics, index, rig, tags);
  sk_rosters_join(physics, index);
  return index;
}

static void unlist(SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  if (body->rig->type == SK_KINEMATIC) sk_map_remove(&physics->kinematic, body->id);
  if (body->rig->hides) sk_grid_remove(&physics->screens, index);
  if (body->rig->mirrors) sk_bits_set(physics->memory, &physics->mirroring, index, false);
  sk_grid_remove(sk_body_grid(physics, body), index);
}

void sk_body_remove(SkPhysics *physics, uint32_t index) {
  SK_ASSERT(sk_body(physics, index)->id);
  SkBody *body = sk_body(physics, index);
  sk_rosters_leave(physics, index);
  unlist(physics, index);
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (extra->attachment) sk_parts_unlink_all(physics, index);
  if (body->flags & SK_BODY_WALKING) sk_walker_retire(physics, index);
  if (sk_body_was_hosted(physics, index)) sk_hosted_retire(physics, index);
  if (extra->alterations) sk_alterations_free(physics, extra);
  remove_static_pieces(physics, extra);
  sk_bits_remove(&physics->awake, index);
  sk_rig_release(physics->memory, body->rig);
  body->rig = NULL;
  body->id = body->flags = 0;
  SK_PUSH(physics->memory, physics->unused, index);
}

static bool has_already(const SkPhysics *physics, uint32_t index, const SkRig *rig, const SkTags *tags) {
  const SkRig *own = sk_body(physics, index)->rig;
  return tags == sk_body_extra(physics, index)->tags && (rig == own || sk_rig_equal(rig, own));
}

static void replace_rig(SkPhysics *physics, uint32_t index, SkRig *rig, const SkTags *tags) {
  SkBody *body = sk_body(physics, index);
  SkRig *old = body->rig;
  unlist(physics, index);
  body->flags |= SK_BODY_REFILTER;
  take_rig(physics, index, rig, tags);
  sk_rig_release(physics->memory, old);
}

void sk_body_change(SkPhysics *physics, uint32_t index, SkRig *rig, const SkTags *tags) {
  if (sk_body_extra(physics, index)->alterations) {
    sk_alterations_rebase(physics, index, rig, tags);
  } else if (!has_already(physics, index, rig, tags)) {
    replace_rig(physics, index, rig, tags);
    sk_rosters_change(physics, index);
  }
}

void sk_body_refashion(SkPhysics *physics, uint32_t index, SkRig *rig, const SkTags *tags) {
  if (has_already(physics, index, rig, tags)) return;
  sk_rosters_withdraw(physics, index);
  replace_rig(physics, index, rig, tags);
  sk_rosters_return(physics, index);
}

void sk_body_teleport(SkPhysics *physics, uint32_t index, SkVec position) {
  if (sk_body_parent(physics, index) != SK_NONE) return;
  if (sk_body_is_hosted(physics, index)) sk_hosted_note_teleport(physics, index, position);
  sk_body_put(physics, index, position);
  if (sk_body_extra(physics, index)->attachment) sk_parts_place(physics, index);
}

void sk_body_put(SkPhysics *physics, uint32_t index, SkVec position) {
  SkBody *body = sk_body(physics, index);
  if (sk_same(body->position, position)) return;
  body->position = position;
  SkBox box = sk_body_box(body), fat = sk_bounds_box(body->fat);
  bool fits = box.min.x >= fat.min.x && box.min.y >= fat.min.y && box.max.x <= fat.max.x && box.max.y <= fat.max.y;
  if (!fits || body->rig->type == SK_STATIC) place(physics, index);
}

const SkShape *sk_body_shape(const SkBody *body, SkShape *scratch) {
  if (!body->rig->rotates || !body->rig->shape.count) return &body->rig->shape;
  sk_shape_turn(scratch, &body->rig->shape, body->facing);
  return scratch;
}

void sk_body_face(SkPhysics *physics, uint32_t index, double angle) {
  sk_body_set_angle(physics, index, angle);
  if (sk_body_extra(physics, index)->attachment) sk_parts_place(physics, index);
}

void sk_body_set_angle(SkPhysics *physics, uint32_t index, double angle) {
  if (sk_body(physics, index)->flags & SK_BODY_SELECTIVE) sk_body_note_side(sk_body(physics, index));
  sk_body(physics, index)->facing = sk_heading(angle);
  sk_body(physics, index)->flags |= SK_BODY_ANGLE_KNOWN;
  sk_body_extra(physics, index)->angle = angle;
  if (sk_body(physics, index)->rig->rotates) sk_bits_add(&physics->awake, index);
}

double sk_body_angle(const SkPhysics *physics, uint32_t index) {
  const SkBody *body = sk_body(physics, index);
  return body->flags & SK_BODY_ANGLE_KNOWN ? sk_body_extra(physics, index)->angle
                                           : atan2(body->facing.y + 0.0, body->facing.x);
}

static bool share_a_tag(const SkTags *a, const SkTags *b) {
  for (uint32_t i = 0; i < a->count; i++) {
    if (sk_tags_have(b, a->names[i])) return true;
  }
  return false;
}

static bool lets_in(SkFilter filter, const SkTags *tags) {
  return (!filter.collides || share_a_tag(filter.collides, tags)) &&
         !(filter.ignores && share_a_tag(filter.ignores, tags));
}

bool sk_filters_meet(SkFilter a, SkFilter b) { return lets_in(a, b.tags) && lets_in(b, a.tags); }

SK_NOINLINE static bool chooses(const SkPhysics *physics, uint32_t body, uint32_t other) {
  const SkRig *rig = sk_body(physics, body)->rig;
  return !(rig->is_part && sk_body_root(physics, body) == sk_body_root(physics, other)) &&
         lets_in((SkFilter){NULL, rig->collides, rig->ignores}, sk_body_extra(physics, other)->tags);
}

static bool accepts(const SkPhysics *physics, uint32_t body, uint32_t other) {
  return !sk_body(physics, body)->rig->is_choosy || chooses(physics, body, other);
}

bool sk_bodies_accept(const SkPhysics *physics, uint32_t a, uint32_t b) {
  return accepts(physics, a, b) && accepts(physics, b, a);
}

bool sk_bodies_collide(const SkPhysics *physics, uint32_t a, uint32_t b) {
  const SkRig *rig_a = sk_body(physics, a)->rig, *rig_b = sk_body(physics, b)->rig;
  return rig_a->solid && rig_b->solid && (rig_a->type == SK_DYNAMIC || rig_b->type == SK_DYNAMIC) &&
         accepts(physics, a, b) && accepts(physics, b, a);
}

bool sk_body_stops(const SkPhysics *physics, uint32_t other, uint32_t body) {
  return other != body && sk_body(physics, body)->rig->type == SK_DYNAMIC && sk_bodies_collide(physics, body, other);
}

bool sk_wall_stops(const SkPhysics *physics, const SkWall *wall, uint32_t body) {
  if (wall->body != SK_NONE) return sk_bodies_collide(physics, body, wall->body);
  return sk_body(physics, body)->rig->hits_walls &&
         (!wall->blocks || sk_tags_have(sk_body_extra(physics, body)->tags, wall->blocks));
}

SK_NOINLINE static double gap_between_parts(const SkBody *first, const SkBody *second, SkVec *way) {
  const SkForm forms[] = {sk_body_form(first), sk_body_form(second)};
  return sk_form_gap(&forms[0], sk_sub(first->position, second->position), &forms[1], way);
}

SkVec sk_way_to_touch(const SkBody *body, const SkBody *other) {
  SkVec way = sk_sub(other->position, body->position);
  if ((body->flags | other->flags) & SK_BODY_COMPOUND) gap_between_parts(body, other, &way);
  return way;
}

double sk_bodies_gap(const SkPhysics *physics, uint32_t a, uint32_t b) {
  const SkBody *first = sk_body(physics, a), *second = sk_body(physics, b);
  SkShape scratch[2];
  SkVec normal, way;
  if ((first->flags | second->flags) & SK_BODY_COMPOUND) return gap_between_parts(first, second, &way);
  return sk_shape_gap(sk_body_shape(first, &scratch[0]), sk_sub(first->position, second->position),
                      sk_body_shape(second, &scratch[1]), &normal);
}
