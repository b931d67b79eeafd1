/* What the files that code the level share with each other alone. */
#ifndef SK_SIM_SAVE_INTERNAL_H
#define SK_SIM_SAVE_INTERNAL_H

#include "base/hash.h"
#include "physics/save/save.h"
#include "sim/save/save.h"

uint64_t sk_marker_hash(const SkSim *sim, const SkMarker *marker);
void sk_level_scratch_free(SkSim *sim);
void sk_level_code_walls(SkCodec *codec, SkSim *sim);
void sk_level_code_markers(SkCodec *codec, SkSim *sim);

#endif
