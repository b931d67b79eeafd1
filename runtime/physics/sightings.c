/* Who is in whose sensor. Sensors stay out of the solid broad phase: each kind is matched against its targets from
 * whichever side has fewer members. */
#include "physics/sightings.h"

#include "physics/search.h"

enum { FEW = 16, LOOKS_PER_TRIAL = 2, CROSSING_SAMPLES = 16, BATCH = 32 };

static bool is_mirrored(const SkPhysics *physics, uint32_t body, const SkSensor *sensor) {
  return sensor->mirrors && sk_body_faces_left(sk_body(physics, body));
}

static SkVec unmirrored_offset(const SkPhysics *physics, uint32_t body, const SkSensor *sensor) {
  return sensor->turns ? sk_rotate(sensor->offset, sk_body_look(physics, body)) : sensor->offset;
}

SkVec sk_sensor_centre(const SkPhysics *physics, uint32_t body, const SkSensor *sensor) {
  SkVec offset = unmirrored_offset(physics, body, sensor);
  return sk_add(sk_body(physics, body)->position, is_mirrored(physics, body, sensor) ? sk_mirror(offset) : offset);
}

SkForm sk_sensor_form(const SkPhysics *physics, uint32_t body, const SkSensor *sensor) {
  return (SkForm){&sensor->shape,
                  sk_rig_parts(sk_body(physics, body)->rig) + sensor->first_part,
                  sensor->part_count,
                  sensor->turns,
                  sensor->turns ? sk_body_look(physics, body) : sk_vec(1, 0),
                  is_mirrored(physics, body, sensor)};
}

SkSensorOutline sk_sensor_outline(const SkRig *rig, const SkForm *form, uint32_t part) {
  if (!form->part_count) return (SkSensorOutline){0};
  return (SkSensorOutline){sk_rig_corners(rig) + form->parts[part].first_corner, form->parts[part].corner_count,
                           form->heading, form->mirrored};
}

/* Of one of a sensor's shapes against one of a target's. */
typedef struct Trial {
  SkPhysics *physics;
  uint32_t owner, target;
  const SkSensor *sensor;
  const SkShape *sensor_shape, *target_shape;
  const SkSensorOutline *outline; /* if the sensor's shape is only the box round one */
  SkVec shift; /* the place of the target's shape in its body, less that of the sensor's in the sensor */
} Trial;

static bool is_noticeable(const Trial *trial, SkVec centre, SkVec target) {
  const SkSensor *sensor = trial->sensor;
  if (sensor->cone_cosine > -1) {
    SkVec toward = sk_sub(target, centre);
    if (sk_dot(toward, sk_body_look(trial->physics, trial->owner)) < sensor->cone_cosine * sk_length(toward))
      return false;
  }
  return !sensor->sight || !sk_sight_blocked_for(trial->physics, centre, target, trial->owner, trial->target);
}

static bool crosses_shape(const Trial *trial, SkVec centre_from, SkVec centre_to, SkVec from, SkVec to) {
  SkVec offset = sk_sub(from, centre_from), travel = sk_sub(sk_sub(to, centre_to), offset), normal;
  offset = sk_add(offset, trial->shift);
  SkImpact in = {0}, out = {0};
  const double depth = -SK_WALL_TOLERANCE;
  if (sk_shape_gap(trial->target_shape, offset, trial->sensor_shape, &normal) > depth &&
      !sk_shape_sweep(trial->target_shape, offset, travel, trial->sensor_shape, depth, &in)) {
    return false;
  }
  SkVec end = sk_add(offset, travel);
  if (sk_shape_gap(trial->target_shape, end, trial->sensor_shape, &normal) > depth &&
      !sk_shape_sweep(trial->target_shape, end, sk_scale(travel, -1), trial->sensor_shape, depth, &out)) {
    out.at = 1 - in.at;
  }
  for (int sample = 0; sample < CROSSING_SAMPLES; sample++) {
    double at = in.at + (1 - out.at - in.at) * (sample + 0.5) / CROSSING_SAMPLES;
    if (is_noticeable(trial, sk_lerp(centre_from, centre_to, at), sk_lerp(from, to, at))) return true;
  }
  return false;
}

