#include "physics/rig.h"

static void enclose_outline(const SkRig *rig, SkSensor *sensor) {
  const SkVec *corners = sk_rig_outline(rig, sensor);
  SkVec half = {SK_MIN_SIZE, SK_MIN_SIZE};
  for (uint32_t i = 0; i < sensor->corner_count; i++)
    half = sk_vec(sk_max(half.x, fabs(corners[i].x)), sk_max(half.y, fabs(corners[i].y)));
  sk_shape_box(&sensor->shape, 2 * half.x, 2 * half.y);
}

void sk_rig_finish(SkRig *rig) {
  for (SkSensor *sensor = rig->sensors; sensor < rig->sensors + rig->sensor_count; sensor++) {
    if (sensor->corner_count) enclose_outline(rig, sensor);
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
