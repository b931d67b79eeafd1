/* The atlas, described to a codec.
 *
 * A save holds nothing that can be worked out. A field is its survey, its seeds and the count of its steps, and a load
 * takes those steps again. So whatever the bytes say, the result is a field. A hash takes only their sizes. */
#ifndef SK_NAV_SAVE_H
#define SK_NAV_SAVE_H

#include "nav/atlas.h"
#include "physics/save/save.h"

/* The changes to the walls, and the guides with their surveys: all that holds names. When reading, the atlas must be
 * empty, with its `tick` set, and it can be freed afterwards in place of reading the rest. */
void sk_atlas_code_surveys(SkCodec *codec, SkAtlas *atlas);
void sk_atlas_code_fields(SkCodec *codec, SkAtlas *atlas, uint32_t last_id);
/* One of the atlas's guides, or null. What is read has one more user. */
SkGuide *sk_guide_code_use(SkCodec *codec, const SkAtlas *atlas, SkGuide *guide);
void sk_plugs_code(SkCodec *codec, SkPlugs *plugs);

#endif