static bool crosses(const Trial *trial, SkVec centre_from, SkVec centre_to, SkVec from, SkVec to) {
  if (!trial->outline) return crosses_shape(trial, centre_from, centre_to, from, to);
  double radius = trial->target_shape->radius;
  SkBox swept = sk_box_union(sk_box_around(sk_add(sk_sub(from, centre_from), trial->shift), radius),
                             sk_box_around(sk_add(sk_sub(to, centre_to), trial->shift), radius));
  SkShape edge;
  Trial of_edge = *trial;
  of_edge.sensor_shape = &edge;
  for (size_t i = 0; i < trial->outline->count; i++) {
    if (sk_outline_edge(trial->outline, i, swept, &edge) && crosses_shape(&of_edge, centre_from, centre_to, from, to))
      return true;
  }
  return false;
}

static uint32_t legs_of(const SkPhysics *physics, uint32_t body) {
  return sk_body(physics, body)->flags & SK_BODY_WAYPOINTS ? sk_body_extra(physics, body)->waypoint_count + 1 : 1;
}

/* Where a body was at the start of leg number `leg` out of `legs`; a straight travel is cut evenly. */
static SkVec place_on_way(const SkPhysics *physics, uint32_t index, uint32_t leg, uint32_t legs) {
  const SkBody *body = sk_body(physics, index);
  if (leg > 0 && leg < legs && legs_of(physics, index) == legs) {
    return physics->waypoints.items[sk_body_extra(physics, index)->first_waypoint + leg - 1];
  }
  return sk_sub(body->position, sk_scale(body->measured, physics->dt * (legs - leg) / legs));
}

static bool crossed_on_the_way(const Trial *trial, SkVec centre) {
  const SkPhysics *physics = trial->physics;
  const SkBody *owner = sk_body(physics, trial->owner), *target = sk_body(physics, trial->target);
  if (!((owner->flags | target->flags) & SK_BODY_WAYPOINTS)) {
    SkVec travel = sk_scale(sk_sub(target->measured, owner->measured), physics->dt);
    double thinnest = trial->sensor->cone_cosine > -1 || trial->outline
                          ? trial->target_shape->thickness
                          : sk_max(trial->target_shape->thickness, trial->sensor_shape->thickness);
    /* Anything slower can only have brushed the edge. */
    if (sk_dot(travel, travel) * 4 < thinnest * thinnest) return false;
  }
  uint32_t legs = legs_of(physics, trial->owner), target_legs = legs_of(physics, trial->target);
  if (target_legs > legs) legs = target_legs;
  SkVec offset = sk_sub(centre, owner->position);
  for (uint32_t leg = 0; leg < legs; leg++) {
    if (crosses(trial, sk_add(place_on_way(physics, trial->owner, leg, legs), offset),
                sk_add(place_on_way(physics, trial->owner, leg + 1, legs), offset),
                place_on_way(physics, trial->target, leg, legs), place_on_way(physics, trial->target, leg + 1, legs))) {
      return true;
    }
  }
  return false;
}

static inline SkPresence try_shapes(const Trial *trial, SkVec centre, SkVec offset) {
  SkVec normal;
  double gap = trial->sensor_shape->count || trial->target_shape->count
                   ? sk_shape_gap(trial->target_shape, offset, trial->sensor_shape, &normal)
                   : sk_length(offset) - trial->target_shape->radius - trial->sensor_shape->radius;
  if (trial->outline && gap < 0 && !sk_outline_overlaps(trial->outline, trial->target_shape, offset)) gap = INFINITY;
  if (gap < trial->sensor->slack && is_noticeable(trial, centre, sk_body(trial->physics, trial->target)->position))
    return gap < 0 ? SK_INSIDE : SK_LINGERING;
  return crossed_on_the_way(trial, centre) ? SK_CROSSED : SK_ABSENT;
}

SK_NOINLINE static SkPresence presence_by_parts(SkPhysics *physics, uint32_t owner, const SkSensor *sensor,
                                                uint32_t index) {
  const SkBody *target = sk_body(physics, index);
  const SkForm form = sk_sensor_form(physics, owner, sensor);
  SkVec centre = sk_sensor_centre(physics, owner, sensor);
  SkShape turned[2];
  SkPresence most = SK_ABSENT;
  for (uint32_t i = 0; i < sk_form_size(&form); i++) {
    SkSensorOutline outline = sk_sensor_outline(sk_body(physics, owner)->rig, &form, i);
    Trial trial = {
        physics, owner, index, sensor, sk_form_shape(&form, i, &turned[0]), .outline = outline.count ? &outline : NULL};
    for (uint32_t j = 0; j < sk_body_part_count(target) && most != SK_INSIDE; j++) {
      trial.shift = sk_scale(sk_form_place(&form, i), -1);
      trial.target_shape = sk_body_part(target, j, &turned[1], &trial.shift);
      SkPresence presence = try_shapes(&trial, centre, sk_add(sk_sub(target->position, centre), trial.shift));
      if (presence > most) most = presence;
    }
  }
  return most;
}

