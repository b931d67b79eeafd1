/* What a behaviour says of its body and sensors. Many bodies share one. */
#ifndef SK_PHYSICS_RIG_H
#define SK_PHYSICS_RIG_H

#include "base/names.h"
#include "physics/form.h"

enum { SK_MAX_SENSORS = 16, SK_MAX_TAGS = 32 };
enum { SK_MAX_BODY_POINTS = 64, SK_MAX_BODY_PARTS = 64, SK_MAX_SENSOR_PARTS = 32 /* of all the sensors of a rig */ };
#define SK_MAX_FRICTION 100.0
#define SK_MAX_GRAVITY_SCALE 1000.0
#define SK_MAX_DAMPING 1000.0

/* Interned: equal sets are one object, which lasts while it is marked before each sweep. */
typedef struct SkTags {
  uint32_t count;
  bool marked;
  SkName names[]; /* in the byte order of their texts */
} SkTags;

static inline bool sk_tags_have(const SkTags *tags, SkName tag) {
  for (uint32_t i = 0; i < tags->count; i++) {
    if (tags->names[i] == tag) return true;
  }
  return false;
}

/* What decides whether two solid bodies touch. */
typedef struct SkFilter {
  const SkTags *tags, *collides, *ignores; /* the last two are as in SkRig */
} SkFilter;

bool sk_filters_meet(SkFilter a, SkFilter b);
void sk_filter_mark(SkFilter filter);

typedef struct SkSensor {
  SkName name, enter, exit, stay; /* its own, and those of its events */
  SkName tag;                     /* what it notices; 0 for any body */
  uint32_t grace;                 /* ticks for which a lost target is still held */
  int reach_class;                /* see sk_rig_measure() */
  bool sight, turns, mirrors;
  bool starts_off;
  double cone_cosine; /* of half its width; -1 or less for none */
  double slack;       /* how much farther a target must go to be lost */
  double reach;       /* from the body's position; see sk_rig_measure() */
  SkVec offset;
  uint32_t first_part, part_count; /* among the rig's; none if it is one convex shape */
  SkShape shape;                   /* with parts, their envelope */
} SkSensor;

typedef enum SkBodyType { SK_DYNAMIC, SK_KINEMATIC, SK_STATIC } SkBodyType;

#define SK_MAX_JUMP 1e5
#define SK_MAX_STEEPNESS 15.0

/* What a walker can get over. */
typedef struct SkGait {
  double jump, step; /* heights */
  double steepest;   /* rise for each pixel across */
} SkGait;

typedef struct SkRig {
  uint32_t references;
  uint64_t digest; /* of the rest; 0 until a hash has asked for it */
  uint32_t sensor_count;
  uint32_t part_count;   /* of the body; none if it is one convex shape about its position */
  uint32_t all_parts;    /* the body's and then its sensors', which lie after the sensors */
  uint32_t corner_count; /* of all its sensors' outlines, which lie after the parts; at most SK_MAX_OUTLINE */
  SkBodyType type;
  bool has_shape; /* without one it has a position, and nothing can sense or touch it */
  bool solid, hits_walls, rotates, hides;
  bool one_way, walks;
  bool hosted;            /* see hosted.h; its type is dynamic, which is how it plans */
  bool treads_walls;      /* as a walker, which they hold up even if it is not solid */
  bool is_part;           /* of an attached body */
  bool is_choosy;         /* it passes through some solid bodies; see sk_rig_measure() */
  bool mirrors;           /* a sensor does; likewise */
  uint16_t sensors_off;   /* a bit for each that starts off; likewise */
  bool stands;            /* until it is first commanded, a shove does not leave it gliding */
  bool glides;            /* a shove does so even after that */
  const SkTags *collides; /* the only tags that it touches, or null */
  const SkTags *ignores;  /* or null */
  double mass, friction, elasticity;
  double gravity; /* a multiple of the world's */
  double damping; /* the rate, per second, at which velocity that is left to physics decays */
  SkVec centre;   /* of its mass, from its position before any turn; see sk_rig_measure() */
  double moment;  /* of inertia, about that */
  SkGait gait;
  SkShape shape; /* with parts, their envelope */
  SkSensor sensors[];
} SkRig;

