#include "nav/changes.h"

#define GRAZE 0.01
#define WORTH_REPLANNING 0.02 /* of a way's length */
enum { MOST_SAMPLES = 32 };

/* ---- Walls that have come ---- */

static bool stands_in_the_way(const SkWallChange *change, const SkBuild *build) {
  return change->added && !change->undone && sk_build_goes_round(build, &change->wall);
}

static uint64_t cut_of_leg(const SkWalls *walls, const SkBuild *build, SkVec from, SkVec to, uint64_t since) {
  const SkShape *shape = &build->shape;
  SkBox swept = sk_box_union(sk_box_around(from, shape->radius), sk_box_around(to, shape->radius));
  for (uint64_t revision = since; revision < walls->revision; revision++) {
    const SkWallChange *change = sk_walls_change(walls, revision);
    SkImpact impact;
    if (sk_box_overlaps(swept, change->wall.box) && stands_in_the_way(change, build) &&
        sk_shape_sweep(shape, sk_sub(from, change->wall.position), sk_sub(to, from), &change->wall.shape, -GRAZE,
                       &impact)) {
      return revision + 1;
    }
  }
  return 0;
}

uint64_t sk_guide_is_cut(const SkAtlas *atlas, SkGuide *guide, const SkCourse *course, uint64_t since) {
  const SkWalls *walls = &atlas->physics->walls;
  SkBuild build;
  sk_build_of(&build, atlas->physics, course->body);
  while (since < walls->revision && !stands_in_the_way(sk_walls_change(walls, since), &build)) since++;
  if (since == walls->revision) return 0;
  SkPost *posts = guide->field.posts.items;
  uint32_t first = course->post_beyond, changes = (uint32_t)(walls->revision - guide->revision);
  uint64_t cut = cut_of_leg(walls, &build, sk_body(atlas->physics, course->body)->position, course->waypoint, since);
  if (cut || first == SK_NONE) return cut;
  cut = cut_of_leg(walls, &build, course->waypoint, posts[first].at, since);
  /* What is noted in the posts holds for every body of the mesh, and for every change. */
  sk_build_round_up(&build);
  for (uint32_t at = first; !cut && posts[at].via != SK_NONE && posts[at].clear < changes; at = posts[at].via)
    cut = cut_of_leg(walls, &build, posts[at].at, posts[posts[at].via].at, guide->revision + posts[at].clear);
  for (uint32_t at = first; !cut && at != SK_NONE && posts[at].clear < changes; at = posts[at].via)
    posts[at].clear = changes;
  return cut;
}

/* ---- Walls that have gone ---- */

/* The field's distances round an opening. */
typedef struct Rim {
  const SkField *field;
  SkBox box;
  double reach;
  size_t count;
  SkPost samples[MOST_SAMPLES];
  bool unknown;
} Rim;

static double sample_rim(void *user, SkPlace place) {
  Rim *rim = user;
  if (sk_box_distance(rim->box, place.at) > 0) return rim->reach;
  uint32_t lead = sk_field_lead(rim->field, place);
  rim->unknown |= lead == SK_NONE || 2 * lead >= rim->field->first_short || rim->count == MOST_SAMPLES;
  if (rim->unknown) return -1;
  rim->samples[rim->count++] = (SkPost){.at = place.at, .distance = sk_field_distance(rim->field, lead, place.at)};
  return rim->reach;
}

/* A way through it saves at most what the field takes between two points of its rim, less the straight line. */
static double gain_of(const SkGuide *guide, SkBox box) {
  if (!sk_guide_flows(guide)) return INFINITY;
  Rim rim = {.field = &guide->field, .box = sk_box_grow(box, 1)};
  rim.reach = sk_distance(rim.box.min, rim.box.max) / 2;
  sk_mesh_visit_near(guide->field.mesh, sk_lerp(box.min, box.max, 0.5), rim.reach, sample_rim, &rim);
  double gain = rim.unknown ? INFINITY : 0;
  for (const SkPost *in = rim.samples; in < rim.samples + rim.count; in++) {
    for (const SkPost *out = rim.samples; out < in; out++)
      gain = sk_max(gain, fabs(in->distance - out->distance) - sk_distance(in->at, out->at));
  }
  return gain;
}

static bool same_box(SkBox a, SkBox b) { return sk_same(a.min, b.min) && sk_same(a.max, b.max); }

/* Openings that touch are one, since a tunnel is no use until its last cell is dug. */
static void note_opening(const SkWalls *walls, SkGuide *guide, const SkWallChange *change, SkBox box) {
  SkOpening *openings = guide->openings.items, joined = {box, NAN, guide->judged};
  size_t kept = 0, count = guide->openings.count;
  bool is_new = change->carved || !sk_wall_is_later(walls, &change->wall, guide->last_serial);
  for (size_t i = 0; i < count; i++) {
    if (sk_box_overlaps(openings[i].box, box) || (is_new && kept == SK_MAX_OPENINGS - 1)) {
      joined.box = is_new || kept < i ? sk_box_union(joined.box, openings[i].box) : openings[i].box;
      joined.gain = same_box(joined.box, openings[i].box) ? openings[i].gain : NAN;
    } else {
      openings[kept++] = openings[i];
    }
  }
  /* The guide never went round a wall that came later, unless that was in place of an older one. */
  if (!is_new && kept == count) return;
  guide->openings.count = kept;
  SK_PUSH(walls->memory, guide->openings, joined);
}

static void judge_openings(const SkAtlas *atlas, SkGuide *guide, uint32_t body) {
  const SkWalls *walls = &atlas->physics->walls;
  if (guide->judged == walls->revision) return;
  SkBuild build;
  sk_build_of(&build, atlas->physics, body);
  sk_build_round_up(&build);
  while (guide->judged < walls->revision) {
    const SkWallChange *change = sk_walls_change(walls, guide->judged++);
    if (change->added || !sk_build_goes_round(&build, &change->wall)) continue;
    SkBox hole = change->carved ? change->hole : change->wall.box;
    note_opening(walls, guide, change, (SkBox){sk_sub(hole.min, build.shape.half), sk_add(hole.max, build.shape.half)});
  }
  SK_EACH (SkOpening, opening, guide->openings) {
    if (isnan(opening->gain)) opening->gain = gain_of(guide, opening->box);
  }
}

uint64_t sk_guide_may_be_bettered(const SkAtlas *atlas, SkGuide *guide, const SkCourse *course, uint64_t since) {
  judge_openings(atlas, guide, course->body);
  SkVec from = sk_body(atlas->physics, course->body)->position;
  double worth = WORTH_REPLANNING * course->length;
  uint64_t needed = 0;
  SK_EACH (const SkOpening, opening, guide->openings) {
    if (opening->revision <= since || opening->revision <= needed) continue;
    double to_goal = sk_box_distance(opening->box, guide->goal.at);
    bool on_the_way = sk_box_distance(opening->box, from) + to_goal < course->length - worth;
    if (course->falls_short || to_goal == 0 || (on_the_way && opening->gain > worth)) needed = opening->revision;
  }
  return needed;
}