static inline double gap_between_circles(const SkBody *owner, const SkSensor *sensor, const SkBody *target) {
  return sk_distance(target->position, sk_add(owner->position, sensor->offset)) - target->rig->shape.radius -
         sensor->shape.radius;
}

/* For two that have gone straight. */
static inline bool cannot_have_crossed(const SkPhysics *physics, const SkBody *owner, const SkBody *target,
                                       double gap) {
  SkVec travel = sk_scale(sk_sub(target->measured, owner->measured), physics->dt);
  return sk_dot(travel, travel) < gap * gap;
}

/* Most trials are of two circles, and most of those are settled by the distance between them. */
static inline bool settle_circles(const SkPhysics *physics, const SkBody *owner, const SkSensor *sensor,
                                  const SkBody *target, SkPresence *presence) {
  double gap = gap_between_circles(owner, sensor, target);
  if (gap < sensor->slack) {
    *presence = gap < 0 ? SK_INSIDE : SK_LINGERING;
    return !sensor->sight && sensor->cone_cosine <= -1;
  }
  *presence = SK_ABSENT;
  return !((owner->flags | target->flags) & SK_BODY_WAYPOINTS) && cannot_have_crossed(physics, owner, target, gap);
}

SK_NOINLINE static SkPresence presence_in(SkPhysics *physics, uint32_t owner, const SkSensor *sensor, uint32_t index) {
  const SkBody *target = sk_body(physics, index);
  if (sensor->part_count || target->flags & SK_BODY_COMPOUND) return presence_by_parts(physics, owner, sensor, index);
  SkShape turned[2];
  Trial trial = {physics, owner, index, sensor, &sensor->shape, .target_shape = sk_body_shape(target, &turned[0])};
  if (sensor->turns && sensor->shape.count) {
    sk_shape_turn(&turned[1], &sensor->shape, sk_body_look(physics, owner));
    trial.sensor_shape = &turned[1];
  }
  SkVec centre = sk_add(sk_body(physics, owner)->position, unmirrored_offset(physics, owner, sensor));
  return try_shapes(&trial, centre, sk_sub(target->position, centre));
}

/* Matching one roster of sensors. `fixed` is the body whose surroundings are being searched. */
typedef struct Match {
  SkPhysics *physics;
  const SkRoster *sensors;
  uint32_t fixed;
} Match;

static bool has_room(const SkPhysics *physics) { return physics->sightings.count <= physics->max_overlaps; }

static bool is_of_roster(const SkSensor *sensor, const SkRoster *roster) {
  return sensor->tag == roster->tag && sensor->reach_class == roster->reach_class;
}

/* `selective` is a constant, so that most owners pay nothing for the sensors of a few. */
static inline bool try_sensors(const Match *match, uint32_t owner, uint32_t target, bool selective) {
  SkPhysics *physics = match->physics;
  const SkBody *body = sk_body(physics, owner);
  for (uint32_t i = 0; i < body->rig->sensor_count; i++) {
    const SkSensor *sensor = &body->rig->sensors[i];
    if (!is_of_roster(sensor, match->sensors) || (selective && !sk_sensor_is_on(physics, owner, sensor))) continue;
    SkPresence presence;
    bool circles = sk_body(physics, target)->flags & SK_BODY_ROUND && !sensor->shape.count && !sensor->turns;
    if (selective && is_mirrored(physics, owner, sensor)) {
      presence = presence_by_parts(physics, owner, sensor, target);
    } else if (!circles || !settle_circles(physics, body, sensor, sk_body(physics, target), &presence)) {
      presence = presence_in(physics, owner, sensor, target);
    }
    if (presence == SK_ABSENT) continue;
    SK_PUSH(
        physics->memory, physics->sightings,
        (SkKeyed){sk_join(body->id, sk_body(physics, target)->id), {sk_sighting_number(owner, target, i, presence)}});
  }
  return has_room(physics);
}

