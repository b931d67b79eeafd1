/* The places where a body's centre can be, as convex cells.
 *
 * Each wall is grown by the body's shape, and the plane is cut along the grown walls' edges. So the mesh has no
 * resolution: a gap is open if the body fits, and empty space is a few cells however large. A cell is cut only when
 * something first looks into it. The cuts depend on the walls alone, and not on the order of looking. */
#ifndef SK_NAV_MESH_H
#define SK_NAV_MESH_H

#include "physics/walls.h"

/* The points whose product with `normal` is more than `offset` are in front of it. */
typedef struct SkPlane {
  SkVec normal;
  double offset;
} SkPlane;

typedef struct SkSpan {
  uint32_t first, count;
} SkSpan;

typedef struct SkObstacle {
  SkBox box;
  SkSpan planes; /* it is what lies behind them all */
  uint32_t wall; /* its serial */
} SkObstacle;

/* An opening into `cell`. Its ends are named as one who goes through sees them; left is where sk_cross() is positive.
 */
typedef struct SkPortal {
  SkVec left, right;
  uint32_t cell;
} SkPortal;

typedef enum SkCellKind { SK_CELL_UNKNOWN, SK_CELL_CUT, SK_CELL_SOLID, SK_CELL_FREE, SK_CELL_LINKED } SkCellKind;

typedef struct SkMeshCell {
  SkPlane cut;
  SkSpan corners;
  SkSpan contents; /* unknown: its `suspects`; linked: its `portals` */
  uint32_t halves; /* the cell behind the cut; the one in front is the next */
  SkCellKind kind;
  uint32_t whole, depth; /* the cell that it is half of, and how many cuts made it */
} SkMeshCell;

/* Set `memory` and zero the rest. It keeps its own copy of the walls. */
typedef struct SkMesh {
  SkMemory *memory;
  SK_ARRAY(SkObstacle) obstacles;
  SK_ARRAY(SkPlane) planes;
  SK_ARRAY(SkMeshCell) cells;
  SK_ARRAY(SkVec) corners;
  SK_ARRAY(uint32_t) suspects; /* obstacles that may reach into a cell */
  SK_ARRAY(SkPortal) portals;
  int64_t work; /* steps taken, of some tens of nanoseconds each, for the owner to collect */
} SkMesh;

typedef struct SkPlace {
  uint32_t cell; /* SK_NONE for nowhere */
  SkVec at;
} SkPlace;

/* Add every wall before asking anything. */
void sk_mesh_add_wall(SkMesh *mesh, const SkWall *wall, const SkShape *body);
void sk_mesh_free(SkMesh *mesh);

/* False with no memory. Asking anything makes the root, which is cell 0. */
bool sk_mesh_has_root(SkMesh *mesh);
/* Finds out what a cell is, if that is not known. What it gives is valid until the next cell is looked into. */
const SkMeshCell *sk_mesh_look_into(SkMesh *mesh, uint32_t index);
/* Differs between two builds, or two maths libraries, that would cut the same walls differently. */
uint64_t sk_mesh_edition(void);

/* The free cell that holds a point, or SK_NONE. */
uint32_t sk_mesh_cell_at(SkMesh *mesh, SkVec point);
/* Visits the nearest place of each free cell within `reach` of a point. `visit` returns the reach still of interest. */
void sk_mesh_visit_near(SkMesh *mesh, SkVec point, double reach, double (*visit)(void *user, SkPlace place),
                        void *user);
/* The point itself if it is free, or else the nearest free place within `reach`. */
SkPlace sk_mesh_place(SkMesh *mesh, SkVec point, double reach);
/* The ways out of a free cell, as a span of `portals`. */
SkSpan sk_mesh_portals(SkMesh *mesh, uint32_t cell);

static inline SkVec sk_nearest_on_segment(SkVec point, SkVec from, SkVec to) {
  SkVec along = sk_sub(to, from);
  double squared = sk_dot(along, along);
  return squared > 0 ? sk_lerp(from, to, sk_clamp(sk_dot(sk_sub(point, from), along) / squared, 0, 1)) : from;
}

#endif
