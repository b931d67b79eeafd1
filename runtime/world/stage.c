#include "world/stage.h"

#include "base/assert.h"
#include "world/world.h"

SkStage *sk_stage_new(skulk_world *world) {
  SkRegion *region = sk_region_open(&world->memory);
  if (!region) return NULL;
  SkMemory *memory = sk_region_memory(region);
  SkStage *stage = sk_mem_alloc(memory, sizeof *stage);
  if (!stage) {
    sk_region_close(region);
    return NULL;
  }
  stage->region = region;
  stage->names = (SkNames){.memory = memory, .keeper = &world->lasting_names};
  if (sk_sim_init(&stage->sim, memory, &stage->names, &world->options, &world->pending) &&
      sk_script_init(&stage->script, &stage->sim, &world->host, &world->sources)) {
    return stage;
  }
  sk_stage_free(stage);
  return NULL;
}

void sk_stage_free(SkStage *stage) {
  if (!stage) return;
  SkRegion *region = stage->region;
  if (stage->script.memory) {
    sk_script_free(&stage->script);
  } else {
    sk_sim_free(&stage->sim);
  }
  sk_names_free(&stage->names);
  sk_mem_free(sk_region_memory(region), stage, sizeof *stage);
  sk_region_close(region);
}

bool sk_stage_copy(skulk_world *world, SkStageImage *image) {
  SK_ASSERT(world->depth <= 1); /* in a callback, part of a stage's state is on the C stack */
  image->stage = sk_region_copy(world->stage->region, &image->contents) ? world->stage : NULL;
  return image->stage != NULL;
}

void sk_stage_put_back(skulk_world *world, const SkStageImage *image) {
  SK_ASSERT(world->depth <= 1 && image->stage);
  if (world->stage != image->stage) sk_stage_free(world->stage);
  sk_region_put_back(&image->contents);
  world->stage = image->stage;
  sk_points_follow_host(&world->stage->script);
  world->shown_revision = UINT64_MAX;
}

void sk_stage_image_free(SkStageImage *image) {
  sk_region_image_free(&image->contents);
  image->stage = NULL;
}