SK_NOINLINE static bool try_selectively(const Match *match, uint32_t owner, uint32_t target) {
  return sk_body(match->physics, owner)->flags & SK_BODY_PINNED || try_sensors(match, owner, target, true);
}

static bool try_pair(const Match *match, uint32_t owner, uint32_t target) {
  if (owner == target) return true;
  return sk_body(match->physics, owner)->flags & (SK_BODY_PINNED | SK_BODY_SELECTIVE)
             ? try_selectively(match, owner, target)
             : try_sensors(match, owner, target, false);
}

static bool try_owner(void *user, uint32_t owner) {
  const Match *match = user;
  return try_pair(match, owner, match->fixed);
}

static bool try_target(void *user, uint32_t target) {
  const Match *match = user;
  SkName tag = match->sensors->tag;
  if (!(sk_body(match->physics, target)->flags & SK_BODY_SHAPED) ||
      (tag && !sk_tags_have(sk_body_extra(match->physics, target)->tags, tag)))
    return true;
  return try_pair(match, match->fixed, target);
}

/* All that the body passed over in the last step. */
static SkBox swept_box(const SkPhysics *physics, const SkBody *body) {
  if (body->flags & SK_BODY_WAYPOINTS) return sk_bounds_box(body->fat);
  SkBox box = sk_body_box(body);
  SkVec back = sk_scale(body->measured, physics->dt);
  return sk_box_union(box, (SkBox){sk_sub(box.min, back), sk_sub(box.max, back)});
}

/* Candidates are taken in batches, so that their cache misses overlap. */
typedef struct Batch {
  Match match;
  bool (*visit)(void *match, uint32_t body);
  int count;
  uint32_t bodies[BATCH];
} Batch;

/* A rig's one sensor in a roster, if it is a circle that notices whatever it overlaps; or else SK_NONE. */
static uint32_t only_plain_sensor(const SkRig *rig, const SkRoster *roster) {
  uint32_t only = SK_NONE;
  for (uint32_t i = 0; i < rig->sensor_count; i++) {
    const SkSensor *sensor = &rig->sensors[i];
    if (!is_of_roster(sensor, roster)) continue;
    if (only != SK_NONE || sensor->shape.count || sensor->turns || sensor->sight || sensor->cone_cosine > -1)
      return SK_NONE;
    only = i;
  }
  return only;
}

/* What try_owner() would do for each, with no branch on who is near enough, which the processor could not predict. */
static bool try_owners_of_disc(Batch *batch) {
  enum { UNUSUAL = SK_BODY_PINNED | SK_BODY_SELECTIVE | SK_BODY_WAYPOINTS };
  SkPhysics *physics = batch->match.physics;
  SkKeyedList *sightings = &physics->sightings;
  const SkBody *target = sk_body(physics, batch->match.fixed);
  const SkRig *rig = NULL;
  uint32_t only = SK_NONE;
  for (int i = 0; i < batch->count && has_room(physics); i++) {
    uint32_t index = batch->bodies[i];
    const SkBody *owner = sk_body(physics, index);
    if (owner->rig != rig) only = only_plain_sensor(rig = owner->rig, batch->match.sensors);
    if (only != SK_NONE && !(owner->flags & UNUSUAL) && owner != target) {
      const SkSensor *sensor = &rig->sensors[only];
      double gap = gap_between_circles(owner, sensor, target);
      bool is_near = gap < sensor->slack;
      if (!SK_RESERVE(physics->memory, *sightings, sightings->count + 1)) return false;
      sightings->items[sightings->count] =
          (SkKeyed){sk_join(owner->id, target->id),
                    {sk_sighting_number(index, batch->match.fixed, only, gap < 0 ? SK_INSIDE : SK_LINGERING)}};
      sightings->count += is_near;
      if (is_near | cannot_have_crossed(physics, owner, target, gap)) continue;
    }
    try_owner(&batch->match, index);
  }
  batch->count = 0;
  return has_room(physics);
}

static bool flush(Batch *batch) {
  uint32_t flags = sk_body(batch->match.physics, batch->match.fixed)->flags;
  if (batch->visit == try_owner && (flags & (SK_BODY_ROUND | SK_BODY_WAYPOINTS)) == SK_BODY_ROUND)
    return try_owners_of_disc(batch);
  bool room = true;
  for (int i = 0; i < batch->count && room; i++) room = batch->visit(&batch->match, batch->bodies[i]);
  batch->count = 0;
  return room;
}

