/* All that a restart replaces. A stage lies wholly in its own region, so it can be copied and put back.
 *
 * It points out at the world's options, outbox, sources, lasting names and host, none of which it allocates for. Only
 * `world->stage`, and a pose's `name` and `shown`, which last until the world changes, point in. */
#ifndef SK_WORLD_STAGE_H
#define SK_WORLD_STAGE_H

#include "base/region.h"
#include "script/script.h"

typedef struct SkStage {
  SkRegion *region;
  SkNames names;
  SkSim sim;
  SkScript script;
} SkStage;

/* Null with no memory. */
SkStage *sk_stage_new(skulk_world *world);
/* Null is allowed. */
void sk_stage_free(SkStage *stage);

/* A stage as it was between two public calls. All zeros is empty. It must be freed before its world is. */
typedef struct SkStageImage {
  SkStage *stage;
  SkRegionImage contents;
} SkStageImage;

/* Replaces what `image` held with the world's stage. With no memory it gives false, and the image is empty. */
bool sk_stage_copy(skulk_world *world, SkStageImage *image);
/* Makes it the world's stage, even if it has been replaced since. What it points out at is left as it is, so
 * after sk_world_reset() the setup that it had must be put back too. */
void sk_stage_put_back(skulk_world *world, const SkStageImage *image);
void sk_stage_image_free(SkStageImage *image);

#endif
