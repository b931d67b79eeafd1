#include "physics/rig.h"

void sk_rig_finish(SkRig *rig) {
  for (SkSensor *sensor = rig->sensors; sensor < rig->sensors + rig->sensor_count; sensor++) {
    double extent = sensor->turns ? sensor->shape.radius : sk_max(sensor->shape.half.x, sensor->shape.half.y);
    sensor->reach = sk_length(sensor->offset) + extent + sensor->slack;
    sensor->reach_class = sk_reach_class(sensor->reach);
  }
}

SkRig *sk_rig_copy(SkMemory *memory, const SkRig *draft) {
  SkRig *rig = sk_mem_alloc(memory, sk_rig_size(draft->sensor_count));
  if (!rig) return NULL;
  memcpy(rig, draft, sk_rig_size(draft->sensor_count));
  rig->references = 1;
  rig->digest = 0;
  return rig;
}

bool sk_rig_equal(const SkRig *a, const SkRig *b) {
  size_t skipped = offsetof(SkRig, sensor_count);
  return a->sensor_count == b->sensor_count &&
         memcmp((const char *)a + skipped, (const char *)b + skipped, sk_rig_size(a->sensor_count) - skipped) == 0;
}

void sk_rig_release(SkMemory *memory, SkRig *rig) {
  if (rig && --rig->references == 0) sk_mem_free(memory, rig, sk_rig_size(rig->sensor_count));
}
