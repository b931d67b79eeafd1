/* What never moves: convex pieces in a tree of boxes. */
#ifndef SK_PHYSICS_WALLS_H
#define SK_PHYSICS_WALLS_H

#include "base/map.h"
#include "base/names.h"
#include "physics/grid.h"
#include "physics/rig.h"

/* One convex piece of a wall, or of a static body. */
typedef struct SkWall {
  SkBox box;
  SkVec position;
  uint32_t serial; /* in order of creation; 0 once removed */
  uint32_t group;  /* the handle that the pieces of one wall share; 0 for a static body */
  uint32_t next;   /* the next piece of its group or its body, or SK_NONE */
  uint32_t body;   /* the static body, or SK_NONE */
  SkName blocks;   /* the only tag that it stops, or 0 */
  bool hides;
  bool one_way;    /* it stops only what comes down on to it */
  bool mapped;     /* a map's, which the world's grid stands for */
  uint32_t newer;  /* the group's piece whose `next` this is, or SK_NONE */
  bool upright;    /* it fills its box */
  SkFilter filter; /* a static body's; else all null */
  SkShape shape;
} SkWall;

typedef struct SkWallChange {
  bool added;
  bool undone; /* what it added has gone again */
  bool carved; /* all but `hole` is put back in pieces */
  SkBox hole;
  SkWall wall;
} SkWallChange;

typedef struct SkWallNode {
  SkBox box;
  uint32_t after; /* the node to go on from when this one is missed; its children follow it directly */
  uint32_t wall;  /* for a leaf, else SK_NONE */
} SkWallNode;

typedef struct SkWallListing {
  SkBounds bounds;
  uint32_t wall;
} SkWallListing;

/* The tree's pieces by square, so that a small query need not descend it. */
typedef struct SkWallSquares {
  SkVec origin;
  double per_pixel;
  uint32_t columns, rows;    /* 0 where the walls do not suit it */
  SK_ARRAY(uint32_t) starts; /* in `listings`, of each square and of the end */
  SK_ARRAY(SkWallListing) listings;
} SkWallSquares;

/* Set `memory` and zero the rest. */
typedef struct SkWalls {
  SkMemory *memory;
  SK_ARRAY(SkWall) pieces;
  SK_ARRAY(SkWallNode) tree;
  SkWallSquares squares;
  SK_ARRAY(uint32_t) recent;  /* added since the tree was built, and searched one by one */
  SK_ARRAY(uint32_t) removed; /* still named by the tree or `recent` */
  SK_ARRAY(uint32_t) unused;
  SkMap first_of_group;
  uint32_t last_serial, last_group;
  size_t count;
  size_t wasted;                    /* steps spent on `recent` since the tree was built */
  uint64_t revision;                /* changes whenever a piece comes or goes */
  uint64_t digest, digest_revision; /* see sk_walls_digest(); 0 for none */
  SkBox stirred;                    /* holds the pieces that have come or gone since the revision `calm`, if any have */
  uint64_t calm;
  bool watched;
  SK_ARRAY(SkWallChange) changes; /* while it is watched, one for each of the latest revisions */
} SkWalls;

/* Fills in what follows from a piece's shape and position. */
void sk_wall_measure(SkWall *wall);

/* The oldest revision from which every change is known. */
static inline uint64_t sk_walls_known_from(const SkWalls *walls) { return walls->revision - walls->changes.count; }
/* The change that ended a revision. */
static inline const SkWallChange *sk_walls_change(const SkWalls *walls, uint64_t revision) {
  SK_ASSERT(revision >= sk_walls_known_from(walls) && revision < walls->revision);
  return &walls->changes.items[revision - sk_walls_known_from(walls)];
}
/* Whether a piece, standing or not, came after the time when `last_serial` was the last. */
static inline bool sk_wall_is_later(const SkWalls *walls, const SkWall *wall, uint32_t last_serial) {
  /* Serials wrap round. */
  uint32_t since = walls->last_serial - last_serial, place = wall->serial - last_serial - 1;
  return (place & INT32_MAX) < (since & INT32_MAX);
}
/* Forgets the changes that led up to a revision. */
void sk_walls_forget(SkWalls *walls, uint64_t revision);

/* Adds a copy of `wall`, whose box, serial and next it fills in. Gives its index, or SK_NONE with no memory. */
uint32_t sk_walls_add(SkWalls *walls, const SkWall *wall);
void sk_walls_remove(SkWalls *walls, uint32_t index);
/* One piece of a group. The caller puts back what lies outside `hole`. */
void sk_walls_remove_piece(SkWalls *walls, uint32_t index, SkBox hole);
/* False if there is no such group. */
bool sk_walls_remove_group(SkWalls *walls, uint32_t group);

/* The newest piece of a group, and the one before a piece; or null. */
SkWall *sk_walls_newest(const SkWalls *walls, uint32_t group);
static inline SkWall *sk_walls_older(const SkWalls *walls, const SkWall *piece) {
  return piece->next == SK_NONE ? NULL : &walls->pieces.items[piece->next];
}

/* Visits the pieces whose boxes are met by `box` as it travels, in no useful order. `visit` returns the fraction of
 * the travel that is still of interest: 1 for all, less than 0 to stop. It must not change the walls. */
void sk_walls_visit(SkWalls *walls, SkBox box, SkVec travel, double (*visit)(void *user, const SkWall *wall),
                    void *user);

void sk_walls_free(SkWalls *walls);

#endif
