/* What the files that code the simulation share with each other alone. */
#ifndef SK_SIM_SAVE_INTERNAL_H
#define SK_SIM_SAVE_INTERNAL_H

#include "base/hash.h"
#include "physics/save/save.h"
#include "sim/save/save.h"

uint64_t sk_marker_hash(const SkSim *sim, const SkMarker *marker);
void sk_level_scratch_free(SkSim *sim);
/* Each is written once. What is read lasts until the codec is freed. */
SkRoute *sk_route_code_borrowed(SkCodec *codec, SkSim *sim, SkRoute *route);
/* What a living actor shows, and what it has lost sight of. */
void sk_actor_code_notes(SkCodec *codec, SkSim *sim, SkActor *actor);
void sk_level_code_walls(SkCodec *codec, SkSim *sim);
void sk_level_code_markers(SkCodec *codec, SkSim *sim);

#endif
