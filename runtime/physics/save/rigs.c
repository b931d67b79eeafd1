/* What many bodies share, in a save: shapes, sets of tags and rigs. */
#include "physics/save/save.h"

/* The hull is taken again, so that a shape is sound whatever the bytes say, and then begins at the saved corner. */
void sk_shape_code(SkCodec *codec, SkShape *shape, double largest_radius) {
  size_t count = sk_code_count(codec, (size_t)shape->count, SK_MAX_CORNERS, "a shape");
  double radius = count ? 1 : sk_code_number(codec, shape->radius, largest_radius, "a radius");
  SkVec corners[SK_MAX_CORNERS] = {0};
  for (size_t i = 0; i < count; i++) corners[i] = sk_code_vec(codec, shape->corners[i], SK_SAVED_COORDINATE, "a shape");
  if (!codec->reading) return;
  sk_shape_circle(shape, radius);
  sk_code_require(codec, count ? sk_shape_hull(shape, corners, count) : radius >= SK_MIN_SIZE / 2, "a shape");
  const SkShape hull = *shape;
  int first = 0;
  while (first < hull.count && !sk_same(hull.corners[first], corners[0])) first++;
  for (int i = 0; i < hull.count; i++) {
    shape->corners[i] = hull.corners[(first + i) % hull.count];
    shape->normals[i] = hull.normals[(first + i) % hull.count];
  }
}

const SkTags *sk_tags_code(SkCodec *codec, SkPhysics *physics, const SkTags *tags) {
  SkName names[SK_MAX_TAGS];
  size_t count = sk_code_count(codec, codec->reading ? 0 : tags->count, SK_MAX_TAGS, "the count of tags");
  for (size_t i = 0; i < count; i++)
    names[i] = sk_code_name(codec, codec->reading ? 0 : tags->names[i], SK_NAME_PASSING, "a tag");
  if (codec->reading) tags = sk_tags(physics, names, count);
  sk_code_require(codec, tags, "a set of tags");
  return tags;
}

static void *code_new_tags(SkCodec *codec, void *physics, void *tags) {
  return (void *)sk_tags_code(codec, physics, tags);
}

const SkTags *sk_tags_code_shared(SkCodec *codec, SkPhysics *physics, const SkTags *tags) {
  static const SkSharedKind kind = {.what = "a set of tags", .code = code_new_tags};
  return sk_code_shared(codec, &kind, physics->memory, physics, (void *)tags);
}

/* How many of a rig's parts and corners have been coded. A reader's rig is a draft. */
typedef struct RigCoding {
  SkPart *parts;
  SkVec *corners;
  uint32_t parts_done, corners_done;
} RigCoding;

static void code_outline(SkCodec *codec, RigCoding *coding, SkPart *part) {
  part->corner_count =
      (uint32_t)sk_code_count(codec, part->corner_count, SK_MAX_OUTLINE - coding->corners_done, "a sensor's outline");
  part->first_corner = part->corner_count ? coding->corners_done : 0;
  for (uint32_t i = 0; i < part->corner_count; i++) {
    SkVec *corner = &coding->corners[coding->corners_done++];
    *corner = sk_code_vec(codec, *corner, SK_MAX_COORDINATE, "a sensor's outline");
  }
}

/* Gives the count of its parts. */
static uint32_t code_form(SkCodec *codec, RigCoding *coding, SkShape *shape, uint32_t count, uint32_t most,
                          bool outlines) {
  if (codec->format != 1) count = (uint32_t)sk_code_count(codec, count, most, "the count of shapes");
  if (!count) sk_shape_code(codec, shape, SK_MAX_SIZE);
  for (uint32_t i = 0; i < count; i++) {
    SkPart *part = &coding->parts[coding->parts_done++];
    if (codec->reading) memset(part, 0, sizeof *part);
    part->at = sk_code_vec(codec, part->at, 2 * SK_MAX_COORDINATE, "a shape's offset");
    if (outlines) code_outline(codec, coding, part);
    if (!part->corner_count) sk_shape_code(codec, &part->shape, SK_MAX_SIZE);
  }
  return count;
}

static void code_sensor(SkCodec *codec, SkSensor *sensor) {
  SkName *names[] = {&sensor->name, &sensor->enter, &sensor->exit, &sensor->stay};
  for (size_t i = 0; i < SK_COUNT_OF(names); i++) *names[i] = sk_code_name(codec, *names[i], 0, "a sensor's name");
  sensor->tag = sk_code_name(codec, sensor->tag, SK_NAME_OPTIONAL | SK_NAME_PASSING, "a sensor's tag");
  sensor->grace = sk_code_u32(codec, sensor->grace, UINT32_MAX, "a sensor's grace");
  sensor->sight = sk_code_flag(codec, sensor->sight);
  sensor->turns = sk_code_flag(codec, sensor->turns);
  sensor->cone_cosine = sk_code_number(codec, sensor->cone_cosine, 1, "a sensor's angle");
  sensor->slack = sk_code_between(codec, sensor->slack, 0, SK_MAX_SIZE, "a sensor's lose_radius");
  sensor->offset = sk_code_vec(codec, sensor->offset, SK_MAX_COORDINATE, "a sensor's offset");
  if (codec->format == 1) return;
  sensor->mirrors = sk_code_flag(codec, sensor->mirrors);
  sensor->starts_off = sk_code_flag(codec, sensor->starts_off);
  sk_code_require(codec, !(sensor->mirrors && sensor->turns), "a sensor that mirrors");
}

