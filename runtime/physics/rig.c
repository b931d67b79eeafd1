#include "physics/rig.h"

static void enclose_outline(const SkRig *rig, SkPart *part) {
  const SkVec *corners = sk_rig_corners(rig) + part->first_corner;
  SkVec half = {SK_MIN_SIZE, SK_MIN_SIZE};
  for (uint32_t i = 0; i < part->corner_count; i++)
    half = sk_vec(sk_max(half.x, fabs(corners[i].x)), sk_max(half.y, fabs(corners[i].y)));
  sk_shape_box(&part->shape, 2 * half.x, 2 * half.y);
}

void sk_rig_finish(SkRig *rig) {
  if (rig->all_parts) {
    memmove(sk_rig_parts(rig), sk_draft_parts(rig), rig->all_parts * sizeof(SkPart));
    memmove(sk_rig_corners(rig), sk_draft_corners(rig), rig->corner_count * sizeof(SkVec));
  }
  sk_rig_measure(rig);
}

void sk_rig_measure(SkRig *rig) {
  for (SkPart *part = sk_rig_parts(rig); part < sk_rig_parts(rig) + rig->all_parts; part++) {
    if (part->corner_count) enclose_outline(rig, part);
  }
  rig->is_choosy = rig->collides || rig->ignores || rig->is_part;
  rig->mirrors = false;
  rig->sensors_off = 0;
  if (rig->part_count) sk_parts_envelope(&rig->shape, sk_rig_parts(rig), rig->part_count);
  SkForm form = sk_rig_form(rig, sk_vec(1, 0));
  rig->centre = sk_form_centre(&form, &rig->moment);
  rig->moment *= rig->mass;
  for (SkSensor *sensor = rig->sensors; sensor < rig->sensors + rig->sensor_count; sensor++) {
    if (sensor->part_count)
      sk_parts_envelope(&sensor->shape, sk_rig_parts(rig) + sensor->first_part, sensor->part_count);
    double extent = sensor->turns ? sensor->shape.radius : sk_max(sensor->shape.half.x, sensor->shape.half.y);
    sensor->reach = sk_length(sensor->offset) + extent + sensor->slack;
    sensor->reach_class = sk_reach_class(sensor->reach);
    rig->mirrors |= sensor->mirrors;
    if (sensor->starts_off) rig->sensors_off |= sk_sensor_bit(rig, sensor);
  }
}

void sk_rig_meet_walls(SkRig *rig, SkName wall) {
  rig->hits_walls = rig->collides ? sk_tags_have(rig->collides, wall) : rig->solid && rig->type == SK_DYNAMIC;
  bool passes = rig->is_part || (rig->ignores && sk_tags_have(rig->ignores, wall));
  if (passes) rig->hits_walls = false;
  rig->treads_walls = rig->walks && (rig->collides ? rig->hits_walls : !passes);
}

static bool scale_point(SkVec *point, SkVec by) {
  *point = sk_vec(point->x * by.x, point->y * by.y);
  return sk_in_world(*point);
}

static bool scale_shape(SkShape *shape, SkVec by) {
  if (!shape->count) {
    sk_shape_circle(shape, shape->radius * sk_min(by.x, by.y));
    return shape->radius >= SK_MIN_SIZE / 2 && shape->radius <= SK_MAX_SIZE;
  }
  SkVec corners[SK_MAX_CORNERS];
  memcpy(corners, shape->corners, sizeof corners);
  for (int i = 0; i < shape->count; i++) {
    if (!scale_point(&corners[i], by)) return false;
  }
  return sk_shape_hull(shape, corners, (size_t)shape->count);
}

static bool scale_form(SkRig *rig, SkShape *whole, SkPart *parts, uint32_t count, SkVec by) {
  for (SkPart *part = parts; part < parts + count; part++) {
    if (!scale_point(&part->at, by) || (!part->corner_count && !scale_shape(&part->shape, by))) return false;
    for (uint32_t i = 0; i < part->corner_count; i++) {
      if (!scale_point(&sk_rig_corners(rig)[part->first_corner + i], by)) return false;
    }
  }
  return count || scale_shape(whole, by);
}

bool sk_rig_scale_body(SkRig *rig, SkVec by) {
  return scale_form(rig, &rig->shape, sk_rig_parts(rig), rig->part_count, by);
}

bool sk_rig_scale_sensor(SkRig *rig, SkSensor *sensor, double by) {
  return scale_form(rig, &sensor->shape, sk_rig_parts(rig) + sensor->first_part, sensor->part_count, sk_vec(by, by));
}

SkRig *sk_rig_copy(SkMemory *memory, const SkRig *draft) {
  SkRig *rig = sk_mem_alloc(memory, sk_rig_size(draft));
  if (!rig) return NULL;
  memcpy(rig, draft, sk_rig_size(draft));
  rig->references = 1;
  rig->digest = 0;
  return rig;
}

bool sk_rig_equal(const SkRig *a, const SkRig *b) {
  size_t skipped = offsetof(SkRig, sensor_count);
  return sk_rig_size(a) == sk_rig_size(b) &&
         memcmp((const char *)a + skipped, (const char *)b + skipped, sk_rig_size(a) - skipped) == 0;
}

void sk_rig_release(SkMemory *memory, SkRig *rig) {
  if (rig && --rig->references == 0) sk_mem_free(memory, rig, sk_rig_size(rig));
}