/* Room for any rig. */
#define SK_RIG_DRAFT_SIZE                                                                                           \
  (sizeof(SkRig) + SK_MAX_SENSORS * sizeof(SkSensor) + (SK_MAX_BODY_PARTS + SK_MAX_SENSOR_PARTS) * sizeof(SkPart) + \
   SK_MAX_OUTLINE * sizeof(SkVec))

static inline size_t sk_rig_size(const SkRig *rig) {
  return sizeof(SkRig) + rig->sensor_count * sizeof(SkSensor) + rig->all_parts * sizeof(SkPart) +
         rig->corner_count * sizeof(SkVec);
}

static inline SkPart *sk_rig_parts(const SkRig *rig) { return (SkPart *)(rig->sensors + rig->sensor_count); }
static inline SkVec *sk_rig_corners(const SkRig *rig) { return (SkVec *)(sk_rig_parts(rig) + rig->all_parts); }

/* Where a draft keeps them until sk_rig_finish() closes the gaps. */
static inline SkPart *sk_draft_parts(SkRig *draft) { return (SkPart *)(draft->sensors + SK_MAX_SENSORS); }
static inline SkVec *sk_draft_corners(SkRig *draft) {
  return (SkVec *)(sk_draft_parts(draft) + SK_MAX_BODY_PARTS + SK_MAX_SENSOR_PARTS);
}

static inline SkForm sk_rig_form(const SkRig *rig, SkVec facing) {
  return (SkForm){&rig->shape, sk_rig_parts(rig), rig->part_count, rig->rotates, facing, false};
}

static inline uint16_t sk_sensor_bit(const SkRig *rig, const SkSensor *sensor) {
  return (uint16_t)(1U << (sensor - rig->sensors));
}

/* Null if it has none of that name. */
static inline const SkSensor *sk_rig_sensor(const SkRig *rig, SkName name) {
  for (uint32_t i = 0; i < rig->sensor_count; i++) {
    if (rig->sensors[i].name == name) return &rig->sensors[i];
  }
  return NULL;
}

/* A circle's radius, and otherwise how far it goes from its centre along either axis. */
static inline double sk_sensor_range(const SkSensor *sensor) {
  return sk_max(sensor->shape.half.x, sensor->shape.half.y);
}

/* Sensors whose reaches are within a factor of two are matched together. Never 0. */
static inline int sk_reach_class(double reach) {
  int exponent;
  (void)frexp(sk_max(reach, 16), &exponent);
  return exponent;
}

/* Packs a draft, once, and measures it. */
void sk_rig_finish(SkRig *rig);
/* Works out the fields that follow from the others. */
void sk_rig_measure(SkRig *rig);
/* Works out `hits_walls` and `treads_walls`, given the tag that stands for walls. */
void sk_rig_meet_walls(SkRig *rig, SkName wall);
/* These are for a packed rig, which must then be measured. A circle takes the lesser factor. They give false, and leave
 * the rig unfit for use, if a shape would be too small or too large. */
bool sk_rig_scale_body(SkRig *rig, SkVec by);
bool sk_rig_scale_sensor(SkRig *rig, SkSensor *sensor, double by);
/* A counted copy of a draft, or null with no memory. */
SkRig *sk_rig_copy(SkMemory *memory, const SkRig *draft);
/* For rigs that were zeroed before they were filled. */
bool sk_rig_equal(const SkRig *a, const SkRig *b);
/* Null is allowed. */
void sk_rig_release(SkMemory *memory, SkRig *rig);

static inline SkRig *sk_rig_share(SkRig *rig) {
  rig->references++;
  return rig;
}

#endif
