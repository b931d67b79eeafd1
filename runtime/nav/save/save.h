/* The atlas, described to a codec.
 *
 * A save holds no geometry that can be worked out: only which cells have been cut and linked, and by which portal each
 * lead came. A load makes those again with the code that first made them, and with no search. So whatever the bytes
 * say, the result is a mesh and a field, and everything in them has cost a byte or more. A hash takes only their sizes.
 */
#ifndef SK_NAV_SAVE_H
#define SK_NAV_SAVE_H

#include "nav/atlas.h"
#include "physics/save/save.h"

#define SK_SAVED_WORK ((uint64_t)1 << 36)

/* It holds no strings or names. `walls_by_serial` is sk_walls_index()'s, and a hash does not need it. When reading, the
 * atlas must be empty, with its `tick` set. */
void sk_atlas_code(SkCodec *codec, SkAtlas *atlas, const SkMap *walls_by_serial, uint32_t last_id);
/* One of the atlas's guides, or null. What is read has one more user. */
SkGuide *sk_guide_code_use(SkCodec *codec, const SkAtlas *atlas, SkGuide *guide);

/* Its parts. `body` is the shape that the walls are grown by. */
void sk_mesh_code(SkCodec *codec, SkMesh *mesh, const SkShape *body, const SkMap *walls_by_serial);
void sk_field_code(SkCodec *codec, SkField *field);

#endif
