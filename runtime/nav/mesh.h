/* The places where a body's centre can be, as the walls were at one time.
 *
 * Each wall is grown by the body's shape, so the mesh has no resolution: a gap is open if the body fits, and empty
 * space is a few cells however large. The plane is halved until each part has few walls, and each part is a tile. Both
 * are done only where something looks, and depend on the survey alone. So a mesh is a cache, and is never saved. */
#ifndef SK_NAV_MESH_H
#define SK_NAV_MESH_H

#include "nav/build.h"
#include "nav/tile.h"

/* All that a mesh is made from. The changes since `revision` must be known for as long as it is asked anything. */
typedef struct SkSurvey {
  SkBuild build;
  SkBox bounds;
  uint64_t revision;
  uint32_t last_serial; /* of the walls, at that revision */
  SkPlugs plugs;
} SkSurvey;

/* The tiles that meshes share. Set `memory` and zero the rest. */
typedef struct SkTileCache {
  SkMemory *memory;
  SkMap by_key;
  size_t bytes;
  int64_t tick;
} SkTileCache;

/* Nothing may depend on a plot's number, which follows the order of looking. */
typedef struct SkPlot {
  SkBox box;
  uint32_t whole, halves; /* the first of two; 0 if it is not halved */
  uint64_t tile;          /* its key; 0 if it is halved, or has not been looked into */
} SkPlot;

/* Set the first three, and zero the rest. */
typedef struct SkMesh {
  SkWalls *walls;
  SkTileCache *tiles;
  SkSurvey survey;
  SK_ARRAY(SkPlot) plots;
  uint64_t key; /* for its owner */
  uint32_t users;
} SkMesh;

typedef struct SkPlace {
  uint32_t plot, cell; /* the cell is SK_NONE for nowhere */
  SkVec at;
} SkPlace;

static inline SkBox sk_whole_world(void) { return sk_box_around(sk_vec(0, 0), SK_MAX_COORDINATE + 1); }

void sk_mesh_free(SkMesh *mesh);
/* Differs between two builds, or two maths libraries, that would cut or search the same walls differently. */
uint64_t sk_mesh_edition(void);

/* Finds out whether a plot is halved. Plot 0 is the whole. What it gives is valid until the next is looked into. Null
 * with no memory. */
const SkPlot *sk_mesh_look_into(SkMesh *mesh, uint32_t plot);
/* Of a plot that is not halved. It lasts until the tiles are next dropped, or while it has users. Null with no memory.
 */
SkTile *sk_mesh_tile(SkMesh *mesh, uint32_t plot);
/* The plot across one side of another, at a point of that side; or SK_NONE. */
uint32_t sk_mesh_beyond(SkMesh *mesh, uint32_t plot, SkSide side, double along);

SkVec sk_cell_nearest(const SkMeshCell *cell, SkVec point);
/* Visits the nearest place of each cell within `reach` of a point. `visit` returns the reach still of interest. */
void sk_mesh_visit_near(SkMesh *mesh, SkVec point, double reach, double (*visit)(void *user, SkPlace place),
                        void *user);
/* The point itself if it is free, or else the nearest free place within `reach`. */
SkPlace sk_mesh_place(SkMesh *mesh, SkVec point, double reach);

/* Frees those with no users that were last used before a tick. */
void sk_tiles_drop(SkTileCache *tiles, int64_t before);

#endif
