#include "nav/save/save.h"

#define SAVED_WORK ((uint64_t)1 << 36)
#define FARTHEST_OPENING (4 * SK_SAVED_COORDINATE)

void sk_plugs_code(SkCodec *codec, SkPlugs *plugs) {
  plugs->count = sk_code_count(codec, plugs->count, SK_MAX_PLUGS, "the count of bodies in the way");
  for (SkPlug *plug = plugs->items; plug < plugs->items + plugs->count; plug++) {
    plug->at = sk_code_vec(codec, plug->at, SK_SAVED_COORDINATE, "a body in the way");
    plug->half.x = sk_code_between(codec, plug->half.x, SK_MIN_SIZE, SK_MAX_SIZE, "a body in the way");
    plug->half.y = sk_code_between(codec, plug->half.y, SK_MIN_SIZE, SK_MAX_SIZE, "a body in the way");
    plug->round = sk_code_flag(codec, plug->round);
  }
}

static SkBox code_box(SkCodec *codec, SkBox box, double limit, const char *what) {
  box.min = sk_code_vec(codec, box.min, limit, what);
  box.max = sk_code_vec(codec, box.max, limit, what);
  sk_code_require(codec, box.min.x < box.max.x && box.min.y < box.max.y, what);
  return box;
}

static void code_survey(SkCodec *codec, SkPhysics *physics, SkSurvey *survey) {
  SkBuild *build = &survey->build;
  build->filter = sk_filter_code(codec, physics, build->filter);
  sk_code_require(codec, build->filter.tags, "a set of tags");
  build->statics = (SkStatics)sk_code_uint(codec, build->statics, SK_STATICS_ALL, "a mesh's body");
  sk_shape_code(codec, &build->shape, 2 * SK_SAVED_COORDINATE);
  survey->bounds = code_box(codec, survey->bounds, SK_SAVED_COORDINATE, "a mesh's bounds");
  sk_plugs_code(codec, &survey->plugs);
}

static void code_heading(SkCodec *codec, SkAtlas *atlas, size_t index) {
  static const SkGuide unread;
  const SkWalls *walls = &atlas->physics->walls;
  const SkGuide *guide = codec->reading ? &unread : atlas->guides.items[index];
  uint64_t serial = sk_code_uint(codec, guide->serial, atlas->last_serial, "a path's number");
  sk_code_require(codec, serial > (index ? atlas->guides.items[index - 1]->serial : 0), "a path's number");
  uint64_t key = sk_code_bits(codec, guide->key);
  uint64_t age = sk_code_uint(codec, walls->revision - guide->revision, walls->revision, "the walls' revision");
  uint32_t last_serial = sk_code_u32(codec, guide->last_serial, INT32_MAX, "a wall's order");
  bool meshed = sk_code_flag(codec, guide->field.mesh);
  sk_code_require(codec, age <= walls->changes.count || (!meshed && age > SK_GUIDE_LIFE), "the walls' revision");
  if (sk_codec_hashes(codec)) return;
  SkSurvey survey = guide->field.mesh ? guide->field.mesh->survey
                                      : (SkSurvey){.revision = walls->revision - age, .last_serial = last_serial};
  if (meshed) code_survey(codec, atlas->physics, &survey);
  if (!codec->reading) return;
  SkGuide *added = sk_atlas_add_guide(atlas, serial, key, meshed ? &survey : NULL);
  if (!added) sk_code_out_of_memory(codec);
  added->judged = added->revision = survey.revision;
  added->last_serial = last_serial;
}

void sk_atlas_code_surveys(SkCodec *codec, SkAtlas *atlas) {
  SK_ASSERT(!codec->reading || !atlas->guides.count);
  sk_walls_code_changes(codec, atlas->physics);
  atlas->last_serial = sk_code_uint(codec, atlas->last_serial, SK_SAVED_TICKS, "a path's number");
  size_t guides = sk_code_count(codec, atlas->guides.count, SIZE_MAX, "the count of fields");
  sk_code_require(codec, guides || !atlas->physics->walls.changes.count, "the count of changes to walls");
  for (size_t index = 0; index < guides; index++) code_heading(codec, atlas, index);
}

static void code_way(SkCodec *codec, SkField *way) {
  way->first_short = sk_code_flag(codec, way->first_short != SK_NONE) ? 0 : SK_NONE;
  size_t count = sk_code_count(codec, way->posts.count, INT32_MAX, "the count of a path's corners");
  for (uint32_t i = 0; i < count && !sk_codec_hashes(codec); i++) {
    SkVec at = codec->reading ? sk_vec(0, 0) : way->posts.items[i].at;
    at = sk_code_vec(codec, at, SK_SAVED_COORDINATE, "a path's corner");
    if (codec->reading && !SK_PUSH(way->memory, way->posts, (SkPost){.at = at})) sk_code_out_of_memory(codec);
  }
  if (codec->reading) sk_way_measure(way);
}

