/* What there is to draw of a map. */
#ifndef SK_LEVEL_PICTURES_H
#define SK_LEVEL_PICTURES_H

#include <skulk/map.h>

#include "level/level.h"

/* Calls `visit` for each visible picture that meets `view`, from the back to the front. */
void sk_level_pictures(const SkLevel *level, SkBox view, double seconds,
                       void (*visit)(void *user, const skulk_tile *tile), void *user);

#endif
