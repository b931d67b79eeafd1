/* Memory that can be copied whole and put back. Every block returns to its old address, so pointers need no fixing and
 * nothing that lives in a region has to know about it. */
#ifndef SK_BASE_REGION_H
#define SK_BASE_REGION_H

#include "base/memory.h"

typedef struct SkRegion SkRegion;

/* A block is neither moved nor given back while any such list has it. */
typedef SK_ARRAY(struct SkRegionBlock *) SkRegionBlocks;

/* A region's contents at one moment. All zeros is empty. */
typedef struct SkRegionImage {
  SkRegion *region;
  SkRegionBlocks blocks;
  SK_ARRAY(uint8_t) bytes;
} SkRegionImage;

/* It and its images draw on `parent`, which must outlast them. A refusal in either sticks to both. Null with no memory.
 */
SkRegion *sk_region_open(SkMemory *parent);
SkMemory *sk_region_memory(SkRegion *region);
/* Every block must have been freed. Its images stay good. */
void sk_region_close(SkRegion *region);

/* Of the blocks that it has freed, and that stay because an image has them. */
size_t sk_region_idle_bytes(const SkRegion *region);

/* Replaces what `image` held, and reuses its room. With no memory it gives false, and the image is empty. */
bool sk_region_copy(SkRegion *region, SkRegionImage *image);
/* Makes the image's region as it was, and opens it again if it was closed. Blocks made since are gone. It allocates
 * nothing, and a refusal still sticks. */
void sk_region_put_back(const SkRegionImage *image);
void sk_region_image_free(SkRegionImage *image);
/* For an image that has yet to be copied into: makes its room, and writes to `size` more bytes of it. */
void sk_region_warm_image(SkRegion *region, SkRegionImage *image, size_t size);
static inline size_t sk_region_image_bytes(const SkRegionImage *image) {
  return image->bytes.capacity + image->blocks.capacity * sizeof(void *);
}

#endif