static void spread_again(SkCodec *codec, SkAtlas *atlas, SkField *field, uint64_t steps) {
  const size_t most_bulk = 3 * (size_t)SK_MOST_BULK;
  sk_field_begin(field);
  while (field->steps < steps && atlas->bulk + sk_field_bulk(field) < most_bulk && sk_field_step(field)) continue;
  field->work = 0;
  atlas->bulk += sk_field_bulk(field);
  sk_code_check_memory(codec);
  sk_code_require(codec, field->steps == steps && atlas->bulk < most_bulk, "a search's steps");
}

static void code_field(SkCodec *codec, SkAtlas *atlas, SkField *field) {
  SkErrand *errand = &field->errand;
  errand->nearest = sk_code_flag(codec, errand->nearest);
  errand->falls_short = sk_code_flag(codec, errand->falls_short);
  errand->directed = sk_code_flag(codec, errand->directed);
  if (errand->directed) errand->start = sk_code_vec(codec, errand->start, SK_SAVED_COORDINATE, "a search's start");
  size_t seeds = sk_code_count(codec, field->seeds.count, SIZE_MAX, "the count of a field's goals");
  for (size_t i = 0; i < seeds; i++) {
    SkVec seed = codec->reading ? sk_vec(0, 0) : field->seeds.items[i];
    seed = sk_code_vec(codec, seed, SK_SAVED_COORDINATE, "a field's goal");
    if (codec->reading && !SK_PUSH(field->memory, field->seeds, seed)) sk_code_out_of_memory(codec);
  }
  uint64_t steps = sk_code_uint(codec, field->steps, UINT32_MAX, "a search's steps");
  if (codec->reading) spread_again(codec, atlas, field, steps);
  if (sk_codec_hashes(codec)) sk_code_bits(codec, sk_field_bulk(field));
}

static void code_openings(SkCodec *codec, const SkWalls *walls, SkGuide *guide) {
  guide->judged = guide->revision + sk_code_uint(codec, guide->judged - guide->revision,
                                                 walls->revision - guide->revision, "the walls' revision");
  size_t count = sk_code_count(codec, guide->openings.count, SK_MAX_OPENINGS, "the count of openings");
  for (size_t i = 0; i < count; i++) {
    SkOpening opening = codec->reading ? (SkOpening){0} : guide->openings.items[i];
    opening.box = code_box(codec, opening.box, FARTHEST_OPENING, "an opening");
    opening.gain = sk_code_between(codec, opening.gain, 0, INFINITY, "an opening");
    opening.revision = sk_code_uint(codec, opening.revision, guide->judged, "the walls' revision");
    if (codec->reading && !SK_PUSH(walls->memory, guide->openings, opening)) sk_code_out_of_memory(codec);
  }
}

/* A guide's drift is worked out afresh in each tick. */
void sk_atlas_code_fields(SkCodec *codec, SkAtlas *atlas, uint32_t last_id) {
  /* Only an overdraft is carried into the next tick. */
  uint64_t overdraft = sk_code_uint(codec, atlas->work < 0 ? (uint64_t)-atlas->work : 0, SAVED_WORK, "a search's work");
  if (codec->reading) atlas->work = -(int64_t)overdraft;
  SK_EACH (SkGuide *, item, atlas->guides) {
    SkGuide *guide = *item;
    guide->goal.at = sk_code_vec(codec, guide->goal.at, SK_SAVED_COORDINATE, "a path's goal");
    guide->goal.quarry = sk_member_code(codec, atlas->physics, guide->goal.quarry, last_id);
    guide->last_used = (int64_t)sk_code_uint(codec, (uint64_t)guide->last_used, (uint64_t)atlas->tick, "a path's age");
    code_openings(codec, &atlas->physics->walls, guide);
    if (guide->field.mesh) {
      guide->field.errand.goal = guide->goal.at;
      code_field(codec, atlas, &guide->field);
    } else {
      code_way(codec, &guide->field);
    }
  }
}

SkGuide *sk_guide_code_use(SkCodec *codec, const SkAtlas *atlas, SkGuide *guide) {
  uint64_t serial = sk_code_uint(codec, guide ? guide->serial : 0, atlas->last_serial, "a path's number");
  if (!codec->reading || !serial) return guide;
  size_t first = 0;
  for (size_t end = atlas->guides.count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (atlas->guides.items[middle]->serial < serial) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  sk_code_require(codec, first < atlas->guides.count && atlas->guides.items[first]->serial == serial,
                  "a path's number");
  atlas->guides.items[first]->users++;
  return atlas->guides.items[first];
}
