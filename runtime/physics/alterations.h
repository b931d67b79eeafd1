/* Changes made to one body in play. They are kept apart from what its definition says, so that they outlast an edit. */
#ifndef SK_PHYSICS_ALTERATIONS_H
#define SK_PHYSICS_ALTERATIONS_H

#include "physics/physics.h"

typedef enum SkSwitch { SK_AS_DEFINED, SK_SWITCHED_OFF, SK_SWITCHED_ON } SkSwitch;

typedef struct SkSensorAlteration {
  SkSwitch enabled;
  double range; /* 0 for as defined */
} SkSensorAlteration;

typedef struct SkAlterations {
  SkRig *rig;         /* the definition's */
  const SkTags *tags; /* likewise; the body's own differ by what has been added and removed */
  SkSwitch solid;
  SkVec size;                                 /* 0 for as defined; a height of 0 keeps the proportions */
  SkSensorAlteration sensors[SK_MAX_SENSORS]; /* in the order of the rig's */
} SkAlterations;

/* Those that give false change nothing: there would be too many tags, or a shape too small or too large. */
bool sk_body_set_tag(SkPhysics *physics, uint32_t index, SkName tag, bool has);
void sk_body_set_solid(SkPhysics *physics, uint32_t index, SkSwitch solid);
bool sk_body_set_size(SkPhysics *physics, uint32_t index, SkVec size);
/* A sensor is named by its place in the rig. */
void sk_body_switch_sensor(SkPhysics *physics, uint32_t index, uint32_t sensor, SkSwitch enabled);
bool sk_body_set_range(SkPhysics *physics, uint32_t index, uint32_t sensor, double range);

uint16_t sk_altered_sensors_off(const SkAlterations *alterations, const SkRig *rig);

#endif
