/* Charts and guides in a save. They name each other by serial. */
#include "nav/save/save.h"

static uint64_t chart_serial(const SkAtlas *atlas, size_t index) { return atlas->charts.items[index]->serial; }
static uint64_t guide_serial(const SkAtlas *atlas, size_t index) { return atlas->guides.items[index]->serial; }

/* Refuses one that is not there. */
static size_t find(const SkCodec *codec, const SkAtlas *atlas, uint64_t (*serial_at)(const SkAtlas *, size_t),
                   size_t count, uint64_t serial) {
  size_t first = 0;
  for (size_t end = count; first < end;) {
    size_t middle = first + (end - first) / 2;
    if (serial_at(atlas, middle) < serial) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  sk_code_require(codec, first < count && serial_at(atlas, first) == serial, "a path's number");
  return first;
}

static uint64_t code_serial(SkCodec *codec, const SkAtlas *atlas, uint64_t serial, uint64_t after) {
  serial = sk_code_uint(codec, serial, atlas->last_serial, "a path's number");
  sk_code_require(codec, serial > after, "a path's number");
  return serial;
}

static int64_t code_past_tick(SkCodec *codec, const SkAtlas *atlas, int64_t tick) {
  return (int64_t)sk_code_uint(codec, (uint64_t)tick, (uint64_t)atlas->tick, "a path's age");
}

static void code_chart(SkCodec *codec, SkAtlas *atlas, size_t index, const SkMap *walls_by_serial) {
  SkChart *chart = codec->reading ? NULL : atlas->charts.items[index];
  uint64_t serial = code_serial(codec, atlas, chart ? chart->serial : 0, index ? chart_serial(atlas, index - 1) : 0);
  uint64_t build = sk_code_bits(codec, chart ? chart->build : 0) | 1;
  bool newest = sk_code_flag(codec, chart && sk_chart_is_newest(atlas, chart));
  if (!chart) chart = sk_atlas_add_chart(atlas, serial, build, newest);
  if (!chart) sk_code_out_of_memory(codec);
  chart->revision = sk_code_uint(codec, chart->revision, atlas->physics->walls.revision, "the walls' revision");
  chart->last_used = code_past_tick(codec, atlas, chart->last_used);
  sk_shape_code(codec, &chart->shape, 2 * SK_SAVED_COORDINATE);
  sk_mesh_code(codec, &chart->mesh, &chart->shape, walls_by_serial);
}

/* A guide's drift is worked out afresh in each tick. */
static void code_guide(SkCodec *codec, SkAtlas *atlas, size_t index, uint32_t last_id) {
  SkGuide *guide = codec->reading ? NULL : atlas->guides.items[index];
  uint64_t serial = code_serial(codec, atlas, guide ? guide->serial : 0, index ? guide_serial(atlas, index - 1) : 0);
  uint64_t chart = code_serial(codec, atlas, guide ? guide->chart->serial : 0, 0);
  SkGoal goal = guide ? guide->goal : (SkGoal){0};
  goal.at = sk_code_vec(codec, goal.at, SK_SAVED_COORDINATE, "a path's goal");
  goal.quarry = sk_member_code(codec, atlas->physics, goal.quarry, last_id);
  bool shared = sk_code_flag(codec, guide && guide->key);
  if (!guide) {
    size_t place = find(codec, atlas, chart_serial, atlas->charts.count, chart);
    guide = sk_atlas_add_guide(atlas, serial, atlas->charts.items[place], goal, shared);
    if (!guide) sk_code_out_of_memory(codec);
  }
  guide->last_used = code_past_tick(codec, atlas, guide->last_used);
  sk_field_code(codec, &guide->field);
  if (!codec->reading) return;
  if (!shared) sk_field_restore_trimmed(&guide->field);
  atlas->leads += guide->field.leads.count;
}

void sk_atlas_code(SkCodec *codec, SkAtlas *atlas, const SkMap *walls_by_serial, uint32_t last_id) {
  SK_ASSERT(!codec->reading || !(atlas->charts.count || atlas->guides.count));
  atlas->last_serial = sk_code_uint(codec, atlas->last_serial, SK_SAVED_TICKS, "a path's number");
  /* Only an overdraft is carried into the next tick. */
  uint64_t overdraft =
      sk_code_uint(codec, atlas->work < 0 ? (uint64_t)-atlas->work : 0, SK_SAVED_WORK, "a search's work");
  if (codec->reading) atlas->work = -(int64_t)overdraft;
  size_t charts = sk_code_count(codec, atlas->charts.count, SIZE_MAX, "the count of meshes");
  for (size_t index = 0; index < charts; index++) code_chart(codec, atlas, index, walls_by_serial);
  size_t guides = sk_code_count(codec, atlas->guides.count, SIZE_MAX, "the count of fields");
  for (size_t index = 0; index < guides; index++) code_guide(codec, atlas, index, last_id);
}

SkGuide *sk_guide_code_use(SkCodec *codec, const SkAtlas *atlas, SkGuide *guide) {
  uint64_t serial = sk_code_uint(codec, guide ? guide->serial : 0, atlas->last_serial, "a path's number");
  if (!codec->reading || !serial) return guide;
  guide = atlas->guides.items[find(codec, atlas, guide_serial, atlas->guides.count, serial)];
  guide->users++;
  return guide;
}
