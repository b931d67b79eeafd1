#include "physics/rig.h"

static void enclose_outline(const SkRig *rig, SkPart *part) {
  const SkVec *corners = sk_rig_corners(rig) + part->first_corner;
  SkVec half = {SK_MIN_SIZE, SK_MIN_SIZE};
  for (uint32_t i = 0; i < part->corner_count; i++)
    half = sk_vec(sk_max(half.x, fabs(corners[i].x)), sk_max(half.y, fabs(corners[i].y)));
  sk_shape_box(&part->shape, 2 * half.x, 2 * half.y);
}

static void pack_parts(SkRig *rig) {
  SkPart *parts = memmove(sk_rig_parts(rig), sk_draft_parts(rig), rig->all_parts * sizeof(SkPart));
  memmove(sk_rig_corners(rig), sk_draft_corners(rig), rig->corner_count * sizeof(SkVec));
  for (SkPart *part = parts; part < parts + rig->all_parts; part++) {
    if (part->corner_count) enclose_outline(rig, part);
  }
}

void sk_rig_finish(SkRig *rig) {
  if (rig->all_parts) pack_parts(rig);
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
  }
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