static void code_forms(SkCodec *codec, SkRig *rig) {
  RigCoding coding = {codec->reading ? sk_draft_parts(rig) : sk_rig_parts(rig),
                      codec->reading ? sk_draft_corners(rig) : sk_rig_corners(rig), 0, 0};
  if (rig->has_shape)
    rig->part_count = code_form(codec, &coding, &rig->shape, rig->part_count, SK_MAX_BODY_PARTS, false);
  rig->sensor_count = (uint32_t)sk_code_count(codec, rig->sensor_count, SK_MAX_SENSORS, "the count of sensors");
  for (SkSensor *sensor = rig->sensors; sensor < rig->sensors + rig->sensor_count; sensor++) {
    code_sensor(codec, sensor);
    uint32_t first = coding.parts_done, room = rig->part_count + SK_MAX_SENSOR_PARTS - first;
    sensor->part_count = code_form(codec, &coding, &sensor->shape, sensor->part_count, room, true);
    sensor->first_part = sensor->part_count ? first : 0;
  }
  rig->all_parts = coding.parts_done;
  rig->corner_count = coding.corners_done;
}

static void code_fields(SkCodec *codec, SkPhysics *physics, SkRig *rig) {
  enum { HOSTED = SK_STATIC + 1 };
  uint64_t type = sk_code_uint(codec, rig->hosted ? HOSTED : rig->type, HOSTED, "a body's type");
  rig->hosted = type == HOSTED;
  rig->type = rig->hosted ? SK_DYNAMIC : (SkBodyType)type;
  bool *flags[] = {&rig->has_shape, &rig->solid, &rig->hits_walls, &rig->rotates, &rig->stands};
  for (size_t i = 0; i < SK_COUNT_OF(flags); i++) *flags[i] = sk_code_flag(codec, *flags[i]);
  bool *newer[] = {&rig->glides, &rig->hides, &rig->is_part, &rig->one_way, &rig->walks};
  for (size_t i = 0; i < SK_COUNT_OF(newer) && codec->format != 1; i++) *newer[i] = sk_code_flag(codec, *newer[i]);
  sk_code_require(codec, rig->has_shape || !(rig->solid || rig->hits_walls || rig->rotates || rig->hides),
                  "a body with no shape");
  sk_code_require(codec, rig->type != SK_STATIC || !rig->rotates, "a body's rotation");
  rig->collides = sk_tags_code_shared(codec, physics, rig->collides);
  rig->ignores = sk_tags_code_shared(codec, physics, rig->ignores);
  rig->mass = sk_code_between(codec, rig->mass, SK_MIN_MASS, SK_MAX_MASS, "a body's mass");
  rig->friction = sk_code_between(codec, rig->friction, 0, SK_MAX_FRICTION, "a body's friction");
  rig->elasticity = sk_code_between(codec, rig->elasticity, 0, 1, "a body's elasticity");
  if (codec->format == 1 && rig->type == SK_STATIC) rig->friction = rig->elasticity = 1; /* its own were not used */
  rig->gravity = sk_code_number(codec, rig->gravity, SK_MAX_GRAVITY_SCALE, "a body's gravity");
  rig->damping = sk_code_between(codec, rig->damping, 0, SK_MAX_DAMPING, "a body's damping");
  sk_code_require(codec, !rig->one_way || rig->type != SK_DYNAMIC, "a one-way body");
  if (rig->walks) {
    sk_code_require(codec, rig->has_shape && !rig->rotates, "a walker");
    rig->treads_walls = sk_code_flag(codec, rig->treads_walls);
    rig->gait.jump = sk_code_between(codec, rig->gait.jump, 0, SK_MAX_JUMP, "a walker's jump");
    rig->gait.step = sk_code_between(codec, rig->gait.step, 0, SK_MAX_JUMP, "a walker's step");
    rig->gait.steepest = sk_code_between(codec, rig->gait.steepest, 0, SK_MAX_STEEPNESS, "a walker's slope");
  }
  code_forms(codec, rig);
}

static SkRig *read_rig(SkCodec *codec, SkPhysics *physics) {
  SkRig *draft = sk_rig_draft(physics);
  if (!draft) sk_code_out_of_memory(codec);
  memset(draft->sensors, 0, SK_MAX_SENSORS * sizeof(SkSensor));
  code_fields(codec, physics, draft);
  sk_rig_finish(draft);
  return sk_rig_copy(physics->memory, draft);
}

static uint64_t digest_of(void *context, void *object) {
  SkPhysics *physics = context;
  SkRig *rig = object;
  if (rig->digest) return rig->digest;
  SkCodec hashing = {.memory = physics->memory, .names = physics->names};
  code_fields(&hashing, physics, rig);
  return rig->digest = hashing.hash | 1;
}

static void *code_new_rig(SkCodec *codec, void *physics, void *rig) {
  if (codec->reading) return read_rig(codec, physics);
  if (codec->out) {
    code_fields(codec, physics, rig);
  } else {
    sk_code_bits(codec, digest_of(physics, rig));
  }
  return rig;
}

static bool are_equal(const void *a, const void *b) { return sk_rig_equal(a, b); }
static void release_rig(SkMemory *memory, void *rig) { sk_rig_release(memory, rig); }

SkRig *sk_rig_code_borrowed(SkCodec *codec, SkPhysics *physics, SkRig *rig) {
  static const SkSharedKind kind = {"a body", code_new_rig, release_rig, digest_of, are_equal};
  return sk_code_shared(codec, &kind, physics->memory, physics, rig);
}

SkRig *sk_rig_code(SkCodec *codec, SkPhysics *physics, SkRig *rig) {
  rig = sk_rig_code_borrowed(codec, physics, rig);
  return codec->reading && rig ? sk_rig_share(rig) : rig;
}
