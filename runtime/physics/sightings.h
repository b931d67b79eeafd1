/* What the sensors found in one step, before it is compared with the last. */
#ifndef SK_PHYSICS_SIGHTINGS_H
#define SK_PHYSICS_SIGHTINGS_H

#include "physics/internal.h"

typedef enum SkPresence {
  SK_ABSENT,
  SK_CROSSED,   /* it came and went within the step */
  SK_LINGERING, /* near enough to be kept, and not to be gained */
  SK_INSIDE
} SkPresence;

/* A sighting's number holds the owner's slot, the target's, the sensor and the presence. */
static inline uint64_t sk_sighting_number(uint32_t owner, uint32_t target, uint32_t sensor, SkPresence presence) {
  return sk_join(owner | sensor << 24, target | (uint32_t)presence << 24);
}
static inline uint32_t sk_sighting_owner(const SkKeyed *sighting) { return sk_high(sighting->number) % SK_MAX_BODIES; }
static inline uint32_t sk_sighting_target(const SkKeyed *sighting) { return sk_low(sighting->number) % SK_MAX_BODIES; }
static inline SkPresence sk_sighting_presence(const SkKeyed *sighting) {
  return (SkPresence)(sk_low(sighting->number) >> 24);
}

static inline const SkSensor *sk_sighting_sensor(const SkPhysics *physics, const SkKeyed *sighting) {
  return &sk_body(physics, sk_sighting_owner(sighting))->rig->sensors[sk_high(sighting->number) >> 24];
}

/* Fills `sightings`, in order of the owner's id, the target's and the sensor; and `overloaded`. */
void sk_sightings_gather(SkPhysics *physics);

#endif
