#include "physics/alterations.h"

#include "physics/attachments.h"
#include "physics/internal.h"

SkAlterations *sk_body_alterations(SkPhysics *physics, uint32_t index) {
  SkBodyExtra *extra = sk_body_extra(physics, index);
  if (extra->alterations) return extra->alterations;
  extra->alterations = sk_mem_alloc(physics->memory, sizeof *extra->alterations);
  if (extra->alterations)
    *extra->alterations = (SkAlterations){.rig = sk_rig_share(sk_body(physics, index)->rig), .tags = extra->tags};
  return extra->alterations;
}

void sk_alterations_free(SkPhysics *physics, SkBodyExtra *extra) {
  sk_rig_release(physics->memory, extra->alterations->rig);
  sk_mem_free(physics->memory, extra->alterations, sizeof *extra->alterations);
  extra->alterations = NULL;
}

uint16_t sk_altered_sensors_off(const SkAlterations *alterations, const SkRig *rig) {
  uint16_t off = 0;
  for (uint32_t i = 0; i < rig->sensor_count; i++) {
    SkSwitch enabled = alterations->sensors[i].enabled;
    if (enabled ? enabled == SK_SWITCHED_OFF : rig->sensors[i].starts_off) off |= sk_sensor_bit(rig, &rig->sensors[i]);
  }
  return off;
}

/* ---- The rig that follows ---- */

static bool resize(SkRig *rig, SkVec size) {
  if (size.x == 0 || !rig->has_shape) return true;
  double across = size.x / (2 * rig->shape.half.x);
  return sk_rig_scale_body(rig, sk_vec(across, size.y == 0 ? across : size.y / (2 * rig->shape.half.y)));
}

static bool set_range(SkRig *rig, SkSensor *sensor, double range) {
  if (range == 0) return true;
  if (sensor->shape.count) return sk_rig_scale_sensor(rig, sensor, range / sk_sensor_range(sensor));
  sk_shape_circle(&sensor->shape, range);
  return true;
}

static bool reshape(SkRig *rig, const SkAlterations *alterations) {
  bool fits = resize(rig, alterations->size);
  for (uint32_t i = 0; i < rig->sensor_count && fits; i++)
    fits = set_range(rig, &rig->sensors[i], alterations->sensors[i].range);
  return fits;
}

static void change_kind(SkPhysics *physics, uint32_t index, SkRig *rig, SkSwitch solid) {
  rig->is_part = sk_body_parent(physics, index) != SK_NONE;
  if (rig->is_part) {
    rig->type = SK_KINEMATIC;
    rig->hosted = false;
    rig->gravity = 0;
  }
  if (!rig->has_shape) return;
  if (solid) rig->solid = solid == SK_SWITCHED_ON;
  sk_rig_meet_walls(rig, sk_name_find(physics->names, "wall"));
}

/* False, with no change, if a shape cannot take its size. */
static bool apply(SkPhysics *physics, uint32_t index, const SkTags *tags, bool with_sizes) {
  const SkAlterations *alterations = sk_body_extra(physics, index)->alterations;
  SkRig *rig = sk_rig_copy(physics->memory, alterations->rig);
  if (!rig) return true;
  bool fits = !with_sizes || reshape(rig, alterations);
  if (fits) {
    change_kind(physics, index, rig, alterations->solid);
    sk_rig_measure(rig);
    sk_body_refashion(physics, index, sk_rig_equal(rig, alterations->rig) ? alterations->rig : rig, tags);
    sk_body_switch_sensors(physics, index);
  }
  sk_rig_release(physics->memory, rig);
  return fits;
}

static void apply_what_fits(SkPhysics *physics, uint32_t index, const SkTags *tags) {
  if (!apply(physics, index, tags, true)) apply(physics, index, tags, false);
}

void sk_alterations_apply(SkPhysics *physics, uint32_t index) {
  apply_what_fits(physics, index, sk_body_extra(physics, index)->tags);
}

/* ---- After an edit ---- */

/* If they would be too many, it keeps those that it has. */
static const SkTags *rebase_tags(SkPhysics *physics, const SkTags *own, const SkTags *old, const SkTags *edited) {
  SkName names[2 * SK_MAX_TAGS];
  size_t count = 0;
  for (const SkName *name = edited->names; name < edited->names + edited->count; name++) {
    if (!sk_tags_have(old, *name) || sk_tags_have(own, *name)) names[count++] = *name;
  }
  for (const SkName *name = own->names; name < own->names + own->count; name++) {
    if (!sk_tags_have(old, *name)) names[count++] = *name;
  }
  const SkTags *tags = sk_tags(physics, names, count);
  return tags ? tags : own;
}

void sk_alterations_rebase(SkPhysics *physics, uint32_t index, SkRig *rig, const SkTags *tags) {
  const SkBodyExtra *extra = sk_body_extra(physics, index);
  const SkAlterations old = *extra->alterations;
  *extra->alterations = (SkAlterations){.rig = sk_rig_share(rig), .tags = tags, .solid = old.solid, .size = old.size};
  for (uint32_t i = 0; i < rig->sensor_count; i++) {
    const SkSensor *before = sk_rig_sensor(old.rig, rig->sensors[i].name);
    if (before) extra->alterations->sensors[i] = old.sensors[before - old.rig->sensors];
  }
  sk_rig_release(physics->memory, old.rig);
  apply_what_fits(physics, index, rebase_tags(physics, extra->tags, old.tags, tags));
}

/* ---- Making them ---- */

bool sk_body_set_tag(SkPhysics *physics, uint32_t index, SkName tag, bool has) {
  const SkTags *own = sk_body_extra(physics, index)->tags;
  SkName names[SK_MAX_TAGS + 1];
  size_t count = 0;
  for (uint32_t i = 0; i < own->count; i++) {
    if (own->names[i] != tag) names[count++] = own->names[i];
  }
  if (has) names[count++] = tag;
  const SkTags *tags = sk_tags(physics, names, count);
  if (tags && sk_body_alterations(physics, index))
    sk_body_refashion(physics, index, sk_body(physics, index)->rig, tags);
  return tags != NULL;
}

void sk_body_set_solid(SkPhysics *physics, uint32_t index, SkSwitch solid) {
  SkAlterations *alterations = sk_body_alterations(physics, index);
  if (!alterations || alterations->solid == solid) return;
  alterations->solid = solid;
  sk_alterations_apply(physics, index);
}

bool sk_body_set_size(SkPhysics *physics, uint32_t index, SkVec size) {
  SkAlterations *alterations = sk_body_alterations(physics, index);
  if (!alterations) return true;
  SkVec old = alterations->size;
  alterations->size = size;
  bool fits = apply(physics, index, sk_body_extra(physics, index)->tags, true);
  if (!fits) alterations->size = old;
  return fits;
}

void sk_body_switch_sensor(SkPhysics *physics, uint32_t index, uint32_t sensor, SkSwitch enabled) {
  SkAlterations *alterations = sk_body_alterations(physics, index);
  if (!alterations) return;
  alterations->sensors[sensor].enabled = enabled;
  sk_body_switch_sensors(physics, index);
}

bool sk_body_set_range(SkPhysics *physics, uint32_t index, uint32_t sensor, double range) {
  SkAlterations *alterations = sk_body_alterations(physics, index);
  if (!alterations) return true;
  double old = alterations->sensors[sensor].range;
  alterations->sensors[sensor].range = range;
  bool fits = apply(physics, index, sk_body_extra(physics, index)->tags, true);
  if (!fits) alterations->sensors[sensor].range = old;
  return fits;
}
