/* The pictures of the world's maps. */
#ifndef SK_VIEW_STAGE_TILES_H
#define SK_VIEW_STAGE_TILES_H

#include "view/assets/assets.h"
#include "view/stage/camera.h"

/* Draws those on the screen, and says whether there were any. An image that cannot be read is a notice. */
bool sk_tiles_draw(SkAssets *assets, const SkCamera *camera);

#endif