static bool add_to_batch(void *user, uint32_t body) {
  Batch *batch = user;
  sk_body_prefetch(sk_body(batch->match.physics, body));
  batch->bodies[batch->count++] = body;
  return batch->count < BATCH || flush(batch);
}

static bool is_watching(const SkPhysics *physics, uint32_t owner, const SkRoster *roster) {
  const SkBody *body = sk_body(physics, owner);
  if (!(body->flags & (SK_BODY_PINNED | SK_BODY_SELECTIVE))) return true;
  for (uint32_t i = 0; i < body->rig->sensor_count && !(body->flags & SK_BODY_PINNED); i++) {
    const SkSensor *sensor = &body->rig->sensors[i];
    if (is_of_roster(sensor, roster) && sk_sensor_is_on(physics, owner, sensor)) return true;
  }
  return false;
}

static void match_roster(SkPhysics *physics, SkRoster *sensors) {
  sk_roster_tidy(physics, sensors);
  const SkRoster *targets = sk_tagged(physics, sensors->tag);
  if (!targets) return;
  bool from_targets = sk_roster_size(targets) < sk_roster_size(sensors);
  const SkRoster *fewer = from_targets ? targets : sensors, *more = from_targets ? sensors : targets;
  bool (*visit)(void *, uint32_t) = from_targets ? try_owner : try_target;
  SK_EACH (const SkMember, member, fewer->members) {
    const SkBody *body = sk_body(physics, member->body);
    if (body->id != member->id ||
        (from_targets ? !(body->flags & SK_BODY_SHAPED) : !is_watching(physics, member->body, sensors)))
      continue;
    if (!has_room(physics)) return;
    Match match = {physics, sensors, member->body};
    SkBox reach = sk_box_grow(swept_box(physics, body), sensors->reach);
    if (sk_roster_size(more) > FEW &&
        sk_roster_size(more) * LOOKS_PER_TRIAL > sk_search_cost(physics, sk_lane_of(reach, sk_vec(0, 0)))) {
      Batch batch = {.match = match, .visit = visit};
      sk_visit_bodies(physics, reach, add_to_batch, &batch);
      flush(&batch);
      continue;
    }
    SK_EACH (const SkMember, other, more->members) {
      if (sk_member_lives(physics, *other)) visit(&match, other->body);
    }
  }
}

static void pin(SkPhysics *physics, uint32_t body) {
  sk_body_set_flag(physics, body, SK_BODY_PINNED, true);
  SK_PUSH(physics->memory, physics->overloaded, body);
}

/* Pins the owners that hold the most: all those with more than half as many as the worst. */
static void shed_load(SkPhysics *physics) {
  const SkKeyedList *sightings = &physics->sightings;
  size_t worst = 0;
  for (int pass = 0; pass < 2; pass++) {
    for (size_t first = 0, end = 0; first < sightings->count; first = end) {
      while (end < sightings->count && sk_high(sightings->items[end].key) == sk_high(sightings->items[first].key))
        end++;
      if (end - first > worst) worst = end - first;
      if (pass == 1 && (end - first) * 2 > worst) pin(physics, sk_sighting_owner(&sightings->items[first]));
    }
  }
}

void sk_sightings_gather(SkPhysics *physics) {
  sk_rosters_update(physics);
  sk_rosters_drop_empty(physics);
  do {
    if (!has_room(physics)) shed_load(physics);
    physics->sightings.count = 0;
    SK_EACH (SkRoster *, roster, physics->rosters) {
      if ((*roster)->reach_class) match_roster(physics, *roster);
    }
    sk_sort_keyed(physics->memory, &physics->sightings);
  } while (!has_room(physics) && !physics->memory->failed);
  /* One target in several of an owner's sensors: put those in the rig's order. */
  SkKeyed *items = physics->sightings.items;
  for (size_t i = 1; i < physics->sightings.count; i++) {
    for (size_t at = i; at > 0 && items[at - 1].key == items[at].key && items[at - 1].number > items[at].number; at--) {
      SkKeyed moved = items[at];
      items[at] = items[at - 1];
      items[at - 1] = moved;
    }
  }
}
