/* The pictures of the world's maps. */
#ifndef SK_VIEW_STAGE_TILES_H
#define SK_VIEW_STAGE_TILES_H

#include "view/panels/notices.h"
#include "view/stage/camera.h"

/* All zeros is empty. */
typedef struct SkTiles {
  struct SkSheet *sheets;
  size_t count;
} SkTiles;

/* Draws those on the screen, and says whether there were any. An image that cannot be read is left out, with a warning.
 */
bool sk_tiles_draw(SkTiles *tiles, SkPainter *painter, const SkCamera *camera, skulk_world *world,
                   SkViewNotices *notices);
/* Drops the images, which are read again when next needed. */
void sk_tiles_forget(SkTiles *tiles);

#endif
